//! Finds the literals that nothing can change, such as the lists whose contents a rule may rely on.
//!
//! A program can change a literal, so its text gives its contents only if no code ever gets hold
//! of one of its pairs. `(if (memq x '(a b)) ...)` keeps its list to itself, but `(memq x '(a b))`
//! as a value is a tail of it. A list in a variable counts as held until a round of the optimizer
//! has put it in the place of each use and dropped the variable.

use std::sync::Arc;

use ir::primitives::{Effect, Primitive, Trait, WellKnown};
use ir::{Constant, Datum, Expr, Operator, Program, Types};
use rustc_hash::FxHashSet;

use super::context::Context;

pub struct Literals {
    /// The literals that code may get hold of, by address.
    held: FxHashSet<*const Datum>,
}

/// Stops sharing the lists of atoms that their own definitions keep private, so that rules may rely on
/// them. It must see the code as it was linked, which is the same in every unit.
pub fn share_only_held_literals(program: &mut Program) {
    if program.sharing.literals.iter().next().is_some() {
        let literals = Literals::in_code(program);
        (program.sharing.literals).retain(|literal| literals.lasting_items(literal).is_none());
    }
}

impl Literals {
    /// Another unit's code may hold any literal that is shared.
    pub fn of(program: &Program) -> Literals {
        let mut literals = Literals::in_code(program);
        literals
            .held
            .extend(program.sharing.literals.iter().map(Arc::as_ptr));
        literals
    }

    fn in_code(program: &Program) -> Literals {
        let mut literals = Literals {
            held: FxHashSet::default(),
        };
        for root in program.roots() {
            literals.visit(root, Context::Value);
        }
        literals
    }

    /// The items of a list of atoms that nothing can change.
    pub fn lasting_items<'a>(&self, literal: &'a Arc<Datum>) -> Option<&'a [Constant]> {
        let Datum::List(items, Constant::Null) = &**literal else {
            return None;
        };
        let has_objects = items.iter().any(|item| matches!(item, Constant::Object(_)));
        (!has_objects && !self.held.contains(&Arc::as_ptr(literal))).then_some(items)
    }

    /// Whether code may get hold of a part of the literal that can be changed.
    pub fn may_change(&self, literal: &Arc<Datum>) -> bool {
        match **literal {
            Datum::Number(_) => false,
            Datum::String(_) => self.held.contains(&Arc::as_ptr(literal)),
            _ => self.lasting_items(literal).is_none(),
        }
    }

    fn visit(&mut self, expr: &Expr, context: Context) {
        match expr {
            Expr::Constant(Constant::Object(datum)) => _ = self.held.insert(Arc::as_ptr(datum)),
            Expr::If(parts) => {
                self.visit(&parts[0], Context::Test);
                parts[1..].iter().for_each(|it| self.visit(it, context));
            }
            Expr::Sequence(parts) => {
                let (last, effects) = parts.split_last().expect("a sequence is not empty");
                effects.iter().for_each(|it| self.visit(it, Context::Test));
                self.visit(last, context);
            }
            Expr::Let(bindings, body) => {
                for binding in bindings {
                    self.visit(&binding.value, Context::Value);
                }
                self.visit(body, context);
            }
            Expr::Operation(operator, operands, _) if operator.is(WellKnown::Not) => {
                self.visit(&operands[0], Context::Test);
            }
            Expr::Operation(operator, operands, _)
                if keeps_list_private(operator, context)
                    && let [others @ .., last @ Expr::Constant(_)] = operands.as_slice()
                    && !is_string(last) =>
            {
                others.iter().for_each(|it| self.visit(it, Context::Value));
            }
            Expr::Operation(Operator::Primitive(primitive), operands, _) => {
                for (index, operand) in operands.iter().enumerate() {
                    if !(is_string(operand) && only_looks_at_string(primitive, index)) {
                        self.visit(operand, Context::Value);
                    }
                }
            }
            _ => expr.for_each_child(|child| self.visit(child, Context::Value)),
        }
    }
}

fn is_string(expr: &Expr) -> bool {
    matches!(expr, Expr::Constant(constant) if Types::of(constant) == Types::STRING)
}

/// Whether a string that is the operand at `index` is neither changed nor kept.
pub fn only_looks_at_string(primitive: &Primitive, index: usize) -> bool {
    let only_looks = primitive.effect <= Effect::Reads && !primitive.result.contains(Types::STRING);
    (only_looks || primitive.is(WellKnown::WrongType))
        && (primitive.parameters.get(index)).is_some_and(|it| it.accepts == Types::STRING)
}

/// Whether no pair of a proper list that is the last operand gets out, as the result or in an error.
fn keeps_list_private(operator: &Operator, context: Context) -> bool {
    operator.has(Trait::KeepsListPrivate)
        || (context == Context::Test && operator.has(Trait::ReturnsTail))
}
