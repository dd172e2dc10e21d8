//! A client that uses the server as an editor does, and speaks of places by their text.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use ls_types::Uri;
use serde_json::{Value, json};

use crate::support::{PATIENCE, Project};

pub struct Editor {
    pub project: Project,
    server: Child,
    incoming: Receiver<Value>,
    pub capabilities: Value,
    buffers: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Value>,
    pub messages: Vec<String>,
}

impl Editor {
    pub fn on(files: &[(&str, &str)]) -> Editor {
        Editor::start(Project::with(files), "feersum lsp", Value::Null)
    }

    pub fn start(project: Project, line: &str, settings: Value) -> Editor {
        let mut editor = Editor::launch(project, line);
        let symbols = json!({ "hierarchicalDocumentSymbolSupport": true });
        editor.initialize(json!({
            "rootUri": editor.uri(""),
            "capabilities": { "textDocument": { "documentSymbol": symbols } },
            "initializationOptions": settings,
        }));
        editor
    }

    pub fn launch(project: Project, line: &str) -> Editor {
        let mut command = project.command(line);
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().expect("a server");
        let mut output = BufReader::new(server.stdout.take().expect("a pipe"));
        let (sender, incoming) = mpsc::channel();
        thread::spawn(move || {
            while let Some(message) = read_message(&mut output) {
                let _ = sender.send(message);
            }
        });
        Editor {
            project,
            server,
            incoming,
            capabilities: Value::Null,
            buffers: BTreeMap::new(),
            diagnostics: BTreeMap::new(),
            messages: Vec::new(),
        }
    }

    pub fn initialize(&mut self, parameters: Value) {
        self.capabilities = self.ask("initialize", parameters)["capabilities"].take();
        self.notify("initialized", json!({}));
    }

