//! The classes of `define-clr-class`, `clr-implement` and `clr-lambda`.
//!
//! Each method that Scheme gives a body converts its arguments, has the runtime's `Callback` call
//! the procedure, and converts the result. Written as C#, `(method (Twice self (n System.Int32))
//! System.Int32 ...)` is about this:
//!
//! ```text
//! public int Twice(int n) {
//!     Classes.Start(&Library.initialise, ref bodies);
//!     Callback body = Classes.BodyAt(Classes.Defined(bodies, "Tally"), 0);
//!     return body.ToInt32(body.Call2(this, (long)n));
//! }
//! ```
//!
//! A named class keeps its callbacks in a static field, which its definition fills as it runs. Each of
//! the others derives from a class of the runtime, whose objects keep their own.

mod methods;

use clr::foreign::{
    Access, Attribute, AttributeValue, Dispatch, ForeignType, Home, Kind, Literal, Overload,
    Parameter,
};
use clr::{ClassId, Type};
use ir::{ClassKind, Duty, LibraryName, OutputKind, Work};

use crate::border::HELPERS;
use crate::declarations::Field;
use crate::emitter::{Accessor, Emitter};
use crate::il::Slot;
use crate::method::MethodWriter;
use crate::object::{self, MethodId, MethodKind, ParameterDefinition, Role, Visibility};

/// The runtime's `Members` knows a class of Scheme's by this method.
const INSTALL: &str = "<Install>";

/// A class that is being emitted.
struct Emitted<'c> {
    class: &'c ir::Class,
    id: ClassId,
    fields: Vec<Field>,
    bodies: Bodies<'c>,
}

