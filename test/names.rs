//! Any name works wherever a name can stand, and messages use the names that the user wrote.

use crate::support::{Project, library, program};

/// Names that mean something to the CLR, to C# or to the compiler's own output.
fn odd_names() -> Vec<String> {
    let between_bars = [
        "", r"\x0;", r"a\x0;b", " ", r"\n", "a,b", "a+b", "a.b", "a/b", r"a\\b", "a`1", "a[]&*",
        ".ctor", ".cctor", "<Module>", "#", "x~1", "x~2", "😀",
    ];
    let plain = "x TypeName Definition Call1 ToString Finalize value__ shared stamp Main \
        initialise Globals Records";
    let long = ["L".repeat(70_000), "é".repeat(1500)];
    let names = between_bars.map(|name| format!("|{name}|")).into_iter();
    let names = names.chain(plain.split(' ').map(String::from));
    names.chain(long).collect()
}

/// Gives each name to a record type, its field, a procedure and its parameter.
fn definitions(names: &[String]) -> String {
    let define = |name| {
        format!(
            "(define ({name} {name})
               (let ((given {name}))
                 (define-record-type {name} (make {name}) made? ({name} get put!))
                 (let ((record (make given)))
                   (put! record (+ (get record) 0.5))
                   (lambda () (and (made? record) (write record (open-output-string)) (get record))))))\n"
        )
    };
    names.iter().map(define).collect()
}

/// Calls those procedures, and gives what that prints.
fn calls(names: &[String]) -> (String, String) {
    let call = |(index, name)| {
        let code = format!("(display (((car (list {name})) {index}))) (newline)\n");
        (code, format!("{index}.5\n"))
    };
    names.iter().enumerate().map(call).unzip()
}

#[test]
fn any_name_works_in_a_program() {
    let names = odd_names();
    let (calls, expected) = calls(&names);
    let project = Project::with(&[
        ("main.scm", &program("", &(definitions(&names) + &calls))),
        ("loads.scm", "(load \"main.scm\")"),
    ]);
    for how in [
        "main.scm",
        "main.scm --configuration Debug",
        "main.scm --prepack",
        "loads.scm",
    ] {
        project.run(&format!("feersum run {how}")).prints(&expected);
    }
}

#[test]
fn any_name_works_in_a_compiled_library_and_as_part_of_its_name() {
    let names = odd_names();
    let (calls, expected) = calls(&names);
    let holder = |name: &String| {
        let body = definitions(std::slice::from_ref(name));
        library(&format!("{name} of {name}"), "", name, &body)
    };
    let imports: String = names.iter().map(|it| format!("({it} of {it})")).collect();
    let project = Project::with(&[
        ("odd.sld", &names.iter().map(holder).collect::<String>()),
        ("main.scm", &program(&imports, &calls)),
    ]);
    project.run("feersum build odd.sld -o a,b+c.dll").succeeds();
    project
        .run("feersum run main.scm -r a,b+c.dll")
        .prints(&expected);
}

#[test]
fn an_empty_string_reaches_dotnet() {
    let main = program("(clr System.Console)", r#"(WriteLine "") (WriteLine "a")"#);
    Project::with(&[("main.scm", &main)])
        .run("feersum run main.scm")
        .prints("\na\n");
}

#[test]
fn diagnostics_name_no_internal_library_or_macro() {
    let imports = "(srfi 41) (rename (only (scheme base) cdr if) (cdr car) (if guard))";
    let project = Project::with(&[("main.scm", &program(imports, "(stream-match 1 (2))"))]);
    let outcome = project.run("feersum check main.scm").exits_with(1);
    assert!(!outcome.stderr.contains("(feersum"), "{}", outcome.stderr);
    outcome
        .reports("this one comes from (scheme base)")
        .reports("no rule of `stream-match` matches");
}

#[test]
fn the_report_of_prepacking_names_nothing_internal() {
    let body = "(define-values (a b) (values (read) 2))
(random-source-randomize! default-random-source)
(define roll (random-integer 6))
(test-assert #t)";
    let main = program("(scheme read) (srfi 27) (srfi 64)", body);
    Project::with(&[("main.scm", &main)])
        .run("feersum check main.scm --prepack")
        .succeeds()
        .reports("this form stays: it uses standard input")
        .reports("`a` stays: it reads a variable that a macro defined")
        .reports("this form stays: it uses an unpredictable random seed")
        .reports("this form stays: it uses the test runner");
}

#[test]
fn what_is_proved_costs_nothing() {
    let body = "(define (reset!) (set! count 0))
(define count (read))
(define actions (list (lambda () later)))
(define later 1)
(define vowels '(a e i))
(define (run letter)
  (define (bump!) (set! total (+ total later)))
  (define total count)
  (define first (bump!))
  (if (memq letter vowels) total (reset!)))
(set! later 2)
(write (list actions (run (read))))";
    let project = Project::with(&[("main.scm", &program("(scheme read)", body))]);
    let listed = project.run("feersum build main.scm --emit optimized");
    let code = listed.succeeds().stdout;
    assert_eq!(code.matches("check").count(), 1, "{code}");
    assert!(code.contains("#check:later"), "{code}");
    assert!(code.contains("eqv?") && !code.contains("memq"), "{code}");
}
