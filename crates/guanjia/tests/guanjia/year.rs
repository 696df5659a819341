//! A year of the service's work on a clock that is set by hand, with restarts, sleeps, journeys, edits and a clock
//! that is now and then put ahead and back. What is owed is worked out here, without the product.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use guanjia_engine::chats::{DESKTOP, Segment, SendFailure, dispatch, outgoing};
use guanjia_engine::{
    Assistant, Call, Config, Context, Conversation, Dependencies, FrontEnd, Input, Participant, Party, Status,
};
use guanjia_models::Cancel;
use guanjia_store::{Clock, Home};
use guanjia_when::Lang;
use jiff::civil::{Date, DateTime, Weekday, date};
use jiff::{ToSpan, ZonedDateTime};
use serde_json::{Value, json};

const ZONES: [&str; 3] = ["America/New_York", "Asia/Taipei", "Europe/London"];
const NEW_YEAR: Date = date(2027, 1, 1);
const JOBS: usize = 12;
const ITEMS: usize = 90;

/// Something that rings, with the times on the owner's wall clock at which it should.
struct Planned {
    call: Call,
    rings: Vec<DateTime>,
}

fn planned(number: usize, random: &mut fastrand::Rng) -> Planned {
    let (hour, minute) = (random.i8(7..12), random.i8(10..60));
    let day = random.i8(1..29);
    let times = |hour, minute, is_chosen: &dyn Fn(Date) -> bool| -> Vec<DateTime> {
        let days = NEW_YEAR.series(1.day()).take(380).filter(|day| is_chosen(*day));
        days.map(|day| day.at(hour, minute, 0, 0)).collect()
    };
    let clock = format!("{hour}:{minute:02}am");
    let (when, mut rings) = match number % 6 {
        0 if number < JOBS => (
            format!("{minute} {hour} {day} * *"),
            times(hour, minute, &|date| date.day() == day),
        ),
        // New York has this time twice on one night of the year.
        0 => ("every day at 1:30am".to_owned(), times(1, 30, &|_| true)),
        1 => (
            format!("every Monday at {clock}"),
            times(hour, minute, &|date| date.weekday() == Weekday::Monday),
        ),
        2 => (
            format!("每月{day}號早上{hour}點{minute}分"),
            times(hour, minute, &|date| date.day() == day),
        ),
        3 => (
            format!("every day at {clock} except Sundays"),
            times(hour, minute, &|date| date.weekday() != Weekday::Sunday),
        ),
        _ => (
            format!("every Friday at {clock}"),
            times(hour, minute, &|date| date.weekday() == Weekday::Friday),
        ),
    };
    let call = match number % 5 {
        _ if number < JOBS => Call::new("add_job", json!({"prompt": "6*7", "when": when, "yes": true})),
        0 => Call::new("add_todo", json!({"title": "x", "due": when})),
        1 => {
            rings.iter_mut().for_each(|at| *at -= 10.minutes());
            Call::new("add_event", json!({"title": "x", "when": when, "free": true}))
        }
        _ => Call::new("add_reminder", json!({"title": "x", "when": when})),
    };
    Planned { call, rings }
}

struct World<'a> {
    folder: &'a Path,
    assistant: Assistant,
    /// How many times each item has rung or been listed as missed.
    told: BTreeMap<usize, usize>,
}

fn open(folder: &Path, now: &ZonedDateTime) -> Assistant {
    let registry = crate::registry::registry();
    Assistant::open(Dependencies {
        home: Home::at(folder),
        clock: Clock::stopped(now),
        config: Config::defaults(&registry.settings()),
        catalog: Rc::new(registry.catalog(None)),
        registry,
        locale: Lang::En,
        executable: "/nonexistent".into(),
    })
    .unwrap()
}

impl World<'_> {
    fn call(&self, tool: &str, arguments: Value) {
        let owner = Participant {
            party: Party::Owner,
            front_end: FrontEnd::Script,
        };
        let conversation = Conversation::start(&self.assistant, owner).unwrap();
        let input = Input::Call(Call::new(tool, arguments.clone()));
        assert_eq!(
            conversation.send(input, &Cancel::new(), &mut |_| {}),
            Status::Ok,
            "{tool} {arguments}"
        );
    }

    /// One second of the service at `now`. It may fail to send at first, but everything is delivered in the end.
    fn tick(&mut self, now: &ZonedDateTime, restarts: bool, is_troubled: bool) {
        if restarts {
            self.assistant = open(self.folder, now);
        }
        self.assistant.renew(self.assistant.config.clone(), Clock::stopped(now));
        let in_background = |work: &dyn Fn(&Context) -> guanjia_messages::Result<()>| {
            self.assistant.in_background(Lang::En, &Cancel::new(), work).unwrap();
        };
        for roles in self.assistant.registry.plugins().map(|plugin| plugin.roles()) {
            in_background(&|cx| {
                roles
                    .rescheduler
                    .filter(|_| restarts)
                    .map_or(Ok(()), |role| role.reschedule(cx))?;
                roles.ticker.map_or(Ok(()), |role| role.tick(cx))?;
                roles.worker.map_or(Ok(()), |role| role.work(cx))
            });
        }
        let store = self.assistant.store();
        for _ in 0..2 {
            in_background(&|cx| dispatch::run(cx).map(drop));
            while let Some(queued) = outgoing::next_waiting(store, DESKTOP).unwrap() {
                if is_troubled {
                    outgoing::record_failure(store, &queued, SendFailure::Permanent, 30).unwrap();
                    continue;
                }
                let [Segment::View(view)] = &queued.outgoing_message.passages[..] else {
                    panic!("a model was asked")
                };
                count_rings(&view.plain(), &mut self.told);
                outgoing::delivered(store, &queued).unwrap();
            }
        }
    }

    fn has_backlog(&self) -> bool {
        self.assistant
            .store()
            .db()
            .prepare("SELECT 1 FROM outbox")
            .unwrap()
            .exists([])
            .unwrap()
    }
}

