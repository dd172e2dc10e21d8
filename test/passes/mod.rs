//! What each pass makes of a small program, so that a lost optimization fails a test.
//!
//! A snapshot shows the snippet and then the result. In a tree, `#car` is the primitive itself and
//! `x.1` is a local variable. A snippet ends with `(write f)` to keep `f` from being removed or
//! inlined away. `INSTA_UPDATE=always ./dev test passes` writes the snapshots: read them before
//! you commit.

pub mod harness;
mod linking;
mod lowering;
mod optimizing;
mod records;
mod sharing;
mod simplifying;
mod unboxing;
