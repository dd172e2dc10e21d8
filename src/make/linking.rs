//! Decides what goes into the assembly, and hands it to the backend.

use std::collections::BTreeSet;

use backend::{Bound, Request};
use base::diagnostic::{Code, Diagnostic, Fallible};
use ir::LibraryName;
use ir::{AssemblyName, External, OutputKind};
use rayon::prelude::*;

use crate::binding::graph::Graph;
use crate::binding::world::World;
use crate::library::Library;
use crate::references::{Assembly, externs_resource};
use crate::reporter::Stopwatch;
use crate::symbols;
use crate::target::Target;

/// `units` are the nodes of `graph`, bound.
pub fn compile(
    target: &Target,
    graph: &Graph,
    units: &[Library],
    world: &World,
    stopwatch: &mut Stopwatch,
) -> Fallible<backend::Output> {
    let mut reach = Reach {
        graph,
        units,
        world,
        seen: BTreeSet::new(),
        linked: Vec::new(),
        externals: Vec::new(),
        errors: Vec::new(),
    };
    let is_library = target.kind == OutputKind::Library;
    for root in graph
        .nodes
        .keys()
        .filter(|name| is_library || name.is_program())
    {
        reach.visit(root, None);
    }
    for snippet in units
        .iter()
        .flat_map(|it| &it.snippets)
        .filter(|_| is_library)
    {
        reach.seen.insert(&snippet.name);
        reach.visit_imports(snippet, None);
        reach.linked.push(snippet);
    }
    if !reach.errors.is_empty() {
        return Err(reach.errors);
    }

    let externals = reach
        .externals
        .into_iter()
        .map(|(library, assembly)| External {
            library: library.name.clone(),
            assembly,
            standard: library.module.as_ref(),
        });
    let mut attachments = target.attachments.clone();
    attachments.resources.extend(is_library.then(|| {
        (
            externs_resource::NAME.into(),
            externs_resource::encode(&reach.linked),
        )
    }));
    let signed = (world.references.assemblies()).filter(|it| !it.public_key.is_empty());
    attachments.reference_keys = signed
        .map(|it| (it.name.name.clone(), it.public_key.clone()))
        .collect();
    let sources = world.files.sources();
    let request = Request {
        assembly: target.assembly.clone(),
        options: backend::Options {
            is_called_by_host: false,
            kind: target.kind,
            level: target.level,
            is_debug: target.is_debug,
            is_only_scheme: target.is_only_scheme,
            is_rehearsal: false,
            has_fibers: target.has_fibers,
            hidden_arity: None,
            is_shared: false,
        },
        wants_reference: target.reference_assembly.is_some(),
        externals: externals.collect(),
        symbols: (target.has_symbols).then(|| symbols::describe(target, &sources)),
        attachments,
    };
    let linked = reach.linked.iter();
    let bound = linked.filter_map(|it| {
        Some(Bound {
            name: &it.name,
            module: it.module.as_ref()?,
        })
    });
    let mut libraries: Vec<_> = bound.collect();
    let renamed = symbols::tell_files_apart(&libraries, graph, &sources);
    for (index, module) in &renamed {
        libraries[*index].module = module;
    }
    let output = match target.prepack {
        Some(budgets) => prepack(&libraries, request, budgets, target, world, stopwatch),
        None => {
            let (largest, cache) = (target.largest_unit, &target.cache);
            backend::compile_in_units(&libraries, &request, largest, cache, stopwatch)
                .map_err(failure)
        }
    };
    stopwatch.report_passes();
    output
}

/// Prepacking runs the program, so it takes all of it as one unit.
fn prepack(
    libraries: &[Bound<'_>],
    request: Request<'_>,
    budgets: prepack::Budgets,
    target: &Target,
    world: &World,
    stopwatch: &mut Stopwatch,
) -> Fallible<backend::Output> {
    let modules = libraries.par_iter().map(|it| it.module.unpack()).collect();
    let prepacking = prepack::Request {
        budgets,
        is_alone: !target.evaluates && world.references.assemblies().next().is_none(),
        run: crate::prepacking::run,
    };
    let (output, notes) = prepack::compile(modules, request, &prepacking, stopwatch).map_err(
        |error| match error {
            prepack::Error::Backend(error) => failure(error),
            prepack::Error::Rehearsal(message) => vec![Diagnostic::new(
                Code::CannotPrepack,
                format!("cannot prepack: {}", message.trim_end()),
            )],
        },
    )?;
    stopwatch.notes.extend(notes);
    Ok(output)
}

pub fn failure(error: backend::Error) -> Vec<Diagnostic> {
    vec![match error {
        backend::Error::TooLarge(message) => Diagnostic::new(Code::AssemblyLimit, message),
        backend::Error::Internal(message) => Diagnostic::new(Code::InternalError, message)
            .note("this is a fault in Feersum, not in your program"),
    }]
}

/// The libraries that some roots import, directly or not, each after its own imports.
struct Reach<'a> {
    graph: &'a Graph,
    units: &'a [Library],
    world: &'a World<'a>,
    seen: BTreeSet<&'a LibraryName>,
    linked: Vec<&'a Library>,
    externals: Vec<(&'a Library, AssemblyName)>,
    errors: Vec<Diagnostic>,
}

impl<'a> Reach<'a> {
    /// `importer` is the referenced assembly that wants the library, if one does.
    fn visit(&mut self, name: &'a LibraryName, importer: Option<&Assembly>) {
        let source = self.graph.nodes.get_index_of(name);
        let standard = self.world.standard.library(name);
        let mut holders = self.world.references.holders(name);
        let holder = holders.next();
        // An assembly calls the one that it was compiled against, so a source can't stand in.
        if let (Some(importer), None, None) = (importer, standard, holder) {
            let message = format!(
                "cannot find library {name}, which {} imports",
                importer.path.display()
            );
            let error = Diagnostic::new(Code::MissingLibrary, message);
            self.errors
                .push(error.note("reference the assembly that holds it too"));
        }
        if !self.seen.insert(name) {
            return;
        }
        if let Some(index) = source {
            self.visit_imports(&self.units[index], None);
            self.linked.push(&self.units[index]);
        } else if let Some(library) = standard.filter(|library| library.module.is_some()) {
            self.visit_imports(library, None);
            self.externals
                .push((library, self.world.standard.assembly_of(name)));
        } else if let Some((assembly, library)) = holder {
            self.errors.extend(
                holders
                    .next()
                    .map(|(other, _)| linked_twice(name, assembly, other)),
            );
            self.visit_imports(library, Some(assembly));
            self.externals.push((library, assembly.name.clone()));
        }
    }

    fn visit_imports(&mut self, library: &'a Library, assembly: Option<&Assembly>) {
        for import in library.imports.iter().filter(|it| !it.is_clr()) {
            self.visit(import, assembly);
        }
    }
}

fn linked_twice(name: &LibraryName, first: &Assembly, second: &Assembly) -> Diagnostic {
    Diagnostic::new(
        Code::DuplicateLibrary,
        format!("library {name} would be linked twice"),
    )
    .note(format!(
        "it is in both {} and {}",
        first.path.display(),
        second.path.display()
    ))
    .note("compile it to an assembly of its own, and reference that from both")
}
