//! What to build, and how.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use backend::Signing;
use base::digest_of;
use files::folder_of;
use ir::Level;
use prepack::Budgets;
use serde::Deserialize;

use crate::user_cache::{self, Folder};

#[derive(Clone, Debug, Hash)]
pub struct Options {
    /// The files named on the command line. There is at least one.
    pub files: Vec<PathBuf>,
    pub destination: Destination,
    pub reference_assembly: Option<PathBuf>,
    /// The command line writes this after the build, with `doc`.
    pub documentation_file: Option<PathBuf>,
    /// Where to look for libraries, after the folders of `files`.
    pub library_folders: Vec<PathBuf>,
    pub references: Vec<PathBuf>,
    /// Whether the types of ASP.NET Core are refused, as in a project that doesn't reference it.
    pub withholds_web: bool,
    /// What `cond-expand` sees, beside the features of the implementation.
    pub features: Vec<String>,
    pub level: Level,
    /// Whether the configuration is Debug.
    pub is_debug: bool,
    /// `None` makes a program if the files hold one, and a library otherwise.
    pub output_type: Option<OutputType>,
    pub assembly_version: [u16; 4],
    pub resources: Vec<Resource>,
    pub attributes: Vec<AssemblyAttribute>,
    /// The file of the key for a strong name, and how to use it.
    pub key: Option<(PathBuf, Signing)>,
    /// Whether the debug symbols go in the assembly, and not beside it.
    pub embeds_symbols: bool,
    /// Settings for .NET, by name. They replace those that the compiler would choose.
    pub settings: Vec<(String, String)>,
    pub exit_with_value: bool,
    pub prepack: Option<Budgets>,
    pub listing: Option<Listing>,
    /// Replaces [`backend::LARGEST_UNIT`], so that tests can divide small programs.
    pub largest_unit: Option<usize>,
}

/// A file to embed in the assembly.
#[derive(Clone, Debug, Hash, Deserialize)]
pub struct Resource {
    pub name: String,
    pub path: PathBuf,
}

/// An attribute for the assembly, as a project's item gives it.
#[derive(Clone, Debug, Hash, Deserialize)]
pub struct AssemblyAttribute {
    /// Its class, with or without `Attribute` at the end.
    pub name: String,
    /// `_Parameter1` and so on, and the names of properties, each with its value.
    pub metadata: BTreeMap<String, String>,
}

/// Where the assembly goes. Unless the user names it, it is named after its source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    File(PathBuf),
    Folder(PathBuf),
    UserCache,
    /// Only the diagnostics are wanted.
    Nowhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum OutputType {
    #[value(alias = "Script")]
    Exe,
    Lib,
}

/// The forms that code takes on its way through the compiler, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
pub enum Listing {
    Syntax,
    /// As `Bound`, but only of the files that were named.
    #[value(skip)]
    Expanded,
    Bound,
    Optimized,
    Lowered,
    Il,
}

impl Options {
    /// The folder for the outputs and their cache. `None` if that would be in a user's cache
    /// that can't be had.
    pub(crate) fn output_folder(&self) -> Option<PathBuf> {
        match &self.destination {
            Destination::File(file) => Some(folder_of(file).into()),
            Destination::Folder(folder) => Some(folder.clone()),
            // Runs with different options mustn't replace an assembly that one is about to start.
            Destination::UserCache | Destination::Nowhere => {
                user_cache::folder(Folder::Program(digest_of(&(self, env::current_dir().ok()))))
            }
        }
    }
}
