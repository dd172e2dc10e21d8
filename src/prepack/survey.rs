//! Numbers the parts of a program, so that what a rehearsal says can be traced back to them.

use std::collections::BTreeSet;
use std::sync::Arc;

use emit::MOST_DIRECT_ARGUMENTS;
use indexmap::IndexMap;
use ir::primitives::WellKnown;
use ir::{
    Binding, Constant, Datum, Expr, GlobalId, Lambda, Module, Operator, Program, Site, SiteId,
    Storage, VariableId,
};
use ir::{External, OutputKind};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::home::new_global;
use super::messages::Role;
use super::{continuations, operators};

pub struct Survey {
    pub is_library: bool,
    /// The top-level procedures are the first units, in the program's order.
    pub procedures: FxHashMap<VariableId, usize>,
    /// The next units are the groups of closures that may be values, each under the site of its
    /// first member, with the variables that it captures.
    pub groups: IndexMap<SiteId, Vec<VariableId>, FxBuildHasher>,
    /// The procedures that are not only called, or that such a one captures.
    pub values: FxHashSet<VariableId>,
    /// The variables that hold an object which the running form made.
    pub fresh: FxHashSet<VariableId>,
    /// The uses of `call/cc` that only exit.
    pub exits: FxHashSet<SiteId>,
    /// The copies of procedures in the standard assembly, which run in their place.
    pub stand_ins: FxHashMap<VariableId, GlobalId>,
    pub global_count: usize,
    pub literals: IndexMap<*const Datum, Constant, FxBuildHasher>,
    pub forms: Vec<Place>,
    /// In a rehearsal, a procedure describes itself when it is given this many arguments.
    pub inspection_arity: usize,
}

pub struct Place {
    pub body: usize,
    pub index: usize,
    pub role: Role,
}

