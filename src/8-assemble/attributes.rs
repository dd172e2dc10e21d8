//! Uses of attributes, in the encoding of ECMA-335 II.23.3.

use clr::foreign::{
    Attribute, AttributeValue, ForeignType, Home, Integer, Kind, Literal, Scalar, Setting,
};
use dotnetdll::prelude as dll;
use emit::push_unsigned;

use crate::references::Tables;
use crate::workarounds;

/// Stands for a null string or type, and four of them for a null array.
const NULL: u8 = 0xFF;

// The pseudo-attributes of ECMA-335 II.21.2, which metadata holds as flags.
pub const SERIALIZABLE: &str = "System.SerializableAttribute";
pub const NON_SERIALIZED: &str = "System.NonSerializedAttribute";
const METHOD_IMPL: &str = "System.Runtime.CompilerServices.MethodImplAttribute";

/// The options of `MethodImpl` that are only hints are dropped.
pub fn apply_method_options(method: &mut dll::Method<'_>, attributes: &[Attribute]) {
    let uses = attributes.iter().filter(|it| it.is(METHOD_IMPL));
    for argument in uses.flat_map(|it| &it.arguments) {
        if let AttributeValue::Literal(Literal::Integer(options)) = argument {
            method.no_inlining |= options.bits & 0x8 != 0;
            method.synchronized |= options.bits & 0x20 != 0;
            method.no_optimization |= options.bits & 0x40 != 0;
        }
    }
}

impl Tables<'_> {
    /// Has the JIT keep every variable and line for a debugger.
    pub fn mark_debuggable(&mut self) {
        let class = ForeignType::core(
            "System.Diagnostics",
            "DebuggableAttribute",
            Kind::Class,
            Vec::new(),
        );
        let boolean = ForeignType::system("Boolean", Kind::Struct);
        let yes = (boolean, AttributeValue::Literal(Literal::Boolean(true)));
        self.mark_assembly(&Attribute::new(&class, [yes.clone(), yes]));
    }

    pub fn mark_assembly(&mut self, attribute: &Attribute) {
        let attribute = self.attribute(attribute);
        if let Some(assembly) = &mut self.resolution.assembly {
            assembly.attributes.push(attribute);
        }
    }

    /// Leaves out those that stand for flags.
    pub fn attributes(&mut self, attributes: &[Attribute]) -> Vec<dll::Attribute<'static>> {
        let is_flag = |it: &Attribute| {
            [SERIALIZABLE, NON_SERIALIZED, METHOD_IMPL]
                .iter()
                .any(|name| it.is(name))
        };
        let real = attributes.iter().filter(|it| !is_flag(it));
        real.map(|it| self.attribute(it)).collect()
    }

    pub fn attribute(&mut self, attribute: &Attribute) -> dll::Attribute<'static> {
        let constructor = &attribute.constructor;
        let mut blob = Blob {
            tables: self,
            bytes: Vec::new(),
        };
        for (parameter, value) in constructor.parameters.iter().zip(&attribute.arguments) {
            blob.value(&constructor.actual(&parameter.declared), value);
        }
        (blob.bytes).extend((attribute.settings.len() as u16).to_le_bytes());
        attribute.settings.iter().for_each(|it| blob.setting(it));
        let arguments = blob.bytes;
        workarounds::attribute(self.foreign_method(constructor), &arguments)
    }
}

struct Blob<'t, 'a> {
    tables: &'t mut Tables<'a>,
    bytes: Vec<u8>,
}

impl Blob<'_, '_> {
    fn setting(&mut self, setting: &Setting) {
        self.bytes.push(if setting.is_field { 0x53 } else { 0x54 });
        self.tag(&setting.declared);
        self.text(&setting.name);
        self.value(&setting.declared, &setting.value);
    }

    fn value(&mut self, declared: &ForeignType, value: &AttributeValue) {
        match value {
            AttributeValue::Literal(Literal::Null) if matches!(declared, ForeignType::Array(_)) => {
                self.bytes.extend([NULL; 4])
            }
            AttributeValue::Literal(literal) => self.literal(literal),
            AttributeValue::Type(named) => self.type_name(named),
            AttributeValue::Array(items) => {
                self.bytes.extend((items.len() as u32).to_le_bytes());
                (items.iter()).for_each(|item| self.value(&declared.arguments()[0], item));
            }
            AttributeValue::Boxed(own, value) => {
                self.tag(own);
                self.value(own, value);
            }
        }
    }

    fn literal(&mut self, literal: &Literal) {
        match *literal {
            Literal::Null => self.bytes.push(NULL),
            Literal::Boolean(truth) => self.bytes.push(truth.into()),
            Literal::Char(unit) => self.bytes.extend(unit.to_le_bytes()),
            Literal::Integer(Integer { bits, size, .. }) => {
                self.bytes.extend(&bits.to_le_bytes()[..size.into()])
            }
            Literal::Single(value) => self.bytes.extend(value.to_le_bytes()),
            Literal::Double(value) => self.bytes.extend(value.to_le_bytes()),
            Literal::String(ref text) => self.text(text),
        }
    }

    /// Tells the type of a value that no signature gives.
    fn tag(&mut self, declared: &ForeignType) {
        const FIRST_PRIMITIVE: u8 = 2;
        const PRIMITIVES: [&str; 12] = [
            "Boolean", "Char", "SByte", "Byte", "Int16", "UInt16", "Int32", "UInt32", "Int64",
            "UInt64", "Single", "Double",
        ];
        let primitive = (PRIMITIVES.iter()).position(|&it| declared.system_name() == Some(it));
        self.bytes.push(match (declared, primitive) {
            (_, Some(index)) => FIRST_PRIMITIVE + index as u8,
            (ForeignType::Array(_), _) => 0x1D,
            _ if declared.scalar() == Some(Scalar::String) => 0x0E,
            _ if declared.is_object() => 0x51,
            _ if declared.kind() == Some(Kind::Enum) => 0x55,
            _ => 0x50,
        });
        match declared {
            ForeignType::Array(item) => self.tag(item),
            _ if declared.kind() == Some(Kind::Enum) => self.type_name(declared),
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        push_unsigned(&mut self.bytes, text.len());
        self.bytes.extend(text.as_bytes());
    }

    fn type_name(&mut self, named: &ForeignType) {
        // Builds find the assemblies that an image needs among its references.
        self.tables.foreign_token(named);
        let name = self.qualified(named, "");
        self.text(&name);
    }

    /// As `Type.GetType` reads it. `suffix` makes arrays of it.
    fn qualified(&self, named: &ForeignType, suffix: &str) -> String {
        let (definition, arguments) = match named {
            ForeignType::Named(definition, arguments) => (definition, arguments),
            _ => return self.qualified(&named.arguments()[0], &format!("[]{suffix}")),
        };
        let argument = |it| format!("[{}]", self.qualified(it, ""));
        let arguments = match Vec::from_iter(arguments.iter().map(argument)).join(",") {
            none if none.is_empty() => none,
            some => format!("[{some}]"),
        };
        let assembly = match &definition.home {
            Home::Assembly(assembly) => &assembly.name,
            Home::Library(library) => &self.tables.assembly_of(library).name,
        };
        let name = match self.tables.classes.get(definition) {
            Some(&class) => self.tables.resolution[class].type_name(),
            None => definition.full_name(),
        };
        format!("{name}{arguments}{suffix}, {assembly}")
    }
}
