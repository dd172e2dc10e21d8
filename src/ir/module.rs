//! A module and the tables that its expressions index.

use std::sync::{Arc, LazyLock};

use clr::foreign::Definition;
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

use super::{
    Class, ClassKind, Expr, Foreign, GlobalId, LibraryName, Name, Operator, RecordHome, RecordId,
    RecordType, Site, SiteId, TypedExport, VariableId,
};

/// The code of one library or program after binding, and of a whole assembly after linking.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Module {
    /// Every global that the code defines or mentions, once each.
    pub globals: IndexVec<GlobalId, Global>,
    pub variables: IndexVec<VariableId, Variable>,
    pub records: IndexVec<RecordId, RecordType>,
    #[serde(with = "super::site::table")]
    pub sites: IndexVec<SiteId, Site>,
    /// One after binding. After linking, one for each library, in the order that they run.
    pub bodies: Vec<Body>,
    /// Only facades use them, so linking leaves them behind.
    pub typed_exports: Vec<TypedExport>,
}

/// The top level of a library or program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Body {
    pub library: LibraryName,
    /// The libraries that it imports, in source order.
    pub imports: Vec<LibraryName>,
    /// Its exported variables, re-exports included, by their outside names.
    pub exports: Vec<(Name, GlobalId)>,
    /// Only these may be [`Expr::Define`].
    pub forms: Vec<Expr>,
}

/// A top-level variable. Its library and name identify it across modules and assemblies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Global {
    pub library: LibraryName,
    /// Unique in the library: a name that a macro introduced has a suffix.
    pub name: Name,
    /// Without that suffix, for messages. Only the module that defines the global knows it.
    pub written_name: Name,
    /// Meaningful only in the module that defines the global.
    pub exposure: Exposure,
}

/// What code outside a library can do with one of its globals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Exposure {
    Private,
    /// It is exported.
    Readable,
    /// An exported macro can reach it, and so might expand into an assignment.
    Writable,
}

/// A local variable. Exactly one form binds each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub name: Name,
    /// Whether it is the target of an [`Expr::SetLocal`].
    pub assigned: bool,
    /// For a variable of an [`Expr::Letrec`], whether its location must exist before any of the
    /// values is evaluated, because a continuation could tell.
    pub is_located_first: bool,
}

impl Module {
    /// A new variable that the source doesn't name.
    pub fn temporary(&mut self) -> VariableId {
        static NAME: LazyLock<Name> = LazyLock::new(|| Name::from(Variable::TEMPORARY));
        self.variables.push(Variable::named(NAME.clone()))
    }

    /// A new variable with the name of `original`, and never assigned.
    pub fn duplicate(&mut self, original: VariableId) -> VariableId {
        let name = self.variables[original].name.clone();
        self.variables.push(Variable::named(name))
    }

    /// That of a record type of a module that is not yet linked, whether or not it has been given it.
    pub fn home_of(&self, record: RecordId) -> RecordHome {
        (self.records[record].home.clone()).unwrap_or_else(|| RecordHome {
            library: self.bodies[0].library.clone(),
            index: record.index(),
        })
    }

    /// Lets code that is compiled apart from the module's refer to its record types.
    pub fn give_records_homes(&mut self) {
        for record in self.records.indices() {
            self.records[record].home = Some(self.home_of(record));
        }
    }

    /// Whether it holds anything that reaches .NET without the runtime's check of what the host has
    /// exposed, so that an engine may run it only with the permission Clr.
    pub fn needs_clr(&self) -> bool {
        self.has(|it| matches!(it, Expr::Operation(Operator::Foreign(it), ..) if it.is_unchecked()))
    }

    /// Whether any expression in its bodies, however deep, passes the test.
    pub fn has(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut is_found = false;
        for form in self.bodies.iter().flat_map(|body| &body.forms) {
            form.walk(&mut |expr| is_found |= test(expr));
        }
        is_found
    }

    /// The named .NET classes that it declares.
    pub fn classes(&self) -> impl Iterator<Item = &Definition> {
        self.declarations().map(|(definition, _)| &**definition)
    }

    /// Those of them that other assemblies can use.
    pub fn public_classes(&self) -> impl Iterator<Item = (&Arc<Definition>, &Class)> {
        let is_public = |class: &Class| {
            matches!(
                class.kind,
                ClassKind::Named {
                    is_public: true,
                    ..
                }
            )
        };
        self.declarations()
            .filter(move |(_, class)| is_public(class))
    }

    fn declarations(&self) -> impl Iterator<Item = (&Arc<Definition>, &Class)> {
        let forms = self.bodies.iter().flat_map(|body| &body.forms);
        forms.filter_map(|form| {
            if let Expr::Operation(Operator::Foreign(foreign), ..) = form
                && let Foreign::Declare(class) = &**foreign
                && let ClassKind::Named { definition, .. } = &class.kind
            {
                return Some((definition, class));
            }
            None
        })
    }

    /// The type, and then each of its ancestors.
    pub fn lineage(&self, record: RecordId) -> impl Iterator<Item = RecordId> {
        std::iter::successors(Some(record), |&it| self.records[it].parent)
    }

    /// Whether every instance of `record` is one of `ancestor`.
    pub fn extends(&self, record: RecordId, ancestor: RecordId) -> bool {
        self.lineage(record).any(|it| it == ancestor)
    }

    /// The field that each operand of a [`Operator::RecordNew`] goes in, and the type that declares it.
    pub fn all_fields(&self, record: RecordId) -> Vec<(RecordId, u32)> {
        let own = |it: RecordId| (0..self.records[it].fields.len() as u32).map(move |n| (it, n));
        let mut fields: Vec<_> = self.lineage(record).flat_map(|it| own(it).rev()).collect();
        fields.reverse();
        fields
    }

    /// One item of [`Module::all_fields`].
    pub fn field_at(&self, record: RecordId, index: usize) -> (RecordId, u32) {
        let count = |it: RecordId| self.records[it].fields.len();
        let mut start: usize = self.lineage(record).map(count).sum();
        let owner = self.lineage(record).find(|&it| {
            start -= count(it);
            start <= index
        });
        (owner.unwrap_or(record), (index - start) as u32)
    }
}

impl Global {
    pub fn new(library: LibraryName, name: Name, exposure: Exposure) -> Global {
        Global {
            library,
            written_name: name.clone(),
            name,
            exposure,
        }
    }
}

impl Variable {
    /// No identifier has this name unless it is written between bars.
    const TEMPORARY: &str = "#";

    pub fn named(name: Name) -> Variable {
        Variable {
            name,
            assigned: false,
            is_located_first: false,
        }
    }

    pub fn is_temporary(&self) -> bool {
        *self.name == *Self::TEMPORARY
    }
}
