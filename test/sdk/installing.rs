//! The ways to get Feersum, its packages and a first project.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use super::EXE;
use crate::support::machine::{Machine, assert_logs};
use crate::support::{checkout, files_under, program};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const NUGET_FOLDER: &str = "home/.nuget/NuGet/config";
const HELLO: &str = "Hello, World!\n";

#[test]
fn a_new_project_and_its_clone_run_without_asking_any_feed() {
    let feed = TcpListener::bind("127.0.0.1:0").expect("a free port");
    let address = format!("http://{}/index.json", feed.local_addr().expect("a port"));
    let (author, colleague) = (Machine::new(), Machine::new());
    author.use_only_feed(&address);
    colleague.use_only_feed(&address);

    author.run("feersum new héllo").succeeds();
    for file in ["héllo/héllo.scmproj", "héllo/main.scm"] {
        colleague.files.write(file, author.files.read(file));
    }
    author.run("dotnet run --project héllo").prints(HELLO);
    colleague.run("feersum sdk install").succeeds();
    colleague.run("dotnet run --project héllo").prints(HELLO);

    feed.set_nonblocking(true).expect("a socket");
    let request = feed.accept().map(drop).map_err(|error| error.kind());
    assert_eq!(request, Err(ErrorKind::WouldBlock));
}

/// Gives the machine a C# project and a Scheme one, `app`.
fn machine_with_two_projects() -> Machine {
    let machine = Machine::new();
    machine.csharp_project("Other", "", "", "");
    machine.project("app", EXE, "");
    machine.files.write("app/main.scm", "(display 1)");
    machine
}

#[test]
fn deleting_any_part_of_an_installation_breaks_no_other_restore() {
    let machine = machine_with_two_projects();
    let printed = machine.run("feersum sdk install").succeeds();
    let message = printed.stdout + &printed.stderr;
    let folder = machine.files.path(NUGET_FOLDER);
    assert_eq!(
        message,
        format!("Installed the SDK in {}\n", folder.display())
    );
    for part in [&format!("feersum.runtime/{VERSION}"), "feersum.sdk", ""] {
        fs::remove_dir_all(folder.join(part)).expect("a removable folder");
        machine.run("dotnet build Other --force").succeeds();
    }
    machine.run("feersum sdk install").succeeds();
    machine.run("dotnet run --project app").prints("1");
    machine.run("dotnet new scm-test -o Tests").succeeds();
}

#[test]
fn uninstalling_removes_only_what_was_installed() {
    let machine = machine_with_two_projects();
    let neighbour = format!("{NUGET_FOLDER}/mine.config");
    machine.files.write(&neighbour, "<configuration />");
    machine.run("feersum sdk install").succeeds();
    machine.run("dotnet restore Other").succeeds();
    for _ in 0..2 {
        machine.run("feersum sdk uninstall").succeeds();
    }
    let left = files_under(&machine.files.path(NUGET_FOLDER));
    assert_eq!(left, [machine.files.path(&neighbour)]);
    let templates = machine.run("dotnet new list").succeeds();
    assert!(!templates.stdout.contains("scm-console"));
    machine.run("dotnet build Other --no-restore").succeeds();
    machine.run("dotnet restore app").exits_with(1);
}

#[test]
fn an_installation_of_the_first_release_is_repaired() {
    let machine = machine_with_two_projects();
    let (files, former) = (&machine.files, "home/data/feersum/packages");
    let install_as_then = || {
        let entry = format!(
            r#"<add key="feersum" value="{}" />"#,
            files.path(former).display()
        );
        let sections = ["fallbackPackageFolders", "packageSources"];
        let sections = sections.map(|name| format!("<{name}>{entry}</{name}>"));
        let text = format!("<configuration>{}</configuration>", sections.concat());
        files.write(&format!("{NUGET_FOLDER}/feersum.config"), text);
        files.write(&format!("{former}/feersum.sdk/0.0.1/LICENSE"), "older");
    };
    let delete_former = || fs::remove_dir_all(files.path(former)).expect("a removable folder");
    for command in ["install", "uninstall"] {
        install_as_then();
        delete_former();
        let broken = machine.run("dotnet build Other").exits_with(1);
        assert_logs(&broken, "Unable to find fallback package folder");
        machine.run(&format!("feersum sdk {command}")).succeeds();
        machine.run("dotnet build Other").succeeds();
    }

    install_as_then();
    machine.run("feersum sdk install").succeeds();
    let moved = files.read(&format!("{NUGET_FOLDER}/feersum.sdk/0.0.1/LICENSE"));
    assert_eq!(moved, b"older");
    assert!(files_under(&files.path(former)).is_empty());
    delete_former();
    machine.run("dotnet run --project app").prints("1");
}

