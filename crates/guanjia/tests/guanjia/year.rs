//! A year of the service's work on a clock that is set by hand, in a zone with daylight saving.

use std::collections::BTreeMap;
use std::rc::Rc;

use guanjia_engine::chats::{DESKTOP, Segment, SendFailure, dispatch, outgoing};
use guanjia_engine::{
    Assistant, Call, Config, Conversation, Dependencies, FrontEnd, Input, Participant, Party, Status,
};
use guanjia_models::Cancel;
use guanjia_store::{Clock, Home};
use guanjia_when::Lang;
use jiff::civil::{Date, Weekday, date};
use jiff::{ToSpan, ZonedDateTime};
use serde_json::json;

const ZONE: &str = "America/New_York";
const NEW_YEAR: Date = date(2027, 1, 1);

/// The times in the year at which the wall clock shows this hour on the chosen days, worked out without the product.
fn times(hour: i8, minute: i8, is_chosen: impl Fn(Date) -> bool) -> Vec<i64> {
    let days = NEW_YEAR.series(1.day()).take(365).filter(|day| is_chosen(*day));
    days.map(|day| day.at(hour, minute, 0, 0).in_tz(ZONE).unwrap().timestamp().as_second())
        .collect()
}

/// The schedule in words or as a cron line, and its times. The daily ones fall in the skipped and the repeated hour.
fn schedule(number: usize, random: &mut fastrand::Rng) -> (String, Vec<i64>) {
    let hour = random.i8(7..12);
    let minute = random.i8(0..60);
    let day = random.i8(1..29);
    let once = NEW_YEAR + random.i32(0..365).days();
    match number {
        0 | 1 => (
            format!("30 {} * * *", number + 1),
            times(number as i8 + 1, 30, |_| true),
        ),
        2..20 => (
            format!("{minute} {hour} {day} * *"),
            times(hour, minute, |date| date.day() == day),
        ),
        20..30 => (
            format!("every Monday at {hour}:{minute:02}am"),
            times(hour, minute, |date| date.weekday() == Weekday::Monday),
        ),
        30..34 => (
            format!("every day at {}:30am", number % 2 + 1),
            times(number as i8 % 2 + 1, 30, |_| true),
        ),
        34..60 => (
            format!("every Sunday at {hour}:{minute:02}am"),
            times(hour, minute, |date| date.weekday() == Weekday::Sunday),
        ),
        60..200 => (
            format!("每月{day}號早上{hour}點{minute}分"),
            times(hour, minute, |date| date.day() == day),
        ),
        _ => (
            format!("{once}T{hour:02}:{minute:02}"),
            times(hour, minute, |date| date == once),
        ),
    }
}

