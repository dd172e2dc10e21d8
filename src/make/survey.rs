//! Binds libraries for a tool that needs more of them than the cache keeps.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use bind::{Bound, Externs, Unit};
use ir::LibraryName;

use super::files::Files;
use super::graph::Graph;
use super::host::{RecordingHost, World};
use super::references::References;
use super::standard::{self, Standard};
use super::{Fallible, Options, has_error};

pub struct Surveyed {
    pub unit: Unit,
    pub bound: Bound,
}

/// The units in the files of `options` and all with a source that they import, each after its imports.
pub fn survey(options: &Options) -> Fallible<Vec<Surveyed>> {
    let (files, standard) = (Files::on_disk(), Standard::load()?);
    let references = References::load(&options.references, &files)?;
    let mut world = World::new(&files, &standard, &references, options);
    let mut diagnostics = Vec::new();
    let graph = Graph::discover(&options.files, &mut world, &mut diagnostics)?;
    let units = bind_afresh(&graph, &world, &mut diagnostics);
    if has_error(&diagnostics) {
        return Err(diagnostics);
    }
    Ok(units)
}

/// The wanted standard libraries and all with a source that they import, each after its imports.
pub fn survey_standard(is_wanted: impl Fn(&LibraryName) -> bool) -> Fallible<Vec<Surveyed>> {
    let is_root =
        |path: &str| is_wanted(&LibraryName::new(path.trim_end_matches(".sld").split('/')));
    Ok(standard::with_sources(is_root, bind_afresh)?.1)
}

fn bind_afresh(graph: &Graph, world: &World, diagnostics: &mut Vec<Diagnostic>) -> Vec<Surveyed> {
    let mut externs: BTreeMap<LibraryName, Arc<Externs>> = BTreeMap::new();
    let mut units = Vec::new();
    for (name, node) in &graph.nodes {
        let compiled = (node.imports.iter()).filter_map(|import| world.importable(import));
        externs.extend(compiled.map(|it| (it.name.clone(), it.externs.shared().clone())));
        let host = RecordingHost::new(world, &|_, _| None);
        let mut bound = bind::bind(&node.unit, &externs, &host);
        diagnostics.append(&mut bound.diagnostics);
        externs.insert(name.clone(), Arc::new(bound.externs.clone()));
        let unit = node.unit.clone();
        units.push(Surveyed { unit, bound });
    }
    units
}
