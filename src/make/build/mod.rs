//! One build, from its options to the files in its output folder.

mod assembly_attributes;
mod choose_target;
mod evaluation;
mod outcome;
mod outputs;

use std::env;
use std::path::PathBuf;

use base::diagnostic::{Diagnostic, Fallible};
use base::digest_of;
use files::Observations;
use ir::OutputKind;

use crate::binding::graph::Graph;
use crate::binding::world::World;
use crate::binding::{Bindings, Discovered, bind_all};
use crate::cache::Cache;
use crate::disk::Disk;
use crate::file_system::FileSystem;
use crate::library::Library;
use crate::options::{Destination, Listing, Options};
use crate::references::References;
use crate::reporter::{Reporter, Stopwatch};
use crate::runtime_config::{self, Reach};
use crate::standard::{Standard, starts_fibers};
use crate::{linking, macros, prepacking, user_cache};

pub use evaluation::COMPILER_FILE;
pub use outcome::Outcome;

use choose_target::choose_target;
use outcome::Record;

pub fn build(options: &Options, reporter: &dyn Reporter) -> Outcome {
    let mut stopwatch = Stopwatch::start(reporter, options.listing);
    let folder = options.output_folder();
    let cache = Cache::beside_outputs(folder.as_deref());
    let slot = digest_of(&(&options.files, &options.destination)).to_string();
    let settings = digest_of(&(options, env::current_dir().ok(), env::current_exe().ok()));

    let previous = cache.load::<Record>(&slot);
    let unchanged = previous.and_then(|record| record.outcome_if_current(settings));
    stopwatch.lap("look for changes");
    if let (Some(outcome), None) = (unchanged, options.listing) {
        return outcome;
    }

    let mut build = Build {
        options,
        folder,
        cache: &cache,
        disk: &Disk::default(),
        stopwatch,
        diagnostics: Vec::new(),
        outputs: Observations::default(),
        depends_only_on_files: true,
    };
    let assembly = build.run().unwrap_or_else(|errors| {
        build.diagnostics.extend(errors);
        None
    });
    let outcome = Outcome {
        diagnostics: build.diagnostics,
        assembly,
        inputs: build.disk.observations(),
        outputs: build.outputs,
        depends_only_on_files: build.depends_only_on_files,
    };
    if outcome.succeeded() && outcome.depends_only_on_files {
        cache.store(&slot, &Record::new(settings, &outcome));
    }
    outcome
}

struct Build<'a> {
    options: &'a Options,
    folder: Option<PathBuf>,
    cache: &'a Cache,
    disk: &'a Disk,
    stopwatch: Stopwatch<'a>,
    diagnostics: Vec<Diagnostic>,
    outputs: Observations,
    depends_only_on_files: bool,
}

impl Build<'_> {
    fn run(&mut self) -> Fallible<Option<PathBuf>> {
        let options = self.options;
        let standard = Standard::load()?;
        let mut references = References::load(&options.references, self.disk)?;
        if options.withholds_web {
            references.types.withhold_web();
        }
        self.stopwatch.lap("load externs");

        let mut world = World::new(self.disk, &standard, &references, options);
        world.macros.cache = self.cache.clone();
        let (mut graph, mut units) = self.front_end(&mut world)?;
        let only_checking = options.destination == Destination::Nowhere;
        if only_checking && options.prepack.is_none() && options.listing <= Some(Listing::Bound) {
            return Ok(None);
        }

        let mut target = choose_target(options, &graph, &references, self.disk, self.cache)?;
        let importers = units.iter().chain(references.libraries());
        let imports: Vec<_> = importers.flat_map(|it| &it.imports).collect();
        let imports_dotnet = imports.iter().any(|name| name.is_clr());
        target.has_fibers = imports.iter().any(|name| starts_fibers(name));
        let mut standard_images = standard.optional_images(imports)?;
        standard_images.push(standard.core_image()?);
        self.stopwatch.lap("load standard assembly");
        let evaluates = evaluation::is_used(&units, &world);
        target.evaluates = evaluates;
        let is_alone = matches!(target.kind, OutputKind::Program { .. })
            && !(evaluates || imports_dotnet || references.assemblies().next().is_some());
        target.is_only_scheme = is_alone && !target.has_fibers;
        if evaluates
            && let Some(libraries) = evaluation::compile_libraries_apart(
                &target,
                &mut graph,
                &mut units,
                &world,
                &mut self.stopwatch,
            )?
        {
            let library_folders = world.library_folders;
            references.add_compiled(libraries)?;
            world = World::new(self.disk, &standard, &references, options);
            world.library_folders = library_folders;
        }
        let output = linking::compile(&target, &graph, &units, &world, &mut self.stopwatch)?;
        let notes = std::mem::take(&mut self.stopwatch.notes);
        self.diagnostics
            .extend(prepacking::diagnostics(notes, &self.disk.sources()));
        if only_checking {
            return Ok(None);
        }
        let folder = self.folder.as_deref().ok_or_else(user_cache::missing)?;
        let install =
            || evaluation::install_compiler(folder, &target, options, &world, &mut self.outputs);
        let compiler = evaluates.then(install).transpose()?;
        let reach = match &compiler {
            Some(compiler) => Reach::Evaluation(compiler),
            None if imports_dotnet => Reach::DotNet,
            None if target.is_only_scheme => Reach::OnlyScheme,
            None if is_alone => Reach::Fibers,
            None => Reach::CompiledLibraries,
        };
        let needs_web = (imports_dotnet || evaluates) && references.need_web(&output.image);
        outputs::write(
            folder,
            &target,
            &output,
            &standard_images,
            world.references,
            &runtime_config::text(reach, needs_web, &options.settings),
            &mut self.outputs,
        )?;
        if target.kind == OutputKind::Library {
            macros::note_built(&target.assembly.name, &output.image);
        }
        self.stopwatch.lap("save outputs");
        Ok(Some(folder.join(&target.file_name)))
    }

    /// Returns a library for each node of the graph, in the same order.
    fn front_end(&mut self, world: &mut World) -> Fallible<(Graph, Vec<Library>)> {
        let (options, reporter) = (self.options, self.stopwatch.reporter);
        let discovered = Discovered::from_paths(&options.files, world, self.cache)?;
        self.stopwatch.lap("parse");
        if options.listing == Some(Listing::Syntax) {
            for source in &discovered.graph.named_sources {
                reporter.listing(&parse::outline(&parse::parse(source).forms));
            }
        }

        let bindings = bind_all(discovered, world, self.cache, reporter);
        self.stopwatch.lap("bind");
        let Bindings {
            graph,
            units,
            diagnostics,
        } = bindings.without_errors()?;
        self.diagnostics.extend(diagnostics);
        self.depends_only_on_files = !units
            .iter()
            .any(|it| it.answers.depend_on_more_than_files());
        let libraries: Vec<_> = units.into_iter().map(|unit| unit.library).collect();
        let is_listed = |Library { name, .. }: &&Library| match options.listing {
            Some(Listing::Expanded) => name.is_program() || world.named_libraries.contains(name),
            other => other == Some(Listing::Bound),
        };
        for module in libraries
            .iter()
            .filter(is_listed)
            .filter_map(|it| it.module.as_ref())
        {
            reporter.listing(&module.unpack());
        }
        Ok((graph, libraries))
    }
}
