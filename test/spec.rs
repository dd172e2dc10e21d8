//! Makes a test of each program in spec/ and bench/programs/, as DEVGUIDE.md describes.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "these tests use files and processes"
)]

#[expect(dead_code, reason = "the rest is for the tests in main.rs")]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};

use support::{Outcome, Project, checkout, files_under};

/// A spec with this line runs in a heap that is too small for a leak to hide in.
const BOUNDED_SPACE: &str = ";; spec: bounded space";
const SMALL_HEAP_BYTES: &str = "0x4000000";

/// The budgets are small because a long form usually ends by printing, and so stays anyway.
const PREPACKED: &str = "-O2 --prepack --prepack-steps 5M --prepack-memory 32M";

/// So small that nearly every definition is a compilation unit of its own.
const IN_UNITS: &str = "FEERSUM_LARGEST_UNIT=40";

fn main() {
    let folders = ["spec", "bench/programs"].map(|folder| files_under(&checkout().join(folder)));
    let trials = folders.into_iter().flatten().filter_map(|path| {
        let relative = path.strip_prefix(checkout()).ok()?;
        if relative.extension()? != "scm" || relative.iter().any(|part| part == "lib") {
            return None;
        }
        let name = relative.with_extension("").display().to_string();
        Some(Trial::test(name, move || {
            Spec::at(path).check();
            Ok(())
        }))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

struct Spec {
    folder: PathBuf,
    name: String,
    source: Vec<u8>,
}

impl Spec {
    fn at(path: PathBuf) -> Spec {
        Spec {
            folder: path.parent().expect("a folder").into(),
            name: path.file_stem().expect("a name").to_string_lossy().into(),
            source: fs::read(&path).expect("a readable spec"),
        }
    }

    fn check(&self) {
        let tree = self
            .project()
            .run(&format!("feersum check {}.scm --emit syntax", self.name));
        let runs: Vec<_> = [("", "-O0"), ("", "-O2"), ("", PREPACKED), (IN_UNITS, "-O2")]
            .iter()
            .flat_map(|(setting, options)| self.runs_with(setting, options))
            .collect();
        let (first_way, expected) = &runs[0];
        for (way, transcript) in &runs {
            assert!(
                transcript == expected,
                "{first_way}:\n{expected}\nbut {way}:\n{transcript}"
            );
        }
        self.assert_snapshot("run", expected);
        if self.folder.ends_with("syntax") {
            self.assert_snapshot("tree", &tree.stdout);
        } else {
            self.assert_snapshot("tree", &summarize(&tree.stdout));
        }
    }

    /// A scratch folder with a copy of the spec, and of the `lib` folder beside it.
    fn project(&self) -> Project {
        let project = Project::with(&[]);
        project.write(&format!("{}.scm", self.name), &self.source);
        let libraries = self.folder.join("lib");
        if !libraries.is_dir() {
            return project;
        }
        for file in files_under(&libraries) {
            let relative = file.strip_prefix(&self.folder).expect("a file below");
            project.write(
                &relative.to_string_lossy(),
                fs::read(&file).expect("a readable file"),
            );
        }
        project
    }

    /// A name and a transcript for each way of running the spec, once it is built with `options`.
    fn runs_with(&self, setting: &str, options: &str) -> Vec<(String, String)> {
        let project = self.project();
        let build = project.shell(
            &format!("{setting} feersum build {}.scm -I lib {options}", self.name),
            "",
        );
        let diagnostics: String = (build.stderr.split_inclusive('\n'))
            .filter(|line| !line.contains("] Compiling (") && !line.contains("note[SCM8"))
            .collect();
        if build.code != Some(0) {
            assert_eq!(build.code, Some(1), "{diagnostics}");
            return vec![(options.into(), section("refused", &diagnostics))];
        }
        let run = |unwinding: bool| {
            let outcome =
                self.run_built(&project.path(&format!("bin/{}.dll", self.name)), unwinding);
            // Which calls inside the framework are listed depends on its version.
            let errors: String = (outcome.stderr.split_inclusive('\n'))
                .filter(|line| !line.starts_with("  at System."))
                .collect();
            let transcript = [
                section("warnings", &diagnostics),
                section("stdout", &outcome.stdout),
                section("stderr", &errors),
                format!(
                    "--- exit {}",
                    outcome
                        .code
                        .unwrap_or_else(|| panic!("killed: {outcome:?}"))
                ),
            ];
            (
                format!("{setting} {options}, every call unwinding: {unwinding}"),
                transcript.concat(),
            )
        };
        match (setting, options) {
            (_, PREPACKED) | (IN_UNITS, _) => vec![run(false)],
            _ => vec![run(false), run(true)],
        }
    }

    fn run_built(&self, assembly: &Path, unwinding: bool) -> Outcome {
        let scratch = Project::with(&[]);
        let mut command = scratch.command("dotnet");
        command.arg(assembly);
        if unwinding {
            command.env("FEERSUM_STACK_BUDGET", "0");
        }
        if String::from_utf8_lossy(&self.source).contains(BOUNDED_SPACE) {
            command.env("DOTNET_GCHeapHardLimit", SMALL_HEAP_BYTES);
        }
        Outcome::of(command, "")
    }

    fn assert_snapshot(&self, kind: &str, text: &str) {
        insta::with_settings!({
            snapshot_path => self.folder.join("snapshots"),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(format!("{}.{kind}", self.name), text);
        });
    }
}

/// Shortens an outline to a line for each top-level form: its place, its children and its size.
fn summarize(outline: &str) -> String {
    let lines: Vec<_> = outline.lines().collect();
    let mut summary = String::new();
    for form in lines.chunk_by(|_, next| next.starts_with(' ')) {
        let children = form.iter().filter_map(|line| {
            let (place, label) = line.strip_prefix("  ")?.split_once(' ')?;
            (!place.is_empty()).then_some(label)
        });
        let children = children.collect::<Vec<_>>().join(", ");
        summary += &format!("{} [{children}], {} nodes\n", form[0], form.len());
    }
    summary
}

fn section(title: &str, text: &str) -> String {
    match text {
        "" => String::new(),
        _ if text.ends_with('\n') => format!("--- {title}\n{text}"),
        _ => format!("--- {title}, with no last newline\n{text}\n"),
    }
}
