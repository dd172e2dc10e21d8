//! Checks that the rows of an assembly's tables refer to what is there, by ECMA-335 II.22.
//!
//! An assembly from another compiler has no checksum, so this is all that shows damage in it. Once
//! it has passed, dotnetdll may decode any of its signatures.

mod signatures;

use dotnetdll::binary::cli::RVASize;
use dotnetdll::binary::metadata::index::{
    Blob, CustomAttributeType, Implementation, MemberRefParent, ResolutionScope, TokenTarget,
    TypeDefOrRef,
};
use dotnetdll::binary::metadata::table::{Constant, Kind, MethodDef};
use dotnetdll::binary::signature::encoded::{self, TypeDefOrRefOrSpec};
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;
use scroll::Pread;

use super::file::{AssemblyFile, Fault};
use signatures::Signature;

impl AssemblyFile<'_> {
    pub fn validate(&self) -> Result<(), Fault> {
        type Test<'a> = fn(&AssemblyFile<'a>) -> bool;
        let parts: [(_, Test); _] = [
            ("types", Self::has_sound_types),
            ("fields", Self::has_sound_fields),
            ("methods", Self::has_sound_methods),
            ("references", Self::has_sound_references),
            ("attributes", Self::has_sound_attributes),
            ("resources", Self::has_sound_resources),
            ("base types", Self::has_no_type_that_inherits_itself),
        ];
        let damaged = parts.into_iter().find(|(_, is_sound)| !is_sound(self));
        damaged.map_or(Ok(()), |(part, _)| Err(Fault::Damaged(part)))
    }

    fn has_sound_types(&self) -> bool {
        let (tables, types) = (&self.tables, &self.tables.type_def);
        let is_defined = |row| has_row(types, row);
        types.iter().all(|it| {
            self.string(it.type_name).is_some()
                && self.string(it.type_namespace).is_some()
                && (it.extends == TypeDefOrRef::Null || self.has_type(it.extends.into()))
        }) && are_runs(types.iter().map(|it| it.field_list.0), &tables.field)
            && are_runs(types.iter().map(|it| it.method_list.0), &tables.method_def)
            && (tables.interface_impl.iter())
                .all(|it| is_defined(it.class.0) && self.has_type(it.interface.into()))
            && (tables.nested_class.iter())
                .all(|it| is_defined(it.nested_class.0) && is_defined(it.enclosing_class.0))
            && (tables.type_spec.iter()).all(|it| self.holds(it.signature, Signature::any_type))
    }

    fn has_sound_fields(&self) -> bool {
        let tables = &self.tables;
        (tables.field.iter())
            .all(|it| self.string(it.name).is_some() && self.holds(it.signature, Signature::field))
            && tables.constant.iter().all(|it| self.is_sound_constant(it))
    }

    fn is_sound_constant(&self, constant: &Constant) -> bool {
        use encoded::*;
        let Some(size) = self.blob(constant.value).map(<[u8]>::len) else {
            return false;
        };
        match constant.constant_type {
            ELEMENT_TYPE_BOOLEAN | ELEMENT_TYPE_I1 | ELEMENT_TYPE_U1 => size == 1,
            ELEMENT_TYPE_CHAR | ELEMENT_TYPE_I2 | ELEMENT_TYPE_U2 => size == 2,
            ELEMENT_TYPE_I4 | ELEMENT_TYPE_U4 | ELEMENT_TYPE_R4 => size == 4,
            ELEMENT_TYPE_I8 | ELEMENT_TYPE_U8 | ELEMENT_TYPE_R8 => size == 8,
            ELEMENT_TYPE_STRING | ELEMENT_TYPE_CLASS => true,
            _ => false,
        }
    }

    fn has_sound_methods(&self) -> bool {
        let (tables, methods) = (&self.tables, &self.tables.method_def);
        methods.iter().all(|it| self.is_sound_method(it))
            && are_runs(methods.iter().map(|it| it.param_list.0), &tables.param)
            && tables.param.iter().all(|it| self.string(it.name).is_some())
            && (tables.property.iter()).all(|it| {
                self.string(it.name).is_some() && self.holds(it.property_type, Signature::method)
            })
            && (tables.method_semantics.iter()).all(|it| has_row(methods, it.method.0))
    }

    fn is_sound_method(&self, method: &MethodDef) -> bool {
        const STATIC: u16 = 0x10;
        const HAS_THIS: u8 = 0x20;
        let convention = self.blob(method.signature).and_then(<[u8]>::first);
        let body = RVASize {
            rva: method.rva,
            size: 1,
        };
        self.string(method.name).is_some()
            && self.holds(method.signature, Signature::method)
            && convention.is_some_and(|it| (it & HAS_THIS == 0) == (method.flags & STATIC != 0))
            && (method.rva == 0 || self.image.at_rva(&body).is_ok())
    }

    fn has_sound_references(&self) -> bool {
        let tables = &self.tables;
        let has_scope = |scope| match scope {
            ResolutionScope::AssemblyRef(row) => has_row(&tables.assembly_ref, row),
            ResolutionScope::TypeRef(row) => has_row(&tables.type_ref, row),
            ResolutionScope::ModuleRef(row) => has_row(&tables.module_ref, row),
            ResolutionScope::Module(_) | ResolutionScope::Null => true,
        };
        let has_parent = |parent| match parent {
            MemberRefParent::TypeDef(row) => has_row(&tables.type_def, row),
            MemberRefParent::TypeRef(row) => has_row(&tables.type_ref, row),
            MemberRefParent::TypeSpec(row) => has_row(&tables.type_spec, row),
            MemberRefParent::MethodDef(row) => has_row(&tables.method_def, row),
            MemberRefParent::ModuleRef(row) => has_row(&tables.module_ref, row),
            MemberRefParent::Null => false,
        };
        (tables.assembly.iter()).all(|it| self.blob(it.public_key).is_some())
            && tables.type_ref.iter().all(|it| {
                has_scope(it.resolution_scope)
                    && self.string(it.type_name).is_some()
                    && self.string(it.type_namespace).is_some()
            })
            && tables.member_ref.iter().all(|it| {
                has_parent(it.class)
                    && self.string(it.name).is_some()
                    && self.holds(it.signature, Signature::member)
            })
    }

    fn has_sound_attributes(&self) -> bool {
        let tables = &self.tables;
        let has_constructor = |constructor| match constructor {
            CustomAttributeType::MethodDef(row) => has_row(&tables.method_def, row),
            CustomAttributeType::MemberRef(row) => has_row(&tables.member_ref, row),
            CustomAttributeType::Null => false,
        };
        (tables.custom_attribute.iter())
            .all(|it| has_constructor(it.attr_type) && self.blob(it.value).is_some())
    }

    fn has_sound_resources(&self) -> bool {
        let resources = self.tables.manifest_resource.iter();
        let mut own = resources.filter(|it| it.implementation == Implementation::Null);
        own.all(|it| self.resource_at(it.offset).is_some())
    }

    /// The ancestors of a generic type that did could double in size at each step.
    fn has_no_type_that_inherits_itself(&self) -> bool {
        let tables = &self.tables;
        let bases = (1..).zip(tables.type_def.iter().map(|it| it.extends));
        let interfaces = (tables.interface_impl.iter()).map(|it| (it.class.0, it.interface));
        let edges = (bases.chain(interfaces))
            .filter_map(|(row, parent)| Some((row, self.definition_of(parent)?)));
        toposort(&DiGraph::<(), (), usize>::from_edges(edges), None).is_ok()
    }

    /// The row of the type, or of the generic type that it instantiates, if that is defined here.
    fn definition_of(&self, parent: TypeDefOrRef) -> Option<usize> {
        let TypeDefOrRefOrSpec(token) = match parent {
            TypeDefOrRef::TypeSpec(row) => {
                let blob = self.blob(self.tables.type_spec[row - 1].signature)?;
                let generic = blob.strip_prefix(&[encoded::ELEMENT_TYPE_GENERICINST]);
                generic.unwrap_or(blob).pread(1).ok()?
            }
            _ => parent.into(),
        };
        let is_here = token.target == TokenTarget::Table(Kind::TypeDef);
        Some(token.index).filter(|&row| is_here && has_row(&self.tables.type_def, row))
    }

    fn has_type(&self, TypeDefOrRefOrSpec(token): TypeDefOrRefOrSpec) -> bool {
        match token.target {
            TokenTarget::Table(Kind::TypeDef) => has_row(&self.tables.type_def, token.index),
            TokenTarget::Table(Kind::TypeRef) => has_row(&self.tables.type_ref, token.index),
            TokenTarget::Table(Kind::TypeSpec) => has_row(&self.tables.type_spec, token.index),
            _ => false,
        }
    }

    fn holds<'a>(&'a self, blob: Blob, walk: fn(&mut Signature<'a>) -> Option<()>) -> bool {
        let signature = self.blob(blob).map(|bytes| Signature::new(self, bytes));
        signature.is_some_and(|mut it| walk(&mut it).is_some())
    }
}

fn has_row<T>(table: &[T], row: usize) -> bool {
    (1..=table.len()).contains(&row)
}

/// Whether `starts` divide `table` into runs of rows, which may be empty.
fn are_runs<T>(starts: impl Iterator<Item = usize>, table: &[T]) -> bool {
    starts.chain([table.len() + 1]).is_sorted()
}
