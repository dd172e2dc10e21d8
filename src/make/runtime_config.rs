//! The settings with which .NET runs a program.
//!
//! .NET code expects .NET's defaults, so a program that can reach any gets only the settings that
//! change no result.
//!
//! A program that can neither reach .NET nor start fibers gets `Feersum.OnlyScheme`, which lets the JIT
//! drop the tests for .NET's arrays and numbers, and the locks. A program with any reference never gets
//! it, because a compiled library can be replaced after the build.

use std::path::Path;

use dotnet::MAJOR_VERSION;
use serde_json::{Map, Value, json};

/// What a program can run besides Scheme.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    OnlyScheme,
    /// Only Scheme too, but on several threads.
    Fibers,
    /// Its compiled libraries have no `clr` import, but can be replaced by versions that do.
    CompiledLibraries,
    /// It or one of its libraries has a `clr` import.
    DotNet,
    /// Whatever it evaluates, with the compiler at this path.
    Evaluation(&'a Path),
    /// It is the helper that runs a build's transformers.
    Macros,
}

/// The text of `NAME.runtimeconfig.json`.
pub fn text(reach: Reach, needs_web: bool, settings: &[(String, String)]) -> String {
    let mut properties = properties(reach);
    // .NET reads every value as text.
    properties.extend(
        settings
            .iter()
            .map(|(name, value)| (name.clone(), json!(value))),
    );
    // ASP.NET Core brings .NET with it.
    let framework = match needs_web {
        true => "Microsoft.AspNetCore.App",
        false => "Microsoft.NETCore.App",
    };
    let configuration = json!({
        "runtimeOptions": {
            "tfm": format!("net{MAJOR_VERSION}.0"),
            "framework": {
                "name": framework,
                "version": format!("{MAJOR_VERSION}.0.0"),
            },
            // Use a later .NET if it is the only one.
            "rollForward": "Major",
            "configProperties": properties,
        },
    });
    format!("{configuration:#}\n")
}

fn properties(reach: Reach) -> Map<String, Value> {
    let mut properties = Map::new();
    let mut set = |name: &str, value| properties.insert(name.into(), value);
    // Optimize hot procedures at once, rather than after start-up has gone quiet.
    if !matches!(reach, Reach::Macros) {
        set(
            "System.Runtime.TieredCompilation.CallCountingDelayMs",
            json!(0),
        );
    }
    match reach {
        Reach::OnlyScheme | Reach::Fibers => {
            if matches!(reach, Reach::OnlyScheme) {
                // Compiled code needn't test for .NET's arrays and numbers, or for other threads.
                set("Feersum.OnlyScheme", json!(true));
            }
            // Scheme has no use for cultures, and loading ICU is slow.
            set("System.Globalization.Invariant", json!(true));
            // Background collection costs throughput on large heaps.
            set("System.GC.Concurrent", json!(false));
            // Without locks a file is opened in fewer calls, and not truncated once it is open.
            set("System.IO.DisableFileLocking", json!(true));
        }
        Reach::CompiledLibraries => {
            set("Feersum.IcuIsOptional", json!(true));
        }
        Reach::DotNet => {}
        Reach::Macros => {
            set("System.Globalization.Invariant", json!(true));
            set("System.GC.Concurrent", json!(false));
            set("System.GC.HeapHardLimit", json!(2u64 << 30));
            // Most transformers run too briefly to repay profiling.
            set("System.Runtime.TieredPGO", json!(false));
        }
        Reach::Evaluation(compiler) => {
            set("Feersum.Compiler", compiler.to_string_lossy().into());
        }
    }
    properties
}
