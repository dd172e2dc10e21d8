//! Builds a method's IL, checking the types on the stack as it goes.
//!
//! The JIT accepts a missing box or cast and then corrupts memory, so a mistake has to be caught
//! here. The first one is kept, and fails the build.

use clr::Type;
use index_vec::{IndexVec, define_index_type};

use super::opcodes::{Condition, Opcode};
use crate::declarations::{Declarations, Field};
use crate::object::{
    Body, CallRange, FrameworkMethod, MethodId, MethodKind, MethodSymbols, Relocation, SiteRow,
};

define_index_type! { pub struct Label = u32; }

/// A parameter or a local variable of the method.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Argument(u16),
    Local(u16),
}

#[derive(Clone, Copy)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

pub struct Il {
    body: Body,
    arguments: Vec<Type>,
    result: Type,
    locals: Vec<Type>,
    /// `None` after an instruction that doesn't go on to the next.
    stack: Option<Vec<Type>>,
    labels: IndexVec<Label, Place>,
    branches: Vec<Branch>,
    fault: Option<String>,
}

#[derive(Default)]
struct Place {
    offset: Option<usize>,
    /// What the stack holds there, once a branch or the label itself has shown that.
    stack: Option<Vec<Type>>,
}

/// A word of the code that is to hold the distance from `origin` to `target`.
struct Branch {
    word: usize,
    origin: usize,
    target: Label,
}

impl Il {
    pub fn new(metadata: &Declarations, method: MethodId) -> Il {
        Il {
            body: Body {
                method,
                code: Vec::new(),
                relocations: Vec::new(),
                locals: 0,
                most_stack: 0,
                calls: Vec::new(),
                symbols: MethodSymbols::default(),
            },
            arguments: metadata.tables.methods[method].parameters.clone(),
            result: metadata.tables.methods[method].result,
            locals: Vec::new(),
            stack: Some(Vec::new()),
            labels: IndexVec::new(),
            branches: Vec::new(),
            fault: None,
        }
    }

    pub fn finish(mut self, metadata: &mut Declarations) -> Result<Body, String> {
        self.require(self.stack.is_none(), || "control runs off the end".into());
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        for branch in self.branches {
            let target = self.labels[branch.target].offset;
            let target = target.ok_or("a branch goes to a label that was never placed")?;
            let distance = target as i32 - branch.origin as i32;
            self.body.code[branch.word..][..4].copy_from_slice(&distance.to_le_bytes());
        }
        self.body.locals = metadata.tables.locals.insert_full(self.locals).0;
        self.body.code.shrink_to_fit();
        self.body.relocations.shrink_to_fit();
        Ok(self.body)
    }

    pub fn offset(&self) -> usize {
        self.body.code.len()
    }

    /// Records that the code since `start` makes the Scheme call at `site`.
    pub fn note_call(&mut self, start: usize, site: SiteRow) {
        let offsets = start as u32..self.offset() as u32;
        self.body.calls.push(CallRange { offsets, site });
    }

    pub fn attach_symbols(&mut self, symbols: MethodSymbols) {
        self.body.symbols = symbols;
    }

    pub fn new_local(&mut self, clr_type: Type) -> Slot {
        self.locals.push(clr_type);
        self.require(self.locals.len() < usize::from(u16::MAX), || {
            "there are too many locals".into()
        });
        Slot::Local((self.locals.len() - 1) as u16)
    }

    pub fn load(&mut self, slot: Slot) -> Type {
        match slot {
            Slot::Argument(index @ ..4) => self.add(Opcode::LoadArgument0.plus(index)),
            Slot::Local(index @ ..4) => self.add(Opcode::LoadLocal0.plus(index)),
            Slot::Argument(index) => {
                self.add_indexed(Opcode::LoadArgumentShort, Opcode::LoadArgument, index)
            }
            Slot::Local(index) => {
                self.add_indexed(Opcode::LoadLocalShort, Opcode::LoadLocal, index)
            }
        }
        self.push(self.type_of(slot))
    }

