//! Spells Scheme names as C# identifiers. C# programs rely on these rules, so they never change.

use clr::names::pascal_case;
use ir::LibraryName;
use rustc_hash::FxHashSet;

/// A class of one of these names would hide the namespace from C#.
const FRAMEWORK_NAMESPACES: [&str; 3] = ["Feersum", "Microsoft", "System"];

/// The namespace and the name of each library's class. It gives way to those that the libraries define.
pub fn classes<'a>(
    libraries: &[&LibraryName],
    defined: impl Iterator<Item = &'a (String, String)>,
) -> Vec<(String, String)> {
    let spell = |library: &&LibraryName| {
        let parts: Vec<_> = library.0.iter().map(|part| pascal_case(part)).collect();
        parts.join(".")
    };
    let mut names: Vec<_> = libraries.iter().map(spell).collect();
    let defined: Vec<_> = defined
        .map(|(namespace, name)| qualified(namespace, name))
        .collect();
    let mut taken = namespaces(&[&names[..], &defined].concat());
    taken.extend(defined);
    for name in names.iter_mut().filter(|name| taken.contains(*name)) {
        name.push_str("Library");
    }
    let ranks = libraries.iter().map(|library| rank(&library.0.join("-")));
    let names = Taken(taken).claim_by_rank(names, ranks.collect());
    names.into_iter().map(split).collect()
}

/// The same for each record type, given its library's namespace and its own name. It gives way to the
/// `others`.
pub fn record_classes<'a>(
    others: impl Iterator<Item = &'a (String, String)>,
    records: impl Iterator<Item = (&'a str, &'a str)>,
) -> Vec<(String, String)> {
    let others: Vec<_> = others
        .map(|(namespace, name)| qualified(namespace, name))
        .collect();
    let mut taken = namespaces(&others);
    taken.extend(others);
    let spell = |(namespace, name)| {
        let class = qualified(namespace, &pascal_case(name));
        let suffix = if taken.contains(&class) { "Record" } else { "" };
        (class + suffix, rank(name))
    };
    let (names, ranks) = records.map(spell).unzip();
    let names = Taken(taken).claim_by_rank(names, ranks);
    names.into_iter().map(split).collect()
}

pub fn qualified(namespace: &str, name: &str) -> String {
    match namespace {
        "" => name.into(),
        _ => format!("{namespace}.{name}"),
    }
}

fn split(qualified: String) -> (String, String) {
    let (namespace, class) = qualified.rsplit_once('.').unwrap_or(("", &qualified));
    (namespace.to_string(), class.to_string())
}

/// All that enclose these classes, and the framework's.
fn namespaces(classes: &[String]) -> FxHashSet<String> {
    classes
        .iter()
        .flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[..dot]))
        .chain(FRAMEWORK_NAMESPACES)
        .map(String::from)
        .collect()
}

pub fn parameter(name: &str) -> String {
    let name = pascal_case(name);
    if name == "_" {
        return "value".into();
    }
    let mut rest = name.chars();
    let first = rest.next().into_iter().flat_map(char::to_lowercase);
    first.chain(rest).collect()
}

/// The identifiers in use in one scope.
#[derive(Default)]
pub struct Taken(FxHashSet<String>);

impl Taken {
    pub fn members<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Vec<String> {
        let (wanted, ranks) = names.map(|name| (pascal_case(name), rank(name))).unzip();
        self.claim_by_rank(wanted, ranks)
    }

    pub fn claim(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        let mut suffix = 1;
        while !self.0.insert(name.clone()) {
            suffix += 1;
            name = format!("{wanted}_{suffix}");
        }
        name
    }

    fn claim_by_rank(&mut self, mut names: Vec<String>, ranks: Vec<Rank>) -> Vec<String> {
        let mut order: Vec<_> = (0..names.len()).collect();
        order.sort_by_key(|&index| &ranks[index]);
        for index in order {
            names[index] = self.claim(std::mem::take(&mut names[index]));
        }
        names
    }
}

/// Of names that are spelt alike, the least keeps the spelling, wherever it is in the source.
type Rank = (bool, String);

fn rank(name: &str) -> Rank {
    let is_plain = |c: char| c.is_lowercase() || c.is_numeric() || c == '-';
    (!name.chars().all(is_plain), name.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plainest_name_wins_a_clash() {
        let names = Taken::default().members(["sort!", "Sort", "sort"].into_iter());
        assert_eq!(names, ["Sort_3", "Sort_2", "Sort"]);
    }

    #[test]
    fn a_class_never_has_the_name_of_a_namespace() {
        let libraries =
            ["a", "a b", "system", "srfi 1"].map(|name| LibraryName::new(name.split(' ')));
        let names = classes(&libraries.each_ref(), [].iter());
        let names: Vec<_> = names.iter().map(|(a, b)| format!("{a}:{b}")).collect();
        assert_eq!(names, [":ALibrary", "A:B", ":SystemLibrary", "Srfi:_1"]);
    }
}
