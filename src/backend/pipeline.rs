//! The passes that one compilation unit goes through, in order.
//!
//! A debug build of the compiler validates the code after each.

use std::mem;

use assemble::{Description, Output};
use emit::object::{Object, surface};
use emit::{Error, Exports, TargetAssembly};
use ir::{Anchors, Level, OutputKind, Program};
use lower::{ClosureStyle, Code};

use crate::observer::{Observer, Stage};
use crate::request::Request;

#[derive(Clone, Copy)]
pub struct Pipeline<'a> {
    pub request: &'a Request<'a>,
    pub observer: &'a dyn Observer,
}

impl Pipeline<'_> {
    /// From a linked program to code that is ready to be specialised.
    pub fn optimize_and_lower(self, mut program: Program) -> Result<Code, Error> {
        let (options, observer) = (self.request.options, self.observer);
        program.keeps_variables = options.is_debuggable();
        program.is_only_scheme = options.is_only_scheme;
        program.is_rehearsal = options.is_rehearsal;
        check("link", || program.validate())?;
        let mut passes = optimize::tree_passes(options.level);
        if options.is_shared {
            passes.push(("separate runs", optimize::separate_runs));
        } else if options.kind == OutputKind::Standard {
            passes.push(("copy literals", optimize::copy_held_literals));
        }
        for (name, pass) in passes {
            observer.pass(name, || pass(&mut program));
            check(name, || program.validate())?;
        }
        observer.offer(Stage::Optimized, &program);

        let style = match options.level {
            Level::O0 => ClosureStyle::Environments,
            Level::O1 | Level::O2 => ClosureStyle::Flat,
        };
        let starts_apart = !options.kind.is_program();
        let mut code = observer.pass("lower", || lower::lower(program, style, starts_apart));
        code.is_library = options.kind == OutputKind::Library;
        code.is_called_by_host = options.is_called_by_host;
        check("lower", || code.validate())?;
        if options.level > Level::O0 {
            self.code_pass("registers", &mut code, specialise::move_cells_to_registers)?;
        }
        if options.level == Level::O2 {
            self.code_pass("modulo cons", &mut code, specialise::loop_modulo_cons)?;
        }
        Ok(code)
    }

    /// The passes that only a unit that is the whole assembly can have.
    pub fn optimize_whole(self, code: &mut Code) -> Result<(), Error> {
        if self.request.options.level == Level::O2 {
            self.code_pass("pack vectors", code, specialise::pack_vectors)?;
        }
        Ok(())
    }

    pub fn specialise_and_emit(
        self,
        mut code: Code,
        specialise: impl FnOnce(&mut Code),
    ) -> Result<Object, Error> {
        let (options, observer) = (self.request.options, self.observer);
        if options.level == Level::O2 {
            self.code_pass("specialise", &mut code, specialise)?;
        }
        self.code_pass("frames", &mut code, |code| {
            lower::make_resumable(code, options.is_interruptible(), !options.is_debuggable())
        })?;
        observer.offer(Stage::Lowered, &code);
        observer.pass("emit", move || emit::emit(&code, self.request.target()))
    }

    /// `exports` are what C# is to see of the libraries.
    pub fn assemble(
        self,
        units: Vec<Object>,
        exports: &[Exports],
        anchors: &Anchors,
    ) -> Result<Output, Error> {
        let (request, target) = (self.request, self.request.target());
        // The facades go first, so that no other class takes one of their names.
        let facades = (!exports.is_empty()).then(|| emit::emit_facades(exports, &units, target));
        let mut objects: Vec<_> = facades.transpose()?.into_iter().chain(units).collect();
        objects
            .iter()
            .for_each(|it| self.observer.offer(Stage::Il, it));
        let description = Description {
            name: &request.assembly,
            attachments: &request.attachments,
            anchors,
            symbols: request.symbols.as_ref(),
            is_debuggable: request.options.is_debuggable(),
        };
        let assemble = || assemble::assemble(&objects, target, description);
        let mut output = self.observer.pass("assemble", assemble)?;
        if request.wants_reference {
            let mut tables = objects.iter_mut().map(|it| mem::take(&mut it.metadata));
            let facades = (!exports.is_empty()).then(|| tables.next()).flatten();
            let assemble = || reference_assembly(&surface(facades, tables), target, description);
            output.reference = Some(self.observer.pass("reference assembly", assemble)?);
        }
        // Freeing them takes a tenth of a rebuild, and nothing need wait for it.
        rayon::spawn(move || drop(objects));
        Ok(output)
    }

    fn code_pass(
        self,
        name: &'static str,
        code: &mut Code,
        pass: impl FnOnce(&mut Code),
    ) -> Result<(), Error> {
        self.observer.pass(name, || pass(code));
        check(name, || code.validate())
    }
}

/// It has the assembly's identity and attributes, but none of its resources or symbols.
fn reference_assembly(
    surface: &[Object],
    target: TargetAssembly<'_>,
    description: Description<'_>,
) -> Result<Vec<u8>, Error> {
    let attachments = description.attachments.for_reference_assembly();
    let description = Description {
        attachments: &attachments,
        symbols: None,
        is_debuggable: false,
        ..description
    };
    Ok(assemble::assemble(surface, target, description)?.image)
}

fn check(pass: &str, validate: impl FnOnce() -> Result<(), String>) -> Result<(), Error> {
    if !cfg!(debug_assertions) {
        return Ok(());
    }
    validate().map_err(|fault| Error::Internal(format!("after {pass}, {fault}")))
}
