//! New reminders, anniversaries and todos.

use guanjia_when::Shape;
use guanjia_when::text::fold;
use serde_json::json;

use super::names::Target;
use super::wording::ASKING;
use super::{MOST_READINGS, Proposer};
use crate::dialogue::Kind;
use crate::marks::{Cue, Role, TimeMark, overlaps};
use crate::reading::{Intent, Reading};
use crate::times::{self, Time};
use crate::titles::{self, Piece, Title};

impl Proposer<'_> {
    pub(super) fn additions(&self, readings: &mut Vec<Reading>) {
        self.todos(None, readings);
        readings.extend(self.alarm_with_no_time());
        let zone = self.sentence.zone();
        for time in &self.times {
            if readings.len() > MOST_READINGS {
                return;
            }
            let time = &Time {
                zone: zone.clone().filter(|_| time.has_hour),
                ..time.clone()
            };
            if self.sentence.has(Cue::Remind)
                && let Some(ahead) = time.ahead_of_its_festival(self.dialogue)
            {
                self.reminders(&ahead, readings);
                continue;
            }
            self.todos(Some(time), readings);
            self.anniversaries(time, readings);
            for time in time.clone().in_either_half(self.dialogue) {
                let time = time.on_the_owners_date();
                if !self.wakes_in_the_evening(&time) {
                    self.reminders(&time, readings);
                }
                self.events(&self.on_the_day_found_free(&time).unwrap_or(time.clone()), readings);
                let mut earlier = times::ahead_of(&time, self.sentence, self.dialogue);
                earlier.extend(self.hours_on_the_day_of_a_deadline(&time));
                for ahead in earlier {
                    let marks = [time.marks.clone(), ahead.marks.clone()].concat();
                    self.reminders(&Time { marks, ..ahead }, readings);
                }
            }
        }
    }

    /// The Wednesday at four of 週三下班前要送出報帳單 下午四點提醒我. An occasion gets an alert instead.
    fn hours_on_the_day_of_a_deadline(&self, deadline: &Time) -> Vec<Time> {
        if self.sentence.has(Cue::Occasion) || deadline.first.date() == self.dialogue.now.date() {
            return Vec::new();
        }
        let mut hours = self.alerts_before(deadline);
        hours.retain(|hour| hour.making == "that day");
        hours
    }

    /// "Set an alarm", which the tool answers by asking when.
    fn alarm_with_no_time(&self) -> Option<Reading> {
        let sentence = self.sentence;
        let cue = sentence.spans_of(&[Cue::Alarm, Cue::Wake, Cue::Timer]).pop()?;
        let is_only_the_word_time =
            sentence.folded_text(&cue).starts_with("time") && !sentence.folded_text(&cue).contains("timer");
        if !sentence.times.is_empty() || sentence.unexplained_words(&[]) > 1 || is_only_the_word_time {
            return None;
        }
        let arguments = json!({"title": self.usual_title(), "when": "", "ring": true});
        let mut reading = Reading::of(Intent::AddReminder, "reminder.add", arguments);
        reading.note("no time", &sentence.folded_text(&cue));
        // "Alarm status", 重設鬧鐘 and "change my alarm" are about one that there is.
        reading.is_a_guess =
            sentence.unexplained_words(&[]) > 0 || (self.opens_with(Cue::Move) && !sentence.has(Cue::Add));
        Some(reading)
    }

    /// The title of an alarm, a timer or a wake-up call that was given none.
    fn usual_title(&self) -> &'static str {
        let [chinese, english] = if self.sentence.has(Cue::Wake) {
            ["起床", "Wake up"]
        } else if self.sentence.has(Cue::Alarm) {
            ["鬧鐘", "Alarm"]
        } else {
            ["時間到", "Time's up"]
        };
        if self.sentence.is_chinese { chinese } else { english }
    }

    /// Whether `time` takes the bare hour of a wake-up call as an evening one, which is too far off to end a nap.
    fn wakes_in_the_evening(&self, time: &Time) -> bool {
        const LONGEST_NAP_HOURS: i64 = 4;
        let sentence = self.sentence;
        let is_today = time.first.date() == self.dialogue.now.date();
        let is_a_bare_alarm = sentence.has(Cue::Alarm) && !is_today && sentence.unexplained_words(&[]) == 0;
        let says_goodnight = sentence.spans(Cue::Evening).iter().any(|evening| {
            let mornings = sentence.spans(Cue::Morning);
            mornings.iter().any(|morning| overlaps(morning, evening))
        });
        (sentence.has(Cue::Wake) || is_a_bare_alarm)
            && sentence.times.len() == time.marks.len()
            && time.making.ends_with("half")
            && time.first.hour() >= if is_today { 18 } else { 16 }
            && time.first.duration_since(&self.dialogue.now).as_hours() >= LONGEST_NAP_HOURS
            && (says_goodnight || !sentence.has(Cue::Evening))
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

    /// Whether `time` would ring at a default hour, though a number stands right beside it: "come 7 each evening".
    fn leaves_out_its_hour(&self, time: &Time) -> bool {
        let marks = &self.sentence.times;
        let is_beside = |other: &TimeMark| {
            let mut own = time.marks.iter().map(|mark| &marks[*mark].span);
            own.any(|span| span.start.abs_diff(other.span.end) <= 2 || other.span.start.abs_diff(span.end) <= 2)
        };
        let mut unused = (0..marks.len()).filter(|mark| !time.marks.contains(mark));
        !time.has_hour
            && unused.any(|mark| ["<hour>", "<number>"].contains(&marks[mark].class()) && is_beside(&marks[mark]))
    }

    /// Whether `time` happens once, though it is only the start of something that the sentence says is repeated.
    fn leaves_out_the_repeat(&self, time: &Time) -> bool {
        let sentence = self.sentence;
        let starts = sentence.times.iter().any(|mark| mark.role == Role::Start)
            || sentence.tokens.iter().any(|token| token.text == "start");
        // The "7 days" of "three times a day for 7 days" is no time to ring at.
        let is_a_length = time
            .marks
            .iter()
            .all(|mark| sentence.times[*mark].shape == Shape::Duration);
        time.repeat.is_none()
            && (starts || is_a_length)
            && sentence.times.iter().any(|mark| mark.shape == Shape::Repeat)
    }

    /// Whether `time` repeats, and the sentence gives a start or an end that is no part of it.
    fn leaves_out_a_bound(&self, time: &Time) -> bool {
        let mut marks = self.sentence.times.iter().enumerate();
        let is_a_bound = |mark: &TimeMark| {
            let is_some_days = times::seconds_of(mark, self.dialogue).is_some_and(|seconds| seconds >= 86_400);
            matches!(mark.role, Role::Start | Role::End)
                || (is_some_days && self.sentence.folded_text(&mark.span).starts_with("for "))
        };
        time.repeat.is_some() && marks.any(|(position, mark)| is_a_bound(mark) && !time.marks.contains(&position))
    }

    /// Whether `time` repeats from a day that stands beside an errand which `title` leaves out: the 15號 of 15號繳卡費.
    fn starts_on_the_day_of_another_errand(&self, time: &Time, title: &Title) -> bool {
        let sentence = self.sentence;
        let is_an_errand = |piece: &&Piece| sentence.cues_in(&piece.span).any(|cue| cue == Cue::Chore);
        let is_its_day = |errand: &Piece| {
            let mut marks = time.marks.iter().map(|mark| &sentence.times[*mark]);
            marks.any(|mark| {
                mark.shape != Shape::Repeat
                    && !guanjia_when::is_hour_alone(&mark.words)
                    && mark.role == Role::Plain
                    && sentence.share_a_clause(&errand.span, Some(&mark.span))
            })
        };
        time.repeat.is_some() && title.left.iter().filter(is_an_errand).any(is_its_day)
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
            let arguments = json!({
                "title": title,
                "when": time.words,
                "zone": time.zone_name(),
                "ring": sounds,
                "until_done": sentence.has(Cue::UntilDone),
            });
            let mut reading = Reading::of(Intent::AddReminder, "reminder.add", arguments);
            self.note_time(&mut reading, Some(time), cue.as_ref());
            reading.merit = if cue.is_some() { 1 } else { -1 };
            reading.is_a_guess = self.passes_over_the_time_asked_for(time)
                || self.leaves_out_its_hour(time)
                || self.leaves_out_a_bound(time)
                || self.leaves_out_the_repeat(time)
                || (time.also.is_empty() && sentence.counts_back());
            reading
        };
        let waking = sentence.spans(Cue::Wake);
        for title in &titles {
            let mut reading = reminder(&title.text);
            title.note_on(&mut reading, sentence, cue.as_ref());
            reading.is_a_guess |= self.starts_on_the_day_of_another_errand(time, title);
            reading.merit -= i32::from(
                title
                    .taken
                    .iter()
                    .any(|piece| waking.iter().any(|wake| overlaps(wake, &piece.span))),
            );
            readings.push(reading);
        }
        if cue.is_some() {
            let mut reading = reminder(self.usual_title());
            let asking = self.with_verbs([sentence.spans_of(&ASKING), waking.clone()].concat());
            let left = titles::pieces(sentence, &[used, asking].concat());
            reading.note("no title", self.usual_title());
            if time.making.ends_with("half") {
                reading.note("no title at", &time.first.hour().to_string());
            }
            // 提醒明天 says neither what nor when, and may as well ask about tomorrow's reminders.
            reading.is_a_guess |= !guanjia_when::has_time_of_day(&time.words) && !time.has_hour;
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
        // "Remind me a week before" is in place of the usual notice, and the day itself is still told.
        let ahead = times::ahead_of(time, sentence, self.dialogue)
            .into_iter()
            .find(|ahead| ahead.making.contains("day"));
        let days = ahead
            .as_ref()
            .map(|ahead| time.first.date().duration_since(ahead.first.date()).as_hours() / 24);
        let alert = days.filter(|days| *days > 0).map(|days| format!("{days} days, 0"));
        let used = [
            time.spans(sentence),
            ahead.map(|ahead| ahead.spans(sentence)).unwrap_or_default(),
        ]
        .concat();
        let (titles, cue) = self.titles(&[Cue::Note, Cue::Remind], &used);
        for title in titles {
            let arguments = json!({"title": title.text, "date": time.words, "alert": alert});
            let mut reading = Reading::of(Intent::AddAnniversary, "calendar.anniversary", arguments);
            title.note_on(&mut reading, sentence, cue.as_ref());
            self.note_time(&mut reading, Some(time), None);
            let names_it = title
                .taken
                .iter()
                .any(|piece| sentence.cues_in(&piece.span).any(|cue| cue == Cue::Birthday));
            reading.merit += if names_it { 3 } else { -3 };
            // Nobody has two birthdays.
            reading.is_a_guess |= self.targets.iter().any(|target| {
                let record = &target.record;
                record.is_all_day && record.repeat.is_some() && fold(&record.title).ends_with(&fold(&title.text))
            });
            readings.push(reading);
        }
    }

    fn todos(&self, due: Option<&Time>, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let is_no_deadline =
            |due: &Time| due.first == self.dialogue.now || self.dialogue.reader().deadline(&due.words).is_err();
        if due.is_some_and(is_no_deadline) {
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
            reading.is_a_guess |= !is_asked_for && (due.is_none() || sentence.has(Cue::Occasion));
            // 報帳週四以前要弄完 gives the todo 報帳 its date.
            let is_an_undated_todo = |target: &Target| target.record.kind == Kind::Todo && target.record.next.is_none();
            reading.is_a_guess |= due.is_some()
                && self
                    .targets
                    .iter()
                    .any(|target| is_an_undated_todo(target) && title.text.starts_with(&target.record.title));
            // "Remind me the evening before" has a time, though it does not say before what.
            reading.is_a_guess |= due.is_none() && sentence.has(Cue::Remind) && sentence.has(Cue::DayBefore);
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
