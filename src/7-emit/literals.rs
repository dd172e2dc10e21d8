//! Lists the constants that a unit's code loads, each once.

use std::sync::Arc;

use indexmap::IndexMap;
use ir::{Constant, Datum, Name, SharedLiterals};
use rustc_hash::FxBuildHasher;

use crate::object::Literal;

#[derive(Default)]
pub struct Literals(IndexMap<Key, Literal, FxBuildHasher>);

/// Tells constants apart as `eq?` does.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Fixnum(i64),
    Flonum(u64),
    Character(char),
    Symbol(Name),
    /// The map holds the literal too, which keeps its address from being used again.
    Object(*const Datum),
}

impl Literals {
    pub fn index(&mut self, constant: &Constant, shared: &SharedLiterals) -> usize {
        let key = match constant {
            Constant::Fixnum(value) => Key::Fixnum(*value),
            Constant::Flonum(value) => Key::Flonum(value.to_bits()),
            Constant::Character(value) => Key::Character(*value),
            Constant::Symbol(name) => Key::Symbol(name.clone()),
            Constant::Object(datum) => Key::Object(Arc::as_ptr(datum)),
            Constant::Unspecified | Constant::Null | Constant::Boolean(_) => {
                unreachable!("the runtime has a field for {constant}")
            }
        };
        let entry = self.0.entry(key);
        let index = entry.index();
        entry.or_insert_with(|| Literal {
            value: constant.clone(),
            identity: shared.identity_of(constant).cloned(),
        });
        index
    }

    pub fn finish(self) -> Vec<Literal> {
        self.0.into_values().collect()
    }
}
