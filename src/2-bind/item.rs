//! A definition or an expression, between the two passes over its body.

use ir::{Expr, Name, VariableId};
use parse::Syntax;

use super::environment::{GlobalSlot, Meaning, SpliceId};

/// What the first pass leaves for the second: a value, and the variable that it defines, if any.
#[derive(Clone)]
pub struct Item {
    pub target: Option<Target>,
    pub value: Value,
    /// The innermost one that it was found in.
    pub splice: Option<SpliceId>,
}

#[derive(Clone, Copy)]
pub enum Target {
    Local(VariableId),
    Global(GlobalSlot),
}

#[derive(Clone)]
pub enum Value {
    Expression(Syntax, Option<Name>),
    /// A whole `(define (name . formals) body ...)`.
    Procedure(Syntax),
    /// A vector of the values of an expression, as the formals take them.
    Values {
        formals: Syntax,
        expression: Syntax,
    },
    /// The unit's `define-clr-class` of this number.
    Class(usize),
    Ready(Expr),
}

impl Target {
    pub fn meaning(self) -> Meaning {
        match self {
            Target::Local(variable) => Meaning::Local(variable),
            Target::Global(slot) => Meaning::Global(slot),
        }
    }
}

impl Item {
    pub fn definition(target: Target, value: Value) -> Item {
        Item {
            target: Some(target),
            value,
            splice: None,
        }
    }

    pub fn expression(value: Value) -> Item {
        Item {
            target: None,
            value,
            splice: None,
        }
    }
}
