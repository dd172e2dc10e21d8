//! What a script, which is a program that doesn't start with `import`, does beyond a program.
//!
//! - A top-level `(load "file")` is bound as an `include`, so that the script sees the file's macros
//!   and calls its procedures directly.
//! - If the script still uses the interaction environment, its top level is that environment: each
//!   variable is shared with `eval`, and a name that nothing here defines may get a value there.

use std::{mem, slice};

use ir::primitives::WellKnown;
use ir::{Constant, Expr, GlobalId, LibraryName, Site};
use parse::{Identifier, Syntax};
use rustc_hash::FxHashSet;

use super::binder::{Binder, Script};
use super::environment::Meaning;
use super::expression::Expanded;
use super::item::{Item, Value};
use super::script_imports::names_in;

/// A form that names none of these can't replace a file.
const FILE_WRITERS: &[&str] = &[
    "call-with-output-file",
    "delete-file",
    "open-binary-output-file",
    "open-file-input/output-port",
    "open-file-output-port",
    "open-output-file",
    "with-output-to-file",
];

/// Nor can one that names none of these reach the interaction environment.
const EVALUATORS: &[&str] = &["eval", "interaction-environment", "load", "repl"];

fn is_evaluator(library: &LibraryName) -> bool {
    matches!(&*library.0, [first, second] if &**first == "feersum" && &**second == "eval")
}

