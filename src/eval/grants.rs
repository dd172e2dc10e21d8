//! The .NET types that an engine's host has exposed.

use base::diagnostic::Fallible;
use make::ClrLibraries;

use super::protocol::internal;

pub fn expose(_types: &mut ClrLibraries, _fields: &[&str]) -> Fallible<()> {
    Err(internal("no type can be exposed"))
}
