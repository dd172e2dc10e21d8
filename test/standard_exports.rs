//! Compares the standard libraries with appendix A of R7RS.

use std::collections::{BTreeMap, BTreeSet};

use make::Standard;

/// Each paragraph is a library's name and then its exports.
///
/// `(scheme r5rs)` also has `syntax-rules` and the auxiliary keywords. The appendix omits them, but
/// says that the library provides what R5RS defines.
const REPORT: &str = include_str!("standard_exports.txt");

#[test]
fn each_library_exports_exactly_what_the_report_lists() {
    let mut expected = BTreeMap::new();
    for paragraph in REPORT.split("\n\n") {
        let (library, names) = paragraph.split_once('\n').unwrap();
        let names = names.split_whitespace();
        expected.insert(
            library.to_owned(),
            names.map(str::to_owned).collect::<BTreeSet<_>>(),
        );
    }

    let standard = crate::support::in_compiler(Standard::load).unwrap();
    let mut differences = Vec::new();
    for library in standard.implicit_libraries() {
        let names = standard
            .library(&library)
            .unwrap()
            .externs
            .shared()
            .exported_names();
        let actual: BTreeSet<_> = names.map(ToString::to_string).collect();
        let listed = expected.remove(&library.to_string()).unwrap_or_default();
        differences.extend(
            listed
                .difference(&actual)
                .map(|name| format!("{library} lacks {name}")),
        );
        differences.extend(
            actual
                .difference(&listed)
                .map(|name| format!("{library} adds {name}")),
        );
    }
    differences.extend(
        expected
            .keys()
            .map(|library| format!("{library} is missing")),
    );
    assert!(differences.is_empty(), "{differences:#?}");
}
