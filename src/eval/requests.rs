//! What each request of a session means.

use std::path::Path;

use base::diagnostic::Fallible;
use base::effort;
use base::source::Source;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::code::Goal;
use super::deferral;
use super::editor::Editor;
use super::program::{Program, Server};
use super::protocol::{Part, Reply, internal};
use super::session::Session;
use super::settings::{EngineSettings, Settings};

pub fn server(settings: Fallible<Settings>, program: Program) -> Server {
    let mut session = settings.and_then(|it| Session::new(it, program));
    let mut editor = None;
    Box::new(move |request| {
        if let ["open", script, path, name, text] = *request {
            let source = Source::new(path, name, text.as_bytes());
            session.as_mut().ok()?.open_script(script, source);
            return None;
        }
        let session = match &mut session {
            Ok(session) => session,
            Err(errors) => return Some(Reply::failure(errors)),
        };
        let mut reply = Reply::default();
        let outcome = effort::stoppable(|| answer(request, session, &mut editor, &mut reply));
        let outcome = outcome.and(session.libraries.deliver(&mut reply));
        reply.fail(&outcome.err().unwrap_or_default());
        Some(reply)
    })
}

/// For what a transformer evaluates.
pub fn inner_server(program: Program) -> Server {
    server(Ok(Settings::Engine(EngineSettings::default())), program)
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
            deferral::compile(
                &forms.map_err(internal)?,
                session.libraries.is_engine,
                reply,
            )
        }
        ["declare", ref names @ ..] => {
            let new: Vec<_> = names.iter().filter(|name| session.declare(name)).collect();
            reply.flag(Part::Changed, !new.is_empty());
            new.into_iter().for_each(|it| reply.add(Part::Declared, it));
            Ok(())
        }
        ["expose", ref fields @ ..] => {
            reply.flag(Part::Changed, true);
            session.expose(fields)
        }
        ["read", path, folder] => session.read(path, Path::new(folder), reply),
        [verb @ ("whole" | "learn"), path, name, text] => {
            let source = Source::new(path, name, text.as_bytes());
            match verb {
                "whole" => session.compile_whole(&source, reply),
                _ => session.learn(&source, reply),
            }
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
        ["macro", _] => Err(internal("compiling was stopped while a macro ran")),
        _ => Err(internal("the compiler is not of the program's version")),
    }
}
