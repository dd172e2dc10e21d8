//! The code of a class's methods.

use clr::Type;
use clr::foreign::{ForeignType, Literal, Overload, Parameter};
use ir::{BodyIndex, Work};

use super::{Bodies, Emitted, start_library};
use crate::border::HELPERS;
use crate::il::{Condition, Opcode, Slot};
use crate::method::MethodWriter;
use crate::object::Relocation;

type Writer<'w, 'e, 'a> = &'w mut MethodWriter<'e, 'a>;

/// What a procedure is given.
enum Input<'p> {
    This,
    Parameter(Slot, &'p Parameter),
    Nullable(Slot, &'p Parameter),
    TypeArgument(u32),
}

const THIS: Slot = Slot::Argument(0);

/// The runtime's `Callback` takes any more in an array.
const MOST_SEPARATE_INPUTS: usize = 3;

/// A call of a procedure that has been made.
#[derive(Clone, Copy)]
struct Called {
    callback: Slot,
    result: Slot,
}

impl Emitted<'_> {
    pub fn write_method(&self, writer: Writer<'_, '_, '_>, method: &ir::Method) {
        let signature = &method.signature;
        if !signature.has_this() && !matches!(method.work, Work::Call(_)) {
            self.load_bodies(writer);
            writer.il.discard();
        }
        match &method.work {
            Work::Abstract => unreachable!("it has no code"),
            Work::Call(body) => self.call_body(writer, *body, method),
            Work::Construct {
                base,
                arguments,
                body,
            } => {
                if base.owner != signature.owner {
                    self.initialise_fields(writer, false);
                }
                self.construct_base(writer, method, base, *arguments);
                body.inspect(|&body| self.call_body(writer, body, method));
            }
            Work::Forward(target) => {
                let receiver = writer.il.load(THIS);
                forward(writer, signature, receiver, target);
                if signature.result.is_object() {
                    writer.box_foreign(&target.as_inherited(&target.result));
                } else if !signature.result.is_void() {
                    let found = writer.tracked(&target.value_type());
                    let wanted = writer.tracked(&signature.result);
                    writer.reinterpret(found, wanted);
                }
            }
            Work::Load(field) => _ = self.load(writer, *field),
            Work::Store(field) => {
                self.load_holder(writer, *field);
                writer.il.load(parameter_slot(signature, 0));
                writer.store_field(self.fields[*field]);
            }
            Work::AddHandler(field) => {
                self.change_handlers(writer, signature, *field, "AddHandler")
            }
            Work::RemoveHandler(field) => {
                self.change_handlers(writer, signature, *field, "RemoveHandler")
            }
            Work::Raise(field, invoke) => self.raise(writer, signature, *field, invoke),
        }
        writer.ret();
    }

    /// Gives the static fields, or else the others, their first values.
    pub fn initialise_fields(&self, writer: Writer<'_, '_, '_>, is_static: bool) {
        for (index, field) in self.class.fields.iter().enumerate() {
            if let Some(body) = field.initial.filter(|_| field.is_static == is_static) {
                let callback = self.callback(writer, body);
                let called = call(writer, callback, &[]);
                self.load_holder(writer, index);
                convert(writer, called, None, &field.declared);
                writer.store_field(self.fields[index]);
            }
        }
    }

    /// Leaves the result on the stack.
    fn call_body(&self, writer: Writer<'_, '_, '_>, body: BodyIndex, method: &ir::Method) {
        let signature = &method.signature;
        let callback = self.callback(writer, body);
        let is_named = matches!(self.bodies, Bodies::Shared(..));
        let mut inputs = inputs(method, is_named && signature.has_this());
        let types = (0..signature.type_parameters.len() as u32).filter(|_| is_named);
        inputs.extend(types.map(Input::TypeArgument));
        let has_outputs = signature.outputs().next().is_some();
        if signature.result.is_task() && !has_outputs {
            load_array(writer, &inputs);
            writer.load_type(&signature.result);
            writer.call_runtime("Callback", "Start");
            return writer.cast_to_foreign(&signature.result);
        }
        let called = call(writer, callback, &inputs);
        if has_outputs {
            let count = signature.outputs().count() + usize::from(!signature.result.is_void());
            let parameters = signature.parameters.iter().enumerate().rev();
            for ((index, output), value) in parameters
                .filter(|it| it.1.is_output())
                .zip((0..count).rev())
            {
                writer.il.load(parameter_slot(signature, index));
                convert(writer, called, Some((value, count)), &output.declared);
                writer.store_through(&output.declared);
            }
            if !signature.result.is_void() {
                convert(writer, called, Some((0, count)), &signature.result);
            }
        } else if !signature.result.is_void() {
            convert(writer, called, None, &signature.result);
        }
    }

    /// Loads the runtime's `Callback`, and keeps it in a local too.
    fn callback(&self, writer: Writer<'_, '_, '_>, body: BodyIndex) -> Slot {
        self.load_bodies(writer);
        writer.il.int32(body as i32);
        let found = match self.bodies {
            Bodies::Own(base) => writer.call_runtime(base, "BodyAt"),
            Bodies::Shared(..) => writer.call_runtime("Classes", "BodyAt"),
        };
        let local = writer.il.new_local(found);
        writer.il.duplicate();
        writer.store(local);
        local
    }

    /// Loads what has the callbacks. It is an error if the class's definition has not run.
    fn load_bodies(&self, writer: Writer<'_, '_, '_>) {
        let Bodies::Shared(table, library) = self.bodies else {
            writer.il.load(THIS);
            return;
        };
        if let Some(library) = library {
            start_library(writer, library, table);
        }
        writer.load_field(table);
        writer.load_string(&writer.emitter.metadata.tables.classes[self.id].name.clone());
        writer.call_runtime("Classes", "Defined");
    }

    fn construct_base(
        &self,
        writer: Writer<'_, '_, '_>,
        own: &ir::Method,
        base: &Overload,
        arguments: Option<(BodyIndex, usize)>,
    ) {
        let given = arguments.map(|(body, count)| {
            let callback = self.callback(writer, body);
            (call(writer, callback, &inputs(own, false)), count)
        });
        let mut types = vec![writer.il.load(THIS)];
        for (index, parameter) in base.parameters.iter().enumerate() {
            let declared = base.actual(&parameter.declared);
            match given.filter(|&(_, count)| index < count) {
                Some((called, count)) => convert(writer, called, Some((index, count)), &declared),
                None => {
                    let default = parameter.default.as_ref().unwrap_or(&Literal::Null);
                    writer.load_literal(default, &declared);
                }
            }
            types.push(writer.tracked(&declared));
        }
        let metadata = &mut writer.emitter.metadata;
        let constructor = Relocation::Method(metadata.foreign_method(base, Vec::new()));
        (writer.il).apply(
            metadata,
            (Opcode::Call, Some(constructor)),
            &types,
            Type::Void,
        );
    }

    fn change_handlers(
        &self,
        writer: Writer<'_, '_, '_>,
        signature: &Overload,
        field: usize,
        helper: &str,
    ) {
        self.load_holder(writer, field);
        writer.il.address_of(self.fields[field]);
        writer.il.load(parameter_slot(signature, 0));
        writer.box_foreign(&signature.parameters[0].declared);
        writer.call_runtime("Classes", helper);
    }

    fn raise(&self, writer: Writer<'_, '_, '_>, own: &Overload, field: usize, invoke: &Overload) {
        let has_handlers = writer.il.new_label();
        self.load(writer, field);
        writer.il.duplicate();
        writer.il.branch(Condition::True, has_handlers);
        writer.il.discard();
        if !own.result.is_void() {
            writer.load_default(&own.result);
        }
        writer.ret();
        writer.il.place(has_handlers);
        writer.cast_to_foreign(&invoke.owner);
        let receiver = writer.tracked(&invoke.owner);
        forward(writer, own, receiver, invoke);
    }

    fn load(&self, writer: Writer<'_, '_, '_>, field: usize) -> Type {
        self.load_holder(writer, field);
        writer.load_field(self.fields[field])
    }

    fn load_holder(&self, writer: Writer<'_, '_, '_>, field: usize) {
        if !self.class.fields[field].is_static {
            writer.il.load(THIS);
        }
    }
}

