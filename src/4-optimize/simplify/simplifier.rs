//! What the simplifier knows so far. The other files of this folder add its methods.

use ir::{Expr, GlobalId, Lambda, Module, Operator, Storage, Types, VariableId, primitives};
use rustc_hash::{FxHashMap, FxHashSet};

use super::literals::Literals;
use crate::census::Census;
use crate::sizes::LARGEST_HOST;

pub struct Simplifier<'a> {
    pub module: &'a mut Module,
    pub storage: &'a [Storage],
    pub census: Census,
    pub literals: Literals,
    /// The variables and globals that stand for an atom.
    pub copies: FxHashMap<VariableId, Expr>,
    pub constants: FxHashMap<GlobalId, Expr>,
    pub procedures: FxHashMap<VariableId, Procedure>,
    /// The variables that hold a pair, record or multiple values whose parts are these atoms for good.
    pub aggregates: FxHashMap<VariableId, (Operator, Vec<Expr>)>,
    pub top_level: FxHashSet<VariableId>,
    pub host: Host,
}

pub enum Procedure {
    Waiting(Lambda),
    InProgress,
    Simplified(Lambda),
    /// Its code replaced its only call.
    Moved,
}

/// The procedure that code is being inlined into.
#[derive(Clone, Copy)]
pub struct Host {
    pub size: usize,
    pub depth: usize,
}

impl Host {
    /// Top-level forms run once, so they have no room.
    pub const TOP_LEVEL: Host = Host {
        size: LARGEST_HOST,
        depth: 0,
    };
}

impl Simplifier<'_> {
    pub(super) fn note_definition(&mut self, form: &Expr) {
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
    pub(super) fn is_atom(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Constant(_) | Expr::Local(..)) || self.primitive_name(expr).is_some()
    }

    pub(super) fn primitive_name(&self, expr: &Expr) -> Option<&str> {
        let Expr::Global(global, _) = expr else {
            return None;
        };
        let global = &self.module.globals[*global];
        (global.library == primitives::library_name()).then_some(&*global.name)
    }

    /// The types that a simplified expression plainly has.
    pub(super) fn types_of(&self, expr: &Expr) -> Types {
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
