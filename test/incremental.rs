//! What an edit causes to be compiled again.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::support::{Outcome, Project, files_under, library, program};

const BASE: &str = "(define-syntax twice (syntax-rules () ((_ x) (* 2 x))))
                    (define (start) 10)";

/// A built program that prints 21, and imports (top), which imports (base).
fn built() -> Project {
    let project = Project::with(&[
        ("main.scm", &program("(top)", "(display (answer))")),
        (
            "top.sld",
            &library("top", "(base)", "answer", "(include \"answer.scm\")"),
        ),
        (
            "answer.scm",
            "(define (answer) (+ (cond-expand (big 100) ((library (extra)) 50) (else 1)) (twice (start))))",
        ),
        ("base.sld", &library("base", "", "start twice", BASE)),
    ]);
    assert_eq!(rebuild(&project, "", "21").compiled(), ["(base)", "(top)"]);
    project
}

#[track_caller]
fn rebuild(project: &Project, options: &str, expected: &str) -> Outcome {
    let outcome = project
        .run(format!("feersum build main.scm {options}").trim_end())
        .succeeds();
    project.run("dotnet bin/main.dll").prints(expected);
    outcome
}

#[test]
fn a_build_with_no_change_runs_no_pass_and_writes_nothing() {
    let project = built();
    let times = || -> Vec<_> {
        let time = |path| fs::metadata(path).unwrap().modified().unwrap();
        files_under(&project.path("bin"))
            .into_iter()
            .map(time)
            .collect()
    };
    let before = times();
    project.write("base.sld", project.read("base.sld"));
    let outcome = rebuild(&project, "--timings", "21");
    assert!(!outcome.stderr.contains("parse"), "{}", outcome.stderr);
    assert_eq!(times(), before);
}

#[test]
fn a_comment_or_a_body_recompiles_no_dependent() {
    let project = built();
    project.replace(
        "base.sld",
        "(define-library",
        "; Every line moves down.\n(define-library",
    );
    assert_eq!(rebuild(&project, "", "21").compiled(), ["(base)"]);
    project.replace("base.sld", "10", "20");
    assert_eq!(rebuild(&project, "", "41").compiled(), ["(base)"]);
}

/// Each time that discovery parses a file, it writes that file's cache entry again.
#[test]
fn only_the_edited_file_is_parsed() {
    let project = built();
    let entries = || -> Vec<_> {
        let mut paths = files_under(&project.path("bin/.feersum-cache"));
        paths.retain(|path| {
            path.file_name()
                .unwrap()
                .to_string_lossy()
                .starts_with("file-")
        });
        let time = |path| fs::metadata(path).unwrap().modified().unwrap();
        paths.into_iter().map(time).collect()
    };
    let before = entries();
    project.replace("base.sld", "10", "20");
    rebuild(&project, "", "41");
    let after = entries();
    assert_eq!(after.len(), 3);
    assert_eq!(after.iter().filter(|it| !before.contains(it)).count(), 1);
}

#[test]
fn a_macro_recompiles_its_importers() {
    let project = built();
    project.replace("base.sld", "(* 2 x)", "(* 3 x)");
    assert_eq!(rebuild(&project, "", "31").compiled(), ["(base)", "(top)"]);
}

#[test]
fn an_included_file_recompiles_its_library() {
    let project = built();
    project.replace("answer.scm", "(else 1)", "(else 2)");
    assert_eq!(rebuild(&project, "", "22").compiled(), ["(top)"]);
}

#[test]
fn cond_expand_is_asked_again() {
    let project = built();
    assert_eq!(rebuild(&project, "-D big", "120").compiled(), ["(top)"]);
    assert_eq!(rebuild(&project, "", "21").compiled(), ["(top)"]);
    project.write("extra.sld", library("extra", "", "", ""));
    assert_eq!(rebuild(&project, "", "70").compiled(), ["(top)"]);
}

#[test]
#[cfg(unix)]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let project = built();
    let backdate = || {
        let file = File::options()
            .write(true)
            .open(project.path("base.sld"))
            .unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000))
            .unwrap();
    };
    for (old, new, expected) in [("10", "11", "23"), ("11", "12", "25")] {
        project.replace("base.sld", old, new);
        backdate();
        rebuild(&project, "", expected);
    }
}

/// The files have one size and one time, and have been left long enough for those to be trusted.
#[test]
#[cfg(unix)]
fn a_file_that_takes_the_place_of_another_is_seen() {
    use std::os::unix::fs::symlink;
    let main = program("", "(include \"conf/port.scm\") (display port)");
    let project = Project::with(&[("main.scm", &main)]);
    let times = |folder| {
        use std::os::unix::fs::MetadataExt;
        let file = fs::metadata(project.path(&format!("{folder}/port.scm"))).unwrap();
        (file.ctime(), file.ctime_nsec())
    };
    for _until_they_share_a_tick in 0..100 {
        for port in 1..=3 {
            project.write(&format!("{port}/port.scm"), format!("(define port {port})"));
        }
        if times(1) == times(3) {
            break;
        }
    }
    let conf = project.path("conf");
    symlink("1", &conf).unwrap();
    std::thread::sleep(Duration::from_millis(2100));
    rebuild(&project, "", "1");

    fs::remove_file(&conf).unwrap();
    symlink("2", &conf).unwrap();
    rebuild(&project, "", "2");
    fs::remove_file(&conf).unwrap();
    fs::rename(project.path("3"), &conf).unwrap();
    rebuild(&project, "", "3");
}

#[test]
fn a_folder_where_a_library_was_looked_for_is_seen() {
    let project = built();
    fs::create_dir(project.path("extra.sld")).unwrap();
    rebuild(&project, "", "70");
}

#[test]
fn a_lost_or_changed_output_is_written_again() {
    let project = built();
    fs::remove_file(project.path("bin/Feersum.Runtime.dll")).unwrap();
    assert!(rebuild(&project, "", "21").compiled().is_empty());
    project.write("bin/main.dll", "overwritten");
    assert!(rebuild(&project, "", "21").compiled().is_empty());
}

#[test]
fn a_deleted_library_is_missed() {
    let project = built();
    fs::remove_file(project.path("base.sld")).unwrap();
    project
        .run("feersum build main.scm")
        .exits_with(1)
        .reports("cannot find library (base)");
}

#[test]
fn warnings_are_repeated_from_the_cache() {
    let project = built();
    project.replace(
        "base.sld",
        "(define (start)",
        "(define (unused) (car 1 2)) (define (start)",
    );
    let first = rebuild(&project, "", "21")
        .reports("warning[SCM250]")
        .stderr;
    let (_progress, warning) = first.split_once('\n').unwrap();
    assert_eq!(rebuild(&project, "", "21").stderr, warning);
    project.replace("main.scm", "(answer)", "(- (answer))");
    assert_eq!(rebuild(&project, "", "-21").stderr, warning);
}

/// The cache holds the places of imports, so a file that isn't parsed can still be quoted.
#[test]
fn an_unchanged_file_is_quoted_as_in_a_clean_build() {
    let project = built();
    project.write("imports.scm", "(import (scheme base) (base))");
    project.write(
        "top.sld",
        "(define-library (top) (export answer) (include-library-declarations \"imports.scm\")
           (include \"answer.scm\"))",
    );
    fs::remove_file(project.path("base.sld")).unwrap();
    let errors = || {
        let outcome = project.run("feersum check main.scm").exits_with(1);
        outcome.reports("imports.scm:1:23").stderr
    };
    let (clean, cached) = (errors(), errors());
    assert_eq!(clean, cached);
}
