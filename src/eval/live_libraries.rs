//! The libraries that a running program can import: those it was built with, and those compiled
//! for it since. Each of the latter is an assembly of its own, so that it can be replaced.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use base::diagnostic::{Code, Diagnostic, Fallible};
use base::source::Source;
use base::{Packed, digest_of, effort};
use bind::{Mentions, Unit, Units};
use files::{cannot_read, folder_of};
use indexmap::{IndexMap, IndexSet};
use ir::{External, LibraryName, Module, Name};
use make::{
    Assembly, Cache, Client, Discovered, Disk, EvalSettings, FileSystem, Image, Library, Macros,
    RecordingHost, References, RunningProgram, Standard, World, user_cache,
};

use super::code::{self, Goal, Surroundings};
use super::confined::Confined;
use super::program::Program;
use super::protocol::Reply;
use super::settings::{EngineSettings, Settings};
use super::{grants, standard};

pub struct LiveLibraries {
    standard: &'static Standard,
    references: References,
    features: Vec<String>,
    folders: IndexSet<PathBuf>,
    /// Each after those that it imports.
    compiled: IndexMap<LibraryName, Arc<Compiled>>,
    /// The assemblies that have been replaced, whose names no other may have.
    retired: BTreeSet<String>,
    pub program: Program,
    /// The assemblies that the program is still to be given.
    undelivered: Mutex<Vec<Image>>,
    /// Without this, sources come only from `folders`, and no more are added.
    reads_any_file: bool,
    pub is_engine: bool,
}

/// What [`LiveLibraries::restore`] takes.
pub struct Snapshot(
    make::Snapshot,
    IndexMap<LibraryName, Arc<Compiled>>,
    BTreeSet<String>,
);

struct Compiled {
    assembly: String,
    imports: Vec<LibraryName>,
    /// Its definition, if that was evaluated rather than found in a folder.
    evaluated: Option<Unit>,
}

