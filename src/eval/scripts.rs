//! The texts whose forms are being evaluated: files under `load`, and an engine's scripts.

use std::sync::Arc;

use base::source::Source;
use indexmap::IndexMap;
use parse::Syntax;

/// An error leaves a script unfinished. The runtime opens one again if it needs to.
const MOST_OPEN: usize = 32;

pub struct Script {
    pub source: Arc<Source>,
    /// `None` until this process has begun to compile them.
    pub forms: Option<Arc<[Syntax]>>,
}

/// By the runtime's names for them, the one that was used longest ago first.
#[derive(Default)]
pub struct Scripts(IndexMap<String, Script>);

impl Scripts {
    pub fn keep(&mut self, id: &str, script: Script) {
        if self.0.len() == MOST_OPEN {
            self.0.shift_remove_index(0);
        }
        self.0.insert(id.into(), script);
    }

    pub fn take(&mut self, id: &str) -> Option<Script> {
        self.0.shift_remove(id)
    }
}
