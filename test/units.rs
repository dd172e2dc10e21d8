//! Large programs are compiled in units. Nothing may show that, but the time that a rebuild takes.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Project, files_under, library, program};

/// Each library is one unit, or each of its forms is.
const BY_LIBRARY: usize = 500;
const BY_FORM: usize = 1;

fn build(project: &Project, largest_unit: usize, arguments: &str) {
    let command = format!("env FEERSUM_LARGEST_UNIT={largest_unit} feersum build {arguments}");
    project.run(&command).succeeds();
}

/// A body that is too large for any other unit to copy, and that adds `amount` to `x`.
fn large(amount: u32) -> String {
    format!(
        "{}(+ x {amount})",
        "(if (eq? x 'never) (newline))".repeat(100)
    )
}

fn shared_things() -> Project {
    let things = format!(
        "(define-record-type point (point x y) point? (x x-of set-x!) (y y-of))
         (define-record-type other (other x y) other? (x other-x) (y other-y))
         (define origin (point 0.5 1.5))
         (define (far) (other 2.5 (other-x (other 3.5 4.5))))
         (define (small x) (+ x 1))
         (define (big x) {})
         (define alias small)
         (define wrapped (letrec () (lambda () 'wrapped)))
         (define (procedures) (list small big))
         (define (literal) '(a b))
         (define (token) (car '((inner) 2)))
         (define (tokens) (list (token)))
         (define kept (tokens))
         (define (is-listed? x) (if (memq x (literal)) 'listed 'missing))
         (define count 0)
         (define (count!) (set! count (+ count 1)) count)
         (define-syntax reset! (syntax-rules () ((_) (set! count 10))))
         (define (early) (late))
         (define too-early (guard (error (#t (error-object-message error))) (early)))
         (define (late) 'late)
         (define twice 1)
         (define (first-value) twice)
         (define twice 2)
         (display \"things \")",
        large(2)
    );
    let exports = "point x-of y-of set-x! other-y origin far small big alias wrapped procedures \
                   literal token kept is-listed? count! reset! early too-early first-value";
    let report = "(define (report)
                  (set-x! origin (* 2.0 (y-of origin)))
                  (set-car! (literal) 'z)
                  (reset!)
                  (list (x-of origin) (other-y (far)) (small (big 1)) (wrapped)
                        (map eq? (procedures) (list alias big))
                        (eq? (literal) (literal)) (eq? (token) (car kept))
                        (is-listed? 'a) (if (memq 'z (literal)) 1 2)
                        (count!) (string? too-early) (early) (first-value)
                        (guard (error (#t 'refused)) (small))))
                (display \"user \")";
    let user = &format!("{report} (let ((x (length (list)))) {})", large(0));
    Project::with(&[
        ("things.sld", &library("things", "", exports, &things)),
        ("user.sld", &library("user", "(things)", "report", user)),
        ("main.scm", &program("(user)", "(write (report))")),
    ])
}

const REPORT: &str = "things user (3.0 3.5 4 wrapped (#t #t) #t #t missing 1 11 #t late 2 refused)";

#[test]
fn the_units_of_a_program_share_procedures_literals_records_and_variables() {
    let project = shared_things();
    for (largest_unit, level) in [(usize::MAX, 2), (BY_LIBRARY, 2), (BY_FORM, 2), (BY_FORM, 0)] {
        build(&project, largest_unit, &format!("main.scm -O{level}"));
        project.run("dotnet bin/main.dll").prints(REPORT);
    }
}

#[test]
fn the_units_of_a_compiled_library_do_too() {
    for largest_unit in [BY_LIBRARY, BY_FORM] {
        let project = shared_things();
        build(&project, largest_unit, "user.sld -o lib/both.dll");
        for source in ["things.sld", "user.sld"] {
            fs::remove_file(project.path(source)).unwrap();
        }
        build(&project, largest_unit, "main.scm -r lib/both.dll");
        project.run("dotnet bin/main.dll").prints(REPORT);
    }
}

#[test]
fn a_continuation_runs_later_units_again_and_the_last_form_gives_the_exit_code() {
    let marks = "(define turns 0)
                 (define again #f)
                 (call/cc (lambda (k) (set! again k)))
                 (set! turns (+ turns 1))";
    let main = "(display turns) (if (< turns 3) (again #f)) (+ turns 4)";
    let project = Project::with(&[
        ("marks.sld", &library("marks", "", "turns again", marks)),
        ("main.scm", &program("(marks)", main)),
    ]);
    build(&project, BY_FORM, "main.scm --exit-with-value");
    let outcome = project.run("dotnet bin/main.dll");
    assert_eq!((&*outcome.stdout, outcome.code), ("123", Some(7)));
}

#[test]
fn libraries_whose_names_are_displayed_alike_stay_apart() {
    let part = |name, value| {
        let body = format!(
            "(define-record-type thing (make) thing?) (define value (list {value} (make)))"
        );
        library(name, "", "value thing?", &body)
    };
    let main = "(write (list (car value) (car its-value) (thing? (cadr its-value))))";
    let project = Project::with(&[
        ("both.sld", &(part("a b", 1) + &part("|a b|", 2))),
        ("main.scm", &program("(a b) (prefix (|a b|) its-)", main)),
    ]);
    build(&project, BY_FORM, "main.scm both.sld");
    project.run("dotnet bin/main.dll").prints("(1 2 #f)");
    let refused = project.run("feersum build both.sld").stderr;
    assert!(
        refused.contains("two libraries would both be the class (a b)"),
        "{refused}"
    );
}

/// The libraries `(a)`, `(b)` and `(c)` each have a small procedure and a large one, which both
/// call those of the library before. The amounts that they add are `amounts`, two for each.
fn write_chain(project: &Project, amounts: [u32; 6]) {
    let mut before = None;
    for (name, amounts) in ["a", "b", "c"].into_iter().zip(amounts.chunks(2)) {
        let call = |size| before.map_or("x".into(), |it| format!("({it}-{size} x)"));
        let body = format!(
            "(define ({name}-small x) (+ {} {}))\n(define ({name}-large x) (let ((x {})) {}))",
            call("small"),
            amounts[0],
            call("large"),
            large(amounts[1])
        );
        let imports = before.map_or(String::new(), |it| format!("({it})"));
        let exports = format!("{name}-small {name}-large");
        project.write(
            &format!("{name}.sld"),
            library(name, &imports, &exports, &body),
        );
        before = Some(name);
    }
}

fn chain() -> Project {
    let main = "(define (both x) (+ (c-small x) (c-large x))) (display (both (length (list))))";
    let project = Project::with(&[("main.scm", &program("(c)", main))]);
    write_chain(&project, [1; 6]);
    project
}

/// How many entries of the cache the build replaces.
fn entries_written(project: &Project, arguments: &str) -> usize {
    let entries = || -> BTreeSet<_> {
        let files = files_under(&project.path("bin/.feersum-cache"));
        files
            .iter()
            .map(|it| fs::read(it).expect("an entry"))
            .collect()
    };
    let before = entries();
    build(project, BY_LIBRARY, arguments);
    entries().difference(&before).count()
}

#[test]
fn an_edit_compiles_only_the_units_that_have_the_code_or_a_copy() {
    /// The file's scan, its bound module, its outline, and the record of the build.
    const OTHER_ENTRIES: usize = 4;
    for (level, units_with_small) in [(2, 4), (0, 1)] {
        let (project, arguments) = (chain(), format!("main.scm -O{level}"));
        build(&project, BY_LIBRARY, &arguments);
        write_chain(&project, [1, 2, 1, 1, 1, 1]);
        assert_eq!(entries_written(&project, &arguments) - OTHER_ENTRIES, 1);
        write_chain(&project, [2, 2, 1, 1, 1, 1]);
        let written = entries_written(&project, &arguments);
        assert_eq!(written - OTHER_ENTRIES, units_with_small);
        project.replace(
            "a.sld",
            "(define-library",
            "; Every line moves down.\n(define-library",
        );
        assert_eq!(entries_written(&project, &arguments), OTHER_ENTRIES);
        project.run("dotnet bin/main.dll").prints("8");
    }
}

#[test]
fn a_backtrace_through_copies_follows_their_definitions_as_they_move() {
    let project = chain();
    project.replace("main.scm", "(length (list))", "(car (list 'wrong))");
    build(&project, BY_LIBRARY, "main.scm");
    project.replace("a.sld", "(define (a-small", "\n\n\n(define (a-small");
    let report = |largest_unit| {
        build(&project, largest_unit, "main.scm");
        project.run("dotnet bin/main.dll").stderr
    };
    let (divided, whole) = (report(BY_LIBRARY), report(usize::MAX));
    assert!(divided.contains("a-small (a.sld:"), "{divided}");
    assert_eq!(divided, whole);
}

#[test]
fn a_cached_build_gives_the_bytes_of_a_clean_one() {
    let (project, mut random, mut amounts) = (chain(), fastrand::Rng::with_seed(1), [1; 6]);
    let edits = [
        ("a.sld", "(+ x ", "(+ 0.5 -0.5 x "),
        (
            "b.sld",
            "(define (b-large",
            "(set! b-small b-small) (define (b-large",
        ),
        ("b.sld", "(a-small x)", "x"),
        ("c.sld", "(define-library", "\n(define-library"),
    ];
    for _ in 0..10 {
        amounts[random.usize(..6)] = random.u32(..9);
        write_chain(&project, amounts);
        let (file, old, new) = edits[random.usize(..edits.len())];
        let text = String::from_utf8(project.read(file)).unwrap();
        project.write(file, text.replacen(old, new, 1));
        let options = ["-O2", "-O2", "--configuration Debug"][random.usize(..3)];
        let _ = fs::remove_dir_all(project.path("clean"));
        for folder in ["cached", "clean"] {
            build(
                &project,
                BY_LIBRARY,
                &format!("main.scm {options} -o {folder}/main.dll"),
            );
        }
        for output in ["main.dll", "main.pdb"] {
            let [cached, clean] =
                ["cached", "clean"].map(|it| project.read(&format!("{it}/{output}")));
            assert!(
                cached == clean,
                "{output} differs for {amounts:?}, {new} and {options}"
            );
        }
    }
}
