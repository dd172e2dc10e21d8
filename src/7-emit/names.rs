//! Makes Scheme's names fit for metadata.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// Any text can be a Scheme name, but the CLR limits a name's length, ends it at a NUL, and gives
/// those that start with a dot a meaning.
pub fn legal_name(name: &str) -> String {
    if (1..=200).contains(&name.len()) && !name.contains('\0') && !name.starts_with('.') {
        return name.to_string();
    }
    let start: String = name
        .chars()
        .filter(|&character| character != '\0')
        .take(40)
        .collect();
    format!("~{start}~{}", &blake3::hash(name.as_bytes()).to_hex()[..16])
}

/// The names that are taken in each scope of type `S`.
pub struct UniqueNames<S> {
    taken: FxHashSet<(S, String)>,
    suffixes: FxHashMap<(S, String), usize>,
}

impl<S> Default for UniqueNames<S> {
    fn default() -> Self {
        UniqueNames {
            taken: FxHashSet::default(),
            suffixes: FxHashMap::default(),
        }
    }
}

impl<S: Clone + Eq + Hash> UniqueNames<S> {
    /// Gives `wanted`, with a suffix such as `~2` if the scope has that name already. It depends
    /// on nothing outside the scope, so that units agree on the members of a class that they share.
    pub fn claim(&mut self, scope: S, wanted: String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert((scope.clone(), name.clone())) {
            let suffix = self
                .suffixes
                .entry((scope.clone(), wanted.clone()))
                .or_insert(1);
            *suffix += 1;
            name = format!("{wanted}~{suffix}");
        }
        name
    }
}
