//! Replaces the evaluated forms with their results.

use index_vec::{IndexVec, index_vec};
use ir::primitives::{self, WellKnown};
use ir::{
    Binding, Constant, Datum, Exposure, Expr, GlobalId, Lambda, Program, Site, SiteId, Storage,
    VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::home::new_global;
use super::messages::{Outcome, Reference, Role};
use super::survey::{Survey, into_group};

/// With `adopts`, calls of standard procedures go on using their stand-ins.
pub fn rebuild(program: &mut Program, survey: &Survey, outcome: Outcome, adopts: bool) {
    let mut rebuilder = Rebuilder {
        groups: find_groups(program, survey, &outcome),
        roots: new_global(program, "roots".into()),
        site: program.module.sites.push(Site::nowhere()),
        program,
        survey,
        promoted: Vec::new(),
        prelude: Vec::new(),
    };
    rebuilder.promote(&outcome);
    rebuilder.replace_forms(&outcome);
    rebuilder.unpack_first(outcome);
    dismiss_stand_ins(program, survey, adopts);
    link::shake(program);
    find_new_constants(program);
}

/// The code and the captures of each group that has closures in the outcome, by its unit.
type Groups<'a> = FxHashMap<usize, (Expr, &'a [VariableId])>;

fn find_groups<'a>(program: &Program, survey: &'a Survey, outcome: &Outcome) -> Groups<'a> {
    let made = outcome.links.iter().filter_map(|link| match link {
        Reference::ClosureMaker { number } => Some(*number),
        _ => None,
    });
    let wanted: FxHashSet<_> = made
        .chain(outcome.promoted.iter().map(|it| it.unit))
        .collect();
    let mut groups = Groups::default();
    for root in program.roots() {
        root.walk(&mut |code| {
            if let Some((unit, captures)) =
                survey.group(code).filter(|(unit, _)| wanted.contains(unit))
            {
                let code = match code {
                    Expr::Fix(members, _) => {
                        Expr::Fix(members.clone(), Box::new(Expr::UNSPECIFIED))
                    }
                    lambda => lambda.clone(),
                };
                groups.insert(unit, (code, captures));
            }
        });
    }
    groups
}

struct Rebuilder<'a> {
    program: &'a mut Program,
    survey: &'a Survey,
    groups: Groups<'a>,
    /// Holds the image's roots.
    roots: GlobalId,
    site: SiteId,
    /// The members of each promoted group.
    promoted: Vec<Vec<VariableId>>,
    /// The definitions that come straight after unpacking.
    prelude: Vec<Expr>,
}

