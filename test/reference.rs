//! `feersum doc`, and the descriptions of the standard libraries.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;

use doc::{Descriptions, Kind, survey_standard};
use ir::primitives;

use crate::support::{Project, files_under, library, program};

const GEOMETRY: &[(&str, &str)] = &[
    ("geometry/shapes.sld", include_str!("reference/shapes.sld")),
    (
        "geometry/measures.scm",
        include_str!("reference/measures.scm"),
    ),
    ("geometry/units.sld", include_str!("reference/units.sld")),
];

#[test]
fn each_kind_of_definition_is_described() {
    let project = Project::with(GEOMETRY);
    project
        .run("feersum doc geometry/shapes.sld -o site")
        .succeeds();
    check_links(&project, "site");
    let page = text(&project, "site/lib.geometry.shapes.html");
    insta::assert_snapshot!(between(&page, "<main>\n", "</main>").next().unwrap());

    for (path, source) in GEOMETRY {
        project.write(
            path,
            format!("\u{feff}{}", source.trim_end().replace('\n', "\r\n")),
        );
    }
    project.write("main.scm", program("(geometry shapes)", ""));
    project.run("feersum doc main.scm").succeeds();
    assert_eq!(text(&project, "doc/lib.geometry.shapes.html"), page);
}

#[test]
fn odd_names_get_their_own_files_and_text_stays_text() {
    let long = "é".repeat(200);
    let (long_a, long_b) = (format!("{long} a"), format!("{long} b"));
    let names = [
        "a b",
        "a.b",
        "|a b|",
        "a/b",
        "A b",
        "a_2Eb",
        "index",
        ".. .. up",
        "|<x-tag>|",
        &long_a,
        &long_b,
    ];
    let body = ";; </script><x-tag> &amp; `<x-tag>`\n;;\n;;   <x-tag>\n(define (|\"><x-tag>| |<x-tag>|) 1)";
    let libraries = names.map(|name| library(name, "", "|\"><x-tag>|", body));
    let project = Project::with(&[("odd.sld", &libraries.join(";; <x-tag>\n"))]);
    project.run("feersum doc odd.sld -o site").succeeds();

    let files = files_under(&project.path("site"));
    let distinct: BTreeSet<_> = files
        .iter()
        .map(|it| it.to_string_lossy().to_lowercase())
        .collect();
    assert_eq!(distinct.len(), names.len() + 4);
    assert_eq!(files_under(&project.path("")).len(), files.len() + 1);
    for file in files {
        assert!(
            !fs::read_to_string(&file).unwrap().contains("<x-tag"),
            "{file:?}"
        );
    }
    assert!(text(&project, "site/lib.a.b.html").contains("&lt;/script&gt;&lt;x-tag&gt; &amp;amp;"));
    check_links(&project, "site");
    let index = search_index(&project, "site");
    assert_eq!(index[names.len()]["name"], "|\"><x-tag>|");
    assert_eq!(
        index[names.len()]["text"],
        "</script><x-tag> &amp; `<x-tag>`\n\n  <x-tag>"
    );
}

#[test]
fn only_generated_files_are_replaced_or_removed() {
    let project = Project::with(&[
        ("a.sld", &library("a", "", "", "")),
        ("b.sld", &library("b", "", "", "")),
        ("broken.sld", &library("broken", "", "missing", "")),
        ("main.scm", &program("", "")),
        ("site/index.html", "mine"),
    ]);
    let refused = project.run("feersum doc a.sld -o site").exits_with(1);
    refused.reports("index.html was not made by `feersum doc`");
    assert_eq!(files_under(&project.path("site")).len(), 1);

    fs::rename(
        project.path("site/index.html"),
        project.path("site/lib.mine.html"),
    )
    .unwrap();
    project.run("feersum doc a.sld -o site").succeeds();
    project.write("site/copy.html", project.read("site/lib.a.html"));
    project.run("feersum doc b.sld -o site").succeeds();
    assert!(!project.path("site/lib.a.html").exists());
    assert!(project.path("site/copy.html").exists());
    assert_eq!(project.read("site/lib.mine.html"), b"mine");

    let index = project.read("site/index.html");
    for (arguments, message) in [
        ("broken.sld -o site", "broken.sld:3:9"),
        ("absent.sld -o site", "cannot read absent.sld"),
        ("main.scm -o site", "nothing to document"),
        ("a.sld -o a.sld", "cannot write a.sld"),
    ] {
        project
            .run(&format!("feersum doc {arguments}"))
            .exits_with(1)
            .reports(message);
    }
    assert_eq!(project.read("site/index.html"), index);
    project.run("feersum doc").exits_with(2);
}

