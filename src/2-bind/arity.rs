//! How many arguments a procedure takes. Externs store this.

use serde::{Deserialize, Serialize};

/// For each clause of a procedure, the least number of arguments and the most if there is one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arity(pub Vec<(usize, Option<usize>)>);
