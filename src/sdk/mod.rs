//! Scheme projects for `dotnet`: the packages, their installation, and what the MSBuild task needs
//! from the compiler. The packages' own sources are in `sdk/`.

mod archive;
mod disk;
mod file_lists;
mod install;
mod packages;
mod project;
mod sources;
mod stamp;

pub use file_lists::{write_file_lists, write_reference_list};
pub use install::{install, uninstall};
pub use packages::pack;
pub use project::new_project;
pub use sources::without_included;
pub use stamp::{check_stamp, write_stamp};
