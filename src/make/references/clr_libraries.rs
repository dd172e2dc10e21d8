//! The .NET types of the framework and of a build's references, as libraries.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bind::{Externs, ForeignMember};
use clr::foreign::{Catalog, ForeignType, Heritage, Reference};
use elsa::sync::FrozenMap;
use ir::LibraryName;

use super::exposed::{Exposed, spelling_of};
use super::framework::FRAMEWORK;
use super::host_assemblies;
use crate::library::Library;

pub struct ClrLibraries {
    catalog: Catalog,
    /// For an engine that lacks the permission Clr, and so has only what is exposed. Set it before
    /// anything is asked.
    pub are_withheld: bool,
    exposed: Exposed,
    /// By its spelling, why a file that an exposed type needs can't be used.
    faults: BTreeMap<String, String>,
    /// Each that has been asked for, or why it doesn't exist.
    known: FrozenMap<LibraryName, Box<Found>>,
}

type Found = Result<(ForeignType, Library), String>;

impl Default for ClrLibraries {
    fn default() -> Self {
        ClrLibraries {
            catalog: Catalog::new(&FRAMEWORK),
            are_withheld: false,
            exposed: Exposed::default(),
            faults: BTreeMap::new(),
            known: FrozenMap::default(),
        }
    }
}

impl ClrLibraries {
    pub(super) fn add_reference(&mut self, reference: Reference) {
        self.catalog.add_reference(reference);
        self.known = FrozenMap::default();
    }

    /// Makes a type importable from the assemblies in `files`, with at least these members.
    pub fn expose<'a>(
        &mut self,
        spelling: &str,
        members: impl Iterator<Item = &'a str>,
        files: impl Iterator<Item = &'a Path>,
    ) {
        for file in files {
            match host_assemblies::load(file) {
                Ok(Some(reference)) => self.catalog.add_reference(reference),
                Ok(None) => {}
                Err(fault) => _ = self.faults.insert(spelling.into(), fault),
            }
        }
        self.exposed.add(spelling, members);
        self.known = FrozenMap::default();
    }

    /// Call it before anything is asked.
    pub fn withhold_web(&mut self) {
        self.catalog.withholds_web = true;
    }

    /// It has externs and no module.
    pub(crate) fn library(&self, name: &LibraryName) -> Result<&Library, &String> {
        self.find(name).as_ref().map(|(_, library)| library)
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.catalog.type_names()
    }

    pub fn member(&self, library: &LibraryName, name: &str) -> Result<ForeignMember, String> {
        let (imported, _) = self.find(library).as_ref()?;
        if !self.exports_of(imported)(name) {
            return Err(format!("the host has not exposed {imported}.{name}"));
        }
        let member = self.catalog.member(imported, name);
        let member =
            member.ok_or_else(|| format!("{library} no longer has the member `{name}`"))?;
        Ok(Arc::new((imported.clone(), member)))
    }

    pub fn named(&self, name: &str, arguments: Vec<ForeignType>) -> Result<ForeignType, String> {
        let spelling = ForeignType::spell(name, arguments.iter().map(|it| it.spelling(&[])));
        if self.are_withheld {
            self.exposed.check_written(&spelling)?;
        }
        let found = self.catalog.named(name, arguments);
        found.map_err(|reason| self.explain(&spelling, reason))
    }

    pub fn heritage(&self, owner: &ForeignType) -> Arc<Heritage> {
        let (mut heritage, is_granted) = (self.catalog.heritage(owner), self.exports_of(owner));
        (heritage.members).retain(|it| is_granted(&it.export_name()));
        heritage.into()
    }

    /// Tells which of a type's exports code may use.
    fn exports_of(&self, owner: &ForeignType) -> impl Fn(&str) -> bool + use<'_> {
        let granted = self.are_withheld.then(|| self.exposed.exports_of(owner));
        move |name| granted.as_ref().is_none_or(|has| has(name))
    }

    fn explain(&self, spelling: &str, absence: String) -> String {
        self.faults.get(spelling).cloned().unwrap_or(absence)
    }

    fn find(&self, name: &LibraryName) -> &Found {
        (self.known.get(name)).unwrap_or_else(|| {
            self.known
                .insert(name.clone(), Box::new(self.describe(name)))
        })
    }

    fn describe(&self, name: &LibraryName) -> Found {
        if self.are_withheld {
            self.exposed.check_import(name)?;
        }
        let imported = self.catalog.type_of(name);
        let imported = imported.map_err(|reason| self.explain(&spelling_of(name), reason))?;
        let (members, is_granted) = (
            self.catalog.exports_of(&imported),
            self.exports_of(&imported),
        );
        let members = members.iter().filter(|it| is_granted(it));
        let externs = Externs::of_variables(members.map(|it| (it, name, it)));
        Ok((
            imported,
            Library::new(name.clone(), Vec::new(), &externs, None),
        ))
    }
}
