//! Emits a call of one overload of a .NET member, whose arguments have passed their tests.

use clr::Type;
use clr::foreign::{
    Access, DirectCall, ForeignType, Kind, Literal, Overload, Parameter, Passing, Supply,
};
use ir::SiteId;
use lower::Operand;

use crate::border::HELPERS;
use crate::emitter::Error;
use crate::il::{Opcode, Slot};
use crate::method::{Check, MethodWriter};
use crate::object::Relocation;
use crate::sites::Subject;
use crate::writer::FunctionWriter;

type Operands<'o> = std::slice::Iter<'o, Operand>;

/// Where the value of an `out` or a `ref` parameter is once the call has returned.
enum Output {
    In(Slot),
    Behind(Slot),
}

impl FunctionWriter<'_, '_, '_> {
    pub fn call_directly(&mut self, call: &DirectCall, operands: &[Operand], site: SiteId) -> Type {
        let overload = &call.overload;
        let start = self.method.il.offset();
        let operands = &mut operands.iter();
        let mut types = Vec::new();
        if overload.receiver.is_some() {
            types.push(self.load_argument(call, 0, operands));
        }
        let mut outputs = Vec::new();
        for (parameter, supply) in overload.parameters.iter().zip(&call.supplies) {
            let (loaded, output) = self.supply(call, parameter, supply, operands);
            types.push(loaded);
            outputs.extend(output.filter(|_| parameter.is_output()));
        }
        let method = &mut self.method;
        if !call.is_quiet() {
            method.call_runtime(HELPERS, "FlushOutput");
        }
        if call.is_thread_bound() {
            method.call_runtime(HELPERS, "KeepThread");
        }
        method.use_member(overload, types);
        let nothing = Subject {
            operation: None,
            detail: None,
        };
        let row = method.site_row(site, &nothing);
        method.il.note_call(start, row);
        for (index, (parameter, output)) in overload.outputs().zip(outputs).enumerate() {
            self.keep_output(index, &overload.actual(&parameter.declared), &output);
        }
        self.method.receive(&overload.value_type())
    }

    /// The call is always just before, so no other has had the local since.
    pub fn load_output(&mut self, index: usize, declared: &ForeignType) -> Type {
        let tracked = self.method.tracked(declared);
        let Some(&slot) = self.outputs.get(&(index, tracked)) else {
            let fault = "an output is apart from its call".into();
            self.method.emitter.fail(Error::Internal(fault));
            return self.method.il.null();
        };
        self.method.il.load(slot);
        self.method.receive(declared)
    }

    fn keep_output(&mut self, index: usize, declared: &ForeignType, output: &Output) {
        let (Output::In(slot) | Output::Behind(slot)) = *output;
        let mut tracked = self.method.il.load(slot);
        if let Output::Behind(_) = output {
            tracked = self.method.load_through(declared);
        }
        let kept = self.outputs.entry((index, tracked));
        let kept = *kept.or_insert_with(|| self.method.il.new_local(tracked));
        self.method.store(kept);
    }

    fn supply(
        &mut self,
        call: &DirectCall,
        parameter: &Parameter,
        supply: &Supply,
        operands: &mut Operands<'_>,
    ) -> (Type, Option<Output>) {
        let declared = call.overload.actual(&parameter.declared);
        let loaded = match supply {
            Supply::Argument(position) => self.load_argument(call, *position, operands),
            Supply::Items(positions) => self.load_items(call, &declared, positions, operands),
            Supply::Default | Supply::Nothing => {
                let default = parameter.default.as_ref().unwrap_or(&Literal::Null);
                self.method.load_literal(default, &declared)
            }
        };
        if !parameter.is_by_reference {
            return (loaded, None);
        }
        let (address, local) = (
            self.method.address_type(&declared),
            self.method.il.new_local(loaded),
        );
        self.method.store(local);
        match loaded == address {
            true => (self.method.il.load(local), Some(Output::Behind(local))),
            false => (
                self.method.il.address_of_local(local, address),
                Some(Output::In(local)),
            ),
        }
    }

    fn load_items(
        &mut self,
        call: &DirectCall,
        array: &ForeignType,
        positions: &[usize],
        operands: &mut Operands<'_>,
    ) -> Type {
        let (item, tracked) = (&array.arguments()[0], self.method.tracked(array));
        self.method.il.int32(positions.len() as i32);
        (self.method).on_type(Opcode::NewArray, item, &[Type::Int32], tracked);
        for (index, &position) in (0..).zip(positions) {
            self.method.il.duplicate();
            self.method.il.int32(index);
            let stored = [
                tracked,
                Type::Int32,
                self.load_argument(call, position, operands),
            ];
            (self.method).on_type(Opcode::StoreItem, item, &stored, Type::Void);
        }
        tracked
    }

    fn load_argument(
        &mut self,
        call: &DirectCall,
        position: usize,
        operands: &mut Operands<'_>,
    ) -> Type {
        let (passing, parameter) = &call.arguments[position];
        if let Some((form, operand)) = passing.operand().zip(operands.clone().next()) {
            operands.next();
            self.load_operand(operand, form, Check::Proven);
        }
        let is_receiver = position == 0 && call.overload.receiver.is_some();
        match passing {
            Passing::Instance if is_receiver => self.method.receiver(&call.overload.owner),
            _ => self.method.argument(passing, parameter),
        }
    }
}

