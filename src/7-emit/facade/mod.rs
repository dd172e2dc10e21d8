//! The static class through which other .NET languages use a library.
//!
//! It has two methods for each way to call each exported procedure, of which one returns a task, and
//! a property that reads each exported variable. It has no state, so the CLR wraps no error of the library's body.
//!
//! An exported record type's class is public too, and gets its constructors and properties here.

mod documented;
mod exports;
mod interface;
mod names;
mod record_classes;
mod record_types;

pub use documented::{Documented, Subject, documented, documented_class};
pub use exports::Exports;

use clr::foreign::ForeignType;
use clr::{ClassId, Type};
use ir::{Global, LibraryName};
use lower::Code;
use rustc_hash::FxHashSet;

use crate::emitter::{Accessor, Emitter, Error, TargetAssembly};
use crate::il::Slot;
use crate::method::MethodWriter;
use crate::object::{MethodKind, Object, Role, Visibility};
use exports::Overload;
use interface::{Facade, facades};
use record_types::public_records;

/// The facades are an object of their own, which reaches the libraries through their accessors.
///
/// A program's libraries have no accessors. It gets only the properties of the record classes that its `units` have kept.
pub fn emit_facades(
    libraries: &[Exports],
    units: &[Object],
    target: TargetAssembly<'_>,
) -> Result<Object, Error> {
    let no_code = Code::default();
    let mut emitter = Emitter::new(&no_code, target);
    let facades = facades(libraries);
    let mut records = public_records(libraries, &facades);
    if target.kind.is_program() {
        let classes = units.iter().flat_map(|it| &it.metadata.classes);
        let kept: FxHashSet<_> = classes.filter_map(|it| it.identity.as_ref()).collect();
        records.retain(|it| kept.contains(&it.record.home.key()));
        records.iter_mut().for_each(|it| it.constructor = None);
    } else {
        facades.iter().for_each(|it| emitter.emit_facade(it));
    }
    emitter.emit_public_records(&records);
    emitter.finish()
}

/// An exported variable, and the facade that offers it.
#[derive(Clone, Copy)]
struct Export<'a> {
    class: ClassId,
    library: &'a LibraryName,
    global: &'a Global,
}

#[derive(Clone, Copy)]
enum Returns<'a> {
    Object,
    Task(&'a ForeignType),
    Typed(&'a ForeignType),
}

impl Emitter<'_> {
    fn emit_facade(&mut self, facade: &Facade) {
        let (library, (namespace, name)) = (&facade.library, &facade.class);
        let class = self
            .metadata
            .define_class(namespace, name, Type::Object, Visibility::Public);
        let task = ForeignType::task_of_object();
        for member in &facade.members {
            let export = Export {
                class,
                library,
                global: &member.global,
            };
            let getter = self.metadata.define_accessor(
                class,
                (Role::Getter, &member.property),
                MethodKind::Overload,
                &[],
                Type::Object,
            );
            self.emit_method(getter, |method| {
                method.load_export(export.library, export.global);
                method.call_runtime("Facades", "Read");
                method.ret();
            });
            for overload in &member.overloads {
                let result = match &overload.types {
                    Some(types) => Returns::Typed(&types.result),
                    None => Returns::Object,
                };
                self.emit_overload(export, &member.method, overload, result);
            }
            let (name, overloads) = &member.asynchronous;
            for overload in overloads {
                self.emit_overload(export, name, overload, Returns::Task(&task));
            }
        }
    }

    fn emit_overload(
        &mut self,
        export: Export<'_>,
        name: &str,
        overload: &Overload,
        returns: Returns<'_>,
    ) {
        let result = match returns {
            Returns::Object => Type::Object,
            Returns::Task(result) | Returns::Typed(result) => self.metadata.foreign_type(result),
        };
        let parameters = self.overload_types(overload);
        let method = self.metadata.define_method(
            export.class,
            name,
            MethodKind::Overload,
            &parameters,
            result,
        );
        self.metadata.name_parameters(method, &overload.parameters);
        if let Some(last) = self.metadata.definition(method).parameters.last_mut() {
            last.is_params = overload.has_rest;
        }
        self.emit_method(method, |method| {
            method.load_export(export.library, export.global);
            method.load_arguments(overload, 0);
            match returns {
                Returns::Object => _ = method.call_runtime("Facades", "Call"),
                Returns::Task(task) => {
                    method.call_runtime("Facades", "CallAsync");
                    method.cast_to_foreign(task);
                }
                Returns::Typed(result) => {
                    method.load_type(result);
                    method.call_runtime("Facades", "CallTyped");
                    method.cast_to_foreign(result);
                }
            }
            method.ret();
        });
    }

    fn overload_types(&mut self, overload: &Overload) -> Vec<Type> {
        if let Some(types) = &overload.types {
            let foreign = types.parameters.iter();
            return foreign.map(|it| self.metadata.foreign_type(it)).collect();
        }
        let mut parameters = vec![Type::Object; overload.required()];
        parameters.extend(overload.has_rest.then_some(Type::Objects));
        parameters
    }
}

impl MethodWriter<'_, '_> {
    /// `library` is the one that exports it.
    fn load_export(&mut self, library: &LibraryName, global: &Global) {
        let initialise = self.emitter.accessor(library, Accessor::Initialise);
        self.il.method_pointer(initialise);
        self.call_runtime("Facades", "Start");
        self.call_accessor(&global.library, Accessor::Get(global.name.clone()));
    }

    /// Makes an array of the method's arguments, from the `first` on.
    fn load_arguments(&mut self, overload: &Overload, first: usize) {
        let required = overload.required();
        self.new_array(required);
        for index in 0..required {
            self.il.duplicate();
            self.il.int32(index as i32);
            self.il.load(Slot::Argument((first + index) as u16));
            if let Some(types) = &overload.types {
                self.box_foreign(&types.parameters[index]);
            }
            self.il.store_element(&self.emitter.metadata);
        }
        if overload.has_rest {
            self.il.load(Slot::Argument((first + required) as u16));
            self.call_runtime("Facades", "Append");
        }
    }
}
