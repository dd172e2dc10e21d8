//! Facts that are written both in the compiler's Rust and in the runtime's C#, and must agree.
//!
//! Primitives need no such test, since the compiler reads their declarations from the runtime.

mod sources;

use std::collections::BTreeSet;
use std::fmt::Write;

use clr::foreign::{Catalog, TYPE_EXPORT};
use ir::LibraryName;

use crate::support::{Outcome, Project, program};
use sources::Code;

#[test]
fn the_tags_of_constants_are_in_the_same_order() {
    let runtime = Code::csharp("CompilerServices");
    assert_eq!(Code::rust("").members("Tag"), runtime.members("Tag"));
}

#[test]
fn the_compiler_knows_each_property_of_a_primitive() {
    let (compiler, runtime) = (Code::rust("ir"), Code::csharp("CompilerServices"));
    for name in [
        "Effect",
        "BuildTime",
        "Arguments",
        "Trait",
        "Relation",
        "Instruction",
    ] {
        let mut members = runtime.members(name);
        members.retain(|member| member != "None");
        assert_eq!(compiler.members(name), members);
    }
}

#[test]
fn the_same_types_belong_to_a_thread() {
    let compiler = Code::rust("clr").only(r"(?s)const THREAD_BOUND: [^=]*= \[(.*?)\];");
    let runtime = Code::csharp("Interop").only(r"(?s)string\[\] ThreadBound =\s*\[(.*?)\];");
    assert_eq!(compiler.strings(), runtime.strings());
}

