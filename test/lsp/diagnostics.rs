//! Diagnostics as files, buffers and settings change.

use std::fs;

use serde_json::{Value, json};

use super::editor::Editor;
use crate::support::{Project, library, program};

const NONE: [&str; 0] = [];

#[test]
fn an_unsaved_edit_reaches_dependents_and_included_files() {
    let outer = "(define-library (a b) (import (scheme base) (c)) (export f) (include \"../parts/f é.scm\"))";
    let mut editor = Editor::on(&[
        ("main.scm", &program("(a b)", "(f 1)")),
        ("a/b.sld", outer),
        ("parts/f é.scm", "(define (f x) (g x))"),
        ("c.sld", &library("c", "", "g", "(define (g x) x)")),
    ]);
    assert_eq!(editor.diagnostics(), NONE);

    editor.replace("c.sld", "(export g)", "(export)");
    assert_eq!(editor.diagnostics(), ["SCM252 parts/f é.scm:1:g"]);
    editor.replace("parts/f é.scm", "(f x) (g x)", "(f) 0");
    assert_eq!(editor.diagnostics(), ["SCM250 main.scm:2:(f 1)"]);
    editor.close("parts/f é.scm");
    editor.close("c.sld");
    assert_eq!(editor.diagnostics(), NONE);

    fs::remove_file(editor.project.path("c.sld")).unwrap();
    assert_eq!(editor.diagnostics(), ["SCM403 a/b.sld:1:(c)"]);
    editor.type_text("c.sld", &library("c", "(a b)", "g", "(define (g x) x)"));
    assert_eq!(editor.diagnostics(), ["SCM404 a/b.sld:1:(c)"]);
    editor.replace("c.sld", "(a b)", "");
    editor.type_text("untitled:Untitled-1", "(import (a b)) (f oops)");
    assert_eq!(editor.diagnostics(), ["SCM201 untitled:Untitled-1:1:oops"]);

    assert!(editor.attempt("no/such", Value::Null).is_err());
    assert!(editor.attempt("textDocument/hover", json!({})).is_err());
    editor.ask("shutdown", Value::Null);
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn a_broken_file_has_its_other_errors_too_and_spares_its_importers() {
    let whole = "(define-library (lib)
  (import (scheme base))
  (export f g)
  (begin
    (define (f x)
      (list x \"text\"))
    (define (g) (list oops \"more\"))))";
    let mut editor = Editor::on(&[("main.scm", &program("(lib)", "(f (g))"))]);
    for (broken, error) in [
        ("(list x \"text\")", "SCM102 lib.sld:5:("),
        ("(list x \"text))", "SCM102 lib.sld:6:\""),
        ("(list x \"text\")))", "SCM103 lib.sld:7:)"),
        ("(list x #| ))", "SCM102 lib.sld:6:#|"),
    ] {
        editor.type_text("lib.sld", &whole.replace("(list x \"text\"))", broken));
        assert_eq!(editor.diagnostics(), [error, "SCM252 lib.sld:7:oops"]);
    }
    // Every stage of typing it is a text that the server must survive.
    for end in 0..whole.len() {
        editor.type_text("lib.sld", &whole[..end]);
        let mut place = editor.document("lib.sld");
        place["position"] = json!({ "line": 99, "character": 0 });
        editor.ask("textDocument/documentSymbol", place.clone());
        if end % 5 == 0 {
            editor.ask("textDocument/completion", place);
        }
    }
    assert_eq!(editor.exit(), Some(1));
}

#[test]
fn positions_count_utf_16_units_whatever_the_line_ends_and_mark() {
    let text = "\u{feff}(list \"😀é\" one)\r\n(define 𝑥 \"😀😀\")\r\n(list 𝑥 \"😀\" 𝑥 two)";
    let mut editor = Editor::on(&[("main.scm", text)]);
    let expected = ["SCM201 main.scm:1:one", "SCM201 main.scm:3:two"];
    assert_eq!(editor.diagnostics(), expected);
    editor.type_text("main.scm", text);
    assert_eq!(editor.diagnostics(), expected);
    let found = editor.ask(
        "textDocument/definition",
        editor.cursor("main.scm", "|𝑥 two"),
    );
    assert_eq!(editor.show(&found), "main.scm:2:𝑥");
}

#[test]
fn options_and_settings_say_where_libraries_are() {
    let value = |name| library(name, "", name, &format!("(define {name} 1)"));
    let body = "(list one two three)\n(cond-expand ((and x y) 0) (else missing))";
    let project = Project::with(&[
        ("main.scm", &program("(one) (two) (three)", body)),
        (".one/one.sld", &value("one")),
        (".two/two.sld", &value("two")),
        (".three/three.sld", &value("three")),
    ]);
    (project.run("feersum build .three/three.sld")).succeeds();
    let settings = json!({
        "libraryFolders": [".two"], "references": ["bin/three.dll"], "features": ["y"],
    });
    let mut editor = Editor::start(
        project,
        "feersum lsp -I .one -D x --stdio",
        settings.clone(),
    );
    assert_eq!(editor.diagnostics(), NONE);

    let mut change = json!({ "settings": { "feersum": settings } });
    change["settings"]["feersum"]["features"] = json!([]);
    editor.notify("workspace/didChangeConfiguration", change.clone());
    assert_eq!(editor.diagnostics(), ["SCM201 main.scm:3:missing"]);
    change["settings"]["feersum"]["references"] = json!(["absent.dll"]);
    editor.notify("workspace/didChangeConfiguration", change);
    assert_eq!(editor.diagnostics(), ["SCM403 main.scm:1:(three)"]);
    assert!(
        editor.messages[0].contains("absent.dll"),
        "{:?}",
        editor.messages
    );
}

#[test]
fn a_project_is_one_program_and_other_programs_stand_alone() {
    let settings = "<Project><PropertyGroup>
        <DefineConstants>$(DefineConstants);small,fast</DefineConstants></PropertyGroup>
        <ItemGroup><SchemeLibraryFolder Include=\"..\\.vendor\" /></ItemGroup></Project>";
    let mut editor = Editor::on(&[
        ("app/app.scmproj", settings),
        (
            "app/a.scm",
            &program("(v) (far)", "(cond-expand (fast (define a v)))"),
        ),
        ("app/b.scm", "(display (list a far))"),
        (
            "app/tests/c.scm",
            &program("(v) (far)", "(cond-expand (fast (list v far a)))"),
        ),
        (".vendor/v.sld", &library("v", "", "v", "(define v 1)")),
        (
            "elsewhere/any name.sld",
            &library("far", "", "far", "(define far 1)"),
        ),
        ("scripts/a.scm", "(define a 1)"),
        ("scripts/b.scm", "(display a)"),
    ]);
    assert_eq!(
        editor.diagnostics(),
        ["SCM201 app/tests/c.scm:2:a", "SCM201 scripts/b.scm:1:a"]
    );
}
