//! Runs top-level forms during the build, and leaves only their results in the program.
//!
//! A copy of the program, the rehearsal, runs on the CLR with a check at everything that could
//! make a form depend on its surroundings. The runtime's `Prepack/` directs it and packs the heap.

mod builder;
mod continuations;
mod messages;
mod operators;
mod rehearsal;
mod report;
mod residual;
mod summary;
mod survey;
mod wording;

pub use report::Note;

use backend::{External, Observer, Output, OutputKind};
use ir::{LibraryName, Module, Program, Site, primitives};
use link::Adoption;

use messages::{Outcome, Plan, Reason, Role, Verdict};
use survey::Survey;
use wording::Wording;

/// What evaluation may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budgets {
    /// Calls and turns of loops, for each form.
    pub steps: u64,
    /// The bytes of heap that evaluation may use.
    pub memory: u64,
    /// The bytes of data that the assembly may gain.
    pub size: u64,
}

pub struct Request {
    pub budgets: Budgets,
    /// Whether no other assembly in the process will use the standard libraries.
    pub is_alone: bool,
    pub run: Runner,
}

/// Runs a program's assembly, with this standard input and about this many bytes of heap.
pub type Runner = fn(&[u8], &[u8], u64) -> Result<Transcript, String>;

pub struct Transcript {
    pub exit_code: Option<i32>,
    pub output: String,
    pub errors: String,
}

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
    program.module.bodies[0].library = home();
    let survey = Survey::of(&mut program, externals, kind);
    let mut plan = summary::plan(&program, &survey, request.budgets.steps);
    let image = rehearsal::compile(&program, &survey, &wording)?;
    let outcome = rehearse(&image, &mut plan, request).map_err(Error::Rehearsal)?;
    let notes = report::notes(&program, &survey, &wording, &outcome, request.budgets);
    residual::rebuild(&mut program, &survey, outcome, adoption == Adoption::Calls);
    Ok((program, notes))
}

/// The library that unpacks the heap, and owns the globals that prepacking adds.
fn home() -> LibraryName {
    LibraryName::new(["feersum", "prepacked"])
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

/// Some forms are known to stay only when it is too late to undo them. The rehearsal then starts
/// again without them.
fn rehearse(image: &[u8], plan: &mut Plan, request: &Request) -> Result<Outcome, String> {
    const OVERTIME_EXIT_CODE: i32 = 3;
    loop {
        let input = serde_json::to_vec(plan).map_err(|error| error.to_string())?;
        let transcript = (request.run)(image, &input, request.budgets.memory)?;
        let last_line = transcript.output.lines().last();
        let last_line = last_line.ok_or_else(|| transcript.errors.clone())?;
        let (mut culprits, reason) = if transcript.exit_code == Some(0) {
            let outcome: Outcome = serde_json::from_str(last_line).map_err(|it| it.to_string())?;
            let largest = largest_forms(&outcome.sizes, request.budgets.size);
            if largest.is_empty() {
                return Ok(outcome);
            }
            for (form, verdict) in plan.forms.iter_mut().zip(outcome.verdicts) {
                // These took long to reach.
                let is_costly = |it: &Verdict| matches!(it.reason, Reason::Steps | Reason::Memory);
                form.verdict = form.verdict.take().or(verdict.filter(is_costly));
            }
            (largest, Reason::Size)
        } else {
            let running = last_line.parse().ok();
            let running = running.filter(|&form: &usize| plan.forms[form].verdict.is_none());
            let is_overtime = transcript.exit_code == Some(OVERTIME_EXIT_CODE);
            (
                running.map_or_else(|| (0..plan.forms.len()).collect(), |form| vec![form]),
                if is_overtime {
                    Reason::Steps
                } else {
                    Reason::Memory
                },
            )
        };
        culprits.retain(|&form| {
            plan.forms[form].role == Role::Code && plan.forms[form].verdict.is_none()
        });
        if culprits.is_empty() {
            return Err(transcript.errors);
        }
        for form in culprits {
            plan.forms[form].verdict = Some(Verdict::from(reason));
        }
    }
}

/// The fewest forms without which the rest fit in `budget`.
fn largest_forms(sizes: &[u64], budget: u64) -> Vec<usize> {
    let mut forms: Vec<_> = (0..sizes.len()).collect();
    forms.sort_by_key(|&form| sizes[form]);
    let mut total = 0;
    forms.retain(|&form| {
        total += sizes[form];
        total > budget
    });
    forms
}
