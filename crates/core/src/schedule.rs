//! The owner's events and tasks, whichever plugins keep them; the time between them; and a week as a grid.

use guanjia_when::text::fold;
use guanjia_when::{Reader, When, show};
use jiff::civil::{Date, Time};
use jiff::{SignedDuration, ToSpan};

use serde_json::{Value, json};

use crate::rfc3339;
use crate::{Context, Error, Mention, Result, View, msg, text};

/// From one stored time up to another.
pub type Stretch = (i64, i64);

/// The longest that a task or an event's length may be said to be.
const MAX_LENGTH_DAYS: i64 = 366;
/// Seven of these and the hours fit in 60 columns.
const CELL_WIDTH: usize = 6;
/// Words that put a period in the future, folded.
const AHEAD: [&str; 7] = ["下", "明", "未来", "后天", "next", "tomorrow", "coming"];

/// One occurrence of an event.
#[derive(Clone, Default)]
pub struct Appointment {
    /// Use [`Appointment::shown_title`] for anything that is shown or returned.
    pub title: String,
    /// The name of its calendar.
    pub calendar: String,
    /// Its first instant, and the first after it.
    pub time: Stretch,
    /// Whether it is given in days.
    pub all_day: bool,
    /// Whether nothing else can be done meanwhile.
    pub is_busy: bool,
    /// Where its title is from, if that is outside text.
    pub outside: Option<String>,
    /// Its record, if the owner can change it.
    pub mention: Option<Mention>,
}

impl Appointment {
    /// Its title. Whoever reads one that is outside text is exposed.
    pub fn shown_title(&self, cx: &Context) -> &str {
        self.outside.iter().for_each(|source| cx.read_outside(source.clone()));
        &self.title
    }

    /// Whether any of it is within `stretch`. One that takes no time is where it starts.
    pub fn touches(&self, (from, to): Stretch) -> bool {
        self.time.0 < to && (self.time.1 > from || self.time.0 >= from)
    }
}

/// Events, and what the owner should know about how complete they are.
#[derive(Default)]
pub struct Agenda {
    /// In order of their starts.
    pub events: Vec<Appointment>,
    /// Such as that a calendar is out of date.
    pub notes: Vec<String>,
}

/// Something to be done.
pub struct Task {
    /// The number that the owner knows it by.
    pub id: i64,
    /// Its title.
    pub title: String,
    /// Where its title is from, if that is outside text.
    pub outside: Option<String>,
    /// Lower is more urgent.
    pub priority: u8,
    /// Its last day.
    pub due: Option<Date>,
    /// The hour on that day, if it has one.
    pub due_time: Option<Time>,
    /// How long it is expected to take.
    pub minutes: Option<u32>,
    /// When it was finished.
    pub done_at: Option<i64>,
}

impl Task {
    /// The kind of the records that are tasks.
    pub const KIND: &'static str = "todo";

    /// Its title. Whoever reads one that is outside text is exposed.
    pub fn shown_title(&self, cx: &Context) -> &str {
        self.outside.iter().for_each(|source| cx.read_outside(source.clone()));
        &self.title
    }
}

/// Each day from `first` to `last`.
pub fn each_day((first, last): (Date, Date)) -> impl Iterator<Item = Date> {
    first.series(1.day()).take_while(move |day| *day <= last)
}

/// The Monday and the Sunday of the week of `day`.
pub fn week_of(day: Date) -> (Date, Date) {
    let monday = day.saturating_sub(i64::from(day.weekday().to_monday_zero_offset()).days());
    (monday, monday.saturating_add(6.days()))
}

/// What is left of `windows`, which are in order, once `busy` is taken out.
pub fn gaps(windows: &[Stretch], busy: &[Stretch]) -> Vec<Stretch> {
    let (mut busy, mut gaps) = (busy.to_vec(), Vec::new());
    busy.sort_unstable();
    for &(mut from, to) in windows {
        for &(start, end) in busy.iter().filter(|(start, end)| *start < to && start < end) {
            gaps.extend((start > from).then_some((from, start)));
            from = from.max(end);
        }
        gaps.extend((from < to).then_some((from, to)));
    }
    gaps
}

/// A time as `guanjia when --json` prints it.
pub fn when_as_json(when: &When) -> Value {
    match when {
        When::Date(date) => json!({"kind": "date", "start": date}),
        When::DateTime(at) => json!({"kind": "datetime", "start": rfc3339(at)}),
        When::Range { start, end, whole_days } => {
            let edge = |at: &jiff::ZonedDateTime| if *whole_days { at.date().to_string() } else { rfc3339(at) };
            json!({"kind": "range", "start": edge(start), "end": edge(end)})
        }
        When::Duration { seconds } => json!({"kind": "duration", "seconds": seconds}),
        When::Repeat { next, .. } => json!({"kind": "repeat", "next": next.iter().map(rfc3339).collect::<Vec<_>>()}),
    }
}

impl Agenda {
    /// The times that are taken.
    pub fn busy(&self) -> Vec<Stretch> {
        self.events.iter().filter(|event| event.is_busy).map(|event| event.time).collect()
    }
}

