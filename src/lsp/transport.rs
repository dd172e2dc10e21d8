//! Carries messages over standard input and output. Each has headers that give its length.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::Value;

use super::messages::{ErrorCode, Failure, Message};

const LENGTH_HEADER: &str = "content-length:";

/// A greater length is a mistake, and to wait for that much would take every later message.
const MAX_LENGTH: u64 = 1 << 28;

/// Reads on a thread of its own, so that the editor never waits to write. It ends with the input.
pub fn incoming() -> Receiver<Message> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = read(&mut input)
            && sender.send(message).is_ok()
        {}
    });
    receiver
}

/// If the editor has gone, the end of the input ends the session.
pub fn send(message: &Value) {
    let (body, mut output) = (message.to_string(), io::stdout().lock());
    let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len());
    let _ = output.flush();
}

fn read(input: &mut impl BufRead) -> Option<Message> {
    let (mut length, mut has_headers) = (None, false);
    loop {
        let mut line = Vec::new();
        (input.read_until(b'\n', &mut line).ok()).filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() && has_headers {
            break;
        }
        has_headers |= !line.is_empty();
        // After a missing or wrong length, the rest of that message comes first on the line.
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse().ok().filter(|&it| it <= MAX_LENGTH);
        }
    }
    let Some(length) = length else {
        return Some(Message::Invalid {
            id: Value::Null,
            failure: Failure::new(ErrorCode::ParseError, "there is no valid Content-Length"),
            text: String::new(),
        });
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(Message::parse(&body))
}
