//! The linked form of the tree.

use std::collections::BTreeMap;

use index_vec::IndexVec;

use super::{Binding, Clause, Exposure, Expr, GlobalId, Lambda, Module, Sharing, VariableId};

/// All the code of one compilation unit.
///
/// Linking leaves no `Letrec`, no `SetLocal` and no assigned variable, and every read or assignment
/// of a global that might come before its definition follows a `CheckDefined`.
#[derive(Debug, Default)]
pub struct Program {
    pub module: Module,
    /// Whether lowering gives each variable a local, and each use of one a statement, for a debugger.
    pub keeps_variables: bool,
    /// Whether it has one thread, and no value can come from .NET, so that there are no typed numbers.
    pub is_only_scheme: bool,
    /// Whether it is run to be prepacked, which reads its cells and vectors in their plain forms.
    pub is_rehearsal: bool,
    pub storage: IndexVec<GlobalId, Storage>,
    /// The top-level procedures that are never redefined, in scope everywhere.
    pub procedures: Vec<Binding<Lambda>>,
    pub sharing: Sharing,
    /// In shared evaluated code, the variable that tells one call of the entry from another.
    pub run: Option<VariableId>,
}

/// Where a global's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// In a field that one definition sets.
    Constant,
    /// In a field that may be set again.
    Variable,
    /// In one of [`Program::procedures`]. Code refers to that variable instead.
    Procedure(VariableId),
    /// In another unit of this assembly, where it is a `Procedure` or else in a field.
    Sibling { is_procedure: bool },
    /// In another assembly.
    External,
}

impl Storage {
    /// Whether this unit defines the global.
    pub fn is_own(self) -> bool {
        !matches!(self, Storage::Sibling { .. } | Storage::External)
    }
}

impl Program {
    /// Every outermost expression: the procedures' bodies, then the top-level forms.
    pub fn roots(&self) -> impl Iterator<Item = &Expr> {
        let clauses = self
            .procedures
            .iter()
            .flat_map(|procedure| &procedure.value.clauses);
        let forms = self.module.bodies.iter().flat_map(|body| &body.forms);
        clauses.map(|clause| &clause.body).chain(forms)
    }

    /// Whether cells and vectors may be packed. They aren't safe for threads, and .NET doesn't know them.
    pub fn allows_packing(&self) -> bool {
        self.is_only_scheme && !self.is_rehearsal
    }

    /// The [only clause](Lambda::only_clause) of each procedure in a group, at any depth, that has one.
    pub fn simple_procedures(&self) -> BTreeMap<VariableId, &Clause> {
        let mut members: Vec<_> = self.procedures.iter().collect();
        for root in self.roots() {
            root.walk(&mut |expr| {
                if let Expr::Fix(group, _) = expr {
                    members.extend(group);
                }
            });
        }
        let members = members.into_iter();
        members
            .filter_map(|it| Some((it.variable, it.value.only_clause()?)))
            .collect()
    }

    /// Calls `change` on every outermost expression, lending it the module's tables.
    pub fn change_roots(&mut self, mut change: impl FnMut(&mut Module, &mut Expr)) {
        for clause in self
            .procedures
            .iter_mut()
            .flat_map(|procedure| &mut procedure.value.clauses)
        {
            change(&mut self.module, &mut clause.body);
        }
        self.change_forms(change);
    }

    /// Changes every named procedure, those inside another first.
    pub fn change_procedures(&mut self, mut change: impl FnMut(&mut Module, &mut Binding<Lambda>)) {
        self.change_roots(|module, root| {
            root.rewrite(&mut |expr| {
                if let Expr::Fix(group, _) = expr {
                    group.iter_mut().for_each(|member| change(module, member));
                }
            });
        });
        for procedure in &mut self.procedures {
            change(&mut self.module, procedure);
        }
    }

    /// As [`Program::change_roots`], for the top-level forms alone.
    pub fn change_forms(&mut self, mut change: impl FnMut(&mut Module, &mut Expr)) {
        let mut bodies = std::mem::take(&mut self.module.bodies);
        for form in bodies.iter_mut().flat_map(|body| &mut body.forms) {
            change(&mut self.module, form);
        }
        self.module.bodies = bodies;
    }

    /// The globals of this unit that other units or assemblies can use.
    pub fn exposed(&self) -> impl Iterator<Item = GlobalId> {
        self.module.globals.indices().filter(|&global| {
            self.module.globals[global].exposure != Exposure::Private
                && self.storage[global].is_own()
        })
    }
}
