//! What the MSBuild task asks the compiler to build.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser;
use make::{Destination, Options, Signing};

use super::arguments::BuildArguments;
use super::for_csharp::CSharpArguments;

pub struct Task {
    pub options: Options,
    pub list_folder: PathBuf,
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
    /// The file of the key for a strong name
    #[arg(long)]
    key: Option<PathBuf>,
    #[arg(long)]
    public_sign: bool,
    #[arg(long)]
    delay_sign: bool,
    #[arg(long)]
    embed_symbols: bool,
    #[command(flatten)]
    build: BuildArguments,
    #[command(flatten)]
    for_csharp: CSharpArguments,
}

impl Task {
    /// The paths in `file` start from `project_folder`.
    pub fn read(file: &Path, project_folder: &Path) -> Result<Task, String> {
        let task: TaskArguments = parse_file(file)?;
        let attachments = project_folder.join(task.attachments);
        let (resources, attributes) = serde_json::from_str(&read(&attachments)?)
            .map_err(|error| format!("cannot use {}: {error}", attachments.display()))?;
        let signing = match (task.public_sign, task.delay_sign) {
            (true, _) => Signing::Public,
            (false, true) => Signing::Delayed,
            (false, false) => Signing::Full,
        };
        let options = Options {
            key: task.key.map(|key| (project_folder.join(key), signing)),
            embeds_symbols: task.embed_symbols,
            resources,
            attributes,
            withholds_web: !task.web,
            ..task
                .build
                .options(task.files, Destination::File(task.output))
        };
        let list_folder = project_folder.join(task.list_folder);
        Ok(Task {
            options: task.for_csharp.added_to(options),
            list_folder,
        })
    }
}

/// Reads a file with one argument a line.
pub fn parse_file<Arguments: Parser>(file: &Path) -> Result<Arguments, String> {
    Arguments::try_parse_from(read(file)?.lines()).map_err(|error| {
        let text = error.to_string();
        let reason = text.lines().next().unwrap_or_default();
        format!(
            "cannot use the project's settings: {}",
            reason.trim_start_matches("error: ")
        )
    })
}

fn read(file: &Path) -> Result<String, String> {
    fs::read_to_string(file).map_err(|error| format!("cannot read {}: {error}", file.display()))
}
