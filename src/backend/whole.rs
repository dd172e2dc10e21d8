//! Compiles an assembly as one unit.

use assemble::Output;
use emit::{Documented, Error, Exports};
use ir::{Anchors, Module, OutputKind, Program};

use crate::Options;
use crate::observer::Observer;
use crate::pipeline::Pipeline;
use crate::request::Request;

/// `modules` are the libraries to link in, each after those that it imports, and then the program.
/// Equal arguments give equal bytes.
pub fn compile(
    mut modules: Vec<Module>,
    request: &Request<'_>,
    observer: &dyn Observer,
) -> Result<Output, Error> {
    let options = request.options;
    if options.is_shared && modules.iter().any(|it| it.classes().next().is_some()) {
        return Err(Error::Internal("shared code declares a .NET class".into()));
    }
    link::records::compile_record_types(&mut modules, options.kind);
    let exports = exports(&mut modules, options);
    let link = || {
        link::link(
            modules,
            &request.externals,
            options.kind,
            options.adoption(),
        )
    };
    compile_linked(observer.pass("link", link), &exports, request, observer)
}

/// As [`compile`], for a caller that has linked the modules in its own way.
pub fn compile_linked(
    program: Program,
    exports: &[Exports],
    request: &Request<'_>,
    observer: &dyn Observer,
) -> Result<Output, Error> {
    let pipeline = Pipeline { request, observer };
    let mut code = pipeline.optimize_and_lower(program)?;
    pipeline.optimize_whole(&mut code)?;
    let object = pipeline.specialise_and_emit(code, specialise::specialise)?;
    pipeline.assemble(vec![object], exports, &Anchors::default())
}

/// What C# is to see of the modules. It is read before linking, so no optimization changes it.
pub fn exports(modules: &mut [Module], options: Options) -> Vec<Exports> {
    let shown = (modules.iter_mut()).filter(|it| options.shows(&it.bodies[0].library));
    let read = |module: &mut Module| {
        // The members that C# sees are compiled with the facades.
        module.give_records_homes();
        Exports::of(module)
    };
    shown.map(read).collect()
}

/// The classes and members that C# would see in an assembly of these modules.
pub fn documented(mut modules: Vec<Module>, kind: OutputKind) -> Vec<Documented> {
    link::records::compile_record_types(&mut modules, kind);
    let mut all = emit::documented(&exports(&mut modules, Options::optimized(kind)));
    for (definition, class) in modules.iter().flat_map(Module::public_classes) {
        all.extend(emit::documented_class(definition, class));
    }
    all
}
