//! What a type's library exports. The runtime's `Members.cs` gives the same names their meanings.

use std::collections::{BTreeSet, VecDeque};
use std::fmt;

use base::{Constant, Datum, Name};
use dotnetdll::binary::signature::encoded::{Param, ParamType, RetType, RetTypeType};
use dotnetdll::binary::signature::kinds::{CallingConvention, FieldSig, MethodDefSig};
use serde::{Deserialize, Serialize};

use super::assembly::{Reader, at};
use super::{Catalog, ForeignType, Kind};

/// The export whose value is the `System.Type`.
pub const TYPE_EXPORT: &str = "typeof";
const TEST_EXPORT: &str = "is?";
const CONSTRUCTOR_EXPORT: &str = "new";
const ARRAY_EXPORTS: [&str; 3] = [CONSTRUCTOR_EXPORT, "Item", "set-Item!"];

/// A type has no more base types and interfaces than this, unless a file is damaged.
const MOST_ANCESTORS: usize = 200;

// The flags of methods and fields, from ECMA-335 II.23.1.
const ACCESS: u16 = 7;
const PUBLIC: u16 = 6;
const STATIC: u16 = 0x10;
const READ_ONLY_FIELD: u16 = 0x20;
const LITERAL_FIELD: u16 = 0x40;
const VIRTUAL_METHOD: u16 = 0x40;
const SPECIAL_FIELD: u16 = 0x200;
const SPECIAL_METHOD: u16 = 0x800;

#[derive(Debug, Serialize)]
pub enum Member {
    Type,
    Literal(Constant),
    /// A member of an enumeration, and whether that has 64 bits.
    Enumerator(i64, bool),
    /// A static field that never changes. Its value is what its one overload gives.
    ReadOnly(Vec<Overload>),
    /// `None` if only the runtime knows the overloads.
    Procedure(Option<Vec<Overload>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overload {
    /// The type that declares it. The other types here may mention its parameters.
    pub owner: ForeignType,
    pub name: String,
    pub access: Access,
    /// For an instance member, the type that was imported.
    pub receiver: Option<ForeignType>,
    pub parameters: Vec<Parameter>,
    pub result: ForeignType,
    /// How far `owner` is from the type that was imported. All inherited interfaces are equally far,
    /// and `Object` is further.
    pub distance: usize,
    pub is_generic: bool,
    /// Whether its result is `ref`, and not `ref readonly`.
    pub returns_variable: bool,
    /// Whether it is declared to leave its struct unchanged.
    pub is_read_only: bool,
    pub is_init_only: bool,
    /// Whether the fields above hold all that a reference to it needs.
    pub is_complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    Method,
    Constructor,
    LoadField,
    StoreField,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub declared: ForeignType,
    pub is_by_reference: bool,
    /// Whether Scheme gives no argument for it.
    pub is_out: bool,
    pub is_optional: bool,
    pub is_params: bool,
    /// Whether it is a span, and `declared` is the array or string that is passed for that.
    pub is_span: bool,
}

/// A type that an imported one is or inherits from.
struct Ancestor<'a> {
    instance: ForeignType,
    reader: Reader<'a>,
    row: usize,
    distance: usize,
}

/// A row that gives a name a meaning.
#[derive(Clone, Copy)]
enum Source {
    Method(usize),
    Field(usize, Access),
}

impl Catalog {
    pub fn exports_of(&self, imported: &ForeignType) -> BTreeSet<Name> {
        let mut names = BTreeSet::from([TYPE_EXPORT, TEST_EXPORT].map(Name::from));
        match imported.kind() {
            None => names.extend(ARRAY_EXPORTS.map(Name::from)),
            Some(Kind::Struct) => names.extend([CONSTRUCTOR_EXPORT.into()]),
            Some(_) => {}
        }
        for ancestor in self.ancestors(imported).0 {
            names.extend(ancestor.sources().map(|(name, _)| name.into()));
        }
        names
    }

