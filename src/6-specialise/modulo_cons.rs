//! Turns a recursion that builds a list into a loop. This is tail recursion modulo `cons`.
//!
//! ```scheme
//! (define (copy items)
//!   (if (null? items) '() (cons (car items) (copy (cdr items)))))
//! ```
//!
//! The pair is made before the call, and its `cdr` is set later, so the call can be a jump:
//!
//! ```text
//!     first = last = #f
//! b1: if IsNull(items) then b2 else b3
//! b2: result = '(); if last then { SetCdr(last, result); return first } else return result
//! b3: pair = Open(Car(items)); if last then SetCdr(last, pair) else first = pair
//!     last = pair; items = Cdr(items); jump b1
//! ```
//!
//! # Invariants
//!
//! - No continuation can be captured during a call of the function. A second return would otherwise
//!   change a list that the first had returned.
//! - Nothing else can reach the pairs until the last has its `cdr`.
//! - After some turns the function does call itself, and once the stack is deep it does for every pair.
//!   So a recursion that never ends still piles up frames, and is stopped with the same error.

use ir::primitives::WellKnown;
use ir::{Constant, SiteId};
use lower::{
    Action, Block, BlockId, Call, Callee, Code, Exit, Function, FunctionId, Landing, Local,
    Operand, Operation, Representation, Statement,
};

use super::reentry::Reentry;

pub fn loop_modulo_cons(code: &mut Code) {
    let reentry = Reentry::of(code);
    for (id, function) in code.functions.iter_mut_enumerated() {
        let recursions: Vec<_> = (function.blocks.indices())
            .filter_map(|block| Some((block, consed_onto_recursion(function, id, block)?)))
            .collect();
        if !recursions.is_empty() && reentry.returns_once(id) {
            Looper::rewrite(function, recursions);
        }
    }
}

/// The `car`, if the block calls its own function only to return a pair with the result as its `cdr`.
fn consed_onto_recursion(function: &Function, id: FunctionId, block: BlockId) -> Option<Operand> {
    let Exit::Call { call, returned, .. } = &function.blocks[block].exit else {
        return None;
    };
    let (after, result) = (&function.blocks[returned.block], returned.result?);
    let ([Statement { target, operation }], Exit::Return(value)) =
        (after.statements.as_slice(), &after.exit)
    else {
        return None;
    };
    let fits = matches!(call.callee, Callee::Function(callee) if callee == id)
        && operation.is(WellKnown::Cons)
        && operation.operands[0].local() != Some(result)
        && operation.operands[1].local() == Some(result)
        && value.local() == Some((*target)?);
    fits.then(|| operation.operands[0].clone())
}

struct Looper<'a> {
    function: &'a mut Function,
    site: SiteId,
    /// The ends of the list so far, which are `#f` while it has no pair.
    first: Local,
    last: Local,
    /// How many more times it may jump back.
    turns: Local,
    /// What the function would return if the list had no pair.
    result: Local,
    /// Where the function used to start.
    start: BlockId,
    /// Ends the list with `result`, and returns it.
    finish: BlockId,
}

