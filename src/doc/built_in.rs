//! The descriptions of the primitives and special forms, which have no definition in Scheme.

use bind::Home;
use indexmap::IndexMap;
use ir::primitives;
use runtime_lib::reference::{PRIMITIVES, SPECIAL_FORMS};

use super::{Description, Kind};

pub fn descriptions() -> IndexMap<Home, Description> {
    let mut descriptions = IndexMap::new();
    let mut add = |library, name: &str, kind, signature: &str, text: &[&str]| {
        let name = name.into();
        let entry = descriptions.entry(Home { library, name });
        let description = entry.or_insert_with(|| Description {
            text: text.join("\n"),
            ..Description::new(kind, Vec::new())
        });
        description.signatures.push(signature.to_owned());
    };
    for paragraph in paragraphs(SPECIAL_FORMS) {
        let (name, text) = (paragraph[0], &paragraph[1..]);
        let usages = bind::special_form_usage(name).into_iter();
        for usage in usages.flat_map(|usages| usages.split(" or ")) {
            add(bind::syntax_library_name(), name, Kind::Syntax, usage, text);
        }
    }
    for paragraph in PRIMITIVES.iter().flat_map(|file| paragraphs(file)) {
        let count = paragraph
            .iter()
            .take_while(|it| it.starts_with('('))
            .count();
        let (signatures, text) = paragraph.split_at(count);
        for signature in signatures {
            let name = signature[1..].split([' ', ')']).next().unwrap_or_default();
            add(
                primitives::library_name(),
                name,
                Kind::Procedure,
                signature,
                text,
            );
        }
    }
    descriptions
}

fn paragraphs(text: &str) -> Vec<Vec<&str>> {
    let lines: Vec<_> = text.lines().collect();
    let paragraphs = lines.split(|line| line.is_empty());
    let paragraphs = paragraphs.filter(|lines| !lines.is_empty());
    paragraphs.map(<[_]>::to_vec).collect()
}
