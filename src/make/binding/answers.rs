//! The record of what the binder asked about the world, and of what it was told.

use std::path::PathBuf;

use base::Digest;
use ir::LibraryName;
use serde::{Deserialize, Serialize};

/// Each question in the order that it was asked, with a hash of its answer.
#[derive(Clone, Default, Hash, Serialize, Deserialize)]
pub struct Answers(pub(super) Vec<(Question, Digest)>);

/// Something that the binder asked, whose answer may be different in the next build.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Question {
    Feature(String),
    Library(LibraryName),
    Include { path: PathBuf, name: String },
    ForeignMember(LibraryName, String),
}

impl Answers {
    /// Whether a change to some file could change any of them.
    pub fn depend_on_files(&self) -> bool {
        self.0.iter().any(|(question, _)| match question {
            Question::Library(_) | Question::Include { .. } => true,
            Question::Feature(_) | Question::ForeignMember(..) => false,
        })
    }
}
