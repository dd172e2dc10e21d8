//! Finds the types in a class's declarations, and checks that its members can stand together.

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{
    Access, AttributeValue, ClassOutline, Dispatch, ForeignType, Kind, Literal, Overload,
    Parameter, TypeParameter, Visibility, can_be_implemented,
};
use ir::{Class, ClassKind, Constant, Expr, Field, Method, Name, Work};
use parse::Syntax;

use super::syntax::{
    ClassSyntax, Code as Written, FieldSyntax, Keyword, MethodSyntax, ParameterSyntax,
};
use super::table::{Draft, library_of};
use crate::binder::Binder;
use crate::special::at;

/// Delegates and reflection take no more.
const MOST_PARAMETERS: usize = 255;

impl Binder<'_> {
    /// The class, with no bodies or attributes yet. `None` if an error was reported.
    pub(super) fn declarations(&mut self, draft: &Draft) -> Option<Class> {
        let Draft {
            written,
            definition,
            base,
            ..
        } = draft;
        let owner = ForeignType::Named(definition.clone(), Vec::new());
        let fields: Vec<_> = written.fields.iter().map(|it| self.field(it)).collect();
        let methods: Vec<_> = (written.methods.iter())
            .map(|it| self.method(it, &owner, &fields))
            .collect();
        let interfaces = self.interfaces(&written.interfaces);
        let kind = ClassKind::Named {
            definition: definition.clone(),
            base: base.clone(),
            is_public: false,
        };
        let mut class = Class::new(kind, methods.into_iter().collect::<Option<_>>()?);
        (class.fields, class.interfaces) =
            (fields.into_iter().collect::<Option<_>>()?, interfaces?);
        self.check_members(written, &class);
        let library = library_of(definition);
        let outline = |class: &Class| ClassOutline {
            definition: definition.clone(),
            base: base.clone(),
            interfaces: class.interfaces.clone(),
            members: members_of(class, &owner),
        };
        // Matching asks what types the class has, and then changes how its methods are declared.
        self.classes.known[&library].outline = Some(outline(&class));
        self.inherit(written, base, &mut class);
        self.classes.known[&library].outline = Some(outline(&class));
        self.classes.heritages.borrow_mut().remove(&owner);
        Some(class)
    }

    fn field(&mut self, written: &FieldSyntax) -> Option<Field> {
        Some(Field {
            name: written.name.clone(),
            declared: self.type_of_values(&written.declared, &[], false)?,
            is_static: written.modifiers.is_static,
            visibility: written.modifiers.visibility,
            attributes: Vec::new(),
            initial: None,
        })
    }

    fn method(
        &mut self,
        written: &MethodSyntax,
        owner: &ForeignType,
        fields: &[Option<Field>],
    ) -> Option<Method> {
        let mut signature = self.signature(written, owner)?;
        let work = match written.code {
            Written::Abstract | Written::Body(_) | Written::Construct(..) => Work::Abstract,
            Written::Load(field) => Work::Load(field),
            Written::Store(field) => Work::Store(field),
            Written::AddHandler(field) => Work::AddHandler(field),
            Written::RemoveHandler(field) => Work::RemoveHandler(field),
            Written::Raise(field) => {
                let invoke = self.invoke_of(&fields[field].as_ref()?.declared, &written.place)?;
                let Overload {
                    parameters, result, ..
                } = invoke.implemented();
                (signature.parameters, signature.result) = (parameters, result);
                Work::Raise(field, Box::new(invoke))
            }
        };
        Some(Method {
            nullable_parameters: written.nullable_parameters(),
            ..Method::new(signature, work)
        })
    }

    fn invoke_of(&mut self, delegate: &ForeignType, event: &Syntax) -> Option<Overload> {
        let invoke = self.heritage(delegate).and_then(|it| it.invoke().cloned());
        let invoke = invoke.filter(can_be_implemented);
        if invoke.is_none() {
            let message = format!("{delegate} is not a delegate type that Scheme can raise");
            let error = Diagnostic::new(Code::ClassDefinition, message);
            self.report(
                at(error, event).note("an event's type is one such as System.EventHandler"),
            );
        }
        invoke
    }

    pub(in crate::foreign) fn signature(
        &mut self,
        written: &MethodSyntax,
        owner: &ForeignType,
    ) -> Option<Overload> {
        let variables = written.type_parameter_names();
        if written.parameters.len().max(variables.len()) > MOST_PARAMETERS {
            let message = format!("a method has at most {MOST_PARAMETERS} parameters");
            self.error(Code::ClassDefinition, &written.place, message);
            return None;
        }
        let last = written.parameters.len().saturating_sub(1);
        let parameters: Vec<_> = (written.parameters.iter().enumerate())
            .map(|(index, it)| self.parameter(it, &variables, index == last))
            .collect();
        let access = match written.keyword {
            Keyword::Constructor => Access::Constructor,
            _ => Access::Method,
        };
        let mut signature = Overload::new(owner, &written.name, access);
        if let Some(result) = &written.result {
            signature.result = self.type_of_values(result, &variables, true)?;
        }
        let type_parameter = |name: &Name| TypeParameter {
            name: name.to_string(),
            ..TypeParameter::default()
        };
        Some(Overload {
            receiver: (access == Access::Method && !written.modifiers.is_static)
                .then(|| owner.clone()),
            parameters: parameters.into_iter().collect::<Option<_>>()?,
            visibility: written.modifiers.visibility,
            dispatch: written.modifiers.dispatch,
            has_special_name: written.has_special_name(),
            type_parameters: variables.iter().map(type_parameter).collect(),
            ..signature
        })
    }

    fn parameter(
        &mut self,
        written: &ParameterSyntax,
        variables: &[Name],
        is_last: bool,
    ) -> Option<Parameter> {
        let declared = self.type_of_values(&written.declared, variables, false)?;
        let mode = written.mode.as_deref().filter(|&it| it != "nullable");
        if mode == Some("params") && !(is_last && matches!(declared, ForeignType::Array(_))) {
            let message = "only the last parameter can be `params`, and it must be an array";
            self.error(Code::ClassDefinition, &written.place, message);
        }
        let default = written.default.as_ref().and_then(|place| {
            let value = self.constant_expression(place);
            let is_nullable = declared.system_name() == Some("Nullable`1");
            let plain = declared.arguments().first().filter(|_| is_nullable);
            let found = [Some(&declared), plain]
                .into_iter()
                .flatten()
                .find_map(|it| match self.attribute_value(&value, it)? {
                    AttributeValue::Literal(literal) if mode.is_none() => Some(literal),
                    _ => None,
                });
            // Null stands for the zeros of a struct, as it does for C#'s `default`.
            let is_zeros = matches!(value, Expr::Constant(Constant::Boolean(false)))
                && declared.kind() == Some(Kind::Struct)
                && declared.scalar().is_none();
            let found = found.or((is_zeros && mode.is_none()).then_some(Literal::Null));
            if found.is_none() {
                let message =
                    format!("this is not a constant that a parameter of type {declared} can have");
                self.error(Code::ClassDefinition, place, message);
            }
            found
        });
        Some(Parameter {
            name: written.name.clone(),
            is_by_reference: matches!(mode, Some("out" | "ref")),
            is_out: mode == Some("out"),
            is_params: mode == Some("params"),
            is_optional: default.is_some(),
            default,
            ..Parameter::plain(declared)
        })
    }

    /// With those that they extend.
    fn interfaces(&mut self, written: &[Syntax]) -> Option<Vec<ForeignType>> {
        let mut all: Vec<ForeignType> = Vec::new();
        for place in written {
            let interface = self.written_type(place, &[])?;
            if interface.kind() != Some(Kind::Interface) {
                let message = format!("{interface} is not an interface");
                let error = at(Diagnostic::new(Code::ClassDefinition, message), place);
                self.report(error.note(format!("a base class is written (extends {place})")));
                return None;
            }
            let heritage = self.heritage(&interface)?;
            for found in [&interface].into_iter().chain(&heritage.supertypes) {
                if !found.is_object() && !all.iter().any(|it| it.is_same(found)) {
                    all.push(found.clone());
                }
            }
        }
        Some(all)
    }

    fn check_members(&mut self, written: &ClassSyntax, class: &Class) {
        let signatures = || class.methods.iter().map(|it| &it.signature);
        for (index, field) in written.fields.iter().enumerate() {
            let is_taken = written.fields[..index]
                .iter()
                .any(|it| it.name == field.name)
                || signatures().any(|it| it.export_name() == field.name);
            if is_taken {
                let message = format!("the class has another member named `{}`", field.place);
                self.error(Code::DuplicateName, &field.place, message);
            }
        }
        for (index, (method, own)) in written.methods.iter().zip(signatures()).enumerate() {
            let clashes = |other: &Overload| {
                other.is_like(own)
                    || (other.has_special_name != own.has_special_name
                        && other.export_name() == own.export_name())
            };
            let problem = if signatures().take(index).any(clashes) {
                format!(
                    "the class has another member named `{}` that takes the same",
                    own.export_name()
                )
            } else if own.dispatch == Dispatch::Abstract && written.kind != Kind::AbstractClass {
                "only a class that has the clause (abstract) can have an abstract member".into()
            } else if own.has_special_name && !has_shape_of_accessor(own, class) {
                format!(
                    "`{}` doesn't take and give what an accessor of that name must",
                    own.name
                )
            } else {
                continue;
            };
            self.error(Code::ClassDefinition, &method.place, problem);
        }
    }
}

