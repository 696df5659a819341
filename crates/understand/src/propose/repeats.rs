//! Changing the days of what is stored: a repeat ends, pauses or loses some days, or an item gets one more time.

use guanjia_when::{Lang, Repeat, Shape, When};
use jiff::ToSpan;
use serde_json::json;

use super::Proposer;
use super::ending::removing;
use super::moving::Destination;
use super::names::Target;
use crate::dialogue::{Kind, Record};
use crate::marks::{Cue, Role, Span, overlaps};
use crate::reading::{Intent, Reading};
use crate::times::{self, Time};

impl Proposer<'_> {
    pub(super) fn new_days(&self, target: &Target, readings: &mut Vec<Reading>) {
        for time in &self.times {
            let own = [
                self.ended(target, time),
                self.paused(target, time),
                self.without_days(target, time),
            ];
            for (how, mut reading) in own.into_iter().flatten().chain(self.copies(target, time)) {
                self.note_marks(&mut reading, target, None, Some(time));
                reading.note("new days", how);
                readings.push(reading);
            }
        }
    }

    /// Whether `time` is where something stops, rather than a day that is singled out.
    pub(super) fn is_a_bound(&self, time: &Time) -> bool {
        let sentence = self.sentence;
        let says_until = time.marks.iter().map(|mark| &sentence.times[*mark]).any(|mark| {
            // The "to" of "move it to Friday" and the 到 of 改到週五 are no "until".
            mark.role == Role::End
                && sentence.cue_up_to(Cue::Move, mark.core.start, 0).is_none()
                && !sentence.folded_text(&mark.span).starts_with("to ")
        });
        let follows_after = |mark: &usize| {
            sentence
                .folded_text(&(0..sentence.times[*mark].core.start))
                .ends_with("after ")
                || sentence.times[*mark].words.starts_with("after ")
        };
        let stops_after = sentence.has(Cue::Cancel) && time.marks.iter().any(follows_after);
        time.repeat.is_none() && !time.has_hour && (says_until || stops_after || sentence.has(Cue::LastDay))
    }

    /// Whether `time` is the day on which something starts again: "resume on Friday", 週五恢復.
    pub(super) fn is_when_it_restarts(&self, time: &Time) -> bool {
        let sentence = self.sentence;
        let is_beside = |word: &Span| {
            time.spans(sentence)
                .iter()
                .all(|span| sentence.share_a_clause(word, Some(span)))
        };
        let is_last = time.marks.contains(&sentence.times.len().saturating_sub(1));
        time.repeat.is_none() && !time.has_hour && is_last && sentence.spans(Cue::Restart).iter().any(is_beside)
    }

    /// Whether `time` is every such weekday, and `record` happens on other days too.
    pub(super) fn names_some_of_its_days(&self, record: &Record, time: &Time) -> bool {
        let today = self.dialogue.now.date();
        let count = |repeat: &Repeat| repeat.days_between(today, today.saturating_add(27.days())).count();
        match (&record.repeat, &time.repeat) {
            (Some(own), Some(named)) => count(named) < count(own) - count(own) / 4,
            // 以後週三不用 is every Wednesday too.
            (Some(own), None) => self.sentence.has(Cue::Always) && is_a_weekday(&time.words) && count(own) > 4,
            (None, _) => false,
        }
    }

    /// "Stop after Friday", 吃到週五就好.
    fn ended(&self, target: &Target, time: &Time) -> Option<(&'static str, Reading)> {
        let pauses = self.sentence.has_any(&[Cue::Suspend, Cue::Restart]) && !self.sentence.has(Cue::LastDay);
        let repeat = target
            .record
            .repeat
            .as_ref()
            .filter(|_| self.is_a_bound(time) && !pauses)?;
        let (_, last) = self.dialogue.reader().days_of_plans(&time.words).ok()?;
        let words = self.in_words(repeat)?;
        let unbounded: Vec<&str> = words.split(", ").filter(|part| !part.starts_with("until ")).collect();
        self.repeating(target, format!("{}, until {last}", unbounded.join(", ")), "ended")
    }

    /// "Pause it until Monday", after which Monday rings, and 暫停到週五, after which Friday does not.
    fn paused(&self, target: &Target, time: &Time) -> Option<(&'static str, Reading)> {
        let sentence = self.sentence;
        let restarts = self.is_when_it_restarts(time);
        let is_paused_until = sentence.has_any(&[Cue::Suspend, Cue::Cancel]) && self.is_a_bound(time);
        if target.record.repeat.is_none() || !(restarts || is_paused_until) {
            return None;
        }
        let (first, last) = self.dialogue.reader().days_of_plans(&time.words).ok()?;
        let is_included = sentence.is_chinese
            || sentence
                .tokens
                .iter()
                .any(|token| ["through", "including", "end"].contains(&token.text.as_str()));
        let last = if is_included && !restarts {
            last
        } else {
            first.yesterday().ok()?
        };
        let days = format!("{} to {last}", self.dialogue.now.date());
        Some((
            "paused",
            Reading::new(Intent::Skip, vec![removing(&target.record, Some(&days))]),
        ))
    }

    /// "Not on weekends", 以後週三都不用.
    fn without_days(&self, target: &Target, time: &Time) -> Option<(&'static str, Reading)> {
        let sentence = self.sentence;
        let [mark] = time.marks[..] else { return None };
        let is_every_week = sentence.times[mark].shape == Shape::Repeat || sentence.has(Cue::Always);
        let is_denied = sentence.has_any(&[Cue::Cancel, Cue::Except])
            || (!sentence.denied.is_empty() && !sentence.has(Cue::SameTime));
        let repeat = target
            .record
            .repeat
            .as_ref()
            .filter(|_| is_every_week && is_denied && !time.has_hour)?;
        let days = times::bare_days(&time.words);
        self.repeating(
            target,
            format!("{}, except {days}", self.in_words(repeat)?),
            "without days",
        )
    }

    /// "Another one on the 22nd at 10", 後天也一樣.
    fn copies(&self, target: &Target, time: &Time) -> Vec<(&'static str, Reading)> {
        let record = &target.record;
        let (intent, route) = match record.kind {
            Kind::Event => (Intent::AddEvent, "calendar.add"),
            Kind::Reminder => (Intent::AddReminder, "reminder.add"),
            Kind::Todo | Kind::Fact => return Vec::new(),
        };
        if !self.sentence.has(Cue::Another) || record.is_outside_text || record.is_all_day || time.repeat.is_some() {
            return Vec::new();
        }
        // After a question, "same for Friday" asks it again.
        if self.dialogue.last_question.is_some() && !self.sentence.has(Cue::Create) {
            return Vec::new();
        }
        let mut copies = Vec::new();
        for destination in self.by_time(time, record.next) {
            let Some(at) = destination.at.filter(|at| Some(*at) != record.next) else {
                continue;
            };
            let arguments =
                json!({"title": record.title, "when": at.strftime("%FT%R").to_string(), "ring": record.is_alarm});
            let mut reading = Reading::of(intent, route, arguments);
            self.note_destination(&mut reading, &destination, record.next);
            reading.note_count("words beside a copy", self.sentence.unexplained_words(&target.spans));
            // "Noah has a party at 2 as well" is no second swimming lesson.
            let is_its_own = |word: &Span| target.spans.iter().any(|name| overlaps(name, word));
            reading.is_a_guess = !self.sentence.spans(Cue::Birthday).iter().all(is_its_own)
                || (!target.spans.is_empty() && !self.sentence.spans(Cue::Occasion).iter().all(is_its_own));
            reading.merit += 2;
            copies.push(("copy", reading));
        }
        copies
    }

    pub(super) fn in_words(&self, repeat: &Repeat) -> Option<String> {
        let said = When::Repeat {
            next: vec![repeat.next_after(&self.dialogue.now)?],
            repeat: repeat.clone(),
        };
        Some(said.describe(Lang::En))
    }

    /// The reading that gives `target` the repeat `words`, if they are one.
    pub(super) fn repeating(
        &self,
        target: &Target,
        words: String,
        how: &'static str,
    ) -> Option<(&'static str, Reading)> {
        self.dialogue.reader().schedule(&words).ok()?;
        let step = Destination::new(words, None, how).step(&target.record, None);
        Some((how, Reading::new(Intent::Move, vec![step])))
    }
}

fn is_a_weekday(words: &str) -> bool {
    let is_in_english = words.to_lowercase().ends_with("day")
        && !["today", "yesterday"]
            .iter()
            .any(|day| words.to_lowercase().ends_with(day));
    is_in_english || ["週", "周", "禮拜", "星期"].iter().any(|week| words.starts_with(week))
}
