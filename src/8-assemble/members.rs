//! Adds each object's classes, methods and fields to the assembly, merging those that units share.

use clr::Type;
use dotnetdll::prelude as dll;
use emit::UniqueNames;
use emit::object::{Class, FieldOrigin, Metadata, Method, MethodOrigin, Visibility};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::attributes::SERIALIZABLE;
use crate::definitions::{define_field, define_method};
use crate::placed::Placed;
use crate::references::{Tables, class_token};
use crate::workarounds;

type Parameters = Vec<dll::Parameter<dll::MethodType>>;

pub struct Joiner<'t, 'a> {
    tables: &'t mut Tables<'a>,
    class_names: UniqueNames<&'a str>,
    /// The names that public classes are still to take, which no other class may.
    reserved: FxHashSet<(&'a str, &'a str)>,
    shared_classes: FxHashMap<&'a str, dll::TypeIndex>,
    shared_methods: FxHashMap<(dll::TypeIndex, &'a str, Parameters), dll::UserMethod>,
    shared_fields: FxHashMap<(dll::TypeIndex, &'a str), dll::FieldSource>,
}

impl<'t, 'a> Joiner<'t, 'a> {
    pub fn new(tables: &'t mut Tables<'a>, classes: impl Iterator<Item = &'a Class>) -> Self {
        let public = classes.filter(|it| it.visibility == Visibility::Public);
        let reserved: FxHashSet<_> = public.map(|it| (&*it.namespace, &*it.name)).collect();
        let mut class_names = UniqueNames::default();
        for &(namespace, name) in &reserved {
            class_names.claim(namespace, name.into());
        }
        Joiner {
            tables,
            class_names,
            reserved,
            shared_classes: FxHashMap::default(),
            shared_methods: FxHashMap::default(),
            shared_fields: FxHashMap::default(),
        }
    }

    /// Any object's members may mention any other's classes, so all the classes come first.
    pub fn add_classes(&mut self, metadata: &'a Metadata) -> Placed<'a> {
        Placed {
            metadata,
            classes: metadata.classes.iter().map(|it| self.class(it)).collect(),
            methods: IndexVec::with_capacity(metadata.methods.len()),
            fields: IndexVec::with_capacity(metadata.fields.len()),
        }
    }

    pub fn add_members(&mut self, mut placed: Placed<'a>) -> Placed<'a> {
        let metadata = placed.metadata;
        for (class, &index) in metadata.classes.iter().zip(&placed.classes) {
            if self.tables.resolution[index].extends.is_none() {
                self.describe(&placed, class, index);
            }
        }
        for field in &metadata.fields {
            placed.fields.push(self.field(&placed, field));
        }
        for method in &metadata.methods {
            placed.methods.push(self.method(&placed, method));
        }
        if let Some(dll::UserMethod::Definition(main)) =
            metadata.entry_point.map(|it| placed.methods[it])
        {
            self.tables.resolution.set_entry_point(main);
        }
        placed
    }

    fn class(&mut self, class: &'a Class) -> dll::TypeIndex {
        let identity = class.identity.as_deref();
        if let Some(&known) = identity.and_then(|it| self.shared_classes.get(it)) {
            return known;
        }
        let is_public = class.visibility == Visibility::Public;
        let name = match is_public && self.reserved.remove(&(&*class.namespace, &*class.name)) {
            true => class.name.clone(),
            false => self.class_names.claim(&class.namespace, class.name.clone()),
        };
        let namespace = (!class.namespace.is_empty()).then(|| class.namespace.as_str().into());
        let mut definition = dll::TypeDefinition::new(namespace, name);
        definition.flags.sealed = class.is_sealed;
        definition.flags.abstract_type = class.is_abstract;
        definition.flags.serializable = class.attributes.iter().any(|it| it.is(SERIALIZABLE));
        definition.flags.before_field_init = class.is_initialised_early;
        if is_public {
            definition.flags.accessibility = dll::TypeAccessibility::Public;
        }
        let index = self.tables.resolution.push_type_definition(definition);
        self.shared_classes.extend(identity.map(|it| (it, index)));
        (self.tables.classes).extend(class.known_as.clone().map(|it| (it, index)));
        index
    }

    /// Gives a class its base class, its interfaces and its attributes.
    fn describe(&mut self, placed: &Placed<'a>, class: &Class, index: dll::TypeIndex) {
        let tables = &mut *self.tables;
        let base = match class.base {
            Type::Foreign(base) => {
                workarounds::parent(tables, index, &placed.metadata.foreign_types[base])
            }
            base => placed.user_type(tables, base),
        };
        tables.resolution[index].set_extends(base);
        for interface in &class.interfaces {
            let interface = workarounds::parent(tables, index, interface);
            tables.resolution[index].add_implementation(interface);
        }
        tables.resolution[index].attributes = tables.attributes(&class.attributes);
    }

    fn field(&mut self, placed: &Placed<'a>, field: &'a FieldOrigin) -> dll::FieldSource {
        match field {
            FieldOrigin::Defined(definition) => {
                let key = (placed.classes[definition.class], &*definition.name);
                let mut define = || define_field(self.tables, placed, definition);
                match placed.metadata.classes[definition.class].identity {
                    Some(_) => *self.shared_fields.entry(key).or_insert_with(define),
                    None => define(),
                }
            }
            FieldOrigin::Data { class, content } => self.data(placed.classes[*class], content),
            FieldOrigin::Runtime {
                class,
                name,
                clr_type,
            } => {
                let class = placed.type_token(self.tables, *class);
                let field_type = placed.signature_type(self.tables, *clr_type);
                self.tables.refer_to_field(class, name, field_type)
            }
            FieldOrigin::Foreign(overload) => self.tables.foreign_field(overload),
        }
    }

    /// The field's type is a struct of the data's size.
    fn data(&mut self, class: dll::TypeIndex, content: &[u8]) -> dll::FieldSource {
        let content = workarounds::aligned(content);
        let mut layout = dll::TypeDefinition::new(None, self.class_names.claim("", "Data".into()));
        layout.flags.sealed = true;
        layout.flags.layout = dll::Layout::Explicit(Some(dll::ExplicitLayout {
            class_size: content.len(),
        }));
        layout.set_extends(self.tables.framework_type("System", "ValueType"));
        let layout = dll::BaseType::valuetype(self.tables.resolution.push_type_definition(layout));
        let mut field =
            dll::Field::static_member(dll::Accessibility::Private, "data", layout.into());
        field.initial_value = Some(content.into());
        self.tables.resolution.push_field(class, field).into()
    }

    fn method(&mut self, placed: &Placed<'a>, method: &'a Method) -> dll::UserMethod {
        let (class, name) = match &method.origin {
            MethodOrigin::Defined(definition) => {
                let signature = placed.signature(self.tables, method);
                let class = placed.classes[definition.class];
                let mut define =
                    |signature| define_method(self.tables, placed, method, definition, signature);
                return match placed.metadata.classes[definition.class].identity {
                    Some(_) => *(self.shared_methods)
                        .entry((class, &definition.name, signature.parameters.clone()))
                        .or_insert_with(|| define(signature)),
                    None => define(signature),
                };
            }
            MethodOrigin::Framework(method) => return self.tables.framework_method(*method),
            MethodOrigin::Foreign(overload) => return self.tables.foreign_method(overload),
            MethodOrigin::Runtime { class, name } => (self.tables.outside_class(*class), name),
            MethodOrigin::External {
                assembly,
                class,
                name,
            } => {
                let assembly = self.tables.assembly(&assembly.name, assembly.version, None);
                (
                    self.tables.type_reference(assembly, &class.0, &class.1),
                    name,
                )
            }
        };
        let signature = placed.signature(self.tables, method);
        self.tables
            .refer_to_method(class_token(class), name, signature)
    }
}
