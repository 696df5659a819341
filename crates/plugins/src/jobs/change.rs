//! Adding, editing, pausing, resuming and deleting a job.

use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool, routing};
use guanjia_messages::{Error, Result, View, checked_text, msg, msg_id};
use guanjia_store::Id;
use schemars::JsonSchema;
use serde::Deserialize;

use super::job::{Job, JobJson};
use super::settings;
use super::timing;

const MAX_PROMPT_CHARS: usize = 4000;
const MAX_JOBS: usize = 1000;
const TOKEN_LIMITS: std::ops::RangeInclusive<u64> = 1000..=100_000_000;

/// Puts `job` to the owner in full. What it sends and spends cannot be undone, so only their `--yes` skips that.
fn proposed<P>(cx: &Context, job: &Job, notes: Vec<String>, yes: bool, plan: P) -> Result<Prepared<P>> {
    if routing::local_route(cx, &job.prompt)?.is_some_and(|route| !route.read_only) {
        return Err(Error::invalid(msg!("job-writes")));
    } else if !TOKEN_LIMITS.contains(&job.max_tokens) {
        return Err(Error::invalid(msg!(
            "job-bad-limit",
            least = *TOKEN_LIMITS.start(),
            most = *TOKEN_LIMITS.end()
        )));
    }
    Ok(Prepared::showing(
        Effect::Confirm { undoable: yes },
        plan,
        job.in_full(cx)?.notes(notes),
    ))
}

fn checked(prompt: &str) -> Result<String> {
    checked_text(msg!("field-prompt"), prompt, MAX_PROMPT_CHARS)
}

pub(super) struct Add;

/// Have something looked up or summarised on a schedule and sent to the owner. It can only search and read. To show fixed words, use add_reminder.
#[derive(Deserialize, JsonSchema)]
pub(super) struct AddArgs {
    /// What to do each time, complete in itself, in the owner's words; leave the schedule out
    prompt: String,
    /// The owner's words (每週一早上九點), or a cron line
    when: String,
    /// Only if the owner gives a limit
    max_tokens: Option<u64>,
    /// The owner's `--yes`. It changes nothing for a model, which always asks.
    #[serde(default)]
    yes: bool,
}

impl Tool for Add {
    const NAME: &'static str = "add_job";
    const OFFER: Offer = Offer::OnRequest;
    type Args = AddArgs;
    type Plan = Job;
    type Output = JobJson;

    fn prepare(&self, cx: &Context, args: AddArgs) -> Result<Prepared<Job>> {
        if Job::all(cx)?.len() >= MAX_JOBS {
            return Err(Error::invalid(msg!("job-too-many", limit = MAX_JOBS)));
        }
        let prompt = checked(&args.prompt)?;
        let (timing, notes) = timing::read(cx, &args.when)?;
        let max_tokens = args.max_tokens.unwrap_or(cx.config().get(settings::MAX_TOKENS));
        let job = Job {
            id: Id::default(),
            prompt,
            timing,
            chat: cx.chat(),
            max_tokens,
            is_paused: false,
            since: cx.unix_time(),
        };
        proposed(cx, &job, schedule::time_notes(cx, &notes), args.yes, job.clone())
    }

    fn target(&self, job: &Job) -> Option<i64> {
        Some(job.id.number())
    }

    fn run(&self, run: &mut Run, job: Job) -> Result<JobJson> {
        let job = Job {
            id: run.new_id::<Job>()?,
            ..job
        };
        run.add(&job)?;
        JobJson::of(run, &job)
    }

    fn view(&self, cx: &Context, job: &JobJson) -> View {
        job.receipt(cx, msg_id!("job-added"))
    }
}

/// A job as it is and as it would be.
type Revision = (Job, Job);

fn revise(run: &mut Run, (before, after): Revision) -> Result<JobJson> {
    run.replace(&before, &after)?;
    JobJson::of(run, &after)
}

pub(super) struct Edit;

/// Change what a job does, or when.
#[derive(Deserialize, JsonSchema)]
pub(super) struct EditArgs {
    /// Its id, or words from its prompt
    id: String,
    prompt: Option<String>,
    /// Its whole new schedule
    when: Option<String>,
    max_tokens: Option<u64>,
    /// The owner's `--yes`. It changes nothing for a model, which always asks.
    #[serde(default)]
    yes: bool,
}

impl Tool for Edit {
    const NAME: &'static str = "edit_job";
    const OFFER: Offer = Offer::OnRequest;
    type Args = EditArgs;
    type Plan = Revision;
    type Output = JobJson;

