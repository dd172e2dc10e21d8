//! The definition of a macro, and the choice of a rule for each use.

use std::rc::Rc;

use base::diagnostic::{Code, Diagnostic};
use base::source::{Source, Span};
use ir::Expr;
use parse::{Mark, Syntax};

use super::keywords::Keywords;
use super::transformer::{MacroEntry, RulePattern, RuleTemplate, Transformer};
use crate::binder::Binder;
use crate::environment::{Level, MacroId, Meaning};
use crate::expression::UNSPECIFIED;
use crate::special::{Shaped, Special, at, identifier, list, malformed, operands, two};

/// What starts the form at `span`.
fn written_keyword(span: &Span) -> Option<Syntax> {
    let parsed = parse::parse(&Source::new("", "", span.text().as_bytes()));
    parsed.forms.first()?.kind.children().next().cloned()
}

impl Binder<'_> {
    pub fn syntax_definition(&mut self, form: &Syntax) -> Shaped<()> {
        let [name, specification] = operands(form)? else {
            return malformed(form);
        };
        let level = self.environment.level();
        if level == 0 {
            self.check_redefinition(name)?;
        }
        let transformer = self.transformer(specification, level);
        self.define_macro(name, transformer)
    }

    pub fn let_syntax(
        &mut self,
        special: Special,
        form: &Syntax,
        bindings: &Syntax,
        body: &[Syntax],
    ) -> Shaped<Expr> {
        let bindings = list(bindings)?
            .iter()
            .map(two)
            .collect::<Shaped<Vec<_>>>()?;
        let level = self.environment.level() + Level::from(special == Special::LetrecSyntax);
        self.scoped(|binder| {
            let transformers = bindings
                .iter()
                .map(|(_, rules)| binder.transformer(rules, level));
            for ((name, _), transformer) in bindings.iter().zip(transformers.collect::<Vec<_>>()) {
                binder.define_macro(name, transformer)?;
            }
            Ok(binder.body(form, body))
        })
    }

    fn define_macro(&mut self, name: &Syntax, transformer: Option<Rc<Transformer>>) -> Shaped<()> {
        let identifier = identifier(name)?;
        let library = self.unit.name.clone();
        let meaning = Meaning::Macro(self.macros.next_idx());
        let mut unique_name = identifier.name.clone();
        if self.environment.level() == 0 {
            let keeps_name = identifier.mark == Mark::NONE && self.evaluation.is_none();
            unique_name = self.unique_name(&identifier.name, keeps_name);
            self.by_home
                .insert((library.clone(), unique_name.clone()), meaning);
        }
        self.note_macro(transformer.as_ref());
        self.macros.push(MacroEntry {
            library,
            name: unique_name,
            stored: None,
            transformer,
        });
        self.define(name, identifier, meaning);
        Ok(())
    }

    /// `None` means that an error was reported.
    fn transformer(&mut self, specification: &Syntax, level: Level) -> Option<Rc<Transformer>> {
        let expanded = self.expand(specification)?;
        if expanded.head == Some(Meaning::Special(Special::SyntaxRules)) {
            return self.compile_rules(expanded.form, level);
        }
        match expanded.form.as_named_list() {
            Some((name @ "syntax-rules", _)) if expanded.head.is_none() => {
                self.report_unbound(&expanded.form, &name.into());
            }
            _ => self.error(
                Code::MalformedMacro,
                &expanded.form,
                "a macro must be defined by `syntax-rules`",
            ),
        }
        None
    }

    fn compile_rules(&mut self, form: Syntax, level: Level) -> Option<Rc<Transformer>> {
        if !self.spend_on_walk(&form) {
            return None;
        }
        match self.parse_rules(&form) {
            Ok(Ok(rules)) => return Some(Rc::new(Transformer { form, level, rules })),
            Ok(Err(error)) => self.report(error),
            Err(malformed) => self.report_malformed(Special::SyntaxRules, &malformed),
        }
        None
    }

    fn parse_rules(
        &self,
        form: &Syntax,
    ) -> Shaped<Result<Vec<(RulePattern, RuleTemplate)>, Diagnostic>> {
        let (ellipsis, literals, rules) = match operands(form)? {
            [ellipsis, literals, rules @ ..] if ellipsis.as_identifier().is_some() => {
                (ellipsis.as_identifier(), literals, rules)
            }
            [literals, rules @ ..] => (None, literals, rules),
            [] => return malformed(form),
        };
        let literals = list(literals)?
            .iter()
            .map(identifier)
            .collect::<Shaped<_>>()?;
        let keywords = Keywords {
            binder: self,
            ellipsis,
            literals,
        };
        let rules = rules.iter().map(two).collect::<Shaped<Vec<_>>>()?;
        let compile = |(pattern, template)| {
            let pattern = RulePattern::compile(pattern, &keywords)?;
            let template = RuleTemplate::compile(template, &pattern.variables, &keywords)?;
            Ok((pattern, template))
        };
        Ok(rules.into_iter().map(compile).collect())
    }

    /// One step of expansion. `None` means that an error was reported.
    pub fn expand_macro(&mut self, id: MacroId, form: &Syntax) -> Option<Syntax> {
        if let MacroEntry {
            stored: Some((externs, stored)),
            transformer: None,
            ..
        } = self.macros[id]
        {
            let rules = self.load_rules(externs, stored, form)?;
            self.macros[id].transformer = self.compile_rules(rules, 0);
        }
        let transformer = self.macros[id].transformer.clone()?;
        for (pattern, template) in &transformer.rules {
            let (matches, work) = pattern.matches(form, self, transformer.level);
            if !self.spend(work, form) {
                return None;
            }
            if let Some(matches) = matches {
                let expansion = template.instantiate(self, &matches, form, transformer.level)?;
                return self.check_depth(expansion.depth, form).then_some(expansion);
            }
        }
        self.report_no_match(form, &transformer);
        None
    }

    fn report_no_match(&mut self, form: &Syntax, transformer: &Transformer) {
        const MAX_PATTERNS_SHOWN: usize = 6;
        let Some(keyword) = form.kind.children().next() else {
            return;
        };
        let no_rule_of = |keyword: &Syntax| {
            let message = format!("no rule of `{keyword}` matches this form");
            Diagnostic::new(Code::NoMatchingRule, message)
        };
        // A library whose source isn't at hand has helpers that mean nothing to its users.
        if (form.template.as_ref()).is_some_and(|template| template.range().is_empty())
            && let Some(written) = written_keyword(&form.span)
        {
            return self.report(no_rule_of(&written).at(&form.span));
        }
        let mut error = at(no_rule_of(keyword), form);
        if form.template.is_some() {
            error = error.note(format!("the form is {form:.30}"));
        }
        let definition = transformer
            .form
            .kind
            .children()
            .next()
            .map(|keyword| &keyword.span);
        if let Some(definition) = definition.filter(|span| !span.range().is_empty()) {
            error = error.label(definition, "the macro's rules are here");
        }
        if transformer.rules.len() <= MAX_PATTERNS_SHOWN {
            let patterns = transformer.rules.iter().map(|(pattern, _)| &pattern.syntax);
            error
                .notes
                .extend(patterns.map(|pattern| format!("it accepts {pattern:.30}")));
        }
        self.report(error);
    }

    pub fn syntax_error(
        &mut self,
        form: &Syntax,
        message: &Syntax,
        irritants: &[Syntax],
    ) -> Shaped<Expr> {
        let Some(message) = message.as_string() else {
            return malformed(message);
        };
        let irritants: String = irritants
            .iter()
            .map(|irritant| format!(" {irritant:.30}"))
            .collect();
        self.error(Code::SyntaxError, form, format!("{message}{irritants}"));
        Ok(UNSPECIFIED)
    }
}
