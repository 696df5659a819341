//! Jobs: a sentence that the service carries out on a schedule, with nobody present, and sends to the owner.

mod change;
mod job;
mod look;
mod runs;
mod settings;
mod timing;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::record;
use guanjia_engine::plugin::roles::{Rescheduler, Roles, Worker};
use guanjia_engine::{
    AnyTool, Audience, Command, Context, Plugin, RecordTable, Route, Routing, Run, routing, table_of,
};
use guanjia_messages::{MessageFiles, Result, message_files};
use guanjia_store::journal::Change;
use job::Job;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Jobs;

struct Jobs;

impl Plugin for Jobs {
    fn name(&self) -> &'static str {
        "jobs"
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &change::Add,
            &look::List,
            &look::History,
            &look::RunNow,
            &change::Edit,
            &change::Pause,
            &change::Resume,
            &change::Delete,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::write("job.add", "add_job"),
            Route::read("job.list", "list_jobs"),
            Route::read("job.history", "job_history"),
            Route::write("job.run", "run_job"),
            Route::write("job.edit", "edit_job"),
            Route::write("job.pause", "pause_job"),
            Route::write("job.resume", "resume_job"),
            Route::write("job.delete", "delete_job"),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["job", "add"],
                tool: "add_job",
                positional: &["prompt"],
            },
            Command {
                path: &["job", "list"],
                tool: "list_jobs",
                positional: &[],
            },
            Command {
                path: &["job", "run"],
                tool: "run_job",
                positional: &["id"],
            },
            Command {
                path: &["job", "edit"],
                tool: "edit_job",
                positional: &["id"],
            },
            Command {
                path: &["job", "pause"],
                tool: "pause_job",
                positional: &["id"],
            },
            Command {
                path: &["job", "resume"],
                tool: "resume_job",
                positional: &["id"],
            },
            Command {
                path: &["job", "delete"],
                tool: "delete_job",
                positional: &["id"],
            },
            Command {
                path: &["job", "history"],
                tool: "job_history",
                positional: &["id"],
            },
        ]
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn migrations(&self) -> &'static [&'static str] {
        &[include_str!("001.sql")]
    }

    fn records(&self) -> &'static [&'static dyn RecordTable] {
        const { &[table_of::<Job>()] }
    }

    fn revert(&self, run: &mut Run, change: &Change) -> Result<()> {
        run.revert::<Job>(change)
    }

    fn roles(&self) -> Roles {
        Roles {
            worker: Some(&Self),
            rescheduler: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Worker for Jobs {
    fn work(&self, cx: &Context) -> Result<()> {
        runs::work(cx)
    }

    fn is_waiting(&self, cx: &Context) -> Result<bool> {
        let sql =
            "SELECT 1 FROM jobs WHERE next_at IS NOT NULL UNION ALL SELECT 1 FROM job_runs WHERE outcome = 'waiting'";
        Ok(cx.db().prepare_cached(sql)?.exists([])?)
    }
}

impl Rescheduler for Jobs {
    fn reschedule(&self, cx: &Context) -> Result<()> {
        cx.store().write(|_| {
            Job::all(cx)?
                .iter()
                .try_for_each(|job| record::refresh::<Job>(cx, job.id))
        })
    }
}
