//! What `feersum check` does for one file or project, with the units kept in memory.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::Source;
use bind::{Bound, Externs, Unit};
use ir::LibraryName;
use rayon::prelude::*;

use crate::binding::waves;
use crate::cache::{Digest, digest_of};
use crate::graph::{Graph, Node};
use crate::host::{Answers, RecordingHost, World};
use crate::references::References;

#[derive(Default)]
pub struct Check {
    /// The named files' units, and all with a source that they import.
    pub units: BTreeMap<LibraryName, Arc<CheckedUnit>>,
    /// Those of reading files and finding libraries. Each unit has its own as well.
    pub diagnostics: Vec<Diagnostic>,
    pub references: Arc<References>,
    /// The check stands until one of these changes.
    pub(super) inputs: BTreeSet<PathBuf>,
}

pub struct CheckedUnit {
    pub unit: Unit,
    pub bound: Bound,
    /// Its files, and those that they include.
    pub sources: Vec<Arc<Source>>,
    pub externs: Arc<Externs>,
    fingerprint: Digest,
    /// Covers all that is known before binding starts; `answers` covers the rest.
    pub(super) key: Digest,
    answers: Answers,
}

/// Units that were bound earlier, by their keys.
pub type Known = HashMap<Digest, Arc<CheckedUnit>>;

impl Check {
    pub(super) fn run(files: &[PathBuf], world: &mut World, known: &Known) -> Check {
        let mut check = Check::default();
        match Graph::discover(files, world, &mut check.diagnostics) {
            Ok(graph) => check.bind_all(&graph, world, known),
            Err(errors) => check.diagnostics = errors,
        }
        check
    }

    fn bind_all(&mut self, graph: &Graph, world: &World, known: &Known) {
        // As in a build, no thread may wait for this while it could steal a unit to bind.
        clr::runtime();
        for wave in waves(graph) {
            let bind = |index: usize| self.find_or_bind(&graph.nodes[index], world, known);
            let units: Vec<_> = wave.into_par_iter().map(bind).collect();
            let named = units.into_iter().map(|it| (it.unit.name.clone(), it));
            self.units.extend(named);
        }
    }

    fn find_or_bind(&self, node: &Node, world: &World, known: &Known) -> Arc<CheckedUnit> {
        let (mut imports, mut fingerprints) = (BTreeMap::new(), Vec::new());
        for name in &node.imports {
            let (externs, fingerprint) = match (self.units.get(name), world.importable(name)) {
                (Some(unit), _) => (&unit.externs, unit.fingerprint),
                (None, Some(library)) => (library.externs.shared(), library.fingerprint),
                (None, None) => continue,
            };
            imports.insert(name.clone(), externs.clone());
            fingerprints.push((name, fingerprint));
        }
        let files: Vec<_> = node.files.iter().map(|file| file.digest()).collect();
        let key = digest_of(&(&node.unit.name, files, fingerprints));
        let find_source = |library: &LibraryName, name: &str| {
            let mut sources = self.units.get(library)?.sources.iter();
            sources.find(|source| **source.name() == *name).cloned()
        };
        let new_host = || RecordingHost::new(world, &find_source);
        if let Some(unit) = (known.get(&key)).filter(|it| new_host().agrees_with(&it.answers)) {
            return unit.clone();
        }

        let host = new_host();
        let bound = bind::bind(&node.unit, &imports, &host);
        let declared =
            (node.files.iter()).flat_map(|it| [&it.source].into_iter().chain(&it.included));
        Arc::new(CheckedUnit {
            unit: node.unit.clone(),
            sources: declared.cloned().chain(host.included.take()).collect(),
            externs: Arc::new(bound.externs.clone()),
            fingerprint: Digest(bound.externs.fingerprint()),
            bound,
            key,
            answers: host.answers.take(),
        })
    }
}
