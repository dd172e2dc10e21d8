//! `syntax-rules` macros.

mod keywords;
mod mentions;
mod pattern;
mod rules;
mod template;
mod transformer;

pub use transformer::{MacroEntry, Transformer};
