//! Says what was evaluated, what stayed and why.

use base::diagnostic::Code;
use ir::{Expr, Module, Program, Site};

use super::messages::{Outcome, Reason, Role, Verdict};
use super::request::Budgets;
use super::survey::Survey;
use super::wording::{Wording, as_written};

/// A line of the report.
pub struct Note {
    pub code: Code,
    pub message: String,
    pub site: Option<Site>,
}

/// Forms that never did any work, and those of the standard libraries, are left out.
pub fn notes(
    program: &Program,
    survey: &Survey,
    wording: &Wording,
    outcome: &Outcome,
    budgets: Budgets,
) -> Vec<Note> {
    let module = &program.module;
    let mut notes = Vec::new();
    for ((place, verdict), size) in survey
        .forms
        .iter()
        .zip(&outcome.verdicts)
        .zip(&outcome.sizes)
    {
        let (subject, code) = match place.form(module).filter(|_| place.role == Role::Code) {
            Some(Expr::Define(global, value)) => (as_written(&module.globals[*global]), &**value),
            Some(Expr::SetGlobal(global, value, _)) => {
                let name = as_written(&module.globals[*global]);
                (name.map(|it| format!("the assignment to {it}")), &**value)
            }
            Some(form) => (None, form),
            None => continue,
        };
        let subject = subject.unwrap_or("this form".into());
        let Some(site) = first_site(module, code).filter(|_| !matches!(code, Expr::Local(..)))
        else {
            continue;
        };
        let (code, message) = match verdict {
            None => (
                Code::Evaluated,
                format!("evaluated {subject}: {}", count(*size, "byte")),
            ),
            Some(verdict) => {
                let (code, why) = explain(module, wording, verdict, budgets);
                (code, format!("{subject} stays: {why}"))
            }
        };
        notes.push(Note {
            code,
            message,
            site: Some(site.clone()),
        });
    }
    let evaluated = notes
        .iter()
        .filter(|note| note.code == Code::Evaluated)
        .count();
    notes.push(Note {
        code: Code::Prepacked,
        message: format!(
            "prepacking evaluated {}, left {} and added {} of data",
            count(evaluated as u64, "form"),
            notes.len() - evaluated,
            count(outcome.image.len() as u64, "byte"),
        ),
        site: None,
    });
    notes
}

fn explain(
    module: &Module,
    wording: &Wording,
    verdict: &Verdict,
    budgets: Budgets,
) -> (Code, String) {
    let detail = &verdict.detail;
    let global = verdict.slot.and_then(|slot| module.globals.get(slot));
    let variable = global.map(|global| wording.global(global));
    match verdict.reason {
        Reason::World => (Code::StaysForWorld, format!("it uses {detail}")),
        Reason::Foreign => (
            Code::StaysForForeignCode,
            format!("it uses {detail}, which can't run at build time"),
        ),
        Reason::ReadsShared => {
            let name = variable.unwrap_or("a literal".into());
            (
                Code::StaysForRead,
                format!("it reads {name}, which a form that stays may set or change"),
            )
        }
        Reason::WritesShared => {
            let kind = match detail.as_str() {
                "cell" => "closure's variable",
                "table" => "hash table",
                other => other,
            };
            (
                Code::StaysForWrite,
                format!("it changes a {kind} that a form that stays can reach"),
            )
        }
        Reason::Continuation => (
            Code::StaysForContinuation,
            "an earlier form may capture a continuation that runs it again".into(),
        ),
        Reason::Error => (
            Code::StaysForError,
            match variable {
                Some(name) => format!("it uses {name} before its definition"),
                None => format!("it fails with {}", detail.replace(['\r', '\n'], " ")),
            },
        ),
        Reason::Steps => (
            Code::StaysForSteps,
            format!("it outran the budget of {}", count(budgets.steps, "step")),
        ),
        Reason::Memory => (
            Code::StaysForMemory,
            format!(
                "it needs more than {} of memory",
                count(budgets.memory, "byte")
            ),
        ),
        Reason::Size => (
            Code::StaysForSize,
            format!(
                "its result would take the data past {}",
                count(budgets.size, "byte")
            ),
        ),
        Reason::Unpackable => (
            Code::StaysForObject,
            format!("it keeps {detail}, which can't be packed"),
        ),
    }
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A form has no site of its own, so the first in the source of its parts serves.
fn first_site<'a>(module: &'a Module, form: &Expr) -> Option<&'a Site> {
    let mut sites = Vec::new();
    form.walk(&mut |expr| match expr {
        Expr::Global(_, site)
        | Expr::Local(_, site)
        | Expr::Call(_, _, site)
        | Expr::Operation(_, _, site) => {
            sites.push(&module.sites[*site]);
        }
        _ => {}
    });
    let in_source = sites.into_iter().filter(|site| !site.is_nowhere());
    in_source.min_by_key(|site| (site.line, site.column))
}
