//! The .NET types of the framework and of a build's references, as libraries.

use std::sync::Arc;

use bind::{Externs, ForeignMember};
use clr::foreign::{Catalog, ForeignType, Heritage};
use elsa::sync::FrozenMap;
use ir::LibraryName;

use super::framework::FRAMEWORK;
use crate::library::Library;

const WITHHELD: &str = "the host has not granted the permission Clr";

pub struct ClrLibraries {
    catalog: Catalog,
    /// For an engine that lacks the permission. Set it before anything is asked.
    pub are_withheld: bool,
    /// Each that has been asked for, or why it doesn't exist.
    known: FrozenMap<LibraryName, Box<Found>>,
}

type Found = Result<(ForeignType, Library), String>;

impl Default for ClrLibraries {
    fn default() -> Self {
        ClrLibraries {
            catalog: Catalog::new(&FRAMEWORK),
            are_withheld: false,
            known: FrozenMap::default(),
        }
    }
}

impl ClrLibraries {
    pub(super) fn add_reference(&mut self, name: &str, image: Vec<u8>) {
        self.catalog.add_reference(name, image);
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
        let member = self.catalog.member(imported, name);
        let member =
            member.ok_or_else(|| format!("{library} no longer has the member `{name}`"))?;
        Ok(Arc::new((imported.clone(), member)))
    }

    pub fn named(&self, name: &str, arguments: Vec<ForeignType>) -> Result<ForeignType, String> {
        match self.are_withheld {
            true => Err(format!("cannot use {name}: {WITHHELD}")),
            false => self.catalog.named(name, arguments),
        }
    }

    pub fn heritage(&self, owner: &ForeignType) -> Option<Arc<Heritage>> {
        (!self.are_withheld).then(|| self.catalog.heritage(owner).into())
    }

    fn find(&self, name: &LibraryName) -> &Found {
        let describe = |imported| {
            let members = self.catalog.exports_of(&imported);
            let externs = Externs::of_variables(members.iter().map(|it| (it, name, it)));
            (
                imported,
                Library::new(name.clone(), Vec::new(), &externs, None),
            )
        };
        self.known.get(name).unwrap_or_else(|| {
            let found = match self.are_withheld {
                true => Err(format!("cannot import {name}: {WITHHELD}")),
                false => self.catalog.type_of(name).map(describe),
            };
            self.known.insert(name.clone(), Box::new(found))
        })
    }
}