impl Context<'_> {
    /// The days that `words` name when looking back: a bare 週一 or 十一月 is the last one, not the next.
    pub fn past_days(&self, words: &str) -> Result<(Date, Date)> {
        let days = self.reader().days(words).map_err(|error| Error::time(words, error))?;
        let is_ahead = AHEAD.iter().any(|word| fold(words).contains(word));
        let backs = [6.days(), 1.month(), 1.year()].into_iter().filter(|_| !is_ahead);
        let earlier = backs
            .filter_map(|back| Reader::new(self.now().checked_sub(back).ok()?, self.config().hours()).days(words).ok());
        Ok(std::iter::once(days).chain(earlier).find(|days| days.0 <= self.now().date()).unwrap_or(days))
    }

    /// The events of every plugin that touch these days.
    pub fn agenda(&self, days: (Date, Date)) -> Result<Agenda> {
        let (mut agenda, stretch) = (Agenda::default(), self.stretch_of(days));
        for plugin in self.registry().open_to(self.audience()) {
            let Agenda { events, notes } = plugin.events(self, stretch)?;
            agenda.events.extend(events);
            agenda.notes.extend(notes);
        }
        agenda.events.sort_by_key(|event| (event.time.0, !event.all_day, event.time.1));
        Ok(agenda)
    }

    /// The tasks of every plugin that are open, or were finished at `since` or later.
    pub fn tasks(&self, since: i64) -> Result<Vec<Task>> {
        let of_each = self.registry().open_to(self.audience()).map(|plugin| plugin.tasks(self, since));
        Ok(of_each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// `time` on `day` in the owner's zone, as it is stored.
    pub fn second_at(&self, day: Date, time: Time) -> i64 {
        let at = self.now().time_zone().to_timestamp(day.to_datetime(time));
        at.map_or(if day.year() < 0 { i64::MIN } else { i64::MAX }, |at| at.as_second())
    }

    /// From the start of the first day to the end of the last.
    pub fn stretch_of(&self, (first, last): (Date, Date)) -> Stretch {
        (self.second_at(first, Time::MIN), self.second_at(last.saturating_add(1.day()), Time::MIN))
    }

    /// A length of time such as 兩小時 or 90m, in whole minutes.
    pub fn minutes(&self, words: &str) -> Result<u32> {
        match self.reader().read(words) {
            Ok(When::Duration { seconds }) if (60..=MAX_LENGTH_DAYS * 86_400).contains(&seconds) => {
                Ok((seconds / 60) as u32)
            }
            _ => Err(Error::invalid(msg!("length-unknown", text = text::shorten(words, 60), limit = MAX_LENGTH_DAYS))),
        }
    }

    /// A stretch with its date, weekday and hours: 2026-12-29（週二）14:00–16:00.
    pub fn say_stretch(&self, (start, end): Stretch) -> String {
        let (start, end) = (self.at(start), self.at(end));
        let until = match end.duration_since(&start) {
            length if length <= SignedDuration::ZERO => String::new(),
            _ if end.date() == start.date() => format!("–{}", end.strftime("%H:%M")),
            _ => format!(" – {}", show::moment(&end, self.lang())),
        };
        show::moment(&start, self.lang()) + &until
    }

    /// The week of `day`, with a column for each day and a row for each hour.
    pub fn week_grid(&self, day: Date, events: &[Appointment]) -> View {
        let (week, hour_of) = (week_of(day), |second: i64| self.at(second).hour());
        let events: Vec<&Appointment> = events.iter().filter(|event| event.touches(self.stretch_of(week))).collect();
        let edges = events
            .iter()
            .filter(|event| !event.all_day)
            .flat_map(|event| [event.time.0, event.time.0.max(event.time.1 - 1)]);
        let (first, last) = edges.map(hour_of).fold((9, 17), |(first, last), hour| (hour.min(first), hour.max(last)));
        let cell = |stretch: Stretch, all_day: bool, is_top: bool| {
            let here: Vec<_> =
                events.iter().filter(|event| event.all_day == all_day && event.touches(stretch)).collect();
            let starting: Vec<_> = here.iter().filter(|event| is_top || event.time.0 >= stretch.0).collect();
            let others = if starting.len() > 1 { format!("+{}", starting.len() - 1) } else { String::new() };
            match starting.first() {
                Some(event) => text::clip(event.shown_title(self), CELL_WIDTH.saturating_sub(others.len())) + &others,
                None => (if here.is_empty() { "·" } else { "│" }).to_owned(),
            }
        };
        let row = |label: String, cell: &dyn Fn(Date) -> String| {
            std::iter::once(label).chain(each_day(week).map(cell)).collect::<Vec<_>>()
        };
        let name = |day: Date| {
            self.say(msg!(
                "grid-day",
                weekday = i64::from(day.weekday().to_monday_one_offset()),
                day = i64::from(day.day())
            ))
        };
        let mut rows = vec![row(String::new(), &name)];
        if events.iter().any(|event| event.all_day) {
            rows.push(row("*".to_owned(), &|day| cell(self.stretch_of((day, day)), true, true)));
        }
        rows.extend((first..=last).map(|hour| {
            row(format!("{hour:02}"), &|day| {
                let start = self.second_at(day, Time::constant(hour, 0, 0, 0));
                cell((start, start.saturating_add(3600)), false, hour == first)
            })
        }));
        View::default().heading(self.titled(msg!("grid-week"), Some(week))).table(rows)
    }
}
