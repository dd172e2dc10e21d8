//! The commands for `dotnet` projects.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base::diagnostic::Format;
use clap::Subcommand;

use super::console::{Console, fail, say};
use super::project_tests::ProjectTests;
use super::task::Task;
use crate::sdk;

const CONSOLE: Console = Console {
    format: Format::MsBuild,
    shows_progress: true,
    shows_timings: false,
    shows_notes: true,
};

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
    /// Compile the tests that MSBuild listed, for `dotnet test`
    #[command(hide = true)]
    CompileTests { list: PathBuf },
    /// Delete the stamp of a build for MSBuild, if a file that it read or wrote has changed
    #[command(hide = true)]
    CheckStamp { stamp: PathBuf },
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
        SdkCommand::CompileTests { list } => ProjectTests::read(&list)
            .and_then(|tests| tests.compile_for_adapter(&CONSOLE))
            .unwrap_or_else(|message| fail(&message)),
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
    let Task {
        mut options,
        list_folder,
    } = Task::read(file, Path::new(""))?;
    options.files = sdk::without_included(options.files);
    let outcome = CONSOLE.build(&options);
    let Some(assembly) = &outcome.assembly else {
        return Ok(ExitCode::FAILURE);
    };
    sdk::write_file_lists(&list_folder, &outcome, assembly)?;
    sdk::write_stamp(&list_folder, &outcome)?;
    Ok(ExitCode::SUCCESS)
}
