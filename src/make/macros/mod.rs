//! Runs procedural macros for the binder.
//!
//! The binder names a snippet, which is the code of one transformer. `binding/supply.rs` compiles it, and
//! every library that it reaches, each to an assembly of its own. Those go to the runtime with the
//! binder's next message. In a build the runtime is one helper process, which `helper.rs` starts when
//! the first transformer is needed. For `eval` it is the program that is waiting for the compiler.
//!
//! Each unit has a *session* in the runtime, with its own instance of each library and its own
//! state of the standard ones. So a transformer's state never passes from one unit to another, and a unit is bound the same
//! whichever others came from the cache.

mod confinement;
mod helper;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use base::Digest;
use base::diagnostic::Fallible;
use ir::Module;

use crate::cache::Cache;
pub use confinement::{Confinement, note_built};
pub use helper::{Helper, Turn};

/// What the units of one run of the front end share.
pub struct Macros<'a> {
    pub(crate) runner: Runner<'a>,
    /// Keeps the assemblies between builds.
    pub(crate) cache: Cache,
    /// The assemblies of this run, by a hash of what each was compiled from.
    pub(crate) images: Mutex<HashMap<Digest, Arc<Vec<u8>>>>,
}

pub(crate) enum Runner<'a> {
    Helper(Box<Helper>),
    Program(&'a dyn RunningProgram),
}

/// The program for which forms are being evaluated. It has the standard and the referenced libraries.
pub trait RunningProgram: Sync {
    /// Sends a message, and waits for the report.
    fn exchange(&self, message: &[u8]) -> Vec<u8>;

    /// A reply that has the code of a form.
    fn compile(&self, form: Module) -> Fallible<Vec<u8>>;
}

impl<'a> Macros<'a> {
    pub fn in_helper(confinement: Option<Confinement>) -> Self {
        Macros::new(Runner::Helper(Helper::new(confinement).into()))
    }

    pub fn in_program(program: &'a dyn RunningProgram) -> Self {
        Macros::new(Runner::Program(program))
    }

    fn new(runner: Runner<'a>) -> Self {
        Macros {
            runner,
            cache: Cache::disabled(),
            images: Mutex::default(),
        }
    }

    /// Whether several units may be bound at once. A program answers one request at a time.
    pub(crate) fn allow_parallel_units(&self) -> bool {
        matches!(self.runner, Runner::Helper(_))
    }

    pub(crate) fn finish(&self) {
        if let Runner::Helper(helper) = &self.runner {
            helper.stop();
        }
    }
}
