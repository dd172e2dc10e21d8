//! Reads the members of a type, and of those that it inherits from, out of metadata.

use std::collections::VecDeque;

use dotnetdll::binary::metadata::index::{HasConstant, TypeOrMethodDef};
use dotnetdll::binary::signature::encoded::{Param, ParamType, RetType, RetTypeType};
use dotnetdll::binary::signature::kinds::{CallingConvention, FieldSig, MethodDefSig};

use super::assembly::{Reader, at};
use super::signature::{CONSTRUCTOR, export_name, setter_name};
use super::{Access, Catalog, Dispatch, ForeignType, Kind, Overload, Parameter, Usage, Visibility};

/// A type has no more base types and interfaces than this, unless a file is damaged.
const MOST_ANCESTORS: usize = 200;

// The flags of methods and fields, from ECMA-335 II.23.1.
const STATIC: u16 = 0x10;
const READ_ONLY_FIELD: u16 = 0x20;
const LITERAL_FIELD: u16 = 0x40;
const SPECIAL_FIELD: u16 = 0x200;
const FINAL_METHOD: u16 = 0x20;
const VIRTUAL_METHOD: u16 = 0x40;
const ABSTRACT_METHOD: u16 = 0x400;
const SPECIAL_METHOD: u16 = 0x800;

/// A type that an imported one is or inherits from.
pub(super) struct Ancestor<'a> {
    pub instance: ForeignType,
    catalog: &'a Catalog,
    reader: Reader<'a>,
    row: usize,
    distance: usize,
}

/// A row that gives a name a meaning.
pub(super) struct Source {
    pub name: String,
    /// Whether a program that imports the type can use it, and not only a class that extends it.
    pub is_exported: bool,
    row: usize,
    access: Access,
}

impl Catalog {
    /// The type itself first. Also tells whether all were found.
    pub(super) fn ancestors(&self, imported: &ForeignType) -> (Vec<Ancestor<'_>>, bool) {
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
            let ancestor = Ancestor {
                instance,
                catalog: self,
                reader,
                row,
                distance,
            };
            match ancestor.instance.kind() {
                Some(Kind::StaticClass) => {}
                Some(Kind::Interface) => pending.extend(ancestor.interfaces().map(|it| (it, 1))),
                _ => pending.extend(ancestor.base().map(|it| (it, distance + 1))),
            }
            ancestors.push(ancestor);
        }
        (ancestors, are_all_found)
    }
}

