//! Libraries that are built into assemblies of their own, and used without their sources.

use std::fs;

use clr::AssemblyFile;
use clr::foreign::Catalog;
use fastrand::Rng;
use ir::LibraryName;

use crate::support::{Project, library, program};

const COUNTER: &str = "
    (define-record-type ticket (make-ticket number) ticket? (number ticket-number))
    (define count 0)
    (define (step) 1)
    (define-syntax next!
      (syntax-rules () ((_) (begin (set! count (+ count (step))) (make-ticket count)))))
    (define (current) count)
    (display \"started \")";

const USE_COUNTER: &str = "(next!) (display (ticket-number (next!))) (display (current))";

fn counter() -> String {
    library("counter", "", "next! current ticket-number", COUNTER)
}

/// Builds `out/NAME.dll` from a source that is then deleted.
fn compile(project: &Project, name: &str, source: &str, options: &str) {
    project.write("sources/library.sld", source);
    let line =
        format!("feersum build sources/library.sld --outputtype Lib -o out/{name}.dll {options}");
    project.run(line.trim_end()).succeeds();
    fs::remove_dir_all(project.path("sources")).expect("a folder");
}

fn using_compiled_counter() -> Project {
    let project = Project::with(&[("main.scm", &program("(counter)", USE_COUNTER))]);
    compile(&project, "Counter", &counter(), "--assemblyversion 1.0");
    project
}

#[test]
fn macros_records_and_private_variables_work_with_no_source() {
    let project = using_compiled_counter();
    for level in ["-O0", "-O2"] {
        let outcome = project.run(&format!("feersum run main.scm -r out/Counter.dll {level}"));
        assert!(outcome.prints("started 22").compiled().is_empty());
    }
}

#[test]
fn a_new_version_works_without_rebuilding_its_users() {
    let project = using_compiled_counter();
    project
        .run("feersum build main.scm -r out/Counter.dll")
        .succeeds();
    let changed = counter().replace(
        "(define (step) 1)",
        "(define (three) (length '(a b c))) (define (step) (three))",
    );
    compile(&project, "Counter", &changed, "--assemblyversion 1.1 -O0");
    project.write("bin/Counter.dll", project.read("out/Counter.dll"));
    project.run("dotnet bin/main.dll").prints("started 66");
}

#[test]
fn a_record_type_can_be_extended_in_another_assembly_and_in_eval() {
    let body = "(define-record-type shape (fields (mutable area))
  (protocol (lambda (new) (lambda (side) (new (* side side 1.0))))))
(define-record-type mark (nongenerative mark-uid) (fields text))
(define (grow! it) (shape-area-set! it (* 2.0 (shape-area it))))";
    let main = "(define-record-type tile (parent shape) (fields colour)
  (protocol (lambda (base) (lambda (side) ((base side) 'red)))))
(define-record-type own-mark (nongenerative mark-uid) (fields text))
(define rug
  (eval '(let ()
           (define-record-type rug (parent shape) (protocol (lambda (base) (lambda () ((base 2))))))
           (make-rug))
        (environment '(scheme base) '(shapes))))
(define one (make-tile 3))
(grow! one)
(grow! rug)
(write (list (shape-area one) (tile-colour one) rug (shape-area rug) (own-mark-text (make-mark 'x))))";
    let project = Project::with(&[("main.scm", &program("(shapes) (scheme eval)", main))]);
    let shapes = library("shapes", "", "shape shape-area grow! make-mark", body);
    for options in ["", "--prepack"] {
        compile(&project, "Shapes", &shapes, options);
        let line = format!("feersum run main.scm -r out/Shapes.dll {options}");
        project
            .run(line.trim_end())
            .prints("(18.0 red #<rug> 8.0 x)");
    }
}

#[test]
fn a_quoted_record_finds_the_public_class_of_its_type() {
    let source = "(library (marks) (export make-mark mark?) (import (rnrs))
          (define-record-type mark (nongenerative)))
        (library (stamps) (export stamp) (import (rnrs) (marks))
          (define-syntax stamp (lambda (form) #`(quote #,(datum->syntax #'here (make-mark))))))";
    let main = program("(marks) (stamps)", "(write (mark? (stamp)))");
    let project = Project::with(&[("main.scm", &main)]);
    compile(&project, "Marks", source, "");
    (project.run("feersum run main.scm -r out/Marks.dll")).prints("#t");
}

#[test]
fn a_changed_reference_is_seen() {
    let project = using_compiled_counter();
    project
        .run("feersum run main.scm -r out/Counter.dll")
        .prints("started 22");
    compile(
        &project,
        "Counter",
        &counter().replace("(make-ticket count)", "(make-ticket 0)"),
        "",
    );
    project
        .run("feersum run main.scm -r out/Counter.dll")
        .prints("started 02");
}

#[test]
fn what_a_reference_needs_is_copied_and_shared() {
    let project = using_compiled_counter();
    let user = library("user", "(counter)", "use!", "(define (use!) (next!))");
    compile(&project, "User", &user, "-r out/Counter.dll");
    project.write(
        "main.scm",
        program("(user) (counter)", &format!("(use!) {USE_COUNTER}")),
    );
    project
        .run("feersum build main.scm -r out/User.dll")
        .succeeds();
    project.run("dotnet bin/main.dll").prints("started 33");

    fs::remove_file(project.path("out/Counter.dll")).unwrap();
    project.write("main.scm", program("(user)", "(use!)"));
    let outcome = project.run("feersum build main.scm -r out/User.dll");
    outcome
        .exits_with(1)
        .reports("cannot find library (counter), which");
}

#[test]
fn a_reference_is_preferred_to_a_source_that_is_merely_nearby() {
    let project = using_compiled_counter();
    project.write("counter.sld", "(not even a library");
    project
        .run("feersum run main.scm -r out/Counter.dll")
        .prints("started 22");
}

#[test]
fn a_library_that_would_be_linked_twice_is_an_error() {
    let project = using_compiled_counter();
    project.write("counter.sld", counter());
    compile(
        &project,
        "Both",
        &library("user", "(counter)", "", ""),
        "-I .",
    );
    for line in [
        "feersum build main.scm counter.sld -r out/Counter.dll",
        "feersum build main.scm -r out/Counter.dll -r out/Both.dll",
    ] {
        project
            .run(line)
            .exits_with(1)
            .reports("(counter) would be linked twice")
            .reports("Counter.dll");
    }
}

#[test]
fn externs_of_another_version_or_with_damage_are_refused() {
    let project = using_compiled_counter();
    let image = project.read("out/Counter.dll");
    let manifest = clr::resources::read(&image, "Feersum.Externs").unwrap();
    assert_eq!(manifest.name.version, [1, 0, 0, 0]);
    let resource = manifest.resource.unwrap();
    let start = image
        .windows(resource.len())
        .position(|bytes| bytes == resource)
        .unwrap();
    for (offset, complaint) in [
        (0, "format version"),
        (4, "format version"),
        (50, "damaged"),
    ] {
        let mut changed = image.clone();
        changed[start + offset] ^= 0x40;
        project.write("out/Counter.dll", changed);
        let outcome = project.run("feersum build main.scm -r out/Counter.dll");
        outcome.exits_with(1).reports("SCM408").reports(complaint);
    }
}

#[test]
fn a_reference_that_is_no_assembly_is_an_error() {
    let project = using_compiled_counter();
    project.write("cut.dll", &project.read("out/Counter.dll")[..700]);
    for (reference, code) in [
        ("main.scm", "SCM407"),
        ("cut.dll", "SCM407"),
        ("absent.dll", "SCM401"),
    ] {
        let outcome = project.run(&format!("feersum build main.scm -r {reference}"));
        assert!(
            outcome
                .exits_with(1)
                .stderr
                .starts_with(&format!("error[{code}]"))
        );
    }
}

/// Where the fields are that Authenticode changes.
fn checksum_and_certificate(image: &[u8]) -> (usize, usize) {
    let headers = usize::from(image[0x3C]);
    (headers + 88, headers + 152)
}

#[test]
fn a_changed_byte_or_a_missing_end_is_refused() {
    let project = using_compiled_counter();
    refuses_damage_to(&project, &project.read("out/Counter.dll"), b"Counter.pdb");
    let released = include_bytes!("released/0.1.0/Shipping.dll");
    refuses_damage_to(&project, released, b"Shipping.pdb");
}

fn refuses_damage_to(project: &Project, image: &[u8], pdb_name: &[u8]) {
    // Nothing that runs depends on these.
    let (checksum, _) = checksum_and_certificate(image);
    let pdb = image.windows(pdb_name.len()).rposition(|it| it == pdb_name);
    let pdb = pdb.map_or(0..0, |start| start..start + pdb_name.len() + 1);
    let unused = [checksum..checksum + 4, pdb];

    let mut random = Rng::with_seed(1);
    let mut line = String::from("feersum check main.scm");
    let mut places: Vec<_> = (0..image.len()).collect();
    places.retain(|it| !unused.iter().any(|range| range.contains(it)));
    random.shuffle(&mut places);
    places.truncate(800);
    for &place in &places {
        let mut damaged = image.to_vec();
        match random.u8(..8) {
            0 => damaged.truncate(place),
            _ => damaged[place] ^= random.u8(1..),
        }
        project.write(&format!("{place}.dll"), damaged);
        line += &format!(" -r {place}.dll");
    }
    let errors = project.run(&line).exits_with(1).stderr;
    for place in places {
        let start = format!("cannot use {place}.dll: it");
        assert!(errors.contains(&start), "{place} was not refused");
    }
}

#[test]
fn a_signed_library_works_and_is_still_checked() {
    let project = using_compiled_counter();
    let mut image = project.read("out/Counter.dll");
    let (checksum, certificate) = checksum_and_certificate(&image);
    let end = image.len() as u32;
    for (field, value) in [(checksum, 12345), (certificate, end), (certificate + 4, 16)] {
        image[field..][..4].copy_from_slice(&value.to_le_bytes());
    }
    image.extend(*b"\x10\0\0\0\0\x02\x02\0unsigned");
    project.write("out/Counter.dll", &image);
    let line = "feersum run main.scm -r out/Counter.dll";
    project.run(line).prints("started 22");

    image[0x210] ^= 1;
    project.write("out/Counter.dll", &image);
    (project.run(line).exits_with(1)).reports("out/Counter.dll: it is damaged");
}

#[test]
fn what_is_found_beside_a_reference_must_be_the_assembly_that_it_needs() {
    let project = using_compiled_counter();
    let user = library("user", "(counter)", "use!", "(define (use!) (next!))");
    compile(&project, "User", &user, "-r out/Counter.dll");
    project.write("main.scm", program("(user)", "(use!)"));
    let mut changed = project.read("out/Counter.dll");
    changed[0x210] ^= 1;
    for (content, reason) in [
        (changed, "it is damaged"),
        (
            project.read("out/User.dll"),
            "it is the assembly User, and not Counter",
        ),
        (Vec::new(), "it is not a .NET assembly"),
    ] {
        project.write("out/Counter.dll", content);
        let outcome = project.run("feersum build main.scm -r out/User.dll");
        (outcome.exits_with(1)).reports(&format!("out/Counter.dll: {reason}"));
    }
}

const CSHARP: &str = "
    using System.Collections.Generic;
    public interface IFigure<T> : IEnumerable<KeyValuePair<T, T>> { T Area { get; } }
    public class Base<T> { public T Item; public virtual void Put(ref T item, params int[] rest) { } }
    public class Shape<T> : Base<KeyValuePair<T, T>> {
        public const long Sides = 4;
        public enum Kind { Round, Flat }
        public Dictionary<string, List<T>> Find(int[,] grid, Kind kind = Kind.Flat) => null;
    }
    static class Program { static void Main() { } }";

/// There is no checksum to show every change, but whatever passes can be read.
#[test]
fn a_damaged_assembly_of_types_is_refused_or_read() {
    let project = Project::with(&[("out/empty", "")]);
    project.compile_csharp(CSHARP, "out");
    let image = project.read("out/host.dll");
    let members = |image: &[u8]| {
        AssemblyFile::open(image).ok()?.validate().ok()?;
        let mut catalog = Catalog::new(&make::FRAMEWORK);
        catalog.add_reference(clr::foreign::Reference::new("host", image.into()));
        let is_there = |name| image.windows(8).any(|it| it == name);
        // To explain a missing type is slow.
        let found = is_there(b"\0Shape`1")
            .then(|| catalog.type_of(&LibraryName::new(["clr", "Shape", "System.Int32"])));
        let Some(Ok(shape)) = found else {
            return Some(Vec::new());
        };
        let mut names = Vec::from_iter(catalog.exports_of(&shape));
        names.retain(|it| catalog.member(&shape, it).is_some());
        Some(names)
    };
    let sound = members(&image).unwrap();
    for member in ["Find", "Put", "Sides"] {
        assert!(sound.iter().any(|it| it.ends_with(member)), "{sound:?}");
    }

    let metadata = image.windows(4).position(|it| it == b"BSJB").unwrap();
    let (mut random, mut refused) = (Rng::with_seed(2), 0);
    for _ in 0..1500 {
        let (mut damaged, place) = (image.clone(), metadata + random.usize(..2000));
        damaged[place] = [0, 0xDF, 0xFF, random.u8(..)][random.usize(..4)];
        refused += usize::from(members(&damaged).is_none());
        assert_eq!(members(&image[..place]), None);
    }
    assert!(refused > 500, "{refused}");
}

#[test]
fn a_result_of_a_type_parameter_that_is_not_there_is_left_to_the_runtime() {
    let main = program("(prefix (clr Maker) maker.)", "(maker.Make 1 2)");
    let project = Project::with(&[("main.scm", &main), ("out/empty", "")]);
    let maker = "public class Maker { public static Maker Make(long a, short b) => null; static void Main() { } }";
    project.compile_csharp(maker, "out");
    let mut image = project.read("out/host.dll");
    let (signature, variable) = (b"\x00\x02\x12\x08\x0A\x06", 0x13);
    let start = image.windows(6).position(|it| it == signature).unwrap();
    image[start + 2] = variable;
    project.write("out/host.dll", image);
    (project.run("feersum build main.scm -r out/host.dll")).succeeds();
}
