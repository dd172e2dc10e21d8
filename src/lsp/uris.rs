//! Editors leave characters in URIs that should be escaped, such as `[` or a space.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use files::without_dots;
use ls_types::Uri;
use serde_json::Value;

/// The editor's own spelling of each URI that had to be corrected.
#[derive(Default)]
pub struct Spellings(HashMap<String, String>);

impl Spellings {
    /// Corrects the URIs in what the editor sent.
    pub fn correct(&mut self, value: &mut Value) {
        for_each_uri(value, &mut |uri| {
            let correct = escaped(uri);
            if correct != *uri {
                let spelling = std::mem::replace(uri, correct.clone());
                self.0.insert(correct, spelling);
            }
        });
    }

    /// Spells the URIs in what is to be sent as the editor does.
    pub fn restore(&self, value: &mut Value) {
        if !self.0.is_empty() {
            for_each_uri(value, &mut |uri| {
                if let Some(spelling) = self.0.get(uri) {
                    uri.clone_from(spelling);
                }
            });
        }
    }
}

/// A buffer that has never been saved has its URI for a path.
pub fn path_of(uri: &Uri) -> PathBuf {
    let path = (uri.to_file_path()).filter(|_| uri.scheme().as_str() == "file");
    without_dots(&path.unwrap_or(Path::new(uri.as_str()).into()))
}

fn for_each_uri(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| for_each_uri(it, visit)),
        Value::Object(fields) => {
            for field in fields.iter_mut().map(|(key, it)| (key.as_str(), it)) {
                match field {
                    ("uri" | "rootUri", Value::String(uri)) => visit(uri),
                    ("changes", Value::Object(by_uri)) => {
                        for (mut uri, edits) in std::mem::take(by_uri) {
                            visit(&mut uri);
                            by_uri.insert(uri, edits);
                        }
                    }
                    (_, other) => for_each_uri(other, visit),
                }
            }
        }
        _ => {}
    }
}

/// A file has no query or fragment, so `?` and `#` are parts of its name.
fn escaped(uri: &str) -> String {
    let starts_escape = |at| {
        let digits = uri.as_bytes().get(at + 1..at + 3);
        digits.is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit))
    };
    let mut escaped = String::new();
    for (at, byte) in uri.bytes().enumerate() {
        let is_allowed = byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:@/".contains(&byte);
        if is_allowed || (byte == b'%' && starts_escape(at)) {
            escaped.push(byte.into());
        } else {
            escaped += &format!("%{byte:02X}");
        }
    }
    escaped
}
