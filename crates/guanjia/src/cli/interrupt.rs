//! Signals. Ctrl-C cancels the work in hand; when there is none, or a second time, it ends the program.
//! A hang-up or a request to terminate also lets that work wind up and be journalled, and then ends the program.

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
    let _ = signals::listen(&[Signal::Interrupt, Signal::Terminate], |signal| {
        if signal == Signal::Terminate {
            LEAVING.store(true, Ordering::SeqCst);
        }
        match swap(None) {
            Some(work) => work.cancel(),
            None => leave(),
        }
    });
}
