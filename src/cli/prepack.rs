//! The options of `--prepack`. The doc comments here are the text of `--help`.

use clap::Args;
use prepack::Budgets;

#[derive(Args)]
pub struct PrepackArguments {
    /// Run initialisation during the build, and keep only its result
    #[arg(long)]
    prepack: bool,
    /// How many calls and turns of loops one form may take during the build
    #[arg(long, requires = "prepack", value_name = "COUNT", default_value = "2500M", value_parser = |text: &str| quantity(text, 1000))]
    prepack_steps: u64,
    /// How much memory evaluation may use
    #[arg(long, requires = "prepack", value_name = "BYTES", default_value = "1G", value_parser = |text: &str| quantity(text, 1024))]
    prepack_memory: u64,
    /// How much data the results may add to the assembly
    #[arg(long, requires = "prepack", value_name = "BYTES", default_value = "16M", value_parser = |text: &str| quantity(text, 1024))]
    prepack_size: u64,
}

impl PrepackArguments {
    pub fn budgets(&self) -> Option<Budgets> {
        self.prepack.then_some(Budgets {
            steps: self.prepack_steps,
            memory: self.prepack_memory,
            size: self.prepack_size,
        })
    }
}

/// Each suffix is `step` times the one before.
fn quantity(text: &str, step: u64) -> Result<u64, &'static str> {
    const LARGEST: u64 = 1 << 50;
    let mut suffixes = [['k', 'K'], ['m', 'M'], ['g', 'G']].into_iter().zip(1..);
    let scaled = suffixes.find_map(|(suffix, power)| Some((text.strip_suffix(suffix)?, power)));
    let (digits, power) = scaled.unwrap_or((text, 0));
    let number = digits.parse::<u64>().ok();
    number
        .map(|number| number.saturating_mul(step.pow(power)).min(LARGEST))
        .ok_or("expected a whole number, which may end in K, M or G")
}
