//! .NET types, with all that an assembly needs in order to refer to them.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use base::LibraryName;
use serde::{Deserialize, Serialize};

/// The assembly that has `System.Object`.
pub const CORE_ASSEMBLY: &str = "System.Runtime";
pub const CORE_VERSION: [u16; 4] = [10, 0, 0, 0];
/// C# refuses an assembly that names the framework by any other token.
pub const CORE_TOKEN: [u8; 8] = [0xb0, 0x3f, 0x5f, 0x7f, 0x11, 0xd5, 0x0a, 0x3a];

/// How source code names a type: its dotted name, and its number of type parameters.
pub type Key = (String, usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ForeignType {
    /// With its type arguments.
    Named(Arc<Definition>, Vec<ForeignType>),
    Array(Box<ForeignType>),
    /// A parameter of the generic type that declares a member.
    Variable(u32),
    /// A parameter of a generic method.
    MethodVariable(u32),
    /// The address of a variable, which is what a `ref` or an `out` parameter holds.
    Reference(Box<ForeignType>),
    Pointer,
    /// A type argument that hasn't been chosen, an array of several dimensions, or a type that wasn't found.
    Unknown,
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Definition {
    pub home: Home,
    pub namespace: String,
    /// Those of the enclosing types and then its own, as metadata spells them.
    pub names: Vec<String>,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Home {
    Assembly(Arc<Identity>),
    /// Scheme defines it, and it is in whichever assembly has this library or program.
    Library(LibraryName),
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    pub version: [u16; 4],
    /// The whole key, or its token.
    pub public_key: Vec<u8>,
    pub is_framework: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    Class,
    AbstractClass,
    SealedClass,
    StaticClass,
    Interface,
    Delegate,
    Struct,
    Enum,
    /// Such as a span. It can't be boxed.
    RefStruct,
}

/// A type that stands for one of Scheme's own, and that only Scheme's own values convert to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// With the fixnums that it can hold.
    Integer(RangeInclusive<i64>),
    Single,
    Double,
    Boolean,
    Char,
    String,
}

impl Definition {
    pub fn is_of_framework(&self) -> bool {
        matches!(&self.home, Home::Assembly(assembly) if assembly.is_framework)
    }

    /// As reflection spells it, without any type arguments.
    pub fn full_name(&self) -> String {
        let dot = if self.namespace.is_empty() { "" } else { "." };
        format!("{}{dot}{}", self.namespace, self.names.join("+"))
    }
}

impl ForeignType {
    /// A type of [`CORE_ASSEMBLY`], which takes no reading of the framework.
    pub fn core(namespace: &str, name: &str, kind: Kind, arguments: Vec<ForeignType>) -> Self {
        let assembly = Identity {
            name: CORE_ASSEMBLY.into(),
            version: CORE_VERSION,
            public_key: CORE_TOKEN.into(),
            is_framework: true,
        };
        let definition = Definition {
            home: Home::Assembly(Arc::new(assembly)),
            namespace: namespace.into(),
            names: vec![name.into()],
            kind,
        };
        ForeignType::Named(Arc::new(definition), arguments)
    }

    /// Such a type in the namespace `System`.
    pub fn system(name: &str, kind: Kind) -> ForeignType {
        ForeignType::core("System", name, kind, Vec::new())
    }

    pub fn object() -> ForeignType {
        ForeignType::system("Object", Kind::Class)
    }

    pub fn string() -> ForeignType {
        ForeignType::system("String", Kind::SealedClass)
    }

    pub fn task_of_object() -> ForeignType {
        let result = vec![ForeignType::object()];
        ForeignType::core("System.Threading.Tasks", "Task`1", Kind::Class, result)
    }

    pub fn definition(&self) -> Option<&Definition> {
        match self {
            ForeignType::Named(definition, _) => Some(definition),
            _ => None,
        }
    }

    pub fn kind(&self) -> Option<Kind> {
        Some(self.definition()?.kind)
    }

    pub fn arguments(&self) -> &[ForeignType] {
        match self {
            ForeignType::Named(_, arguments) => arguments,
            ForeignType::Array(item) | ForeignType::Reference(item) => std::slice::from_ref(item),
            _ => &[],
        }
    }

    /// Its name, if it is one of the framework's in the namespace `System`.
    pub fn system_name(&self) -> Option<&str> {
        let definition = self.definition()?;
        match definition.names.as_slice() {
            [name] if definition.is_of_framework() && definition.namespace == "System" => {
                Some(name)
            }
            _ => None,
        }
    }

    /// Its own, and those of the types in it.
    pub fn definitions(&self) -> Vec<&Definition> {
        let inner = self.arguments().iter().flat_map(ForeignType::definitions);
        self.definition().into_iter().chain(inner).collect()
    }

    pub fn is_of_framework(&self) -> bool {
        self.definitions().iter().all(|it| it.is_of_framework())
    }

    pub fn is_object(&self) -> bool {
        self.system_name() == Some("Object")
    }

    pub fn is_void(&self) -> bool {
        self.system_name() == Some("Void")
    }

    pub fn is_value_type(&self) -> bool {
        matches!(
            self.kind(),
            Some(Kind::Struct | Kind::Enum | Kind::RefStruct)
        )
    }

    pub fn has_null(&self) -> bool {
        !self.is_value_type() || self.system_name() == Some("Nullable`1")
    }

    pub fn is_task(&self) -> bool {
        self.definition().is_some_and(|it| {
            it.namespace == "System.Threading.Tasks"
                && ["Task", "Task`1", "ValueTask", "ValueTask`1"].contains(&&*it.names[0])
        })
    }

    /// Names alone identify types, wherever each was found.
    pub fn is_same(&self, other: &ForeignType) -> bool {
        let are_alike = match (self, other) {
            (ForeignType::Named(own, _), ForeignType::Named(other, _)) => {
                (&own.namespace, &own.names) == (&other.namespace, &other.names)
            }
            (ForeignType::Array(_), ForeignType::Array(_)) => true,
            _ => self == other,
        };
        let mut arguments = self.arguments().iter().zip(other.arguments());
        are_alike && arguments.all(|(own, other)| own.is_same(other))
    }

    pub fn scalar(&self) -> Option<Scalar> {
        let bits = |bits: u32| Scalar::Integer(i64::MIN >> (64 - bits)..=i64::MAX >> (64 - bits));
        let unsigned = |bits: u32| Scalar::Integer(0..=i64::MAX >> (63 - bits));
        Some(match self.system_name()? {
            "SByte" => bits(8),
            "Int16" => bits(16),
            "Int32" => bits(32),
            "Int64" => bits(64),
            "Byte" => unsigned(8),
            "UInt16" => unsigned(16),
            "UInt32" => unsigned(32),
            "Single" => Scalar::Single,
            "Double" => Scalar::Double,
            "Boolean" => Scalar::Boolean,
            "Char" => Scalar::Char,
            "String" => Scalar::String,
            _ => return None,
        })
    }

    /// Whether its values may be Scheme's own in another form, or may hold one that is.
    pub fn is_converted(&self) -> bool {
        let is_in_table = |definition: &Definition| {
            let names: &[&str] = match definition.namespace.as_str() {
                "System" => &[
                    "Object",
                    "ValueType",
                    "Array",
                    "Delegate",
                    "MulticastDelegate",
                    "Nullable`1",
                    "UInt64",
                    "IntPtr",
                    "UIntPtr",
                    "Int128",
                    "UInt128",
                    "Half",
                    "Decimal",
                ],
                "System.Numerics" => &["BigInteger", "Complex"],
                "System.Text" => &["Rune"],
                _ => &[],
            };
            definition.kind == Kind::Delegate || names.contains(&definition.names[0].as_str())
        };
        self.scalar().is_some() || self.definition().is_none_or(is_in_table)
    }

    /// Whether code can mention it.
    pub fn is_known(&self) -> bool {
        !matches!(self, ForeignType::Pointer | ForeignType::Unknown)
            && self.arguments().iter().all(ForeignType::is_known)
    }

    pub fn can_be_boxed(&self) -> bool {
        *self != ForeignType::Pointer && self.kind() != Some(Kind::RefStruct)
    }

    /// As a form would write it. `variables` are the type parameters of the method that has it.
    pub fn spelling(&self, variables: &[&str]) -> String {
        let name = match self {
            ForeignType::Named(definition, _) => {
                let names = definition.names.iter().map(String::as_str).collect();
                key_of((&definition.namespace, names)).0
            }
            ForeignType::Array(_) => "System.Array".into(),
            ForeignType::MethodVariable(index) if (*index as usize) < variables.len() => {
                variables[*index as usize].into()
            }
            other => return other.to_string(),
        };
        let arguments = self.arguments().iter().map(|it| it.spelling(variables));
        ForeignType::spell(&name, arguments)
    }

    /// The [`spelling`](Self::spelling) of the type that has this name and arguments.
    pub fn spell(name: &str, arguments: impl Iterator<Item = String>) -> String {
        match Vec::from_iter(arguments).join(" ") {
            none if none.is_empty() => name.into(),
            some => format!("({name} {some})"),
        }
    }

    /// Puts in the type arguments of a member's type, and those of the member itself.
    pub fn substitute(&self, of_type: &[ForeignType], of_method: &[ForeignType]) -> ForeignType {
        let inner = |it: &ForeignType| it.substitute(of_type, of_method);
        let argument = |all: &[ForeignType], index: u32| {
            (all.get(index as usize).cloned()).unwrap_or(ForeignType::Unknown)
        };
        match self {
            ForeignType::Named(definition, own) => {
                ForeignType::Named(definition.clone(), own.iter().map(inner).collect())
            }
            ForeignType::Array(item) => ForeignType::Array(Box::new(inner(item))),
            ForeignType::Reference(held) => ForeignType::Reference(Box::new(inner(held))),
            ForeignType::Variable(index) => argument(of_type, *index),
            ForeignType::MethodVariable(index) => argument(of_method, *index),
            ForeignType::Pointer | ForeignType::Unknown => self.clone(),
        }
    }
}

/// `names` are those of the enclosing types and then its own.
pub fn key_of((namespace, names): (&str, Vec<&str>)) -> Key {
    let (mut dotted, mut arity) = (namespace.to_string(), 0);
    for name in names {
        let (name, count) = name.split_once('`').unwrap_or((name, "0"));
        dotted.extend([if dotted.is_empty() { "" } else { "." }, name]);
        arity += usize::from(count.parse::<u16>().unwrap_or(0));
    }
    (dotted, arity)
}

/// As C# would write it, without namespaces.
impl fmt::Display for ForeignType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ForeignType::Named(definition, arguments) => {
                let name = definition.names.last().map_or("", String::as_str);
                f.write_str(name.split_once('`').map_or(name, |(name, _)| name))?;
                let arguments: Vec<_> = arguments.iter().map(ToString::to_string).collect();
                if arguments.is_empty() {
                    return Ok(());
                }
                write!(f, "<{}>", arguments.join(", "))
            }
            ForeignType::Array(item) => write!(f, "{item}[]"),
            ForeignType::Reference(held) => write!(f, "ref {held}"),
            ForeignType::Variable(_)
            | ForeignType::MethodVariable(_)
            | ForeignType::Pointer
            | ForeignType::Unknown => f.write_str("T"),
        }
    }
}