    pub fn store(&mut self, metadata: &Declarations, slot: Slot) {
        self.pop_as(metadata, self.type_of(slot));
        match slot {
            Slot::Local(index @ ..4) => self.add(Opcode::StoreLocal0.plus(index)),
            Slot::Argument(index) => {
                self.add_indexed(Opcode::StoreArgumentShort, Opcode::StoreArgument, index)
            }
            Slot::Local(index) => {
                self.add_indexed(Opcode::StoreLocalShort, Opcode::StoreLocal, index)
            }
        }
    }

    pub fn int32(&mut self, value: i32) -> Type {
        match i8::try_from(value) {
            Ok(small @ -1..=8) => self.add(Opcode::LoadMinus1.plus((small + 1) as u16)),
            Ok(small) => self.add_with(Opcode::LoadInt8, small.to_le_bytes()),
            Err(_) => self.add_with(Opcode::LoadInt32, value.to_le_bytes()),
        }
        self.push(Type::Int32)
    }

    pub fn boolean(&mut self, value: bool) -> Type {
        self.add(Opcode::Load0.plus(value.into()));
        self.push(Type::Boolean)
    }

    pub fn int64(&mut self, value: i64) -> Type {
        self.add_with(Opcode::LoadInt64, value.to_le_bytes());
        self.push(Type::Int64)
    }

    pub fn double(&mut self, value: f64) -> Type {
        self.add_with(Opcode::LoadDouble, value.to_le_bytes());
        self.push(Type::Double)
    }

    pub fn null(&mut self) -> Type {
        self.add(Opcode::LoadNull);
        self.push(Type::Object)
    }

    pub fn string(&mut self, metadata: &mut Declarations, text: &str) -> Type {
        let index = metadata.tables.strings.insert_full(text.into()).0;
        self.add_relocated(Opcode::LoadString, Relocation::String(index));
        self.push(Type::String)
    }

    pub fn site(&mut self, row: SiteRow) -> Type {
        self.add_relocated(Opcode::LoadInt64, Relocation::Site(row));
        self.body.code.extend([0; 4]);
        self.push(Type::Site)
    }

    /// Loads an index that is known only when the units are joined.
    pub fn index(&mut self, index: Relocation) -> Type {
        self.add_relocated(Opcode::LoadInt32, index);
        self.push(Type::Int32)
    }

    pub fn duplicate(&mut self) {
        let top = self.pop();
        self.add(Opcode::Duplicate);
        self.push(top);
        self.push(top);
    }

    pub fn discard(&mut self) {
        self.pop();
        self.add(Opcode::Pop);
    }

    /// Treats the object on the stack as one of class `known`, which the caller has made sure of.
    pub fn assume(&mut self, known: Type) -> Type {
        let top = self.pop();
        self.require(top.is_reference() && known.is_reference(), || {
            format!("{top:?} is assumed to be {known:?}")
        });
        self.push(known)
    }

    /// Treats the value on the stack as another type that the CLR holds in the same way.
    pub fn reinterpret(&mut self, metadata: &Declarations, from: Type, to: Type) -> Type {
        self.pop_as(metadata, from);
        self.push(to)
    }

    /// Adds an instruction that replaces values of the types `from` with one of type `to`.
    pub fn apply(
        &mut self,
        metadata: &Declarations,
        (opcode, token): (Opcode, Option<Relocation>),
        from: &[Type],
        to: Type,
    ) -> Type {
        for &operand in from.iter().rev() {
            self.pop_as(metadata, operand);
        }
        match token {
            Some(token) => self.add_relocated(opcode, token),
            None => self.add(opcode),
        }
        if to == Type::Void { to } else { self.push(to) }
    }

    pub fn arithmetic(&mut self, operation: Arithmetic) -> Type {
        let operands = self.pop_two_numbers();
        self.add(match operation {
            Arithmetic::Add => Opcode::Add,
            Arithmetic::Subtract => Opcode::Subtract,
            Arithmetic::Multiply => Opcode::Multiply,
            Arithmetic::Divide => Opcode::Divide,
        });
        self.push(operands)
    }

