//! Checks the invariants of lowered code, after each pass in a debug build.

use super::code::{
    Action, Block, Callee, Captures, Code, Exit, Frames, Function, Local, Operand, Operation,
    Representation,
};
use super::liveness::live_in;

impl Code {
    /// Checks that:
    /// - every jump, local, function and procedure that is mentioned exists;
    /// - each block comes after one that leads to it, so that nothing is unreachable;
    /// - no path reads a local before assigning it;
    /// - each direct call passes as many arguments as its function takes, and takes its result in
    ///   a form that the function can give;
    /// - each closure is made with as many values as it captures;
    /// - a resumed frame gets its result as an object;
    /// - once frames are planned, a function that saves any takes a stack budget.
    pub fn validate(&self) -> Result<(), String> {
        let mut entries = self.procedures.iter().flat_map(|it| &it.entries);
        require(
            entries.all(|it| self.functions.get(it.function).is_some()),
            "an entry has no function",
        )?;
        for (id, function) in self.functions.iter_enumerated() {
            let name = format_args!("{}@{}", function.name, id.index());
            self.validate_function(function)
                .map_err(|fault| format!("in {name}, {fault}"))?;
        }
        Ok(())
    }

    fn validate_function(&self, function: &Function) -> Result<(), String> {
        require(
            function.parameter_count <= function.locals.len(),
            "a parameter has no local",
        )?;
        let mut is_reached = vec![false; function.blocks.len()];
        for (id, block) in function.blocks.iter_enumerated() {
            let mut check = || {
                require(
                    id == Function::ENTRY || is_reached[id.index()],
                    "no earlier block leads here",
                )?;
                for next in block.exit.successors() {
                    *is_reached
                        .get_mut(next.index())
                        .ok_or("a jump goes nowhere")? = true;
                }
                self.validate_block(function, block)
            };
            check().map_err(|fault| format!("at b{}, {fault}", id.index()))?;
        }
        let live = live_in(function).map(|live| live[Function::ENTRY].clone());
        if let Some(local) = live
            .into_iter()
            .flatten()
            .find(|it| it.index() >= function.parameter_count)
        {
            return Err(format!(
                "local {} may be read before it is assigned",
                local.index()
            ));
        }
        let saves_frames = matches!(&function.frames, Frames::Live(frames) if !frames.is_empty());
        require(
            function.unwinds || !saves_frames,
            "frames are saved without a budget",
        )
    }

    fn validate_block(&self, function: &Function, block: &Block) -> Result<(), String> {
        let mut locals: Vec<_> = block.assigned().collect();
        block
            .operands()
            .for_each(|it| it.for_each_local(&mut |local| locals.push(local)));
        require(
            locals.iter().all(|&it| function.locals.get(it).is_some()),
            "a local doesn't exist",
        )?;
        for statement in &block.statements {
            self.validate_operation(&statement.operation)?;
        }
        self.validate_operands(block.exit.operands())?;

        let form = |result: Option<Local>| {
            result.map_or(Representation::Object, |it| {
                function.locals[it].representation
            })
        };
        if let Exit::Call {
            resumed: Some(resumed),
            ..
        } = block.exit
        {
            require(
                form(resumed.result) == Representation::Object,
                "a resumed result is unboxed",
            )?;
        }
        let Some(call) = block.exit.call() else {
            return Ok(());
        };
        let Callee::Function(callee) = call.callee else {
            return Ok(());
        };
        let callee = self.functions.get(callee).ok_or("a call has no function")?;
        require(
            call.operands.len() == callee.parameter_count,
            "a call has the wrong argument count",
        )?;
        if let Exit::Call { returned, .. } = block.exit {
            let forms = [Representation::Object, callee.result];
            require(
                forms.contains(&form(returned.result)),
                "a result is taken in the wrong form",
            )?;
        }
        Ok(())
    }

    fn validate_operation(&self, operation: &Operation) -> Result<(), String> {
        if let Action::NewClosure(procedure) = operation.action {
            let procedure = self
                .procedures
                .get(procedure)
                .ok_or("a closure has no procedure")?;
            let fits = match &procedure.captures {
                Captures::Fields(fields) => operation.operands.len() == fields.len(),
                Captures::Environment => true,
                Captures::None => false,
            };
            require(fits, "a closure has the wrong number of captures")?;
        }
        self.validate_operands(&operation.operands)
    }

    fn validate_operands(&self, operands: &[Operand]) -> Result<(), String> {
        operands.iter().try_for_each(|operand| match operand {
            Operand::Nested(operation) => self.validate_operation(operation),
            Operand::Procedure(procedure) => {
                let captures = self.procedures.get(*procedure).map(|it| &it.captures);
                require(
                    captures == Some(&Captures::None),
                    "a procedure with captures is shared",
                )
            }
            Operand::Local(_) | Operand::Constant(_) => Ok(()),
        })
    }
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}
