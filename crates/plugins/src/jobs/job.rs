//! A job, its table, and how it is shown.

use guanjia_agenda::Schedule;
use guanjia_agenda::rings::{Due, Present, RingLog, Source, Timetable};
use guanjia_engine::chats::Address;
use guanjia_engine::config::keys;
use guanjia_engine::plugin::lookup::{self, Named};
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::services::autostart::{self, ServiceState};
use guanjia_engine::unattended::{self, UnattendedResult};
use guanjia_engine::{Authority, Context, Party, Record, TokenLimit, routing};
use guanjia_messages::{MessageId, Msg, Result, View, msg, text};
use guanjia_store::{Id, Json, UnixTime, rfc3339};
use guanjia_when::show;
use jiff::SignedDuration;
use rusqlite::{Connection, Params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::timing;

/// This many failures in a row pause a job.
pub(super) const MAX_FAILURES: u32 = 3;

/// A stored format. The owner has approved all of its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) id: Id<Self>,
    pub(super) prompt: String,
    #[serde(deserialize_with = "timing::deserialize")]
    pub(super) timing: Schedule,
    /// The chat that it was made in, which gets its results.
    pub(super) chat: Option<Address>,
    pub(super) max_tokens: u64,
    pub(super) is_paused: bool,
    /// When it was last saved or resumed. Earlier times and failures do not count.
    pub(super) since: UnixTime,
}

impl Record for Job {
    const KIND: &'static str = "job";
    const TABLE: &'static str = "jobs";
    const AUTHORITY: Authority = Authority::Automation;
    const PROGRESS: &'static [(&'static str, &'static str)] = &[("job_runs", "job"), ("rings", "job")];

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        Ok(Self::select(db, "WHERE id = ?", [id])?.pop())
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        let row = (self.id, Json(self), self.next_at(cx)?);
        Ok(cx.db().execute("REPLACE INTO jobs VALUES (?, ?, ?)", row).map(drop)?)
    }

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        Ok(db.execute("DELETE FROM jobs WHERE id = ?", [id]).map(drop)?)
    }

    fn description(&self) -> String {
        self.prompt.clone()
    }

    fn identity(&self) -> String {
        format!("{:?} {}", self.timing, self.prompt)
    }
}

impl Named for Job {
    fn name(&self) -> &str {
        &self.prompt
    }

    fn is_outside_text(&self) -> bool {
        false
    }
}

impl Job {
    pub(super) fn select(db: &Connection, clauses: &'static str, values: impl Params) -> Result<Vec<Self>> {
        let mut query = db.prepare_cached(&format!("SELECT body FROM jobs {clauses}"))?;
        Ok(query
            .query_map(values, |row| row.get(0).map(|Json(job)| job))?
            .collect::<Result<_, _>>()?)
    }

    pub(super) fn all(cx: &Context) -> Result<Vec<Self>> {
        Self::select(cx.db(), "ORDER BY id", [])
    }

    pub(super) fn find(cx: &Context, name: &str) -> Result<Self> {
        lookup::find(cx, name, || Self::all(cx))
    }

