//! One pass over the tree that propagates copies and constants, inlines procedures and folds
//! operations. It leaves dead bindings behind, for `prune`.
//!
//! Every variable is bound once and never assigned, so what is known about one holds everywhere,
//! and code can be moved without renaming. Only a copy of code needs new variables.

mod copy;
mod fold;
mod inline;
mod joins;
mod literals;
mod rules;

use rustc_hash::FxHashMap;

pub use copy::copy_for_call;
pub use inline::{LARGEST_SPECIALISED, SMALL};

use super::census::Census;
use inline::{Host, Procedure};
use ir::primitives::{self, WellKnown};
use ir::{
    Binding, Constant, Expr, GlobalId, Lambda, Module, Operator, Program, SiteId, Storage, Types,
    VariableId,
};
use literals::Literals;

pub fn simplify(program: &mut Program) {
    let (census, literals) = (Census::of(program), Literals::of(program));
    let mut bodies = std::mem::take(&mut program.module.bodies);
    let mut simplifier = Simplifier {
        module: &mut program.module,
        storage: &program.storage.raw,
        census,
        literals,
        copies: FxHashMap::default(),
        constants: FxHashMap::default(),
        procedures: FxHashMap::default(),
        aggregates: FxHashMap::default(),
        host: Host::TOP_LEVEL,
    };
    for form in bodies.iter().flat_map(|body| &body.forms) {
        simplifier.note_definition(form);
    }
    let group = simplifier.open_group(std::mem::take(&mut program.procedures));
    for form in bodies.iter_mut().flat_map(|body| &mut body.forms) {
        let value = if let Expr::Define(_, value) = form {
            &mut **value
        } else {
            form
        };
        *value = simplifier.simplify(value.take(), Context::Value);
    }
    program.procedures = simplifier.close_group(&group);
    program.module.bodies = bodies;
}

struct Simplifier<'a> {
    module: &'a mut Module,
    storage: &'a [Storage],
    census: Census,
    literals: Literals,
    /// The variables and globals that stand for an atom.
    copies: FxHashMap<VariableId, Expr>,
    constants: FxHashMap<GlobalId, Expr>,
    procedures: FxHashMap<VariableId, Procedure>,
    /// The variables that hold a pair, record or multiple values whose parts are these atoms for good.
    aggregates: FxHashMap<VariableId, (Operator, Vec<Expr>)>,
    host: Host,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Value,
    /// Only whether the value is `#f` matters.
    Test,
    /// The value is taken apart and then dropped.
    Parts,
}

/// Something that comes before the rest of a scope.
enum Step {
    Effect(Expr),
    Bind(Binding<Expr>),
    /// Their code is in `Simplifier::procedures` until the scope ends, so that it can be inlined.
    Procedures(Vec<VariableId>),
    /// `entry` ends by calling `label`, a procedure whose body is the rest of the scope.
    Join {
        label: VariableId,
        parameters: Vec<VariableId>,
        entry: Expr,
        site: SiteId,
    },
}