    /// Loads the `System.Type` for a token.
    pub fn type_object(&mut self, metadata: &mut Declarations, token: Relocation) -> Type {
        self.add_relocated(Opcode::LoadToken, token);
        self.push(Type::NativeInt);
        self.call_framework(metadata, FrameworkMethod::GetTypeFromHandle)
    }

    /// Tests whether an object's class is exactly `class`. The JIT makes one comparison of this.
    pub fn is_exactly(&mut self, metadata: &mut Declarations, class: Type) -> Type {
        self.call_framework(metadata, FrameworkMethod::GetType);
        let token = metadata.type_token(class);
        self.type_object(metadata, token);
        self.call_framework(metadata, FrameworkMethod::TypesEqual)
    }

    /// Tests whether two references are to one object.
    pub fn are_same(&mut self, metadata: &Declarations) -> Type {
        self.apply(
            metadata,
            (Opcode::AreEqual, None),
            &[Type::Object; 2],
            Type::Boolean,
        )
    }

    /// Makes the next instruction, which loads or stores a field, an acquire or a release.
    pub fn volatile(&mut self) {
        self.add(Opcode::Volatile);
    }

    pub fn load_field(&mut self, metadata: &Declarations, field: Field) -> Type {
        let opcode = field
            .owner
            .map_or(Opcode::LoadStaticField, |_| Opcode::LoadField);
        let instruction = (opcode, Some(Relocation::Field(field.id)));
        self.apply(
            metadata,
            instruction,
            field.owner.as_slice(),
            field.clr_type,
        )
    }

    pub fn store_field(&mut self, metadata: &Declarations, field: Field) {
        self.pop_as(metadata, field.clr_type);
        let opcode = field
            .owner
            .map_or(Opcode::StoreStaticField, |_| Opcode::StoreField);
        let instruction = (opcode, Some(Relocation::Field(field.id)));
        self.apply(metadata, instruction, field.owner.as_slice(), Type::Void);
    }

    /// Pushes a reference to a field that holds an object, or the address of data.
    pub fn address_of(&mut self, field: Field) -> Type {
        let opcode = match field.owner {
            Some(_) => {
                self.pop();
                Opcode::LoadFieldAddress
            }
            None => Opcode::LoadStaticFieldAddress,
        };
        self.add_relocated(opcode, Relocation::Field(field.id));
        if field.clr_type == Type::Object {
            return self.push(Type::ObjectSlot);
        }
        self.add(Opcode::ToNativeUInt);
        self.push(Type::NativeInt)
    }

    /// Pushes a reference to a local, which is tracked as `address`.
    pub fn address_of_local(&mut self, slot: Slot, address: Type) -> Type {
        let holds_object = self.type_of(slot) == Type::Object;
        match slot {
            Slot::Local(index) if holds_object || address != Type::ObjectSlot => {
                self.add_with(Opcode::LoadLocalAddress, index.to_le_bytes())
            }
            _ => self.require(false, || "an address is of no such local".into()),
        }
        self.push(address)
    }

    /// Replaces a length with a new `object[]`.
    pub fn new_array(&mut self, metadata: &mut Declarations) -> Type {
        let instruction = (Opcode::NewArray, Some(metadata.type_token(Type::Object)));
        self.apply(metadata, instruction, &[Type::Int32], Type::Objects)
    }

    pub fn array_length(&mut self, metadata: &Declarations) -> Type {
        self.pop_as(metadata, Type::Objects);
        self.add(Opcode::LoadLength);
        self.add(Opcode::ToInt32);
        self.push(Type::Int32)
    }

    /// Replaces an `object[]` and an index with that item.
    pub fn load_element(&mut self, metadata: &Declarations) -> Type {
        let operands = [Type::Objects, Type::Int32];
        self.apply(
            metadata,
            (Opcode::LoadElement, None),
            &operands,
            Type::Object,
        )
    }

    /// Takes an `object[]`, an index and the value.
    pub fn store_element(&mut self, metadata: &Declarations) -> Type {
        let operands = [Type::Objects, Type::Int32, Type::Object];
        self.apply(
            metadata,
            (Opcode::StoreElement, None),
            &operands,
            Type::Void,
        )
    }