    /// Whether its last runs all failed. That is worked out rather than written in it, so it never hinders an undo.
    pub(super) fn has_given_up(&self, cx: &Context) -> Result<bool> {
        let sql = "SELECT count(*) FILTER (WHERE outcome = 'failed') = ?3 FROM (SELECT outcome FROM job_runs
            WHERE job = ?1 AND due_at > ?2 AND NOT by_hand AND outcome IN ('done', 'failed') ORDER BY due_at DESC LIMIT ?3)";
        Ok(cx
            .db()
            .prepare_cached(sql)?
            .query_row((self.id, self.since, MAX_FAILURES), |row| row.get(0))?)
    }

    /// The first of its times that has no run yet, which may be overdue.
    pub(super) fn next_at(&self, cx: &Context) -> Result<Option<UnixTime>> {
        let next = self.owed(cx, |timetable, log, present| timetable.next(log, present))?;
        Ok(next.map(|ring| ring.at.into()))
    }

    /// Its times up to now that have no run yet.
    pub(super) fn due(&self, cx: &Context) -> Result<Due> {
        self.owed(cx, |timetable, log, present| timetable.due(log, present))
    }

    /// Asks `question` of its timetable. A job that is paused or has given up owes nothing.
    fn owed<T: Default>(&self, cx: &Context, question: impl Fn(&Timetable, &RingLog, &Present) -> T) -> Result<T> {
        if self.is_paused || self.has_given_up(cx)? {
            return Ok(T::default());
        }
        let timetable = Timetable {
            schedule: &self.timing,
            rings_when_due: true,
            alerts: &[],
            not_before: (self.since + SignedDuration::from_secs(1)).timestamp(),
        };
        let present = Present::at(cx.now());
        Ok(question(
            &timetable,
            &RingLog::load(cx.db(), Source::Job(self.id.number()), present.now)?,
            &present,
        ))
    }

    /// Runs it once. It may load only the addresses that are written in it.
    pub(super) fn carry_out(&self, cx: &Context) -> Result<UnattendedResult> {
        let limit = TokenLimit {
            tokens: self.max_tokens,
            setting: "jobs.max_tokens",
        };
        unattended::run(
            cx,
            &self.prompt,
            Party::Job(text::addresses_in(&self.prompt)),
            Some(limit),
        )
    }

    /// All that the owner is agreeing to.
    pub(super) fn in_full(&self, cx: &Context) -> Result<View> {
        let times: Vec<_> = timing::coming(cx, &self.timing)
            .take(3)
            .map(|at| show::moment(&cx.zoned(at), cx.lang()))
            .collect();
        let channel = self
            .chat
            .as_ref()
            .map_or(cx.config().get(keys::NOTIFY_CHANNEL).unwrap_or_default(), |chat| {
                &chat.channel
            });
        let addresses = text::addresses_in(&self.prompt);
        let lines = [
            Some(msg!("job-when", when = timing::describe(cx, &self.timing))),
            Some(msg!("job-next", times = times.join(" / "))),
            Some(msg!("job-to", channel = Msg::derived(format!("channel-{channel}")))),
            Some(
                match (
                    routing::local_route(cx, &self.prompt)?,
                    cx.config().get(keys::MODEL_NAME),
                ) {
                    (Some(_), _) => msg!("job-by-phrase"),
                    (None, Some(_)) => msg!("job-by-model", limit = self.max_tokens),
                    (None, None) => msg!("job-lacks-model"),
                },
            ),
            (!addresses.is_empty()).then(|| msg!("job-addresses", addresses = addresses.join(" "))),
        ];
        Ok(View::of(cx.say(msg!("job-will-save", prompt = &self.prompt)))
            .list(lines.into_iter().flatten().map(|line| cx.say(line))))
    }
}

/// A job as people, models and scripts see it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Job")]
pub(super) struct JobJson {
    pub(super) id: Id<Job>,
    prompt: String,
    when: String,
    next: Option<String>,
    /// `active`, `paused`, `failing` or `ended`.
    state: &'static str,
    max_tokens: u64,
    #[serde(skip)]
    pub(super) line: String,
}

impl JobJson {
    pub(super) fn of(cx: &Context, job: &Job) -> Result<Self> {
        let next = job.next_at(cx)?.map(|at| cx.zoned(at));
        let when = timing::describe(cx, &job.timing);
        let state = match &next {
            Some(_) => "active",
            None if job.is_paused => "paused",
            None if job.has_given_up(cx)? => "failing",
            None => "ended",
        };
        let standing = cx.say(next.iter().fold(Msg::derived(format!("job-{state}")), |standing, at| {
            standing.with("at", at)
        }));
        let id = job.id;
        let prompt = job.prompt.clone();
        let next = next.as_ref().map(rfc3339);
        let line = format!("#{id} {} · {when} · {standing}", text::shorten(&prompt, 80));
        Ok(Self {
            id,
            prompt,
            when,
            next,
            state,
            max_tokens: job.max_tokens,
            line,
        })
    }

    pub(super) fn receipt(&self, cx: &Context, message: MessageId) -> View {
        let remark = match autostart::state(cx) {
            _ if self.next.is_none() => None,
            ServiceState::Off => Some(msg!("job-no-service")),
            ServiceState::WillStart {
                is_first_time: true, ..
            } => Some(msg!("ring-service-started")),
            _ => None,
        };
        View::of(cx.say(msg!(message, job = &self.line)))
            .notes(remark.map(|remark| cx.say(remark)))
            .about([Job::mention(self.id)])
    }
}
