//! Programs that use `eval`, and the REPL through pipes and on a terminal.

use std::fs;

use crate::support::{Outcome, Project, library, program};

fn repl(project: &Project, input: &str) -> Outcome {
    Outcome::of(project.command("feersum repl"), input)
}

#[test]
fn only_a_program_that_evaluates_carries_the_compiler() {
    let asks = "(write (eval '(* 6 seven) (environment '(scheme base) '(numbers))))";
    let project = Project::with(&[
        ("plain.scm", "(display 1)"),
        ("asks.scm", &program("(scheme eval) (numbers)", asks)),
        (
            "numbers.sld",
            &library("numbers", "", "seven", "(define seven 7)"),
        ),
    ]);
    project.run("feersum build plain.scm").succeeds();
    assert!(!project.path("bin/feersum-compiler").exists());

    project.run("feersum build asks.scm").succeeds();
    let elsewhere = Project::with(&[]);
    fs::rename(project.path("bin"), elsewhere.path("moved")).unwrap();
    assert!(elsewhere.path("moved/feersum-compiler.LICENSE").exists());
    elsewhere.run("dotnet moved/asks.dll").prints("42");

    fs::remove_file(elsewhere.path("moved/feersum-compiler")).unwrap();
    let failure = elsewhere.run("dotnet moved/asks.dll").exits_with(70);
    failure.reports("cannot start the compiler");
}

#[test]
fn a_tree_recursion_sees_that_it_has_been_redefined() {
    let input = "(define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
        (define old fib) (old 10)
        (define (fib n) (* n 100)) (old 10)";
    repl(&Project::with(&[]), input).prints("55\n1700\n");
}

#[test]
fn an_error_in_one_of_many_definitions_has_its_place() {
    let definitions = (0..200).map(|n| format!("(define (f{n} x) (list (f{} x)))\n", n + 1));
    let text = String::from_iter(definitions) + "(define (f200 x)\n  (car x))";
    let project = Project::with(&[("many.scm", &text)]);
    let outcome = repl(&project, "(load \"many.scm\") (f0 5)").reports("many.scm:202:3");
    outcome.reports("many.scm:200:24");
}

#[test]
fn load_follows_the_current_folder() {
    let project = Project::with(&[("it.scm", "(display 1)"), ("sub/it.scm", "(display 2)")]);
    let input = r#"(import (only (clr System.IO.Directory) SetCurrentDirectory))
        (load "it.scm") (SetCurrentDirectory "sub") (load "it.scm")"#;
    repl(&project, input).prints("12");
}

