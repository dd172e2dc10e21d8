//! `dotnet test`, and `feersum test` in a project.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::EXE;
use crate::support::machine::{Machine, assert_logs};
use crate::support::{Outcome, Project, library, program};

const STATS_TESTS: &str = r#"(test-group "mean"
  (test-equal "of three" 2 (mean '(1 2 3)))
  (test-equal "of <two> &\ta bit" 3/2 (begin (write-string "ran") (mean '(1 2))))
  (for-each (lambda (n) (test-eqv n (mean (list n)))) '(1 2))
  (test-expect-fail 1)
  (test-assert "of none" (mean '())))
(test-group "project"
  (test-equal "features" '(#t #t) (list (cond-expand (one #t)) (cond-expand (two #t))))
  (test-equal "package and folder" 36 (Inches (three)))
  (test-assert "resource" (GetManifestResourceStream (Load "Stats") "Stats.data.txt"))
  (test-equal "setting" "on" (GetData "Trial.Setting"))
  (test-assert "current folder" (file-exists? "data.txt"))
  (test-skip 1)
  (test-assert "later" #f))"#;

const STATS_IMPORTS: &str = "(scheme file) (srfi 64) (stats) (three) (only (clr Units) Inches)
    (only (clr System.AppContext) GetData) (only (clr System.Reflection.Assembly) Load GetManifestResourceStream)";

/// A package with one assembly to compile against, and another to run.
fn pack_units(files: &Project) {
    let mut package = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, content: &[u8]| {
        let started = package.start_file(path, SimpleFileOptions::default());
        started.expect("an entry");
        package.write_all(content).expect("room");
    };
    for (folder, body) in [("ref", "throw null"), ("lib", "12 * feet")] {
        let members =
            format!("public static int Inches(int feet) => {body}; static void Main() {{ }}");
        files.write(&format!("units/{folder}/.keep"), "");
        files.compile_csharp(
            &format!("public static class Units {{ {members} }}"),
            &format!("units/{folder}"),
        );
        let image = files.read(&format!("units/{folder}/host.dll"));
        add(&format!("{folder}/net10.0/host.dll"), &image);
    }
    let about =
        "<id>Units</id><version>1.0.0</version><authors>A</authors><description>D</description>";
    add(
        "Units.nuspec",
        format!("<package><metadata>{about}</metadata></package>").as_bytes(),
    );
    let package = package.finish().expect("an archive").into_inner();
    files.write("feed/Units.1.0.0.nupkg", package);
}

/// A library with tests of its own, a project of tests for it, and a program with none.
fn solution() -> Machine {
    let machine = Machine::with_sdk();
    let files = &machine.files;
    pack_units(files);
    let items = r#"<PackageReference Include="Units" Version="1.0.0" /><SchemeLibraryFolder Include="../vendor" />
        <EmbeddedResource Include="data.txt" />
        <RuntimeHostConfigurationOption Include="Trial.Setting" Value="on" />"#;
    machine.project(
        "Stats",
        "<DefineConstants>one, two</DefineConstants>",
        items,
    );
    files.write("Stats/data.txt", "");
    let mean = "(define (mean all) (quotient (apply + all) (length all)))";
    files.write("Stats/any-name.sld", library("stats", "", "mean", mean));
    files.write("Stats/tests/stats.scm", program(STATS_IMPORTS, STATS_TESTS));
    let three = library("three", "", "three", "(define (three) 3)");
    files.write("vendor/three.sld", three);

    let reference = r#"<ProjectReference Include="../Stats/Stats.scmproj" />"#;
    machine.project("More", "<IsTestProject>true</IsTestProject>", reference);
    let crash = r#"(test-eqv "of one" 1 (mean '(1))) (when (zero? (test-runner-skip-count (test-runner-get))) (error "too soon"))"#;
    files.write("More/crash.scm", program("(srfi 64) (stats)", crash));
    machine.project("app", EXE, "");
    files.write("app/main.scm", program("", "1"));
    let projects = ["Stats", "More", "app"]
        .map(|it| format!(r#"<Project Path="{it}/{it}.scmproj" Type="C#" />"#));
    files.write(
        "All.slnx",
        format!("<Solution>{}</Solution>", projects.concat()),
    );
    machine
}

fn count(outcome: &Outcome, text: &str) -> usize {
    outcome.stdout.matches(text).count()
}

#[test]
fn both_commands_run_the_tests_of_a_solution() {
    let machine = solution();
    let files = &machine.files;
    let all =
        machine.run("dotnet test --logger trx;LogFilePrefix=run --results-directory results -m:1");
    let all = all.exits_with(1);
    assert_logs(&all, "Failed:     1, Passed:     9, Skipped:     1");
    assert_logs(&all, "expected: 3/2");
    assert_logs(&all, "Stats/tests/stats.scm:line 5");
    assert_logs(&all, "Failed crash.runs to its end");
    assert_logs(&all, "too soon");
    assert_eq!(count(&all, "Test run for"), 2);
    let logs = files.shell("cat results/*.trx", "");
    assert_logs(&logs, "tests.stats.mean.of &lt;two&gt; &amp;");
    assert_eq!(count(&logs, "<UnitTestResult "), 13);

    let listed = machine.run("dotnet test Stats --no-build --list-tests --filter Group=mean");
    let listed = listed.succeeds();
    assert_logs(&listed, "tests.stats.mean.(test-eqv n (mean (list n))) #2");
    assert_eq!(count(&listed, "tests.stats."), 5);
    let some = machine.run(
        "dotnet test Stats --no-build --filter Name~three|none --logger console;verbosity=normal",
    );
    let some = some.succeeds();
    assert_logs(&some, "Total tests: 2\n     Passed: 2");
    assert_eq!(count(&some, "Output of"), 0);

    let own = machine.run("feersum test Stats").exits_with(1);
    assert_logs(&own, "Stats/tests/stats.scm:5:3: FAIL mean / of <two>");
    assert_logs(
        &own,
        "Total: 8 passed, 1 failed, 1 failed as expected, 1 skipped",
    );

    files.replace("More/crash.scm", r#"(error "too soon")"#, "oops");
    let broken = machine.run("dotnet test More --no-build").exits_with(1);
    assert_logs(&broken, "error SCM201: `oops` is not defined");
}
