//! Globals, and how code reaches a library in another unit or assembly.
//!
//! Library `(a b)` is the public class `Feersum.Libraries.(a b)`, whose initialiser runs the
//! library's body. It has `void initialise()`, `object get:NAME()` for each global that is exposed,
//! and `void set:NAME(object)` for each that a macro might assign. Compiled libraries depend on
//! those names, and on nothing else of each other's.
//!
//! Units of one assembly use each other's fields directly, and getters only for procedures.
//!
//! The CLR keeps other threads out of a class while its initialiser runs, and a library's body may
//! wait for fibers that use the library. So its own code uses only a second class, which has no
//! initialiser. A library of the compiler's own waits for nothing. It has just the one class, and so
//! starts when a field of it is first used.

use clr::{ClassId, Type};
use ir::{Exposure, GlobalId, LibraryName, OutputKind, Storage};
use lower::ProcedureId;

use crate::declarations::Field;
use crate::emitter::{Accessor, Emitter};
use crate::il::Slot;
use crate::method::MethodWriter;
use crate::object::{MethodId, MethodKind, Visibility};

const NAMESPACE: &str = "Feersum.Libraries";

/// The units of a program spread the globals that they share over this many classes.
const SHARED_CLASSES: u8 = 32;

impl Emitter<'_> {
    pub fn emit_libraries(&mut self) {
        for body in &self.code.module.bodies {
            let initialise = self.accessor(&body.library, Accessor::Initialise);
            self.emit_method(initialise, |method| method.ret());
        }
        for (library, start) in &self.code.starts {
            let class = self.library_class(library);
            let initialiser = self.metadata.define_method(
                class,
                ".cctor",
                MethodKind::Initialiser,
                &[],
                Type::Void,
            );
            self.emit_method(initialiser, |method| {
                method.new_procedure(*start);
                match method.emitter.kind {
                    OutputKind::Standard => method.call_runtime("Process", "StartStandardLibrary"),
                    _ => method.call_runtime("Process", "StartLibrary"),
                };
                method.ret();
            });
        }
    }

    /// Other units of a program need them only for procedures, and otherwise use the fields.
    pub fn emit_accessors(&mut self) {
        let (code, is_program) = (self.code, self.kind.is_program());
        for (id, global) in code.module.globals.iter_enumerated() {
            let is_needed = match code.storage[id] {
                Storage::Procedure(_) => true,
                Storage::Constant | Storage::Variable => !is_program,
                Storage::Sibling { .. } | Storage::External => false,
            };
            if is_needed && global.exposure >= Exposure::Readable {
                self.emit_getter(id, Accessor::Get(global.name.clone()));
                if self.has_inner_class(&global.library)
                    && matches!(code.storage[id], Storage::Procedure(_))
                {
                    self.emit_getter(id, Accessor::GetInside(global.name.clone()));
                }
            }
            if is_needed && global.exposure == Exposure::Writable {
                let setter = self.accessor(&global.library, Accessor::Set(global.name.clone()));
                self.emit_method(setter, |method| {
                    method.il.load(Slot::Argument(0));
                    method.store_global(id);
                    method.ret();
                });
            }
        }
    }

    fn emit_getter(&mut self, id: GlobalId, accessor: Accessor) {
        let code = self.code;
        let getter = self.accessor(&code.module.globals[id].library, accessor);
        self.emit_method(getter, |method| {
            match code.global_procedures.get(&id) {
                Some(&procedure) => method.load_shared_procedure(procedure),
                None => method.load_global(id),
            };
            method.ret();
        });
    }

    pub fn global_field(&mut self, id: GlobalId) -> Field {
        if let Some(field) = self.globals[id] {
            return field;
        }
        let global = &self.code.module.globals[id];
        let is_in_library_class = match self.kind {
            OutputKind::Library | OutputKind::Standard => true,
            OutputKind::Program { .. } => {
                global.exposure != Exposure::Private
                    || matches!(self.code.storage[id], Storage::Sibling { .. })
            }
            OutputKind::Evaluated => false,
        };
        let (class, name) = match is_in_library_class {
            true => self.inner_member_of(&global.library, &global.name),
            false => (
                self.class_with_room("Globals", Visibility::Public),
                global.name.to_string(),
            ),
        };
        let field =
            self.metadata
                .define_static_field(class, &name, Type::Object, Visibility::Public);
        *self.globals[id].insert(field)
    }

    /// The one top-level procedure of evaluated code.
    pub fn evaluated_procedure(&self) -> ProcedureId {
        let entry = self.code.global_procedures.values().next();
        *entry.expect("evaluated code defines its entry")
    }

    /// Refers to the method if another assembly has it, and otherwise declares it.
    pub fn accessor(&mut self, library: &LibraryName, accessor: Accessor) -> MethodId {
        let key = (library.clone(), accessor);
        if let Some(&known) = self.accessors.get(&key) {
            return known;
        }
        let (name, parameters, result): (_, &[_], _) = match &key.1 {
            Accessor::Initialise => ("initialise".into(), &[], Type::Void),
            Accessor::Get(name) | Accessor::GetInside(name) => {
                (format!("get:{name}"), &[], Type::Object)
            }
            Accessor::Set(name) => (format!("set:{name}"), &[Type::Object], Type::Void),
        };
        let method = if let Some(assembly) = self.externals.get(library) {
            let class = (NAMESPACE, &*library.to_string());
            self.metadata
                .external_method(assembly, class, &name, parameters, result)
        } else {
            let (class, name) = match key.1 {
                Accessor::GetInside(_) => self.inner_member_of(library, &name),
                Accessor::Initialise | Accessor::Get(_) | Accessor::Set(_) => {
                    self.member_of(library, &name)
                }
            };
            self.metadata
                .define_method(class, &name, MethodKind::Static, parameters, result)
        };
        self.accessors.insert(key, method);
        method
    }

    /// The class and the name by which every unit knows a member of a library. A program's
    /// libraries have no classes of their own, since they may have more globals than a class can.
    fn member_of(&mut self, library: &LibraryName, name: &str) -> (ClassId, String) {
        if !self.kind.is_program() {
            return (self.library_class(library), name.into());
        }
        let name = format!("{} {name}", library.key());
        let class = format!(
            "Shared{}",
            blake3::hash(name.as_bytes()).as_bytes()[0] % SHARED_CLASSES
        );
        (
            self.metadata
                .shared_class(class.clone(), "", &class, Visibility::Internal),
            name,
        )
    }

    fn has_inner_class(&self, library: &LibraryName) -> bool {
        self.kind == OutputKind::Library && !library.is_internal()
    }

    /// As [`Emitter::member_of`], for a member that no other assembly uses.
    fn inner_member_of(&mut self, library: &LibraryName, name: &str) -> (ClassId, String) {
        if !self.has_inner_class(library) {
            return self.member_of(library, name);
        }
        let class = self.metadata.shared_class(
            format!("inside {}", library.key()),
            NAMESPACE,
            &format!("inside {library}"),
            Visibility::Internal,
        );
        (class, name.into())
    }

    fn library_class(&mut self, library: &LibraryName) -> ClassId {
        self.metadata.shared_class(
            library.key(),
            NAMESPACE,
            &library.to_string(),
            Visibility::Public,
        )
    }
}

