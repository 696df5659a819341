//! A job, its table, and how it is shown.

use guanjia_engine::chats::Address;
use guanjia_engine::config::keys;
use guanjia_engine::plugin::lookup::{self, Named};
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::unattended::{self, UnattendedResult};
use guanjia_engine::{Authority, Context, Party, Record, TokenLimit, routing};
use guanjia_messages::{MessageId, Msg, Result, View, msg, text};
use guanjia_store::{Json, rfc3339};
use guanjia_when::show;
use rusqlite::{Connection, Params};
use serde::{Deserialize, Serialize};

use super::timing::Timing;

/// This many failures in a row pause a job.
pub(super) const MAX_FAILURES: u32 = 3;

/// A stored format. The owner has approved all of its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) id: i64,
    pub(super) prompt: String,
    pub(super) timing: Timing,
    /// The chat that it was made in, which gets its results.
    pub(super) chat: Option<Address>,
    pub(super) max_tokens: u64,
    pub(super) is_paused: bool,
    /// When it was last saved or resumed. Earlier times and failures do not count.
    pub(super) since: i64,
}

impl Record for Job {
    const KIND: &'static str = "job";
    const TABLE: &'static str = "jobs";
    const AUTHORITY: Authority = Authority::Automation;
    const PROGRESS: &'static [(&'static str, &'static str)] = &[("job_runs", "job")];

    fn id(&self) -> i64 {
        self.id
    }

    fn load(db: &Connection, id: i64) -> Result<Option<Self>> {
        Ok(Self::select(db, "WHERE id = ?", [id])?.pop())
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        let row = (self.id, Json(self), self.owed(cx)?.next());
        Ok(cx.db().execute("REPLACE INTO jobs VALUES (?, ?, ?)", row).map(drop)?)
    }

    fn delete(db: &Connection, id: i64, _: WritePermit) -> Result<()> {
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

    /// Its times that have no run yet. A run that lies days ahead was made by a clock that has since been put right.
    pub(super) fn owed<'a>(&'a self, cx: &'a Context) -> Result<impl Iterator<Item = i64> + 'a> {
        let sql = "SELECT max(due_at) FROM job_runs WHERE job = ? AND NOT by_hand AND due_at <= ? + 86400";
        let last: Option<i64> = cx
            .db()
            .prepare_cached(sql)?
            .query_row((self.id, cx.unix_time()), |row| row.get(0))?;
        let is_on = !self.is_paused && !self.has_given_up(cx)?;
        Ok(self
            .timing
            .after(cx, last.unwrap_or(i64::MIN).max(self.since))
            .take_while(move |_| is_on))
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
        let times: Vec<_> = self
            .timing
            .after(cx, cx.unix_time())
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
            Some(msg!("job-when", when = self.timing.describe(cx))),
            Some(msg!("job-next", times = times.join(" / "))),
            Some(msg!("job-to", channel = Msg::derived(format!("channel-{channel}")))),
            Some(
                match (
                    routing::phrase_route(cx, &self.prompt)?,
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
#[derive(Serialize)]
pub(super) struct JobJson {
    pub(super) id: i64,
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
        let next = job.owed(cx)?.next().map(|at| cx.zoned(at));
        let when = job.timing.describe(cx);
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
        let will_not_run = self.next.is_some() && !cx.service_is_running();
        View::of(cx.say(msg!(message, job = &self.line)))
            .notes(will_not_run.then(|| cx.say(msg!("job-no-service"))))
            .about([Job::mention(self.id)])
    }
}
