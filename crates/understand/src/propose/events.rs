//! New events, with their length, alert and place.

use guanjia_when::Shape;
use jiff::ToSpan;
use serde_json::json;

use super::Proposer;
use crate::marks::{Cue, Span, overlaps};
use crate::reading::{Intent, Reading};
use crate::times::{self, Time};
use crate::titles;

impl Proposer<'_> {
    pub(super) fn events(&self, time: &Time, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        if time
            .marks
            .iter()
            .all(|mark| sentence.times[*mark].shape == Shape::Duration)
        {
            return;
        }
        self.events_with(time, None, readings);
        if sentence.has_any(&[Cue::Remind, Cue::Ahead, Cue::Alarm]) {
            for alert in self.alerts_before(time) {
                self.events_with(time, Some(&alert), readings);
            }
        }
    }

    /// After 禮拜五下午有空嗎, an appointment at an hour with no day is on that Friday.
    pub(super) fn on_the_day_found_free(&self, time: &Time) -> Option<Time> {
        let dialogue = self.dialogue;
        let asked = dialogue
            .last_asked_about
            .as_ref()
            .filter(|_| dialogue.last_question.as_deref() == Some("calendar.free"))?;
        let (day, _) = dialogue
            .reader()
            .days_of_plans(asked)
            .ok()
            .filter(|(first, last)| first == last)?;
        let hours = match time.making {
            "other half" => time.first.strftime("%R").to_string(),
            _ => time.words.clone(),
        };
        let names_no_day = self
            .times
            .iter()
            .all(|said| said.first.date() <= dialogue.now.date().saturating_add(1.day()))
            && self
                .sentence
                .times
                .iter()
                .all(|mark| matches!(mark.shape, Shape::Hour | Shape::Span | Shape::Duration));
        let dated = Time::read(format!("{day} {hours}"), Vec::new(), dialogue).filter(|_| names_no_day)?;
        Some(Time {
            words: dated.words,
            first: dated.first,
            ..time.clone()
        })
    }

    /// The events at `time` with this `alert`, one for each place and title.
    fn events_with(&self, time: &Time, alert: Option<&Time>, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let mut whole = time.clone();
        if let Some(alert) = alert {
            whole.marks.extend(&alert.marks);
            whole.also.extend(alert.also.clone());
        }
        let is_length = |mark: &usize| !whole.marks.contains(mark) && sentence.times[*mark].shape == Shape::Duration;
        let length = (0..sentence.times.len()).find(is_length).filter(|_| time.has_hour);
        whole.marks.extend(length);
        let places = self.places(&whole.spans(sentence));
        for place in [None].into_iter().chain(places.iter().map(Some)) {
            let mut used = whole.spans(sentence);
            // Before any time, "venue" is part of the title: "venue tour on Friday".
            let is_after_a_time = |lead: &Span| {
                sentence.is_chinese
                    || whole
                        .marks
                        .iter()
                        .any(|mark| sentence.times[*mark].span.end <= lead.start)
            };
            used.extend(sentence.spans(Cue::PlaceLead).into_iter().filter(is_after_a_time));
            used.extend(place.map(|(with_its_lead, _)| with_its_lead.clone()));
            let place_lead =
                place.map(|(with_its_lead, name)| sentence.folded_text(&(with_its_lead.start..name.start)));
            let (titles, cue) = self.titles(&[Cue::Calendar, Cue::Note, Cue::Remind], &used);
            for title in titles {
                let arguments = json!({
                    "title": title.text,
                    "when": time.words,
                    "zone": time.zone_name(),
                    "length": length.map(|mark| sentence.times[mark].words.clone()).or(time.minutes.map(|minutes| format!("{minutes} minutes"))),
                    "alert": alert.map(|alert| format!("{} minutes", minutes_before(time, alert))),
                    "place": place.map(|(_, name)| sentence.text(name)),
                });
                let mut reading = Reading::of(Intent::AddEvent, "calendar.add", arguments);
                title.note_on(&mut reading, sentence, cue.as_ref());
                self.note_time(&mut reading, Some(&whole), None);
                reading.note(
                    "alert",
                    &format!(
                        "{} {}",
                        alert.map_or("", |alert| alert.making),
                        sentence.has(Cue::Remind)
                    ),
                );
                reading.note("place", place_lead.as_deref().unwrap_or_default());
                // "Lunch at Mum's" is better whole than as "lunch".
                let is_bare = !title.text.contains(' ') && !sentence.is_chinese && !sentence.has(Cue::PlaceLead);
                reading.note_if("bare title with a place", is_bare && place.is_some());
                // 會議明天 may as well ask about a meeting as add one.
                let is_only_its_kind =
                    matches!(&title.taken[..], [piece] if sentence.spans(Cue::Vague).contains(&piece.span));
                reading.is_a_guess |=
                    is_only_its_kind && !time.has_hour && !sentence.has_any(&[Cue::Add, Cue::Calendar, Cue::Note]);
                reading.is_a_guess |= self.is_in_the_wrong_half(time);
                // What is due at an hour takes up no time then.
                reading.is_a_guess |=
                    sentence.has_word(&["due"]) && time.has_hour && !sentence.has_any(&[Cue::Calendar, Cue::Occasion]);
                reading.merit += i32::from(place.is_some()) * if is_bare { -1 } else { 1 } + i32::from(alert.is_some());
                readings.push(reading);
            }
        }
    }

    /// Whether `time` takes a bare hour as the morning's though the occasion is an evening one, or the other way round.
    fn is_in_the_wrong_half(&self, time: &Time) -> bool {
        let sentence = self.sentence;
        let against = match time.first.hour() {
            4..12 => [Cue::Evening, Cue::Morning],
            17.. => [Cue::Morning, Cue::Evening],
            _ => return false,
        };
        let is_a_range = guanjia_when::minutes_of_bare_range(&time.words).is_some() || time.minutes.is_some();
        let is_doubted = is_a_range || time.first.hour() < 12;
        time.making.ends_with("half") && is_doubted && sentence.has(against[0]) && !sentence.has(against[1])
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
        let stops = [
            used,
            &sentence.spans_of(&[Cue::Remind, Cue::Calendar, Cue::Note, Cue::SameTime]),
        ]
        .concat();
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
            // The "at" of "look at the boiler".
            leads.retain(|lead| sentence.is_chinese || sentence.cue_up_to(Cue::Keep, lead.end, 0).is_none());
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
            // "Coming in to observe", "fit me in for a test".
            let is_a_purpose = ["to ", "for "]
                .iter()
                .any(|word| sentence.folded_text(&(start..end)).starts_with(word));
            if !name.is_empty() && !is_a_number && !is_a_purpose {
                places.push((lead.start..end, start..name.end));
            }
        }
        places.extend(self.place_after_the_time(&stops).map(|name| (name.clone(), name)));
        places.truncate(2);
        places
    }

    /// A name that stands by itself after the time, as in "Lunch, Sunday 2pm, Louisa Coffee" or 聚餐，週五七點，鼎泰豐信義店.
    fn place_after_the_time(&self, stops: &[Span]) -> Option<Span> {
        let sentence = self.sentence;
        let clause = sentence.clauses().pop()?;
        let name = titles::trimmed(sentence, clause.clone());
        let time = sentence.times.last().filter(|time| time.span.end < clause.start)?;
        let words = sentence.text(&name);
        let is_a_name = if sentence.is_chinese {
            words.ends_with(['店', '館', '院', '室', '樓', '廳', '站', '場', '園', '心']) && name.len() <= 12
        } else {
            words
                .split(' ')
                .all(|word| word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit()))
        };
        let is_next = titles::trimmed(sentence, time.span.end..clause.start).is_empty();
        let has_a_title = !titles::pieces(sentence, &[stops, std::slice::from_ref(&clause)].concat()).is_empty();
        (is_a_name && is_next && has_a_title && !stops.iter().any(|stop| overlaps(stop, &clause))).then_some(name)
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
