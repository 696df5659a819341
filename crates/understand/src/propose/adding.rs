//! New reminders, events, anniversaries and todos.

use guanjia_when::Shape;
use serde_json::json;

use super::{MOST_READINGS, Proposer};
use crate::marks::{Cue, Span, overlaps};
use crate::marks::{Role, TimeMark};
use crate::reading::{Intent, Reading};
use crate::times::{self, Time};
use crate::titles::{self, Piece, Title};

/// The words that ask for something to be stored.
const ASKING: [Cue; 7] = [
    Cue::Remind,
    Cue::Alarm,
    Cue::Timer,
    Cue::Calendar,
    Cue::Todo,
    Cue::Note,
    Cue::UntilDone,
];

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

    /// The titles that are left by `used` and the words that ask. The first of `own` is the cue that suits the reading.
    ///
    /// A cue word or a time can also be part of the title, as in 提醒我看行事曆, so both ways are tried.
    pub(super) fn titles(&self, own: &[Cue], used: &[Span]) -> (Vec<Title>, Option<Span>) {
        let sentence = self.sentence;
        let first_cue = own.iter().find_map(|cue| sentence.spans(*cue).into_iter().next());
        let least = [used, &self.with_verbs(Vec::from_iter(first_cue.clone()))].concat();
        let mut most = [used, &self.with_verbs(sentence.spans_of(&ASKING))].concat();
        most.extend(sentence.spans_of(&[Cue::Urgent, Cue::Relaxed, Cue::SameDay]));
        let mut timeless = most.clone();
        timeless.extend(
            sentence
                .times
                .iter()
                .filter(|time| time.role != Role::Number)
                .map(|time| time.span.clone()),
        );
        timeless.extend(sentence.spans(Cue::DayBefore));
        let mut all: Vec<Title> = Vec::new();
        let mut seen: Vec<Vec<Piece>> = Vec::new();
        for used in [most, timeless, least] {
            let pieces = titles::pieces(sentence, &used);
            if !seen.contains(&pieces) {
                let mut new = Title::all(sentence, &pieces);
                new.retain(|title| all.iter().all(|other| other.text != title.text));
                all.extend(new);
                seen.push(pieces);
            }
        }
        let is_a_time = |piece: &Piece| {
            sentence.times.iter().any(|time| {
                time.role != Role::Number && time.span.start <= piece.span.start && piece.span.end <= time.span.end
            })
        };
        all.retain(|title| !title.taken.iter().all(is_a_time));
        (all, first_cue)
    }

    /// `cues`, and the verbs such as "add" that stand next to one of them or open a clause.
    pub(super) fn with_verbs(&self, mut cues: Vec<Span>) -> Vec<Span> {
        let sentence = self.sentence;
        let is_filler = |between: Span| between.start >= between.end || titles::trimmed(sentence, between).is_empty();
        let mut verbs = sentence.spans(Cue::Add);
        let mut kept = sentence.spans(Cue::Keep);
        kept.retain(|word| sentence.folded_text(word) != "put on");
        verbs.retain(|verb| !kept.iter().any(|word| overlaps(word, verb) && word.len() > verb.len()));
        let first = verbs.first().cloned();
        verbs.retain(|verb| {
            let clause = (0..verb.start)
                .rev()
                .find(|position| sentence.is_break(*position))
                .map_or(0, |position| position + 1);
            let is_short = sentence.is_chinese && verb.len() == 1;
            let opens = is_filler(clause..verb.start) && !(is_short && !"加排设".contains(sentence.folded[verb.start]));
            // The "set" of "add a chess set to my list".
            let is_a_noun = !sentence.is_chinese
                && first
                    .as_ref()
                    .is_some_and(|first| first.start >= clause && !is_filler(first.end..verb.start))
                && sentence.cues_in(&(clause..verb.start)).all(|cue| cue != Cue::Joiner);
            let precedes = |cue: &Span| verb.end <= cue.end && is_filler(verb.end..cue.start) && !is_a_noun;
            let follows = |cue: &Span| {
                cue.end <= verb.start
                    && is_filler(cue.end..verb.start)
                    && "加新增".contains(sentence.folded[verb.start])
            };
            let is_ordered = cues.iter().all(|cue| cue.start >= verb.start) || is_filler(verb.end..sentence.len());
            (opens && is_ordered) || cues.iter().any(|cue| precedes(cue) || follows(cue))
        });
        cues.extend(verbs);
        cues
    }

    /// Notes on `reading` which marks `time` is made of, which it leaves out, and where it falls.
    pub(super) fn note_time(&self, reading: &mut Reading, time: Option<&Time>, cue: Option<&Span>) {
        let sentence = self.sentence;
        let mut used = String::new();
        for (position, mark) in sentence.times.iter().enumerate() {
            let is_used = time.is_some_and(|time| time.marks.contains(&position));
            let name = if is_used { "time used" } else { "time left" };
            let before = sentence
                .tokens
                .iter()
                .rev()
                .find(|token| token.span.end <= mark.core.start);
            let after = sentence.tokens.iter().find(|token| token.span.start >= mark.core.end);
            reading.note(name, &format!("{} {}", mark.class(), mark.role as u8));
            reading.note_shared(name, &format!("after {}", before.map_or("", |token| token.masked())));
            reading.note_shared(name, &format!("before {}", after.map_or("", |token| token.masked())));
            if mark.core.len() <= 3 || !sentence.is_chinese && mark.core.len() <= 8 {
                reading.note_shared(name, &sentence.folded_text(&mark.core));
            }
            if let Some(cue) = cue {
                let between = if mark.span.end <= cue.start {
                    mark.span.end..cue.start
                } else {
                    cue.end.min(mark.span.start)..mark.span.start
                };
                let is_next_to = titles::trimmed(sentence, between.clone()).is_empty();
                let is_apart = between.into_iter().any(|position| sentence.is_break(position));
                reading.note(
                    name,
                    &format!(
                        "{} {is_next_to} {is_apart} {}",
                        mark.class(),
                        mark.span.end <= cue.start
                    ),
                );
            }
            used += if is_used { mark.class() } else { "-" };
        }
        reading.note("times", &used);
        let Some(time) = time else { return };
        reading.note("making", time.making);
        reading.note_if(
            "is past",
            time.first <= self.dialogue.now && (time.has_hour || time.first.date() < self.dialogue.now.date()),
        );
        reading.note("kind of time", &format!("{} {}", time.repeat.is_some(), time.has_hour));
        if time.making.ends_with("half") {
            self.note_half(reading, time.first.hour());
        }
    }

    /// Notes what speaks for or against a bare hour's being `hour`.
    pub(super) fn note_half(&self, reading: &mut Reading, hour: i8) {
        reading.note("hour", &hour.to_string());
        let half = if hour < 12 { "morning" } else { "evening" };
        for cue in [Cue::Morning, Cue::Evening, Cue::Wake, Cue::Alarm]
            .into_iter()
            .filter(|cue| self.sentence.has(*cue))
        {
            reading.note_shared(half, cue.name());
            reading.note_shared(&hour.to_string(), cue.name());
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
            reading.is_a_guess = self.passes_over_the_time_asked_for(time);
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

    fn events(&self, time: &Time, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        if time
            .marks
            .iter()
            .all(|mark| sentence.times[*mark].shape == Shape::Duration)
        {
            return;
        }
        let others = || (0..sentence.times.len()).filter(|mark| !time.marks.contains(mark));
        let mut alerts: Vec<Option<Time>> = vec![None];
        if sentence.has_any(&[Cue::Remind, Cue::Ahead, Cue::Alarm]) {
            alerts.extend(self.alerts_before(time).into_iter().map(Some));
        }
        for alert in alerts {
            let is_free = |mark: &usize| alert.as_ref().is_none_or(|alert| !alert.marks.contains(mark));
            let length = others()
                .filter(is_free)
                .find(|mark| sentence.times[*mark].shape == Shape::Duration && time.has_hour);
            let mut whole = time.clone();
            whole.marks.extend(
                length
                    .into_iter()
                    .chain(alert.iter().flat_map(|alert| alert.marks.clone())),
            );
            whole.also.extend(alert.iter().flat_map(|alert| alert.also.clone()));
            let minutes = alert
                .as_ref()
                .map(|alert| format!("{} minutes", minutes_before(time, alert)));
            for place in [None]
                .into_iter()
                .chain(self.places(&whole.spans(sentence)).into_iter().map(Some))
            {
                let mut used = whole.spans(sentence);
                used.extend(place.iter().map(|(whole, _)| whole.clone()));
                used.extend(sentence.spans(Cue::PlaceLead));
                let (titles, cue) = self.titles(&[Cue::Calendar, Cue::Note, Cue::Remind], &used);
                for title in titles {
                    let arguments = json!({
                        "title": title.text,
                        "when": time.words,
                        "length": length.map(|mark| &sentence.times[mark].words),
                        "alert": minutes,
                        "place": place.as_ref().map(|(_, name)| sentence.text(name)),
                    });
                    let mut reading = Reading::of(Intent::AddEvent, "calendar.add", arguments);
                    title.note_on(&mut reading, sentence, cue.as_ref());
                    self.note_time(&mut reading, Some(&whole), None);
                    reading.note(
                        "alert",
                        &format!(
                            "{} {}",
                            alert.as_ref().map_or("", |alert| alert.making),
                            sentence.has(Cue::Remind)
                        ),
                    );
                    reading.note(
                        "place",
                        &place
                            .as_ref()
                            .map(|(whole, name)| sentence.folded_text(&(whole.start..name.start)))
                            .unwrap_or_default(),
                    );
                    // "Lunch at Mum's" is better whole than as "lunch".
                    let is_bare =
                        title.text.split(' ').count() == 1 && !sentence.is_chinese && !sentence.has(Cue::PlaceLead);
                    reading.note_if("bare title with a place", is_bare && place.is_some());
                    reading.merit +=
                        i32::from(place.is_some()) * if is_bare { -1 } else { 1 } + i32::from(alert.is_some());
                    readings.push(reading);
                }
            }
        }
    }

    /// The times at which the sentence may ask to be alerted of something that is at `time`.
    pub(super) fn alerts_before(&self, time: &Time) -> Vec<Time> {
        let mut alerts = times::ahead_of(time, self.sentence, self.dialogue);
        let that_day = self.dialogue.zoned(time.first.date().into());
        for other in self
            .times
            .iter()
            .filter(|other| other.marks.iter().all(|mark| !time.marks.contains(mark)))
        {
            if other.repeat.is_some() || !self.sentence.has(Cue::Remind) {
                continue;
            }
            for half in other.clone().in_either_half(self.dialogue) {
                let on_its_day = that_day.as_ref().filter(|_| guanjia_when::is_hour_alone(&other.words));
                let moved = on_its_day
                    .and_then(|day| half.at(day.date().to_datetime(half.first.time()), "that day", self.dialogue));
                alerts.push(moved.unwrap_or(Time {
                    making: "own time",
                    ..half
                }));
            }
        }
        alerts.retain(|alert| alert.first > self.dialogue.now && (1..28 * 1440).contains(&minutes_before(time, alert)));
        alerts
    }

    /// Each stretch that may be a place, with the word that leads it, and the place alone.
    pub(super) fn places(&self, used: &[Span]) -> Vec<(Span, Span)> {
        let sentence = self.sentence;
        let stops = [used, &sentence.spans_of(&[Cue::Remind, Cue::Calendar, Cue::Note])].concat();
        let mut leads = sentence.spans(Cue::PlaceLead);
        if leads.is_empty() {
            leads = sentence.spans(Cue::WeakPlaceLead);
            // Chinese goes straight on from a place to what is done there, so only a clause of its own is safe.
            leads.retain(|lead| {
                !sentence.is_chinese
                    || (lead.start > 0 && sentence.is_break(lead.start - 1))
                    || self.sentence.times.is_empty()
            });
            leads.retain(|lead| sentence.times.is_empty() || sentence.folded_text(lead) != "to");
        }
        let mut places = Vec::new();
        for lead in leads
            .into_iter()
            .filter(|lead| !used.iter().any(|span| overlaps(span, lead)))
        {
            let is_gap = |position: &usize| " :在".contains(sentence.folded[*position]);
            let start = (lead.end..sentence.len())
                .find(|position| !is_gap(position))
                .unwrap_or(sentence.len());
            let is_end =
                |position: &usize| sentence.is_break(*position) || stops.iter().any(|span| span.contains(position));
            let end = (start..sentence.len()).find(is_end).unwrap_or(sentence.len());
            let name = titles::trimmed(sentence, start..end);
            let is_a_number = sentence.folded.get(start).is_some_and(char::is_ascii_digit)
                && !sentence.is_chinese
                && !sentence.folded[name.clone()].contains(&' ');
            if !name.is_empty() && !is_a_number {
                places.push((lead.start..end, start..name.end));
            }
        }
        places.truncate(2);
        places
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

/// How many minutes `alert` is before `time`. A whole day starts at midnight.
pub(super) fn minutes_before(time: &Time, alert: &Time) -> i64 {
    let is_all_day = !time.has_hour && !guanjia_when::has_time_of_day(&time.words);
    let start = if is_all_day {
        time.first.date().into()
    } else {
        time.first.datetime()
    };
    start.duration_since(alert.first.datetime()).as_mins()
}
