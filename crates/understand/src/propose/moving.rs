//! Giving a stored record another time.

use guanjia_when::{Lang, Shape, show};
use jiff::civil::DateTime;
use jiff::{SignedDuration, ToSpan};
use serde_json::json;

use super::Proposer;
use super::names::Target;
use crate::dialogue::{Kind, Record};
use crate::marks::{Cue, Role, Span};
use crate::reading::{Intent, Reading, Step};
use crate::times::{self, Time};
use crate::titles;

/// One way to take a time as a record's new one.
pub(super) struct Destination {
    /// Words that the tools read as it.
    words: String,
    /// Whether `words` are a length by which it comes earlier.
    is_earlier: bool,
    /// When that is, unless it is only a length.
    pub(super) at: Option<DateTime>,
    /// How it was arrived at, as a feature.
    making: &'static str,
}

impl Destination {
    pub(super) fn new(words: String, at: Option<DateTime>, making: &'static str) -> Self {
        Self {
            words,
            is_earlier: false,
            at,
            making,
        }
    }

    pub(super) fn step(&self, record: &Record, on: Option<&str>) -> Step {
        let (route, id) = match record.kind {
            Kind::Todo if on.is_none() && !self.is_earlier => {
                return Step::new("todo.postpone", json!({"id": record.number, "to": self.words}));
            }
            Kind::Reminder => ("reminder.move", record.number),
            Kind::Event => ("calendar.move", record.number),
            _ => ("agenda.move", record.key),
        };
        Step::new(
            route,
            json!({"id": id, "when": self.words, "on": on, "earlier": self.is_earlier}),
        )
    }
}

