//! What the metadata says for the sake of other languages and of debuggers.

use clr::{ClassId, Type};
use dotnetdll::prelude as dll;

use super::{Metadata, MethodId, MethodKind, legal_name};
use crate::AttributeArgument::{self, Boolean, Text};

impl Metadata {
    /// `names` leaves out `this`, and may stop before the last parameter.
    pub fn name_parameters(&mut self, method: MethodId, names: &[impl AsRef<str>]) {
        let named = |name: &_| {
            Some(dll::ParameterMetadata::name(legal_name(AsRef::as_ref(
                name,
            ))))
        };
        self.definition(method).parameter_metadata = names.iter().map(named).collect();
    }

    /// Lets C# pass the items of the last parameter, which must have a name, one by one.
    pub fn mark_last_parameter_as_params(&mut self, method: MethodId) {
        let attribute = self.attribute(("System", "ParamArrayAttribute"), &[]);
        if let Some(Some(last)) = self.definition(method).parameter_metadata.last_mut() {
            last.attributes.push(attribute);
        }
    }

    /// Defines a static property that holds an object and can only be read, and gives its getter.
    pub fn define_property(&mut self, class: ClassId, name: &str) -> MethodId {
        let signature = self.signature(MethodKind::Static, &[], Type::Object);
        let getter_name = format!("get_{name}");
        let mut getter = dll::Method::new(dll::Accessibility::Public, signature, getter_name, None);
        getter.special_name = true;
        let value = dll::Parameter::value(self.signature_type(Type::Object));
        let property = dll::Property::new(true, name.to_string(), value);
        let property = (self.resolution).push_property(self.classes[class].index, property);
        let source = self.resolution.set_property_getter(property, getter).into();
        let owner = Type::Defined(class);
        self.add_method(source, MethodKind::Static, owner, &[], Type::Object)
    }

    /// Has the JIT compile a method quickly, and never again.
    pub fn leave_unoptimized(&mut self, method: MethodId) {
        self.definition(method).no_optimization = true;
    }

    /// Overrides a method of the runtime with one of another name.
    pub fn define_renamed_override(
        &mut self,
        class: ClassId,
        name: &str,
        overridden: &'static clr::Method,
    ) -> MethodId {
        let declaration = self.runtime_method(overridden);
        let parameters = self.methods[declaration].parameters[1..].to_vec();
        let method = self.define_method(
            class,
            name,
            MethodKind::Override,
            &parameters,
            overridden.result,
        );
        // Whatever its name, it must override nothing else.
        self.definition(method).vtable_layout = dll::VtableLayout::NewSlot;
        self.resolution[self.classes[class].index]
            .overrides
            .push(dll::MethodOverride {
                implementation: self.methods[method].source,
                declaration: self.methods[declaration].source,
            });
        method
    }

    /// Has `JsonSerializer` write the objects of a class as Scheme's data.
    pub fn mark_as_scheme_data(&mut self, class: ClassId) {
        let constructor =
            self.runtime_method(clr::runtime().method("SchemeDataAttribute", ".ctor"));
        let attribute = attribute(self.methods[constructor].source, &[]);
        self.resolution[self.classes[class].index]
            .attributes
            .push(attribute);
    }

    /// Has the JIT keep every variable and line for a debugger.
    pub fn mark_debuggable(&mut self) {
        let class = ("System.Diagnostics", "DebuggableAttribute");
        self.mark_assembly(class, &[Boolean(true), Boolean(true)]);
    }

    pub fn mark_assembly(&mut self, class: (&str, &str), arguments: &[AttributeArgument]) {
        let attribute = self.attribute(class, arguments);
        if let Some(assembly) = &mut self.resolution.assembly {
            assembly.attributes.push(attribute);
        }
    }

    /// A use of an attribute of the framework.
    fn attribute(
        &mut self,
        class: (&str, &str),
        arguments: &[AttributeArgument],
    ) -> dll::Attribute<'static> {
        let class = self.framework_type(class.0, class.1);
        let parameters = arguments.iter().map(|argument| match argument {
            Boolean(_) => dll::Parameter::value(dll::BaseType::Boolean.into()),
            Text(_) => dll::Parameter::value(dll::BaseType::String.into()),
        });
        let signature = dll::ManagedMethod::instance(dll::ReturnType::VOID, parameters.collect());
        let constructor = self.refer_to_method(class.into(), ".ctor".into(), signature);
        attribute(constructor, arguments)
    }

    fn definition(&mut self, method: MethodId) -> &mut dll::Method<'static> {
        match self.methods[method].source {
            dll::UserMethod::Definition(index) => &mut self.resolution[index],
            dll::UserMethod::Reference(_) => unreachable!("the method is defined here"),
        }
    }
}

fn attribute(
    constructor: dll::UserMethod,
    arguments: &[AttributeArgument],
) -> dll::Attribute<'static> {
    let arguments = arguments.iter().map(|argument| match argument {
        Boolean(truth) => dll::FixedArg::Boolean(*truth),
        Text(text) => dll::FixedArg::String(Some(text.clone().into())),
    });
    let data = dll::CustomAttributeData {
        constructor_args: arguments.collect(),
        named_args: Vec::new(),
    };
    dll::Attribute::new(constructor, data)
}
