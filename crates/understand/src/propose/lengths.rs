//! Giving an event another end: 要開兩小時, 到四點, 多待一天.

use guanjia_when::Shape;
use serde_json::json;

use super::Proposer;
use super::names::Target;
use crate::marks::{Cue, TimeMark};
use crate::reading::{Intent, Reading};
use crate::times::{self, Time};

impl Proposer<'_> {
    pub(super) fn new_lengths(&self, target: &Target, readings: &mut Vec<Reading>) {
        for time in self.times.iter().filter(|time| time.marks.len() == 1) {
            let mark = &self.sentence.times[time.marks[0]];
            let Some(minutes) = self.new_length(target, time).filter(|minutes| *minutes > 0) else {
                continue;
            };
            let arguments = json!({"id": target.record.key, "length": format!("{minutes} minutes")});
            let mut reading = Reading::of(Intent::Lengthen, "agenda.edit", arguments);
            self.note_marks(&mut reading, target, None, Some(time));
            reading.note("length", &format!("{} {}", mark.class(), mark.role as u8));
            reading.note_if("a difference", self.sign_of_a_difference(mark).is_some());
            readings.push(reading);
        }
    }

    /// How many minutes the event lasts once `time` is its length, the change in its length, or its end.
    fn new_length(&self, target: &Target, time: &Time) -> Option<i64> {
        const DAY: i64 = 24 * 60;
        let record = &target.record;
        let mark = &self.sentence.times[time.marks[0]];
        let start = record.next?;
        if mark.shape == Shape::Duration {
            let minutes = times::seconds_of(mark, self.dialogue)? / 60;
            return match self.sign_of_a_difference(mark) {
                Some(sign) => (!record.is_all_day || minutes % DAY == 0).then_some(record.minutes + sign * minutes),
                // "By half an hour" is a difference, though nothing says which way.
                None if self.sentence.folded_text(&(0..mark.core.end)).contains(" by ") => None,
                None => (!record.is_all_day).then_some(minutes),
            };
        } else if record.is_all_day {
            let is_a_new_last_day = mark.shape == Shape::Day && self.sentence.has_any(&[Cue::Longer, Cue::Shorter]);
            return is_a_new_last_day.then(|| time.first.date().duration_since(start.date()).as_mins() + DAY);
        }
        let until_then = time
            .first
            .time()
            .duration_since(start.time())
            .as_mins()
            .rem_euclid(DAY / 2);
        time.is_an_hour_alone().then_some(until_then)
    }

    /// 1 if the length `mark` is to be added, and -1 if it is to be taken off. In 延長到兩小時 it is the whole length.
    fn sign_of_a_difference(&self, mark: &TimeMark) -> Option<i64> {
        let sentence = self.sentence;
        let before = sentence.folded_text(&(0..mark.core.start));
        let is_the_whole = [" to", "到", "成", "为"]
            .iter()
            .any(|to| before.trim_end().ends_with(to));
        self.change_of_length().filter(|_| !is_the_whole)
    }

    /// 1 if the sentence says that something is to last longer, and -1 if not so long: 提早半小時結束, "extend it".
    pub(super) fn change_of_length(&self) -> Option<i64> {
        let sentence = self.sentence;
        let has_a_length = sentence.times.iter().any(|time| time.shape == Shape::Duration);
        let is_about_its_end = has_a_length
            && (sentence.has_word(&["end", "ends", "finish", "finishes"]) || sentence.find_word("结束").is_some());
        let signs = match is_about_its_end {
            true => [(Cue::Earlier, -1), (Cue::Later, 1)],
            false => [(Cue::Shorter, -1), (Cue::Longer, 1)],
        };
        let said = signs.into_iter().find(|(cue, _)| sentence.has(*cue));
        // 再加一場 is one more of them.
        said.filter(|_| !sentence.has(Cue::Another) || has_a_length)
            .map(|(_, sign)| sign)
    }
}
