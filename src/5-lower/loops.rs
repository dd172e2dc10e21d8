//! Finds the local procedures that are really **labels**: loops, and points where branches join.
//! This is contification.
//!
//! ```scheme
//! (let loop ((items items))
//!   (if (pair? items) (loop (cdr items)) items))
//! ```
//!
//! Every call of `loop` returns to the same place, so a call can assign the parameters and jump:
//!
//! ```text
//! b1: if IsPair(items) then b2 else b3
//! b2: items = Cdr(items); jump b1
//! b3: return items
//! ```
//!
//! A group of procedures can be labels if they are only called, and every call returns to one place.
//! So can a continuation that is only called from the function that captures it.

use index_vec::{IndexVec, define_index_type};
use ir::primitives::{Trait, WellKnown};
use ir::{Binding, Clause, Expr, Lambda, Program, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

/// A loop that is called from elsewhere than its `Fix`'s tail joins its caller only up to this size.
const LARGEST_MOVED_LOOP: usize = 150;

define_index_type! { struct Continuation = u32; }

pub fn find_labels(program: &Program) -> FxHashSet<VariableId> {
    let mut finder = Finder::default();
    for procedure in &program.procedures {
        finder.procedure(&procedure.value);
    }
    finder.labels
}

/// `(call/cc (lambda (escape) body))`.
pub struct Capture<'a> {
    pub receiver: VariableId,
    pub escape: VariableId,
    pub body: &'a Expr,
}

impl<'a> Capture<'a> {
    pub fn of(expr: &'a Expr) -> Option<Self> {
        let Expr::Operation(operator, operands, _) = expr else {
            return None;
        };
        let [Expr::Fix(group, value)] = operands.as_slice() else {
            return None;
        };
        let (
            [
                Binding {
                    variable,
                    value: lambda,
                },
            ],
            Expr::Local(given, _),
        ) = (group.as_slice(), &**value)
        else {
            return None;
        };
        let [
            Clause {
                parameters,
                rest: None,
                body,
            },
        ] = lambda.clauses.as_slice()
        else {
            return None;
        };
        let is_capture = operator.has(Trait::CapturesContinuation);
        (is_capture && given == variable && parameters.len() == 1).then(|| Capture {
            receiver: *variable,
            escape: parameters[0],
            body,
        })
    }
}

#[derive(Default)]
struct Finder {
    labels: FxHashSet<VariableId>,
    continuations: IndexVec<Continuation, Place>,
    candidates: FxHashMap<VariableId, Candidate>,
    /// How many changes of the dynamic state have been seen. A jump would not undo one.
    state_changes: usize,
}

#[derive(Clone, Copy)]
enum Place {
    /// The return of a procedure.
    Return,
    /// An operand, a test or a statement inside the code that goes to the given continuation.
    Inside(Continuation),
    /// The return of a label, which turned out to be this.
    Same(Continuation),
}

struct Candidate {
    arity: usize,
    /// Those of its calls, or `None` once it has been used in any other way.
    calls: Option<Vec<Continuation>>,
}

impl Finder {
    fn procedure(&mut self, lambda: &Lambda) {
        let returns = self.continuations.push(Place::Return);
        lambda
            .clauses
            .iter()
            .for_each(|clause| self.visit(&clause.body, returns));
    }

    fn visit(&mut self, expr: &Expr, continuation: Continuation) {
        match expr {
            Expr::Local(variable, _) => self.note_use(*variable, None),
            Expr::If(parts) => {
                self.visit_inner(&parts[0], continuation);
                parts[1..]
                    .iter()
                    .for_each(|branch| self.visit(branch, continuation));
            }
            Expr::Sequence(parts) => {
                let (last, effects) = parts.split_last().expect("a sequence is not empty");
                effects
                    .iter()
                    .for_each(|effect| self.visit_inner(effect, continuation));
                self.visit(last, continuation);
            }
            Expr::Let(bindings, body) => {
                bindings
                    .iter()
                    .for_each(|binding| self.visit_inner(&binding.value, continuation));
                self.visit(body, continuation);
            }
            Expr::Fix(group, body) => self.group(group, body, continuation),
            Expr::Call(callee, arguments, _) => {
                match **callee {
                    Expr::Local(variable, _) => {
                        self.note_use(variable, Some((arguments.len(), continuation)))
                    }
                    _ => self.visit_inner(callee, continuation),
                }
                arguments
                    .iter()
                    .for_each(|argument| self.visit_inner(argument, continuation));
            }
            _ if let Some(capture) = Capture::of(expr) => self.capture(capture, continuation),
            _ => {
                self.state_changes += usize::from(
                    matches!(expr, Expr::Operation(operator, ..) if operator.is(WellKnown::SetDynamicState)),
                );
                expr.for_each_child(|child| self.visit_inner(child, continuation));
            }
        }
    }

