//! Binding one form at a time, in a top level that outlives the binder.
//!
//! The top level keeps each name as an export of some externs, and a binder imports only those
//! that its form mentions, so a form costs the same however many came before it. The top level's
//! own variables are the globals of the library with the empty name.

mod form;
mod top_level;

pub use form::BoundForm;
pub use top_level::{Additions, Evaluation, Literals, TopLevel};
