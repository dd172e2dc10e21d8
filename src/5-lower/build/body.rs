//! Turns one clause of a procedure into basic blocks.

use ir::primitives::{Effect, WellKnown};
use ir::{Binding, Clause, Constant, Expr, Lambda, Name, Operator, SiteId, VariableId};
use rustc_hash::FxHashMap;

use super::layout::{Known, Layout};
use crate::closures::Access;
use crate::loops::Capture;
use crate::{
    Action, Block, BlockId, Call, Callee, Exit, Function, Landing, Local, LocalInfo, Operand,
    Operation, Proven, Representation, Statement,
};

pub fn build_function(layout: &Layout<'_>, procedure: VariableId, clause: &Clause) -> Function {
    let Known {
        lambda,
        procedure: id,
        ..
    } = layout.known[&procedure];
    let enclosing = &layout.program.module.sites[lambda.site].procedure;
    let name = lambda.name.clone().unwrap_or_else(|| match enclosing {
        Some(enclosing) => Name::from(format!("lambda in {enclosing}")),
        None => Name::from("lambda"),
    });
    let mut function = Function::new(name, lambda.site);
    let current = function.blocks.push(Block::default());
    let mut builder = Builder {
        layout,
        function,
        current,
        values: FxHashMap::default(),
        labels: FxHashMap::default(),
        escapes: FxHashMap::default(),
        own: None,
    };

    let plan = &layout.plans[&procedure];
    let closure = (plan.access == Access::Closure).then(|| builder.define(procedure));
    let parameters = clause
        .variables()
        .map(|variable| builder.define(variable))
        .collect();
    let lifted = if closure.is_some() {
        0
    } else {
        plan.captures.len()
    };
    builder.function.parameter_count = builder.function.locals.len() + lifted;
    for (index, &capture) in plan.captures.iter().enumerate() {
        let target = builder.define(capture);
        if let Some(closure) = closure {
            let load = Operation::new(
                Action::LoadCapture(id, index as u32),
                vec![Operand::Local(closure)],
                lambda.site,
            );
            builder.push(Some(target), load);
        }
    }
    let start = builder.new_block();
    builder.finish(Exit::Jump(start), start);
    builder.own = Some((
        procedure,
        clause,
        Label {
            block: start,
            parameters,
            target: None,
        },
    ));
    builder.lower(&clause.body, Target::Return);
    builder.function
}

/// Where an expression's value goes.
#[derive(Clone, Copy)]
enum Target {
    Return,
    Land(Landing),
    /// To the first block unless it is `#f`.
    Test(BlockId, BlockId),
}

#[derive(Clone)]
struct Label {
    block: BlockId,
    parameters: Vec<Local>,
    /// Where the calls of it go on, once one has been seen.
    target: Option<Target>,
}

struct Builder<'a> {
    layout: &'a Layout<'a>,
    function: Function,
    current: BlockId,
    values: FxHashMap<VariableId, Operand>,
    labels: FxHashMap<VariableId, Label>,
    /// The continuations that need not be captured.
    escapes: FxHashMap<VariableId, Target>,
    /// The clause being built, as a label for its own tail calls.
    own: Option<(VariableId, &'a Clause, Label)>,
}

impl<'a> Builder<'a> {
    /// Builds `expr` and ends the current block.
    fn lower(&mut self, expr: &'a Expr, target: Target) {
        let expr = self.lower_prefix(expr);
        match expr {
            _ if let Some(capture) = Capture::of(expr)
                && self.layout.labels.contains(&capture.receiver) =>
            {
                self.escapes.insert(capture.escape, target);
                self.lower(capture.body, target);
            }
            Expr::If(parts) => {
                let (yes, no) = (self.new_block(), self.new_block());
                self.lower(&parts[0], Target::Test(yes, no));
                for (block, branch) in [(yes, &parts[1]), (no, &parts[2])] {
                    self.current = block;
                    self.lower(branch, target);
                }
            }
            Expr::Fix(labels, body) => self.lower_labels(labels, body, target),
            Expr::Call(callee, arguments, site) => {
                self.lower_call(callee, arguments, *site, target)
            }
            Expr::Operation(
                operator @ (Operator::Primitive(primitive) | Operator::Spread(primitive)),
                operands,
                site,
            ) if primitive.is_control => {
                let call = Call {
                    callee: Callee::Operator(operator.clone()),
                    operands: self.operands(operands),
                    site: *site,
                    proven: Proven::default(),
                };
                // Nothing returns to a frame saved for a `raise`, so there need be none.
                let target = if call.never_returns() {
                    Target::Return
                } else {
                    target
                };
                self.deliver_call(call, target);
            }
            _ => {
                let operation = self.operation(expr);
                self.deliver(operation, target);
            }
        }
    }