#[test]
fn the_standard_libraries_have_pages_on_request() {
    let project = Project::with(GEOMETRY);
    project
        .run("feersum doc geometry/shapes.sld --standard")
        .succeeds();
    check_links(&project, "doc");
    assert!(
        text(&project, "doc/lib.geometry.shapes.html").contains("\"lib.scheme.base.html#car\"")
    );
    assert!(
        text(&project, "doc/lib.scheme.base.html").contains("(string-copy string [start [end]])")
    );
    assert!(!text(&project, "doc/index.html").contains("(feersum control)"));
}

#[test]
fn every_standard_export_has_a_signature_and_a_description() {
    let load = || {
        (
            survey_standard(|name| !name.is_internal()).unwrap(),
            Descriptions::standard().unwrap(),
        )
    };
    let (libraries, descriptions) = crate::support::in_compiler(load);
    let mut faults = BTreeSet::new();
    for library in libraries.iter().filter(|it| !it.unit.name.is_internal()) {
        for (name, home) in library.bound.externs.exported_homes() {
            let Some(description) = descriptions
                .get(&home, name)
                .filter(|it| !it.text.is_empty())
            else {
                faults.insert(format!(
                    "{} of {} has no description",
                    home.name, home.library
                ));
                continue;
            };
            let signatures = &description.signatures;
            let is_call = |signature: &String| signature.contains('(');
            let is_called = matches!(description.kind, Kind::Procedure | Kind::Parameter);
            if signatures.is_empty() || is_called && !signatures.iter().all(is_call) {
                faults.insert(format!("{name} has no signature"));
            }
            if home.library == primitives::library_name()
                && arity(signatures) != primitives::arity(&home.name)
            {
                faults.insert(format!(
                    "{signatures:?} should take {:?}",
                    primitives::arity(&home.name)
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// The least and the most arguments that signatures such as `(f a [b])` and `(f a b ...)` allow.
fn arity(signatures: &[String]) -> (usize, Option<usize>) {
    let count = |text: &str| text.split_whitespace().count() - 1;
    let least = signatures
        .iter()
        .map(|it| count(it.split('[').next().unwrap_or(it)) - 2 * it.matches("...").count());
    let most = signatures.iter().map(|it| count(it)).max();
    let is_bounded = !signatures.concat().contains("...");
    (least.min().unwrap_or(0), most.filter(|_| is_bounded))
}

/// Every link in a page or in the search index leads to a file, and to an anchor in it.
fn check_links(project: &Project, folder: &str) {
    let (mut links, mut targets) = (BTreeSet::new(), BTreeSet::new());
    for file in files_under(&project.path(folder)) {
        let name = file
            .file_name()
            .and_then(OsStr::to_str)
            .expect("an ASCII name");
        let page = fs::read_to_string(&file).expect("UTF-8");
        targets.insert(name.to_owned());
        targets.extend(between(&page, "<section id=\"", "\"").map(|id| format!("{name}#{id}")));
        let absolute = |url: &str| format!("{}{url}", if url.starts_with('#') { name } else { "" });
        links.extend(between(&page, "<a href=\"", "\"").map(absolute));
    }
    let items = search_index(project, folder);
    let places = items
        .iter()
        .filter_map(|item| item["places"].as_array())
        .flatten();
    links.extend(places.map(|place| place["url"].as_str().expect("a URL").to_owned()));
    let broken: Vec<_> = links.difference(&targets).collect();
    assert!(broken.is_empty(), "{broken:?}");
}

fn search_index(project: &Project, folder: &str) -> Vec<serde_json::Value> {
    let script = text(project, &format!("{folder}/search-index.js"));
    serde_json::from_str(
        between(&script, "SEARCH_INDEX = ", ";\n")
            .next()
            .expect("an index"),
    )
    .expect("JSON")
}

fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start)
        .skip(1)
        .map(move |rest| rest.split_once(end).expect("an end").0)
}

fn text(project: &Project, path: &str) -> String {
    String::from_utf8(project.read(path)).expect("UTF-8")
}
