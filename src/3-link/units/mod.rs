//! Divides a large program into **compilation units**, which are optimized and emitted apart.
//!
//! Units are compiled in parallel, only a few are in memory at a time, and each is compiled again
//! only if something that it depends on has changed. The technique is that of LLVM's ThinLTO:
//!
//! 1. [`outline`] sums up each library on its own. An outline is small, and is cached.
//! 2. [`plan`] reads the outlines alone, and does what needs the whole program. It drops what
//!    nothing reaches, finds the globals that never change, and makes a unit of each library, or
//!    several of a very large one.
//! 3. [`CompilationUnit::link`] links one unit's forms, with **copies** of the small definitions of other units
//!    that it uses. The optimizer inlines and specialises a copy like any other procedure.
//!
//! ```scheme
//! ;; In (shapes):
//! (define (square x) (* x x))
//! (define (draw shape) ...a hundred lines...)
//!
//! ;; In (garden), which imports it:
//! (define (plot side) (draw (square side)))
//! ```
//!
//! The unit of `(garden)` gets a copy of `square`, and calls `draw` as a value that it fetches from
//! the unit of `(shapes)`. An edit to `square` compiles both units again, and an edit to `draw` only
//! that of `(shapes)`. Merely moving a definition compiles nothing, because its sites count lines
//! from its own start until the assembly is written.
//!
//! # Invariants
//!
//! - What a unit compiles to depends only on the hash of its [`CompilationUnit`] and on the build's options.
//! - A copy behaves as its original would if inlined. As a value, it is the original's object. Its literals
//!   and record types are the original's too, and its sites are the same.
//! - Only a global that is defined once, never assigned, and never used early is copied.

mod copies;
mod outline;
mod overview;
mod plan;
mod unit;

pub use outline::{Forms, Outline, outline};
pub use plan::{Division, Planning, plan};
pub use unit::CompilationUnit;
