//! A procedure's number entry, which the specialiser's `number_entries.rs` explains.
//!
//! Each argument is an object and a `long`, which holds the bits of the value if the object is a mark.

use clr::Type;
use lower::{Function, FunctionId, Local, Operand, ProcedureId, Representation};

use crate::emitter::Emitter;
use crate::il::{Condition, Slot};
use crate::method::MethodWriter;
use crate::writer::FunctionWriter;

const CONVENTION: &str = "NumberCalls";

impl Emitter<'_> {
    pub fn emit_number_entry(&mut self, id: ProcedureId) {
        let (code, procedure) = (self.code, &self.code.procedures[id]);
        let count = procedure.entries[0].required as u16;
        self.emit_versions(id, "CallWithNumbers", &procedure.number_versions, count);
        let mut formulas = procedure.number_versions.clone();
        formulas.retain(|&it| code.functions[it].is_formula());
        if !formulas.is_empty() {
            self.emit_versions(id, "CallFormula", &formulas, count);
        }
    }

    /// Overrides an entry with one that tries the versions in turn.
    fn emit_versions(&mut self, id: ProcedureId, entry: &str, versions: &[FunctionId], count: u16) {
        let (code, procedure) = (self.code, &self.code.procedures[id]);
        let [slot, budget] = [1, 2].map(|it| Slot::Argument(2 * count + it));
        let name = format!("{entry}{count}");
        let method = self.override_entry(id, &name);
        self.emit_method(method, |method| {
            for &version in versions {
                let (function, next) = (&code.functions[version], method.il.new_label());
                let parameters = || {
                    let given = function.parameters().skip(procedure.takes_self.into());
                    given.zip((1..).step_by(2))
                };
                for (parameter, argument) in parameters() {
                    if let Some(kind) = kind_of(function.locals[parameter].representation) {
                        method.il.load(Slot::Argument(argument));
                        method.call_runtime(CONVENTION, &format!("Is{kind}"));
                        method.il.branch(Condition::False, next);
                    }
                }
                if procedure.takes_self {
                    method.il.load(Slot::Argument(0));
                }
                for (parameter, argument) in parameters() {
                    method.load_number(function, parameter, argument);
                }
                method.call_function(version, Some(budget));
                method.il.load(slot);
                let kind = kind_of(function.result).unwrap_or("Object");
                method.call_runtime(CONVENTION, &format!("Give{kind}"));
                method.ret();
                method.il.place(next);
            }
            method.leave_to_procedure(&name, count);
        });
    }
}

impl MethodWriter<'_, '_> {
    /// Loads what `parameter` is to have of the two arguments that start at `first`.
    fn load_number(&mut self, function: &Function, parameter: Local, first: u16) -> Type {
        let [mark, bits] = [first, first + 1].map(Slot::Argument);
        match function.locals[parameter].representation {
            Representation::Long => self.il.load(bits),
            Representation::Double => {
                self.il.load(bits);
                self.call_runtime(CONVENTION, "FlonumOf")
            }
            _ if !is_read(function, parameter) => self.il.load(mark),
            _ => {
                self.il.load(mark);
                self.il.load(bits);
                self.call_runtime(CONVENTION, "Join")
            }
        }
    }
}

impl FunctionWriter<'_, '_, '_> {
    /// A version whose results are of several types returns objects. It still needn't box a number,
    /// since the runtime can hold the bits for its one caller.
    pub fn returns_marks(&self) -> bool {
        let function = self.function;
        function.is_for_host && function.result == Representation::Object && !self.is_resume_method
    }

    pub fn return_marked(&mut self, value: &Operand) {
        match self.load_nearest(value, Type::Object) {
            Type::Int64 => self.method.call_runtime(CONVENTION, "MarkFixnum"),
            Type::Double => self.method.call_runtime(CONVENTION, "MarkFlonum"),
            other => self.method.box_value(other),
        };
        self.method.ret();
    }
}

fn kind_of(form: Representation) -> Option<&'static str> {
    match form {
        Representation::Long => Some("Fixnum"),
        Representation::Double => Some("Flonum"),
        Representation::Object | Representation::Complex => None,
    }
}

fn is_read(function: &Function, local: Local) -> bool {
    let mut is_read = false;
    for operand in function.blocks.iter().flat_map(|block| block.operands()) {
        operand.for_each_local(&mut |it| is_read |= it == local);
    }
    is_read
}
