//! Finds types by name, in the referenced assemblies and then in the framework's.

use std::sync::{Arc, LazyLock, OnceLock};

use base::{LibraryName, Name};
use dotnetdll::binary::metadata::index::TokenTarget;
use dotnetdll::binary::metadata::table;
use dotnetdll::binary::signature::encoded::{Type as Encoded, TypeDefOrRefOrSpec};

use super::assembly::{Assembly, Reader, at};
use super::types::{Definition, ForeignType, Home, Key, key_of};

/// Type arguments may nest this deep.
const MOST_DEPTH: usize = 32;

/// The assembly that holds the most common types.
const CORE: &str = "System.Runtime";

/// How the names of ASP.NET Core's types and assemblies start. No other name has it looked for.
const WEB_PREFIXES: [&str; 8] = [
    "Microsoft.AspNetCore",
    "Microsoft.Extensions",
    "Microsoft.JSInterop",
    "Microsoft.Net.Http",
    "System.Diagnostics.Event",
    "System.Formats.Cbor",
    "System.Security.Cryptography.Xml",
    "System.Threading.RateLimiting",
];

pub struct Catalog {
    framework: &'static LazyLock<Framework>,
    references: Vec<Reference>,
    /// For a project that doesn't reference ASP.NET Core, and so would run without it.
    pub withholds_web: bool,
}

/// The assemblies that every program may use without a reference.
pub struct Framework {
    /// Such as `.NET 10`.
    title: String,
    /// In order of their names.
    assemblies: Vec<Searched>,
    /// Those of ASP.NET Core, likewise.
    web: OnceLock<Vec<Searched>>,
    find_web: fn() -> Vec<(String, Loader)>,
}

/// Gives an assembly's bytes, when a search first reaches it.
pub type Loader = Box<dyn Fn() -> Option<Vec<u8>> + Send + Sync>;

/// A referenced assembly. It is parsed once, however many catalogs have a clone of it.
#[derive(Clone)]
pub struct Reference(Arc<Searched>);

/// An assembly in which types are looked for.
struct Searched {
    name: String,
    content: Content,
    assembly: OnceLock<Option<Assembly>>,
}

enum Content {
    Framework(Loader),
    /// Not every program runs with it, so code mentions it as it would a reference.
    Web(Loader),
    Reference(Vec<u8>),
}

impl Reference {
    /// `image` has been verified.
    pub fn new(name: &str, image: Vec<u8>) -> Reference {
        Reference(Searched::new(name.into(), Content::Reference(image)).into())
    }
}

impl Framework {
    pub fn new(
        title: String,
        assemblies: Vec<(String, Loader)>,
        find_web: fn() -> Vec<(String, Loader)>,
    ) -> Framework {
        Framework {
            title,
            assemblies: in_order(assemblies, Content::Framework),
            web: OnceLock::new(),
            find_web,
        }
    }

    pub fn has_assembly(&self, name: &str) -> bool {
        (self.assemblies.iter()).any(|it| it.name.eq_ignore_ascii_case(name))
    }

    pub fn has_web_assembly(&self, name: &str) -> bool {
        may_be_of_web(name) && self.web().iter().any(|it| it.name == name)
    }

    fn web(&self) -> &[Searched] {
        (self.web).get_or_init(|| in_order((self.find_web)(), Content::Web))
    }
}

fn in_order(assemblies: Vec<(String, Loader)>, content: fn(Loader) -> Content) -> Vec<Searched> {
    let searched = |(name, load)| Searched::new(name, content(load));
    let mut assemblies: Vec<_> = assemblies.into_iter().map(searched).collect();
    assemblies.sort_by(|a, b| a.name.cmp(&b.name));
    assemblies
}

