//! How sync stands, for `sync status`, `service status`, `doctor` and the web app, and telling the owner of trouble.

use guanjia_engine::outbox::{self, Notice};
use guanjia_engine::services::secrets;
use guanjia_engine::{Call, Check, Context};
use guanjia_messages::{Msg, Result, View, msg};
use guanjia_store::{Id, rfc3339};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::conflicts::Disagreement;
use super::destinations::Destinations;
use super::holds::Held;
use super::link::Link;
use super::marking;
use super::progress::{self, Progress};
use super::round::{self, Outcome};
use crate::agenda::calendar::sources::Calendar;
use crate::agenda::views::wording;

const MOST_LISTED: u32 = 20;
/// A failure that may pass is told only once it has lasted this many tries, which take about three hours.
const PATIENCE: u32 = 14;

#[derive(Serialize, JsonSchema)]
pub(super) struct Standing {
    pub(super) id: Id<Calendar>,
    name: String,
    started: bool,
    synced_at: Option<String>,
    /// How many changes have not been sent yet.
    waiting: usize,
    /// How many changes wait for the owner's answer.
    pub(super) held: usize,
    failure: Option<String>,
    /// The records that could not be read or sent.
    problems: Vec<String>,
    /// What the round that has just run did.
    #[serde(flatten)]
    #[schemars(skip)]
    pub(super) outcome: Option<Outcome>,
    #[serde(skip)]
    progress: Progress,
    #[serde(skip)]
    question: View,
}

impl Standing {
    fn of(cx: &Context, calendar: Calendar, progress: Progress) -> Result<Self> {
        let clauses =
            "WHERE calendar = ? AND (hold IS NOT NULL OR problem IS NOT NULL) AND problem IS NOT NULL LIMIT ?";
        let troubled = Link::select(cx.db(), clauses, (calendar.id, MOST_LISTED))?;
        let held = Held::of(cx, calendar.id)?;
        cx.read_outside(cx.say(msg!("calendar-as-source", name = &calendar.name)));
        Ok(Self {
            id: calendar.id,
            started: progress.has_started,
            synced_at: progress.synced_at.map(|at| rfc3339(&cx.zoned(at))),
            waiting: Link::ids(cx.db(), "WHERE calendar = ? AND waiting IS NOT NULL", [calendar.id])?.len(),
            held: held.all.len(),
            failure: progress.failure.clone(),
            problems: troubled.into_iter().filter_map(|link| link.problem).collect(),
            outcome: None,
            question: held.view(cx, &calendar.name),
            name: calendar.name,
            progress,
        })
    }

    fn line(&self, cx: &Context) -> Msg {
        let message = match (&self.outcome, self.progress.synced_at) {
            (Some(outcome), _) if outcome.error.is_none() => {
                let arrived = outcome.arrived;
                msg!(
                    "sync-done",
                    arrived = arrived.added + arrived.changed + arrived.removed,
                    sent = outcome.sent
                )
            }
            _ if !self.started => msg!("sync-not-started"),
            (_, Some(at)) => msg!("sync-last", when = wording::short_moment(cx, cx.zoned(at).timestamp())),
            (_, None) => msg!("sync-never"),
        };
        message.with("name", &self.name).with("waiting", self.waiting)
    }

