//! What other languages can use of an assembly, which is all that its reference assembly holds.
//!
//! The result must be the same whatever the bodies are. So it has new tables, filled in an order that
//! only names decide, and each method's code just throws.

use std::mem;

use clr::{ClassId, Type};
use rustc_hash::FxHashMap;

use super::{
    Body, Class, FieldOrigin, Metadata, Method, MethodDefinition, MethodId, MethodKind,
    MethodOrigin, MethodSymbols, Object, SiteTable, Visibility,
};

/// `ldnull` and `throw`.
const THROW: [u8; 2] = [0x14, 0x7A];

/// Takes the tables of the facades, if there are any, and of each unit.
pub fn surface(facades: Option<Metadata>, units: impl Iterator<Item = Metadata>) -> Vec<Object> {
    let is_declared =
        |class: &Class| class.known_as.is_some() && class.visibility == Visibility::Public;
    let facades = facades.map(|it| Surface::of(it, |_| true));
    let units = units.map(|it| Surface::of(it, is_declared));
    let all = facades.into_iter().chain(units);
    all.filter(|it| !it.metadata.classes.is_empty()).collect()
}

struct Surface {
    source: Metadata,
    kept: Metadata,
    classes: FxHashMap<ClassId, ClassId>,
}

impl Surface {
    fn of(mut source: Metadata, is_wanted: impl Fn(&Class) -> bool) -> Object {
        let classes = mem::take(&mut source.classes).into_iter_enumerated();
        let mut classes: Vec<_> = classes.filter(|(_, it)| is_wanted(it)).collect();
        classes.sort_by(|(_, a), (_, b)| (&a.namespace, &a.name).cmp(&(&b.namespace, &b.name)));
        let ids = (0..).map(ClassId::from_usize);
        let mut surface = Surface {
            source,
            kept: Metadata::default(),
            classes: classes.iter().map(|(id, _)| *id).zip(ids).collect(),
        };
        for (_, mut class) in classes {
            class.base = surface.moved(class.base);
            surface.kept.classes.push(class);
        }
        surface.keep_fields();
        let bodies = surface.keep_methods();
        Object {
            metadata: surface.kept,
            bodies,
            sites: SiteTable::default(),
            constants: Vec::new(),
        }
    }

    fn keep_fields(&mut self) {
        let fields = mem::take(&mut self.source.fields).into_iter();
        let seen = fields.filter_map(|field| match field {
            FieldOrigin::Defined(it) if self.is_seen(it.class, it.visibility) => Some(it),
            _ => None,
        });
        let mut fields: Vec<_> = seen.collect();
        fields.sort_by_cached_key(|it| (self.classes[&it.class], it.name.clone()));
        for mut field in fields {
            (field.class, field.clr_type) =
                (self.classes[&field.class], self.moved(field.clr_type));
            self.kept.fields.push(FieldOrigin::Defined(field));
        }
    }

    /// One that implements an interface's method shows, however private it is.
    fn keep_methods(&mut self) -> Vec<Body> {
        let mut order = Vec::new();
        let mut methods = FxHashMap::default();
        for (id, method) in mem::take(&mut self.source.methods).into_iter_enumerated() {
            if let MethodOrigin::Defined(it) = &method.origin
                && self.classes.contains_key(&it.class)
                && (self.is_seen(it.class, it.visibility) || !it.overrides.is_empty())
            {
                order.push((self.classes[&it.class], member_name(it).to_owned(), id));
            }
            methods.insert(id, method);
        }
        order.sort();
        let (mut moved, mut bodies) = (FxHashMap::default(), Vec::new());
        let locals = self.kept.locals.insert_full(Vec::new()).0;
        for (_, _, id) in order {
            let method = self.keep_method(id, &mut methods, &mut moved);
            bodies.extend(
                (self.kept.methods[method].kind != MethodKind::Abstract).then(|| Body {
                    method,
                    code: THROW.into(),
                    relocations: Vec::new(),
                    locals,
                    most_stack: 1,
                    calls: Vec::new(),
                    symbols: MethodSymbols::default(),
                }),
            );
        }
        bodies
    }

    /// It comes after those that it overrides.
    fn keep_method(
        &mut self,
        id: MethodId,
        methods: &mut FxHashMap<MethodId, Method>,
        moved: &mut FxHashMap<MethodId, MethodId>,
    ) -> MethodId {
        let Some(mut method) = methods.remove(&id) else {
            return moved[&id];
        };
        for clr_type in method.parameters.iter_mut().chain([&mut method.result]) {
            *clr_type = self.moved(*clr_type);
        }
        if let MethodOrigin::Defined(definition) = &mut method.origin {
            (definition.class, definition.is_unoptimized) =
                (self.classes[&definition.class], false);
            for overridden in &mut definition.overrides {
                *overridden = self.keep_method(*overridden, methods, moved);
            }
        }
        *moved.entry(id).or_insert(self.kept.methods.push(method))
    }

    fn is_seen(&self, class: ClassId, visibility: Visibility) -> bool {
        visibility.is_exposed() && self.classes.contains_key(&class)
    }

    fn moved(&mut self, clr_type: Type) -> Type {
        match clr_type {
            Type::Defined(class) => Type::Defined(self.classes[&class]),
            Type::Foreign(index) => {
                let foreign = self.source.foreign_types[index].clone();
                Type::Foreign(self.kept.foreign_types.insert_full(foreign).0)
            }
            _ => clr_type,
        }
    }
}

/// The accessors of a property or an event stay together, in their order.
fn member_name(method: &MethodDefinition) -> &str {
    (method.accessor.as_ref()).map_or(&method.name, |it| &it.member)
}
