//! The commands, their options and their exit codes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;

use crate::support::{Outcome, PATIENCE, Project, library};

const HELLO: &str = "(import (scheme base) (scheme write)) (display \"hello\")";

fn with_main(text: &str) -> Project {
    Project::with(&[("main.scm", text)])
}

#[test]
fn version_is_the_crates() {
    let expected = format!("feersum {}\n", env!("CARGO_PKG_VERSION"));
    Project::with(&[])
        .run("feersum --version")
        .prints(&expected);
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    let project = with_main(HELLO);
    for (line, complaint) in [
        ("feersum build", "<FILE>"),
        ("feersum biuld main.scm", "'build'"),
        ("feersum build main.scm -O3", "0, 1, 2"),
        ("feersum build main.scm --emit tokens", "syntax"),
        ("feersum build main.scm -o main.scm", ".dll"),
        (
            "feersum build main.scm --assemblyversion 1.2.3.4.5",
            "four numbers",
        ),
        (
            "feersum build main.scm --assemblyversion 70000",
            "four numbers",
        ),
        ("feersum explain SCM000", "no diagnostic"),
    ] {
        project.run(line).exits_with(2).reports(complaint);
    }
    assert_eq!(project.read("main.scm"), HELLO.as_bytes());
}

#[test]
fn explain_prints_one_page() {
    let page = Project::with(&[])
        .run("feersum explain scm404")
        .succeeds()
        .stdout;
    assert!(page.contains("cycle") && !page.contains("SCM405"), "{page}");
}

#[test]
fn the_output_folder_runs_wherever_it_is_moved() {
    let project = with_main(HELLO);
    assert_eq!(project.run("feersum build main.scm").prints("").stderr, "");
    fs::remove_file(project.path("main.scm")).unwrap();
    fs::rename(project.path("bin"), project.path("moved")).unwrap();
    project.run("dotnet moved/main.dll").prints("hello");
}

#[test]
fn output_names_the_assembly() {
    let project = with_main(HELLO);
    for output in ["here.dll", "deep/er/my.app.dll", "system.dll"] {
        project
            .run(&format!("feersum build main.scm -o {output}"))
            .succeeds();
        project.run(&format!("dotnet {output}")).prints("hello");
    }
}

#[test]
fn an_output_that_cannot_be_written_is_an_error() {
    let project = Project::with(&[("main.scm", HELLO), ("bin", "a file")]);
    project
        .run("feersum build main.scm")
        .exits_with(1)
        .reports("SCM402");
    project
        .run("feersum build main.scm -o Feersum.Runtime.dll")
        .exits_with(1)
        .reports("SCM402");
}

