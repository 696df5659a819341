//! The service's worker threads, which stop when dropped, and exponential backoff for work that fails.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use guanjia_engine::chats::SendFailure;
use guanjia_engine::data::maintenance;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::Cancel;

use super::shared::Shared;
use crate::chat::Failure;

const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// The wait after a failure that only a person can fix. Changing a channel's settings restarts it sooner.
const LASTING_WAIT: Duration = Duration::from_secs(900);

/// A thread that is cancelled and joined when this handle is dropped.
pub(super) struct Worker {
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub(super) fn spawn(work: impl FnOnce(&Cancel) + Send + 'static) -> Self {
        let cancel = Cancel::new();
        let token = cancel.clone();
        Self {
            cancel,
            thread: Some(thread::spawn(move || work(&token))),
        }
    }

    /// Runs `work` on a new thread and restarts it with backoff when it fails or panics, unless the failure is a
    /// rejection. Each failure is reported under the name `part`.
    pub(super) fn supervised(
        shared: &Arc<Shared>,
        part: String,
        work: impl Fn(&Arc<Shared>, &Cancel) -> Result<(), Failure> + Send + 'static,
    ) -> Self {
        let shared = shared.clone();
        Self::spawn(move |cancel| {
            let mut failures = 0;
            loop {
                let started = Instant::now();
                let Err(failure) = contained(|| work(&shared, cancel)) else {
                    return;
                };
                if cancel.is_cancelled() {
                    return;
                }
                shared.health(&part, Some(failure.error));
                failures = if started.elapsed() > LONGEST_WAIT {
                    1
                } else {
                    failures + 1
                };
                let wait = match failure.failure_kind {
                    SendFailure::Temporary => failure.wait.unwrap_or_default().max(wait_after(failures)),
                    SendFailure::Permanent => LASTING_WAIT,
                    SendFailure::Rejected => return,
                };
                if !rest(wait, cancel) {
                    return;
                }
            }
        })
    }

    pub(super) fn wake(&self) {
        if let Some(thread) = &self.thread {
            thread.thread().unpark();
        }
    }

    pub(super) fn cancel(&self) {
        self.cancel.cancel();
        self.wake();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

/// Turns a panic, perhaps deep in a library, into a failure.
pub(super) fn contained<E: From<Error>>(work: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new(ErrorKind::Service, msg!("background-crashed")).into()))
}

/// Sleeps for `length`, or until the worker is cancelled. Returns `false` if it was cancelled.
pub(super) fn rest(length: Duration, cancel: &Cancel) -> bool {
    let started = Instant::now();
    while let Some(left) = length.checked_sub(started.elapsed()).filter(|_| !cancel.is_cancelled()) {
        thread::park_timeout(left);
    }
    !cancel.is_cancelled()
}

fn wait_after(failures: u32) -> Duration {
    Duration::from_secs(1 << failures.saturating_sub(1).min(10)).min(LONGEST_WAIT)
}

/// The number of consecutive failures of each failing plugin, and the time of the latest.
#[derive(Default)]
pub(super) struct Backoff(HashMap<&'static str, (u32, Instant)>);

impl Backoff {
    /// Returns `None` while `plugin` is backing off, and otherwise whether this run is a retry after a failure.
    pub(super) fn is_due(&self, plugin: &str) -> Option<bool> {
        self.0.get(plugin).map_or(Some(false), |(failures, at)| {
            (at.elapsed() >= wait_after(*failures)).then_some(true)
        })
    }

    pub(super) fn note(&mut self, plugin: &'static str, has_worked: bool) {
        let failures = self.0.remove(plugin).map_or(0, |(failures, _)| failures);
        if !has_worked {
            self.0.insert(plugin, (failures + 1, Instant::now()));
        }
    }
}

/// Starts the worker for slow work: maintenance, and the plugins' background work such as jobs.
pub(super) fn plugins(shared: &Arc<Shared>) -> Worker {
    const PART: &str = "work";
    const MAINTENANCE: &str = "maintenance";
    Worker::supervised(shared, PART.to_owned(), |shared, cancel| {
        let mut settings = shared.settings();
        let mut backoff = Backoff::default();
        let mut assistant = shared.assistant()?;
        shared.health(PART, None);
        while rest(assistant.clock.until_next_second(), cancel) {
            if !Arc::ptr_eq(&settings, &shared.settings()) {
                settings = shared.settings();
                assistant.renew(settings.0.clone(), settings.1.clone());
            }
            let lang = assistant.owners_lang();
            if let Some(is_retry) = backoff.is_due(MAINTENANCE) {
                let outcome = assistant.in_background(lang, cancel, maintenance::run_due);
                backoff.note(MAINTENANCE, outcome.is_ok());
                if is_retry || outcome.is_err() {
                    shared.health(MAINTENANCE, outcome.err());
                }
            }
            for plugin in assistant.registry.plugins() {
                let Some(worker) = plugin.roles().worker else { continue };
                let Some(is_retry) = backoff.is_due(plugin.name()) else {
                    continue;
                };
                let outcome = assistant.in_background(lang, cancel, |cx| worker.work(cx));
                backoff.note(plugin.name(), outcome.is_ok());
                if is_retry || outcome.is_err() {
                    shared.health(&format!("{}.{PART}", plugin.name()), outcome.err());
                }
            }
        }
        Ok(())
    })
}
