//! What the driver gives to prepacking: its limits, and a way to run a process.

pub struct Request {
    pub budgets: Budgets,
    /// Whether no other assembly in the process will use the standard libraries.
    pub is_alone: bool,
    pub run: Runner,
}

/// What evaluation may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budgets {
    /// Calls and turns of loops, for each form.
    pub steps: u64,
    /// The bytes of heap that evaluation may use.
    pub memory: u64,
    /// The bytes of data that the assembly may gain.
    pub size: u64,
}

/// Runs a program's assembly, with this plan and about this many bytes of heap.
pub type Runner = fn(&[u8], &[u8], u64) -> Result<Transcript, String>;

pub struct Transcript {
    pub exit_code: Option<i32>,
    pub output: String,
    pub errors: String,
}
