//! The `feersum` command.
//!
//! `command.rs` gives the grammar, and `execute` below sends each command to the crate that does its
//! work. `console.rs` shows a build's progress and diagnostics.

mod arguments;
mod command;
mod completions;
mod console;
mod doc;
mod for_csharp;
mod launch;
mod prepack;
mod project_tests;
mod repl;
mod sdk;
mod suites;
mod task;
mod test;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use make::{Destination, Distribution, Listing, OutputType};

use arguments::BuildArguments;
use command::Command;
use console::{Console, fail};
use launch::Launch;

const DIAGNOSTICS: &str = include_str!("../../docs/diagnostics.md");

pub fn main() -> ExitCode {
    let command = command::parse();
    let distribution = Distribution {
        identity: env!("FEERSUM_BUILT_FROM"),
        licence: crate::licence::notice_and_terms,
    };
    make::start(distribution, || execute(command))
        .unwrap_or_else(|error| fail(&format!("cannot start the compiler's threads: {error}")))
}

fn execute(command: Command) -> ExitCode {
    match command {
        Command::Build {
            files,
            output,
            build,
            for_csharp,
        } => {
            let destination = output.map_or(Destination::Folder("bin".into()), Destination::File);
            let options = for_csharp.added_to(build.options(files, destination));
            build_and_launch(&build, &options, None)
        }
        Command::Check { files, build } => {
            build_and_launch(&build, &build.options(files, Destination::Nowhere), None)
        }
        Command::Expand { files, build } => {
            let mut options = build.options(files, Destination::Nowhere);
            options.listing = Some(Listing::Expanded);
            build_and_launch(&build, &options, None)
        }
        Command::Run {
            files,
            output,
            build,
            arguments,
        } => {
            let mut options = build.options(
                files,
                output.map_or(Destination::UserCache, Destination::File),
            );
            options.output_type = Some(OutputType::Exe);
            match Launch::prepare(arguments) {
                Ok(launch) => build_and_launch(&build, &options, Some(launch)),
                Err(message) => fail(&message),
            }
        }
        Command::Doc(arguments) => doc::run(&arguments),
        Command::Test(arguments) => test::run(&arguments),
        Command::New { name } => sdk::new_project(&name),
        Command::Sdk(command) => sdk::execute(command),
        Command::Repl { libraries } => repl::run(&libraries),
        Command::Lsp { libraries, .. } => {
            match lsp::serve(libraries.options(Vec::new(), Destination::Nowhere)) {
                Ok(()) => ExitCode::SUCCESS,
                Err(error) => fail(&format!("cannot serve the editor: {error}")),
            }
        }
        Command::Service => match eval::serve() {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => fail(&format!("cannot compile for the program: {error}")),
        },
        Command::Completions { shell } => {
            let _ = io::stdout().write_all(&completions::script(shell));
            ExitCode::SUCCESS
        }
        Command::Explain { code } => {
            let _ = writeln!(io::stdout(), "{}", code.section_of(DIAGNOSTICS).trim_end());
            ExitCode::SUCCESS
        }
    }
}

fn build_and_launch(
    arguments: &BuildArguments,
    options: &make::Options,
    launch: Option<Launch>,
) -> ExitCode {
    let console = Console {
        format: arguments.message_format.into(),
        shows_progress: options.destination != Destination::Nowhere,
        shows_timings: arguments.timings,
        shows_notes: launch.is_none(),
    };
    if arguments.watch {
        watch::forever(&console, options, launch.as_ref());
    }
    let outcome = console.build(options);
    match (launch, &outcome.assembly) {
        (Some(launch), Some(assembly)) => fail(&launch.take_over(assembly)),
        _ if outcome.succeeded() => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}
