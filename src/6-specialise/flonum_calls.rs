//! Passes flonums to and from a compiled library without boxing them.
//!
//! A compiled library can be replaced, so its callers may assume nothing of its code. They call its
//! procedures as values, through a **flonum entry**: a virtual method that takes each argument as a
//! `double` or as an object, and can give its result either way too.
//!
//! ```text
//! b0: call flonum entry(global norm, x:double, y:double) -> r in b1
//! b1: if IsUnboxed(r) then b2 else b3
//! b2: n:double = unboxed result; ...
//! b3: n = r; ...
//! ```
//!
//! Every procedure has such entries, which box the arguments and make the usual call. A library
//! overrides one for each export that computes with numbers, and leads it to a version that takes
//! `double`s. The JIT can then inline that version into the caller.

use ir::primitives::WellKnown;
use ir::{Exposure, Types};
use lower::Representation::{Double, Object};
use lower::{
    Action, Call, Callee, Code, Exit, FunctionId, Landing, Local, MOST_FLONUM_ARGUMENTS, Operand,
    Operation, ProcedureId,
};

use super::blocks::Walker;
use super::demand::Demand;
use super::facts::Fact;
use super::paths::{Origin, Path, Value};
use super::versions::{Argument, Specialiser};

/// The procedures that may get a flonum entry, each with its one function.
pub fn exported_procedures(code: &Code) -> Vec<(ProcedureId, FunctionId)> {
    let globals = code.module.globals.iter_enumerated();
    let exported = globals.filter(|(id, global)| {
        code.is_library && global.exposure != Exposure::Private && code.storage[*id].is_own()
    });
    let with_function = |(global, _)| {
        let procedure = *code.global_procedures.get(&global)?;
        let function = code.procedures[procedure].only_function(MOST_FLONUM_ARGUMENTS)?;
        Some((procedure, function))
    };
    exported.filter_map(with_function).collect()
}

impl Specialiser<'_> {
    /// The version of an export that takes a `double` for each parameter that may well be a flonum.
    pub fn version_for_flonums(&mut self, source: FunctionId) -> FunctionId {
        let argument = |parameter| match self.demands.of_local(source, parameter) {
            Demand::Number => Argument {
                form: Double,
                fact: Fact::of(Types::FLONUM),
            },
            Demand::Integer | Demand::Passed | Demand::None => Argument::UNKNOWN,
        };
        let arguments = self.code.functions[source].parameters().map(argument);
        self.version_for(source, arguments.collect(), self.entries[&source], false)
    }
}

impl Walker<'_, '_> {
    /// Whether the call is of another assembly's procedure, and has a flonum to pass or may get one back.
    pub fn is_flonum_call(&self, path: &Path, call: &Call, landing: Landing) -> bool {
        let is_unboxed = |it: &Operand| path.fact(it).unboxed_form() == Double;
        let wants_flonum = |result: Local| {
            self.has_flonums()
                && self.demand(result) == Demand::Number
                && self.is_worth_guessing(path, result)
        };
        call.is_of_any(&self.template.externals)
            && !path.is_cold
            && call.operands.len() <= 1 + MOST_FLONUM_ARGUMENTS
            && (call.operands.iter().any(is_unboxed) || landing.result.is_some_and(wants_flonum))
    }

    pub fn flonum_call(&mut self, mut path: Path, source: &Call, landing: Landing) {
        let read = |(index, operand): (usize, &Operand)| {
            let wants_box = index == 0 || path.fact(operand).unboxed_form() != Double;
            self.read(&mut path, operand, wants_box)
        };
        let call = Call {
            callee: Callee::FlonumEntry,
            operands: source.operands.iter().enumerate().map(read).collect(),
            ..source.clone()
        };
        let returned = Landing {
            result: landing.result.map(|result| self.holder(result, Object)),
            block: self.new_block(),
        };
        let resumed = None;
        self.output.blocks[path.block].exit = Exit::Call {
            call,
            returned,
            resumed,
        };
        path.block = returned.block;
        let Some((result, boxed)) = landing.result.zip(returned.result) else {
            return self.jump(path, landing.block);
        };

        let test = Operation::primitive(
            WellKnown::IsUnboxedResult,
            vec![Operand::Local(boxed)],
            source.site,
        );
        let (mut unboxed, mut other) = self.fork(path, test);
        let fact = Fact::of(Types::FLONUM);
        let form = self.best_form(&unboxed, result, fact);
        let holder = self.holder(result, form);
        self.push(
            &unboxed,
            Some(holder),
            Operation::new(Action::UnboxedResult, Vec::new(), source.site),
        );
        unboxed.values.insert(result, Value::held_as(form, fact));
        self.jump(unboxed, landing.block);

        let origin = if self.demand(result) >= Demand::Number {
            Origin::Missed
        } else {
            Origin::Certain
        };
        other.values.insert(
            result,
            Value {
                origin,
                ..Value::held_as(Object, Fact::ANYTHING)
            },
        );
        self.jump(other, landing.block);
    }
}
