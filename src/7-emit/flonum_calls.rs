//! Both sides of a call through a flonum entry, which the specialiser's `flonum_calls.rs` explains.
//!
//! Each argument is an object and a `double`, which is the value if the object is null. The result is
//! a `double`, unless the callee puts another in the slot that it is given.

use clr::Type;
use lower::{Call, FunctionId, Operand, ProcedureId, Representation};

use crate::emitter::Emitter;
use crate::il::{Condition, Slot};
use crate::method::MethodWriter;
use crate::writer::{FunctionWriter, clr_type};

fn entry_name(count: usize) -> String {
    format!("CallWithFlonums{count}")
}

impl FunctionWriter<'_, '_, '_> {
    /// Leaves an object on the stack: the result, null, or the mark of an unboxed result.
    pub fn call_flonum_entry(&mut self, call: &Call) -> Type {
        let ([slot, number], arguments) = (self.result_slots(), &call.operands[1..]);
        self.load_callee(call);
        arguments.iter().for_each(|it| self.load_as_parts(it));
        self.method.load_runtime_field("FlonumCalls", "Unboxed");
        self.method.store(slot);
        self.method.il.address_of_local(slot, Type::ObjectSlot);
        self.load_budget();
        let entry = self
            .method
            .runtime_method("Procedure", &entry_name(arguments.len()));
        self.method
            .il
            .call_virtual(&self.method.emitter.metadata, entry);
        self.method.store(number);
        self.method.il.load(slot)
    }

    /// Where the latest such call left its object and its `double`.
    pub fn result_slots(&mut self) -> [Slot; 2] {
        let new = || [Type::Object, Type::Double].map(|it| self.method.il.new_local(it));
        *self.result_slots.get_or_insert_with(new)
    }

    fn load_as_parts(&mut self, argument: &Operand) {
        let loaded = self.load_nearest(argument, Type::Double);
        if loaded == Type::Double {
            let held = self.scratch(loaded);
            self.method.store(held);
            self.method.il.null();
            self.method.il.load(held);
        } else {
            self.method.box_value(loaded);
            self.method.il.double(0.0);
        }
    }
}

impl Emitter<'_> {
    pub fn emit_flonum_entry(&mut self, procedure: ProcedureId, function: FunctionId) {
        let source = &self.code.functions[function];
        let forms = source
            .parameters()
            .map(|it| source.locals[it].representation);
        let (forms, count): (Vec<_>, _) = (forms.collect(), source.parameter_count as u16);
        let [slot, budget] = [1, 2].map(|it| Slot::Argument(2 * count + it));
        let method = self.override_entry(procedure, &entry_name(forms.len()));
        self.emit_method(method, |method| {
            let otherwise = method.il.new_label();
            for (index, _) in (0..)
                .zip(&forms)
                .filter(|it| *it.1 == Representation::Double)
            {
                method.il.load(Slot::Argument(2 * index + 1));
                method.call_runtime("FlonumCalls", "IsFlonum");
                method.il.branch(Condition::False, otherwise);
            }
            for (index, &form) in (0..).zip(&forms) {
                method.il.load(Slot::Argument(2 * index + 1));
                method.il.load(Slot::Argument(2 * index + 2));
                match form {
                    Representation::Double => method.call_runtime("FlonumCalls", "Flonum"),
                    _ => method.call_runtime("FlonumFields", "Join"),
                };
            }
            method.call_function(function, Some(budget));
            method.give_result(clr_type(source.result), source.unwinds, slot);
            method.il.place(otherwise);
            method.leave_to_procedure(&entry_name(forms.len()), count);
        });
    }
}

impl MethodWriter<'_, '_> {
    fn give_result(&mut self, from: Type, may_be_signal: bool, slot: Slot) {
        if may_be_signal && from != Type::Object {
            self.il.load(slot);
            let way = if from == Type::Double {
                "GiveFlonum"
            } else {
                "GiveFixnum"
            };
            self.call_runtime("FlonumCalls", way);
        } else if from != Type::Double {
            self.box_value(from);
            self.il.load(slot);
            self.call_runtime("FlonumCalls", "Give");
        }
        self.ret();
    }

    /// Passes the call to the base class, which boxes its arguments.
    pub fn leave_to_procedure(&mut self, entry: &str, count: u16) {
        (0..2 * count + 3).for_each(|it| _ = self.il.load(Slot::Argument(it)));
        self.call_runtime("Procedure", entry);
        self.ret();
    }
}
