//! Implements `doctor --desktop`, which tries each desktop action. macOS grants each permission to the process that
//! asks for it, so the background service is asked to run the same checks itself.

use std::time::{Duration, Instant};

use guanjia_engine::services::cache;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Msg, Result, View, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::apps::App;
use super::capture::Kind;
use super::machine::Machine;
use super::open::Target;
use super::{music, volume};

/// The cache key through which the command talks to the service. It holds null to request a check, and then the
/// service's findings.
const MAILBOX: &str = "desktop check";
/// How long to wait for the service, which allows time for the owner to answer the system's permission prompts.
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Serialize, Deserialize)]
pub(super) struct Finding {
    action: String,
    problem: Option<String>,
}

fn findings(cx: &Context) -> Vec<Finding> {
    let machine = Machine::of(cx);
    let count = |app: &'static str, script| machine.is_mac.then(|| (app, machine.tell(app, script, &[]).map(drop)));
    let tried = [
        Some((
            "browser",
            Target::search(cx, "desktop.search_url", "guanjia").open(cx).map(drop),
        )),
        App::named(cx, "Calculator").map(|app| ("app", app.open(&machine, None))),
        Some(("volume", volume::level(&machine).map(drop))),
        Some(("music", music::control(&machine, "status"))),
        Some(("screenshot", Kind::Screenshot.take(&machine, cx.home()).map(drop))),
        Some(("photo", Kind::Photo.take(&machine, cx.home()).map(drop))),
        count("Reminders", "tell application \"Reminders\" to count lists"),
        count("Calendar", "tell application \"Calendar\" to count calendars"),
    ];
    let finding = |(action, outcome): (&str, Result<()>)| Finding {
        action: action.to_lowercase(),
        problem: outcome.err().map(|error| cx.explain(&error)),
    };
    tried.into_iter().flatten().map(finding).collect()
}

/// Runs the checks in the background service, if `doctor --desktop` has recently requested them.
pub(super) fn run_if_requested(cx: &Context) {
    if cache::get::<()>(cx, MAILBOX).is_some_and(|((), age)| age.unsigned_abs() < PATIENCE) {
        cache::put(cx, MAILBOX, &findings(cx));
    }
}

pub(super) struct Check;

/// Try each desktop action.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {}

#[derive(Serialize)]
pub(super) struct Report {
    here: Vec<Finding>,
    service: Option<Vec<Finding>>,
}

impl Tool for Check {
    const NAME: &'static str = "check_desktop";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = ();
    type Output = Report;

    fn prepare(&self, cx: &Context, _: Args) -> Result<Prepared<()>> {
        Ok(Prepared::new(
            Effect::Confirm { undoable: false },
            (),
            cx.say(msg!("check-will")),
        ))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Report> {
        let mut report = Report {
            here: findings(run),
            service: None,
        };
        let asked = Instant::now();
        if run.service_is_running() {
            cache::put(run, MAILBOX, &());
        }
        while report.service.is_none() && run.service_is_running() && !run.is_cancelled() && asked.elapsed() < PATIENCE
        {
            std::thread::sleep(Duration::from_millis(100));
            report.service = cache::get(run, MAILBOX).map(|(findings, _)| findings);
        }
        Ok(report)
    }

    fn view(&self, cx: &Context, report: &Report) -> View {
        let line = |Finding { action, problem }: &Finding| {
            let action = cx.say(Msg::derived(format!("check-{action}")));
            problem
                .as_ref()
                .map_or_else(|| format!("✓ {action}"), |problem| format!("✗ {action}: {problem}"))
        };
        let here = report
            .here
            .iter()
            .map(line)
            .fold(View::default().heading(cx.say(msg!("check-here"))), View::text);
        match &report.service {
            Some(findings) => findings
                .iter()
                .map(line)
                .fold(here.heading(cx.say(msg!("check-service"))), View::text),
            None => here.notes([cx.say(msg!("check-no-service"))]),
        }
    }
}
