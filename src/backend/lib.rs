//! From bound modules to the bytes of an assembly: link, optimize, lower, emit.

use std::fmt;

pub use emit::{Attachments, Attribute, AttributeArgument, Error, Output, SourceFile, Symbols};
pub use ir::{AssemblyName, External, Level, OutputKind};
use optimize::Pass;

use ir::{Module, Program};
use link::Adoption;
use lower::{ClosureStyle, Code};

/// Compiles the modules of `request` into one assembly. Equal requests give equal bytes.
pub fn compile(request: Request<'_>, observer: &mut dyn Observer) -> Result<Output, Error> {
    let link = |modules, externals: &mut Vec<External<'_>>, kind, adoption| {
        Ok(link::link(modules, externals, kind, adoption))
    };
    compile_with(request, ("link", link), observer)
}

/// As [`compile`], with another pass in the linker's place.
pub fn compile_with<E: From<Error>>(
    request: Request<'_>,
    (linking, link): (
        &'static str,
        impl FnOnce(Vec<Module>, &mut Vec<External<'_>>, OutputKind, Adoption) -> Result<Program, E>,
    ),
    observer: &mut dyn Observer,
) -> Result<Output, E> {
    let Request {
        assembly,
        kind,
        level,
        modules,
        mut externals,
        attachments,
        symbols,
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
    let mut program = link(modules, &mut externals, kind, adoption)?;
    program.keeps_variables = is_debuggable;
    program.is_only_scheme = is_only_scheme;
    finish_tree_pass(linking, &program, observer)?;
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
    for (name, pass) in code_passes(level) {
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
    /// Errors don't mention the clauses with this many parameters, which aren't the source's.
    pub hidden_arity: Option<usize>,
    /// As in [`Program`].
    pub is_only_scheme: bool,
}

/// Sees the passes go by, for `--emit` and `--timings`.
pub trait Observer {
    /// Called as each pass ends.
    fn pass_finished(&mut self, _pass: &'static str) {}

    /// Offers the listing of a stage, which costs nothing unless it is formatted.
    fn stage_reached(&mut self, _stage: Stage, _listing: &dyn fmt::Display) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Optimized,
    Lowered,
    Il,
}

/// The passes over lowered code, in order.
fn code_passes(level: Level) -> Vec<Pass<Code>> {
    let registers: Pass<Code> = ("registers", specialise::move_cells_to_registers);
    match level {
        Level::O0 => Vec::new(),
        Level::O1 => vec![registers],
        Level::O2 => vec![registers, ("specialise", specialise::specialise)],
    }
}
