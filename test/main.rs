//! Tests of the `feersum` command, in one binary so that the compiler is linked once.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "these tests use files and processes"
)]

mod agreement;
mod cache_safety;
mod classes;
mod clr;
mod command_line;
mod compatibility;
mod compiled_libraries;
mod concurrency;
mod costs;
mod csharp;
mod debug_symbols;
mod documentation;
mod ending;
mod evaluation;
mod generated;
mod grants;
mod hosting;
mod incremental;
mod isolation;
mod layers;
mod libraries;
mod limits;
mod lsp;
mod macros;
mod names;
mod optional_libraries;
mod passes;
mod prepack;
mod readers;
mod reference;
mod released;
mod sdk;
mod settings;
mod sources;
mod standard_exports;
mod support;
mod testing;
mod units;
