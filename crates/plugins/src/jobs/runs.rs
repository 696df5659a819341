//! Claiming each occurrence once, running it, and telling the owner.

use guanjia_agenda::rings::Source;
use guanjia_engine::outbox::{self, Notice};
use guanjia_engine::plugin::record;
use guanjia_engine::unattended::UnattendedResult;
use guanjia_engine::{Context, Record};
use guanjia_messages::{Msg, Result, View, msg, text};
use guanjia_store::{Id, UnixTime};
use jiff::SignedDuration;
use rusqlite::OptionalExtension;

use super::job::{Job, MAX_FAILURES};
use super::settings;

const RUNS_KEPT: i64 = 2000;
/// A run that the service died in is begun again, but not for ever: it may be the cause.
const MAX_STARTS: u32 = 2;
/// A computer often wakes before its network does.
const MAX_RETRIES: u32 = 3;

pub(super) fn work(cx: &Context) -> Result<()> {
    let due = || Job::select(cx.db(), "WHERE next_at <= ?", [cx.unix_time()]);
    if !due()?.is_empty() {
        outbox::post(cx, |_| {
            due()?.iter().filter_map(|job| claim(cx, job).transpose()).collect()
        })?;
    }
    let waiting = "SELECT id, job, due_at, starts, retries FROM job_runs WHERE outcome = 'waiting' AND retry_at <= ? ORDER BY due_at LIMIT 1";
    while !cx.is_cancelled()
        && let Some(row) = cx
            .db()
            .prepare_cached(waiting)?
            .query_row([cx.unix_time()], |row| row.try_into())
            .optional()?
    {
        carry_out(cx, row)?;
    }
    Ok(())
}

fn is_stale(cx: &Context, due_at: UnixTime) -> bool {
    cx.unix_time() - due_at > SignedDuration::from_mins(cx.config().get(settings::GRACE_MINUTES) as i64)
}

/// Gives each occurrence that has come a row. Only the latest is run, and only if it is not stale.
fn claim(cx: &Context, job: &Job) -> Result<Option<Notice>> {
    let due = job.due(cx)?.rings;
    for ring in &due {
        Source::Job(job.id.number()).record(cx.db(), ring, cx.now().timestamp())?;
    }
    let come: Vec<UnixTime> = due.iter().map(|ring| ring.at.into()).collect();
    for at in &come {
        let outcome = if come.last() == Some(at) && !is_stale(cx, *at) {
            "waiting"
        } else {
            "missed"
        };
        cx.db().execute(
            "REPLACE INTO job_runs (job, due_at, outcome) VALUES (?, ?, ?)",
            (job.id, at, outcome),
        )?;
    }
    let oldest = "DELETE FROM job_runs WHERE job = ?1 AND NOT by_hand AND due_at <
        (SELECT due_at FROM job_runs WHERE job = ?1 AND NOT by_hand ORDER BY due_at DESC LIMIT 1 OFFSET ?2)";
    cx.db().execute(oldest, (job.id, RUNS_KEPT - 1))?;
    record::refresh::<Job>(cx, job.id)?;
    let lost = come.last().filter(|at| is_stale(cx, **at));
    Ok(lost.map(|at| notice(cx, job, msg!("job-missed", at = &cx.zoned(*at)))))
}

fn carry_out(cx: &Context, (run, job, due_at, starts, retries): (i64, Id<Job>, UnixTime, u32, u32)) -> Result<()> {
    let end = |outcome: &str, unattended_result: &UnattendedResult| {
        let sql = "UPDATE job_runs SET outcome = ?, tokens = ?, why = ? WHERE id = ?";
        Ok(cx
            .db()
            .execute(
                sql,
                (
                    outcome,
                    unattended_result.tokens as i64,
                    &unattended_result.failure,
                    run,
                ),
            )
            .map(drop)?)
    };
    let Some(job) = Job::load(cx.db(), job)?.filter(|job| !job.is_paused) else {
        return cx.store().write(|_| end("missed", &UnattendedResult::default()));
    };
    if is_stale(cx, due_at) {
        let missed = notice(cx, &job, msg!("job-missed", at = &cx.zoned(due_at)));
        return outbox::post(cx, |_| {
            end("missed", &UnattendedResult::default()).map(|()| vec![missed])
        });
    }
    let unattended_result = if starts < MAX_STARTS {
        cx.store()
            .write(|db| Ok(db.execute("UPDATE job_runs SET starts = starts + 1 WHERE id = ?", [run])?))?;
        job.carry_out(cx)?
    } else {
        UnattendedResult {
            failure: Some(cx.say(msg!("job-interrupted"))),
            ..UnattendedResult::default()
        }
    };
    if unattended_result.may_pass && unattended_result.failure.is_some() && retries < MAX_RETRIES {
        let again = "UPDATE job_runs SET starts = 0, retries = retries + 1, retry_at = ? WHERE id = ?";
        return cx.store().write(|db| {
            Ok(db
                .execute(again, (cx.unix_time() + SignedDuration::from_mins(1 << retries), run))
                .map(drop)?)
        });
    }
    outbox::post(cx, |db| {
        end(
            if unattended_result.failure.is_some() {
                "failed"
            } else {
                "done"
            },
            &unattended_result,
        )?;
        // It may have been changed or deleted while it ran.
        let Some(job) = Job::load(db, job.id)? else {
            return Ok(Vec::new());
        };
        record::refresh::<Job>(cx, job.id)?;
        Ok(vec![match unattended_result.failure {
            Some(why) if job.has_given_up(cx)? => notice(
                cx,
                &job,
                msg!("job-gave-up", count = u64::from(MAX_FAILURES), why = why),
            ),
            Some(why) => notice(cx, &job, msg!("job-failed", why = why)),
            None => {
                let heading = notice(cx, &job, msg!("job-result"));
                Notice {
                    view: heading.view.clone().then(unattended_result.view),
                    prose: unattended_result.prose,
                    due_at: Some(due_at),
                    ..heading
                }
            }
        }])
    })
}

fn notice(cx: &Context, job: &Job, message: Msg) -> Notice {
    let words = cx.say(
        message
            .with("id", job.id)
            .with("prompt", text::shorten(&job.prompt, 60)),
    );
    Notice {
        view: View::of(words),
        mention: Some(Job::mention(job.id)),
        chat: job.chat.clone(),
        ..Notice::default()
    }
}
