//! One round of sync: fetch, merge and send, for each calendar that is due. Only one runs at a time in a home.

use std::fs::{File, TryLockError};

use guanjia_engine::Context;
use guanjia_engine::services::subprocess;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::Id;
use guanjia_store::home::create_private;
use serde::Serialize;

use super::accounts::{self, Account};
use super::arrivals::{self, Arrived};
use super::destinations::Destinations;
use super::inbox::Inbox;
use super::link::Hold;
use super::progress::{self, Progress};
use super::sending::{self, Sender};
use super::{holds, marking};
use crate::agenda::calendar::sources::{Calendar, copy};

/// A write that is stale is merged and sent again, but not more often than this in one round.
const MOST_PASSES: usize = 5;
/// The service leaves this long between the rounds that it starts.
const BREATH_SECONDS: i64 = 2;

/// Which calendars a round is for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::agenda) enum Reach {
    /// Those whose time has come, or that have something to send.
    Due,
    /// All whose first sync has been started.
    Started,
    /// All, which starts any first sync.
    All,
}

/// What a round did in one calendar.
#[derive(Default, Serialize)]
pub(in crate::agenda) struct Outcome {
    #[serde(skip)]
    pub(super) calendar: Id<Calendar>,
    #[serde(flatten)]
    pub(super) arrived: Arrived,
    pub(super) sent: usize,
    #[serde(skip)]
    pub(in crate::agenda) error: Option<Error>,
}

/// Has another process run a round, if the service is the caller and there is something to do. The service itself
/// then stays small.
pub(super) fn start_if_due(cx: &Context) -> Result<()> {
    if !progress::has_any_started(cx)? || !cx.service_is_running() {
        return Ok(());
    }
    let mut is_due = marking::is_behind(cx, &Destinations::load(cx)?)?;
    for (calendar, progress) in progress::synced_calendars(cx)? {
        is_due |= is_in_reach(cx, &calendar, &progress, Reach::Due)?;
    }
    let claim = "INSERT INTO sync_feed (id, started_at) VALUES (1, ?1)
        ON CONFLICT DO UPDATE SET started_at = ?1 WHERE abs(?1 - started_at) >= ?2";
    if is_due
        && lock(cx, false)?.is_some()
        && cx
            .store()
            .write_unsynced(|db| Ok(db.execute(claim, (cx.unix_time(), BREATH_SECONDS))?))?
            > 0
    {
        subprocess::detach(cx, &["sync", "--due"]);
    }
    Ok(())
}

fn is_in_reach(cx: &Context, calendar: &Calendar, progress: &Progress, reach: Reach) -> Result<bool> {
    let has_work =
        || Ok::<_, Error>(sending::is_any_ready(cx, calendar.id)? || arrivals::is_any_ready(cx, calendar.id)?);
    Ok(match reach {
        Reach::All => true,
        Reach::Started => progress.has_started,
        Reach::Due => progress.has_started && (progress.is_due(cx) || (progress.failures == 0 && has_work()?)),
    })
}

/// The lock that a round holds. `None` if another process has it and the caller does not wait.
pub(super) fn lock(cx: &Context, waits: bool) -> Result<Option<File>> {
    let path = cx.home().data.join("sync.lock");
    let file = File::open(&path).or_else(|_| create_private(&path));
    let file = file.map_err(|error| Error::io(&path, &error))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::Error(error)) => return Err(Error::io(&path, &error)),
            Err(TryLockError::WouldBlock) if !waits => return Ok(None),
            Err(TryLockError::WouldBlock) => accounts::pause(cx, std::time::Duration::from_millis(50))?,
        }
    }
}

