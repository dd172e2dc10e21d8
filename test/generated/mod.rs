//! Generated programs must print the same however they are compiled and run. See DEVGUIDE.md.

mod generator;
mod grammar;

use std::ops::Range;
use std::path::PathBuf;
use std::{env, fs};

use rayon::prelude::*;

use crate::support::{Outcome, Project};
use grammar::Grammar;

/// The ways to build, by name. Each build is run with each of `RUN_SETTINGS`. The library's source is
/// gone once it has been compiled, so that way comes last.
const BUILDS: &[(&str, &str)] = &[
    ("O0", "feersum build main.scm -O0"),
    ("O1", "feersum build main.scm -O1"),
    (
        "O2",
        "FEERSUM_LARGEST_UNIT=1000000 feersum build main.scm -O2",
    ),
    ("prepack", "feersum build main.scm -O2 --prepack"),
    (
        "units",
        "FEERSUM_LARGEST_UNIT=100 feersum build main.scm -O2",
    ),
    (
        "library",
        "feersum build numerics.sld --outputtype Lib -o Numerics.dll && rm numerics.sld \
         && feersum build main.scm -O2 --reference Numerics.dll",
    ),
];
const RUN_SETTINGS: &[&[(&str, &str)]] = &[&[], &[("FEERSUM_STACK_BUDGET", "0")]];

const QUICK_COUNT: u64 = 200;
/// Programs share a file because starting a process costs more than one of them does.
const PROGRAMS_IN_A_FILE: u64 = 100;

const IMPORTS: &str = "(import (scheme base) (scheme case-lambda) (scheme char) (scheme complex) \
                       (scheme inexact) (scheme write) (numerics))\n";
const NUMERICS: &str = concat!(
    "(define-library (numerics) (import (scheme base))\n",
    "(export halve difference within pick measure through sum-down) (begin\n",
    include_str!("numerics.scm"),
    "))"
);
const PRELUDE: &str = include_str!("prelude.scm");
const PRINT_NOTES: &str = "\n(print-notes)\n";
const CHEZ_PRELUDE: &str = concat!(
    include_str!("../../bench/chez-prelude.ss"),
    include_str!("chez.ss"),
    include_str!("numerics.scm")
);

