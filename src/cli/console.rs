//! Shows a build: listings on standard output, and all else on standard error.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fmt};

use base::diagnostic::{Diagnostic, Format, Severity};
use ir::LibraryName;
use make::{Options, Outcome, Reporter};

use super::arguments::MessageFormat;
use super::for_csharp;

/// More than this come from a file that isn't Scheme at all.
const MAX_DIAGNOSTICS_SHOWN: usize = 1000;

pub struct Console {
    pub format: Format,
    pub shows_progress: bool,
    pub shows_timings: bool,
    pub shows_notes: bool,
}

impl Console {
    pub fn build(&self, options: &Options) -> Outcome {
        let start = Instant::now();
        let mut outcome = make::build(options, self);
        if let Some(assembly) = &outcome.assembly
            && let Err(errors) = for_csharp::document(options, assembly, &mut outcome.outputs)
        {
            outcome.diagnostics.extend(errors);
            outcome.assembly = None;
        }
        self.pass_finished("total", start.elapsed());

        let is_note = |diagnostic: &mut Diagnostic| diagnostic.code.severity() == Severity::Note;
        let notes: Vec<_> = outcome.diagnostics.extract_if(.., is_note).collect();
        show(&mut outcome.diagnostics, self.format);
        for note in notes.iter().filter(|_| self.shows_notes) {
            say(&note.render(self.format));
        }
        outcome
    }
}

/// If there are too many to show, this moves the errors to the front.
pub fn show(diagnostics: &mut [Diagnostic], format: Format) {
    let hidden = diagnostics.len().saturating_sub(MAX_DIAGNOSTICS_SHOWN);
    if hidden > 0 {
        diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
    }
    for diagnostic in diagnostics.iter().take(MAX_DIAGNOSTICS_SHOWN) {
        say(&diagnostic.render(format));
    }
    if hidden > 0 {
        say(&format!("{hidden} more diagnostics are not shown\n"));
    }
}

impl Reporter for Console {
    fn compiling(&self, library: &LibraryName, number: usize, total: usize) {
        if self.shows_progress {
            say(&format!("[{number}/{total}] Compiling {library}\n"));
        }
    }

    fn listing(&self, text: &dyn fmt::Display) {
        // A reader that has had enough, such as `head`, is no reason to stop building.
        let _ = write!(BufWriter::new(io::stdout()), "{text}");
    }

    fn pass_finished(&self, pass: &'static str, time: Duration) {
        if self.shows_timings {
            say(&format!(
                "{:10.1} ms  {pass}\n",
                time.as_secs_f64() * 1000.0
            ));
        }
    }
}

/// Unlike `eprint!`, this writes the text in one piece and doesn't panic on a closed pipe.
pub fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn fail(message: &str) -> ExitCode {
    say(&format!("error: {message}\n"));
    ExitCode::FAILURE
}

impl From<MessageFormat> for Format {
    fn from(format: MessageFormat) -> Format {
        match format {
            MessageFormat::Human => Format::Human {
                colour: io::stderr().is_terminal()
                    && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            },
            MessageFormat::Msbuild => Format::MsBuild,
            MessageFormat::Json => Format::Json,
        }
    }
}