    pub fn member(&self, imported: &ForeignType, name: &str) -> Option<Member> {
        match (name, imported.kind()) {
            (TYPE_EXPORT, _) => return Some(Member::Type),
            (TEST_EXPORT, _) | (CONSTRUCTOR_EXPORT, Some(Kind::Delegate)) => {
                return Some(Member::Procedure(None));
            }
            (_, None) if ARRAY_EXPORTS.contains(&name) => return Some(Member::Procedure(None)),
            _ => {}
        }
        let (ancestors, mut is_certain) = self.ancestors(imported);
        let mut overloads = Vec::new();
        for ancestor in &ancestors {
            for (_, source) in ancestor.sources().filter(|(own, _)| own == name) {
                let overload = match source {
                    Source::Method(row) => self.method(imported, ancestor, row),
                    Source::Field(row, access) => self.field(imported, ancestor, row, access),
                };
                if let (Source::Field(row, _), Some(field), []) = (source, &overload, &*overloads)
                    && let Some(constant) = constant(&ancestor.reader, row, field)
                {
                    return Some(constant);
                }
                is_certain &= overload.is_some();
                overloads.extend(overload);
            }
        }
        if (name, imported.kind()) == (CONSTRUCTOR_EXPORT, Some(Kind::Struct))
            && overloads.iter().all(|it| !it.parameters.is_empty())
        {
            overloads.push(Overload::default_value(imported));
        }
        if overloads.is_empty() && is_certain {
            return None;
        }
        let is_field = |it: &Overload| matches!(it.access, Access::LoadField | Access::StoreField);
        is_certain &= overloads.len() == 1 || !overloads.iter().any(is_field);
        overloads.retain(Overload::is_usable);
        Some(Member::Procedure(is_certain.then_some(overloads)))
    }

    /// The type itself first. Also tells whether all were found.
    fn ancestors(&self, imported: &ForeignType) -> (Vec<Ancestor<'_>>, bool) {
        let mut ancestors: Vec<Ancestor> = Vec::new();
        let mut are_all_found = true;
        let mut pending = VecDeque::from([match imported {
            ForeignType::Array(_) => (self.system_type("Array"), 1),
            _ => (imported.clone(), 0),
        }]);
        if imported.kind() == Some(Kind::Interface) {
            pending.push_back((self.system_type("Object"), 2));
        }
        while let Some((instance, distance)) = pending.pop_front() {
            let home = self
                .home_of(&instance)
                .filter(|_| ancestors.len() < MOST_ANCESTORS);
            let Some((reader, row)) = home else {
                are_all_found = false;
                continue;
            };
            if ancestors.iter().any(|known| known.instance == instance) {
                continue;
            }
            let tables = reader.tables();
            let (parents, further): (Vec<_>, _) = match instance.kind() {
                Some(Kind::StaticClass) => (Vec::new(), 0),
                Some(Kind::Interface) => {
                    let own = tables.interface_impl.iter().filter(|it| it.class.0 == row);
                    (own.map(|it| it.interface).collect(), 1)
                }
                _ if instance.is_object() => (Vec::new(), 0),
                _ => (
                    Vec::from_iter(at(&tables.type_def, row).map(|it| it.extends)),
                    distance + 1,
                ),
            };
            pending.extend(parents.into_iter().map(|parent| {
                let parent = self.decode_token(&reader, parent.into());
                (parent.substitute(instance.arguments()), further)
            }));
            ancestors.push(Ancestor {
                instance,
                reader,
                row,
                distance,
            });
        }
        (ancestors, are_all_found)
    }

    fn method(&self, imported: &ForeignType, ancestor: &Ancestor, row: usize) -> Option<Overload> {
        const IN: u16 = 1;
        const OUT: u16 = 2;
        const OPTIONAL: u16 = 0x10;
        let reader = &ancestor.reader;
        let method = at(&reader.tables().method_def, row)?;
        let signature: MethodDefSig = reader.signature(method.signature)?;
        let parameter = |(sequence, Param(_, passed)): (u16, &Param)| {
            let (row, flags) = (reader.parameters_of(row))
                .filter_map(|row| Some((row, at(&reader.tables().param, row)?)))
                .find_map(|(row, it)| (it.sequence == sequence).then_some((row, it.flags)))
                .unwrap_or_default();
            let is_by_reference = matches!(passed, ParamType::ByRef(_));
            let declared = match passed {
                ParamType::Type(encoded) | ParamType::ByRef(encoded) => {
                    self.decode(reader, encoded)
                }
                ParamType::TypedByRef => ForeignType::Pointer,
            };
            let stand_in = self.stand_in(&declared).filter(|_| !is_by_reference);
            Parameter {
                is_span: stand_in.is_some(),
                declared: stand_in.unwrap_or(declared),
                is_by_reference,
                is_out: is_by_reference && flags & (IN | OUT) == OUT,
                is_optional: flags & OPTIONAL != 0,
                is_params: reader.assembly.params_arrays.contains(&row),
            }
        };
        let RetType(result_modifiers, result) = &signature.ret_type;
        let name = reader.string(method.name)?;
        let is_constructor = name == ".ctor";
        let is_init_only = matches!(result, RetTypeType::Void) && !result_modifiers.is_empty();
        Some(Overload {
            owner: ancestor.instance.clone(),
            name: name.into(),
            access: if is_constructor {
                Access::Constructor
            } else {
                Access::Method
            },
            receiver: (signature.has_this && !is_constructor).then(|| imported.clone()),
            parameters: (1..=u16::MAX)
                .zip(&signature.params)
                .map(parameter)
                .collect(),
            result: match result {
                RetTypeType::Type(encoded) | RetTypeType::ByRef(encoded) => {
                    self.decode(reader, encoded)
                }
                RetTypeType::TypedByRef => ForeignType::Pointer,
                RetTypeType::Void => self.system_type("Void"),
            },
            distance: ancestor.distance,
            is_generic: matches!(signature.calling_convention, CallingConvention::Generic(_)),
            returns_variable: matches!(result, RetTypeType::ByRef(_))
                && result_modifiers.is_empty(),
            is_read_only: !is_init_only
                && (reader.assembly.read_only_methods.contains(&row)
                    || reader.assembly.read_only_structs.contains(&ancestor.row)),
            is_init_only,
            is_complete: matches!(signature.calling_convention, CallingConvention::Default)
                && !matches!(result, RetTypeType::ByRef(_))
                && result_modifiers.is_empty()
                && signature.params.iter().all(|it| it.0.is_empty()),
        })
    }

