//! What a type parameter demands of its argument.

use dotnetdll::binary::metadata::index::TypeOrMethodDef;

use super::assembly::Reader;
use super::heritage::supertypes;
use super::{Catalog, ForeignType, Kind, TypeParameter};

impl Catalog {
    pub(super) fn type_parameters(
        &self,
        reader: &Reader<'_>,
        owner: TypeOrMethodDef,
    ) -> Vec<TypeParameter> {
        const CLASS: u16 = 4;
        const STRUCT: u16 = 8;
        const NEW: u16 = 0x10;
        let tables = reader.tables();
        let bounds = |row| {
            let own = (tables.generic_param_constraint.iter()).filter(|it| it.owner.0 == row);
            own.map(|it| self.decode_token(reader, it.constraint.into()))
                .collect()
        };
        (tables.generic_param.iter().zip(1..))
            .filter(|(it, _)| it.owner == owner)
            .map(|(it, row)| TypeParameter {
                name: reader.string(it.name).unwrap_or_default().into(),
                needs_class: it.flags & CLASS != 0,
                needs_struct: it.flags & STRUCT != 0,
                needs_constructor: it.flags & NEW != 0,
                bounds: bounds(row),
            })
            .collect()
    }

    /// Fails only if .NET is sure to refuse to load the type.
    pub(super) fn check_arguments(&self, instance: &ForeignType) -> Result<(), String> {
        let arguments = instance.arguments();
        let Some((reader, row)) = arguments.first().and_then(|_| self.home_of(instance)) else {
            return Ok(());
        };
        let parameters = self.type_parameters(&reader, TypeOrMethodDef::TypeDef(row));
        for (parameter, argument) in parameters.iter().zip(arguments) {
            if let Some(demand) = self.unmet_demand(parameter, argument) {
                let name = &parameter.name;
                return Err(format!(
                    "there is no {instance}, since its {name} must be {demand}"
                ));
            }
        }
        Ok(())
    }

    fn unmet_demand(&self, parameter: &TypeParameter, argument: &ForeignType) -> Option<String> {
        // Scheme's generic methods have no constraints of their own.
        let is_variable = matches!(argument, ForeignType::MethodVariable(_));
        let is_abstract = matches!(
            argument.kind(),
            None | Some(Kind::AbstractClass | Kind::Interface)
        );
        if parameter.needs_class && (is_variable || argument.is_value_type()) {
            return Some("a class".into());
        } else if parameter.needs_struct && argument.has_null() {
            return Some("a struct".into());
        } else if parameter.needs_constructor && is_abstract {
            return Some("a type that has a constructor".into());
        }
        // Only the definitions are compared, since variance may excuse other type arguments.
        let lacks = |bound: &&ForeignType| {
            let name = |it: &ForeignType| it.definition().map(|it| it.full_name());
            let (ancestors, is_whole) = self.ancestors(argument);
            let supertypes = supertypes(argument, &ancestors);
            let mut own = supertypes.iter().chain([argument]);
            let is_told = is_variable || (is_whole && argument.kind().is_some());
            is_told && bound.kind().is_some() && !own.any(|it| name(it) == name(bound))
        };
        let bound = parameter.bounds.iter().find(lacks)?;
        Some(format!("a {}", bound.definition()?.full_name()))
    }
}

impl TypeParameter {
    /// False if that can't be told from the kind of the type alone.
    pub(super) fn is_sure_to_take(&self, argument: &ForeignType) -> bool {
        let is_struct = argument.is_value_type() && !argument.has_null();
        let has = |bound: &ForeignType| match bound.system_name() {
            Some("ValueType") => is_struct,
            Some("Enum") => argument.kind() == Some(Kind::Enum),
            _ => false,
        };
        !(self.needs_class && argument.is_value_type())
            && (is_struct || !(self.needs_struct || self.needs_constructor))
            && self.bounds.iter().all(has)
    }
}
