//! C# applications that run Scheme in an `Engine`.

use crate::documentation::{fenced_blocks, output_in_comments};
use crate::support::machine::Machine;
use crate::support::{Outcome, Project, library};

pub const HOSTING_IMAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/Feersum.Hosting.dll"));

#[test]
fn engines_keep_to_their_permissions_and_limits() {
    let including = |name, path| {
        format!(
            "(define-library ({name}) (export tool) (import (scheme base)) (include \"{path}\"))"
        )
    };
    let project = Project::with(&[
        ("rules.sld", include_str!("hosting/rules.sld")),
        ("lib/tools.sld", &including("tools", "tool.scm")),
        ("lib/tool.scm", "(define tool 'included)"),
        ("lib/nosy.sld", &including("nosy", "../secret.scm")),
    ]);
    project.run("feersum build rules.sld").succeeds();
    project.write(
        "clock.sld",
        library("clock", "(clr System.TimeSpan)", "MinutesPerHour", ""),
    );
    project
        .run("feersum build clock.sld -o clock/clock.dll")
        .succeeds();
    for (version, rebate) in [("one", 50), ("two", 75)] {
        let body = format!(
            "(define-override (shop rules) (rebate total) {rebate})
             (define-override (shop rules) (sum . numbers) 0)"
        );
        let patch = library("patch", "(feersum builtin overrides)", "", &body);
        project.write("patch.sld", patch);
        let build = format!("feersum build patch.sld -o {version}/patch.dll");
        project.run(&build).succeeds();
    }

    project.write("bin/Feersum.Hosting.dll", HOSTING_IMAGE);
    let source = [
        include_str!("hosting/Checks.cs"),
        include_str!("hosting/Use.cs"),
        include_str!("hosting/Sandbox.cs"),
        include_str!("hosting/Limits.cs"),
        include_str!("hosting/Interop.cs"),
    ];
    project.compile_csharp(&source.concat(), "bin");
    let groups = "Use Overrides Isolation Interop Sandbox Stopping Limits LongIntegers";
    project
        .run(&format!("dotnet bin/host.dll {groups}"))
        .prints("");
}

#[test]
#[cfg(unix)]
fn the_manual_s_examples_print_what_their_comments_say() {
    let blocks = |wanted| -> Vec<_> {
        let all = fenced_blocks(include_str!("../docs/embedding.md"));
        all.filter_map(|(language, text)| (language == wanted).then_some(text))
            .collect()
    };
    let till = include_str!("../examples/pricing/Till/Till.csproj");
    assert!(till.contains(blocks("xml")[0].trim()));

    let (libraries, source) = (blocks("scheme"), blocks("csharp").concat());
    let project = Project::with(&[
        ("shipping.sld", libraries[0]),
        ("surcharge.sld", libraries[1]),
    ]);
    let commands = blocks("console").concat();
    for line in commands.lines().filter_map(|line| line.strip_prefix("$ ")) {
        project.run(line).succeeds();
    }
    project.write("bin/Feersum.Hosting.dll", HOSTING_IMAGE);
    project.compile_csharp(&source, "bin");
    let compiler = project.path("bin/feersum-compiler");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_feersum"), compiler).expect("a link");
    project
        .run("dotnet bin/host.dll")
        .prints(&output_in_comments(&source));
}

#[test]
fn the_example_till_has_its_rules_replaced_while_it_runs() {
    let machine = Machine::with_sdk();
    machine.files.copy_example("pricing", ".");
    machine.run("dotnet publish Till -o out").succeeds();
    assert!(machine.files.path("out/feersum-compiler.LICENSE").exists());
    let patch = "feersum build patches/inflation.sld -o inflation/patch.dll";
    machine.run(patch).succeeds();
    let dialogue = [
        ("12 tea", "12 tea: 37.80"),
        ("1 cake", "Refused: we don't sell \"cake\""),
        ("patch patches/sale.scm", "Applied patches/sale.scm"),
        ("12 tea", "12 tea: 21.00"),
        ("10 coffee", "10 coffee: 37.80"),
        ("patch inflation/patch.dll", "Applied inflation/patch.dll"),
        ("12 tea", "12 tea: 25.20"),
        ("patch patches/runaway.scm", "Applied patches/runaway.scm"),
        (
            "12 tea",
            "Refused: The script recursed more than 10000 calls deep.",
        ),
        ("restore", "Restored the rules"),
        ("12 tea", "12 tea: 37.80"),
    ];
    let typed = dialogue.map(|(line, _)| format!("{line}\n")).concat();
    let answers = dialogue.map(|(_, line)| format!("{line}\n")).concat();
    Outcome::of(machine.command("dotnet out/Till.dll"), &typed).prints(&answers);
}
