//! From bound modules to the bytes of an assembly: link, optimize, lower, emit.

use std::fmt;

use serde::Deserialize;

use crate::ir::{LibraryName, Module, Name, Program};
use crate::link::{self, Adoption};
use crate::lower::{self, ClosureStyle};
use crate::{emit, optimize, prepack};

/// Compiles the modules of `request` into one assembly. Equal requests give equal bytes.
pub fn compile(request: Request<'_>, observer: &mut dyn Observer) -> Result<Output, Error> {
    let Request {
        assembly,
        kind,
        level,
        modules,
        mut externals,
        attachments,
        symbols,
        prepack,
        hidden_arity,
        is_only_scheme,
    } = request;
    let is_debuggable = level == Level::O0 && symbols.as_ref().is_some_and(|it| it.is_debug);
    let is_program = matches!(kind, OutputKind::Program { .. });
    let interfaces = if kind == OutputKind::Library {
        emit::interfaces(&modules)
    } else {
        Vec::new()
    };

    let adoption = if is_program && level > Level::O0 {
        Adoption::Calls
    } else {
        Adoption::Nothing
    };
    let (mut program, notes) = match &prepack {
        Some(prepack) => prepack::link(modules, &mut externals, kind, adoption, prepack)?,
        None => (link::link(modules, &externals, kind, adoption), Vec::new()),
    };
    program.keeps_variables = is_debuggable;
    program.is_only_scheme = is_only_scheme;
    let linking = if prepack.is_some() {
        "link and prepack"
    } else {
        "link"
    };
    finish_tree_pass(linking, &program, observer)?;
    observer.prepacked(notes);
    for (name, pass) in optimize::tree_passes(level) {
        pass(&mut program);
        finish_tree_pass(name, &program, observer)?;
    }
    observer.stage_reached(Stage::Optimized, &program);

    let style = if level == Level::O0 {
        ClosureStyle::Environments
    } else {
        ClosureStyle::Flat
    };
    let mut code = lower::lower(program, style, !is_program);
    observer.pass_finished("lower");
    for (name, pass) in optimize::code_passes(level) {
        pass(&mut code);
        observer.pass_finished(name);
    }
    lower::make_resumable(&mut code, !is_program, !is_debuggable);
    observer.pass_finished("frames");
    observer.stage_reached(Stage::Lowered, &code);

    let mut image = emit::emit(
        &code,
        emit::Target {
            assembly: &assembly,
            kind,
            externals: &externals,
            interfaces: &interfaces,
            attachments,
            hidden_arity,
        },
    )?;
    if is_debuggable {
        image.mark_debuggable();
    }
    observer.pass_finished("emit");
    observer.stage_reached(Stage::Il, &image);
    let output = image.write(symbols.as_ref()).map_err(Error::Internal)?;
    observer.pass_finished("write");
    Ok(output)
}

fn finish_tree_pass(
    pass: &'static str,
    program: &Program,
    observer: &mut dyn Observer,
) -> Result<(), Error> {
    if cfg!(debug_assertions) {
        program
            .validate()
            .map_err(|fault| Error::Internal(format!("after {pass}, {fault}")))?;
    }
    observer.pass_finished(pass);
    Ok(())
}

pub struct Request<'a> {
    pub assembly: AssemblyName,
    pub kind: OutputKind,
    pub level: Level,
    /// The libraries to link in, each after those that it imports, and then the program.
    pub modules: Vec<Module>,
    /// Every library of another assembly that the modules reach, directly or not.
    pub externals: Vec<External<'a>>,
    pub attachments: Attachments,
    /// `None` if no debug symbols are wanted.
    pub symbols: Option<Symbols>,
    pub prepack: Option<prepack::Request>,
    /// Errors don't mention the clauses with this many parameters, which aren't the source's.
    pub hidden_arity: Option<usize>,
    /// As in [`Program`].
    pub is_only_scheme: bool,
}

/// What an assembly holds besides its code.
#[derive(Clone, Default)]
pub struct Attachments {
    /// Manifest resources, by name.
    pub resources: Vec<(String, Vec<u8>)>,
    pub attributes: Vec<Attribute>,
}

/// A use of an attribute whose class is in `System.Runtime`.
#[derive(Clone, Debug, Hash, Deserialize)]
pub struct Attribute {
    pub namespace: String,
    pub name: String,
    pub arguments: Vec<AttributeArgument>,
}

#[derive(Clone, Debug, Hash, Deserialize)]
#[serde(untagged)]
pub enum AttributeArgument {
    Boolean(bool),
    Text(String),
}

pub struct Symbols {
    /// That of the PDB, which goes beside the assembly.
    pub file_name: String,
    /// A file that is left out is known by its name, and has no checksum.
    pub sources: Vec<SourceFile>,
    /// Whether code that isn't optimized keeps every variable and line, whatever that costs.
    pub is_debug: bool,
}

pub struct SourceFile {
    /// As in [`crate::ir::Site::file`].
    pub name: Name,
    /// What a debugger is told.
    pub path: String,
    pub sha_256: [u8; 32],
}

pub struct Output {
    pub image: Vec<u8>,
    pub pdb: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AssemblyName {
    pub name: String,
    pub version: [u16; 4],
}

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
    pub standard: Option<&'a Module>,
}

/// Sees the passes go by, for `--emit` and `--timings`.
pub trait Observer {
    /// Called as each pass ends.
    fn pass_finished(&mut self, _pass: &'static str) {}

    /// Hands over the report of `--prepack`.
    fn prepacked(&mut self, _notes: Vec<prepack::Note>) {}

    /// Offers the listing of a stage, which costs nothing unless it is formatted.
    fn stage_reached(&mut self, _stage: Stage, _listing: &dyn fmt::Display) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Optimized,
    Lowered,
    Il,
}

#[derive(Debug)]
pub enum Error {
    /// The program is past a limit of the assembly format.
    TooLarge(String),
    /// A check on the compiler's own output failed.
    Internal(String),
    /// The process that evaluates forms during the build couldn't run.
    Prepack(String),
}
