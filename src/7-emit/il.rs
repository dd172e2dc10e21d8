//! Builds a method's IL, checking the types on the stack as it goes.
//!
//! The JIT accepts a missing box or cast and then corrupts memory, so a mistake has to be caught
//! here. The first one is kept, and fails the build.

use clr::Type;
use dotnetdll::prelude::{self as dll, Instruction, NumberSign};
use index_vec::{IndexVec, define_index_type};

use super::metadata::{Field, FrameworkMethod, Metadata, MethodId, MethodKind};
use super::symbols::MethodSymbols;
use super::workarounds::{self, Branch};

define_index_type! { pub struct Label = u32; }

/// A row of the table of sites.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SiteRow(pub u32);

/// A parameter or a local variable of the method.
#[derive(Clone, Copy)]
pub enum Slot {
    Argument(u16),
    Local(u16),
}

/// When a branch is taken. Its value is its opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always = 0x38,
    /// Zero or null.
    False = 0x39,
    True = 0x3A,
    Equal = 0x3B,
    GreaterOrEqual = 0x3C,
    Greater = 0x3D,
    LessOrEqual = 0x3E,
    Less = 0x3F,
    /// For doubles, also when either is a NaN.
    NotEqual = 0x40,
}

#[derive(Clone, Copy)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// A finished method body, whose branches and sites are completed in the written image.
pub struct Body {
    pub method: MethodId,
    pub(super) code: dll::body::Method,
    pub(super) branches: Vec<Branch>,
    /// The offset of each label, and of each instruction.
    pub(super) labels: IndexVec<Label, usize>,
    pub(super) offsets: Vec<usize>,
    /// The offsets of the `ldc.i8` instructions that load sites.
    pub(super) site_loads: Vec<usize>,
    /// The ranges of offsets that make Scheme calls.
    pub calls: Vec<(std::ops::Range<usize>, SiteRow)>,
    pub(super) symbols: MethodSymbols,
    pub(super) size: usize,
}

pub struct Il {
    body: Body,
    arguments: Vec<Type>,
    result: Type,
    locals: Vec<Type>,
    /// `None` after an instruction that doesn't go on to the next.
    stack: Option<Vec<Type>>,
    stack_at_label: IndexVec<Label, Option<Vec<Type>>>,
    offset: usize,
    fault: Option<String>,
}

impl Il {
    pub fn new(metadata: &Metadata, method: MethodId) -> Il {
        let (code, labels) = (dll::body::Method::default(), IndexVec::new());
        Il {
            body: Body {
                method,
                code,
                branches: Vec::new(),
                labels,
                offsets: Vec::new(),
                site_loads: Vec::new(),
                calls: Vec::new(),
                symbols: MethodSymbols::default(),
                size: 0,
            },
            arguments: metadata.methods[method].parameters.clone(),
            result: metadata.methods[method].result,
            locals: Vec::new(),
            stack: Some(Vec::new()),
            stack_at_label: IndexVec::new(),
            offset: 0,
            fault: None,
        }
    }

    pub fn finish(mut self, metadata: &mut Metadata) -> Result<Body, String> {
        self.require(self.stack.is_none(), || "control runs off the end".into());
        let is_placed = |label: &Label| self.body.labels[*label] != usize::MAX;
        let all_placed = self
            .body
            .branches
            .iter()
            .flat_map(Branch::targets)
            .all(is_placed);
        self.require(all_placed, || {
            "a branch goes to a label that was never placed".into()
        });
        let header = &mut self.body.code.header;
        // Without this, a loop that the JIT replaces while it runs keeps its numbers in memory.
        header.initialize_locals = true;
        header.local_variables = self
            .locals
            .iter()
            .map(|&local| dll::LocalVariable::new(metadata.signature_type(local)))
            .collect();
        workarounds::replace_empty_strings(&mut self.body.code.instructions, metadata);
        self.body.size = self.offset;
        self.fault.map_or(Ok(self.body), Err)
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Records that the code since `start` makes the Scheme call at `site`.
    pub fn note_call(&mut self, start: usize, site: SiteRow) {
        self.body.calls.push((start..self.offset, site));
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
            Slot::Argument(index) => {
                self.add(Instruction::LoadArgument(index), slot_size(index, 4))
            }
            Slot::Local(index) => self.add(Instruction::LoadLocal(index), slot_size(index, 4)),
        }
        self.push(self.type_of(slot))
    }

