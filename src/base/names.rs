//! The names of identifiers, libraries and assemblies.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The text of an identifier or symbol.
pub type Name = Arc<str>;

/// A name such as `(scheme base)`. A program's is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LibraryName(pub Arc<[Name]>);

impl LibraryName {
    pub fn new<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        LibraryName(parts.into_iter().map(Name::from).collect())
    }

    /// A text that no other name has. `(a b)` and `(|a b|)` are displayed alike.
    pub fn key(&self) -> String {
        format!("{:?}", self.0)
    }

    pub fn is_program(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether only the standard libraries may import it.
    pub fn is_internal(&self) -> bool {
        matches!(&*self.0, [first, second, ..] if &**first == "feersum" && &**second != "builtin")
    }

    /// Whether its name is of the kind that those of the compiler's own libraries have.
    pub fn is_standard(&self) -> bool {
        let first = self.0.first().map(|it| &**it);
        matches!(first, Some("feersum" | "rnrs" | "scheme" | "srfi"))
    }

    /// What code imports to show that it uses .NET, whichever types those are.
    pub fn of_dotnet() -> Self {
        LibraryName::new(["clr", "System.Object"])
    }

    /// Whether it names a .NET type, as `(clr System.Math)` does.
    pub fn is_clr(&self) -> bool {
        matches!(&*self.0, [first, _, ..] if &**first == "clr")
    }
}

impl fmt::Display for LibraryName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", self.0.join(" "))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AssemblyName {
    pub name: String,
    pub version: [u16; 4],
}
