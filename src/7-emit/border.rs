//! Converts values between their .NET types and Scheme's forms of them.

use clr::Type;
use clr::foreign::{ForeignType, Kind, Literal, Scalar};

use crate::il::{Opcode, Slot};
use crate::method::MethodWriter;

/// The runtime's class of helpers for uses of .NET members.
pub const HELPERS: &str = "DirectCalls";

impl MethodWriter<'_, '_> {
    /// The type that the IL builder tracks for a .NET value.
    pub fn tracked(&mut self, foreign: &ForeignType) -> Type {
        self.emitter.metadata.foreign_type(foreign)
    }

    /// Makes an object of the .NET value on the stack, without converting it.
    pub fn box_foreign(&mut self, foreign: &ForeignType) -> Type {
        let tracked = self.tracked(foreign);
        if foreign.is_value_type() || matches!(foreign, ForeignType::MethodVariable(_)) {
            self.on_type(Opcode::Box, foreign, &[tracked], Type::Object)
        } else {
            self.reinterpret(tracked, Type::Object)
        }
    }

    /// Gives its type to an object on the stack that the runtime has converted.
    pub fn cast_to_foreign(&mut self, foreign: &ForeignType) {
        if foreign.is_void() {
            return self.il.discard();
        }
        let tracked = self.tracked(foreign);
        self.on_type(Opcode::UnboxToValue, foreign, &[Type::Object], tracked);
    }

    /// Converts the .NET value on the stack to the type that [`ForeignType::received_as`] gives.
    pub fn receive(&mut self, foreign: &ForeignType) -> Type {
        let tracked = self.tracked(foreign);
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

    pub fn load_type(&mut self, named: &ForeignType) -> Type {
        let metadata = &mut self.emitter.metadata;
        let token = metadata.foreign_token(named);
        self.il.type_object(metadata, token)
    }

    pub fn load_literal(&mut self, literal: &Literal, declared: &ForeignType) -> Type {
        let loaded = match *literal {
            Literal::Null => return self.load_default(declared),
            Literal::Boolean(truth) => self.il.boolean(truth),
            Literal::Char(unit) => self.il.int32(unit.into()),
            Literal::Integer(it) if it.size == 8 => self.il.int64(it.bits),
            Literal::Integer(it) => self.il.int32(it.bits as i32),
            Literal::Single(value) => {
                self.il.double(value.into());
                self.apply(Opcode::ToSingle, &[Type::Double], Type::Double)
            }
            Literal::Double(value) => self.il.double(value),
            Literal::String(ref text) => self.load_string(text),
        };
        let tracked = self.tracked(declared);
        self.reinterpret(loaded, tracked)
    }

    /// A local that nothing stores in keeps the zeros that it starts with.
    pub fn load_default(&mut self, declared: &ForeignType) -> Type {
        let zeros = self.new_foreign_local(declared);
        self.il.load(zeros)
    }

    pub fn new_foreign_local(&mut self, declared: &ForeignType) -> Slot {
        let tracked = self.tracked(declared);
        self.il.new_local(tracked)
    }

    pub fn address_type(&mut self, held: &ForeignType) -> Type {
        self.tracked(&ForeignType::Reference(Box::new(held.clone())))
    }

    /// Replaces an address with the value there.
    pub fn load_through(&mut self, held: &ForeignType) -> Type {
        let (address, value) = (self.address_type(held), self.tracked(held));
        self.on_type(Opcode::LoadObject, held, &[address], value)
    }

    /// Takes an address and a value.
    pub fn store_through(&mut self, held: &ForeignType) {
        let operands = [self.address_type(held), self.tracked(held)];
        self.on_type(Opcode::StoreObject, held, &operands, Type::Void);
    }

    pub fn on_type(
        &mut self,
        opcode: Opcode,
        operand: &ForeignType,
        from: &[Type],
        to: Type,
    ) -> Type {
        let metadata = &mut self.emitter.metadata;
        let instruction = (opcode, Some(metadata.foreign_token(operand)));
        self.il.apply(metadata, instruction, from, to)
    }

    pub fn apply(&mut self, opcode: Opcode, from: &[Type], to: Type) -> Type {
        self.il
            .apply(&self.emitter.metadata, (opcode, None), from, to)
    }

    pub fn reinterpret(&mut self, from: Type, to: Type) -> Type {
        self.il.reinterpret(&self.emitter.metadata, from, to)
    }
}