impl LiveLibraries {
    pub fn new(settings: Settings, program: Program) -> Fallible<Self> {
        match settings {
            Settings::Program { file } => LiveLibraries::of_program(&file, program),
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
            standard: standard::libraries()?,
            references: References::load(&references, &Disk::default())?,
            features: settings.features,
            folders: folders.filter(|it| !user_cache::holds(it)).collect(),
            compiled: IndexMap::new(),
            retired: BTreeSet::new(),
            program,
            undelivered: Mutex::default(),
            reads_any_file: true,
            is_engine: false,
        })
    }

    fn of_engine(settings: EngineSettings, program: Program) -> Fallible<Self> {
        let mut references = References::default();
        references.types.are_withheld = !settings.clr;
        let current_folder = settings.read_files.then(PathBuf::new);
        Ok(LiveLibraries {
            standard: standard::libraries()?,
            references,
            features: settings.features,
            folders: settings.folders.into_iter().chain(current_folder).collect(),
            compiled: IndexMap::new(),
            retired: BTreeSet::new(),
            program,
            undelivered: Mutex::default(),
            reads_any_file: settings.read_files,
            is_engine: true,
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
        if self.references.types.are_withheld && alone.assemblies().any(imports_types) {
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

    /// Gives the assembly, if it is new.
    pub(crate) fn reference(&mut self, path: &Path, image: Vec<u8>) -> Fallible<Option<&Assembly>> {
        let before = self.references.assemblies().count();
        let added = self.references.add(path, image, None, &mut VecDeque::new());
        added.map_err(|error| vec![error])?;
        Ok(self.references.assemblies().nth(before))
    }

    /// The assemblies of libraries that code needs, directly or not, but for the standard ones.
    pub(crate) fn assemblies_behind(&self, externals: &[External<'_>]) -> Vec<&Assembly> {
        let mut pending: Vec<_> = externals.iter().map(|it| &it.assembly.name).collect();
        let mut found = IndexMap::new();
        while let Some(name) = pending.pop() {
            if let Some(assembly) = self.references.named(name)
                && !assembly.libraries().is_empty()
                && found.insert(name, assembly).is_none()
            {
                pending.extend(assembly.needs());
            }
        }
        found.into_values().collect()
    }

    /// Whether only an engine with the permission Clr may run the assembly's code.
    pub(crate) fn needs_clr(&self, assembly: &Assembly) -> bool {
        !self.references.types.are_withheld && imports_types(assembly)
    }

    /// The last check that code which is compiled without that permission can't get past the runtime's.
    fn check_use_of_clr(&self, module: &Module) -> Fallible<()> {
        if self.references.types.are_withheld && module.needs_clr() {
            let message = "this uses .NET, and the host has not granted the permission Clr";
            return Err(vec![Diagnostic::new(Code::MissingType, message)]);
        }
        Ok(())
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
        let undelivered = self.undelivered.lock();
        for (name, image) in undelivered
            .unwrap_or_else(PoisonError::into_inner)
            .drain(..)
        {
            reply.add_library(&name, image);
        }
        standard::deliver()
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let (compiled, retired) = (self.compiled.clone(), self.retired.clone());
        Snapshot(self.references.snapshot(), compiled, retired)
    }

    /// Forgets the libraries that have been compiled since, and has again those that they replaced.
    pub(crate) fn restore(&mut self, Snapshot(references, compiled, retired): Snapshot) {
        self.references.restore(references);
        (self.compiled, self.retired) = (compiled, retired);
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
        let before = self.snapshot();
        for (name, old) in self.compiled.iter().filter(|(it, _)| outdated.contains(it)) {
            self.references.remove(&old.assembly);
            self.retired.insert(old.assembly.clone());
            if units.libraries.iter().all(|unit| unit.name != *name) {
                units.libraries.extend(old.evaluated.clone());
            }
        }
        self.compiled.retain(|name, _| !outdated.contains(name));
        self.add_folder_of(source);

        let images = effort::stoppable(|| self.compile_new(source, units));
        let mut images = images.inspect_err(|_| self.restore(before))?;
        let is_any_new = !images.is_empty();
        let undelivered = self.undelivered.get_mut();
        (undelivered.unwrap_or_else(PoisonError::into_inner)).append(&mut images);
        Ok(is_any_new)
    }

    fn compile_new(&mut self, source: &Arc<Source>, units: Units) -> Fallible<Vec<Image>> {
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
            let module = unit.library.module.as_ref().map(Packed::unpack);
            self.check_use_of_clr(&module.unwrap_or_default())?;
            let compiled = Compiled {
                assembly: self.assembly_name_for(&unit.library),
                imports: unit.library.imports.clone(),
                evaluated: evaluated.remove(&name),
            };
            let output = make::compile_live_library(
                &compiled.assembly,
                node,
                unit.library,
                &self.world(&*files),
            )?;
            images.push((compiled.assembly.clone(), output.image.clone()));
            self.references.add_compiled(output)?;
            self.compiled.insert(name, compiled.into());
        }
        Ok(images)
    }

    /// Sessions give the same library the same name, so an engine can tell that it has the one that a
    /// whole text was compiled with. A library that is compiled again must start afresh, and gets another.
    fn assembly_name_for(&self, library: &Library) -> String {
        let imported = library.imports.iter().filter_map(|it| self.external(it));
        let imported: Vec<_> = imported.map(|it| it.assembly.name).collect();
        let code = library.module.as_ref().map(Packed::digest);
        let mut digest = digest_of(&(code, library.fingerprint, imported, self.program.depth));
        loop {
            let name = format!("Feersum.Live.{digest}");
            if !self.retired.contains(&name) {
                return name;
            }
            digest = digest_of(&digest);
        }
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
            standard: self.standard,
            references: &self.references,
            features: &self.features,
            library_folders: self.folders.iter().cloned().collect(),
            named_libraries: BTreeSet::new(),
            macros: Macros::in_program(self),
        }
    }

    /// Where the libraries that a form needs are at present. All code passes through here.
    pub(crate) fn surroundings(
        &self,
        module: &Module,
        to_start: &[LibraryName],
    ) -> Fallible<Surroundings> {
        self.check_use_of_clr(module)?;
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
        Ok(Surroundings {
            externals: needed.into_iter().map(external).collect::<Fallible<_>>()?,
            is_engine: self.is_engine,
        })
    }
}

fn imports_types(assembly: &Assembly) -> bool {
    let mut imports = assembly.libraries().iter().flat_map(|it| &it.imports);
    imports.any(LibraryName::is_clr)
}

impl RunningProgram for LiveLibraries {
    fn exchange(&self, message: &[u8]) -> Vec<u8> {
        // A failure to compile a standard library is met again when the request ends.
        let mut reply = Reply::default();
        let _ = self.deliver(&mut reply);
        self.program.exchange(reply, message)
    }

    fn compile(&self, form: Module) -> Fallible<Vec<u8>> {
        let (surroundings, mut reply) = (self.surroundings(&form, &[])?, Reply::default());
        code::add(form, Vec::new(), surroundings, Goal::Run, &mut reply)?;
        Ok(reply.into_bytes())
    }
}
