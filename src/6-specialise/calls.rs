//! Calls and returns, which carry what is known from one function to another.

use ir::Types;
use lower::Representation::{self, Object};
use lower::{Action, Call, Callee, Exit, Landing, Local, Operand, Operation, Proven};

use super::blocks::Walker;
use super::demand::Demand;
use super::facts::Fact;
use super::paths::{Path, Value};
use super::versions::Returns;

impl Walker<'_, '_> {
    pub fn return_value(&mut self, mut path: Path, value: &Operand) {
        let fact = path.fact(value);
        let form = match fact.unboxed_form() {
            Representation::Complex => Object,
            form => form,
        };
        self.note_returns(
            &path,
            Returns {
                form: Some(form),
                warm: fact,
                any: fact,
            },
        );
        let is_boxed = matches!(value, Operand::Local(local) if path.values[local].is_boxed);
        self.output.blocks[path.block].exit = Exit::Return(self.read(&mut path, value, is_boxed));
    }

    pub fn tail_call(&mut self, mut path: Path, call: &Call) {
        let (call, returns) = self.resolve_call(&mut path, call);
        self.note_returns(&path, returns);
        self.output.blocks[path.block].exit = Exit::TailCall(call);
    }

    fn note_returns(&mut self, path: &Path, returns: Returns) {
        self.returns = self.returns.join(if path.is_cold {
            Returns {
                any: returns.any,
                ..Returns::NEVER
            }
        } else {
            returns
        });
    }

    pub fn call(&mut self, mut path: Path, source: &Call, landing: Landing) {
        let (call, returns) = self.resolve_call(&mut path, source);
        let is_unboxed = |result: &Local| !path.is_cold && self.demand(*result) != Demand::None;
        let form = landing
            .result
            .filter(is_unboxed)
            .and(returns.form)
            .unwrap_or(Object);
        let from = path.block;
        // A result that the callee's own method can't return comes by way of the driver.
        let resumed = landing
            .result
            .filter(|_| form != Object && returns.any != returns.warm)
            .map(|result| {
                let (mut path, resumed) = self.land(path.clone(), landing, Object, returns.any);
                if returns.any.unboxed_form() != form {
                    let (passed, failed) =
                        self.test_guess(path, &[Operand::Local(result)], returns.warm.types);
                    self.jump_to_cold(failed, landing.block);
                    path = passed;
                }
                self.unbox(&mut path, result);
                self.jump(path, landing.block);
                resumed
            });
        let (path, returned) = self.land(
            path,
            landing,
            form,
            if form == Object {
                returns.any
            } else {
                returns.warm
            },
        );
        if !returns.any.types.is_empty() {
            self.jump(path, landing.block);
        }
        self.output.blocks[from].exit = Exit::Call {
            call,
            returned,
            resumed,
        };
    }

    fn land(
        &mut self,
        mut path: Path,
        landing: Landing,
        form: Representation,
        fact: Fact,
    ) -> (Path, Landing) {
        path.block = self.new_block();
        path.values.extend(
            landing
                .result
                .map(|result| (result, Value::held_as(form, fact))),
        );
        let landing = Landing {
            result: landing.result.map(|result| self.holder(result, form)),
            block: path.block,
        };
        (path, landing)
    }

    fn resolve_call(&mut self, path: &mut Path, call: &Call) -> (Call, Returns) {
        let mut output = Call {
            callee: call.callee.clone(),
            operands: Vec::new(),
            site: call.site,
            proven: Proven::default(),
        };
        match &call.callee {
            &Callee::Function(source) => {
                let demands = &self.specialiser.demands;
                let arguments = path.arguments(&call.operands, |index| {
                    demands.of_local(source, Local::new(index))
                });
                let version =
                    self.specialiser
                        .version_for(source, arguments, self.id, path.is_cold);
                for (index, operand) in call.operands.iter().enumerate() {
                    let wants_box =
                        self.specialiser.versions[version].parameters[index].form == Object;
                    output.operands.push(self.read(path, operand, wants_box));
                }
                output.callee = Callee::Function(version);
                (output, self.specialiser.versions[version].returns)
            }
            Callee::Value | Callee::FlonumEntry => {
                if path.fact(&call.operands[0]).is(Types::PROCEDURE) {
                    output.proven.insert(0);
                }
                output.operands = call
                    .operands
                    .iter()
                    .map(|operand| self.read(path, operand, true))
                    .collect();
                path.learn(&call.operands[0], |fact| {
                    if fact.types.contains(Types::PROCEDURE) {
                        fact.types = Types::PROCEDURE;
                    }
                });
                (output, Returns::ANYTHING)
            }
            Callee::Operator(operator) => {
                let action = Action::Operator(operator.clone());
                let operation = self.resolve(
                    path,
                    &Operation::new(action.clone(), call.operands.clone(), call.site),
                    action,
                );
                (output.operands, output.proven) = (operation.operands, operation.proven);
                (
                    output,
                    if call.never_returns() {
                        Returns::NEVER
                    } else {
                        Returns::ANYTHING
                    },
                )
            }
        }
    }
}
