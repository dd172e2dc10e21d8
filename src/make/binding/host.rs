//! Answers the questions that the binder asks about the world, and records the answers.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::env;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use base::diagnostic::has_error;
use base::source::Source;
use base::{Digest, digest_of};
use bind::{Conversation, Externs, ForeignMember, Host, Mentions, Refusal};
use clr::foreign::{ForeignType, Heritage};
use files::folder_of;
use ir::{LibraryName, Name};
use runtime_lib::FEATURES;

use super::answers::{Answers, Question};
use super::bound_unit::BoundUnit;
use super::graph::source_digest;
use super::session::{Libraries, Session, SessionTask};
use super::world::{Client, World};
use crate::library::Library;
use crate::macros::Runner;

pub struct RecordingHost<'a> {
    world: &'a World<'a>,
    finished: Finished<'a>,
    answers: RefCell<Answers>,
    included: RefCell<Vec<Arc<Source>>>,
    is_dependency: bool,
    /// The questions that `depend_on` has recorded.
    asked: RefCell<HashSet<Question>>,
    session: RefCell<Session>,
}

/// Finds a unit of the graph that is already bound. All that the present unit imports, directly or
/// not, are among them.
pub type Finished<'a> = &'a dyn Fn(&LibraryName) -> Option<&'a BoundUnit>;

/// Asks the questions of an earlier run again. If the answers are the same, it returns the files
/// that were included.
///
/// It stops at the first difference, so it reads no file that a fresh run wouldn't. It leaves the
/// questions about other units to [`RecordingHost::finds_same_units`].
pub fn ask_again(earlier: &Answers, world: &World) -> Option<Vec<Arc<Source>>> {
    let host = RecordingHost::new(world);
    let is_same = earlier.0.iter().all(|answered @ (question, _)| {
        match question {
            Question::Feature(feature) => _ = host.has_feature(feature),
            Question::Library(library) => _ = host.has_library(library),
            Question::Include { path, name } => _ = host.read_included(path, name),
            Question::ForeignMember(library, name) => _ = host.foreign_member(library, name),
            Question::ForeignType(name, arguments) => {
                _ = host.foreign_type(name, arguments.clone())
            }
            Question::Heritage(owner) => _ = host.foreign_heritage(owner),
            Question::Externs(_) | Question::Code(..) => return true,
            Question::Chance => return false,
            Question::Assembly(_) | Question::File(_) | Question::Variable(_) => {
                host.depend_on(question.clone())
            }
        }
        host.answers.borrow().0.last() == Some(answered)
    });
    is_same.then(|| host.included.take())
}

impl<'a> RecordingHost<'a> {
    /// A host for code whose imports are all compiled, or for reading declarations.
    pub fn new(world: &'a World<'a>) -> Self {
        RecordingHost::in_graph(world, &|_| None, false)
    }

    pub(super) fn in_graph(
        world: &'a World<'a>,
        finished: Finished<'a>,
        is_dependency: bool,
    ) -> Self {
        RecordingHost {
            world,
            finished,
            answers: RefCell::default(),
            included: RefCell::default(),
            is_dependency,
            asked: RefCell::default(),
            session: RefCell::default(),
        }
    }

    /// Whether the units that an earlier run's transformers depended on are as they were.
    pub(super) fn finds_same_units(&self, earlier: &Answers) -> bool {
        earlier.0.iter().all(|(question, answer)| {
            !matches!(question, Question::Externs(_) | Question::Code(..))
                || digest_of(&self.answer(question)) == *answer
        })
    }

    /// For the questions that only transformers lead to.
    fn answer(&self, question: &Question) -> Option<Digest> {
        match question {
            Question::Externs(library) => Some(self.library(library)?.fingerprint),
            Question::Code(library, None) => Some(self.source_library(library)?.code_digest()),
            Question::Code(library, Some(number)) => Some(
                self.source_library(library)?
                    .snippet(*number)?
                    .code_digest(),
            ),
            Question::Assembly(name) => {
                Some(Digest::of_bytes(&self.world.references.named(name)?.image))
            }
            Question::File(path) => Some(self.world.files.observe(path)),
            Question::Variable(name) if name.is_empty() => {
                Some(digest_of(&Vec::from_iter(env::vars_os())))
            }
            Question::Variable(name) => Some(digest_of(&env::var_os(name))),
            _ => None,
        }
    }

