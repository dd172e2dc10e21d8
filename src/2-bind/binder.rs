//! The state of binding one unit: its tables, its diagnostics and its limits.

use std::cell::RefCell;

use base::diagnostic::{Code, Diagnostic};
use base::source::Span;
use index_vec::IndexVec;
use ir::primitives::{self, WellKnown};
use ir::{
    Body, Exposure, Expr, Global, GlobalId, LibraryName, Module, Name, Site, SiteId, Variable,
    VariableId,
};
use parse::{Identifier, Syntax};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arity::Arity;
use super::environment::{Environment, GlobalSlot, MacroId, Meaning};
use super::evaluation::Evaluation;
use super::foreign::Classes;
use super::include::Includer;
use super::index::Recorder;
use super::macros::MacroEntry;
use super::snippet::evaluated_owner;
use super::special::{Malformed, Special, at};
use super::staging::Staging;
use super::{Defined, ForeignMember, Home, Host, Unit};

/// How deeply expanded code may nest. Later passes recurse on it.
pub const MAX_DEPTH: u32 = 50_000;

/// The work allowed for each top-level form. A unit is one item that a macro moves.
const FUEL: u64 = if cfg!(test) { 2_000_000 } else { 100_000_000 };

/// The work of making or binding one node, which takes that much more time and memory.
pub const NODE_COST: u64 = 16;

pub struct Binder<'a> {
    pub unit: &'a Unit,
    pub host: &'a dyn Host,
    pub evaluation: Option<Evaluation<'a>>,
    pub script: Option<Script>,
    pub leniency: Leniency,
    pub staging: Staging,
    pub includer: Includer,
    pub recorder: Option<Box<RefCell<Recorder>>>,
    pub primitives: LibraryName,
    pub environment: Environment<'a>,
    pub module: Module,
    pub globals: IndexVec<GlobalSlot, GlobalEntry>,
    pub macros: IndexVec<MacroId, MacroEntry<'a>>,
    /// Globals and top-level macros, by their library and their unique name in it.
    pub by_home: FxHashMap<(LibraryName, Name), Meaning>,
    /// How many times each name has been made unique.
    pub name_counts: FxHashMap<Name, u32>,
    /// Where the unit binds each of its variables and macros.
    pub definitions: FxHashMap<Meaning, Span>,
    /// The definition that the first pass is reading.
    pub defining_form: Option<Syntax>,
    pub defined: Vec<Defined>,
    /// The variables that were bound to procedures, and may since have been assigned.
    pub arities: FxHashMap<Meaning, Arity>,
    pub calls: Vec<KnownCall>,
    /// What the host has said of each .NET member that is used.
    pub foreign_members: FxHashMap<GlobalSlot, Result<ForeignMember, String>>,
    pub classes: Classes,
    /// The nearest enclosing procedure that has a name.
    pub procedure: Option<Name>,
    /// All the code that one use of a macro makes has that use for its site.
    macro_use_sites: FxHashMap<SiteKey, SiteId>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether an error has hidden some definitions, so that any name might be bound.
    pub lost_definitions: bool,
    /// Names that a form with an error may have been meant to define.
    pub excused_names: FxHashSet<Name>,
    pub depth: u32,
    pub fuel: u64,
    /// Whether a limit has been passed. Nothing more is expanded or reported then.
    pub halted: bool,
}

/// A file's name, a range in it and the enclosing procedure.
type SiteKey = (Name, u32, u32, Option<Name>);

/// A call of a variable. Whether that holds one procedure is known only when all is bound.
pub struct KnownCall {
    pub form: Syntax,
    pub callee: Meaning,
    pub count: usize,
}

/// What `script.rs` has learnt of the forms so far.
#[derive(Default)]
pub struct Script {
    /// Whether they name something that might lead to the interaction environment.
    pub may_evaluate: bool,
    pub mentions_writer: bool,
    /// Whether a file may be different by the time that the next form runs.
    pub may_have_written: bool,
    /// Each definition of a macro, and its position.
    pub macros: Vec<(usize, Syntax)>,
    /// Each use of an unbound name, and whether it would get only a warning.
    pub unbound: Vec<(GlobalSlot, Syntax, bool)>,
}

/// Decides whether an unbound name stops the build.
#[derive(Default)]
pub struct Leniency {
    /// Whether the unit is a script or a dependency.
    pub applies: bool,
    /// How many procedures and conditionals enclose the form that is being bound.
    pub guards: u32,
    /// Whether a snippet's copy of a definition is being bound. The original will be checked.
    pub is_copying: bool,
}

pub struct GlobalEntry {
    pub library: LibraryName,
    pub name: Name,
    /// As in [`Global`].
    pub written_name: Name,
    pub exposure: Exposure,
    /// Whether this unit assigns it or defines it again.
    pub assigned: bool,
    id: Option<GlobalId>,
}