#[test]
fn evaluation_has_the_same_requests_and_replies() {
    let (compiler, runtime) = (Code::rust("eval"), Code::csharp("Eval"));
    assert_eq!(compiler.members("Part"), runtime.members("Part"));

    let verbs = compiler.all(r#"(?m)^ +(?:if let )?\[(?:verb @ \()?"(\w+)".*\] =>? "#);
    let verbs: BTreeSet<_> = (verbs.into_iter())
        .chain(compiler.all(r#"verb @ \("\w+" \| "(\w+)"\)"#))
        .collect();
    let sent = r#"(?:Ask\(\[?|Inspect\(|Opening => \[|new\(\[|Send\((?:session, )?\[?)"(\w+)""#;
    let sent = [
        runtime.all(sent),
        Code::csharp("Interop").all(r#"Request[^;]*\[\s*"(\w+)""#),
    ]
    .concat();
    // The REPL passes on these commands as they are.
    let listings = runtime.groups::<2>(r#"case "(\w+)" or "(\w+)":\s+object operand"#);
    assert_eq!(verbs, sent.into_iter().chain(listings.concat()).collect());
}

#[test]
fn macros_have_the_same_messages() {
    let (binder, runtime) = (Code::rust("2-bind/procedural"), Code::csharp("Macros"));
    for (ours, theirs) in [
        ("SyntaxTag", "SyntaxTag"),
        ("Task", "MacroTask"),
        ("Report", "MacroReport"),
    ] {
        assert_eq!(binder.members(ours), runtime.members(theirs));
    }
    assert_eq!(
        Code::rust("make").members("Provision"),
        runtime.members("Provision")
    );
}

#[test]
fn prepacking_has_the_same_messages() {
    let (compiler, runtime) = (Code::rust("prepack"), Code::csharp("Prepack"));
    let plain = |names: Vec<String>| {
        Vec::from_iter(names.iter().map(|it| it.replace('_', "").to_lowercase()))
    };
    for name in runtime.all(r"record (\w+)\(") {
        if !["Reference", "Origin", "RecordType"].contains(&&*name) {
            assert_eq!(
                plain(compiler.fields(&name)),
                plain(runtime.parameters(&name))
            );
        }
    }
    for (ours, theirs) in [
        ("Role", "Role"),
        ("Reason", "Reason"),
        ("Reference", "ReferenceKind"),
    ] {
        assert_eq!(compiler.members(ours), runtime.members(theirs));
    }

    let kinds = runtime.members("Kind");
    for kind in compiler.members("Mutable") {
        assert!(kinds.contains(&kind), "{kind}");
    }
    // The report rewords some of the kinds, which reach it in lower case.
    let (kinds, reworded) = (
        plain(kinds),
        compiler.only(r"(?s)match detail.as_str\(\) \{(.*?)\}"),
    );
    for kind in reworded.all(r#""(\w+)" =>"#) {
        assert!(kinds.contains(&kind), "{kind}");
    }
}

#[test]
fn constants_have_the_same_values() {
    let (compiler, runtime) = (Code::rust(""), Code::csharp(""));
    for (ours, theirs) in [
        ("MAX_EXACT_EXPONENT", "GreatestExactExponent"),
        ("NOT_FINITE", "NotFinite"),
        ("OVERTIME_EXIT_CODE", "OvertimeExitCode"),
        ("PLACEHOLDER_MARK", "PlaceholderMark"),
        ("TIMEOUT_EXIT_CODE", "TimeoutExitCode"),
        ("UNCAUGHT_ERROR", "UncaughtError"),
    ] {
        assert_eq!(compiler.constant(ours), runtime.constant(theirs), "{ours}");
    }
}

#[test]
fn names_and_phrases_are_spelt_alike() {
    let (compiler, runtime) = (Code::rust(""), Code::csharp(""));
    let (ours, theirs) = (compiler.strings(), runtime.strings());

    // Settings, environment variables, resources, assemblies and namespaces.
    let names = runtime.all(r#""((?:Feersum\.|FEERSUM_)[\w.]+)""#);
    let others = [
        "feersum-compiler",
        "plan.json",
        "<stamp>",
        "Nongenerative",
        "tail call",
    ];
    for name in names.iter().map(String::as_str).chain(others) {
        assert!(ours.contains(name) && theirs.contains(name), "{name}");
    }

    for phrase in [
        "feersum.sites.1.",
        ".eval.json",
        "before its definition",
        "least",
    ] {
        let has_it = |strings: &BTreeSet<String>| strings.iter().any(|it| it.contains(phrase));
        assert!(has_it(&ours) && has_it(&theirs), "{phrase}");
    }
}

#[test]
fn a_procedure_has_an_entry_for_each_count_of_direct_arguments() {
    let most: usize = Code::rust("")
        .constant("MOST_DIRECT_ARGUMENTS")
        .parse()
        .unwrap();
    let methods = clr::runtime().class("Procedure").methods.iter();
    let counts = methods.filter_map(|it| it.name.strip_prefix("Call")?.parse().ok());
    assert_eq!(counts.collect::<Vec<usize>>(), Vec::from_iter(0..=most));
}

/// Otherwise a wrong name would show only in a program that needs that member.
#[test]
fn the_runtime_has_each_member_that_the_compiler_names() {
    let (compiler, runtime) = (Code::rust(""), clr::runtime());
    let in_calls = compiler.groups(r#"runtime[\w().]*\(\s*("\w+"|[A-Z_]+),\s*"([\w.]+)""#);
    let in_tables = compiler.groups(r#"\(("Frame\w+"), "(\w+)"\)"#);
    for [class, member] in in_calls.into_iter().chain(in_tables) {
        let class = match class.starts_with('"') {
            true => class,
            false => compiler.constant(&class),
        };
        let found = runtime.class(class.trim_matches('"'));
        let mut names =
            (found.methods.iter().map(|it| it.name)).chain(found.fields.iter().map(|it| it.name));
        assert!(names.any(|name| name == member), "{class} has no {member}");
    }
    for class in compiler.all(r#"Type::Runtime\("(\w+)"\)"#) {
        runtime.class(&class);
    }
}

#[test]
fn the_standard_libraries_have_each_procedure_that_prepacking_names() {
    let defined = Code::scheme().all(r"\(define(?:-traversal)? \(?([^\s()]+)");
    for list in ["GUARDS", "BORROWERS"] {
        for name in Code::rust("prepack")
            .only(&format!("const {list}: ([^;]*)"))
            .strings()
        {
            assert!(defined.contains(&name), "{name}");
        }
    }
}

/// The message and the backtrace need every column of the table of sites, and of that of calls.
#[test]
fn the_runtime_reads_the_site_table_as_it_was_written() {
    let body = "(define-record-type point (make-point x) point? (x point-x))
(define (inner p) (+ 1 (point-x p)))
(define (outer p) (+ 1 (inner p)))
(define later outer)
(set! later outer)
(write (later 'other))";
    let outcome = Project::with(&[("main.scm", &program("", body))]).run("feersum run main.scm");
    insta::assert_snapshot!(outcome.exits_with(70).stderr);
}

/// The compiler lists a type's exports from metadata, and the runtime finds them by reflection.
#[test]
fn members_of_dotnet_types_have_the_same_names() {
    let types = [
        "System.AppDomain",
        "System.Collections.IList",
        "System.DayOfWeek",
        "System.EventHandler",
        "System.IO.Stream",
        "System.Int32[]",
        "System.Math",
        "System.Numerics.Vector2",
        "System.Text.StringBuilder",
    ];
    let (catalog, mut exports) = (Catalog::new(&make::FRAMEWORK), String::new());
    for name in types {
        let library = match name.strip_suffix("[]") {
            Some(item) => LibraryName::new(["clr", "System.Array", item]),
            None => LibraryName::new(["clr", name]),
        };
        let found = catalog.type_of(&library).unwrap();
        let mut names = catalog.exports_of(&found);
        // The compiler gives this one its meaning.
        names.remove(TYPE_EXPORT);
        writeln!(
            exports,
            "{name} {}",
            Vec::from_iter(names.iter().map(|it| &**it)).join(" ")
        )
        .unwrap();
    }

    let project = Project::with(&[]);
    project.write("out/Feersum.Runtime.dll", runtime_lib::RUNTIME_IMAGE);
    project.compile_csharp(include_str!("MemberNames.cs"), "out");
    Outcome::of(project.command("dotnet out/host.dll"), &exports).prints("");
}
