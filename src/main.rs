//! Feersum compiles R7RS Scheme to .NET assemblies. DEVGUIDE.md is the map.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is above the passes, and does I/O"
)]

mod cli;
mod licence;
mod sdk;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: base::effort::CountingAllocator = base::effort::CountingAllocator;

fn main() -> ExitCode {
    cli::main()
}
