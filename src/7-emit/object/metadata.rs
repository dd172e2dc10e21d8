//! The classes, methods and fields that a unit defines, and those that it refers to.

use std::sync::Arc;

pub use clr::foreign::Visibility;
use clr::foreign::{Attribute, Definition, ForeignType, Literal, Overload};
use clr::{ClassId, Type};
use index_vec::{IndexVec, define_index_type};
use indexmap::IndexSet;
use ir::AssemblyName;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

define_index_type! { pub struct MethodId = u32; }
define_index_type! { pub struct FieldId = u32; }

#[derive(Default, Serialize, Deserialize)]
pub struct Metadata {
    pub classes: IndexVec<ClassId, Class>,
    pub methods: IndexVec<MethodId, Method>,
    pub fields: IndexVec<FieldId, FieldOrigin>,
    pub entry_point: Option<MethodId>,
    /// What `Type::Foreign` indexes.
    pub foreign_types: IndexSet<ForeignType, FxBuildHasher>,
    /// The types and the strings that are operands of instructions.
    pub types: IndexSet<Type, FxBuildHasher>,
    pub strings: IndexSet<String, FxBuildHasher>,
    /// The lists of local variables that methods have.
    pub locals: IndexSet<Vec<Type>, FxBuildHasher>,
}

#[derive(Serialize, Deserialize)]
pub struct Class {
    pub namespace: String,
    /// It gets a suffix if another class of the assembly has it already.
    pub name: String,
    /// A class of the unit's own comes before any that derives from it.
    pub base: Type,
    pub interfaces: Vec<ForeignType>,
    pub is_sealed: bool,
    pub is_abstract: bool,
    pub visibility: Visibility,
    /// Classes of several units that have the same identity are one class, whose members of the
    /// same name are one member. Any of those units may give such a method its body.
    pub identity: Option<String>,
    /// Whether the CLR may run its initialiser at any time before a field is used.
    pub is_initialised_early: bool,
    /// The foreign type by which code refers to it, if any does.
    pub known_as: Option<Arc<Definition>>,
    pub attributes: Vec<Attribute>,
}

#[derive(Serialize, Deserialize)]
pub struct Method {
    pub kind: MethodKind,
    /// Starting with `this`, unless the method is static.
    pub parameters: Vec<Type>,
    pub result: Type,
    pub origin: MethodOrigin,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum MethodKind {
    Static,
    /// Static, and free to share its name with methods that take other parameters.
    Overload,
    /// Not virtual. Like those below, it may share its name.
    Instance,
    /// Virtual so that it can implement an interface's method, but not to be overridden.
    Final,
    Virtual,
    /// Virtual, with no body.
    Abstract,
    /// Virtual, and overriding the base class's method of its name.
    Override,
    Constructor,
    /// Runs before the first use of its class.
    Initialiser,
}

#[derive(Serialize, Deserialize)]
pub enum MethodOrigin {
    Defined(MethodDefinition),
    Runtime {
        class: Type,
        name: String,
    },
    Framework(FrameworkMethod),
    /// A static method of another Scheme assembly. Its class is a namespace and a name.
    External {
        assembly: AssemblyName,
        class: (String, String),
        name: String,
    },
    /// A member of a type that the program imports.
    Foreign(Box<Overload>),
}

#[derive(Serialize, Deserialize)]
pub struct MethodDefinition {
    pub class: ClassId,
    pub name: String,
    pub visibility: Visibility,
    /// Set if it is part of a property or an event. Its name then starts as .NET's custom is.
    pub accessor: Option<Accessor>,
    pub type_parameters: Vec<String>,
    /// They leave out `this`, and may stop before the last parameter.
    pub parameters: Vec<ParameterDefinition>,
    pub attributes: Vec<Attribute>,
    /// Whether the JIT is to compile it quickly, and never again.
    pub is_unoptimized: bool,
    /// The methods that it overrides or implements, besides any of its own name.
    pub overrides: Vec<MethodId>,
}

#[derive(Serialize, Deserialize)]
pub struct Accessor {
    pub role: Role,
    /// The name of the property or event. Its type, and any indexes, are those of the accessor.
    pub member: String,
    /// Those of the property or event, which any one of its accessors may have.
    pub attributes: Vec<Attribute>,
}

/// An event has an adder and then a remover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Getter,
    Setter,
    Adder,
    Remover,
    Raiser,
}

#[derive(Default, Serialize, Deserialize)]
pub struct ParameterDefinition {
    pub name: String,
    pub is_out: bool,
    /// Whether C# may pass its items one by one.
    pub is_params: bool,
    pub default: Option<Literal>,
    pub attributes: Vec<Attribute>,
}

/// The few methods of the framework that compiled code calls directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FrameworkMethod {
    GetType,
    GetTypeFromHandle,
    TypesEqual,
}

#[derive(Serialize, Deserialize)]
pub enum FieldOrigin {
    Defined(FieldDefinition),
    /// A static field whose address is that of `content` in the image.
    Data {
        class: ClassId,
        #[serde(with = "serde_bytes")]
        content: Vec<u8>,
    },
    Runtime {
        class: Type,
        name: String,
        clr_type: Type,
    },
    Foreign(Box<Overload>),
}

#[derive(Serialize, Deserialize)]
pub struct FieldDefinition {
    pub class: ClassId,
    pub name: String,
    pub clr_type: Type,
    pub is_static: bool,
    pub visibility: Visibility,
    /// Whether it keeps the value that its class's initialiser gives it, which the JIT relies on.
    pub is_read_only: bool,
    pub attributes: Vec<Attribute>,
}

impl Role {
    const PREFIXES: [(Role, &str); 5] = [
        (Role::Getter, "get_"),
        (Role::Setter, "set_"),
        (Role::Adder, "add_"),
        (Role::Remover, "remove_"),
        (Role::Raiser, "raise_"),
    ];

    pub fn prefix(self) -> &'static str {
        Role::PREFIXES[self as usize].1
    }

    /// The role that a method's name shows, and the name of its property or event.
    pub fn of(method: &str) -> Option<(Role, &str)> {
        let mut roles = Role::PREFIXES.into_iter();
        roles.find_map(|(role, prefix)| Some((role, method.strip_prefix(prefix)?)))
    }
}

impl MethodKind {
    pub fn has_this(self) -> bool {
        !matches!(
            self,
            MethodKind::Static | MethodKind::Overload | MethodKind::Initialiser
        )
    }
}
