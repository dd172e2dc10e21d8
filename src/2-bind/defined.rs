//! What a unit defines, kept for the tools that describe definitions.

use std::sync::Arc;

use clr::foreign::Definition;
use ir::{LibraryName, Name};
use parse::Syntax;

/// Identifies a top-level variable or macro, under whatever name it is imported or exported.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Home {
    pub library: LibraryName,
    /// Unique in the library.
    pub name: Name,
}

/// One name that a definition binds.
#[derive(Clone)]
pub struct Defined {
    /// The identifier, which is a part of `form`.
    pub name: Syntax,
    /// A `define`, `define-values`, `define-record-type` or `define-syntax`. A macro may have made it.
    pub form: Syntax,
    /// A definition in a body has none.
    pub home: Option<Home>,
}

/// One `define-clr-class`.
#[derive(Clone)]
pub struct DefinedClass {
    pub definition: Arc<Definition>,
    pub form: Syntax,
    /// The parts of `form` that name the first fields and methods of its [`ir::Class`].
    pub fields: Vec<Syntax>,
    pub methods: Vec<Syntax>,
    /// What its name means.
    pub home: Home,
    /// What `Name.member` means for each member, and the part of `form` that names it or else the class.
    pub members: Vec<(Home, Syntax)>,
}
