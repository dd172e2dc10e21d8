//! The record of what the binder asked about the world, and of what it was told.

use std::path::PathBuf;

use base::Digest;
use clr::foreign::ForeignType;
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
    Include {
        path: PathBuf,
        name: String,
    },
    ForeignMember(LibraryName, String),
    ForeignType(String, Vec<ForeignType>),
    Heritage(ForeignType),
    /// The externs of a library that the unit imports only indirectly.
    Externs(LibraryName),
    /// The code of a library, or of one of its snippets, that a transformer ran with.
    Code(LibraryName, Option<u32>),
    /// A referenced assembly that a transformer ran with.
    Assembly(String),
    /// A file that a transformer read or looked for.
    File(PathBuf),
    /// An environment variable that a transformer read, or all of them if the name is empty.
    Variable(String),
    /// Stands for something that can't be asked again.
    Chance,
}

impl Answers {
    /// Whether a change to some file could change any of them.
    pub fn depend_on_files(&self) -> bool {
        let is_fixed = |it: &Question| {
            matches!(
                it,
                Question::Feature(_)
                    | Question::ForeignMember(..)
                    | Question::ForeignType(..)
                    | Question::Heritage(_)
            )
        };
        !self.0.iter().all(|(question, _)| is_fixed(question))
    }

    /// Whether any could change though no file does.
    pub fn depend_on_more_than_files(&self) -> bool {
        (self.0.iter())
            .any(|(question, _)| matches!(question, Question::Variable(_) | Question::Chance))
    }
}
