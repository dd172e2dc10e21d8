//! Strong names, and symbols that are in the assembly.

use super::EXE;
use crate::support::machine::{Machine, assert_logs};
use crate::support::{library, program};

fn signed_with(key: &str) -> String {
    format!(
        "<SignAssembly>true</SignAssembly><AssemblyOriginatorKeyFile>../{key}</AssemblyOriginatorKeyFile>
         <DebugType>embedded</DebugType>"
    )
}

#[test]
fn assemblies_are_signed_as_csharp_signs_them_and_hold_their_symbols() {
    let machine = Machine::with_sdk();
    let files = &machine.files;
    files.write("tool/.keep", "");
    files.compile_csharp(include_str!("StrongNames.cs"), "tool");
    machine.run("dotnet tool/host.dll keys").succeeds();

    let (pair, public) = (signed_with("pair.snk"), signed_with("public.snk"));
    machine.project("Full", &pair, "");
    let trace = "(define (trace) (list (ToString (new #t))))";
    let imports = "(only (clr System.Diagnostics.StackTrace) new ToString)";
    files.write("Full/full.sld", library("full", imports, "trace", trace));
    machine.project("Late", &format!("{public}<DelaySign>true</DelaySign>"), "");
    files.write(
        "Late/late.sld",
        library("late", "", "two", "(define (two) 2)"),
    );
    let to_full = r#"<ProjectReference Include="../Full/Full.scmproj" />"#;
    let class = "public static class Cs { public static object Trace() => Full.Trace(); }";
    machine.csharp_project("Cs", &pair, to_full, class);
    let to_others = r#"<ProjectReference Include="../Cs/Cs.csproj;../Late/Late.scmproj" />"#;
    machine.project(
        "app",
        &format!("{EXE}{public}<PublicSign>true</PublicSign>"),
        to_others,
    );
    let main = program(
        "(late) (only (clr Cs) Trace)",
        "(display (list (two) (Trace)))",
    );
    files.write("app/main.scm", main);
    assert_logs(&machine.run("dotnet build app").succeeds(), " 0 Warning(s)");

    let built = |name| format!("app/bin/Debug/net10.0/{name}");
    let assemblies = ["Full.dll", "Cs.dll", "Late.dll", "app.dll"].map(built);
    let described = machine.run(&format!("dotnet tool/host.dll {}", assemblies.join(" ")));
    insta::assert_snapshot!(described.succeeds().stdout, @r"
    Full.dll: key True, flag True, signature True, tokens []
    Cs.dll: key True, flag True, signature True, tokens [Full]
    Late.dll: key True, flag False, signature False, tokens []
    app.dll: key True, flag True, signature False, tokens [Cs Late]
    ");
    assert!(!files.path(&built("Full.pdb")).exists());
    let run = machine.run(&format!("dotnet {}", built("app.dll")));
    assert_logs(&run.succeeds(), "full.sld:line 5");

    let mut altered = files.read(&built("Full.dll"));
    altered[0x210] ^= 1;
    files.write("Full.dll", altered);
    let refused = files.run("feersum check Late/late.sld -r Full.dll");
    refused.exits_with(1).reports("cannot use Full.dll");

    let unsigned = machine.run("dotnet build Late --no-restore -p:DelaySign=false");
    assert_logs(&unsigned.exits_with(1), "public.snk: it has no private key");
}
