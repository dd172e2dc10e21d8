//! Counts how each variable is used.

use index_vec::{IndexVec, index_vec};
use ir::primitives::Trait;
use ir::{Expr, Operator, Program, Storage, VariableId};

/// `references` may be too high but never too low.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub references: u32,
    /// The references that are calls of it.
    pub calls: u32,
    /// The references that only read a part of it or test its type.
    pub projections: u32,
}

impl Uses {
    /// For a variable that nothing has counted.
    const UNKNOWN: Uses = Uses {
        references: u32::MAX / 2,
        calls: 0,
        projections: 0,
    };

    pub fn is_only_called(self) -> bool {
        self.references == self.calls
    }

    pub fn is_only_projected(self) -> bool {
        self.references == self.projections
    }
}

pub struct Census(IndexVec<VariableId, Uses>);

impl Census {
    pub fn of(program: &Program) -> Census {
        let mut census = Census(index_vec![Uses::default(); program.module.variables.len()]);
        program.roots().for_each(|root| census.count(root));
        for global in program.exposed() {
            if let Storage::Procedure(variable) = program.storage[global] {
                census.set(variable, Uses::UNKNOWN);
            }
        }
        census
    }

    pub fn get(&self, variable: VariableId) -> Uses {
        self.0.get(variable).copied().unwrap_or(Uses::UNKNOWN)
    }

    pub fn set(&mut self, variable: VariableId, uses: Uses) {
        *self.entry(variable) = uses;
    }

    /// Adds the references in `code`.
    pub fn count(&mut self, code: &Expr) {
        code.walk(&mut |expr| match expr {
            Expr::Local(variable, _) => self.entry(*variable).references += 1,
            Expr::Call(callee, ..) => {
                if let Expr::Local(variable, _) = **callee {
                    self.entry(variable).calls += 1;
                }
            }
            Expr::Operation(operator, operands, _) if is_projection(operator) => {
                if let Expr::Local(variable, _) = operands[0] {
                    self.entry(variable).projections += 1;
                }
            }
            _ => {}
        });
    }

    /// Records that one reference to `variable` has become all of `uses`.
    pub fn replace_reference(&mut self, variable: VariableId, uses: Uses) {
        let own = self.entry(variable);
        own.references = (own.references + uses.references)
            .saturating_sub(1)
            .min(Uses::UNKNOWN.references);
        own.calls = own.calls.saturating_add(uses.calls);
        own.projections = own.projections.saturating_add(uses.projections);
    }

    /// Records that `variable` is about to be used in ways that can't be counted.
    pub fn lose_count(&mut self, variable: VariableId) {
        self.set(variable, Uses::UNKNOWN);
    }

    fn entry(&mut self, variable: VariableId) -> &mut Uses {
        if variable.index() >= self.0.len() {
            self.0.resize(variable.index() + 1, Uses::UNKNOWN);
        }
        &mut self.0[variable]
    }
}

pub fn is_projection(operator: &Operator) -> bool {
    match operator {
        Operator::Primitive(primitive) => {
            primitive.predicate.is_some() || primitive.has(Trait::Projects)
        }
        Operator::RecordTest(_) | Operator::RecordGet { .. } => true,
        _ => false,
    }
}
