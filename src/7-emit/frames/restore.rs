//! Starts a resume method: restores a frame's variables, and jumps to where it left off.

use clr::Type;
use lower::{BlockId, Exit, Local};

use super::plan::FRAME_FIELDS;
use super::prefixes::Prefixes;
use crate::homes::Home;
use crate::il::{Arithmetic, Condition, Label, Opcode, Slot};
use crate::method::Check;
use crate::object::{Relocation, SiteRow};
use crate::writer::{FunctionWriter, clr_type};

const FRAME: Slot = Slot::Argument(0);
const RESULT: Slot = Slot::Argument(1);

/// Shared code costs each resumption a second dispatch, so it is only for a function whose large
/// frames together have more variables than this.
const MOST_UNSHARED: usize = 64;

/// The code that large frames share. It ends at `done`, with the frame's array on the stack.
struct Shared {
    prefixes: Prefixes<Local>,
    done: Label,
}

impl<'a> FunctionWriter<'_, '_, 'a> {
    /// Returns the blocks that it may jump to.
    pub fn dispatch_frame(&mut self) -> Vec<BlockId> {
        let resumption = self.planned();
        let Some(&first) = resumption.exits.first() else {
            self.start_again();
            return Vec::new();
        };
        if resumption.checks_budget {
            let has_started = self.method.il.new_label();
            self.load_row();
            self.method
                .il
                .index(Relocation::SiteRow(resumption.first_row));
            self.method.il.branch(Condition::NotEqual, has_started);
            self.start_again();
            self.method.il.place(has_started);
        }
        self.take_budget();
        let labels: Vec<_> = resumption
            .exits
            .iter()
            .map(|_| self.method.il.new_label())
            .collect();
        self.switch_on_row(resumption.row_of(first), &labels);

        let sizes = resumption
            .exits
            .iter()
            .map(|&it| self.restored_at(it).len());
        let large = sizes.filter(|&size| !self.method.emitter.is_small_frame(size));
        let mut shared = (large.sum::<usize>() > MOST_UNSHARED).then(|| Shared {
            prefixes: Prefixes::default(),
            done: self.method.il.new_label(),
        });
        let exits = resumption.exits.iter().zip(labels);
        let landings: Vec<_> = exits
            .map(|(&exit, label)| self.restore(exit, label, shared.as_mut()))
            .collect();
        if let Some(Shared { done, .. }) = shared {
            self.method.il.place(done);
            self.method.il.discard();
            let targets: Vec<_> = landings.iter().map(|&block| self.labels[block]).collect();
            self.switch_on_row(resumption.row_of(first), &targets);
            self.jump(Condition::Always, landings[0]);
        }
        landings
    }

    /// Goes to the label for the frame's row, counted from `first`, or falls through for the first.
    fn switch_on_row(&mut self, first: SiteRow, labels: &[Label]) {
        if labels.len() > 1 {
            self.load_row();
            self.method.il.index(Relocation::SiteRow(first));
            self.method.il.arithmetic(Arithmetic::Subtract);
            self.method.il.switch(&self.method.emitter.metadata, labels);
        }
    }

    fn load_row(&mut self) {
        self.method.il.load(FRAME);
        self.method.load_runtime_field("Frame", "Site");
        let metadata = &self.method.emitter.metadata;
        self.method.il.apply(
            metadata,
            (Opcode::ToInt32, None),
            &[Type::Site],
            Type::Int32,
        );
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

    fn restore(&mut self, exit: BlockId, label: Label, shared: Option<&mut Shared>) -> BlockId {
        let landing = self.function.blocks[exit]
            .exit
            .resumption()
            .expect("the exit can save a frame");
        self.method.il.place(label);
        if let Some(spilled) = self.spilled {
            self.load_saved(0, 1);
            self.method.call_runtime("Unwinding", "CopySpilled");
            self.method.il.assume(Type::Objects);
            self.method.store(spilled);
        }
        if let Some(result) = landing.result {
            self.method.il.load(RESULT);
            self.store_local(result, Type::Object);
        }
        let locals = self.restored_at(exit);
        if let Some(shared) = shared.filter(|_| !self.method.emitter.is_small_frame(locals.len())) {
            self.restore_sharing(locals, shared);
            return landing.block;
        }
        for (index, &local) in locals.iter().enumerate() {
            self.load_saved(index, locals.len());
            self.store_local(local, Type::Object);
        }
        self.jump(Condition::Always, landing.block);
        landing.block
    }

    fn restore_sharing(&mut self, locals: &[Local], shared: &mut Shared) {
        self.load_frame_field("FrameMany", "Variables");
        let (rest, own) = shared.prefixes.add(&mut self.method.il, locals);
        for (index, label) in own {
            self.method.il.place(label);
            self.method.il.duplicate();
            self.method.load_element(index);
            self.store_local(locals[index], Type::Object);
        }
        self.method
            .il
            .branch(Condition::Always, rest.unwrap_or(shared.done));
    }

    /// The locals that get the variables of the frame that was saved at the end of `block`.
    fn restored_at(&self, block: BlockId) -> &'a [Local] {
        match &self.function.blocks[block].exit {
            Exit::Suspend { targets, .. } if self.spilled.is_none() => targets,
            _ => self.live_at(block),
        }
    }

    fn load_saved(&mut self, index: usize, variables: usize) {
        if self.method.emitter.is_small_frame(variables) {
            let (class, field) = FRAME_FIELDS[index];
            return self.load_frame_field(class, field);
        }
        self.load_frame_field("FrameMany", "Variables");
        self.method.load_element(index);
    }

    fn load_frame_field(&mut self, class: &'static str, field: &'static str) {
        self.method.il.load(FRAME);
        self.method.il.assume(Type::Runtime(class));
        self.method.load_runtime_field(class, field);
    }
}
