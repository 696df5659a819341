//! The [`Account`] trait, which is all that sync knows of a server, and what its implementations share.

mod caldav;
pub(in crate::agenda) mod google;

use std::time::{Duration, Instant};

use guanjia_agenda::icalendar::Resource;
use guanjia_agenda::{Field, Item};
use guanjia_engine::Context;
use guanjia_messages::{Error, Msg, Result, msg};
use guanjia_models::Response;
use jiff::tz::TimeZone;

use super::inbox::Inbox;
use super::link::Version;
use crate::agenda::calendar::sources::{Calendar, Source, dav};

/// A busy server is asked this many times in one round.
const TRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// If a server asks for a longer pause, the round ends and a later one tries again.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// One calendar or task list on a server.
///
/// An error of the kind `Config` means that only the owner can help, as with a wrong password. Any other is tried again.
pub(super) trait Account {
    /// Puts into `inbox` what has changed since `token`, or everything if there is none, and returns the next token.
    fn fetch(&self, cx: &Context, token: Option<&str>, inbox: &Inbox) -> Result<String>;

    /// The present version of one record, of which `known` is an earlier one.
    fn get(&self, cx: &Context, href: &str, known: Option<&Version>) -> Result<Option<Version>>;

    /// What the text of a version says. It makes no request.
    fn read(&self, cx: &Context, text: &str) -> Result<Resource, Msg>;

    /// The UID that the calendar's feed gives the record in `version`.
    fn public_uid(&self, _version: &Version, resource: &Resource) -> String {
        resource.record.uid.clone()
    }

    /// Adds `record`, never replacing anything. It keeps whatever else its `former` version had.
    fn create(&self, cx: &Context, record: &Item, former: Option<&Version>) -> Result<Written>;

    /// Writes these `fields` of `record`, if the account still has the version `there`.
    fn update(&self, cx: &Context, there: &Version, record: &Item, fields: &[Field]) -> Result<Written>;

    /// Deletes a record, if the account still has the version `there`.
    fn delete(&self, cx: &Context, there: &Version) -> Result<Written>;
}

/// How an account answered a write.
pub(super) enum Written {
    Stored(Version),
    Deleted,
    /// The record at this `href` is not as we thought. It has to be fetched and merged first.
    Stale(String),
    /// Sending the same again would not help.
    Refused(Msg),
}

pub(super) fn open(cx: &Context, calendar: &Calendar) -> Result<Box<dyn Account>> {
    Ok(match &calendar.source {
        Source::Dav { .. } => Box::new(caldav::Collection(dav::Account::of(cx, &calendar.source)?)),
        Source::GoogleCalendar { id, secret } => Box::new(google::events::Events::new(cx, id, secret)?),
        Source::GoogleTasks { id, secret } => Box::new(google::tasks::Tasks::new(cx, id, secret)?),
        Source::File(_) | Source::Feed { .. } => {
            return Err(Error::invalid(msg!("sync-impossible", name = &calendar.name)));
        }
    })
}

/// `record` without what `calendar` cannot hold, so that a change to that is not a change to send.
pub(super) fn as_held(calendar: &Calendar, record: Item, owners: &TimeZone) -> Item {
    match calendar.source {
        Source::GoogleTasks { .. } => google::tasks::as_held(record, owners),
        _ => record,
    }
}

/// Calls `send` until it gets a response for which `is_busy` is false, or has tried [`TRIES`] times.
fn patiently(
    cx: &Context,
    is_busy: impl Fn(&Response) -> bool,
    mut send: impl FnMut() -> Result<Response>,
) -> Result<Response> {
    let mut tries = 1;
    loop {
        let response = send()?;
        let asked = response
            .header("retry-after")
            .and_then(|seconds| seconds.parse().ok())
            .map(Duration::from_secs);
        let wait = asked.unwrap_or_else(|| (FIRST_PAUSE * (1 << (tries - 1))).mul_f32(1.0 + fastrand::f32() / 2.0));
        if !is_busy(&response) || tries == TRIES || wait > LONGEST_PAUSE {
            return Ok(response);
        }
        pause(cx, wait)?;
        tries += 1;
    }
}

/// Sleeps for `length`, unless the owner interrupts.
pub(super) fn pause(cx: &Context, length: Duration) -> Result<()> {
    let started = Instant::now();
    while let Some(left) = length.checked_sub(started.elapsed()) {
        if cx.is_cancelled() {
            return Err(Error::cancelled());
        }
        std::thread::sleep(left.min(Duration::from_millis(50)));
    }
    Ok(())
}
