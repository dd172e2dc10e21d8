//! What the outlines together say of each global, and which forms the program needs.

use index_vec::{IndexVec, define_index_type, index_vec};
use indexmap::IndexMap;
use ir::{Exposure, GlobalId, LibraryName, Name, OutputKind};
use rustc_hash::FxBuildHasher;

use super::outline::{Mention, Outline, Summary, Use, Value};

define_index_type! {
    /// A top-level form, counted over all the libraries in the order that they run.
    pub struct FormId = u32;
}
define_index_type! {
    /// A global, counted over all the libraries.
    pub struct SymbolId = u32;
}

pub struct Overview<'a> {
    pub forms: IndexVec<FormId, Form<'a>>,
    pub symbols: IndexVec<SymbolId, Symbol<'a>>,
    /// For each library, what its own numbers for globals stand for.
    numbering: Vec<IndexVec<GlobalId, SymbolId>>,
}

pub struct Form<'a> {
    /// The index of its library, and its own in that.
    pub library: usize,
    pub index: usize,
    pub summary: &'a Summary,
    pub is_live: bool,
}

pub struct Symbol<'a> {
    pub library: &'a LibraryName,
    pub name: &'a Name,
    /// There are none if another assembly has it.
    pub definitions: Vec<FormId>,
    /// To other assemblies.
    pub exposure: Exposure,
    pub is_assigned: bool,
    pub is_checked: bool,
}

impl Symbol<'_> {
    /// Its definition, if it never has any other value.
    pub fn fixed_definition(&self) -> Option<FormId> {
        match *self.definitions {
            [only] if !self.is_assigned && self.exposure != Exposure::Writable => Some(only),
            _ => None,
        }
    }
}

impl<'a> Overview<'a> {
    pub fn of(outlines: &'a [Outline], kind: OutputKind) -> Self {
        let mut symbols = IndexMap::<_, _, FxBuildHasher>::default();
        let (mut forms, mut numbering) = (IndexVec::new(), Vec::new());
        for (library, outline) in outlines.iter().enumerate() {
            let mut numbers = index_vec![];
            for global in &outline.globals {
                let entry = symbols.entry((&global.library, &global.name));
                numbers.push(SymbolId::new(entry.index()));
                let symbol = entry.or_insert(Symbol {
                    library: &global.library,
                    name: &global.name,
                    definitions: Vec::new(),
                    exposure: Exposure::Private,
                    is_assigned: false,
                    is_checked: false,
                });
                if global.library == outline.library && !kind.is_program() {
                    symbol.exposure = global.exposure;
                }
            }
            for (index, summary) in outline.forms.iter().enumerate() {
                let form = forms.push(Form {
                    library,
                    index,
                    summary,
                    is_live: false,
                });
                if let Some(global) = summary.defines {
                    symbols[SymbolId::index(numbers[global])]
                        .definitions
                        .push(form);
                }
            }
            numbering.push(numbers);
        }
        let symbols = symbols.into_values().collect();
        let mut overview = Overview {
            forms,
            symbols,
            numbering,
        };
        overview.mark_live_forms(kind);
        overview
    }

    pub fn defined_by(&self, form: FormId) -> Option<SymbolId> {
        let form = &self.forms[form];
        Some(self.numbering[form.library][form.summary.defines?])
    }

    pub fn mentions(&self, form: FormId) -> impl Iterator<Item = (SymbolId, Mention)> {
        let form = &self.forms[form];
        let numbers = &self.numbering[form.library];
        form.summary
            .mentions
            .iter()
            .map(|&it| (numbers[it.global], it))
    }

    /// Whether the global is a procedure that needs no form to define it.
    pub fn is_fixed_procedure(&self, symbol: SymbolId) -> bool {
        let definition = self.symbols[symbol].fixed_definition();
        definition.is_some_and(|it| matches!(self.forms[it].summary.value, Value::Procedure(_)))
    }

    /// Tree shaking. Only live forms count as assigning or checking a global.
    fn mark_live_forms(&mut self, kind: OutputKind) {
        let is_exposed = |it: SymbolId| self.symbols[it].exposure != Exposure::Private;
        let is_root = |&form: &FormId| {
            // A program's last form gives its exit code.
            let is_result = kind.is_program() && form == self.forms.last_idx();
            is_result
                || !self.forms[form].summary.is_removable
                || self.defined_by(form).is_some_and(is_exposed)
        };
        let mut pending: Vec<_> = self.forms.indices().filter(is_root).collect();
        let mut is_used: IndexVec<SymbolId, _> = index_vec![false; self.symbols.len()];
        while let Some(form) = pending.pop() {
            if std::mem::replace(&mut self.forms[form].is_live, true) {
                continue;
            }
            let Form {
                library, summary, ..
            } = self.forms[form];
            for mention in &summary.mentions {
                let id = self.numbering[library][mention.global];
                let symbol = &mut self.symbols[id];
                symbol.is_assigned |= mention.how == Use::Assign;
                symbol.is_checked |= mention.how == Use::Check;
                if !std::mem::replace(&mut is_used[id], true) {
                    pending.extend(&symbol.definitions);
                }
            }
        }
    }
}
