//! The code that saves a function's frame as the stack unwinds, and that takes it up again.
//!
//! The second is a method of its own, so the JIT sees it only if it is ever needed. A frame's site
//! is one of a run of rows that belongs to the function, and so also says where to go on.

use clr::Type;
use ir::OutputKind;
use lower::{BlockId, Exit, Frames, FunctionId, Local, Representation};

use super::Emitter;
use super::function::{FunctionWriter, Home, clr_type};
use super::il::{Arithmetic, Condition, Label, SiteRow, Slot};
use super::metadata::MethodId;
use super::method::{Check, MethodWriter};

/// The fields of the runtime's small frames, each in the first class that has it.
const FRAME_FIELDS: [(&str, &str); 4] = [
    ("Frame1", "A"),
    ("Frame2", "B"),
    ("Frame3", "C"),
    ("Frame4", "D"),
];

const FRAME: Slot = Slot::Argument(0);
const RESULT: Slot = Slot::Argument(1);

/// The places at which a function can be resumed.
pub struct Resumption {
    pub method: MethodId,
    /// In order, after the function's start if it checks its budget.
    exits: Vec<BlockId>,
    checks_budget: bool,
    first_row: SiteRow,
}

pub enum ColdPath {
    OutOfBudget(Label),
    /// The call that ends `block` signalled unwinding. If it may have meant a number, go back to `false_alarm`.
    Unwinding {
        label: Label,
        block: BlockId,
        false_alarm: Option<Label>,
    },
}

impl Resumption {
    pub(super) fn plan(emitter: &mut Emitter<'_>, id: FunctionId) -> Option<Resumption> {
        let code = emitter.code;
        let function = &code.functions[id];
        let unwinding = || {
            function.blocks.iter_enumerated().filter(|(_, block)| {
                block
                    .exit
                    .may_unwind(|callee| code.functions[callee].unwinds)
            })
        };
        let checks_budget = unwinding().any(|(_, block)| block.exit.call().is_some());
        let exits: Vec<_> = unwinding()
            .filter(|(_, block)| block.exit.resumption().is_some())
            .map(|(id, _)| id)
            .collect();
        let call_sites = exits
            .iter()
            .map(|&block| function.blocks[block].exit.call().map(|call| call.site));
        let sites: Vec<_> = checks_budget
            .then_some(None)
            .into_iter()
            .chain(call_sites)
            .collect();
        (!sites.is_empty()).then(|| {
            let name = format!("resume {}", function.name);
            let method = emitter.define_static_method(
                &name,
                &[Type::FRAME, Type::Object, Type::Int32],
                Type::Object,
            );
            Resumption {
                method,
                exits,
                checks_budget,
                first_row: emitter.sites.consecutive_rows(&code.module, &sites),
            }
        })
    }

    fn row_of(&self, block: BlockId) -> SiteRow {
        let index = self
            .exits
            .binary_search(&block)
            .expect("the exit can save a frame");
        SiteRow(self.first_row.0 + u32::from(self.checks_budget) + index as u32)
    }
}

