//! Leaves a method with its frame saved.

use clr::Type;
use lower::{BlockId, Exit, Local, Operand, Representation};

use super::plan::ColdPath;
use crate::il::{Arithmetic, Condition, Slot};
use crate::object::SiteRow;
use crate::writer::{FunctionWriter, Saved};

/// What happens to a frame once it is saved.
#[derive(Clone, Copy)]
enum Sequel {
    /// It waits for the driver.
    Unwind,
    /// It is resumed from here, if the budget allows.
    Resume,
}

impl FunctionWriter<'_, '_, '_> {
    pub fn check_budget(&mut self) {
        if self
            .resumption
            .is_some_and(|resumption| resumption.checks_budget)
        {
            let label = self.method.il.new_label();
            self.load_budget();
            self.load_least_budget();
            self.method.il.branch(Condition::Less, label);
            self.cold.push(ColdPath::OutOfBudget(label));
        }
    }

    /// What a call's budget and a loop's fuel are compared with.
    pub fn load_least_budget(&mut self) {
        match self.method.emitter.is_interruptible {
            true => self.method.load_runtime_field("Unwinding", "LeastBudget"),
            false => self.method.il.int32(0),
        };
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
                    let parameters = self.function.parameters();
                    let arguments: Vec<_> = parameters
                        .map(|it| Saved::Slot(self.argument(it)))
                        .collect();
                    self.save(self.planned().first_row, &arguments, Sequel::Unwind);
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
        let locals = match &self.function.blocks[block].exit {
            _ if self.spilled.is_some() => Vec::new(),
            Exit::Suspend { values, .. } => values.iter().map(local_of).collect(),
            _ => self.live_at(block).to_vec(),
        };
        let spilled = self.spilled.map(Saved::Slot);
        let saved: Vec<_> = locals
            .into_iter()
            .map(|it| self.set_aside(it, block))
            .chain(spilled)
            .collect();
        let is_jump = matches!(self.function.blocks[block].exit, Exit::Suspend { .. });
        let sequel = match is_jump && self.function.returns_cold_results && !self.is_resume_method {
            true => Sequel::Resume,
            false => Sequel::Unwind,
        };
        self.save(self.planned().row_of(block), &saved, sequel);
    }

    /// Copies a `double` to a `long`, unless a call has already put it in memory. Were it live
    /// across the calls that save a frame, the JIT would keep it in memory in the hot code too.
    fn set_aside(&mut self, local: Local, block: BlockId) -> Saved {
        let follows_call = matches!(self.function.blocks[block].exit, Exit::Call { .. });
        if follows_call || self.function.locals[local].representation != Representation::Double {
            return Saved::Slot(self.slot(local));
        }
        let new = || self.method.il.new_local(Type::Int64);
        let bits = *self.flonum_bits.entry(local).or_insert_with(new);
        self.load_local(local);
        self.method.call_runtime("Unwinding", "FlonumBits");
        self.method.store(bits);
        Saved::FlonumBits(bits)
    }

    fn save(&mut self, row: SiteRow, variables: &[Saved], sequel: Sequel) {
        let (resume, size) = (
            self.planned().method,
            self.method.emitter.frame_size(variables.len()),
        );
        self.method.il.method_pointer(resume);
        self.method.il.site(row);
        let load = |writer: &mut Self, index: usize| match variables.get(index) {
            Some(&variable) => writer.load_boxed(variable),
            None => _ = writer.method.new_evaluated_procedure(),
        };
        if self.method.emitter.is_small_frame(variables.len()) {
            (0..size).for_each(|index| load(self, index));
            self.method
                .call_runtime("Unwinding", &format!("Save{size}"));
            return self.leave(sequel);
        }
        let store = |writer: &mut Self, index| {
            writer.method.il.duplicate();
            writer.store_element(index, |writer| load(writer, index));
        };
        self.method.new_array(size);
        (variables.len()..size).for_each(|index| store(self, index));
        let (shared, own) = self.saves[sequel as usize].add(&mut self.method.il, variables);
        for (index, label) in own {
            self.method.il.place(label);
            store(self, index);
        }
        if let Some(shared) = shared {
            return self.method.il.branch(Condition::Always, shared);
        }
        self.method.call_runtime("Unwinding", "SaveMany");
        self.leave(sequel);
    }

    /// Returns, given the null that saving the frame left on the stack.
    fn leave(&mut self, sequel: Sequel) {
        if let Sequel::Resume = sequel {
            self.method.il.discard();
            self.load_budget();
            self.method.il.int32(self.resumed_frame_cost as i32);
            self.method.il.arithmetic(Arithmetic::Subtract);
            self.method.call_runtime("Unwinding", "ResumeAtOnce");
        }
        self.method.return_unwinding(self.result_type());
    }

    fn load_boxed(&mut self, variable: Saved) {
        let (Saved::Slot(slot) | Saved::FlonumBits(slot)) = variable;
        match (variable, self.method.il.load(slot)) {
            (Saved::FlonumBits(_), _) => self.method.call_runtime("Unwinding", "BoxFlonumBits"),
            (_, Type::Int64) => self.method.call_runtime("Unwinding", "BoxFixnum"),
            (_, loaded) => self.method.box_value(loaded),
        };
    }
}

fn local_of(value: &Operand) -> Local {
    match value {
        Operand::Local(local) => *local,
        _ => unreachable!("a frame holds only locals"),
    }
}
