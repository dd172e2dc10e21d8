//! Emits uses of .NET types, and converts values at the border.

use clr::Type;
use clr::foreign::{Access, DirectCall, ForeignType, Kind, Overload, Passing, Scalar};
use ir::{Foreign, Name, SiteId};
use lower::Operand;

use crate::il::Opcode;
use crate::method::{Check, MethodWriter};
use crate::object::{Relocation, Visibility};
use crate::sites::Subject;
use crate::writer::FunctionWriter;

/// The runtime's class of helpers for these.
const HELPERS: &str = "DirectCalls";

impl FunctionWriter<'_, '_, '_> {
    pub fn apply_foreign(&mut self, foreign: &Foreign, operands: &[Operand], site: SiteId) -> Type {
        match foreign {
            Foreign::Type(named) => self.method.load_type(named),
            Foreign::Member(owner, name) => self.method.load_member(owner, name),
            Foreign::Enumerator(owner, value) => {
                let bits = match value.size {
                    8 => self.method.il.int64(value.bits),
                    _ => self.method.il.int32(value.bits as i32),
                };
                self.method.on_type(Opcode::Box, owner, bits, Type::Object)
            }
            Foreign::Test(tested) => {
                self.load_object(&operands[0]);
                self.method
                    .on_type(Opcode::IsInstance, tested, Type::Object, Type::Object);
                self.method.il.null();
                self.method
                    .apply(Opcode::IsGreaterUnsigned, &[Type::Object; 2], Type::Boolean)
            }
            Foreign::Call(call) => self.call_directly(call, operands, site),
        }
    }

    fn call_directly(&mut self, call: &DirectCall, operands: &[Operand], site: SiteId) -> Type {
        let overload = &call.overload;
        let start = self.method.il.offset();
        let mut operands = operands.iter();
        let mut types = Vec::new();
        for (passing, parameter) in &call.arguments {
            if let Some((form, operand)) = passing
                .operand()
                .and_then(|it| Some((it, operands.next()?)))
            {
                self.load_operand(operand, form, Check::Proven);
            }
            let is_receiver = types.is_empty() && overload.receiver.is_some();
            types.push(match passing {
                Passing::Instance if is_receiver => self.method.receiver(&overload.owner),
                _ => self.method.argument(passing, parameter),
            });
        }
        let method = &mut self.method;
        if !call.is_quiet() {
            method.call_runtime(HELPERS, "FlushOutput");
        }
        if call.is_thread_bound() {
            method.call_runtime(HELPERS, "KeepThread");
        }
        let metadata = &mut method.emitter.metadata;
        let receiver = overload.receiver.as_ref().map(|_| types[0]);
        let result = match overload.access {
            Access::LoadField => {
                let field = metadata.foreign_field(overload, receiver);
                method.load_field(field)
            }
            Access::StoreField => {
                let field = metadata.foreign_field(overload, receiver);
                method.store_field(field);
                Type::Void
            }
            Access::Constructor | Access::Method => {
                let callee = metadata.foreign_method(overload, types);
                match (overload.access, receiver) {
                    (Access::Constructor, _) => method.new_object(callee),
                    (_, Some(_)) if !overload.owner.is_value_type() => {
                        method.il.call_virtual(metadata, callee)
                    }
                    _ => method.call(callee),
                }
            }
        };
        let row = method.site_row(
            site,
            &Subject {
                operation: None,
                detail: None,
            },
        );
        method.il.note_call(start, row);
        method.result(&overload.value_type(), result)
    }
}

impl MethodWriter<'_, '_> {
    /// Makes an object of the .NET value on the stack, without converting it.
    pub fn box_foreign(&mut self, foreign: &ForeignType) -> Type {
        let tracked = self.emitter.metadata.foreign_type(foreign);
        if foreign.is_value_type() {
            self.on_type(Opcode::Box, foreign, tracked, Type::Object)
        } else {
            self.il
                .reinterpret(&self.emitter.metadata, tracked, Type::Object)
        }
    }

    /// Gives its type to an object on the stack that the runtime has converted.
    pub fn cast_to_foreign(&mut self, foreign: &ForeignType) {
        if foreign.is_void() {
            return self.il.discard();
        }
        let tracked = self.emitter.metadata.foreign_type(foreign);
        self.on_type(Opcode::UnboxToValue, foreign, Type::Object, tracked);
    }

    pub fn load_type(&mut self, named: &ForeignType) -> Type {
        let metadata = &mut self.emitter.metadata;
        let token = metadata.foreign_token(named);
        self.il.type_object(metadata, token)
    }

