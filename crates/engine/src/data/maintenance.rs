//! Periodic housekeeping: erases forgotten facts once their time for undo has passed, and drops expired data.
//!
//! It runs before each input and in the service, and costs two queries when there is nothing to do.

use guanjia_messages::Result;
use guanjia_store::scratch;
use jiff::SignedDuration;

use super::erasure;
use crate::file_history;
use crate::plugin::Context;
use crate::protocol::Audience;
use crate::services::cache;

/// The cache entry whose age says when the hourly work was last done.
const LAST_RUN_KEY: &str = "maintained";
const INTERVAL: SignedDuration = SignedDuration::from_hours(1);

/// Does whatever housekeeping is due.
pub fn run_due(cx: &Context) -> Result<()> {
    erasure::hide_new(cx)?;
    if cx.store().unwritable_cause().is_some() {
        return Ok(());
    }
    erasure::erase_expired(cx)?;
    if cache::get::<()>(cx, LAST_RUN_KEY).is_some_and(|((), age)| age < INTERVAL) {
        return Ok(());
    }
    cache::put(cx, LAST_RUN_KEY, &());
    scratch::sweep(cx.home());
    crate::services::sent_files::remove_old_sent_files(cx.home());
    // One failure must not hold up the rest.
    let mut outcome = file_history::maintain(cx);
    for housekeeper in cx
        .registry()
        .roles(Audience::Owner)
        .filter_map(|roles| roles.housekeeper)
    {
        outcome = outcome.and(housekeeper.drop_expired(cx));
    }
    outcome
}