#[test]
fn new_refuses_a_folder_in_use_and_a_name_that_cannot_be_built() {
    let machine = Machine::new();
    machine.files.write("taken/main.scm", "mine");
    let taken = machine.run("feersum new taken").exits_with(1);
    taken.reports("taken already exists");
    assert_eq!(machine.files.read("taken/main.scm"), b"mine");
    let odd = machine.run("feersum new a;b").exits_with(1);
    odd.reports("cannot hold ';'");
}

#[test]
fn the_packages_work_from_a_feed() {
    let machine = Machine::new();
    machine.run("feersum sdk pack feed").succeeds();
    for line in [
        &format!("dotnet new install feed/Feersum.Templates.{VERSION}.nupkg"),
        "dotnet new scm-console -o App",
        "dotnet new scm-classlib -o MyWords",
        "dotnet new scmlib -n extra -o App",
        "dotnet new sln -n All",
        "dotnet sln add App MyWords",
        "dotnet add App reference MyWords",
        "dotnet tool install Feersum --tool-path tools",
    ] {
        machine.run(line).succeeds();
    }
    let imports = "(my-words) (prefix (extra) extra-)";
    let main = r#"(display (greeting (extra-greeting "Ada")))"#;
    machine.files.write("App/main.scm", program(imports, main));
    let built = machine.run("dotnet build All.slnx").succeeds();
    assert_logs(&built, " 0 Warning(s)");
    let run = machine.run("dotnet run --project App --no-build");
    run.prints("Hello, Hello, Ada!!");
    let tool = machine.run("env tools/feersum --version");
    tool.prints(&format!("feersum {VERSION}\n"));

    for folder in ["home/.nuget/packages", "tools/.store"] {
        let files = files_under(&machine.files.path(folder));
        let compiler = files.iter().find(|file| file.ends_with("feersum"));
        let beside = |name| fs::read_to_string(compiler.expect("a compiler").with_file_name(name));
        assert!(beside("LICENSE").is_ok_and(|text| text.contains("GNU GENERAL PUBLIC")));
        assert!(beside("NOTICE").is_ok_and(|text| text.contains(VERSION)));
    }
}

#[test]
#[ignore = "compiles Feersum twice"]
fn cargo_installs_a_working_compiler_from_git_and_from_the_crate() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("install");
    let cargo = |folder: &Path, arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).current_dir(folder);
        let status = command.env("CARGO_TARGET_DIR", &target).status();
        assert!(status.is_ok_and(|status| status.success()), "{arguments:?}");
    };
    let try_installed = |machine: &Machine, source: &[&str]| {
        let install = [&["install", "--debug", "--root", "."], source].concat();
        cargo(&machine.files.path(""), &install);
        machine.run("env bin/feersum new hello").succeeds();
        machine.run("dotnet run --project hello").prints(HELLO);
    };
    let repository = format!("file://{}", checkout().display());
    try_installed(&Machine::new(), &["--locked", "--git", &repository]);

    // The packaged crates look for each other in a registry, so each is patched in.
    let _ = fs::remove_dir_all(target.join("package"));
    cargo(checkout(), &["package", "--allow-dirty", "--no-verify"]);
    let (machine, mut patches) = (Machine::new(), String::from("[patch.crates-io]\n"));
    for file in fs::read_dir(target.join("package")).expect("the crates") {
        let file = file.expect("a crate");
        let name = file.file_name().to_string_lossy().into_owned();
        if let Some(package) = name.strip_suffix(&format!("-{VERSION}.crate")) {
            machine
                .files
                .write(&name, fs::read(file.path()).expect("a crate"));
            machine.run(&format!("tar xzf {name}")).succeeds();
            patches += &format!("{package}.path = \"{package}-{VERSION}\"\n");
        }
    }
    machine.files.write(".cargo/config.toml", patches);
    try_installed(&machine, &["--path", &format!("feersum-{VERSION}")]);
}
