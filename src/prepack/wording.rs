//! Names globals and operators for the report, in terms that a program's author knows.

use ir::External;
use ir::{Global, LibraryName, Name, Operator};
use rustc_hash::{FxHashMap, FxHashSet};

use super::home;

const INTERNAL: &str = "something internal to the standard libraries";

pub struct Wording {
    standard: FxHashSet<LibraryName>,
    compiled: FxHashSet<LibraryName>,
    /// The names under which users import standard globals, by each global's library and name.
    exported: FxHashMap<(LibraryName, Name), Name>,
}

impl Wording {
    pub fn new(externals: &[External<'_>]) -> Wording {
        let libraries = |is_standard| {
            let wanted = (externals.iter()).filter(move |it| it.standard.is_some() == is_standard);
            wanted.map(|it| it.library.clone()).collect()
        };
        let mut exported = FxHashMap::default();
        let public = externals.iter().filter(|it| !it.library.is_internal());
        for module in public.filter_map(|it| Some(it.standard?.shared())) {
            for (name, global) in module.bodies.iter().flat_map(|body| &body.exports) {
                let global = &module.globals[*global];
                exported.insert((global.library.clone(), global.name.clone()), name.clone());
            }
        }
        Wording {
            standard: libraries(true),
            compiled: libraries(false),
            exported,
        }
    }

    pub fn global(&self, global: &Global) -> String {
        if self.compiled.contains(&global.library) {
            format!("the compiled library {}", global.library)
        } else if self.standard.contains(&global.library) {
            let home = (global.library.clone(), global.name.clone());
            (self.exported.get(&home)).map_or(INTERNAL.into(), |name| format!("`{name}`"))
        } else {
            as_written(global).unwrap_or("a variable that a macro defined".into())
        }
    }
}

/// The quoted name of a global of the program's own, unless a macro or the compiler made it up.
pub fn as_written(global: &Global) -> Option<String> {
    let is_written = global.name == global.written_name && global.library != home::library();
    is_written.then(|| format!("`{}`", global.name))
}

pub fn operator(operator: &Operator) -> String {
    let (Operator::Primitive(primitive) | Operator::Spread(primitive)) = operator else {
        return ".NET".into();
    };
    if !primitive.is_private() {
        return format!("`{}`", primitive.name);
    }
    primitive.feature.unwrap_or(INTERNAL).into()
}
