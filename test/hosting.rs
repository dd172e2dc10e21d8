//! C# applications that run Scheme in an `Engine`.

use std::fs;
use std::sync::LazyLock;

use runtime_lib::HOSTING_IMAGE;

use crate::documentation::{fenced_blocks, output_in_comments};
use crate::support::machine::Machine;
use crate::support::{Outcome, Project, files_under, library};

/// Builds `bin/host.dll` of the checks in `hosting/`, beside the libraries that they load.
fn build_host() -> Project {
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
        include_str!("hosting/Grants.cs"),
        include_str!("hosting/Scripts.cs"),
        include_str!("hosting/Async.cs"),
        include_str!("hosting/Memory.cs"),
        include_str!("hosting/Compiler.cs"),
    ];
    project.compile_csharp(&source.concat(), "bin");
    project
}

/// Runs one method of the C# class `Checks`, in a folder of its own because some of them write files.
#[track_caller]
fn assert_group_passes(group: &str) {
    // A static is never dropped, so one that held the project would leave its folder behind.
    static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
        let built = build_host();
        let root = built.path("");
        let mut files = Vec::new();
        for file in files_under(&root) {
            let relative = file.strip_prefix(&root).expect("a file of the project");
            let content = fs::read(&file).expect("a readable file");
            files.push((relative.display().to_string(), content));
        }
        files
    });
    let project = Project::with(&[]);
    for (path, content) in &*FILES {
        project.write(path, content);
    }
    let mut command = project.command(&format!("dotnet bin/host.dll {group}"));
    if group == "Memory" {
        command.env("DOTNET_GCHeapHardLimit", "0x20000000");
    }
    Outcome::of(command, "").prints("");
}

#[test]
fn an_engine_evaluates_code_and_exchanges_values_with_its_host() {
    assert_group_passes("Use");
}

#[test]
fn typed_delegates_pass_numbers_with_no_allocation() {
    assert_group_passes("Delegates");
}

#[test]
fn a_host_overrides_the_procedures_of_a_library() {
    assert_group_passes("Overrides");
}

#[test]
fn engines_are_isolated_from_each_other() {
    assert_group_passes("Isolation");
}

#[test]
fn scripts_use_dotnet_objects_through_interop() {
    assert_group_passes("Interop");
}

#[test]
fn scripts_reach_only_the_types_that_the_host_exposes() {
    assert_group_passes("Grants");
}

#[test]
fn shared_members_keep_no_engine_s_types_loaded() {
    assert_group_passes("Unloading");
}

#[test]
fn the_sandbox_refuses_what_the_host_has_not_granted() {
    assert_group_passes("Sandbox");
}

#[test]
fn stopping_a_script_ends_its_call() {
    assert_group_passes("Stopping");
}

#[test]
fn engines_keep_to_their_limits() {
    assert_group_passes("Limits");
}

#[test]
fn a_compiled_script_runs_in_any_engine_with_no_compiler() {
    assert_group_passes("Scripts");
}

#[test]
fn errors_have_their_places() {
    assert_group_passes("Places");
}

#[test]
fn async_calls_hold_no_thread_and_can_be_stopped() {
    assert_group_passes("Async");
}

#[test]
fn what_stops_a_call_stops_its_fibers() {
    assert_group_passes("Fibers");
}

#[test]
fn a_stopped_call_lets_go_of_the_hosts_work() {
    assert_group_passes("Abandonment");
}

#[test]
fn no_script_exhausts_the_host_s_memory() {
    assert_group_passes("Memory");
}

#[test]
fn a_dropped_engine_is_collected() {
    assert_group_passes("Collection");
}

#[test]
fn a_failure_that_nothing_catches_leaves_the_process_running() {
    assert_group_passes("Uncaught");
}

#[test]
#[cfg(target_os = "linux")]
fn engines_share_one_compiler_and_do_not_disturb_each_other() {
    assert_group_passes("OneCompiler");
}

#[test]
fn arithmetic_on_long_integers_is_right_in_an_engine() {
    assert_group_passes("LongIntegers");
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

#[test]
fn a_host_of_saved_scripts_ships_no_compiler() {
    let machine = Machine::with_sdk();
    let manual = include_str!("../docs/embedding.md");
    let mut xml = fenced_blocks(manual).filter(|(language, _)| *language == "xml");
    let [package, setting] = [(); 2].map(|()| xml.next().expect("two blocks").1);
    let project = |settings: &str| {
        format!(
            "<Project Sdk=\"Microsoft.NET.Sdk\"><ItemGroup>{package}</ItemGroup><PropertyGroup>{settings}
               <OutputType>Exe</OutputType><TargetFramework>net10.0</TargetFramework><NuGetAudit>false</NuGetAudit>
             </PropertyGroup></Project>"
        )
    };
    let program = r#"
        using Feersum.Hosting;
        using var engine = new Engine(new() { CompilerPath = args is ["compile"] ? "feersum" : null });
        engine.Expose<System.Version>();
        if (args is ["compile"])
        {
            const string Text = "(import (srfi 69) (only (clr System.Version) Major)) (define seen (make-hash-table))"
                + "(define (note v) (hash-table-update!/default seen v list (Major v)) (hash-table-ref seen v))";
            engine.Compile(Text).Save("saved");
        }

        engine.Run(Script.Load("saved"));
        System.Console.Write(engine.Call("note", new System.Version(7, 1)));"#;
    machine.files.write("host/host.csproj", project(setting));
    machine.files.write("host/Program.cs", program);
    machine.run("dotnet publish host -o out").succeeds();
    assert!(!machine.files.path("out/feersum-compiler").exists());
    machine.run("dotnet out/host.dll compile").prints("(7)");
    machine.run("dotnet out/host.dll").prints("(7)");
}
