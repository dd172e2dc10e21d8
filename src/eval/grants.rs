//! The .NET types that an engine's host has exposed.

use std::path::Path;

use base::diagnostic::Fallible;
use make::ClrLibraries;

use super::protocol::internal;

/// The runtime's `Exposure` writes the fields: the type as a form writes it, the names of the granted
/// members with spaces between them, and then the files of the assemblies that the type needs.
///
/// The request may be made long after the host's call, so a bad file is reported only by an import.
pub fn expose(types: &mut ClrLibraries, fields: &[&str]) -> Fallible<()> {
    let [spelling, members, files @ ..] = fields else {
        return Err(internal("a type is exposed without its members"));
    };
    let files = files.iter().map(Path::new);
    types.expose(spelling, members.split_whitespace(), files);
    Ok(())
}
