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
