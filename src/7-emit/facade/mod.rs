//! The static class through which other .NET languages use a library.
//!
//! It has two methods for each way to call each exported procedure, of which one returns a task, and
//! a property that reads each exported variable. It has no state, so the CLR wraps no error of the library's body.

mod exports;
mod interface;
mod names;

pub use exports::Exports;

use clr::foreign::ForeignType;
use clr::{ClassId, Type};
use ir::{Global, LibraryName};
use lower::Code;

use crate::emitter::{Accessor, Emitter, Error, TargetAssembly};
use crate::il::Slot;
use crate::method::MethodWriter;
use crate::object::{MethodKind, Object, Role, Visibility};
use exports::Overload;
use interface::{Interface, interfaces};

/// The facades are an object of their own, which reaches the libraries through their accessors.
pub fn emit_facades(libraries: &[Exports], target: TargetAssembly<'_>) -> Result<Object, Error> {
    let no_code = Code::default();
    let mut emitter = Emitter::new(&no_code, target);
    interfaces(libraries)
        .iter()
        .for_each(|it| emitter.emit_facade(it));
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
    fn emit_facade(&mut self, interface: &Interface) {
        let (library, (namespace, name)) = (&interface.library, &interface.class);
        let class = self
            .metadata
            .define_class(namespace, name, Type::Object, Visibility::Public);
        let task = ForeignType::task_of_object();
        for member in &interface.members {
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
                method.load_export(export);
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
        let required = overload.required();
        let mut parameters = vec![Type::Object; required];
        parameters.extend(overload.has_rest.then_some(Type::Objects));
        let result = match returns {
            Returns::Object => Type::Object,
            Returns::Task(result) | Returns::Typed(result) => self.metadata.foreign_type(result),
        };
        if let Some(types) = &overload.types {
            let foreign = types.parameters.iter();
            parameters = foreign.map(|it| self.metadata.foreign_type(it)).collect();
        }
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
            method.load_export(export);
            method.new_array(required);
            for index in 0..required {
                method.il.duplicate();
                method.il.int32(index as i32);
                method.il.load(Slot::Argument(index as u16));
                if let Some(types) = &overload.types {
                    method.box_foreign(&types.parameters[index]);
                }
                method.il.store_element(&method.emitter.metadata);
            }
            if overload.has_rest {
                method.il.load(Slot::Argument(required as u16));
                method.call_runtime("Facades", "Append");
            }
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
}

impl MethodWriter<'_, '_> {
    fn load_export(&mut self, export: Export<'_>) {
        let initialise = self.emitter.accessor(export.library, Accessor::Initialise);
        self.il.method_pointer(initialise);
        self.call_runtime("Facades", "Start");
        let getter = Accessor::Get(export.global.name.clone());
        self.call_accessor(&export.global.library, getter);
    }
}
