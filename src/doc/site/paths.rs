//! File names and anchors, which are safe in a URL, in HTML and on any file system.

use ir::LibraryName;
use parse::written_symbol;

/// With the prefix, a hash and the extension, this is well within any file system's limit.
const MAX_STEM_BYTES: usize = 100;

/// The file of `(a b)` is `lib.a.b.html`. No two libraries share one, even where case is ignored.
/// The prefix keeps it from being `index.html`, or a device on Windows.
pub fn page(library: &LibraryName) -> String {
    let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    let parts = library.0.iter().map(|part| encode(part, '_', is_plain));
    let stem = parts.collect::<Vec<_>>().join(".");
    if stem.len() <= MAX_STEM_BYTES {
        return format!("lib.{stem}.html");
    }
    let hash = blake3::hash(stem.as_bytes()).to_hex();
    format!("lib.{}_{}.html", &stem[..MAX_STEM_BYTES], &hash[..32])
}

pub fn anchor(export: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-!?*/=+._$".contains(&byte);
    encode(&written_symbol(export), '%', is_plain)
}

pub fn url(library: &LibraryName, export: &str) -> String {
    format!("{}#{}", page(library), anchor(export))
}

fn encode(text: &str, escape: char, is_plain: impl Fn(u8) -> bool) -> String {
    let encoded = text.bytes().map(|byte| match is_plain(byte) {
        true => char::from(byte).to_string(),
        false => format!("{escape}{byte:02X}"),
    });
    encoded.collect()
}