impl Looper<'_> {
    fn rewrite(function: &mut Function, recursions: Vec<(BlockId, Operand)>) {
        let [first, last, turns, result] =
            [(); 4].map(|_| function.new_temporary(Representation::Object));
        // The old entry moves, to leave room for one that runs only once.
        let entry = std::mem::take(&mut function.blocks[Function::ENTRY]);
        let start = function.blocks.push(entry);
        let moved = |block| {
            if block == Function::ENTRY {
                start
            } else {
                block
            }
        };
        (function.blocks.iter_mut()).for_each(|block| block.exit.change_successors(moved));
        let old_blocks = function.blocks.indices();
        let mut looper = Looper {
            site: function.site,
            finish: function.blocks.push(Block::default()),
            function,
            first,
            last,
            turns,
            result,
            start,
        };
        looper.write_entry();
        looper.write_finish();
        old_blocks.for_each(|block| looper.finish_before_leaving(block));
        for (block, car) in recursions {
            looper.jump_back(moved(block), car);
        }
        lower::tidy::tidy(function);
    }

    fn write_entry(&mut self) {
        let nothing = || Operand::Constant(Constant::Boolean(false));
        self.function.blocks[Function::ENTRY] = Block {
            statements: vec![
                self.assign(self.first, nothing()),
                self.assign(self.last, nothing()),
                self.assign(self.turns, fixnum(0)),
            ],
            exit: Exit::Jump(self.start),
        };
    }

    fn write_finish(&mut self) {
        self.function.blocks[self.finish] = Block {
            statements: vec![self.append(self.result)],
            exit: Exit::Return(Operand::Local(self.first)),
        };
    }

    /// Has a block that leaves the function do so as it did only while the list has no pair.
    fn finish_before_leaving(&mut self, block: BlockId) {
        let exit = self.function.blocks[block].exit.clone();
        let finishing = match &exit {
            Exit::Return(value) => {
                let statements = vec![self.assign(self.result, value.clone())];
                self.block(statements, Exit::Jump(self.finish))
            }
            Exit::TailCall(call) if !call.never_returns() => self.call_and_finish(call.clone()),
            _ => return,
        };
        let leaving = self.block(Vec::new(), exit);
        self.function.blocks[block].exit = self.if_there_is_a_pair(finishing, leaving);
    }

    fn jump_back(&mut self, block: BlockId, car: Operand) {
        let call = self.function.blocks[block].exit.call().cloned();
        let call = call.expect("the block ends with the recursive call");
        let passing = self.pass_arguments(&call.operands);
        let again = self.block(passing, Exit::Jump(self.start));
        let deeper = self.call_and_finish(call);

        let (pair, turns) = (self.temporary(), Operand::Local(self.turns));
        let count = vec![
            self.assign(self.last, Operand::Local(pair)),
            Statement {
                target: Some(self.turns),
                operation: self.operation(WellKnown::Subtract, vec![turns.clone(), fixnum(1)]),
            },
        ];
        let has_turns = self.operation(WellKnown::LessOrEqual, vec![fixnum(0), turns]);
        let linked = Exit::Jump(self.block(count, Exit::Branch(has_turns, again, deeper)));
        let later = self.block(vec![self.append(pair)], linked.clone());
        let allow_turns = Statement {
            target: Some(self.turns),
            operation: self.operation(WellKnown::ListTurns, Vec::new()),
        };
        let begin = vec![self.assign(self.first, Operand::Local(pair)), allow_turns];
        let earliest = self.block(begin, linked);

        let open = Statement {
            target: Some(pair),
            operation: self.operation(WellKnown::OpenPair, vec![car]),
        };
        self.function.blocks[block].statements.push(open);
        self.function.blocks[block].exit = self.if_there_is_a_pair(later, earliest);
    }

    /// Assigns the parameters as if all at once.
    fn pass_arguments(&mut self, arguments: &[Operand]) -> Vec<Statement> {
        let (mut copies, mut assignments) = (Vec::new(), Vec::new());
        for (parameter, argument) in self.function.parameters().zip(arguments) {
            if argument.local() != Some(parameter) {
                let copy = self.temporary();
                copies.push(self.assign(copy, argument.clone()));
                assignments.push(self.assign(parameter, Operand::Local(copy)));
            }
        }
        [copies, assignments].concat()
    }

    fn call_and_finish(&mut self, call: Call) -> BlockId {
        let returned = Landing {
            result: Some(self.result),
            block: self.finish,
        };
        let resumed = None;
        self.block(
            Vec::new(),
            Exit::Call {
                call,
                returned,
                resumed,
            },
        )
    }

    fn if_there_is_a_pair(&self, yes: BlockId, no: BlockId) -> Exit {
        let last = Operation::new(Action::Move, vec![Operand::Local(self.last)], self.site);
        Exit::Branch(last, yes, no)
    }

    fn append(&self, rest: Local) -> Statement {
        let operands = vec![Operand::Local(self.last), Operand::Local(rest)];
        Statement {
            target: None,
            operation: self.operation(WellKnown::SetCdr, operands),
        }
    }

    fn assign(&self, target: Local, value: Operand) -> Statement {
        Statement {
            target: Some(target),
            operation: Operation::new(Action::Move, vec![value], self.site),
        }
    }

    fn operation(&self, primitive: WellKnown, operands: Vec<Operand>) -> Operation {
        Operation::primitive(primitive, operands, self.site)
    }

    fn block(&mut self, statements: Vec<Statement>, exit: Exit) -> BlockId {
        self.function.blocks.push(Block { statements, exit })
    }

    fn temporary(&mut self) -> Local {
        self.function.new_temporary(Representation::Object)
    }
}

fn fixnum(value: i64) -> Operand {
    Operand::Constant(Constant::Fixnum(value))
}
