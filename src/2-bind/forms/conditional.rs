//! `if`, and the forms that become chains of it.

use base::diagnostic::Code;
use ir::primitives::WellKnown;
use ir::{Binding, Expr, SiteId, VariableId};
use parse::Syntax;

use crate::binder::Binder;
use crate::expression::{UNSPECIFIED, boolean, if_expr};
use crate::special::{Shaped, Special, list, malformed};

/// One `if` of a chain, whose alternative is the rest of the chain.
struct Branch {
    /// A variable to bind first, for a consequent that needs the test's value.
    saved: Option<Binding<Expr>>,
    test: Expr,
    consequent: Expr,
}

impl Branch {
    fn plain(test: Expr, consequent: Expr) -> Branch {
        Branch {
            saved: None,
            test,
            consequent,
        }
    }
}

/// Binds one datum of a clause of `case`, or of its like.
type DatumBinder<'f> = &'f dyn Fn(&mut Binder<'_>, &Syntax) -> Shaped<Expr>;

impl Binder<'_> {
    pub fn if_form(
        &mut self,
        test: &Syntax,
        consequent: &[Syntax],
        alternative: &[Syntax],
    ) -> Expr {
        if_expr(
            self.expression(test),
            self.sequence(consequent),
            self.sequence(alternative),
        )
    }

    pub fn and(&mut self, tests: &[Syntax]) -> Expr {
        self.depth += tests.len().saturating_sub(1) as u32;
        let tests = self
            .expressions(tests)
            .into_iter()
            .rev()
            .filter(|_| !self.halted);
        let chain = tests.reduce(|rest, test| if_expr(test, rest, boolean(false)));
        chain.unwrap_or(boolean(true))
    }

    pub fn or(&mut self, form: &Syntax, tests: &[Syntax]) -> Expr {
        let Some((last, tests)) = tests.split_last() else {
            return boolean(false);
        };
        let site = self.site(form);
        let branches = tests
            .iter()
            .map(|test| self.saving_branch(test, None, site))
            .collect();
        let last = self.expression(last);
        self.chain(branches, last)
    }

    pub fn cond(&mut self, clauses: &[Syntax]) -> Shaped<Expr> {
        let mut branches = Vec::new();
        let mut otherwise = UNSPECIFIED;
        for (index, clause) in clauses.iter().enumerate() {
            let site = self.site(clause);
            match list(clause)? {
                [test, body @ ..] if self.is_else(test, index + 1 == clauses.len()) => {
                    otherwise = self.sequence(body);
                }
                [test] => branches.push(self.saving_branch(test, None, site)),
                [test, arrow, receiver] if self.is_keyword(arrow, Special::Arrow) => {
                    branches.push(self.saving_branch(test, Some(receiver), site));
                }
                [test, body @ ..] => {
                    self.depth += 1;
                    branches.push(Branch::plain(self.expression(test), self.sequence(body)));
                }
                [] => return malformed(clause),
            }
        }
        Ok(self.chain(branches, otherwise))
    }

    pub fn case(&mut self, key: &Syntax, clauses: &[Syntax]) -> Shaped<Expr> {
        let value = self.expression(key);
        let key = self.new_variable("key");
        let chain = self.case_clauses([key; 2], clauses, &|it, datum| Ok(it.quotation(datum)))?;
        let binding = Binding {
            variable: key,
            value,
        };
        Ok(Expr::Let(vec![binding], Box::new(chain)))
    }

    /// `key` is compared with what `datum` makes of each, and `=>` passes on `value`.
    pub fn case_clauses(
        &mut self,
        [key, value]: [VariableId; 2],
        clauses: &[Syntax],
        datum: DatumBinder<'_>,
    ) -> Shaped<Expr> {
        let mut branches = Vec::new();
        let mut otherwise = UNSPECIFIED;
        for (index, clause) in clauses.iter().enumerate() {
            let [data, body @ ..] = list(clause)? else {
                return malformed(clause);
            };
            self.depth += 1;
            let site = self.site(clause);
            let consequent = match body {
                [arrow, receiver] if self.is_keyword(arrow, Special::Arrow) => {
                    self.pass_to(receiver, value, site)
                }
                _ => self.sequence(body),
            };
            if self.is_else(data, index + 1 == clauses.len()) {
                otherwise = consequent;
            } else {
                branches.push(Branch::plain(
                    self.is_any_of(key, data, datum, site)?,
                    consequent,
                ));
            }
        }
        Ok(self.chain(branches, otherwise))
    }

    fn is_any_of(
        &mut self,
        key: VariableId,
        data: &Syntax,
        datum: DatumBinder<'_>,
        site: SiteId,
    ) -> Shaped<Expr> {
        let items = list(data)?;
        if !self.check_depth(self.depth + items.len() as u32, data) {
            return Ok(UNSPECIFIED);
        }
        let tests = items.iter().rev().map(|item| {
            let arguments = vec![Expr::Local(key, site), datum(self, item)?];
            Ok(self.call_primitive(WellKnown::IsEqv, arguments, site))
        });
        Ok((tests.collect::<Shaped<Vec<_>>>()?.into_iter())
            .reduce(|rest, test| if_expr(test, boolean(true), rest))
            .unwrap_or(boolean(false)))
    }

    fn is_else(&mut self, test: &Syntax, is_last: bool) -> bool {
        let is_else = self.is_keyword(test, Special::Else);
        if is_else && !is_last {
            self.error(
                Code::MisplacedForm,
                test,
                "an `else` clause must be the last",
            );
        }
        is_else
    }

    /// A branch that gives its test's value, or passes that to a receiver.
    fn saving_branch(&mut self, test: &Syntax, receiver: Option<&Syntax>, site: SiteId) -> Branch {
        self.depth += 2;
        let value = self.expression(test);
        let variable = self.new_variable("test");
        Branch {
            saved: Some(Binding { variable, value }),
            test: Expr::Local(variable, site),
            consequent: match receiver {
                Some(receiver) => self.pass_to(receiver, variable, site),
                None => Expr::Local(variable, site),
            },
        }
    }

    fn pass_to(&mut self, receiver: &Syntax, argument: VariableId, site: SiteId) -> Expr {
        Expr::Call(
            Box::new(self.expression(receiver)),
            vec![Expr::Local(argument, site)],
            site,
        )
    }

    fn chain(&mut self, branches: Vec<Branch>, otherwise: Expr) -> Expr {
        // A chain past the limit of depth is too deep even to drop.
        if self.halted {
            return UNSPECIFIED;
        }
        branches.into_iter().rfold(otherwise, |rest, branch| {
            let choice = if_expr(branch.test, branch.consequent, rest);
            match branch.saved {
                Some(binding) => Expr::Let(vec![binding], Box::new(choice)),
                None => choice,
            }
        })
    }
}
