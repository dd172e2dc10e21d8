//! The libraries and the program that have sources, and how they import each other.

use std::sync::Arc;

use base::source::Source;
use base::{Digest, digest_of};
use bind::Heading;
use indexmap::IndexMap;
use ir::LibraryName;

use super::answers::Answers;

/// Until it is bound, its files are `ScannedFile`s, which may hold syntax trees. Afterwards they are
/// plain [`File`]s, so that no tree takes up memory while the back end runs.
pub struct Graph<F = File> {
    /// The files named on the command line.
    pub(crate) named_sources: Vec<Arc<Source>>,
    /// Each comes after those that it imports.
    pub nodes: IndexMap<LibraryName, Node<F>>,
}

/// A library or program that has a source.
pub struct Node<F = File> {
    pub(crate) heading: Heading,
    /// A library has one. A program has each named file that holds a part of it.
    pub(crate) files: Vec<Arc<F>>,
    /// Without any that are missing or that close a cycle.
    pub(super) imports: Vec<LibraryName>,
}

/// All that the declarations in a file were read from.
pub struct File {
    pub source: Arc<Source>,
    pub(super) source_digest: Digest,
    /// What its declarations include. An `include` in a body is read later, by the binder.
    pub(super) included: Vec<Arc<Source>>,
    pub answers: Answers,
}

impl<F> Graph<F> {
    pub(crate) fn program(&self) -> Option<&Node<F>> {
        self.nodes.get(&LibraryName::default())
    }

    /// Groups the indexes of the nodes so that each imports only from earlier groups.
    pub(super) fn waves(&self) -> Vec<Vec<usize>> {
        let (mut waves, mut wave_of) = (Vec::new(), Vec::new());
        for (index, node) in self.nodes.values().enumerate() {
            let imports = node
                .imports
                .iter()
                .filter_map(|name| self.nodes.get_index_of(name));
            let wave = imports.map(|import| wave_of[import] + 1).max().unwrap_or(0);
            wave_of.push(wave);
            waves.resize(waves.len().max(wave + 1), Vec::new());
            waves[wave].push(index);
        }
        waves
    }

    pub(super) fn map_files<G>(self, convert: impl Fn(&F) -> Arc<G>) -> Graph<G> {
        let convert_node = |node: Node<F>| Node {
            heading: node.heading,
            files: node.files.iter().map(|file| convert(file)).collect(),
            imports: node.imports,
        };
        let nodes = self.nodes.into_iter();
        Graph {
            named_sources: self.named_sources,
            nodes: nodes
                .map(|(name, node)| (name, convert_node(node)))
                .collect(),
        }
    }
}

impl File {
    pub(super) fn digest(&self) -> Digest {
        digest_of(&(self.source_digest, &self.answers))
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        [&self.source].into_iter().chain(&self.included)
    }
}

pub fn source_digest(source: &Source) -> Digest {
    digest_of(&(
        source.path(),
        source.name(),
        source.text(),
        source.defect().is_some(),
    ))
}
