//! Ctrl-C: it cancels the work in hand, and when there is none, or a second time, it ends the program.

use std::sync::{Mutex, Once, PoisonError};

use guanjia_core::Cancel;

use super::Exit;

static IN_HAND: Mutex<Option<Cancel>> = Mutex::new(None);

fn swap(work: Option<Cancel>) -> Option<Cancel> {
    std::mem::replace(&mut IN_HAND.lock().unwrap_or_else(PoisonError::into_inner), work)
}

/// Runs `work` with a token that Ctrl-C cancels.
pub(super) fn cancellable<T>(work: impl FnOnce(&Cancel) -> T) -> T {
    static HANDLER: Once = Once::new();
    // Without a handler Ctrl-C simply ends the program, which the store survives.
    HANDLER.call_once(|| {
        let _ = ctrlc::set_handler(|| {
            swap(None).map_or_else(|| std::process::exit(Exit::Interrupted as i32), |work| work.cancel())
        });
    });
    let cancel = Cancel::new();
    swap(Some(cancel.clone()));
    let result = work(&cancel);
    swap(None);
    result
}