    /// Builds the bindings and statements that `expr` starts with, and returns the rest.
    fn lower_prefix(&mut self, mut expr: &'a Expr) -> &'a Expr {
        loop {
            expr = match expr {
                Expr::Sequence(parts) => {
                    let (last, effects) = parts.split_last().expect("a sequence is not empty");
                    effects
                        .iter()
                        .for_each(|effect| self.lower_into(effect, None));
                    last
                }
                Expr::Let(bindings, body) => {
                    for Binding { variable, value } in bindings {
                        let value = self.operand_for(value, Some(*variable));
                        self.values.insert(*variable, value);
                    }
                    body
                }
                Expr::Fix(group, body) if !self.layout.labels.contains(&group[0].variable) => {
                    self.make_closures(group);
                    body
                }
                _ => return expr,
            }
        }
    }

    fn lower_into(&mut self, expr: &'a Expr, result: Option<Local>) {
        let block = self.new_block();
        self.lower(expr, Target::Land(Landing { result, block }));
        self.current = block;
    }

    fn operands(&mut self, exprs: &'a [Expr]) -> Vec<Operand> {
        exprs
            .iter()
            .map(|expr| self.operand_for(expr, None))
            .collect()
    }

    fn operand_for(&mut self, expr: &'a Expr, variable: Option<VariableId>) -> Operand {
        let is_kept = variable.is_some() && self.layout.program.keeps_variables;
        match self.lower_prefix(expr) {
            Expr::Constant(constant) if !is_kept => Operand::Constant(constant.clone()),
            Expr::Local(variable, _) if !is_kept => self.value(*variable),
            compound => {
                let result = self.new_local(variable);
                self.lower_into(compound, Some(result));
                Operand::Local(result)
            }
        }
    }

    fn value(&self, variable: VariableId) -> Operand {
        self.values
            .get(&variable)
            .cloned()
            .unwrap_or_else(|| Operand::Procedure(self.layout.known[&variable].procedure))
    }

    fn operation(&mut self, expr: &'a Expr) -> Operation {
        let site = self.function.site;
        match expr {
            Expr::Global(global, site) => {
                Operation::new(Action::LoadGlobal(*global), Vec::new(), *site)
            }
            Expr::SetGlobal(global, value, _) | Expr::Define(global, value) => Operation::new(
                Action::StoreGlobal(*global),
                vec![self.operand_for(value, None)],
                site,
            ),
            Expr::Operation(operator, operands, site) => Operation::new(
                Action::Operator(operator.clone()),
                self.operands(operands),
                *site,
            ),
            &Expr::Local(variable, site) => {
                Operation::new(Action::Move, vec![self.value(variable)], site)
            }
            Expr::Constant(_) => {
                Operation::new(Action::Move, vec![self.operand_for(expr, None)], site)
            }
            _ => unreachable!("linking and preparing leave no other expression"),
        }
    }

    fn deliver(&mut self, mut operation: Operation, target: Target) {
        let is_move = operation.action == Action::Move;
        let exit = match target {
            _ if operation.effect() == Effect::Escapes => {
                self.push(None, operation);
                Exit::Unreachable
            }
            Target::Return if is_move && !self.layout.program.keeps_variables => {
                Exit::Return(operation.operands.remove(0))
            }
            Target::Return => {
                let result = self.new_local(None);
                self.push(Some(result), operation);
                Exit::Return(Operand::Local(result))
            }
            Target::Land(Landing { result, block }) => {
                if result.is_some() || !is_move {
                    self.push(result, operation);
                }
                Exit::Jump(block)
            }
            Target::Test(yes, no) => match operation.operands.first() {
                Some(Operand::Constant(constant)) if is_move => {
                    Exit::Jump(if *constant == Constant::Boolean(false) {
                        no
                    } else {
                        yes
                    })
                }
                _ => Exit::Branch(operation, yes, no),
            },
        };
        self.function.blocks[self.current].exit = exit;
    }

    fn deliver_call(&mut self, call: Call, target: Target) {
        self.function.blocks[self.current].exit = match target {
            Target::Return => Exit::TailCall(call),
            Target::Land(returned) => Exit::Call {
                call,
                returned,
                resumed: None,
            },
            Target::Test(..) => {
                let (result, block, site) = (self.new_local(None), self.new_block(), call.site);
                self.finish(
                    Exit::Call {
                        call,
                        returned: Landing {
                            result: Some(result),
                            block,
                        },
                        resumed: None,
                    },
                    block,
                );
                return self.deliver(
                    Operation::new(Action::Move, vec![Operand::Local(result)], site),
                    target,
                );
            }
        };
    }

    fn lower_call(
        &mut self,
        callee: &'a Expr,
        arguments: &'a [Expr],
        site: SiteId,
        target: Target,
    ) {
        if let Expr::Local(variable, _) = *callee {
            if let Some(&target) = self.escapes.get(&variable) {
                return self.lower(&arguments[0], target);
            }
            if let Some(label) = self.labels.get_mut(&variable) {
                label.target = Some(target);
                let label = label.clone();
                let arguments = self.operands(arguments);
                return self.jump(&label, arguments, site);
            }
            if let Some(known) = self.layout.known.get(&variable)
                && let Some(clause) = known.lambda.clause_for(arguments.len())
            {
                return self.lower_direct_call(variable, clause, arguments, site, target);
            }
        }
        let mut operands = vec![self.operand_for(callee, None)];
        operands.append(&mut self.operands(arguments));
        self.deliver_call(
            Call {
                callee: Callee::Value,
                operands,
                site,
                proven: Proven::default(),
            },
            target,
        );
    }

    fn lower_direct_call(
        &mut self,
        callee: VariableId,
        index: usize,
        arguments: &'a [Expr],
        site: SiteId,
        target: Target,
    ) {
        let Known {
            lambda,
            first_function,
            ..
        } = self.layout.known[&callee];
        let clause = &lambda.clauses[index];
        let mut operands = self.operands(arguments);
        if clause.rest.is_some() {
            let rest = operands.split_off(clause.parameters.len());
            operands.push(self.list(rest, site));
        }
        if let (Target::Return, Some((procedure, own_clause, label))) = (target, self.own.clone())
            && procedure == callee
            && std::ptr::eq(own_clause, clause)
        {
            return self.jump(&label, operands, site);
        }
        let plan = &self.layout.plans[&callee];
        match plan.access {
            Access::Closure => operands.insert(0, self.value(callee)),
            Access::Arguments => {
                operands.extend(plan.captures.iter().map(|&capture| self.value(capture)))
            }
        }
        self.deliver_call(
            Call {
                callee: Callee::Function(first_function + index),
                operands,
                site,
                proven: Proven::default(),
            },
            target,
        );
    }

    fn list(&mut self, items: Vec<Operand>, site: SiteId) -> Operand {
        if items.is_empty() {
            return Operand::Constant(Constant::Null);
        }
        let list = self.new_local(None);
        self.push(
            Some(list),
            Operation::primitive(WellKnown::List, items, site),
        );
        Operand::Local(list)
    }

    /// Assigns the label's parameters as if all at once, and goes to it.
    fn jump(&mut self, label: &Label, mut arguments: Vec<Operand>, site: SiteId) {
        for (index, argument) in arguments.iter_mut().enumerate() {
            if matches!(argument, Operand::Local(local) if label.parameters[..index].contains(local))
            {
                let copy = self.new_local(None);
                let original = std::mem::replace(argument, Operand::Local(copy));
                self.push(
                    Some(copy),
                    Operation::new(Action::Move, vec![original], site),
                );
            }
        }
        for (&parameter, argument) in label.parameters.iter().zip(arguments) {
            if !matches!(argument, Operand::Local(local) if local == parameter) {
                self.push(
                    Some(parameter),
                    Operation::new(Action::Move, vec![argument], site),
                );
            }
        }
        self.function.blocks[self.current].exit = Exit::Jump(label.block);
    }

    fn lower_labels(&mut self, group: &'a [Binding<Lambda>], body: &'a Expr, target: Target) {
        for Binding { variable, value } in group {
            let parameters = value.clauses[0]
                .variables()
                .map(|parameter| self.define(parameter))
                .collect();
            let label = Label {
                block: self.new_block(),
                parameters,
                target: None,
            };
            self.labels.insert(*variable, label);
        }
        self.lower(body, target);
        let target = group
            .iter()
            .find_map(|member| self.labels[&member.variable].target)
            .unwrap_or(target);
        for Binding { variable, value } in group {
            self.current = self.labels[variable].block;
            self.lower(&value.clauses[0].body, target);
        }
    }

    fn make_closures(&mut self, group: &'a [Binding<Lambda>]) {
        let plans = self.layout.plans;
        let closures = || {
            group
                .iter()
                .filter(|member| plans[&member.variable].access == Access::Closure)
        };
        let mut missing = Vec::new();
        for member in closures() {
            let procedure = self.layout.known[&member.variable].procedure;
            let mut captures = Vec::new();
            for (index, capture) in plans[&member.variable].captures.iter().enumerate() {
                captures.push(self.values.get(capture).cloned().unwrap_or_else(|| {
                    missing.push((
                        member,
                        Action::StoreCapture(procedure, index as u32),
                        *capture,
                    ));
                    Operand::Constant(Constant::Null)
                }));
            }
            let closure = self.define(member.variable);
            self.push(
                Some(closure),
                Operation::new(Action::NewClosure(procedure), captures, member.value.site),
            );
        }
        for (member, store, capture) in missing {
            let operands = vec![self.value(member.variable), self.value(capture)];
            self.push(None, Operation::new(store, operands, member.value.site));
        }
    }

    fn define(&mut self, variable: VariableId) -> Local {
        let local = self.new_local(Some(variable));
        self.values.insert(variable, Operand::Local(local));
        local
    }

    fn new_local(&mut self, variable: Option<VariableId>) -> Local {
        self.function.locals.push(LocalInfo {
            variable,
            representation: Representation::Object,
        })
    }

    fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default())
    }

    fn push(&mut self, target: Option<Local>, operation: Operation) {
        self.function.blocks[self.current]
            .statements
            .push(Statement { target, operation });
    }

    /// Ends the current block and moves on to `next`.
    fn finish(&mut self, exit: Exit, next: BlockId) {
        self.function.blocks[self.current].exit = exit;
        self.current = next;
    }
}
