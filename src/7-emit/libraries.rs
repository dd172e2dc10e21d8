//! Globals, and how one assembly uses the libraries of another.
//!
//! Library `(a b)` is the public class `Feersum.Libraries.(a b)`, whose initialiser runs the
//! library's body. It has `void initialise()`, `object get:NAME()` for each global that is exposed,
//! and `void set:NAME(object)` for each that a macro might assign. Compiled libraries depend on
//! those names, and on nothing else of each other's.

use clr::{ClassId, Type};
use ir::{AssemblyName, OutputKind};
use ir::{Exposure, GlobalId, LibraryName, Storage};
use lower::ProcedureId;

use super::Emitter;
use super::il::Slot;
use super::metadata::{Field, MethodId, MethodKind, Visibility};
use super::method::MethodWriter;
use crate::Error;

const NAMESPACE: &str = "Feersum.Libraries";

/// Each needs a field and up to two methods in its library's class.
const MOST_GLOBALS_IN_A_LIBRARY: usize = 30_000;

#[derive(Clone, Copy)]
pub enum Library<'a> {
    Own {
        class: ClassId,
        initialise: MethodId,
    },
    External(&'a AssemblyName),
}

impl Emitter<'_> {
    pub(super) fn emit_libraries(&mut self) {
        let module = &self.code.module;
        for body in &module.bodies {
            let class = self.metadata.define_class(
                NAMESPACE,
                &body.library.to_string(),
                Type::Object,
                Visibility::Public,
            );
            let initialise = self.metadata.define_method(
                class,
                "initialise",
                MethodKind::Static,
                &[],
                Type::Void,
            );
            self.emit_method(initialise, |method| method.ret());
            self.libraries
                .insert(body.library.clone(), Library::Own { class, initialise });
            if module
                .globals
                .iter()
                .filter(|global| global.library == body.library)
                .count()
                > MOST_GLOBALS_IN_A_LIBRARY
            {
                self.fail(Error::TooLarge(format!(
                    "{} has more than {MOST_GLOBALS_IN_A_LIBRARY} definitions",
                    body.library
                )));
            }
        }
        for (library, start) in &self.code.starts {
            let initialiser = self.metadata.define_method(
                self.library_class(library),
                ".cctor",
                MethodKind::Initialiser,
                &[],
                Type::Void,
            );
            self.emit_method(initialiser, |method| {
                method.new_procedure(*start);
                if method.emitter.kind == OutputKind::Standard {
                    method.call_runtime("Process", "StartStandardLibrary");
                } else {
                    method.new_array(0);
                    method.call_runtime("Procedure", "Invoke");
                    method.il.discard();
                }
                method.ret();
            });
        }
        for (id, global) in module.globals.iter_enumerated() {
            if global.exposure != Exposure::Private && self.code.storage[id] != Storage::External {
                self.emit_accessors(id);
            }
        }
    }

    fn emit_accessors(&mut self, id: GlobalId) {
        let global = &self.code.module.globals[id];
        let class = self.library_class(&global.library);
        let getter = self.metadata.define_method(
            class,
            &format!("get:{}", global.name),
            MethodKind::Static,
            &[],
            Type::Object,
        );
        self.emit_method(getter, |method| {
            method.load_exposed(id);
            method.ret();
        });
        if global.exposure == Exposure::Writable {
            let setter = self.metadata.define_method(
                class,
                &format!("set:{}", global.name),
                MethodKind::Static,
                &[Type::Object],
                Type::Void,
            );
            self.emit_method(setter, |method| {
                method.il.load(Slot::Argument(0));
                method.store_global(id);
                method.ret();
            });
        }
    }

    pub(super) fn global_field(&mut self, id: GlobalId) -> Field {
        if let Some(field) = self.globals[id] {
            return field;
        }
        let global = &self.code.module.globals[id];
        let class = match self.kind {
            OutputKind::Program { .. } | OutputKind::Evaluated => {
                self.class_with_room("Globals", Visibility::Public)
            }
            OutputKind::Library | OutputKind::Standard => self.library_class(&global.library),
        };
        *self.globals[id].insert(self.metadata.define_static_field(
            class,
            &global.name,
            Type::Object,
            Visibility::Public,
        ))
    }

    /// The one top-level procedure of evaluated code.
    pub(super) fn evaluated_procedure(&self) -> ProcedureId {
        let entry = self.code.global_procedures.values().next();
        *entry.expect("evaluated code defines its entry")
    }

    fn library_class(&self, library: &LibraryName) -> ClassId {
        match self.libraries[library] {
            Library::Own { class, .. } => class,
            Library::External(_) => unreachable!("{library} is defined here"),
        }
    }

    fn library_method(
        &mut self,
        library: &LibraryName,
        name: String,
        parameters: &[Type],
        result: Type,
    ) -> MethodId {
        let assembly = match self.libraries[library] {
            Library::Own { initialise, .. } => return initialise,
            Library::External(assembly) => assembly,
        };
        *self
            .external_methods
            .entry((library.clone(), name))
            .or_insert_with_key(|(_, name)| {
                self.metadata.external_method(
                    assembly,
                    (NAMESPACE, &library.to_string()),
                    name,
                    parameters,
                    result,
                )
            })
    }
}

impl MethodWriter<'_, '_> {
    pub fn new_evaluated_procedure(&mut self) -> Type {
        self.new_procedure(self.emitter.evaluated_procedure())
    }

    /// Loads a global for another assembly, which can't know that a procedure is made on first use.
    pub fn load_exposed(&mut self, id: GlobalId) -> Type {
        match self.emitter.code.global_procedures.get(&id) {
            Some(&procedure) => self.load_shared_procedure(procedure),
            None => self.load_global(id),
        }
    }

    pub fn load_global(&mut self, id: GlobalId) -> Type {
        let global = &self.emitter.code.module.globals[id];
        if self.emitter.code.storage[id] == Storage::External {
            let getter = self.emitter.library_method(
                &global.library,
                format!("get:{}", global.name),
                &[],
                Type::Object,
            );
            return self.call(getter);
        }
        let field = self.emitter.global_field(id);
        self.load_field(field)
    }

    pub fn store_global(&mut self, id: GlobalId) {
        let global = &self.emitter.code.module.globals[id];
        if self.emitter.code.storage[id] == Storage::External {
            let setter = self.emitter.library_method(
                &global.library,
                format!("set:{}", global.name),
                &[Type::Object],
                Type::Void,
            );
            self.call(setter);
        } else {
            let field = self.emitter.global_field(id);
            self.store_field(field);
        }
    }

    pub fn initialise(&mut self, library: &LibraryName) -> Type {
        let initialise = self
            .emitter
            .library_method(library, "initialise".into(), &[], Type::Void);
        self.call(initialise)
    }
}