impl MethodWriter<'_, '_> {
    pub fn new_evaluated_procedure(&mut self) -> Type {
        self.new_procedure(self.emitter.evaluated_procedure())
    }

    pub fn load_global(&mut self, id: GlobalId) -> Type {
        let global = &self.emitter.code.module.globals[id];
        match self.emitter.code.storage[id] {
            // A procedure's object is made on first use, which only its own unit can do.
            Storage::Sibling { is_procedure: true }
                if self.emitter.has_inner_class(&global.library) =>
            {
                self.call_accessor(&global.library, Accessor::GetInside(global.name.clone()))
            }
            Storage::External | Storage::Sibling { is_procedure: true } => {
                self.call_accessor(&global.library, Accessor::Get(global.name.clone()))
            }
            Storage::Constant
            | Storage::Variable
            | Storage::Procedure(_)
            | Storage::Sibling {
                is_procedure: false,
            } => self.load_if_defined(id),
        }
    }

    /// Loads a global of this assembly, or null if its definition has not run.
    pub fn load_if_defined(&mut self, id: GlobalId) -> Type {
        let field = self.emitter.global_field(id);
        self.load_field(field)
    }

    pub fn store_global(&mut self, id: GlobalId) {
        let global = &self.emitter.code.module.globals[id];
        if self.emitter.code.storage[id] == Storage::External {
            self.call_accessor(&global.library, Accessor::Set(global.name.clone()));
        } else {
            let field = self.emitter.global_field(id);
            self.store_field(field);
        }
    }

    pub fn call_accessor(&mut self, library: &LibraryName, accessor: Accessor) -> Type {
        let method = self.emitter.accessor(library, accessor);
        self.call(method)
    }
}
