//! Decides what to check, since an editor has no command line that names the files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ir::{LibraryName, Name};

use super::inventory::Inventory;
use super::root::Root;

/// What a file's own text says of its part in the workspace.
#[derive(Default)]
pub struct Outline {
    /// Empty if the file holds a program too, since its libraries are then that program's.
    pub libraries: Vec<LibraryName>,
    pub has_program: bool,
    pub includes: Vec<PathBuf>,
}

impl Inventory {
    /// The references of each project.
    pub fn references(&self) -> impl Iterator<Item = &Vec<PathBuf>> {
        self.projects
            .values()
            .map(|project| &project.root.references)
    }

    /// Each project, each other program and each other library file, in that order. A file that
    /// another includes is checked as a part of that one.
    pub fn roots(
        &self,
        outlines: &BTreeMap<PathBuf, Outline>,
        name_of: impl Fn(&Path) -> Option<Name>,
    ) -> Vec<Root> {
        let mut inclusions = BTreeSet::new();
        for (path, outline) in outlines {
            let included = outline.includes.iter();
            inclusions.extend(included.filter_map(|it| name_of(path).zip(name_of(it))));
        }
        // Of files that include each other, one is left to be told so.
        let is_left = |(includer, file): &(Name, Name)| {
            file <= includer && inclusions.contains(&(file.clone(), includer.clone()))
        };
        let included = inclusions.iter().filter(|it| !is_left(it));
        let included: BTreeSet<_> = included.map(|(_, file)| file).collect();
        let is_included = |path| name_of(path).is_some_and(|it| included.contains(&it));

        let mut projects = self.projects.clone();
        let (mut programs, mut libraries) = (Vec::new(), Vec::new());
        for (path, outline) in outlines.iter().filter(|(it, _)| !is_included(it)) {
            let folder = path.ancestors().find(|it| projects.contains_key(*it));
            let alone = |settings| Root {
                files: vec![path.clone()],
                ..settings
            };
            match folder.and_then(|it| projects.get_mut(it).zip(path.strip_prefix(it).ok())) {
                Some((project, file)) if outline.has_program && project.holds_as_test(file) => {
                    programs.push(alone(project.root.clone()))
                }
                Some((project, _)) => project.root.files.push(path.clone()),
                None if outline.has_program => programs.push(alone(Root::default())),
                None => libraries.push(alone(Root::default())),
            }
        }
        let projects = projects.into_values().map(|it| it.root);
        let projects = projects.filter(|it| !it.files.is_empty());
        projects.chain(programs).chain(libraries).collect()
    }
}
