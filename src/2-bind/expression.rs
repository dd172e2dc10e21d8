//! Expressions: variables, calls, and the choice among special forms.

use base::diagnostic::{Code, Diagnostic};
use ir::primitives::WellKnown;
use ir::{Constant, Datum, Exposure, Expr, Name};
use parse::{Identifier, Kind, Syntax};

use super::binder::{Binder, NODE_COST};
use super::environment::Meaning;
use super::macros::Use;
use super::special::{Shaped, Special, at, identifier, malformed, operands};

/// The value of a form that has none. It also stands for one that has been reported as wrong.
pub const UNSPECIFIED: Expr = Expr::Constant(Constant::Unspecified);

/// A form that is not a use of a macro, and the meaning of the identifier that starts it.
#[derive(Clone)]
pub struct Expanded {
    pub form: Syntax,
    pub head: Option<Meaning>,
    /// The meaning of the form itself, if it is an identifier.
    meaning: Option<Meaning>,
}

impl Binder<'_> {
    pub fn expression(&mut self, syntax: &Syntax) -> Expr {
        self.named_expression(syntax, None)
    }

    /// Binds an expression that, if it is a `lambda`, makes a procedure with this name.
    pub fn named_expression(&mut self, syntax: &Syntax, name: Option<&Name>) -> Expr {
        let Some(expanded) = self.expand(syntax) else {
            return UNSPECIFIED;
        };
        // A form whose code nests more than one level adds the rest to `depth` as it goes.
        let depth = self.depth;
        self.depth += 1;
        let expr = if self.check_depth(self.depth, syntax) {
            self.expanded_expression(&expanded, name)
        } else {
            UNSPECIFIED
        };
        self.depth = depth;
        expr
    }

    pub fn expressions(&mut self, forms: &[Syntax]) -> Vec<Expr> {
        forms.iter().map(|form| self.expression(form)).collect()
    }

    pub fn sequence(&mut self, forms: &[Syntax]) -> Expr {
        sequence(self.expressions(forms))
    }

    /// Rewrites a form until it isn't a use of a macro. `None` means that an error was reported.
    pub fn expand(&mut self, syntax: &Syntax) -> Option<Expanded> {
        self.note_form(syntax);
        let mut form = syntax.clone();
        while self.spend(NODE_COST, &form) {
            if let Kind::Labelled(_, datum) = &form.kind
                && datum.as_pairs().is_some()
            {
                form = datum.clone();
                continue;
            }
            let first = form.as_pairs().and_then(|(items, _)| items.first());
            let keyword = first.unwrap_or(&form);
            let meaning = keyword
                .as_identifier()
                .and_then(|it| self.environment.resolve(it));
            let meaning = meaning.or_else(|| self.offer_script_name(keyword));
            self.note_use(keyword, meaning);
            let (head, meaning) = match meaning {
                Some(Meaning::Macro(id)) => {
                    form = self.expand_macro(id, &form, Use::Plain)?;
                    continue;
                }
                Some(Meaning::Invalid) => return None,
                _ if first.is_some() => (meaning, None),
                _ => (None, meaning),
            };
            return Some(Expanded {
                form,
                head,
                meaning,
            });
        }
        None
    }

    fn expanded_expression(
        &mut self,
        Expanded {
            form,
            head,
            meaning,
        }: &Expanded,
        name: Option<&Name>,
    ) -> Expr {
        if let Some(Meaning::Special(special)) = *head {
            let expr = match special.may_skip_its_code() {
                true => self.guarded(|it| it.special_form(special, form, name)),
                false => self.special_form(special, form, name),
            };
            return expr.unwrap_or_else(|malformed| {
                self.report_malformed(special, &malformed);
                UNSPECIFIED
            });
        }
        let problem = match &form.kind {
            Kind::Identifier(identifier) => return self.variable(form, identifier, *meaning),
            Kind::Labelled(_, datum) if datum.as_identifier().is_some() => {
                return self.expression(datum);
            }
            Kind::List(items) => match items.split_first() {
                Some((callee, arguments)) => return self.call(form, callee, *head, arguments),
                None => "`()` is not an expression; the empty list is written '()",
            },
            Kind::Dotted(..) => "a call can't have a dot among its arguments",
            _ => return self.quotation(form),
        };
        self.error(Code::MalformedForm, form, problem);
        UNSPECIFIED
    }

    fn special_form(
        &mut self,
        special: Special,
        form: &Syntax,
        name: Option<&Name>,
    ) -> Shaped<Expr> {
        match (special, operands(form)?) {
            (Special::Quote, [datum]) => Ok(self.quotation(datum)),
            (Special::QuoteAmong, [name, symbols, message, irritants @ ..]) => {
                self.quote_among(form, name, symbols, message, irritants)
            }
            (Special::LibraryName, []) => {
                let name = Datum::String(self.unit.name.to_string());
                Ok(Expr::Constant(name.into()))
            }
            (Special::Quasiquote, [template]) => self.quasiquotation(template),
            (Special::Set, [target, value]) => self.assignment(form, target, value),
            (Special::Lambda, [formals, body @ ..]) => self.lambda(form, name, formals, body),
            (Special::CaseLambda, clauses) => self.case_lambda(form, name, clauses),
            (Special::Begin | Special::CondExpand | Special::Include | Special::IncludeCi, _) => {
                let forms = self.spliced_forms(special, form)?;
                Ok(self.sequence(&forms))
            }

            (Special::If, [test, consequent, alternative @ ..]) if alternative.len() <= 1 => {
                Ok(self.if_form(test, std::slice::from_ref(consequent), alternative))
            }
            (Special::When, [test, body @ ..]) => Ok(self.if_form(test, body, &[])),
            (Special::Unless, [test, body @ ..]) => Ok(self.if_form(test, &[], body)),
            (Special::And, tests) => Ok(self.and(tests)),
            (Special::Or, tests) => Ok(self.or(form, tests)),
            (Special::Cond, clauses) => self.cond(clauses),
            (Special::Case, [key, clauses @ ..]) => self.case(key, clauses),

            (Special::Let, [name, bindings, body @ ..]) if name.as_identifier().is_some() => {
                self.named_let(form, name, bindings, body)
            }
            (Special::Let, [bindings, body @ ..]) => self.parallel_let(form, bindings, body),
            (Special::LetStar, [bindings, body @ ..]) => self.sequential_let(form, bindings, body),
            (Special::Letrec | Special::LetrecStar, [bindings, body @ ..]) => {
                self.recursive_let(special, form, bindings, body)
            }
            (Special::LetValues | Special::LetStarValues, [bindings, body @ ..]) => {
                self.let_values(special, form, bindings, body)
            }
            (Special::LetSyntax | Special::SplicingLetSyntax, [bindings, body @ ..]) => {
                self.let_syntax(false, form, bindings, body)
            }
            (Special::LetrecSyntax | Special::SplicingLetrecSyntax, [bindings, body @ ..]) => {
                self.let_syntax(true, form, bindings, body)
            }
            (Special::SyntaxParameterize, [bindings, body @ ..]) => {
                self.syntax_parameterize(form, bindings, body)
            }
            (Special::Do, [bindings, exit, commands @ ..]) => {
                self.do_loop(form, bindings, exit, commands)
            }

            (Special::SyntaxCase, [subject, literals, clauses @ ..]) => {
                self.syntax_case(subject, literals, clauses)
            }
            (Special::WithSyntax, [bindings, body @ ..]) => self.with_syntax(form, bindings, body),
            (Special::Syntax | Special::Quasisyntax, [template]) => {
                self.syntax_template(special, template)
            }
            (Special::SyntaxRules | Special::IdentifierSyntax, _) => {
                Ok(self.rules_as_value(special, form, name))
            }
            (Special::WithEllipsis, _) => Ok(self.body(form, std::slice::from_ref(form))),

            (Special::ClrBase, [object, step]) => self.base_call(form, object, step),
            (Special::ClrCase, [named, key, clauses @ ..]) => {
                self.enumeration_case(named, key, clauses)
            }
            (Special::ClrLambda, _) => self.typed_lambda(form, name),
            (Special::ClrNew, [construction, steps @ ..]) => self.new_object(construction, steps),
            (Special::ClrSend, [object, steps @ ..]) => self.send(object, steps),
            (Special::ClrTypeof, [named]) => Ok(self.type_value(form, named)),
            (Special::ClrSignature, [call, result]) => self.typed_export(call, result),
            (Special::SyntaxError, [message, irritants @ ..]) => {
                self.syntax_error(form, message, irritants)
            }
            (
                Special::Define
                | Special::DefineClrClass
                | Special::DefineProperty
                | Special::DefineValues
                | Special::DefineRecordType
                | Special::DefineSyntax,
                _,
            ) => {
                let message = "a definition can't be used as an expression";
                let note = "definitions belong at the top level or in a body, such as that of (let () ...)";
                self.report(at(Diagnostic::new(Code::MisplacedForm, message), form).note(note));
                self.excuse_names_in(form);
                Ok(UNSPECIFIED)
            }
            (
                Special::Arrow
                | Special::ClrNamed
                | Special::Ellipsis
                | Special::Else
                | Special::Underscore
                | Special::Unquote
                | Special::UnquoteSplicing
                | Special::Unsyntax
                | Special::UnsyntaxSplicing,
                _,
            ) => {
                let message = format!(
                    "`{}` has a meaning only inside another form",
                    special.name()
                );
                let note = format!("it is used as in {}", special.usage());
                self.report(at(Diagnostic::new(Code::MisplacedForm, message), form).note(note));
                Ok(UNSPECIFIED)
            }
            _ => malformed(form),
        }
    }

    fn variable(
        &mut self,
        place: &Syntax,
        identifier: &Identifier,
        meaning: Option<Meaning>,
    ) -> Expr {
        match meaning.or_else(|| self.forward_reference(place, identifier)) {
            Some(Meaning::Local(variable)) => Expr::Local(variable, self.site(place)),
            Some(Meaning::Global(slot)) if self.globals[slot].library.is_clr() => {
                self.foreign_variable(place, slot)
            }
            Some(Meaning::Global(slot)) => Expr::Global(self.global_id(slot), self.site(place)),
            other => self.not_variable(place, identifier, other),
        }
    }

    fn call(
        &mut self,
        form: &Syntax,
        callee: &Syntax,
        meaning: Option<Meaning>,
        arguments: &[Syntax],
    ) -> Expr {
        let meaning = meaning.or_else(|| self.forward_reference(callee, callee.as_identifier()?));
        if let Some(call) = self.member_call(form, callee, meaning, arguments) {
            return call;
        }
        if self.is_primitive(meaning, WellKnown::ClrImplement)
            && let Some(object) = self.implementation(form, arguments)
        {
            return object;
        }
        let procedure = match callee.as_identifier() {
            Some(identifier) => self.variable(callee, identifier, meaning),
            None => self.expression(callee),
        };
        if callee.as_identifier().is_some() && meaning.is_none() {
            self.check_operands_of_unbound(callee, arguments);
            return procedure;
        }
        let values = self.expressions(arguments);
        self.check_call(form, meaning, &procedure, &values);
        Expr::Call(Box::new(procedure), values, self.site(form))
    }

    fn assignment(&mut self, form: &Syntax, target: &Syntax, value: &Syntax) -> Shaped<Expr> {
        let name = identifier(target)?;
        if self.environment.resolve(name).is_none() {
            self.offer_script_name(target);
        }
        self.take_over_import(name);
        let meaning = self.environment.resolve(name);
        self.note_use(target, meaning);
        if let Some(Meaning::Macro(id)) = meaning {
            let expansion = self.expand_macro(id, form, Use::Assignment);
            return Ok(expansion.map_or(UNSPECIFIED, |it| self.expression(&it)));
        }
        let value = Box::new(self.named_expression(value, Some(&name.name)));
        match meaning.or_else(|| self.forward_reference(target, name)) {
            Some(Meaning::Local(variable)) => {
                self.module.variables[variable].assigned = true;
                return Ok(Expr::SetLocal(variable, value, self.site(target)));
            }
            Some(Meaning::Global(slot)) => {
                let global = &mut self.globals[slot];
                let is_lent =
                    global.exposure == Exposure::Writable && self.environment.is_from_library(name);
                if global.library == self.unit.name || is_lent {
                    global.assigned = true;
                    return Ok(Expr::SetGlobal(
                        self.global_id(slot),
                        value,
                        self.site(target),
                    ));
                }
                let message = format!("`{}` is imported, so it can't be assigned", name.name);
                let error = at(Diagnostic::new(Code::ImmutableImport, message), target);
                self.report(error.note("only the library that defines a variable can assign it"));
            }
            other => return Ok(self.not_variable(target, name, other)),
        }
        Ok(UNSPECIFIED)
    }

    fn not_variable(
        &mut self,
        place: &Syntax,
        identifier: &Identifier,
        meaning: Option<Meaning>,
    ) -> Expr {
        match meaning {
            None => return self.unbound_variable(place, &identifier.name),
            Some(Meaning::Invalid) => {}
            Some(Meaning::PatternVariable(_)) => {
                let message =
                    format!("`{place}` is a pattern variable, which only a template can use");
                let error = at(Diagnostic::new(Code::MisplacedForm, message), place);
                self.report(error.note(format!("write #'{place}")));
            }
            Some(_) => self.report_keyword(place),
        }
        UNSPECIFIED
    }

    pub fn report_keyword(&mut self, place: &Syntax) {
        self.error(
            Code::MisplacedForm,
            place,
            format!("`{place}` is syntax, not a variable"),
        );
    }

    /// Whether `syntax` is the auxiliary keyword, which counts even if it was not imported.
    pub fn is_keyword(&self, syntax: &Syntax, keyword: Special) -> bool {
        syntax.as_identifier().is_some_and(|identifier| {
            match self.environment.resolve(identifier) {
                Some(meaning) if meaning == Meaning::Special(keyword) => {
                    self.note_use(syntax, Some(meaning));
                    true
                }
                Some(_) => false,
                None => *identifier.name == *keyword.name(),
            }
        })
    }
}

pub fn sequence(mut exprs: Vec<Expr>) -> Expr {
    match exprs.len() {
        0 | 1 => exprs.pop().unwrap_or(UNSPECIFIED),
        _ => Expr::Sequence(exprs),
    }
}

pub fn if_expr(test: Expr, consequent: Expr, alternative: Expr) -> Expr {
    Expr::If(Box::new([test, consequent, alternative]))
}

pub fn boolean(value: bool) -> Expr {
    Expr::Constant(Constant::Boolean(value))
}
