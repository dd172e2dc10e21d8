//! Compiles one library for a program that is already running.

use backend::Output;
use base::diagnostic::Fallible;
use ir::{AssemblyName, Level, OutputKind};

use crate::binding::graph::{Graph, Node};
use crate::binding::world::World;
use crate::cache::Cache;
use crate::library::Library;
use crate::linking;
use crate::reporter::Stopwatch;
use crate::target::Target;

/// Makes an assembly of the library alone. All that it imports must be compiled already.
pub fn compile_live_library(
    assembly: &str,
    node: Node,
    library: Library,
    world: &World,
) -> Fallible<Output> {
    let target = Target {
        reference_assembly: None,
        file_name: String::new(),
        assembly: AssemblyName {
            name: assembly.into(),
            version: [0; 4],
        },
        kind: OutputKind::Library,
        level: Level::O2,
        is_debug: false,
        has_symbols: false,
        prepack: None,
        evaluates: false,
        is_only_scheme: false,
        has_fibers: false,
        embeds_symbols: false,
        attachments: Default::default(),
        largest_unit: backend::LARGEST_UNIT,
        cache: Cache::disabled(),
    };
    let graph = Graph {
        named_sources: Vec::new(),
        nodes: [(library.name.clone(), node)].into(),
    };
    let unobserved = &mut Stopwatch::start(&(), None);
    linking::compile(&target, &graph, &[library], world, unobserved)
}
