//! New reminders, anniversaries and todos.

use guanjia_when::Shape;
use serde_json::json;

use super::wording::ASKING;
use super::{MOST_READINGS, Proposer};
use crate::marks::{Cue, TimeMark, overlaps};
use crate::reading::{Intent, Reading};
use crate::times::{self, Time};
use crate::titles::{self, Title};

impl Proposer<'_> {
    pub(super) fn additions(&self, readings: &mut Vec<Reading>) {
        self.todos(None, readings);
        for time in &self.times {
            if readings.len() > MOST_READINGS {
                return;
            }
            self.todos(Some(time), readings);
            self.anniversaries(time, readings);
            for time in time.clone().in_either_half(self.dialogue) {
                self.reminders(&time, readings);
                self.events(&time, readings);
                for ahead in times::ahead_of(&time, self.sentence, self.dialogue) {
                    let marks = [time.marks.clone(), ahead.marks.clone()].concat();
                    self.reminders(&Time { marks, ..ahead }, readings);
                }
            }
        }
    }

    /// Whether `time` is that of something else, as in 提醒我明天八點的高鐵. A reminder at that time would come too late.
    fn is_when_it_happens(&self, time: &Time) -> bool {
        let sentence = self.sentence;
        let end = time
            .marks
            .iter()
            .map(|mark| sentence.times[*mark].span.end)
            .max()
            .unwrap_or_default();
        let after = sentence.folded_text(&(end..sentence.len()));
        let names_the_ring = sentence
            .cues_in(&(end..sentence.len()))
            .any(|cue| [Cue::Alarm, Cue::Timer, Cue::Wake, Cue::Remind].contains(&cue));
        let is_counted_back = time.making.contains("ahead") || time.making.contains("day");
        time.has_hour
            && time.repeat.is_none()
            && after.starts_with('的')
            && !after.starts_with("的时候")
            && !names_the_ring
            && !is_counted_back
    }

    /// Whether an hour or a delay follows "remind me" and is no part of `time`.
    fn passes_over_the_time_asked_for(&self, time: &Time) -> bool {
        let sentence = self.sentence;
        let mut others = sentence
            .times
            .iter()
            .enumerate()
            .filter(|(position, _)| !time.marks.contains(position));
        let follows_the_cue = |mark: &TimeMark| sentence.cue_up_to(Cue::Remind, mark.span.start, 0).is_some();
        !sentence.is_chinese
            && others.any(|(_, mark)| ["<hour>", "<offset>"].contains(&mark.class()) && follows_the_cue(mark))
    }

    fn reminders(&self, time: &Time, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        if self.is_when_it_happens(time) {
            return;
        }
        let used = time.spans(sentence);
        let (titles, cue) = self.titles(&[Cue::Remind, Cue::Alarm, Cue::Timer, Cue::Wake], &used);
        let is_length = time
            .marks
            .iter()
            .all(|mark| matches!(sentence.times[*mark].shape, Shape::Duration | Shape::Offset));
        let sounds = sentence.has(Cue::Alarm) || (sentence.has(Cue::Timer) && is_length);
        let reminder = |title: &str| {
            let arguments =
                json!({"title": title, "when": time.words, "ring": sounds, "until_done": sentence.has(Cue::UntilDone)});
            let mut reading = Reading::of(Intent::AddReminder, "reminder.add", arguments);
            self.note_time(&mut reading, Some(time), cue.as_ref());
            reading.merit = if cue.is_some() { 1 } else { -1 };
            reading.is_a_guess =
                self.passes_over_the_time_asked_for(time) || (time.also.is_empty() && sentence.counts_back());
            reading
        };
        let waking = sentence.spans(Cue::Wake);
        for title in &titles {
            let mut reading = reminder(&title.text);
            title.note_on(&mut reading, sentence, cue.as_ref());
            reading.merit -= i32::from(
                title
                    .taken
                    .iter()
                    .any(|piece| waking.iter().any(|wake| overlaps(wake, &piece.span))),
            );
            readings.push(reading);
        }
        if cue.is_some() {
            let [chinese, english] = match () {
                () if !waking.is_empty() => ["起床", "Wake up"],
                () if sentence.has(Cue::Alarm) => ["鬧鐘", "Alarm"],
                () => ["時間到", "Time's up"],
            };
            let mut reading = reminder(if sentence.is_chinese { chinese } else { english });
            let asking = self.with_verbs([sentence.spans_of(&ASKING), waking.clone()].concat());
            let left = titles::pieces(sentence, &[used, asking].concat());
            reading.note("no title", english);
            reading.merit -= i32::from(!left.is_empty() && waking.is_empty()) * 3;
            Title::of(sentence, &[], left).note_on(&mut reading, sentence, cue.as_ref());
            readings.push(reading);
        }
    }

    fn anniversaries(&self, time: &Time, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        if !sentence.has(Cue::Birthday) || time.has_hour || time.marks.len() > 1 {
            return;
        }
        let (titles, cue) = self.titles(&[Cue::Note, Cue::Remind], &time.spans(sentence));
        for title in titles {
            let arguments = json!({"title": title.text, "date": time.words});
            let mut reading = Reading::of(Intent::AddAnniversary, "calendar.anniversary", arguments);
            title.note_on(&mut reading, sentence, cue.as_ref());
            self.note_time(&mut reading, Some(time), None);
            let names_it = title
                .taken
                .iter()
                .any(|piece| sentence.cues_in(&piece.span).any(|cue| cue == Cue::Birthday));
            reading.merit += if names_it { 3 } else { -3 };
            readings.push(reading);
        }
    }

    fn todos(&self, due: Option<&Time>, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        if due.is_some_and(|due| self.dialogue.reader().deadline(&due.words).is_err()) {
            return;
        }
        // To be reminded at an hour is a reminder, whatever it is about.
        let asks_to_ring = sentence.has(Cue::Remind) && !sentence.has_any(&[Cue::Todo, Cue::ListWord]);
        if asks_to_ring && due.is_some_and(|due| due.has_hour) {
            return;
        }
        let used = due.map(|due| due.spans(sentence)).unwrap_or_default();
        let (titles, cue) = self.titles(&[Cue::Todo, Cue::Remind, Cue::Note, Cue::Calendar], &used);
        let priority = [(Cue::Urgent, "高"), (Cue::Relaxed, "低")]
            .into_iter()
            .find(|(cue, _)| sentence.has(*cue));
        for title in titles {
            let arguments = json!({
                "title": title.text,
                "due": due.map(|due| &due.words),
                "priority": priority.map(|(_, level)| level),
                "untimed": due.is_none() && sentence.has_any(&[Cue::Remind, Cue::Calendar]) && !sentence.has(Cue::Todo),
            });
            let mut reading = Reading::of(Intent::AddTodo, "todo.add", arguments);
            title.note_on(&mut reading, sentence, cue.as_ref());
            self.note_time(&mut reading, due, cue.as_ref());
            let has_a_subject =
                sentence.unexplained_words(&[]) > 0 || sentence.has_any(&[Cue::Occasion, Cue::Birthday]);
            let is_for_the_calendar = sentence.has_any(&[Cue::Calendar, Cue::Occasion])
                && sentence.has_any(&[Cue::Add, Cue::Calendar])
                && has_a_subject
                && due.is_none();
            let is_asked_for = is_for_the_calendar
                || sentence.has_any(&[
                    Cue::Todo,
                    Cue::Remind,
                    Cue::Note,
                    Cue::Chore,
                    Cue::Relaxed,
                    Cue::ListWord,
                ]);
            reading.is_a_guess = !is_asked_for && (due.is_none() || sentence.has(Cue::Occasion));
            // A deadline is a todo, unless the owner asks to be reminded of it or it is an occasion.
            reading.merit += i32::from(due.is_some())
                * if sentence.has_any(&[Cue::Remind, Cue::Calendar, Cue::Occasion]) {
                    -1
                } else {
                    1
                };
            readings.push(reading);
        }
    }
}