    /// Ends the session, and gives the exit code.
    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().expect("a server").code()
    }

    pub fn uri(&self, file: &str) -> Value {
        if file.starts_with("untitled:") {
            return json!(file);
        }
        json!(Uri::from_file_path(self.project.path(file)))
    }

    fn file(&self, uri: &Value) -> String {
        let Ok(uri) = string(uri).parse::<Uri>() else {
            return string(uri).into();
        };
        let path = uri.to_file_path().expect("a path");
        match path.strip_prefix(self.project.path("")) {
            Ok(relative) => relative.display().to_string(),
            Err(_) if path.is_absolute() => path.display().to_string(),
            Err(_) => uri.as_str().into(),
        }
    }

    pub fn text(&self, file: &str) -> String {
        let on_disk = || String::from_utf8_lossy(&self.project.read(file)).into_owned();
        let hide_mark = || on_disk().trim_start_matches('\u{feff}').into();
        self.buffers.get(file).cloned().unwrap_or_else(hide_mark)
    }

    /// Opens the file if need be, and doesn't save it.
    pub fn type_text(&mut self, file: &str, text: &str) {
        let mut document = json!({ "uri": self.uri(file), "version": 1 });
        if self.buffers.insert(file.into(), text.into()).is_some() {
            let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            self.notify("textDocument/didChange", change);
        } else {
            (document["languageId"], document["text"]) = (json!("scheme"), json!(text));
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        }
    }

    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let text = self.text(file);
        assert!(text.contains(old), "{file} has no {old:?}");
        self.type_text(file, &text.replacen(old, new, 1));
    }

    pub fn close(&mut self, file: &str) {
        self.buffers.remove(file);
        self.notify("textDocument/didClose", self.document(file));
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        let message = json!({ "jsonrpc": "2.0", "method": method, "params": parameters });
        self.send(message.to_string().as_bytes());
    }

    pub fn send(&mut self, body: &[u8]) {
        self.write(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes());
        self.write(body);
    }

    pub fn write(&mut self, bytes: &[u8]) {
        let input = self.server.stdin.as_mut().expect("a pipe");
        input.write_all(bytes).expect("a server that listens");
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.attempt(method, parameters).expect("an answer")
    }

    pub fn attempt(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        let request = json!({ "jsonrpc": "2.0", "id": 0, "method": method, "params": parameters });
        self.send(request.to_string().as_bytes());
        let response = self.response();
        assert_eq!(response["id"], 0, "{response}");
        let result = response.get("result").cloned();
        result.ok_or_else(|| string(&response["error"]["message"]).into())
    }

    /// Takes note of the notifications that come before it.
    pub fn response(&mut self) -> Value {
        loop {
            let mut message = self.incoming.recv_timeout(PATIENCE).expect("a message");
            let mut parameters = message["params"].take();
            match message["method"].as_str() {
                None => return message,
                Some("window/showMessage") => {
                    self.messages.push(string(&parameters["message"]).into());
                }
                Some("textDocument/publishDiagnostics") => {
                    let file = self.file(&parameters["uri"]);
                    (self.diagnostics).insert(file, parameters["diagnostics"].take());
                }
                Some(method) => panic!("{method} wasn't offered"),
            }
        }
    }

    pub fn document(&self, file: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(file) } })
    }

    /// `marked` is a part of the file's text, with a `|` for the cursor.
    #[track_caller]
    pub fn cursor(&self, file: &str, marked: &str) -> Value {
        let text = self.text(file);
        let start = text.find(&marked.replacen('|', "", 1));
        let before = &text[..start.expect("the text") + marked.find('|').expect("a cursor")];
        let column = before.rsplit('\n').next().expect("a line").encode_utf16();
        let mut place = self.document(file);
        place["position"] =
            json!({ "line": before.matches('\n').count(), "character": column.count() });
        place
    }

    /// Shows `file:line:text`, with the line counted from 1.
    pub fn show(&self, location: &Value) -> String {
        self.show_range(&self.file(&location["uri"]), &location["range"])
    }

    pub fn show_range(&self, file: &str, range: &Value) -> String {
        let text = self.text(file);
        let line = number(&range["start"]["line"]) + 1;
        format!("{file}:{line}:{}", &text[bytes(&text, range)])
    }

    /// The code and place of each diagnostic in the workspace, once all edits have been checked.
    pub fn diagnostics(&mut self) -> Vec<String> {
        self.ask("textDocument/hover", {
            let mut nowhere = self.document("untitled:nowhere");
            nowhere["position"] = json!({ "line": 0, "character": 0 });
            nowhere
        });
        let mut shown = Vec::new();
        for (file, diagnostics) in &self.diagnostics {
            for diagnostic in items(diagnostics) {
                let place = self.show_range(file, &diagnostic["range"]);
                shown.push(format!("{} {place}", string(&diagnostic["code"])));
            }
        }
        shown
    }

    /// Makes the edits in buffers, and gives each line that changed.
    pub fn apply(&mut self, edit: &Value) -> Vec<String> {
        let mut changed = Vec::new();
        for (uri, edits) in edit["changes"].as_object().expect("changes") {
            let file = self.file(&json!(uri));
            let old = self.text(&file);
            let mut new = old.clone();
            for edit in items(edits).iter().rev() {
                new.replace_range(bytes(&old, &edit["range"]), string(&edit["newText"]));
            }
            let lines = old.lines().zip(new.lines()).filter(|(old, new)| old != new);
            changed.extend(lines.map(|(_, line)| format!("{file}: {}", line.trim())));
            self.type_text(&file, &new);
        }
        changed.sort();
        changed
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut lines = output.lines();
    let (header, _blank) = (lines.next()?.ok()?, lines.next());
    let mut body = vec![0; header.strip_prefix("Content-Length: ")?.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let mut lines = text.split_inclusive('\n');
        let start: usize = (lines.by_ref().take(number(&position["line"])))
            .map(str::len)
            .sum();
        let units: Vec<_> = lines.next().unwrap_or_default().encode_utf16().collect();
        let before = String::from_utf16(&units[..number(&position["character"])]);
        start + before.expect("a place between characters").len()
    };
    offset(&range["start"])..offset(&range["end"])
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn string(value: &Value) -> &str {
    value.as_str().expect("a string")
}

pub fn number(value: &Value) -> usize {
    value.as_u64().expect("a number") as usize
}
