//! Goes through each kind of expression, in the order of evaluation.

use ir::primitives::WellKnown;
use ir::{Binding, Constant, Expr, Lambda, SiteId, Types};

use super::context::Context;
use super::simplifier::Simplifier;
use super::steps::Step;

impl Simplifier<'_> {
    pub(super) fn simplify(&mut self, expr: Expr, context: Context) -> Expr {
        ir::effort::checkpoint();
        let mut steps = Vec::new();
        let rest = self.flatten(expr, context, &mut steps);
        self.close(steps, rest)
    }

    /// Simplifies `expr`, adding what it starts with to `steps` and returning the rest.
    pub(super) fn flatten(&mut self, expr: Expr, context: Context, steps: &mut Vec<Step>) -> Expr {
        match expr {
            Expr::Constant(_) => expr,
            Expr::Local(variable, _) => self.copies.get(&variable).cloned().unwrap_or(expr),
            Expr::Global(global, _) => self.constants.get(&global).cloned().unwrap_or(expr),
            Expr::SetGlobal(global, value, site) => Expr::SetGlobal(
                global,
                Box::new(self.flatten(*value, Context::Value, steps)),
                site,
            ),
            Expr::If(parts) => self.flatten_if(*parts, context, steps),
            Expr::Sequence(mut parts) => {
                let last = parts.pop().expect("a sequence is not empty");
                for part in parts {
                    let effect = self.flatten(part, Context::Value, steps);
                    steps.push(Step::Effect(effect));
                }
                self.flatten(last, context, steps)
            }
            Expr::Lambda(lambda) => Expr::Lambda(Box::new(self.simplify_lambda(*lambda))),
            Expr::Let(bindings, body) => self.flatten_let(bindings, *body, context, steps),
            Expr::Fix(group, body) => self.flatten_fix(group, *body, context, steps),
            Expr::Call(callee, arguments, site) => {
                self.flatten_call(*callee, arguments, site, context, steps)
            }
            Expr::Operation(operator, mut operands, site) if operator.is(WellKnown::Not) => {
                let operand = self.flatten(operands.remove(0), Context::Test, steps);
                self.apply_rules(operator, vec![operand], site, context, steps)
            }
            Expr::Operation(operator, operands, site) => {
                let operands = self.flatten_operands(Vec::new(), operands, site, steps);
                self.apply_rules(operator, operands, site, context, steps)
            }
            Expr::SetLocal(..) | Expr::Define(..) | Expr::Letrec(..) => {
                unreachable!("linking leaves none inside an expression")
            }
        }
    }

    fn flatten_if(
        &mut self,
        [test, mut yes, mut no]: [Expr; 3],
        context: Context,
        steps: &mut Vec<Step>,
    ) -> Expr {
        let mut test = self.flatten(test, Context::Test, steps);
        while let Expr::Operation(operator, operands, _) = &mut test
            && operator.is(WellKnown::Not)
        {
            test = operands.remove(0);
            std::mem::swap(&mut yes, &mut no);
        }
        let types = self.types_of(&test);
        if types == Types::FALSE || !types.contains(Types::FALSE) {
            steps.push(Step::Effect(test));
            return self.flatten(if types == Types::FALSE { no } else { yes }, context, steps);
        }
        Expr::If(Box::new([
            test,
            self.simplify(yes, context),
            self.simplify(no, context),
        ]))
    }

    fn flatten_let(
        &mut self,
        mut bindings: Vec<Binding<Expr>>,
        mut body: Expr,
        context: Context,
        steps: &mut Vec<Step>,
    ) -> Expr {
        // `(or a b)` needs no variable where `a`, if true, might as well be `#t`.
        if let (Some(Binding { variable, value }), Expr::If(parts)) =
            (bindings.last_mut(), &mut body)
            && matches!(**parts, [Expr::Local(test, _), Expr::Local(result, _), _] if test == *variable && result == *variable)
            && self.census.get(*variable).references == 2
            && (context == Context::Test || Types::BOOLEAN.contains(self.types_of(value)))
        {
            (parts[0], parts[1]) = (value.take(), Expr::Constant(Constant::Boolean(true)));
            bindings.pop();
        }
        for Binding { variable, value } in bindings {
            if let Expr::Lambda(lambda) = value {
                steps.push(Step::Procedures(self.open_group(vec![Binding {
                    variable,
                    value: *lambda,
                }])));
            } else {
                let uses = self.census.get(variable);
                let context = if uses.projections > 0 && uses.is_only_projected() {
                    Context::Parts
                } else {
                    Context::Value
                };
                let value = self.flatten(value, context, steps);
                self.bind(variable, value, steps);
            }
        }
        self.flatten(body, context, steps)
    }

    /// A group stays around its own body, where lowering can see that its calls are tail calls,
    /// unless the body only gives a procedure for the outer scope to call.
    fn flatten_fix(
        &mut self,
        group: Vec<Binding<Lambda>>,
        body: Expr,
        context: Context,
        steps: &mut Vec<Step>,
    ) -> Expr {
        let mut inner = vec![Step::Procedures(self.open_group(group))];
        let rest = self.flatten(body, context, &mut inner);
        if matches!(rest, Expr::Local(..) | Expr::Lambda(_)) {
            steps.append(&mut inner);
            return rest;
        }
        self.close(inner, rest)
    }

    /// Simplifies `operands` and adds them to `done`, keeping the order of evaluation.
    pub(super) fn flatten_operands(
        &mut self,
        mut done: Vec<Expr>,
        operands: Vec<Expr>,
        site: SiteId,
        steps: &mut Vec<Step>,
    ) -> Vec<Expr> {
        let mut settled = 0;
        for operand in operands {
            let mut own_steps = Vec::new();
            let operand = self.flatten(operand, Context::Value, &mut own_steps);
            if !own_steps.is_empty() {
                done[settled..]
                    .iter_mut()
                    .for_each(|earlier| self.make_atom(earlier, site, steps));
                settled = done.len();
                steps.append(&mut own_steps);
            }
            done.push(operand);
        }
        done
    }
}
