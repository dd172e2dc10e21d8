//! Reads one assembly's tables. Only its types' names are read at once, and the rest on demand.

use std::ops::Range;
use std::sync::Arc;

use dotnetdll::binary::heap::{BlobReader, Reader as _, StringsReader};
use dotnetdll::binary::metadata::index::{
    self, CustomAttributeType, HasConstant, HasCustomAttribute, MemberRefParent, ResolutionScope,
    TypeDefOrRef,
};
use dotnetdll::binary::metadata::table::{self, Tables};
use rustc_hash::{FxHashMap, FxHashSet};
use scroll::Pread;
use scroll::ctx::TryFromCtx;

use super::types::{Key, key_of};
use super::{Definition, Home, Identity, Kind, Literal, Usage};
use crate::AssemblyFile;

/// Types nest no deeper than this, unless the file is damaged.
const MOST_NESTING: usize = 32;

pub struct Assembly {
    strings: Vec<u8>,
    blobs: Vec<u8>,
    pub tables: Tables,
    identity: Arc<Identity>,
    /// Rows count from 1, here as in the tables.
    pub public_types: FxHashMap<Key, usize>,
    enclosing_types: FxHashMap<usize, usize>,
    ref_structs: FxHashSet<usize>,
    pub read_only_structs: FxHashSet<usize>,
    pub read_only_methods: FxHashSet<usize>,
    pub params_arrays: FxHashSet<usize>,
}

/// An assembly with its heaps at hand. A method gives `None` if the file is damaged.
pub struct Reader<'a> {
    pub assembly: &'a Assembly,
    strings: StringsReader<'a>,
    blobs: BlobReader<'a>,
}

impl Assembly {
    /// `image` is the framework's, or has been verified. `None` if it is not an assembly.
    pub fn read(image: &[u8], is_framework: bool) -> Option<Assembly> {
        let file = AssemblyFile::open(image).ok()?;
        let nesting = file.tables.nested_class.iter();
        let mut assembly = Assembly {
            enclosing_types: nesting
                .map(|it| (it.nested_class.0, it.enclosing_class.0))
                .collect(),
            identity: Arc::new(identity(&file, is_framework)?),
            strings: file.strings.into(),
            blobs: file.blobs.into(),
            tables: file.tables,
            public_types: FxHashMap::default(),
            ref_structs: FxHashSet::default(),
            read_only_structs: FxHashSet::default(),
            read_only_methods: FxHashSet::default(),
            params_arrays: FxHashSet::default(),
        };
        let reader = assembly.reader();
        let rows = 1..=assembly.tables.type_def.len();
        let public_types = rows.filter_map(|row| Some((key_of(reader.path_of_public(row)?), row)));
        let public_types = public_types.collect();
        let (mut ref_structs, mut params_arrays) = <(FxHashSet<_>, FxHashSet<_>)>::default();
        let (mut structs, mut methods) = <(FxHashSet<_>, FxHashSet<_>)>::default();
        for attribute in &assembly.tables.custom_attribute {
            let is = |name| reader.attribute_name(attribute) == Some(name);
            match attribute.parent {
                HasCustomAttribute::TypeDef(row) if is("IsByRefLikeAttribute") => {
                    ref_structs.insert(row)
                }
                HasCustomAttribute::TypeDef(row) if is("IsReadOnlyAttribute") => {
                    structs.insert(row)
                }
                HasCustomAttribute::MethodDef(row) if is("IsReadOnlyAttribute") => {
                    methods.insert(row)
                }
                HasCustomAttribute::Param(row)
                    if is("ParamArrayAttribute") || is("ParamCollectionAttribute") =>
                {
                    params_arrays.insert(row)
                }
                _ => false,
            };
        }
        assembly.public_types = public_types;
        (assembly.ref_structs, assembly.params_arrays) = (ref_structs, params_arrays);
        (assembly.read_only_structs, assembly.read_only_methods) = (structs, methods);
        Some(assembly)
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader {
            assembly: self,
            strings: StringsReader::new(&self.strings),
            blobs: BlobReader::new(&self.blobs),
        }
    }
}

/// A type's namespace, and the names of its enclosing types and itself.
type Path<'a> = (&'a str, Vec<&'a str>);

