//! The lowered form of a program.

use index_vec::{IndexVec, define_index_type, index_vec};
use ir::primitives::{self, Effect, PrimitiveId, Trait, WellKnown};
use ir::{
    Arity, Constant, GlobalId, LibraryName, Module, Name, Operator, RecordId, SharedLiterals,
    SiteId, Storage, VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

define_index_type! { pub struct FunctionId = u32; }
define_index_type! { pub struct ProcedureId = u32; }
define_index_type! { pub struct BlockId = u32; }
define_index_type! { pub struct Local = u32; }

/// The runtime's `Procedure` has a flonum entry and a number entry for each count up to this.
pub const MOST_FLONUM_ARGUMENTS: usize = 4;

#[derive(Default)]
pub struct Code {
    /// The tables. Its bodies have no forms left.
    pub module: Module,
    pub storage: IndexVec<GlobalId, Storage>,
    pub functions: IndexVec<FunctionId, Function>,
    pub procedures: IndexVec<ProcedureId, Procedure>,
    /// The procedure that each `Storage::Procedure` global is, unless it was shaken out.
    pub global_procedures: FxHashMap<GlobalId, ProcedureId>,
    /// The fields of records that hold a flonum without a box, and any other value beside it.
    pub flonum_fields: FxHashSet<(RecordId, u32)>,
    /// The top level of the program, or of each library that has anything to run.
    pub starts: Vec<(LibraryName, ProcedureId)>,
    /// As in [`ir::Program`].
    pub is_only_scheme: bool,
    pub allows_packing: bool,
    pub is_optimized: bool,
    /// Whether other assemblies will call its exports.
    pub is_library: bool,
    /// Whether it is evaluated in an engine, whose host may call its procedures with numbers.
    pub is_called_by_host: bool,
    /// Whether any of its vectors may be packed.
    pub packs_vectors: bool,
    pub shared_literals: SharedLiterals,
}

/// A procedure as a value, which becomes a class.
#[derive(Clone)]
pub struct Procedure {
    pub name: Option<Name>,
    pub site: SiteId,
    pub captures: Captures,
    /// In the order that they are tried. There are none if every call is direct.
    pub entries: Vec<EntryPoint>,
    /// The function that its flonum entry leads to, if it has one of its own.
    pub flonum_entry: Option<FunctionId>,
    /// The functions that its number entry tries in turn. With none, it has no such entry of its own.
    pub number_versions: Vec<FunctionId>,
    /// Whether its first capture is the [`ir::Program::run`], where the runtime can find it.
    pub shows_run: bool,
    /// Whether its functions take the procedure itself as their first parameter.
    pub takes_self: bool,
    /// Whether a call may unwind or change the dynamic state. If not, .NET can call it back without a driver.
    pub needs_driver: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Captures {
    /// One object serves for every evaluation of the `lambda`.
    None,
    Environment,
    Fields(Vec<Representation>),
}

#[derive(Clone, Copy)]
pub struct EntryPoint {
    pub required: usize,
    /// Whether the function takes a list of further arguments as its last parameter.
    pub has_rest: bool,
    pub function: FunctionId,
}

#[derive(Clone)]
pub struct Function {
    pub name: Name,
    pub site: SiteId,
    /// The first locals are the parameters.
    pub parameter_count: usize,
    pub locals: IndexVec<Local, LocalInfo>,
    pub result: Representation,
    /// In reverse postorder, so block 0 is the entry and only a loop jumps backwards.
    pub blocks: IndexVec<BlockId, Block>,
    /// Whether it takes a stack budget and may unwind.
    pub unwinds: bool,
    /// Whether its callers allow for whatever its cold code returns, which can then run without the driver.
    pub returns_cold_results: bool,
    /// Whether it is one of a procedure's [`Procedure::number_versions`], which nothing else calls.
    pub is_for_host: bool,
    pub frames: Frames,
}

#[derive(Clone, Copy)]
pub struct LocalInfo {
    /// The variable that it holds, unless it is a temporary.
    pub variable: Option<VariableId>,
    pub representation: Representation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Representation {
    Object,
    Long,
    Double,
    /// Two `double`s. No function returns this.
    Complex,
}

/// What a function saves when the stack unwinds through it.
#[derive(Clone)]
pub enum Frames {
    /// For each call or poll that can save a frame, by its block, the locals that are live in it.
    Live(FxHashMap<BlockId, Vec<Local>>),
    /// So much is live for so long that all the locals are in one array, and frames hold that.
    Spilled,
}

#[derive(Clone, Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub exit: Exit,
}

#[derive(Clone)]
pub struct Statement {
    pub target: Option<Local>,
    pub operation: Operation,
}

/// Work that can't unwind the stack, though it may fail.
#[derive(Clone)]
pub struct Operation {
    pub action: Action,
    pub operands: Vec<Operand>,
    pub site: SiteId,
    pub proven: Proven,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Gives its operand, boxed or unboxed to suit the target.
    Move,
    Operator(Operator),
    LoadGlobal(GlobalId),
    StoreGlobal(GlobalId),
    /// Takes the captured values.
    NewClosure(ProcedureId),
    /// Takes the closure.
    LoadCapture(ProcedureId, u32),
    /// Takes the closure and the value, to complete closures that capture each other.
    StoreCapture(ProcedureId, u32),
    /// Takes a record of this type, and tests one of its [`Code::flonum_fields`].
    HoldsFlonum(RecordId, u32),
    /// Takes a record that has passed that test.
    LoadFlonum(RecordId, u32),
    /// Gives the `double` that the latest call of a [`Callee::FlonumEntry`] returned.
    UnboxedResult,
}

#[derive(Clone)]
pub enum Operand {
    Local(Local),
    Constant(Constant),
    /// The one object of a procedure without captures.
    Procedure(ProcedureId),
    /// An operation whose result goes straight to its user, on the evaluation stack.
    Nested(Box<Operation>),
}

/// The operands that are known to have the types that are expected of them.
#[derive(Clone, Copy, Default)]
pub struct Proven(u8);

#[derive(Clone, Default)]
pub enum Exit {
    Jump(BlockId),
    /// Goes to the first block unless the operation gives `#f`.
    Branch(Operation, BlockId, BlockId),
    Return(Operand),
    TailCall(Call),
    Call {
        call: Call,
        returned: Landing,
        /// Where a saved frame goes on, with the result as an object, if the result is otherwise unboxed.
        resumed: Option<Landing>,
    },
    /// A loop's jump back, which now and then goes by way of the driver.
    Poll(BlockId),
    /// A jump to code that is seldom needed. It saves a frame and resumes that, so that the code need be
    /// only in the resume method. The frame holds the `values`, which arrive boxed in the `targets`.
    Suspend {
        values: Vec<Operand>,
        targets: Vec<Local>,
        block: BlockId,
    },
    #[default]
    Unreachable,
}

#[derive(Clone, Copy)]
pub struct Landing {
    pub result: Option<Local>,
    pub block: BlockId,
}

#[derive(Clone)]
pub struct Call {
    pub callee: Callee,
    pub operands: Vec<Operand>,
    pub site: SiteId,
    pub proven: Proven,
}

#[derive(Clone)]
pub enum Callee {
    Function(FunctionId),
    /// The first operand.
    Value,
    /// The same, through the entry that takes and gives flonums without boxes.
    FlonumEntry,
    /// A control primitive.
    Operator(Operator),
}

impl Procedure {
    /// The function of its one entry, if that takes a fixed number of arguments, and no more than `most`.
    pub fn only_function(&self, most: usize) -> Option<FunctionId> {
        match *self.entries {
            [only] if !only.has_rest && only.required <= most => Some(only.function),
            _ => None,
        }
    }

    pub fn entry_for(&self, count: usize) -> Option<EntryPoint> {
        self.entries.iter().copied().find(
            |&EntryPoint {
                 required, has_rest, ..
             }| Arity { required, has_rest }.accepts(count),
        )
    }

    /// Completes "expected ..." in the error for a wrong number of arguments.
    pub fn describe_arity(&self, hidden: Option<usize>) -> Option<Name> {
        let describe = |entry: &EntryPoint| {
            format!(
                "{}{}",
                if entry.has_rest { "at least " } else { "" },
                entry.required
            )
        };
        let least_rest = self
            .entries
            .iter()
            .filter(|entry| entry.has_rest)
            .min_by_key(|entry| entry.required);
        let mut fixed: Vec<_> = self
            .entries
            .iter()
            .filter(|entry| Some(entry.required) != hidden)
            .filter(|entry| least_rest.is_none_or(|rest| entry.required < rest.required))
            .collect();
        fixed.sort_by_key(|entry| entry.required);
        let mut counts: Vec<_> = fixed.into_iter().chain(least_rest).map(describe).collect();
        counts.dedup();
        let noun = if matches!(counts.last()?.as_str(), "1" | "at least 1") {
            "argument"
        } else {
            "arguments"
        };
        Some(format!("{} {noun}", counts.join(" or ")).into())
    }
}

impl Proven {
    pub fn contains(self, operand: usize) -> bool {
        operand < u8::BITS as usize && self.0 & (1 << operand) != 0
    }

    pub fn insert(&mut self, operand: usize) {
        self.0 |= 1u8.checked_shl(operand as u32).unwrap_or(0);
    }
}

impl Operation {
    pub fn new(action: Action, operands: Vec<Operand>, site: SiteId) -> Operation {
        Operation {
            action,
            operands,
            site,
            proven: Proven::default(),
        }
    }

    /// A use of a primitive that the compiler relies on.
    pub fn primitive(primitive: WellKnown, operands: Vec<Operand>, site: SiteId) -> Operation {
        Operation::new(
            primitives::require(primitive, operands.len()).into(),
            operands,
            site,
        )
    }

    pub fn well_known(&self) -> Option<WellKnown> {
        match self.action {
            Action::Operator(Operator::Primitive(primitive)) => primitive.well_known,
            _ => None,
        }
    }

    pub fn is(&self, wanted: WellKnown) -> bool {
        self.well_known() == Some(wanted)
    }

    /// Whether it is a primitive that declares the trait.
    pub fn has(&self, wanted: Trait) -> bool {
        matches!(&self.action, Action::Operator(operator) if operator.has(wanted))
    }

    pub fn effect(&self) -> Effect {
        match &self.action {
            Action::Operator(Operator::Primitive(primitive) | Operator::Spread(primitive)) => {
                primitive.effect
            }
            Action::Move | Action::LoadCapture(..) | Action::Operator(Operator::RecordTest(_)) => {
                Effect::Pure
            }
            Action::LoadGlobal(_)
            | Action::HoldsFlonum(..)
            | Action::LoadFlonum(..)
            | Action::UnboxedResult
            | Action::Operator(Operator::RecordGet { .. } | Operator::CheckDefined(_)) => {
                Effect::Reads
            }
            Action::NewClosure(_)
            | Action::Operator(Operator::RecordNew(_) | Operator::RecordName(_)) => {
                Effect::Allocates
            }
            Action::StoreGlobal(_)
            | Action::StoreCapture(..)
            | Action::Operator(Operator::RecordSet { .. }) => Effect::Writes,
            Action::Operator(Operator::Foreign(foreign)) if foreign.is_test() => Effect::Pure,
            Action::Operator(Operator::Initialise(_) | Operator::Foreign(_)) => Effect::World,
        }
    }
}

impl From<PrimitiveId> for Action {
    fn from(primitive: PrimitiveId) -> Action {
        Action::Operator(Operator::Primitive(primitive))
    }
}

impl Call {
    /// Whether it calls the value of one of these locals.
    pub fn is_of_any(&self, locals: &FxHashSet<Local>) -> bool {
        matches!(self.callee, Callee::Value)
            && self.operands[0]
                .local()
                .is_some_and(|it| locals.contains(&it))
    }

    /// Whether it may unwind only to wait for input.
    pub fn only_waits(&self) -> bool {
        matches!(self.callee, Callee::Operator(Operator::Primitive(p)) if p.is_waiting_form)
    }

    pub fn never_returns(&self) -> bool {
        matches!(self.callee, Callee::Operator(Operator::Primitive(p) | Operator::Spread(p)) if p.effect == Effect::Escapes)
    }
}

impl Operand {
    pub fn local(&self) -> Option<Local> {
        match *self {
            Operand::Local(local) => Some(local),
            _ => None,
        }
    }

    fn nested_operations(&self) -> usize {
        let Operand::Nested(operation) = self else {
            return 0;
        };
        1 + operation
            .operands
            .iter()
            .map(Operand::nested_operations)
            .sum::<usize>()
    }

    /// Visits the locals that it reads.
    pub fn for_each_local(&self, visit: &mut impl FnMut(Local)) {
        match self {
            Operand::Local(local) => visit(*local),
            Operand::Nested(operation) => operation
                .operands
                .iter()
                .for_each(|operand| operand.for_each_local(visit)),
            Operand::Constant(_) | Operand::Procedure(_) => {}
        }
    }
}

impl Exit {
    pub fn operands(&self) -> &[Operand] {
        match self {
            Exit::Branch(test, ..) => &test.operands,
            Exit::Return(value) => std::slice::from_ref(value),
            Exit::TailCall(call) | Exit::Call { call, .. } => &call.operands,
            Exit::Suspend { values, .. } => values,
            Exit::Jump(_) | Exit::Poll(_) | Exit::Unreachable => &[],
        }
    }

    pub fn call(&self) -> Option<&Call> {
        match self {
            Exit::TailCall(call) | Exit::Call { call, .. } => Some(call),
            _ => None,
        }
    }

    /// The locals that it assigns.
    pub fn results(&self) -> impl Iterator<Item = Local> {
        let results = match self {
            Exit::Call {
                returned, resumed, ..
            } => [returned.result, resumed.and_then(|landing| landing.result)],
            _ => [None, None],
        };
        let targets = match self {
            Exit::Suspend { targets, .. } => targets.as_slice(),
            _ => &[],
        };
        results.into_iter().flatten().chain(targets.iter().copied())
    }

    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        let blocks = match *self {
            Exit::Jump(block) | Exit::Poll(block) | Exit::Suspend { block, .. } => {
                [Some(block), None]
            }
            Exit::Branch(_, yes, no) => [Some(yes), Some(no)],
            Exit::Call {
                returned, resumed, ..
            } => [Some(returned.block), resumed.map(|landing| landing.block)],
            Exit::Return(_) | Exit::TailCall(_) | Exit::Unreachable => [None, None],
        };
        blocks.into_iter().flatten()
    }

    pub fn change_successors(&mut self, mut change: impl FnMut(BlockId) -> BlockId) {
        match self {
            Exit::Jump(block) | Exit::Poll(block) | Exit::Suspend { block, .. } => {
                *block = change(*block)
            }
            Exit::Branch(_, yes, no) => (*yes, *no) = (change(*yes), change(*no)),
            Exit::Call {
                returned, resumed, ..
            } => {
                std::iter::once(returned)
                    .chain(resumed)
                    .for_each(|landing| landing.block = change(landing.block));
            }
            Exit::Return(_) | Exit::TailCall(_) | Exit::Unreachable => {}
        }
    }

    /// Where a frame saved here goes on.
    pub fn resumption(&self) -> Option<Landing> {
        match *self {
            Exit::Call {
                returned, resumed, ..
            } => Some(resumed.unwrap_or(returned)),
            Exit::Poll(block) | Exit::Suspend { block, .. } => Some(Landing {
                result: None,
                block,
            }),
            _ => None,
        }
    }
}

impl Block {
    fn size(&self) -> usize {
        1 + self.statements.len()
            + self
                .operands()
                .map(Operand::nested_operations)
                .sum::<usize>()
    }

    /// Those of its statements and its test, each with the local that it assigns.
    pub fn operations(&self) -> impl Iterator<Item = (Option<Local>, &Operation)> {
        let test = match &self.exit {
            Exit::Branch(test, ..) => Some((None, test)),
            _ => None,
        };
        self.statements
            .iter()
            .map(|it| (it.target, &it.operation))
            .chain(test)
    }

    /// The locals that its statements and then its exit assign.
    pub fn assigned(&self) -> impl Iterator<Item = Local> {
        let targets = self.statements.iter().filter_map(|it| it.target);
        targets.chain(self.exit.results())
    }

    /// The operands of its statements and then of its exit.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.statements
            .iter()
            .flat_map(|statement| &statement.operation.operands)
            .chain(self.exit.operands())
    }
}

