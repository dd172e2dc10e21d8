//! Describes the body of a `clr-lambda`, so that the runtime's `ExpressionTrees` can make an
//! `Expression` of it. The description is code that makes a list, since it holds the values of the
//! variables that the body captures:
//!
//! ```scheme
//! (clr-lambda ((order Order)) System.Boolean (> (Order.Total order) least))
//! (list 'apply '> (list 'member Order.Total (list 'parameter 0)) (list 'value least))
//! ```

use ir::primitives::WellKnown;
use ir::{Binding, Constant, Datum, Expr, Foreign, Operator, SiteId, VariableId};
use rustc_hash::FxHashMap;

use crate::binder::Binder;
use crate::forms::procedure;

/// A description has no more nodes than this.
const LARGEST: usize = 600;

/// What a body has that an `Expression` can't.
type Obstacle = String;

struct Describer<'b, 'a, 'e> {
    binder: &'b mut Binder<'a>,
    site: SiteId,
    parameters: &'e [VariableId],
    /// How often each of the body's own variables has been used.
    uses: FxHashMap<VariableId, usize>,
    size: usize,
}

impl Binder<'_> {
    /// A procedure that gives the description, or else a string that tells why there is none.
    pub(super) fn tree_of(&mut self, lambda: &Expr, site: SiteId) -> Expr {
        let clause = match lambda {
            Expr::Lambda(lambda) => lambda.only_clause(),
            _ => None,
        };
        let described = clause.ok_or_else(Obstacle::new).and_then(|clause| {
            let mut describer = Describer {
                binder: self,
                site,
                parameters: &clause.parameters,
                uses: FxHashMap::default(),
                size: 0,
            };
            describer.describe(&clause.body)
        });
        match described {
            Ok(tree) => procedure(None, site, Vec::new(), tree),
            Err(obstacle) => Expr::Constant(Datum::String(obstacle).into()),
        }
    }
}

impl<'e> Describer<'_, '_, 'e> {
    fn count(&mut self) -> Result<(), Obstacle> {
        self.size += 1;
        match self.size {
            ..=LARGEST => Ok(()),
            _ => Err(format!("more than {LARGEST} parts")),
        }
    }

    fn describe(&mut self, expr: &'e Expr) -> Result<Expr, Obstacle> {
        self.count()?;
        match expr {
            Expr::Local(variable, _) if self.uses.contains_key(variable) => {
                self.uses.entry(*variable).and_modify(|it| *it += 1);
                self.node("variable", [key_of(*variable)], [])
            }
            Expr::Local(variable, _)
                if let Some(index) = self.parameters.iter().position(|it| it == variable) =>
            {
                let index = Expr::Constant(Constant::Fixnum(index as i64));
                self.node("parameter", [index], [])
            }
            Expr::Constant(_) | Expr::Local(..) | Expr::Global(..) => {
                self.node("value", [expr.clone()], [])
            }
            Expr::Let(bindings, body) => match (bindings.as_slice(), &**body) {
                // That of a `clr-new`.
                ([Binding { variable, value }], Expr::Sequence(forms))
                    if let [steps @ .., Expr::Local(last, _)] = forms.as_slice()
                        && last == variable =>
                {
                    self.uses.insert(*variable, 0);
                    self.node(
                        "initialise",
                        [key_of(*variable)],
                        [value].into_iter().chain(steps),
                    )
                }
                _ => self.bind(bindings, body),
            },
            Expr::If(parts) => match &**parts {
                // Only a call of a member has a direct call, and its last branch names the member.
                [_, Expr::Operation(Operator::Foreign(direct), ..), later]
                    if matches!(**direct, Foreign::Call(_)) =>
                {
                    self.describe(later)
                }
                // A `clr-case` converts its key, as a tree does by itself.
                [_, key, Expr::Call(callee, ..)]
                    if self.binder.is_use_of(callee, WellKnown::ClrEnumerator) =>
                {
                    self.describe(key)
                }
                [
                    test @ Expr::Local(one, _),
                    Expr::Local(other, _),
                    alternative,
                ] if one == other => self.node("or", [], [test, alternative]),
                parts => self.node("if", [], parts),
            },
            Expr::Call(callee, arguments, _) => self.call(callee, arguments),
            Expr::Operation(Operator::Foreign(foreign), operands, site) => match &**foreign {
                Foreign::Type(_) | Foreign::Enumerator(..) => {
                    self.node("value", [expr.clone()], [])
                }
                Foreign::Test(named) | Foreign::Number(named, _) => {
                    let named = super::operation(Foreign::Type(named.clone()), Vec::new(), *site);
                    self.node(
                        if foreign.is_test() { "is" } else { "number" },
                        [named],
                        operands,
                    )
                }
                Foreign::Instantiate(_) => Err("a procedure".into()),
                _ => Err("a use of .NET other than a plain call".into()),
            },
            Expr::Lambda(_) | Expr::Letrec(..) | Expr::Fix(..) => {
                Err("a procedure or a loop".into())
            }
            Expr::Sequence(_) => Err("several expressions in a row".into()),
            Expr::SetLocal(..) | Expr::SetGlobal(..) | Expr::Define(..) | Expr::Operation(..) => {
                Err("an assignment".into())
            }
        }
    }

