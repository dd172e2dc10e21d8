//! Binds R7RS's `define-record-type` to the operations on a class of its own.

use base::diagnostic::Code;
use indexmap::{IndexMap, IndexSet};
use ir::{
    Children, Constant, Expr, Generativity, Name, Operator, RecordCode, RecordField, RecordId,
    RecordType, SiteId, VariableId,
};
use parse::{Identifier, Kind, Syntax};

use crate::binder::Binder;
use crate::expression::{UNSPECIFIED, boolean};
use crate::forms::lambda::procedure;
use crate::index::Class;
use crate::item::{Item, Target, Value};
use crate::special::{Shaped, identifier, list, malformed, operands};

/// Each field, and the place that names it.
type Fields<'a> = IndexMap<&'a Identifier, &'a Syntax>;

/// The type being defined.
struct Record<'a> {
    id: RecordId,
    name: &'a Name,
    fields: Fields<'a>,
    /// The variable that holds the stamp, if the type has one.
    stamp: Option<Target>,
}

/// One of a type's procedures. Fields are numbered as written, without the stamp.
enum Role {
    Constructor(Vec<usize>),
    Predicate,
    Accessor(usize),
    Modifier(usize),
}

fn is_false(syntax: &Syntax) -> bool {
    matches!(syntax.kind, Kind::Literal(Constant::Boolean(false)))
}

