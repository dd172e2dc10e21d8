//! Attributes, such as `(System.ObsoleteAttribute "use Total" (clr-named DiagnosticId "X1"))`.

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{
    Access, Attribute, AttributeValue, CONSTRUCTOR_EXPORT, ForeignType, Integer, Kind, Literal,
    Member, Overload, Setting, Target, setter_name,
};
use ir::{Constant, Datum, Expr, Foreign, Method, Operator};
use parse::{Identifier, Syntax};

use super::MethodSyntax;
use crate::binder::Binder;
use crate::evaluation::Evaluation;
use crate::foreign::calls::written_type;
use crate::foreign::head_and_arguments;
use crate::special::at;

const SUFFIX: &str = "Attribute";
const CONSTANTS: &str = "an attribute takes only literals, types, members of enumerations, and quoted lists of literals";

impl Binder<'_> {
    pub(in crate::foreign) fn add_attributes(
        &mut self,
        method: &mut Method,
        written: &MethodSyntax,
    ) {
        let own = match method.signature.access {
            Access::Constructor => Target::Constructor,
            _ => Target::Method,
        };
        let member = match method.signature.name.starts_with("add_") {
            true => Target::Event,
            false => Target::Property,
        };
        method.attributes = self.attributes(&written.attributes, own);
        method.member_attributes = self.attributes(&written.member_attributes, member);
        let parameters = written.parameters.iter();
        method.parameter_attributes = parameters
            .map(|it| self.attributes(&it.attributes, Target::Parameter))
            .collect();
    }

    pub(super) fn attributes(&mut self, written: &[Syntax], target: Target) -> Vec<Attribute> {
        let mut all: Vec<Attribute> = Vec::new();
        for form in written {
            let Some(attribute) = self.attribute(form) else {
                continue;
            };
            let class = &attribute.constructor.owner;
            let usage = self.heritage(class).and_then(|it| it.usage);
            let is_repeated = all.iter().any(|it| it.constructor.owner == *class);
            let problem = match usage {
                _ if attribute.is_of_native_code() => {
                    Some("is for native code, which Scheme doesn't declare".into())
                }
                Some(usage) if !usage.allows(target) => Some(format!("can't be put on {target}")),
                Some(usage) if is_repeated && !usage.allows_multiple => {
                    Some("can be used only once here".into())
                }
                _ => None,
            };
            if let Some(problem) = problem {
                self.error(Code::ClassDefinition, form, format!("{class} {problem}"));
            }
            all.push(attribute);
        }
        all
    }

    /// `None` if an error was reported.
    fn attribute(&mut self, form: &Syntax) -> Option<Attribute> {
        let (head, arguments) = head_and_arguments(form);
        let class = self.attribute_class(head)?;
        let (arguments, names) = self.named_arguments(arguments);
        let values: Vec<_> = arguments
            .iter()
            .map(|it| self.attribute_argument(it))
            .collect();
        let (positional, named) = values.split_at(values.len() - names.len());
        let constructors = self.member_of(&class, CONSTRUCTOR_EXPORT);
        let constructors = constructors.as_ref().map_or(&[][..], Member::overloads);
        let uses = constructors
            .iter()
            .filter_map(|it| self.construct(it, positional));
        let Some((_, mut attribute)) = uses.min_by_key(|it| it.0) else {
            let message = format!("no constructor of {class} takes these arguments");
            let mut error = at(Diagnostic::new(Code::NoOverload, message), form);
            error.notes.extend(
                constructors
                    .iter()
                    .map(|it| format!("candidate: {class}{it}")),
            );
            self.report(error.note(CONSTANTS));
            return None;
        };
        let places = &arguments[positional.len()..];
        for ((name, value), place) in names.into_iter().zip(named).zip(places) {
            attribute
                .settings
                .push(self.setting(&class, name, value, place)?);
        }
        Some(attribute)
    }

    /// As in C#, the end of its name may be left off.
    fn attribute_class(&mut self, written: &Syntax) -> Option<ForeignType> {
        let longer = (written
            .as_identifier()
            .filter(|it| !it.name.ends_with(SUFFIX)))
        .map(|own| {
            let name = format!("{}{SUFFIX}", own.name).into();
            written.remade(parse::Kind::Identifier(Identifier {
                name,
                ..own.clone()
            }))
        });
        let known = self.type_in_scope(written).or_else(|| {
            let longer = longer?;
            (self.type_in_scope(&longer))
                .or_else(|| self.host.foreign_type(longer.as_name()?, Vec::new()).ok())
        });
        let class = known.or_else(|| self.written_type(written, &[]))?;
        if self
            .heritage(&class)?
            .is_a(&ForeignType::system(SUFFIX, Kind::AbstractClass))
        {
            return self.check_stage(&class, written).then_some(class);
        }
        self.error(
            Code::ClassDefinition,
            written,
            format!("{class} is not an attribute"),
        );
        None
    }

    /// With a rank, of which the least is best.
    fn construct(
        &self,
        constructor: &Overload,
        values: &[Expr],
    ) -> Option<((bool, usize), Attribute)> {
        let (mut rest, mut arguments, mut is_indirect) = (values, Vec::new(), false);
        for parameter in &constructor.parameters {
            let declared = constructor.actual(&parameter.declared);
            let whole = rest
                .first()
                .and_then(|it| self.attribute_value(it, &declared));
            is_indirect |= whole.is_none();
            arguments.push(
                match whole.filter(|_| !parameter.is_params || rest.len() == 1) {
                    Some(value) => {
                        rest = &rest[1..];
                        value
                    }
                    None if parameter.is_params => {
                        let item = declared.arguments().first()?;
                        let items = std::mem::take(&mut rest)
                            .iter()
                            .map(|it| self.attribute_value(it, item));
                        AttributeValue::Array(items.collect::<Option<_>>()?)
                    }
                    None if rest.is_empty() => AttributeValue::Literal(parameter.default.clone()?),
                    None => return None,
                },
            );
        }
        let rank = arguments
            .iter()
            .zip(values)
            .map(|(it, given)| rank(it, given))
            .sum();
        let attribute = Attribute {
            constructor: constructor.clone(),
            arguments,
            settings: Vec::new(),
        };
        (rest.is_empty() && constructor.is_complete).then_some(((is_indirect, rank), attribute))
    }

    fn setting(
        &mut self,
        class: &ForeignType,
        name: String,
        value: &Expr,
        place: &Syntax,
    ) -> Option<Setting> {
        let member = self.member_of(class, &setter_name(&name));
        let Some(setter) = member.as_ref().and_then(|it| it.overloads().first()) else {
            let mut error = self.no_member(class, &name, Code::NoOverload);
            error.message.push_str(" to set");
            self.report(at(error, place));
            return None;
        };
        let declared = setter.actual(setter.field_type());
        let Some(value) = self.attribute_value(value, &declared) else {
            let message = format!("{class}.{name} takes a constant of type {declared}");
            self.report(at(Diagnostic::new(Code::NoOverload, message), place).note(CONSTANTS));
            return None;
        };
        Some(Setting {
            name,
            is_field: setter.access == Access::StoreField,
            declared,
            value,
        })
    }

    /// No variable is a constant, so a name that isn't defined is taken for a type's.
    fn attribute_argument(&mut self, syntax: &Syntax) -> Expr {
        let head = syntax.kind.children().next().unwrap_or(syntax);
        match head.as_name() {
            Some(name) if name.contains('.') && self.meaning(head).is_none() => {
                self.type_value(syntax, syntax)
            }
            _ => self.constant_expression(syntax),
        }
    }

    /// In evaluated code a literal may stand for an object of the running program, but here it is itself.
    pub(super) fn constant_expression(&mut self, syntax: &Syntax) -> Expr {
        let outer = self.evaluation;
        self.evaluation = outer.map(|it| Evaluation {
            literals: &|_| None,
            ..it
        });
        let value = self.expression(syntax);
        self.evaluation = outer;
        value
    }

    /// `None` unless the expression is a constant that metadata can hold as this type.
    pub(super) fn attribute_value(
        &self,
        value: &Expr,
        wanted: &ForeignType,
    ) -> Option<AttributeValue> {
        let (own, found) = match value {
            Expr::Constant(constant) => return self.constant_value(constant, wanted),
            Expr::Operation(Operator::Foreign(foreign), ..) => match &**foreign {
                Foreign::Enumerator(own, it) => {
                    (own.clone(), AttributeValue::Literal(Literal::Integer(*it)))
                }
                _ => (
                    ForeignType::system("Type", Kind::AbstractClass),
                    AttributeValue::Type(written_type(value)?.clone()),
                ),
            },
            _ => return None,
        };
        match wanted.is_object() {
            true => Some(AttributeValue::Boxed(own, Box::new(found))),
            false => own.is_same(wanted).then_some(found),
        }
    }

    fn constant_value(&self, constant: &Constant, wanted: &ForeignType) -> Option<AttributeValue> {
        let items = match constant {
            Constant::Null => Some(&[][..]),
            Constant::Object(datum) => match &**datum {
                Datum::List(items, Constant::Null) | Datum::Vector(items) => Some(&items[..]),
                _ => None,
            },
            _ => None,
        };
        if wanted.is_object() {
            let scalars = ["Boolean", "Char", "Int32", "Int64", "Double"]
                .map(|it| ForeignType::system(it, Kind::Struct));
            let others = [
                ForeignType::string(),
                ForeignType::Array(Box::new(wanted.clone())),
            ];
            let boxed = |own| {
                Some(AttributeValue::Boxed(
                    ForeignType::clone(own),
                    self.constant_value(constant, own)?.into(),
                ))
            };
            return scalars.iter().chain(&others).find_map(boxed);
        }
        match (wanted, items) {
            (ForeignType::Array(item), Some(items)) => {
                let items = items.iter().map(|it| self.constant_value(it, item));
                Some(AttributeValue::Array(items.collect::<Option<_>>()?))
            }
            _ if wanted.kind() == Some(Kind::Enum) => {
                let flags = items
                    .unwrap_or(std::slice::from_ref(constant))
                    .iter()
                    .map(|flag| match flag {
                        Constant::Symbol(name) => match self.member_of(wanted, name)? {
                            Member::Enumerator(value) => Some(value),
                            _ => None,
                        },
                        _ => None,
                    });
                let both = |one: Integer, other: Integer| Integer {
                    bits: one.bits | other.bits,
                    ..one
                };
                let all = flags
                    .collect::<Option<Vec<_>>>()?
                    .into_iter()
                    .reduce(both)?;
                Some(AttributeValue::Literal(Literal::Integer(all)))
            }
            _ => Literal::of(constant, wanted).map(AttributeValue::Literal),
        }
    }
}

/// As in C#, a whole number is best as an `Int32`, and any other as a `Double`.
fn rank(value: &AttributeValue, given: &Expr) -> usize {
    let is_whole = matches!(given, Expr::Constant(Constant::Fixnum(_)));
    match value {
        AttributeValue::Boxed(..) | AttributeValue::Literal(Literal::Null) => 4,
        AttributeValue::Literal(Literal::Single(_)) => 3,
        AttributeValue::Literal(Literal::Double(_)) => 2 * usize::from(is_whole),
        AttributeValue::Literal(Literal::Integer(it)) => usize::from(it.size != 4),
        _ => 0,
    }
}