/// The CLR does everything more slowly for each load context, and Linux limits their mappings.
#[test]
fn definitions_share_assemblies_and_finished_code_is_unloaded() {
    let input = r#"(import (prefix (clr System.AppDomain) Domain.) (prefix (clr System.GC) GC.)
                (prefix (clr System.Runtime.Loader.AssemblyLoadContext) Context.))
        (define (loaded) (vector->list (Domain.GetAssemblies (Domain.CurrentDomain))))
        (define (contexts)
          (let count ((rest (map Context.GetLoadContext (loaded))) (n 0))
            (cond ((null? rest) n)
                  (else (count (cdr rest) (if (memq (car rest) (cdr rest)) n (+ n 1)))))))
        (define (repeat text)
          (do ((i 0 (+ i 1))) ((= i 300))
            (let ((name (string->symbol (string-append text (number->string i)))))
              (eval `(define (,name) ,i))
              (when (string=? text "called") (eval `(,name))))))
        (define (growth work)
          (let ((before (length (loaded)))) (work) (- (length (loaded)) before)))
        (< (growth (lambda () (repeat "idle"))) 30)
        (repeat "called")
        (< (contexts) 50)
        (with-output-to-file "sums.scm"
          (lambda () (do ((i 0 (+ i 1))) ((= i 300)) (write `(+ (idle7) ,i)))))
        (define before (length (loaded)))
        (load "sums.scm")
        (let collect ((tries 50))
          (GC.Collect)
          (GC.WaitForPendingFinalizers)
          (or (< (length (loaded)) (+ before 100)) (and (> tries 0) (collect (- tries 1)))))"#;
    repl(&Project::with(&[]), input).prints("#t\n#t\n#t\n");
}

#[test]
fn piped_input_gives_one_value_a_line_and_survives_errors() {
    let input = "(define x\n 1)\n(car x)\n(if)\n)\n(display 0)(values x \"s\")\n(read) datum\n\
        (+ 1 (call/cc (lambda (k) (set! x k) 1)))\n(x 10)\n,expand (when a b)\n(exit 3)\n4";
    let outcome = repl(&Project::with(&[]), input).exits_with(3);
    let printed = "0\n1\n\"s\"\ndatum\n2\n11\n(if a b #<unspecified>)\n";
    assert_eq!(outcome.stdout, printed);
    let outcome = outcome.reports("car: expected a pair").reports("SCM202");
    outcome.reports("unexpected )");
}

#[test]
fn no_part_of_a_malformed_form_is_evaluated() {
    let input = r#"(let ({x 1}) (display "brace")) 1
        (define (f) #\bad
          (display #(#\worse ")"))) 2
        (list "\q (display 'escape)" (display "string")) 3
        (list "\ " (display "continuation")) 4
        (a . b c (display "dot")) 5
        (begin (import (scheme base)) (display "import")) 6
        (#\bad "unclosed"#;
    let outcome = repl(&Project::with(&[]), input).prints("1\n2\n3\n4\n5\n6\n");
    assert_eq!(outcome.stderr.matches("error:").count(), 7);
    outcome.reports("`import` is a declaration");
}

#[test]
fn commands_list_and_time_a_form() {
    let outcome = repl(
        &Project::with(&[]),
        ",il (define x 1)\nx\n,time (* 6 7)\n,what\n(import (absent))",
    );
    assert!(outcome.stdout.contains(".method"));
    assert!(outcome.stdout.contains("42\n; "));
    let outcome = outcome.reports("`x` is not defined");
    let outcome = outcome.reports(",what is not a command");
    assert!(
        outcome
            .stderr
            .ends_with("[SCM403]\n  looked for absent.sld\n")
    );
}

#[test]
fn reloading_a_library_renews_its_importers_unless_it_has_an_error() {
    let base = |value| library("base", "", "b", &format!("(define b {value})"));
    let project = Project::with(&[
        ("base.sld", &base("1")),
        (
            "user.sld",
            &library("user", "(base)", "u", "(define u (* b 10))"),
        ),
    ]);
    let edit = |value| {
        let text = base(value);
        format!("(with-output-to-file \"base.sld\" (lambda () (display {text:?})))")
    };
    let input = format!(
        "(import (prefix (user) my-)) my-u {} ,reload (base) my-u {} ,reload (base) my-u",
        edit("misspelt"),
        edit("2")
    );
    let outcome = repl(&project, &input).prints("10\n10\n20\n");
    outcome.reports("base.sld:5:11");
}

#[cfg(target_os = "linux")]
mod processes {
    use std::fs;
    use std::io::{BufRead, BufReader, Read, Write};
    use std::process::{Command, Stdio};

    use rexpect::session::{PtySession, spawn_command};

    use crate::support::{PATIENCE, Project};

    fn only_child(parent: u32) -> String {
        let threads = fs::read_dir(format!("/proc/{parent}/task")).expect("a process");
        let children =
            |thread: fs::DirEntry| fs::read_to_string(thread.path().join("children")).ok();
        let children: String = threads.flatten().filter_map(children).collect();
        children
            .trim()
            .parse::<u32>()
            .expect("one child")
            .to_string()
    }

    #[test]
    fn the_compiler_can_die_and_never_outlives_its_program() {
        let definition = "(define-syntax loaded (syntax-rules () ((_) 8)))";
        let project = Project::with(&[("macro.scm", definition)]);
        let mut command = project.command("feersum repl");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut repl = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut input = repl.stdin.take().unwrap();
        let mut lines = BufReader::new(repl.stdout.take().unwrap()).lines();
        let mut ask = |text: &str| {
            writeln!(input, "{text}").unwrap();
            lines.next().unwrap().unwrap()
        };
        let definitions = "(define-syntax m (syntax-rules () ((_) 5)))\
            (define (try form) (guard (e ((error-object? e) 'caught)) (eval form)))";
        assert_eq!(ask(&format!("{definitions} (try (read)) (m)")), "5");

        let waiting = "(define (waiting) 7) (load \"macro.scm\") (delete-file \"macro.scm\")";
        assert_eq!(ask(&format!("{waiting} (try (read)) (m)")), "5");

        let mut kill = Command::new("sh");
        kill.args(["-c", "kill -9 $0", &only_child(repl.id())]);
        assert!(kill.status().unwrap().success());
        assert_eq!(ask("(try (read)) (+ 1 (m))"), "6");
        assert_eq!(ask("(+ (waiting) (loaded))"), "15");

        // The compiler shares standard error, which therefore ends only when both have.
        repl.kill().unwrap();
        repl.wait().unwrap();
        let mut errors = String::new();
        repl.stderr.unwrap().read_to_string(&mut errors).unwrap();
        assert_eq!(errors, "");
    }

    fn on_terminal(project: &Project) -> PtySession {
        let mut command = project.command("feersum");
        command.stdin(Stdio::inherit()).env("TERM", "xterm");
        command.env("XDG_DATA_HOME", project.path("data"));
        spawn_command(command, Some(PATIENCE.as_millis() as u64)).expect("a terminal")
    }

    /// Waits for a prompt, types, and waits for an answer.
    fn converse(terminal: &mut PtySession, keys: &str, answer: &str) {
        terminal.exp_string("\x1b[?2004h").expect("a prompt");
        terminal.send(keys).expect("an open terminal");
        terminal.flush().expect("an open terminal");
        terminal.exp_string(answer).expect("the answer");
    }

    #[test]
    fn a_terminal_has_editing_interrupts_and_history() {
        let project = Project::with(&[]);
        let terminal = &mut on_terminal(&project);
        converse(terminal, "(define (triple x)\r(* x 3))\r", "x)\r\n    ");
        converse(terminal, "(trip\t 111)\r", "333");
        for endless in [
            "(let loop () (guard (e (#t #f)) (let spin () (spin))) (loop))",
            "(let tree ((n 90)) (if (= n 0) 1 (+ (tree (- n 1)) (tree (- n 1)))))",
        ] {
            let keys = format!("(begin (write (triple 222)) (newline) {endless})\r");
            converse(terminal, &keys, "666");
            terminal.send_control('c').unwrap();
            terminal.exp_string("interrupted").unwrap();
        }
        converse(terminal, "(display (triple 111))\r", "333\r\n");
        converse(terminal, "(abandoned\x03", "abandoned");
        converse(terminal, "(+ 1 (triple 333))\r", "1000");
        converse(terminal, "\x04", "");
        terminal.exp_eof().unwrap();

        let terminal = &mut on_terminal(&project);
        converse(terminal, "\x1b[A\r", "`triple` is not defined");
        converse(terminal, ",quit\r", "");
        terminal.exp_eof().unwrap();
    }
}