/// Where a class has its callbacks.
#[derive(Clone, Copy)]
enum Bodies<'c> {
    /// In a static field, once this compiled library, if any, has started.
    Shared(Field, Option<&'c LibraryName>),
    /// In each object, which is of this class of the runtime.
    Own(&'static str),
}

impl MethodWriter<'_, '_> {
    pub fn declare_class(&mut self, class: &ir::Class) -> Type {
        let ClassKind::Named { definition, .. } = &class.kind else {
            unreachable!("only a named class is declared")
        };
        // The code that declares it may be in both of a function's methods.
        if self.emitter.declared_classes.insert(definition.clone()) {
            self.emitter.emit_class(class);
        }
        if self.emitter.kind != OutputKind::Evaluated {
            return Type::Void;
        }
        self.load_type(&ForeignType::Named(definition.clone(), Vec::new()));
        self.call_runtime("Classes", "KeepEvaluated")
    }

    /// Takes the list of a named class's procedures. Another unit may have the class.
    pub fn install_bodies(&mut self, class: &ForeignType) -> Type {
        let install = Overload {
            parameters: vec![Parameter::plain(ForeignType::object())],
            ..Overload::new(class, INSTALL, Access::Method)
        };
        self.use_member(&install, vec![Type::Object])
    }

    /// Takes what the constructor of the class's base does.
    pub fn instantiate_class(&mut self, class: &ir::Class) -> Type {
        let (constructor, _) = self.emitter.anonymous_class(class);
        let made = self.new_object(constructor);
        self.reinterpret(made, Type::Object)
    }

    /// Replaces a procedure with a delegate that calls it.
    pub fn delegate_of_lambda(&mut self, delegate: &ForeignType, invoke: &Overload) -> Type {
        let method = ir::Method::new(invoke.implemented(), Work::Call(0));
        let class = ir::Class::new(ClassKind::Callback, vec![method]);
        let (constructor, invoke) = self.emitter.anonymous_class(&class);
        let make = (self.emitter).define_static_method("delegate", &[Type::Object], Type::Object);
        self.emitter.emit_method(make, |method| {
            method.il.load(Slot::Argument(0));
            method.new_object(constructor);
            method.il.method_pointer(invoke[0]);
            let parameters = [
                ForeignType::object(),
                ForeignType::system("IntPtr", Kind::Struct),
            ];
            let types = vec![Type::Object, Type::NativeInt];
            method.use_member(&Overload::constructor(delegate, parameters), types);
            method.box_foreign(delegate);
            method.ret();
        });
        let slot = self.new_cache("delegate");
        self.il.method_pointer(make);
        self.il.address_of(slot);
        self.call_runtime(HELPERS, "ToDelegate");
        let tracked = self.tracked(delegate);
        self.reinterpret(Type::Object, tracked)
    }
}

impl Emitter<'_> {
    /// The constructor and the other methods of a class that has no name.
    fn anonymous_class(&mut self, class: &ir::Class) -> (MethodId, Vec<MethodId>) {
        if let Some((_, known)) = self.anonymous_classes.iter().find(|it| it.0 == *class) {
            return known.clone();
        }
        let (Emitted { id, bodies, .. }, methods) = self.emit_class(class);
        let Bodies::Own(base) = bodies else {
            unreachable!("it has no name")
        };
        let kind = MethodKind::Constructor;
        let constructor =
            (self.metadata).define_method(id, ".ctor", kind, &[Type::Object], Type::Void);
        self.emit_method(constructor, |method| {
            method.il.load(Slot::Argument(0));
            method.il.load(Slot::Argument(1));
            method.call_runtime(base, ".ctor");
            method.ret();
        });
        let made = (constructor, methods);
        self.anonymous_classes.push((class.clone(), made.clone()));
        made
    }

    fn emit_class<'c>(&mut self, class: &'c ir::Class) -> (Emitted<'c>, Vec<MethodId>) {
        let (id, bodies) = self.define_foreign_class(&class.kind);
        let row = &mut self.metadata.tables.classes[id];
        (row.interfaces, row.attributes) = (class.interfaces.clone(), class.attributes.clone());
        row.attributes.extend(default_member(class));
        let fields = class
            .fields
            .iter()
            .map(|it| self.define_class_field(class, id, it));
        let emitted = Emitted {
            fields: fields.collect(),
            class,
            id,
            bodies,
        };
        // The assembler wants a property's getter before its setter.
        let mut methods: Vec<_> = class.methods.iter().collect();
        methods.sort_by_key(|it| it.signature.name.starts_with(Role::Setter.prefix()));
        let emit = |method: &ir::Method| {
            let id = self.define_class_method(id, method);
            if method.work != Work::Abstract {
                self.emit_method(id, |writer| emitted.write_method(writer, method));
            }
            id
        };
        let methods = methods.into_iter().map(emit).collect();
        if let Bodies::Shared(table, library) = bodies {
            self.emit_statics(&emitted, table, library);
        }
        (emitted, methods)
    }

    fn define_foreign_class<'c>(&mut self, kind: &'c ClassKind) -> (ClassId, Bodies<'c>) {
        let base = match kind {
            ClassKind::Implementation => "Implementation",
            ClassKind::TypedProcedure => "TypedProcedure",
            ClassKind::Callback => "Callback",
            ClassKind::Named {
                definition,
                base,
                is_public,
            } => {
                let visibility = if *is_public {
                    Visibility::Public
                } else {
                    Visibility::Internal
                };
                let (metadata, name) = (&mut self.metadata, &definition.names[0]);
                let base = metadata.foreign_type(base);
                let id = metadata.define_class(&definition.namespace, name, base, visibility);
                let row = &mut metadata.tables.classes[id];
                row.is_sealed = definition.kind == Kind::SealedClass;
                row.is_abstract = definition.kind == Kind::AbstractClass;
                row.known_as = Some(definition.clone());
                // Only a use of its static fields runs any initialiser, so the table must be elsewhere.
                row.is_initialised_early = true;
                let holder =
                    metadata.define_class("Bodies", name, Type::Object, Visibility::Internal);
                let table = metadata.define_static_field(
                    holder,
                    "bodies",
                    Type::Object,
                    Visibility::Internal,
                );
                let library = match (&definition.home, self.kind) {
                    (Home::Library(library), OutputKind::Library) => Some(library),
                    _ => None,
                };
                return (id, Bodies::Shared(table, library));
            }
        };
        let id = (self.metadata).define_class("", base, Type::Runtime(base), Visibility::Internal);
        (id, Bodies::Own(base))
    }

    /// The field of an event has the type `object`, so that the runtime can exchange it.
    fn define_class_field(&mut self, class: &ir::Class, id: ClassId, field: &ir::Field) -> Field {
        let is_of_event = class.methods.iter().any(|method| {
            matches!(method.work, Work::AddHandler(index) if std::ptr::eq(&class.fields[index], field))
        });
        let metadata = &mut self.metadata;
        let clr_type = match is_of_event {
            true => Type::Object,
            false => metadata.foreign_type(&field.declared),
        };
        let defined = match field.is_static {
            true => metadata.define_static_field(id, &field.name, clr_type, field.visibility),
            false => metadata.define_field(id, &field.name, clr_type),
        };
        let row = metadata.field_definition(defined);
        (row.visibility, row.attributes) = (field.visibility, field.attributes.clone());
        defined
    }

    fn define_class_method(&mut self, class: ClassId, method: &ir::Method) -> MethodId {
        let (signature, metadata) = (&method.signature, &mut self.metadata);
        let kind = match (&method.duty, signature.dispatch) {
            _ if signature.access == Access::Constructor => MethodKind::Constructor,
            _ if signature.receiver.is_none() => MethodKind::Overload,
            (Duty::Overrides, _) => MethodKind::Override,
            (_, Dispatch::Abstract) => MethodKind::Abstract,
            (_, Dispatch::Virtual) => MethodKind::Virtual,
            (Duty::None, Dispatch::Fixed) => MethodKind::Instance,
            (_, Dispatch::Fixed) => MethodKind::Final,
        };
        let parameters = signature.parameters.iter();
        let parameters = Vec::from_iter(parameters.map(|it| metadata.foreign_type(&it.passed())));
        let result = metadata.foreign_type(&signature.result);
        let overridden = match &method.duty {
            Duty::ImplementsExplicitly(it) => Some(metadata.foreign_method(it, Vec::new())),
            _ => None,
        };
        let id = metadata.define_method(class, &signature.name, kind, &parameters, result);
        let row = metadata.definition(id);
        row.name.clone_from(&signature.name);
        row.visibility = signature.visibility;
        row.overrides.extend(overridden);
        row.attributes.clone_from(&method.attributes);
        row.type_parameters =
            (signature.type_parameters.iter().map(|it| it.name.clone())).collect();
        row.accessor = role_of(signature).map(|(role, member)| object::Accessor {
            role,
            member: member.into(),
            attributes: method.member_attributes.clone(),
        });
        let parameter = |(index, parameter): (usize, &Parameter)| ParameterDefinition {
            name: parameter.name.clone(),
            is_out: parameter.is_out,
            is_params: parameter.is_params,
            default: parameter.default.clone(),
            attributes: (method.parameter_attributes.get(index).cloned()).unwrap_or_default(),
        };
        row.parameters = signature
            .parameters
            .iter()
            .enumerate()
            .map(parameter)
            .collect();
        id
    }

    /// The method that takes the procedures, and if C# could read a field before that has run, an initialiser.
    fn emit_statics(&mut self, class: &Emitted<'_>, table: Field, library: Option<&LibraryName>) {
        let (kind, object) = (MethodKind::Static, Type::Object);
        let install = (self.metadata).define_method(class.id, INSTALL, kind, &[object], Type::Void);
        self.metadata.definition(install).visibility = Visibility::Internal;
        self.emit_method(install, |method| {
            method.il.load(Slot::Argument(0));
            method.call_runtime("Classes", "BodiesOf");
            method.store_field(table);
            class.initialise_fields(method, true);
            method.ret();
        });
        // No other thread can use those fields while an initialiser runs, so it is the last resort.
        let is_exposed = |field: &ir::Field| field.is_static && field.visibility.is_exposed();
        if let Some(library) = library.filter(|_| class.class.fields.iter().any(is_exposed)) {
            let kind = MethodKind::Initialiser;
            let initialiser =
                (self.metadata).define_method(class.id, ".cctor", kind, &[], Type::Void);
            self.metadata.definition(initialiser).visibility = Visibility::Private;
            self.emit_method(initialiser, |method| {
                start_library(method, library, table);
                method.ret();
            });
        }
    }
}

fn start_library(method: &mut MethodWriter<'_, '_>, library: &LibraryName, table: Field) {
    let initialise = method.emitter.accessor(library, Accessor::Initialise);
    method.il.method_pointer(initialise);
    method.il.address_of(table);
    method.call_runtime("Classes", "Start");
}

fn role_of(method: &Overload) -> Option<(Role, &str)> {
    Role::of(&method.name).filter(|_| method.has_special_name)
}

/// What makes a property that takes indexes the class's indexer.
fn default_member(class: &ir::Class) -> Option<Attribute> {
    let name = class
        .methods
        .iter()
        .find_map(|method| match role_of(&method.signature)? {
            (Role::Getter, name) if !method.signature.parameters.is_empty() => Some(name),
            _ => None,
        });
    let name = AttributeValue::Literal(Literal::String(name?.into()));
    let class = ForeignType::core(
        "System.Reflection",
        "DefaultMemberAttribute",
        Kind::SealedClass,
        Vec::new(),
    );
    Some(Attribute::new(&class, [(ForeignType::string(), name)]))
}
