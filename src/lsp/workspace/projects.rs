//! What can be learnt of a `.scmproj` without running MSBuild.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use files::{folder_of, without_dots};
use walkdir::WalkDir;
use xml::reader::{EventReader, XmlEvent};

use super::root::Root;

/// The assemblies of the workspace's other projects are left out, since their sources are newer.
pub fn read(file: &Path, all_files: &[PathBuf]) -> Root {
    let has_sources = |assembly: &Path| {
        all_files
            .iter()
            .any(|it| it.file_stem() == assembly.file_stem())
    };
    let mut references = last_references(folder_of(file)).unwrap_or_default();
    references.retain(|assembly| assembly.is_file() && !has_sources(assembly));
    Root {
        references,
        ..written_settings(file)
    }
}

/// Those of the latest build in any configuration, from the list in `src/sdk/file_lists.rs`.
fn last_references(folder: &Path) -> Option<Vec<PathBuf>> {
    let entries = WalkDir::new(folder.join("obj")).into_iter().flatten();
    let lists = entries.filter(|it| it.path().ends_with("feersum-lists/references.txt"));
    let latest = lists.max_by_key(|it| it.metadata().ok()?.modified().ok())?;
    let list = fs::read_to_string(latest.path()).ok()?;
    Some(
        list.lines()
            .map(|line| without_dots(&folder.join(line)))
            .collect(),
    )
}

/// Takes the library folders and features as they are written. Only MSBuild can evaluate the rest.
fn written_settings(path: &Path) -> Root {
    let mut project = Root::default();
    let Ok(file) = File::open(path) else {
        return project;
    };
    let literals = |list: &str| -> Vec<String> {
        let items = list.split(';').map(|item| item.trim().replace('\\', "/"));
        (items.filter(|item| !item.is_empty() && !item.contains("$("))).collect()
    };
    let mut element = String::new();
    for event in EventReader::new(BufReader::new(file))
        .into_iter()
        .map_while(Result::ok)
    {
        match event {
            XmlEvent::StartElement {
                name, attributes, ..
            } => {
                element = name.local_name;
                let included = attributes.iter().find(|it| it.name.local_name == "Include");
                if let ("SchemeLibraryFolder", Some(list)) = (&*element, included) {
                    let beside = |folder| without_dots(&folder_of(path).join(folder));
                    let folders = literals(&list.value).into_iter().map(beside);
                    project.library_folders.extend(folders);
                }
            }
            XmlEvent::Characters(list) if element == "DefineConstants" => {
                project.features.extend(literals(&list));
            }
            _ => {}
        }
    }
    project
}
