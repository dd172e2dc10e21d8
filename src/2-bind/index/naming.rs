//! Where a name gets its spelling, which is what renaming it has to change.

use base::source::Span;
use ir::{LibraryName, Name};

use crate::import_set::{Filter, ImportSet};

/// The name is `prefix` and then the one that `namer` gives.
#[derive(Clone, Default)]
pub struct Naming {
    pub prefix: String,
    pub namer: Namer,
}

#[derive(Clone, Default)]
pub enum Namer {
    #[default]
    Definition,
    /// The new name in the `rename` of an import or an export.
    Alias(Span),
    Export(LibraryName, Name),
}

impl Naming {
    pub(super) fn alias(span: &Span) -> Naming {
        Naming {
            prefix: String::new(),
            namer: Namer::Alias(span.clone()),
        }
    }

    /// That of a name which `set` has after the first `depth` of its filters.
    pub(super) fn of_import(mut name: &str, set: &ImportSet, depth: usize) -> Naming {
        let mut prefix = String::new();
        for filter in set.filters[..depth].iter().rev() {
            match filter {
                Filter::Prefix(added) => {
                    name = name.strip_prefix(&**added).unwrap_or(name);
                    prefix.push_str(added);
                }
                Filter::Rename(pairs) => {
                    if let Some((_, new)) = pairs.iter().find(|(_, new)| *new.name == *name) {
                        let namer = Namer::Alias(new.span.clone());
                        return Naming { prefix, namer };
                    }
                }
                Filter::Only(_) | Filter::Except(_) => {}
            }
        }
        let namer = Namer::Export(set.library.clone(), name.into());
        Naming { prefix, namer }
    }
}
