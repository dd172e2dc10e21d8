//! The library that unpacks the heap, and owns the globals that prepacking adds.

use ir::{Exposure, Global, GlobalId, LibraryName, Program, Storage};

pub fn library() -> LibraryName {
    LibraryName::new(["feersum", "prepacked"])
}

pub fn new_global(program: &mut Program, name: String) -> GlobalId {
    program.storage.push(Storage::Constant);
    let global = Global::new(library(), name.into(), Exposure::Private);
    program.module.globals.push(global)
}