    /// A library that is bound or compiled. One that was bound from a source has its module.
    pub(super) fn library(&self, name: &LibraryName) -> Option<&'a Library> {
        let bound = (self.finished)(name).map(|unit| &unit.library);
        bound.or_else(|| self.world.importable(name))
    }

    /// The externs of those of `imports` that exist.
    pub fn externs_of(
        &self,
        imports: impl IntoIterator<Item = LibraryName>,
    ) -> BTreeMap<LibraryName, Arc<Externs>> {
        let externs = |name| {
            let library = self.library(&name)?;
            Some((name, library.externs.shared().clone()))
        };
        imports.into_iter().filter_map(externs).collect()
    }

    /// The answers that it gave, and the files that were included.
    pub fn finish(self) -> (Answers, Vec<Arc<Source>>) {
        self.session.into_inner().end(&self.world.macros.runner);
        (self.answers.into_inner(), self.included.into_inner())
    }

    fn record(&self, question: Question, answer: impl std::hash::Hash) {
        self.answers
            .borrow_mut()
            .0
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

impl Libraries for RecordingHost<'_> {
    fn source_library(&self, name: &LibraryName) -> Option<&Library> {
        Some(&(self.finished)(name)?.library)
    }

    fn has_errors(&self, name: &LibraryName) -> bool {
        (self.finished)(name).is_some_and(|it| !it.is_whole || has_error(&it.diagnostics))
    }

    fn depend_on(&self, question: Question) {
        // To read a pipe or a device would take its content from the transformer.
        let is_stream = |path: &Path| {
            path.metadata()
                .is_ok_and(|it| !it.is_file() && !it.is_dir())
        };
        let question = match question {
            Question::File(path) if is_stream(&path) => Question::Chance,
            other => other,
        };
        if self.asked.borrow_mut().insert(question.clone()) {
            let answer = self.answer(&question);
            self.record(question, answer);
        }
    }
}

impl Host for RecordingHost<'_> {
    fn is_dependency(&self) -> bool {
        self.is_dependency
    }

    fn loaded_file(&self, path: &str) -> Option<Arc<Source>> {
        // An editor doesn't know which folder the script will run in.
        let path = Some(Path::new(path)).filter(|_| !self.is_for_editor())?;
        self.read_included(
            &path.components().collect::<PathBuf>(),
            &included_name("", path),
        )
        .ok()
    }

    fn externs(&self, library: &LibraryName) -> Option<&Externs> {
        self.depend_on(Question::Externs(library.clone()));
        let found = self
            .library(library)
            .or_else(|| self.world.standard.library(library))?;
        Some(found.externs.shared())
    }

    fn converse(
        &self,
        owner: &LibraryName,
        position: usize,
    ) -> Result<Box<dyn Conversation + '_>, Refusal> {
        match &self.world.macros.runner {
            Runner::Helper(helper) => helper.warm_up(),
            // A transformer may read any of the program's variables.
            Runner::Program(_) => self.depend_on(Question::Chance),
        }
        Ok(Box::new(SessionTask {
            world: self.world,
            host: self,
            owner: owner.clone(),
            position,
            session: self.session.borrow_mut(),
            turn: None,
        }))
    }

    fn is_for_editor(&self) -> bool {
        self.world.client == Client::Editor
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

    fn grants_clr(&self) -> bool {
        !self.world.references.types.are_withheld
    }

    fn foreign_member(&self, library: &LibraryName, name: &str) -> Result<ForeignMember, String> {
        let member = self.world.references.types.member(library, name);
        let question = Question::ForeignMember(library.clone(), name.into());
        self.record(question, postcard::to_stdvec(&member).ok());
        member
    }

    fn foreign_type(&self, name: &str, arguments: Vec<ForeignType>) -> Result<ForeignType, String> {
        let found = self.world.references.types.named(name, arguments.clone());
        let question = Question::ForeignType(name.into(), arguments);
        self.record(question, postcard::to_stdvec(&found).ok());
        found
    }

    fn foreign_heritage(&self, owner: &ForeignType) -> Option<Arc<Heritage>> {
        let found = Some(self.world.references.types.heritage(owner));
        self.record(
            Question::Heritage(owner.clone()),
            postcard::to_stdvec(&found).ok(),
        );
        found
    }

    fn implicit_libraries(&self) -> Vec<LibraryName> {
        self.world.standard.implicit_libraries()
    }

    fn script_externs(&self, name: &Name) -> Option<&Externs> {
        let standard = self.world.standard;
        let (library, _) = standard
            .script_imports(&Mentions::Only([name.clone()].into_iter().collect()))
            .pop()?;
        Some(standard.library(&library)?.externs.shared())
    }

    fn library_exporting(&self, name: &str) -> Option<LibraryName> {
        self.world.standard.library_exporting(name)
    }

    fn library_source(&self, library: &LibraryName, name: &str) -> Option<Arc<Source>> {
        let mut sources = (self.finished)(library)?.sources.iter();
        sources.find(|source| **source.name() == *name).cloned()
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