impl Survey {
    /// Also prepares the program, in ways that don't change its meaning.
    pub fn of(program: &mut Program, externals: &[External<'_>], kind: OutputKind) -> Survey {
        let exits_with_value = kind
            == OutputKind::Program {
                exit_with_value: true,
            };
        if exits_with_value {
            separate_exit_value(program);
        }
        let mut values = FxHashSet::default();
        program
            .roots()
            .for_each(|root| find_values(root, &mut values));
        let mut survey = Survey {
            is_library: kind == OutputKind::Library,
            procedures: program
                .procedures
                .iter()
                .map(|it| it.variable)
                .zip(0..)
                .collect(),
            groups: IndexMap::default(),
            exits: continuations::mark_exits(program, &values),
            values,
            fresh: FxHashSet::default(),
            stand_ins: stand_ins(program, externals),
            global_count: program.module.globals.len(),
            literals: IndexMap::default(),
            forms: Vec::new(),
            inspection_arity: unused_arity(program),
        };
        let mut hoisted = Vec::new();
        program.change_roots(|module, root| survey.find_groups(module, root, &mut hoisted));
        hoisted.sort_by_key(|procedure| survey.procedures[&procedure.variable]);
        program.procedures.append(&mut hoisted);

        program.roots().for_each(|root| survey.find_objects(root));
        for captured in survey.groups.values().flatten() {
            survey.fresh.remove(captured);
        }
        survey.find_forms(&program.module);
        if let Some(last) = survey.forms.last_mut().filter(|_| exits_with_value) {
            last.role = Role::Bookkeeping;
        }
        survey
    }

    /// The unit and the captures of the closures that `code` makes, if they may be values.
    pub fn group(&self, code: &Expr) -> Option<(usize, &[VariableId])> {
        let (index, _, captures) = self.groups.get_full(&lambdas(code).first()?.site)?;
        Some((self.procedures.len() + index, captures))
    }

    pub fn literal_slot(&self, code: &Expr) -> Option<usize> {
        let Expr::Constant(Constant::Object(datum)) = code else {
            return None;
        };
        Some(self.global_count + self.literals.get_index_of(&Arc::as_ptr(datum))?)
    }

    /// Whether a write to this operand can only change an object that the running form made.
    pub fn is_fresh(&self, operator: &Operator, target: &Expr) -> bool {
        !operator.is(WellKnown::ListSet)
            && matches!(target, Expr::Local(variable, _) if self.fresh.contains(variable))
    }

    /// A group that captures nothing has one object for good, so it becomes top-level procedures.
    fn find_groups(
        &mut self,
        module: &mut Module,
        code: &mut Expr,
        hoisted: &mut Vec<Binding<Lambda>>,
    ) {
        let mut first = match code {
            Expr::Lambda(lambda) => Some(&mut lambda.site),
            Expr::Fix(group, _) => group.first_mut().map(|first| &mut first.value.site),
            _ => None,
        };
        if let Some(site) = &mut first {
            **site = module.sites.push(module.sites[**site].clone());
        }
        let site = first.copied().filter(|_| may_be_value(code, &self.values));
        let mut captures = site.map(|_| free_variables(code)).unwrap_or_default();
        captures.retain(|variable| !self.procedures.contains_key(variable));
        match site {
            Some(site) if captures.is_empty() => {
                let (mut members, rest) = into_group(module, code.take(), site);
                for member in &members {
                    self.procedures
                        .insert(member.variable, self.procedures.len());
                    self.values.insert(member.variable);
                }
                for clause in members.iter_mut().flat_map(|it| &mut it.value.clauses) {
                    self.find_groups(module, &mut clause.body, hoisted);
                }
                hoisted.append(&mut members);
                *code = rest;
                return self.find_groups(module, code, hoisted);
            }
            Some(site) => _ = self.groups.insert(site, captures.into_iter().collect()),
            None => {}
        }
        code.for_each_child_mut(|child| self.find_groups(module, child, hoisted));
    }

    fn find_objects(&mut self, code: &Expr) {
        match code {
            Expr::Constant(literal @ Constant::Object(datum)) => {
                self.literals.insert(Arc::as_ptr(datum), literal.clone());
            }
            // Nothing can get at the lists of a `case`.
            Expr::If(parts) => {
                if let Expr::Operation(operator, operands, _) = &parts[0]
                    && let [key, Expr::Constant(_)] = operands.as_slice()
                    && operator.is(WellKnown::Memv)
                {
                    return [key, &parts[1], &parts[2]]
                        .into_iter()
                        .for_each(|it| self.find_objects(it));
                }
            }
            Expr::Let(bindings, _) => {
                let is_made = |binding: &&Binding<Expr>| match &binding.value {
                    Expr::Operation(operator, ..) => operators::allocates(operator),
                    _ => false,
                };
                self.fresh
                    .extend(bindings.iter().filter(is_made).map(|it| it.variable));
            }
            _ => {}
        }
        code.for_each_child(|child| self.find_objects(child));
    }

    fn find_forms(&mut self, module: &Module) {
        for (body, forms) in module.bodies.iter().map(|body| &body.forms).enumerate() {
            let role = |form: &Expr| match form {
                Expr::Operation(Operator::Initialise(_), ..) => Role::Bookkeeping,
                _ => Role::Code,
            };
            let roles = forms
                .iter()
                .map(role)
                .chain(self.is_library.then_some(Role::EndOfLibrary));
            self.forms.extend(
                roles
                    .zip(0..)
                    .map(|(role, index)| Place { body, index, role }),
            );
        }
    }
}

impl Place {
    pub fn form<'a>(&self, module: &'a Module) -> Option<&'a Expr> {
        module.bodies[self.body].forms.get(self.index)
    }
}

/// The procedures that a `Lambda` or a `Fix` makes.
pub fn lambdas(code: &Expr) -> Vec<&Lambda> {
    match code {
        Expr::Lambda(lambda) => vec![lambda],
        Expr::Fix(group, _) => group.iter().map(|member| &member.value).collect(),
        _ => Vec::new(),
    }
}

