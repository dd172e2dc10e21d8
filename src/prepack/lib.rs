//! Runs top-level forms during the build, and leaves only their results in the program.
//!
//! A copy of the program, the rehearsal, runs on the CLR with a check at everything that could
//! make a form depend on its surroundings. The runtime's `Prepack/` directs it and packs the heap.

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

use backend::{External, Observer, Output, OutputKind};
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
    compilation: backend::Request<'_>,
    request: &Request,
    observer: &mut dyn Observer,
) -> Result<(Output, Vec<Note>), Error> {
    let mut report = Vec::new();
    let link = |modules, externals: &mut Vec<External<'_>>, kind, adoption| {
        let (program, notes) = link(modules, externals, kind, adoption, request)?;
        report = notes;
        Ok::<_, Error>(program)
    };
    let output = backend::compile_with(compilation, ("link and prepack", link), observer)?;
    Ok((output, report))
}

/// Does the job of [`link::link`], and evaluates what it can.
fn link(
    mut modules: Vec<Module>,
    externals: &mut Vec<External<'_>>,
    kind: OutputKind,
    adoption: Adoption,
    request: &Request,
) -> Result<(Program, Vec<Note>), Error> {
    let is_program = matches!(kind, OutputKind::Program { .. });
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
        .filter_map(|external| external.standard.cloned().map(without_sites))
        .collect()
}