impl Rebuilder<'_> {
    fn promote(&mut self, outcome: &Outcome) {
        let copies: Vec<_> = outcome
            .promoted
            .iter()
            .map(|it| self.copy_of(it.unit))
            .collect();
        let variables =
            |members: &Vec<Binding<Lambda>>| members.iter().map(|it| it.variable).collect();
        self.promoted = copies.iter().map(variables).collect();
        for (promoted, mut members) in outcome.promoted.iter().zip(copies) {
            let values = promoted.captures.iter().map(|capture| match *capture {
                Reference::Root { number } => self.root_global(number),
                _ => self.value(capture),
            });
            let values: Vec<_> = values.collect();
            substitute(&mut members, self.groups[&promoted.unit].1, values);
            self.program.procedures.append(&mut members);
        }
    }

    /// The procedures of a group, with variables of their own apart from the captures.
    fn copy_of(&mut self, unit: usize) -> Vec<Binding<Lambda>> {
        let mut code = self.groups[&unit].0.clone();
        self.program.module.rename(&mut code);
        into_group(&mut self.program.module, code, self.site).0
    }

    fn replace_forms(&mut self, outcome: &Outcome) {
        let mut stores = vec![Vec::new(); self.survey.forms.len()];
        for store in &outcome.stores {
            let value = Box::new(self.value(&store.value));
            stores[store.form].push(Expr::Define(GlobalId::new(store.slot), value));
        }
        let bodies = &mut self.program.module.bodies;
        let mut old: Vec<_> = bodies
            .iter_mut()
            .map(|body| std::mem::take(&mut body.forms))
            .collect();
        for ((place, verdict), stores) in
            self.survey.forms.iter().zip(&outcome.verdicts).zip(stores)
        {
            let forms = &mut bodies[place.body].forms;
            match (place.role, verdict) {
                (Role::Code, None) => forms.extend(stores),
                _ => forms.extend(old[place.body].get_mut(place.index).map(Expr::take)),
            }
        }
    }

    fn unpack_first(&mut self, outcome: Outcome) {
        if outcome.image.is_empty() {
            return;
        }
        let links: Vec<_> = outcome.links.iter().map(|link| self.value(link)).collect();
        self.detach_from_globals(&links);
        let moved = outcome.moved_literals.iter();
        let moved: FxHashMap<_, _> = moved
            .map(|it| (it.slot, self.root_global(it.root)))
            .collect();

        let build = Builder::new(&mut self.program.module);
        let image = Expr::Constant(Datum::Bytevector(outcome.image).into());
        let unpack = build.call(WellKnown::Unpack, [image, build.vector(links)]);
        self.prelude
            .insert(0, Expr::Define(self.roots, Box::new(unpack)));
        self.program.module.bodies[0]
            .forms
            .append(&mut self.prelude);
        self.program.change_roots(|_, root| {
            root.rewrite(&mut |expr| {
                if let Some(global) = self
                    .survey
                    .literal_slot(expr)
                    .and_then(|slot| moved.get(&slot))
                {
                    *expr = global.clone();
                }
            });
        });
    }

    /// A top-level procedure's object is normally kept in its global. Unpacking mustn't touch that,
    /// which would start the global's library, or make it seem defined too soon.
    fn detach_from_globals(&mut self, links: &[Expr]) {
        let linked = links.iter().filter_map(|link| match link {
            Expr::Local(variable, _) if !self.survey.stand_ins.contains_key(variable) => {
                Some(*variable)
            }
            _ => None,
        });
        let linked: FxHashSet<_> = linked.collect();
        let Program {
            module, storage, ..
        } = &mut *self.program;
        for (id, storage) in storage.iter_mut_enumerated() {
            let Storage::Procedure(variable) = *storage else {
                continue;
            };
            if !linked.contains(&variable) {
                continue;
            }
            *storage = Storage::Constant;
            let global = &module.globals[id];
            let defines_it =
                |form: &Expr| matches!(*form, Expr::Define(defined, _) if defined == id);
            if global.exposure != Exposure::Private
                && let Some(body) = module
                    .bodies
                    .iter_mut()
                    .find(|body| body.library == global.library)
                && !body.forms.iter().any(defines_it)
            {
                body.forms.insert(
                    0,
                    Expr::Define(id, Box::new(Expr::Local(variable, self.site))),
                );
            }
        }
    }

    /// Reads a new global that holds one of the image's roots.
    fn root_global(&mut self, number: i64) -> Expr {
        let global = new_global(self.program, format!("root {number}"));
        let value = self.value(&Reference::Root { number });
        self.prelude.push(Expr::Define(global, Box::new(value)));
        Expr::Global(global, self.site)
    }

    fn value(&mut self, reference: &Reference) -> Expr {
        let site = self.site;
        let mut build = Builder {
            module: &mut self.program.module,
            site,
        };
        Expr::Constant(match *reference {
            Reference::Unspecified => Constant::Unspecified,
            Reference::Null => Constant::Null,
            Reference::Boolean { number } => Constant::Boolean(number != 0),
            Reference::Fixnum { number } => Constant::Fixnum(number),
            Reference::Flonum { number } => {
                Constant::Flonum(f64::from_bits(number.cast_unsigned()))
            }
            Reference::Character { number } => {
                Constant::Character(char::from_u32(number).expect("a scalar value"))
            }
            Reference::Symbol { ref text } => Constant::Symbol(text.clone()),
            Reference::Literal { number } => {
                self.survey.literals[number - self.survey.global_count].clone()
            }
            Reference::Root { number } => {
                let index = Expr::Constant(Constant::Fixnum(number));
                return build.call(WellKnown::TakeRoot, [Expr::Global(self.roots, site), index]);
            }
            Reference::Procedure { number } => {
                return build.local(self.program.procedures[number].variable);
            }
            Reference::Promoted { number, member } => {
                return build.local(self.promoted[number][member]);
            }
            Reference::ClosureMaker { number } => return self.closure_maker(number),
            Reference::RecordMaker { number } => return build.record_maker(number),
            Reference::RecordFiller { number } => return build.record_filler(number),
        })
    }

    fn closure_maker(&mut self, unit: usize) -> Expr {
        let (mut members, captures) = (self.copy_of(unit), self.groups[&unit].1);
        let module = &mut self.program.module;
        let variables: Vec<_> = captures.iter().map(|&it| module.duplicate(it)).collect();
        let mut build = Builder {
            module,
            site: self.site,
        };
        substitute(
            &mut members,
            captures,
            variables.iter().map(|&it| build.local(it)).collect(),
        );
        build.lambda(|build, [values]| {
            let made = match members.as_slice() {
                [only] => build.local(only.variable),
                several => build.vector(several.iter().map(|it| build.local(it.variable))),
            };
            let bind = |(index, variable)| Binding {
                variable,
                value: build.item(values, index),
            };
            let bindings = variables.into_iter().enumerate().map(bind).collect();
            Expr::Let(bindings, Box::new(Expr::Fix(members, Box::new(made))))
        })
    }
}

