//! Whom a session serves.

use std::path::PathBuf;

use base::diagnostic::Fallible;
use clap::Parser;

use super::protocol::internal;

/// The request `begin` has these as a command line does.
#[derive(Parser)]
#[command(no_binary_name = true)]
pub enum Settings {
    /// A program, whose `NAME.eval.json` is at this path.
    Program {
        file: PathBuf,
    },
    Engine(EngineSettings),
}

/// What the host of an engine has granted.
#[derive(Default, clap::Args)]
pub struct EngineSettings {
    #[arg(long)]
    pub read_files: bool,
    #[arg(long)]
    pub clr: bool,
    /// Absolute.
    #[arg(long = "folder")]
    pub folders: Vec<PathBuf>,
    #[arg(long = "feature")]
    pub features: Vec<String>,
    /// The most memory that one request may take.
    #[arg(long)]
    most_bytes: Option<u32>,
    /// Whether it starts with the forms that override procedures.
    #[arg(long)]
    pub overrides: bool,
}

impl Settings {
    pub fn parse(fields: &[&str]) -> Fallible<Settings> {
        Settings::try_parse_from(fields).map_err(internal)
    }

    pub fn most_bytes(&self) -> Option<u32> {
        match self {
            Settings::Program { .. } => None,
            Settings::Engine(engine) => engine.most_bytes,
        }
    }
}
