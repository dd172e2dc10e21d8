//! `feersum doc`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueHint};
use doc::site::{self, Reference};
use make::Destination;

use super::arguments::{LibraryArguments, MessageFormat};
use super::console::{self, fail, say};

#[derive(Args)]
pub struct DocArguments {
    /// Libraries, or a program; the libraries that they import from source are documented too
    #[arg(required_unless_present = "standard", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder for the pages
    #[arg(short, long, value_name = "DIR", default_value = "doc", value_hint = ValueHint::DirPath)]
    output: PathBuf,
    /// Document the standard libraries as well, and link to them
    #[arg(long)]
    standard: bool,
    #[command(flatten)]
    libraries: LibraryArguments,
    /// How to write diagnostics
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
}

pub fn run(arguments: &DocArguments) -> ExitCode {
    let options = (arguments.libraries).options(arguments.files.clone(), Destination::Nowhere);
    match Reference::gather(&options, arguments.standard) {
        Ok(reference) => publish(&reference, &arguments.output),
        Err(mut diagnostics) => {
            console::show(&mut diagnostics, arguments.message_format.into());
            ExitCode::FAILURE
        }
    }
}

fn publish(reference: &Reference, folder: &Path) -> ExitCode {
    if reference.pages().next().is_none() {
        return fail(
            "nothing to document: the files define no library, and import none from source",
        );
    }
    if let Err(message) = site::write(folder, &site::render(reference)) {
        return fail(&message);
    }
    say(&format!("Wrote {}\n", folder.join("index.html").display()));
    ExitCode::SUCCESS
}