/// Runs a round. One calendar's failure is in its outcome, and does not hold up the others.
pub(in crate::agenda) fn run(cx: &Context, reach: Reach) -> Result<Vec<Outcome>> {
    if reach != Reach::All && !progress::has_any_started(cx)? {
        return Ok(Vec::new());
    }
    let Some(_lock) = lock(cx, reach != Reach::Due)? else {
        return Ok(Vec::new());
    };
    if reach == Reach::All {
        for (calendar, _) in progress::synced_calendars(cx)? {
            Progress::change(cx, calendar.id, |progress| progress.has_started = true)?;
        }
    }
    let destinations = Destinations::load(cx)?;
    marking::mark_changes(cx, &destinations)?;
    let mut visits = Vec::new();
    for (calendar, progress) in progress::synced_calendars(cx)? {
        if is_in_reach(cx, &calendar, &progress, reach)? {
            Progress::change(cx, calendar.id, |progress| progress.begin_try(cx))?;
            visits.push(Visit::begin(cx, calendar));
        }
    }
    for pass in 1..=MOST_PASSES {
        for visit in &mut visits {
            visit.step(|calendar, _, outcome| {
                holds::hold_if_many(cx, calendar.id, Hold::DeleteHere)?;
                arrivals::take_in(cx, calendar.id, &mut outcome.arrived)
            });
        }
        marking::mark_changes(cx, &destinations)?;
        let mut is_settled = true;
        for visit in &mut visits {
            visit.step(|calendar, account, outcome| {
                holds::hold_if_many(cx, calendar.id, Hold::DeleteThere)?;
                let sender = Sender {
                    inbox: Inbox {
                        cx,
                        calendar: calendar.id,
                    },
                    account,
                    destinations: &destinations,
                };
                sender.send_all(reach == Reach::All && pass == 1, &mut outcome.sent)?;
                let has_more = arrivals::is_any_ready(cx, calendar.id)? || sending::is_any_ready(cx, calendar.id)?;
                is_settled &= !has_more;
                if has_more && pass == MOST_PASSES {
                    return Err(Error::new(ErrorKind::Conflict, msg!("sync-unsettled")));
                }
                Ok(())
            });
        }
        if is_settled {
            break;
        }
    }
    visits.into_iter().map(|visit| visit.end(cx)).collect()
}

/// Puts what has changed in `calendar` into its inbox.
pub(super) fn fetch(cx: &Context, calendar: &Calendar, account: &dyn Account) -> Result<()> {
    let inbox = Inbox {
        cx,
        calendar: calendar.id,
    };
    let token = account.fetch(cx, Progress::of(cx, calendar.id)?.token.as_deref(), &inbox)?;
    inbox.finish(token)
}

/// One calendar's part in a round. After its first failure it takes no further step.
struct Visit {
    calendar: Calendar,
    account: Result<Box<dyn Account>>,
    outcome: Outcome,
}

impl Visit {
    fn begin(cx: &Context, calendar: Calendar) -> Self {
        let mut visit = Self {
            account: accounts::open(cx, &calendar),
            outcome: Outcome {
                calendar: calendar.id,
                ..Outcome::default()
            },
            calendar,
        };
        visit.step(|calendar, account, _| fetch(cx, calendar, account));
        visit
    }

    fn step(&mut self, work: impl FnOnce(&Calendar, &dyn Account, &mut Outcome) -> Result<()>) {
        if let Ok(account) = &self.account
            && let Err(error) = work(&self.calendar, &**account, &mut self.outcome)
        {
            self.account = Err(error);
        }
    }

    fn end(mut self, cx: &Context) -> Result<Outcome> {
        self.outcome.error = self.account.err();
        if let Some(error) = self
            .outcome
            .error
            .take_if(|error| matches!(error.kind, ErrorKind::Cancelled | ErrorKind::Damaged))
        {
            return Err(error);
        }
        cx.store().write_unsynced(|db| {
            if self.outcome.error.is_none() {
                copy::forget(db, self.calendar.id)?;
            }
            Progress::change(cx, self.calendar.id, |progress| {
                progress.end_try(cx, self.outcome.error.as_ref())
            })
        })?;
        Ok(self.outcome)
    }
}
