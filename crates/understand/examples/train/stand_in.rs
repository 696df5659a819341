//! A small stand-in for the product's tools, which is enough to tell whether a reading does what a dialogue expects.

use guanjia_understand::{Dialogue, Kind, Record, Shown, Step, World, is_same_list, is_shopping};
use guanjia_when::text::fold;
use guanjia_when::{Defaults, Lang, Reader, Repeat, When, show};
use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, ToSpan, ZonedDateTime};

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

    fn add(&mut self, step: &Step) -> Option<()> {
        let mut new = Stored {
            kind: Kind::Fact,
            number: self.records.iter().map(|stored| stored.number).max().unwrap_or(0) + 1,
            title: step.text("title").or(step.text("text"))?.to_owned(),
            list: step.text("list").map(str::to_owned),
            place: step.text("place").unwrap_or_default().to_owned(),
            note: String::new(),
            is_done: false,
            first: None,
            is_all_day: false,
            is_alarm: step.arguments.contains_key("ring") || matches!(step.text("title"), Some("起床" | "Wake up")),
            minutes: 0,
            repeat: None,
            changed: Vec::new(),
            alert_minutes: self.minutes(step.text("alert")),
        };
        let kind = match step.route {
            "reminder.add" => Kind::Reminder,
            "todo.add" => Kind::Todo,
            "memory.add" => Kind::Fact,
            _ => Kind::Event,
        };
        self.set_time(
            &mut new,
            kind,
            step.text("when").or(step.text("due")).or(step.text("date")),
        )?;
        new.minutes = self.minutes(step.text("length")).unwrap_or(new.minutes);
        if step.route == "calendar.anniversary" {
            new.repeat = Repeat::yearly(new.first?.date(), false);
        }
        self.records
            .retain(|stored| Some(stored.number) != step.arguments.get("replaces").and_then(|id| id.as_i64()));
        self.it = Some(new.number);
        self.show(&new);
        self.records.push(new);
        Some(())
    }

    fn minutes(&self, words: Option<&str>) -> Option<i64> {
        match self.reader().read(words?) {
            Ok(When::Duration { seconds }) => Some(seconds / 60),
            _ => None,
        }
    }

    fn set_time(&self, stored: &mut Stored, kind: Kind, words: Option<&str>) -> Option<()> {
        stored.kind = kind;
        let Some(words) = words else { return Some(()) };
        if kind == Kind::Todo {
            let due = self.reader().deadline(words).ok()?;
            stored.first = Some(due.date.to_datetime(due.time.unwrap_or_default()));
            stored.is_all_day = due.time.is_none();
            stored.repeat = due.repeat.map(|repeat| repeat.at(due.time.unwrap_or_default()));
            return Some(());
        }
        let said = self.reader().schedule(words).ok()?;
        stored.first = Some(said.at.datetime());
        stored.is_all_day = false;
        stored.minutes = match (kind, self.reader().read(words)) {
            (Kind::Reminder, _) => 0,
            (_, Ok(When::Date(_) | When::Range { whole_days: true, .. })) => {
                let (first, last) = self.reader().days_of_plans(words).ok()?;
                stored.first = Some(first.into());
                stored.is_all_day = true;
                last.duration_since(first).as_mins() + 1440
            }
            (_, Ok(When::Range { start, end, .. })) if said.notes.is_empty() => end.duration_since(&start).as_mins(),
            _ => guanjia_when::length_of_hours(words).map_or(60, |seconds| seconds / 60),
        };
        stored.repeat = said.repeat;
        (said.at > self.now || (stored.is_all_day && said.at.date() >= self.now.date())).then_some(())
    }

    fn change(&mut self, step: &Step) -> Option<()> {
        let position = self
            .records
            .iter()
            .position(|stored| step.arguments["id"] == stored.number)?;
        let mut stored = self.records[position].clone();
        let named = match step.text("on") {
            Some("next") | None => self.times(&stored, 1),
            Some(on) => self.times_on(&stored, self.reader().days_of_plans(on).ok()?),
        };
        match step.route {
            "todo.done" => stored.is_done = true,
            "reminder.done" if stored.repeat.is_some() => stored.changed.push((*named.first()?, None)),
            "reminder.skip" | "agenda.skip" => {
                named.first()?;
                stored.changed.extend(named.iter().map(|at| (*at, None)));
            }
            "reminder.done" | "todo.delete" | "reminder.cancel" | "calendar.remove" | "memory.forget" => {
                self.show(&stored);
                self.records.remove(position);
                return Some(());
            }
            "reminder.snooze" => {
                let later = self
                    .reader()
                    .schedule(step.text("delay").unwrap_or("10 minutes"))
                    .ok()?;
                stored.changed.push((*named.first()?, Some(later.at.datetime())));
            }
            "agenda.edit" if step.arguments.contains_key("following") => {
                let later = self
                    .times(&stored, 40)
                    .into_iter()
                    .filter(|at| Some(at) >= named.first());
                for at in later {
                    let new = self.reader().reschedule(step.text("when")?, &self.zoned(at)?).ok()?;
                    stored.changed.push((at, Some(at.date().to_datetime(new.at.time()))));
                }
            }
            "agenda.edit" => {
                stored.note = step.text("note").unwrap_or(&stored.note).to_owned();
                stored.title = step.text("title").unwrap_or(&stored.title).to_owned();
                stored.place = step.text("place").unwrap_or(&stored.place).to_owned();
                stored.alert_minutes = match step.text("alert") {
                    Some("none") => Some(0),
                    alert => self.minutes(alert).or(stored.alert_minutes),
                };
                stored.minutes = self.minutes(step.text("length")).unwrap_or(stored.minutes);
            }
            "todo.edit" => {
                stored.title = step.text("title").unwrap_or(&stored.title).to_owned();
                stored.list = step.text("list").map(str::to_owned).or(stored.list);
            }
            "agenda.convert" => {
                let kind = [Kind::Todo, Kind::Reminder, Kind::Event]
                    .into_iter()
                    .find(|kind| step.text("to") == Some(kind.name()))?;
                self.set_time(&mut stored, kind, step.text("when"))?;
            }
            _ => self.reschedule(&mut stored, step, named.first().copied())?,
        }
        self.it = Some(stored.number);
        self.show(&stored);
        self.records[position] = stored;
        Some(())
    }

    fn reschedule(&self, stored: &mut Stored, step: &Step, current: Option<DateTime>) -> Option<()> {
        let words = step.text("when").or(step.text("to"))?;
        let kind = stored.kind;
        let Some(current) = current else {
            return self.set_time(stored, kind, Some(words));
        };
        let said = self.reader().reschedule(words, &self.zoned(current)?).ok()?;
        if said.repeat.is_some() {
            let has_hour = guanjia_when::has_time_of_day(words);
            let words = if has_hour {
                words.to_owned()
            } else {
                format!("{words} {}", current.strftime("%R"))
            };
            return self.set_time(stored, kind, Some(&words));
        }
        let mut new = said.at.datetime();
        match self.reader().read(words) {
            Ok(When::Duration { seconds }) if step.arguments.contains_key("earlier") => {
                new = current - SignedDuration::from_secs(seconds)
            }
            Ok(When::Range {
                start,
                end,
                whole_days: false,
            }) if said.notes.is_empty() => {
                stored.minutes = end.duration_since(&start).as_mins();
                let first_hour = guanjia_when::prefixes(words)
                    .into_iter()
                    .find(|prefix| prefix.shape == guanjia_when::Shape::Hour);
                let first_hour = first_hour.and_then(|prefix| words.get(..prefix.len)).unwrap_or(words);
                new = self
                    .reader()
                    .reschedule(first_hour, &self.zoned(current)?)
                    .ok()?
                    .at
                    .datetime();
            }
            _ => {}
        }
        stored.is_all_day &= !guanjia_when::has_time_of_day(words);
        match &stored.repeat {
            Some(repeat) if step.text("on").is_none() && guanjia_when::is_hour_alone(words) => {
                let repeat = repeat.at(new.time());
                new = repeat.next_after(&self.now)?.datetime();
                stored.first = Some(new);
                stored.repeat = Some(repeat);
            }
            Some(_) => stored.changed.push((current, Some(new))),
            None => stored.first = Some(new),
        }
        (new > self.now.datetime() || stored.is_all_day).then_some(())
    }

    fn answer(&mut self, step: &Step) -> Option<()> {
        let today = self.now.date();
        let days = step
            .text("when")
            .map(|words| self.reader().days_of_plans(words))
            .transpose()
            .ok()?;
        let hours = match step.text("when").map(|words| self.reader().read(words)) {
            Some(Ok(When::Range {
                start,
                end,
                whole_days: false,
            })) => Some((start.time(), end.time())),
            Some(Ok(When::DateTime(at))) if step.route == "calendar.free" => {
                Some((at.time(), at.time().saturating_add(1.hour())))
            }
            _ => None,
        };
        let is_within = |stored: &Stored| {
            let mut times = self
                .times_on(stored, days.unwrap_or((today, today + 6.days())))
                .into_iter();
            let in_hours = |at: DateTime, (from, to)| {
                (at.time() >= from || (at + stored.minutes.minutes()).time() > from) && (at.time() < to || to <= from)
            };
            times.any(|at| {
                stored.is_all_day || step.route == "reminder.list" || hours.is_none_or(|hours| in_hours(at, hours))
            })
        };
        let has_today = days.is_none_or(|(first, last)| (first..=last).contains(&today));
        let is_shown = |stored: &&Stored| match (step.route, stored.kind) {
            ("memory.list", kind) => {
                kind == Kind::Fact && step.arguments.get("id").is_none_or(|id| *id == stored.number)
            }
            (_, Kind::Fact) | ("weather" | "clock" | "clock.days_off" | "pleasantry", _) => false,
            ("agenda.history", _) => step.arguments["id"] == stored.number,
            _ if stored.is_done != step.arguments.contains_key("done") => false,
            ("agenda.find", _) => step
                .text("words")
                .is_some_and(|words| fold(&stored.title).contains(&fold(words))),
            ("calendar.list", _) => is_within(stored),
            ("calendar.free", kind) => {
                kind == Kind::Event && is_within(stored) && days.is_some_and(|(first, last)| last <= first + 2.days())
            }
            ("reminder.list", kind) => kind == Kind::Reminder && (days.is_none() || is_within(stored)),
            (_, Kind::Todo) if step.arguments.contains_key("list") => stored
                .list
                .as_deref()
                .zip(step.text("list"))
                .is_some_and(|(a, b)| is_same_list(a, b)),
            (_, Kind::Todo) if step.arguments.contains_key("agenda") && days.is_some() => {
                is_within(stored)
                    || (stored.first.is_none()
                        && has_today
                        && hours.is_none()
                        && stored.list.as_deref().is_none_or(|list| !is_shopping(list)))
            }
            (_, Kind::Todo) => days.is_none() || is_within(stored) || (stored.first.is_none() && has_today),
            _ => step.arguments.contains_key("agenda") && is_within(stored),
        };
        let mut shown: Vec<Stored> = self.records.iter().filter(is_shown).cloned().collect();
        if step.arguments.contains_key("next") {
            shown.retain(|stored| stored.kind == Kind::Event || step.arguments.contains_key("also"));
            shown.sort_by_key(|stored| self.times(stored, 1));
            shown.truncate(1);
        }
        self.listed = shown.iter().map(|stored| stored.number).collect();
        self.it = self.listed.first().copied().filter(|_| self.listed.len() == 1);
        for stored in shown {
            self.show(&stored);
            if let Some(next) = self.times(&stored, 1).pop().filter(|_| step.route == "agenda.find") {
                let days = next.date().duration_since(today).as_hours() / 24;
                self.shown += &format!("{days} 天 {days} days ");
            }
        }
        self.last_question = Some(step.clone());
        Some(())
    }

    fn show(&mut self, stored: &Stored) {
        self.shown += &format!("{} {} ", stored.title, stored.place);
        for at in self.times(stored, 1) {
            let days = [Lang::ZhTw, Lang::En].map(|lang| show::near_date(at.date(), self.now.date(), lang));
            self.shown += &format!(
                "{} {} {} ",
                days.join(" "),
                at.strftime("%R"),
                (at + stored.minutes.minutes()).strftime("%R")
            );
        }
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
