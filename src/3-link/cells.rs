//! Puts each assigned local variable in a cell on the heap.
//!
//! Closures and saved frames copy variables, so a variable that changes has to be a location
//! that the copies share. Afterwards no pass needs to think about assignment.

use ir::primitives::WellKnown;
use ir::{Binding, Clause, Constant, Expr, Lambda, Module, Name, Site, SiteId, VariableId};

pub fn introduce_cells(module: &mut Module, root: &mut Expr) {
    let mut converter = Converter {
        module,
        nowhere: None,
    };
    converter.convert(root);
}

/// What to bind a variable to, so that it has no value until it is assigned.
pub fn no_value(site: SiteId) -> Expr {
    Expr::primitive(WellKnown::EmptyCell, Vec::new(), site)
}

/// Fails, naming `name`, while `variable` has no value.
pub fn check(variable: VariableId, name: Name, site: SiteId) -> Expr {
    let name = Expr::Constant(Constant::Symbol(name));
    Expr::primitive(
        WellKnown::CheckedCellRef,
        vec![Expr::Local(variable, site), name],
        site,
    )
}

fn is_operation(expr: &Expr, primitive: WellKnown) -> bool {
    matches!(expr, Expr::Operation(operator, ..) if operator.is(primitive))
}

struct Converter<'a> {
    module: &'a mut Module,
    nowhere: Option<SiteId>,
}

impl Converter<'_> {
    fn convert(&mut self, expr: &mut Expr) {
        // A check takes the cell itself.
        if !is_operation(expr, WellKnown::CheckedCellRef) {
            expr.for_each_child_mut(|child| self.convert(child));
        }
        match expr {
            &mut Expr::Local(variable, site) if self.module.variables[variable].assigned => {
                *expr = Expr::primitive(WellKnown::CellRef, vec![expr.take()], site);
            }
            Expr::SetLocal(variable, value, _) => {
                let site = self.nowhere();
                *expr = Expr::primitive(
                    WellKnown::CellSet,
                    vec![Expr::Local(*variable, site), value.take()],
                    site,
                );
            }
            Expr::Let(bindings, _) => {
                for Binding { variable, value } in bindings {
                    if self.module.variables[*variable].assigned
                        && !is_operation(value, WellKnown::EmptyCell)
                    {
                        *value =
                            Expr::primitive(WellKnown::Cell, vec![value.take()], self.nowhere());
                    }
                }
            }
            Expr::Lambda(lambda) => self.convert_parameters(lambda),
            Expr::Fix(bindings, _) => bindings
                .iter_mut()
                .for_each(|binding| self.convert_parameters(&mut binding.value)),
            _ => {}
        }
    }

    fn convert_parameters(&mut self, lambda: &mut Lambda) {
        for Clause {
            parameters,
            rest,
            body,
        } in &mut lambda.clauses
        {
            let mut cells = Vec::new();
            for parameter in parameters.iter_mut().chain(rest) {
                if self.module.variables[*parameter].assigned {
                    let variable = std::mem::replace(parameter, self.module.duplicate(*parameter));
                    let value = Expr::primitive(
                        WellKnown::Cell,
                        vec![Expr::Local(*parameter, lambda.site)],
                        lambda.site,
                    );
                    cells.push(Binding { variable, value });
                }
            }
            if !cells.is_empty() {
                *body = Expr::Let(cells, Box::new(body.take()));
            }
        }
    }

    /// A site for operations that can't fail.
    fn nowhere(&mut self) -> SiteId {
        *self
            .nowhere
            .get_or_insert_with(|| self.module.sites.push(Site::nowhere()))
    }
}
