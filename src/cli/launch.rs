//! Starts a built program.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use dotnet::{Component, Installation};

pub struct Launch {
    dotnet: PathBuf,
    arguments: Vec<OsString>,
}

impl Launch {
    pub fn prepare(arguments: Vec<OsString>) -> Result<Launch, String> {
        let dotnet = Installation::with(Component::Runtime)?.command();
        Ok(Launch { dotnet, arguments })
    }

    /// Turns this process into the program, whose signals and exit code are then its own.
    /// Returns only the reason why it couldn't.
    #[cfg(unix)]
    pub fn take_over(&self, assembly: &Path) -> String {
        use std::os::unix::process::CommandExt;
        self.failure(&self.command(assembly).exec())
    }

    /// Runs the program and exits as it does. Returns only the reason why it couldn't.
    #[cfg(not(unix))]
    pub fn take_over(&self, assembly: &Path) -> String {
        match self.command(assembly).status() {
            Ok(status) => std::process::exit(status.code().unwrap_or(1)),
            Err(error) => self.failure(&error),
        }
    }

    pub fn spawn(&self, assembly: &Path) -> Result<Child, String> {
        self.command(assembly)
            .spawn()
            .map_err(|error| self.failure(&error))
    }

    pub fn command(&self, assembly: &Path) -> Command {
        let mut command = Command::new(&self.dotnet);
        command.arg(assembly).args(&self.arguments);
        command
    }

    fn failure(&self, error: &io::Error) -> String {
        format!("cannot start {}: {error}", self.dotnet.display())
    }
}
