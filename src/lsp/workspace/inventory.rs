//! Lists the sources and projects under the workspace's folders.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use files::folder_of;
use ir::Name;

use super::links::real_path;
use super::projects::{self, Project};

const SKIPPED_FOLDERS: [&str; 3] = ["obj", "target", "node_modules"];

#[derive(Default)]
pub struct Inventory {
    pub sources: BTreeSet<PathBuf>,
    /// One of those for each file, by its name. It goes through a link only if all do.
    pub files: HashMap<Name, PathBuf>,
    /// By their folders, and with no files yet.
    pub projects: BTreeMap<PathBuf, Project>,
}

#[derive(Default)]
struct Search {
    inventory: Inventory,
    project_files: Vec<PathBuf>,
    real_folders: HashSet<PathBuf>,
    links: VecDeque<PathBuf>,
}

impl Inventory {
    pub fn take(folders: &[PathBuf]) -> Inventory {
        let mut search = Search::default();
        let real_folders: Vec<_> = folders.iter().map(|it| real_path(it)).collect();
        for (folder, real) in folders.iter().zip(&real_folders) {
            search.folder(folder, real);
        }
        while let Some(link) = search.links.pop_front() {
            let real = real_path(&link);
            // A link to a folder that holds the workspace could bring in the whole disk.
            if real.is_dir() && !real_folders.iter().any(|it| it.starts_with(&real)) {
                search.folder(&link, &real);
            } else if real.is_file() {
                search.file(link, &real);
            }
        }
        let all = &search.project_files;
        let read = |file: &PathBuf| (folder_of(file).into(), projects::read(file, all));
        Inventory {
            projects: all.iter().map(read).collect(),
            ..search.inventory
        }
    }
}

impl Search {
    fn folder(&mut self, path: &Path, real: &Path) {
        if !self.real_folders.insert(real.into()) {
            return;
        }
        let mut entries: Vec<_> = fs::read_dir(path).into_iter().flatten().flatten().collect();
        entries.sort_by_cached_key(DirEntry::file_name);
        // Elsewhere, `bin` is as likely to hold programs' sources.
        let is_project = |it: &DirEntry| it.file_name().to_string_lossy().ends_with("proj");
        let has_outputs_in_bin = entries.iter().any(is_project);
        for entry in entries {
            let name = entry.file_name();
            let is_skipped = name.as_encoded_bytes().starts_with(b".")
                || SKIPPED_FOLDERS.iter().any(|it| name == *it)
                || (name == "bin" && has_outputs_in_bin)
                || (name == "artifacts" && entry.path().join("obj").is_dir());
            match entry.file_type().ok().filter(|_| !is_skipped) {
                Some(kind) if kind.is_symlink() => self.links.push_back(entry.path()),
                Some(kind) if kind.is_dir() => self.folder(&entry.path(), &real.join(name)),
                Some(kind) if kind.is_file() => self.file(entry.path(), &real.join(name)),
                _ => {}
            }
        }
    }

    fn file(&mut self, path: PathBuf, real: &Path) {
        if make::is_source_file(&path) {
            let listed = self.inventory.files.entry(real.to_string_lossy().into());
            listed.or_insert_with(|| path.clone());
            self.inventory.sources.insert(path);
        } else if path.extension().is_some_and(|it| it == "scmproj") {
            self.project_files.push(path);
        }
    }
}
