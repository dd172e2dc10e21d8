//! The code that saves a function's frame as the stack unwinds, and that takes it up again.
//!
//! The second is the function's **resume method**, which the JIT sees only if it is ever needed. A
//! frame's site is one of a run of rows that belongs to the function, and so also says where to go on.
//!
//! Nested code has much the same variables live at each of its calls, so code to save them all at
//! each would be quadratic. Frames that start with the same variables therefore share the code for
//! those, a form of tail merging:
//!
//! ```text
//! at the first call:   make a frame of 6; store f, e;  shared: store d, c, b, a; return
//! at the second call:  make a frame of 5; store g;     jump to shared
//! ```

mod plan;
mod prefixes;
mod restore;
mod save;
mod signals;

pub use plan::{ColdPath, Resumption};
pub use prefixes::Prefixes;
