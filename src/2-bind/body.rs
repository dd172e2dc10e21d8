//! Definitions and expressions in sequence, in a body or at the top level.
//!
//! A first pass expands each form just far enough to find what it defines. A second binds the
//! expressions, with all those names in scope.

use base::diagnostic::{Code, Diagnostic};
use ir::primitives::WellKnown;
use ir::{Binding, Constant, Expr, Name, SiteId};
use parse::{Kind, Mark, Syntax};

use super::binder::{Binder, NODE_COST};
use super::environment::{GlobalSlot, Meaning, SpliceId};
use super::expression::{Expanded, UNSPECIFIED, sequence};
use super::features::select_clause;
use super::forms::Formals;
use super::item::{Item, Target, Value};
use super::special::{Shaped, Special, at, identifier, malformed, operands};

impl Binder<'_> {
    /// Binds the body of `owner` in a scope of its own.
    pub fn body(&mut self, owner: &Syntax, forms: &[Syntax]) -> Expr {
        self.scoped(|binder| {
            let mut items = Vec::new();
            for form in forms {
                binder.scan(form, &mut items);
            }
            binder.note_body(owner, forms);
            let definitions = items.iter().rposition(|item| item.target.is_some());
            let expressions = items.split_off(definitions.map_or(0, |last| last + 1));
            if expressions.is_empty() && binder.is_sealed_top_level() {
                let message = "only the interaction environment can take a definition";
                binder.error(Code::MisplacedForm, owner, message);
            } else if expressions.is_empty() {
                binder.error(
                    Code::MalformedForm,
                    owner,
                    "this body must end with an expression",
                );
            }
            let bindings: Vec<_> = items
                .into_iter()
                .map(|item| binder.local_binding(item))
                .collect();
            let result = sequence(
                expressions
                    .into_iter()
                    .map(|item| binder.value_of(item))
                    .collect(),
            );
            if bindings.is_empty() {
                result
            } else {
                Expr::Letrec(bindings, Box::new(result))
            }
        })
    }

    fn local_binding(&mut self, item: Item) -> Binding<Expr> {
        let variable = match item.target {
            Some(Target::Local(variable)) => variable,
            _ => self.new_variable("effect"),
        };
        Binding {
            variable,
            value: self.value_of(item),
        }
    }

    /// The first pass over one form.
    pub fn scan(&mut self, form: &Syntax, items: &mut Vec<Item>) {
        let (is_top_level, outer) = (self.environment.level() == 0, self.environment.splice);
        let mut pending = Vec::new();
        let mut next = Some((form.clone(), outer));
        while let Some((form, splice)) = next {
            let first = items.len();
            self.environment.splice = splice;
            if is_top_level {
                self.environment.position = first;
                self.lost_definitions |= matches!(form.kind, Kind::Error);
            }
            if self.scan_one(&form, items, &mut pending).is_none() {
                self.excuse_names_in(&form);
                items.push(Item::expression(Value::Ready(UNSPECIFIED)));
            }
            for (position, item) in items.iter_mut().enumerate().skip(first) {
                item.splice = splice;
                if is_top_level && item.target.is_some() {
                    self.staging
                        .copies
                        .definitions
                        .push((position, item.clone()));
                }
            }
            next = pending.pop().filter(|_| !self.halted);
        }
        self.environment.splice = outer;
    }

    /// `None` means that an error was reported.
    fn scan_one(
        &mut self,
        written: &Syntax,
        items: &mut Vec<Item>,
        pending: &mut Vec<(Syntax, Option<SpliceId>)>,
    ) -> Option<()> {
        let expanded = self.expand(written)?;
        let inner = self.inner_forms(&expanded);
        if inner.is_none() || expanded.form.address() != written.address() {
            self.note_script_names(written);
        }
        let (form, first) = (expanded.form, items.len());
        let special = match (expanded.head, inner) {
            (_, Some(Ok((forms, splice)))) => {
                pending.extend(forms.into_iter().rev().map(|form| (form, splice)));
                return Some(());
            }
            (Some(Meaning::Special(special)), Some(Err(malformed))) => {
                self.report_malformed(special, &malformed);
                return None;
            }
            (Some(Meaning::Special(special)), _) => Some(special),
            _ => None,
        };
        self.defining_form = Some(form.clone());
        let result = match special {
            Some(Special::Define) => self.variable_definition(&form).map(|item| items.push(item)),
            Some(Special::DefineValues) => self.values_definition(&form, items),
            Some(Special::DefineRecordType) => self.record_definition(&form, items),
            Some(Special::DefineClrClass) => self.class_definition(&form, items),
            Some(Special::DefineSyntax) => self.syntax_definition(&form),
            Some(Special::DefineProperty) => self.property_definition(&form),
            _ => {
                items.push(Item::expression(Value::Expression(form, None)));
                Ok(())
            }
        };
        self.defining_form = None;
        self.note_script_form(
            written,
            special == Some(Special::DefineSyntax),
            &items[first..],
        );
        if let (Some(special), Err(malformed)) = (special, result) {
            self.report_malformed(special, &malformed);
            // The names of its members are not written in it.
            self.lost_definitions |= special == Special::DefineClrClass;
            return None;
        }
        Some(())
    }

    /// If the form stands for others in its body, those, and the splice that they are in.
    fn inner_forms(
        &mut self,
        expanded: &Expanded,
    ) -> Option<Shaped<(Vec<Syntax>, Option<SpliceId>)>> {
        let splice = self.environment.splice;
        // The top level of a script or of the REPL takes the definitions of R7RS's forms too.
        let is_open =
            self.environment.level() == 0 && (self.script.is_some() || self.evaluation.is_some());
        let head = match expanded.head? {
            Meaning::Special(Special::LetSyntax) if is_open => {
                Meaning::Special(Special::SplicingLetSyntax)
            }
            Meaning::Special(Special::LetrecSyntax) if is_open => {
                Meaning::Special(Special::SplicingLetrecSyntax)
            }
            head => head,
        };
        Some(match head {
            Meaning::Special(
                special @ (Special::Begin
                | Special::CondExpand
                | Special::Include
                | Special::IncludeCi),
            ) => self
                .spliced_forms(special, &expanded.form)
                .map(|forms| (forms, splice)),
            Meaning::Special(
                special @ (Special::SplicingLetSyntax
                | Special::SplicingLetrecSyntax
                | Special::WithEllipsis),
            ) => (self.open_splice(special, &expanded.form))
                .map(|(id, forms)| (forms.to_vec(), Some(id))),
            _ => Ok((self.loaded_forms(expanded)?, splice)),
        })
    }

    /// The forms that a `begin`, `cond-expand` or `include` stands for.
    pub fn spliced_forms(&mut self, special: Special, form: &Syntax) -> Shaped<Vec<Syntax>> {
        match special {
            Special::Begin => Ok(operands(form)?.to_vec()),
            Special::CondExpand => {
                let requirements = operands(form)?
                    .iter()
                    .filter_map(|clause| clause.kind.children().next());
                if requirements
                    .into_iter()
                    .all(|requirement| self.spend_on_walk(requirement))
                {
                    Ok(select_clause(form, self.host)?.to_vec())
                } else {
                    Ok(Vec::new())
                }
            }
            _ => {
                let fold_case = special == Special::IncludeCi;
                let forms =
                    self.includer
                        .include(form, fold_case, self.host, &mut self.diagnostics)?;
                forms.iter().for_each(|form| self.allow_for(form));
                self.import_mentioned(&forms);
                Ok(forms)
            }
        }
    }

    fn variable_definition(&mut self, form: &Syntax) -> Shaped<Item> {
        let [header, rest @ ..] = operands(form)? else {
            return malformed(form);
        };
        let (name, value) = match (header.as_pairs(), rest) {
            (Some(([name, ..], _)), _) => (name, Value::Procedure(form.clone())),
            (_, [value]) => {
                let name = identifier(header)?.name.clone();
                (header, Value::Expression(value.clone(), Some(name)))
            }
            (None, []) => (header, Value::Ready(UNSPECIFIED)),
            _ => return malformed(form),
        };
        Ok(Item::definition(self.define_variable(name)?, value))
    }

    fn values_definition(&mut self, form: &Syntax, items: &mut Vec<Item>) -> Shaped<()> {
        let [formals, expression] = operands(form)? else {
            return malformed(form);
        };
        let vector = self.hidden_variable("values");
        let site = self.site(form);
        let names = Formals::parse(formals)?;
        let (formals, expression) = (formals.clone(), expression.clone());
        items.push(Item::definition(
            vector,
            Value::Values {
                formals,
                expression,
            },
        ));
        for (index, name) in (0..).zip(names.all()) {
            let arguments = vec![
                self.reference(vector, site),
                Expr::Constant(Constant::Fixnum(index)),
            ];
            let value = self.call_primitive(WellKnown::VectorRef, arguments, site);
            items.push(Item::definition(
                self.define_variable(name)?,
                Value::Ready(value),
            ));
        }
        Ok(())
    }

    /// The variable that a definition of `name` in the innermost scope sets.
    pub fn define_variable(&mut self, name: &Syntax) -> Shaped<Target> {
        if self.environment.level() > 0 {
            return self.bind_local(name).map(Target::Local);
        }
        let identifier = identifier(name)?;
        if let Some(Meaning::Global(slot)) = self.environment.in_innermost_scope(identifier) {
            self.globals[slot].assigned = true;
            self.note_binding(name, Meaning::Global(slot));
            return Ok(Target::Global(slot));
        }
        self.check_redefinition(name)?;
        let slot = self.new_global(&identifier.name, identifier.mark == Mark::NONE);
        self.define(name, identifier, Meaning::Global(slot));
        Ok(Target::Global(slot))
    }

    /// A variable of the innermost scope that no identifier refers to.
    pub fn hidden_variable(&mut self, name: &str) -> Target {
        match self.environment.level() {
            0 => Target::Global(self.new_global(&name.into(), false)),
            _ => Target::Local(self.new_variable(name)),
        }
    }

    fn new_global(&mut self, name: &Name, is_written: bool) -> GlobalSlot {
        self.charge(4 * NODE_COST);
        let unique_name = self.unique_name(name, is_written);
        let slot = self.global_slot(&self.unit.name, &unique_name);
        self.globals[slot].written_name = name.clone();
        slot
    }

    /// Warns of a top-level definition in a library of a name that the library imports.
    pub fn check_redefinition(&mut self, name: &Syntax) -> Shaped<()> {
        if !self.unit.name.is_program()
            && let Some(import) = self.environment.import_of(identifier(name)?)
            && let Some(set) = import.set
        {
            let message = format!("this definition of `{name}` hides an import");
            let warning = at(Diagnostic::new(Code::RedefinedImport, message), name)
                .label(&set.span, "it is imported from here")
                .note(format!(
                    "leave it out, as in (except {} {name})",
                    set.library
                ));
            self.report(warning);
        }
        Ok(())
    }

    pub fn reference(&mut self, target: Target, site: SiteId) -> Expr {
        match target {
            Target::Local(variable) => Expr::Local(variable, site),
            Target::Global(slot) => Expr::Global(self.global_id(slot), site),
        }
    }

    /// The second pass over one item.
    pub fn value_of(&mut self, item: Item) -> Expr {
        let outer = std::mem::replace(&mut self.environment.splice, item.splice);
        let (special, value) = match item.value {
            Value::Ready(expr) => (Special::Define, Ok(expr)),
            Value::Expression(syntax, name) => (
                Special::Define,
                Ok(self.named_expression(&syntax, name.as_ref())),
            ),
            Value::Procedure(form) => (
                Special::Define,
                self.guarded(|it| it.defined_procedure(&form)),
            ),
            Value::Class(index) => (Special::DefineClrClass, self.class_value(index)),
            Value::Values {
                formals,
                expression,
            } => (
                Special::DefineValues,
                self.values_as_vector(&formals, &expression),
            ),
        };
        self.environment.splice = outer;
        let value = value.unwrap_or_else(|malformed| {
            self.report_malformed(special, &malformed);
            UNSPECIFIED
        });
        if let Some(target) = item.target {
            self.note_value(target.meaning(), &value);
        }
        value
    }
}
