//! Forms that differ only in their literals, and so share their code.
//!
//! Programs often evaluate a template, such as `(price 'tea 12)`, with other values each time. If a
//! form makes no procedures, its numbers, symbols and strings are passed to its code like its variables.
//! What is left is its *shape*. This process keeps the latest shapes' assemblies, and the runtime
//! keeps them loaded.

use std::sync::{LazyLock, Mutex, PoisonError};

use base::diagnostic::Fallible;
use base::{Digest, Packed, digest_of, effort};
use indexmap::IndexMap;
use ir::{Constant, Datum, Expr, External, Module};

const MOST_SHAPES: usize = 256;
const MOST_IMAGE_BYTES: usize = 16 << 10;

/// The one that was used longest ago is first.
static IMAGES: LazyLock<Mutex<IndexMap<Digest, Vec<u8>>>> = LazyLock::new(Mutex::default);

/// `None` if its code would hold a type or an object, which each evaluation must have afresh.
pub fn shape_of(module: &Module, externals: &[External<'_>]) -> Option<Digest> {
    let has_object = !module.records.is_empty()
        || module.has(|it| matches!(it, Expr::Constant(Constant::Object(_))));
    let assemblies: Vec<_> = externals.iter().map(|it| &it.assembly.name).collect();
    (!has_object).then(|| digest_of(&(Packed::new(module).digest(), assemblies)))
}

pub fn image_of(shape: Digest, compile: impl FnOnce() -> Fallible<Vec<u8>>) -> Fallible<Vec<u8>> {
    let images = || IMAGES.lock().unwrap_or_else(PoisonError::into_inner);
    let known = images().get(&shape).cloned();
    let image = known.map_or_else(compile, Ok)?;
    if image.len() <= MOST_IMAGE_BYTES {
        effort::unsupervised(|| {
            let mut images = images();
            let kept = images.shift_remove(&shape).unwrap_or_else(|| image.clone());
            if images.len() == MOST_SHAPES {
                images.shift_remove_index(0);
            }
            images.insert(shape, kept);
        });
    }
    Ok(image)
}

/// A letter for its type, and then its value.
pub fn literal_text(literal: &Constant) -> String {
    match literal {
        Constant::Fixnum(value) => format!("i{value}"),
        Constant::Flonum(value) => format!("f{}", value.to_bits() as i64),
        Constant::Symbol(name) => format!("y{name}"),
        Constant::Object(datum) => match &**datum {
            Datum::String(text) => format!("s{text}"),
            _ => unreachable!("no other object is passed"),
        },
        _ => unreachable!("no other literal is passed"),
    }
}
