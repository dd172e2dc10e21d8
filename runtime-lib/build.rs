//! Compiles the runtime and the engine, and lists the sources of the standard libraries.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    reason = "a build script does I/O"
)]

use dotnet::build_script::{self, References};

fn main() {
    println!("cargo::rerun-if-changed=.");
    build_script::run(|script| {
        let runtime = script.compile_csharp("Feersum.Runtime", References::Framework(&[]))?;
        script.compile_csharp("Feersum.Hosting", References::Framework(&[runtime]))?;
        script.embed("scheme", &["sld", "scm"], "standard_sources.rs")
    });
}
