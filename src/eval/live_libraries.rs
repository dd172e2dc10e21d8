//! The libraries that a running program can import: those it was built with, and those compiled
//! for it since. Each of the latter is an assembly of its own, so that it can be replaced.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use base::diagnostic::{Code, Diagnostic, Fallible};
use base::source::Source;
use bind::{Mentions, Unit, Units};
use files::{cannot_read, folder_of};
use indexmap::{IndexMap, IndexSet};
use ir::{External, LibraryName, Module, Name};
use make::{
    Cache, Client, Discovered, Disk, EvalSettings, FileSystem, Macros, RecordingHost, References,
    RunningProgram, Standard, World, user_cache,
};

use super::code::{self, Goal};
use super::confined::Confined;
use super::grants;
use super::program::Program;
use super::protocol::{Part, Reply};

pub struct LiveLibraries {
    standard: Standard,
    references: References,
    features: Vec<String>,
    folders: IndexSet<PathBuf>,
    /// Each after those that it imports.
    compiled: IndexMap<LibraryName, Compiled>,
    assemblies_made: usize,
    pub program: Program,
    deliveries: Mutex<Deliveries>,
    /// Without this, sources come only from `folders`, and no more are added.
    reads_any_file: bool,
}

#[derive(Default)]
struct Deliveries {
    /// The optional standard libraries whose assemblies the program has been given.
    standard: BTreeSet<LibraryName>,
    /// The assemblies of other libraries that it is still to be given.
    waiting: Vec<Vec<u8>>,
}

/// Whom the process serves.
pub enum Settings {
    /// A program, whose `NAME.eval.json` is at this path.
    Program(PathBuf),
    Engine(EngineSettings),
}

/// What the host of an engine has granted.
#[derive(Default, clap::Args)]
pub struct EngineSettings {
    #[arg(long)]
    read_files: bool,
    #[arg(long)]
    clr: bool,
    /// Absolute.
    #[arg(long = "folder")]
    folders: Vec<PathBuf>,
    #[arg(long = "feature")]
    features: Vec<String>,
}

struct Compiled {
    assembly: String,
    imports: Vec<LibraryName>,
    /// Its definition, if that was evaluated rather than found in a folder.
    evaluated: Option<Unit>,
}

impl LiveLibraries {
    pub fn new(settings: Settings, program: Program) -> Fallible<Self> {
        match settings {
            Settings::Program(file) => LiveLibraries::of_program(&file, program),
            Settings::Engine(settings) => LiveLibraries::of_engine(settings, program),
        }
    }

    fn of_program(settings_file: &Path, program: Program) -> Fallible<Self> {
        let (settings, program_folder) =
            (EvalSettings::read(settings_file)?, folder_of(settings_file));
        let references = settings.references.iter();
        let references: Vec<_> = references.map(|it| program_folder.join(it)).collect();
        let folders = settings.library_folders.into_iter().map(PathBuf::from);
        let folders = folders.chain([program_folder.into(), "".into()]);
        Ok(LiveLibraries {
            standard: Standard::load()?,
            references: References::load(&references, &Disk::default())?,
            features: settings.features,
            folders: folders.filter(|it| !user_cache::holds(it)).collect(),
            compiled: IndexMap::new(),
            assemblies_made: 0,
            program,
            deliveries: Mutex::default(),
            reads_any_file: true,
        })
    }

    fn of_engine(settings: EngineSettings, program: Program) -> Fallible<Self> {
        let mut references = References::default();
        references.types.are_withheld = !settings.clr;
        let current_folder = settings.read_files.then(PathBuf::new);
        Ok(LiveLibraries {
            standard: Standard::load()?,
            references,
            features: settings.features,
            folders: settings.folders.into_iter().chain(current_folder).collect(),
            compiled: IndexMap::new(),
            assemblies_made: 0,
            program,
            deliveries: Mutex::default(),
            reads_any_file: settings.read_files,
        })
    }

