//! The static class through which other .NET languages use a library.
//!
//! It has a method for each way to call each exported procedure, and a property that reads each
//! exported variable. It has no state, so the CLR wraps no error of the library's body.

mod interface;
mod names;

pub use interface::{Interface, interfaces};

use clr::{ClassId, Type};
use ir::{Body, GlobalId, LibraryName};

use super::Emitter;
use super::il::Slot;
use super::libraries::Library;
use super::metadata::{MethodKind, Visibility};
use super::method::MethodWriter;
use crate::Error;
use interface::Overload;

/// The CLR refuses a class with many more.
const MOST_METHODS: usize = 65_000;

/// An exported variable, and the facade that offers it.
#[derive(Clone, Copy)]
struct Export<'a> {
    class: ClassId,
    library: &'a LibraryName,
    global: GlobalId,
}

impl Emitter<'_> {
    pub(super) fn emit_facade(&mut self, interface: &Interface, body: &Body) {
        let (library, (namespace, name)) = (&body.library, &interface.class);
        let methods = interface.members.iter().map(|it| 1 + it.overloads.len());
        if methods.sum::<usize>() > MOST_METHODS {
            let message = format!("the class of {library} has more than {MOST_METHODS} members");
            self.fail(Error::TooLarge(message));
        }
        let class = self
            .metadata
            .define_class(namespace, name, Type::Object, Visibility::Public);
        for (member, &(_, global)) in interface.members.iter().zip(&body.exports) {
            let export = Export {
                class,
                library,
                global,
            };
            let getter = self.metadata.define_property(class, &member.property);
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
        if overload.has_rest {
            self.metadata.mark_last_parameter_as_params(method);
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
                method.call_runtime("ArgumentArrays", "Store");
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
        let Library::Own { initialise, .. } = self.emitter.libraries[export.library] else {
            unreachable!("{} is defined here", export.library)
        };
        self.il.method_pointer(&self.emitter.metadata, initialise);
        self.call_runtime("Facades", "Start");
        self.load_exposed(export.global);
    }
}