    /// The type that is passed in place of a span.
    fn stand_in(&self, span: &ForeignType) -> Option<ForeignType> {
        match (span.system_name()?, span.arguments()) {
            ("ReadOnlySpan`1", [item]) if item.system_name() == Some("Char") => {
                Some(self.system_type("String"))
            }
            ("ReadOnlySpan`1" | "Span`1", [item]) => {
                Some(ForeignType::Array(Box::new(item.clone())))
            }
            _ => None,
        }
    }

    fn field(
        &self,
        imported: &ForeignType,
        ancestor: &Ancestor,
        row: usize,
        access: Access,
    ) -> Option<Overload> {
        let field = at(&ancestor.reader.tables().field, row)?;
        let signature: FieldSig = ancestor.reader.signature(field.signature)?;
        let declared = self.decode(&ancestor.reader, &signature.field_type);
        let (parameters, result) = match access {
            Access::StoreField => (vec![Parameter::plain(declared)], self.system_type("Void")),
            _ => (Vec::new(), declared),
        };
        Some(Overload {
            owner: ancestor.instance.clone(),
            name: ancestor.reader.string(field.name)?.into(),
            access,
            receiver: (field.flags & STATIC == 0).then(|| imported.clone()),
            parameters,
            result,
            distance: ancestor.distance,
            is_generic: false,
            returns_variable: false,
            is_read_only: access == Access::LoadField,
            is_init_only: false,
            is_complete: signature.custom_modifiers.is_empty()
                && !signature.by_ref
                && field.flags & LITERAL_FIELD == 0,
        })
    }
}

impl Ancestor<'_> {
    fn sources(&self) -> impl Iterator<Item = (String, Source)> {
        let reader = &self.reader;
        let is_constructible =
            self.distance == 0 && self.instance.kind() != Some(Kind::AbstractClass);
        let method = move |row| {
            let method = at(&reader.tables().method_def, row)?;
            let has = |flags| method.flags & flags == flags;
            if method.flags & ACCESS != PUBLIC || has(STATIC | VIRTUAL_METHOD) {
                return None;
            }
            let name = reader.string(method.name)?;
            let export = match name.split_once('_').filter(|_| has(SPECIAL_METHOD)) {
                _ if name == ".ctor" => is_constructible.then_some(CONSTRUCTOR_EXPORT)?.into(),
                Some(("get", property)) => property.into(),
                Some((verb @ ("set" | "add" | "remove"), target)) => format!("{verb}-{target}!"),
                _ => name.into(),
            };
            Some((export, Source::Method(row)))
        };
        let field = |row| {
            let field = at(&reader.tables().field, row)?;
            let name = reader.string(field.name)?;
            let load = (name.to_string(), Source::Field(row, Access::LoadField));
            let store = (field.flags & (READ_ONLY_FIELD | LITERAL_FIELD) == 0).then(|| {
                (
                    format!("set-{name}!"),
                    Source::Field(row, Access::StoreField),
                )
            });
            (field.flags & (ACCESS | SPECIAL_FIELD) == PUBLIC)
                .then(|| [load].into_iter().chain(store))
        };
        let fields = reader.fields_of(self.row).filter_map(field).flatten();
        reader.methods_of(self.row).filter_map(method).chain(fields)
    }
}