    /// What the owner has to deal with.
    fn troubles(&self, cx: &Context) -> View {
        let how = (self.held > 0).then(|| cx.say(msg!("sync-how-to-answer", id = self.id)));
        View::default()
            .list(self.problems.clone())
            .then(self.question.clone())
            .notes(how)
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SyncReport")]
pub(super) struct Report {
    pub(super) calendars: Vec<Standing>,
    conflicts: Vec<Told>,
    /// The settings that name no synced calendar.
    faults: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Conflict")]
struct Told {
    number: Id<Disagreement>,
    text: String,
}

impl Report {
    /// How things stand, with the latest conflicts.
    pub(super) fn of(cx: &Context) -> Result<Self> {
        // What was changed since the last round is waiting too. A round that is running counts it by itself.
        if progress::has_any_started(cx)?
            && cx.store().unwritable_cause().is_none()
            && let Some(_lock) = round::lock(cx, false)?
        {
            marking::mark_changes(cx, &Destinations::load(cx)?)?;
        }
        Self::with(
            cx,
            Disagreement::select(cx.db(), "ORDER BY id DESC LIMIT ?", [MOST_LISTED])?,
        )
    }

    /// How things stand after a round, with the conflicts that the owner has not heard of.
    pub(super) fn after(cx: &Context, outcomes: Vec<Outcome>) -> Result<Self> {
        let untold = Disagreement::select(cx.db(), "WHERE NOT is_told ORDER BY id DESC LIMIT ?", [MOST_LISTED])?;
        let mut report = Self::with(cx, untold)?;
        for outcome in outcomes {
            if let Some(standing) = report.calendars.iter_mut().find(|own| own.id == outcome.calendar) {
                standing.outcome = Some(outcome);
            }
        }
        Ok(report)
    }

    fn with(cx: &Context, conflicts: Vec<Disagreement>) -> Result<Self> {
        let synced = progress::synced_calendars(cx)?;
        let faults = Destinations::among(cx, synced.iter().map(|(calendar, _)| calendar.clone()).collect()).faults(cx);
        let standings = synced
            .into_iter()
            .map(|(calendar, progress)| Standing::of(cx, calendar, progress));
        let told = |conflict: &Disagreement| Told {
            number: conflict.id,
            text: conflict.words(cx),
        };
        Ok(Self {
            calendars: standings.collect::<Result<_>>()?,
            conflicts: conflicts.iter().rev().map(told).collect(),
            faults: faults.into_iter().map(|fault| cx.say(fault)).collect(),
        })
    }

    pub(super) fn view(&self, cx: &Context) -> View {
        let mut view = View::default();
        for standing in &self.calendars {
            // The failure of a round that has just run is reported as its error.
            let failure = standing.failure.clone().filter(|_| standing.outcome.is_none());
            view = view
                .text(cx.say(standing.line(cx)))
                .notes(failure)
                .then(standing.troubles(cx));
        }
        view.list(self.conflicts.iter().map(|conflict| conflict.text.clone()))
            .notes(self.faults.clone())
    }

    /// Notes that the owner has heard of all this. Unless they `have_seen` it, they are sent what is new to them.
    pub(super) fn tell(&self, cx: &Context, have_seen: bool) -> Result<()> {
        let mut notices = Vec::new();
        let mut digests = Vec::new();
        for standing in &self.calendars {
            let is_lasting = standing.progress.next_at.is_none() || standing.progress.failures >= PATIENCE;
            let troubles = View::default()
                .notes(standing.failure.clone().filter(|_| is_lasting))
                .then(standing.troubles(cx));
            let digest = if troubles.parts().is_empty() {
                String::new()
            } else {
                secrets::name_for(&troubles.plain())
            };
            if digest == standing.progress.told {
                continue;
            }
            if !digest.is_empty() {
                let keep = (
                    cx.say(msg!("sync-button-keep")),
                    Call::new("refuse_held_sync", json!({"id": standing.id})),
                );
                let allow = (
                    cx.say(msg!("sync-button-go-ahead")),
                    Call::new("allow_held_sync", json!({"id": standing.id})),
                );
                notices.push(Notice {
                    view: View::default()
                        .heading(cx.say(msg!("sync-needs-you", name = &standing.name)))
                        .then(troubles),
                    actions: if standing.held > 0 {
                        vec![keep, allow]
                    } else {
                        Vec::new()
                    },
                    ..Notice::default()
                });
            }
            digests.push((standing.id, digest));
        }
        for conflict in &self.conflicts {
            let take = Call::new("take_other_version", json!({"number": conflict.number}));
            notices.push(Notice {
                view: View::of(&conflict.text),
                actions: vec![(cx.say(msg!("sync-button-take")), take)],
                ..Notice::default()
            });
        }
        if digests.is_empty() && notices.is_empty() {
            return Ok(());
        }
        outbox::post(cx, |db| {
            let latest = self.conflicts.last().map(|conflict| conflict.number);
            db.execute("UPDATE sync_conflicts SET is_told = 1 WHERE id <= ?", [latest])?;
            for (calendar, digest) in digests {
                Progress::change(cx, calendar, |progress| progress.told = digest)?;
            }
            Ok(if have_seen { Vec::new() } else { notices })
        })
    }
}

pub(super) fn checks(cx: &Context) -> Result<Vec<Check>> {
    let report = Report::of(cx)?;
    let plainly = |text: &str| msg!("sync-as-is", text = text.replace('\n', " "));
    let mut checks: Vec<Check> = report.faults.iter().map(|fault| Check::Bad(plainly(fault))).collect();
    for standing in &report.calendars {
        let line = cx.say(standing.line(cx));
        let troubles = standing.troubles(cx).plain();
        checks.push(match &standing.failure {
            Some(failure) => Check::Bad(plainly(&format!("{line} {failure}"))),
            None if !standing.started || !troubles.is_empty() => Check::Advice(plainly(&format!("{line} {troubles}"))),
            None => Check::Good(standing.line(cx)),
        });
    }
    Ok(checks)
}
