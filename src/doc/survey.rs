//! Binds libraries afresh, since a build's cache keeps no definitions to describe.

use base::diagnostic::Fallible;
use bind::{Bound, Unit};
use ir::LibraryName;
use make::{BoundUnit, Discovered, Disk, Options, References, Standard, Store, World};

pub struct Surveyed {
    pub unit: Unit,
    pub bound: Bound,
    result: BoundUnit,
}

/// The units in the files of `options` and all with a source that they import, each after its imports.
pub fn survey(options: &Options) -> Fallible<Vec<Surveyed>> {
    let (disk, standard) = (Disk::default(), Standard::load()?);
    let references = References::load(&options.references, &disk)?;
    let mut world = World::new(&disk, &standard, &references, options);
    let discovered = Discovered::from_paths(&options.files, &mut world, &Surveyor)?;
    let bindings = make::bind_all(discovered, &world, &Surveyor, &());
    Ok(bindings.without_errors()?.units)
}

/// The wanted standard libraries and all with a source that they import, each after its imports.
pub fn survey_standard(is_wanted: impl Fn(&LibraryName) -> bool) -> Fallible<Vec<Surveyed>> {
    make::bind_standard_sources(is_wanted, &Surveyor)
}

/// Hands over all of each unit, and remembers none.
struct Surveyor;

impl Store for Surveyor {
    type Kept = Surveyed;

    fn bound_unit(kept: &Surveyed) -> &BoundUnit {
        &kept.result
    }

    fn keep_unit(&self, result: BoundUnit, unit: Unit, bound: Bound) -> Surveyed {
        Surveyed {
            unit,
            bound,
            result,
        }
    }
}