fn may_be_of_web(name: &str) -> bool {
    WEB_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

impl Catalog {
    /// Nothing asks for the framework until a type is looked for.
    pub fn new(framework: &'static LazyLock<Framework>) -> Catalog {
        Catalog {
            framework,
            references: Vec::new(),
            withholds_web: false,
        }
    }

    pub fn add_reference(&mut self, reference: Reference) {
        if !(self.references.iter()).any(|it| Arc::ptr_eq(&it.0, &reference.0)) {
            self.references.push(reference);
        }
    }

    /// The type that a `(clr ...)` library stands for, or why there is none.
    pub fn type_of(&self, library: &LibraryName) -> Result<ForeignType, String> {
        self.instantiate(&library.0[1..], 0)
    }

    /// The name of every public type, in no order. This reads all the assemblies.
    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        let assemblies = self.entries(true).filter_map(Searched::assembly);
        assemblies.flat_map(|assembly| assembly.public_types.keys().map(|(name, _)| &**name))
    }

    /// `parts` are a type's name and its arguments, each of which may be such a list itself.
    fn instantiate(&self, parts: &[Name], depth: usize) -> Result<ForeignType, String> {
        let ([name, arguments @ ..], ..MOST_DEPTH) = (parts, depth) else {
            return Err(format!(
                "type arguments are nested more than {MOST_DEPTH} deep"
            ));
        };
        let argument = |part: &Name| self.instantiate(&split_list(part), depth + 1);
        self.named(
            name,
            arguments.iter().map(argument).collect::<Result<_, _>>()?,
        )
    }

    /// The type that is written as `name` and these type arguments, or why there is none.
    pub fn named(&self, name: &str, arguments: Vec<ForeignType>) -> Result<ForeignType, String> {
        if let Some(it) = (arguments.iter()).find(|it| it.is_void() || !it.can_be_boxed()) {
            return Err(format!("{it} can't be a type argument"));
        }
        if let ("System.Array", [item]) = (name, arguments.as_slice()) {
            return Ok(ForeignType::Array(Box::new(item.clone())));
        }
        let key = (name.to_string(), arguments.len());
        let definition = self
            .definition(&key, "")
            .ok_or_else(|| self.explain_absence(&key))?;
        let instance = ForeignType::Named(definition, arguments);
        self.check_arguments(&instance).map(|()| instance)
    }

    pub(super) fn system_type(&self, name: &str) -> ForeignType {
        let found = self.definition(&(format!("System.{name}"), 0), CORE);
        found.map_or(ForeignType::Unknown, |it| {
            ForeignType::Named(it, Vec::new())
        })
    }

    /// The assembly and the row that define a type.
    pub(super) fn home_of(&self, wanted: &ForeignType) -> Option<(Reader<'_>, usize)> {
        let definition = wanted.definition()?;
        let Home::Assembly(assembly) = &definition.home else {
            return None;
        };
        let names = definition.names.iter().map(String::as_str).collect();
        let key = key_of((&definition.namespace, names));
        self.find(&key, &assembly.name)
    }

    /// A type in a signature of `reader`'s assembly.
    pub(super) fn decode(&self, reader: &Reader<'_>, encoded: &Encoded) -> ForeignType {
        let named = |token: &TypeDefOrRefOrSpec, arguments: &[Encoded]| {
            let arguments = arguments.iter().map(|it| self.decode(reader, it)).collect();
            let definition = self.resolve(reader, token);
            definition.map_or(ForeignType::Unknown, |it| ForeignType::Named(it, arguments))
        };
        self.system_type(match encoded {
            Encoded::Class(token) | Encoded::ValueType(token) => return named(token, &[]),
            Encoded::GenericInstClass(token, arguments)
            | Encoded::GenericInstValueType(token, arguments) => return named(token, arguments),
            Encoded::SzArray(modifiers, item) if modifiers.is_empty() => {
                return ForeignType::Array(Box::new(self.decode(reader, item)));
            }
            Encoded::Var(index) => return ForeignType::Variable(*index),
            Encoded::Ptr(..) | Encoded::FnPtr(_) => return ForeignType::Pointer,
            Encoded::MVar(index) => return ForeignType::MethodVariable(*index),
            Encoded::SzArray(..) | Encoded::Array(..) => return ForeignType::Unknown,
            Encoded::Boolean => "Boolean",
            Encoded::Char => "Char",
            Encoded::Int8 => "SByte",
            Encoded::UInt8 => "Byte",
            Encoded::Int16 => "Int16",
            Encoded::UInt16 => "UInt16",
            Encoded::Int32 => "Int32",
            Encoded::UInt32 => "UInt32",
            Encoded::Int64 => "Int64",
            Encoded::UInt64 => "UInt64",
            Encoded::Float32 => "Single",
            Encoded::Float64 => "Double",
            Encoded::IntPtr => "IntPtr",
            Encoded::UIntPtr => "UIntPtr",
            Encoded::Object => "Object",
            Encoded::String => "String",
        })
    }

    /// A base type or an interface.
    pub(super) fn decode_token(
        &self,
        reader: &Reader<'_>,
        token: TypeDefOrRefOrSpec,
    ) -> ForeignType {
        let encoded = match token.0.target {
            TokenTarget::Table(table::Kind::TypeSpec) => {
                at(&reader.tables().type_spec, token.0.index)
                    .and_then(|row| reader.signature(row.signature))
            }
            _ => Some(Encoded::Class(token)),
        };
        encoded.map_or(ForeignType::Unknown, |encoded| {
            self.decode(reader, &encoded)
        })
    }

    fn resolve(&self, reader: &Reader<'_>, token: &TypeDefOrRefOrSpec) -> Option<Arc<Definition>> {
        match token.0.target {
            TokenTarget::Table(table::Kind::TypeDef) => {
                reader.definition(token.0.index).map(Arc::new)
            }
            TokenTarget::Table(table::Kind::TypeRef) => {
                let (key, assembly) = reader.reference(token.0.index)?;
                self.definition(&key, assembly)
            }
            _ => None,
        }
    }

    fn definition(&self, key: &Key, likely_assembly: &str) -> Option<Arc<Definition>> {
        let (reader, row) = self.find(key, likely_assembly)?;
        reader.definition(row).map(Arc::new)
    }

    /// Names alone identify types, so forwarders need no following. The order only saves reading.
    fn find(&self, key: &Key, likely_assembly: &str) -> Option<(Reader<'_>, usize)> {
        let with_web = may_be_of_web(&key.0) || may_be_of_web(likely_assembly);
        let web = self.web(with_web);
        let likely = (self.entries(with_web)).filter(|entry| entry.name == likely_assembly);
        let named_alike = (web.iter().chain(&self.framework.assemblies).rev())
            .filter(|entry| key.0.starts_with(&entry.name) || entry.name == CORE);
        let mut entries = likely
            .chain(self.references())
            .chain(named_alike)
            .chain(web)
            .chain(&self.framework.assemblies);
        entries.find_map(|entry| {
            let assembly = entry.assembly()?;
            let row = *assembly.public_types.get(key)?;
            Some((assembly.reader(), row))
        })
    }

    fn entries(&self, with_web: bool) -> impl Iterator<Item = &Searched> {
        let always = self.references().chain(&self.framework.assemblies);
        always.chain(self.web(with_web))
    }

    fn references(&self) -> impl Iterator<Item = &Searched> {
        self.references.iter().map(|it| &*it.0)
    }

    fn web(&self, is_wanted: bool) -> &[Searched] {
        match is_wanted && !self.withholds_web {
            true => self.framework.web(),
            false => &[],
        }
    }

    fn explain_absence(&self, key @ (name, arity): &Key) -> String {
        if self.framework.assemblies.is_empty() {
            return format!("found no {} to read types from", self.framework.title);
        }
        if may_be_of_web(name) && self.framework.web().is_empty() {
            return format!(
                "found no type {name}, and ASP.NET Core for {} is not installed",
                self.framework.title
            );
        }
        let is_of_web = || {
            let mut assemblies = self.framework.web().iter().filter_map(Searched::assembly);
            assemblies.any(|it| it.public_types.contains_key(key))
        };
        if self.withholds_web && may_be_of_web(name) && is_of_web() {
            return format!(
                "{name} is part of ASP.NET Core: give the project \
                 <FrameworkReference Include=\"Microsoft.AspNetCore.App\" />"
            );
        }
        let lower_case = name.to_lowercase();
        let last_part = |name: &str| name.rsplit('.').next().map(str::to_lowercase);
        let distance = |other: &str| match last_part(other) == last_part(name) {
            _ if other == name => 0,
            true => 1,
            false if other.len().abs_diff(name.len()) > 3 => usize::MAX,
            false => 1 + strsim::osa_distance(&lower_case, &other.to_lowercase()),
        };
        let assemblies = self.entries(true).filter_map(Searched::assembly);
        let nearest = (assemblies.flat_map(|assembly| assembly.public_types.keys()))
            .map(|(other, count)| (distance(other), count.abs_diff(*arity), other, *count))
            .min();
        match nearest {
            Some((0, _, _, 1)) => format!("{name} takes 1 type argument"),
            Some((0, _, _, count)) => format!("{name} takes {count} type arguments"),
            Some((..4, _, other, _)) => {
                format!("there is no .NET type {name}; did you mean {other}?")
            }
            _ => format!("neither .NET nor a referenced assembly has a public type {name}"),
        }
    }
}

impl Searched {
    fn new(name: String, content: Content) -> Searched {
        Searched {
            name,
            content,
            assembly: OnceLock::new(),
        }
    }

    fn assembly(&self) -> Option<&Assembly> {
        let read = || match &self.content {
            Content::Framework(load) => Assembly::read(&load()?, true),
            Content::Web(load) => Assembly::read(&load()?, false),
            Content::Reference(image) => Assembly::read(image, false),
        };
        self.assembly.get_or_init(read).as_ref()
    }
}

/// The items of a part such as `(A (B C))`, or else the part itself.
fn split_list(part: &Name) -> Vec<Name> {
    let Some(inside) = part.strip_prefix('(').and_then(|it| it.strip_suffix(')')) else {
        return vec![part.clone()];
    };
    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ' ' && depth == 0
    };
    inside.split(is_separator).map(Name::from).collect()
}
