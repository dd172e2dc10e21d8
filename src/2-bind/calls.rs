//! Warnings for calls that will fail if they are reached.

use base::diagnostic::{Code, Diagnostic};
use ir::primitives;
use ir::{Clause, Expr, Name, Types};
use parse::Syntax;

use super::arity::Arity;
use super::binder::{Binder, KnownCall};
use super::environment::Meaning;
use super::special::at;

impl Binder<'_> {
    /// Records the arity of a variable's initial value, if that is a procedure.
    pub fn note_value(&mut self, variable: Meaning, value: &Expr) {
        if let Expr::Lambda(lambda) = value {
            let range = |clause: &Clause| {
                let least = clause.parameters.len();
                (least, clause.rest.is_none().then_some(least))
            };
            self.arities
                .insert(variable, Arity(lambda.clauses.iter().map(range).collect()));
        }
    }

    /// The arity of the one procedure that a variable ever holds.
    pub fn fixed_arity(&self, variable: Meaning) -> Option<&Arity> {
        let is_assigned = match variable {
            Meaning::Local(variable) => self.module.variables[variable].assigned,
            Meaning::Global(slot) => self.globals[slot].assigned,
            _ => true,
        };
        self.arities.get(&variable).filter(|_| !is_assigned)
    }

    pub fn check_call(
        &mut self,
        form: &Syntax,
        callee: Option<Meaning>,
        procedure: &Expr,
        arguments: &[Expr],
    ) {
        let count = arguments.len();
        let Some(callee) = callee else {
            if let Expr::Constant(constant) = procedure
                && Types::of(constant) != Types::OTHER
                && form.template.is_none()
            {
                let message = format!(
                    "this calls {}, not a procedure",
                    describe(Types::of(constant))
                );
                let warning = Diagnostic::new(Code::ArgumentType, message).at(&form.span);
                self.report(warning.note("a list of data needs a quote, as in '(1 2 3)"));
            }
            return;
        };
        let Some(primitive) = self.primitive_name(callee) else {
            return self.check_count_later(form, callee, count);
        };
        let arity = Arity(vec![primitives::arity(&primitive)]);
        if let Some(warning) = arity.check(form, count) {
            self.report(warning);
        } else if form.template.is_none() {
            // A template's call is often guarded by a test of the very literal that it is given.
            self.check_literals(form, &primitive, arguments);
        }
    }

    pub fn check_count_later(&mut self, form: &Syntax, callee: Meaning, count: usize) {
        let form = form.clone();
        self.calls.push(KnownCall {
            form,
            callee,
            count,
        });
    }

    pub fn primitive_name(&self, variable: Meaning) -> Option<Name> {
        let Meaning::Global(slot) = variable else {
            return None;
        };
        let global = &self.globals[slot];
        (global.library == self.primitives).then(|| global.name.clone())
    }

    fn check_literals(&mut self, form: &Syntax, primitive: &str, arguments: &[Expr]) {
        if arguments
            .iter()
            .any(|argument| matches!(argument, Expr::Constant(_)))
            && let Some([callee, places @ ..]) = form.as_list()
            && let Some(accepted) = primitives::argument_types(primitive, arguments.len())
        {
            for ((argument, place), accepted) in arguments.iter().zip(places).zip(accepted) {
                let Expr::Constant(constant) = argument else {
                    continue;
                };
                let found = Types::of(constant);
                if found != Types::OTHER && !accepted.intersects(found) {
                    let (accepted, found) = (describe(accepted), describe(found));
                    let message = format!("`{callee}` needs {accepted} here, but is given {found}");
                    self.error(Code::ArgumentType, place, message);
                }
            }
        }
    }

    pub fn check_argument_counts(&mut self) {
        for KnownCall {
            form,
            callee,
            count,
        } in std::mem::take(&mut self.calls)
        {
            if let Some(warning) = self
                .fixed_arity(callee)
                .and_then(|arity| arity.check(&form, count))
            {
                self.report(match self.definitions.get(&callee) {
                    Some(definition) => warning.label(definition, "it is defined here"),
                    None => warning,
                });
            }
        }
    }
}

impl Arity {
    fn check(&self, call: &Syntax, count: usize) -> Option<Diagnostic> {
        let Arity(ranges) = self;
        if ranges
            .iter()
            .any(|&(least, most)| (least..=most.unwrap_or(count)).contains(&count))
        {
            return None;
        }
        let describe = |range: &(usize, Option<usize>)| match *range {
            (least, None) => format!("at least {least}"),
            (least, Some(most)) if least == most => least.to_string(),
            (least, Some(most)) => format!("{least} to {most}"),
        };
        let is_covered = |&(least, most): &(usize, Option<usize>)| {
            most.is_some() && (ranges.iter()).any(|it| it.1.is_none() && it.0 <= least)
        };
        let ranges: Vec<_> = ranges.iter().filter(|it| !is_covered(it)).collect();
        let counts: Vec<_> = ranges.iter().copied().map(describe).collect();
        let takes = counts.join(" or ");
        let plural = if matches!(ranges[..], [(1, None | Some(1))]) {
            ""
        } else {
            "s"
        };
        let callee = call.as_list()?.first()?;
        let message = format!("`{callee}` takes {takes} argument{plural}, but is given {count}");
        Some(at(Diagnostic::new(Code::ArgumentCount, message), call))
    }
}

fn describe(types: Types) -> &'static str {
    let descriptions = [
        (Types::FIXNUM, "an exact integer"),
        (Types::FLONUM, "an inexact number"),
        (Types::NUMBER, "a number"),
        (Types::BOOLEAN, "a boolean"),
        (Types::NULL, "the empty list"),
        (Types::PAIR, "a pair"),
        (Types::LIST, "a list"),
        (Types::SYMBOL, "a symbol"),
        (Types::CHARACTER, "a character"),
        (Types::STRING, "a string"),
        (Types::VECTOR, "a vector"),
        (Types::BYTEVECTOR, "a bytevector"),
        (Types::PROCEDURE, "a procedure"),
    ];
    let fitting = descriptions
        .into_iter()
        .find(|(kind, _)| kind.contains(types));
    fitting.map_or("another type of value", |(_, description)| description)
}
