//! The CLR types that compiled Scheme code handles.

use std::sync::LazyLock;

use elsa::sync::FrozenMap;
use serde::{Deserialize, Deserializer, Serialize};

index_vec::define_index_type! {
    /// A class of the assembly being written.
    pub struct ClassId = u32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Void,
    Boolean,
    Int32,
    Int64,
    Double,
    NativeInt,
    Object,
    String,
    /// `object[]`.
    Objects,
    /// `byte[]`.
    Bytes,
    /// `ref object`.
    ObjectSlot,
    /// `System.Text.Rune`, an unboxed character.
    Rune,
    /// The runtime's `UnboxedComplex`.
    Complex,
    /// The runtime's enumeration of source sites.
    Site,
    /// A class of the runtime, by its simple name.
    Runtime(#[serde(deserialize_with = "class_name")] ClassName),
    Defined(ClassId),
    /// An imported type, by its index among those that the assembly being written mentions.
    Foreign(usize),
}

impl Type {
    pub const PROCEDURE: Type = Type::Runtime("Procedure");
    pub const FRAME: Type = Type::Runtime("Frame");

    pub fn is_reference(self) -> bool {
        matches!(
            self,
            Type::Object
                | Type::String
                | Type::Objects
                | Type::Bytes
                | Type::Runtime(_)
                | Type::Defined(_)
        )
    }
}

/// Behind an alias, so that serde doesn't try to borrow it from its input.
type ClassName = &'static str;

/// Each of the runtime's few names is kept for good, the first time that it is read.
fn class_name<'de, D: Deserializer<'de>>(input: D) -> Result<ClassName, D::Error> {
    static NAMES: LazyLock<FrozenMap<String, String>> = LazyLock::new(FrozenMap::new);
    let name = <&str>::deserialize(input)?;
    Ok(NAMES
        .get(name)
        .unwrap_or_else(|| NAMES.insert(name.into(), name.into())))
}
