//! The compiler process of a running program, which serves `eval`, `load`, the REPL and engines.
//!
//! There is no interpreter. When a program calls `(eval '(+ x 1) env)`, the runtime's `Eval/` starts
//! the compiler as a child process, and sends it the datum as text. This crate binds and compiles the
//! form, and replies with an assembly for the runtime to load and call. `protocol.rs` gives the
//! messages. `feersum repl` runs a program of one line, and this process also edits its input.
//!
//! # Who owns what
//!
//! In the runtime, an `Evaluator` owns one interaction environment's variables, a cache of code, its
//! libraries and one *session* of this process. The `Machine` says which evaluator is current. Only
//! the program's default one is static.
//!
//! The session owns what names mean, in a [`bind::TopLevel`]. The runtime keeps each request that
//! changed that, and if this process dies it repeats them to a new one.
//!
//! # From a datum to code
//!
//! - A datum travels as one line of text. But `(eval (list 'quote x) env)` must return `x` itself,
//!   and a procedure has no written form at all. Quoted data and such objects therefore come back
//!   as places in that line, and the code uses the originals (`code.rs`).
//! - A form becomes an assembly of one procedure, which takes its variables and objects in a vector
//!   ([`link::evaluated`]). It refers to no other form's assembly. Its saved frames hold one of its
//!   own objects, because a pointer to a resume method doesn't keep the assembly loaded.
//! - A form that makes no procedures has no loop either, so it isn't optimized. Such forms share their
//!   code if they differ only in their literals (`shapes.rs`).
//! - The CLR slows down with each load context. The runtime's `CodeSpace` therefore puts several
//!   assemblies in one, and they unload together.
//! - A definition whose value can be made at any time is *deferred* (`deferral.rs`). It is bound in
//!   its turn, but compiled together with its neighbours when one of their variables is first read.
//! - Evaluated code reaches libraries only as compiled ones. A build therefore puts the libraries of
//!   a program that uses `eval` in an assembly of their own, and `live_libraries.rs` makes an assembly
//!   of each library that is imported later.
//! - A procedural macro's transformer runs in the program, in the middle of the request (`program.rs`).
//!
//! # Engines
//!
//! Each engine of `Feersum.Hosting` is a session, and a host's engines share one process (`service.rs`).
//! A request has a thread to itself, and [`base::effort`] stops it if its engine has given up or it
//! takes too much memory. That is an error like any other, after which the session goes on.
//!
//! An engine's permissions are checked twice: by the runtime's primitives, and here. Without the
//! permission ReadFiles, sources are read through `confined.rs`. Each assembly is checked here before
//! the runtime loads it.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "it is above the passes, and does I/O"
)]

mod code;
mod confined;
mod deferral;
mod editor;
mod grants;
mod live_libraries;
mod mailbox;
mod program;
mod protocol;
mod requests;
mod scripts;
mod service;
mod session;
mod settings;
mod shapes;
mod standard;
mod whole_texts;
mod workers;

pub use service::serve;