impl Ancestor<'_> {
    fn base(&self) -> Option<ForeignType> {
        let own = at(&self.reader.tables().type_def, self.row)?;
        let base = self.catalog.decode_token(&self.reader, own.extends.into());
        (!self.instance.is_object()).then(|| base.substitute(self.instance.arguments(), &[]))
    }

    pub fn usage(&self) -> Option<Usage> {
        self.reader.usage_of(self.row)
    }

    /// Those that it lists itself.
    pub fn interfaces(&self) -> impl Iterator<Item = ForeignType> {
        let all = self.reader.tables().interface_impl.iter();
        all.filter(|it| it.class.0 == self.row).map(|it| {
            let interface = self.catalog.decode_token(&self.reader, it.interface.into());
            interface.substitute(self.instance.arguments(), &[])
        })
    }

    /// Its public and protected members.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        let reader = &self.reader;
        let method = move |row| {
            let method = at(&reader.tables().method_def, row)?;
            let has = |flags| method.flags & flags == flags;
            let is_public = visibility(method.flags)? == Visibility::Public;
            let name = reader.string(method.name)?;
            let is_callable = match name {
                CONSTRUCTOR if self.distance > 0 => return None,
                CONSTRUCTOR => self.instance.kind() != Some(Kind::AbstractClass),
                _ => !has(STATIC | VIRTUAL_METHOD),
            };
            Some(Source {
                name: export_name(name, has(SPECIAL_METHOD)),
                is_exported: is_public && is_callable,
                row,
                access: Access::Method,
            })
        };
        let field = |row| {
            let field = at(&reader.tables().field, row)?;
            let is_exported = visibility(field.flags)? == Visibility::Public;
            let source = |name, access| Source {
                name,
                is_exported,
                row,
                access,
            };
            let name = reader.string(field.name)?;
            let store = (field.flags & (READ_ONLY_FIELD | LITERAL_FIELD) == 0)
                .then(|| source(setter_name(name), Access::StoreField));
            let load = source(name.into(), Access::LoadField);
            (field.flags & SPECIAL_FIELD == 0).then(|| [load].into_iter().chain(store))
        };
        let fields = reader.fields_of(self.row).filter_map(field).flatten();
        reader.methods_of(self.row).filter_map(method).chain(fields)
    }

    /// `None` if the file is damaged.
    pub fn overload(&self, imported: &ForeignType, source: &Source) -> Option<Overload> {
        let mut overload = match source.access {
            Access::Method | Access::Constructor => self.method(imported, source.row)?,
            access => self.field(imported, source.row, access)?,
        };
        overload.distance = self.distance;
        Some(overload)
    }

    fn method(&self, imported: &ForeignType, row: usize) -> Option<Overload> {
        let (catalog, reader) = (self.catalog, &self.reader);
        let method = at(&reader.tables().method_def, row)?;
        let signature: MethodDefSig = reader.signature(method.signature)?;
        let RetType(result_modifiers, result) = &signature.ret_type;
        let name = reader.string(method.name)?;
        let access = match name {
            CONSTRUCTOR => Access::Constructor,
            _ => Access::Method,
        };
        let is_init_only = matches!(result, RetTypeType::Void) && !result_modifiers.is_empty();
        let (type_parameters, is_managed) = match signature.calling_convention {
            CallingConvention::Generic(_) => (
                catalog.type_parameters(reader, TypeOrMethodDef::MethodDef(row)),
                true,
            ),
            other => (Vec::new(), matches!(other, CallingConvention::Default)),
        };
        let parameters = (1..=u16::MAX).zip(&signature.params);
        Some(Overload {
            receiver: (signature.has_this && access == Access::Method).then(|| imported.clone()),
            parameters: parameters
                .map(|(sequence, Param(_, passed))| self.parameter(row, sequence, passed))
                .collect(),
            result: match result {
                RetTypeType::Type(encoded) | RetTypeType::ByRef(encoded) => {
                    catalog.decode(reader, encoded)
                }
                RetTypeType::TypedByRef => ForeignType::Pointer,
                RetTypeType::Void => catalog.system_type("Void"),
            },
            visibility: visibility(method.flags)?,
            dispatch: match method.flags & (VIRTUAL_METHOD | FINAL_METHOD) {
                _ if method.flags & ABSTRACT_METHOD != 0 => Dispatch::Abstract,
                VIRTUAL_METHOD => Dispatch::Virtual,
                _ => Dispatch::Fixed,
            },
            has_special_name: method.flags & SPECIAL_METHOD != 0,
            type_parameters,
            returns_variable: matches!(result, RetTypeType::ByRef(_))
                && result_modifiers.is_empty(),
            is_read_only: !is_init_only
                && (reader.assembly.read_only_methods.contains(&row)
                    || reader.assembly.read_only_structs.contains(&self.row)),
            is_init_only,
            is_complete: is_managed
                && !matches!(result, RetTypeType::ByRef(_))
                && result_modifiers.is_empty()
                && signature.params.iter().all(|it| it.0.is_empty()),
            ..Overload::new(&self.instance, name, access)
        })
    }

    fn parameter(&self, method: usize, sequence: u16, passed: &ParamType) -> Parameter {
        const IN: u16 = 1;
        const OUT: u16 = 2;
        const OPTIONAL: u16 = 0x10;
        const HAS_DEFAULT: u16 = 0x1000;
        let reader = &self.reader;
        let (row, flags, name) = (reader.parameters_of(method))
            .filter_map(|row| Some((row, at(&reader.tables().param, row)?)))
            .find(|(_, it)| it.sequence == sequence)
            .map(|(row, it)| (row, it.flags, reader.string(it.name)))
            .unwrap_or_default();
        let is_by_reference = matches!(passed, ParamType::ByRef(_));
        let declared = match passed {
            ParamType::Type(encoded) | ParamType::ByRef(encoded) => {
                self.catalog.decode(reader, encoded)
            }
            ParamType::TypedByRef => ForeignType::Pointer,
        };
        let stand_in = self.stand_in(&declared).filter(|_| !is_by_reference);
        Parameter {
            name: name.unwrap_or_default().into(),
            is_span: stand_in.is_some(),
            declared: stand_in.unwrap_or(declared),
            is_by_reference,
            is_out: is_by_reference && flags & (IN | OUT) == OUT,
            is_in: is_by_reference && flags & (IN | OUT) == IN,
            is_optional: flags & OPTIONAL != 0,
            default: (flags & HAS_DEFAULT != 0)
                .then(|| reader.constant_of(HasConstant::Param(row)))
                .flatten(),
            is_params: reader.assembly.params_arrays.contains(&row),
        }
    }

    /// The type that is passed in place of a span.
    fn stand_in(&self, span: &ForeignType) -> Option<ForeignType> {
        match (span.system_name()?, span.arguments()) {
            ("ReadOnlySpan`1", [item]) if item.system_name() == Some("Char") => {
                Some(self.catalog.system_type("String"))
            }
            ("ReadOnlySpan`1" | "Span`1", [item]) => {
                Some(ForeignType::Array(Box::new(item.clone())))
            }
            _ => None,
        }
    }

    fn field(&self, imported: &ForeignType, row: usize, access: Access) -> Option<Overload> {
        let reader = &self.reader;
        let field = at(&reader.tables().field, row)?;
        let signature: FieldSig = reader.signature(field.signature)?;
        let declared = self.catalog.decode(reader, &signature.field_type);
        let is_literal = field.flags & LITERAL_FIELD != 0;
        Some(Overload {
            receiver: (field.flags & STATIC == 0).then(|| imported.clone()),
            visibility: visibility(field.flags)?,
            literal: is_literal
                .then(|| reader.constant_of(HasConstant::Field(row)))
                .flatten(),
            is_init_only: field.flags & (READ_ONLY_FIELD | LITERAL_FIELD) != 0,
            is_complete: signature.custom_modifiers.is_empty() && !signature.by_ref && !is_literal,
            ..Overload::field(&self.instance, reader.string(field.name)?, declared, access)
        })
    }
}

/// `None` if no other assembly can use the member.
fn visibility(flags: u16) -> Option<Visibility> {
    match flags & 7 {
        4 | 5 => Some(Visibility::Protected),
        6 => Some(Visibility::Public),
        _ => None,
    }
}