impl Proposer<'_> {
    pub(super) fn moves(&self, target: &Target, readings: &mut Vec<Reading>) {
        let record = &target.record;
        // A new hour from some day on is neither for one time nor for all.
        let from_a_day_on = self.moves_from_a_day_on(target);
        if !from_a_day_on.is_empty() {
            readings.extend(from_a_day_on);
            return;
        }
        let mut days: Vec<Option<&Time>> = vec![None];
        let next_day = record
            .next
            .and_then(|next| Time::read(next.date().to_string(), Vec::new(), self.dialogue));
        if record.repeat.is_some() {
            days.extend(self.days_of(target).filter(|time| time.marks.len() == 1).map(Some));
            // "Move the next one to 2:30" names no day.
            if days.len() == 1 && self.means_the_other_reach(false) {
                days.extend(next_day.as_ref().map(Some));
            }
        }
        for on in days {
            let current = self.current(record, on);
            let is_apart = |time: &&Time| on.is_none_or(|on| on.marks.iter().all(|mark| !time.marks.contains(mark)));
            for time in self
                .times
                .iter()
                .filter(is_apart)
                .filter(|time| !self.is_when_it_ends(time))
            {
                let mut destinations = self.by_length(record, time, current.filter(|_| on.is_none()));
                let anew = self
                    .as_a_yearly_date(record, time)
                    .or_else(|| self.as_a_day_of_its_month(record, time))
                    .or_else(|| self.as_a_new_weekday(record, time))
                    .or_else(|| self.as_a_repeat_from_its_day(record, time));
                match anew.filter(|_| on.is_none()) {
                    Some(repeat) => destinations.push(repeat),
                    None => destinations.extend(self.by_time(time, current)),
                }
                for destination in destinations {
                    let step = destination.step(record, on.map(|on| on.words.as_str()));
                    let is_for_all = time.repeat.is_some()
                        || ["yearly", "weekly"].contains(&destination.making)
                        || guanjia_when::is_hour_alone(&destination.words);
                    let is_once = on.is_some() || (record.repeat.is_some() && !is_for_all);
                    let mut reading = Reading::new(if is_once { Intent::MoveOnce } else { Intent::Move }, vec![step]);
                    self.note_marks(&mut reading, target, on, Some(time));
                    self.note_destination(&mut reading, &destination, current);
                    reading.is_a_guess = self.may_be_no_move(record, time, &destination);
                    reading.is_a_guess |= record.repeat.is_some() && self.means_the_other_reach(is_once);
                    readings.extend(self.with_a_new_place(&mut reading, record, time));
                    readings.push(reading);
                }
            }
        }
        readings.extend(self.to_the_other_half(target));
        readings.extend(self.to_bare_minutes(target));
        let is_for_good = self.sentence.has(Cue::Always) || self.times.iter().any(|time| time.repeat.is_some());
        if record.kind == Kind::Reminder && target.has_rung && !is_for_good {
            for delay in self.times.iter().map(Some).chain([None]) {
                let arguments = json!({"id": record.number, "delay": delay.map(|delay| &delay.words)});
                let mut reading = Reading::of(Intent::Snooze, "reminder.snooze", arguments);
                self.note_marks(&mut reading, target, None, delay);
                reading.merit += 1;
                readings.push(reading);
            }
        }
    }

    /// The move with the event's place changed too, if the sentence gives one. The move alone is then in doubt.
    fn with_a_new_place(&self, moving: &mut Reading, record: &Record, time: &Time) -> Option<Reading> {
        let sentence = self.sentence;
        let used = time.spans(sentence);
        let follows_the_time = |whole: &Span| used.iter().any(|span| sentence.after_spaces(span.end) == whole.start);
        let is_said_outright = sentence.has(Cue::PlaceLead);
        let is_a_place = |(whole, name): &(Span, Span)| {
            let has_a_clause = sentence.is_chinese && whole.start > 0 && sentence.is_break(whole.start - 1);
            is_said_outright || ((follows_the_time(whole) || has_a_clause) && whole != name)
        };
        // In a move, nothing is done at the place, so in Chinese too all that follows 在 is its name.
        let after_zai = || {
            let start = used
                .iter()
                .map(|span| span.end)
                .max()
                .filter(|end| sentence.folded.get(*end) == Some(&'在'))?
                + 1;
            let name = titles::trimmed(sentence, start..sentence.len());
            (!name.is_empty() && sentence.share_a_clause(&(start..start), Some(&(name.end..name.end)))).then_some(name)
        };
        if record.kind != Kind::Event || moving.intent != Intent::Move {
            return None;
        }
        let name = self
            .places(&used)
            .into_iter()
            .find(is_a_place)
            .map(|(_, name)| name)
            .or_else(after_zai)?;
        let mut both = moving.clone();
        both.steps.push(Step::new(
            "agenda.edit",
            json!({"id": record.key, "place": sentence.text(&name)}),
        ));
        both.note_if("with a place", is_said_outright);
        both.merit += 1;
        moving.note_if("without its place", is_said_outright);
        moving.is_a_guess = true;
        Some(both)
    }

    /// Whether the sentence asks for every time of a repeat though `is_once`, or the other way round.
    fn means_the_other_reach(&self, is_once: bool) -> bool {
        let sentence = self.sentence;
        let says_so = |word: &Span| {
            ["only", "the next", "once", "这次", "下次"]
                .iter()
                .any(|own| sentence.folded_text(word).contains(own))
        };
        let says_once = sentence.spans(Cue::Once).iter().any(says_so);
        let says_always = sentence.has(Cue::Always) || self.times.iter().any(|time| time.repeat.is_some());
        if is_once {
            sentence.has(Cue::Always) && !says_once
        } else {
            says_once && !says_always
        }
    }

    /// Whether the sentence has a likelier use for `time` than to move `record` to `destination`.
    fn may_be_no_move(&self, record: &Record, time: &Time, destination: &Destination) -> bool {
        let sentence = self.sentence;
        let marks = || time.marks.iter().map(|mark| &sentence.times[*mark]);
        // 改成一個半小時 names no direction, and so is how long an event lasts.
        let is_a_length = record.kind == Kind::Event
            && destination.making == "later"
            && marks().all(|mark| mark.shape == Shape::Duration)
            && !sentence.has(Cue::Later);
        let is_one_more = sentence.has(Cue::Another)
            && !sentence.has(Cue::Move)
            && destination.at.is_some()
            && record.kind != Kind::Todo;
        // What is on a list has amounts, and no hours: "bump the avocados up to 6".
        let is_an_amount = record.list.is_some() && marks().all(|mark| mark.role == Role::Number);
        // 週一、週三不必提醒 names the days that it is not to be on.
        let is_left_out = time.repeat.is_some()
            && record.repeat.is_some()
            && sentence.has(Cue::Cancel)
            && !sentence.has_any(&[Cue::Move, Cue::Correct]);
        // 三個月後再回診, said after today's visit, is another visit.
        let is_over = record.kind == Kind::Event
            && !record.is_all_day
            && record.next.is_some_and(|start| start < self.dialogue.now.datetime())
            && record.repeat.is_none()
            && sentence
                .spans(Cue::Move)
                .iter()
                .all(|word| sentence.folded[word.start] == '是');
        let is_a_new_end = record.kind == Kind::Event && self.change_of_length().is_some();
        is_a_length
            || is_a_new_end
            || is_one_more
            || is_an_amount
            || is_left_out
            || is_over
            || self.is_when_it_restarts(time)
    }

    /// Whether `time` follows words such as "finishes" or "runs until", and so is no new start.
    fn is_when_it_ends(&self, time: &Time) -> bool {
        time.marks.iter().map(|mark| &self.sentence.times[*mark]).any(|mark| {
            let lead = self.sentence.folded_text(&(mark.span.start..mark.core.start));
            let follows_the_verb = ["it end ", "it finish ", "结束改", "结束改到", "结束改成"]
                .iter()
                .any(|verb| self.sentence.folded_text(&(0..mark.span.start)).ends_with(verb));
            let has_the_verb = ["finish", "end", "run", "goes"]
                .iter()
                .any(|verb| lead.starts_with(verb));
            (mark.role == Role::End && has_the_verb) || (follows_the_verb && time.has_hour)
        })
    }

    /// "I meant am" keeps the hour and changes its half of the day.
    fn to_the_other_half(&self, target: &Target) -> Option<Reading> {
        let record = &target.record;
        let next = record
            .next
            .filter(|_| !record.is_all_day && self.sentence.times.is_empty())?;
        let other_half = if next.hour() < 12 { "pm" } else { "am" };
        let tokens = &self.sentence.tokens;
        let position = tokens.iter().position(|token| token.text == other_half)?;
        if position > 0 && ["i", "not"].contains(&tokens[position - 1].text.as_str()) {
            return None;
        }
        let at = next.date().to_datetime(next.time().wrapping_add(12.hours()));
        let format = if record.repeat.is_some() { "%R" } else { "%FT%R" };
        let destination = Destination::new(at.strftime(format).to_string(), Some(at), "named half");
        let mut reading = Reading::new(Intent::Move, vec![destination.step(record, None)]);
        self.note_destination(&mut reading, &destination, Some(next));
        Some(reading)
    }

    /// "Make it 20", said of a timer that has just been set, is in minutes.
    fn to_bare_minutes(&self, target: &Target) -> Option<Reading> {
        let record = &target.record;
        let now = self.dialogue.now.datetime();
        let is_running =
            record.kind == Kind::Reminder && record.repeat.is_none() && record.next?.duration_since(now).as_hours() < 2;
        let number = self
            .sentence
            .tokens
            .iter()
            .find(|token| token.masked() == "0")
            .filter(|_| is_running && target.is_it)?;
        let is_bare = self
            .sentence
            .times
            .iter()
            .all(|time| time.role == Role::Number && time.core == number.span);
        let minutes = number
            .text
            .parse::<i64>()
            .ok()
            .filter(|minutes| is_bare && (1..=120).contains(minutes))?;
        // For anything but a timer, a small number is an hour.
        let at = now
            .checked_add(minutes.minutes())
            .ok()
            .filter(|_| record.is_alarm || minutes > 12)?;
        let destination = Destination::new(at.strftime("%FT%T").to_string(), Some(at), "bare minutes");
        let mut reading = Reading::new(Intent::Move, vec![destination.step(record, None)]);
        self.note_destination(&mut reading, &destination, None);
        Some(reading)
    }

    /// A birthday that is given another date has it every year.
    fn as_a_yearly_date(&self, record: &Record, time: &Time) -> Option<Destination> {
        let next = self.dialogue.zoned(record.next.filter(|_| record.is_all_day)?)?;
        let after_it = record.repeat.as_ref()?.next_after(&next.end_of_day().ok()?)?;
        let is_yearly = after_it.duration_since(&next).as_hours() > 300 * 24;
        let read = |words| Time::read(words, Vec::new(), self.dialogue);
        // "The 21st" is in the month that it was in.
        let in_its_month = || read(format!("每年{}月{}日", next.month(), day_of_the_month(&time.words)?));
        let yearly = in_its_month().or_else(|| read(format!("每年{}", time.words)))?;
        (is_yearly && !self.sentence.has(Cue::Once)).then(|| Destination::new(yearly.words, None, "yearly"))
    }

    /// 改到十號 moves the next time of a monthly repeat within its own month, and with 以後 gives it that day for good.
    fn as_a_day_of_its_month(&self, record: &Record, time: &Time) -> Option<Destination> {
        let (day, next) = (day_of_the_month(&time.words)?, record.next?);
        let after_it = record.repeat.as_ref()?.next_day_after(next.date())?;
        if after_it.day() != next.day() || after_it.duration_since(next.date()).as_hours() > 100 * 24 {
            return None;
        } else if self.sentence.has(Cue::Always) {
            return Some(Destination::new(format!("每月{day}號"), None, "weekly"));
        }
        let at = next.with().day(day.try_into().ok()?).build().ok();
        let at = at.filter(|at| *at > self.dialogue.now.datetime())?;
        Some(Destination::new(at.date().to_string(), Some(at), "as said"))
    }

    /// "Every month", said of something on the 1st, is on the 1st of every month.
    fn as_a_repeat_from_its_day(&self, record: &Record, time: &Time) -> Option<Destination> {
        let day = record
            .next
            .filter(|_| record.repeat.is_none() && time.repeat.is_some())?
            .date();
        let anchored = Time::read(format!("{} starting {day}", time.words), Vec::new(), self.dialogue)?;
        (day > self.dialogue.now.date() && anchored.first.date() == day)
            .then(|| Destination::new(anchored.words, None, "as said"))
    }

    /// 以後都改週四 gives a repeat another weekday for good.
    fn as_a_new_weekday(&self, record: &Record, time: &Time) -> Option<Destination> {
        if record.repeat.is_none()
            || time.repeat.is_some()
            || !self.sentence.has(Cue::Always)
            || guanjia_when::is_hour_alone(&time.words)
        {
            return None;
        }
        let every = if self.sentence.is_chinese { "每" } else { "every " };
        let weekly = Time::read(
            format!("{every}{}", time.words.trim_start_matches("on ")),
            Vec::new(),
            self.dialogue,
        )?;
        weekly
            .repeat
            .is_some()
            .then(|| Destination::new(weekly.words, None, "weekly"))
    }

    /// Where `record` may go if `time` is a length. `next` is when it is, unless one of its days is named.
    fn by_length(&self, record: &Record, time: &Time, next: Option<DateTime>) -> Vec<Destination> {
        let sentence = self.sentence;
        let [mark] = time.marks[..] else { return Vec::new() };
        let Some(seconds) = times::seconds_of(&sentence.times[mark], self.dialogue) else {
            return Vec::new();
        };
        let length = show::duration(seconds, Lang::En);
        let words = sentence.folded_text(&sentence.times[mark].core);
        let may_be_earlier = sentence.has(Cue::Earlier) || words.ends_with("earlier");
        let is_set_afresh = record.is_alarm && record.repeat.is_none() && sentence.times[mark].shape == Shape::Duration;
        let may_be_later = sentence.has(Cue::Later) || !(may_be_earlier || is_set_afresh);
        let mut destinations = Vec::new();
        for (is_possible, is_earlier, making) in [(may_be_later, false, "later"), (may_be_earlier, true, "earlier")] {
            if !is_possible {
                continue;
            }
            destinations.push(Destination {
                words: length.clone(),
                is_earlier,
                at: None,
                making,
            });
            // A length moves one time of a repeat, so all of them are moved by naming the hour.
            let shift = SignedDuration::from_secs(if is_earlier { -seconds } else { seconds });
            let hour = next
                .filter(|_| record.repeat.is_some())
                .map(|next| next.time().wrapping_add(shift));
            destinations.extend(hour.map(|hour| Destination::new(hour.strftime("%R").to_string(), None, making)));
        }
        // "Make it 15 minutes" sets a timer afresh.
        if record.kind == Kind::Reminder && record.repeat.is_none() && sentence.times[mark].shape == Shape::Duration {
            let at = self.dialogue.now.datetime().checked_add(seconds.seconds()).ok();
            let afresh = |at: DateTime| Destination::new(at.strftime("%FT%T").to_string(), Some(at), "afresh");
            destinations.extend(at.map(afresh));
        }
        destinations
    }

    /// Where something that is at `current` may go if `time` is its new time.
    pub(super) fn by_time(&self, time: &Time, current: Option<DateTime>) -> Vec<Destination> {
        if matches!(time.marks[..], [mark] if self.sentence.times[mark].shape == Shape::Duration) {
            return Vec::new();
        }
        let from = current
            .and_then(|at| self.dialogue.zoned(at))
            .unwrap_or(self.dialogue.now.clone());
        // 後天同一時間 keeps the record's hour, and not the present one.
        let same_time = self
            .sentence
            .spans(Cue::SameTime)
            .pop()
            .map(|span| self.sentence.text(&span));
        let words = time.words.trim_end_matches(&same_time.unwrap_or_default()).trim_end();
        let Ok(moved) = self.dialogue.reader().reschedule(words, &from) else {
            return Vec::new();
        };
        let to = moved.at.datetime();
        let is_bare = guanjia_when::has_bare_hour(&time.words) && time.repeat.is_none();
        let is_hour = guanjia_when::is_hour_alone(&time.words);
        let instead = |at: DateTime, making| {
            Destination::new(
                at.strftime(if is_hour { "%R" } else { "%FT%R" }).to_string(),
                Some(at),
                making,
            )
        };
        let making = if is_bare { "usual half" } else { "as said" };
        let mut destinations = vec![Destination::new(words.to_owned(), Some(to), making)];
        if is_bare {
            destinations.push(instead(
                to.date().to_datetime(to.time().wrapping_add(12.hours())),
                "other half",
            ));
        }
        let Some(from) = current else { return destinations };
        // 改成每天四點十五分 stays in the half of the day that it was in.
        if time.repeat.is_some() && guanjia_when::has_bare_hour(&time.words) {
            let distance = |half: &Time| half.first.time().duration_since(from.time()).abs();
            let nearest = time
                .clone()
                .in_either_half(self.dialogue)
                .into_iter()
                .min_by_key(distance);
            let nearest = nearest.filter(|half| distance(half).as_hours() < 3);
            if let Some(half) = nearest {
                return vec![Destination::new(half.words, Some(half.first.datetime()), "as said")];
            }
        }
        // 改到晚上 keeps an hour that is in the evening already, and moves a morning hour twelve hours on.
        if !time.has_hour && guanjia_when::has_time_of_day(&time.words) {
            let hour = from.hour() % 12 + if to.hour() >= 12 { 12 } else { 0 };
            destinations.push(instead(to.date().at(hour, from.minute(), 0, 0), "keeps its hour"));
        }
        // 改週四, said of something next week, can mean that week's.
        let weeks = (from.date().duration_since(to.date()).as_hours() / 24 + 3) / 7;
        if !is_hour && time.repeat.is_none() && weeks > 0 && day_of_the_month(words).is_none() {
            destinations.extend(to.checked_add(weeks.weeks()).map(|at| instead(at, "in its week")));
        }
        destinations
    }

    pub(super) fn note_destination(&self, reading: &mut Reading, destination: &Destination, current: Option<DateTime>) {
        let making = destination.making;
        reading.note("how", making);
        if let (Some(from), Some(to)) = (current, destination.at) {
            let hours = to.time().duration_since(from.time()).abs().as_hours();
            reading.note_shared(making, &format!("hours away {}", (hours / 2).min(4)));
            reading.note(
                "goes",
                &format!("{:?} past {}", to.cmp(&from), to <= self.dialogue.now.datetime()),
            );
            if making.ends_with("half") {
                self.note_half(reading, to.hour());
            }
        }
        let directions = self.sentence.spans_of(&[Cue::Earlier, Cue::Later]);
        reading.note_shared(
            making,
            if directions.is_empty() {
                "no direction"
            } else {
                "a direction"
            },
        );
        for span in directions {
            reading.note_shared(making, &self.sentence.folded_text(&span));
        }
    }

    /// When `record` is, on the days `on` if those are named.
    fn current(&self, record: &Record, on: Option<&Time>) -> Option<DateTime> {
        let next = record.next?;
        let (Some(on), Some(repeat)) = (on, &record.repeat) else {
            return Some(next);
        };
        let (first, last) = self.dialogue.reader().days_of_plans(&on.words).ok()?;
        Some(repeat.days_between(first, last).next()?.to_datetime(next.time()))
    }
}

/// The 21 of "on the 21st" or 21號, if `words` say no more than that.
fn day_of_the_month(words: &str) -> Option<u8> {
    let number = words.trim_start_matches("on ").trim_start_matches("the ");
    let day = ["st", "nd", "rd", "th", "號", "号", "日"]
        .iter()
        .find_map(|ending| number.strip_suffix(ending));
    let (length, value) = guanjia_when::numerals::leading(day?)?;
    value.parse().ok().filter(|_| Some(length) == day.map(str::len))
}