impl<'a> Binder<'a> {
    pub fn new(unit: &'a Unit, host: &'a dyn Host, evaluation: Option<Evaluation<'a>>) -> Self {
        let is_script = !unit.implicit_imports.is_empty();
        let owner = evaluation.map(|it| evaluated_owner(it.top_level.last_suffix() + 1));
        Binder {
            unit,
            host,
            evaluation,
            script: is_script.then(Script::default),
            leniency: Leniency {
                applies: is_script || host.is_dependency(),
                ..Leniency::default()
            },
            staging: Staging::new(owner.unwrap_or_else(|| unit.name.clone())),
            includer: Includer::default(),
            recorder: host.is_for_editor().then(Box::default),
            primitives: primitives::library_name(),
            environment: Environment::default(),
            module: Module::default(),
            globals: IndexVec::new(),
            macros: IndexVec::new(),
            by_home: FxHashMap::default(),
            name_counts: FxHashMap::default(),
            definitions: FxHashMap::default(),
            defining_form: None,
            defined: Vec::new(),
            arities: FxHashMap::default(),
            calls: Vec::new(),
            foreign_members: FxHashMap::default(),
            classes: Classes::default(),
            procedure: None,
            macro_use_sites: FxHashMap::default(),
            diagnostics: Vec::new(),
            lost_definitions: false,
            excused_names: FxHashSet::default(),
            depth: 0,
            fuel: FUEL,
            halted: false,
        }
    }

    /// The module, and the diagnostics in source order, each once.
    pub fn finish(mut self, body: Body) -> (Module, Vec<Diagnostic>) {
        self.module.bodies.push(body);
        for entry in &self.globals {
            if let Some(id) = entry.id {
                self.module.globals[id].exposure = entry.exposure;
            }
        }
        let key = |diagnostic: &Diagnostic| {
            let span = diagnostic.labels.first().map(|label| &label.span);
            let place = span.map(|span| (span.source.path().to_owned(), span.start));
            (place, diagnostic.message.clone())
        };
        self.diagnostics.sort_by_cached_key(key);
        self.diagnostics.dedup_by_key(|diagnostic| key(diagnostic));
        (self.module, self.diagnostics)
    }

