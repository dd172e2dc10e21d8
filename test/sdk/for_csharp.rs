//! What a Scheme project gives the C# projects that reference it.

use std::fs;

use super::EXE;
use crate::support::library;
use crate::support::machine::Machine;

#[test]
fn csharp_gets_comments_and_is_not_compiled_again_for_a_new_body() {
    let machine = Machine::with_sdk();
    let files = &machine.files;
    let documented = "<GenerateDocumentationFile>true</GenerateDocumentationFile>";
    machine.project("Rates", documented, "");
    let body = "\n;; What a parcel costs.\n(define (rate) 1)";
    files.write(
        "Rates/rates.sld",
        library("rates", "(srfi 1)", "rate", body),
    );
    let reference = r#"<ProjectReference Include="../Rates/Rates.scmproj" />"#;
    machine.csharp_project("App", EXE, reference, "System.Console.Write(Rates.Rate());");
    let compiled_at = || {
        let assembly = fs::metadata(files.path("App/obj/Debug/net10.0/App.dll"));
        assembly.and_then(|it| it.modified()).expect("an assembly")
    };
    machine.run("dotnet run --project App").prints("1");
    let first = compiled_at();

    files.replace("Rates/rates.sld", "(rate) 1", "(rate) (last (iota 3))");
    files.replace("Rates/rates.sld", "parcel", "letter");
    let again = machine.run("dotnet build App --no-restore").succeeds();
    assert!(!again.stdout.contains("MVID"), "{}", again.stdout);
    machine
        .run("dotnet App/bin/Debug/net10.0/App.dll")
        .prints("2");
    assert_eq!(compiled_at(), first);
    let comments = files.read("App/bin/Debug/net10.0/Rates.xml");
    assert!(String::from_utf8_lossy(&comments).contains("<summary>What a letter costs.</summary>"));
}
