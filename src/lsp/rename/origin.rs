//! Finds where a name was given: at a definition, or in a `rename`.

use bind::index::{Namer, Referent};

use crate::analysis::{Context, Place};

/// Where a name was given, and the prefix that imports have added since.
pub struct Origin {
    pub place: Place,
    pub prefix: String,
}

/// Follows a name back through imports and exports. `None` if that leads out of the sources.
pub fn origin_of<'a>(context: Context<'a>, mut referent: &'a Referent) -> Option<Origin> {
    let mut prefix = String::new();
    // Libraries that import each other could otherwise pass a name round for ever.
    for _ in 0..=context.check.units.len() {
        prefix.push_str(&referent.naming.prefix);
        let span = match &referent.naming.namer {
            Namer::Definition => context.definition(&referent.symbol)?,
            Namer::Alias(span) => span,
            Namer::Export(library, name) => {
                referent = context
                    .check
                    .units
                    .get(library)?
                    .bound
                    .index
                    .exports
                    .get(name)?;
                continue;
            }
        };
        let place = Place::of(span);
        return Some(Origin { place, prefix });
    }
    None
}
