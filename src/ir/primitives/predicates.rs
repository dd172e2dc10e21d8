//! What the type predicates say about their argument.

use crate::Types;

#[derive(Clone, Copy, Debug)]
pub struct Predicate {
    /// It is true of every value of these types.
    pub always: Types,
    /// It is false of every value that has none of these.
    pub possibly: Types,
}

impl Predicate {
    pub(super) fn named(name: &str) -> Option<Predicate> {
        let exactly = |types| (types, types);
        let (always, possibly) = match name {
            "not" => exactly(Types::FALSE),
            "boolean?" => exactly(Types::BOOLEAN),
            "null?" => exactly(Types::NULL),
            "pair?" => exactly(Types::PAIR),
            "symbol?" => exactly(Types::SYMBOL),
            "char?" => exactly(Types::CHARACTER),
            "string?" => exactly(Types::STRING),
            "vector?" => exactly(Types::VECTOR),
            "bytevector?" => exactly(Types::BYTEVECTOR),
            "procedure?" => exactly(Types::PROCEDURE),
            "%fixnum?" | "%plain-fixnum?" => exactly(Types::FIXNUM),
            "%flonum?" | "%plain-flonum?" => exactly(Types::FLONUM),
            "number?" | "complex?" => exactly(Types::NUMBER),
            "real?" => (Types::FIXNUM | Types::FLONUM, Types::NUMBER),
            "integer?" | "rational?" => (Types::FIXNUM, Types::NUMBER),
            "exact-integer?" => (Types::FIXNUM, Types::FIXNUM | Types::OTHER_NUMBER),
            "list?" => (Types::NULL, Types::LIST),
            _ => return None,
        };
        Some(Predicate { always, possibly })
    }

    /// The result for any value of these types, if they all give the same.
    pub fn decide(self, argument: Types) -> Option<bool> {
        if self.always.contains(argument) {
            Some(true)
        } else {
            (!self.possibly.intersects(argument)).then_some(false)
        }
    }
}
