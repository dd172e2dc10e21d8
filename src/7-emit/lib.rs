//! From lowered code to an assembly.
//!
//! Classes, methods and fields are made when code first mentions them, so what nothing reaches
//! is never emitted.

mod constants;
mod facade;
mod foreign;
mod frames;
mod function;
mod il;
mod image;
mod libraries;
mod metadata;
mod method;
mod operation;
mod output;
mod procedures;
mod records;
mod sites;
mod symbols;
mod workarounds;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

pub use facade::{Interface, interfaces};
pub use image::Image;
pub use output::{Attachments, Attribute, AttributeArgument, Error, Output, SourceFile, Symbols};
pub use procedures::MOST_DIRECT_ARGUMENTS;

use clr::foreign::ForeignType;
use clr::{ClassId, Type};
use constants::Constants;
use il::Body;
use ir::{AssemblyName, External, OutputKind};
use ir::{GlobalId, LibraryName, Name, RecordId};
use lower::{Code, FunctionId, ProcedureId};
use metadata::{Field, Metadata, MethodId, MethodKind, Visibility};
use sites::Sites;

/// The CLR loads a class whole, and refuses one with over about 65,000 methods or fields.
const MEMBERS_PER_CLASS: usize = 2000;

pub struct Target<'a> {
    pub assembly: &'a AssemblyName,
    pub kind: OutputKind,
    pub externals: &'a [External<'a>],
    /// What C# is to see of each library, if anything, in the order of the bodies.
    pub interfaces: &'a [facade::Interface],
    pub attachments: Attachments,
    pub hidden_arity: Option<usize>,
}

pub fn emit(code: &Code, target: Target<'_>) -> Result<Image, Error> {
    let mut emitter = Emitter::new(code, &target);
    match target.kind {
        OutputKind::Program { exit_with_value } => emitter.emit_main(exit_with_value),
        OutputKind::Library | OutputKind::Standard => emitter.emit_libraries(),
        OutputKind::Evaluated => emitter.emit_evaluated(),
    }
    for (interface, body) in target.interfaces.iter().zip(&code.module.bodies) {
        emitter.emit_facade(interface, body);
    }
    while let Some(next) = emitter.pending.pop() {
        match next {
            Pending::Function(function) => function::emit_function(&mut emitter, function),
            Pending::Procedure(procedure) => emitter.emit_entries(procedure),
        }
    }
    emitter.emit_constants();
    let Emitter {
        mut metadata,
        bodies,
        sites,
        error,
        ..
    } = emitter;
    for (name, content) in target.attachments.resources {
        metadata.add_resource(name, content);
    }
    for attribute in &target.attachments.attributes {
        metadata.mark_assembly(
            (&attribute.namespace, &attribute.name),
            &attribute.arguments,
        );
    }
    error.map_or(
        Ok(Image {
            metadata,
            bodies,
            sites,
        }),
        Err,
    )
}

/// The state of one assembly's emission. Each file here adds the methods for its topic.
struct Emitter<'a> {
    code: &'a Code,
    kind: OutputKind,
    hidden_arity: Option<usize>,
    metadata: Metadata,
    bodies: Vec<Body>,
    sites: Sites,
    constants: Constants,
    /// The class and the field that hold the decoded constants.
    constant_table: Option<(ClassId, Field)>,
    pending: Vec<Pending>,
    homes: IndexVec<FunctionId, function::Home>,
    functions: IndexVec<FunctionId, Option<MethodId>>,
    procedures: IndexVec<ProcedureId, Option<procedures::ProcedureClass>>,
    procedure_globals: FxHashMap<ProcedureId, GlobalId>,
    records: IndexVec<RecordId, Option<records::RecordClass>>,
    globals: IndexVec<GlobalId, Option<Field>>,
    libraries: FxHashMap<LibraryName, libraries::Library<'a>>,
    external_methods: FxHashMap<(LibraryName, String), MethodId>,
    /// The fields that keep .NET members once the runtime has found them.
    foreign_members: FxHashMap<(ForeignType, Name), Field>,
    /// For each family of classes, the one being filled and the room left in it.
    shards: FxHashMap<&'static str, (ClassId, usize)>,
    error: Option<Error>,
}

/// Something that has been declared, and whose code is still to come.
enum Pending {
    Function(FunctionId),
    Procedure(ProcedureId),
}

impl<'a> Emitter<'a> {
    fn new(code: &'a Code, target: &Target<'a>) -> Self {
        let external = |external: &'a External<'a>| {
            (
                external.library.clone(),
                libraries::Library::External(&external.assembly),
            )
        };
        Emitter {
            code,
            hidden_arity: target.hidden_arity,
            kind: target.kind,
            metadata: Metadata::new(target.assembly),
            bodies: Vec::new(),
            sites: Sites::default(),
            constants: Constants::default(),
            constant_table: None,
            pending: Vec::new(),
            homes: function::homes(code),
            functions: index_vec![None; code.functions.len()],
            procedures: index_vec![None; code.procedures.len()],
            procedure_globals: code
                .global_procedures
                .iter()
                .map(|(&global, &procedure)| (procedure, global))
                .collect(),
            records: index_vec![None; code.module.records.len()],
            globals: index_vec![None; code.module.globals.len()],
            libraries: target.externals.iter().map(external).collect(),
            external_methods: FxHashMap::default(),
            foreign_members: FxHashMap::default(),
            shards: FxHashMap::default(),
            error: None,
        }
    }

    fn emit_main(&mut self, exit_with_value: bool) {
        let main = self.define_static_method("Main", &[], Type::Int32);
        self.metadata.set_entry_point(main);
        let start = self.code.starts[0].1;
        self.emit_method(main, |method| {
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
            self.metadata.leave_unoptimized(method);
        }
    }

    fn constant_table(&mut self) -> Field {
        let (_, table) = *self.constant_table.get_or_insert_with(|| {
            let class =
                self.metadata
                    .define_class("", "Constants", Type::Object, Visibility::Internal);
            let table = self.metadata.define_static_field(
                class,
                "table",
                Type::Objects,
                Visibility::Internal,
            );
            self.metadata.relax_initialisation(class);
            self.metadata.make_read_only(table);
            (class, table)
        });
        table
    }

    fn emit_constants(&mut self) {
        let Some((class, table)) = self.constant_table else {
            return;
        };
        let data = self.metadata.define_data(class, self.constants.data());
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

    fn define_static_method(&mut self, name: &str, parameters: &[Type], result: Type) -> MethodId {
        let class = self.class_with_room("Code", Visibility::Internal);
        self.metadata
            .define_method(class, name, MethodKind::Static, parameters, result)
    }

    fn class_with_room(&mut self, family: &'static str, visibility: Visibility) -> ClassId {
        let (class, room) = match self.shards.get(family) {
            Some(&(class, room)) if room > 0 => (class, room),
            _ => (
                self.metadata
                    .define_class("", family, Type::Object, visibility),
                MEMBERS_PER_CLASS,
            ),
        };
        self.shards.insert(family, (class, room - 1));
        class
    }

    fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }
}
