//! `feersum test`. The other end is `runtime-lib/scheme/srfi/64/command.scm`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus};
use std::{fmt, fs};

use base::diagnostic::{Code, Diagnostic, Fallible};
use clap::Args;
use files::folder_of;
use make::{Destination, Options, Outcome};

use super::arguments::{LibraryArguments, MessageFormat};
use super::console::{self, Console, fail};
use super::launch::Launch;
use super::project_tests::{ProjectTests, from_here, project_of};
use super::suites::{Suite, find_suites, source_paths};

/// The kinds of result that SRFI 64 has, each with its words in a summary.
const KINDS: [(&str, &str); 5] = [
    ("pass", "passed"),
    ("fail", "failed"),
    ("xpass", "passed unexpectedly"),
    ("xfail", "failed as expected"),
    ("skip", "skipped"),
];

#[derive(Args)]
pub struct TestArguments {
    /// Files of tests, or folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    libraries: LibraryArguments,
    /// How to write diagnostics
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
}

pub fn run(arguments: &TestArguments) -> ExitCode {
    let console = Console {
        shows_notes: false,
        format: arguments.message_format.into(),
        shows_progress: false,
        shows_timings: false,
    };
    let mut options =
        (arguments.libraries).options(arguments.paths.clone(), Destination::UserCache);
    options.features.push(bind::TEST_FEATURE.into());
    match all_suites(&options) {
        Ok(suites) if suites.is_empty() => {
            fail("found no tests: a test is a program or a library that imports (srfi 64)")
        }
        Ok(suites) => run_all(&suites, &console).unwrap_or_else(|message| fail(&message)),
        Err(mut diagnostics) => {
            console::show(&mut diagnostics, console.format);
            ExitCode::FAILURE
        }
    }
}

/// `options.files` are the files and folders to look in.
fn all_suites(options: &Options) -> Fallible<Vec<Suite>> {
    let mut by_project = BTreeMap::<_, Vec<_>>::new();
    let mut by_folder = BTreeMap::new();
    for path in source_paths(&options.files)? {
        let known = by_folder.entry(folder_of(&path).to_owned());
        let project = known.or_insert_with(|| project_of(&path)).clone();
        by_project.entry(project).or_default().push(path);
    }
    // MSBuild takes seconds, and a project with no tests may not even build.
    let may_be_test = |path: &PathBuf| {
        options.files.contains(path) || fs::read_to_string(path).is_ok_and(|it| it.contains("64"))
    };
    let mut suites = Vec::new();
    for (project, paths) in by_project {
        match project {
            None => suites.extend(find_suites(&paths, None, options)?),
            Some(project) if paths.iter().any(may_be_test) => {
                let tests = ProjectTests::of(&project)
                    .map_err(|message| vec![Diagnostic::new(Code::UnusableProject, message)])?;
                let wanted: BTreeSet<_> = paths.iter().map(|it| from_here(it)).collect();
                let found = tests.suites(&paths, options)?.into_iter();
                suites.extend(found.filter(|suite| wanted.contains(&suite.path)));
            }
            Some(_) => {}
        }
    }
    Ok(suites)
}

fn run_all(suites: &[Suite], console: &Console) -> Result<ExitCode, String> {
    let launch = Launch::prepare(Vec::new())?;
    let (mut total, mut unfinished) = (Results::default(), 0);
    for suite in suites {
        let outcome = suite.build(console)?;
        let (results, trouble) = match &outcome.assembly {
            None => (Results::default(), Some("does not compile".into())),
            Some(assembly) => {
                let (results, status) = run_program(&launch, suite, assembly, &outcome)
                    .map_err(|error| format!("cannot run {}: {error}", suite.path.display()))?;
                let trouble = ended_early(status, &results);
                (results, trouble)
            }
        };
        unfinished += usize::from(trouble.is_some());
        let summary = trouble.unwrap_or_else(|| results.to_string());
        print(&format!("{}: {summary}", suite.path.display()));
        total.0.extend(results.0);
    }
    match unfinished {
        0 => print(&format!("Total: {total}")),
        count => print(&format!(
            "Total: {total}; {count} of {} files did not finish",
            suites.len()
        )),
    }
    if unfinished > 0 || total.has_failure() {
        Ok(ExitCode::FAILURE)
    } else if total.count("skip") == total.0.len() {
        Err("no test ran".into())
    } else {
        Ok(ExitCode::SUCCESS)
    }
}

fn run_program(
    launch: &Launch,
    suite: &Suite,
    assembly: &Path,
    build: &Outcome,
) -> io::Result<(Results, ExitStatus)> {
    let folder = tempfile::tempdir()?;
    let results = folder.path().join("results");
    let sources = build
        .inputs
        .present()
        .map(|it| format!("{}\n", it.display()));
    fs::write(folder.path().join("sources"), String::from_iter(sources))?;
    fs::write(&results, "")?;
    let mut command = launch.command(assembly);
    if suite.folder != Path::new("") {
        command.current_dir(&suite.folder);
    }
    let status = command.env("FEERSUM_TEST_FOLDER", folder.path()).status()?;
    let results = fs::read(results)?;
    let results = String::from_utf8_lossy(&results);
    let kinds = results.lines().filter_map(|line| line.split('\t').next());
    Ok((Results(kinds.map(String::from).collect()), status))
}

/// Many suites end by giving `exit` a code that only repeats that a test failed.
fn ended_early(status: ExitStatus, results: &Results) -> Option<String> {
    const UNCAUGHT_ERROR: i32 = 70;
    match status.code() {
        Some(0) => None,
        Some(UNCAUGHT_ERROR) => Some(format!("{results}, and then an error")),
        Some(_) if results.has_failure() => None,
        _ => Some(format!("{results}, and then {status}")),
    }
}

fn print(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// The kind of each test's result.
#[derive(Default)]
struct Results(Vec<String>);

impl Results {
    fn count(&self, kind: &str) -> usize {
        self.0.iter().filter(|it| *it == kind).count()
    }

    fn has_failure(&self) -> bool {
        self.count("fail") + self.count("xpass") > 0
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = KINDS
            .iter()
            .filter(|(kind, _)| *kind == "pass" || self.count(kind) > 0);
        let counts: Vec<_> = shown
            .map(|(kind, words)| format!("{} {words}", self.count(kind)))
            .collect();
        f.write_str(&counts.join(", "))
    }
}
