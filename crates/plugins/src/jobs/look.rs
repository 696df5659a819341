//! Listing jobs and their runs, and running one by hand.

use guanjia_engine::{Context, Offer, Prepared, Record, ResultSchema, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg};
use guanjia_store::{Id, UnixTime, rfc3339};
use guanjia_when::show;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::job::{Job, JobJson};

const RUNS_SHOWN: u32 = 30;

pub(super) struct List;

/// List the jobs.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ListArgs {}

impl Tool for List {
    const NAME: &'static str = "list_jobs";
    const OFFER: Offer = Offer::OnRequest;
    const RESULT: ResultSchema = ResultSchema::of::<Self::Output>();
    type Args = ListArgs;
    type Plan = ();
    type Output = Vec<JobJson>;

    fn prepare(&self, _: &Context, _: ListArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<JobJson>> {
        Job::all(run)?.iter().map(|job| JobJson::of(run, job)).collect()
    }

    fn view(&self, cx: &Context, jobs: &Vec<JobJson>) -> View {
        let view = View::default()
            .heading(cx.say(msg!("jobs-heading")))
            .list(jobs.iter().map(|job| job.line.clone()));
        view.notes(jobs.is_empty().then(|| cx.say(msg!("nothing-here"))))
            .about(jobs.iter().map(|job| Job::mention(job.id)))
    }
}

pub(super) struct History;

/// List the latest runs of jobs, and what came of each.
#[derive(Deserialize, JsonSchema)]
pub(super) struct HistoryArgs {
    /// Only this job: its id, or words from its prompt
    id: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Past {
    job: Id<Job>,
    at: String,
    by_hand: bool,
    outcome: String,
    tokens: i64,
    why: Option<String>,
    #[serde(skip)]
    second: UnixTime,
}

impl Tool for History {
    const NAME: &'static str = "job_history";
    const OFFER: Offer = Offer::OnRequest;
    type Args = HistoryArgs;
    type Plan = Option<Id<Job>>;
    type Output = Vec<Past>;

    fn prepare(&self, cx: &Context, args: HistoryArgs) -> Result<Prepared<Option<Id<Job>>>> {
        args.id
            .map(|id| Job::find(cx, &id).map(|job| job.id))
            .transpose()
            .map(Prepared::read)
    }

    fn run(&self, run: &mut Run, job: Option<Id<Job>>) -> Result<Vec<Past>> {
        let sql = "SELECT job, due_at, by_hand, outcome, tokens, why FROM job_runs WHERE job = coalesce(?, job)
            ORDER BY due_at DESC, id DESC LIMIT ?";
        let mut query = run.db().prepare(sql)?;
        let runs = query.query_map((job, RUNS_SHOWN), |row| {
            let (job, second, by_hand, outcome, tokens, why) = row.try_into()?;
            Ok(Past {
                job,
                at: rfc3339(&run.zoned(second)),
                by_hand,
                outcome,
                tokens,
                why,
                second,
            })
        })?;
        let runs: Vec<Past> = runs.collect::<Result<_, _>>()?;
        // A failure can quote a server.
        for past in runs.iter().filter(|past| past.why.is_some()) {
            run.read_outside(source(run, past.job));
        }
        Ok(runs)
    }

    fn view(&self, cx: &Context, runs: &Vec<Past>) -> View {
        let row = |past: &Past| {
            let outcome = cx.say(Msg::derived(format!("run-{}", past.outcome)));
            let how = if past.by_hand {
                cx.say(msg!("run-by-hand"))
            } else {
                String::new()
            };
            vec![
                format!("#{}", past.job),
                show::moment(&cx.zoned(past.second), cx.lang()),
                outcome,
                how,
                past.why.clone().unwrap_or_default(),
            ]
        };
        let view = View::default()
            .heading(cx.say(msg!("runs-heading")))
            .table(runs.iter().map(row));
        view.notes(runs.is_empty().then(|| cx.say(msg!("nothing-here"))))
    }
}

fn source(cx: &Context, job: Id<Job>) -> String {
    cx.say(msg!("job-as-source", id = job))
}

pub(super) struct RunNow;

/// Run a job now, with no more rights than it has on its schedule, and show the result here.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RunArgs {
    id: String,
}

#[derive(Serialize)]
pub(super) struct Ran {
    text: String,
    #[serde(skip)]
    view: View,
}

impl Tool for RunNow {
    const NAME: &'static str = "run_job";
    const OFFER: Offer = Offer::Never;
    type Args = RunArgs;
    type Plan = Job;
    type Output = Ran;

    fn prepare(&self, cx: &Context, args: RunArgs) -> Result<Prepared<Job>> {
        Job::find(cx, &args.id).map(Prepared::read)
    }

    fn run(&self, run: &mut Run, job: Job) -> Result<Ran> {
        let unattended_result = job.carry_out(run)?;
        run.read_outside(source(run, job.id));
        let outcome = if unattended_result.failure.is_some() {
            "failed"
        } else {
            "done"
        };
        let sql = "INSERT INTO job_runs (job, due_at, by_hand, outcome, tokens, why) VALUES (?, ?, 1, ?, ?, ?)";
        run.store().write(|db| {
            Ok(db.execute(
                sql,
                (
                    job.id,
                    run.unix_time(),
                    outcome,
                    unattended_result.tokens as i64,
                    &unattended_result.failure,
                ),
            )?)
        })?;
        if let Some(why) = unattended_result.failure {
            return Err(Error::new(
                ErrorKind::Service,
                msg!("job-failed", id = job.id, prompt = job.prompt, why = why),
            ));
        }
        let view = if unattended_result.prose.is_empty() {
            unattended_result.view
        } else {
            unattended_result.view.text(unattended_result.prose)
        };
        Ok(Ran {
            text: view.plain(),
            view,
        })
    }

    fn view(&self, _: &Context, ran: &Ran) -> View {
        ran.view.clone()
    }
}
