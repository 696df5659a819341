//! A small stand-in for the product's tools, which is enough to tell whether a reading does what a dialogue expects.

mod answers;
mod changes;

use guanjia_understand::{Dialogue, Kind, Record, Shown, Step, World, is_same_list};
use guanjia_when::{Defaults, Reader, Repeat};
use jiff::civil::{Date, DateTime};
use jiff::{ToSpan, ZonedDateTime};

#[derive(Clone, PartialEq)]
pub struct Stored {
    pub kind: Kind,
    number: i64,
    pub title: String,
    pub list: Option<String>,
    pub place: String,
    note: String,
    pub is_done: bool,
    first: Option<DateTime>,
    pub is_all_day: bool,
    is_alarm: bool,
    pub minutes: i64,
    pub repeat: Option<Repeat>,
    /// Each time of a repeat that was changed, and what it became.
    changed: Vec<(DateTime, Option<DateTime>)>,
    pub alert_minutes: Option<i64>,
}

#[derive(Clone)]
pub struct Home {
    pub now: ZonedDateTime,
    pub records: Vec<Stored>,
    /// The records that were there before the dialogue, as they were then.
    others: Vec<Stored>,
    it: Option<i64>,
    /// The numbers of the records in the last answer.
    listed: Vec<i64>,
    last_question: Option<Step>,
    /// The reminder that has just rung.
    rung: Option<i64>,
    /// Whether a plan has just been proposed.
    pub has_a_plan: bool,
    /// The last answer or receipt.
    pub shown: String,
}

impl Home {
    pub fn new(now: ZonedDateTime) -> Self {
        Self {
            now,
            records: Vec::new(),
            others: Vec::new(),
            it: None,
            listed: Vec::new(),
            last_question: None,
            rung: None,
            has_a_plan: false,
            shown: String::new(),
        }
    }

    /// Takes all that is stored so far as no part of the dialogue. If `one_has_rung`, a reminder of those awaits an answer.
    pub fn set_others_aside(&mut self, one_has_rung: bool) {
        self.others = self.records.clone();
        let reminder = self.others.iter().find(|stored| stored.kind == Kind::Reminder);
        self.rung = reminder.filter(|_| one_has_rung).map(|stored| stored.number);
    }

    /// Lets time pass, so that "it" means nothing.
    pub fn lose_focus(&mut self) {
        self.it = None;
    }

    /// The dialogue's own records, or `None` if it has changed any other.
    pub fn own_records(&self) -> Option<Vec<&Stored>> {
        let own = self.records.iter().filter(|stored| !self.others.contains(stored));
        let are_others_intact = self.others.iter().all(|other| self.records.contains(other));
        are_others_intact.then(|| own.collect())
    }

    /// Moves the clock on to when the newest record is due, and rings it.
    pub fn ring(&mut self) -> Option<()> {
        let newest = self.records.last()?;
        self.rung = Some(newest.number);
        self.now = self.zoned(self.times(newest, 1).pop()?)?;
        Some(())
    }