#[test]
fn run_passes_on_input_arguments_and_exit_code() {
    let project = with_main(
        "(import (scheme base) (scheme write) (scheme process-context))
         (write (cons (read-line) (cdr (command-line))))
         (exit 7)",
    );
    let mut command = project.command("feersum run main.scm -O0 -- -O1 é");
    command.arg("two words");
    let outcome = Outcome::of(command, "typed\n").exits_with(7);
    assert_eq!(outcome.stdout, r#"("typed" "-O1" "é" "two words")"#);
    assert!(!project.path("bin").exists());
}

#[test]
fn an_uncaught_error_exits_with_70() {
    let project = with_main("(import (scheme base))\n(error \"gave up\" 1)");
    project
        .run("feersum run main.scm")
        .exits_with(70)
        .reports("gave up")
        .reports("main.scm:2");
}

#[test]
fn check_reports_every_error_and_writes_nothing() {
    let project = with_main("(import (scheme base))\n(one)\n  (two)");
    project
        .run("feersum check main.scm")
        .exits_with(1)
        .reports("main.scm:2:2")
        .reports("main.scm:3:4");
    project.write("main.scm", HELLO);
    assert_eq!(project.run("feersum check main.scm").prints("").stderr, "");
    assert!(!project.path("bin").exists());
}

#[test]
fn diagnostics_come_in_formats_for_tools() {
    let project = with_main("(import (scheme base))\n(one)");
    let check = |format| {
        project
            .run(&format!("feersum check main.scm --message-format {format}"))
            .exits_with(1)
    };
    check("msbuild").reports("main.scm(2,2,2,5): error SCM201: ");
    let object: serde_json::Value = serde_json::from_str(&check("json").stderr).unwrap();
    assert_eq!(object["code"], "SCM201");
    assert_eq!(object["labels"][0]["line"], 2);
}

#[test]
fn emit_prints_each_stage_even_when_nothing_changed() {
    let project = with_main(HELLO);
    let mut listings = Vec::new();
    for stage in ["syntax", "bound", "optimized", "lowered", "il"] {
        let line = format!("feersum build main.scm --emit {stage}");
        let listing = project.run(&line).succeeds().stdout;
        assert!(
            listing.to_lowercase().contains("display") && !listings.contains(&listing),
            "{stage}: {listing}"
        );
        project.run(&line).prints(&listing);
        listings.push(listing);
    }
}

#[test]
fn timings_name_the_passes() {
    let outcome = with_main(HELLO)
        .run("feersum build main.scm --timings")
        .succeeds();
    outcome
        .reports("ms  parse")
        .reports("ms  bind")
        .reports("ms  emit")
        .reports("ms  total");
}

#[test]
fn watch_rebuilds_on_each_save_and_survives_errors() {
    let project = with_main("(import (scheme base) (scheme write) (later)) (display value)");
    let mut command = project.command("feersum build main.scm --watch");
    let mut watcher = command.stderr(Stdio::piped()).spawn().unwrap();
    let messages = BufReader::new(watcher.stderr.take().unwrap()).lines();
    let (sender, verdicts) = mpsc::channel();
    thread::spawn(move || {
        let mut verdicts = messages
            .map_while(Result::ok)
            .filter(|line| line.contains("watching"));
        verdicts.try_for_each(|verdict| sender.send(verdict))
    });

    let mut seen = vec![verdicts.recv_timeout(PATIENCE).unwrap_or_default()];
    for value in [1, 2] {
        project.write(
            "later.sld",
            library("later", "", "value", &format!("(define value {value})")),
        );
        seen.push(verdicts.recv_timeout(PATIENCE).unwrap_or_default());
        seen.push(project.run("dotnet bin/main.dll").stdout);
    }
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    let (failed, finished) = (
        "Failed; watching for changes",
        "Finished; watching for changes",
    );
    assert_eq!(seen, [failed, finished, "1", finished, "2"]);
}

#[test]
#[cfg(unix)]
fn watch_lets_a_program_write_its_output_before_it_restarts_or_ends() {
    let logging = |name| {
        format!(
            r#"(define log (open-output-file "{name}")) (display "kept" log)
               (display "{name}\n") (flush-output-port) (read-char)"#
        )
    };
    let project = with_main(&logging("first"));
    let mut command = project.command("feersum run main.scm --watch");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut watcher = command.stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(watcher.stdout.take().unwrap()).lines();
    let (sender, printed) = mpsc::channel();
    thread::spawn(move || {
        lines
            .map_while(Result::ok)
            .try_for_each(|it| sender.send(it))
    });

    let first = printed.recv_timeout(PATIENCE).unwrap_or_default();
    project.write("main.scm", logging("second"));
    let second = printed.recv_timeout(PATIENCE).unwrap_or_default();
    // Waiting would close the program's input, and so end it.
    let _input = watcher.stdin.take();
    let kill = format!("kill {}", watcher.id());
    project.shell(&kill, "").succeeds();
    assert_eq!(watcher.wait().unwrap().code(), Some(143));
    assert_eq!([first, second], ["first", "second"]);
    assert_eq!(["first", "second"].map(|it| project.read(it)), [b"kept"; 2]);
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_options_and_values() {
    let project = Project::with(&[]);
    let mut bash = project.command("bash -c");
    bash.arg(
        r#"source <(feersum completions bash)
        try() {
            COMP_WORDS=(feersum "$@") COMP_CWORD=$#
            _feersum feersum "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
            echo "${COMPREPLY[*]}"
        }
        try bui; try serv; try doc --sta; try run --emit lo"#,
    );
    Outcome::of(bash, "").prints("build\n\n--standard\nlowered\n");
}