impl Function {
    pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);

    pub fn new(name: Name, site: SiteId) -> Function {
        Function {
            name,
            site,
            parameter_count: 0,
            locals: IndexVec::new(),
            result: Representation::Object,
            blocks: IndexVec::new(),
            unwinds: false,
            returns_cold_results: false,
            is_for_host: false,
            frames: Frames::Live(FxHashMap::default()),
        }
    }

    pub fn parameters(&self) -> impl Iterator<Item = Local> + use<> {
        (0..self.parameter_count).map(Local::new)
    }

    /// The number of its operations and exits.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(Block::size).sum()
    }

    pub fn new_temporary(&mut self, representation: Representation) -> Local {
        self.locals.push(LocalInfo {
            variable: None,
            representation,
        })
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.blocks.iter().filter_map(|block| block.exit.call())
    }

    /// Which blocks control reaches from `roots` without going by way of the driver.
    pub fn reached(&self, mut roots: Vec<BlockId>) -> IndexVec<BlockId, bool> {
        let mut is_reached = index_vec![false; self.blocks.len()];
        while let Some(block) = roots.pop() {
            if !std::mem::replace(&mut is_reached[block], true) {
                match self.blocks[block].exit {
                    Exit::Suspend { .. } => {}
                    Exit::Call { returned, .. } => roots.push(returned.block),
                    ref exit => roots.extend(exit.successors()),
                }
            }
        }
        is_reached
    }

    /// What a call takes from the stack budget: its share of the CLR's stack, generously. The code
    /// that is only in its resume method doesn't count.
    pub fn frame_cost(&self) -> usize {
        let is_reached = self.reached(vec![Function::ENTRY]);
        let blocks = self
            .blocks
            .iter()
            .zip(is_reached)
            .filter(|(_, is_reached)| *is_reached);
        self.cost_of_size(blocks.map(|(block, _)| block.size()).sum())
    }

    /// The same for its resume method. The driver calls only one at a time, and so needn't count it.
    pub fn resumed_frame_cost(&self) -> usize {
        self.cost_of_size(self.size())
    }

    fn cost_of_size(&self, size: usize) -> usize {
        // Most statements and exits also have a local.
        1 + (self.parameter_count + 2 * size) / 16
    }
}
