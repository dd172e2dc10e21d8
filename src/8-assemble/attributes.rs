//! Uses of attributes, which speak to other languages, to serializers and to debuggers.

use clr::Type;
use dotnetdll::prelude as dll;

use crate::output::AttributeArgument::{self, Boolean, Text};
use crate::references::{Tables, class_token};

impl Tables<'_> {
    /// Has `JsonSerializer` write the objects of a class as Scheme's data.
    pub fn scheme_data_attribute(&mut self) -> dll::Attribute<'static> {
        let class = class_token(self.outside_class(Type::Runtime("SchemeDataAttribute")));
        let signature = dll::ManagedMethod::instance(dll::ReturnType::VOID, Vec::new());
        attribute(self.refer_to_method(class, ".ctor", signature), &[])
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
    pub fn attribute(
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
        let constructor = self.refer_to_method(class_token(class), ".ctor", signature);
        attribute(constructor, arguments)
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
