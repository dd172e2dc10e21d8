//! The names of Feersum's own assemblies, and the names that are left for users.

use std::path::Path;

pub const RUNTIME_ASSEMBLY: &str = "Feersum.Runtime";
/// That of the core. The name of each optional library's assembly starts with it.
pub const STANDARD_ASSEMBLY: &str = "Feersum.Standard";

/// Whether the name is that of the runtime or of a standard library, or is kept for one.
pub fn is_runtime_assembly(name: &str) -> bool {
    let of_standard_libraries = format!("{STANDARD_ASSEMBLY}.").to_lowercase();
    name.eq_ignore_ascii_case(RUNTIME_ASSEMBLY)
        || (name.to_lowercase() + ".").starts_with(&of_standard_libraries)
}

/// Whether an assembly of this name can be a file in the output folder, beside Feersum's own.
pub fn is_available_assembly_name(name: &str) -> bool {
    Path::new(name).file_name() == Some(name.as_ref()) && !is_runtime_assembly(name)
}

/// .NET loads its own assembly of such a name, whatever file it is asked for.
pub fn is_framework_name(name: &str) -> bool {
    ["mscorlib", "netstandard", "System", "WindowsBase"]
        .iter()
        .any(|taken| taken.eq_ignore_ascii_case(name))
}
