//! The compiler's reader, `read` and `string->number` agree, with each other and with `readers.txt`.

use base::source::Source;

use crate::support::{Project, program};

const TABLE: &str = include_str!("readers.txt");

const IMPORTS: &str = "(scheme read)";

const DEFINITIONS: &str = r#"
    (define (show data)
      (write (car data))
      (for-each (lambda (datum) (display " ") (write datum)) (cdr data))
      (newline))
    (define (show-read text)
      (define port (open-input-string text))
      (show (guard (error ((read-error? error) '(error)))
              (do ((data '() (cons datum data)) (datum (read port) (read port)))
                  ((eof-object? datum) (reverse data))))))
    (define (show-number text) (show (list (or (string->number text) 'error))))
"#;

struct Row {
    text: String,
    expected: &'static str,
}

fn rows(table: &'static str) -> Vec<Row> {
    let row = |(text, expected): (&str, _)| Row {
        text: (text.replace('␊', "\n").replace('␍', "\r")).replace('␉', "\t"),
        expected,
    };
    let lines = table.lines().filter_map(|line| line.split_once(" → "));
    lines.map(row).collect()
}

fn call_with_text(procedure: &str, text: &str) -> String {
    let escapes: String = (text.chars())
        .map(|character| format!("\\x{:x};", u32::from(character)))
        .collect();
    format!("({procedure} \"{escapes}\")")
}

fn output_of(body: &str) -> String {
    let source = program(IMPORTS, &format!("{DEFINITIONS}{body}"));
    let project = Project::with(&[("main.scm", &source)]);
    project.run("feersum run -O0 main.scm").succeeds().stdout
}

/// Each row's `form` must print a line of what the row expects.
fn check(rows: &[Row], form: impl Fn(&str) -> String) {
    let output = output_of(&rows.iter().map(|row| form(&row.text)).collect::<String>());
    assert_eq!(output.lines().count(), rows.len());
    for (row, line) in rows.iter().zip(output.lines()) {
        assert_eq!(line, row.expected, "for {:?}", row.text);
    }
}

#[test]
fn read_follows_the_table() {
    check(&rows(TABLE), |text| call_with_text("show-read", text));
}

#[test]
fn string_to_number_follows_the_table() {
    let (numbers, _) = TABLE.split_once("# Symbols").unwrap();
    check(&rows(numbers), |text| call_with_text("show-number", text));
}

#[test]
fn the_compiler_follows_the_table() {
    let (wrong, right): (Vec<_>, _) =
        (rows(TABLE).into_iter()).partition(|row| row.expected == "error");
    check(&right, |text| format!("(show '({text}\n)) #!no-fold-case "));
    for Row { text, .. } in wrong {
        let parsed = parse::parse(&Source::new("text", "text", text.as_bytes()));
        assert!(!parsed.diagnostics.is_empty(), "{text:?} was accepted");
    }
}

#[test]
fn a_return_between_bars_is_itself_in_data_and_a_line_ending_in_source() {
    let text = "|a\rb| |a\r\nb|";
    let output = output_of(&format!(
        "{} (show '({text}))",
        call_with_text("show-read", text)
    ));
    assert_eq!(output, "|a\\rb| |a\\r\\nb|\n|a\\nb| |a\\nb|\n");
}

#[test]
fn literals_may_be_long() {
    let (zeros, digits) = ("0".repeat(100_001), "f".repeat(100_001));
    let output = output_of(&format!(
        "(show (list (= 1{zeros} (expt 10 100001)) (= #x{digits} (- (expt 16 100001) 1)) {zeros}7 0.5{zeros} #x6{zeros}/4{zeros}))"
    ));
    assert_eq!(output, "#t #t 7 0.5 3/2\n");
}
