//! From a bound form to the code, or the listing, in a reply.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::time::UNIX_EPOCH;

use backend::{Observer, Options, Request, Stage};
use base::diagnostic::Fallible;
use clr::foreign::Home;
use ir::{AssemblyName, External, Level, OutputKind};
use ir::{Constant, Datum, Expr, LibraryName, Module};
use link::evaluated::{self, Timing};
use parse::{Kind, Syntax};
use rustc_hash::FxHashMap;

use super::protocol::{Part, Reply};
use super::shapes;

/// What a form is compiled for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Run,
    /// Code to run, whose definitions and imports are its own.
    Patch,
    /// Code that any number of engines can run.
    Share,
    /// A listing, which defines nothing.
    Expansion,
    Il,
}

/// Where code is going to run.
pub struct Surroundings {
    pub externals: Vec<External<'static>>,
    pub is_engine: bool,
}

/// The code first starts the libraries of `to_start`.
pub fn add(
    module: Module,
    to_start: Vec<LibraryName>,
    surroundings: Surroundings,
    goal: Goal,
    reply: &mut Reply,
) -> Fallible<()> {
    if goal == Goal::Expansion {
        reply.add(Part::Text, module.to_string());
        return Ok(());
    }
    let is_empty = module.bodies.iter().all(|body| body.forms.is_empty());
    if goal == Goal::Run && is_empty && to_start.is_empty() {
        return Ok(());
    }
    let timing = match goal {
        Goal::Share => Timing::Anywhere(to_start),
        // The binder has chosen a direct call of .NET by its literals.
        Goal::Run if !has_lambda(&module) && !module.needs_clr() => {
            Timing::WithAnyLiterals(to_start)
        }
        _ => Timing::AtOnce(to_start),
    };
    add_assembly(vec![module], timing, surroundings, goal, reply)
}

pub fn add_assembly(
    forms: Vec<Module>,
    timing: Timing,
    surroundings: Surroundings,
    goal: Goal,
    reply: &mut Reply,
) -> Fallible<()> {
    let has_procedures = forms.iter().any(has_lambda);
    reply.flag(Part::MakesProcedures, has_procedures);
    let home = forms.iter().find_map(home_of_classes);
    let options = match goal {
        Goal::Share if home.is_none() => Options::shared(),
        // Such code has no loop, so nothing could repay the time that optimizing takes.
        Goal::Run if !has_procedures => Options {
            level: Level::O0,
            ..Options::optimized(OutputKind::Evaluated)
        },
        _ => Options {
            is_called_by_host: surroundings.is_engine,
            ..Options::optimized(OutputKind::Evaluated)
        },
    };
    let has_shape = matches!(timing, Timing::WithAnyLiterals(_)) && home.is_none();
    let (module, inputs) = evaluated::enclose(forms, timing);
    let shape = has_shape.then(|| shapes::shape_of(&module, &surroundings.externals));
    let lister = Lister::default();
    let compile = || {
        let name = home.unwrap_or_else(new_assembly_name);
        let request = Request::new(name, options, surroundings.externals);
        let observer: &dyn Observer = if goal == Goal::Il { &lister } else { &() };
        let output = backend::compile(vec![module], &request, observer);
        Ok(output.map_err(make::backend_failure)?.image)
    };
    let image = match shape.flatten() {
        Some(shape) => {
            reply.add(Part::Shape, shape.to_string());
            shapes::image_of(shape, compile)
        }
        None => compile(),
    };
    if let Some(listing) = lister.0.into_inner() {
        reply.add(Part::Text, listing);
    }
    reply.add(Part::Code, image?);
    for name in inputs.variables {
        reply.add(Part::Variable, &*name);
    }
    for (form, place) in inputs.places {
        reply.add(Part::Object, format!("{form} {place}"));
    }
    for literal in &inputs.literals {
        reply.add(Part::Literal, shapes::literal_text(literal));
    }
    for (form, name) in inputs.results {
        reply.add(Part::Result, format!("{form} {name}"));
    }
    Ok(())
}

fn has_lambda(module: &Module) -> bool {
    module.has(|it| matches!(it, Expr::Lambda(_)))
}

/// The assembly in which later forms will look for the classes that this one defines, if any.
fn home_of_classes(module: &Module) -> Option<AssemblyName> {
    match &module.classes().next()?.home {
        Home::Assembly(it) => Some(AssemblyName {
            name: it.name.clone(),
            version: it.version,
        }),
        Home::Library(_) => None,
    }
}

/// Assemblies that share a load context need different names. Counting from the time keeps
/// this process's names apart from those of one that it has replaced.
fn new_assembly_name() -> AssemblyName {
    static NEXT: LazyLock<AtomicU64> =
        LazyLock::new(|| (UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64).into());
    AssemblyName {
        name: format!("Feersum.Evaluated{}", NEXT.fetch_add(1, Ordering::Relaxed)),
        version: [0; 4],
    }
}

/// Keeps the IL of a form, which is one unit.
#[derive(Default)]
struct Lister(OnceLock<String>);

impl Observer for Lister {
    fn wanted_listing(&self) -> Option<Stage> {
        Some(Stage::Il)
    }

    fn listing(&self, text: &dyn fmt::Display) {
        self.0.get_or_init(|| text.to_string());
    }
}

/// The nodes of a datum that are objects of the running program, which code should use rather
/// than copy. It maps their addresses to their places, so the datum must outlive it.
pub struct Originals(FxHashMap<usize, u64>);

impl Originals {
    /// The datum is on one line, whose first character is at `origin`.
    pub fn of(forms: &[Syntax], origin: u64) -> Originals {
        let mut places = FxHashMap::default();
        let mut pending: Vec<_> = forms.iter().map(|form| (form, form)).collect();
        while let Some((node, start)) = pending.pop() {
            let place = origin + u64::from(start.span.start_position().column) - 1;
            if has_identity(node) && places.insert(node.address(), place).is_none() {
                // The runtime knows a labelled object by where its label starts.
                let is_label = matches!(node.kind, Kind::Labelled(..));
                let children = node.kind.children();
                pending.extend(children.map(|child| (child, if is_label { start } else { child })));
            }
        }
        Originals(places)
    }

    pub fn placeholder(&self, node: &Syntax) -> Option<Constant> {
        self.0
            .get(&node.address())
            .copied()
            .map(evaluated::placeholder)
    }
}

fn has_identity(node: &Syntax) -> bool {
    match &node.kind {
        Kind::List(items) => !items.is_empty(),
        Kind::Dotted(..) | Kind::Vector(_) | Kind::Labelled(..) | Kind::Reference(_) => true,
        Kind::Literal(Constant::Object(datum)) => !matches!(**datum, Datum::Number(_)),
        Kind::Literal(_) | Kind::Identifier(_) | Kind::Error => false,
    }
}