/// Reads `x · … · #7`, perhaps followed by `· 3 times` or by a note that it has come due 3 times.
fn count_rings(text: &str, told: &mut BTreeMap<usize, usize>) {
    let figure = |text: &str, after: &str| {
        Some(
            text.split_once(after)?
                .1
                .split([' ', '\n'])
                .next()?
                .parse::<usize>()
                .unwrap(),
        )
    };
    for line in text.lines() {
        if let Some((_, tail)) = line.split_once(" · #") {
            let times = figure(tail, " · ").or(figure(text, "come due ")).unwrap_or(1);
            *told.entry(figure(line, " · #").unwrap()).or_default() += times;
        }
    }
}

/// Skips, moves or pauses something some days ahead, both in the product and in what is expected of it.
fn edit(world: &World, id: usize, rings: &mut Vec<DateTime>, today: Date, random: &mut fastrand::Rng) {
    let Some(position) = rings.iter().position(|at| at.date() > today + 3.days()) else {
        return;
    };
    let day = rings[position].date();
    match random.u8(..3) {
        0 => {
            world.call("skip_item", json!({"id": id, "on": day}));
            rings.remove(position);
        }
        1 => {
            world.call("move_item", json!({"id": id, "on": day, "when": "2 hours"}));
            rings[position] += 2.hours();
        }
        _ => {
            let last = day + 9.days();
            world.call("limit_repeat", json!({"id": id, "pause": format!("{day} to {last}")}));
            rings.retain(|at| !(day..=last).contains(&at.date()));
        }
    }
}

#[test]
fn every_occurrence_of_a_year_rings_once_or_is_listed_as_missed() {
    let folder = tempfile::tempdir_in("/dev/shm")
        .or_else(|_| tempfile::tempdir())
        .unwrap();
    let mut random = fastrand::Rng::with_seed(2027);
    let mut now = NEW_YEAR.in_tz(ZONES[0]).unwrap();
    let mut world = World {
        folder: folder.path(),
        assistant: open(folder.path(), &now),
        told: BTreeMap::new(),
    };
    let mut plans: Vec<Planned> = (0..JOBS + ITEMS).map(|number| planned(number, &mut random)).collect();
    for plan in &plans {
        world.call(&plan.call.tool, plan.call.arguments.clone().into());
    }

    // Going west turns the wall clock back, and what has rung by it must not ring again.
    let mut latest_wall = now.datetime();
    let mut is_watched_until = now.timestamp();
    let mut jumps = 0;
    while latest_wall.year() == NEW_YEAR.year() || world.has_backlog() {
        let is_watched = now.timestamp() < is_watched_until;
        let minutes = match random.u8(..40) {
            _ if is_watched => 50,
            0 => random.i64(1..6 * 24 * 60),
            _ => random.i64(1..14 * 60),
        };
        now += minutes.minutes();
        let travels = !is_watched && random.u8(..25) == 0;
        if travels {
            now = now.in_tz(ZONES[random.usize(..ZONES.len())]).unwrap();
        }
        latest_wall = latest_wall.max(now.datetime());
        world.tick(
            &now,
            travels || random.u8(..10) == 0,
            !is_watched && random.u8(..10) == 0,
        );
        if world.has_backlog() {
            continue;
        }
        for (id, plan) in (1..).zip(&plans[JOBS..]) {
            let due = plan.rings.partition_point(|at| *at <= latest_wall);
            let told = world.told.get(&id).copied().unwrap_or(0);
            assert_eq!(told, due, "#{id} {:?} at {now}", plan.call);
        }
        match random.u8(..60) {
            0 if !is_watched => {
                // What rings while the clock is wrong does not count: it is owed again at its real time.
                let told = world.told.clone();
                world.tick(&(&now + [13, 23][jumps % 2].hours()), false, false);
                world.told = told;
                world.tick(&now, true, false);
                is_watched_until = now.timestamp() + 24.hours();
                jumps += 1;
            }
            1..8 => {
                let id = random.usize(1..=ITEMS);
                edit(
                    &world,
                    id,
                    &mut plans[JOBS + id - 1].rings,
                    latest_wall.date(),
                    &mut random,
                );
            }
            _ => {}
        }
    }

    assert!(jumps >= 4, "the seed has only {jumps} jumps of the clock");
    let db = world.assistant.store().db();
    for (id, plan) in (1_i64..).zip(&plans[..JOBS]) {
        let sql = "SELECT count(*) FROM job_runs WHERE job = ? AND outcome IN ('done', 'missed') AND due_at <= ?";
        let runs: i64 = db
            .query_row(sql, (id, now.timestamp().as_second()), |row| row.get(0))
            .unwrap();
        assert_eq!(
            runs as usize,
            plan.rings.partition_point(|at| *at <= latest_wall),
            "{:?}",
            plan.call
        );
    }
}
