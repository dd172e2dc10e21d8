//! Prepares what the compiler carries inside itself: the C# runtime, the engine and the MSBuild
//! task, compiled, and the sources of the standard libraries and of the packages.

#[path = "src/dotnet.rs"]
#[expect(dead_code, reason = "only the compiler itself looks for a runtime")]
mod dotnet;

use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use dotnet::{Component, Installation};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    for input in ["src", "runtime-lib", "sdk", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    if let Err(error) = prepare() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

fn prepare() -> Result<()> {
    let output = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let checkout = env::current_dir()?;
    let (runtime, sdk) = (checkout.join("runtime-lib"), checkout.join("sdk"));

    let installation = Installation::with(Component::Sdk)?;
    let folder_of = |component| {
        let missing = || format!("{} has no {component:?}", installation.root.display());
        installation.newest(component).ok_or_else(missing)
    };
    let csharp = CSharpCompiler {
        dotnet: installation.command(),
        sdk: folder_of(Component::Sdk)?,
        output: &output,
    };
    let framework = folder_of(Component::ReferenceAssemblies)?.join("ref");
    csharp.compile(&runtime.join("Feersum.Runtime"), &framework, &[])?;
    let own = [output.join("Feersum.Runtime.dll")];
    csharp.compile(&runtime.join("Feersum.Hosting"), &framework, &own)?;
    // These are .NET Standard's and MSBuild's, so the task loads in any MSBuild.
    csharp.compile(&sdk.join("Feersum.Build"), &csharp.sdk.join("ref"), &[])?;

    let standard_sources = embed(&runtime.join("scheme"), &["sld", "scm"])?;
    fs::write(output.join("standard_sources.rs"), standard_sources)?;
    let sdk_sources = embed(&sdk, &["props", "targets", "json", "scmproj", "sld", "scm"])?;
    fs::write(output.join("sdk_sources.rs"), sdk_sources)?;

    println!("cargo::rustc-env=FEERSUM_BUILT_FROM={}", identity(&own[0])?);
    Ok(())
}

/// A hash of what decides the compiler's output, by which its caches tell it from any other.
fn identity(runtime: &Path) -> io::Result<u64> {
    let mut files = files_under(Path::new("src"), &["rs", "pest"])?;
    files.extend(files_under(
        Path::new("runtime-lib"),
        &["sld", "scm", "txt"],
    )?);
    files.push("Cargo.lock".into());
    let mut hasher = DefaultHasher::new();
    for file in files {
        (&file, fs::read(&file)?).hash(&mut hasher);
    }
    fs::read(runtime)?.hash(&mut hasher);
    Ok(hasher.finish())
}

/// Calling it directly is several times quicker than `dotnet build`.
struct CSharpCompiler<'a> {
    dotnet: PathBuf,
    sdk: PathBuf,
    output: &'a Path,
}

impl CSharpCompiler<'_> {
    /// Makes an assembly named after the folder `project`, with its text files as resources.
    /// It refers to those in `reference_folder`, and to our `own`.
    fn compile(&self, project: &Path, reference_folder: &Path, own: &[PathBuf]) -> Result<()> {
        let name = project.file_name().unwrap_or_default().display();
        let mut sources = files_under(project, &["cs"])?;
        sources.push(self.write_version_source()?);

        let mut options = String::from("-nologo -optimize -unsafe -nullable:enable -deterministic");
        writeln!(options, " -target:library -out:{name}.dll")?;
        for reference in files_under(reference_folder, &["dll"])?.iter().chain(own) {
            writeln!(options, "-reference:\"{}\"", reference.display())?;
        }
        let mut inputs = DefaultHasher::new();
        for assembly in own {
            fs::read(assembly)?.hash(&mut inputs);
        }
        for source in &sources {
            writeln!(options, "\"{}\"", source.display())?;
            fs::read(source)?.hash(&mut inputs);
        }
        for resource in files_under(project, &["txt"])? {
            writeln!(options, "-resource:\"{}\"", resource.display())?;
            fs::read(resource)?.hash(&mut inputs);
        }
        options.hash(&mut inputs);

        // An edit to a standard library also runs this script, and shouldn't wait for C#.
        let stamp_file = self.output.join(format!("{name}.stamp"));
        let stamp = inputs.finish().to_le_bytes();
        if fs::read(&stamp_file).is_ok_and(|previous| previous == stamp) {
            return Ok(());
        }
        fs::write(&stamp_file, [])?;
        fs::write(self.output.join(format!("{name}.rsp")), options)?;
        let compiled = Command::new(&self.dotnet)
            .arg(self.sdk.join("Roslyn/bincore/csc.dll"))
            .arg(format!("@{name}.rsp"))
            .current_dir(self.output)
            .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
            .output()?;
        if !compiled.status.success() {
            let messages = [compiled.stdout, compiled.stderr].concat();
            let messages = String::from_utf8_lossy(&messages);
            return Err(format!("{name} does not compile:\n{messages}").into());
        }
        Ok(fs::write(stamp_file, stamp)?)
    }

    fn write_version_source(&self) -> Result<PathBuf> {
        let file = self.output.join("AssemblyVersion.cs");
        let version = env!("CARGO_PKG_VERSION").split(['-', '+']).next();
        let version = version.unwrap_or_default();
        let text = format!("[assembly: System.Reflection.AssemblyVersion(\"{version}\")]\n");
        fs::write(&file, text)?;
        Ok(file)
    }
}

/// A Rust expression of type `&[(&str, &str)]`: each file's path in `folder`, and its text.
fn embed(folder: &Path, extensions: &[&str]) -> Result<String> {
    let mut list = String::from("&[\n");
    for file in files_under(folder, extensions)? {
        let name = file
            .strip_prefix(folder)?
            .to_string_lossy()
            .replace('\\', "/");
        writeln!(list, "({name:?}, include_str!({file:?})),")?;
    }
    Ok(list + "]")
}

/// The files with one of `extensions`, in order, apart from what `dotnet build` generates.
fn files_under(folder: &Path, extensions: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() && !path.ends_with("obj") {
            found.extend(files_under(&path, extensions)?);
        } else if extensions
            .iter()
            .any(|wanted| path.extension() == Some(wanted.as_ref()))
        {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}
