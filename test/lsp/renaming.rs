//! Renaming, and what it refuses.

use serde_json::json;

use super::editor::Editor;
use super::navigation;
use crate::support::{library, program};

/// The lines that changed, or the reason for the refusal.
pub fn rename(
    editor: &mut Editor,
    file: &str,
    cursor: &str,
    name: &str,
) -> Result<Vec<String>, String> {
    let mut request = editor.cursor(file, cursor);
    request["newName"] = json!(name);
    let edit = editor.attempt("textDocument/rename", request)?;
    Ok(editor.apply(&edit))
}

#[test]
fn a_name_changes_up_to_the_next_rename_and_keeps_its_prefixes() {
    let mut editor = navigation::editor();
    let shapes = "geometry/shapes.sld";
    let mut changes = |file, cursor, name| rename(&mut editor, file, cursor, name).unwrap();
    assert_eq!(
        changes("main.scm", "g:|make-square", "g:sq"),
        [
            "geometry/shapes.sld: (define-constant unit (sq 1))))",
            "geometry/shapes.sld: (define-record-type <square> (sq side) square?",
            "geometry/shapes.sld: (export sq (rename square-area area) doubled define-constant unit)",
            "main.scm: (map g:area (list (g:sq 2) (new 3) g:unit))",
            "main.scm: (rename (only (geometry shapes) sq) (sq new)))",
        ]
    );
    assert_eq!(
        changes("main.scm", "(|new 3", "fresh"),
        [
            "main.scm: (map g:area (list (g:sq 2) (fresh 3) g:unit))",
            "main.scm: (rename (only (geometry shapes) sq) (sq fresh)))",
        ]
    );
    assert_eq!(
        changes(shapes, "(|square-area shape", "size"),
        [
            "geometry/shapes.sld: (define (size shape)",
            "geometry/shapes.sld: (export sq (rename size area) doubled define-constant unit)",
        ]
    );
    assert_eq!(
        changes("main.scm", "g:|area", "|a b|"),
        [
            "geometry/shapes.sld: (export sq (rename size |a b|) doubled define-constant unit)",
            "main.scm: (map |g:a b| (list (g:sq 2) (fresh 3) g:unit))",
        ]
    );
    assert_eq!(
        changes(shapes, "(|add a b", "plus"),
        [
            "geometry/shapes.sld: ((_ value) (let ((once value)) (list 'add (plus once once))))))",
            "geometry/shapes.sld: (define (plus a b) (+ a b))",
        ]
    );
    assert_eq!(
        changes(shapes, "(sq |side", "edge"),
        [
            "geometry/shapes.sld: (define-record-type <square> (sq edge) square?",
            "geometry/shapes.sld: (edge square-side))",
        ]
    );
    assert_eq!(
        changes("more.scm", "(|add", "once"),
        [
            "main.scm: (define (once n) (g:doubled n))",
            "more.scm: (guard (e (#t e)) (once 1))"
        ]
    );
    assert_eq!(editor.diagnostics(), [""; 0]);
}

#[test]
fn importers_are_found_however_they_are_saved_and_wherever_they_import() {
    let importer = program("(lib)", "(f)");
    let windows = format!("\u{feff}{}", importer.replace('\n', "\r\n"));
    let mut editor = Editor::on(&[
        ("lib.sld", &library("lib", "", "f", "(define (f) 0)")),
        ("bin/a tool é.scm", &windows),
        ("app/app.csproj", ""),
        ("app/bin/copy.scm", &importer),
    ]);
    let mut attempt = |other: &[u8]| {
        editor.project.write("other.scm", other);
        rename(&mut editor, "lib.sld", "(|f)", "g")
    };
    let latin_1 = [importer.as_bytes(), b" ; caf\xe9"].concat();
    let refusal = attempt(&latin_1).unwrap_err();
    assert!(refusal.ends_with("other.scm would change, but it is not UTF-8"));
    let refusal = attempt(b"(cond-expand (other (import (lib)) (f)) (else))").unwrap_err();
    assert!(refusal.contains("clause that isn't taken"), "{refusal}");

    let changed = attempt(b"; caf\xe9").unwrap();
    assert_eq!(changed[0], "bin/a tool é.scm: (g)");
    assert!(changed[1..].iter().all(|it| it.starts_with("lib.sld")));
}

#[test]
fn a_renaming_that_would_change_a_meaning_is_refused() {
    let lib = "(define (f x) (let ((y 1)) (+ x y)))
(define (g) 0)
(define (h) 0)
(define (helper) 0)
(define-syntax m (syntax-rules () ((_ item) (let ((temporary item)) (helper)))))
(cond-expand (other (h)) (else (define k 1)))";
    let main = "(define (own) (f 1))\n(define old-abs abs)\n(define (abs n) (old-abs n))";
    let mut editor = Editor::on(&[
        ("lib.sld", &library("lib", "", "f g m", lib)),
        ("facade.sld", &library("facade", "(lib)", "f g", "")),
        ("main.scm", &program("(facade)", main)),
        ("broken.scm", &program("(lib)", "(if (g))")),
    ]);
    let changes = "that would change what";
    for (file, cursor, name, reason) in [
        ("lib.sld", "(f |x", "y", changes),
        ("lib.sld", "((|y", "+", changes),
        ("lib.sld", "(|f x", "helper", changes),
        ("lib.sld", "(|f x", "own", changes),
        ("lib.sld", "(|helper", "temporary", changes),
        ("lib.sld", "(|helper", "item", changes),
        ("main.scm", "(|abs n", "magnitude-of", changes),
        ("lib.sld", "(|f x", "car", "that would be an error"),
        ("lib.sld", "(|h)", "j", "clause that isn't taken"),
        ("lib.sld", "(|g)", "j", "a file that has errors"),
        ("lib.sld", "(|+ x", "plus", "standard or compiled library"),
        ("lib.sld", "(|f x", "two words", "not an identifier"),
        ("lib.sld", "(|f x", "12", "not an identifier"),
        ("lib.sld", "(|f x", "caf\u{fffd}", "not valid Unicode"),
        ("lib.sld", "(y |1", "z", "no bound name"),
    ] {
        let refusal = rename(&mut editor, file, cursor, name).expect_err(name);
        assert!(refusal.contains(reason), "{cursor} to {name}: {refusal}");
    }
    assert_eq!(editor.diagnostics(), ["SCM202 broken.scm:2:(if (g))"]);

    let range = editor.ask(
        "textDocument/prepareRename",
        editor.cursor("main.scm", "(|f 1"),
    );
    assert_eq!(editor.show_range("main.scm", &range), "main.scm:2:f");
    assert_eq!(
        rename(&mut editor, "main.scm", "(|f 1", "y").unwrap(),
        [
            "facade.sld: (export y g)",
            "lib.sld: (define (y x) (let ((y 1)) (+ x y)))",
            "lib.sld: (export y g m)",
            "main.scm: (define (own) (y 1))",
        ]
    );
}
