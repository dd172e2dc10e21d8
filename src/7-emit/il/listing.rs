//! Disassembles an object, for `--emit il`.

use std::fmt::{self, Display, Formatter};

use clr::Type;

use super::opcodes::{Argument, Opcode, PREFIX};
use crate::object::{Body, FieldId, FieldOrigin, MethodId, MethodOrigin, Object, Relocation};

impl Display for Object {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for body in &self.bodies {
            let method = &self.metadata.methods[body.method];
            let parameters = &method.parameters[usize::from(method.kind.has_this())..];
            writeln!(
                f,
                ".method {} {}({})",
                self.type_name(method.result),
                self.method_name(body.method),
                self.type_names(parameters)
            )?;
            let locals = &self.metadata.locals[body.locals];
            if !locals.is_empty() {
                writeln!(f, "  .locals ({})", self.type_names(locals))?;
            }
            let mut reader = Reader { body, offset: 0 };
            while reader.offset < body.code.len() {
                let (offset, opcode) = (reader.offset, reader.opcode());
                let text = format!("{} {}", opcode.mnemonic(), reader.argument(opcode, self));
                writeln!(f, "  IL_{offset:04x}: {}", text.trim_end())?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

struct Reader<'a> {
    body: &'a Body,
    offset: usize,
}

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        self.offset += N;
        std::array::from_fn(|index| self.body.code[self.offset - N + index])
    }

    fn opcode(&mut self) -> Opcode {
        let value = match self.take() {
            [PREFIX] => u16::from_be_bytes([PREFIX, self.take::<1>()[0]]),
            [only] => only.into(),
        };
        Opcode::from_value(value).expect("the builder wrote it")
    }

    fn argument(&mut self, opcode: Opcode, object: &Object) -> String {
        let at = self.offset as u32;
        let plain = match opcode.argument() {
            Argument::None => String::new(),
            Argument::Int8 => i8::from_le_bytes(self.take()).to_string(),
            Argument::UInt8 => u8::from_le_bytes(self.take()).to_string(),
            Argument::UInt16 => u16::from_le_bytes(self.take()).to_string(),
            Argument::Int32 | Argument::Token => i32::from_le_bytes(self.take()).to_string(),
            Argument::Int64 => i64::from_le_bytes(self.take()).to_string(),
            Argument::Double => format!("{:?}", f64::from_le_bytes(self.take())),
            Argument::Target => self.targets(1),
            Argument::Targets => {
                let count = u32::from_le_bytes(self.take());
                self.targets(count as usize)
            }
        };
        match self.body.relocations.binary_search(&at) {
            Ok(_) if self.offset as u32 > at => object.describe(self.body.relocation_at(at)),
            _ => plain,
        }
    }

    fn targets(&mut self, count: usize) -> String {
        let end = (self.offset + 4 * count) as i32;
        let target = |_| format!("IL_{:04x}", end + i32::from_le_bytes(self.take()));
        (0..count).map(target).collect::<Vec<_>>().join(", ")
    }
}

impl Object {
    fn describe(&self, relocation: Relocation) -> String {
        match relocation {
            Relocation::Method(method) => self.method_name(method),
            Relocation::Field(field) => self.field_name(field),
            Relocation::Type(index) => self.type_name(self.metadata.types[index]),
            Relocation::String(index) => format!("{:?}", self.metadata.strings[index]),
            Relocation::Site(row) => format!("site {}", row.0),
            Relocation::SiteRow(row) => format!("row {}", row.0),
            Relocation::Constant(index) => format!("index of '{}", self.constants[index].value),
        }
    }

    fn method_name(&self, method: MethodId) -> String {
        match &self.metadata.methods[method].origin {
            MethodOrigin::Defined(it) => {
                format!("{}::{}", self.type_name(Type::Defined(it.class)), it.name)
            }
            MethodOrigin::Runtime { class, name } => format!("{}::{name}", self.type_name(*class)),
            MethodOrigin::Framework(method) => format!("{method:?}"),
            MethodOrigin::External { class, name, .. } => format!("{}::{name}", class.1),
            MethodOrigin::Foreign(overload) => format!("{}::{}", overload.owner, overload.name),
        }
    }

    fn field_name(&self, field: FieldId) -> String {
        match &self.metadata.fields[field] {
            FieldOrigin::Defined(it) => {
                format!("{}::{}", self.type_name(Type::Defined(it.class)), it.name)
            }
            FieldOrigin::Data { .. } => "data".into(),
            FieldOrigin::Runtime { class, name, .. } => {
                format!("{}::{name}", self.type_name(*class))
            }
            FieldOrigin::Foreign(overload) => format!("{}::{}", overload.owner, overload.name),
        }
    }

    fn type_names(&self, types: &[Type]) -> String {
        let names: Vec<_> = types.iter().map(|&it| self.type_name(it)).collect();
        names.join(", ")
    }

    fn type_name(&self, clr_type: Type) -> String {
        match clr_type {
            Type::Void => "void",
            Type::Boolean => "bool",
            Type::Int32 => "int",
            Type::Int64 => "long",
            Type::Double => "double",
            Type::NativeInt => "nint",
            Type::Object => "object",
            Type::String => "string",
            Type::Objects => "object[]",
            Type::Bytes => "byte[]",
            Type::ObjectSlot => "ref object",
            Type::Rune => "Rune",
            Type::Complex => "UnboxedComplex",
            Type::Site => "Site",
            Type::Runtime(name) => name,
            Type::Defined(class) => &self.metadata.classes[class].name,
            Type::Foreign(index) => return self.metadata.foreign_types[index].to_string(),
        }
        .to_string()
    }
}
