//! Scheme projects for `dotnet`: the NuGet packages, their installation, and what the MSBuild task
//! needs from the compiler.
//!
//! The folder `sdk/` at the top of the repository holds the project SDK, the MSBuild task and the
//! templates, under the MIT licence. `build.rs` embeds them, and this module makes the packages from
//! what the running executable carries. `./dev pack` and `feersum sdk install` both work that way.
//!
//! # How a project is built
//!
//! `dotnet build` runs our task, and the task runs the hidden command `feersum sdk compile`. That
//! takes the usual build options, and lists what it wrote (`file_lists.rs`). MSBuild notices changed
//! properties and items. Files are judged by their content, through the stamp of `stamp.rs`.
//!
//! - An output that MSBuild wouldn't deploy by itself, such as the assembly of an optional standard
//!   library, is a *companion*. The targets copy companions to the output and publish folders, also
//!   to those of projects that reference this one. A new kind of output needs no change in `sdk/`.
//! - The settings for .NET reach a project's `runtimeconfig.json` from the one that the compiler writes.
//! - `Feersum.Runtime.targets` alone chooses the compiler that an application ships, whatever the
//!   application's language.
//! - NuGet fails for every project while its configuration names a missing folder. `feersum.config`
//!   therefore names only the folder that holds it (`install.rs`).
//!
//! `dotnet test` has each test compiled as a program (`cli/project_tests.rs`). It then loads
//! `sdk/Feersum.TestAdapter`, which runs those, into the test host that comes with the .NET SDK.
//!
//! # Making changes
//!
//! - To add a package, list it in `packages.rs`.
//! - A new property must be a parameter of the task. It must also be a `CoreCompileCache` item, so
//!   that changing it compiles again. A property that C# honours and Feersum doesn't belongs in
//!   `Unsupported.targets`.
//! - `Language.targets` runs inside Microsoft.NET.Sdk's targets, whichever SDK imports those.
//! - A new version must also be named in the projects of `examples`, in `docs/msbuild.md` and in
//!   `docs/embedding.md`. Their tests fail until it is.
//! - To try a change, run `cargo run -- sdk install`. It replaces the installed copy of the same
//!   version.
//!
//! Tests that use `dotnet` projects run on the `Machine` of `test/support`, which has a scratch home,
//! an empty package cache and only local feeds. A `dotnet` command costs seconds, so give
//! `--no-restore` where restoring isn't the point. CI skips the test of `cargo package` and
//! `cargo install --git`, because it compiles Feersum twice. To run it, commit and then use
//! `./dev test --ignored cargo_installs`.

mod archive;
mod disk;
mod file_lists;
mod install;
mod packages;
mod project;
mod sources;
mod stamp;

pub use disk::{remove, write};
pub use file_lists::write_file_lists;
pub use install::{install, uninstall};
pub use packages::pack;
pub use project::new_project;
pub use sources::without_included;
pub use stamp::{check_stamp, write_stamp};
