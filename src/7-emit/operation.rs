//! Emits statements, operations and operands.

use clr::Type;
use ir::primitives::{Arguments, Instruction, PrimitiveId, WellKnown};
use ir::{Operator, SiteId};
use lower::{Action, Captures, Local, Operand, Operation, ProcedureId, Proven, Statement};

use crate::emitter::Accessor;
use crate::il::{Arithmetic, Condition, Slot};
use crate::method::Check;
use crate::sites::Subject;
use crate::writer::{FunctionWriter, clr_type};

impl FunctionWriter<'_, '_, '_> {
    pub fn emit_statement(&mut self, statement: &Statement) {
        let result = self.emit_operation(
            &statement.operation,
            statement
                .target
                .map_or(Type::Object, |local| self.type_of(local)),
        );
        match statement.target {
            Some(local) => self.store_local(local, result),
            None if result == Type::Void => {}
            None => self.method.il.discard(),
        }
    }

    /// Leaves the result on the stack, as `preferred` if that is as easy, and gives its type.
    pub fn emit_operation(&mut self, operation: &Operation, preferred: Type) -> Type {
        let operands = operation.operands.as_slice();
        match operation.action {
            Action::Move => self.load_nearest(&operands[0], preferred),
            Action::Operator(ref operator) => {
                self.apply_operator(operator, operands, operation.site, operation.proven)
            }
            Action::LoadGlobal(global) => self.method.load_global(global),
            Action::StoreGlobal(global) => {
                self.load_object(&operands[0]);
                self.method.store_global(global);
                Type::Void
            }
            Action::NewClosure(procedure) => {
                match &self.method.emitter.code.procedures[procedure].captures {
                    Captures::Environment => self.load_array(operands),
                    Captures::Fields(forms) => {
                        for (operand, &form) in operands.iter().zip(forms) {
                            self.load_operand(operand, clr_type(form), Check::Proven);
                        }
                    }
                    Captures::None => {}
                }
                self.method.new_procedure(procedure)
            }
            Action::UnboxedResult => {
                let [_, number] = self.result_slots();
                self.method.il.load(number)
            }
            Action::HoldsFlonum(record, field) => self.holds_flonum(record, field, &operands[0]),
            Action::LoadFlonum(record, field) => self.load_flonum(record, field, &operands[0]),
            Action::LoadCapture(procedure, index) => {
                self.access_capture(procedure, index as usize, &operands[0], None)
            }
            Action::StoreCapture(procedure, index) => {
                self.access_capture(procedure, index as usize, &operands[0], Some(&operands[1]))
            }
        }
    }

    /// Loads the operands of a test that is a single branch instruction, and gives its condition.
    pub fn emit_comparison(&mut self, test: &Operation) -> Option<Condition> {
        let Action::Operator(Operator::Primitive(primitive)) = test.action else {
            return None;
        };
        let condition = match primitive.instruction? {
            Instruction::Equal => Condition::Equal,
            Instruction::Less => Condition::Less,
            Instruction::LessOrEqual => Condition::LessOrEqual,
            Instruction::Greater => Condition::Greater,
            Instruction::GreaterOrEqual => Condition::GreaterOrEqual,
            Instruction::Add
            | Instruction::Subtract
            | Instruction::Multiply
            | Instruction::Divide => return None,
        };
        for (operand, parameter) in test.operands.iter().zip(&primitive.parameters) {
            self.load_operand(operand, parameter.clr_type, Check::Proven);
        }
        Some(condition)
    }

    pub fn apply_operator(
        &mut self,
        operator: &Operator,
        operands: &[Operand],
        site: SiteId,
        proven: Proven,
    ) -> Type {
        match *operator {
            Operator::Primitive(primitive) => {
                self.call_primitive(primitive, operands, false, site, proven)
            }
            Operator::Spread(primitive) => {
                self.call_primitive(primitive, operands, true, site, proven)
            }
            Operator::Initialise(ref library) => {
                self.method.call_accessor(library, Accessor::Initialise)
            }
            Operator::CheckDefined(global) => {
                let name = self.method.emitter.code.module.globals[global].name.clone();
                self.method.load_if_defined(global);
                self.method.load_site(
                    site,
                    &Subject {
                        operation: Some(name),
                        detail: None,
                    },
                );
                self.method.call_runtime("ErrorPrimitives", "CheckDefined")
            }
            Operator::Foreign(ref foreign) => self.apply_foreign(foreign, operands, site),
            Operator::RecordNew(record) => self.new_record(record, operands),
            Operator::RecordName(record) => self.record_name(record, operands),
            Operator::RecordTest(record) => self.test_record(record, &operands[0]),
            Operator::RecordGet {
                record,
                field,
                ref accessor,
            } => {
                self.load_record(record, accessor, &operands[0], site, proven);
                self.read_field(record, field)
            }
            Operator::RecordSet {
                record,
                field,
                ref accessor,
            } => {
                self.load_record(record, accessor, &operands[0], site, proven);
                self.write_field(record, field, &operands[1])
            }
        }
    }

    fn call_primitive(
        &mut self,
        primitive: PrimitiveId,
        operands: &[Operand],
        is_spread: bool,
        site: SiteId,
        proven: Proven,
    ) -> Type {
        if let Some(test) = self.method.test_for_predicate(&primitive) {
            self.load_object(&operands[0]);
            return self.method.test_type(&test);
        }
        let subject = Subject {
            operation: Some(primitive.shown_name.into()),
            detail: None,
        };
        let mut next = 0;
        for parameter in &primitive.method.parameters {
            match parameter.clr_type {
                Type::Site => _ = self.method.load_site(site, &subject),
                Type::Int32 => self.load_budget(),
                _ if next == primitive.parameters.len() && is_spread => {
                    self.load_object(&operands[next]);
                    self.method.call_runtime("ArgumentArrays", "FromList");
                }
                _ if next == primitive.parameters.len()
                    && primitive.arguments == Arguments::Rest =>
                {
                    self.load_array(&operands[next..])
                }
                wanted => {
                    self.load_operand(
                        &operands[next],
                        wanted,
                        if proven.contains(next) {
                            Check::Proven
                        } else {
                            Check::At(site, &subject)
                        },
                    );
                    next += 1;
                }
            }
        }
        match primitive.instruction {
            Some(Instruction::Add) => self.method.il.arithmetic(Arithmetic::Add),
            Some(Instruction::Subtract) => self.method.il.arithmetic(Arithmetic::Subtract),
            Some(Instruction::Multiply) => self.method.il.arithmetic(Arithmetic::Multiply),
            Some(Instruction::Divide) => self.method.il.arithmetic(Arithmetic::Divide),
            _ if primitive.is(WellKnown::Cons) => {
                let constructor = self.method.runtime_method("Pair", ".ctor");
                self.method.new_object(constructor)
            }
            _ => {
                let is_program = self.method.emitter.kind.is_program();
                if !is_program && may_take_long(primitive) {
                    self.method.call_runtime("Polling", "Poll");
                }
                let method = self
                    .method
                    .emitter
                    .metadata
                    .runtime_method(primitive.method);
                self.method.call(method)
            }
        }
    }

    /// Loads a capture, or stores `value` in it.
    fn access_capture(
        &mut self,
        procedure: ProcedureId,
        index: usize,
        closure: &Operand,
        value: Option<&Operand>,
    ) -> Type {
        let is_environment =
            self.method.emitter.code.procedures[procedure].captures == Captures::Environment;
        let class = self.method.emitter.procedure_class(procedure);
        let (class, field) = (
            Type::Defined(class.class),
            class.fields[if is_environment { 0 } else { index }],
        );
        self.load_operand(closure, class, Check::Proven);
        match (value, is_environment) {
            (None, false) => self.method.load_field(field),
            (None, true) => {
                self.method.load_field(field);
                self.method.load_element(index)
            }
            (Some(value), false) => {
                self.load_object(value);
                self.method.store_field(field);
                Type::Void
            }
            (Some(value), true) => {
                self.method.load_field(field);
                self.store_element(index, |writer| writer.load_object(value))
            }
        }
    }

    pub fn load_object(&mut self, operand: &Operand) {
        self.load_operand(operand, Type::Object, Check::Proven);
    }

    pub fn load_operand(&mut self, operand: &Operand, wanted: Type, check: Check<'_>) {
        let loaded = self.load_nearest(operand, wanted);
        self.method.convert(loaded, wanted, check);
    }

    pub fn load_nearest(&mut self, operand: &Operand, wanted: Type) -> Type {
        match operand {
            Operand::Local(local) => self.load_local(*local),
            Operand::Constant(constant) => self.method.load_constant(constant, wanted),
            Operand::Procedure(procedure) => self.method.load_shared_procedure(*procedure),
            Operand::Nested(operation) => self.emit_operation(operation, wanted),
        }
    }

    pub fn load_array(&mut self, items: &[Operand]) {
        self.method.new_array(items.len());
        for (index, item) in items.iter().enumerate() {
            self.method.il.duplicate();
            self.store_element(index, |writer| writer.load_object(item));
        }
    }

    /// Stores what `load` gives in the array on the stack.
    pub fn store_element(&mut self, index: usize, load: impl FnOnce(&mut Self)) -> Type {
        self.method.il.int32(index as i32);
        load(self);
        self.method.il.store_element(&self.method.emitter.metadata)
    }

    pub fn type_of(&self, local: Local) -> Type {
        clr_type(self.function.locals[local].representation)
    }

    pub fn slot(&mut self, local: Local) -> Slot {
        let clr_type = self.type_of(local);
        *self.slots[local].get_or_insert_with(|| self.method.il.new_local(clr_type))
    }

    /// A variable for a value that is used at once.
    pub fn scratch(&mut self, clr_type: Type) -> Slot {
        *self
            .scratch
            .entry(clr_type)
            .or_insert_with(|| self.method.il.new_local(clr_type))
    }

    pub fn load_local(&mut self, local: Local) -> Type {
        let Some(spilled) = self.spilled else {
            let slot = self.slot(local);
            return self.method.il.load(slot);
        };
        self.method.il.load(spilled);
        self.method.load_element(local.index());
        self.method
            .convert(Type::Object, self.type_of(local), Check::Proven);
        self.type_of(local)
    }

    /// Stores the value on the stack, which is known to suit the local's representation.
    pub fn store_local(&mut self, local: Local, from: Type) {
        let wanted = if self.spilled.is_some() {
            Type::Object
        } else {
            self.type_of(local)
        };
        self.method.convert(from, wanted, Check::Proven);
        let slot = if self.spilled.is_some() {
            self.scratch(wanted)
        } else {
            self.slot(local)
        };
        self.method.store(slot);
        if let Some(spilled) = self.spilled {
            self.method.il.load(spilled);
            self.store_element(local.index(), |writer| _ = writer.method.il.load(slot));
        }
    }
}

/// Work on unboxed numbers alone takes a bounded time, as does any that the JIT is to inline.
fn may_take_long(primitive: PrimitiveId) -> bool {
    let method = primitive.method;
    let types = method.parameters.iter().map(|it| it.clr_type);
    !method.is_inlined() && types.chain([method.result]).any(Type::is_reference)
}
