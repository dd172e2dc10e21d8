//! Emits a function's blocks, into its own method and into its resume method.

use clr::Type;
use ir::Constant;
use lower::{
    BlockId, Call, Callee, Exit, Function, FunctionId, Landing, Local, Operand, Operation,
};

use crate::emitter::{Emitter, Error, Pending};
use crate::frames::Resumption;
use crate::homes::{Home, MOST_DIRECT_ARGUMENTS};
use crate::il::{Arithmetic, Condition, Slot};
use crate::method::{Check, MethodWriter};
use crate::object::MethodId;
use crate::sites::Subject;
use crate::symbols::{self, Step, name_of};
use crate::writer::{FunctionWriter, clr_type};

/// The CLR can't call a method whose arguments take much more than 64 KB of stack.
pub const MOST_PARAMETERS: usize = 8000;

pub fn emit_function(emitter: &mut Emitter<'_>, id: FunctionId) {
    let (method, resumption) = (emitter.function_method(id), Resumption::plan(emitter, id));
    emitter.emit_method(method, |method| {
        FunctionWriter::new(method, id, resumption.as_ref(), false).emit_main()
    });
    if let Some(resumption) = &resumption {
        emitter.emit_method(resumption.method, |method| {
            FunctionWriter::new(method, id, Some(resumption), true).emit_resume()
        });
    }
}

impl Emitter<'_> {
    pub fn function_method(&mut self, id: FunctionId) -> MethodId {
        if let Some(method) = self.functions[id] {
            return method;
        }
        let function = &self.code.functions[id];
        if function.parameter_count > MOST_PARAMETERS {
            self.fail(Error::TooLarge(format!(
                "{} has more than {MOST_PARAMETERS} parameters",
                function.name
            )));
        }
        let method = match self.homes[id] {
            Home::Entry(procedure, count) => self.define_entry(procedure, count),
            Home::Static => {
                let parameters = function
                    .parameters()
                    .map(|local| clr_type(function.locals[local].representation));
                let parameters: Vec<_> = parameters
                    .chain(function.unwinds.then_some(Type::Int32))
                    .collect();
                self.define_static_method(&function.name, &parameters, clr_type(function.result))
            }
        };
        self.name_parameters(id, method);
        self.pending.push(Pending::Function(id));
        *self.functions[id].insert(method)
    }

    fn name_parameters(&mut self, id: FunctionId, method: MethodId) {
        let (module, function) = (&self.code.module, &self.code.functions[id]);
        let this = usize::from(self.homes[id] != Home::Static) - self.first_argument(id);
        let name = |local| name_of(module, function, local).map_or("value", |name| name);
        let mut names: Vec<_> = function.parameters().skip(this).map(name).collect();
        if function.unwinds || self.homes[id] != Home::Static {
            names.push("stack budget");
        }
        self.metadata.name_parameters(method, &names);
    }

    /// The types of the method's parameters that take the function's.
    pub fn parameter_types(&mut self, id: FunctionId) -> Vec<Type> {
        let (method, first) = (self.function_method(id), self.first_argument(id));
        self.metadata.tables.methods[method].parameters[first..]
            [..self.code.functions[id].parameter_count]
            .to_vec()
    }

    /// The method's argument that is the function's first parameter.
    pub fn first_argument(&self, id: FunctionId) -> usize {
        usize::from(
            matches!(self.homes[id], Home::Entry(procedure, _) if !self.code.procedures[procedure].takes_self),
        )
    }
}

impl MethodWriter<'_, '_> {
    /// Calls a function whose arguments are on the stack.
    pub fn call_function(&mut self, id: FunctionId, budget: Option<Slot>) -> Type {
        match (
            self.emitter.code.functions[id].unwinds,
            budget,
            self.emitter.homes[id],
        ) {
            (true, Some(budget), _) => _ = self.il.load(budget),
            (_, _, Home::Entry(..)) => _ = self.il.int32(0),
            (_, _, Home::Static) => {}
        }
        let method = self.emitter.function_method(id);
        self.call(method)
    }
}

