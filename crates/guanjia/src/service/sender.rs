//! The thread that sends one channel's outgoing messages in order. Progress is recorded as the chunks go out, so a
//! retry or a restart sends only the rest.

use std::sync::Arc;
use std::time::Duration;

use guanjia_engine::chats::{QueuedMessage, outgoing};
use guanjia_engine::config::keys;
use guanjia_layout::chat::chunks;
use guanjia_models::Cancel;

use super::shared::{ServiceEvent, Shared};
use super::worker::{Worker, rest};
use crate::chat::{Channel, Failure};

/// The longest rate limit that is waited out, at most `MAX_WAITS` times in a row. Beyond that the send has failed.
const MAX_WAIT: Duration = Duration::from_secs(60);
const MAX_WAITS: u32 = 5;

/// Starts a worker that passes each waiting message of the channel `name` to `send`. When there is none, it sleeps
/// until woken.
pub(super) fn spawn(
    shared: &Arc<Shared>,
    name: &'static str,
    send: impl Fn(&Shared, &mut QueuedMessage, &Cancel) -> Result<(), Failure> + Send + 'static,
) -> Worker {
    let part = format!("{name}.send");
    Worker::supervised(shared, part.clone(), move |shared, cancel| {
        while !cancel.is_cancelled() {
            let next = outgoing::next_waiting(&shared.link.store(), name)?;
            let Some(mut queued) = next else {
                std::thread::park();
                continue;
            };
            let outcome = send(shared, &mut queued, cancel);
            let patience = shared.settings().0.get(keys::NOTIFY_RETRY_SECONDS) as i64;
            match &outcome {
                Ok(()) => outgoing::delivered(&shared.link.store(), &queued)?,
                Err(_) if cancel.is_cancelled() => break,
                Err(failure) => {
                    outgoing::record_failure(&shared.link.store(), &queued, failure.failure_kind, patience)?
                }
            }
            shared.health(&part, outcome.err().map(|failure| failure.error));
        }
        Ok(())
    })
}

pub(super) fn for_channel(shared: &Arc<Shared>, name: &'static str, channel: Arc<dyn Channel>) -> Worker {
    spawn(shared, name, move |shared, queued, cancel| {
        let all = chunks(&queued.outgoing_message, |text| channel.fits(text));
        let mut waits = 0;
        while let Some(left) = all.get(queued.sent as usize..).filter(|left| !left.is_empty()) {
            let batch = &left[..left.len().min(channel.chunks_per_request())];
            let buttons = if batch.len() == left.len() {
                queued.outgoing_message.buttons.as_slice()
            } else {
                &[]
            };
            outgoing::sending(&shared.link.store(), queued, batch.len() == left.len())?;
            match channel.send(queued, batch, buttons, cancel) {
                Ok(()) => (queued.sent, waits) = (queued.sent + batch.len() as u32, 0),
                Err(Failure { wait: Some(wait), .. })
                    if wait <= MAX_WAIT && waits < MAX_WAITS && rest(wait, cancel) =>
                {
                    waits += 1
                }
                Err(failure) => return Err(failure),
            }
        }
        if let Some(warning) = channel.take_warning() {
            shared.signal(ServiceEvent::Tell(warning));
        }
        Ok(())
    })
}
