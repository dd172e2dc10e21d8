//! Prepares what the executable carries besides its crates: the MSBuild task, the test adapter, the
//! sources of the packages, and its own identity.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    reason = "a build script does I/O"
)]

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

use dotnet::build_script::{self, References, files_under};

fn main() {
    for input in ["src", "sdk", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    build_script::run(|script| {
        script.compile_csharp("sdk/Feersum.Build", References::MsBuild)?;
        script.compile_csharp("sdk/Feersum.TestAdapter", References::TestPlatform)?;
        let extensions = ["props", "targets", "json", "scmproj", "sld", "scm"];
        script.embed("sdk", &extensions, "sdk_sources.rs")?;
        println!("cargo::rustc-env=FEERSUM_BUILT_FROM={}", identity()?);
        Ok(())
    });
}

/// A hash of what decides the compiler's output, by which its caches tell it from any other.
/// A packaged copy has no other crate's sources, but its lock file has their checksums.
fn identity() -> io::Result<u64> {
    let mut files = files_under(Path::new("src"), &["rs", "pest"])?;
    files.push("Cargo.lock".into());
    let mut hasher = DefaultHasher::new();
    for file in files {
        (&file, fs::read(&file)?).hash(&mut hasher);
    }
    (runtime_lib::RUNTIME_IMAGE, runtime_lib::STANDARD_SOURCES).hash(&mut hasher);
    Ok(hasher.finish())
}
