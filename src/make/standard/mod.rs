//! The standard libraries, whose sources are inside the compiler.
//!
//! `runtime-lib/scheme/a/b.sld` is the library `(a b)`. The crate `runtime-lib` embeds those sources
//! and the compiled runtime. The compiler binds and compiles the sources into the user's cache when
//! they are first used. Users can import only `(scheme ...)`, `(rnrs ...)`, `(srfi ...)` and
//! `(feersum builtin ...)`. The other `(feersum ...)` libraries are *internal*.
//!
//! The *core* is R7RS-small, `(feersum builtin ...)` but for those of scripts and of fibers, and all
//! that those import. It is one assembly, `Feersum.Standard.dll`, which every program has.
//!
//! Every other library is *optional*. It is bound and compiled only when something imports it. If it
//! has code, it is an assembly of its own, such as `Feersum.Standard.srfi.1.dll`. A build copies the
//! ones that it needs, and the package Feersum.Runtime has them all. For `eval` the compiler offers
//! them to the runtime, which loads one only if the program has no assembly of that name.
//!
//! The `(scheme ...)` libraries only gather and export names. Those come from `(feersum primitives)`,
//! from the binder's special forms in `(feersum syntax)`, and from the other internal libraries, which
//! hold one topic each.
//!
//! To add a SRFI, write `srfi/N.sld`, and list it in `features.txt` and `docs/srfis.md`. If it has a
//! second name, both libraries include `srfi/N/exports.scm`.

mod images;
mod libraries;
mod script_names;
mod sources;

pub use images::{Image, runtime_assemblies};
pub use libraries::{Standard, starts_fibers};
pub use sources::bind_standard_sources;