fn parameter_slot(method: &Overload, index: usize) -> Slot {
    Slot::Argument((index + usize::from(method.has_this())) as u16)
}

/// Calls `target` on the object on the stack, with the method's own arguments.
fn forward(writer: Writer<'_, '_, '_>, own: &Overload, receiver: Type, target: &Overload) {
    let arguments = (0..own.parameters.len()).map(|it| writer.il.load(parameter_slot(own, it)));
    let types = [receiver].into_iter().chain(arguments).collect();
    writer.use_member(target, types);
}

fn inputs(method: &ir::Method, takes_this: bool) -> Vec<Input<'_>> {
    let signature = &method.signature;
    let parameters = signature.parameters.iter().enumerate();
    let inputs = parameters.filter(|(_, it)| !it.is_out);
    let inputs = inputs.map(
        |(index, it)| match method.nullable_parameters.contains(&index) {
            true => Input::Nullable(parameter_slot(signature, index), it),
            false => Input::Parameter(parameter_slot(signature, index), it),
        },
    );
    let this = takes_this.then_some(Input::This);
    this.into_iter().chain(inputs).collect()
}

fn load_input(writer: Writer<'_, '_, '_>, input: &Input<'_>) {
    match *input {
        Input::This => _ = writer.il.load(THIS),
        Input::Parameter(slot, parameter) => {
            writer.il.load(slot);
            if parameter.is_by_reference {
                writer.load_through(&parameter.declared);
            }
            let received = writer.receive(&parameter.declared);
            writer.box_value(received);
        }
        Input::Nullable(slot, parameter) => {
            writer.il.load(slot);
            writer.box_foreign(&parameter.declared);
            writer.load_type(&parameter.declared);
            writer.call_runtime("Callback", "ReceiveNullable");
        }
        Input::TypeArgument(index) => _ = writer.load_type(&ForeignType::MethodVariable(index)),
    }
}

