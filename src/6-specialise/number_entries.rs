//! Lets a host call a procedure of evaluated code with fixnums and flonums, and box nothing.
//!
//! The host calls the procedure's **number entry**, whose convention is the runtime's `NumberCalls`.
//! That tries a few versions of the function, each for one choice of `long` or `double` for the
//! parameters that are used as numbers:
//!
//! ```text
//! (define (scale v i x) (* (vector-ref v i) x))
//!
//! scale(v, i:long, x:long)    scale(v, i:long, x:double)    scale(v, i:double, x:double)
//! ```
//!
//! If none fits, the base class boxes the arguments and makes the usual call.
//!
//! # Invariants
//!
//! - Only the number entry calls these versions. They have demands of their own, in which the result
//!   counts as a number, so the versions that Scheme calls make no more guesses than they did.

use indexmap::IndexSet;
use ir::primitives::{Effect, Trait, WellKnown};
use ir::{Constant, Operator, Types};
use lower::Representation::{Double, Long};
use lower::{
    Action, Code, Exit, Function, FunctionId, Local, MOST_FLONUM_ARGUMENTS, Operand, Operation,
    ProcedureId,
};
use rustc_hash::FxHashMap;

use super::demand::Demand;
use super::facts::Fact;
use super::versions::{Argument, Specialiser};

/// The versions of one function may copy this many of its operations, if there are more than [`FEWEST`].
const BUDGET: usize = 40;

/// One for fixnums and one for flonums.
const FEWEST: usize = 2;

/// A larger function does so much else that a box is not worth two more copies of it.
const LARGEST: usize = 60;

/// A function this small that only tests and chooses among its arguments may well be given numbers.
const LARGEST_CHOOSER: usize = 6;

/// The procedures that get a number entry, each with its one function.
pub fn offered_procedures(code: &Code) -> Vec<(ProcedureId, FunctionId)> {
    let entry = code.global_procedures.values().next();
    let Some(&entry) = entry.filter(|_| code.is_called_by_host) else {
        return Vec::new();
    };
    let entry = &code.functions[code.procedures[entry].entries[0].function];
    let with_function = |procedure: ProcedureId| {
        let function = code.procedures[procedure].only_function(MOST_FLONUM_ARGUMENTS)?;
        is_worth_copying(&code.functions[function]).then_some((procedure, function))
    };
    given_out(entry)
        .into_iter()
        .filter_map(with_function)
        .collect()
}

/// The procedures that the function makes, and either returns or defines a variable as.
fn given_out(function: &Function) -> IndexSet<ProcedureId> {
    let (mut given, mut held) = (IndexSet::new(), FxHashMap::<Local, Vec<_>>::default());
    let procedures = |operand: &Operand, held: &FxHashMap<_, Vec<_>>| match *operand {
        Operand::Local(local) => held.get(&local).cloned().unwrap_or_default(),
        Operand::Procedure(procedure) => vec![procedure],
        Operand::Constant(_) | Operand::Nested(_) => Vec::new(),
    };
    for block in &function.blocks {
        for (target, operation) in block.operations() {
            match (&operation.action, target) {
                (&Action::NewClosure(made), Some(target)) => {
                    held.entry(target).or_default().push(made)
                }
                (Action::Move, Some(target)) => {
                    let moved = procedures(&operation.operands[0], &held);
                    held.entry(target).or_default().extend(moved);
                }
                _ if operation.is(WellKnown::VariableDefine) => {
                    given.extend(procedures(&operation.operands[1], &held))
                }
                _ => {}
            }
        }
        if let Exit::Return(value) = &block.exit {
            given.extend(procedures(value, &held));
        }
    }
    given
}

fn is_worth_copying(function: &Function) -> bool {
    let operations = || function.blocks.iter().flat_map(|it| it.operations());
    let only_chooses = function.size() <= LARGEST_CHOOSER
        && function.calls().next().is_none()
        && operations().all(|(_, it)| it.effect() == Effect::Pure);
    function.size() <= LARGEST && (only_chooses || operations().any(|(_, it)| takes_number(it)))
}

fn takes_number(operation: &Operation) -> bool {
    let Action::Operator(Operator::Primitive(primitive)) = operation.action else {
        return false;
    };
    let mut operands = operation.operands.iter().zip(&primitive.parameters);
    operands.any(|(operand, parameter)| match operand {
        Operand::Constant(Constant::Fixnum(_) | Constant::Flonum(_)) => {
            primitive.has(Trait::Equivalence)
        }
        _ => Types::NUMBER.contains(parameter.accepts),
    })
}

impl Specialiser<'_> {
    /// The versions of `source` that its number entry is to try.
    pub fn versions_for_host(&mut self, source: FunctionId) -> Vec<FunctionId> {
        let function = &self.code.functions[source];
        let demands = self.demands_for(true);
        let with_demand = |is_wanted: fn(Demand) -> bool| {
            let wanted = |it: &Local| is_wanted(demands.of_local(source, *it));
            let parameters = function.parameters().filter(wanted);
            parameters.fold(0, |set, it| set | 1 << it.index())
        };
        // These are sets of parameters, and each choice is the set of those that are flonums.
        let numbers: u32 = with_demand(|it| it >= Demand::Number);
        let reals = with_demand(|it| it == Demand::Number);
        let mixed = (1..reals).filter(|choice| choice & !reals == 0);
        let choices: IndexSet<_> = [0, reals, numbers].into_iter().chain(mixed).collect();
        let arguments = |flonums: u32| {
            let argument = |parameter: Local| {
                let is_in = |set: u32| set & 1 << parameter.index() != 0;
                let (form, types) = match (is_in(numbers), is_in(flonums)) {
                    (false, _) => return Argument::UNKNOWN,
                    (true, false) => (Long, Types::FIXNUM),
                    (true, true) => (Double, Types::FLONUM),
                };
                let fact = Fact::of(types);
                Argument { form, fact }
            };
            function.parameters().map(argument).collect()
        };
        let choices = choices
            .into_iter()
            .take(FEWEST.max(BUDGET / function.size()));
        choices
            .map(|flonums| self.add_version_for_host(source, arguments(flonums)))
            .collect()
    }
}
