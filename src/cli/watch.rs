//! `--watch`: builds again whenever an input changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use make::Options;

use super::console::{Console, fail, say};
use super::launch::Launch;

/// Polling takes one `stat` a file. Unlike notifications, it works on every file system, for
/// files in folders that don't exist yet, and however an editor saves.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// What a shell reports for a process that SIGTERM ended.
const TERMINATED: i32 = 143;

pub fn forever(console: &Console, options: &Options, launch: Option<&Launch>) -> ! {
    // SIGTERM comes to this process alone, and mustn't leave the program running.
    let must_end = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    if launch.is_some() {
        let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, must_end.clone());
    }
    loop {
        let mut outcome = console.build(options);
        let verdict = if outcome.succeeded() {
            "Finished"
        } else {
            "Failed"
        };
        say(&format!("{verdict}; watching for changes\n"));
        let program = launch.zip(outcome.assembly).and_then(|(launch, assembly)| {
            launch
                .spawn(&assembly)
                .inspect_err(|message| _ = fail(message))
                .ok()
        });

        while outcome.inputs.still_hold() && !must_end.load(Ordering::Relaxed) {
            thread::sleep(POLL_INTERVAL);
        }
        // Let the editor finish saving.
        thread::sleep(POLL_INTERVAL);
        if let Some(mut program) = program {
            #[cfg(unix)]
            ask_to_end(&mut program);
            let _ = program.kill();
            let _ = program.wait();
        }
        if must_end.load(Ordering::Relaxed) {
            std::process::exit(TERMINATED);
        }
    }
}

/// Gives the program five seconds in which to write what its ports hold.
#[cfg(unix)]
fn ask_to_end(program: &mut std::process::Child) {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;
    let _ = kill(Pid::from_raw(program.id().cast_signed()), Signal::SIGTERM);
    let deadline = std::time::Instant::now() + Duration::from_secs(5);
    while matches!(program.try_wait(), Ok(None)) && deadline.elapsed().is_zero() {
        thread::sleep(POLL_INTERVAL / 10);
    }
}