/// What a field is, if it is static and never changes.
fn constant(reader: &Reader<'_>, row: usize, field: &Overload) -> Option<Member> {
    let flags = at(&reader.tables().field, row)?.flags;
    if flags & STATIC == 0 || flags & (READ_ONLY_FIELD | LITERAL_FIELD) == 0 {
        return None;
    }
    let literal = reader
        .constant_of(row)
        .filter(|_| flags & LITERAL_FIELD != 0);
    let known = literal.and_then(|(element_type, bytes)| match field.result.kind()? {
        Kind::Enum if field.result == field.owner => Some(Member::Enumerator(
            integer(element_type, bytes)? as i64,
            bytes.len() == 8,
        )),
        _ if field.result.scalar().is_some() => {
            literal_of(element_type, bytes).map(Member::Literal)
        }
        _ => None,
    });
    known.or_else(|| Some(Member::ReadOnly(vec![field.clone()])))
}

/// The element types are those of ECMA-335 II.23.1.16.
fn literal_of(element_type: u8, bytes: &[u8]) -> Option<Constant> {
    let units = || {
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&unit| u16::from_le_bytes(unit))
    };
    Some(match element_type {
        0x02 => Constant::Boolean(bytes != [0]),
        0x03 => Constant::Character(char::decode_utf16(units()).next()?.ok()?),
        0x0C => Constant::Flonum(f32::from_le_bytes(bytes.try_into().ok()?).into()),
        0x0D => Constant::Flonum(f64::from_le_bytes(bytes.try_into().ok()?)),
        0x0E => Datum::String(String::from_utf16_lossy(&Vec::from_iter(units()))).into(),
        _ => Constant::Fixnum(integer(element_type, bytes)?.try_into().ok()?),
    })
}

fn integer(element_type: u8, bytes: &[u8]) -> Option<i128> {
    let value = match element_type {
        0x04 | 0x06 | 0x08 | 0x0A => num_bigint::BigInt::from_signed_bytes_le(bytes),
        0x05 | 0x07 | 0x09 | 0x0B => num_bigint::BigUint::from_bytes_le(bytes).into(),
        _ => return None,
    };
    value.try_into().ok()
}

impl Member {
    /// Those that the compiler knows.
    pub fn overloads(&self) -> &[Overload] {
        match self {
            Member::ReadOnly(overloads) | Member::Procedure(Some(overloads)) => overloads,
            _ => &[],
        }
    }
}

impl Overload {
    /// The declared type of the field that it loads or stores.
    pub fn field_type(&self) -> &ForeignType {
        self.parameters
            .first()
            .map_or(&self.result, |it| &it.declared)
    }

    /// The type of a parameter or of the result, for the type that was imported.
    pub fn actual(&self, declared: &ForeignType) -> ForeignType {
        declared.substitute(self.owner.arguments())
    }

    /// The type of what a call gives.
    pub fn value_type(&self) -> ForeignType {
        match self.access {
            Access::Constructor => self.owner.clone(),
            _ => self.actual(&self.result),
        }
    }

    /// The constructor that every struct has, though its metadata doesn't.
    fn default_value(owner: &ForeignType) -> Overload {
        Overload {
            owner: owner.clone(),
            name: ".ctor".into(),
            access: Access::Constructor,
            receiver: None,
            parameters: Vec::new(),
            result: ForeignType::Unknown,
            distance: 0,
            is_generic: false,
            returns_variable: false,
            is_read_only: false,
            is_init_only: false,
            is_complete: false,
        }
    }

    fn is_usable(&self) -> bool {
        let declared = self.parameters.iter().map(|it| &it.declared);
        declared
            .chain(&self.receiver)
            .chain([&self.value_type()])
            .all(ForeignType::can_be_boxed)
    }
}

/// Its parameters, as the runtime lists them.
impl fmt::Display for Overload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |parameter: &Parameter| {
            let actual = self.actual(&parameter.declared);
            match parameter {
                Parameter { is_out: true, .. } => format!("out {actual}"),
                Parameter {
                    is_by_reference: true,
                    ..
                } => format!("ref {actual}"),
                Parameter {
                    is_params: true, ..
                } => format!("params {actual}"),
                Parameter {
                    is_optional: true, ..
                } => format!("[{actual}]"),
                _ => actual.to_string(),
            }
        };
        let receiver = self.receiver.iter().map(ToString::to_string);
        let parameters: Vec<_> = receiver
            .chain(self.parameters.iter().map(describe))
            .collect();
        write!(f, "({})", parameters.join(", "))
    }
}

impl Parameter {
    fn plain(declared: ForeignType) -> Parameter {
        Parameter {
            declared,
            is_by_reference: false,
            is_out: false,
            is_optional: false,
            is_params: false,
            is_span: false,
        }
    }
}
