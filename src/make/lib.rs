//! The build: finds the sources, binds what has changed, calls the back end and writes the outputs.
//!
//! [`build()`] is the entry point. Like everything here, it must be called from inside [`start`]. It
//! takes these steps:
//!
//! | Step | Where | Job |
//! |---|---|---|
//! | 1 | `build/outcome.rs` | Stops at once if nothing has changed since the last build |
//! | 2 | `standard/`, `references/` | Load the libraries that are already compiled |
//! | 3 | `binding/`, `macros/` | Follow the imports, and bind each library or take it from the cache |
//! | 4 | `linking.rs` | Finds the libraries that the output reaches, and calls the back end |
//! | 5 | `build/outputs.rs` | Fills the output folder. `runtime_config.rs` has the settings for .NET |
//!
//! Every input is read through [`Disk`], which notes what the file held or that it was absent. A
//! build that succeeds stores those notes, and step 1 checks whether they still hold. `--watch` polls
//! the same notes.
//!
//! A library is parsed and bound alone, and the cache keeps that result. Everything after step 3 sees
//! the whole program. Inlining and type inference therefore cross libraries, although no change to
//! the body of a procedure makes the front end visit a library that imports it.
//!
//! The evaluator, the language server and `feersum doc` use steps 2 and 3 without the rest, through
//! [`Discovered`] and [`bind_all`].

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is above the passes, and does I/O"
)]

mod assembly_names;
mod binding;
mod build;
mod cache;
mod disk;
mod eval_settings;
mod file_system;
mod library;
mod linking;
mod live_library;
mod macros;
mod options;
mod prepacking;
mod process;
mod references;
mod reporter;
mod runtime_config;
mod scratch_program;
mod source_names;
mod standard;
mod symbols;
mod target;
pub mod user_cache;

// Building.
pub use build::{Outcome, build};
pub use options::{Destination, Listing, Options, OutputType};
pub use process::{Distribution, pool, start};
pub use reporter::Reporter;

// Running the front end alone.
pub use backend::Signing;
pub use binding::graph::Node;
pub use binding::world::{Client, World};
pub use binding::{
    Bindings, BoundUnit, Discovered, RecordingHost, ScannedFile, Store, ask_again, bind_all,
    library_folder, scan,
};
pub use cache::Cache;
pub use disk::Disk;
pub use file_system::FileSystem;
pub use library::Library;
pub use macros::{Confinement, Macros, RunningProgram};
pub use references::{Assembly, ClrLibraries, FRAMEWORK, References, Snapshot};
pub use source_names::{SOURCE_EXTENSIONS, is_source_file, library_at};
pub use standard::{Image, Standard, bind_standard_sources};

// Compiling for a program that is running.
pub use eval_settings::EvalSettings;
pub use linking::failure as backend_failure;
pub use live_library::compile_live_library;

// Packaging.
pub use assembly_names::is_runtime_assembly;
pub use build::COMPILER_FILE;
pub use standard::runtime_assemblies;
