//! Debug symbols: where in the source each instruction is, and which variables are in scope there.

mod directory;
mod encoding;
mod pdb;
mod scopes;

pub use directory::add_debug_directory;
pub use pdb::{MethodRow, write_pdb};

use ir::{Module, Name, Site, SiteId};
use lower::{Action, BlockId, Exit, Function, Local, Operand, Operation};

use super::function::FunctionWriter;

/// What a PDB says of one method.
#[derive(Default)]
pub struct MethodSymbols {
    /// By offset. Code with no site is hidden: a debugger steps through it.
    points: Vec<(usize, Option<Site>)>,
    /// By their starts, each before those inside it.
    scopes: Vec<Scope>,
}

struct Scope {
    offsets: std::ops::Range<usize>,
    /// The index and the name of the local variable that it adds.
    variable: (u16, Name),
}

/// Where the code of a statement or of a block's exit starts.
#[derive(Clone, Copy)]
pub struct Step {
    pub block: BlockId,
    /// One past the last statement for the exit.
    pub index: usize,
    pub offset: usize,
}

impl FunctionWriter<'_, '_, '_> {
    /// Describes the blocks that were just emitted. What follows them stays hidden.
    pub fn record_symbols(&mut self, steps: &[Step]) {
        let (module, function) = (&self.method.emitter.code.module, self.function);
        let end = self.method.il.offset();
        let sites = steps.iter().map(|step| (step.offset, step.site(function)));
        let mut points: Vec<(usize, Option<SiteId>)> = vec![(0, Some(function.site))];
        for (offset, site) in sites.chain([(end, None)]) {
            let site = site.and_then(|site| visible_site(module, site));
            // A method that starts with hidden code still shows where it is defined.
            if offset > 0 || site.is_some() {
                points.pop_if(|(earlier, _)| *earlier == offset);
                if points.last().is_none_or(|&(_, earlier)| earlier != site) {
                    points.push((offset, site));
                }
            }
        }
        let place = |site| Some(module.sites[visible_site(module, site?)?].clone());
        let points = points.into_iter().map(|(at, site)| (at, place(site)));
        let symbols = MethodSymbols {
            points: points.collect(),
            scopes: scopes::find(module, function, &self.slots, steps, end),
        };
        self.method.il.attach_symbols(symbols);
    }
}

/// Code that was copied from a standard library counts as the call that it replaced.
fn visible_site(module: &Module, site: SiteId) -> Option<SiteId> {
    std::iter::successors(Some(site), |&site| module.sites[site].inlined_at)
        .find(|&site| !module.sites[site].is_nowhere())
}

/// The name of the variable that `local` holds, if the source gives it one.
pub fn name_of<'a>(module: &'a Module, function: &Function, local: Local) -> Option<&'a Name> {
    let variable = &module.variables[function.locals[local].variable?];
    (!variable.is_temporary()).then_some(&variable.name)
}

impl Step {
    fn site(self, function: &Function) -> Option<SiteId> {
        // An operation without a place of its own has its function's.
        let of_operation = |operation: &Operation| {
            let is_placed =
                matches!(operation.action, Action::Operator(_)) || operation.site != function.site;
            is_placed.then_some(operation.site)
        };
        let block = &function.blocks[self.block];
        match (block.statements.get(self.index), &block.exit) {
            (Some(statement), _) => of_operation(&statement.operation),
            (None, Exit::Branch(test, ..)) => of_operation(test),
            (None, Exit::Return(Operand::Nested(value))) => of_operation(value),
            (None, exit) => exit.call().map(|call| call.site),
        }
    }

    /// Visits the locals that it reads or assigns.
    fn for_each_local(self, function: &Function, mut visit: impl FnMut(Local)) {
        let block = &function.blocks[self.block];
        let statement = block.statements.get(self.index);
        let operands = statement.map_or(block.exit.operands(), |it| &it.operation.operands);
        for operand in operands {
            operand.for_each_local(&mut visit);
        }
        match statement {
            Some(statement) => statement.target.into_iter().for_each(visit),
            None => block.exit.results().for_each(visit),
        }
    }
}
