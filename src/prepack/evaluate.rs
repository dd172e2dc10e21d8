//! Runs the rehearsal until it gives an outcome that fits the budgets.

use super::messages::{Outcome, Plan, Reason, Role, Verdict};
use super::request::Request;

/// Some forms are known to stay only when it is too late to undo them. The rehearsal then starts
/// again without them.
pub fn rehearse(image: &[u8], plan: &mut Plan, request: &Request) -> Result<Outcome, String> {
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
