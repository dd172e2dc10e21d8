//! The changes that make up a renaming.

use std::collections::BTreeMap;

use base::source::Span;

use crate::analysis::Place;

/// The new text of each identifier that changes.
pub type Edits = BTreeMap<Place, (Span, String)>;
