//! What identifiers mean, and hygiene.
//!
//! Each expansion gives the identifiers of its template new marks, so a binding of one captures
//! only identifiers from that same expansion. One that nothing captures loses its mark, and is
//! looked up again in the scope that defined the macro.
//!
//! That scope is always still open, so its level names it. Each identifier has its own stack of
//! bindings, and a look-up never walks through scopes.

use index_vec::define_index_type;
use ir::{Name, VariableId};
use parse::{Identifier, Mark};
use rustc_hash::FxHashMap;

use super::import_set::ImportSet;
use super::special::Special;

define_index_type! {
    /// A global that is in scope. It gets a `GlobalId` only when the module mentions it.
    pub struct GlobalSlot = u32;
}
define_index_type! { pub struct MacroId = u32; }

/// Two identifiers refer to the same binding if their meanings are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Local(VariableId),
    Global(GlobalSlot),
    Macro(MacroId),
    Special(Special),
    /// Its definition has been reported as wrong, so its uses need no report.
    Invalid,
}

/// How many scopes enclose a place. The top level is 0.
pub type Level = u32;

#[derive(Clone, Copy)]
pub struct Import<'a> {
    pub meaning: Meaning,
    /// `None` if it is implicit.
    pub set: Option<&'a ImportSet>,
}

#[derive(Clone, Copy)]
pub enum Origin {
    /// An expansion renamed an identifier that had this mark, in a macro defined at this level.
    Template(Mark, Level),
    /// The identifier is part of an imported macro, and had this meaning in that library.
    Library(Option<Meaning>),
}

#[derive(Default)]
pub struct Environment<'a> {
    pub imports: FxHashMap<Name, Import<'a>>,
    /// The number of the top-level form being bound. It picks among a name's redefinitions.
    pub position: usize,
    /// Each meaning that the top level gives an identifier, and the position where it starts.
    top_level: FxHashMap<Identifier, Vec<(usize, Meaning)>>,
    /// The bindings of each identifier, the innermost last.
    locals: FxHashMap<Identifier, Vec<(Level, Meaning)>>,
    /// Every local binding's identifier and level, in order.
    bound: Vec<(Identifier, Level)>,
    level: Level,
    /// The origin of mark `n` is at `n - 1`.
    origins: Vec<Origin>,
}

impl Environment<'_> {
    pub fn resolve(&self, identifier: &Identifier) -> Option<Meaning> {
        self.resolve_at(identifier, self.level)
    }

    pub fn resolve_at(&self, identifier: &Identifier, mut level: Level) -> Option<Meaning> {
        let mut unmarked;
        let mut identifier = identifier;
        loop {
            let found = self
                .local(identifier, level)
                .or_else(|| self.global(identifier));
            if found.is_some() {
                return found;
            }
            match self.origin(identifier.mark)? {
                Origin::Library(meaning) => return meaning,
                Origin::Template(mark, macro_level) => {
                    unmarked = Identifier {
                        name: identifier.name.clone(),
                        mark,
                    };
                    identifier = &unmarked;
                    level = level.min(macro_level);
                }
            }
        }
    }

    fn local(&self, identifier: &Identifier, level: Level) -> Option<Meaning> {
        let bindings = self.locals.get(identifier)?;
        let visible = bindings.partition_point(|&(bound_at, _)| bound_at <= level);
        Some(bindings[..visible].last()?.1)
    }

    fn global(&self, identifier: &Identifier) -> Option<Meaning> {
        let imported = || Some(self.import_of(identifier)?.meaning);
        let Some(definitions) = self.top_level.get(identifier) else {
            return imported();
        };
        let earlier = definitions.partition_point(|&(start, _)| start <= self.position);
        let (_, own) = definitions[earlier.saturating_sub(1)];
        if earlier > 0 {
            return Some(own);
        }
        match (imported(), own) {
            // A procedure may call one that the program defines further down.
            (None, _) | (Some(Meaning::Global(_)), Meaning::Global(_)) => Some(own),
            (imported, _) => imported,
        }
    }

    pub fn import_of(&self, identifier: &Identifier) -> Option<&Import<'_>> {
        (identifier.mark == Mark::NONE).then(|| self.imports.get(&identifier.name))?
    }

    /// What the innermost scope, which may be the top level, itself binds the identifier to.
    pub fn in_innermost_scope(&self, identifier: &Identifier) -> Option<Meaning> {
        if self.level == 0 {
            return Some(self.top_level.get(identifier)?.last()?.1);
        }
        let &(level, meaning) = self.locals.get(identifier)?.last()?;
        (level == self.level).then_some(meaning)
    }

    /// Binds the identifier in the innermost scope.
    pub fn define(&mut self, identifier: &Identifier, meaning: Meaning) {
        if self.level == 0 {
            let definitions = self.top_level.entry(identifier.clone()).or_default();
            definitions.push((self.position, meaning));
        } else {
            self.locals
                .entry(identifier.clone())
                .or_default()
                .push((self.level, meaning));
            self.bound.push((identifier.clone(), self.level));
        }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn open_scope(&mut self) {
        self.level += 1;
    }

    /// Closes every scope inside `level`.
    pub fn return_to(&mut self, level: Level) {
        while let Some((identifier, _)) = self.bound.pop_if(|(_, bound_at)| *bound_at > level) {
            if let Some(bindings) = self.locals.get_mut(&identifier) {
                bindings.pop();
                if bindings.is_empty() && identifier.mark != Mark::NONE {
                    self.locals.remove(&identifier);
                }
            }
        }
        self.level = level;
    }

    pub fn new_mark(&mut self, origin: Origin) -> Mark {
        self.origins.push(origin);
        Mark(self.origins.len() as u32)
    }

    fn origin(&self, mark: Mark) -> Option<Origin> {
        self.origins.get((mark.0 as usize).checked_sub(1)?).copied()
    }

    /// Whether the identifier first came from the template of an imported macro.
    pub fn is_from_library(&self, identifier: &Identifier) -> bool {
        let mut origin = self.origin(identifier.mark);
        while let Some(Origin::Template(mark, _)) = origin {
            origin = self.origin(mark);
        }
        origin.is_some()
    }

    /// The names that the top level defines as they are written, with their last meanings.
    pub fn written_definitions(&self) -> impl Iterator<Item = (&Name, Meaning)> {
        let written = self
            .top_level
            .iter()
            .filter(|(it, _)| it.mark == Mark::NONE);
        written.filter_map(|(identifier, meanings)| Some((&identifier.name, meanings.last()?.1)))
    }

    /// The names that the user can write here, in no particular order.
    pub fn visible_names(&self) -> impl Iterator<Item = &Name> {
        let locals = self.bound.iter().map(|(identifier, _)| identifier);
        let own = locals.chain(self.top_level.keys());
        let written = own.filter(|identifier| identifier.mark == Mark::NONE);
        written
            .map(|identifier| &identifier.name)
            .chain(self.imports.keys())
    }
}
