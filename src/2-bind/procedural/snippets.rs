//! Binds the expression of a transformer or of a property, and cuts it out as a snippet.

use std::mem;
use std::rc::Rc;

use base::diagnostic::{Code, Diagnostic, has_error};
use ir::merge::{Merged, Mover};
use ir::primitives::WellKnown;
use ir::{Body, Exposure, Expr, Global, LibraryName, Module, Name, Operator, VariableId};
use parse::{Identifier, Kind, Syntax};

use super::frozen::held_key;
use crate::binder::Binder;
use crate::environment::{Meaning, Scope};
use crate::expression::Expanded;
use crate::forms::procedure;
use crate::macros::{Procedural, Transformer, Waiting};
use crate::snippet::{Snippet, SnippetId, VALUE};
use crate::special::{Shaped, Special, at, identifier, malformed, operands};
use crate::staging::Property;

impl Binder<'_> {
    /// One that may have effects is evaluated now, and by each importer. Any other waits for a use.
    pub fn procedural_transformer(
        &mut self,
        keyword: &Identifier,
        expanded: &Expanded,
        scope: Scope,
    ) -> Transformer {
        let expression = &expanded.form;
        if matches!(expression.kind, Kind::Literal(_) | Kind::Vector(_)) {
            let message = "a macro's transformer must be a `syntax-rules` form or a procedure";
            self.error(Code::MalformedMacro, expression, message);
            return Transformer::Invalid;
        }
        let waiting = Waiting {
            name: keyword.name.clone(),
            expression: expression.clone(),
            scope,
            position: self.environment.position,
            context: self.template_context(keyword.mark, scope),
        };
        let (is_inert, is_top_level) = (
            self.only_makes_transformer(expanded),
            self.environment.level() == 0,
        );
        if is_inert && is_top_level {
            return Transformer::Waiting(Rc::new(waiting));
        }
        let transformer = self.bind_transformer(&waiting);
        if let (Some(key), false, Transformer::Procedural(it)) =
            (held_key(expanded), is_top_level, &transformer)
        {
            self.staging.snippets[it.snippet.number as usize].key = Some(key.clone());
            return transformer;
        }
        if let (false, Transformer::Procedural(it)) = (is_inert, &transformer) {
            if self.evaluate(&it.snippet, expression).is_none() {
                self.lost_definitions = true;
                return Transformer::Invalid;
            }
            if is_top_level && self.evaluation.is_none() {
                self.staging.visits.insert(it.snippet.clone());
                self.staging.visited += 1;
            }
        }
        transformer
    }

    pub fn bind_waiting(&mut self, waiting: &Waiting) -> Transformer {
        let is_copying = mem::take(&mut self.leniency.is_copying);
        let bind = |binder: &mut Self| {
            binder.refuel(&waiting.expression);
            binder.bind_transformer(waiting)
        };
        let transformer = self.at_top_level(waiting.position, waiting.scope, bind);
        self.leniency.is_copying = is_copying;
        transformer
    }

    /// Binds the transformers that no use has needed yet.
    pub fn bind_all_waiting(&mut self) {
        for id in self.macros.indices() {
            if let Transformer::Waiting(waiting) = self.macros[id].transformer.clone() {
                self.ready_transformer(id, &waiting.expression);
            }
        }
    }

    pub fn property_definition(&mut self, form: &Syntax) -> Shaped<()> {
        let [subject, key, expression] = operands(form)? else {
            return malformed(form);
        };
        let mut meanings = Vec::new();
        for place in [subject, key] {
            let name = identifier(place)?;
            let meaning = self.environment.resolve(name);
            self.note_use(place, meaning);
            match meaning {
                Some(meaning) => meanings.push(meaning),
                None => self.report_unbound(place, &name.name),
            }
        }
        let scope = self.environment.scope();
        if let (&[subject, key], Some(value)) =
            (&meanings[..], self.snippet(expression, None, scope))
        {
            self.staging.properties.push(Property {
                subject,
                key,
                value,
                level: scope.level,
                position: self.environment.position,
            });
        }
        Ok(())
    }

    /// Runs `bind` as if nothing but the top level were open, with fuel of its own.
    pub fn at_top_level<T>(
        &mut self,
        position: usize,
        scope: Scope,
        bind: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let suspended = self.environment.suspend(position, scope.splice);
        let (fuel, procedure) = (self.fuel, self.procedure.take());
        let result = bind(self);
        (self.fuel, self.procedure) = (fuel, procedure);
        self.environment.resume(suspended);
        result
    }

    /// Runs `bind` for code that is to be part of a snippet, defined in `scope`.
    pub fn staged<T>(&mut self, scope: Scope, bind: impl FnOnce(&mut Self) -> T) -> T {
        let (inside, defining_form) = (
            self.staging.inside.replace(scope),
            self.defining_form.take(),
        );
        let result = bind(self);
        (self.staging.inside, self.defining_form) = (inside, defining_form);
        result
    }

    /// Whether it is a `lambda`, or a call of `er-macro-transformer` or its kin on one.
    fn only_makes_transformer(&self, Expanded { form, head, .. }: &Expanded) -> bool {
        let is_lambda = |head| {
            matches!(
                head,
                Some(Meaning::Special(Special::Lambda | Special::CaseLambda))
            )
        };
        let maker = head.and_then(|it| WellKnown::named(&self.primitive_name(it)?));
        match (maker, form.as_list()) {
            (
                Some(
                    WellKnown::MakeVariableTransformer
                    | WellKnown::ExplicitRenamingTransformer
                    | WellKnown::ImplicitRenamingTransformer
                    | WellKnown::LispTransformer
                    | WellKnown::OperandsTransformer,
                ),
                Some([_, operand]),
            ) => {
                let keyword = operand.as_list().and_then(|it| it.first()?.as_identifier());
                is_lambda(keyword.and_then(|it| self.environment.resolve(it)))
            }
            _ => is_lambda(*head),
        }
    }

    fn bind_transformer(&mut self, it: &Waiting) -> Transformer {
        let context = it.context;
        match self.snippet(&it.expression, Some(&it.name), it.scope) {
            Some(snippet) => Transformer::Procedural(Rc::new(Procedural { snippet, context })),
            None => Transformer::Invalid,
        }
    }

    /// `None` means that an error was reported.
    fn snippet(
        &mut self,
        expression: &Syntax,
        name: Option<&Name>,
        scope: Scope,
    ) -> Option<SnippetId> {
        let (reported, first_own) = (self.diagnostics.len(), self.module.variables.next_idx());
        let bind = |binder: &mut Self| {
            binder.inside_procedure(name, |it| it.named_expression(expression, name))
        };
        let value = self.staged(scope, bind);
        self.check_phase(&value, first_own, expression);
        self.copy_definitions_for(&value, expression);
        if self.halted || has_error(&self.diagnostics[reported..]) {
            return None;
        }
        let is_top_level = self.environment.level() == 0;
        if self.evaluation.is_some() {
            return Some(self.cut_out(vec![value], is_top_level));
        }
        let thunk = procedure(None, self.site(expression), Vec::new(), value);
        let id = self.cut_out(vec![thunk], is_top_level);
        let module = &mut self.staging.snippets[id.number as usize].module;
        let variable =
            module
                .globals
                .push(Global::new(id.library(), VALUE.into(), Exposure::Readable));
        let form = &mut module.bodies[0].forms[0];
        *form = Expr::Define(variable, Box::new(form.take()));
        Some(id)
    }

    /// Reports a use of a local from around the expression, which has no value until the program runs.
    fn check_phase(&mut self, value: &Expr, first_own: VariableId, expression: &Syntax) {
        let mut outer = None;
        value.walk(&mut |expr| match *expr {
            Expr::Local(variable, _) | Expr::SetLocal(variable, ..) if variable < first_own => {
                outer = Some(variable)
            }
            _ => {}
        });
        let Some(variable) = outer else { return };
        let name = &self.module.variables[variable].name;
        let definition = self.definitions.get(&Meaning::Local(variable));
        let used = definition.map_or("a pattern variable".into(), |_| {
            format!("the local variable `{name}`")
        });
        let message =
            format!("this transformer uses {used}, which has no value while macros are expanded");
        let error = at(Diagnostic::new(Code::WrongPhase, message), expression);
        let error = definition
            .iter()
            .fold(error, |it, span| it.label(span, "it is bound here"));
        self.report(
            error.note("define it at the top level, in a library, or inside the transformer"),
        );
    }

    pub fn snippet_id(&self, number: u32) -> SnippetId {
        let owner = self.staging.owner.clone();
        SnippetId { owner, number }
    }

    /// Makes the next snippet. The unit's own globals become their copies.
    pub fn cut_out(&mut self, mut forms: Vec<Expr>, is_top_level: bool) -> SnippetId {
        let id = self.snippet_id(self.staging.snippets.len() as u32);
        let mut merged = Merged::default();
        let mut mover = Mover::new(&self.module, false);
        let mut imports = self.staging.thawed_libraries.clone();
        for form in &mut forms {
            mover.move_into(&mut merged, form);
            form.walk(&mut |expr| {
                if let Expr::Operation(Operator::Foreign(_), ..) = expr {
                    imports.insert(LibraryName::of_dotnet());
                    imports.extend(self.classes.imports());
                }
            });
        }
        for global in &mut merged.module.globals {
            let own = self.own_slot(global);
            if let Some(&(number, _)) = own.and_then(|it| self.staging.copies.homes.get(&it)) {
                (global.library, global.exposure) =
                    (self.snippet_id(number).library(), Exposure::Writable);
            } else if let Some(&slot) = own.and_then(|it| self.staging.offered.get(&it)) {
                (global.library, global.name) = (
                    self.globals[slot].library.clone(),
                    self.globals[slot].name.clone(),
                );
            }
            imports.insert(global.library.clone());
        }
        let library = if self.evaluation.is_some() {
            LibraryName::default()
        } else {
            id.library()
        };
        imports.shift_remove(&library);
        let mut module = merged.module;
        module.bodies.push(Body {
            library,
            imports: imports.into_iter().collect(),
            exports: Vec::new(),
            forms,
        });
        self.staging.snippets.push(Snippet {
            module,
            is_top_level,
            key: None,
        });
        id
    }
}

/// Drops the rows of a module's tables that only its snippets used.
pub fn without_snippets(mut module: Module) -> Module {
    let mut typed_exports = mem::take(&mut module.typed_exports);
    let typed: Vec<_> = typed_exports
        .iter()
        .map(|it| module.globals[it.global].clone())
        .collect();
    let mut merged = Merged::of(vec![module]);
    for (export, global) in typed_exports.iter_mut().zip(&typed) {
        export.global = merged.intern(global);
    }
    Module {
        typed_exports,
        ..merged.module
    }
}
