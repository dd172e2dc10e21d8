//! The compiler process of a running program, which serves `eval`, `load`, the REPL and engines.
//!
//! There is no interpreter. When a program calls `(eval '(+ x 1) env)`, the runtime's `Eval/` starts
//! the compiler as a child process, and sends it the datum as text. This crate binds and compiles the
//! form, and replies with an assembly for the runtime to load and call. `protocol.rs` gives the
//! messages. `feersum repl` runs a program of one line, and this process also edits its input.
//!
//! # Who owns what
//!
//! In the runtime, an `Evaluator` owns one interaction environment's variables, a cache of code, a
//! load context for libraries and one child process. The `Machine` says which evaluator is current.
//! Only the program's default one is static.
//!
//! The child owns what names mean, in a [`bind::TopLevel`]. The runtime keeps each request that
//! changed that, and if the child dies it repeats them to a new one.
//!
//! # From a datum to code
//!
//! - A datum travels as one line of text. But `(eval (list 'quote x) env)` must return `x` itself,
//!   and a procedure has no written form at all. Quoted data and such objects therefore come back
//!   as places in that line, and the code uses the originals (`code.rs`).
//! - A form becomes an assembly of one procedure, which takes its variables and objects in a vector
//!   ([`link::evaluated`]). It refers to no other form's assembly. Its saved frames hold one of its
//!   own objects, because a pointer to a resume method doesn't keep the assembly loaded.
//! - The CLR slows down with each load context. The runtime's `CodeSpace` therefore puts several
//!   assemblies in one, and they unload together.
//! - A definition whose value can be made at any time is *deferred* (`deferral.rs`). It is bound in
//!   its turn, but compiled together with its neighbours when one of their variables is first read.
//! - Evaluated code reaches libraries only as compiled ones. A build therefore puts the libraries of
//!   a program that uses `eval` in an assembly of their own, and `live_libraries.rs` makes an assembly
//!   of each library that is imported later.
//! - A procedural macro's transformer runs in the program, in the middle of the request (`program.rs`).
//!
//! # Engines
//!
//! An engine of `Feersum.Hosting` starts this process as `feersum engine-service`. Its permissions are
//! checked twice: by the runtime's primitives, and here. Without the permission ReadFiles, sources
//! are read through `confined.rs`. Each assembly is checked here before the runtime loads it. When an
//! engine passes a limit during a request, the runtime stops the request by killing this process.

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
mod grants;
mod live_libraries;
mod program;
mod protocol;
mod scripts;
mod session;

use std::path::Path;
use std::sync::mpsc;
use std::{io, process, thread};

use base::diagnostic::Fallible;
use base::source::Source;
use base64::prelude::{BASE64_STANDARD, Engine};

pub use live_libraries::{EngineSettings, Settings};

use code::Goal;
use editor::Editor;
use live_libraries::LiveLibraries;
use program::{Program, Server};
use protocol::{Part, Reply, internal};
use session::Session;

/// Answers the requests on standard input, and ends the process when that closes.
pub fn serve(settings: Settings) -> io::Result<()> {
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

    let program = Program::new(requests, |program| {
        server(Settings::Engine(EngineSettings::default()), program)
    });
    let mut serve = server(settings, program.at_depth(0));
    loop {
        let request = program.receive();
        program.send(serve(
            &request.iter().map(String::as_str).collect::<Vec<_>>(),
        ));
    }
}

fn server(settings: Settings, program: Program) -> Server {
    let mut session = LiveLibraries::new(settings, program).and_then(Session::new);
    let mut editor = None;
    Box::new(move |request| {
        let mut reply = Reply::default();
        let outcome = match &mut session {
            Ok(session) => {
                let outcome = answer(request, session, &mut editor, &mut reply);
                outcome.and(session.deliver_assemblies(&mut reply))
            }
            Err(errors) => Err(errors.clone()),
        };
        reply.fail(&outcome.err().unwrap_or_default());
        reply
    })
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
        ["declare", ref names @ ..] => {
            let new = names.iter().filter(|name| session.declare(name));
            reply.flag(Part::Changed, new.count() > 0);
            Ok(())
        }
        ["expose", ref fields @ ..] => {
            reply.flag(Part::Changed, true);
            session.expose(fields)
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
