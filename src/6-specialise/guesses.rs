//! Chooses what to guess about numbers of unknown type, and writes the tests.

use clr::Type;
use ir::primitives::{PrimitiveId, Trait, WellKnown};
use ir::{Constant, Operator, Types};
use lower::{
    Action, BlockId, Call, Callee, Code, Exit, Function, Local, Operand, Operation, Proven,
    Representation,
};

use super::blocks::Walker;
use super::demand::{Demand, is_step};
use super::paths::{Origin, Path};

/// Whether any flonum is written in the program, or any procedure that makes one from an integer.
/// A library may be given them, whatever it says itself.
pub fn has_flonums(code: &Code) -> bool {
    code.is_library || mentions(code, Constant::holds_flonum, Trait::MakesFlonums)
}

/// Whether any complex number is written in the code, or any procedure that makes one.
pub fn has_complex(code: &Code) -> bool {
    let is_complex = |it: &Constant| Types::of(it) - Types::OTHER_NUMBER == Types::COMPLEX;
    mentions(code, is_complex, Trait::MakesComplex)
}

fn mentions(code: &Code, is_wanted: impl Fn(&Constant) -> bool, maker: Trait) -> bool {
    let is_wanted = |operand: &Operand| matches!(operand, Operand::Constant(it) if is_wanted(it));
    let mut blocks = code.functions.iter().flat_map(|function| &function.blocks);
    blocks.any(|block| {
        block.operands().any(is_wanted) || block.operations().any(|(_, it)| it.has(maker))
    })
}

/// The types to try in turn for all of an operation's unknown operands.
pub struct Guesses {
    pub types: Vec<Types>,
    /// Whether they fail so seldom that the general case can be cold.
    pub are_confident: bool,
}

impl Walker<'_, '_> {
    pub fn guesses(
        &self,
        path: &Path,
        primitive: PrimitiveId,
        operands: &[Operand],
        target: Local,
    ) -> Guesses {
        let values = || path.values.values();
        let is_leaning_to =
            |types| values().any(|value| value.origin == Origin::Guessed && value.fact.is(types));
        let has_flonum_variant = primitive
            .variants
            .iter()
            .any(|variant| matches!(variant.parameters[0].clr_type, Type::Double | Type::Complex));
        let are_confident = !(self.has_flonums() || self.specialiser.has_complex)
            || self.demand(target) == Demand::Integer
            || is_step(primitive, operands)
            || !has_flonum_variant;
        let mut types = if !self.is_worth_guessing(path, target) {
            vec![]
        } else if are_confident || is_leaning_to(Types::FIXNUM) {
            vec![Types::FIXNUM]
        } else if path.holds_double()
            && !operands
                .iter()
                .any(|operand| path.fact(operand).is(Types::FIXNUM))
        {
            vec![Types::FLONUM]
        } else {
            vec![Types::FLONUM, Types::FIXNUM]
        };
        if self.specialiser.has_complex && types.contains(&Types::FLONUM) {
            types.insert(1, Types::COMPLEX);
        }
        types.retain(|&guess| {
            let assumed = |operand: &Operand| {
                let fact = path.fact(operand);
                if fact.unboxed_form() == Representation::Object {
                    fact.types & guess
                } else {
                    fact.types
                }
            };
            let assumed: Vec<_> = operands.iter().map(assumed).collect();
            !assumed.contains(&Types::empty())
                && super::operations::variant_for(primitive, &assumed)
                    .is_some_and(|variant| variant.method.result != Type::Object)
        });
        Guesses {
            are_confident: are_confident && !types.is_empty(),
            types,
        }
    }

    /// Whether the operands of a comparison are fixnums or will be guessed to be, and some are still boxed.
    /// One test then serves the comparison and whatever follows it.
    pub fn compares_likely_fixnums(&self, path: &Path, operands: &[Operand]) -> bool {
        let is_known =
            |operand: &&Operand| path.fact(operand).unboxed_form() == Representation::Long;
        let is_likely = |operand: &Operand| {
            let fact = path.fact(operand);
            fact.types.contains(Types::FIXNUM)
                && operand.local().is_some_and(|it| {
                    self.demand(it) == Demand::Integer && self.is_worth_guessing(path, it)
                })
        };
        let mut unknown = operands.iter().filter(|it| !is_known(it)).peekable();
        unknown.peek().is_some() && unknown.all(is_likely)
    }

    pub fn is_worth_guessing(&self, path: &Path, target: Local) -> bool {
        !path.is_cold
            && self.demand(target) >= Demand::Number
            && !path
                .values
                .values()
                .any(|value| value.origin == Origin::Missed)
    }

