//! The compiler's end of its pipes to the program, while a request is under way.
//!
//! A transformer runs in the program, so the compiler may interrupt a request with a reply that has a
//! [`Part::Macro`], which the program answers with a `macro` request. The transformer may itself
//! evaluate something first. Such requests go to another session, which has only standard libraries.

use std::sync::{Arc, Mutex, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::mailbox::Mailbox;
use super::protocol::{Part, Reply};

/// Answers a request for the session of some depth. A few requests have no reply.
pub type Server = Box<dyn FnMut(&[&str]) -> Option<Reply> + Send>;

pub struct Program {
    session: u32,
    mailbox: Arc<Mailbox>,
    /// How many transformers are waiting for the requests that this serves.
    pub depth: u32,
    new_server: fn(Program) -> Server,
    inner: Mutex<Option<Server>>,
}

impl Program {
    pub fn new(session: u32, mailbox: Arc<Mailbox>, new_server: fn(Program) -> Server) -> Program {
        Program {
            session,
            mailbox,
            depth: 0,
            new_server,
            inner: Mutex::default(),
        }
    }

    /// The same pipes, for one more or no more transformers.
    pub fn at_depth(&self, depth: u32) -> Program {
        Program {
            depth,
            ..Program::new(self.session, self.mailbox.clone(), self.new_server)
        }
    }

    pub fn send(&self, reply: Reply) {
        reply.send(self.session);
    }

    /// Sends `message` with the rest of `reply`, and waits for the report.
    pub fn exchange(&self, mut reply: Reply, message: &[u8]) -> Vec<u8> {
        reply.add(Part::Macro, message);
        self.send(reply);
        loop {
            let request = self.mailbox.wait();
            let request = request.fields();
            if let ["macro", report] = request[..] {
                return BASE64_STANDARD.decode(report).unwrap_or_default();
            }
            let mut inner = self.inner.lock().unwrap_or_else(PoisonError::into_inner);
            let serve =
                inner.get_or_insert_with(|| (self.new_server)(self.at_depth(self.depth + 1)));
            serve(&request).into_iter().for_each(|it| self.send(it));
        }
    }
}
