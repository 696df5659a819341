//! Requests from the terminal or the system to interrupt, end or suspend the program.

use std::io;
use std::sync::Arc;

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGXFSZ};
use signal_hook::iterator::Signals;

/// A request that arrives from outside the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// Ctrl-C.
    Interrupt,
    /// The terminal has closed, or another process has asked this one to end.
    Terminate,
    /// Ctrl-\.
    Quit,
    /// Ctrl-Z.
    Suspend,
}

const NUMBERS: [(i32, Signal); 5] = [
    (SIGINT, Signal::Interrupt),
    (SIGHUP, Signal::Terminate),
    (SIGTERM, Signal::Terminate),
    (SIGQUIT, Signal::Quit),
    (SIGTSTP, Signal::Suspend),
];

/// Calls `handle` on a new thread for each of the `wanted` signals that arrives, in place of its usual effect.
pub fn listen(wanted: &[Signal], mut handle: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    let numbers = NUMBERS
        .iter()
        .filter(|(_, signal)| wanted.contains(signal))
        .map(|(number, _)| number);
    let mut signals = Signals::new(numbers)?;
    std::thread::spawn(move || {
        for received in signals.forever() {
            if let Some((_, signal)) = NUMBERS.iter().find(|(number, _)| *number == received) {
                handle(*signal);
            }
        }
    });
    Ok(())
}

/// Suspends the program as Ctrl-Z usually does, and returns once the shell has resumed it.
pub fn suspend() -> io::Result<()> {
    let mut resumed = Signals::new([SIGCONT])?;
    rustix::process::kill_current_process_group(rustix::process::Signal::STOP)?;
    // Another thread may take the signal, so this one can still be running when the call above returns.
    resumed.forever().next();
    Ok(())
}

/// Makes a write past the system's limit on file size fail with an error, where it would usually kill the program.
pub fn survive_file_size_limit() {
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}
