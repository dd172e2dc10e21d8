//! Documentation: what each definition is and what its comment says.
//!
//! [`Describer`] describes one definition, and [`Descriptions`] holds those of whole libraries.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is above the passes, and does I/O"
)]

mod built_in;
mod comments;
mod describer;
mod description;
mod descriptions;
mod form;
pub mod site;
mod survey;

pub use describer::Describer;
pub use description::{Description, Kind};
pub use descriptions::Descriptions;
pub use site::markup;
pub use survey::survey_standard;
