//! What binding needs from the world outside.

use std::sync::Arc;

use base::source::Source;
use clr::foreign::{ForeignType, Member};
use ir::LibraryName;

/// The type that was imported, and one of its members.
pub type ForeignMember = Arc<(ForeignType, Member)>;

/// Answers the questions that would otherwise take I/O.
///
/// A unit's result depends on the answers about features, libraries, includes and .NET members, so
/// a cache must record them. The last two methods only improve diagnostics.
pub trait Host {
    /// Whether to mend unbalanced text and bind it all the same, and to make an index.
    fn is_for_editor(&self) -> bool {
        false
    }

    /// Whether `cond-expand` sees this feature.
    fn has_feature(&self, feature: &str) -> bool;

    /// Whether the library could be imported, for `cond-expand`.
    fn has_library(&self, library: &LibraryName) -> bool;

    /// The file that `from` names as `path` in an `include`, or why it can't be read.
    fn include(&self, from: &Source, path: &str) -> Result<Arc<Source>, String>;

    /// What a `(clr ...)` library exports as `name`, or why that can't be found.
    fn foreign_member(&self, library: &LibraryName, _name: &str) -> Result<ForeignMember, String> {
        Err(format!("{library} can't be used here"))
    }

    /// The libraries that a program sees if it doesn't start with an `import`.
    fn implicit_libraries(&self) -> Vec<LibraryName>;

    /// The best of the standard libraries that export `name`. Asked only about an unbound name.
    fn library_exporting(&self, name: &str) -> Option<LibraryName>;

    /// The file of `library` whose [`Source::name`] is `name`, if it is at hand and is the text
    /// that was compiled. Asked when one of the file's macros is first used.
    fn library_source(&self, library: &LibraryName, name: &str) -> Option<Arc<Source>>;
}