impl MethodWriter<'_, '_> {
    /// `types` are those of the values on the stack, starting with any receiver.
    pub fn use_member(&mut self, overload: &Overload, types: Vec<Type>) -> Type {
        let metadata = &mut self.emitter.metadata;
        let receiver = overload.receiver.as_ref().map(|_| types[0]);
        match overload.access {
            Access::LoadField => {
                let field = metadata.foreign_field(overload, receiver);
                self.load_field(field)
            }
            Access::StoreField => {
                let field = metadata.foreign_field(overload, receiver);
                self.store_field(field);
                Type::Void
            }
            Access::Constructor | Access::Method => {
                let callee = metadata.foreign_method(overload, types);
                match (overload.access, receiver) {
                    (Access::Constructor, _) => self.new_object(callee),
                    (_, Some(_)) if !overload.owner.is_value_type() => {
                        self.il.call_virtual(metadata, callee)
                    }
                    _ => self.call(callee),
                }
            }
        }
    }

    /// A struct's own members work on the box itself, so what they change stays changed.
    fn receiver(&mut self, owner: &ForeignType) -> Type {
        if owner.is_value_type() {
            let address = self.address_type(owner);
            self.on_type(Opcode::UnboxToAddress, owner, &[Type::Object], address)
        } else {
            let tracked = self.tracked(owner);
            self.reinterpret(Type::Object, tracked)
        }
    }

    fn address(&mut self, holder: Option<&ForeignType>, fields: &[Overload]) -> Type {
        let mut holder = holder.map(|holder| match holder.is_value_type() {
            true => self.call_runtime(HELPERS, "AddressOf"),
            false => self.receiver(holder),
        });
        for overload in fields {
            let address = self.address_type(&overload.value_type());
            let metadata = &mut self.emitter.metadata;
            let field = Relocation::Field(metadata.foreign_field(overload, holder).id);
            let opcode =
                holder.map_or(Opcode::LoadStaticFieldAddress, |_| Opcode::LoadFieldAddress);
            let load = (opcode, Some(field));
            holder = Some(self.il.apply(metadata, load, holder.as_slice(), address));
        }
        holder.unwrap_or(Type::Void)
    }

    /// Converts an operand that has passed its test.
    fn argument(&mut self, passing: &Passing, parameter: &ForeignType) -> Type {
        let tracked = self.tracked(parameter);
        match passing {
            Passing::Fixnum(_) | Passing::Character if tracked != Type::Int64 => {
                self.apply(Opcode::ToInt32, &[Type::Int64], tracked)
            }
            Passing::Fixnum(_) | Passing::Character | Passing::Flonum | Passing::Real => tracked,
            Passing::Single => self.apply(Opcode::ToSingle, &[Type::Double], tracked),
            Passing::Boolean => self.call_runtime(HELPERS, "ToBoolean"),
            Passing::String => self.call_runtime(HELPERS, "ToText"),
            Passing::Place(..) | Passing::Variable => {
                let found = match passing {
                    Passing::Place(holder, fields) => self.address(holder.as_ref(), fields),
                    _ => self.call_runtime(HELPERS, "AddressOf"),
                };
                let address = self.address_type(parameter);
                self.reinterpret(found, address)
            }
            Passing::Literal(text) => self.load_string(text),
            Passing::Enumerator(value) => self.load_literal(&Literal::Integer(*value), parameter),
            Passing::Lambda(invoke) => self.delegate_of_lambda(parameter, invoke),
            Passing::Atom | Passing::Anything => self.call_runtime(HELPERS, "ToObject"),
            Passing::Instance if parameter.is_value_type() => {
                self.on_type(Opcode::UnboxToValue, parameter, &[Type::Object], tracked)
            }
            Passing::Instance | Passing::Bytevector => {
                if parameter.kind() == Some(Kind::Interface) {
                    self.call_runtime(HELPERS, "ToInterface");
                }
                self.reinterpret(Type::Object, tracked)
            }
        }
    }
}
