//! Prints lowered code, for `--emit lowered`.

use std::fmt::{self, Display, Formatter};

use ir::{GlobalId, Operator};

use super::{
    Action, BlockId, Call, Callee, Captures, Code, Exit, Frames, Function, FunctionId, Landing,
    Local, Operand, Operation, ProcedureId, Proven, Representation,
};

impl Display for Code {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, procedure) in self.procedures.iter_enumerated() {
            let captures = match &procedure.captures {
                Captures::None if procedure.entries.is_empty() => continue,
                Captures::None => "no captures".to_string(),
                Captures::Environment => "an object[] environment".to_string(),
                Captures::Fields(fields) => {
                    let field = |(index, &form)| format!("{index}{}", suffix(form));
                    format!(
                        "captures [{}]",
                        commas(fields.iter().enumerate().map(field))
                    )
                }
            };
            let entries = procedure
                .entries
                .iter()
                .map(|entry| self.function_name(entry.function))
                .chain(
                    procedure
                        .flonum_entry
                        .map(|it| format!("{} for flonums", self.function_name(it))),
                )
                .chain(
                    (procedure.number_versions.iter())
                        .map(|&it| format!("{} for numbers", self.function_name(it))),
                );
            writeln!(
                f,
                "procedure {}: {captures}; entries [{}]",
                self.procedure_name(id),
                commas(entries)
            )?;
        }
        for (id, function) in self.functions.iter_enumerated() {
            Printer {
                code: self,
                function,
            }
            .print(id, f)?;
        }
        Ok(())
    }
}

impl Code {
    fn function_name(&self, id: FunctionId) -> String {
        format!("{}@{}", self.functions[id].name, id.index())
    }

    fn procedure_name(&self, id: ProcedureId) -> String {
        format!(
            "{}#{}",
            self.procedures[id].name.as_deref().unwrap_or("lambda"),
            id.index()
        )
    }
}

fn commas(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn suffix(representation: Representation) -> &'static str {
    match representation {
        Representation::Object => "",
        Representation::Long => ":long",
        Representation::Double => ":double",
        Representation::Complex => ":complex",
    }
}

struct Printer<'a> {
    code: &'a Code,
    function: &'a Function,
}

impl Printer<'_> {
    fn print(&self, id: FunctionId, f: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        let parameters = commas(function.parameters().map(|local| self.local(local)));
        let unwinds = if function.unwinds { " unwinds" } else { "" };
        writeln!(
            f,
            "\nfunction {}({parameters}){}{unwinds}",
            self.code.function_name(id),
            suffix(function.result)
        )?;
        for (id, block) in function.blocks.iter_enumerated() {
            writeln!(f, "  b{}:", id.index())?;
            for statement in &block.statements {
                writeln!(
                    f,
                    "    {}{}",
                    self.assignment(statement.target),
                    self.operation(&statement.operation)
                )?;
            }
            writeln!(f, "    {}{}", self.exit(&block.exit), self.frame(id))?;
        }
        Ok(())
    }

    fn exit(&self, exit: &Exit) -> String {
        let landing = |landing: &Landing| {
            format!(
                "{}b{}",
                self.assignment(landing.result).replace('=', "in"),
                landing.block.index()
            )
        };
        match exit {
            Exit::Jump(block) => format!("jump b{}", block.index()),
            Exit::Branch(test, yes, no) => format!(
                "if {} then b{} else b{}",
                self.operation(test),
                yes.index(),
                no.index()
            ),
            Exit::Return(value) => format!("return {}", self.operand(value)),
            Exit::TailCall(call) => format!("tail call {}", self.call(call)),
            Exit::Call {
                call,
                returned,
                resumed: None,
            } => format!("call {} -> {}", self.call(call), landing(returned)),
            Exit::Call {
                call,
                returned,
                resumed: Some(resumed),
            } => {
                format!(
                    "call {} -> {}, or resumed {}",
                    self.call(call),
                    landing(returned),
                    landing(resumed)
                )
            }
            Exit::Poll(block) => format!("poll b{}", block.index()),
            Exit::Suspend {
                values,
                targets,
                block,
            } => format!(
                "suspend [{}] -> [{}] in b{}",
                self.operands(values, Proven::default()),
                commas(targets.iter().map(|&local| self.local(local))),
                block.index()
            ),
            Exit::Unreachable => "unreachable".to_string(),
        }
    }

    fn frame(&self, block: BlockId) -> String {
        match &self.function.frames {
            Frames::Live(frames) if frames.contains_key(&block) => {
                format!(
                    "; saves [{}]",
                    commas(frames[&block].iter().map(|&local| self.local(local)))
                )
            }
            Frames::Live(_) | Frames::Spilled => String::new(),
        }
    }

    fn call(&self, call: &Call) -> String {
        let callee = match &call.callee {
            Callee::Function(function) => self.code.function_name(*function),
            Callee::Value => "value".to_string(),
            Callee::FlonumEntry => "flonum entry".to_string(),
            Callee::Operator(operator) => operator.describe(&self.code.module),
        };
        format!("{callee}({})", self.operands(&call.operands, call.proven))
    }

    fn operation(&self, operation: &Operation) -> String {
        let operands = self.operands(&operation.operands, operation.proven);
        let global = |global: GlobalId| &self.code.module.globals[global].name;
        match operation.action {
            Action::Move => operands,
            Action::Operator(Operator::Primitive(primitive)) => {
                format!("{}({operands})", primitive.method.name)
            }
            Action::Operator(ref operator) => {
                format!("{}({operands})", operator.describe(&self.code.module))
            }
            Action::LoadGlobal(id) => format!("global {}", global(id)),
            Action::StoreGlobal(id) => format!("global {} := {operands}", global(id)),
            Action::NewClosure(procedure) => {
                format!("new {}({operands})", self.code.procedure_name(procedure))
            }
            Action::HoldsFlonum(_, field) => format!("field {field} of {operands} is a flonum"),
            Action::LoadFlonum(_, field) => format!("flonum field {field} of {operands}"),
            Action::UnboxedResult => "unboxed result".into(),
            Action::LoadCapture(_, index) => format!("capture {index} of {operands}"),
            Action::StoreCapture(_, index) => format!("set capture {index} of {operands}"),
        }
    }

    /// An operand that needs no check has a `!`.
    fn operands(&self, operands: &[Operand], proven: Proven) -> String {
        let mark = |index| if proven.contains(index) { "!" } else { "" };
        commas(
            operands
                .iter()
                .enumerate()
                .map(|(index, operand)| format!("{}{}", self.operand(operand), mark(index))),
        )
    }

    fn operand(&self, operand: &Operand) -> String {
        match operand {
            Operand::Local(local) => self.local(*local),
            Operand::Constant(constant) => format!("'{constant}"),
            Operand::Procedure(procedure) => self.code.procedure_name(*procedure),
            Operand::Nested(operation) => self.operation(operation),
        }
    }

    fn assignment(&self, target: Option<Local>) -> String {
        target.map_or(String::new(), |local| format!("{} = ", self.local(local)))
    }

    fn local(&self, local: Local) -> String {
        let info = self.function.locals[local];
        let name = info
            .variable
            .map_or("t", |variable| &self.code.module.variables[variable].name);
        format!("{name}.{}{}", local.index(), suffix(info.representation))
    }
}