fn has_shape_of_accessor(own: &Overload, class: &Class) -> bool {
    let (verb, member) = own.name.split_once('_').unwrap_or_default();
    let has_partner = |verb: &str| {
        let name = format!("{verb}_{member}");
        let partner = Overload {
            name,
            ..own.clone()
        };
        let mut namesakes = (class.methods.iter()).filter(|it| it.signature.name == partner.name);
        namesakes
            .next()
            .is_some_and(|it| it.signature.is_like(&partner))
            && namesakes.next().is_none()
    };
    let is_plain =
        own.type_parameters.is_empty() && !own.parameters.iter().any(|it| it.is_by_reference);
    match verb {
        "get" => is_plain && !own.result.is_void(),
        "set" => {
            let mut getter = Overload {
                name: format!("get_{member}"),
                ..own.clone()
            };
            let value = getter.parameters.pop();
            let mut getters =
                (class.methods.iter().map(|it| &it.signature)).filter(|it| it.is_like(&getter));
            value.is_some_and(|value| {
                getters
                    .all(|it| it.result.is_same(&value.declared) && it.has_this() == own.has_this())
            }) && is_plain
                && own.result.is_void()
        }
        "add" | "remove" => {
            is_plain && own.parameters.len() == 1 && has_partner("add") && has_partner("remove")
        }
        _ => true,
    }
}

/// Those that code outside the class's own methods can name.
fn members_of(class: &Class, owner: &ForeignType) -> Vec<Overload> {
    let uses = |field: &Field| {
        [Access::LoadField, Access::StoreField].map(|access| Overload {
            receiver: (!field.is_static).then(|| owner.clone()),
            visibility: field.visibility,
            ..Overload::field(owner, &field.name, field.declared.clone(), access)
        })
    };
    let methods = class.methods.iter().map(|it| it.signature.clone());
    let all = methods.chain(class.fields.iter().flat_map(uses));
    all.filter(|it| it.visibility != Visibility::Private)
        .collect()
}
