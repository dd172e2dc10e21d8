//! The compiler process of a running program, which serves `eval`, `load`, the REPL and engines.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is above the passes, and does I/O"
)]

mod code;
mod confined;
mod deferral;
mod editor;
mod live_libraries;
mod protocol;
mod scripts;
mod session;

use std::path::Path;
use std::sync::mpsc;
use std::{io, process, thread};

use base::diagnostic::Fallible;
use base::source::Source;
use base64::prelude::{BASE64_STANDARD, Engine};

pub use live_libraries::{EngineSettings, LiveLibraries};

use code::Goal;
use editor::Editor;
use protocol::{Part, Reply, internal};
use session::Session;

/// Answers the requests on standard input, and ends the process when that closes.
pub fn serve(libraries: impl FnOnce() -> Fallible<LiveLibraries>) -> io::Result<()> {
    // Ctrl-C reaches the whole process group, and is the program's to act on.
    ctrlc::set_handler(|| {}).map_err(io::Error::other)?;

    // A thread of its own sees the program end even in the middle of a request.
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        while let Ok(request) = protocol::read_request(&mut io::stdin().lock()) {
            let _ = sender.send(request);
        }
        process::exit(0)
    });

    let mut session = libraries().and_then(Session::new);
    let mut editor = None;
    for request in requests {
        let mut reply = Reply::default();
        let request: Vec<_> = request.iter().map(String::as_str).collect();
        let outcome = match &mut session {
            Ok(session) => answer(&request, session, &mut editor, &mut reply),
            Err(errors) => Err(errors.clone()),
        };
        reply.fail(&outcome.err().unwrap_or_default());
        if reply.write(&mut io::stdout().lock()).is_err() {
            break;
        }
    }
    Ok(())
}

/// An `environment` is the `import` form of a sealed one, or empty for the interaction environment.
fn answer(
    request: &[&str],
    session: &mut Session,
    editor: &mut Option<Editor>,
    reply: &mut Reply,
) -> Fallible<()> {
    match *request {
        ["compile", environment, origin, text] => {
            let origin = origin.parse().map_err(internal)?;
            session.compile_datum(environment, text, origin, Goal::Run, reply)
        }
        ["deferred", ref forms @ ..] => {
            let forms = forms.iter().map(|it| BASE64_STANDARD.decode(it));
            let forms: Result<Vec<_>, _> = forms.collect();
            deferral::compile(&forms.map_err(internal)?, reply)
        }
        ["declare", name] => {
            reply.flag(Part::Changed, session.declare(name));
            Ok(())
        }
        ["read", path, folder] => session.read(path, Path::new(folder), reply),
        ["open", script, path, name, text] => {
            session.open_script(script, Source::new(path, name, text.as_bytes()));
            Ok(())
        }
        ["form", script, environment, index] => {
            let index = index.parse().map_err(internal)?;
            session.compile_form_of_script(script, environment, index, reply)
        }
        ["patch", script] => session.compile_patch(script, reply),
        [verb @ ("reference" | "inspect"), path, image] => {
            let image = BASE64_STANDARD.decode(image).map_err(internal)?;
            session.take_assembly(path, image, verb == "reference", reply)
        }
        ["expand", text] => session.compile_datum("", text, 0, Goal::Expansion, reply),
        ["il", text] => session.compile_datum("", text, 0, Goal::Il, reply),
        ["reload", library] => session.reload(library, reply),
        ["edit"] => {
            let editor = match editor {
                Some(editor) => editor,
                None => editor.insert(Editor::new().map_err(internal)?),
            };
            match editor.read(session.names()) {
                Some(input) => reply.add(Part::Text, input),
                None => reply.flag(Part::End, true),
            }
            Ok(())
        }
        _ => Err(internal("the compiler is not of the program's version")),
    }
}
