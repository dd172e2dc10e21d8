//! Compiles a large assembly in units, in parallel, and only those that the cache lacks.
//!
//! [`link::units`] explains how the program is divided.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::OnceLock;

use assemble::Output;
use base::{Digest, Packed, digest_of};
use emit::object::Object;
use emit::{Error, Exports};
use ir::{Anchors, LibraryName, Module, RecordHome, RecordId};
use link::records::{Classes, Definitions, choose_classes, use_classes};
use link::units::{CompilationUnit, Division, Forms, Outline, Planning};
use lower::Code;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::observer::Observer;
use crate::pipeline::Pipeline;
use crate::request::Request;
use crate::whole;

/// The most code that is optimized as a whole, in expressions that do work. It is 4,000 to
/// 8,000 lines.
pub const LARGEST_UNIT: usize = 20_000;

/// No expression is packed in fewer bytes, so a program's bytes can show that it is small.
const LEAST_BYTES: usize = 4;

/// Keeps values between builds. It may lose any of them.
pub trait Cache: Sync {
    fn load<T: DeserializeOwned>(&self, slot: &str) -> Option<T>;

    /// Replaces what the slot held.
    fn store<T: Serialize>(&self, slot: &str, value: &T);
}

/// A library or a program, as the binder left it.
#[derive(Clone, Copy)]
pub struct Bound<'a> {
    pub name: &'a LibraryName,
    pub module: &'a Packed<Module>,
}

/// As [`whole::compile`], but in several units if there is more code than `largest_unit`. What the
/// cache holds never changes the bytes.
pub fn compile_in_units(
    libraries: &[Bound<'_>],
    request: &Request<'_>,
    largest_unit: usize,
    cache: &impl Cache,
    observer: &dyn Observer,
) -> Result<Output, Error> {
    let mut build = Build {
        libraries,
        classes: libraries.iter().map(|_| Classes::default()).collect(),
        forms: libraries.iter().map(|_| OnceLock::new()).collect(),
        pipeline: Pipeline { request, observer },
        cache,
    };
    let Some((plan, anchors)) = build.plan(largest_unit) else {
        let modules = libraries.par_iter().map(|it| it.module.unpack());
        let modules = observer.pass("load modules", || modules.collect());
        return whole::compile(modules, request, observer);
    };
    let objects = build.compile(&plan)?;
    let shown = (0..libraries.len()).filter(|&it| request.options.shows(libraries[it].name));
    let read = |it| build.for_library("exports", it, |module| Exports::of(&module));
    let exports: Vec<_> = match Vec::from_iter(shown) {
        none if none.is_empty() => Vec::new(),
        shown => observer.pass("exports", || shown.into_par_iter().map(read).collect()),
    };
    // Assembling needs none of the forms, and much memory of its own.
    drop(build.forms);
    build.pipeline.assemble(objects, &exports, &anchors)
}

struct Build<'a, C> {
    libraries: &'a [Bound<'a>],
    /// Those of each library's record types, once planning has chosen them.
    classes: Vec<Classes>,
    /// Those of each library that has had to be taken apart.
    forms: Vec<OnceLock<Forms>>,
    pipeline: Pipeline<'a>,
    cache: &'a C,
}

/// What a library shows on its own.
#[derive(Serialize, Deserialize)]
enum FirstLook {
    Outline(Outline),
    /// It can't be outlined until it is known which of these get classes.
    RecordTypes(Definitions),
}

/// What the cache has for a unit.
enum Lookup<T> {
    Found(T),
    Missing { slot: String, key: Digest },
}