impl<'w, 'a> FunctionWriter<'w, '_, 'a> {
    fn planned(&self) -> &'w Resumption {
        self.resumption
            .expect("a function that saves frames can be resumed")
    }

    pub fn check_budget(&mut self) {
        if self
            .resumption
            .is_some_and(|resumption| resumption.checks_budget)
        {
            let label = self.method.il.new_label();
            self.load_budget();
            match self.method.emitter.kind {
                OutputKind::Program { .. } => self.method.il.int32(0),
                _ => self.method.load_runtime_field("Unwinding", "LeastBudget"),
            };
            self.method.il.branch(Condition::Less, label);
            self.cold.push(ColdPath::OutOfBudget(label));
        }
    }

    pub fn unwind_if_null(&mut self, block: BlockId) {
        let label = self.method.il.new_label();
        self.method.il.branch(Condition::False, label);
        self.cold.push(ColdPath::Unwinding {
            label,
            block,
            false_alarm: None,
        });
    }

    pub fn unwind_if_signalled(&mut self, block: BlockId, slot: Slot, result: Type) {
        if result == Type::Object {
            self.method.il.load(slot);
            return self.unwind_if_null(block);
        }
        let (label, false_alarm) = (self.method.il.new_label(), self.method.il.new_label());
        self.method.branch_on_signal(slot, result, label);
        self.method.il.place(false_alarm);
        self.cold.push(ColdPath::Unwinding {
            label,
            block,
            false_alarm: Some(false_alarm),
        });
    }

    pub fn emit_cold_paths(&mut self) {
        for path in std::mem::take(&mut self.cold) {
            match path {
                ColdPath::OutOfBudget(label) => {
                    self.method.il.place(label);
                    let arguments: Vec<_> = self
                        .function
                        .parameters()
                        .map(|parameter| self.argument(parameter))
                        .collect();
                    self.save(
                        self.planned().first_row,
                        arguments.len(),
                        |writer, index| writer.method.il.load(arguments[index]),
                    );
                }
                ColdPath::Unwinding {
                    label,
                    block,
                    false_alarm,
                } => {
                    self.method.il.place(label);
                    if let Some(false_alarm) = false_alarm {
                        self.method.call_runtime("Unwinding", "IsActive");
                        self.method.il.branch(Condition::False, false_alarm);
                    }
                    self.save_frame(block);
                }
            }
        }
    }

    /// Saves the frame for the exit of `block`, and returns.
    pub fn save_frame(&mut self, block: BlockId) {
        let row = self.planned().row_of(block);
        match self.spilled {
            Some(spilled) => self.save(row, 1, |writer, _| writer.method.il.load(spilled)),
            None => {
                let live = self.live_at(block);
                let bits: Vec<_> = live.iter().map(|&it| self.set_aside(it, block)).collect();
                self.save(row, live.len(), |writer, index| match bits[index] {
                    Some(bits) => {
                        writer.method.il.load(bits);
                        writer.method.call_runtime("Unwinding", "BoxFlonumBits")
                    }
                    None => writer.load_local(live[index]),
                });
            }
        }
    }

    /// Copies a `double` to a new `long`, unless a call has already put it in memory. Were it live
    /// across the calls that save a frame, the JIT would keep it in memory in the hot code too.
    fn set_aside(&mut self, local: Local, block: BlockId) -> Option<Slot> {
        let follows_call = matches!(self.function.blocks[block].exit, Exit::Call { .. });
        let is_double = self.function.locals[local].representation == Representation::Double;
        (is_double && !follows_call).then(|| {
            let bits = self.method.il.new_local(Type::Int64);
            self.load_local(local);
            self.method.call_runtime("Unwinding", "FlonumBits");
            self.method.il.store(&self.method.emitter.metadata, bits);
            bits
        })
    }

    fn live_at(&self, block: BlockId) -> &'a [Local] {
        match &self.function.frames {
            Frames::Live(frames) => &frames[&block],
            Frames::Spilled => &[],
        }
    }

    /// A frame's pointer to its resume method doesn't keep an assembly from being unloaded, so
    /// evaluated code saves an object of its own after the variables.
    fn frame_size(&self, variables: usize) -> usize {
        variables + usize::from(self.method.emitter.kind == OutputKind::Evaluated)
    }

    fn save(&mut self, row: SiteRow, variables: usize, load: impl Fn(&mut Self, usize) -> Type) {
        let (resume, count) = (self.planned().method, self.frame_size(variables));
        self.method
            .il
            .method_pointer(&self.method.emitter.metadata, resume);
        self.method.il.site(row);
        let load_boxed = |writer: &mut Self, index| {
            let loaded = if index < variables {
                load(writer, index)
            } else {
                writer.method.new_evaluated_procedure()
            };
            match loaded {
                Type::Int64 => writer.method.call_runtime("Unwinding", "BoxFixnum"),
                loaded => writer.method.box_value(loaded),
            };
        };
        if count <= FRAME_FIELDS.len() {
            (0..count).for_each(|index| load_boxed(self, index));
            self.method
                .call_runtime("Unwinding", &format!("Save{count}"));
        } else {
            self.fill_array(count, load_boxed);
            self.method.call_runtime("Unwinding", "SaveMany");
        }
        self.method.return_unwinding(self.result_type());
    }

    /// Starts the resume method: restores the frame's variables and jumps to where it left off.
    /// Returns the blocks that it may jump to.
    pub fn dispatch_frame(&mut self) -> Vec<BlockId> {
        let resumption = self.planned();
        let count = resumption.exits.len() + usize::from(resumption.checks_budget);
        let labels: Vec<Label> = (0..count).map(|_| self.method.il.new_label()).collect();
        if count > 1 {
            self.method.il.load(FRAME);
            self.method.load_runtime_field("Frame", "Site");
            self.method.il.row_of_site(&self.method.emitter.metadata);
            self.method.il.int32(resumption.first_row.0 as i32);
            self.method.il.arithmetic(Arithmetic::Subtract);
            self.method
                .il
                .switch(&self.method.emitter.metadata, labels.clone());
        }
        let mut labels = labels.into_iter();
        if resumption.checks_budget {
            labels
                .next()
                .into_iter()
                .for_each(|label| self.method.il.place(label));
            self.start_again();
        }
        resumption
            .exits
            .iter()
            .zip(labels)
            .map(|(&block, label)| self.restore(block, label))
            .collect()
    }

    /// Makes again the call that found no budget.
    fn start_again(&mut self) {
        if let (Home::Entry(procedure, _), 1) = (
            self.method.emitter.homes[self.id],
            self.method.emitter.first_argument(self.id),
        ) {
            self.method.load_shared_procedure(procedure);
            let class = self.method.emitter.procedure_class(procedure).class;
            self.method.il.assume(Type::Defined(class));
        }
        for (index, wanted) in self
            .method
            .emitter
            .parameter_types(self.id)
            .into_iter()
            .enumerate()
        {
            self.load_saved(index, self.function.parameter_count);
            self.method.convert(Type::Object, wanted, Check::Proven);
        }
        self.method.call_function(self.id, self.budget);
        self.method
            .return_result(clr_type(self.function.result), true, Type::Object);
    }

    fn restore(&mut self, block: BlockId, label: Label) -> BlockId {
        self.method.il.place(label);
        self.take_budget();
        if let Some(spilled) = self.spilled {
            self.load_saved(0, 1);
            self.method.call_runtime("Unwinding", "CopySpilled");
            self.method.il.assume(Type::Objects);
            self.method.store(spilled);
        }
        let live = self.live_at(block);
        for (index, &local) in live.iter().enumerate() {
            self.load_saved(index, live.len());
            self.store_local(local, Type::Object);
        }
        let landing = self.function.blocks[block]
            .exit
            .resumption()
            .expect("the exit can save a frame");
        if let Some(result) = landing.result {
            self.method.il.load(RESULT);
            self.store_local(result, Type::Object);
        }
        self.jump(Condition::Always, landing.block);
        landing.block
    }

    fn load_saved(&mut self, index: usize, variables: usize) {
        let is_small = self.frame_size(variables) <= FRAME_FIELDS.len();
        let (class, field) = if is_small {
            FRAME_FIELDS[index]
        } else {
            ("FrameMany", "Variables")
        };
        self.method.il.load(FRAME);
        self.method.il.assume(Type::Runtime(class));
        self.method.load_runtime_field(class, field);
        if !is_small {
            self.method.load_element(index);
        }
    }
}

