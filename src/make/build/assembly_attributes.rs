//! Gives a meaning to a project's `AssemblyAttribute` items, in which every value is text.
//!
//! ```xml
//! <AssemblyAttribute Include="Shop.Plugin" Title="Tills"><_Parameter1>2</_Parameter1></AssemblyAttribute>
//! ```
//!
//! That is C#'s `[assembly: Shop.Plugin(2, Title = "Tills")]`, if the constructor takes a number.

use base::Constant;
use base::diagnostic::{Code, Diagnostic, Fallible};
use clr::foreign::{
    Attribute, AttributeValue, CONSTRUCTOR_EXPORT, Catalog, ForeignType, Kind, Literal, Member,
    Overload, Scalar, Setting, setter_name,
};
use ir::LibraryName;

use crate::options::AssemblyAttribute;

const PARAMETER: &str = "_Parameter";
/// Metadata with these endings tell more of the value whose name they start with.
const TYPE_NAME: &str = "_TypeName";
const IS_LITERAL: &str = "_IsLiteral";

pub fn resolve(items: &[AssemblyAttribute], catalog: &Catalog) -> Fallible<Vec<Attribute>> {
    let resolve = |item: &AssemblyAttribute| {
        Item { item, catalog }.attribute().map_err(|reason| {
            let message = format!(
                "the assembly cannot have the attribute {}: {reason}",
                item.name
            );
            vec![Diagnostic::new(Code::UnsupportedSetting, message)]
        })
    };
    items.iter().map(resolve).collect()
}

struct Item<'a> {
    item: &'a AssemblyAttribute,
    catalog: &'a Catalog,
}

impl Item<'_> {
    fn attribute(&self) -> Result<Attribute, String> {
        let class = self.class()?;
        let is_value = |key: &&String| !key.ends_with(TYPE_NAME) && !key.ends_with(IS_LITERAL);
        let (positional, named): (Vec<_>, Vec<_>) = (self.item.metadata.keys().filter(is_value))
            .partition(|key| key.starts_with(PARAMETER));
        let with_arguments = |constructor: Overload| {
            let numbered = constructor.parameters.iter().zip(1..);
            let arguments =
                numbered.map(|(it, n)| self.value(&format!("{PARAMETER}{n}"), &it.declared));
            let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
            (arguments.len() == positional.len()).then_some((constructor, arguments))
        };
        let count_of_strings = |(constructor, _): &(Overload, _)| {
            let parameters = constructor.parameters.iter();
            (parameters.filter(|it| it.declared.scalar() == Some(Scalar::String))).count()
        };
        let (constructor, arguments) = (self.overloads(&class, CONSTRUCTOR_EXPORT).into_iter())
            .filter_map(with_arguments)
            .max_by_key(count_of_strings)
            .ok_or("no constructor takes its parameters")?;
        let settings = named.into_iter().map(|name| self.setting(&class, name));
        Ok(Attribute {
            constructor,
            arguments,
            settings: settings.collect::<Result<_, _>>()?,
        })
    }

    fn class(&self) -> Result<ForeignType, String> {
        let find = |name: &str| self.catalog.type_of(&LibraryName::new(["clr", name]));
        let name = self.item.name.trim_start_matches("global::");
        let class = match name.ends_with("Attribute") {
            true => find(name),
            false => find(&format!("{name}Attribute")).or_else(|_| find(name)),
        }?;
        let is_attribute = self
            .catalog
            .heritage(&class)
            .is_a(&find("System.Attribute")?);
        is_attribute
            .then_some(class)
            .ok_or_else(|| "it is no attribute".into())
    }

    fn setting(&self, class: &ForeignType, name: &str) -> Result<Setting, String> {
        let setter = (self.overloads(class, &setter_name(name)).pop())
            .ok_or_else(|| format!("it has no property {name} to set"))?;
        let declared = setter
            .parameters
            .last()
            .map_or(ForeignType::Unknown, |it| it.declared.clone());
        let value = (self.value(name, &declared))
            .ok_or_else(|| format!("its {name} must be a {declared}"))?;
        Ok(Setting {
            name: name.into(),
            is_field: setter.is_field(),
            declared,
            value,
        })
    }

    fn overloads(&self, class: &ForeignType, name: &str) -> Vec<Overload> {
        let member = self.catalog.member(class, name);
        member.map_or(Vec::new(), |it| it.overloads().into())
    }

    /// `None` if there is no such metadata, or its text is no value of that type.
    fn value(&self, key: &str, wanted: &ForeignType) -> Option<AttributeValue> {
        let about = |ending| self.item.metadata.get(&format!("{key}{ending}"));
        let text = self.item.metadata.get(key)?;
        let is_code = about(IS_LITERAL).is_some_and(|it| it.eq_ignore_ascii_case("true"));
        let own = match about(TYPE_NAME) {
            Some(name) => self
                .catalog
                .type_of(&LibraryName::new(["clr", name]))
                .ok()?,
            None if wanted.is_object() => ForeignType::string(),
            None => wanted.clone(),
        };
        let value = AttributeValue::Literal(self.literal(text, is_code, &own)?);
        match wanted.is_object() {
            true => Some(AttributeValue::Boxed(own, Box::new(value))),
            false => (own == *wanted).then_some(value),
        }
    }

    /// Of C# code, only the simplest constants are understood.
    fn literal(&self, text: &str, is_code: bool, wanted: &ForeignType) -> Option<Literal> {
        if wanted.kind() == Some(Kind::Enum) {
            let name = text
                .rsplit('.')
                .next()
                .filter(|_| !text.contains(['|', ',']))?;
            return match self.catalog.member(wanted, name.trim())? {
                Member::Enumerator(value) => Some(Literal::Integer(value)),
                _ => None,
            };
        }
        let constant = match wanted.scalar()? {
            Scalar::String if is_code => {
                return serde_json::from_str(text).ok().map(Literal::String);
            }
            Scalar::String => return Some(Literal::String(text.into())),
            Scalar::Boolean => Constant::Boolean(text.trim().to_lowercase().parse().ok()?),
            Scalar::Char => Constant::Character(text.parse().ok()?),
            Scalar::Integer(_) => Constant::Fixnum(text.trim().parse().ok()?),
            Scalar::Single | Scalar::Double => Constant::Flonum(text.trim().parse().ok()?),
        };
        Literal::of(&constant, wanted)
    }
}