/// The members and the body of a `Fix` that does what `code` does.
pub fn into_group(module: &mut Module, code: Expr, site: SiteId) -> (Vec<Binding<Lambda>>, Expr) {
    match code {
        Expr::Lambda(lambda) => {
            let variable = module.temporary();
            (
                vec![Binding {
                    variable,
                    value: *lambda,
                }],
                Expr::Local(variable, site),
            )
        }
        Expr::Fix(group, body) => (group, *body),
        other => (Vec::new(), other),
    }
}

/// Leaves a last form that only reads a variable, so that the one before can be evaluated.
fn separate_exit_value(program: &mut Program) {
    let global = new_global(program, "exit value".into());
    let site = program.module.sites.push(Site::nowhere());
    if let Some(body) = program.module.bodies.last_mut() {
        match body.forms.pop_if(|last| !matches!(last, Expr::Define(..))) {
            Some(last) => body.forms.extend([
                Expr::Define(global, Box::new(last)),
                Expr::Global(global, site),
            ]),
            None => body.forms.push(Expr::UNSPECIFIED),
        }
    }
}

/// A count of arguments that comes in an array, and that is no clause's count of parameters.
fn unused_arity(program: &Program) -> usize {
    let mut used = FxHashSet::default();
    let mut note = |lambda: &Lambda| {
        used.extend(lambda.clauses.iter().map(|it| it.parameters.len()));
    };
    program.procedures.iter().for_each(|it| note(&it.value));
    for root in program.roots() {
        root.walk(&mut |code| lambdas(code).into_iter().for_each(&mut note));
    }
    let mut arity = MOST_DIRECT_ARGUMENTS + 1;
    while used.contains(&arity) {
        arity += 1;
    }
    arity
}

fn stand_ins(program: &Program, externals: &[External<'_>]) -> FxHashMap<VariableId, GlobalId> {
    let libraries: FxHashSet<_> = externals.iter().map(|external| &external.library).collect();
    let copies = program
        .storage
        .iter_enumerated()
        .filter_map(|(global, storage)| match storage {
            &Storage::Procedure(variable)
                if libraries.contains(&program.module.globals[global].library) =>
            {
                Some((variable, global))
            }
            _ => None,
        });
    copies.collect()
}

/// A scope is visited before its procedures are judged, since only it can make them values.
fn find_values(code: &Expr, values: &mut FxHashSet<VariableId>) {
    match code {
        Expr::Local(variable, _) => _ = values.insert(*variable),
        Expr::Call(callee, arguments, _) if matches!(**callee, Expr::Local(..)) => {
            arguments.iter().for_each(|it| find_values(it, values));
        }
        _ => code.for_each_child(|child| find_values(child, values)),
    }
    if may_be_value(code, values) {
        values.extend(free_variables(code));
    }
}

fn may_be_value(code: &Expr, values: &FxHashSet<VariableId>) -> bool {
    match code {
        Expr::Fix(group, _) => group.iter().any(|member| values.contains(&member.variable)),
        other => matches!(other, Expr::Lambda(_)),
    }
}

/// What the procedures that `group` makes use from outside.
fn free_variables(group: &Expr) -> BTreeSet<VariableId> {
    fn bind(code: &Expr, bound: &mut FxHashSet<VariableId>) {
        let clauses = lambdas(code).into_iter().flat_map(|lambda| &lambda.clauses);
        bound.extend(clauses.flat_map(|clause| clause.variables()));
        match code {
            Expr::Let(bindings, _) => bound.extend(bindings.iter().map(|it| it.variable)),
            Expr::Fix(members, _) => bound.extend(members.iter().map(|it| it.variable)),
            _ => {}
        }
    }
    let (mut bound, mut free) = (FxHashSet::default(), BTreeSet::new());
    bind(group, &mut bound);
    for clause in lambdas(group)
        .into_iter()
        .flat_map(|lambda| &lambda.clauses)
    {
        clause.body.walk(&mut |expr| match expr {
            Expr::Local(variable, _) if !bound.contains(variable) => _ = free.insert(*variable),
            _ => bind(expr, &mut bound),
        });
    }
    free
}
