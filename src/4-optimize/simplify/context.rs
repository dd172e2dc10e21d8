//! What the surrounding code does with an expression's value.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Value,
    /// Only whether the value is `#f` matters.
    Test,
    /// The value is taken apart and then dropped.
    Parts,
}