#[test]
fn each_occurrence_of_a_thousand_reminders_and_jobs_fires_once_or_is_recorded_as_missed() {
    const JOBS: usize = 30;
    let folder = tempfile::tempdir_in("/dev/shm")
        .or_else(|_| tempfile::tempdir())
        .unwrap();
    let mut random = fastrand::Rng::with_seed(2027);
    let registry = guanjia_plugins::registry();
    let config = Config::defaults(&registry.settings());
    let catalog = Rc::new(registry.catalog(None));
    let open = |now: &ZonedDateTime| {
        let home = Home::at(folder.path());
        let clock = Clock::stopped(now);
        let executable = "/nonexistent".into();
        Assistant::open(Dependencies {
            home,
            clock,
            config: config.clone(),
            registry: registry.clone(),
            catalog: catalog.clone(),
            locale: Lang::En,
            executable,
        })
        .unwrap()
    };
    let mut now = NEW_YEAR.in_tz(ZONE).unwrap();
    let end = (NEW_YEAR + 1.year()).in_tz(ZONE).unwrap();
    let mut assistant = open(&now);
    let cancel = Cancel::new();
    let schedules: Vec<_> = (0..1000).map(|number| schedule(number, &mut random)).collect();
    for (number, (when, _)) in schedules.iter().enumerate() {
        let call = match number {
            0..JOBS => Call::new("add_job", json!({"prompt": "6*7", "when": when, "yes": true})),
            _ => Call::new("add_reminder", json!({"title": "x", "when": when})),
        };
        let conversation = Conversation::start(
            &assistant,
            Participant {
                party: Party::Owner,
                front_end: FrontEnd::Script,
            },
        )
        .unwrap();
        assert_eq!(
            conversation.send(Input::Call(call), &cancel, &mut |_| {}),
            Status::Ok,
            "{when}"
        );
    }

    let mut fired = BTreeMap::<usize, usize>::new();
    let mut results = 0;
    while now < end {
        let asleep = if random.u8(..40) == 0 {
            random.i64(1..6 * 24 * 60)
        } else {
            random.i64(1..14 * 60)
        };
        now = (&now + asleep.minutes()).min(end.clone());
        let restarts = random.u8(..10) == 0;
        if restarts {
            assistant = open(&now)
        } else {
            assistant.renew(config.clone(), Clock::stopped(&now))
        }
        for plugin in registry.plugins() {
            let hooks = |cx: &guanjia_engine::Context| {
                let roles = plugin.roles();
                if let Some(rescheduler) = roles.rescheduler
                    && restarts
                {
                    rescheduler.reschedule(cx)?;
                }
                roles.ticker.map_or(Ok(()), |ticker| ticker.tick(cx))?;
                roles.worker.map_or(Ok(()), |worker| worker.work(cx))
            };
            assistant.in_background(Lang::En, &cancel, hooks).unwrap();
        }
        // It may die before it has routed or sent them, and sending may fail.
        let is_troubled = now < end && random.u8(..10) == 0;
        for _ in 0..if is_troubled { random.u8(..2) } else { 3 } {
            assistant.in_background(Lang::En, &cancel, dispatch::run).unwrap();
            while let Some(queued) = outgoing::next_waiting(assistant.store(), DESKTOP).unwrap() {
                if is_troubled {
                    outgoing::record_failure(assistant.store(), &queued, SendFailure::Permanent, 30).unwrap();
                    continue;
                }
                let [Segment::View(view)] = &queued.outgoing_message.passages[..] else {
                    panic!("a model was asked")
                };
                let text = view.plain();
                let figure = |after: &str| {
                    text.split_once(after)
                        .map(|(_, rest)| rest.split([' ', ',']).next().unwrap().parse::<usize>().unwrap())
                };
                if let Some(id) = figure("(reminder #") {
                    *fired.entry(id).or_default() += figure("come due ").unwrap_or(1);
                }
                results += usize::from(text.starts_with('🗓') && text.contains("42"));
                outgoing::delivered(assistant.store(), &queued).unwrap();
            }
        }
        let is_behind = assistant
            .store()
            .db()
            .prepare("SELECT 1 FROM outbox")
            .unwrap()
            .exists([])
            .unwrap();
        for (id, (when, times)) in (1..).zip(&schedules[JOBS..]) {
            let due = times.partition_point(|at| *at <= now.timestamp().as_second());
            let fired = fired.get(&id).copied().unwrap_or(0);
            assert!(
                fired == due || (fired < due && is_behind && now < end),
                "{when} has fired {fired} of {due} times at {now}"
            );
        }
    }

    let mut query = assistant
        .store()
        .db()
        .prepare("SELECT date(due_at, 'unixepoch'), outcome FROM job_runs WHERE job = ? ORDER BY due_at")
        .unwrap();
    let mut outcomes = BTreeMap::<String, usize>::new();
    for (id, (when, times)) in (1..).zip(&schedules[..JOBS]) {
        let (days, ends): (Vec<String>, Vec<String>) = query
            .query_map([id], |row| <(String, String)>::try_from(row))
            .unwrap()
            .map(Result::unwrap)
            .unzip();
        let expected: Vec<_> = times
            .iter()
            .map(|at| jiff::Timestamp::from_second(*at).unwrap().strftime("%F").to_string())
            .collect();
        assert_eq!(days, expected, "{when}");
        for outcome in ends {
            *outcomes.entry(outcome).or_default() += 1;
        }
    }
    assert!(
        outcomes.keys().eq(["done", "missed"]) && outcomes["done"] == results,
        "{outcomes:?}, {results} results"
    );
}
