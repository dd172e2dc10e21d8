//! `feersum repl` builds and runs a program of one line, whose `eval` does the rest.

use std::process::ExitCode;

use base::diagnostic::Diagnostic;
use make::Destination;
use make::user_cache::{self, Folder};

use super::arguments::{LibraryArguments, MessageFormat};
use super::console::{self, fail};
use super::launch::Launch;

const PROGRAM: &str = "(import (feersum builtin repl))\n(repl)\n";

pub fn run(libraries: &LibraryArguments) -> ExitCode {
    let launch = match Launch::prepare(Vec::new()) {
        Ok(launch) => launch,
        Err(message) => return fail(&message),
    };
    let assembly = user_cache::save(Folder::Standard, "repl.scm", PROGRAM).and_then(|source| {
        let mut options = libraries.options(vec![source], Destination::UserCache);
        options.library_folders.insert(0, "".into());
        let outcome = make::build(&options, &());
        outcome.assembly.ok_or(outcome.diagnostics)
    });
    match assembly {
        Ok(assembly) => fail(&launch.take_over(&assembly)),
        Err(errors) => {
            let render = |error: &Diagnostic| error.render(MessageFormat::Human.into());
            console::say(&errors.iter().map(render).collect::<String>());
            ExitCode::FAILURE
        }
    }
}
