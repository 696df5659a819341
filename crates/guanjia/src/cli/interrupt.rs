//! Signals. Ctrl-C cancels the work in hand; when there is none, or a second time, it ends the program.
//! A hang-up or a request to terminate also lets that work wind up and be journalled, and then ends the program.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};

use guanjia_core::Cancel;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use super::Exit;

static IN_HAND: Mutex<Option<Cancel>> = Mutex::new(None);

static LEAVING: AtomicBool = AtomicBool::new(false);

fn leave() -> ! {
    std::process::exit(Exit::Interrupted as i32)
}

fn swap(work: Option<Cancel>) -> Option<Cancel> {
    std::mem::replace(&mut IN_HAND.lock().unwrap_or_else(PoisonError::into_inner), work)
}

/// Turns a limit on file size from a fatal signal into an error that can be explained.
pub(super) fn survive_file_limit() {
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

/// Runs `work` with a token that Ctrl-C cancels.
pub(super) fn cancellable<T>(work: impl FnOnce(&Cancel) -> T) -> T {
    static LISTENER: Once = Once::new();
    LISTENER.call_once(listen);
    let cancel = Cancel::new();
    swap(Some(cancel.clone()));
    let result = work(&cancel);
    swap(None);
    if LEAVING.load(Ordering::SeqCst) {
        leave();
    }
    result
}

/// If this fails, Ctrl-C simply ends the program, which the store survives.
fn listen() {
    let Ok(mut signals) = Signals::new([SIGINT, SIGHUP, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            LEAVING.fetch_or(signal != SIGINT, Ordering::SeqCst);
            swap(None).map_or_else(|| leave(), |work| work.cancel());
        }
    });
}