    pub fn store(&mut self, metadata: &Metadata, slot: Slot) {
        self.pop_as(metadata, self.type_of(slot));
        match slot {
            Slot::Argument(index) => {
                self.add(Instruction::StoreArgument(index), slot_size(index, 0))
            }
            Slot::Local(index) => self.add(Instruction::StoreLocal(index), slot_size(index, 4)),
        }
    }

    pub fn int32(&mut self, value: i32) -> Type {
        let size = if (-1..=8).contains(&value) {
            1
        } else if i8::try_from(value).is_ok() {
            2
        } else {
            5
        };
        self.add(Instruction::LoadConstantInt32(value), size);
        self.push(Type::Int32)
    }

    pub fn boolean(&mut self, value: bool) -> Type {
        self.add(Instruction::LoadConstantInt32(value.into()), 1);
        self.push(Type::Boolean)
    }

    pub fn int64(&mut self, value: i64) -> Type {
        self.add(Instruction::LoadConstantInt64(value), 9);
        self.push(Type::Int64)
    }

    pub fn double(&mut self, value: f64) -> Type {
        self.add(Instruction::LoadConstantFloat64(value), 9);
        self.push(Type::Double)
    }

    pub fn null(&mut self) -> Type {
        self.add(Instruction::LoadNull, 1);
        self.push(Type::Object)
    }

    pub fn string(&mut self, text: &str) -> Type {
        self.add(Instruction::load_string(text), 5);
        self.push(Type::String)
    }

    pub fn site(&mut self, row: SiteRow) -> Type {
        self.body.site_loads.push(self.offset);
        self.add(Instruction::LoadConstantInt64(row.0.into()), 9);
        self.push(Type::Site)
    }

    /// Replaces a site with its row.
    pub fn row_of_site(&mut self, metadata: &Metadata) {
        self.pop_as(metadata, Type::Site);
        self.add(Instruction::Convert(dll::ConversionType::Int32), 1);
        self.push(Type::Int32);
    }

    pub fn duplicate(&mut self) {
        let top = self.pop();
        self.add(Instruction::Duplicate, 1);
        self.push(top);
        self.push(top);
    }