    fn visit_inner(&mut self, expr: &Expr, outer: Continuation) {
        let inner = self.continuations.push(Place::Inside(outer));
        self.visit(expr, inner);
    }

    fn note_use(&mut self, variable: VariableId, call: Option<(usize, Continuation)>) {
        let Some(candidate) = self.candidates.get_mut(&variable) else {
            return;
        };
        match (call, &mut candidate.calls) {
            (Some((count, continuation)), Some(calls)) if count == candidate.arity => {
                calls.push(continuation)
            }
            _ => candidate.calls = None,
        }
    }

    fn group(&mut self, group: &[Binding<Lambda>], body: &Expr, continuation: Continuation) {
        for Binding { variable, value } in group {
            let candidate = match value.clauses.as_slice() {
                [clause] if clause.rest.is_none() => Candidate {
                    arity: clause.parameters.len(),
                    calls: Some(Vec::new()),
                },
                _ => Candidate {
                    arity: 0,
                    calls: None,
                },
            };
            self.candidates.insert(*variable, candidate);
        }
        self.visit(body, continuation);
        let returns = self.continuations.push(Place::Return);
        let bodies = || {
            group
                .iter()
                .flat_map(|member| &member.value.clauses)
                .map(|clause| &clause.body)
        };
        bodies().for_each(|body| self.visit(body, returns));

        let calls: Vec<_> = group
            .iter()
            .map(|member| self.candidates.remove(&member.variable)?.calls)
            .collect();
        let Some(calls) = calls.into_iter().collect::<Option<Vec<_>>>() else {
            return;
        };
        let (inner, outer): (Vec<_>, Vec<_>) = calls
            .concat()
            .into_iter()
            .map(|call| self.resolve(call))
            .partition(|&call| call == returns);
        let Some(&target) = outer
            .first()
            .filter(|&first| outer.iter().all(|other| other == first))
        else {
            return;
        };
        let is_small_loop = || {
            !inner.is_empty()
                && bodies()
                    .map(|body| body.size(LARGEST_MOVED_LOOP))
                    .sum::<usize>()
                    <= LARGEST_MOVED_LOOP
        };
        if target == continuation || (self.is_inside(target, continuation) && is_small_loop()) {
            self.continuations[returns] = Place::Same(target);
            self.labels
                .extend(group.iter().map(|member| member.variable));
        }
    }

    fn capture(
        &mut self,
        Capture {
            receiver,
            escape,
            body,
        }: Capture<'_>,
        continuation: Continuation,
    ) {
        let (returns, state_changes) = (self.continuations.push(Place::Return), self.state_changes);
        for (variable, arity) in [(receiver, usize::MAX), (escape, 1)] {
            self.candidates.insert(
                variable,
                Candidate {
                    arity,
                    calls: Some(Vec::new()),
                },
            );
        }
        self.visit(body, returns);
        let [own_calls, escapes] = [receiver, escape].map(|variable| {
            self.candidates
                .remove(&variable)
                .and_then(|candidate| candidate.calls)
        });
        let escapes_are_jumps =
            escapes.is_some_and(|calls| calls.iter().all(|&call| self.is_inside(call, returns)));
        if own_calls.is_some() && escapes_are_jumps && self.state_changes == state_changes {
            self.continuations[returns] = Place::Same(continuation);
            self.labels.insert(receiver);
        }
    }

    fn resolve(&self, mut continuation: Continuation) -> Continuation {
        while let Place::Same(other) = self.continuations[continuation] {
            continuation = other;
        }
        continuation
    }

    /// Whether `inner` is in the code that goes to `outer`, with no procedure between them.
    fn is_inside(&self, mut inner: Continuation, outer: Continuation) -> bool {
        while inner != outer {
            match self.continuations[inner] {
                Place::Inside(next) | Place::Same(next) => inner = next,
                Place::Return => return false,
            }
        }
        true
    }
}
