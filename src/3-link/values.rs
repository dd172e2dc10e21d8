//! Receives multiple values in place, where the producer and the consumer are written in the call.

use ir::primitives::WellKnown;
use ir::{Binding, Clause, Constant, Expr, Module};

/// Rewrites `(call-with-values (lambda () e) (lambda (x ...) body))` as bindings of `e`'s parts.
pub fn receive_values_in_place(module: &mut Module, root: &mut Expr) {
    root.rewrite(&mut |expr| {
        let Expr::Operation(operator, operands, site) = expr else {
            return;
        };
        let (true, [Expr::Lambda(producer), Expr::Lambda(consumer)]) = (
            operator.is(WellKnown::CallWithValues),
            operands.as_mut_slice(),
        ) else {
            return;
        };
        let ([producer @ Clause { rest: None, .. }], [consumer @ Clause { rest: None, .. }]) = (
            producer.clauses.as_mut_slice(),
            consumer.clauses.as_mut_slice(),
        ) else {
            return;
        };
        if !producer.parameters.is_empty() {
            return;
        }
        let (values, site, count) = (module.temporary(), *site, consumer.parameters.len());
        let with_number = |primitive, number: usize| {
            Expr::primitive(
                primitive,
                vec![
                    Expr::Local(values, site),
                    Expr::Constant(Constant::Fixnum(number as i64)),
                ],
                site,
            )
        };
        let mut bindings = vec![
            Binding {
                variable: values,
                value: producer.body.take(),
            },
            Binding {
                variable: module.temporary(),
                value: with_number(WellKnown::ExpectValues, count),
            },
        ];
        for (index, &variable) in consumer.parameters.iter().enumerate() {
            let value = if count == 1 {
                Expr::Local(values, site)
            } else {
                with_number(WellKnown::ValuesRef, index)
            };
            bindings.push(Binding { variable, value });
        }
        *expr = Expr::Let(bindings, Box::new(consumer.body.take()));
    });
}
