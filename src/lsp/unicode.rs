//! An editor's buffer may hold what isn't Unicode, and the editor sends that as it is.
//!
//! What stands in for it is as wide as the editor counts it, so that places after it stay right.

/// Stands for a byte that isn't UTF-8. Unicode keeps this code for a program's own use.
const WRONG_BYTE: char = '\u{fdd0}';

/// Makes a JSON text readable.
pub fn mend(json: &[u8]) -> String {
    let mut text = mark_wrong_bytes(json);
    replace_lone_surrogates(&mut text);
    text
}

/// What a file would hold, as far as it matters, if a text from [`mend`] were saved.
pub fn saved_bytes(text: &str) -> Vec<u8> {
    let parts: Vec<_> = text.split(WRONG_BYTE).map(str::as_bytes).collect();
    parts.join(&0xff)
}

/// Whether the editor may have something else where the server has this.
pub fn has_stand_in(text: &str) -> bool {
    text.contains([WRONG_BYTE, char::REPLACEMENT_CHARACTER])
}

fn mark_wrong_bytes(mut bytes: &[u8]) -> String {
    let mut text = String::new();
    while let Some(chunk) = bytes.utf8_chunks().next() {
        text.push_str(chunk.valid());
        bytes = &bytes[chunk.valid().len()..];
        if !bytes.is_empty() {
            let (length, code) = encoded_code(bytes).unwrap_or((1, 0));
            text.extend(std::iter::repeat_n(
                WRONG_BYTE,
                1 + usize::from(code > 0xffff),
            ));
            bytes = &bytes[length..];
        }
    }
    text
}

/// Neovim counts bytes with the shape of UTF-8 as one character, even if no character has that code.
fn encoded_code(bytes: &[u8]) -> Option<(usize, u32)> {
    let length = Some(bytes[0].leading_ones() as usize).filter(|it| (2..=6).contains(it))?;
    let first = u32::from(bytes[0] & (0x7f >> length));
    let add = |code: u32, byte: &u8| (byte >> 6 == 2).then(|| code << 6 | u32::from(byte & 0x3f));
    Some((length, bytes.get(1..length)?.iter().try_fold(first, add)?))
}

/// An editor saves one as the replacement character too.
fn replace_lone_surrogates(json: &mut String) {
    const ESCAPE: usize = r"\u0000".len();
    let mut next = 0;
    while let Some(distance) = json[next..].find('\\') {
        let start = next + distance;
        let unit_at =
            |at| u16::from_str_radix(json.get(at..at + ESCAPE)?.strip_prefix(r"\u")?, 16).ok();
        let length = match (unit_at(start), unit_at(start + ESCAPE)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 2 * ESCAPE,
            (Some(0xd800..0xe000), _) => {
                json.replace_range(start..start + ESCAPE, r"\ufffd");
                ESCAPE
            }
            _ if json[start..].starts_with(r"\\") => 2,
            _ => 1,
        };
        next = start + length;
    }
}
