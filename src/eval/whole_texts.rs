//! Texts that are compiled whole, for any engine to run: the `Script`s of Feersum.Hosting.
//!
//! Compiling one changes nothing in the session. An engine that has run one has its session *learn*
//! the text, if it ever needs one. That binds the text again, for its imports and macros.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base::diagnostic::{Code, Diagnostic, Fallible};
use base::effort;
use base::source::{Position, Source, Span};
use bind::{BoundForm, Units};
use ir::{Expr, Global, Module};

use super::code::{self, Goal};
use super::protocol::{Part, Reply};
use super::session::{Session, imported_by, parse, program_of};

impl Session {
    pub fn compile_whole(&mut self, source: &Arc<Source>, reply: &mut Reply) -> Fallible<()> {
        let (units, _) = self.find_units(source, parse(source)?)?;
        let before = (!units.libraries.is_empty()).then(|| self.libraries.snapshot());
        self.interaction.runs_later = true;
        let outcome = effort::stoppable(|| self.compile_units(source, units, reply));
        self.interaction.runs_later = false;
        before.into_iter().for_each(|it| self.libraries.restore(it));
        outcome
    }

    pub fn learn(&mut self, source: &Arc<Source>, reply: &mut Reply) -> Fallible<()> {
        let (units, _) = self.find_units(source, parse(source)?)?;
        let unit = program_of(&units, source);
        self.update_libraries(source, units, Vec::new(), reply)?;
        let (bound, _) = self.bind(&self.interaction, &unit, &|_| None)?;
        add_private_variables(&bound.module, reply);
        self.add(bound.additions, reply);
        Ok(())
    }

    fn compile_units(
        &mut self,
        source: &Arc<Source>,
        units: Units,
        reply: &mut Reply,
    ) -> Fallible<()> {
        let unit = program_of(&units, source);
        let mut to_start = imported_by(&unit);
        let declares = !units.libraries.is_empty() || !to_start.is_empty();
        if declares {
            let defined: Vec<_> = units.libraries.iter().map(|it| it.name.clone()).collect();
            let outdated = self.libraries.outdated_by(&defined);
            let is_any_new = self.libraries.compile(source, units, &outdated)?;
            reply.flag(Part::Changed, is_any_new && defined.is_empty());
        }
        to_start.retain(|library| !self.libraries.is_standard(library) && !library.is_clr());

        let (bound, _) = self.bind(&self.interaction, &unit, &|_| None)?;
        let BoundForm {
            module,
            additions,
            mut diagnostics,
        } = bound;
        diagnostics.extend(self.undefined_variables(&module, source));
        reply.add_diagnostics(&diagnostics);
        reply.flag(Part::MacrosDefined, declares || additions.has_macros);
        add_private_variables(&module, reply);
        for name in additions.hidden_names() {
            reply.add(Part::Bound, &**name);
        }
        for global in defined_by(&module).filter(|it| it.name == it.written_name) {
            reply.add(Part::Defined, &*global.name);
        }

        let surroundings = self.libraries.surroundings(&module, &to_start)?;
        let carried = self.libraries.assemblies_behind(&surroundings.externals);
        for assembly in &carried {
            reply.add(Part::CarriedName, &assembly.name.name);
            reply.add(Part::Carried, assembly.image());
        }
        let needs_clr = carried.iter().any(|it| self.libraries.needs_clr(it));
        reply.flag(Part::NeedsClr, needs_clr || module.needs_clr());
        reply.flag(Part::DefinesClasses, module.classes().next().is_some());
        code::add(module, to_start, surroundings, Goal::Share, reply)
    }

    /// Warnings, since the engine that runs the text may define what this one hasn't.
    fn undefined_variables(&self, module: &Module, source: &Arc<Source>) -> Vec<Diagnostic> {
        let defined: BTreeSet<_> = defined_by(module).map(|it| &it.name).collect();
        let mut first_uses = BTreeMap::new();
        for form in module.bodies.iter().flat_map(|body| &body.forms) {
            form.walk(&mut |expr| {
                if let Expr::Global(global, site) | Expr::SetGlobal(global, _, site) = *expr {
                    first_uses.entry(global).or_insert(site);
                }
            });
        }
        let warning = |(global, site)| {
            let (global, site): (&Global, &ir::Site) =
                (&module.globals[global], &module.sites[site]);
            let (line, column) = (site.line, site.column);
            let is_undefined = global.library.is_program()
                && !defined.contains(&global.name)
                && !self.interaction.knows(&global.name)
                && site.file == *source.name();
            let start = is_undefined.then(|| source.offset(Position { line, column }))??;
            let message = format!(
                "`{}` is not defined, so the engine that runs this must define it",
                global.written_name
            );
            Some(
                Diagnostic::new(Code::UnboundIfReached, message)
                    .at(&Span::new(source, start..start)),
            )
        };
        first_uses.into_iter().filter_map(warning).collect()
    }
}

fn defined_by(module: &Module) -> impl Iterator<Item = &Global> {
    let forms = module.bodies.iter().flat_map(|body| &body.forms);
    forms.filter_map(|form| match *form {
        Expr::Define(global, _) => Some(&module.globals[global]),
        _ => None,
    })
}

/// The names that macros have introduced differ from session to session, but their order doesn't.
fn add_private_variables(module: &Module, reply: &mut Reply) {
    for global in defined_by(module).filter(|it| it.name != it.written_name) {
        reply.add(Part::Private, &*global.name);
    }
}
