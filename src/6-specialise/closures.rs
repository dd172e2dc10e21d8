//! Gives a closure a class for each way that its captures are held, and carries what is known about
//! them from where it is made into its code.
//!
//! ```scheme
//! (define (after i k) (let ((j (+ i 1))) (lambda (x) (k (+ x j)))))
//! ```
//!
//! Warm code has `j` as a `long`, so it makes a closure whose field is one, and whose code needn't
//! test it. Cold code makes a closure of another class, whose fields are all objects.
//!
//! # Invariants
//!
//! - Only a closure that is never called directly has versions. Its captures are then read only by its
//!   own entries, which know their class.
//! - A closure is compiled only once some code makes it.

use lower::{Action, Callee, Captures, Code, FunctionId, ProcedureId, Representation};
use rustc_hash::FxHashSet;

use super::facts::Fact;
use super::versions::{Argument, Closure, Specialiser};

/// Past this many versions of a closure, any other holds only objects.
const MOST_VERSIONS: usize = 3;

/// A closure with more locals is not worth compiling twice.
const LARGEST: usize = 100;

/// The procedures that may have versions.
pub fn versioned_procedures(code: &Code) -> FxHashSet<ProcedureId> {
    let (mut called, mut completed) = (FxHashSet::default(), FxHashSet::default());
    for block in code.functions.iter().flat_map(|it| &it.blocks) {
        if let Some(&Callee::Function(callee)) = block.exit.call().map(|it| &it.callee) {
            called.insert(callee);
        }
        for statement in &block.statements {
            if let Action::StoreCapture(procedure, _) = statement.operation.action {
                completed.insert(procedure);
            }
        }
    }
    let suits =
        |id: FunctionId| !called.contains(&id) && code.functions[id].locals.len() <= LARGEST;
    let procedures = code.procedures.iter_enumerated().filter(|(id, procedure)| {
        matches!(procedure.captures, Captures::Fields(_))
            && matches!(*procedure.entries, [only] if suits(only.function))
            && !completed.contains(id)
    });
    procedures.map(|(id, _)| id).collect()
}

impl Specialiser<'_> {
    /// The version of the procedure `source` that now also allows for these `captures`.
    pub fn closure_for(&mut self, source: ProcedureId, mut captures: Vec<Argument>) -> ProcedureId {
        let existing = &self.closures_of[&source];
        let find = |captures: &[Argument]| {
            let fits =
                |id: &ProcedureId| Argument::have_same_forms(&self.closures[id].captures, captures);
            existing.iter().copied().find(fits)
        };
        if existing.len() >= MOST_VERSIONS && find(&captures).is_none() {
            (captures.iter_mut()).for_each(|it| it.form = Representation::Object);
        }
        let id = find(&captures).unwrap_or_else(|| self.add_closure(source, &captures));
        let closure = &mut self.closures[&id];
        if Argument::widen_all(&mut closure.captures, &captures) {
            self.stale.insert(closure.entry);
        }
        id
    }

    /// A procedure's first version takes its place, and the others come after all the procedures.
    fn add_closure(&mut self, source: ProcedureId, captures: &[Argument]) -> ProcedureId {
        let existing = self.closures_of.entry(source).or_default();
        let id = match existing.is_empty() {
            true => source,
            false => {
                self.further_closures += 1;
                self.code.procedures.last_idx() + self.further_closures
            }
        };
        existing.push(id);
        let entry = self.add_entry(self.code.procedures[source].entries[0].function);
        self.versions[entry].closure = Some(id);
        let fact = Fact::NOTHING;
        let captures = captures.iter().map(|&it| Argument { fact, ..it }).collect();
        self.closures.insert(
            id,
            Closure {
                source,
                captures,
                entry,
            },
        );
        id
    }
}