    fn load_member(&mut self, owner: &ForeignType, name: &Name) -> Type {
        let key = (owner.clone(), name.clone());
        let slot = self
            .emitter
            .foreign_members
            .get(&key)
            .copied()
            .unwrap_or_else(|| {
                let class = self
                    .emitter
                    .class_with_room("Members", Visibility::Internal);
                let metadata = &mut self.emitter.metadata;
                metadata.define_static_field(class, name, Type::Object, Visibility::Internal)
            });
        self.emitter.foreign_members.insert(key, slot);
        self.load_type(owner);
        self.load_string(name);
        self.il.address_of(slot);
        self.call_runtime(HELPERS, "FindMember")
    }

    /// A struct's own members work on the box itself, so what they change stays changed.
    fn receiver(&mut self, owner: &ForeignType) -> Type {
        if owner.is_value_type() {
            self.on_type(Opcode::UnboxToAddress, owner, Type::Object, Type::NativeInt)
        } else {
            let tracked = self.emitter.metadata.foreign_type(owner);
            self.il
                .reinterpret(&self.emitter.metadata, Type::Object, tracked)
        }
    }

    fn address(&mut self, holder: Option<&ForeignType>, fields: &[Overload]) -> Type {
        let mut holder = holder.map(|holder| match holder.is_value_type() {
            true => self.call_runtime(HELPERS, "AddressOf"),
            false => self.receiver(holder),
        });
        for overload in fields {
            let metadata = &mut self.emitter.metadata;
            let field = Relocation::Field(metadata.foreign_field(overload, holder).id);
            let opcode =
                holder.map_or(Opcode::LoadStaticFieldAddress, |_| Opcode::LoadFieldAddress);
            let load = (opcode, Some(field));
            holder = Some(
                self.il
                    .apply(metadata, load, holder.as_slice(), Type::NativeInt),
            );
        }
        holder.unwrap_or(Type::NativeInt)
    }

    /// Converts an operand that has passed its test.
    fn argument(&mut self, passing: &Passing, parameter: &ForeignType) -> Type {
        let tracked = self.emitter.metadata.foreign_type(parameter);
        match passing {
            Passing::Fixnum(_) | Passing::Character if tracked != Type::Int64 => {
                self.apply(Opcode::ToInt32, &[Type::Int64], tracked)
            }
            Passing::Fixnum(_) | Passing::Character | Passing::Flonum | Passing::Real => tracked,
            Passing::Single => self.apply(Opcode::ToSingle, &[Type::Double], tracked),
            Passing::Boolean => self.call_runtime(HELPERS, "ToBoolean"),
            Passing::String => self.call_runtime(HELPERS, "ToText"),
            Passing::Place(holder, fields) => self.address(holder.as_ref(), fields),
            Passing::Literal(text) => self.load_string(text),
            Passing::Anything => self.call_runtime(HELPERS, "ToObject"),
            Passing::Instance if parameter.is_value_type() => {
                self.on_type(Opcode::UnboxToValue, parameter, Type::Object, tracked)
            }
            Passing::Instance | Passing::Bytevector => {
                if parameter.kind() == Some(Kind::Interface) {
                    self.call_runtime(HELPERS, "ToInterface");
                }
                self.il
                    .reinterpret(&self.emitter.metadata, Type::Object, tracked)
            }
        }
    }

    /// Converts a result to the type that [`DirectCall::result`] gives.
    fn result(&mut self, foreign: &ForeignType, tracked: Type) -> Type {
        if matches!(
            tracked,
            Type::Void | Type::Boolean | Type::Int64 | Type::Double
        ) {
            return tracked;
        }
        match foreign.scalar() {
            Some(Scalar::Integer(range)) => {
                let widened = if *range.start() < 0 {
                    Opcode::ToInt64
                } else {
                    Opcode::ToUInt64
                };
                self.apply(widened, &[tracked], Type::Int64)
            }
            Some(Scalar::Single) => self.apply(Opcode::ToDouble, &[tracked], Type::Double),
            _ => {
                self.box_foreign(foreign);
                if foreign.is_converted() || foreign.kind() == Some(Kind::Interface) {
                    self.load_type(foreign);
                    self.call_runtime(HELPERS, "FromDeclared")
                } else {
                    self.call_runtime(HELPERS, "FromReference")
                }
            }
        }
    }

    fn on_type(&mut self, opcode: Opcode, operand: &ForeignType, from: Type, to: Type) -> Type {
        let metadata = &mut self.emitter.metadata;
        let instruction = (opcode, Some(metadata.foreign_token(operand)));
        self.il.apply(metadata, instruction, &[from], to)
    }

    pub fn apply(&mut self, opcode: Opcode, from: &[Type], to: Type) -> Type {
        self.il
            .apply(&self.emitter.metadata, (opcode, None), from, to)
    }
}
