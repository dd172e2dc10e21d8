//! Chooses the version of a function for each call, and compiles versions until nothing changes.

use std::collections::BTreeSet;
use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use lower::{Code, Function, FunctionId, Representation};
use rustc_hash::FxHashMap;

use super::blocks;
use super::demand::{Demand, Demands};
use super::facts::Fact;
use super::install::change_callees;
use super::template::Template;
use super::versions::{Argument, Returns, Specialiser, Version};

const MOST_VERSIONS: usize = 6;

/// A function's versions together may copy this many of its blocks, so a large one gets fewer.
const BLOCK_BUDGET: usize = 600;

/// A function with more blocks is not compiled again just for calls from cold code.
const LARGEST_COPIED_FOR_COLD: usize = 40;

/// A function past this depth of first calls waits its turn, to spare the compiler's stack.
const MOST_NESTING: usize = 500;

impl<'a> Specialiser<'a> {
    pub fn run(code: &'a Code, has_flonums: bool) -> Self {
        let mut specialiser = Specialiser {
            code,
            has_flonums,
            demands: Demands::of(code),
            templates: index_vec![None; code.functions.len()],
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
            version
                .parameters
                .iter()
                .zip(arguments)
                .all(|(own, given)| own.form == given.form)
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
                for (own, given) in self.versions[version].parameters.iter_mut().zip(arguments) {
                    let widened = own.fact.widen(given.fact);
                    if std::mem::replace(&mut own.fact, widened) != widened {
                        self.stale.insert(version);
                    }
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
                unknown_arguments(&self.code.functions[callee]),
                id,
                false,
            )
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
