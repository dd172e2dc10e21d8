//! What can be learnt of a `.scmproj` without running MSBuild.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use files::{folder_of, without_dots};
use walkdir::WalkDir;
use xml::reader::{EventReader, XmlEvent};

use super::root::Root;

#[derive(Clone, Default)]
pub struct Project {
    pub root: Root,
    has_only_tests: bool,
}

impl Project {
    /// Whether a file, by its path from the project's folder, is a test and not a part of the project's program.
    pub fn holds_as_test(&self, file: &Path) -> bool {
        self.has_only_tests || file.starts_with("test") || file.starts_with("tests")
    }
}

/// The assemblies of the workspace's other projects are left out, since their sources are newer.
pub fn read(file: &Path, all_files: &[PathBuf]) -> Project {
    let has_sources = |assembly: &Path| {
        all_files
            .iter()
            .any(|it| it.file_stem() == assembly.file_stem())
    };
    let mut references = last_references(file).unwrap_or_default();
    references.retain(|assembly| assembly.is_file() && !has_sources(assembly));
    let mut project = written_settings(file);
    project.root.references = references;
    project
}

/// Those of the latest build in any configuration, from the list in `src/sdk/file_lists.rs`.
fn last_references(file: &Path) -> Option<Vec<PathBuf>> {
    let folder = folder_of(file);
    let name = file.file_stem()?;
    let artifacts = folder.ancestors().flat_map(artifact_folders);
    let places = (artifacts.map(|it| it.join("obj").join(name))).chain([folder.join("obj")]);
    let entries = places.flat_map(WalkDir::new).flatten();
    let lists = entries.filter(|it| it.path().ends_with("feersum-lists/references.txt"));
    let latest = lists.max_by_key(|it| it.metadata().ok()?.modified().ok())?;
    let list = fs::read_to_string(latest.path()).ok()?;
    Some(
        list.lines()
            .map(|line| without_dots(&folder.join(line)))
            .collect(),
    )
}

/// Where `UseArtifactsOutput` and `ArtifactsPath` may put the outputs of the projects under `folder`.
fn artifact_folders(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let written = values(&folder.join("Directory.Build.props")).into_iter();
    let paths = written
        .filter(|(name, _)| name == "ArtifactsPath")
        .map(|(_, path)| {
            let path = path.trim().replace('\\', "/");
            path.replace("$(MSBuildThisFileDirectory)", "./")
        });
    (paths.chain(["artifacts".into()])).map(|path| without_dots(&folder.join(path)))
}

/// Takes the settings as they are written. Only MSBuild can evaluate the rest.
fn written_settings(path: &Path) -> Project {
    let mut project = Project::default();
    for (name, value) in values(path) {
        let literals = |separators: &[char]| {
            let items = value
                .split(separators)
                .map(|item| item.trim().replace('\\', "/"));
            Vec::from_iter(items.filter(|item| !item.is_empty() && !item.contains("$(")))
        };
        match &*name {
            "SchemeLibraryFolder" => {
                let beside = |folder| without_dots(&folder_of(path).join(folder));
                let folders = literals(&[';']).into_iter().map(beside);
                project.root.library_folders.extend(folders);
            }
            "DefineConstants" => project
                .root
                .features
                .extend(literals(&[';', ',', ' ', '\n'])),
            "IsTestProject" => project.has_only_tests = value.trim().eq_ignore_ascii_case("true"),
            _ => {}
        }
    }
    project
}

/// The name of each element of an MSBuild file, with its text or with what it includes.
fn values(path: &Path) -> Vec<(String, String)> {
    let Ok(file) = File::open(path) else {
        return Vec::new();
    };
    let mut element = String::new();
    let value = |event| match event {
        XmlEvent::StartElement {
            name, attributes, ..
        } => {
            element = name.local_name;
            let included = (attributes.into_iter()).find(|it| it.name.local_name == "Include");
            Some((element.clone(), included?.value))
        }
        XmlEvent::Characters(text) => Some((element.clone(), text)),
        _ => None,
    };
    let events = EventReader::new(BufReader::new(file)).into_iter();
    events.map_while(Result::ok).filter_map(value).collect()
}
