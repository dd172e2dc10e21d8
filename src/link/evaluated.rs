//! Turns a bound form into one procedure that needs nothing of earlier forms' assemblies.
//!
//! The procedure takes a vector: the top level's variables that the form uses, and then the
//! objects of the running program that it quotes. Its closures capture them like any other value,
//! so reading a variable costs one field of the closure and one of the variable.

use indexmap::IndexMap;

use crate::ir::{
    Binding, Body, Clause, Constant, Datum, Exposure, Expr, Global, GlobalId, Lambda, LibraryName,
    Module, Name, Operator, Site, SiteId, VariableId,
};

/// A string of this noncharacter and a number stands for the object at that place in the datum.
const PLACEHOLDER_MARK: char = '\u{fdd0}';

/// What goes in the vector, in order.
pub struct Inputs {
    pub variables: Vec<Name>,
    pub places: Vec<u64>,
}

pub fn placeholder(place: u64) -> Constant {
    Datum::String(format!("{PLACEHOLDER_MARK}{place}")).into()
}

/// Leaves `module` with one definition, which starts `libraries` and then runs the forms.
pub fn enclose(module: &mut Module, libraries: Vec<LibraryName>) -> Inputs {
    let site = module.sites.push(Site::nowhere());
    let start = |library| Expr::Operation(Operator::Initialise(library), Vec::new(), site);
    let mut steps = vec![Expr::UNSPECIFIED];
    steps.extend(libraries.into_iter().map(start));
    steps.extend(module.bodies.drain(..).flat_map(|body| body.forms));
    let mut body = Expr::Sequence(steps);

    let mut encloser = Encloser {
        module,
        site,
        variables: IndexMap::new(),
        objects: IndexMap::new(),
    };
    body.for_each_child_mut(|form| encloser.call_self_directly(form));
    body.rewrite(&mut |expr| encloser.convert(expr));
    let Encloser {
        variables, objects, ..
    } = encloser;

    let vector = module.temporary();
    let locals = variables.values().chain(objects.values());
    let unpack = |(&variable, index)| {
        let index = Expr::Constant(Constant::Fixnum(index));
        let value = Expr::primitive("vector-ref", vec![Expr::Local(vector, site), index], site);
        Binding { variable, value }
    };
    let body = Expr::Let(locals.zip(0..).map(unpack).collect(), Box::new(body));
    let names = variables.keys().map(|&id| module.globals[id].name.clone());
    let inputs = Inputs {
        variables: names.collect(),
        places: objects.into_keys().collect(),
    };
    define_entry(module, vector, body, site);
    inputs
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
    variables: IndexMap<GlobalId, VariableId>,
    objects: IndexMap<u64, VariableId>,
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
        let current = Expr::primitive("%defined-variable-ref", vec![self.variable(global)], site);
        let itself = Expr::Local(procedure, site);
        let is_still = Expr::primitive("%still?", vec![current.clone(), itself.clone()], site);
        let choice = Expr::If(Box::new([is_still, call(itself), call(current)]));
        Expr::Let(bindings, Box::new(choice))
    }

    fn convert(&mut self, expr: &mut Expr) {
        let is_own = |global: GlobalId| self.module.globals[global].library.is_program();
        *expr = match expr {
            Expr::Global(global, site) if is_own(*global) => {
                Expr::primitive("%variable-ref", vec![self.variable(*global)], *site)
            }
            Expr::SetGlobal(global, value, ..) if is_own(*global) => {
                let operands = vec![self.variable(*global), value.take()];
                Expr::primitive("%variable-set!", operands, self.site)
            }
            Expr::Define(global, value) => {
                let operands = vec![self.variable(*global), value.take()];
                Expr::primitive("%variable-define!", operands, self.site)
            }
            Expr::Constant(constant) => match self.build(constant) {
                Some(built) => built,
                None => return,
            },
            _ => return,
        };
    }

    fn variable(&mut self, global: GlobalId) -> Expr {
        let local = self.variables.entry(global);
        Expr::Local(*local.or_insert_with(|| self.module.temporary()), self.site)
    }

    /// Code that makes a constant with placeholders in it, or `None` if it has none.
    fn build(&mut self, constant: &Constant) -> Option<Expr> {
        let Constant::Object(datum) = constant else {
            return None;
        };
        let site = self.site;
        match &**datum {
            Datum::String(text) => {
                let place = text.strip_prefix(PLACEHOLDER_MARK)?.parse().ok()?;
                let local = self.objects.entry(place);
                let local = *local.or_insert_with(|| self.module.temporary());
                Some(Expr::Local(local, site))
            }
            Datum::List(items, tail) => {
                let mut parts = self.build_all(items.iter().chain([tail]))?;
                let tail = parts.pop()?;
                let items = Expr::primitive("list", parts, site);
                Some(Expr::primitive("append", vec![items, tail], site))
            }
            Datum::Vector(items) => {
                let items = Expr::primitive("list", self.build_all(items.iter())?, site);
                Some(Expr::primitive("list->vector", vec![items], site))
            }
            Datum::Number(_) | Datum::Bytevector(_) | Datum::Labelled(..) | Datum::Reference(_) => {
                None
            }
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
