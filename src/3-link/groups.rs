//! Splits each `letrec*` into binding groups.
//!
//! Procedures that call each other become one `Fix`, and any other binding a `Let`. Only a
//! variable that might be used before it has a value keeps the meaning of an assignment.

use std::collections::BTreeSet;

use index_vec::{IndexVec, index_vec};
use ir::{Binding, Expr, Lambda, Module, Program, Site, VariableId};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::cells;
use super::early_locals::{check_early_uses, is_procedure};

pub fn group_bindings(program: &mut Program) {
    let mut grouper = Grouper {
        places: index_vec![None; program.module.variables.len()],
        open: Vec::new(),
    };
    program.change_roots(|module, root| {
        grouper.visit(module, root);
        cells::introduce_cells(module, root);
    });
}

struct Grouper {
    /// For a variable of a `letrec*`, where to find it in `open`.
    places: IndexVec<VariableId, Option<(usize, usize)>>,
    /// The `letrec*` forms around the expression being visited.
    open: Vec<OpenLetrec>,
}

struct OpenLetrec {
    /// The binding whose value is being visited.
    current: Option<usize>,
    /// For each binding, those that its value reads or assigns.
    mentions: Vec<Vec<usize>>,
}

enum Group {
    Value(Binding<Expr>),
    Procedures(Vec<Binding<Lambda>>),
}

impl Grouper {
    fn visit(&mut self, module: &mut Module, expr: &mut Expr) {
        match expr {
            Expr::Local(variable, _) | Expr::SetLocal(variable, ..) => {
                self.note_use(*variable);
                expr.for_each_child_mut(|child| self.visit(module, child));
            }
            Expr::Letrec(bindings, body) => {
                let mentions = self.find_mentions(module, bindings);
                self.visit(module, body);
                self.open.pop();
                let needs = needs(module, bindings, &mentions);
                let empty = check_early_uses(module, bindings, body, mentions);
                let groups = groups(module, std::mem::take(bindings), &needs, empty);
                *expr = nest(groups, body.take());
            }
            _ => {
                expr.for_each_child_mut(|child| self.visit(module, child));
                if let Expr::Let(bindings, body) = expr {
                    let groups = bindings
                        .drain(..)
                        .map(|binding| lone_group(module, binding))
                        .collect();
                    *expr = nest(groups, body.take());
                }
            }
        }
    }

    fn note_use(&mut self, variable: VariableId) {
        if let Some((depth, used)) = self.places[variable]
            && let OpenLetrec {
                current: Some(user),
                mentions,
            } = &mut self.open[depth]
        {
            mentions[*user].push(used);
        }
    }

    fn find_mentions(
        &mut self,
        module: &mut Module,
        bindings: &mut [Binding<Expr>],
    ) -> Vec<Vec<usize>> {
        let depth = self.open.len();
        for (index, binding) in bindings.iter().enumerate() {
            self.places[binding.variable] = Some((depth, index));
        }
        self.open.push(OpenLetrec {
            current: None,
            mentions: vec![Vec::new(); bindings.len()],
        });
        for (index, binding) in bindings.iter_mut().enumerate() {
            self.open[depth].current = Some(index);
            self.visit(module, &mut binding.value);
        }
        self.open[depth].current = None;
        std::mem::take(&mut self.open[depth].mentions)
    }
}

/// An edge goes from a binding to each that must come first.
fn needs(module: &Module, bindings: &[Binding<Expr>], mentions: &[Vec<usize>]) -> DiGraph<(), ()> {
    let mut needs = DiGraph::new();
    let mut last_evaluated = None;
    for binding in bindings {
        let node = needs.add_node(());
        if !is_procedure(module, binding)
            && let Some(earlier) = last_evaluated.replace(node)
        {
            needs.add_edge(node, earlier, ());
        }
    }
    for (user, used) in mentions.iter().enumerate() {
        for &used in used {
            needs.add_edge(NodeIndex::new(user), NodeIndex::new(used), ());
        }
    }
    needs
}

/// The `empty` variables have checks, and so start with no value.
fn groups(
    module: &mut Module,
    bindings: Vec<Binding<Expr>>,
    needs: &DiGraph<(), ()>,
    empty: BTreeSet<VariableId>,
) -> Vec<Group> {
    let mut bindings: Vec<_> = bindings.into_iter().map(Some).collect();
    let (mut groups, mut late) = (Vec::new(), empty.clone());
    for mut component in kosaraju_scc(needs) {
        component.sort();
        let is_cycle = component.len() > 1 || needs.contains_edge(component[0], component[0]);
        let members = component
            .iter()
            .filter_map(|node| bindings[node.index()].take());
        let (mut procedures, mut values) = (Vec::new(), Vec::new());
        for member in members {
            match lone_group(module, member) {
                Group::Procedures(mut lone) => procedures.append(&mut lone),
                Group::Value(Binding { variable, value })
                    if is_cycle || module.variables[variable].is_located_first =>
                {
                    late.insert(variable);
                    let site = module.sites.push(Site::nowhere());
                    values.push(Group::Value(Binding {
                        variable: module.temporary(),
                        value: Expr::SetLocal(variable, Box::new(value), site),
                    }));
                }
                value @ Group::Value(_) => values.push(value),
            }
        }
        if !procedures.is_empty() {
            groups.push(Group::Procedures(procedures));
        }
        groups.append(&mut values);
    }
    let location = |variable: VariableId| {
        module.variables[variable].assigned = true;
        let value = if empty.contains(&variable) {
            cells::no_value(module.sites.push(Site::nowhere()))
        } else {
            Expr::UNSPECIFIED
        };
        Group::Value(Binding { variable, value })
    };
    late.into_iter().map(location).chain(groups).collect()
}

/// Whether the variable always holds the procedure that it is bound to.
fn lone_group(module: &Module, binding: Binding<Expr>) -> Group {
    let is_procedure = is_procedure(module, &binding);
    match binding.value {
        Expr::Lambda(lambda) if is_procedure => Group::Procedures(vec![Binding {
            variable: binding.variable,
            value: *lambda,
        }]),
        _ => Group::Value(binding),
    }
}

fn nest(mut groups: Vec<Group>, mut body: Expr) -> Expr {
    while let Some(group) = groups.pop() {
        body = match group {
            Group::Procedures(procedures) => Expr::Fix(procedures, Box::new(body)),
            Group::Value(last) => {
                let mut bindings = vec![last];
                while let Some(Group::Value(binding)) =
                    groups.pop_if(|group| matches!(group, Group::Value(_)))
                {
                    bindings.push(binding);
                }
                bindings.reverse();
                Expr::Let(bindings, Box::new(body))
            }
        };
    }
    body
}