/// A method with an unboxed result can't return null, so it signals unwinding with a rare number.
impl MethodWriter<'_, '_> {
    /// Returns the signal, given a null on the stack.
    pub fn return_unwinding(&mut self, result: Type) {
        if result != Type::Object {
            self.il.discard();
            if result == Type::Int64 {
                self.il.int64(i64::MIN)
            } else {
                self.il.double(f64::NAN)
            };
        }
        self.ret();
    }

    /// Returns a callee's result, which is on the stack, from a method whose own is of type `to`.
    pub fn return_result(&mut self, from: Type, may_be_signal: bool, to: Type) {
        if from == Type::Object && to != from {
            // Only a callee that never returns a value is called so.
            return self.return_unwinding(to);
        }
        if from != to && may_be_signal {
            let (slot, signalled, number) = (
                self.il.new_local(from),
                self.il.new_label(),
                self.il.new_label(),
            );
            self.store(slot);
            self.branch_on_signal(slot, from, signalled);
            self.il.place(number);
            self.il.load(slot);
            self.box_value(from);
            self.ret();
            self.il.place(signalled);
            self.call_runtime("Unwinding", "IsActive");
            self.il.branch(Condition::False, number);
            self.il.null();
        } else if from != to {
            self.box_value(from);
        }
        self.ret();
    }

    fn branch_on_signal(&mut self, slot: Slot, result: Type, label: Label) {
        self.il.load(slot);
        if result == Type::Int64 {
            self.il.int64(i64::MIN);
            self.il.branch(Condition::Equal, label);
        } else {
            self.il.load(slot);
            self.il.branch(Condition::NotEqual, label);
        }
    }
}
