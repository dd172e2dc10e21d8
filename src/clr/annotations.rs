//! Decodes the uses of the runtime's own attributes, such as `[Primitive]`.

use dotnetdll::prelude as dll;
use rustc_hash::FxHashMap;

/// A use of an attribute. Its arguments are found by the names of the constructor's parameters.
#[derive(Debug)]
pub struct Annotation {
    pub attribute: &'static str,
    arguments: Vec<(&'static str, Argument)>,
}

#[derive(Debug)]
enum Argument {
    Text(Option<String>),
    Number(i32),
    Enumerated(i32, &'static dll::TypeDefinition<'static>),
}

// The compiler and its runtime are built together, so a mismatch is a bug in the compiler.
impl Annotation {
    pub fn text(&self, parameter: &str) -> Option<&str> {
        match self.argument(parameter) {
            Argument::Text(text) => text.as_deref(),
            _ => panic!("{parameter} is not a string"),
        }
    }

    pub fn number(&self, parameter: &str) -> i32 {
        match *self.argument(parameter) {
            Argument::Number(value) => value,
            _ => panic!("{parameter} is not a number"),
        }
    }

    /// The name of the enumeration's member that the argument is.
    pub fn member(&self, parameter: &str) -> &'static str {
        let found = self
            .members(parameter, |member, argument| member == argument)
            .next();
        found.unwrap_or_else(|| panic!("{parameter} is no member of its enumeration"))
    }

    /// The names of the single flags that are set in the argument.
    pub fn flags(&self, parameter: &str) -> impl Iterator<Item = &'static str> {
        self.members(parameter, |member, argument| {
            member.count_ones() == 1 && member & argument != 0
        })
    }

    fn members(
        &self,
        parameter: &str,
        is_wanted: fn(i32, i32) -> bool,
    ) -> impl Iterator<Item = &'static str> {
        let &Argument::Enumerated(argument, enumeration) = self.argument(parameter) else {
            panic!("{parameter} is not an enumeration")
        };
        enumeration
            .fields
            .iter()
            .filter_map(move |field| match field.default {
                Some(dll::Constant::Int32(member)) if is_wanted(member, argument) => {
                    Some(&*field.name)
                }
                _ => None,
            })
    }

    fn argument(&self, parameter: &str) -> &Argument {
        let found = self.arguments.iter().find(|(name, _)| *name == parameter);
        &found
            .unwrap_or_else(|| panic!("{} has no parameter {parameter}", self.attribute))
            .1
    }
}

pub struct Decoder {
    metadata: &'static dll::Resolution<'static>,
    types: FxHashMap<&'static str, &'static dll::TypeDefinition<'static>>,
}

impl Decoder {
    pub fn new(metadata: &'static dll::Resolution<'static>) -> Decoder {
        let types = metadata
            .type_definitions
            .iter()
            .filter(|it| it.encloser.is_none());
        Decoder {
            metadata,
            types: types.map(|it| (&*it.name, it)).collect(),
        }
    }

    /// Leaves out the attributes that another assembly defines.
    pub fn annotations(&self, attributes: &'static [dll::Attribute<'static>]) -> Vec<Annotation> {
        attributes
            .iter()
            .filter_map(|it| self.annotation(it))
            .collect()
    }

    fn annotation(&self, attribute: &'static dll::Attribute<'static>) -> Option<Annotation> {
        let dll::UserMethod::Definition(index) = attribute.constructor else {
            return None;
        };
        let constructor = &self.metadata[index];
        let data = attribute.instantiation_data(self, self.metadata).ok()?;
        let parameters = constructor
            .signature
            .parameters
            .iter()
            .zip(&constructor.parameter_metadata);
        let arguments =
            parameters
                .zip(&data.constructor_args)
                .filter_map(|((parameter, metadata), value)| {
                    Some((
                        metadata.as_ref()?.name.as_deref()?,
                        self.argument(value, &parameter.1)?,
                    ))
                });
        Some(Annotation {
            attribute: &self.metadata[index.parent_type()].name,
            arguments: arguments.collect(),
        })
    }

    fn argument(
        &self,
        value: &dll::FixedArg,
        parameter: &dll::ParameterType<dll::MethodType>,
    ) -> Option<Argument> {
        let dll::ParameterType::Value(parameter) = parameter else {
            return None;
        };
        match *value {
            dll::FixedArg::String(ref text) => {
                Some(Argument::Text(text.as_deref().map(String::from)))
            }
            dll::FixedArg::Integral(dll::IntegralParam::Int32(value)) => {
                Some(match *parameter.as_base()? {
                    dll::BaseType::Type {
                        source: dll::TypeSource::User(dll::UserType::Definition(enumeration)),
                        ..
                    } => Argument::Enumerated(value, &self.metadata[enumeration]),
                    _ => Argument::Number(value),
                })
            }
            _ => None,
        }
    }
}

impl dll::Resolver<'static> for Decoder {
    type Error = dll::AlwaysFails;

    fn find_type(
        &self,
        full_name: &str,
    ) -> Result<(&dll::TypeDefinition<'static>, &dll::Resolution<'static>), Self::Error> {
        let name = full_name.rsplit('.').next().unwrap_or(full_name);
        Ok((self.types.get(name).ok_or(dll::AlwaysFails)?, self.metadata))
    }
}
