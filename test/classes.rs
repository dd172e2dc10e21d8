//! Classes that Scheme defines, as C#, other assemblies and the REPL see them.

use crate::support::{Project, library, program};

const SHOP: &str = include_str!("classes/shop.sld");

#[test]
fn csharp_uses_and_extends_a_class() {
    let project = Project::with(&[("shop.sld", SHOP)]);
    project.run("feersum build shop.sld -O0").succeeds();
    project.compile_csharp(include_str!("classes/Caller.cs"), "bin");
    let unoptimized = project.run("dotnet bin/host.dll").succeeds();
    insta::assert_snapshot!(unoptimized.stdout);

    let divided = "FEERSUM_LARGEST_UNIT=40 feersum build shop.sld -O2";
    project.shell(divided, "").succeeds();
    let optimized = project.run("dotnet bin/host.dll");
    optimized.prints(&unoptimized.stdout);
}

const SALE: &str = "(define-clr-class Sale (extends Pricing)
    (override (Discount self (order Order)) System.Decimal (+ 1 (clr-base self (Discount order)))))";
const QUOTE: &str = "(display (clr-await (Pricing.Quote (Sale.new) (clr-new (Order) (Total 3)))))";

#[test]
fn a_compiled_library_s_class_is_extended_and_an_edit_reaches_its_importers() {
    let main = program(
        "(feersum builtin clr) (shop order)",
        &format!("{SALE} {QUOTE}"),
    );
    let project = Project::with(&[("shop/order.sld", SHOP), ("app/main.scm", &main)]);
    let build = "feersum build shop/order.sld -o lib/shop.dll";
    project.run(build).succeeds();
    let compiled = project.run("feersum run app/main.scm -r lib/shop.dll");
    compiled.prints("€3.0");

    project.run("feersum run app/main.scm -I .").prints("€3.0");
    project.replace("shop/order.sld", "(default 0.5)", "(default 1.5)");
    project.run("feersum run app/main.scm -I .").prints("€5.0");
}