impl FunctionWriter<'_, '_, '_> {
    fn emit_main(mut self) {
        self.check_budget();
        self.take_budget();
        if let Some(spilled) = self.spilled {
            self.method.new_array(self.function.locals.len());
            self.method.store(spilled);
        }
        for parameter in self.function.parameters() {
            let argument = self.argument(parameter);
            if self.spilled.is_some() {
                let from = self.method.il.load(argument);
                self.store_local(parameter, from);
            } else {
                self.slots[parameter] = Some(argument);
            }
        }
        self.emit_blocks(vec![Function::ENTRY]);
    }

    fn emit_resume(mut self) {
        let roots = self.dispatch_frame();
        self.emit_blocks(roots);
    }

    pub fn argument(&self, parameter: Local) -> Slot {
        Slot::Argument((self.method.emitter.first_argument(self.id) + parameter.index()) as u16)
    }

    /// Fills the loops' fuel, and takes this frame's share from the budget that callees get.
    pub fn take_budget(&mut self) {
        let Some(budget) = self.budget else { return };
        if let Some(fuel) = self.fuel {
            self.method.il.load(budget);
            self.method.call_runtime("Unwinding", "Fuel");
            self.method.store(fuel);
        }
        self.subtract(budget, self.frame_cost);
    }

    fn subtract(&mut self, slot: Slot, amount: usize) {
        self.method.il.load(slot);
        self.method.il.int32(amount as i32);
        self.method.il.arithmetic(Arithmetic::Subtract);
        self.method.store(slot);
    }

    pub fn result_type(&self) -> Type {
        if self.is_resume_method {
            Type::Object
        } else {
            clr_type(self.function.result)
        }
    }

    pub fn jump(&mut self, condition: Condition, block: BlockId) {
        self.method.il.branch(condition, self.labels[block]);
    }

    /// Emits the blocks that this method reaches from `roots` without saving a frame.
    fn emit_blocks(&mut self, roots: Vec<BlockId>) {
        let blocks = &self.function.blocks;
        let is_reached = self.function.reached(roots);
        let mut reached = blocks
            .indices()
            .filter(|&block| is_reached[block])
            .peekable();
        let mut steps = Vec::new();
        while let Some(block) = reached.next() {
            self.method.il.place(self.labels[block]);
            let statements = blocks[block].statements.iter().map(Some);
            for (index, statement) in statements.chain([None]).enumerate() {
                let offset = self.method.il.offset();
                steps.push(Step {
                    block,
                    index,
                    offset,
                });
                if let Some(statement) = statement {
                    self.emit_statement(statement);
                }
            }
            if let Some(next) = self
                .emit_exit(block, reached.peek().copied())
                .filter(|next| Some(next) != reached.peek())
            {
                self.jump(Condition::Always, next);
            }
        }
        let end = self.method.il.offset();
        self.emit_cold_paths();
        let (module, hidden) = (
            &self.method.emitter.code.module,
            end..self.method.il.offset(),
        );
        let symbols = symbols::describe(module, self.function, &self.slots, &steps, hidden);
        self.method.il.attach_symbols(symbols);
    }

    /// Returns the block that control goes on to if it falls out of the emitted code.
    fn emit_exit(&mut self, block: BlockId, following: Option<BlockId>) -> Option<BlockId> {
        match &self.function.blocks[block].exit {
            &Exit::Jump(next) => return Some(next),
            Exit::Suspend {
                values,
                targets,
                block: next,
            } => {
                // A resume method has the cold code itself, and jumps there unless that takes more code.
                let jumps =
                    self.is_resume_method && self.method.emitter.is_small_frame(values.len());
                if jumps || self.spilled.is_some() {
                    self.assign_all(values, targets);
                }
                if jumps {
                    return Some(*next);
                }
                self.save_frame(block);
            }
            &Exit::Poll(next) => {
                self.poll(next);
                self.save_frame(block);
            }
            Exit::Branch(test, yes, no) => {
                return Some(self.emit_branch(test, *yes, *no, following));
            }
            Exit::Return(value) if self.returns_marks() => self.return_marked(value),
            Exit::Return(value) => {
                self.load_operand(value, self.result_type(), Check::Proven);
                self.method.ret();
            }
            Exit::TailCall(call) => {
                let result = self.emit_call(call, &Subject::tail_call());
                let unwinds = self.may_unwind(block);
                self.method
                    .return_result(result, unwinds, self.result_type());
            }
            Exit::Call { call, returned, .. } => {
                let result = self.emit_call(call, &Subject::default());
                self.land(block, result, *returned);
                return Some(returned.block);
            }
            Exit::Unreachable => self.method.il.unreachable(),
        }
        None
    }

    /// Goes to `next` unless the loop is due to go by way of the driver.
    fn poll(&mut self, next: BlockId) {
        let fuel = self.fuel.expect("a function that polls has fuel");
        let go_on_if_fuelled = |writer: &mut Self| {
            writer.method.il.load(fuel);
            writer.load_least_budget();
            writer.jump(Condition::Greater, next);
        };
        self.subtract(fuel, 1);
        go_on_if_fuelled(self);
        if self.method.emitter.kind.is_program() {
            self.load_budget();
            self.method.call_runtime("Unwinding", "Refuel");
            self.method.store(fuel);
            go_on_if_fuelled(self);
        }
    }

    fn assign_all(&mut self, values: &[Operand], targets: &[Local]) {
        for (value, &target) in values.iter().zip(targets) {
            if !matches!(*value, Operand::Local(same) if same == target) {
                self.load_object(value);
                self.store_local(target, Type::Object);
            }
        }
    }

    pub fn may_unwind(&self, block: BlockId) -> bool {
        self.function.blocks[block]
            .exit
            .may_unwind(|callee| self.method.emitter.code.functions[callee].unwinds)
    }

    fn emit_call(&mut self, call: &Call, subject: &Subject) -> Type {
        let start = self.method.il.offset();
        let result = match &call.callee {
            &Callee::Function(callee) => {
                for (operand, wanted) in call
                    .operands
                    .iter()
                    .zip(self.method.emitter.parameter_types(callee))
                {
                    self.load_operand(operand, wanted, Check::Proven);
                }
                self.method.call_function(callee, self.budget)
            }
            Callee::Value => self.call_value(call),
            Callee::FlonumEntry => self.call_flonum_entry(call),
            Callee::Operator(operator) => {
                self.apply_operator(operator, &call.operands, call.site, call.proven)
            }
        };
        let row = self.method.site_row(call.site, subject);
        self.method.il.note_call(start, row);
        result
    }

    /// Loads the procedure for a call of a value.
    pub fn load_callee(&mut self, call: &Call) {
        let subject = Subject {
            operation: Some("application".into()),
            detail: None,
        };
        self.load_operand(
            &call.operands[0],
            Type::PROCEDURE,
            if call.proven.contains(0) {
                Check::Proven
            } else {
                Check::At(call.site, &subject)
            },
        );
    }

    fn call_value(&mut self, call: &Call) -> Type {
        self.load_callee(call);
        let arguments = &call.operands[1..];
        let entry = if arguments.len() <= MOST_DIRECT_ARGUMENTS {
            arguments
                .iter()
                .for_each(|argument| self.load_object(argument));
            format!("Call{}", arguments.len())
        } else {
            self.load_array(arguments);
            "CallMany".to_string()
        };
        self.load_budget();
        let entry = self.method.runtime_method("Procedure", &entry);
        self.method
            .il
            .call_virtual(&self.method.emitter.metadata, entry)
    }

    pub fn load_budget(&mut self) {
        self.method.il.load(
            self.budget
                .expect("a function that may unwind has a budget"),
        );
    }

    /// Takes a call's result from the stack, leaving by a cold path if it says that the stack is unwinding.
    fn land(&mut self, block: BlockId, result: Type, landing: Landing) {
        if !self.may_unwind(block) {
            return match landing.result {
                Some(local) => self.store_local(local, result),
                None => self.method.il.discard(),
            };
        }
        let direct = landing
            .result
            .filter(|&local| self.spilled.is_none() && self.type_of(local) == result);
        let slot = match (direct, landing.result, result) {
            (Some(local), ..) => self.slot(local),
            (None, None, Type::Object) => return self.unwind_if_null(block),
            (None, ..) => self.scratch(result),
        };
        self.method.store(slot);
        self.unwind_if_signalled(block, slot, result);
        if let (None, Some(local)) = (direct, landing.result) {
            self.method.il.load(slot);
            self.store_local(local, result);
        }
    }

    /// Returns the block that control falls out to.
    fn emit_branch(
        &mut self,
        test: &Operation,
        yes: BlockId,
        no: BlockId,
        following: Option<BlockId>,
    ) -> BlockId {
        if let Some(condition) = self.emit_comparison(test) {
            self.jump(condition, yes);
            return no;
        }
        let (if_true, if_false) = match self.emit_operation(test, Type::Boolean) {
            Type::Boolean => (Condition::True, Condition::False),
            other => {
                self.method.box_value(other);
                self.method
                    .load_constant(&Constant::Boolean(false), Type::Object);
                (Condition::NotEqual, Condition::Equal)
            }
        };
        let (condition, taken, otherwise) = if following == Some(yes) {
            (if_false, no, yes)
        } else {
            (if_true, yes, no)
        };
        self.jump(condition, taken);
        otherwise
    }
}