    /// Fails unless an engine may use the assembly. Returns the files of those that it needs and lacks.
    pub(crate) fn inspect(
        &self,
        path: &Path,
        image: &[u8],
        is_patch: bool,
    ) -> Fallible<Vec<PathBuf>> {
        let mut alone = References::default();
        let mut needed = VecDeque::new();
        let added = alone.add(path, image.into(), None, &mut needed);
        added.map_err(|error| vec![error])?;
        let mut imports = alone.libraries().flat_map(|library| &library.imports);
        if self.references.types.are_withheld && imports.any(LibraryName::is_clr) {
            let message = format!(
                "cannot use {}: it imports .NET types, and the host has not granted the permission Clr",
                path.display()
            );
            return Err(vec![Diagnostic::new(Code::BadReference, message)]);
        }
        let is_held = |name: &&LibraryName| self.references.holders(name).next().is_some();
        if is_patch && let Some(copy) = alone.libraries().map(|it| &it.name).find(is_held) {
            let message = format!(
                "cannot use {}: it has its own copy of {copy}; compile it with a reference to that library's assembly",
                path.display()
            );
            return Err(vec![Diagnostic::new(Code::BadReference, message)]);
        }
        // Loading a standard library has its assembly delivered.
        for name in alone.libraries().flat_map(|library| &library.imports) {
            self.standard.library(name);
        }
        needed.retain(|(name, path)| self.references.named(name).is_none() && path.is_file());
        Ok(needed.into_iter().map(|(_, path)| path).collect())
    }

    /// Returns whether the assembly is new.
    pub(crate) fn reference(&mut self, path: &Path, image: Vec<u8>) -> Fallible<bool> {
        let before = self.references.assemblies().count();
        let added = self.references.add(path, image, None, &mut VecDeque::new());
        added.map_err(|error| vec![error])?;
        Ok(self.references.assemblies().count() > before)
    }

    pub(crate) fn expose(&mut self, fields: &[&str]) -> Fallible<()> {
        grants::expose(&mut self.references.types, fields)
    }

    /// Lets a text import the libraries beside it.
    pub(crate) fn add_folder_of(&mut self, source: &Source) {
        if self.reads_any_file {
            self.folders
                .insert(folder_of(Path::new(source.path())).into());
        }
    }

    /// What a script sees beyond R7RS-small.
    pub(crate) fn script_names(&self) -> impl Iterator<Item = Name> {
        (self.standard.script_imports(&Mentions::Any).into_iter()).flat_map(|(_, names)| names)
    }

    pub(crate) fn library_count(&self) -> usize {
        self.references.libraries().count()
    }

    pub(crate) fn read_source(&self, path: &str) -> Result<Arc<Source>, Diagnostic> {
        let source = self.files().read_source(Path::new(path), path);
        source.map_err(|error| cannot_read(Path::new(path), &error))
    }

    /// Also tells whether `bind` asked anything whose answer might be different next time.
    pub(crate) fn with_host<T>(&self, bind: impl FnOnce(&RecordingHost) -> T) -> (T, bool) {
        let files = self.files();
        let world = self.world(&*files);
        let host = RecordingHost::new(&world);
        let result = bind(&host);
        let (answers, _) = host.finish();
        (result, answers.depend_on_files())
    }

    /// Standard libraries start on first use, and the others where they are imported.
    pub(crate) fn is_standard(&self, library: &LibraryName) -> bool {
        self.standard.has(library)
    }

