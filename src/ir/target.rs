//! What is being made of the modules, and what it may refer to.

use base::Packed;

use super::{AssemblyName, LibraryName, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OutputKind {
    Program {
        /// Whether the value of the last form is the exit code.
        exit_with_value: bool,
    },
    Library,
    /// The standard libraries, whose macros assign no globals and which C# doesn't call.
    Standard,
    /// One form for `eval`, as the one procedure of an assembly that can be unloaded.
    Evaluated,
}

impl OutputKind {
    pub fn is_program(self) -> bool {
        matches!(self, OutputKind::Program { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    O0,
    O1,
    O2,
}

/// A library that lives in another assembly.
pub struct External<'a> {
    pub library: LibraryName,
    pub assembly: AssemblyName,
    /// A standard library's bound code, from which the optimizer may copy procedures.
    /// Such a library starts on first use; any other starts where it is imported.
    pub standard: Option<&'a Packed<Module>>,
}
