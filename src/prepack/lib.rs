//! Runs top-level forms during the build, and leaves only their results in the program. This is
//! build-time initialisation with a heap snapshot, as in Facebook's Prepack and GraalVM's native
//! images.
//!
//! ```scheme
//! (define squares (list->vector (map (lambda (n) (* n n)) '(1 2 3))))
//! (display (vector-ref squares (read)))
//! ```
//!
//! The first form depends on nothing outside the program, so it is **evaluated**. The second reads
//! input, so it **stays**. The result is, in effect:
//!
//! ```scheme
//! (define roots (%unpack <image> <procedures>))   ; rebuilds #(1 4 9)
//! (define squares (%take-root roots 0))
//! (display (vector-ref squares (read)))
//! ```
//!
//! # How it works
//!
//! This crate takes the linker's place: it links, and then turns the program into one with fewer
//! forms. There is no interpreter. It compiles an instrumented copy of the program, the
//! **rehearsal**, and the driver runs that in a process of its own. The C# files below are in the
//! runtime's `Prepack/` folder, and `messages` has what the two sides exchange.
//!
//! | Step | Files | What it does |
//! |---|---|---|
//! | Survey | `survey`, `summary` | Numbers globals, literals and closures, and lists what each piece of code might touch |
//! | Instrument | `rehearsal` | Makes each form a thunk, counts steps, announces writes, and replaces effects with traps |
//! | Evaluate | `evaluate`, Director.cs, Census.cs | Runs each form, and then records the objects that it left or undoes its writes |
//! | Track | Remainder.cs | Follows everything that the forms that stay can reach |
//! | Pack | Residue.cs, ImageWriter.cs | Divides the reachable heap between constants, top-level procedures and an **image** of bytes |
//! | Rebuild | `residual` | Replaces evaluated forms with stores, after a call of `PackedHeap`, which loads the image |
//!
//! # Invariants
//!
//! - The image holds each object as the *last* evaluated form left it, and the forms that stay run
//!   against that. So a later form is evaluated only if it neither writes what they can reach nor
//!   reads what they may write. Stores to globals need no such rule, since they are made in order.
//! - A primitive runs at build time only if its declaration has a `BuildTime` that allows it, and
//!   one that changes an object must say which kind. Any other primitive keeps its form in the
//!   program, so a new one is safe by default.
//! - A new kind of value needs a `Kind`, a case in `Census.Describe`, and code to write and read it.
//!   Without those, a form that keeps such a value stays.
//!
//! # Compatibility
//!
//! Compiled libraries hold images. A change to their format therefore needs a new
//! `PackedHeap.Version`, and a reader for the old one. A hash table with its own equality stores its
//! hashes, so a change to the hashes of `Hashing` is also a change of format. Such a table in an
//! image of version 1 computes them again when it is first used.
//!
//! The runtime's `Rehearsal` class may change freely, because only rehearsals call it.

mod builder;
mod continuations;
mod evaluate;
mod home;
mod messages;
mod operators;
mod rehearsal;
mod report;
mod request;
mod residual;
mod summary;
mod survey;
mod wording;

pub use report::Note;
pub use request::{Budgets, Request, Runner, Transcript};

use backend::{Observer, Output};
use ir::{External, OutputKind};
use ir::{Module, Program, Site, primitives};
use link::Adoption;

use survey::Survey;
use wording::Wording;

pub enum Error {
    Backend(backend::Error),
    /// The process that evaluates forms couldn't run.
    Rehearsal(String),
}

impl From<backend::Error> for Error {
    fn from(error: backend::Error) -> Self {
        Error::Backend(error)
    }
}

/// Does the job of [`backend::compile`], and also gives the report of what was evaluated.
pub fn compile(
    mut modules: Vec<Module>,
    mut compilation: backend::Request<'_>,
    request: &Request,
    observer: &dyn Observer,
) -> Result<(Output, Vec<Note>), Error> {
    let (options, externals) = (compilation.options, &mut compilation.externals);
    link::records::compile_record_types(&mut modules, options.kind);
    let exports = backend::exports(&mut modules, options);
    let link = || {
        link(
            modules,
            externals,
            options.kind,
            options.adoption(),
            request,
        )
    };
    let (program, notes) = observer.pass("link and prepack", link)?;
    let output = backend::compile_linked(program, &exports, &compilation, observer)?;
    Ok((output, notes))
}

/// Does the job of [`link::link`], and evaluates what it can.
fn link(
    mut modules: Vec<Module>,
    externals: &mut Vec<External<'_>>,
    kind: OutputKind,
    adoption: Adoption,
    request: &Request,
) -> Result<(Program, Vec<Note>), Error> {
    let is_program = kind.is_program();
    let wording = Wording::new(externals);
    if is_program && request.is_alone {
        modules.splice(0..0, absorb_standard_libraries(externals));
    }
    let mut program = link::link(modules, externals, kind, Adoption::Uses);
    // Adoption's body is the first, and has no forms left.
    program.module.bodies[0].library = home::library();
    let survey = Survey::of(&mut program, externals, kind);
    let mut plan = summary::plan(&program, &survey, request.budgets.steps);
    let image = rehearsal::compile(&program, &survey, &wording)?;
    let outcome = evaluate::rehearse(&image, &mut plan, request).map_err(Error::Rehearsal)?;
    let notes = report::notes(&program, &survey, &wording, &outcome, request.budgets);
    residual::rebuild(&mut program, &survey, outcome, adoption == Adoption::Calls);
    Ok((program, notes))
}

/// Linked in like the user's own, the standard libraries' records and closures can be packed too.
fn absorb_standard_libraries(externals: &mut Vec<External<'_>>) -> Vec<Module> {
    let absorbed = externals.extract_if(.., |external| {
        external.standard.is_some() && external.library != primitives::library_name()
    });
    let without_sites = |mut module: Module| {
        module.sites.raw.fill(Site::nowhere());
        module
    };
    absorbed
        .filter_map(|external| external.standard.map(|it| without_sites(it.unpack())))
        .collect()
}
