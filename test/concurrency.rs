//! Fibers where a spec can't show them: in reports, beside C#, in compiled libraries and on real pipes.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::sync::{Arc, Barrier};
use std::thread;

use runtime_lib::HOSTING_IMAGE;

use crate::support::{Outcome, Project, checkout, library, program};

const FIBERS: &str = "(feersum builtin fibers)";

fn run(imports: &str, body: &str) -> Outcome {
    let source = program(&format!("{FIBERS} {imports}"), body);
    Project::with(&[("main.scm", &source)]).run("feersum run main.scm -O0")
}

#[test]
fn a_failure_reaches_whoever_joins_or_is_reported() {
    let failing = "(define (work) (sleep 0.001) (car 5) 1)\n(define fiber (spawn work))\n";
    let cause = "car: expected a pair, given 5\n  at work (main.scm:2:30)\n  \
                 in fiber 1, spawned at main.scm:3:15\n";
    run("", &format!("{failing}(join fiber)"))
        .exits_with(70)
        .reports(&format!("error: {cause}  at main.scm:4:1\n"));

    let ended = format!("{failing}(do () ((fiber-done? fiber)) (sleep 0.001))\n");
    run("", &ended)
        .exits_with(70)
        .reports(&format!("error in a fiber that nothing joined: {cause}"));

    // .NET may be what sees the failure.
    let seen = run(
        "(only (clr System.Threading.Tasks.Task) Exception)",
        &format!("{ended}(Exception fiber)"),
    );
    assert!(!seen.succeeds().stderr.contains("error"));
}

#[test]
fn every_failure_under_when_all_is_seen() {
    let body = "(define (failing name) (spawn (lambda () (sleep 0.01) (error name))))\n\
                (guard (raised (else (display (error-object-message raised))))\n\
                  (clr-await (WhenAll (failing \"disk\") (failing \"network\"))))";
    let outcome = run(
        "(feersum builtin clr) (only (clr System.Threading.Tasks.Task) WhenAll)",
        body,
    )
    .succeeds();
    let other = if outcome.stdout == "disk" {
        "network"
    } else {
        "disk"
    };
    outcome.reports(&format!("besides the one that was raised: {other}"));
}

#[test]
fn an_error_that_ends_a_wait_is_placed_once() {
    let body = "(define channel (make-channel))\n\
                (define fiber (spawn (lambda () (channel-put! channel 1) 1)))\n\
                (sleep 0.1) (channel-close! channel) (join fiber)";
    let outcome = run("", body).exits_with(70);
    assert_eq!(
        outcome.stderr.matches("at main.scm:3:33").count(),
        1,
        "{outcome:?}"
    );
}

#[test]
fn a_library_that_has_begun_to_start_is_not_cancelled() {
    let body = "(define (get) (eval 'answer (environment (list (string->symbol \"slow\")))))\n\
                (with-timeout 0 get list) (write (get))";
    let slow = library("slow", FIBERS, "answer", "(sleep 0.05) (define answer 42)");
    let main = program(&format!("{FIBERS} (scheme eval)"), body);
    let project = Project::with(&[("slow.sld", &slow), ("main.scm", &main)]);
    project.run("feersum run main.scm -I .").prints("42");
}

#[test]
fn a_failure_that_nobody_can_join_is_reported_while_the_program_runs() {
    let body = "(define (start) (spawn (lambda () (raise 'lost))) #f) (start) (sleep +inf.0)";
    let project = Project::with(&[("main.scm", &program(FIBERS, body))]);
    project.run("feersum build main.scm").succeeds();
    let mut command = project.command("dotnet bin/main.dll");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let first = lines.next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(
        first,
        "error in a fiber that nothing joined: uncaught raise of lost"
    );
}

#[test]
fn a_deadlock_is_reported_with_backtraces() {
    // The comparer is a callback, but one that .NET no longer has.
    let body = "(define left (make-channel)) (define right (make-channel))\n\
                (define (relay from to) (channel-put! to (channel-get! from)))\n\
                (define first (spawn (lambda () (relay left right) 1)))\n\
                (define second (spawn (lambda () (with-lock left (select ((channel-get right x) x))) 2)))\n\
                (Sort (new '(2 1)) -)\n\
                (join first)";
    let outcome = run("(clr System.Collections.Generic.List System.Int32)", body).exits_with(70);
    let start = outcome.stderr.find("error:").expect("a report");
    insta::assert_snapshot!(outcome.stderr[start..]);
}

#[test]
fn a_program_that_dotnet_may_yet_wake_is_not_deadlocked() {
    let body = "(define channel (make-channel))\n\
                (define timer (new (lambda (state) (channel-put! channel 'woken)) #f 600 -1))\n\
                (write (join (spawn (lambda () (channel-get! channel)))))\n(Dispose timer)";
    run("(clr System.Threading.Timer)", body).prints("woken");
}