    /// Runs `bind` in a new scope, and closes any that it opens.
    pub fn scoped<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        let (level, properties) = (self.environment.level(), self.staging.properties.len());
        self.environment.open_scope();
        let start = self.note_scope_start();
        let result = bind(self);
        self.note_scope_end(start);
        self.environment.return_to(level);
        self.staging.properties.truncate(properties);
        result
    }

    /// Binds an identifier in the innermost scope. Only the top level may bind one twice.
    pub fn define(&mut self, place: &Syntax, identifier: &Identifier, meaning: Meaning) {
        if self.environment.level() > 0
            && let Some(first) = self.environment.in_innermost_scope(identifier)
        {
            let message = format!("`{}` is bound twice in one scope", identifier.name);
            let mut error = at(Diagnostic::new(Code::DuplicateName, message), place);
            if let Some(first) = self.definitions.get(&first) {
                error = error.label(first, "it is first bound here");
            }
            self.report(error);
        }
        self.definitions
            .entry(meaning)
            .or_insert_with(|| place.span.clone());
        self.note_defined(place, meaning);
        self.note_binding(place, meaning);
        self.environment.define(identifier, meaning);
    }

    /// Binds an identifier that isn't written anywhere, but that the declaration at `place` implies.
    pub fn define_derived(&mut self, place: &Syntax, identifier: &Identifier, meaning: Meaning) {
        self.charge(4 * NODE_COST);
        self.definitions.insert(meaning, place.span.clone());
        self.note_derived(place, meaning);
        self.environment.define(identifier, meaning);
    }

    fn note_defined(&mut self, name: &Syntax, meaning: Meaning) {
        let Some(form) = self.defining_form.clone() else {
            return;
        };
        let unique_name = match meaning {
            Meaning::Global(slot) => Some(&self.globals[slot].name),
            Meaning::Macro(id) if self.environment.level() == 0 => Some(&self.macros[id].name),
            _ => None,
        };
        let home = unique_name.map(|name| Home {
            library: self.unit.name.clone(),
            name: name.clone(),
        });
        let name = name.clone();
        self.defined.push(Defined { name, form, home });
    }

    /// A variable that no identifier refers to yet.
    pub fn new_variable(&mut self, name: impl Into<Name>) -> VariableId {
        self.module.variables.push(Variable::named(name.into()))
    }

    /// A name that no other global or macro of this unit has.
    pub fn unique_name(&mut self, name: &Name, is_written: bool) -> Name {
        let last_suffix = match self.evaluation {
            // Every form that writes the name means the same variable.
            Some(_) if is_written => return name.clone(),
            Some(evaluation) => evaluation.top_level.last_suffix(),
            None => 0,
        };
        let mut candidate = name.clone();
        let mut is_usable = is_written;
        while !is_usable
            || self
                .by_home
                .contains_key(&(self.unit.name.clone(), candidate.clone()))
        {
            let count = self.name_counts.entry(name.clone()).or_insert(last_suffix);
            *count += 1;
            candidate = format!("{name}~{count}").into();
            is_usable = true;
        }
        candidate
    }

    /// The global that has this home, which is added if it is new.
    pub fn global_slot(&mut self, library: &LibraryName, name: &Name) -> GlobalSlot {
        let home = (library.clone(), name.clone());
        if let Some(Meaning::Global(slot)) = self.by_home.get(&home) {
            return *slot;
        }
        let slot = self.globals.push(GlobalEntry {
            library: library.clone(),
            name: name.clone(),
            written_name: name.clone(),
            exposure: Exposure::Private,
            assigned: false,
            id: None,
        });
        self.by_home.insert(home, Meaning::Global(slot));
        slot
    }

    pub fn global_id(&mut self, slot: GlobalSlot) -> GlobalId {
        let entry = &mut self.globals[slot];
        *entry.id.get_or_insert_with(|| {
            self.module.globals.push(Global {
                library: entry.library.clone(),
                name: entry.name.clone(),
                written_name: entry.written_name.clone(),
                exposure: entry.exposure,
            })
        })
    }

    /// A call of a primitive, whatever the unit has imported or defined.
    pub fn call_primitive(
        &mut self,
        primitive: WellKnown,
        arguments: Vec<Expr>,
        site: SiteId,
    ) -> Expr {
        let slot = self.global_slot(&self.primitives.clone(), &primitive.name().into());
        let callee = Expr::Global(self.global_id(slot), site);
        Expr::Call(Box::new(callee), arguments, site)
    }

    pub fn site(&mut self, syntax: &Syntax) -> SiteId {
        let span = &syntax.span;
        let file = span.source.name();
        let mut new_site = || {
            let (start, end) = (span.start_position(), span.end_position());
            self.module.sites.push(Site {
                file: file.clone(),
                line: start.line,
                column: start.column,
                end_line: end.line,
                end_column: end.column,
                procedure: self.procedure.clone(),
                inlined_at: None,
                is_tail_call: false,
                copy_depth: 0,
                anchor: None,
            })
        };
        if syntax.template.is_none() {
            return new_site();
        }
        let key = (file.clone(), span.start, span.end, self.procedure.clone());
        *self.macro_use_sites.entry(key).or_insert_with(new_site)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.halted {
            // A macro can repeat an error without end, and each takes memory.
            self.charge(16 * NODE_COST);
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn error(&mut self, code: Code, place: &Syntax, message: impl Into<String>) {
        self.report(at(Diagnostic::new(code, message), place));
    }

    pub fn report_malformed(&mut self, special: Special, malformed: &Malformed) {
        if let Some(error) = malformed.explain(special.name(), special.usage()) {
            self.report(error);
        }
    }

    /// Sets the work allowed for a top-level form, which is more for a large one.
    pub fn refuel(&mut self, form: &Syntax) {
        self.fuel = FUEL;
        self.allow_for(form);
    }

    /// Allows the work that the text of `form` needs without any macro.
    pub fn allow_for(&mut self, form: &Syntax) {
        self.fuel += 2 * NODE_COST * form.span.range().len() as u64;
    }

    /// Accounts for work that can't stop midway. The next `spend` notices if fuel has run out.
    pub fn charge(&mut self, work: u64) {
        self.fuel = self.fuel.saturating_sub(work);
    }

    /// Accounts for work on `place`, and tells whether binding may go on.
    #[must_use]
    pub fn spend(&mut self, work: u64, place: &Syntax) -> bool {
        base::effort::checkpoint_at(&place.span);
        match self.fuel.checked_sub(work) {
            Some(left) => self.fuel = left,
            None => self.halt(
                place,
                "the expansion of this form is too large, or never ends",
            ),
        }
        !self.halted
    }

    /// Accounts for a walk of all of `syntax`, and tells whether binding may go on.
    #[must_use]
    pub fn spend_on_walk(&mut self, syntax: &Syntax) -> bool {
        self.spend(NODE_COST * u64::from(syntax.size), syntax)
    }

    /// Tells whether binding may go on, given that `place` nests `depth` deep.
    #[must_use]
    pub fn check_depth(&mut self, depth: u32, place: &Syntax) -> bool {
        if depth > MAX_DEPTH {
            self.halt(
                place,
                &format!("expanded code is nested more than {MAX_DEPTH} deep"),
            );
        }
        !self.halted
    }

    fn halt(&mut self, place: &Syntax, message: &str) {
        self.halt_with(Code::ExpansionLimit, place, message);
    }

    pub fn halt_with(&mut self, code: Code, place: &Syntax, message: &str) {
        self.error(code, place, message);
        self.halted = true;
    }
}
