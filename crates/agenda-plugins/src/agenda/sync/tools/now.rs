//! Syncing now, and showing how sync stands.

use guanjia_engine::{Call, Context, Offer, Prepared, ResultSchema, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::agenda::sync::report::Report;
use crate::agenda::sync::round::{self, Reach};
use crate::agenda::sync::{preview, progress};
use crate::agenda::views::Answer;

pub(in crate::agenda) struct SyncNow;

/// Bring the synced calendars and lists in step now.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// Only count what would be done
    #[serde(default)]
    dry_run: bool,
    /// Only those whose time has come; trouble goes out as a notice
    #[serde(default)]
    due: bool,
}

impl Tool for SyncNow {
    const NAME: &'static str = "sync";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = Args;
    type Output = Answer;

    /// What arrives is an action of its own, so that a bare `undo` after a sync still means the owner's last change.
    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Args>> {
        cx.store().check_writable()?;
        Ok(Prepared::read(args))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Answer> {
        if progress::synced_calendars(run)?.is_empty() {
            return Err(Error::invalid(msg!("sync-none")));
        } else if args.dry_run {
            let counts = preview::count(run, |_| true)?;
            return Ok(Answer {
                view: preview::view(run, &counts),
                data: json!({"calendars": counts}),
            });
        }
        let outcomes = round::run(run, if args.due { Reach::Due } else { Reach::All })?;
        let error = outcomes.iter().find_map(|outcome| outcome.error.clone());
        let report = Report::after(run, outcomes)?;
        report.tell(run, !args.due)?;
        if let Some(error) = error {
            run.tell(report.view(run));
            return Err(error);
        }
        let held = report
            .calendars
            .iter()
            .filter(|standing| standing.held > 0 && !args.due);
        let questions: Vec<Call> = held
            .map(|standing| Call::new("allow_held_sync", json!({"id": standing.id})))
            .collect();
        if !questions.is_empty() {
            run.propose(questions);
        }
        Ok(Answer {
            view: report.view(run),
            data: serde_json::to_value(report)?,
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(in crate::agenda) struct Status;

/// Show when each calendar was last in step, and what is waiting.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct NoArgs {}

impl Tool for Status {
    const NAME: &'static str = "sync_status";
    const OFFER: Offer = Offer::Never;
    const RESULT: ResultSchema = ResultSchema::of::<Report>();
    type Args = NoArgs;
    type Plan = ();
    type Output = Answer;

    fn prepare(&self, _: &Context, _: NoArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Answer> {
        let report = Report::of(run)?;
        let none = report
            .calendars
            .is_empty()
            .then(|| run.explain(&Error::invalid(msg!("sync-none"))));
        Ok(Answer {
            view: report.view(run).notes(none),
            data: serde_json::to_value(report)?,
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
