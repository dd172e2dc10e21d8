//! Computes operations on constants, where the result is sure to be the runtime's.

use std::cmp::Ordering;

use ir::Constant::{self, Boolean, Character, Fixnum, Flonum};
use ir::Expr;

pub fn fold(primitive: &str, operands: &[Expr]) -> Option<Constant> {
    match operands {
        [Expr::Constant(only)] => unary(primitive, only),
        [Expr::Constant(left), Expr::Constant(right)] => binary(primitive, left, right),
        _ => None,
    }
}

fn unary(primitive: &str, operand: &Constant) -> Option<Constant> {
    Some(match (primitive, operand) {
        ("-", Fixnum(value)) => Fixnum(value.checked_neg()?),
        ("-", Flonum(value)) => Flonum(-value),
        ("inexact", &Fixnum(value)) => Flonum(value as f64),
        ("zero?", &Fixnum(value)) => Boolean(value == 0),
        ("char->integer", &Character(value)) => Fixnum(u32::from(value).into()),
        _ => return None,
    })
}

fn binary(primitive: &str, left: &Constant, right: &Constant) -> Option<Constant> {
    match (left, right) {
        (&Fixnum(left), &Fixnum(right)) => match primitive {
            "+" => left.checked_add(right).map(Fixnum),
            "-" => left.checked_sub(right).map(Fixnum),
            "*" => left.checked_mul(right).map(Fixnum),
            "quotient" => left.checked_div(right).map(Fixnum),
            "remainder" => left.checked_rem(right).map(Fixnum),
            "expt" => left.checked_pow(right.try_into().ok()?).map(Fixnum),
            "eq?" | "eqv?" | "equal?" => Some(Boolean(left == right)),
            _ => compare(primitive, left.cmp(&right)),
        },
        (&Flonum(left), &Flonum(right)) => match primitive {
            "+" => Some(Flonum(left + right)),
            "-" => Some(Flonum(left - right)),
            "*" => Some(Flonum(left * right)),
            "/" => Some(Flonum(left / right)),
            _ => compare(primitive, left.partial_cmp(&right)?),
        },
        (Constant::Object(_), _) | (_, Constant::Object(_)) => None,
        _ => matches!(primitive, "eq?" | "eqv?" | "equal?").then(|| Boolean(left == right)),
    }
}

fn compare(primitive: &str, order: Ordering) -> Option<Constant> {
    Some(Boolean(match primitive {
        "=" => order.is_eq(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        _ => return None,
    }))
}
