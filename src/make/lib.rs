//! Builds: finds the sources, binds what has changed, and writes the outputs.
//!
//! Call it from inside [`start`].

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is above the passes, and does I/O"
)]

mod binding;
mod cache;
mod clr_libraries;
pub mod editor;
mod evaluation;
mod externs_resource;
mod files;
mod framework;
mod graph;
mod host;
mod library;
mod linking;
mod live_libraries;
mod optional;
mod options;
mod outputs;
mod prepacking;
mod process;
mod references;
mod reporter;
mod runtime_config;
mod standard;
mod suites;
mod survey;
mod symbols;
mod user_cache;
mod warnings;

use std::env;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use evaluation::{COMPILER_FILE, repl_source};
pub use files::Observations;
pub use files::replace_file;
pub use files::without_dots;
pub use framework::FRAMEWORK;
pub use linking::failure as backend_failure;
pub use live_libraries::{EngineSettings, LiveLibraries};
pub use options::{Destination, Listing, Options, OutputType};
pub use outputs::{is_runtime_assembly, runtime_assemblies};
pub use process::{Distribution, start};
pub use reporter::Reporter;
pub use standard::{Standard, is_public};
pub use suites::{Suite, find_suites};
pub use survey::{Surveyed, survey, survey_standard};

use backend::OutputKind;
use base::diagnostic::Diagnostic;
use cache::{Cache, Digest, digest_of};
use files::Files;
use graph::Graph;
use host::World;
use linking::Target;
use references::References;
use reporter::Stopwatch;
use runtime_config::Reach;
use warnings::StoredWarnings;

/// What a build did.
pub struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// The assembly, if one was asked for and there was no error.
    pub assembly: Option<PathBuf>,
    /// Every file that was read or looked for.
    pub inputs: Observations,
    /// Every file that the assembly's folder needs.
    pub outputs: Observations,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        !has_error(&self.diagnostics)
    }
}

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
        files: &Files::on_disk(),
        stopwatch,
        diagnostics: Vec::new(),
        outputs: Observations::default(),
    };
    let assembly = build.run().unwrap_or_else(|errors| {
        build.diagnostics.extend(errors);
        None
    });
    let outcome = Outcome {
        diagnostics: build.diagnostics,
        assembly,
        inputs: build.files.observations(),
        outputs: build.outputs,
    };
    if outcome.succeeded() {
        let record = Record {
            settings,
            inputs: outcome.inputs.clone(),
            outputs: outcome.outputs.clone(),
            warnings: StoredWarnings::new(&outcome.diagnostics),
            assembly: outcome.assembly.clone(),
        };
        cache.store(&slot, &record);
    }
    outcome
}

/// A build that succeeded, which stands for as long as nothing that it read or wrote changes.
#[derive(Serialize, Deserialize)]
struct Record {
    settings: Digest,
    inputs: Observations,
    outputs: Observations,
    warnings: StoredWarnings,
    assembly: Option<PathBuf>,
}

impl Record {
    fn outcome_if_current(mut self, settings: Digest) -> Option<Outcome> {
        let current =
            self.settings == settings && self.inputs.still_hold() && self.outputs.still_hold();
        current.then(|| Outcome {
            diagnostics: self.warnings.restore(),
            assembly: self.assembly,
            inputs: self.inputs,
            outputs: self.outputs,
        })
    }
}

/// The result of a step without which the build can't go on.
type Fallible<T> = Result<T, Vec<Diagnostic>>;

struct Build<'a> {
    options: &'a Options,
    folder: Option<PathBuf>,
    cache: &'a Cache,
    files: &'a Files,
    stopwatch: Stopwatch<'a>,
    diagnostics: Vec<Diagnostic>,
    outputs: Observations,
}

impl Build<'_> {
    fn run(&mut self) -> Fallible<Option<PathBuf>> {
        let options = self.options;
        let standard = Standard::load()?;
        let mut references = References::load(&options.references, self.files)?;
        self.stopwatch.lap("load externs");

        let mut world = World::new(self.files, &standard, &references, options);
        let mut graph = Graph::discover(&options.files, &mut world, &mut self.diagnostics)?;
        self.stopwatch.lap("parse");
        if options.listing == Some(Listing::Syntax) {
            for source in &graph.named_sources {
                self.stopwatch
                    .reporter
                    .listing(&parse::outline(&parse::parse(source).forms));
            }
        }

        let reporter = self.stopwatch.reporter;
        let mut units =
            binding::bind_all(&graph, &world, self.cache, reporter, &mut self.diagnostics);
        self.stopwatch.lap("bind");
        if has_error(&self.diagnostics) {
            return Ok(None);
        }
        if options.listing == Some(Listing::Bound) {
            for module in units.iter().filter_map(|unit| unit.module.as_ref()) {
                reporter.listing(&module.unpack());
            }
        }
        let only_checking = options.destination == Destination::Nowhere;
        if only_checking && options.prepack.is_none() && options.listing <= Some(Listing::Bound) {
            return Ok(None);
        }

        let mut target = Target::choose(options, &graph, &world)?;
        let importers = units.iter().chain(references.libraries());
        let imports: Vec<_> = importers.flat_map(|it| &it.imports).collect();
        let imports_dotnet = imports.iter().any(|name| name.is_clr());
        let mut standard_images = standard.optional_images(imports)?;
        standard_images.push(standard.core_image()?);
        self.stopwatch.lap("load standard assembly");
        let evaluates = evaluation::is_used(&units, &world);
        target.evaluates = evaluates;
        target.is_only_scheme = matches!(target.kind, OutputKind::Program { .. })
            && !(evaluates || imports_dotnet || references.assemblies().next().is_some());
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
            world = World::new(self.files, &standard, &references, options);
            world.library_folders = library_folders;
        }
        let output = linking::compile(&target, &graph, &units, &world, &mut self.stopwatch)?;
        let notes = std::mem::take(&mut self.stopwatch.notes);
        self.diagnostics
            .extend(prepacking::diagnostics(notes, &self.files.sources()));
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
            None => Reach::CompiledLibraries,
        };
        outputs::write(
            folder,
            &target,
            &output,
            &standard_images,
            world.references,
            reach,
            &mut self.outputs,
        )?;
        self.stopwatch.lap("save outputs");
        Ok(Some(folder.join(&target.file_name)))
    }
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}
