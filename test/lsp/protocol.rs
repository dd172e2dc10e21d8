//! Messages that are wrong, unusual or out of order.

use serde_json::{Value, json};

use super::editor::{Editor, items, string};
use super::renaming::rename;
use crate::support::{Project, library, program};

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;
const NOT_INITIALIZED: i64 = -32002;

/// The id and the code of the next response.
fn failure(editor: &mut Editor) -> (Value, i64) {
    let response = editor.response();
    let code = response["error"]["code"].as_i64();
    let id = response.get("id").expect("an id");
    (id.clone(), code.expect("an error"))
}

fn code_for(editor: &mut Editor, method: &str, parameters: Value) -> i64 {
    let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": parameters });
    editor.send(request.to_string().as_bytes());
    failure(editor).1
}

#[test]
fn a_wrong_message_is_answered_and_the_session_goes_on() {
    let mut editor = Editor::on(&[("main.scm", "oops")]);
    let deep = "[".repeat(100_000);
    for body in [
        "",
        "{",
        "nonsense",
        r#"{"id":1}}"#,
        r#""\u12"#,
        "\"\\é",
        &deep,
    ] {
        editor.send(body.as_bytes());
        assert_eq!(failure(&mut editor), (Value::Null, PARSE_ERROR));
    }
    for body in ["[]", "[1]", "null", "7", "{}"] {
        editor.send(body.as_bytes());
        assert_eq!(failure(&mut editor), (Value::Null, INVALID_REQUEST));
    }
    for (fields, id, code) in [
        (r#""id":1"#, json!(1), INVALID_REQUEST),
        (r#""id":"a","method":5"#, json!("a"), INVALID_REQUEST),
        (r#""id":[],"method":"x""#, Value::Null, INVALID_REQUEST),
        (
            r#""id":2,"method":"x","params":5"#,
            json!(2),
            INVALID_REQUEST,
        ),
        (r#""id":3,"method":"$/x""#, json!(3), METHOD_NOT_FOUND),
        (
            r#""id":5000000000,"method":"x""#,
            json!(5e9 as u64),
            METHOD_NOT_FOUND,
        ),
        (
            r#""id":4,"method":"textDocument/hover","params":[]"#,
            json!(4),
            INVALID_PARAMS,
        ),
    ] {
        editor.send(format!(r#"{{"jsonrpc":"2.0",{fields}}}"#).as_bytes());
        assert_eq!(failure(&mut editor), (id, code), "{fields}");
    }

    // None of these has an answer.
    editor.send(br#"{"jsonrpc":"2.0","id":99,"result":null}"#);
    editor.send(br#"{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":""}}"#);
    editor.notify("$/cancelRequest", json!({ "id": 99 }));
    editor.notify("textDocument/didOpen", json!([]));
    editor.close("never opened.scm");
    assert_eq!(editor.diagnostics(), ["SCM201 main.scm:1:oops"]);
    assert!(editor.messages[0].contains("didOpen"));
}

#[test]
fn the_next_message_is_found_after_wrong_headers() {
    let mut editor = Editor::on(&[("main.scm", "oops")]);
    for bytes in [
        &b"Content-Type: text\r\n\r\n{}"[..],
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: -2\r\n\r\n{}",
        b"Content-Length: 99999999999\r\n\r\n{}",
        b"Content-Length: 3\r\n\r\n{\"too\":\n\"long\"}",
        b"\xff\xfe\r\n\r\n",
    ] {
        editor.write(bytes);
        assert_eq!(failure(&mut editor), (Value::Null, PARSE_ERROR));
        assert_eq!(editor.diagnostics(), ["SCM201 main.scm:1:oops"]);
    }
    editor.write(b"\r\ncontent-length:2\nContent-Type: text\n\n[]");
    assert_eq!(failure(&mut editor), (Value::Null, INVALID_REQUEST));
}

#[test]
fn messages_may_come_out_of_order() {
    let mut editor = Editor::launch(Project::with(&[("main.scm", "oops")]), "feersum lsp");
    editor.notify("initialized", json!({}));
    assert_eq!(
        code_for(&mut editor, "shutdown", Value::Null),
        NOT_INITIALIZED
    );
    let wrong = json!({ "rootUri": 5 });
    assert_eq!(code_for(&mut editor, "initialize", wrong), INVALID_PARAMS);

    let odd = json!({ "rootPath": editor.project.path(""), "capabilities": [], "trace": 1 });
    editor.ask("initialize", odd.clone());
    editor.notify("$/setTrace", json!({ "value": "off" }));
    assert_eq!(editor.diagnostics(), ["SCM201 main.scm:1:oops"]);
    editor.notify("initialized", json!({}));
    assert_eq!(code_for(&mut editor, "initialize", odd), INVALID_REQUEST);

    editor.ask("shutdown", Value::Null);
    assert_eq!(
        code_for(&mut editor, "shutdown", Value::Null),
        INVALID_REQUEST
    );
    assert_eq!(editor.exit(), Some(0));
    let unused = Editor::launch(Project::with(&[]), "feersum lsp");
    assert_eq!(unused.exit(), Some(1));
}

#[test]
fn places_after_what_is_not_unicode_are_those_of_the_editor() {
    let mut editor = Editor::on(&[]);
    for (sent, width, is_error) in [
        (&b"caf\xe9"[..], 4, true),
        (b"\xe2\x82 \xf0\x9f\x98", 6, true),
        (b"\xed\xa0\x80\xf4\x90\x80\x80", 3, true),
        (br"\ud83d \ude00\ud83d\ude00\\\\ud800", 12, false),
    ] {
        // The client keeps a text of the same width.
        let filler = "?".repeat(width);
        let text = format!("(define x 1) (list \"{filler}\" x oops)");
        editor.type_text("main.scm", &text);
        let mut change = editor.document("main.scm");
        change["textDocument"]["version"] = json!(2);
        change["contentChanges"] = json!([{ "text": text }]);
        let method = "textDocument/didChange";
        let message = json!({ "jsonrpc": "2.0", "method": method, "params": change }).to_string();
        let (before, after) = message.split_once(&filler).unwrap();
        editor.send(&[before.as_bytes(), sent, after.as_bytes()].concat());

        let expected = ["SCM101 main.scm:1:", "SCM201 main.scm:1:oops"];
        assert_eq!(editor.diagnostics(), expected[usize::from(!is_error)..]);
        let renamed = format!("main.scm: {}", text.replace('x', "y"));
        assert_eq!(
            rename(&mut editor, "main.scm", "|x oops", "y").unwrap(),
            [renamed]
        );
    }
}

#[test]
fn a_uri_that_lacks_escapes_is_understood_and_comes_back_as_it_was() {
    let folder = "[a] 100% c#é";
    let lib = library("lib", "", "f", "(define (f) 0)");
    let project = Project::with(&[(&format!("{folder}/main.scm"), &program("(lib)", "(f)"))]);
    let root = format!("file://{}", project.path(folder).display());
    let mut editor = Editor::launch(project, "feersum lsp");
    editor.initialize(json!({ "rootUri": root }));

    let uri = format!("{root}/lib.sld");
    let document = json!({ "uri": uri, "languageId": "scheme", "version": 1, "text": lib });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let main = format!("{folder}/main.scm");
    let mut request = editor.cursor(&main, "(|f)");
    assert_eq!(
        editor.ask("textDocument/definition", request.clone())["uri"],
        uri
    );
    request["newName"] = json!("g");
    let changes = &editor.ask("textDocument/rename", request)["changes"];
    assert_eq!(items(&changes[&uri]).len(), 2);
    assert_eq!(items(&changes[string(&editor.uri(&main))]).len(), 1);
}

#[test]
fn an_edit_is_only_for_a_text_that_the_server_has() {
    let mut editor = Editor::launch(Project::with(&[]), "feersum lsp");
    let workspace = json!({ "workspaceEdit": { "documentChanges": true } });
    editor.initialize(json!({ "capabilities": { "workspace": workspace } }));
    editor.type_text("main.scm", "(define x 1)\r\n(list 2)");
    let mut request = editor.cursor("main.scm", "|x");
    request["newName"] = json!("y");

    let place = |character| json!({ "line": 1, "character": character });
    let mut change = editor.document("main.scm");
    change["textDocument"]["version"] = json!(7);
    change["contentChanges"] =
        json!([{ "range": { "start": place(6), "end": place(7) }, "text": "x" }]);
    editor.notify("textDocument/didChange", change.clone());
    let edit = &editor.ask("textDocument/rename", request.clone())["documentChanges"][0];
    assert_eq!(edit["textDocument"], change["textDocument"]);
    assert_eq!(
        edit["edits"][1]["range"],
        change["contentChanges"][0]["range"]
    );

    change["contentChanges"] = json!("lost");
    editor.notify("textDocument/didChange", change);
    let refusal = editor.attempt("textDocument/rename", request.clone());
    assert!(refusal.unwrap_err().contains("could not be read"));
    editor.type_text("main.scm", "(define x 1)");
    editor.ask("textDocument/rename", request);
}

#[test]
fn a_lost_change_is_noticed_however_its_uri_was_spelt() {
    let mut editor = Editor::on(&[]);
    editor.type_text("a b.scm", "(define x 1)");
    let uri = string(&editor.uri("a b.scm")).replace("%20", " ");
    editor.send(format!(r#"{{"method": "textDocument/didChange", "uri": "{uri}""#).as_bytes());
    assert_eq!(editor.response()["error"]["code"], -32700);
    let refusal = rename(&mut editor, "a b.scm", "|x", "y");
    assert!(refusal.unwrap_err().contains("could not be read"));
}
