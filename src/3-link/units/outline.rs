//! Takes a library apart into its top-level forms, and sums up each.

use base::{Digest, Packed};
use index_vec::IndexVec;
use ir::primitives::{Effect, Trait};
use ir::{
    Arity, Body, Clause, Constant, Expr, Global, GlobalId, LibraryName, Module, Name, Operator,
    RecordHome,
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::globals::check_early_uses;
use crate::resolve::resolve_primitives;
use ir::merge::{Merged, Mover};

/// A library's top-level forms, each a module of its own that has just the rows that it uses.
pub type Forms = Vec<Packed<Module>>;

#[derive(Serialize, Deserialize)]
pub struct Outline {
    pub(super) library: LibraryName,
    pub(super) imports: Vec<LibraryName>,
    pub(super) globals: IndexVec<GlobalId, Global>,
    pub(super) forms: Vec<Summary>,
    /// The library's part of [`ir::Anchors`].
    pub anchors: Vec<(Name, u32)>,
}

/// What planning needs to know of one top-level form.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub digest: Digest,
    /// As [`Expr::size`] counts it.
    pub size: usize,
    pub defines: Option<GlobalId>,
    pub value: Value,
    /// Whether nothing shows that it ran, but for the global that it defines.
    pub is_removable: bool,
    pub mentions: Vec<Mention>,
    /// The record types that it uses, and their ancestors.
    pub records: Vec<RecordHome>,
    pub has_flonums: bool,
    /// Whether it has a loop or makes a closure, beside which a call costs little.
    pub has_inner_procedures: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// A `lambda`, with the arity of each clause.
    Procedure(Vec<Arity>),
    /// Pure operations on globals and on constants that have no location, such as `(* 2 pi)`.
    Simple,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mention {
    pub global: GlobalId,
    pub how: Use,
    /// Whether it is inside a `lambda`, and so may run more than once.
    pub may_repeat: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Use {
    /// With this many arguments.
    Call(usize),
    Read,
    Assign,
    /// Tests whether its definition has run.
    Check,
}

pub fn outline(mut module: Module) -> (Outline, Forms) {
    check_early_uses(&mut module);
    module.give_records_homes();
    let mut body = module.bodies.pop().expect("a bound module has one body");
    for form in &mut body.forms {
        resolve_primitives(&mut module, form);
    }
    let (key, mut defined) = (body.library.key(), FxHashSet::default());
    let name_anchor = |form: Expr| match form {
        Expr::Define(global, _) if defined.insert(global) => (
            form,
            Some(format!("{key} {}", module.globals[global].name).into()),
        ),
        other => (other, None),
    };
    let named: Vec<_> = body.forms.into_iter().map(name_anchor).collect();
    let take_apart = |(form, name): (Expr, Option<Name>)| {
        let mut summary = Summary::of(&module, &form);
        let mut alone = isolate(&module, form);
        let anchor = name.and_then(|name| anchor_sites(&mut alone, name));
        let packed = Packed::new(&alone);
        summary.digest = packed.digest();
        (summary, (packed, anchor))
    };
    let (summaries, (forms, anchors)): (_, (_, Vec<_>)) =
        named.into_par_iter().map(take_apart).unzip();
    let outline = Outline {
        library: body.library,
        imports: body.imports,
        globals: module.globals,
        forms: summaries,
        anchors: anchors.into_iter().flatten().collect(),
    };
    (outline, forms)
}

/// Numbers the form's rows afresh, so that its digest doesn't depend on the forms around it.
fn isolate(module: &Module, mut form: Expr) -> Module {
    let mut alone = Merged::default();
    Mover::new(module, false).move_into(&mut alone, &mut form);
    alone.module.bodies.push(Body {
        forms: vec![form],
        ..Body::default()
    });
    alone.module
}

/// Counts a definition's lines from its own start, so that an edit above it doesn't change its
/// digest. Gives the anchor and the lines before it. What it includes from other files is left alone.
fn anchor_sites(definition: &mut Module, anchor: Name) -> Option<(Name, u32)> {
    /// Debug symbols can't give a line that is much further down, which emitting must see.
    const MOST_LINES: u32 = 1 << 23;
    let file = definition
        .sites
        .iter()
        .rfind(|it| !it.is_nowhere())?
        .file
        .clone();
    let sites = definition.sites.iter_mut();
    let sites: Vec<_> = sites
        .filter(|it| it.file == file && !it.is_nowhere() && it.end_line < MOST_LINES)
        .collect();
    let before = sites.iter().map(|it| it.line).min()? - 1;
    for site in sites {
        (site.line, site.end_line) = (site.line - before, site.end_line - before);
        site.anchor = Some(anchor.clone());
    }
    Some((anchor, before))
}

impl Summary {
    fn of(module: &Module, form: &Expr) -> Summary {
        let (defines, value) = match form {
            Expr::Define(global, value) => (Some(*global), &**value),
            other => (None, other),
        };
        let mut summary = Summary {
            digest: Digest([0; 32]),
            size: form.size(usize::MAX),
            defines,
            value: Value::of(value),
            is_removable: value.is_removable(),
            mentions: Vec::new(),
            records: Vec::new(),
            has_flonums: false,
            has_inner_procedures: false,
        };
        summary.visit(module, value, false);
        summary.mentions.sort();
        summary.mentions.dedup();
        summary.records.sort();
        summary.records.dedup();
        summary
    }

    fn visit(&mut self, module: &Module, expr: &Expr, may_repeat: bool) {
        let mut mention = |global, how| {
            self.mentions.push(Mention {
                global,
                how,
                may_repeat,
            })
        };
        match *expr {
            Expr::Call(ref callee, ref arguments, _) if let Expr::Global(global, _) = **callee => {
                mention(global, Use::Call(arguments.len()));
                return arguments
                    .iter()
                    .for_each(|it| self.visit(module, it, may_repeat));
            }
            Expr::Global(global, _) => mention(global, Use::Read),
            Expr::SetGlobal(global, ..) => mention(global, Use::Assign),
            Expr::Operation(Operator::CheckDefined(global), ..) => mention(global, Use::Check),
            Expr::Operation(
                Operator::RecordNew(record)
                | Operator::RecordName(record)
                | Operator::RecordTest(record)
                | Operator::RecordGet { record, .. }
                | Operator::RecordSet { record, .. },
                ..,
            ) => {
                let homes = module
                    .lineage(record)
                    .map(|it| module.records[it].home.clone());
                self.records.extend(homes.flatten());
            }
            Expr::Operation(Operator::Primitive(primitive), ..) => {
                self.has_flonums |= primitive.has(Trait::MakesFlonums)
            }
            Expr::Constant(ref constant) => self.has_flonums |= constant.holds_flonum(),
            _ => {}
        }
        let is_procedure = matches!(expr, Expr::Lambda(_) | Expr::Fix(..));
        self.has_inner_procedures |= is_procedure && may_repeat;
        let may_repeat = may_repeat || is_procedure;
        expr.for_each_child(|child| self.visit(module, child, may_repeat));
    }
}

impl Value {
    fn of(value: &Expr) -> Value {
        if let Expr::Lambda(lambda) = value {
            return Value::Procedure(lambda.clauses.iter().map(Clause::arity).collect());
        }
        let mut is_simple = true;
        value.walk(&mut |expr| {
            is_simple &= match expr {
                Expr::Constant(constant) => !matches!(constant, Constant::Object(_)),
                Expr::Operation(Operator::Primitive(primitive), ..) => {
                    primitive.effect == Effect::Pure
                }
                other => matches!(other, Expr::Global(..) | Expr::If(_)),
            };
        });
        if is_simple {
            Value::Simple
        } else {
            Value::Other
        }
    }

    /// Whether a call with `count` arguments runs one of the procedure's clauses.
    pub fn accepts(&self, count: usize) -> bool {
        matches!(self, Value::Procedure(clauses) if clauses.iter().any(|it| it.accepts(count)))
    }
}
