//! The table of all primitives, and the ways to look one up.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::LazyLock;

use clr::Type;
use index_vec::IndexVec;

use super::declarations::{annotated, declared, name_in, undeclared};
use super::primitive::{Parameter, Primitive, PrimitiveId};
use super::properties::Arguments;
use super::well_known::WellKnown;
use crate::{LibraryName, Types};

pub static TABLE: LazyLock<Table> = LazyLock::new(Table::read);

pub struct Table {
    pub primitives: IndexVec<PrimitiveId, Primitive>,
    pub by_name: BTreeMap<&'static str, Vec<PrimitiveId>>,
    pub library_name: LibraryName,
}

impl Deref for PrimitiveId {
    type Target = Primitive;

    fn deref(&self) -> &Primitive {
        &TABLE.primitives[*self]
    }
}

/// `(feersum primitives)`, which exports every primitive.
pub fn library_name() -> LibraryName {
    TABLE.library_name.clone()
}

/// The method of the primitive `name` that takes `count` arguments.
pub fn find(name: &str, count: usize) -> Option<PrimitiveId> {
    methods(name)
        .iter()
        .copied()
        .find(|primitive| primitive.takes(count))
}

/// As [`find`], for a primitive that the compiler relies on.
pub fn require(primitive: WellKnown, count: usize) -> PrimitiveId {
    let name = primitive.name();
    find(name, count).unwrap_or_else(|| panic!("the runtime has no {name} of {count} arguments"))
}

/// What the primitive `name` accepts for each of `count` arguments, or `None` if it can't
/// take that many.
pub fn argument_types(name: &str, count: usize) -> Option<Vec<Types>> {
    let primitive = find(name, count)?;
    let further = match primitive.arguments {
        Arguments::Fold | Arguments::Chain => primitive.parameters[1].accepts,
        Arguments::Fixed | Arguments::Rest => Types::all(),
    };
    let accepted = |index| {
        primitive
            .parameters
            .get(index)
            .map_or(further, |p: &Parameter| p.accepts)
    };
    Some((0..count).map(accepted).collect())
}

/// The least number of arguments that the primitive `name` takes, and the most if it has one.
pub fn arity(name: &str) -> (usize, Option<usize>) {
    let counts = || {
        methods(name)
            .iter()
            .map(|primitive| primitive.parameters.len())
    };
    let is_bounded = methods(name)
        .iter()
        .all(|method| method.arguments == Arguments::Fixed);
    (
        counts().min().unwrap_or(0),
        counts().max().filter(|_| is_bounded),
    )
}

/// The methods of the primitive `name`, those for one exact count first.
fn methods(name: &str) -> &'static [PrimitiveId] {
    TABLE.by_name.get(name).map_or(&[], Vec::as_slice)
}

impl Table {
    fn read() -> Table {
        let mut table = Table {
            primitives: IndexVec::new(),
            by_name: BTreeMap::new(),
            library_name: LibraryName::new(["feersum", "primitives"]),
        };
        for (method, declaration) in annotated("PrimitiveAttribute") {
            let id = table.primitives.push(declared(method, declaration));
            table
                .by_name
                .entry(name_in(declaration))
                .or_default()
                .push(id);
        }
        for methods in table.by_name.values_mut() {
            methods.sort_by_key(|&id| table.primitives[id].arguments != Arguments::Fixed);
        }
        for (method, declaration) in annotated("VariantAttribute") {
            table.add_variant(name_in(declaration), method, declaration.text("guard"));
        }
        for (method, declaration) in annotated("WaitingFormAttribute") {
            table.add_waiting_form(name_in(declaration), method);
        }
        table
    }

    /// The method of the primitive `name` for which `own` is declared to stand.
    fn general(&self, name: &str, own: &Primitive) -> PrimitiveId {
        let same_count =
            |&&id: &&PrimitiveId| self.primitives[id].parameters.len() == own.parameters.len();
        let methods = self.by_name.get(name);
        let general = methods.and_then(|methods| methods.iter().find(same_count));
        *general.unwrap_or_else(|| panic!("{} stands for no primitive", own.method.name))
    }

    /// Each of the method's names gets a form of its own, so that errors keep that name.
    fn add_waiting_form(&mut self, name: &str, method: &'static clr::Method) {
        let own = undeclared(method);
        let blocking = self.primitives[self.general(name, &own)].method;
        for id in self.primitives.indices() {
            if std::ptr::eq(self.primitives[id].method, blocking) {
                let form = self.primitives.push(Primitive {
                    method,
                    result: own.result,
                    is_control: true,
                    is_waiting_form: true,
                    ..self.primitives[id].clone()
                });
                self.primitives[id].waiting_form = Some(form);
            }
        }
    }

    fn add_variant(
        &mut self,
        name: &'static str,
        method: &'static clr::Method,
        guard: Option<&str>,
    ) {
        let own = undeclared(method);
        let general = self.general(name, &own);
        let guard = guard.map(|guard| {
            let test = clr::runtime().method(method.class, guard);
            self.primitives.push(undeclared(test))
        });
        // A variant means what its primitive means.
        let variant = self.primitives.push(Primitive {
            method,
            arguments: Arguments::Fixed,
            parameters: own.parameters,
            result: own.result,
            may_fail: own.may_fail,
            is_control: own.is_control,
            instruction: own.instruction,
            variants: Vec::new(),
            guard,
            ..self.primitives[general].clone()
        });
        let mut variants = std::mem::take(&mut self.primitives[general].variants);
        variants.push(variant);
        let is_object = |parameter: &&Parameter| parameter.clr_type == Type::Object;
        variants.sort_by_key(|&variant| {
            self.primitives[variant]
                .parameters
                .iter()
                .filter(is_object)
                .count()
        });
        self.primitives[general].variants = variants;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runtime_has_each_well_known_primitive() {
        for primitive in WellKnown::ALL {
            assert!(!methods(primitive.name()).is_empty(), "{primitive:?}");
        }
    }
}
