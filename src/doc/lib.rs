//! Documentation: what each definition is and what its comment says. `feersum doc` and the language
//! server both use it.
//!
//! ```scheme
//! ;; The area of a circle.
//! (define (area radius) (* 3.14 radius radius))
//! ```
//!
//! The [`Description`] of this definition has a kind (procedure), a signature (`(area radius)`) and a
//! text ("The area of a circle.").
//!
//! The binder lists each definition with its form in [`bind::Bound::defined`]. It does so after
//! expansion, so a definition that a macro made is described like any other.
//!
//! - [`Describer::describe`] takes one of those definitions. It may come from a body, or from a file
//!   that has errors.
//! - [`Descriptions`] holds those of whole libraries, each by its [`bind::Home`]: the library that
//!   defines it and its name there. [`bind::Externs::exported_homes`] gives the home of an export.
//!   [`Descriptions::standard`] has those of the standard libraries.
//! - [`site`] makes the pages of `feersum doc`, and [`xml_file`] the documentation file for C#.
//!
//! Each export of a standard library needs a `;;` comment above its definition. A primitive or a
//! special form has no definition in Scheme, and has a paragraph in `runtime-lib/reference` instead.
//! A test checks that none is missing, and that a primitive's signatures match its methods.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is above the passes, and does I/O"
)]

mod built_in;
mod clr_class;
mod comments;
mod describer;
mod description;
mod descriptions;
mod form;
mod r6rs_record;
pub mod site;
mod survey;
mod xml_file;

pub use describer::Describer;
pub use description::{Description, Kind};
pub use descriptions::Descriptions;
pub use site::markup;
pub use survey::survey_standard;
pub use xml_file::xml_file;
