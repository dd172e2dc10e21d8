//! Infers types and integer ranges, drops the checks that they prove, and unboxes numbers.
//!
//! Each function is compiled again for each way that its callers hold its arguments (boxed, `long`
//! or `double`), and each block for each way that its live locals are held: a **version**. What is
//! known on entry to a version is joined over all the ways in, until nothing changes.
//!
//! Where a number's type is unknown the code **guesses**, and tests. A guess that fails, like an
//! overflow, goes to a **cold** copy of the rest of the function that assumes nothing. Cold code
//! is only in the resume method, so the JIT doesn't see it unless it runs.

mod blocks;
mod branches;
mod calls;
mod demand;
mod facts;
mod guesses;
mod operations;
mod ranges;
mod registers;
mod shape;

use std::collections::BTreeSet;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use ir::{RecordId, Types};
use lower::{Callee, Code, Exit, Function, FunctionId, Representation};
use rustc_hash::FxHashMap;

use demand::{Demand, Demands};
use facts::Fact;
pub use registers::move_cells_to_registers;
use shape::Shape;

const MOST_VERSIONS: usize = 6;

/// A function past this depth of first calls waits its turn, to spare the compiler's stack.
const MOST_NESTING: usize = 500;

pub fn specialise(code: &mut Code) {
    let has_flonums = guesses::has_flonums(code);
    if has_flonums && !code.module.records.is_empty() {
        let stores = Specialiser::run(code, has_flonums).field_stores;
        code.flonum_fields = stores
            .into_iter()
            .filter(|&(_, types)| types == Types::FLONUM)
            .map(|(field, _)| field)
            .collect();
    }
    let Specialiser {
        versions, entries, ..
    } = Specialiser::run(code, has_flonums);
    install(code, versions, &entries);
}

struct Specialiser<'a> {
    code: &'a Code,
    /// Whether the program looks as if it computes with flonums.
    has_flonums: bool,
    demands: Demands,
    shapes: IndexVec<FunctionId, Option<Rc<Shape>>>,
    /// Calls in the versions' code index this, until they are installed.
    versions: IndexVec<FunctionId, Version>,
    versions_of: IndexVec<FunctionId, Vec<FunctionId>>,
    /// For each function that is a procedure's entry, its version that takes and returns objects.
    entries: FxHashMap<FunctionId, FunctionId>,
    stale: BTreeSet<FunctionId>,
    nesting: usize,
    /// The types that are known, not guessed, to be stored in each field of a record.
    field_stores: FxHashMap<(RecordId, u32), Types>,
}

struct Version {
    source: FunctionId,
    parameters: Vec<Argument>,
    returns: Returns,
    callers: BTreeSet<FunctionId>,
    code: Option<Function>,
}

#[derive(Clone, Copy)]
struct Argument {
    form: Representation,
    fact: Fact,
}

#[derive(Clone, Copy, PartialEq)]
struct Returns {
    /// How the function's own method returns, once it is known to.
    form: Option<Representation>,
    /// What that method returns.
    warm: Fact,
    /// What it or cold code returns. The second reaches only a caller that has been resumed.
    any: Fact,
}

impl Returns {
    const NEVER: Returns = Returns {
        form: None,
        warm: Fact::NOTHING,
        any: Fact::NOTHING,
    };
    const ANYTHING: Returns = Returns {
        form: Some(Representation::Object),
        warm: Fact::ANYTHING,
        any: Fact::ANYTHING,
    };

    fn join(self, other: Returns) -> Returns {
        let form = match (self.form, other.form) {
            (Some(one), Some(another)) if one != another => Some(Representation::Object),
            (one, another) => one.or(another),
        };
        Returns {
            form,
            warm: self.warm.widen(other.warm),
            any: self.any.widen(other.any),
        }
    }
}

impl<'a> Specialiser<'a> {
    fn run(code: &'a Code, has_flonums: bool) -> Self {
        let mut specialiser = Specialiser {
            code,
            has_flonums,
            demands: Demands::of(code),
            shapes: index_vec![None; code.functions.len()],
            versions: IndexVec::new(),
            versions_of: index_vec![Vec::new(); code.functions.len()],
            entries: FxHashMap::default(),
            stale: BTreeSet::new(),
            nesting: 0,
            field_stores: FxHashMap::default(),
        };
        for entry in code
            .procedures
            .iter()
            .flat_map(|procedure| &procedure.entries)
        {
            let version = specialiser.add_version(
                entry.function,
                unknown_arguments(&code.functions[entry.function]),
            );
            specialiser.versions[version].returns.form = Some(Representation::Object);
            specialiser.entries.insert(entry.function, version);
        }
        while let Some(&version) = specialiser.stale.first() {
            specialiser.compile(version);
        }
        specialiser
    }