#[test]
fn a_fiber_that_holds_a_monitor_keeps_its_thread() {
    let body = "(define done #f)\n\
                (define (spin) (let loop () (unless done (loop))))\n\
                (define (holder enter) (spawn (lambda () (let ((key (list 0))) (enter key) (spin) (Exit key)))))\n\
                (define others (map (lambda (n) (spawn spin)) '(1 2 3 4)))\n\
                (define holders (list (holder (lambda (key) (Enter key))) (holder Enter)))\n\
                (let ((end (+ (current-second) 0.5))) (do () ((> (current-second) end))))\n\
                (set! done #t) (for-each join holders) (display 'kept)";
    run("(scheme time) (clr System.Threading.Monitor)", body).prints("kept");
}

#[test]
fn csharp_awaits_exports_delegates_and_interfaces() {
    let project = Project::with(&[("service.sld", include_str!("concurrency/service.sld"))]);
    project.run("feersum build service.sld").succeeds();
    project.write("bin/Feersum.Hosting.dll", HOSTING_IMAGE);
    project.compile_csharp(include_str!("concurrency/Host.cs"), "bin");
    let mut command = project.command("dotnet bin/host.dll");
    command.arg(env!("CARGO_BIN_EXE_feersum"));
    insta::assert_snapshot!(Outcome::of(command, "").succeeds().stdout);
}

#[test]
fn a_compiled_library_can_use_fibers_as_it_starts() {
    let body = "(define scale (list 10))\n(define (scaled n) (* n (car scale)))\n\
                (define table (parallel-map (lambda (n) (car (map scaled (list n)))) '(1 2 3)))";
    let project = Project::with(&[
        ("table.sld", &library("table", FIBERS, "table", body)),
        ("main.scm", &program("(table)", "(write table)")),
    ]);
    let script = "FEERSUM_LARGEST_UNIT=5 feersum build table.sld -o lib/table.dll && \
                  feersum run main.scm -r lib/table.dll";
    project.shell(script, "").prints("(10 20 30)");
}

#[test]
fn reading_standard_input_can_be_given_up_and_loses_nothing() {
    let body = "(define (next) (with-timeout 0.05 read-line (lambda () 'late)))\n\
                (write (list (read-line) (next) (join (spawn next)))) (newline) (flush-output-port)\n\
                (write (list (join (spawn read-line)) (read-line)))";
    let project = Project::with(&[("main.scm", &program(FIBERS, body))]);
    project.run("feersum build main.scm").succeeds();
    let mut command = project.command("dotnet bin/main.dll");
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    input.write_all(b"one\ntw").unwrap();
    assert_eq!(lines.next().unwrap().unwrap(), "(\"one\" late late)");
    input.write_all(b"o\n").unwrap();
    drop(input);
    assert_eq!(lines.next().unwrap().unwrap(), "(\"two\" #<eof>)");
    assert!(child.wait().unwrap().success());
}

/// No page under `/slow/` is sent until all of them have been asked for.
const SLOW_PAGES: usize = 6;

fn answer(mut stream: TcpStream, slow: &Barrier) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|it| it.split(' ').nth(1));
    let (status, body) = match path.unwrap_or_default() {
        "/" => {
            let slow = (0..SLOW_PAGES).map(|it| format!("<a href=\"slow/{it}\">"));
            let links = "<a href='/gone'> <A HREF=\"/docs/#top\"> <a href=\"mailto:a@b\"> <a href=\"/stuck\">";
            ("200 OK", slow.collect::<String>() + links)
        }
        "/docs/" => (
            "200 OK",
            "<a href=\"..\"><img src=\"a.png?x=1&amp;y=2\">".into(),
        ),
        "/stuck" => return std::mem::forget(stream),
        page if page.starts_with("/slow/") => {
            slow.wait();
            ("200 OK", "<a href=\"/gone\">".into())
        }
        _ => ("404 Not Found", String::new()),
    };
    let head = format!("HTTP/1.1 {status}\r\nContent-Type: text/html\r\nConnection: close");
    let _ = write!(
        stream,
        "{head}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
}

#[test]
fn the_link_checker_finds_broken_links() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let site = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let slow = Arc::new(Barrier::new(SLOW_PAGES));
        for stream in listener.incoming().flatten() {
            let slow = slow.clone();
            thread::spawn(move || answer(stream, &slow));
        }
    });
    let example = std::fs::read(checkout().join("examples/check-links.scm")).unwrap();
    let project = Project::with(&[]);
    project.write("check-links.scm", example);
    let mut command = project.command(&format!("feersum run check-links.scm -- {site}/ 4"));
    command
        .env("NO_PROXY", "127.0.0.1")
        .env("no_proxy", "127.0.0.1");
    let outcome = Outcome::of(command, "").exits_with(1);
    assert_eq!(
        outcome.stdout.replace(&site, ""),
        "/docs/a.png?x=1&y=2: 404 NotFound, on /docs/\n\
         /gone: 404 NotFound, on /\n\
         /stuck: no answer in 4 seconds, on /\n\
         11 links, 3 broken\n"
    );
}
