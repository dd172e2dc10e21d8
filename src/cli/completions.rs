//! Completion scripts for shells.

use std::sync::LazyLock;

use clap::{Arg, Command, CommandFactory, ValueHint};
use clap_complete::Shell;

use super::command;

pub fn script(shell: Shell) -> Vec<u8> {
    static WHOLE: LazyLock<Command> = LazyLock::new(command::Command::command);
    let mut command = offered(&WHOLE).version(env!("CARGO_PKG_VERSION"));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "feersum", &mut script);
    script
}

/// The command without its hidden parts, which the generators would offer too.
fn offered(command: &'static Command) -> Command {
    let arguments = command.get_arguments().filter(|it| !it.is_hide_set());
    let subcommands = command.get_subcommands().filter(|it| !it.is_hide_set());
    Command::new(command.get_name())
        .about(command.get_about().cloned().unwrap_or_default())
        .args(arguments.cloned().map(with_file_hint))
        .subcommands(subcommands.map(offered))
}

/// Only with this hint does the script for Bash keep a path with spaces whole.
fn with_file_hint(argument: Arg) -> Arg {
    match argument.get_value_hint() {
        ValueHint::AnyPath => argument.value_hint(ValueHint::FilePath),
        _ => argument,
    }
}
