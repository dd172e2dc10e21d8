//! Expressions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::primitives::{self, Effect, PrimitiveId, Trait, WellKnown};
use super::{Constant, Foreign, GlobalId, LibraryName, Name, RecordId, SiteId, Types, VariableId};

/// Operands are evaluated from left to right, the callee first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Expr {
    Constant(Constant),
    Local(VariableId, SiteId),
    Global(GlobalId, SiteId),
    SetLocal(VariableId, Box<Expr>, SiteId),
    SetGlobal(GlobalId, Box<Expr>, SiteId),
    /// A top-level definition. A global may be defined more than once.
    Define(GlobalId, Box<Expr>),
    /// The test, the consequent and the alternative.
    If(Box<[Expr; 3]>),
    /// At least one expression.
    Sequence(Vec<Expr>),
    Lambda(Box<Lambda>),
    /// `let*`: each value is evaluated and bound in turn.
    Let(Vec<Binding<Expr>>, Box<Expr>),
    /// `letrec*`. Only the binder makes it; grouping replaces it with `Let` and `Fix`.
    Letrec(Vec<Binding<Expr>>, Box<Expr>),
    /// Procedures that may call each other, bound to variables that are never assigned.
    Fix(Vec<Binding<Lambda>>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>, SiteId),
    Operation(Operator, Vec<Expr>, SiteId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Binding<T> {
    pub variable: VariableId,
    pub value: T,
}

/// A procedure: `lambda` has one clause and `case-lambda` any number.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lambda {
    /// The variable that the source binds it to, if any.
    pub name: Option<Name>,
    pub site: SiteId,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clause {
    pub parameters: Vec<VariableId>,
    pub rest: Option<VariableId>,
    pub body: Expr,
}

/// Something that compiled code does without calling a Scheme procedure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operator {
    /// Linking makes these from calls of the globals of `(feersum primitives)`.
    Primitive(PrimitiveId),
    /// A primitive with a rest parameter, whose last operand is the list of those arguments.
    Spread(PrimitiveId),
    /// Fails if the global's definition has not run yet.
    CheckDefined(GlobalId),
    /// Runs the body of a library that is compiled apart, unless it has run.
    Initialise(LibraryName),
    Foreign(Arc<Foreign>),
    /// Takes a value for every field, the parent's first.
    RecordNew(RecordId),
    /// Makes the value of the type's name, from its stamp, its parent's name and its protocol. Each may
    /// be `#f`.
    RecordName(RecordId),
    /// It is also true of an instance of any type that extends this one.
    RecordTest(RecordId),
    /// Takes the record and checks its type; an error names `accessor`. `field` counts only the
    /// type's own fields.
    RecordGet {
        record: RecordId,
        field: u32,
        accessor: Name,
    },
    /// Takes the record and the value, and checks as `RecordGet` does.
    RecordSet {
        record: RecordId,
        field: u32,
        accessor: Name,
    },
}

impl Expr {
    pub const UNSPECIFIED: Expr = Expr::Constant(Constant::Unspecified);

    /// A use of a primitive that the compiler relies on.
    pub fn primitive(primitive: WellKnown, operands: Vec<Expr>, site: SiteId) -> Expr {
        let primitive = primitives::require(primitive, operands.len());
        Expr::Operation(Operator::Primitive(primitive), operands, site)
    }

    /// Moves the expression out, leaving a placeholder.
    pub fn take(&mut self) -> Expr {
        std::mem::replace(self, Expr::UNSPECIFIED)
    }

    /// Whether nothing but its value shows that it ran: it ends, can't fail and changes nothing.
    pub fn is_removable(&self) -> bool {
        match self {
            Expr::Constant(_) | Expr::Local(..) | Expr::Global(..) | Expr::Lambda(_) => true,
            Expr::Operation(operator, operands, _) => {
                operator.is_removable() && operands.iter().all(Expr::is_removable)
            }
            Expr::If(parts) => parts.iter().all(Expr::is_removable),
            Expr::Sequence(parts) => parts.iter().all(Expr::is_removable),
            Expr::Let(bindings, body) => {
                bindings.iter().all(|binding| binding.value.is_removable()) && body.is_removable()
            }
            Expr::Fix(_, body) => body.is_removable(),
            Expr::SetLocal(..)
            | Expr::SetGlobal(..)
            | Expr::Define(..)
            | Expr::Letrec(..)
            | Expr::Call(..) => false,
        }
    }
}

impl Lambda {
    /// Its clause, if it has just one, and that has no rest parameter.
    pub fn only_clause(&self) -> Option<&Clause> {
        match self.clauses.as_slice() {
            [only @ Clause { rest: None, .. }] => Some(only),
            _ => None,
        }
    }

    /// The index of the clause that takes `count` arguments.
    pub fn clause_for(&self, count: usize) -> Option<usize> {
        (self.clauses.iter()).position(|clause| clause.arity().accepts(count))
    }
}

/// How many arguments a clause takes.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Arity {
    pub required: usize,
    pub has_rest: bool,
}

impl Arity {
    pub fn accepts(self, count: usize) -> bool {
        count == self.required || (count > self.required && self.has_rest)
    }
}

impl Clause {
    pub fn arity(&self) -> Arity {
        Arity {
            required: self.parameters.len(),
            has_rest: self.rest.is_some(),
        }
    }

    /// The parameters, the rest parameter last.
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        self.parameters.iter().copied().chain(self.rest)
    }
}

impl Operator {
    pub fn is(&self, wanted: WellKnown) -> bool {
        matches!(self, Operator::Primitive(primitive) if primitive.is(wanted))
    }

    /// Whether it is a primitive that declares the trait.
    pub fn has(&self, wanted: Trait) -> bool {
        matches!(self, Operator::Primitive(primitive) if primitive.has(wanted))
    }

    /// Whether, for any operands, it can't fail and changes nothing.
    pub fn is_removable(&self) -> bool {
        match self {
            Operator::Primitive(primitive) | Operator::Spread(primitive) => {
                let is_checked = primitive
                    .parameters
                    .iter()
                    .any(|p| p.needs_check(Types::all()));
                primitive.effect <= Effect::Allocates && !primitive.may_fail && !is_checked
            }
            Operator::Foreign(foreign) => foreign.is_removable(),
            Operator::RecordNew(_) | Operator::RecordName(_) | Operator::RecordTest(_) => true,
            Operator::CheckDefined(_)
            | Operator::Initialise(_)
            | Operator::RecordGet { .. }
            | Operator::RecordSet { .. } => false,
        }
    }
}
