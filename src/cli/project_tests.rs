//! The tests of a `.scmproj`, for `feersum test` and for `dotnet test`.
//!
//! Each is built as the project would be, with the test in place of the project's program. So it has
//! the project's references, features, resources and assembly name. `Testing.targets` lists the rest.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

use base::diagnostic::Fallible;
use base::digest_of;
use clap::Parser;
use dotnet::{Component, Installation};
use files::{folder_of, full_path};
use indexmap::{IndexMap, IndexSet};
use make::{Destination, Options, OutputType};
use serde_json::json;

use super::console::{self, Console};
use super::suites::{Suite, find_suites};
use super::task::{Task, parse_file};
use crate::sdk;

pub struct ProjectTests {
    list: TestList,
    /// Of the project's own build.
    options: Options,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct TestList {
    /// The project's `SchemeTest` items
    files: Vec<PathBuf>,
    /// The project's folder
    #[arg(long)]
    project: PathBuf,
    /// The arguments of the project's own build
    #[arg(long)]
    arguments: PathBuf,
    /// Where to describe the compiled tests for the adapter. They go in folders beside it
    #[arg(long)]
    manifest: PathBuf,
    /// A file of a package that is needed at run time. It replaces any earlier one of its name
    #[arg(long = "asset")]
    assets: Vec<PathBuf>,
    /// A setting for .NET, as NAME=VALUE
    #[arg(long = "setting")]
    settings: Vec<String>,
}

impl ProjectTests {
    /// Has MSBuild evaluate the project, and build those that it references.
    pub fn of(project: &Path) -> Result<ProjectTests, String> {
        let dotnet = Installation::with(Component::Sdk)?.command();
        let ask = || -> io::Result<Option<String>> {
            let folder = tempfile::tempdir()?;
            let answer = folder.path().join("answer");
            let mut answer_option = OsString::from("-getResultOutputFile:");
            answer_option.push(&answer);
            let status = Command::new(&dotnet)
                .arg("msbuild")
                .arg(project)
                .args([
                    "-restore",
                    "-target:DescribeSchemeProject",
                    "-nodeReuse:false",
                ])
                .args(["-verbosity:quiet", "-getProperty:SchemeTestList"])
                .arg(answer_option)
                .stdout(io::stderr())
                .status()?;
            status
                .success()
                .then(|| fs::read_to_string(answer))
                .transpose()
        };
        match ask() {
            Ok(Some(list)) => ProjectTests::read(Path::new(list.trim())),
            Ok(None) => Err(format!(
                "MSBuild cannot prepare the tests of {}; if it lacks Feersum.Sdk or one of its targets, \
                 run `feersum sdk install`",
                project.display()
            )),
            Err(error) => Err(format!("cannot run {}: {error}", dotnet.display())),
        }
    }

    pub fn read(list: &Path) -> Result<ProjectTests, String> {
        let list: TestList = parse_file(list)?;
        let arguments = list.project.join(&list.arguments);
        if !arguments.exists() {
            return Err("the project has not been built".into());
        }
        let options = Task::read(&arguments, &list.project)?.options;
        Ok(ProjectTests { list, options })
    }

    /// Looks in the project's files and in `more`. The files, library folders, references and features
    /// of `given` are as in [`find_suites`], and add to the project's.
    pub fn suites(&self, more: &[PathBuf], given: &Options) -> Fallible<Vec<Suite>> {
        let (list, own) = (&self.list, &self.options);
        let is_of_inner_project = |file: &Path| {
            project_of(file)
                .is_some_and(|it| folder_of(&it) != list.project && it.starts_with(&list.project))
        };
        let listed = list.files.iter().filter(|it| !is_of_inner_project(it));
        let paths = own.files.iter().chain(listed).chain(more);
        let paths: IndexSet<_> = paths.map(|it| from_here(it)).collect();

        // A package may have one assembly to compile against, and another to run.
        let mut assets: IndexMap<_, _> =
            list.assets.iter().map(|it| (it.file_name(), it)).collect();
        let references = (own.references.iter())
            .map(|it| assets.shift_remove(&it.file_name()).unwrap_or(it).clone());
        let settings = list.settings.iter().filter_map(|it| it.split_once('='));
        let options = Options {
            files: given.files.iter().map(|it| from_here(it)).collect(),
            library_folders: [&given.library_folders[..], &own.library_folders].concat(),
            references: references.chain(given.references.clone()).collect(),
            features: [&own.features[..], &given.features].concat(),
            settings: settings
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            output_type: Some(OutputType::Exe),
            exit_with_value: false,
            prepack: None,
            documentation_file: None,
            reference_assembly: None,
            ..own.clone()
        };
        let folder = from_here(&list.project);
        let mut suites = find_suites(&Vec::from_iter(paths), Some(&folder), &options)?;
        for suite in &mut suites {
            let folder =
                (list.manifest).with_file_name(digest_of(&full_path(&suite.path)).to_string());
            let assembly = list.manifest.with_extension("dll");
            let assembly = folder.join(assembly.file_name().unwrap_or_default());
            suite.options.destination = Destination::File(assembly);
            suite.assets = assets.values().copied().cloned().collect();
        }
        Ok(suites)
    }

    /// The current folder is the project's. There is a manifest afterwards only if there are tests,
    /// and all compile. The adapter's `Suite` reads it.
    pub fn compile_for_adapter(&self, console: &Console) -> Result<ExitCode, String> {
        sdk::remove(&self.list.manifest)?;
        let given = Options {
            files: Vec::new(),
            library_folders: Vec::new(),
            references: Vec::new(),
            features: vec![bind::TEST_FEATURE.into()],
            ..self.options.clone()
        };
        let suites = match self.suites(&[], &given) {
            Ok(suites) => suites,
            Err(mut errors) => {
                console::show(&mut errors, console.format);
                return Ok(ExitCode::FAILURE);
            }
        };
        let mut compiled = Vec::new();
        for suite in &suites {
            let outcome = suite.build(console)?;
            let sources: Vec<_> = outcome
                .inputs
                .present()
                .map(Path::to_string_lossy)
                .collect();
            compiled.extend(outcome.assembly.as_ref().map(|assembly| {
                json!({
                    "folder": self.list.project.to_string_lossy(),
                    "path": suite.path.to_string_lossy(),
                    "assembly": assembly.to_string_lossy(),
                    "sources": sources,
                })
            }));
        }
        if compiled.len() < suites.len() {
            return Ok(ExitCode::FAILURE);
        }
        if !compiled.is_empty() {
            sdk::write(&self.list.manifest, json!(compiled).to_string().as_bytes())?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The project in the nearest folder above the file that has one. Of several there, the first.
pub fn project_of(file: &Path) -> Option<PathBuf> {
    full_path(file).ancestors().skip(1).find_map(|folder| {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|it| it.path());
        let projects = paths.filter(|it| it.extension() == Some("scmproj".as_ref()));
        projects.min()
    })
}

/// One spelling for each path, which starts from the current folder if it is under that.
pub fn from_here(path: &Path) -> PathBuf {
    let (path, here) = (full_path(path), env::current_dir().unwrap_or_default());
    path.strip_prefix(here).unwrap_or(&path).into()
}
