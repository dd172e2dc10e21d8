//! Lets an assigned variable hold a number without a box.
//!
//! ```scheme
//! (define total 0)
//! (define (add! x) (set! total (+ total x)))
//! ```
//!
//! Each assignment would allocate. So the variable, whether global or local, goes in a **packed**
//! cell, which has room for a fixnum or a flonum as well as for an object:
//!
//! ```scheme
//! (define total (%packed-cell 0))
//! (define (add! x) (%packed-cell-set! total (+ (%packed-cell-ref total) x)))
//! ```
//!
//! The specialiser then reads and writes the number unboxed.
//!
//! # Invariants
//!
//! - A packed cell can hold any value, so the choice of variables affects only speed. One is chosen if
//!   it is assigned the result of arithmetic, and never what is plainly not a number.
//! - A packed cell is two fields, and reading it may set one. So only a program that has one thread has any.
//! - Every use of the variable must be in this unit, and be one that this pass rewrites.

use ir::primitives::WellKnown;
use ir::{
    Binding, Exposure, Expr, GlobalId, Module, Operator, Program, Site, Storage, Types, VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::Census;
use super::tails::for_each_tail;

pub fn pack_cells(program: &mut Program) {
    if !program.allows_packing() {
        return;
    }
    let packed = choose(program);
    if !packed.is_empty() {
        program.change_roots(|module, root| root.rewrite(&mut |it| pack(module, &packed, it)));
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Cell(VariableId),
    Global(GlobalId),
}

/// What a value looks like. Of several, the greatest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    #[default]
    Unknown,
    Computed,
    NotANumber,
}

#[derive(Default)]
struct Survey {
    variables: FxHashMap<VariableId, Look>,
    assigned: FxHashMap<Place, Look>,
    /// The variables that are bound to a new cell, with how often each is read or assigned.
    cells: FxHashMap<VariableId, u32>,
    /// A global that is never read has lost its definition, which would have made its cell.
    defined: FxHashSet<GlobalId>,
}

fn choose(program: &Program) -> FxHashSet<Place> {
    let mut survey = Survey::default();
    for root in program.roots() {
        root.walk(&mut |expr| survey.visit(expr));
    }
    survey.assigned.retain(|_, look| *look == Look::Computed);
    if survey.assigned.is_empty() {
        return FxHashSet::default();
    }
    let census = Census::of(program);
    let is_private = |place: &Place| match *place {
        Place::Cell(cell) => survey.cells.get(&cell) == Some(&census.get(cell).references),
        Place::Global(global) => {
            survey.defined.contains(&global)
                && program.storage[global] == Storage::Variable
                && program.module.globals[global].exposure == Exposure::Private
        }
    };
    survey.assigned.keys().copied().filter(is_private).collect()
}

impl Survey {
    fn visit(&mut self, expr: &Expr) {
        match expr {
            Expr::Let(bindings, _) => bindings.iter().for_each(|it| self.bind(it)),
            Expr::Define(global, value) => {
                self.defined.insert(*global);
                self.initialise(Place::Global(*global), value)
            }
            Expr::SetGlobal(global, value, _) => {
                self.assign(Place::Global(*global), self.look(value))
            }
            Expr::Operation(operator, operands, _) if let Some(cell) = accessed_cell(expr) => {
                self.cells.entry(cell).and_modify(|uses| *uses += 1);
                if operator.is(WellKnown::CellSet) {
                    self.assign(Place::Cell(cell), self.look(&operands[1]));
                }
            }
            _ => {}
        }
    }

    fn bind(&mut self, Binding { variable, value }: &Binding<Expr>) {
        match value {
            Expr::Operation(operator, operands, _) if operator.is(WellKnown::Cell) => {
                self.cells.insert(*variable, 0);
                self.initialise(Place::Cell(*variable), &operands[0]);
            }
            _ => _ = self.variables.insert(*variable, self.look(value)),
        }
    }

    /// A first value happens only once, so it is no reason to pack.
    fn initialise(&mut self, place: Place, value: &Expr) {
        if self.look(value) == Look::NotANumber {
            self.assign(place, Look::NotANumber);
        }
    }

    fn assign(&mut self, place: Place, look: Look) {
        let known = self.assigned.entry(place).or_default();
        *known = look.max(*known);
    }

    fn look(&self, value: &Expr) -> Look {
        let of_types = |types: Types| match types.intersects(Types::FIXNUM | Types::FLONUM) {
            true => Look::Unknown,
            false => Look::NotANumber,
        };
        let mut look = Look::Unknown;
        for_each_tail(value, &mut |tail| {
            look = look.max(match tail {
                Expr::Constant(constant) => of_types(Types::of(constant)),
                Expr::Local(variable, _) => {
                    self.variables.get(variable).copied().unwrap_or_default()
                }
                Expr::Lambda(_) | Expr::Operation(Operator::RecordNew(_), ..) => Look::NotANumber,
                Expr::Operation(Operator::Primitive(it), ..) if it.is_arithmetic() => {
                    Look::Computed
                }
                Expr::Operation(Operator::Primitive(it), ..) if !it.result.is_empty() => {
                    of_types(it.result)
                }
                _ => Look::Unknown,
            })
        });
        look
    }
}

fn accessed_cell(expr: &Expr) -> Option<VariableId> {
    match expr {
        Expr::Operation(operator, operands, _)
            if (operator.is(WellKnown::CellRef) || operator.is(WellKnown::CellSet))
                && let Expr::Local(cell, _) = operands[0] =>
        {
            Some(cell)
        }
        _ => None,
    }
}

fn pack(module: &mut Module, packed: &FxHashSet<Place>, expr: &mut Expr) {
    let is_packed_cell = accessed_cell(expr).is_some_and(|it| packed.contains(&Place::Cell(it)));
    let is_packed = |global: &GlobalId| packed.contains(&Place::Global(*global));
    match expr {
        Expr::Let(bindings, _) => {
            for Binding { variable, value } in bindings {
                if packed.contains(&Place::Cell(*variable)) {
                    replace_operator(value, WellKnown::PackedCell);
                }
            }
        }
        Expr::Operation(operator, ..) if is_packed_cell => match operator.is(WellKnown::CellRef) {
            true => replace_operator(expr, WellKnown::PackedCellRef),
            false => replace_operator(expr, WellKnown::PackedCellSet),
        },
        Expr::Define(global, value) if is_packed(global) => {
            let site = module.sites.push(Site::nowhere());
            **value = Expr::primitive(WellKnown::PackedCell, vec![value.take()], site);
        }
        &mut Expr::Global(global, site) if is_packed(&global) => {
            *expr = Expr::primitive(WellKnown::PackedCellRef, vec![expr.take()], site);
        }
        // The value comes first, since a continuation could return from it after another definition.
        Expr::SetGlobal(global, value, site) if is_packed(global) => {
            let (variable, value, site) = (module.temporary(), value.take(), *site);
            let operands = vec![Expr::Global(*global, site), Expr::Local(variable, site)];
            let store = Expr::primitive(WellKnown::PackedCellSet, operands, site);
            *expr = Expr::Let(vec![Binding { variable, value }], Box::new(store));
        }
        _ => {}
    }
}

fn replace_operator(operation: &mut Expr, primitive: WellKnown) {
    if let Expr::Operation(_, operands, site) = operation {
        *operation = Expr::primitive(primitive, std::mem::take(operands), *site);
    }
}
