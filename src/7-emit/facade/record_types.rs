//! What C# sees of each exported record type, and by what names.

use clr::foreign::ForeignType;
use ir::{Global, Name, RecordHome};
use rustc_hash::{FxHashMap, FxHashSet};

use super::exports::{Exports, Overload, Part, Record};
use super::interface::{Facade, Member};
use super::names::{self, Taken};

/// A property of one of these names would hide the method.
const OBJECT_METHODS: [&str; 4] = ["Equals", "GetHashCode", "GetType", "ToString"];

pub struct PublicRecord<'a> {
    pub record: &'a Record,
    /// The namespace and the name.
    pub class: (String, String),
    pub constructor: Option<(Global, Vec<Overload>)>,
    pub properties: Vec<Property>,
}

pub struct Property {
    pub name: String,
    /// It counts only the type's own fields.
    pub field: u32,
    pub accessor: Global,
    /// Without this, it is an object.
    pub declared: Option<ForeignType>,
    pub has_setter: bool,
}

/// The first export of each part of each record type.
type Exported<'a> = FxHashMap<(&'a RecordHome, Part), &'a Member>;

/// The types whose names or procedures any library exports, and their ancestors.
pub fn public_records<'a>(libraries: &'a [Exports], facades: &[Facade]) -> Vec<PublicRecord<'a>> {
    let mut exported = Exported::default();
    for member in facades.iter().flat_map(|it| &it.members) {
        if let Some((home, part)) = &member.part {
            exported.entry((home, *part)).or_insert(member);
        }
    }
    let records = libraries.iter().zip(facades);
    let records = records.flat_map(|(it, facade)| it.records.iter().map(move |it| (it, facade)));
    let mut records: Vec<_> = records.collect();
    let mut public: FxHashSet<_> = exported.keys().map(|(home, _)| *home).collect();
    for (record, _) in records.iter().rev() {
        if public.contains(&record.home) {
            public.extend(&record.parent);
        }
    }
    records.retain(|(record, _)| public.contains(&record.home));

    let wanted = records.iter().map(|(record, facade)| {
        let renamed = exported.get(&(&record.home, Part::Name));
        let name = renamed.map_or(&record.name, |it| &it.export);
        (&*facade.class.0, &**name)
    });
    let declared = libraries.iter().flat_map(|it| &it.classes);
    let classes = names::record_classes(facades.iter().map(|it| &it.class).chain(declared), wanted);
    let mut all: Vec<PublicRecord<'a>> = Vec::new();
    let mut indexes: FxHashMap<&RecordHome, usize> = FxHashMap::default();
    for ((record, _), class) in records.into_iter().zip(classes) {
        let parent = |child: &Record| Some(&all[*indexes.get(child.parent.as_ref()?)?]);
        let ancestors = std::iter::successors(parent(record), |it| parent(it.record));
        let inherited = ancestors.flat_map(|it| &it.properties);
        let constructor = exported.get(&(&record.home, Part::Constructor));
        let properties = properties(record, inherited, &exported);
        indexes.insert(&record.home, all.len());
        all.push(PublicRecord {
            record,
            class,
            constructor: constructor.map(|it| (it.global.clone(), it.overloads.clone())),
            properties,
        });
    }
    all
}

fn properties<'a>(
    record: &Record,
    inherited: impl Iterator<Item = &'a Property>,
    exported: &Exported<'_>,
) -> Vec<Property> {
    let mut taken = Taken::default();
    for name in inherited.map(|it| &*it.name).chain(OBJECT_METHODS) {
        taken.claim(name.into());
    }
    let export = |part| exported.get(&(&record.home, part));
    let readable = |(field, name)| Some((field, name, *export(Part::Accessor(field))?));
    let fields: Vec<(u32, &Name, &Member)> =
        (0..).zip(&record.fields).filter_map(readable).collect();
    let names = taken.members(fields.iter().map(|(_, name, _)| &***name));
    let property = |((field, _, accessor), name): ((u32, _, &Member), String)| {
        let signatures = accessor.overloads.iter().filter_map(|it| it.types.as_ref());
        let mut results = signatures.map(|it| &it.result);
        Property {
            name,
            field,
            accessor: accessor.global.clone(),
            declared: results.find(|it| !it.is_void() && !it.is_object()).cloned(),
            has_setter: export(Part::Modifier(field)).is_some(),
        }
    };
    fields.into_iter().zip(names).map(property).collect()
}
