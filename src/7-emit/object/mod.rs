//! What emitting makes of one compilation unit: plain data, which can be cached and then joined
//! with that of other units. It plays the part of a C compiler's object file.

mod body;
mod metadata;
mod sites;
mod surface;

pub use body::{Body, CallRange, MethodSymbols, PointRun, Relocation, Scope};
pub use metadata::{
    Accessor, Class, FieldDefinition, FieldId, FieldOrigin, FrameworkMethod, Metadata, Method,
    MethodDefinition, MethodId, MethodKind, MethodOrigin, ParameterDefinition, Role, Visibility,
};
pub use sites::{SiteEntry, SiteRow, SiteTable};
pub use surface::surface;

use ir::{Constant, LiteralId};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Object {
    pub metadata: Metadata,
    pub bodies: Vec<Body>,
    pub sites: SiteTable,
    /// What the code loads from the assembly's table of constants.
    pub constants: Vec<Literal>,
}

#[derive(Serialize, Deserialize)]
pub struct Literal {
    pub value: Constant,
    /// Literals of several units that have the same identity are one object at run time.
    pub identity: Option<LiteralId>,
}
