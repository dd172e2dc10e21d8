//! The grammar of the command line. The doc comments here are the text of `--help`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use base::diagnostic::Code;
use clap::Parser;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap_complete::Shell;

use super::arguments::{BuildArguments, LibraryArguments};
use super::doc::DocArguments;
use super::for_csharp::CSharpArguments;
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

/// Compiles R7RS and R6RS Scheme to .NET assemblies.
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
        #[command(flatten)]
        for_csharp: CSharpArguments,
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
    /// Print a program or a library with its macros expanded
    Expand {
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
    /// Compile for a running program or its engines, which starts this itself
    #[command(hide = true)]
    Service,
    /// Print the script that makes a shell complete this command
    Completions { shell: Shell },
    /// Explain a diagnostic
    Explain {
        /// Its code, such as SCM201
        #[arg(value_parser = diagnostic_code)]
        code: Code,
    },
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

fn diagnostic_code(text: &str) -> Result<Code, &'static str> {
    Code::parse(text).ok_or("no diagnostic has this code; a code looks like SCM201")
}
