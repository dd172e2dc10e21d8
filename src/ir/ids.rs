//! The indexes of a module's tables.

use index_vec::define_index_type;

define_index_type! { pub struct GlobalId = u32; }
define_index_type! { pub struct VariableId = u32; }
define_index_type! { pub struct RecordId = u32; }
define_index_type! { pub struct SiteId = u32; }