    /// Tests that the operands of unknown type have type `guess`. Gives the path on which they
    /// all do, and the path on which one doesn't or must keep its box, which learns nothing.
    pub fn test_guess(&mut self, path: Path, operands: &[Operand], guess: Types) -> (Path, Path) {
        let failed = Path {
            block: self.new_block(),
            ..path.clone()
        };
        let predicate = match guess {
            Types::FIXNUM => WellKnown::IsPlainFixnum,
            Types::FLONUM => WellKnown::IsPlainFlonum,
            _ => WellKnown::IsInexactComplex,
        };
        let mut path = path;
        for operand in operands {
            if path.fact(operand).unboxed_form() == Representation::Object {
                let operands = vec![self.read(&mut path, operand, true)];
                let test = Operation::primitive(predicate, operands, self.output.site);
                let passed = self.new_block();
                self.output.blocks[path.block].exit = Exit::Branch(test, passed, failed.block);
                path.block = passed;
                path.learn_plain(operand, guess);
            }
        }
        (path, failed)
    }

    /// Starts a version that only cold code calls, and so has all its arguments boxed. If those that
    /// are likely fixnums are, it passes them on to the version that warm code calls.
    pub fn adapt(&mut self, path: Path) {
        let function = &self.template.function;
        let parameters: Vec<_> = function.parameters().map(Operand::Local).collect();
        let numbers = function
            .parameters()
            .filter(|&it| self.demand(it) != Demand::None);
        let numbers: Vec<_> = numbers.collect();
        let is_likely = |&local: &Local| {
            let is_confident = self.demand(local) == Demand::Integer || !self.has_flonums();
            let fact = path.values[&local].fact;
            fact.unboxed_form() != Representation::Object
                || (is_confident && fact.types.contains(Types::FIXNUM))
        };
        let call = Call {
            callee: Callee::Function(self.source_id),
            operands: parameters,
            site: function.site,
            proven: Proven::default(),
        };
        if numbers.is_empty() || !numbers.iter().all(is_likely) {
            return self.jump(path, Function::ENTRY);
        }
        let numbers: Vec<_> = numbers.into_iter().map(Operand::Local).collect();
        let (passed, failed) = self.test_guess(path, &numbers, Types::FIXNUM);
        self.tail_call(passed, &call);
        self.jump_to_cold(failed, Function::ENTRY);
    }

    /// Tests once, on the way into a loop, the likely fixnums that it starts by computing with.
    /// Gives the paths on which this version of the loop goes on.
    pub fn guess_before_loop(&mut self, path: Path, id: BlockId) -> Vec<Path> {
        if path.is_cold || !self.template.is_loop_header[id] {
            return vec![path];
        }
        let block = &self.template.function.blocks[id];
        let test = if let Exit::Branch(test, ..) = &block.exit {
            Some(test)
        } else {
            None
        };
        let (mut likely, mut bounds) = (Vec::new(), Vec::new());
        for operation in block
            .statements
            .iter()
            .map(|statement| &statement.operation)
            .chain(test)
        {
            let Action::Operator(Operator::Primitive(primitive)) = operation.action else {
                continue;
            };
            for (operand, parameter) in operation.operands.iter().zip(&primitive.parameters) {
                if let Operand::Local(local) = *operand
                    && let Some(value) = path.values.get(&local)
                    && Types::NUMBER.contains(parameter.accepts)
                    && value.fact.types.contains(Types::FIXNUM)
                    && value.fact.unboxed_form() == Representation::Object
                {
                    match self.demand(local) {
                        Demand::Integer => likely.push(local),
                        Demand::Number if !self.has_flonums() => likely.push(local),
                        Demand::Number if self.is_counting_over_flonums(&path, operation) => {
                            bounds.push(local)
                        }
                        Demand::Number | Demand::Passed | Demand::None => {}
                    }
                }
            }
        }
        let unknown = if likely.is_empty() { &bounds } else { &likely };
        if unknown.is_empty() {
            return vec![path];
        }
        let operands: Vec<_> = unknown.iter().copied().map(Operand::Local).collect();
        let (mut passed, failed) = self.test_guess(path, &operands, Types::FIXNUM);
        let mut paths = Vec::new();
        if likely.is_empty() {
            // With its box, the bound would suit the other version's blocks too.
            bounds
                .iter()
                .for_each(|&bound| self.unbox(&mut passed, bound));
            paths.push(failed);
        } else {
            self.jump_to_cold(failed, id);
        }
        if self.has_room_for_version(&passed, id) {
            self.jump(passed, id);
        } else {
            paths.push(passed);
        }
        paths
    }

    /// Whether the operation tests a counter in a loop that holds a `double`. Such a loop is worth
    /// a version for a fixnum bound, since the general comparison is a call, around which the JIT
    /// keeps every `double` in memory.
    fn is_counting_over_flonums(&self, path: &Path, operation: &Operation) -> bool {
        let is_counter = |operand: &Operand| matches!(*operand, Operand::Local(local) if self.demand(local) == Demand::Integer);
        matches!(operation.action, Action::Operator(Operator::Primitive(primitive)) if primitive.relation.is_some())
            && operation.operands.len() == 2
            && operation.operands.iter().any(is_counter)
            && path.holds_double()
    }
}