    /// A value takes the place of a temporary that is used once, so that a call looks as it was written.
    fn bind(&mut self, bindings: &'e [Binding<Expr>], body: &'e Expr) -> Result<Expr, Obstacle> {
        self.count()?;
        let [Binding { variable, value }, rest @ ..] = bindings else {
            return self.describe(body);
        };
        self.uses.insert(*variable, 0);
        // That of an `or` is as good as one.
        let is_tested_first = matches!((rest, body), ([], Expr::If(parts)) if matches!(parts[0], Expr::Local(it, _) if it == *variable));
        let is_temporary =
            is_tested_first || self.binder.module.variables[*variable].is_temporary();
        let body = self.bind(rest, body)?;
        let tag = if is_temporary && self.uses[variable] == 1 {
            "substitute"
        } else {
            "let"
        };
        self.node(tag, [key_of(*variable), body], [value])
    }

    fn call(&mut self, callee: &Expr, arguments: &'e [Expr]) -> Result<Expr, Obstacle> {
        let Some(name) = self.standard_name(callee) else {
            return Err("a call of a procedure of the program's own".into());
        };
        let ([member, arguments @ ..], Some(WellKnown::ClrCall)) =
            (arguments, WellKnown::named(&name))
        else {
            return self.node("apply", [Expr::Constant(Constant::Symbol(name))], arguments);
        };
        match member {
            Expr::Operation(Operator::Foreign(_), ..) => {
                self.node("member", [member.clone()], arguments)
            }
            Expr::Call(finder, operands, _)
                if self.binder.is_use_of(finder, WellKnown::ClrMemberOf) =>
            {
                self.node("member", [operands[0].clone()], arguments)
            }
            _ => Err("a named argument or a choice of overloads".into()),
        }
    }

    fn standard_name(&self, callee: &Expr) -> Option<ir::Name> {
        let Expr::Global(global, _) = callee else {
            return None;
        };
        let global = &self.binder.module.globals[*global];
        global.library.is_standard().then(|| global.name.clone())
    }

    fn node(
        &mut self,
        tag: &str,
        data: impl IntoIterator<Item = Expr>,
        parts: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<Expr, Obstacle> {
        let mut items = vec![Expr::Constant(Constant::Symbol(tag.into()))];
        items.extend(data);
        for part in parts {
            items.push(self.describe(part)?);
        }
        Ok(self
            .binder
            .call_primitive(WellKnown::List, items, self.site))
    }
}

fn key_of(variable: VariableId) -> Expr {
    Expr::Constant(Constant::Fixnum(variable.index() as i64))
}
