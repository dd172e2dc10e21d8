//! The commands for `dotnet` projects.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use make::{Destination, Options};

use super::arguments::BuildArguments;
use super::console::{Console, fail, say};
use crate::sdk;

#[derive(Subcommand)]
pub enum SdkCommand {
    /// Make the project SDK, runtime and templates available to `dotnet`, with no feed
    Install,
    /// Remove all that `install` wrote, for every version
    Uninstall,
    /// Write the NuGet packages for this platform
    Pack {
        /// Where to write them
        folder: PathBuf,
    },
    /// Build for the MSBuild task, from a file with one argument a line
    #[command(hide = true)]
    Compile { arguments: PathBuf },
    /// Delete the stamp of a build for MSBuild, if a file that it read or wrote has changed
    #[command(hide = true)]
    CheckStamp { stamp: PathBuf },
}

#[derive(Parser)]
#[command(name = "feersum sdk compile", no_binary_name = true)]
struct TaskArguments {
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[arg(long)]
    output: PathBuf,
    #[arg(long)]
    list_folder: PathBuf,
    /// A JSON file of two arrays: the resources, and the attributes
    #[arg(long)]
    attachments: PathBuf,
    /// The project references ASP.NET Core
    #[arg(long)]
    web: bool,
    #[command(flatten)]
    build: BuildArguments,
}

pub fn execute(command: SdkCommand) -> ExitCode {
    match command {
        SdkCommand::Install => report(
            sdk::install().map(|folder| format!("Installed the SDK in {}\n", folder.display())),
        ),
        SdkCommand::Uninstall => report(sdk::uninstall().map(|()| "Removed the SDK\n".into())),
        SdkCommand::CheckStamp { stamp } => {
            report(sdk::check_stamp(&stamp).map(|()| String::new()))
        }
        SdkCommand::Pack { folder } => report(sdk::pack(&folder).map(|packages| {
            let line = |path: &PathBuf| format!("Wrote {}\n", path.display());
            packages.iter().map(line).collect()
        })),
        SdkCommand::Compile { arguments } => {
            compile(&arguments).unwrap_or_else(|message| fail(&message))
        }
    }
}

pub fn new_project(folder: &Path) -> ExitCode {
    let next_step = format!("Created {}. Use `dotnet run` there.\n", folder.display());
    report(sdk::new_project(folder).map(|()| next_step))
}

fn report(result: Result<String, String>) -> ExitCode {
    match result {
        Ok(summary) => {
            say(&summary);
            ExitCode::SUCCESS
        }
        Err(message) => fail(&message),
    }
}

fn compile(file: &Path) -> Result<ExitCode, String> {
    let task = TaskArguments::parse_from(read(file)?.lines());
    let (resources, attributes) = serde_json::from_str(&read(&task.attachments)?)
        .map_err(|error| format!("cannot use {}: {error}", task.attachments.display()))?;
    let console = Console {
        format: task.build.message_format.into(),
        shows_progress: true,
        shows_timings: false,
        shows_notes: true,
    };
    let files = sdk::without_included(task.files);
    let options = Options {
        resources,
        attributes,
        withholds_web: !task.web,
        ..task.build.options(files, Destination::File(task.output))
    };
    sdk::write_reference_list(&task.list_folder, &options.references)?;
    let outcome = console.build(&options);
    let Some(assembly) = &outcome.assembly else {
        return Ok(ExitCode::FAILURE);
    };
    sdk::write_file_lists(&task.list_folder, &outcome, assembly)?;
    sdk::write_stamp(&task.list_folder, &outcome)?;
    Ok(ExitCode::SUCCESS)
}

fn read(file: &Path) -> Result<String, String> {
    fs::read_to_string(file).map_err(|error| format!("cannot read {}: {error}", file.display()))
}