fn substitute(members: &mut [Binding<Lambda>], captures: &[VariableId], values: Vec<Expr>) {
    let values: FxHashMap<_, _> = captures.iter().zip(values).collect();
    for clause in members
        .iter_mut()
        .flat_map(|member| &mut member.value.clauses)
    {
        clause.body.rewrite(&mut |expr| {
            if let Expr::Local(variable, _) = expr
                && let Some(value) = values.get(variable)
            {
                *expr = value.clone();
            }
        });
    }
}

/// As a value, a standard procedure is the one object in the standard assembly.
fn dismiss_stand_ins(program: &mut Program, survey: &Survey, keeps_calls: bool) {
    fn visit(
        code: &mut Expr,
        stand_ins: &FxHashMap<VariableId, GlobalId>,
        is_kept: &dyn Fn(&Expr) -> bool,
    ) {
        match code {
            Expr::Local(variable, site) => {
                if let Some(&global) = stand_ins.get(variable) {
                    *code = Expr::Global(global, *site);
                }
            }
            Expr::Call(callee, arguments, _) if is_kept(callee) => {
                arguments
                    .iter_mut()
                    .for_each(|it| visit(it, stand_ins, is_kept));
            }
            _ => code.for_each_child_mut(|child| visit(child, stand_ins, is_kept)),
        }
    }
    let mut adopted = FxHashSet::default();
    for (&variable, &global) in &survey.stand_ins {
        program.storage[global] = Storage::External;
        if keeps_calls && program.module.globals[global].library != primitives::library_name() {
            adopted.insert(variable);
        }
    }
    let is_kept =
        |callee: &Expr| matches!(callee, Expr::Local(variable, _) if adopted.contains(variable));
    program.change_roots(|_, root| visit(root, &survey.stand_ins, &is_kept));
}

/// A variable that only initialisation assigned is now set once.
fn find_new_constants(program: &mut Program) {
    let mut stores: IndexVec<GlobalId, usize> = index_vec![0; program.storage.len()];
    for root in program.roots() {
        root.walk(&mut |expr| match expr {
            Expr::Define(global, _) => stores[*global] += 1,
            Expr::SetGlobal(global, ..) => stores[*global] += 2,
            _ => {}
        });
    }
    for (global, storage) in program.storage.iter_mut_enumerated() {
        let is_writable = program.module.globals[global].exposure == Exposure::Writable;
        if *storage == Storage::Variable && stores[global] == 1 && !is_writable {
            *storage = Storage::Constant;
        }
    }
}
