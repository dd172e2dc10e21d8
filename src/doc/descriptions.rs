//! The descriptions of libraries' top-level definitions.

use std::collections::HashMap;

use base::diagnostic::Diagnostic;
use base::source::Span;
use bind::{Bound, DefinedClass, Home};
use ir::{Clause, Expr, Global, Lambda, Module, VariableId};
use parse::{Syntax, written_symbol};

use super::survey::{Surveyed, survey_standard};
use super::{Describer, Description, Kind, built_in};

#[derive(Clone, Default)]
pub struct Descriptions(HashMap<Home, Definition>);

#[derive(Clone)]
struct Definition {
    /// The name in its signatures.
    name: String,
    description: Description,
    /// A primitive or a special form has none.
    place: Option<Span>,
}

impl Descriptions {
    /// Those of the standard libraries, with the primitives and special forms. This binds them all.
    pub fn standard() -> Result<Descriptions, Vec<Diagnostic>> {
        Ok(Descriptions::of_standard(&survey_standard(|_| true)?))
    }

    pub(super) fn of_standard(libraries: &[Surveyed]) -> Descriptions {
        let mut descriptions = Descriptions::default();
        for (home, description) in built_in::descriptions() {
            let name = home.name.to_string();
            let definition = Definition {
                name,
                description,
                place: None,
            };
            descriptions.0.insert(home, definition);
        }
        for library in libraries {
            descriptions.add(&library.bound);
        }
        descriptions
    }

    /// Adds or replaces those of a unit. Add its imports first.
    pub fn add(&mut self, bound: &Bound) {
        let mut describer = Describer::default();
        // Of several definitions of one name, the first has the comment.
        for defined in bound.defined.iter().rev() {
            if let (Some(home), Some(name)) = (&defined.home, defined.name.as_name()) {
                let (name, description) = (name.to_owned(), describer.describe(defined));
                let place = Some(defined.name.span.clone());
                let definition = Definition {
                    name,
                    description,
                    place,
                };
                self.0.insert(home.clone(), definition);
            }
        }
        (bound.classes.iter()).for_each(|it| self.add_class(it, &mut describer));
        let module = &bound.module;
        for form in module.bodies.iter().flat_map(|body| &body.forms) {
            let Expr::Define(global, value) = form else {
                continue;
            };
            let global = &module.globals[*global];
            match &**value {
                Expr::Global(other, _) => self.describe_alias(global, &module.globals[*other]),
                Expr::Lambda(lambda) => self.describe_procedure(global, lambda, module),
                _ => {}
            }
        }
    }

    /// The description of a definition, where it is known as `name`.
    pub fn get(&self, home: &Home, name: &str) -> Option<Description> {
        let definition = self.0.get(home)?;
        Some(definition.description.renamed(&definition.name, name))
    }

    /// The name in a definition.
    pub fn place(&self, home: &Home) -> Option<&Span> {
        self.0.get(home)?.place.as_ref()
    }

    fn add_class(&mut self, class: &DefinedClass, describer: &mut Describer) {
        let Some([_, written, ..]) = class.form.as_list() else {
            return;
        };
        let mut add = |home: &Home, name, description, place: &Syntax| {
            let place = Some(place.span.clone());
            let definition = Definition {
                name,
                description,
                place,
            };
            self.0.insert(home.clone(), definition);
        };
        for (home, place) in &class.members {
            let name = format!("{written}.{}", home.name);
            let description = describer.describe_member(class, &name, place);
            add(home, name, description, place);
        }
        let name = written.to_string();
        let description = describer.describe_class(class, &name);
        add(&class.home, name, description, written);
    }

    /// After `(define alias original)`, the original supplies what the alias's comment doesn't.
    fn describe_alias(&mut self, alias: &Global, original: &Global) {
        let [alias, original] = [alias, original].map(home_of);
        let original =
            (self.0.get(&alias)).and_then(|definition| self.get(&original, &definition.name));
        let (Some(original), Some(Definition { description, .. })) =
            (original, self.0.get_mut(&alias))
        else {
            return;
        };
        if description.kind == Kind::Variable {
            (description.kind, description.signatures) = (original.kind, original.signatures);
        }
        if description.text.is_empty() {
            description.text = original.text;
        }
    }

    /// The form of `(define name (a-macro ...))` doesn't show that its value is a procedure.
    fn describe_procedure(&mut self, global: &Global, lambda: &Lambda, module: &Module) {
        let definition = self.0.get_mut(&home_of(global));
        let Some(definition) = definition.filter(|it| it.description.kind == Kind::Variable) else {
            return;
        };
        let written = |variable: &VariableId| written_symbol(&module.variables[*variable].name);
        let signature = |clause: &Clause| {
            let mut words = vec![written_symbol(&definition.name)];
            words.extend(clause.parameters.iter().map(written));
            words.extend(clause.rest.map(|rest| format!(". {}", written(&rest))));
            format!("({})", words.join(" "))
        };
        definition.description.signatures = lambda.clauses.iter().map(signature).collect();
        definition.description.kind = Kind::Procedure;
    }
}

fn home_of(global: &Global) -> Home {
    Home {
        library: global.library.clone(),
        name: global.name.clone(),
    }
}
