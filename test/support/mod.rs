//! A scratch folder in which to use the compiler as a user does.

mod csharp;
pub mod machine;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;
use std::{env, fs};

use dotnet::{Component, Installation};
use tempfile::TempDir;

/// Long enough for any test on a busy machine; it only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Project {
    folder: TempDir,
}

impl Project {
    /// Holds `files`, given as paths and texts. Every test thus has spaces and accents in its paths.
    pub fn with(files: &[(&str, &str)]) -> Project {
        let folder = TempDir::with_prefix("féersum test ").expect("a scratch folder");
        let project = Project { folder };
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    /// All tests share it, so that the standard libraries are compiled once.
    pub fn user_cache() -> &'static Path {
        Path::new(env!("CARGO_TARGET_TMPDIR"))
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a writable folder");
        fs::write(path, content).expect("a writable file");
    }

    /// Copies a folder of `examples`, without what building it may have left there.
    pub fn copy_example(&self, name: &str, destination: &str) {
        let example = checkout().join("examples").join(name);
        for file in files_under(&example) {
            let relative = file.strip_prefix(&example).expect("a file of the example");
            if !relative.iter().any(|part| part == "bin" || part == "obj") {
                let content = fs::read(&file).expect("a readable file");
                self.write(&format!("{destination}/{}", relative.display()), content);
            }
        }
    }

    pub fn read(&self, relative: &str) -> Vec<u8> {
        fs::read(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    pub fn replace(&self, relative: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.read(relative)).expect("UTF-8");
        assert!(text.contains(old), "{relative} has no {old:?}");
        self.write(relative, text.replace(old, new));
    }

    /// Runs a command line such as `feersum build main.scm`, which is split at spaces.
    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(self.command(line), "")
    }

    pub fn shell(&self, script: &str, input: &str) -> Outcome {
        let mut command = self.command("sh -c");
        command.arg(script);
        Outcome::of(command, input)
    }

    /// The compiler under test and .NET are first on its PATH.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().expect("a program"));
        command
            .args(words)
            .current_dir(self.folder.path())
            .env("PATH", search_path())
            .env("XDG_CACHE_HOME", Project::user_cache())
            .env("NO_COLOR", "1")
            .stdin(Stdio::null());
        command
    }
}

fn search_path() -> OsString {
    let compiler = Path::new(env!("CARGO_BIN_EXE_feersum"));
    let dotnet = Installation::with(Component::Runtime).expect(".NET");
    let ours = [compiler.parent().expect("a folder").into(), dotnet.root];
    let inherited = env::var_os("PATH").unwrap_or_default();
    env::join_paths(ours.into_iter().chain(env::split_paths(&inherited))).expect("a valid PATH")
}

#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` if a signal ended the process.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: Command, input: &str) -> Outcome {
        let output = assert_cmd::Command::from_std(command)
            .timeout(PATIENCE)
            .write_stdin(input)
            .output();
        output.expect("a command that starts").into()
    }

    #[track_caller]
    pub fn succeeds(self) -> Outcome {
        self.exits_with(0)
    }

    #[track_caller]
    pub fn exits_with(self, code: i32) -> Outcome {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, expected: &str) -> Outcome {
        let outcome = self.succeeds();
        assert_eq!(outcome.stdout, expected);
        outcome
    }

    #[track_caller]
    pub fn reports(self, expected: &str) -> Outcome {
        assert!(
            self.stderr.contains(expected),
            "no {expected:?} in:\n{}",
            self.stderr
        );
        self
    }

    /// The libraries that the progress lines name, sorted.
    pub fn compiled(&self) -> Vec<&str> {
        let lines = self.stderr.lines();
        let mut names: Vec<_> = lines
            .filter_map(|line| Some(line.split_once("] Compiling ")?.1))
            .collect();
        names.sort_unstable();
        names
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Outcome {
        Outcome {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

/// Every file in `folder` and below it, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).expect("a folder") {
        let path = entry.expect("an entry").path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// The text of a library that imports `(scheme base)`, `(scheme write)` and `imports`.
pub fn library(name: &str, imports: &str, exports: &str, body: &str) -> String {
    format!(
        "(define-library ({name})\n(import (scheme base) (scheme write) {imports})\n\
         (export {exports})\n(begin\n{body}))\n"
    )
}

/// The text of a program that imports `(scheme base)`, `(scheme write)` and `imports`.
pub fn program(imports: &str, body: &str) -> String {
    format!("(import (scheme base) (scheme write) {imports})\n{body}\n")
}

/// Runs `work` where it can call the compiler's own crates.
pub fn in_compiler<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let distribution = make::Distribution {
        identity: env!("FEERSUM_BUILT_FROM"),
        licence: String::new,
    };
    make::start(distribution, work).expect("the compiler's threads start")
}
