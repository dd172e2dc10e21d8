//! What `feersum check` does for one file or project, with the units kept in memory.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use base::Digest;
use base::diagnostic::Diagnostic;
use base::source::Source;
use bind::{Bound, Unit};
use ir::LibraryName;
use make::{BoundUnit, Discovered, Node, References, ScannedFile, Store, World, ask_again};

use super::texts::Texts;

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
    pub result: BoundUnit,
}

impl Check {
    pub(super) fn run(files: &[PathBuf], world: &mut World, memory: &Memory) -> Check {
        let mut check = Check::default();
        match Discovered::from_paths(files, world, memory) {
            Ok(mut discovered) => {
                check.diagnostics = mem::take(&mut discovered.diagnostics);
                let units = make::bind_all(discovered, world, memory, &()).units;
                check.units = units
                    .into_iter()
                    .map(|it| (it.unit.name.clone(), it))
                    .collect();
            }
            Err(errors) => check.diagnostics = errors,
        }
        check
    }
}

/// The store of the language server.
pub struct Memory {
    /// Each text holds its own scan, which goes when the text changes.
    texts: Arc<Texts>,
    /// Units that were bound earlier, by their keys.
    units: HashMap<Digest, Arc<CheckedUnit>>,
}

impl Memory {
    pub fn new(texts: &Arc<Texts>) -> Memory {
        Memory {
            texts: texts.clone(),
            units: HashMap::new(),
        }
    }

    pub fn remember(&mut self, check: &Check) {
        let units = check.units.values();
        self.units
            .extend(units.map(|unit| (unit.result.key, unit.clone())));
    }
}

impl Store for Memory {
    type Kept = Arc<CheckedUnit>;

    fn bound_unit(kept: &Self::Kept) -> &BoundUnit {
        &kept.result
    }

    fn keep_unit(&self, result: BoundUnit, unit: Unit, bound: Bound) -> Self::Kept {
        Arc::new(CheckedUnit {
            unit,
            bound,
            result,
        })
    }

    fn find_unit(&self, _: &Node<ScannedFile>, key: Digest, world: &World) -> Option<Self::Kept> {
        let unit = self.units.get(&key)?;
        ask_again(&unit.result.answers, world).map(|_| unit.clone())
    }

    fn keep_file(&self, file: &Arc<ScannedFile>, _: &World) {
        self.texts.keep_scan(file);
    }

    fn find_file(&self, source: &Arc<Source>, world: &World) -> Option<Arc<ScannedFile>> {
        let scanned = self.texts.scan_of(source)?;
        ask_again(&scanned.file.answers, world).map(|_| scanned)
    }
}
