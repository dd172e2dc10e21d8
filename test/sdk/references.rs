//! Projects that use other projects and packages.

use std::fs;

use serde_json::Value;

use super::EXE;
use crate::lsp::editor::Editor;
use crate::support::machine::Machine;
use crate::support::{library, program};

#[test]
fn macros_cross_project_and_package_references() {
    let machine = Machine::with_sdk();
    let files = &machine.files;
    let properties = "<Version>1.2.3</Version><IncludeSymbols>true</IncludeSymbols>
                      <SymbolPackageFormat>snupkg</SymbolPackageFormat>";
    machine.project("Twice", properties, "");
    let twice = "(define (double n) (* 2 n))
                 (define-syntax twice (syntax-rules () ((_ n) (double n))))";
    files.write("Twice/twice.sld", library("twice", "", "twice", twice));
    machine.run("dotnet pack Twice -o feed").succeeds();
    let symbols = files.read("feed/Twice.1.2.3.snupkg");
    assert!(String::from_utf8_lossy(&symbols).contains("lib/net10.0/Twice.pdb"));
    fs::remove_dir_all(files.path("Twice")).expect("a removable folder");

    let package = r#"<PackageReference Include="Twice" Version="1.2.3" />"#;
    machine.project("More", "", package);
    let more = "(define-syntax more (syntax-rules () ((_ n) (+ 1 (twice n)))))";
    files.write("More/more.sld", library("more", "(twice)", "more", more));
    let project = r#"<ProjectReference Include="../More/More.scmproj" />"#;
    machine.project("app", EXE, project);
    files.write("app/main.scm", program("(more)", "(display (more 20))"));
    let artifacts = "<ArtifactsPath>$(MSBuildThisFileDirectory)built</ArtifactsPath>";
    let shared = format!("<Project><PropertyGroup>{artifacts}</PropertyGroup></Project>");
    files.write("Directory.Build.props", shared);
    machine.run("dotnet run --project app").prints("41");
    files.replace("More/more.sld", "(+ 1", "(+ 2");
    machine
        .run("dotnet publish app -c Debug --no-restore -o out")
        .succeeds();
    for assembly in ["built/bin/app/debug/app.dll", "out/app.dll"] {
        machine.run(&format!("dotnet {assembly}")).prints("42");
    }
    assert!(files.path("out/app.pdb").exists() && files.path("out/More.pdb").exists());

    // An editor has the package from the last build, wherever that went, and the project from its sources.
    let mut editor = Editor::start(machine.files, "feersum lsp", Value::Null);
    editor.replace(
        "More/more.sld",
        "(export more)",
        "(export (rename more most))",
    );
    assert_eq!(editor.diagnostics(), ["SCM201 app/main.scm:2:more"]);
}

#[test]
fn csharp_uses_the_example_library_as_a_project_and_as_a_package() {
    let machine = Machine::with_sdk();
    machine.files.copy_example("solution", "shapes");
    let expected = "The area is 12.57\nScheme says: a radius cannot be negative -1\n";
    machine.run("dotnet build shapes/Shapes.slnx").succeeds();
    let run = "dotnet run --project shapes/App";
    machine.run(&format!("{run} --no-build")).prints(expected);

    machine
        .run("dotnet pack shapes/Geometry --no-restore -o feed")
        .succeeds();
    machine.files.replace(
        "shapes/App/App.csproj",
        r#"ProjectReference Include="../Geometry/Geometry.scmproj""#,
        r#"PackageReference Include="Geometry" Version="1.0.0""#,
    );
    fs::remove_dir_all(machine.files.path("shapes/App/bin")).expect("a removable folder");
    machine.run(run).prints(expected);
}

#[test]
fn csharp_uses_a_package_that_imports_a_srfi() {
    let machine = Machine::with_sdk();
    let files = &machine.files;
    machine.project("Runs", "", "");
    let upto = "(define (upto n) (apply iota (list n)))";
    files.write("Runs/runs.sld", library("runs", "(srfi 1)", "upto", upto));
    machine.run("dotnet pack Runs -o feed").succeeds();

    let package = r#"<PackageReference Include="Runs" Version="1.0.0" />"#;
    machine.csharp_project("App", EXE, package, "System.Console.Write(Runs.Upto(3));");
    machine.run("dotnet run --project App").prints("(0 1 2)");
}

#[test]
fn scheme_uses_a_csharp_library_as_a_project_and_as_a_package() {
    let machine = Machine::with_sdk();
    let files = &machine.files;
    let class = "public static class Units { public static int Inches(int feet) => 12 * feet; }";
    machine.csharp_project("Units", "", "", class);
    files.write(
        "app/main.scm",
        program("(clr Units)", "(display (Inches 3))"),
    );
    let run_with = |reference| {
        machine.project("app", EXE, reference);
        machine.run("dotnet run --project app").prints("36");
    };
    run_with(r#"<ProjectReference Include="../Units/Units.csproj" />"#);

    machine
        .run("dotnet pack Units -c Debug --no-build -o feed")
        .succeeds();
    for folder in ["Units", "app/bin"] {
        fs::remove_dir_all(files.path(folder)).expect("a removable folder");
    }
    run_with(r#"<PackageReference Include="Units" Version="1.0.0" />"#);
}