impl<'a> Reader<'a> {
    pub fn tables(&self) -> &'a Tables {
        &self.assembly.tables
    }

    pub fn string(&self, index: index::String) -> Option<&'a str> {
        self.strings.at_index(index).ok()
    }

    pub fn signature<T>(&self, index: index::Blob) -> Option<T>
    where
        T: TryFromCtx<'a, (), Error: From<scroll::Error>>,
    {
        self.blobs.at_index(index).ok()?.pread(0).ok()
    }

    /// The value of a literal field, or the default of a parameter.
    pub fn constant_of(&self, owner: HasConstant) -> Option<Literal> {
        let constant = self
            .tables()
            .constant
            .iter()
            .find(|it| it.parent == owner)?;
        Literal::read(
            constant.constant_type,
            self.blobs.at_index(constant.value).ok()?,
        )
    }

    /// That which a type declares itself.
    pub fn usage_of(&self, row: usize) -> Option<Usage> {
        let usage = self.tables().custom_attribute.iter().find(|it| {
            it.parent == HasCustomAttribute::TypeDef(row)
                && self.attribute_name(it) == Some("AttributeUsageAttribute")
        })?;
        Usage::read(self.blobs.at_index(usage.value).ok()?)
    }

    pub fn definition(&self, row: usize) -> Option<Definition> {
        const INTERFACE: u32 = 0x20;
        const ABSTRACT: u32 = 0x80;
        const SEALED: u32 = 0x100;
        let (namespace, names) = self.path_of_public(row)?;
        let table::TypeDef { flags, extends, .. } = *at(&self.tables().type_def, row)?;
        let base = match extends {
            TypeDefOrRef::TypeDef(base) => self.path_of_public(base),
            TypeDefOrRef::TypeRef(base) => self.path_of_reference(base).map(|(path, _)| path),
            TypeDefOrRef::TypeSpec(_) | TypeDefOrRef::Null => None,
        };
        let base = base.filter(|(namespace, _)| *namespace == "System");
        let kind = match (
            base.map(|(_, names)| names[0]),
            flags & (INTERFACE | ABSTRACT | SEALED),
        ) {
            _ if self.assembly.ref_structs.contains(&row) => Kind::RefStruct,
            (Some("ValueType"), SEALED) => Kind::Struct,
            (Some("Enum"), _) => Kind::Enum,
            (Some("MulticastDelegate"), _) => Kind::Delegate,
            (_, 0) => Kind::Class,
            (_, ABSTRACT) => Kind::AbstractClass,
            (_, SEALED) => Kind::SealedClass,
            _ if flags & INTERFACE != 0 => Kind::Interface,
            _ => Kind::StaticClass,
        };
        Some(Definition {
            home: Home::Assembly(self.assembly.identity.clone()),
            namespace: namespace.into(),
            names: names.into_iter().map(String::from).collect(),
            kind,
        })
    }

    /// The type that a row refers to, and the assembly that it expects it in.
    pub fn reference(&self, row: usize) -> Option<(Key, &'a str)> {
        let (path, assembly) = self.path_of_reference(row)?;
        Some((key_of(path), assembly))
    }

    pub fn methods_of(&self, row: usize) -> Range<usize> {
        let tables = self.tables();
        run(
            &tables.type_def,
            row,
            |it| it.method_list.0,
            tables.method_def.len(),
        )
    }

    pub fn fields_of(&self, row: usize) -> Range<usize> {
        let tables = self.tables();
        run(
            &tables.type_def,
            row,
            |it| it.field_list.0,
            tables.field.len(),
        )
    }

    pub fn parameters_of(&self, method: usize) -> Range<usize> {
        let tables = self.tables();
        run(
            &tables.method_def,
            method,
            |it| it.param_list.0,
            tables.param.len(),
        )
    }

    fn path_of_public(&self, mut row: usize) -> Option<Path<'a>> {
        const VISIBILITY: u32 = 7;
        const PUBLIC: u32 = 1;
        const NESTED_PUBLIC: u32 = 2;
        let mut names = Vec::new();
        while names.len() < MOST_NESTING {
            let definition = at(&self.tables().type_def, row)?;
            names.insert(0, self.string(definition.type_name)?);
            match definition.flags & VISIBILITY {
                PUBLIC => return Some((self.string(definition.type_namespace)?, names)),
                NESTED_PUBLIC => row = *self.assembly.enclosing_types.get(&row)?,
                _ => break,
            }
        }
        None
    }

    fn path_of_reference(&self, mut row: usize) -> Option<(Path<'a>, &'a str)> {
        let mut names = Vec::new();
        while names.len() < MOST_NESTING {
            let reference = at(&self.tables().type_ref, row)?;
            names.insert(0, self.string(reference.type_name)?);
            let assembly = match reference.resolution_scope {
                ResolutionScope::TypeRef(enclosing) => {
                    row = enclosing;
                    continue;
                }
                ResolutionScope::AssemblyRef(assembly) => {
                    self.string(at(&self.tables().assembly_ref, assembly)?.name)?
                }
                _ => "",
            };
            return Some(((self.string(reference.type_namespace)?, names), assembly));
        }
        None
    }

    fn attribute_name(&self, attribute: &table::CustomAttribute) -> Option<&'a str> {
        let tables = self.tables();
        self.string(match attribute.attr_type {
            CustomAttributeType::MemberRef(row) => match at(&tables.member_ref, row)?.class {
                MemberRefParent::TypeRef(class) => at(&tables.type_ref, class)?.type_name,
                _ => return None,
            },
            CustomAttributeType::MethodDef(row) => {
                let class = tables
                    .type_def
                    .partition_point(|it| it.method_list.0 <= row);
                at(&tables.type_def, class)?.type_name
            }
            CustomAttributeType::Null => return None,
        })
    }
}

pub fn at<T>(table: &[T], row: usize) -> Option<&T> {
    table.get(row.checked_sub(1)?)
}

/// The rows of another table that belong to `row`, which last until those of the next.
fn run<T>(table: &[T], row: usize, first: impl Fn(&T) -> usize, length: usize) -> Range<usize> {
    let start = |row| at(table, row).map_or(length + 1, &first).min(length + 1);
    start(row)..start(row + 1)
}

fn identity(file: &AssemblyFile, is_framework: bool) -> Option<Identity> {
    let row = file.tables.assembly.first()?;
    Some(Identity {
        name: file.string(row.name)?.into(),
        version: [
            row.major_version,
            row.minor_version,
            row.build_number,
            row.revision_number,
        ],
        public_key: file.blob(row.public_key)?.into(),
        is_framework,
    })
}
