//! Turns bound forms into one procedure that needs nothing of earlier forms' assemblies.
//!
//! The procedure takes a vector: the top level's variables that the forms use, and then the
//! objects of the running program that they quote. Its closures capture them like any other value,
//! so reading a variable costs one field of the closure and one of the variable. Deferred definitions,
//! which are most of what `load` compiles, have their variables in static fields instead.

use indexmap::IndexMap;
use ir::primitives::WellKnown;
use ir::{
    Binding, Body, Clause, Constant, Datum, Exposure, Expr, Global, GlobalId, Lambda, LibraryName,
    Module, Name, Operator, Site, SiteId, VariableId,
};

use ir::merge::Merged;

/// A string of this noncharacter and a number stands for the object at that place in the datum.
const PLACEHOLDER_MARK: char = '\u{fdd0}';

/// Each takes a local, and a form with more is unlikely to be evaluated again.
const MOST_LITERALS: usize = 64;

/// What goes in the vector, in order. A `usize` is the index of a form.
pub struct Inputs {
    pub variables: Vec<Name>,
    pub places: Vec<(usize, u64)>,
    /// Fixnums, flonums, symbols and strings.
    pub literals: Vec<Constant>,
    /// New variables, which receive what deferred forms define.
    pub results: Vec<(usize, Name)>,
}

/// When the forms run.
pub enum Timing {
    /// In their turn, once these libraries have started.
    AtOnce(Vec<LibraryName>),
    /// The same, for code that is also to serve forms with other literals.
    WithAnyLiterals(Vec<LibraryName>),
    /// As `AtOnce`, but in any top level. That may already have a variable which the forms would have
    /// started with an imported value.
    Anywhere(Vec<LibraryName>),
    /// After later forms, whose definitions they must not undo.
    Deferred,
}

pub fn placeholder(place: u64) -> Constant {
    Datum::String(format!("{PLACEHOLDER_MARK}{place}")).into()
}

/// Gives a module with one definition, which runs the forms.
pub fn enclose(forms: Vec<Module>, timing: Timing) -> (Module, Inputs) {
    let mut module = Merged::of(forms).module;
    let site = module.sites.push(Site::nowhere());
    let bodies = std::mem::take(&mut module.bodies);
    let is_deferred = matches!(timing, Timing::Deferred);
    let mut encloser = Encloser {
        module: &mut module,
        site,
        form: 0,
        variables: IndexMap::new(),
        objects: IndexMap::new(),
        literals: matches!(timing, Timing::WithAnyLiterals(_)).then(Vec::new),
        is_anywhere: matches!(timing, Timing::Anywhere(_)),
        results: is_deferred.then(IndexMap::new),
    };
    let mut steps = vec![Expr::UNSPECIFIED];
    if let Timing::AtOnce(libraries)
    | Timing::WithAnyLiterals(libraries)
    | Timing::Anywhere(libraries) = timing
    {
        let start = |library| Expr::Operation(Operator::Initialise(library), Vec::new(), site);
        steps.extend(libraries.into_iter().map(start));
    }
    for body in bodies {
        for mut step in body.forms {
            encloser.call_self_directly(&mut step);
            step.rewrite(&mut |expr| encloser.convert(expr));
            steps.push(step);
        }
        encloser.form += 1;
    }
    let (variables, objects) = (encloser.variables, encloser.objects);
    let results = encloser.results.unwrap_or_default();
    let (literals, of_literals): (_, Vec<_>) = encloser.literals.into_iter().flatten().unzip();

    let vector = module.temporary();
    let locals = (variables.values().chain(objects.values()))
        .chain(&of_literals)
        .chain(results.values());
    let unpack = |(&variable, index)| {
        let index = Expr::Constant(Constant::Fixnum(index));
        let value = Expr::primitive(
            WellKnown::Input,
            vec![Expr::Local(vector, site), index],
            site,
        );
        Binding { variable, value }
    };
    let bindings = locals.zip(0..).map(unpack).collect();
    let mut body = Expr::Sequence(steps);
    if is_deferred {
        body = through_globals(&mut module, variables.values(), body, site);
    }
    let body = Expr::Let(bindings, Box::new(body));
    let name = |global: GlobalId| module.globals[global].name.clone();
    let results = results.into_keys().map(|(form, it)| (form, name(it)));
    let inputs = Inputs {
        variables: variables.into_keys().map(name).collect(),
        places: objects.into_keys().collect(),
        literals,
        results: results.collect(),
    };
    define_entry(&mut module, vector, body, site);
    (module, inputs)
}

