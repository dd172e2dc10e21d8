//! What the build scripts share: compiling C#, and embedding folders of text.

use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use crate::installation::{Component, Installation};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Runs a build script's work, and reports its failure to Cargo.
pub fn run(work: impl FnOnce(&Script) -> Result<()>) {
    if let Err(error) = Script::start().and_then(|script| work(&script)) {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

/// Folders are given from the package's own, and what is made goes in `OUT_DIR`.
pub struct Script {
    package: PathBuf,
    output: PathBuf,
    installation: Installation,
}

/// What a C# project is compiled against.
pub enum References<'a> {
    /// .NET, and these assemblies of our own.
    Framework(&'a [PathBuf]),
    /// .NET Standard and MSBuild, so that a task loads in any MSBuild.
    MsBuild,
    /// .NET, and what `dotnet test` asks of an adapter.
    TestPlatform,
}

impl Script {
    fn start() -> Result<Script> {
        Ok(Script {
            package: env::current_dir()?,
            output: env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?.into(),
            installation: Installation::with(Component::Sdk)?,
        })
    }

    /// Makes an assembly named after the folder `project`, with its text files as resources.
    /// Calling the C# compiler directly is several times quicker than `dotnet build`.
    pub fn compile_csharp(&self, project: &str, references: References<'_>) -> Result<PathBuf> {
        let (project, sdk) = (self.package.join(project), self.folder_of(Component::Sdk)?);
        let framework = self.folder_of(Component::ReferenceAssemblies)?.join("ref");
        let test_platform = [sdk.join("Microsoft.VisualStudio.TestPlatform.ObjectModel.dll")];
        let (reference_folder, own) = match references {
            References::Framework(own) => (framework, own),
            References::TestPlatform => (framework, &test_platform[..]),
            References::MsBuild => (sdk.join("ref"), &[][..]),
        };
        let name = project.file_name().unwrap_or_default().display();
        let assembly = self.output.join(format!("{name}.dll"));
        let mut sources = files_under(&project, &["cs"])?;
        sources.push(self.write_version_source()?);

        let mut options = String::from("-nologo -optimize -unsafe -nullable:enable -deterministic");
        writeln!(options, " -target:library -out:{name}.dll")?;
        for reference in files_under(&reference_folder, &["dll"])?.iter().chain(own) {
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
        for resource in files_under(&project, &["txt"])? {
            writeln!(options, "-resource:\"{}\"", resource.display())?;
            fs::read(resource)?.hash(&mut inputs);
        }
        options.hash(&mut inputs);

        // An edit to a standard library also runs this script, and shouldn't wait for C#.
        let stamp_file = self.output.join(format!("{name}.stamp"));
        let stamp = inputs.finish().to_le_bytes();
        if fs::read(&stamp_file).is_ok_and(|previous| previous == stamp) {
            return Ok(assembly);
        }
        fs::write(&stamp_file, [])?;
        fs::write(self.output.join(format!("{name}.rsp")), options)?;
        let compiled = Command::new(self.installation.command())
            .arg(sdk.join("Roslyn/bincore/csc.dll"))
            .arg(format!("@{name}.rsp"))
            .current_dir(&self.output)
            .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
            .output()?;
        if !compiled.status.success() {
            let messages = [compiled.stdout, compiled.stderr].concat();
            let messages = String::from_utf8_lossy(&messages);
            return Err(format!("{name} does not compile:\n{messages}").into());
        }
        fs::write(stamp_file, stamp)?;
        Ok(assembly)
    }

    /// Writes to `file` a Rust expression of type `&[(&str, &str)]`: the path in `folder` and the
    /// text of each file with one of `extensions`.
    pub fn embed(&self, folder: &str, extensions: &[&str], file: &str) -> Result<()> {
        let folder = self.package.join(folder);
        let mut list = String::from("&[\n");
        for path in files_under(&folder, extensions)? {
            let name = path
                .strip_prefix(&folder)?
                .to_string_lossy()
                .replace('\\', "/");
            writeln!(list, "({name:?}, include_str!({path:?})),")?;
        }
        Ok(fs::write(self.output.join(file), list + "]")?)
    }

    fn folder_of(&self, component: Component) -> Result<PathBuf> {
        let missing = || format!("{} has no {component:?}", self.installation.root.display());
        Ok(self.installation.newest(component).ok_or_else(missing)?)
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

/// The files with one of `extensions`, in order, apart from what `dotnet build` generates.
pub fn files_under(folder: &Path, extensions: &[&str]) -> io::Result<Vec<PathBuf>> {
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
