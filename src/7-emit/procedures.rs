//! The class of each procedure that is a value: its captures, and an entry for each argument count.

use clr::Type;
use ir::Constant;
use lower::{Captures, EntryPoint, ProcedureId};

use crate::declarations::Field;
use crate::emitter::{Emitter, Pending, ProcedureClass};
use crate::homes::{Home, MOST_DIRECT_ARGUMENTS};
use crate::il::{Condition, Slot};
use crate::method::MethodWriter;
use crate::object::{MethodId, MethodKind, Visibility};
use crate::sites::Subject;
use crate::writer::clr_type;

/// A rest parameter has an entry of its own for up to this many items.
const MOST_DIRECT_REST: usize = 2;

impl<'a> Emitter<'a> {
    pub fn procedure_class(&mut self, id: ProcedureId) -> &mut ProcedureClass {
        if self.procedures[id].is_none() {
            self.procedures[id] = Some(self.define_procedure_class(id));
            self.pending.push(Pending::Procedure(id));
        }
        self.procedures[id].as_mut().expect("it was just defined")
    }

    fn define_procedure_class(&mut self, id: ProcedureId) -> ProcedureClass {
        let procedure = &self.code.procedures[id];
        let name = self.procedure_name(id);
        let class =
            self.metadata
                .define_class("Procedures", name, Type::PROCEDURE, Visibility::Internal);
        let fields = match &procedure.captures {
            Captures::None => Vec::new(),
            Captures::Environment => {
                vec![
                    self.metadata
                        .define_field(class, "environment", Type::Objects),
                ]
            }
            Captures::Fields(forms) => (forms.iter().enumerate())
                .map(|(index, &form)| {
                    self.metadata
                        .define_field(class, &format!("capture{index}"), clr_type(form))
                })
                .collect(),
        };
        ProcedureClass {
            class,
            constructor: self.emit_constructor(class, "Procedure", &fields),
            fields,
            shared: None,
        }
    }

    /// Declares the override of `Procedure`'s entry for `count` arguments.
    pub fn define_entry(&mut self, id: ProcedureId, count: usize) -> MethodId {
        self.override_entry(id, &format!("Call{count}"))
    }

    /// Unoptimized, the method has the procedure's name, for debuggers. But the JIT devirtualizes no call
    /// of such an override, so otherwise only the class has the name.
    pub fn override_entry(&mut self, id: ProcedureId, entry: &str) -> MethodId {
        let (class, name) = (self.procedure_class(id).class, self.procedure_name(id));
        let entry = clr::runtime().method("Procedure", entry);
        let name = if self.code.is_optimized {
            entry.name
        } else {
            name
        };
        self.metadata.define_override(class, name, entry)
    }

