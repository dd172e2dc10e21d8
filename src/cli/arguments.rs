//! The options that several commands share. The doc comments here are the text of `--help`.

use std::env;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, ValueHint};
use ir::Level;
use make::{Destination, Listing, Options, OutputType};

use super::prepack::PrepackArguments;

#[derive(Args)]
pub struct LibraryArguments {
    /// Look for library (a b) as DIR/a/b.sld, .sls or .ss
    #[arg(short = 'I', value_name = "DIR", value_hint = ValueHint::DirPath)]
    library_folders: Vec<PathBuf>,
    /// Import libraries from a compiled assembly
    #[arg(short, long = "reference", value_name = "ASSEMBLY")]
    references: Vec<PathBuf>,
    /// Add a feature for cond-expand
    #[arg(short = 'D', value_name = "FEATURE")]
    features: Vec<String>,
}

#[derive(Args)]
pub struct BuildArguments {
    #[command(flatten)]
    libraries: LibraryArguments,
    /// How much to optimize; every level keeps every safety check [default: 2]
    #[arg(short = 'O', value_parser = level())]
    level: Option<Level>,
    /// Debug makes -O0 the default, and keeps variables, lines and paths for a debugger
    #[arg(long, ignore_case = true, default_value = "Release")]
    configuration: Configuration,
    /// What to make [default: Exe, or Lib if the files hold only libraries]
    #[arg(long = "outputtype", ignore_case = true, value_name = "TYPE")]
    output_type: Option<OutputType>,
    /// The assembly's version, of up to four numbers
    #[arg(long = "assemblyversion", value_name = "V", default_value = "0.0.0.0", value_parser = assembly_version)]
    assembly_version: [u16; 4],
    /// Make the value of the program's last form its exit code
    #[arg(long)]
    exit_with_value: bool,
    #[command(flatten)]
    prepack: PrepackArguments,
    /// Print the code at one stage of the compiler
    #[arg(long, value_name = "STAGE")]
    emit: Option<Listing>,
    /// Print the time that each pass takes
    #[arg(long)]
    pub timings: bool,
    /// How to write diagnostics
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
    /// Do it again whenever a file that was used changes
    #[arg(long)]
    pub watch: bool,

    // Feersum in F# needed these two, and its users' scripts still pass them.
    #[arg(long, hide = true)]
    generatedeps: bool,
    #[arg(long, hide = true)]
    corelibpath: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "verbatim")]
enum Configuration {
    Debug,
    Release,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MessageFormat {
    Human,
    Msbuild,
    Json,
}

impl LibraryArguments {
    /// The options of a build that says nothing else.
    pub fn options(&self, files: Vec<PathBuf>, destination: Destination) -> Options {
        Options {
            files,
            destination,
            reference_assembly: None,
            documentation_file: None,
            library_folders: self.library_folders.clone(),
            references: self.references.clone(),
            withholds_web: false,
            features: self.features.clone(),
            level: Level::O2,
            is_debug: false,
            output_type: None,
            assembly_version: [0; 4],
            resources: Vec::new(),
            attributes: Vec::new(),
            key: None,
            embeds_symbols: false,
            settings: Vec::new(),
            exit_with_value: false,
            prepack: None,
            listing: None,
            largest_unit: env::var("FEERSUM_LARGEST_UNIT")
                .ok()
                .and_then(|it| it.parse().ok()),
        }
    }
}

impl BuildArguments {
    pub fn options(&self, files: Vec<PathBuf>, destination: Destination) -> Options {
        Options {
            level: self.level.unwrap_or(match self.configuration {
                Configuration::Debug => Level::O0,
                Configuration::Release => Level::O2,
            }),
            is_debug: matches!(self.configuration, Configuration::Debug),
            output_type: self.output_type,
            assembly_version: self.assembly_version,
            exit_with_value: self.exit_with_value,
            prepack: self.prepack.budgets(),
            listing: self.emit,
            ..self.libraries.options(files, destination)
        }
    }
}

fn level() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(["0", "1", "2"]).map(|digit| match digit.as_str() {
        "0" => Level::O0,
        "1" => Level::O1,
        _ => Level::O2,
    })
}

fn assembly_version(text: &str) -> Result<[u16; 4], &'static str> {
    const EXPECTED: &str = "expected up to four numbers below 65535, such as 1.2.0";
    let mut version = [0; 4];
    for (index, part) in text.split('.').enumerate() {
        let number = part.parse().ok().filter(|&number| number < u16::MAX);
        *version.get_mut(index).ok_or(EXPECTED)? = number.ok_or(EXPECTED)?;
    }
    Ok(version)
}
