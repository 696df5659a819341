//! Signal handling for the command line. Ctrl-C cancels the running work; if there is none, or on a second press, it
//! ends the program. A hang-up or termination signal also cancels the work, lets it finish and be journalled, and then
//! ends the program.
//!
//! Listening takes a thread, which would add a twentieth to a quick command's time. So it begins only when the work
//! first checks whether it is cancelled. Until then a signal simply ends the program, which does the store no harm.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once, PoisonError};

use guanjia_models::Cancel;
use guanjia_platform::signals::{self, Signal};

use crate::exit::Exit;

static IN_HAND: Mutex<Option<Cancel>> = Mutex::new(None);

static LEAVING: AtomicBool = AtomicBool::new(false);

fn leave() -> ! {
    std::process::exit(Exit::Interrupted as i32)
}

fn swap(work: Option<Cancel>) -> Option<Cancel> {
    std::mem::replace(&mut IN_HAND.lock().unwrap_or_else(PoisonError::into_inner), work)
}

/// Runs `work` with a token that Ctrl-C cancels.
pub(super) fn cancellable<T>(work: impl FnOnce(&Cancel) -> T) -> T {
    let cancel = Cancel::watched_on_demand(listen);
    swap(Some(cancel.clone()));
    let result = work(&cancel);
    swap(None);
    if LEAVING.load(Ordering::SeqCst) {
        leave();
    }
    result
}

/// Installs the signal handler, unless that has been done. If it fails, the signals keep their usual effect.
pub(super) fn listen() {
    static LISTENER: Once = Once::new();
    LISTENER.call_once(|| drop(signals::listen(&[Signal::Interrupt, Signal::Terminate], handle)));
}

fn handle(signal: Signal) {
    if signal == Signal::Terminate {
        LEAVING.store(true, Ordering::SeqCst);
    }
    match swap(None) {
        Some(work) => work.cancel(),
        None => leave(),
    }
}
