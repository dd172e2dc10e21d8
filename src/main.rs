//! Feersum compiles R7RS Scheme to .NET assemblies. DEVGUIDE.md is the map.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is above the passes, and does I/O"
)]

mod allocator;
mod cli;
mod licence;
mod sdk;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::main()
}