    pub fn dialogue(&self) -> Dialogue<'_> {
        let shown = |number: &i64| {
            let kind = match self.records.iter().find(|stored| stored.number == *number)?.kind {
                Kind::Fact => "memory",
                kind => kind.name(),
            };
            Some(Shown {
                kind: kind.to_owned(),
                number: *number,
            })
        };
        Dialogue {
            last_shown: self.it.as_ref().and_then(shown),
            listed: self.listed.iter().filter_map(shown).collect(),
            it: self
                .open()
                .find(|stored| Some(stored.number) == self.it)
                .map(|stored| self.record(stored)),
            rung: self.records_where(|stored| Some(stored.number) == self.rung),
            last_question: self.last_question.as_ref().map(|step| step.route.to_owned()),
            last_asked_about: self
                .last_question
                .as_ref()
                .and_then(|step| step.text("when"))
                .map(str::to_owned),
            ..Dialogue::new(self.now.clone(), self)
        }
    }

    fn open(&self) -> impl Iterator<Item = &Stored> {
        self.records.iter().filter(|stored| !stored.is_done)
    }

    fn reader(&self) -> Reader {
        Reader::new(self.now.clone(), Defaults::default())
    }

    fn zoned(&self, wall: DateTime) -> Option<ZonedDateTime> {
        wall.to_zoned_datetime(self.now.time_zone().clone()).ok()
    }

    /// Its first `count` times.
    pub fn times(&self, stored: &Stored, count: usize) -> Vec<DateTime> {
        let after = |at: &DateTime| Some(stored.repeat.as_ref()?.next_after(&self.zoned(*at)?)?.datetime());
        let changed = |at: DateTime| {
            stored
                .changed
                .iter()
                .rfind(|(old, _)| *old == at)
                .map_or(Some(at), |(_, new)| *new)
        };
        let mut times: Vec<DateTime> = std::iter::successors(stored.first, after)
            .take(count + 20)
            .filter_map(changed)
            .collect();
        times.sort();
        times.truncate(count);
        times
    }

    fn times_on(&self, stored: &Stored, (first, last): (Date, Date)) -> Vec<DateTime> {
        let mut times = self.times(stored, 40);
        times.retain(|at| at.date() <= last && (*at + (stored.minutes - 1).max(0).minutes()).date() >= first);
        times
    }

    fn record(&self, stored: &Stored) -> Record {
        Record {
            kind: stored.kind,
            number: stored.number,
            key: stored.number,
            title: stored.title.clone(),
            is_outside_text: false,
            list: stored.list.clone(),
            next: self.times(stored, 1).pop(),
            is_all_day: stored.is_all_day,
            minutes: stored.minutes,
            is_alarm: stored.is_alarm,
            repeat: stored.repeat.clone(),
        }
    }

    /// The home after `steps`, or `None` if a tool would refuse one.
    pub fn after(&self, steps: &[Step]) -> Option<Self> {
        let mut home = Self {
            shown: String::new(),
            last_question: None,
            ..self.clone()
        };
        for step in steps {
            match step.route {
                // The tool asks when, or what.
                "reminder.add" if step.text("when") == Some("") => {}
                _ if step.arguments.contains_key("unsaid") => {}
                "reminder.add" | "calendar.add" | "calendar.anniversary" | "todo.add" | "memory.add" => {
                    home.add(step)?
                }
                "undo" => home.records.retain(|stored| Some(stored.number) != self.it),
                "todo.list" | "calendar.list" | "reminder.list" | "calendar.free" | "agenda.find"
                | "agenda.history" | "memory.list" | "weather" | "clock" | "clock.days_off" | "pleasantry" => {
                    home.answer(step)?
                }
                "todo.reopen" | "reminder.insist" => {}
                route if is_about_a_record(route) && step.arguments.contains_key("id") => home.change(step)?,
                _ => {}
            }
        }
        Some(home)
    }

    fn records_where(&self, is_wanted: impl Fn(&Stored) -> bool) -> Vec<Record> {
        self.open()
            .filter(|stored| is_wanted(stored))
            .map(|stored| self.record(stored))
            .collect()
    }
}

fn is_about_a_record(route: &str) -> bool {
    let plugins = ["todo.", "reminder.", "calendar.", "agenda.", "memory."];
    plugins.iter().any(|plugin| route.starts_with(plugin))
}

/// Whether `name` is an address or one of the commonest apps.
fn can_be_opened(name: &str) -> bool {
    const APPS: &str =
        "calculator|chrome|safari|firefox|terminal|finder|spotify|line|slack|vs code|notes|計算機|備忘錄|終端機";
    (name.contains('.') && !name.contains(' ')) || APPS.split('|').any(|app| app == name.to_lowercase())
}

impl World for Home {
    fn named(&self, fit: &dyn Fn(&str) -> usize) -> Vec<Record> {
        self.records_where(|stored| fit(&stored.title) > 0)
    }

    fn between(&self, first: Date, last: Date) -> Vec<Record> {
        self.records_where(|stored| !self.times_on(stored, (first, last)).is_empty())
    }

    fn on_list(&self, name: &str) -> Vec<Record> {
        self.records_where(|stored| stored.list.as_deref().is_some_and(|list| is_same_list(list, name)))
    }

    fn numbered(&self, number: i64) -> Vec<Record> {
        self.records_where(|stored| stored.number == number)
    }

    fn shown_at(&self, position: usize) -> Option<Record> {
        let number = self.listed.get(position.checked_sub(1)?)?;
        self.numbered(*number).pop()
    }

    fn lists(&self) -> Vec<String> {
        self.open().filter_map(|stored| stored.list.clone()).collect()
    }

    fn refined(&self, step: Step) -> Option<Step> {
        let can_be_meant = match step.route {
            "coach.adjust" | "plan.finish_day" => self.has_a_plan,
            "open" => step.text("name").is_none_or(can_be_opened),
            "organize" => step.text("folder").is_none_or(|path| !path.contains([' ', '.'])),
            // These are only ever exact, so there is nothing to learn about them.
            "calc" | "organize.revise" | "organize.edit" | "todo.clear" => false,
            _ => !step.arguments.contains_key("shown") && step.text("id").is_none(),
        };
        can_be_meant.then_some(step)
    }
}
