//! What binding needs from the world outside.

use std::sync::Arc;

use base::source::Source;
use clr::foreign::{ForeignType, Heritage, Member};
use ir::{LibraryName, Name};

use super::externs::Externs;
use super::snippet::{Snippet, SnippetId};

/// The type that was imported, and one of its members.
pub type ForeignMember = Arc<(ForeignType, Member)>;

/// Answers the questions that would otherwise take I/O.
///
/// A unit's result depends on the answers about features, libraries, includes, .NET members and
/// transformers, so a cache must record them. The last two methods only improve diagnostics.
pub trait Host {
    /// Whether to mend unbalanced text and bind it all the same, and to make an index.
    fn is_for_editor(&self) -> bool {
        false
    }

    /// Whether the unit is a library that the user didn't name, and so may not be able to mend.
    fn is_dependency(&self) -> bool {
        false
    }

    /// Whether `cond-expand` sees this feature.
    fn has_feature(&self, feature: &str) -> bool;

    /// Whether the library could be imported, for `cond-expand`.
    fn has_library(&self, library: &LibraryName) -> bool;

    /// The file that `from` names as `path` in an `include`, or why it can't be read.
    fn include(&self, from: &Source, path: &str) -> Result<Arc<Source>, String>;

    /// The file that `load` would read from the current folder, if there is one.
    fn loaded_file(&self, _path: &str) -> Option<Arc<Source>> {
        None
    }

    /// The externs of a library that the unit imports, directly or not.
    fn externs(&self, _library: &LibraryName) -> Option<&Externs> {
        None
    }

    /// Starts one task for the process that runs transformers. `owner` has the unit's own snippets,
    /// and `position` tells its top-level forms apart.
    fn converse(
        &self,
        _owner: &LibraryName,
        _position: usize,
    ) -> Result<Box<dyn Conversation + '_>, Refusal> {
        Err(Refusal::Failed("transformers can't run here".into()))
    }

    /// False for an engine that lacks the permission Clr, whose code may reach .NET only through the
    /// runtime's checks. Nothing that is bound for an engine is cached.
    fn grants_clr(&self) -> bool {
        true
    }

    /// What a `(clr ...)` library exports as `name`, or why that can't be found.
    fn foreign_member(&self, library: &LibraryName, _name: &str) -> Result<ForeignMember, String> {
        Err(format!("{library} can't be used here"))
    }

    /// The .NET type that has this name and these type arguments, or why there is none.
    fn foreign_type(
        &self,
        name: &str,
        _arguments: Vec<ForeignType>,
    ) -> Result<ForeignType, String> {
        Err(format!("{name} can't be used here"))
    }

    /// All the members and parents of a type that this host has given.
    fn foreign_heritage(&self, _owner: &ForeignType) -> Option<Arc<Heritage>> {
        None
    }

    /// The libraries that a program sees if it doesn't start with an `import`.
    fn implicit_libraries(&self) -> Vec<LibraryName>;

    /// The externs of the library that gives scripts `name`, if R7RS-small lacks that.
    fn script_externs(&self, _name: &Name) -> Option<&Externs> {
        None
    }

    /// The best of the standard libraries that export `name`. Asked only about an unbound name.
    fn library_exporting(&self, name: &str) -> Option<LibraryName>;

    /// The file of `library` whose [`Source::name`] is `name`, if it is at hand and is the text
    /// that was compiled. Asked when one of the file's macros is first used.
    fn library_source(&self, library: &LibraryName, name: &str) -> Option<Arc<Source>>;
}

/// The messages of one task. `procedural/wire.rs` gives their formats.
pub trait Conversation {
    /// Has the next message bring a snippet, and all that it needs. Returns the key of its value.
    fn provide(&mut self, snippet: &SnippetId, own: &[Snippet]) -> Result<String, Refusal>;

    /// Sends a task or an answer, and waits for a report.
    fn exchange(&mut self, message: &[u8]) -> Result<Vec<u8>, Refusal>;

    /// Gives up a task that is waiting for an answer.
    fn abandon(&mut self);

    /// Hears that a transformer is about to read a file.
    fn note_file(&mut self, path: &str);

    /// Hears that it is about to read an environment variable, or all of them if the name is empty.
    fn note_variable(&mut self, name: &str);
}

/// Why a transformer gave no result of its own.
pub enum Refusal {
    /// It couldn't be started, or had to be stopped.
    Failed(String),
    /// It isn't safe to run for an editor.
    Unsafe(String),
    /// It needs a library whose errors have been reported.
    Excused,
}