    pub fn discard(&mut self) {
        self.pop();
        self.add(Instruction::Pop, 1);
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
    pub fn reinterpret(&mut self, metadata: &Metadata, from: Type, to: Type) -> Type {
        self.pop_as(metadata, from);
        self.push(to)
    }

    /// Adds an instruction of `size` bytes that replaces values of the types `from` with one.
    pub fn apply(
        &mut self,
        metadata: &Metadata,
        instruction: Instruction,
        size: usize,
        from: &[Type],
        to: Type,
    ) -> Type {
        from.iter()
            .rev()
            .for_each(|&operand| self.pop_as(metadata, operand));
        self.add(instruction, size);
        self.push(to)
    }

    pub fn arithmetic(&mut self, operation: Arithmetic) -> Type {
        let operands = self.pop_two_numbers();
        let instruction = match operation {
            Arithmetic::Add => Instruction::Add,
            Arithmetic::Subtract => Instruction::Subtract,
            Arithmetic::Multiply => Instruction::Multiply,
            Arithmetic::Divide => Instruction::Divide(NumberSign::Signed),
        };
        self.add(instruction, 1);
        self.push(operands)
    }

    /// Tests whether an object's class is exactly `class`. The JIT makes one comparison of this.
    pub fn is_exactly(&mut self, metadata: &mut Metadata, class: Type) -> Type {
        self.pop_as(metadata, Type::Object);
        self.add(
            Instruction::call(metadata.framework_method(FrameworkMethod::GetType)),
            5,
        );
        self.add(Instruction::LoadTokenType(metadata.token_type(class)), 5);
        self.add(
            Instruction::call(metadata.framework_method(FrameworkMethod::GetTypeFromHandle)),
            5,
        );
        self.add(
            Instruction::call(metadata.framework_method(FrameworkMethod::TypesEqual)),
            5,
        );
        self.push(Type::Boolean)
    }

    pub fn load_field(&mut self, metadata: &Metadata, field: Field) -> Type {
        field
            .owner
            .into_iter()
            .for_each(|owner| self.pop_as(metadata, owner));
        self.add(
            if field.owner.is_some() {
                Instruction::load_field(field.source)
            } else {
                Instruction::load_static_field(field.source)
            },
            5,
        );
        self.push(field.clr_type)
    }

    pub fn store_field(&mut self, metadata: &Metadata, field: Field) {
        self.pop_as(metadata, field.clr_type);
        field
            .owner
            .into_iter()
            .for_each(|owner| self.pop_as(metadata, owner));
        self.add(
            if field.owner.is_some() {
                Instruction::store_field(field.source)
            } else {
                Instruction::store_static_field(field.source)
            },
            5,
        );
    }

    /// Pushes a reference to a static field that holds an object, or the address of data.
    pub fn address_of(&mut self, field: Field) -> Type {
        self.add(Instruction::LoadStaticFieldAddress(field.source), 5);
        if field.clr_type == Type::Object {
            return self.push(Type::ObjectSlot);
        }
        self.add(Instruction::Convert(dll::ConversionType::UIntPtr), 1);
        self.push(Type::NativeInt)
    }

    /// Replaces a length with a new `object[]`.
    pub fn new_array(&mut self, metadata: &mut Metadata) -> Type {
        self.pop_as(metadata, Type::Int32);
        self.add(Instruction::NewArray(metadata.token_type(Type::Object)), 5);
        self.push(Type::Objects)
    }

    pub fn array_length(&mut self, metadata: &Metadata) -> Type {
        self.pop_as(metadata, Type::Objects);
        self.add(Instruction::LoadLength, 1);
        self.add(Instruction::Convert(dll::ConversionType::Int32), 1);
        self.push(Type::Int32)
    }

    pub fn load_element(&mut self, metadata: &Metadata, index: usize) -> Type {
        self.pop_as(metadata, Type::Objects);
        self.push(Type::Objects);
        self.int32(index as i32);
        self.pop();
        self.pop();
        self.add(
            Instruction::load_element_primitive(dll::LoadType::Object),
            1,
        );
        self.push(Type::Object)
    }

    /// Calls exactly this method, even if it is virtual.
    pub fn call(&mut self, metadata: &Metadata, method: MethodId) -> Type {
        self.invoke(
            metadata,
            method,
            Instruction::call(metadata.methods[method].source),
        )
    }

    pub fn call_virtual(&mut self, metadata: &Metadata, method: MethodId) -> Type {
        self.invoke(
            metadata,
            method,
            Instruction::call_virtual(metadata.methods[method].source),
        )
    }

    pub fn new_object(&mut self, metadata: &Metadata, constructor: MethodId) -> Type {
        let constructor = &metadata.methods[constructor];
        self.require(constructor.kind == MethodKind::Constructor, || {
            "newobj needs a constructor".into()
        });
        constructor.parameters[1..]
            .iter()
            .rev()
            .for_each(|&parameter| self.pop_as(metadata, parameter));
        self.add(Instruction::NewObject(constructor.source), 5);
        self.push(constructor.parameters[0])
    }

    pub fn method_pointer(&mut self, metadata: &Metadata, method: MethodId) -> Type {
        self.add(
            Instruction::LoadMethodPointer(metadata.methods[method].source.into()),
            6,
        );
        self.push(Type::NativeInt)
    }

    pub fn ret(&mut self, metadata: &Metadata) {
        if self.result != Type::Void {
            self.pop_as(metadata, self.result);
        }
        self.add(Instruction::Return, 1);
        let left = self.stack.take();
        self.require(left.as_ref().is_some_and(Vec::is_empty), || {
            format!("{left:?} is on the stack at a return")
        });
    }

    /// Ends a path that no run reaches.
    pub fn unreachable(&mut self) {
        self.null();
        self.add(Instruction::Throw, 1);
        self.stack = None;
    }

    pub fn new_label(&mut self) -> Label {
        self.stack_at_label.push(None);
        self.body.labels.push(usize::MAX)
    }

    pub fn place(&mut self, label: Label) {
        // With no branch to it yet, the CLR takes the stack to be empty.
        if self.stack.is_none() {
            self.stack = Some(self.stack_at_label[label].clone().unwrap_or_default());
        }
        self.arrive_at(label);
        self.body.labels[label] = self.offset;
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
        self.arrive_at(label);
        self.add_branch(Branch::Single {
            offset: self.offset,
            condition,
            target: label,
        });
        if condition == Condition::Always {
            self.stack = None;
        }
    }

    pub fn switch(&mut self, metadata: &Metadata, labels: Vec<Label>) {
        self.pop_as(metadata, Type::Int32);
        labels.iter().for_each(|&label| self.arrive_at(label));
        self.add_branch(Branch::Switch {
            offset: self.offset,
            targets: labels,
        });
    }

    fn add_branch(&mut self, branch: Branch) {
        workarounds::placeholders(&branch)
            .for_each(|(placeholder, size)| self.add(placeholder, size));
        self.body.branches.push(branch);
    }

    fn arrive_at(&mut self, label: Label) {
        let here = self.stack.clone().unwrap_or_default();
        let there = self.stack_at_label[label]
            .get_or_insert_with(|| here.clone())
            .clone();
        self.require(here == there, || {
            format!("{here:?} and {there:?} meet at a label")
        });
    }

    fn invoke(&mut self, metadata: &Metadata, method: MethodId, instruction: Instruction) -> Type {
        let method = &metadata.methods[method];
        method
            .parameters
            .iter()
            .rev()
            .for_each(|&parameter| self.pop_as(metadata, parameter));
        self.add(instruction, 5);
        if method.result == Type::Void {
            Type::Void
        } else {
            self.push(method.result)
        }
    }

    fn type_of(&self, slot: Slot) -> Type {
        match slot {
            Slot::Argument(index) => self.arguments[usize::from(index)],
            Slot::Local(index) => self.locals[usize::from(index)],
        }
    }

    fn add(&mut self, instruction: Instruction, size: usize) {
        self.require(self.stack.is_some(), || {
            format!("nothing reaches {instruction:?}")
        });
        self.body.code.instructions.push(instruction);
        self.body.offsets.push(self.offset);
        self.offset += size;
    }

    fn push(&mut self, clr_type: Type) -> Type {
        let stack = self.stack.get_or_insert_default();
        stack.push(clr_type);
        // One more than is tracked, for the type that `is_exactly` holds.
        let most = &mut self.body.code.header.maximum_stack_size;
        *most = (*most).max(stack.len() + 1);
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

    fn pop_as(&mut self, metadata: &Metadata, expected: Type) {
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
            self.fault = Some(format!("at IL_{:04x}, {}", self.offset, fault()));
        }
    }
}

/// The size of an instruction on a slot, given how many slots have an opcode of their own.
fn slot_size(index: u16, with_own_opcode: u16) -> usize {
    if index < with_own_opcode {
        1
    } else if index <= u16::from(u8::MAX) {
        2
    } else {
        4
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metadata::Visibility;
    use ir::AssemblyName;

    fn fault(build: impl FnOnce(&mut Il, &Metadata)) -> Option<String> {
        let mut metadata = Metadata::new(&AssemblyName {
            name: "test".into(),
            version: [0; 4],
        });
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