impl Binder<'_> {
    pub(super) fn r7rs_record_definition(
        &mut self,
        form: &Syntax,
        items: &mut Vec<Item>,
    ) -> Shaped<()> {
        let [type_name, constructor, predicate, field_forms @ ..] = operands(form)? else {
            return malformed(form);
        };
        let mut fields = Fields::new();
        let mut procedures = Vec::new();
        for field_form in field_forms {
            let (field, names) = match field_form.as_list() {
                Some([field, names @ ..]) if names.len() <= 2 => (field, names),
                _ => (field_form, &[][..]),
            };
            self.note_part(field, field, Class::Field);
            let (index, namesake) = fields.insert_full(identifier(field)?, field);
            if namesake.is_some() {
                self.error(
                    Code::DuplicateName,
                    field,
                    format!("there are two fields named `{field}`"),
                );
            }
            procedures.extend(
                names
                    .iter()
                    .zip([Role::Accessor(index), Role::Modifier(index)]),
            );
        }
        if !is_false(predicate) {
            procedures.insert(0, (predicate, Role::Predicate));
        }
        if !is_false(constructor) {
            procedures.insert(0, self.constructor_role(constructor, &fields)?);
        }

        let name = &identifier(type_name)?.name;
        let record = self.declare_record(form, name, fields, &procedures, items);
        if procedures
            .iter()
            .all(|(name, _)| name.as_identifier() != type_name.as_identifier())
        {
            let site = self.site(type_name);
            let value = self
                .record_code(&record, site)
                .name_value(boolean(false), boolean(false));
            items.push(Item::definition(
                self.define_variable(type_name)?,
                Value::Ready(value),
            ));
        }
        for (place, role) in procedures {
            let name = &identifier(place)?.name;
            let site = self.inside_procedure(Some(name), |binder| binder.site(place));
            let is_constructor = matches!(role, Role::Constructor(_));
            let (parameters, body) = self.record_procedure(&record, role, name, site);
            let value = Value::Ready(procedure(Some(name.clone()), site, parameters, body));
            let variable = self.define_variable(place)?;
            if is_constructor && let Target::Global(slot) = variable {
                let global = self.global_id(slot);
                let global = self.module.globals[global].name.clone();
                self.module.records[record.id].constructor = Some(global);
            }
            items.push(Item::definition(variable, value));
        }
        Ok(())
    }

    /// A constructor that is only a name takes every field.
    fn constructor_role<'s>(
        &mut self,
        constructor: &'s Syntax,
        fields: &Fields<'_>,
    ) -> Shaped<(&'s Syntax, Role)> {
        if constructor.as_identifier().is_some() {
            return Ok((constructor, Role::Constructor((0..fields.len()).collect())));
        }
        let [name, parameters @ ..] = list(constructor)? else {
            return malformed(constructor);
        };
        let mut indices = IndexSet::new();
        for parameter in parameters {
            let Some((index, _, field)) = fields.get_full(identifier(parameter)?) else {
                let message = format!("`{parameter}` is not one of the record's fields");
                self.error(Code::MalformedForm, parameter, message);
                continue;
            };
            self.note_part(parameter, field, Class::Field);
            if !indices.insert(index) {
                self.error(
                    Code::DuplicateName,
                    parameter,
                    format!("the constructor takes `{parameter}` twice"),
                );
            }
        }
        Ok((name, Role::Constructor(indices.into_iter().collect())))
    }

    fn declare_record<'s>(
        &mut self,
        form: &Syntax,
        name: &'s Name,
        fields: Fields<'s>,
        procedures: &[(&Syntax, Role)],
        items: &mut Vec<Item>,
    ) -> Record<'s> {
        let stamp = (self.environment.level() > 0).then(|| self.hidden_variable("stamp"));
        if let Some(stamp) = stamp {
            let fresh = RecordCode::new_stamp(name, self.site(form));
            items.push(Item::definition(stamp, Value::Ready(fresh)));
        }
        let immutable = |field: &&Identifier| RecordField {
            name: field.name.clone(),
            is_mutable: false,
        };
        let mut written: Vec<_> = fields.keys().map(immutable).collect();
        for (_, role) in procedures {
            if let Role::Modifier(index) = *role {
                written[index].is_mutable = true;
            }
        }
        let id = self.module.records.push(RecordType {
            name: name.clone(),
            parent: None,
            fields: stamp
                .map(|_| RecordField::stamp())
                .into_iter()
                .chain(written)
                .collect(),
            stamped: stamp.is_some(),
            generativity: Generativity::Generative,
            children: Children::Sealed,
            // Engines share a standard library's records, and no script may change them.
            is_opaque: self.unit.name.is_standard(),
            constructor: None,
            home: None,
        });
        Record {
            id,
            name,
            fields,
            stamp,
        }
    }

    fn record_code(&mut self, record: &Record<'_>, site: SiteId) -> RecordCode {
        RecordCode {
            record: record.id,
            name: record.name.clone(),
            stamp: record.stamp.map(|stamp| self.reference(stamp, site)),
            site,
        }
    }

    fn record_procedure(
        &mut self,
        record: &Record<'_>,
        role: Role,
        name: &Name,
        site: SiteId,
    ) -> (Vec<VariableId>, Expr) {
        let code = self.record_code(record, site);
        let local = |variable| Expr::Local(variable, site);
        match role {
            Role::Constructor(indices) => self.constructor(record, &indices, site),
            Role::Predicate => {
                let object = self.new_variable("object");
                (vec![object], code.test(&local(object)))
            }
            Role::Accessor(index) => {
                let object = self.new_variable("record");
                (
                    vec![object],
                    code.access(name, index as u32, &local(object), None),
                )
            }
            Role::Modifier(index) => {
                let [object, value] = ["record", "value"].map(|it| self.new_variable(it));
                let body = code.access(name, index as u32, &local(object), Some(local(value)));
                (vec![object, value], body)
            }
        }
    }

    fn constructor(
        &mut self,
        record: &Record<'_>,
        indices: &[usize],
        site: SiteId,
    ) -> (Vec<VariableId>, Expr) {
        let mut values = vec![UNSPECIFIED; record.fields.len()];
        let mut parameters = Vec::new();
        for &index in indices {
            let parameter = self.new_variable(record.fields.keys()[index].name.clone());
            values[index] = Expr::Local(parameter, site);
            parameters.push(parameter);
        }
        values.splice(..0, record.stamp.map(|stamp| self.reference(stamp, site)));
        (
            parameters,
            Expr::Operation(Operator::RecordNew(record.id), values, site),
        )
    }
}
