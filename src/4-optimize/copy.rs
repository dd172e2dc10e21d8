//! Prepares a procedure's code to stand in for a call.

use ir::{Clause, Expr, Module, Site, SiteId, VariableId};
use rustc_hash::FxHashMap;

use crate::census::{Census, Uses};

/// Makes a copy of a clause ready to replace the call at `call`.
pub fn copy_for_call(
    module: &mut Module,
    census: &mut Census,
    mut clause: Clause,
    call: SiteId,
) -> Clause {
    rename(module, census, &mut clause);
    deepen_calls(module, &mut clause.body, module.sites[call].copy_depth + 1);
    mark_inlined(module, census, &mut clause.body, call);
    clause
}

/// Records that the calls in a copy, and in the procedures that it defines, are at least this deep.
fn deepen_calls(module: &mut Module, code: &mut Expr, copy_depth: u8) {
    code.rewrite(&mut |expr| {
        if let Expr::Call(_, _, site) = expr
            && module.sites[*site].copy_depth < copy_depth
        {
            *site = module.sites.push(Site {
                copy_depth,
                ..module.sites[*site].clone()
            });
        }
    });
}

/// Gives a copied clause variables of its own, and counts its references.
fn rename(module: &mut Module, census: &mut Census, clause: &mut Clause) {
    let first = module.variables.len();
    module.rename_clause(clause);
    for fresh in first..module.variables.len() {
        census.set(VariableId::new(fresh), Uses::default());
    }
    census.count(&clause.body);
}

/// Records in the sites of `code` that it runs on behalf of the call at `call`, so that a
/// backtrace can still show that call. A procedure in the code that has frames of its own is left
/// as it is.
pub fn mark_inlined(module: &mut Module, census: &Census, code: &mut Expr, call: SiteId) {
    Marker {
        module,
        census,
        call,
        marked: FxHashMap::default(),
    }
    .expr(code);
}

struct Marker<'a> {
    module: &'a mut Module,
    census: &'a Census,
    call: SiteId,
    marked: FxHashMap<SiteId, SiteId>,
}

impl Marker<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Lambda(_) => return,
            Expr::Fix(group, body) => {
                for member in group
                    .iter_mut()
                    .filter(|member| self.census.get(member.variable).is_only_called())
                {
                    for clause in member
                        .value
                        .clauses
                        .iter_mut()
                        .filter(|clause| !waits_for(&clause.body, member.variable, true))
                    {
                        self.expr(&mut clause.body);
                    }
                }
                return self.expr(body);
            }
            Expr::Call(_, _, site) | Expr::Operation(_, _, site) => *site = self.site(*site),
            _ => {}
        }
        expr.for_each_child_mut(|child| self.expr(child));
    }

    fn site(&mut self, site: SiteId) -> SiteId {
        if let Some(&known) = self.marked.get(&site) {
            return known;
        }
        let inlined_at = Some(
            self.module.sites[site]
                .inlined_at
                .map_or(self.call, |inner| self.site(inner)),
        );
        let marked = self.module.sites.push(Site {
            inlined_at,
            ..self.module.sites[site].clone()
        });
        self.marked.insert(site, marked);
        marked
    }
}

/// Whether `code` calls `procedure` other than in tail position.
fn waits_for(code: &Expr, procedure: VariableId, is_tail: bool) -> bool {
    let inner = |part: &Expr| waits_for(part, procedure, false);
    let tail = |part: &Expr| waits_for(part, procedure, is_tail);
    match code {
        Expr::Local(variable, _) => *variable == procedure,
        Expr::Call(_, arguments, _) if is_tail => arguments.iter().any(inner),
        Expr::If(parts) => inner(&parts[0]) || parts[1..].iter().any(tail),
        Expr::Sequence(parts) => {
            parts.iter().rev().skip(1).any(inner) || parts.last().is_some_and(tail)
        }
        Expr::Let(bindings, body) => {
            bindings.iter().any(|binding| inner(&binding.value)) || tail(body)
        }
        _ => {
            let mut waits = false;
            code.for_each_child(|child| {
                waits |= if matches!(code, Expr::Fix(..)) {
                    tail(child)
                } else {
                    inner(child)
                }
            });
            waits
        }
    }
}