#[test]
fn every_configuration_prints_the_same() {
    let first = number_from("FEERSUM_GENERATED_SEED").unwrap_or(0);
    let end = first + number_from("FEERSUM_GENERATED_COUNT").unwrap_or(QUICK_COUNT);
    let comparison = Comparison {
        grammar: Grammar::parse(include_str!("grammar.txt")),
        compiler: env::var_os("FEERSUM_GENERATED_COMPILER").map_or_else(
            || env!("CARGO_BIN_EXE_feersum").into(),
            |path| fs::canonicalize(path).expect("an existing compiler"),
        ),
        only_builds: env::var("FEERSUM_GENERATED_BUILDS").ok(),
        includes_chez: env::var_os("FEERSUM_GENERATED_CHEZ").is_some(),
    };
    let failures: Vec<String> = (0..(end - first).div_ceil(PROGRAMS_IN_A_FILE))
        .into_par_iter()
        .map(|file| first + file * PROGRAMS_IN_A_FILE)
        .filter_map(|start| comparison.smallest_failure(start..end.min(start + PROGRAMS_IN_A_FILE)))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn number_from(variable: &str) -> Option<u64> {
    let text = env::var(variable).ok()?;
    let number = text.parse();
    Some(number.unwrap_or_else(|error| panic!("{variable}={text}: {error}")))
}

struct Comparison {
    grammar: Grammar,
    compiler: PathBuf,
    /// Their names, with commas between, if not all are wanted.
    only_builds: Option<String>,
    includes_chez: bool,
}

impl Comparison {
    /// Halves failing seeds for as long as a half fails too, and saves the source that is left.
    fn smallest_failure(&self, mut seeds: Range<u64>) -> Option<String> {
        let mut problem = self.compare(&seeds).err()?;
        while seeds.end - seeds.start > 1 {
            let middle = seeds.start.midpoint(seeds.end);
            let mut halves = [seeds.start..middle, middle..seeds.end].into_iter();
            match halves.find_map(|half| self.compare(&half).err().map(|found| (half, found))) {
                Some(smaller) => (seeds, problem) = smaller,
                None => break,
            }
        }
        let (seed, count) = (seeds.start, seeds.end - seeds.start);
        let saved = Project::user_cache().join(format!("generated-{seed}.scm"));
        fs::write(&saved, self.source(IMPORTS, &seeds)).expect("a writable file");
        Some(format!(
            "FEERSUM_GENERATED_SEED={seed} FEERSUM_GENERATED_COUNT={count}, saved as {}\n{problem}",
            saved.display()
        ))
    }

    /// The first part of every program comes before any output, so `--prepack` can evaluate it.
    /// The second parts then run against what that left.
    fn source(&self, header: &str, seeds: &Range<u64>) -> String {
        let programs = (seeds.clone()).map(|seed| generator::program(&self.grammar, seed));
        let (early, late): (String, String) = programs.map(Into::into).unzip();
        format!("{header}{PRELUDE}{early}{PRINT_NOTES}{late}{PRINT_NOTES}")
    }

    fn includes(&self, way: &str) -> bool {
        (self.only_builds.as_ref()).is_none_or(|names| names.split(',').any(|it| it == way))
    }

    fn compare(&self, seeds: &Range<u64>) -> Result<(), String> {
        let source = self.source(IMPORTS, seeds);
        let project = Project::with(&[("main.scm", &source), ("numerics.sld", NUMERICS)]);
        let mut transcripts = Vec::new();
        for (way, line) in BUILDS.iter().filter(|(way, _)| self.includes(way)) {
            let mut build = project.command("sh -c");
            build
                .arg(line.replace("feersum", "\"$0\""))
                .arg(&self.compiler);
            let built = Outcome::of(build, "");
            check_early_forms_were_evaluated(&source, &built.stderr)?;
            Transcript::of(format!("the build {way}"), built)?;
            for settings in RUN_SETTINGS {
                let mut run = project.command("dotnet bin/main.dll");
                run.envs(settings.iter().copied());
                let name = format!("{way} {settings:?}");
                transcripts.push(Transcript::of(name, Outcome::of(run, ""))?);
            }
        }
        let (reference, others) = transcripts.split_first().expect("a configuration");
        for other in others {
            reference.agrees_with(other, |line| line)?;
        }
        if self.includes_chez {
            project.write("main.ss", self.source(CHEZ_PRELUDE, seeds));
            let chez = Transcript::of("Chez".into(), project.run("chezscheme --script main.ss"))?;
            reference.agrees_with(&chez, portable_part)?;
        }
        Ok(())
    }
}

/// Otherwise `--prepack` would pass by leaving the program as it is.
fn check_early_forms_were_evaluated(source: &str, report: &str) -> Result<(), String> {
    let (early, _) = source.split_once(PRINT_NOTES).expect("two parts");
    let first_output = format!("main.scm:{}:", early.matches('\n').count() + 2);
    match report.lines().find(|line| line.contains("note[SCM81")) {
        Some(staying) if !staying.starts_with(&first_output) => Err(staying.into()),
        _ => Ok(()),
    }
}

/// The prelude prints whatever R7RS leaves to the implementation after a semicolon.
fn portable_part(line: &str) -> &str {
    line.split_once(';').map_or(line, |(portable, _)| portable)
}

/// What a command printed, given that it succeeded.
struct Transcript {
    name: String,
    text: String,
}

impl Transcript {
    fn of(name: String, outcome: Outcome) -> Result<Transcript, String> {
        let Outcome {
            code,
            stdout,
            stderr,
        } = outcome;
        match code {
            Some(0) => Ok(Transcript { name, text: stdout }),
            _ => Err(format!("{name} ended with {code:?}:\n{stderr}")),
        }
    }

    fn agrees_with(&self, other: &Transcript, part: fn(&str) -> &str) -> Result<(), String> {
        let [ours, theirs] = [self, other].map(|it| it.text.lines().chain(["(the end)"]));
        let mut pairs = ours.zip(theirs).zip(1..);
        match pairs.find(|((ours, theirs), _)| part(ours) != part(theirs)) {
            None => Ok(()),
            Some(((ours, theirs), line)) => Err(format!(
                "line {line} differs\n  {}: {ours}\n  {}: {theirs}",
                self.name, other.name
            )),
        }
    }
}
