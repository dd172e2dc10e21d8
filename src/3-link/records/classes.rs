//! Decides which record types get classes.

use std::sync::Arc;

use ir::{Children, Generativity, Name, OutputKind, RecordField};
use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::{Definition, Definitions, Place};

/// A constructor's code grows with both of these.
const MOST_ANCESTORS: usize = 32;
const MOST_FIELDS: usize = 1000;

/// A class is named for its uid, and .NET limits the length of a name.
const LONGEST_UID: usize = 400;

/// Those of one module. Its hash covers all that they take from other modules.
#[derive(Default, Hash)]
pub struct Classes(pub(super) Vec<Arc<Class>>);

#[derive(Hash)]
pub struct Class {
    pub definition: Definition,
    pub parent: Option<Arc<Class>>,
}

impl Class {
    /// The class, and then each of its ancestors.
    pub fn lineage(&self) -> impl Iterator<Item = &Class> {
        std::iter::successors(Some(self), |class| class.parent.as_deref())
    }

    /// Those that its definition lists, which leaves out any stamp.
    pub fn written_fields(&self) -> &[RecordField] {
        let record = &self.definition.record;
        &record.fields[usize::from(record.stamped)..]
    }
}

/// Takes the definitions of each module of an assembly, after those of its imports.
pub fn choose_classes<'a>(
    modules: impl Iterator<Item = &'a Definitions>,
    kind: OutputKind,
) -> Vec<Classes> {
    let mut chooser = Chooser {
        kind,
        chosen: Vec::new(),
        named: FxHashMap::default(),
        uids: FxHashSet::default(),
    };
    let mut all = Vec::new();
    for (module, definitions) in modules.enumerate() {
        all.push(Classes::default());
        for definition in &definitions.0 {
            chooser.consider(module, definition);
        }
    }
    let mut classes: Vec<Arc<Class>> = Vec::new();
    for chosen in chooser.chosen {
        let class = Arc::new(Class {
            definition: chosen.definition,
            parent: chosen.parent.map(|parent| classes[parent].clone()),
        });
        all[chosen.module].0.push(class.clone());
        classes.push(class);
    }
    all
}

struct Chooser {
    kind: OutputKind,
    chosen: Vec<Chosen>,
    /// The index of the type that each variable names.
    named: FxHashMap<Key, usize>,
    uids: FxHashSet<Name>,
}

struct Chosen {
    module: usize,
    definition: Definition,
    parent: Option<usize>,
}

/// A variable, with its module if it is a local.
type Key = (Option<usize>, Place);

fn key(module: usize, variable: &Place) -> Key {
    let is_local = matches!(variable, Place::Local(_));
    (is_local.then_some(module), variable.clone())
}

impl Chooser {
    fn consider(&mut self, module: usize, definition: &Definition) {
        let named = |name| self.named.get(&key(module, name)).copied();
        let parent = match definition.parent.as_ref().map(|it| named(&it.name)) {
            Some(None) => return,
            found => found.flatten(),
        };
        if !self.can_have_class(definition, parent) {
            return;
        }
        if let Some(parent) = parent {
            self.chosen[parent].definition.record.children = Children::Compiled;
        }
        if let Some(name) = &definition.name {
            self.named.insert(key(module, name), self.chosen.len());
        }
        let mut definition = definition.clone();
        let ancestors = std::iter::successors(parent, |&it| self.chosen[it].parent);
        let lineage = (ancestors.map(|it| &self.chosen[it].definition)).chain([&definition]);
        if !(lineage.flat_map(|it| &it.protocol)).all(|it| it.only_returns_record) {
            definition.record.constructor = None;
        }
        self.chosen.push(Chosen {
            module,
            definition,
            parent,
        });
    }

    fn can_have_class(&mut self, definition: &Definition, parent: Option<usize>) -> bool {
        let ancestors = std::iter::successors(parent, |&it| self.chosen[it].parent);
        let ancestors: Vec<_> = ancestors
            .map(|it| &self.chosen[it].definition.record)
            .collect();
        let inherited: usize = ancestors.iter().map(|it| it.fields.len()).sum();
        // Programs copy the standard libraries' procedures as they were bound.
        if self.kind == OutputKind::Standard
            || ancestors.len() > MOST_ANCESTORS
            || inherited + definition.record.fields.len() > MOST_FIELDS
            || ancestors.iter().any(|it| it.children == Children::Sealed)
        {
            return false;
        }
        match &definition.record.generativity {
            Generativity::Generative => true,
            // Each evaluation must check that its parent is still the same type.
            _ if ancestors.iter().any(|it| it.stamped) => false,
            Generativity::Labelled(_) => true,
            // A uid can have only one class, and a process has only one program.
            Generativity::Nongenerative(uid) => {
                let can_be_named = (1..=LONGEST_UID).contains(&uid.len());
                self.kind.is_program() && can_be_named && self.uids.insert(uid.clone())
            }
        }
    }
}