    fn external(&self, library: &LibraryName) -> Option<External<'static>> {
        let assembly = if self.is_standard(library) {
            self.standard.assembly_of(library)
        } else {
            self.references.holders(library).next()?.0.name.clone()
        };
        Some(External {
            library: library.clone(),
            assembly,
            standard: None,
        })
    }

    /// Adds the assemblies that the program hasn't been given yet.
    pub(crate) fn deliver(&self, reply: &mut Reply) -> Fallible<()> {
        let mut deliveries = self
            .deliveries
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        for image in deliveries.waiting.drain(..) {
            reply.add(Part::Library, image);
        }
        let new = self
            .standard
            .loaded()
            .filter(|it| !deliveries.standard.contains(it));
        for (name, image) in self.standard.optional_images(new)? {
            reply.add(Part::StandardName, name);
            reply.add(Part::StandardImage, image);
        }
        deliveries.standard.extend(self.standard.loaded().cloned());
        Ok(())
    }

    /// Those of `changed` that were compiled here, and all that import them, directly or not.
    pub(crate) fn outdated_by(&self, changed: &[LibraryName]) -> BTreeSet<LibraryName> {
        let mut outdated = BTreeSet::new();
        for (name, library) in &self.compiled {
            if changed.contains(name) || library.imports.iter().any(|it| outdated.contains(it)) {
                outdated.insert(name.clone());
            }
        }
        outdated
    }

    /// Compiles the libraries that `units` define, and any that they import and that are new or
    /// `outdated`. Returns whether there were any. After an error, all is as it was.
    pub(crate) fn compile(
        &mut self,
        source: &Arc<Source>,
        mut units: Units,
        outdated: &BTreeSet<LibraryName>,
    ) -> Fallible<bool> {
        let mut removed = Vec::new();
        for (name, old) in self.compiled.iter().filter(|(it, _)| outdated.contains(it)) {
            removed.extend(self.references.remove(&old.assembly));
            if units.libraries.iter().all(|unit| unit.name != *name) {
                units.libraries.extend(old.evaluated.clone());
            }
        }
        self.add_folder_of(source);

        let mut added = IndexMap::new();
        let images = self.compile_into(&mut added, source, units);
        if images.is_ok() {
            self.assemblies_made += added.len();
            self.compiled.retain(|name, _| !outdated.contains(name));
            self.compiled.extend(added);
        } else {
            for new in added.values() {
                self.references.remove(&new.assembly);
            }
            self.references.restore(removed);
        }
        let (mut images, deliveries) = (images?, self.deliveries.get_mut());
        let is_any_new = !images.is_empty();
        deliveries
            .unwrap_or_else(PoisonError::into_inner)
            .waiting
            .append(&mut images);
        Ok(is_any_new)
    }

    fn compile_into(
        &mut self,
        added: &mut IndexMap<LibraryName, Compiled>,
        source: &Arc<Source>,
        units: Units,
    ) -> Fallible<Vec<Vec<u8>>> {
        let (files, store) = (self.files(), Cache::disabled());
        let by_name = |unit: &Unit| (unit.name.clone(), unit.clone());
        let mut evaluated: BTreeMap<_, _> = units.libraries.iter().map(by_name).collect();
        let mut world = self.world(&*files);
        let mut discovered = Discovered::from_units(source, units, &mut world, &store);
        discovered.graph.nodes.shift_remove(&LibraryName::default());
        let bindings = make::bind_all(discovered, &world, &store, &()).without_errors()?;
        drop(world);

        let mut images = Vec::new();
        for ((name, node), unit) in bindings.graph.nodes.into_iter().zip(bindings.units) {
            let compiled = Compiled {
                assembly: format!(
                    "Feersum.Live{}.{}",
                    self.program.depth,
                    self.assemblies_made + added.len()
                ),
                imports: unit.library.imports.clone(),
                evaluated: evaluated.remove(&name),
            };
            let output = make::compile_live_library(
                &compiled.assembly,
                node,
                unit.library,
                &self.world(&*files),
            )?;
            images.push(output.image.clone());
            self.references.add_compiled(output)?;
            added.insert(name, compiled);
        }
        Ok(images)
    }

    fn files(&self) -> Box<dyn FileSystem> {
        if self.reads_any_file {
            Box::new(Disk::default())
        } else {
            let folders = self.folders.iter().cloned().collect();
            Box::new(Confined { folders })
        }
    }

    fn world<'a>(&'a self, files: &'a dyn FileSystem) -> World<'a> {
        World {
            client: Client::Compiler,
            files,
            standard: &self.standard,
            references: &self.references,
            features: &self.features,
            library_folders: self.folders.iter().cloned().collect(),
            named_libraries: BTreeSet::new(),
            macros: Macros::in_program(self),
        }
    }

    /// Where the libraries that a form needs are at present.
    pub(crate) fn externals(
        &self,
        module: &Module,
        to_start: &[LibraryName],
    ) -> Fallible<Vec<External<'static>>> {
        let homes = module.globals.iter().map(|global| &global.library);
        let needed: BTreeSet<_> = homes
            .chain(module.bodies.iter().flat_map(|body| &body.imports))
            .chain(to_start)
            .filter(|it| !it.is_program() && !it.is_clr())
            .collect();
        let external = |library: &LibraryName| {
            self.external(library).ok_or_else(|| {
                let message = format!("library {library} is out of date; import it again");
                vec![Diagnostic::new(Code::MissingLibrary, message)]
            })
        };
        needed.into_iter().map(external).collect()
    }
}

impl RunningProgram for LiveLibraries {
    fn exchange(&self, message: &[u8]) -> Vec<u8> {
        // A failure to compile a standard library is met again when the request ends.
        let mut reply = Reply::default();
        let _ = self.deliver(&mut reply);
        self.program.exchange(reply, message)
    }

    fn compile(&self, form: Module) -> Fallible<Vec<u8>> {
        let (externals, mut reply) = (self.externals(&form, &[])?, Reply::default());
        code::add(form, Vec::new(), externals, Goal::Run, &mut reply)?;
        Ok(reply.into_bytes())
    }
}