#[test]
fn the_repl_defines_extends_and_replaces_classes() {
    let project = Project::with(&[("shop/order.sld", SHOP)]);
    let named = |name: &str| {
        format!("(define-clr-class Named (method (Name self) System.String \"{name}\"))")
    };
    let session = [
        "(import (feersum builtin clr) (shop order) (scheme eval) (scheme repl))",
        SALE,
        QUOTE,
        &named("old"),
        "(define old (Named.new))",
        "(define-clr-class Child (extends Named))",
        &named("new"),
        "(eval '(define-clr-class Noted (attribute (System.Obsolete \"gone\"))) (interaction-environment))",
        "(display (list (Named.Name (Named.new)) (Child.Name (Child.new)) (Named.is? old)
                        (clr-send Noted (GetCustomAttributes #f) (Item 0) Message)))",
    ];
    let answers = project.shell("feersum repl -I .", &session.join("\n"));
    answers.prints("€3.0(new old #f gone)");
}

#[test]
fn what_can_t_be_one_assembly_s_classes_is_refused() {
    let item = |name| {
        library(
            name,
            "(feersum builtin clr)",
            "Item",
            "(define-clr-class Item)",
        )
    };
    let early =
        "(define-clr-class Early) (define-syntax name (lambda (form) (Early.new) 1)) (name)";
    let project = Project::with(&[
        ("a.sld", &item("shop a")),
        ("b.sld", &item("shop b")),
        ("early.scm", &program("(feersum builtin clr)", early)),
    ]);
    let clash = project.run("feersum build a.sld b.sld").exits_with(1);
    clash.reports("two libraries export a class Shop.Item");
    let refused = project.run("feersum check early.scm").exits_with(1);
    refused.reports("a transformer can't use Early");
}

#[test]
fn a_library_s_body_can_wait_for_a_fiber_that_uses_its_class() {
    let body = "(define-clr-class Rate
                  (static (field Base System.Int32) (property Step System.Int32 (initial 10))
                          (method (Total) System.Int32 total)))
                (define total (join (spawn (lambda () (sleep 0.01) (+ 1 (Rate.Base) (Rate.Step))))))
                (Rate.set-Base! 5)";
    let imports = "(feersum builtin clr) (feersum builtin fibers)";
    let project = Project::with(&[("rates.sld", &library("rates", imports, "Rate", body))]);
    project.run("feersum build rates.sld").succeeds();
    let first_use =
        r#"System.Console.Write(args[0] switch { "Total" => Rate.Total(), _ => Rate.Step });"#;
    project.compile_csharp(first_use, "bin");
    project.run("dotnet bin/host.dll Total").prints("11");
    project.run("dotnet bin/host.dll Step").prints("10");
}

#[test]
fn a_private_constructor_is_not_for_another_library() {
    let closed = "(define-clr-class Closed (private (constructor (self))))";
    let main = "(define-clr-class Open (extends Closed))";
    let project = Project::with(&[
        (
            "closed.sld",
            &library("closed", "(feersum builtin clr)", "Closed", closed),
        ),
        ("main.scm", &program("(feersum builtin clr) (closed)", main)),
    ]);
    let refused = project.run("feersum check main.scm").exits_with(1);
    refused.reports("Closed has no constructor that Scheme can call");
}

#[test]
fn a_program_s_libraries_have_public_records_too() {
    let records =
        "(define-record-type <box> (make-box item price) box? (item box-item) (price box-price))
                   (clr-signature (box-price System.Object) System.Decimal)
                   (define-record-type <unused> (make-unused) unused?)
                   (define-record-type <hidden> (make-hidden name) hidden? (name hidden-name))
                   (define (hide name) (make-hidden name))";
    let exports = "<box> make-box box-item box-price make-unused hide";
    let main = r#"(define (again item)
                    (let* ((box (make-box item 1999/100)) (json (Serialize box)))
                      (display json)
                      ((clr-generic Deserialize <box>) json)))
                  (let ((box (again 2.0))) (write (list (box-item box) (box-price box) (clr-send box Price))))
                  (write (box-item (again '((name . "x")))))
                  (write (pair? (box-item (again (hide "x")))))"#;
    let imports = "(feersum builtin clr) (boxes) (only (clr System.Text.Json.JsonSerializer) Serialize Deserialize)";
    let project = Project::with(&[
        (
            "boxes.sld",
            &library("boxes", "(feersum builtin clr)", exports, records),
        ),
        ("main.scm", &program(imports, main)),
    ]);
    let expected = concat!(
        r#"{"item":2.0,"price":19.99}(2.0 1999/100 1999/100)"#,
        r#"{"item":{"name":"x"},"price":19.99}((name . "x"))"#,
        r#"{"item":{"$type":"\u003Chidden\u003E","name":"x"},"price":19.99}#f"#,
    );
    for build in [
        "feersum run -O0",
        "feersum run -O2",
        "FEERSUM_LARGEST_UNIT=10 feersum run",
    ] {
        project
            .shell(&format!("{build} main.scm"), "")
            .prints(expected);
    }
}

#[test]
fn a_library_s_reference_describes_its_classes() {
    let body = "\n;; Counts things.\n(define-clr-class Tally
                  ;; Adds some.
                  (method (Add self (count System.Int32)) System.Void #f))";
    let tally = library("tally", "(feersum builtin clr)", "Tally Tally.Add", body);
    let project = Project::with(&[("tally.sld", &tally)]);
    project.run("feersum doc tally.sld -o site").succeeds();
    let page = String::from_utf8(project.read("site/lib.tally.html")).unwrap();
    for text in [
        ".NET class",
        "Counts things.",
        "self (count System.Int32))",
        "Adds some.",
    ] {
        assert!(page.contains(text), "{text} is not in {page}");
    }
}
