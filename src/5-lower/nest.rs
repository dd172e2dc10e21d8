//! Keeps single-use temporaries on the evaluation stack. The JIT stops inlining, and then stops
//! optimizing, in a method with many locals.
//!
//! ```text
//! t = Cdr(items); return Car(t)    becomes    return Car(Cdr(items))
//! ```
//!
//! Operations still run, and their checks still fail, in the same order.

use clr::Type;
use index_vec::{IndexVec, index_vec};
use ir::primitives::{Arguments, Effect};
use ir::{Operator, Types};

use super::{
    Action, Callee, Exit, Function, Local, LocalInfo, Operand, Operation, Proven, Representation,
    Statement,
};

/// Deeper trees would make the JIT recurse without limit.
const MOST_DEPTH: usize = 12;

pub fn nest_operations(function: &mut Function) {
    let mut mentions: IndexVec<Local, u32> = index_vec![0; function.locals.len()];
    for block in &function.blocks {
        block
            .operands()
            .for_each(|operand| operand.for_each_local(&mut |local| mentions[local] += 1));
        block.assigned().for_each(|local| mentions[local] += 1);
    }
    function
        .parameters()
        .for_each(|parameter| mentions[parameter] += 1);

    for block in &mut function.blocks {
        let mut nester = Nester {
            locals: &function.locals,
            mentions: &mentions,
            done: Vec::new(),
        };
        for mut statement in std::mem::take(&mut block.statements) {
            let depth = nester.absorb_into(&mut statement.operation);
            nester.done.push((statement, depth));
        }
        match &mut block.exit {
            Exit::Branch(test, ..) => _ = nester.absorb_into(test),
            Exit::Return(value) => _ = nester.absorb(std::slice::from_mut(value), 1),
            Exit::TailCall(call) | Exit::Call { call, .. } => {
                let reach = match &call.callee {
                    Callee::Function(_) => usize::MAX,
                    Callee::Value | Callee::FlonumEntry if call.proven.contains(0) => usize::MAX,
                    Callee::Value | Callee::FlonumEntry => 1,
                    Callee::Operator(operator) => {
                        nester.reach(operator, &call.operands, call.proven)
                    }
                };
                nester.absorb(&mut call.operands, reach);
            }
            Exit::Jump(_) | Exit::Poll(_) | Exit::Suspend { .. } | Exit::Unreachable => {}
        }
        block.statements = nester
            .done
            .into_iter()
            .map(|(statement, _)| statement)
            .collect();
    }
}

struct Nester<'a> {
    locals: &'a IndexVec<Local, LocalInfo>,
    /// How often each local is read or assigned.
    mentions: &'a IndexVec<Local, u32>,
    /// The statements so far, each with the depth of its tree.
    done: Vec<(Statement, usize)>,
}

impl Nester<'_> {
    fn absorb_into(&mut self, operation: &mut Operation) -> usize {
        let reach = match &operation.action {
            Action::Operator(operator) => {
                self.reach(operator, &operation.operands, operation.proven)
            }
            _ => usize::MAX,
        };
        self.absorb(&mut operation.operands, reach)
    }

    /// How many operands may be nested. Each is checked as soon as it is on the stack, and a
    /// check that fails must not come before the effects of a later operand.
    fn reach(&self, operator: &Operator, operands: &[Operand], proven: Proven) -> usize {
        let is_checked = |(index, operand): (usize, &Operand)| {
            let types = match operand {
                Operand::Constant(constant) => Types::of(constant),
                Operand::Local(local)
                    if self.locals[*local].representation == Representation::Long =>
                {
                    Types::FIXNUM
                }
                _ => Types::all(),
            };
            !proven.contains(index)
                && match operator {
                    Operator::Primitive(primitive) | Operator::Spread(primitive) => primitive
                        .parameters
                        .get(index)
                        .is_some_and(|parameter| parameter.needs_check(types)),
                    Operator::RecordSet { .. } => index == 0,
                    _ => false,
                }
        };
        operands
            .iter()
            .enumerate()
            .position(is_checked)
            .map_or(usize::MAX, |index| index + 1)
    }

    /// Moves the latest statements into the operands that they compute. Returns the tree's depth.
    fn absorb(&mut self, operands: &mut [Operand], reach: usize) -> usize {
        let mut depth = 0;
        for operand in operands.iter_mut().take(reach).rev() {
            let Operand::Local(local) = *operand else {
                continue;
            };
            let computes_operand = |(statement, depth): &mut (Statement, usize)| {
                statement.target == Some(local)
                    && self.mentions[local] == 2
                    && *depth < MOST_DEPTH
                    && can_nest(&statement.operation)
            };
            if let Some((statement, inner)) = self.done.pop_if(computes_operand) {
                *operand = Operand::Nested(Box::new(statement.operation));
                depth = depth.max(inner);
            }
        }
        depth + 1
    }
}

fn can_nest(operation: &Operation) -> bool {
    match &operation.action {
        Action::Operator(Operator::Primitive(primitive)) => {
            primitive.method.result != Type::Void && primitive.arguments != Arguments::Rest
        }
        // A move may box or unbox, which the local's type records.
        Action::Move => false,
        _ => operation.effect() <= Effect::Allocates,
    }
}
