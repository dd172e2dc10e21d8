//! Binds the units of a graph, in parallel, or takes them from the cache.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base::diagnostic::Diagnostic;
use base::source::Source;
use ir::LibraryName;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cache::{Cache, Digest, digest_of};
use super::graph::{Graph, Node};
use super::host::{Answers, RecordingHost, World};
use super::library::Library;
use super::warnings::StoredWarnings;
use super::{Reporter, has_error};

/// Returns a library for each node, in the same order.
pub fn bind_all(
    graph: &Graph,
    world: &World,
    cache: &Cache,
    reporter: &dyn Reporter,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Library> {
    let binder = Binder {
        graph,
        world,
        cache,
        reporter,
        libraries_started: Mutex::new(0),
        results: graph.nodes.values().map(|_| OnceLock::new()).collect(),
    };
    // The runtime is read once, and in parallel. A thread that was waiting inside that read could
    // steal a library to bind, and then wait for itself.
    clr::runtime();
    for wave in waves(graph) {
        wave.into_par_iter().for_each(|index| {
            binder.results[index].get_or_init(|| binder.load_or_bind(&graph.nodes[index]));
        });
    }
    let results = binder.results.into_iter().filter_map(OnceLock::into_inner);
    let libraries = results.map(|bound| {
        diagnostics.extend(bound.diagnostics);
        bound.library
    });
    libraries.collect()
}

/// Groups the indexes of the nodes so that each imports only from earlier groups.
pub fn waves(graph: &Graph) -> Vec<Vec<usize>> {
    let (mut waves, mut wave_of) = (Vec::new(), Vec::new());
    for (index, node) in graph.nodes.values().enumerate() {
        let imports = node
            .imports
            .iter()
            .filter_map(|name| graph.nodes.get_index_of(name));
        let wave = imports.map(|import| wave_of[import] + 1).max().unwrap_or(0);
        wave_of.push(wave);
        waves.resize(waves.len().max(wave + 1), Vec::new());
        waves[wave].push(index);
    }
    waves
}

struct Binder<'a> {
    graph: &'a Graph,
    world: &'a World<'a>,
    cache: &'a Cache,
    reporter: &'a dyn Reporter,
    libraries_started: Mutex<usize>,
    results: Vec<OnceLock<BoundNode>>,
}

struct BoundNode {
    library: Library,
    diagnostics: Vec<Diagnostic>,
    /// What its body includes.
    included: Vec<Arc<Source>>,
}

/// What the cache keeps of a unit that had no error.
#[derive(Serialize, Deserialize)]
struct Entry {
    /// Covers all that is known before binding starts; `answers` covers the rest.
    key: Digest,
    answers: Answers,
    library: Library,
    warnings: StoredWarnings,
}

impl Binder<'_> {
    fn load_or_bind(&self, node: &Node) -> BoundNode {
        let Node { unit, files, .. } = node;
        let imports: Vec<_> = node
            .imports
            .iter()
            .filter_map(|name| self.library(name))
            .collect();
        let fingerprints: Vec<_> = imports
            .iter()
            .map(|import| (&import.name, import.fingerprint))
            .collect();
        let files: Vec<_> = files.iter().map(|file| file.digest()).collect();
        let key = digest_of(&(files, fingerprints));
        let slot = digest_of(&(&unit.name, node.files[0].source.path())).to_string();
        let find_source = |library: &LibraryName, name: &str| self.source(library, name);

        let host = RecordingHost::new(self.world, &find_source);
        let cached = self.cache.load::<Entry>(&slot);
        let cached = cached.filter(|entry| entry.key == key && host.agrees_with(&entry.answers));
        self.count(&unit.name, cached.is_none());
        if let Some(entry) = cached {
            return BoundNode {
                library: entry.library,
                diagnostics: entry.warnings.restore(),
                included: host.included.take(),
            };
        }

        let host = RecordingHost::new(self.world, &find_source);
        let externs = imports
            .iter()
            .map(|import| (import.name.clone(), import.externs.shared().clone()));
        let bound = bind::bind(unit, &externs.collect(), &host);
        let entry = Entry {
            key,
            answers: host.answers.take(),
            library: Library::new(
                unit.name.clone(),
                node.imports.clone(),
                &bound.externs,
                Some(&bound.module),
            ),
            warnings: StoredWarnings::new(&bound.diagnostics),
        };
        if !has_error(&bound.diagnostics) {
            self.cache.store(&slot, &entry);
        }
        BoundNode {
            library: entry.library,
            diagnostics: bound.diagnostics,
            included: host.included.take(),
        }
    }

    fn count(&self, name: &LibraryName, is_compiled: bool) {
        if name.is_program() {
            return;
        }
        // Held while reporting, so that the numbers appear in order.
        let mut started = self
            .libraries_started
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        *started += 1;
        if is_compiled {
            let total = self.graph.nodes.len() - usize::from(self.graph.program().is_some());
            self.reporter.compiling(name, *started, total);
        }
    }

    fn library(&self, name: &LibraryName) -> Option<&Library> {
        match self.graph.nodes.get_index_of(name) {
            Some(index) => Some(&self.results[index].get()?.library),
            None => self.world.importable(name),
        }
    }

    fn source(&self, library: &LibraryName, name: &str) -> Option<Arc<Source>> {
        let (index, _, node) = self.graph.nodes.get_full(library)?;
        let file = &node.files[0];
        let included_by_body = &self.results[index].get()?.included;
        let mut sources = [&file.source]
            .into_iter()
            .chain(&file.included)
            .chain(included_by_body);
        sources.find(|source| **source.name() == *name).cloned()
    }
}
