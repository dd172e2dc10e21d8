//! What the back end is asked to make.

use assemble::{Attachments, Symbols};
use ir::{AssemblyName, External, Level, LibraryName, OutputKind};
use link::Adoption;

pub struct Request<'a> {
    pub assembly: AssemblyName,
    pub options: Options,
    /// Every library of another assembly that the modules reach, directly or not.
    pub externals: Vec<External<'a>>,
    pub attachments: Attachments,
    /// `None` if no debug symbols are wanted.
    pub symbols: Option<Symbols>,
    /// Whether a reference assembly is wanted too.
    pub wants_reference: bool,
}

/// The choices that affect what code is made.
#[derive(Clone, Copy, Hash)]
pub struct Options {
    pub kind: OutputKind,
    pub level: Level,
    /// Whether code that isn't optimized keeps every variable and line, whatever that costs.
    pub is_debug: bool,
    /// As in [`ir::Program`].
    pub is_only_scheme: bool,
    pub is_rehearsal: bool,
    /// As in [`lower::Code`].
    pub is_called_by_host: bool,
    /// Whether it is a program that can start fibers.
    pub has_fibers: bool,
    /// As in [`emit::TargetAssembly`].
    pub hidden_arity: Option<usize>,
    /// Whether it is evaluated code that several sandboxes may run.
    pub is_shared: bool,
}

impl Options {
    /// Whether .NET code may see what this library exports: all of it in a library assembly, and its records in a program.
    pub fn shows(&self, library: &LibraryName) -> bool {
        match self.kind {
            OutputKind::Library => !library.is_internal(),
            OutputKind::Program { .. } => !self.is_only_scheme && !library.is_standard(),
            OutputKind::Standard | OutputKind::Evaluated => false,
        }
    }

    pub fn optimized(kind: OutputKind) -> Options {
        Options {
            kind,
            level: Level::O2,
            is_debug: false,
            is_only_scheme: false,
            is_rehearsal: false,
            is_called_by_host: false,
            has_fibers: false,
            hidden_arity: None,
            is_shared: false,
        }
    }

    /// For evaluated code whose entry any sandbox may call, any number of times. Each call has its own
    /// literals, and its procedures know their sandbox.
    ///
    /// The module must declare no named .NET class, since that keeps its procedures in a static field.
    pub fn shared() -> Options {
        Options {
            is_shared: true,
            is_called_by_host: true,
            ..Options::optimized(OutputKind::Evaluated)
        }
    }

    pub fn adoption(self) -> Adoption {
        if self.kind.is_program() && self.level > Level::O0 {
            Adoption::Calls
        } else {
            Adoption::Nothing
        }
    }

    /// As in [`emit::TargetAssembly`].
    pub(crate) fn is_interruptible(self) -> bool {
        self.has_fibers || !self.kind.is_program()
    }

    pub(crate) fn is_debuggable(self) -> bool {
        self.level == Level::O0 && self.is_debug
    }
}

impl<'a> Request<'a> {
    /// For an assembly with nothing but code.
    pub fn new(assembly: AssemblyName, options: Options, externals: Vec<External<'a>>) -> Self {
        Request {
            assembly,
            options,
            externals,
            attachments: Attachments::default(),
            symbols: None,
            wants_reference: false,
        }
    }

    pub(crate) fn target(&self) -> emit::TargetAssembly<'_> {
        emit::TargetAssembly {
            kind: self.options.kind,
            is_interruptible: self.options.is_interruptible(),
            externals: &self.externals,
            hidden_arity: self.options.hidden_arity,
        }
    }
}
