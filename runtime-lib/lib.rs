//! This folder as the compiler carries it: the C# compiled, and the rest as text.

/// `Feersum.Runtime.dll`, which every program runs with.
pub const RUNTIME_IMAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/Feersum.Runtime.dll"));

/// `Feersum.Hosting.dll`, which has the engine for scripts.
pub const HOSTING_IMAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/Feersum.Hosting.dll"));

/// The path in `scheme/` and the text of each file of the standard libraries.
pub const STANDARD_SOURCES: &[(&str, &str)] =
    include!(concat!(env!("OUT_DIR"), "/standard_sources.rs"));

/// What `cond-expand` always sees. None names a platform, since an assembly runs on any.
pub const FEATURES: &str = include_str!("Feersum.Runtime/features.txt");

pub const LICENCE: &str = include_str!("LICENSE");

pub const UNICODE_LICENCE: &str = include_str!("Feersum.Runtime/Text/LICENSE-UNICODE");

/// The documentation of what has no definition in Scheme.
pub mod reference {
    /// Each paragraph is a special form's name, and then its text. The binder has the signatures.
    pub const SPECIAL_FORMS: &str = include_str!("reference/syntax.txt");

    /// Each paragraph is a line for each signature of one or more primitives, and then their text.
    pub const PRIMITIVES: &[&str] = &[
        include_str!("reference/clr.txt"),
        include_str!("reference/control.txt"),
        include_str!("reference/data.txt"),
        include_str!("reference/fibers.txt"),
        include_str!("reference/macros.txt"),
        include_str!("reference/numbers.txt"),
        include_str!("reference/ports.txt"),
        include_str!("reference/r6rs-data.txt"),
        include_str!("reference/records.txt"),
        include_str!("reference/text.txt"),
        include_str!("reference/transcoding.txt"),
    ];
}
