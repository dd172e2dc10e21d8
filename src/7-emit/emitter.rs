//! The state of one object's emission. Other files add the methods for their topics.

use std::sync::Arc;

use clr::foreign::{Definition, ForeignType};
use clr::{ClassId, Type};
use index_vec::{IndexVec, index_vec};
use ir::{AssemblyName, External, GlobalId, LibraryName, Name, OutputKind, RecordId, View};
use lower::{Code, FunctionId, ProcedureId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declarations::{Declarations, Field};
use crate::homes::{Home, homes};
use crate::literals::Literals;
use crate::object::{Body, MethodId, MethodKind, Object, Visibility};
use crate::sites::Sites;

/// The CLR loads a class whole, and refuses one with over about 65,000 methods or fields.
const MEMBERS_PER_CLASS: usize = 2000;

/// What every unit needs to know of the assembly that it is for.
#[derive(Clone, Copy)]
pub struct TargetAssembly<'a> {
    pub kind: OutputKind,
    /// Whether the runtime can bring any call or loop to the driver, to stop it or to have it give way.
    pub is_interruptible: bool,
    pub externals: &'a [External<'a>],
    /// Errors don't mention the clauses with this many parameters, which aren't the source's.
    pub hidden_arity: Option<usize>,
}

#[derive(Debug)]
pub enum Error {
    /// The program is past a limit of the assembly format.
    TooLarge(String),
    /// A check on the compiler's own output failed.
    Internal(String),
}

pub struct Emitter<'a> {
    pub code: &'a Code,
    pub kind: OutputKind,
    pub is_interruptible: bool,
    pub hidden_arity: Option<usize>,
    pub metadata: Declarations,
    pub bodies: Vec<Body>,
    pub sites: Sites,
    pub literals: Literals,
    pub pending: Vec<Pending>,
    pub homes: IndexVec<FunctionId, Home>,
    pub functions: IndexVec<FunctionId, Option<MethodId>>,
    pub procedures: IndexVec<ProcedureId, Option<ProcedureClass>>,
    pub procedure_globals: FxHashMap<ProcedureId, GlobalId>,
    pub records: IndexVec<RecordId, Option<RecordClass>>,
    pub globals: IndexVec<GlobalId, Option<Field>>,
    /// The libraries that other assemblies hold.
    pub externals: FxHashMap<&'a LibraryName, &'a AssemblyName>,
    pub accessors: FxHashMap<(LibraryName, Accessor), MethodId>,
    /// The fields that keep .NET members once the runtime has found them.
    pub foreign_members: FxHashMap<(ForeignType, Name, View), Field>,
    pub declared_classes: FxHashSet<Arc<Definition>>,
    /// With the constructor and the other methods of each.
    pub anonymous_classes: Vec<(ir::Class, (MethodId, Vec<MethodId>))>,
    /// The class and the field that hold the decoded constants.
    constant_table: Option<(ClassId, Field)>,
    /// For each family of classes, the one being filled and the room left in it.
    shards: FxHashMap<&'static str, (ClassId, usize)>,
    error: Option<Error>,
}

/// Something that has been declared, and whose code is still to come.
pub enum Pending {
    Function(FunctionId),
    Procedure(ProcedureId),
}

#[derive(Clone)]
pub struct ProcedureClass {
    pub class: ClassId,
    pub constructor: MethodId,
    /// The captures, or the one environment that holds them.
    pub fields: Vec<Field>,
    /// Where the one object of a procedure without captures is kept once it is made.
    pub shared: Option<Field>,
}

#[derive(Clone)]
pub struct RecordClass {
    pub class: Type,
    pub constructor: MethodId,
    /// Its own, without its parent's.
    pub fields: Vec<RecordField>,
    /// The subclass for the types that extend it and have no class, unless it is sealed.
    pub extended: Option<Type>,
}

#[derive(Clone, Copy)]
pub struct RecordField {
    pub object: Field,
    pub flonum: Option<Field>,
}

/// A method through which code outside a unit reaches one of its libraries.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Accessor {
    Initialise,
    Get(Name),
    Set(Name),
    /// Gets a procedure for another unit of a compiled library, even while that is starting.
    GetInside(Name),
}

impl<'a> Emitter<'a> {
    pub fn new(code: &'a Code, target: TargetAssembly<'a>) -> Self {
        let externals = target.externals.iter();
        let procedure_globals = code.global_procedures.iter();
        Emitter {
            code,
            kind: target.kind,
            is_interruptible: target.is_interruptible,
            hidden_arity: target.hidden_arity,
            metadata: Declarations::default(),
            bodies: Vec::new(),
            sites: Sites::default(),
            literals: Literals::default(),
            pending: Vec::new(),
            homes: homes(code),
            functions: index_vec![None; code.functions.len()],
            procedures: index_vec![None; code.procedures.len()],
            procedure_globals: procedure_globals
                .map(|(&global, &it)| (it, global))
                .collect(),
            records: index_vec![None; code.module.records.len()],
            globals: index_vec![None; code.module.globals.len()],
            externals: externals.map(|it| (&it.library, &it.assembly)).collect(),
            accessors: FxHashMap::default(),
            foreign_members: FxHashMap::default(),
            declared_classes: FxHashSet::default(),
            anonymous_classes: Vec::new(),
            constant_table: None,
            shards: FxHashMap::default(),
            error: None,
        }
    }

    pub fn finish(self) -> Result<Object, Error> {
        let object = Object {
            metadata: self.metadata.tables,
            bodies: self.bodies,
            sites: self.sites.finish(),
            constants: self.literals.finish(),
        };
        self.error.map_or(Ok(object), Err)
    }

    pub fn constant_table(&mut self) -> (ClassId, Field) {
        *self.constant_table.get_or_insert_with(|| {
            let (metadata, visibility) = (&mut self.metadata, Visibility::Internal);
            let class = metadata.shared_class("constants".into(), "", "Constants", visibility);
            let table = metadata.define_static_field(class, "table", Type::Objects, visibility);
            metadata.tables.classes[class].is_initialised_early = true;
            metadata.field_definition(table).is_read_only = true;
            (class, table)
        })
    }

    pub fn define_static_method(
        &mut self,
        name: &str,
        parameters: &[Type],
        result: Type,
    ) -> MethodId {
        let class = self.class_with_room("Code", Visibility::Internal);
        self.metadata
            .define_method(class, name, MethodKind::Static, parameters, result)
    }

    pub fn class_with_room(&mut self, family: &'static str, visibility: Visibility) -> ClassId {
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

    pub fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }
}
