//! Turns a call of a primitive by name into operations.

use super::{Arguments, PrimitiveId, find};
use crate::{Binding, Constant, Expr, Module, Operator, SiteId};

/// Past this many arguments, a fold or a chain is left to its first-class procedure's loop.
const MOST_UNROLLED: usize = 32;

/// The operations that do what calling `name` does. Takes the arguments unless it gives `None`.
pub fn call(
    module: &mut Module,
    name: &str,
    arguments: &mut Vec<Expr>,
    site: SiteId,
) -> Option<Expr> {
    let primitive = find(name, arguments.len())?;
    let repeats = matches!(primitive.arguments, Arguments::Fold | Arguments::Chain);
    if !repeats || arguments.len() == 2 {
        return Some(Expr::Operation(
            Operator::Primitive(primitive),
            std::mem::take(arguments),
            site,
        ));
    }
    (arguments.len() <= MOST_UNROLLED)
        .then(|| unroll(module, primitive, std::mem::take(arguments), site))
}

fn unroll(module: &mut Module, primitive: PrimitiveId, arguments: Vec<Expr>, site: SiteId) -> Expr {
    let bind = |value| Binding {
        variable: module.temporary(),
        value,
    };
    let bindings: Vec<_> = arguments.into_iter().map(bind).collect();
    let argument = |index: usize| Expr::Local(bindings[index].variable, site);
    let apply =
        |left, right| Expr::Operation(Operator::Primitive(primitive), vec![left, right], site);
    let body = if primitive.arguments == Arguments::Fold {
        (1..bindings.len()).map(argument).fold(argument(0), apply)
    } else {
        let last = bindings.len() - 1;
        let compare = |index| apply(argument(index - 1), argument(index));
        (1..last).rfold(compare(last), |later, index| {
            Expr::If(Box::new([
                compare(index),
                later,
                Expr::Constant(Constant::Boolean(false)),
            ]))
        })
    };
    Expr::Let(bindings, Box::new(body))
}