impl Binder<'_> {
    /// The forms of the file, if `expanded` is a `load` whose file can be read now.
    pub fn loaded_forms(&mut self, Expanded { form, head, .. }: &Expanded) -> Option<Vec<Syntax>> {
        let script = self
            .script
            .as_ref()
            .filter(|_| self.environment.level() == 0)?;
        let (Some(Meaning::Global(slot)), Some([_, path])) = (*head, form.as_list()) else {
            return None;
        };
        let global = &self.globals[slot];
        if !is_evaluator(&global.library) || &*global.name != "load" || script.may_have_written {
            return None;
        }
        let forms = self.includer.load(path, self.host, &mut self.diagnostics)?;
        forms.iter().for_each(|form| self.allow_for(form));
        Some(forms)
    }

    fn script_at_top_level(&mut self) -> Option<&mut Script> {
        self.script
            .as_mut()
            .filter(|_| self.environment.level() == 0)
    }

    /// Sees each top-level form before it is expanded, but for a `begin` or a `load` itself.
    pub fn note_script_names(&mut self, form: &Syntax) {
        if let (Some(script), None) = (self.script_at_top_level(), &form.template) {
            let names = names_in(slice::from_ref(form));
            script.may_evaluate |= EVALUATORS.iter().any(|it| names.contains(*it));
            script.mentions_writer |= FILE_WRITERS.iter().any(|it| names.contains(*it));
        }
    }

    /// Sees each top-level form as it was written, and the items that were made of it.
    pub fn note_script_form(&mut self, form: &Syntax, defines_macro: bool, items: &[Item]) {
        let position = self.environment.position;
        let Some(script) = self.script_at_top_level() else {
            return;
        };
        let is_call = |item: &Item| match &item.value {
            Value::Expression(value, _) => value
                .as_named_list()
                .is_some_and(|(head, _)| head != "lambda" && head != "quote"),
            Value::Values { .. } => true,
            Value::Procedure(_) | Value::Class(_) | Value::Ready(_) => false,
        };
        script.may_have_written |= script.mentions_writer && items.iter().any(is_call);
        if defines_macro && form.template.is_none() {
            script.macros.push((position, form.clone()));
        }
    }

    /// A variable for an unbound name, if evaluated code might define it.
    pub fn script_reference(&mut self, place: &Syntax, identifier: &Identifier) -> Option<Meaning> {
        let is_own = self.staging.inside.is_none() && !self.environment.is_from_library(identifier);
        self.script
            .as_ref()
            .filter(|it| it.may_evaluate && is_own)?;
        let slot = self.global_slot(&self.unit.name, &identifier.name);
        let unbound = (slot, place.clone(), self.may_be_unbound());
        self.script.as_mut()?.unbound.push(unbound);
        Some(Meaning::Global(slot))
    }

    /// Shares the top level with `eval`, or else reports the names that were left for it to define.
    /// The script's own forms start at `first`.
    pub fn finish_script(&mut self, forms: &mut Vec<Expr>, first: usize) {
        let Some(script) = self.script.take().filter(|it| it.may_evaluate) else {
            return;
        };
        if forms
            .iter()
            .any(|form| self.uses_interaction_environment(form))
        {
            self.share_macros(forms, first, &script.macros);
            return self.share_variables(forms);
        }
        let mut unbound = FxHashSet::default();
        for (slot, place, is_allowed) in script.unbound {
            self.report_unbound_variable(&place, &self.globals[slot].name.clone(), is_allowed);
            unbound.insert(self.global_id(slot));
        }
        for form in forms.iter_mut().filter(|_| !unbound.is_empty()) {
            form.rewrite(&mut |expr| match *expr {
                Expr::Global(global, site) | Expr::SetGlobal(global, _, site)
                    if unbound.contains(&global) =>
                {
                    *expr = self.undefined(&self.module.globals[global].name.clone(), site);
                }
                _ => {}
            });
        }
    }

    fn uses_interaction_environment(&self, code: &Expr) -> bool {
        let name_of = |expr: &Expr| match *expr {
            Expr::Global(it, _) if is_evaluator(&self.module.globals[it].library) => {
                &*self.module.globals[it].name
            }
            _ => "",
        };
        // A call that names its environment takes back the mention of its operator.
        let mut uses = 0;
        code.walk(&mut |expr| match (expr, name_of(expr)) {
            (_, name) if EVALUATORS.contains(&name) => uses += 1,
            (Expr::Call(callee, arguments, _), _) if arguments.len() == 2 => {
                uses -= i64::from(matches!(name_of(callee), "eval" | "load"));
            }
            _ => {}
        });
        uses > 0
    }

    /// The interaction environment evaluates each macro's definition again, when the script gets there.
    fn share_macros(&mut self, forms: &mut Vec<Expr>, first: usize, macros: &[(usize, Syntax)]) {
        let site = self.module.sites.push(Site::nowhere());
        for (position, form) in macros.iter().rev() {
            self.refuel(form);
            let definition = vec![self.quotation(form)];
            forms.insert(
                first + position,
                self.call_primitive(WellKnown::ShareMacro, definition, site),
            );
        }
    }

    /// Each of the script's own globals comes to hold the interaction environment's variable of its name.
    fn share_variables(&mut self, forms: &mut Vec<Expr>) {
        let site = self.module.sites.push(Site::nowhere());
        let is_shared =
            |it: &ir::Global| it.library == self.unit.name && it.name == it.written_name;
        let globals = self.module.globals.iter_enumerated();
        let shared: Vec<GlobalId> = globals
            .filter(|(_, it)| is_shared(it))
            .map(|(id, _)| id)
            .collect();
        let mut own = mem::take(forms);
        for &global in &shared {
            let name = Expr::Constant(Constant::Symbol(self.module.globals[global].name.clone()));
            let variable = self.call_primitive(WellKnown::ShareVariable, vec![name], site);
            forms.push(Expr::Define(global, Box::new(variable)));
        }
        let mut convert = |expr: &mut Expr| {
            let (primitive, global, value, site) = match expr {
                Expr::Global(global, site) => (WellKnown::VariableRef, *global, None, *site),
                Expr::SetGlobal(global, value, site) => {
                    (WellKnown::VariableSet, *global, Some(value), *site)
                }
                Expr::Define(global, value) => {
                    (WellKnown::VariableDefine, *global, Some(value), site)
                }
                _ => return,
            };
            if shared.binary_search(&global).is_ok() {
                let operands = [Expr::Global(global, site)]
                    .into_iter()
                    .chain(value.map(|it| it.take()));
                *expr = self.call_primitive(primitive, operands.collect(), site);
            }
        };
        own.iter_mut().for_each(|form| form.rewrite(&mut convert));
        forms.append(&mut own);
    }
}
