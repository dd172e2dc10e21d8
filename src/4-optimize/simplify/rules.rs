//! Rewrites operations whose operands are partly known.
//!
//! Most rules do scalar replacement of aggregates. In `(let ((p (cons a b))) (car p))` the `car`
//! becomes `a`, and `prune` then removes the pair. Records and multiple values are treated alike. A
//! **projection** is an operation that only reads a part of an object or tests its type.
//!
//! Another rule turns the test `(memq x '(a b))` into comparisons of `x` with `a` and with `b`, and
//! one more lets `(string-ref (symbol->string x) 0)` read the name without copying it.
//!
//! # Invariants
//!
//! - The parts of a pair or a record are known only if every use of its variable is a projection.
//!   Any other use could change it. Multiple values never change.
//! - A projection of the wrong kind of object is left to fail when it runs.

use ir::primitives::{Primitive, WellKnown};
use ir::{Constant, Expr, Operator, SiteId, VariableId};

use super::context::Context;
use super::fold;
use super::literals::only_looks_at_string;
use super::simplifier::Simplifier;
use super::steps::Step;
use crate::census::{Uses, is_projection};

/// A search of a literal list that never changes, and is up to this long, becomes comparisons.
const LONGEST_UNROLLED_SEARCH: usize = 8;

impl Simplifier<'_> {
    pub(super) fn apply_rules(
        &mut self,
        operator: Operator,
        mut operands: Vec<Expr>,
        site: SiteId,
        context: Context,
        steps: &mut Vec<Step>,
    ) -> Expr {
        if is_projection(&operator)
            && let Some(part) = self.project(&operator, &mut operands, site, steps)
        {
            return part;
        }
        let Operator::Primitive(primitive) = operator else {
            return Expr::Operation(operator, operands, site);
        };
        if let Some(value) = fold::fold(&primitive, &operands) {
            return Expr::Constant(value);
        }
        share_names_of_symbols(&primitive, &mut operands);
        match (primitive.well_known, operands.as_mut_slice()) {
            (Some(WellKnown::Values), [only]) => return only.take(),
            (
                Some(WellKnown::Memq | WellKnown::Memv),
                [key, Expr::Constant(Constant::Object(list))],
            ) if context == Context::Test => {
                if let Some(items) = self.literals.lasting_items(list)
                    && items.len() <= LONGEST_UNROLLED_SEARCH
                {
                    return self.search(key.take(), items, site, steps);
                }
            }
            _ => {}
        }
        Expr::Operation(operator, operands, site)
    }

    fn search(
        &mut self,
        mut key: Expr,
        items: &[Constant],
        site: SiteId,
        steps: &mut Vec<Step>,
    ) -> Expr {
        self.make_atom(&mut key, site, steps);
        let boolean = |value| Expr::Constant(Constant::Boolean(value));
        items.iter().rfold(boolean(false), |later, item| {
            let test = Expr::primitive(
                WellKnown::IsEqv,
                vec![self.copy_of_atom(&key), Expr::Constant(item.clone())],
                site,
            );
            Expr::If(Box::new([test, boolean(true), later]))
        })
    }

    fn copy_of_atom(&mut self, atom: &Expr) -> Expr {
        if let Expr::Local(variable, _) = *atom {
            self.census.lose_count(variable);
        }
        atom.clone()
    }

    /// Remembers the parts of a value that is being bound, if nothing can change them.
    pub(super) fn note_aggregate(
        &mut self,
        variable: VariableId,
        value: &mut Expr,
        steps: &mut Vec<Step>,
    ) {
        if let Expr::Operation(operator, parts, site) = value
            && is_constructor(operator, parts.len())
            && (self.census.get(variable).is_only_projected() || operator.is(WellKnown::Values))
        {
            parts
                .iter_mut()
                .for_each(|part| self.make_atom(part, *site, steps));
            self.aggregates
                .insert(variable, (operator.clone(), parts.clone()));
        }
    }

    /// The result of reading or testing the first operand, if that is known.
    fn project(
        &mut self,
        operator: &Operator,
        operands: &mut [Expr],
        site: SiteId,
        steps: &mut Vec<Step>,
    ) -> Option<Expr> {
        if matches!(&operands[0], Expr::Operation(constructor, parts, _) if is_constructor(constructor, parts.len()))
        {
            let variable = self.module.temporary();
            self.census.set(
                variable,
                Uses {
                    references: 1,
                    calls: 0,
                    projections: 1,
                },
            );
            let value = std::mem::replace(&mut operands[0], Expr::Local(variable, site));
            self.bind(variable, value, steps);
        }
        if let Operator::Primitive(primitive) = operator
            && let Some(result) = primitive
                .predicate
                .and_then(|predicate| predicate.decide(self.types_of(&operands[0])))
        {
            steps.push(Step::Effect(operands[0].take()));
            return Some(Expr::Constant(Constant::Boolean(result)));
        }
        let Expr::Local(variable, _) = operands[0] else {
            return None;
        };
        let (constructor, parts) = self.aggregates.get(&variable)?;
        let index = match (operator, constructor, &operands[1..]) {
            (Operator::RecordTest(record), _, _) => {
                let is_instance = matches!(*constructor, Operator::RecordNew(made) if self.module.extends(made, *record));
                return Some(Expr::Constant(Constant::Boolean(is_instance)));
            }
            (Operator::RecordGet { record, field, .. }, Operator::RecordNew(made), _) => {
                let fields = self.module.all_fields(*made);
                fields.iter().position(|&it| it == (*record, *field))?
            }
            _ if constructor.is(WellKnown::Cons) => [WellKnown::Car, WellKnown::Cdr]
                .iter()
                .position(|&part| operator.is(part))?,
            (_, _, &[Expr::Constant(Constant::Fixnum(number))])
                if constructor.is(WellKnown::Values) =>
            {
                if operator.is(WellKnown::ExpectValues) {
                    return (number as usize == parts.len()).then_some(Expr::UNSPECIFIED);
                }
                number as usize
            }
            _ => return None,
        };
        let part = parts.get(index)?.clone();
        Some(self.copy_of_atom(&part))
    }
}

/// Spares the copy that `symbol->string` makes, if the primitive only looks at it.
fn share_names_of_symbols(primitive: &Primitive, operands: &mut [Expr]) {
    for (index, operand) in operands.iter_mut().enumerate() {
        if let Expr::Operation(operator, symbol, site) = operand
            && operator.is(WellKnown::SymbolToString)
            && only_looks_at_string(primitive, index)
        {
            *operand = Expr::primitive(WellKnown::SymbolName, std::mem::take(symbol), *site);
        }
    }
}

fn is_constructor(operator: &Operator, count: usize) -> bool {
    matches!(operator, Operator::RecordNew(_))
        || operator.is(WellKnown::Cons)
        || (operator.is(WellKnown::Values) && count != 1)
}