    /// Calls exactly this method, even if it is virtual.
    pub fn call(&mut self, metadata: &Declarations, method: MethodId) -> Type {
        self.invoke(metadata, Opcode::Call, method)
    }

    pub fn call_virtual(&mut self, metadata: &Declarations, method: MethodId) -> Type {
        self.invoke(metadata, Opcode::CallVirtual, method)
    }

    pub fn new_object(&mut self, metadata: &Declarations, id: MethodId) -> Type {
        let constructor = &metadata.tables.methods[id];
        self.require(constructor.kind == MethodKind::Constructor, || {
            "newobj needs a constructor".into()
        });
        let instruction = (Opcode::NewObject, Some(Relocation::Method(id)));
        let (class, parameters) = (constructor.parameters[0], &constructor.parameters[1..]);
        self.apply(metadata, instruction, parameters, class)
    }

    pub fn method_pointer(&mut self, method: MethodId) -> Type {
        self.add_relocated(Opcode::LoadMethodPointer, Relocation::Method(method));
        self.push(Type::NativeInt)
    }

    pub fn ret(&mut self, metadata: &Declarations) {
        if self.result != Type::Void {
            self.pop_as(metadata, self.result);
        }
        self.add(Opcode::Return);
        let left = self.stack.take();
        self.require(left.as_ref().is_some_and(Vec::is_empty), || {
            format!("{left:?} is on the stack at a return")
        });
    }

    /// Ends a path that no run reaches.
    pub fn unreachable(&mut self) {
        self.null();
        self.add(Opcode::Throw);
        self.stack = None;
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(Place::default())
    }

    pub fn place(&mut self, label: Label) {
        // With no branch to it yet, the CLR takes the stack to be empty.
        if self.stack.is_none() {
            self.stack = Some(self.labels[label].stack.clone().unwrap_or_default());
        }
        self.arrive_at(label);
        self.labels[label].offset = Some(self.offset());
    }

    pub fn branch(&mut self, condition: Condition, label: Label) {
        match condition {
            Condition::Always => {}
            Condition::False | Condition::True => {
                let tested = self.pop();
                self.require(tested == Type::Boolean || tested.is_reference(), || {
                    format!("{tested:?} is tested")
                });
            }
            Condition::Equal | Condition::NotEqual if self.top().is_reference() => {
                let (right, left) = (self.pop(), self.pop());
                self.require(left.is_reference(), || {
                    format!("{left:?} is compared with {right:?}")
                });
            }
            _ => _ = self.pop_two_numbers(),
        }
        self.add(condition.into());
        self.add_targets(&[label]);
        if condition == Condition::Always {
            self.stack = None;
        }
    }

    pub fn switch(&mut self, metadata: &Declarations, labels: &[Label]) {
        self.pop_as(metadata, Type::Int32);
        self.add_with(Opcode::Switch, (labels.len() as u32).to_le_bytes());
        self.add_targets(labels);
    }

    /// Ends an instruction with room for the distance from its end to each label.
    fn add_targets(&mut self, targets: &[Label]) {
        let origin = self.offset() + 4 * targets.len();
        for &target in targets {
            self.arrive_at(target);
            let word = self.offset();
            self.branches.push(Branch {
                word,
                origin,
                target,
            });
            self.body.code.extend([0; 4]);
        }
    }

    fn arrive_at(&mut self, label: Label) {
        let here = self.stack.as_deref().unwrap_or_default();
        let there = self.labels[label].stack.get_or_insert_with(|| here.into());
        if here != there {
            let fault = format!("{here:?} and {there:?} meet at a label");
            self.require(false, || fault);
        }
    }

    fn call_framework(&mut self, metadata: &mut Declarations, method: FrameworkMethod) -> Type {
        let method = metadata.framework_method(method);
        self.call(metadata, method)
    }

    fn invoke(&mut self, metadata: &Declarations, opcode: Opcode, id: MethodId) -> Type {
        let method = &metadata.tables.methods[id];
        let instruction = (opcode, Some(Relocation::Method(id)));
        self.apply(metadata, instruction, &method.parameters, method.result)
    }

