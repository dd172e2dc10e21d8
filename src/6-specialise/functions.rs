//! Chooses the version of a function for each call, and compiles versions until nothing changes.

use std::collections::BTreeSet;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use lower::{Action, Code, Function, FunctionId, Operation, Representation};
use rustc_hash::FxHashMap;

use super::blocks;
use super::closures::versioned_procedures;
use super::demand::{Demand, Demands};
use super::facts::Fact;
use super::flonum_calls::exported_procedures;
use super::guesses::has_complex;
use super::install::change_callees;
use super::number_entries::offered_procedures;
use super::template::Template;
use super::versions::{Argument, Closures, Returns, Specialiser, Version};

const MOST_VERSIONS: usize = 6;

/// A function's versions together may copy this many of its blocks, so a large one gets fewer.
const BLOCK_BUDGET: usize = 600;

/// A function with more blocks is not compiled again just for calls from cold code.
const LARGEST_COPIED_FOR_COLD: usize = 40;

/// A function past this depth of first calls waits its turn, to spare the compiler's stack.
const MOST_NESTING: usize = 500;

impl<'a> Specialiser<'a> {
    pub fn run(code: &'a Code, has_flonums: bool) -> Self {
        let exports = exported_procedures(code);
        let offered = offered_procedures(code);
        let mut versioned = versioned_procedures(code);
        // The class that a number entry is in must be the only one.
        offered.iter().for_each(|it| _ = versioned.remove(&it.0));
        let mut specialiser = Specialiser {
            code,
            has_flonums,
            has_complex: has_complex(code),
            demands: Demands::with_results(code, exports.iter().map(|it| it.1)),
            demands_of_host: (!offered.is_empty())
                .then(|| Demands::with_results(code, offered.iter().map(|it| it.1))),
            templates: index_vec![None; code.functions.len()],
            versions: IndexVec::new(),
            versions_of: index_vec![Vec::new(); code.functions.len()],
            entries: FxHashMap::default(),
            flonum_entries: Vec::new(),
            number_entries: Vec::new(),
            closures: Closures::default(),
            closures_of: versioned.into_iter().map(|it| (it, Vec::new())).collect(),
            further_closures: 0,
            stale: BTreeSet::new(),
            nesting: 0,
            field_stores: FxHashMap::default(),
        };
        for (id, procedure) in code.procedures.iter_enumerated() {
            if !specialiser.closures_of.contains_key(&id) {
                for entry in &procedure.entries {
                    let version = specialiser.add_entry(entry.function);
                    specialiser.entries.insert(entry.function, version);
                }
            }
        }
        for &(_, source) in &exports {
            // Its flonum entry may be this same version.
            specialiser.versions[specialiser.entries[&source]]
                .returns
                .form = None;
        }
        for (procedure, source) in exports {
            let version = specialiser.version_for_flonums(source);
            specialiser.flonum_entries.push((procedure, version));
        }
        specialiser.compile_stale();
        // These come last, so that Scheme's own calls have first claim on the budgets.
        for (procedure, source) in offered {
            let versions = specialiser.versions_for_host(source);
            specialiser.number_entries.push((procedure, versions));
        }
        specialiser.compile_stale();
        specialiser
    }

    fn compile_stale(&mut self) {
        while let Some(&version) = self.stale.first() {
            self.compile(version);
        }
    }

    /// The version of `source` for a call from `caller`, which now also allows for `arguments`.
    pub fn version_for(
        &mut self,
        source: FunctionId,
        mut arguments: Vec<Argument>,
        caller: FunctionId,
        is_cold_call: bool,
    ) -> FunctionId {
        let size = self.code.functions[source].blocks.len();
        let existing = &self.versions_of[source];
        let fits = |version: &Version, arguments: &[Argument]| {
            Argument::have_same_forms(&version.parameters, arguments)
        };
        if existing.len() >= (BLOCK_BUDGET / size).clamp(1, MOST_VERSIONS)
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
                if Argument::widen_all(&mut self.versions[version].parameters, &arguments) {
                    self.stale.insert(version);
                }
                if !is_cold_call && std::mem::take(&mut self.versions[version].is_adapter) {
                    self.stale.insert(version);
                }
                version
            }
            None => {
                let version = self.add_version(source, arguments);
                self.versions[version].is_adapter = is_cold_call && size > LARGEST_COPIED_FOR_COLD;
                version
            }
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

    /// Adds a version that takes and returns objects.
    pub fn add_entry(&mut self, source: FunctionId) -> FunctionId {
        let count = self.code.functions[source].parameter_count;
        let version = self.add_version(source, Argument::unknown(count));
        self.versions[version].returns.form = Some(Representation::Object);
        version
    }

    /// Adds a version that no call in the code can choose.
    pub fn add_version_for_host(
        &mut self,
        source: FunctionId,
        parameters: Vec<Argument>,
    ) -> FunctionId {
        let version = self.add_version(source, parameters);
        self.versions_of[source].pop();
        self.versions[version].is_for_host = true;
        self.versions[version].returns.form = None;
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
            is_adapter: false,
            is_for_host: false,
            closure: None,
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
        if self.templates[source].is_none() {
            self.templates[source] =
                Template::of(self.code, &self.code.functions[source]).map(Rc::new);
        }
        self.nesting += 1;
        let (code, returns) = match self.templates[source].clone() {
            Some(template) => blocks::compile(self, id, &template),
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
            self.version_for(
                callee,
                Argument::unknown(self.code.functions[callee].parameter_count),
                id,
                false,
            )
        });
        for statement in function.blocks.iter_mut().flat_map(|it| &mut it.statements) {
            let Operation {
                action, operands, ..
            } = &mut statement.operation;
            if let Action::NewClosure(procedure) = action
                && self.closures_of.contains_key(procedure)
            {
                *procedure = self.closure_for(*procedure, Argument::unknown(operands.len()));
            }
        }
        function
    }
}
