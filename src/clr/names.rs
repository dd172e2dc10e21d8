//! Spells a Scheme name as a C# identifier. C# programs rely on these rules, so they never change.

use base::LibraryName;

/// That of the classes of a library, which is empty for a program.
pub fn namespace_of(library: &LibraryName) -> String {
    let parts = library.0.split_last().map_or(&[][..], |(_, parts)| parts);
    Vec::from_iter(parts.iter().map(|it| pascal_case(it))).join(".")
}

pub fn pascal_case(name: &str) -> String {
    let (prefix, name) = name
        .strip_suffix('?')
        .map_or(("", name), |stem| ("Is", stem));
    let name = without_brackets(name).replace("->", "-to-");
    let mut spelt = String::from(prefix);
    let mut starts_word = true;
    for character in name.chars() {
        let is_in_word = character.is_alphabetic() || character.is_ascii_digit();
        match (is_in_word, starts_word) {
            (true, true) => spelt.extend(character.to_uppercase()),
            (true, false) => spelt.push(character),
            (false, _) => spelt.push_str(word_for(character)),
        }
        starts_word = !is_in_word;
    }
    if name.ends_with('-') {
        spelt.push_str(if name.ends_with("-to-") { "" } else { "Minus" });
    }
    if !spelt.starts_with(char::is_alphabetic) {
        spelt.insert(0, '_');
    }
    spelt
}

/// Takes off the marks that by custom surround a global's, a constant's or a type's name.
fn without_brackets(name: &str) -> &str {
    [('*', '*'), ('+', '+'), ('<', '>')]
        .into_iter()
        .filter_map(|(open, close)| name.strip_prefix(open)?.strip_suffix(close))
        .find(|inside| inside.starts_with(char::is_alphabetic))
        .unwrap_or(name)
}

fn word_for(character: char) -> &'static str {
    match character {
        '+' => "Plus",
        '*' => "Star",
        '/' => "Slash",
        '<' => "Less",
        '=' => "Equal",
        '>' => "Greater",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_an_identifier() {
        for (name, expected) in [
            ("circle-area", "CircleArea"),
            ("empty?", "IsEmpty"),
            ("set-x!", "SetX"),
            ("list->tree", "ListToTree"),
            ("*count*", "Count"),
            ("<point>", "Point"),
            ("<=>", "LessEqualGreater"),
            ("v+", "VPlus"),
            ("v-", "VMinus"),
            ("3d", "_3d"),
            ("été", "Été"),
            ("", "_"),
        ] {
            assert_eq!(pascal_case(name), expected);
        }
    }
}