impl<C: Cache> Build<'_, C> {
    fn plan(&mut self, largest_unit: usize) -> Option<(Division, Anchors)> {
        let Pipeline { request, observer } = self.pipeline;
        let bytes: usize = self.libraries.iter().map(|it| it.module.size()).sum();
        if bytes / LEAST_BYTES <= largest_unit {
            return None;
        }
        let outlines = observer.pass("outline", || self.outlines());
        let planning = Planning {
            kind: request.options.kind,
            level: request.options.level,
            externals: &request.externals,
            largest_unit,
        };
        observer.pass("plan units", || {
            let plan = link::units::plan(&outlines, planning)?;
            Some((
                plan,
                outlines.into_iter().flat_map(|it| it.anchors).collect(),
            ))
        })
    }

    fn outlines(&mut self) -> Vec<Outline> {
        let look = |index| {
            self.for_library("outline", index, |module| match Definitions::of(&module) {
                none if none.is_empty() => FirstLook::Outline(self.outline(index, module)),
                definitions => FirstLook::RecordTypes(definitions),
            })
        };
        let looks: Vec<_> = (0..self.libraries.len())
            .into_par_iter()
            .map(look)
            .collect();
        let none = Definitions::default();
        let definitions = looks.iter().map(|look| match look {
            FirstLook::Outline(_) => &none,
            FirstLook::RecordTypes(definitions) => definitions,
        });
        self.classes = choose_classes(definitions, self.pipeline.request.options.kind);
        let finish = |(index, look)| match look {
            FirstLook::Outline(outline) => outline,
            FirstLook::RecordTypes(_) => {
                self.for_library("outline with classes", index, |it| self.outline(index, it))
            }
        };
        looks.into_par_iter().enumerate().map(finish).collect()
    }

    fn outline(&self, index: usize, module: Module) -> Outline {
        let (outline, forms) = link::units::outline(module);
        self.forms[index].get_or_init(|| forms);
        outline
    }

    fn module(&self, index: usize) -> Module {
        let mut module = self.libraries[index].module.unpack();
        use_classes(&mut module, &self.classes[index]);
        module
    }

    /// Gives what `work` makes of a library's module. `product` names the kind of result.
    fn for_library<T: Serialize + DeserializeOwned>(
        &self,
        product: &str,
        index: usize,
        work: impl FnOnce(Module) -> T,
    ) -> T {
        let library = &self.libraries[index];
        let slot = self.slot(&(product, library.name));
        let key = digest_of(&(library.module.digest(), &self.classes[index]));
        self.load(&slot, key).unwrap_or_else(|| {
            let made = work(self.module(index));
            self.cache.store(&slot, &(key, &made));
            made
        })
    }

    fn compile(&self, plan: &Division) -> Result<Vec<Object>, Error> {
        let flonum_fields = self.flonum_fields(plan)?;
        let fields_of = |unit: &CompilationUnit| -> Vec<_> {
            let fields = flonum_fields.iter();
            fields
                .filter(|(record, _)| unit.records.contains(record))
                .collect()
        };
        let units: Vec<_> = plan.units.iter().collect();
        let inputs = |unit: &CompilationUnit| (plan.has_flonums, fields_of(unit));
        self.for_each_unit("object", &units, inputs, self.pipeline, |unit, mut code| {
            for (home, field) in fields_of(unit) {
                let record = code
                    .module
                    .records
                    .position(|it| it.home.as_ref() == Some(home));
                code.flonum_fields
                    .extend(record.map(|record| (record, *field)));
            }
            let specialise = |code: &mut Code| specialise::specialise_unit(code, plan.has_flonums);
            self.pipeline.specialise_and_emit(code, specialise)
        })
    }

    /// The fields that hold a flonum without a box. Every unit must agree on them, so each that
    /// uses records first says what it would store there.
    fn flonum_fields(&self, plan: &Division) -> Result<Vec<(RecordHome, u32)>, Error> {
        let units = plan
            .units
            .iter()
            .filter(|it| plan.has_flonums && !it.records.is_empty());
        let unobserved = Pipeline {
            observer: &(),
            ..self.pipeline
        };
        let survey = |_: &CompilationUnit, code: Code| {
            let stores = specialise::field_stores(&code).into_iter();
            let home = |record: RecordId| code.module.records[record].home.clone();
            let named =
                stores.filter_map(|((record, field), types)| Some(((home(record)?, field), types)));
            Ok(named.collect::<Vec<_>>())
        };
        let surveys = self.pipeline.observer.pass("survey fields", || {
            self.for_each_unit(
                "stores",
                &units.collect::<Vec<_>>(),
                |_| (),
                unobserved,
                survey,
            )
        })?;
        Ok(specialise::flonum_fields(surveys.into_iter().flatten()))
    }

    /// Gives what `work` makes of each unit's lowered code. `inputs` gives whatever else `work`
    /// depends on, and `product` names the kind of result.
    fn for_each_unit<T: Serialize + DeserializeOwned + Send, I: Hash>(
        &self,
        product: &str,
        units: &[&CompilationUnit],
        inputs: impl Fn(&CompilationUnit) -> I + Sync,
        pipeline: Pipeline<'_>,
        work: impl Fn(&CompilationUnit, Code) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let Pipeline { request, observer } = pipeline;
        let is_listing = observer.wanted_listing().is_some();
        // Which assembly has a standard library is fixed, like all else about the compiler.
        let compiled = request.externals.iter().filter(|it| it.standard.is_none());
        let compiled: Vec<_> = compiled.map(|it| (&it.library, &it.assembly)).collect();
        let settings = digest_of(&(request.options, compiled));
        let look_up = |&unit: &&CompilationUnit| {
            let slot = self.slot(&(product, &unit.library, unit.part));
            let key = digest_of(&(settings, unit, inputs(unit)));
            let found = (!is_listing).then(|| self.load(&slot, key)).flatten();
            found.map_or(Lookup::Missing { slot, key }, Lookup::Found)
        };
        let found: Vec<Lookup<T>> =
            observer.pass("load units", || units.par_iter().map(look_up).collect());
        let missing = units
            .iter()
            .zip(&found)
            .filter(|(_, it)| matches!(it, Lookup::Missing { .. }));
        observer.pass("outline", || {
            self.take_apart(missing.flat_map(|(unit, _)| unit.sources()))
        });

        let finish = |(unit, found): (&&CompilationUnit, Lookup<T>)| match found {
            Lookup::Found(made) => Ok(made),
            Lookup::Missing { slot, key } => {
                let forms_of =
                    |index: usize| self.forms[index].get().expect("it has been taken apart");
                let link = || unit.link(forms_of, &request.externals, request.options.adoption());
                let made = work(
                    unit,
                    pipeline.optimize_and_lower(observer.pass("link", link))?,
                )?;
                observer.pass("save units", || self.cache.store(&slot, &(key, &made)));
                Ok(made)
            }
        };
        if is_listing {
            return units.iter().zip(found).map(finish).collect();
        }
        // All are finished, so that the error doesn't depend on which thread got to one first.
        let all = units.par_iter().zip(found).with_max_len(1).map(finish);
        all.collect::<Vec<_>>().into_iter().collect()
    }

    fn take_apart(&self, libraries: impl Iterator<Item = usize>) {
        let libraries: BTreeSet<_> = libraries
            .filter(|&it| self.forms[it].get().is_none())
            .collect();
        (libraries.into_par_iter()).for_each(|index| _ = self.outline(index, self.module(index)));
    }

    /// A slot holds the latest result for its subject, so edits don't make the cache grow.
    fn slot(&self, subject: &impl Hash) -> String {
        digest_of(&(&self.pipeline.request.assembly.name, subject)).to_string()
    }

    fn load<T: DeserializeOwned>(&self, slot: &str, key: Digest) -> Option<T> {
        let (stored, value): (Digest, T) = self.cache.load(slot)?;
        (stored == key).then_some(value)
    }
}
