//! The static class through which other .NET languages use a library.
//!
//! It has a method for each way to call each exported procedure, and a property that reads each
//! exported variable. It has no state, so the CLR wraps no error of the library's body.

mod exports;
mod interface;
mod names;

pub use exports::Exports;

use clr::{ClassId, Type};
use ir::{Global, LibraryName};
use lower::Code;

use crate::emitter::{Accessor, Emitter, Error, TargetAssembly};
use crate::il::Slot;
use crate::method::MethodWriter;
use crate::object::{MethodKind, Object, Visibility};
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

impl Emitter<'_> {
    fn emit_facade(&mut self, interface: &Interface) {
        let (library, (namespace, name)) = (&interface.library, &interface.class);
        let class = self
            .metadata
            .define_class(namespace, name, Type::Object, Visibility::Public);
        for member in &interface.members {
            let export = Export {
                class,
                library,
                global: &member.global,
            };
            let getter = self.metadata.define_method(
                class,
                &member.property,
                MethodKind::Getter,
                &[],
                Type::Object,
            );
            self.emit_method(getter, |method| {
                method.load_export(export);
                method.call_runtime("Facades", "Read");
                method.ret();
            });
            for overload in &member.overloads {
                self.emit_overload(export, &member.method, overload);
            }
        }
    }

    fn emit_overload(&mut self, export: Export<'_>, name: &str, overload: &Overload) {
        let required = overload.required();
        let mut parameters = vec![Type::Object; required];
        parameters.extend(overload.has_rest.then_some(Type::Objects));
        let mut result = Type::Object;
        if let Some(types) = &overload.types {
            let foreign = types.parameters.iter();
            parameters = foreign.map(|it| self.metadata.foreign_type(it)).collect();
            result = self.metadata.foreign_type(&types.result);
        }
        let method = self.metadata.define_method(
            export.class,
            name,
            MethodKind::Overload,
            &parameters,
            result,
        );
        self.metadata.name_parameters(method, &overload.parameters);
        self.metadata.definition(method).has_params_array = overload.has_rest;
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
            method.call_runtime("Facades", "Call");
            if let Some(types) = &overload.types {
                method.convert_to_foreign(&types.result);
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
