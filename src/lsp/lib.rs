//! The language server, which speaks the Language Server Protocol on standard input and output.
//!
//! It decides nothing about scope: every answer comes from the binder. To find the definition of a
//! name, for example, it brings the workspace's units up to date, and looks up the cursor in the
//! index that the binder made for one of them. Nothing is linked or compiled.
//!
//! | Part | Job |
//! |---|---|
//! | `transport.rs`, `messages.rs` | Frame and read messages |
//! | `unicode.rs`, `uris.rs` | Correct the texts and URIs that editors really send |
//! | `workspace/` | Chooses what to check, and runs the compiler's front end on it |
//! | `analysis.rs` | Joins the indexes of all units |
//! | `hover.rs`, `navigation.rs`, `completion/`, `rename/` and so on | One feature each |
//!
//! [`parse::parse_mending`] balances a text that is being typed, and [`bind::index`] records what each
//! identifier means.
//!
//! # Rules
//!
//! - Any bytes are a message, if only an invalid one. That is why no ready-made crate reads them.
//! - One message is handled at a time. Edits that have piled up are checked together, and a request
//!   first checks what has changed, on disk too.
//! - A symbol is known by the place that defines it, since two libraries may share a name.
//! - A renaming is tried before it is offered. `rename/trial.rs` binds the edited texts, and compares
//!   the meaning of every identifier with what it was.
//! - Symbolic links give a file several paths. A source's `path` is the one by which it was reached,
//!   and is used to find its includes. Its `name` is its real path. Compare sources by name, and ask
//!   `Documents` for the path that the editor knows.
//! - Spans count the bytes of a text that has no byte order mark and no carriage return. The editor
//!   counts UTF-16 code units, and only `documents.rs` converts between the two.
//!
//! To add a request, list it and its capability in `requests.rs`. Test it with the client in
//! `test/lsp/editor.rs`, which names places by their text.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is above the passes, and does I/O"
)]

mod analysis;
mod completion;
mod diagnostics;
mod documents;
mod hover;
mod messages;
mod navigation;
mod notifications;
mod published;
mod rename;
mod requests;
mod server;
mod settings;
mod standard_sources;
mod symbols;
mod tokens;
mod transport;
mod unicode;
mod uris;
mod workspace;

use std::panic::{self, AssertUnwindSafe};

use ls_types::notification::{Exit, Notification as _};
use ls_types::request::{Initialize, Request as _, Shutdown};
use make::Options;
use serde_json::{Value, json};

use messages::{Answer, ErrorCode, Failure, Message};
use server::Server;

const BUG: &str = "this is a bug in Feersum";

enum Session {
    Uninitialized(Box<Options>),
    Running(Box<Server>),
    ShutDown,
}

/// Serves until the editor says to exit. It is an error if that comes with no `shutdown` first.
/// No other message ends the session, whatever it holds.
pub fn serve(options: Options) -> Result<(), &'static str> {
    let incoming = transport::incoming();
    let mut session = Session::Uninitialized(options.into());
    loop {
        // Edits that have piled up are checked together.
        let waiting = incoming.try_recv().or_else(|_| {
            session.if_running(Server::refresh_if_notified);
            incoming.recv()
        });
        match waiting {
            Ok(Message::Request {
                id,
                method,
                parameters,
            }) => session.respond(id, &method, parameters),
            Ok(Message::Notification { method, .. }) if method == Exit::METHOD => break,
            Ok(Message::Notification { method, parameters }) => {
                session.if_running(|server| notifications::apply(server, &method, parameters));
            }
            Ok(Message::Response) => {}
            Ok(Message::Invalid { id, failure, text }) => {
                session.if_running(|server| server.documents.note_unreadable(&text));
                transport::send(&messages::response(id, Err(failure)));
            }
            Err(_) => break,
        }
    }
    match session {
        Session::ShutDown => Ok(()),
        _ => Err("it left without asking the server to shut down"),
    }
}

impl Session {
    fn respond(&mut self, id: Value, method: &str, parameters: Value) {
        let bug = || Err(Failure::new(ErrorCode::InternalError, BUG));
        let answer = survive(|| self.answer(method, parameters)).unwrap_or_else(bug);
        let response = messages::response(id, answer);
        match self {
            Session::Running(server) => server.send(response),
            Session::Uninitialized(_) | Session::ShutDown => transport::send(&response),
        }
    }

    fn answer(&mut self, method: &str, parameters: Value) -> Answer {
        let refuse = |code, reason| Err(Failure::new(code, reason));
        match (&mut *self, method) {
            (Session::Uninitialized(options), Initialize::METHOD) => {
                *self = Session::Running(Server::new(*options.clone(), parameters)?.into());
                Ok(json!({
                    "capabilities": requests::capabilities(),
                    "serverInfo": { "name": "feersum", "version": env!("CARGO_PKG_VERSION") },
                }))
            }
            (Session::Uninitialized(_), _) => {
                refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first")
            }
            (Session::Running(_), Initialize::METHOD) => {
                refuse(ErrorCode::InvalidRequest, "`initialize` comes only once")
            }
            (Session::Running(_), Shutdown::METHOD) => {
                *self = Session::ShutDown;
                Ok(Value::Null)
            }
            (Session::Running(server), _) => requests::answer(server, method, parameters),
            (Session::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
        }
    }

    fn if_running(&mut self, work: impl FnOnce(&mut Server)) {
        if let Session::Running(server) = self
            && survive(|| work(server)).is_none()
        {
            server.show_error(format!("diagnostics may be out of date: {BUG}"));
        }
    }
}

/// A bug that one text brings out shouldn't end the session, since the next edit may pass it.
fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}