impl Simplifier<'_> {
    fn note_definition(&mut self, form: &Expr) {
        if let Expr::Define(global, value) = form
            && self.storage[global.index()] == Storage::Constant
            && self.is_atom(value)
        {
            if let Expr::Local(procedure, _) = **value {
                self.census.lose_count(procedure);
            }
            self.constants.insert(*global, (**value).clone());
        }
    }

    /// Whether copies of the expression cost nothing and all have the same value.
    fn is_atom(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Constant(_) | Expr::Local(..)) || self.primitive_name(expr).is_some()
    }

    fn primitive_name(&self, expr: &Expr) -> Option<&str> {
        let Expr::Global(global, _) = expr else {
            return None;
        };
        let global = &self.module.globals[*global];
        (global.library == primitives::library_name()).then_some(&*global.name)
    }

    fn simplify(&mut self, expr: Expr, context: Context) -> Expr {
        let mut steps = Vec::new();
        let rest = self.flatten(expr, context, &mut steps);
        self.close(steps, rest)
    }

    /// Simplifies `expr`, adding what it starts with to `steps` and returning the rest.
    fn flatten(&mut self, expr: Expr, context: Context, steps: &mut Vec<Step>) -> Expr {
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
    /// unless the body only gives one of the procedures for the outer scope to call.
    fn flatten_fix(
        &mut self,
        group: Vec<Binding<Lambda>>,
        body: Expr,
        context: Context,
        steps: &mut Vec<Step>,
    ) -> Expr {
        let mut inner = vec![Step::Procedures(self.open_group(group))];
        let rest = self.flatten(body, context, &mut inner);
        if matches!(rest, Expr::Local(..)) {
            steps.append(&mut inner);
            return rest;
        }
        self.close(inner, rest)
    }

    /// Simplifies `operands` and adds them to `done`, keeping the order of evaluation.
    fn flatten_operands(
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

    /// Replaces a simplified expression with a variable that is bound to it.
    fn make_atom(&mut self, expr: &mut Expr, site: SiteId, steps: &mut Vec<Step>) {
        if !self.is_atom(expr) {
            let variable = self.module.temporary();
            let value = std::mem::replace(expr, Expr::Local(variable, site));
            self.bind(variable, value, steps);
        }
    }

    /// Binds `variable` to a simplified value, and remembers what that tells.
    fn bind(&mut self, variable: VariableId, mut value: Expr, steps: &mut Vec<Step>) {
        // Code that is moved after it was simplified is bound again.
        self.aggregates.remove(&variable);
        if self.is_atom(&value) {
            if let Expr::Local(original, _) = value {
                self.census
                    .replace_reference(original, self.census.get(variable));
            }
            self.copies.insert(variable, value);
        } else if let Expr::Lambda(lambda) = value {
            self.procedures
                .insert(variable, Procedure::Simplified(*lambda));
            steps.push(Step::Procedures(vec![variable]));
        } else {
            self.join_multiple_values(variable, &mut value, steps);
            self.note_aggregate(variable, &mut value, steps);
            steps.push(Step::Bind(Binding { variable, value }));
        }
    }

    /// Puts `steps` around `rest`.
    fn close(&mut self, mut steps: Vec<Step>, mut rest: Expr) -> Expr {
        while let Some(step) = steps.pop() {
            rest = match step {
                Step::Effect(effect) if self.is_atom(&effect) => rest,
                Step::Effect(effect) => {
                    let mut parts = vec![rest, effect];
                    while let Some(Step::Effect(earlier)) =
                        steps.pop_if(|step| matches!(step, Step::Effect(_)))
                    {
                        parts.push(earlier);
                    }
                    parts.reverse();
                    Expr::Sequence(parts)
                }
                Step::Bind(binding) => {
                    let Some(binding) = self.move_to_only_use(binding, &mut rest) else {
                        continue;
                    };
                    let mut bindings = vec![binding];
                    while let Some(Step::Bind(earlier)) =
                        steps.pop_if(|step| matches!(step, Step::Bind(_)))
                    {
                        bindings.push(earlier);
                    }
                    bindings.reverse();
                    Expr::Let(bindings, Box::new(rest))
                }
                Step::Procedures(group) => match self.close_group(&group) {
                    group if group.is_empty() => rest,
                    group => Expr::Fix(group, Box::new(rest)),
                },
                Step::Join {
                    label,
                    parameters,
                    entry,
                    site,
                } => joins::close(label, parameters, entry, site, rest),
            };
        }
        rest
    }

    /// Moves a value into the place that `rest` evaluates first, if that is its variable's only
    /// use. Otherwise gives the binding back.
    fn move_to_only_use(&self, binding: Binding<Expr>, rest: &mut Expr) -> Option<Binding<Expr>> {
        let first = if let Expr::If(parts) = rest {
            &mut parts[0]
        } else {
            rest
        };
        if matches!(*first, Expr::Local(used, _) if used == binding.variable)
            && self.census.get(binding.variable).references == 1
        {
            *first = binding.value;
            return None;
        }
        Some(binding)
    }

    /// The types that a simplified expression plainly has.
    fn types_of(&self, expr: &Expr) -> Types {
        let of_operator = |operator: &Operator| match operator {
            Operator::Primitive(primitive) if !primitive.result.is_empty() => primitive.result,
            Operator::Foreign(foreign) => Types::of_clr(foreign.result()),
            Operator::RecordNew(_) => Types::RECORD,
            Operator::RecordTest(_) => Types::BOOLEAN,
            _ => Types::all(),
        };
        match expr {
            Expr::Constant(constant) => Types::of(constant),
            Expr::Lambda(_) => Types::PROCEDURE,
            Expr::Local(variable, _) if self.procedures.contains_key(variable) => Types::PROCEDURE,
            Expr::Local(variable, _) => self
                .aggregates
                .get(variable)
                .map_or(Types::all(), |(operator, _)| of_operator(operator)),
            Expr::Global(..) if self.primitive_name(expr).is_some() => Types::PROCEDURE,
            Expr::Operation(operator, ..) => of_operator(operator),
            _ => Types::all(),
        }
    }
}