/// Code that runs only once can keep its inputs in static fields, which no closure has to capture.
fn through_globals<'a>(
    module: &mut Module,
    inputs: impl Iterator<Item = &'a VariableId>,
    mut body: Expr,
    site: SiteId,
) -> Expr {
    let new_global = |(index, &input)| {
        let name = format!("input {index}").into();
        let global = Global::new(LibraryName::new(["evaluated"]), name, Exposure::Private);
        (input, module.globals.push(global))
    };
    let globals: IndexMap<_, _> = inputs.enumerate().map(new_global).collect();
    body.rewrite(&mut |expr| {
        if let Expr::Local(local, _) = expr
            && let Some(&global) = globals.get(local)
        {
            *expr = Expr::Global(global, site);
        }
    });
    let declare = |&global| Expr::Define(global, Box::new(Expr::UNSPECIFIED));
    module.bodies.push(Body {
        forms: globals.values().map(declare).collect(),
        ..Body::default()
    });
    let store = |(input, global)| Expr::SetGlobal(global, Box::new(Expr::Local(input, site)), site);
    Expr::Sequence(globals.into_iter().map(store).chain([body]).collect())
}

fn define_entry(module: &mut Module, parameter: VariableId, body: Expr, site: SiteId) {
    let library = LibraryName::new(["evaluated"]);
    let entry = Global::new(library, "entry".into(), Exposure::Readable);
    let entry = module.globals.push(entry);
    let lambda = Lambda {
        name: None,
        site,
        clauses: vec![Clause {
            parameters: vec![parameter],
            rest: None,
            body,
        }],
    };
    let value = Box::new(Expr::Lambda(Box::new(lambda)));
    module.bodies.push(Body {
        forms: vec![Expr::Define(entry, value)],
        ..Body::default()
    });
}

struct Encloser<'a> {
    module: &'a mut Module,
    /// For the operations that can't fail.
    site: SiteId,
    /// The index of the form that is being converted.
    form: usize,
    variables: IndexMap<GlobalId, VariableId>,
    objects: IndexMap<(usize, u64), VariableId>,
    literals: Option<Vec<(Constant, VariableId)>>,
    is_anywhere: bool,
    results: Option<IndexMap<(usize, GlobalId), VariableId>>,
}

