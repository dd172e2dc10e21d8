//! Which standard library gives a script each of the names that R7RS-small lacks.

use std::convert::Infallible;

use base::effort;
use bind::Mentions;
use ir::{LibraryName, Name};
use rustc_hash::FxHashSet;

use super::libraries::Standard;

impl Standard {
    /// The libraries that a script needs for what it mentions, in order of rank, each with those of
    /// the names that it supplies. It binds none of them.
    pub fn script_imports(&self, mentions: &Mentions) -> Vec<(LibraryName, Vec<Name>)> {
        let table = self.script_names.get_or_init(|| {
            let compute = || Ok::<_, Infallible>(self.list_script_names());
            let Ok(table) =
                effort::unsupervised(|| self.cache.load_or_compute("script-names", compute));
            table
        });
        let needed = table.iter().filter_map(|(library, names)| {
            let mentioned = names.iter().filter(|name| mentions.contains(name));
            let mentioned: Vec<_> = mentioned.cloned().collect();
            (!mentioned.is_empty()).then(|| (library.clone(), mentioned))
        });
        needed.collect()
    }

    fn list_script_names(&self) -> Vec<(LibraryName, Vec<Name>)> {
        let mut taken = FxHashSet::default();
        for library in self.implicit_libraries() {
            let externs = self.core[&library].externs.shared();
            taken.extend(externs.exported_names().cloned());
        }
        let with_new_names = |library| {
            let mut names = self.sources.exported_names(&library, self);
            names.retain(|name| taken.insert(name.clone()));
            (library, names)
        };
        bind::script_libraries().map(with_new_names).collect()
    }
}
