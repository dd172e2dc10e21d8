//! The grammar of the command line. The doc comments here are the text of `--help`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use backend::Level;
use base::diagnostic::Code;
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum, ValueHint};
use clap_complete::Shell;
use eval::EngineSettings;
use make::{Destination, Listing, Options, OutputType};

use super::doc::DocArguments;
use super::prepack::PrepackArguments;
use super::sdk::SdkCommand;
use super::test::TestArguments;

/// Exits with 2 if the command line is wrong.
pub fn parse() -> Command {
    let mut words: Vec<_> = env::args_os().collect();
    if words.len() == 1 {
        words.push("repl".into());
    }
    Command::parse_from(modernize(words))
}

/// Compiles R7RS Scheme to .NET assemblies.
#[derive(Parser)]
#[command(name = "feersum", version, args_override_self = true)]
pub enum Command {
    /// Compile to an assembly, and put beside it all that it needs
    Build {
        /// A program, libraries, or both
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Where to write the assembly [default: bin/NAME.dll]
        #[arg(short, long, value_name = "FILE.dll", value_parser = assembly_path())]
        output: Option<PathBuf>,
        #[command(flatten)]
        build: BuildArguments,
    },
    /// Compile a program and run it
    Run {
        /// The program, and any libraries that aren't in a library folder
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Where to write the assembly [default: the user's cache]
        #[arg(short, long, value_name = "FILE.dll", value_parser = assembly_path())]
        output: Option<PathBuf>,
        #[command(flatten)]
        build: BuildArguments,
        /// The program's own arguments
        #[arg(last = true, value_name = "ARG")]
        arguments: Vec<OsString>,
    },
    /// Report errors and warnings, and write no assembly
    Check {
        /// A program, libraries, or both
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        build: BuildArguments,
    },
    /// Write a searchable HTML reference for libraries
    Doc(DocArguments),
    /// Find and run SRFI 64 tests
    Test(TestArguments),
    /// Make a project that `dotnet run` runs
    New {
        /// The project's folder
        name: PathBuf,
    },
    /// Install, remove or pack what `dotnet` needs for Scheme projects
    #[command(subcommand)]
    Sdk(SdkCommand),
    /// Read, evaluate and print; `feersum` alone does this too
    Repl {
        #[command(flatten)]
        libraries: LibraryArguments,
    },
    /// Serve an editor with the Language Server Protocol, on standard input and output
    Lsp {
        #[command(flatten)]
        libraries: LibraryArguments,
        // Some editors pass it to every server.
        #[arg(long = "stdio", hide = true)]
        _stdio: bool,
    },
    /// Compile for a running program, which starts this itself
    #[command(hide = true)]
    Service { settings: PathBuf },
    /// Compile for an engine of Feersum.Hosting, which starts this itself
    #[command(hide = true)]
    EngineService(EngineSettings),
    /// Print the script that makes a shell complete this command
    Completions { shell: Shell },
    /// Explain a diagnostic
    Explain {
        /// Its code, such as SCM201
        #[arg(value_parser = diagnostic_code)]
        code: Code,
    },
}

#[derive(Args)]
pub struct LibraryArguments {
    /// Look for library (a b) as DIR/a/b.sld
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
            library_folders: self.library_folders.clone(),
            references: self.references.clone(),
            features: self.features.clone(),
            level: Level::O2,
            is_debug: false,
            output_type: None,
            assembly_version: [0; 4],
            resources: Vec::new(),
            attributes: Vec::new(),
            exit_with_value: false,
            prepack: None,
            listing: None,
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

/// Rewrites the spellings of Feersum in F#: `FILE...` with no command, and `--generatedeps true`.
fn modernize(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_build_argument = |word: &OsString| {
        let text = word.to_string_lossy();
        let is_own_flag = ["-h", "--help", "-V", "--version"].contains(&&*text);
        !is_own_flag && (text.starts_with('-') || text.contains(['.', '/', '\\']))
    };
    if words.get(1).is_some_and(is_build_argument) {
        words.insert(1, "build".into());
    }
    let is_boolean =
        |word: &OsString| word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false");
    let mut pairs = words.windows(2).take_while(|pair| pair[0] != "--");
    if let Some(flag) = pairs.position(|pair| pair[0] == "--generatedeps" && is_boolean(&pair[1])) {
        words.remove(flag + 1);
    }
    words
}

fn level() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(["0", "1", "2"]).map(|digit| match digit.as_str() {
        "0" => Level::O0,
        "1" => Level::O1,
        _ => Level::O2,
    })
}

/// `dotnet` runs nothing else, and a slip of the hand can't then overwrite a source.
fn assembly_path() -> impl TypedValueParser<Value = PathBuf> {
    let is_assembly = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        extension == "dll" || extension == "exe"
    };
    PathBufValueParser::new().try_map(move |path| {
        is_assembly(&path)
            .then_some(path)
            .ok_or("the name must end in .dll")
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

fn diagnostic_code(text: &str) -> Result<Code, &'static str> {
    Code::parse(text).ok_or("no diagnostic has this code; a code looks like SCM201")
}