impl Encloser<'_> {
    /// A procedure calls itself directly for as long as its variable still holds it.
    fn call_self_directly(&mut self, form: &mut Expr) {
        let Expr::Define(global, value) = form else {
            return;
        };
        let Expr::Lambda(lambda) = &**value else {
            return;
        };
        let clauses = lambda.clauses.iter();
        let counts: Vec<_> = clauses.map(|clause| clause.parameters.len()).collect();
        let (global, variable) = (*global, self.module.temporary());
        self.module.variables[variable].name = self.module.globals[global].name.clone();
        value.rewrite(&mut |expr| {
            if let Expr::Call(callee, arguments, site) = expr
                && matches!(**callee, Expr::Global(called, _) if called == global)
                && counts.contains(&arguments.len())
            {
                *expr = self.guarded_call(global, variable, std::mem::take(arguments), *site);
            }
        });
        let binding = Binding {
            variable,
            value: value.take(),
        };
        **value = Expr::Letrec(vec![binding], Box::new(Expr::Local(variable, self.site)));
    }

    fn guarded_call(
        &mut self,
        global: GlobalId,
        procedure: VariableId,
        arguments: Vec<Expr>,
        site: SiteId,
    ) -> Expr {
        let bind = |value| Binding {
            variable: self.module.temporary(),
            value,
        };
        let bindings: Vec<_> = arguments.into_iter().map(bind).collect();
        let call = |callee| {
            let arguments = bindings.iter().map(|it| Expr::Local(it.variable, site));
            Expr::Call(Box::new(callee), arguments.collect(), site)
        };
        let variable = self.variable(global);
        let read = |primitive| Expr::primitive(primitive, vec![variable.clone()], site);
        let (held, current) = (
            read(WellKnown::DefinedVariableRef),
            read(WellKnown::VariableRef),
        );
        let itself = Expr::Local(procedure, site);
        let is_still = Expr::primitive(WellKnown::IsStill, vec![held, itself.clone()], site);
        let choice = Expr::If(Box::new([is_still, call(itself), call(current)]));
        Expr::Let(bindings, Box::new(choice))
    }

    fn convert(&mut self, expr: &mut Expr) {
        let is_own = |global: GlobalId| self.module.globals[global].library.is_program();
        *expr = match expr {
            Expr::Global(global, site) if is_own(*global) => {
                Expr::primitive(WellKnown::VariableRef, vec![self.variable(*global)], *site)
            }
            Expr::SetGlobal(global, value, ..) if is_own(*global) => {
                let operands = vec![self.variable(*global), value.take()];
                Expr::primitive(WellKnown::VariableSet, operands, self.site)
            }
            Expr::Define(global, value) => {
                // No source has such a definition, so its site has no line.
                let is_inherited =
                    matches!(**value, Expr::Global(_, site) if self.module.sites[site].line == 0);
                let primitive = match self.is_anywhere && is_inherited {
                    true => WellKnown::VariableInherit,
                    false => WellKnown::VariableDefine,
                };
                let operands = vec![self.destination(*global), value.take()];
                Expr::primitive(primitive, operands, self.site)
            }
            Expr::Constant(constant) => {
                match self.build(constant).or_else(|| self.literal(constant)) {
                    Some(built) => built,
                    None => return,
                }
            }
            _ => return,
        };
    }

    fn variable(&mut self, global: GlobalId) -> Expr {
        let local = self.variables.entry(global);
        Expr::Local(*local.or_insert_with(|| self.module.temporary()), self.site)
    }

    fn destination(&mut self, global: GlobalId) -> Expr {
        let Some(results) = &mut self.results else {
            return self.variable(global);
        };
        let local = results.entry((self.form, global));
        Expr::Local(*local.or_insert_with(|| self.module.temporary()), self.site)
    }

    fn literal(&mut self, constant: &Constant) -> Option<Expr> {
        let literals = self
            .literals
            .as_mut()
            .filter(|it| it.len() < MOST_LITERALS)?;
        let is_passed = match constant {
            Constant::Fixnum(_) | Constant::Flonum(_) | Constant::Symbol(_) => true,
            Constant::Object(datum) => matches!(**datum, Datum::String(_)),
            _ => false,
        };
        is_passed.then(|| {
            let variable = self.module.temporary();
            literals.push((constant.clone(), variable));
            Expr::Local(variable, self.site)
        })
    }

    /// Code that makes a constant with placeholders in it, or `None` if it has none.
    fn build(&mut self, constant: &Constant) -> Option<Expr> {
        let Constant::Object(datum) = constant else {
            return None;
        };
        let site = self.site;
        match &**datum {
            Datum::String(text) => {
                let place: i64 = text.strip_prefix(PLACEHOLDER_MARK)?.parse().ok()?;
                let place = u64::try_from(place).ok();
                let place = place.filter(|&it| placeholder(it) == *constant)?;
                let local = self.objects.entry((self.form, place));
                let local = *local.or_insert_with(|| self.module.temporary());
                Some(Expr::Local(local, site))
            }
            Datum::List(items, tail) => {
                let mut parts = self.build_all(items.iter().chain([tail]))?;
                let tail = parts.pop()?;
                let items = Expr::primitive(WellKnown::List, parts, site);
                Some(Expr::primitive(WellKnown::Append, vec![items, tail], site))
            }
            Datum::Vector(items) => {
                let items = Expr::primitive(WellKnown::List, self.build_all(items.iter())?, site);
                Some(Expr::primitive(WellKnown::ListToVector, vec![items], site))
            }
            Datum::Number(_)
            | Datum::Bytevector(_)
            | Datum::Frozen(_)
            | Datum::Labelled(..)
            | Datum::Reference(_) => None,
        }
    }

    fn build_all<'c>(&mut self, parts: impl Iterator<Item = &'c Constant>) -> Option<Vec<Expr>> {
        let parts: Vec<_> = parts.map(|part| (part, self.build(part))).collect();
        parts.iter().any(|(_, built)| built.is_some()).then(|| {
            let or_quoted = |(part, built): (&Constant, Option<Expr>)| {
                built.unwrap_or_else(|| Expr::Constant(part.clone()))
            };
            parts.into_iter().map(or_quoted).collect()
        })
    }
}