    fn procedure_name(&self, id: ProcedureId) -> &'a str {
        let procedure = &self.code.procedures[id];
        let first = procedure.entries.first();
        let name = first.map(|entry| &self.code.functions[entry.function].name);
        name.or(procedure.name.as_ref())
            .map_or("lambda", |name| name)
    }

    pub fn emit_entries(&mut self, id: ProcedureId) {
        let procedure = &self.code.procedures[id];
        for count in 0..=MOST_DIRECT_ARGUMENTS {
            match procedure.entry_for(count) {
                Some(entry) if self.homes[entry.function] != Home::Static => {
                    _ = self.function_method(entry.function)
                }
                Some(entry) if count <= entry.required + MOST_DIRECT_REST => {
                    self.emit_forwarding_entry(id, entry, count)
                }
                _ => {}
            }
        }
        if procedure.entries.iter().any(needs_array_entry) {
            self.emit_array_entry(id);
        }
        if let Some(function) = procedure.flonum_entry {
            self.emit_flonum_entry(id, function);
        }
        if !procedure.number_versions.is_empty() {
            self.emit_number_entry(id);
        }
        if procedure.shows_run {
            self.emit_run_getter(id);
        }
        let class = self.procedure_class(id).class;
        if !procedure.needs_driver && !self.code.is_only_scheme {
            let overridden = clr::runtime().method("Procedure", "NeedsDriver");
            let method = (self.metadata).define_override(class, overridden.name, overridden);
            self.emit_method(method, |method| {
                method.il.boolean(false);
                method.ret();
            });
        }
        let definition =
            self.metadata
                .define_method(class, "Definition", MethodKind::Override, &[], Type::Site);
        let detail = procedure.describe_arity(self.hidden_arity);
        self.emit_method(definition, |method| {
            method.load_site(
                procedure.site,
                &Subject {
                    operation: procedure.name.clone(),
                    detail,
                },
            );
            method.ret();
        });
    }

    /// A base class could hold the run, but the quick test for a procedure needs that to be `Procedure`.
    fn emit_run_getter(&mut self, id: ProcedureId) {
        let is_environment = self.code.procedures[id].captures == Captures::Environment;
        let field = self.procedure_class(id).fields[0];
        let getter = self.override_entry(id, "SharedRun");
        self.emit_method(getter, |method| {
            method.il.load(Slot::Argument(0));
            method.load_field(field);
            if is_environment {
                method.load_element(0);
            }
            method.ret();
        });
    }

    fn emit_forwarding_entry(&mut self, id: ProcedureId, entry: EntryPoint, count: usize) {
        let takes_self = self.code.procedures[id].takes_self;
        let method = self.define_entry(id, count);
        self.emit_method(method, |method| {
            (u16::from(!takes_self)..=count as u16)
                .for_each(|argument| _ = method.il.load(Slot::Argument(argument)));
            if entry.has_rest {
                method.load_constant(&Constant::Null, Type::Object);
                let cons = method.runtime_method("Pair", ".ctor");
                (entry.required..count).for_each(|_| _ = method.new_object(cons));
            }
            method.forward_to(entry, Slot::Argument(count as u16 + 1));
        });
    }

    fn emit_array_entry(&mut self, id: ProcedureId) {
        let procedure = &self.code.procedures[id];
        let [this, arguments, budget] = [0, 1, 2].map(Slot::Argument);
        let method = self.override_entry(id, "CallMany");
        self.emit_method(method, |method| {
            for &entry in procedure
                .entries
                .iter()
                .filter(|entry| needs_array_entry(entry))
            {
                let next = method.il.new_label();
                method.il.load(arguments);
                method.il.array_length(&method.emitter.metadata);
                method.il.int32(entry.required as i32);
                method.il.branch(
                    if entry.has_rest {
                        Condition::Less
                    } else {
                        Condition::NotEqual
                    },
                    next,
                );
                if procedure.takes_self {
                    method.il.load(this);
                }
                for index in 0..entry.required {
                    method.il.load(arguments);
                    method.load_element(index);
                }
                if entry.has_rest {
                    method.il.load(arguments);
                    method.il.int32(entry.required as i32);
                    method.call_runtime("ArgumentArrays", "ListFrom");
                }
                method.forward_to(entry, budget);
                method.il.place(next);
            }
            [this, arguments, budget]
                .into_iter()
                .for_each(|argument| _ = method.il.load(argument));
            method.call_runtime("Procedure", "CallMany");
            method.ret();
        });
    }

    fn shared_field(&mut self, id: ProcedureId) -> Field {
        if let Some(field) = self.procedure_class(id).shared {
            return field;
        }
        let field = match self.procedure_globals.get(&id) {
            Some(&global) => self.global_field(global),
            None => {
                let class = self.procedure_class(id).class;
                self.metadata.define_static_field(
                    class,
                    "shared",
                    Type::Object,
                    Visibility::Internal,
                )
            }
        };
        *self.procedure_class(id).shared.insert(field)
    }
}

fn needs_array_entry(entry: &EntryPoint) -> bool {
    entry.has_rest || entry.required > MOST_DIRECT_ARGUMENTS
}

impl MethodWriter<'_, '_> {
    /// Makes a procedure of what is on the stack for its fields.
    pub fn new_procedure(&mut self, id: ProcedureId) -> Type {
        let constructor = self.emitter.procedure_class(id).constructor;
        self.new_object(constructor)
    }

    /// Loads a procedure without captures. It is made on first use, to keep start-up short.
    /// A copy of another unit's procedure has no object of its own.
    pub fn load_shared_procedure(&mut self, id: ProcedureId) -> Type {
        if let Some(&global) = self.emitter.procedure_globals.get(&id)
            && !self.emitter.code.storage[global].is_own()
        {
            self.load_global(global);
            return self.il.assume(Type::PROCEDURE);
        }
        let (field, made) = (self.emitter.shared_field(id), self.il.new_label());
        self.load_field(field);
        self.il.duplicate();
        self.il.branch(Condition::True, made);
        self.il.discard();
        self.new_procedure(id);
        self.il.address_of(field);
        self.call_runtime("Procedure", "Share");
        self.il.place(made);
        self.il.assume(Type::PROCEDURE)
    }

    /// Calls the entry's function with the arguments on the stack, and returns its result.
    fn forward_to(&mut self, entry: EntryPoint, budget: Slot) {
        let function = &self.emitter.code.functions[entry.function];
        self.call_function(entry.function, Some(budget));
        self.return_result(clr_type(function.result), function.unwinds, Type::Object);
    }
}
