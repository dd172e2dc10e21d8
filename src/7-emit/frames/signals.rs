//! A method with an unboxed result can't return null, so it signals unwinding with a rare number.

use clr::Type;

use crate::il::{Condition, Label, Slot};
use crate::method::MethodWriter;

impl MethodWriter<'_, '_> {
    /// Returns the signal, given a null on the stack.
    pub fn return_unwinding(&mut self, result: Type) {
        if result != Type::Object {
            self.il.discard();
            if result == Type::Int64 {
                self.il.int64(i64::MIN)
            } else {
                self.il.double(f64::NAN)
            };
        }
        self.ret();
    }

    /// Returns a callee's result, which is on the stack, from a method whose own is of type `to`.
    pub fn return_result(&mut self, from: Type, may_be_signal: bool, to: Type) {
        if from == Type::Object && to != from {
            // Only a callee that never returns a value is called so.
            return self.return_unwinding(to);
        }
        if from != to && may_be_signal {
            let (slot, signalled, number) = (
                self.il.new_local(from),
                self.il.new_label(),
                self.il.new_label(),
            );
            self.store(slot);
            self.branch_on_signal(slot, from, signalled);
            self.il.place(number);
            self.il.load(slot);
            self.box_value(from);
            self.ret();
            self.il.place(signalled);
            self.call_runtime("Unwinding", "IsActive");
            self.il.branch(Condition::False, number);
            self.il.null();
        } else if from != to {
            self.box_value(from);
        }
        self.ret();
    }

    pub fn branch_on_signal(&mut self, slot: Slot, result: Type, label: Label) {
        self.il.load(slot);
        if result == Type::Int64 {
            self.il.int64(i64::MIN);
            self.il.branch(Condition::Equal, label);
        } else {
            self.il.load(slot);
            self.il.branch(Condition::NotEqual, label);
        }
    }
}
