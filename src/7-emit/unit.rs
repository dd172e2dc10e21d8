//! Emits a whole unit, starting from what can be reached from outside it.
//!
//! Classes, methods and fields are made when code first mentions them, so what nothing reaches
//! is never emitted.

use clr::Type;
use ir::OutputKind;
use lower::Code;

use crate::constants::Constants;
use crate::emitter::{Emitter, Error, Pending, TargetAssembly};
use crate::function::emit_function;
use crate::object::{MethodKind, Object};

pub fn emit(code: &Code, target: TargetAssembly<'_>) -> Result<Object, Error> {
    let mut emitter = Emitter::new(code, target);
    match target.kind {
        OutputKind::Program { exit_with_value } => {
            emitter.emit_main(exit_with_value);
            emitter.emit_accessors();
        }
        OutputKind::Library | OutputKind::Standard => {
            emitter.emit_libraries();
            emitter.emit_accessors();
        }
        OutputKind::Evaluated => emitter.emit_evaluated(),
    }
    while let Some(next) = emitter.pending.pop() {
        match next {
            Pending::Function(function) => emit_function(&mut emitter, function),
            Pending::Procedure(procedure) => emitter.emit_entries(procedure),
        }
    }
    emitter.finish()
}

/// Makes the object that fills the one table of constants of all the `units`. Also gives, for each
/// unit, the index there of each of its constants.
pub fn emit_constant_table(
    units: &[Object],
    target: TargetAssembly<'_>,
) -> Result<(Object, Vec<Vec<u32>>), Error> {
    let mut constants = Constants::default();
    let indexes = |unit: &Object| {
        unit.constants
            .iter()
            .map(|it| constants.index(it))
            .collect()
    };
    let indexes = units.iter().map(indexes).collect();
    let no_code = Code::default();
    let mut emitter = Emitter::new(&no_code, target);
    if units.iter().any(|unit| !unit.constants.is_empty()) {
        emitter.emit_constants(&constants);
    }
    Ok((emitter.finish()?, indexes))
}

impl Emitter<'_> {
    /// Only one unit of a program starts it.
    fn emit_main(&mut self, exit_with_value: bool) {
        let Some(&(_, start)) = self.code.starts.first() else {
            return;
        };
        let main = self.define_static_method("Main", &[], Type::Int32);
        self.metadata.tables.entry_point = Some(main);
        self.emit_method(main, |method| {
            if method.emitter.code.packs_vectors {
                method.call_runtime("PackedVectors", "Allow");
            }
            method.new_procedure(start);
            method.il.boolean(exit_with_value);
            method.call_runtime("Process", "Run");
            method.ret();
        });
    }

    /// The runtime takes the first class for that of the form's procedure.
    fn emit_evaluated(&mut self) {
        let procedure = self.evaluated_procedure();
        self.procedure_class(procedure);
        let function = self.code.procedures[procedure].entries[0].function;
        let mut blocks = self.code.functions[function].blocks.iter_enumerated();
        // In an assembly that can be unloaded, the JIT would optimize even code that runs once.
        if blocks.all(|(id, block)| block.exit.successors().all(|next| next > id)) {
            let method = self.function_method(function);
            self.metadata.definition(method).is_unoptimized = true;
        }
    }

    fn emit_constants(&mut self, constants: &Constants) {
        let (class, table) = self.constant_table();
        let data = self.metadata.define_data(class, constants.data());
        let initialiser =
            self.metadata
                .define_method(class, ".cctor", MethodKind::Initialiser, &[], Type::Void);
        self.emit_method(initialiser, |method| {
            method.il.address_of(data);
            method.call_runtime("Constants", "Decode");
            method.store_field(table);
            method.ret();
        });
    }
}
