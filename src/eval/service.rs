//! Gives each request to its session, and answers those that begin, stop and end sessions.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use base::effort;
use rustc_hash::FxHashMap;

use super::mailbox::Mailbox;
use super::program::{Program, Server};
use super::protocol::{Part, Reply, Request, internal, read_request};
use super::settings::Settings;
use super::{requests, workers};

/// Answers the requests on standard input, until that closes.
pub fn serve() -> io::Result<()> {
    // Ctrl-C reaches the whole process group, and is the program's to act on.
    ctrlc::set_handler(|| {}).map_err(io::Error::other)?;

    let mut clients = FxHashMap::<u32, Arc<Client>>::default();
    while let Ok((session, request)) = read_request(&mut io::stdin().lock()) {
        let client = clients.entry(session).or_default().clone();
        if request.is_last() {
            clients.remove(&session);
        }
        if client.mailbox.post(request) {
            workers::run(move || client.attend(session))?;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Client {
    mailbox: Arc<Mailbox>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    server: Option<Server>,
    most_bytes: Option<u32>,
    /// The memory that the session holds.
    weight: isize,
}

impl Client {
    fn attend(&self, session: u32) {
        let program = Program::new(session, self.mailbox.clone(), requests::inner_server);
        while let Some(request) = self.mailbox.take() {
            let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
            let ((), growth) =
                effort::supervise(&self.mailbox.is_unwanted, state.most_bytes, || {
                    state.answer(&request, &program);
                    workers::finish_spawned_work();
                });
            state.weight += growth;
        }
    }
}

impl State {
    fn answer(&mut self, request: &Request, program: &Program) {
        let fields = request.fields();
        let reply = match fields[..] {
            ["begin", ref settings @ ..] => {
                let settings = Settings::parse(settings);
                self.most_bytes = settings.as_ref().ok().and_then(Settings::most_bytes);
                self.server = Some(requests::server(settings, program.at_depth(0)));
                None
            }
            ["stop"] => {
                let mut reply = Reply::default();
                reply.flag(Part::Stopped, true);
                Some(reply)
            }
            ["end"] => {
                self.server = None;
                None
            }
            _ => match &mut self.server {
                Some(server) => server(&fields),
                None => Some(Reply::failure(&internal("the session has not begun"))),
            },
        };
        if let Some(mut reply) = reply {
            reply.add(Part::Weight, self.weight.max(0).to_string());
            program.send(reply);
        }
    }
}