fn load_array(writer: Writer<'_, '_, '_>, inputs: &[Input<'_>]) {
    writer.new_array(inputs.len());
    for (index, input) in (0..).zip(inputs) {
        writer.il.duplicate();
        writer.il.int32(index);
        load_input(writer, input);
        writer.il.store_element(&writer.emitter.metadata);
    }
}

/// Takes the callback from the stack.
fn call(writer: Writer<'_, '_, '_>, callback: Slot, inputs: &[Input<'_>]) -> Called {
    if inputs.len() <= MOST_SEPARATE_INPUTS {
        inputs.iter().for_each(|it| load_input(writer, it));
        writer.call_runtime("Callback", &format!("Call{}", inputs.len()));
    } else {
        load_array(writer, inputs);
        writer.call_runtime("Callback", "CallMany");
    }
    let result = writer.il.new_local(Type::Object);
    writer.store(result);
    Called { callback, result }
}

/// Loads the result as a .NET value, or else the value at an index among so many.
fn convert(
    writer: Writer<'_, '_, '_>,
    called: Called,
    part: Option<(usize, usize)>,
    wanted: &ForeignType,
) {
    let is_boolean = wanted.system_name() == Some("Boolean");
    if !is_boolean {
        writer.il.load(called.callback);
    }
    if let Some((index, count)) = part {
        writer.il.load(called.callback);
        writer.il.load(called.result);
        writer.il.int32(index as i32);
        writer.il.int32(count as i32);
        writer.call_runtime("Callback", "ValueAt");
    } else {
        writer.il.load(called.result);
    }
    if is_boolean {
        writer.call_runtime(HELPERS, "ToBoolean");
    } else if wanted.system_name() == Some("Int32") {
        let (found, tracked) = (
            writer.call_runtime("Callback", "ToInt32"),
            writer.tracked(wanted),
        );
        writer.reinterpret(found, tracked);
    } else {
        writer.load_type(wanted);
        writer.call_runtime("Callback", "Convert");
        writer.cast_to_foreign(wanted);
    }
}
