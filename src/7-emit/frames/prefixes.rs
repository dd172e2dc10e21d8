//! Finds the code that has already been written for the start of a list.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::il::{Il, Label};

/// A trie of lists, with a label for each node.
pub struct Prefixes<T>(FxHashMap<(Option<Label>, T), Label>);

impl<T> Default for Prefixes<T> {
    fn default() -> Self {
        Prefixes(FxHashMap::default())
    }
}

impl<T: Copy + Eq + Hash> Prefixes<T> {
    /// Gives the label of the longest prefix of `items` that has been seen, if any has. Also gives
    /// the index of each further item, last first, with a new label for the prefix that it ends.
    pub fn add(&mut self, il: &mut Il, items: &[T]) -> (Option<Label>, Vec<(usize, Label)>) {
        let (mut last, mut known, mut new) = (None, None, Vec::new());
        for (index, &item) in items.iter().enumerate() {
            let add = || {
                let label = il.new_label();
                new.push((index, label));
                label
            };
            last = Some(*self.0.entry((last, item)).or_insert_with(add));
            known = if new.is_empty() { last } else { known };
        }
        new.reverse();
        (known, new)
    }
}
