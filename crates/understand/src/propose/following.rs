//! A repeat gets another hour from some day on, and keeps its old one until then.

use guanjia_when::Shape;
use jiff::civil::Date;
use jiff::{SignedDuration, ToSpan};
use serde_json::json;

use super::Proposer;
use super::names::Target;
use crate::dialogue::Record;
use crate::marks::{Cue, Role};
use crate::reading::{Intent, Reading};
use crate::times::{self, Time};

impl Proposer<'_> {
    /// "From next week standup is at 10", 下週開始晚半小時.
    pub(super) fn moves_from_a_day_on(&self, target: &Target) -> Vec<Reading> {
        let record = &target.record;
        let Some((from, day)) = self.day_a_change_starts(record) else {
            return Vec::new();
        };
        let mut readings = Vec::new();
        for time in self.times.iter().filter(|time| time.marks.len() == 1) {
            let Some(hour) = self.new_hour_in_words(record, time) else {
                continue;
            };
            let arguments = json!({"id": record.key, "when": hour, "on": day.to_string(), "following": true});
            let mut reading = Reading::of(Intent::Move, "agenda.edit", arguments);
            self.note_marks(&mut reading, target, Some(from), Some(time));
            reading.note("new hours", "from a day on");
            readings.push(reading);
        }
        readings
    }

    /// The words for the day from which `record` is to be different, and its first time from then.
    fn day_a_change_starts(&self, record: &Record) -> Option<(&Time, Date)> {
        let sentence = self.sentence;
        let says_so = sentence.has(Cue::Onwards);
        let starts =
            |time: &&Time| matches!(time.marks[..], [mark] if says_so || sentence.times[mark].role == Role::Start);
        let is_days = |time: &&Time| time.repeat.is_none() && !guanjia_when::has_time_of_day(&time.words);
        let from = self.times.iter().filter(starts).rfind(is_days)?;
        // In "move it from Friday to Saturday", Friday is only where it was.
        let mut ends = sentence.times.iter().filter(|mark| mark.role == Role::End);
        let names_a_new_day =
            ends.any(|mark| mark.shape != Shape::Duration && !guanjia_when::is_hour_alone(&mark.words));
        let (first, _) = self.dialogue.reader().days_of_plans(&from.words).ok()?;
        let day = record
            .repeat
            .as_ref()?
            .days_between(first, first.saturating_add(1.year()))
            .next()?;
        // From its very next time on is simply every time.
        (day > record.next?.date() && !names_a_new_day).then_some((from, day))
    }

    /// The hour that `time` gives `record`, if it is an hour or a length with its direction.
    fn new_hour_in_words(&self, record: &Record, time: &Time) -> Option<String> {
        let sentence = self.sentence;
        if time.is_an_hour_alone() {
            return Some(time.words.clone());
        }
        let seconds = times::seconds_of(&sentence.times[time.marks[0]], self.dialogue)?;
        let shift = match (sentence.has(Cue::Earlier), sentence.has(Cue::Later)) {
            (true, _) => -seconds,
            (_, true) => seconds,
            _ => return None,
        };
        let hour = record.next?.time().wrapping_add(SignedDuration::from_secs(shift));
        Some(hour.strftime("%R").to_string())
    }
}