    fn prepare(&self, cx: &Context, args: EditArgs) -> Result<Prepared<Revision>> {
        let before = Job::find(cx, &args.id)?;
        let (timing, notes) = args
            .when
            .map_or(Ok((before.timing.clone(), Vec::new())), |when| timing::read(cx, &when))?;
        let prompt = checked(args.prompt.as_deref().unwrap_or(&before.prompt))?;
        let after = Job {
            prompt,
            timing,
            max_tokens: args.max_tokens.unwrap_or(before.max_tokens),
            ..before.clone()
        };
        if after == before {
            return Err(Error::invalid(msg!("job-unchanged")));
        }
        let after = Job {
            since: cx.unix_time(),
            ..after
        };
        proposed(
            cx,
            &after,
            schedule::time_notes(cx, &notes),
            args.yes,
            (before, after.clone()),
        )
    }

    fn run(&self, run: &mut Run, revision: Revision) -> Result<JobJson> {
        revise(run, revision)
    }

    fn view(&self, cx: &Context, job: &JobJson) -> View {
        job.receipt(cx, msg_id!("job-edited"))
    }
}

pub(super) struct Pause;

/// Stop a job from running until it is resumed.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PauseArgs {
    /// Its id, or words from its prompt
    id: String,
}

impl Tool for Pause {
    const NAME: &'static str = "pause_job";
    const OFFER: Offer = Offer::OnRequest;
    type Args = PauseArgs;
    type Plan = Revision;
    type Output = JobJson;

    fn prepare(&self, cx: &Context, args: PauseArgs) -> Result<Prepared<Revision>> {
        let job = Job::find(cx, &args.id)?;
        let preview = cx.say(msg!("job-will-pause", job = JobJson::of(cx, &job)?.line));
        Ok(Prepared::new(
            Effect::Reschedule,
            (job.clone(), Job { is_paused: true, ..job }),
            preview,
        ))
    }

    fn run(&self, run: &mut Run, revision: Revision) -> Result<JobJson> {
        revise(run, revision)
    }

    fn view(&self, cx: &Context, job: &JobJson) -> View {
        job.receipt(cx, msg_id!("job-now-paused"))
    }
}

pub(super) struct Resume;

/// Let a job run again, from its next time on.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ResumeArgs {
    /// Its id, or words from its prompt
    id: String,
}

impl Tool for Resume {
    const NAME: &'static str = "resume_job";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ResumeArgs;
    type Plan = Revision;
    type Output = JobJson;

    fn prepare(&self, cx: &Context, args: ResumeArgs) -> Result<Prepared<Revision>> {
        let before = Job::find(cx, &args.id)?;
        let after = Job {
            is_paused: false,
            since: cx.unix_time(),
            ..before.clone()
        };
        let preview = after.in_full(cx)?;
        Ok(Prepared::showing(
            Effect::Confirm { undoable: true },
            (before, after),
            preview,
        ))
    }

    fn run(&self, run: &mut Run, revision: Revision) -> Result<JobJson> {
        revise(run, revision)
    }

    fn view(&self, cx: &Context, job: &JobJson) -> View {
        job.receipt(cx, msg_id!("job-resumed"))
    }
}

pub(super) struct Delete;

/// Delete a job.
#[derive(Deserialize, JsonSchema)]
pub(super) struct DeleteArgs {
    /// Its id, or words from its prompt
    id: String,
}

impl Tool for Delete {
    const NAME: &'static str = "delete_job";
    const OFFER: Offer = Offer::OnRequest;
    type Args = DeleteArgs;
    type Plan = Job;
    type Output = JobJson;

    fn prepare(&self, cx: &Context, args: DeleteArgs) -> Result<Prepared<Job>> {
        let job = Job::find(cx, &args.id)?;
        let preview = cx.say(msg!("job-will-delete", job = JobJson::of(cx, &job)?.line));
        Ok(Prepared::new(Effect::Confirm { undoable: true }, job, preview))
    }

    fn target(&self, job: &Job) -> Option<i64> {
        Some(job.id.number())
    }

    fn run(&self, run: &mut Run, job: Job) -> Result<JobJson> {
        run.remove(&job)?;
        JobJson::of(run, &job)
    }

    fn view(&self, cx: &Context, job: &JobJson) -> View {
        View::of(cx.say(msg!("job-deleted", job = &job.line))).notes([cx.say(msg!("undo-offer"))])
    }
}