    /// The version of `source` for a call from `caller`, which now also allows for `arguments`.
    fn version_for(
        &mut self,
        source: FunctionId,
        mut arguments: Vec<Argument>,
        caller: FunctionId,
    ) -> FunctionId {
        let existing = &self.versions_of[source];
        let fits = |version: &Version, arguments: &[Argument]| {
            version
                .parameters
                .iter()
                .zip(arguments)
                .all(|(own, given)| own.form == given.form)
        };
        if existing.len() >= MOST_VERSIONS
            && !existing
                .iter()
                .any(|&version| fits(&self.versions[version], &arguments))
        {
            arguments
                .iter_mut()
                .for_each(|argument| argument.form = Representation::Object);
        }
        let version = match existing
            .iter()
            .copied()
            .find(|&version| fits(&self.versions[version], &arguments))
        {
            Some(version) => {
                for (own, given) in self.versions[version].parameters.iter_mut().zip(arguments) {
                    let widened = own.fact.widen(given.fact);
                    if std::mem::replace(&mut own.fact, widened) != widened {
                        self.stale.insert(version);
                    }
                }
                version
            }
            None => self.add_version(source, arguments),
        };
        if self.versions[version].code.is_none()
            && self.stale.contains(&version)
            && self.nesting < MOST_NESTING
        {
            self.compile(version);
        }
        self.versions[version].callers.insert(caller);
        version
    }

    fn add_version(&mut self, source: FunctionId, mut parameters: Vec<Argument>) -> FunctionId {
        parameters
            .iter_mut()
            .for_each(|parameter| parameter.fact = Fact::NOTHING.widen(parameter.fact));
        let form =
            (self.demands.of_result(source) == Demand::None).then_some(Representation::Object);
        let returns = Returns {
            form,
            ..Returns::NEVER
        };
        let version = self.versions.push(Version {
            source,
            parameters,
            returns,
            callers: BTreeSet::new(),
            code: None,
        });
        self.versions_of[source].push(version);
        self.stale.insert(version);
        version
    }

    fn compile(&mut self, id: FunctionId) {
        self.stale.remove(&id);
        let source = self.versions[id].source;
        // This keeps a recursive call from compiling the version again from inside itself.
        self.versions[id].code.get_or_insert_with(|| {
            Function::new(Default::default(), self.code.functions[source].site)
        });
        if self.shapes[source].is_none() {
            self.shapes[source] = Shape::of(self.code, &self.code.functions[source]).map(Rc::new);
        }
        self.nesting += 1;
        let (code, returns) = match self.shapes[source].clone() {
            Some(shape) => blocks::compile(self, id, &shape),
            None => (self.copy_unchanged(id), Returns::ANYTHING),
        };
        self.nesting -= 1;
        let version = &mut self.versions[id];
        let returns = version.returns.join(returns);
        if std::mem::replace(&mut version.returns, returns) != returns {
            self.stale.extend(&version.callers);
        }
        version.code = Some(code);
    }

    /// For a function that is too large to analyse.
    fn copy_unchanged(&mut self, id: FunctionId) -> Function {
        let mut function = self.code.functions[self.versions[id].source].clone();
        for (local, parameter) in function
            .locals
            .iter_mut()
            .zip(&mut self.versions[id].parameters)
        {
            local.representation = parameter.form;
        }
        change_callees(&mut function, |callee| {
            self.version_for(callee, unknown_arguments(&self.code.functions[callee]), id)
        });
        function
    }
}

fn unknown_arguments(function: &Function) -> Vec<Argument> {
    vec![
        Argument {
            form: Representation::Object,
            fact: Fact::ANYTHING
        };
        function.parameter_count
    ]
}

fn change_callees(function: &mut Function, mut change: impl FnMut(FunctionId) -> FunctionId) {
    for block in &mut function.blocks {
        if let Exit::TailCall(call) | Exit::Call { call, .. } = &mut block.exit
            && let Callee::Function(callee) = &mut call.callee
        {
            *callee = change(*callee);
        }
    }
}

/// Replaces the program's functions with the versions that its procedures reach.
fn install(
    code: &mut Code,
    mut versions: IndexVec<FunctionId, Version>,
    entries: &FxHashMap<FunctionId, FunctionId>,
) {
    let mut reached = indexmap::IndexSet::<FunctionId>::new();
    for entry in code
        .procedures
        .iter_mut()
        .flat_map(|procedure| &mut procedure.entries)
    {
        entry.function = FunctionId::new(reached.insert_full(entries[&entry.function]).0);
    }
    code.functions.clear();
    while let Some(&next) = reached.get_index(code.functions.len()) {
        let version = &mut versions[next];
        let mut function = version
            .code
            .take()
            .expect("every version has been compiled");
        function.result = version.returns.form.unwrap_or(Representation::Object);
        lower::tidy::tidy(&mut function);
        change_callees(&mut function, |callee| {
            FunctionId::new(reached.insert_full(callee).0)
        });
        code.functions.push(function);
    }
}
