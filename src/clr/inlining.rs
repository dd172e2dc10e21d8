//! Which of the runtime's methods ask the JIT to inline them. dotnetdll's resolved methods omit that flag.

use std::sync::LazyLock;

use dotnetdll::binary::heap::{Reader, StringsReader};
use dotnetdll::dll::DLL;
use runtime_lib::RUNTIME_IMAGE;
use rustc_hash::FxHashSet;

use super::Method;

const AGGRESSIVE_INLINING: u16 = 0x100;

impl Method {
    /// Whether it does, and so do all of its overloads.
    pub fn is_inlined(&self) -> bool {
        static OTHERS: LazyLock<FxHashSet<(&str, &str)>> =
            LazyLock::new(|| not_inlined().expect("the embedded runtime is an assembly"));
        !OTHERS.contains(&(self.class, self.name))
    }
}

/// The names of classes and methods.
fn not_inlined() -> Option<FxHashSet<(&'static str, &'static str)>> {
    let image = DLL::parse(RUNTIME_IMAGE).ok()?;
    let strings: StringsReader = image.get_heap().ok()?;
    let tables = image.get_logical_metadata().ok()?.tables;
    let mut found = FxHashSet::default();
    let mut methods = tables.method_def.as_slice();
    // A class's methods run from its own first row, which counts from 1, to the next class's.
    for class in tables.type_def.iter().rev() {
        let (earlier, own) = methods.split_at_checked(class.method_list.0 - 1)?;
        let class = strings.at_index(class.type_name).ok()?;
        for method in own {
            if method.impl_flags & AGGRESSIVE_INLINING == 0 {
                found.insert((class, strings.at_index(method.name).ok()?));
            }
        }
        methods = earlier;
    }
    Some(found)
}