    fn type_of(&self, slot: Slot) -> Type {
        match slot {
            Slot::Argument(index) => self.arguments[usize::from(index)],
            Slot::Local(index) => self.locals[usize::from(index)],
        }
    }

    fn add(&mut self, opcode: Opcode) {
        self.require(self.stack.is_some(), || {
            format!("nothing reaches {opcode:?}")
        });
        match (opcode as u16).to_be_bytes() {
            [0, only] => self.body.code.push(only),
            both => self.body.code.extend(both),
        }
    }

    fn add_with<const N: usize>(&mut self, opcode: Opcode, argument: [u8; N]) {
        self.add(opcode);
        self.body.code.extend(argument);
    }

    fn add_indexed(&mut self, short: Opcode, long: Opcode, index: u16) {
        match u8::try_from(index) {
            Ok(small) => self.add_with(short, [small]),
            Err(_) => self.add_with(long, index.to_le_bytes()),
        }
    }

    fn add_relocated(&mut self, opcode: Opcode, relocation: Relocation) {
        self.add_with(opcode, relocation.to_word().to_le_bytes());
        self.body.relocations.push(self.offset() as u32 - 4);
    }

    fn push(&mut self, clr_type: Type) -> Type {
        let stack = self.stack.get_or_insert_default();
        stack.push(clr_type);
        self.body.most_stack = self.body.most_stack.max(stack.len());
        clr_type
    }

    fn top(&self) -> Type {
        self.stack
            .as_ref()
            .and_then(|stack| stack.last().copied())
            .unwrap_or(Type::Void)
    }

    fn pop(&mut self) -> Type {
        let top = self.stack.as_mut().and_then(Vec::pop);
        self.require(top.is_some(), || "the stack is empty".into());
        top.unwrap_or(Type::Void)
    }

    fn pop_as(&mut self, metadata: &Declarations, expected: Type) {
        let found = self.pop();
        self.require(metadata.is_assignable(found, expected), || {
            format!("{found:?} is used as {expected:?}")
        });
    }

    fn pop_two_numbers(&mut self) -> Type {
        let (right, left) = (self.pop(), self.pop());
        let are_numbers = left == right && matches!(left, Type::Int32 | Type::Int64 | Type::Double);
        self.require(are_numbers, || {
            format!("{left:?} and {right:?} are used as numbers")
        });
        left
    }

    fn require(&mut self, holds: bool, fault: impl FnOnce() -> String) {
        if !holds && self.fault.is_none() {
            self.fault = Some(format!("at IL_{:04x}, {}", self.offset(), fault()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::Visibility;

    fn fault(build: impl FnOnce(&mut Il, &Declarations)) -> Option<String> {
        let mut metadata = Declarations::default();
        let class = metadata.define_class("", "Test", Type::Object, Visibility::Public);
        let method = metadata.define_method(
            class,
            "test",
            MethodKind::Static,
            &[Type::Int64],
            Type::Object,
        );
        let mut il = Il::new(&metadata, method);
        build(&mut il, &metadata);
        il.finish(&mut metadata).err()
    }

    #[test]
    fn a_missing_box_is_a_fault() {
        let found = fault(|il, metadata| {
            il.load(Slot::Argument(0));
            il.ret(metadata);
        });
        assert_eq!(
            found.as_deref(),
            Some("at IL_0001, Int64 is used as Object")
        );
    }

    #[test]
    fn paths_must_meet_with_the_same_stack() {
        let found = fault(|il, metadata| {
            let join = il.new_label();
            il.boolean(true);
            il.branch(Condition::True, join);
            il.null();
            il.place(join);
            il.ret(metadata);
        });
        assert_eq!(
            found.as_deref(),
            Some("at IL_0007, [Object] and [] meet at a label")
        );
    }

    #[test]
    fn control_must_not_run_off_the_end() {
        assert_eq!(
            fault(|_, _| {}).as_deref(),
            Some("at IL_0000, control runs off the end")
        );
    }
}
