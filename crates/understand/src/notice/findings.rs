//! From the marked lines of a notice to its findings: one for each date that is still to come and concerns the reader.

use jiff::civil::{Date, Time};
use jiff::{ToSpan, ZonedDateTime};

use super::line::Cue;
use super::marks::{ClockMark, Marked};
use super::site::Site;
use super::{Finding, Kind, details, titles};

const MOST_QUOTED: usize = 120;

pub(super) fn all(notice: &[Marked], now: &ZonedDateTime) -> Vec<Finding> {
    let mut found: Vec<Finding> = Vec::new();
    for (row, marked) in notice.iter().enumerate() {
        for position in 0..marked.days.len() {
            if let Some(finding) = Site::new(notice, row, position).finding(now, found.last()) {
                add(&mut found, finding);
            }
        }
    }
    let mut events = found.iter_mut().filter(|finding| finding.kind == Kind::Event);
    if let (Some(only), None) = (events.next(), events.next()) {
        complete(only, notice);
    }
    // A bill states its sum apart from its one date.
    if let [bill] = &mut found[..]
        && bill.kind == Kind::Deadline
        && bill.reference.is_none()
    {
        let is_owed = |marked: &&Marked| marked.line.has(Cue::Deadline, &marked.line.whole());
        bill.reference = notice
            .iter()
            .filter(is_owed)
            .find_map(|marked| details::amount(&marked.line, &marked.line.whole()));
    }
    found
}

/// Gives a notice's only `event` an hour to arrive at, a place and something to bring, from anywhere in the notice.
fn complete(event: &mut Finding, notice: &[Marked]) {
    let is_about_arriving =
        |marked: &&Marked| marked.days.is_empty() && marked.line.has(Cue::Arrival, &marked.line.whole());
    if event.start.is_none() {
        let arrival = notice
            .iter()
            .filter(is_about_arriving)
            .find_map(|marked| marked.clocks.first());
        event.start = arrival.map(|clock| clock.start);
    }
    if event.place.is_none() {
        event.place = notice.iter().find_map(details::labelled_place);
    }
    if event.to_bring.is_none() {
        event.to_bring = notice.iter().find_map(|marked| details::to_bring(&marked.line));
    }
}

/// Adds `new`, unless it only says more about a finding that is there.
fn add(found: &mut Vec<Finding>, new: Finding) {
    let is_the_same = |old: &&mut Finding| {
        let is_at_another_time = old.start.is_some() && new.start.is_some() && old.start != new.start;
        (old.day, old.kind) == (new.day, new.kind) && !is_at_another_time
    };
    match found.iter_mut().find(is_the_same) {
        Some(old) => {
            if old.start.is_none() && new.start.is_some() {
                old.start = new.start;
                old.end = new.end;
            } else if new.kind != Kind::Event && !old.title.contains(&new.title) {
                old.title = format!("{}; {}", old.title, new.title);
            }
            old.quote = format!("{} … {}", old.quote, new.quote);
            old.place = old.place.take().or(new.place);
            old.has_wrong_weekday |= new.has_wrong_weekday;
        }
        None => found.push(new),
    }
}

impl Site<'_> {
    fn finding(&self, now: &ZonedDateTime, previous: Option<&Finding>) -> Option<Finding> {
        let kind = self.kind();
        if self.is_given_up(kind) || self.only_describes(kind) || self.is_an_aside(kind) {
            return None;
        }
        // An event is at the start of a range, and a deadline at its end.
        let is_an_event = kind == Kind::Event;
        let (day, clock) = match is_an_event {
            true => (self.day.first, self.hour_of_event()),
            false => (self.day.last.unwrap_or(self.day.first), self.hour_of_deadline()),
        };
        let start = match clock {
            Some(clock) if is_an_event => Some(clock.start),
            Some(clock) => clock.end.or(Some(clock.start)),
            None if self.line().has(Cue::SameHour, &self.sentence) => previous.and_then(|previous| previous.start),
            None => None,
        };
        if !self.is_to_come(kind, day, start, now) {
            return None;
        }
        let mut finding = Finding {
            kind,
            title: titles::of(self, kind),
            day,
            last_day: None,
            start,
            end: None,
            place: None,
            to_bring: None,
            reference: None,
            quote: self.quote(clock),
            has_wrong_weekday: self.day.has_wrong_weekday,
        };
        if is_an_event {
            finding.last_day = self.day.last;
            finding.end = clock.and_then(|clock| clock.end);
            finding.place = details::place(self);
            finding.to_bring = self.below().find_map(|marked| details::to_bring(&marked.line));
            finding.reference = self
                .notice
                .iter()
                .find_map(|marked| details::booking_code(&marked.line));
        } else {
            finding.reference = details::amount(self.line(), &self.line().sentence_around(&self.day.span));
        }
        Some(finding)
    }

    fn is_to_come(&self, kind: Kind, day: Date, start: Option<Time>, now: &ZonedDateTime) -> bool {
        let line = self.line();
        let today = now.date();
        let is_told_as_past = line.has(Cue::Past, &self.clause);
        if day == today {
            // Today's date is mostly the notice's own.
            let is_due_today = kind == Kind::Deadline && line.closing(Cue::Through, &self.before()).is_none();
            return !is_told_as_past && start.map_or(is_due_today, |start| start > now.time());
        }
        // A day with no hour that is over a year away is the end of a contract or of a document's validity.
        let is_an_expiry = start.is_none() && day > today.saturating_add(1.year());
        // A date with no year that is spoken of as past, and is months ahead, is last year's.
        let is_last_years = kind == Kind::Event && is_told_as_past && day > today.saturating_add(2.months());
        day > today && !is_an_expiry && !is_last_years
    }

    /// Its sentence, and the line that its hour is on if that is another.
    fn quote(&self, clock: Option<&ClockMark>) -> String {
        let line = self.line();
        let sentence = line.sentence_around(&self.day.span);
        let quoted = if sentence.len() <= MOST_QUOTED / 2 {
            &sentence
        } else {
            &self.clause
        };
        let mut quote = line.text(quoted).trim().to_owned();
        let is_the_clock = |own: &ClockMark| clock.is_some_and(|clock| std::ptr::eq(own, clock));
        let clocks_row = self
            .notice
            .iter()
            .position(|marked| marked.clocks.iter().any(is_the_clock));
        if let Some(row) = clocks_row.filter(|row| *row != self.row) {
            let other = &self.notice[row].line;
            quote = format!("{quote} … {}", other.text(&other.whole()));
        }
        quote.chars().take(MOST_QUOTED).collect()
    }
}
