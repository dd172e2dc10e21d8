//! Everything outside its own text that can affect how a file is bound.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::Source;
use bind::{ForeignMember, Host};
use ir::LibraryName;
use runtime_lib::FEATURES;
use serde::{Deserialize, Serialize};

use super::cache::{Digest, digest_of};
use super::files::{Files, folder_of, is_absence};
use super::library::Library;
use super::references::References;
use super::standard::Standard;
use super::{Options, files};

/// The places that one build takes libraries from.
pub struct World<'a> {
    pub files: &'a Files,
    pub standard: &'a Standard,
    pub references: &'a References,
    pub features: &'a [String],
    pub library_folders: Vec<PathBuf>,
    /// The libraries that the files named on the command line define.
    pub named_libraries: BTreeSet<LibraryName>,
}

impl<'a> World<'a> {
    pub fn new(
        files: &'a Files,
        standard: &'a Standard,
        references: &'a References,
        options: &'a Options,
    ) -> Self {
        World {
            files,
            standard,
            references,
            features: &options.features,
            library_folders: options.library_folders.clone(),
            named_libraries: BTreeSet::new(),
        }
    }

    /// A library that is already compiled, and that source code may import.
    pub fn importable(&self, name: &LibraryName) -> Option<&'a Library> {
        let referenced = || Some(self.references.holders(name).next()?.1);
        if self.standard.offers(name) {
            self.standard.library(name)
        } else if name.is_clr() {
            self.references.types.library(name).ok()
        } else {
            referenced()
        }
    }

    /// Whether there is such a library. It is not loaded.
    pub fn is_importable(&self, name: &LibraryName) -> bool {
        self.standard.offers(name)
            || (name.is_clr() && self.importable(name).is_some())
            || self.references.holders(name).next().is_some()
    }

    /// The paths at which the source of a library is looked for, in order.
    pub fn candidates(&self, name: &LibraryName) -> impl Iterator<Item = PathBuf> {
        let relative = source_name(name);
        let in_workspace = (self.files.edited()).and_then(|view| view.nearest_definition(name));
        self.library_folders
            .iter()
            .map(move |folder| folder.join(&relative))
            .chain(in_workspace)
    }

    pub fn search(&self, name: &LibraryName) -> Option<Result<Arc<Source>, Diagnostic>> {
        self.candidates(name).find_map(|path| {
            match self.files.read_source(&path, &source_name(name)) {
                Err(error) if is_absence(&error) => None,
                found => Some(found.map_err(|error| files::cannot_read(&path, &error))),
            }
        })
    }
}

pub fn source_name(library: &LibraryName) -> String {
    format!("{}.sld", library.0.join("/"))
}

/// Something that the binder asked, whose answer may be different in the next build.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Question {
    Feature(String),
    Library(LibraryName),
    Include { path: PathBuf, name: String },
    ForeignMember(LibraryName, String),
}

pub type Answers = Vec<(Question, Digest)>;

/// Finds a file of a library that is already bound, by its [`Source::name`].
pub type SourceFinder<'a> = &'a dyn Fn(&LibraryName, &str) -> Option<Arc<Source>>;

/// Answers the binder, and takes notes.
pub struct RecordingHost<'a> {
    world: &'a World<'a>,
    find_source: SourceFinder<'a>,
    pub answers: RefCell<Answers>,
    pub included: RefCell<Vec<Arc<Source>>>,
}

impl<'a> RecordingHost<'a> {
    pub fn new(world: &'a World<'a>, find_source: SourceFinder<'a>) -> Self {
        RecordingHost {
            world,
            find_source,
            answers: RefCell::default(),
            included: RefCell::default(),
        }
    }

    /// Asks the questions of an earlier time again, and says whether the answers are the same.
    pub fn agrees_with(&self, earlier: &Answers) -> bool {
        for (question, _) in earlier {
            match question {
                Question::Feature(feature) => _ = self.has_feature(feature),
                Question::Library(library) => _ = self.has_library(library),
                Question::Include { path, name } => _ = self.read_included(path, name),
                Question::ForeignMember(library, name) => _ = self.foreign_member(library, name),
            }
        }
        *self.answers.borrow() == *earlier
    }

    fn record(&self, question: Question, answer: impl std::hash::Hash) {
        self.answers
            .borrow_mut()
            .push((question, digest_of(&answer)));
    }

    fn read_included(&self, path: &Path, name: &str) -> Result<Arc<Source>, String> {
        let source = self.world.files.read_source(path, name);
        let question = Question::Include {
            path: path.into(),
            name: name.into(),
        };
        self.record(question, source.as_deref().ok().map(source_digest));
        let source = source.map_err(|error| format!("{}: {error}", path.display()))?;
        self.included.borrow_mut().push(source.clone());
        Ok(source)
    }
}

pub fn source_digest(source: &Source) -> Digest {
    digest_of(&(
        source.path(),
        source.name(),
        source.text(),
        source.defect().is_some(),
    ))
}

impl Host for RecordingHost<'_> {
    fn is_for_editor(&self) -> bool {
        self.world.files.edited().is_some()
    }

    fn has_feature(&self, feature: &str) -> bool {
        let present = FEATURES.lines().any(|name| name == feature)
            || self.world.features.iter().any(|given| given == feature);
        self.record(Question::Feature(feature.into()), present);
        present
    }

    fn has_library(&self, library: &LibraryName) -> bool {
        let present = self.world.named_libraries.contains(library)
            || self.world.is_importable(library)
            || self.world.search(library).is_some();
        self.record(Question::Library(library.clone()), present);
        present
    }

    fn include(&self, from: &Source, path: &str) -> Result<Arc<Source>, String> {
        let full_path = folder_of(Path::new(from.path())).join(path);
        let full_path: PathBuf = full_path.components().collect();
        self.read_included(&full_path, &included_name(from.name(), Path::new(path)))
    }

    fn foreign_member(&self, library: &LibraryName, name: &str) -> Result<ForeignMember, String> {
        let member = self.world.references.types.member(library, name);
        let question = Question::ForeignMember(library.clone(), name.into());
        self.record(question, postcard::to_stdvec(&member).ok());
        member
    }

    fn implicit_libraries(&self) -> Vec<LibraryName> {
        self.world.standard.implicit_libraries()
    }

    fn library_exporting(&self, name: &str) -> Option<LibraryName> {
        self.world.standard.library_exporting(name)
    }

    fn library_source(&self, library: &LibraryName, name: &str) -> Option<Arc<Source>> {
        (self.find_source)(library, name)
    }
}

/// The name under which compiled code knows an included file, which says nothing of this machine.
fn included_name(includer: &str, path: &Path) -> String {
    if path.is_absolute() {
        return path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into();
    }
    let joined = folder_of(Path::new(includer)).join(path);
    let mut parts = Vec::new();
    for component in joined.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if parts.last().is_some_and(|last| last != "..") => {
                _ = parts.pop()
            }
            other => parts.push(other.as_os_str().to_string_lossy()),
        }
    }
    parts.join("/")
}
