//! The description of the assembly that a build is to make.

use std::path::{Path, PathBuf};

use backend::Attachments;
use ir::{AssemblyName, Level, OutputKind};
use prepack::Budgets;

use crate::cache::Cache;

/// The assembly to make.
pub struct Target {
    pub file_name: String,
    /// Where its reference assembly goes, if one is wanted.
    pub reference_assembly: Option<PathBuf>,
    pub assembly: AssemblyName,
    pub kind: OutputKind,
    pub level: Level,
    pub is_debug: bool,
    pub has_symbols: bool,
    pub embeds_symbols: bool,
    pub prepack: Option<Budgets>,
    /// Whether the program calls `eval`.
    pub evaluates: bool,
    /// Whether it is a program that has one thread, and runs no other code than its own and the standard libraries'.
    pub is_only_scheme: bool,
    /// Whether it or any library that it has imports one that starts fibers.
    pub has_fibers: bool,
    pub attachments: Attachments,
    pub largest_unit: usize,
    /// Where its compilation units are kept.
    pub cache: Cache,
}

pub fn stem(file: &str) -> String {
    Path::new(file)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}
