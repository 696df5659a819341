//! Questions about the time, a date and the public holidays.

use guanjia_when::Shape;
use jiff::civil::Date;
use serde_json::json;

use super::Proposer;
use crate::marks::{Cue, PlaceMark, Span, TimeMark};
use crate::reading::{Intent, Reading, Support};
use crate::times::Time;

const TOPIC: [Cue; 4] = [Cue::Clock, Cue::Countdown, Cue::Workday, Cue::DaysOff];

impl Proposer<'_> {
    /// The one reading that asks the clock or the calendar of holidays. `next_day` is what "the day after" stands for.
    pub(super) fn clock(&self, next_day: Option<&Time>) -> Option<Reading> {
        let sentence = self.sentence;
        let last_question = self.dialogue.last_question.as_deref();
        let follows_up = last_question.is_some_and(|route| route.starts_with("clock"));
        let has_the_topic = sentence.has_any(&TOPIC);
        // "Is it Friday?" has no word for the clock, but nothing else either.
        let checks_a_time = !sentence.times.is_empty() && sentence.may_ask();
        if !has_the_topic && !follows_up && !checks_a_time {
            return None;
        }

        let place = self.place_of_the_clock();
        let mut explained = sentence.spans_of(&[Cue::AboutTime, Cue::Here]);
        explained.extend(sentence.known_places().iter().map(|mark| mark.span.clone()));
        explained.extend(place.clone());
        let spare = self.spare_words(&TOPIC, &explained).len();
        let is_about_the_agenda = sentence.has_any(&[Cue::Alarm, Cue::Wake, Cue::Occasion, Cue::Todo, Cue::ListWord]);
        if !has_the_topic && !follows_up && (is_about_the_agenda || spare > 0) {
            return None;
        }

        // A follow-up gives another time or place, and a sentence of other words is a new request.
        if !has_the_topic && spare > 1 && sentence.times.is_empty() && place.is_none() {
            return None;
        }

        let when = match next_day {
            Some(day) => Some(day.words.clone()),
            None => self.time_asked_about(),
        };
        let days = when.as_ref().and_then(|words| self.dialogue.reader().days(words).ok());
        let asks_of_one_day = sentence.has(Cue::Workday) && days.is_some_and(|(first, last)| first == last);
        let is_about_days_off = match has_the_topic {
            true => sentence.has_any(&[Cue::DaysOff, Cue::Workday]) && !asks_of_one_day,
            false => last_question == Some("clock.days_off"),
        };
        let mut reading = if is_about_days_off {
            Reading::of(Intent::DaysOff, "clock.days_off", json!({"when": when}))
        } else {
            let arguments = json!({
                "when": when,
                "place": place.as_ref().map(|place| sentence.text(place)),
                "there": place.as_ref().is_some_and(|place| self.hour_is_local_to(place)),
            });
            Reading::of(Intent::Clock, "clock", arguments)
        };

        let asks = sentence.may_ask() || last_question.is_some();
        let shapes: String = sentence.times.iter().map(TimeMark::class).collect();
        let clauses = sentence.clauses().len();
        reading.note("asked about", &format!("{shapes} {has_the_topic} {}", place.is_some()));
        reading.note("shape", &format!("{} {asks} {}", spare.min(3), clauses.min(3)));
        reading.note_count("spare words", spare);
        reading.note_shared("the clock's spare words", &format!("{} {has_the_topic}", spare.min(4)));

        let most_spare = if asks && has_the_topic { 2 } else { 0 };
        // "How far away is Seattle" counts no days.
        let asks_the_way = sentence.has(Cue::Countdown) && place.is_some() && when.is_none();
        reading.is_a_guess = asks_the_way
            || sentence.has(Cue::Birthday)
            || spare > most_spare
            || self.names_two_zones()
            || self.asks_about_own_records(days);
        if has_the_topic && spare == 0 && self.is_only_a_question() {
            reading.support = Support::Asked;
        }
        Some(reading)
    }

    /// The place whose time is asked for. One abroad comes before the owner's own.
    fn place_of_the_clock(&self) -> Option<Span> {
        let known = self.sentence.known_places();
        match known.iter().find(|mark| !self.is_home(mark)).or(known.first()) {
            Some(mark) => Some(mark.span.clone()),
            None => self.unknown_place(Cue::AboutTime),
        }
    }

    /// The tool converts only to and from the owner's own time.
    fn names_two_zones(&self) -> bool {
        let mut abroad = self.sentence.known_places().iter().filter(|mark| !self.is_home(mark));
        abroad
            .next()
            .is_some_and(|first| abroad.any(|other| other.place.zone != first.place.zone))
    }

    /// Whether the question is more likely about an alarm, the last record ("when is it now?"), or the owner's own shifts
    /// on `days` (後天我要上班嗎).
    fn asks_about_own_records(&self, days: Option<(Date, Date)>) -> bool {
        let sentence = self.sentence;
        let is_about_it = self.dialogue.it.is_some()
            && sentence.has(Cue::Pointer)
            && sentence.has(Cue::WhenQuestion)
            && !sentence.has_word(&["time", "day", "date"]);
        let is_about_a_shift = sentence.has(Cue::Workday)
            && sentence.has_word(&["我", "i"])
            && days.is_some_and(|(first, last)| !self.dialogue.world.between(first, last).is_empty());
        sentence.has(Cue::Alarm) || is_about_it || is_about_a_shift
    }

    fn is_home(&self, mark: &PlaceMark) -> bool {
        self.dialogue.now.time_zone().iana_name() == Some(mark.place.zone)
    }

    /// The words of the time that the question is about, or `None` if it is about now.
    ///
    /// A question that only checks a time, as 今天是九號嗎 does, is about the first time in it. "Is it Friday?" leaves that
    /// one unsaid.
    fn time_asked_about(&self) -> Option<String> {
        let sentence = self.sentence;
        let reader = self.dialogue.reader();
        let today = self.dialogue.now.date();
        let is_now = |words: &str| reader.schedule(words).is_ok_and(|said| said.at == self.dialogue.now);
        let is_today = |words: &str| !guanjia_when::has_time_of_day(words) && reader.days(words) == Ok((today, today));
        // A time in another clause is an aside: "has it gone midnight? what's the date".
        let topic = sentence.spans_of(&TOPIC);
        let is_with_the_topic = |mark: &&TimeMark| {
            topic.is_empty() || topic.iter().any(|word| sentence.share_a_clause(word, Some(&mark.span)))
        };
        let mut marks: Vec<&TimeMark> = sentence.times.iter().filter(is_with_the_topic).collect();
        if marks.is_empty() {
            marks.extend(&sentence.times);
        }
        let mut said: Vec<(&str, Shape)> = marks.into_iter().filter_map(one_time_in).collect();

        if sentence.has(Cue::Countdown) {
            said.retain(|(words, _)| !is_now(words) && !is_today(words));
            let (words, _) = said.last()?;
            let starts = ["before ", "今天到", "現在到"];
            return Some(
                starts
                    .iter()
                    .find_map(|start| words.strip_prefix(start))
                    .unwrap_or(words)
                    .to_owned(),
            );
        }
        let is_a_check = sentence.has(Cue::Check) && !sentence.has(Cue::WhenQuestion);
        let leaves_now_unsaid =
            is_a_check && sentence.has(Cue::ItIs) && !sentence.has_any(&[Cue::Workday, Cue::DaysOff]);
        let is_about_now = match &said[..] {
            [] => true,
            [_] if leaves_now_unsaid => true,
            [(first, _), ..] => is_now(first) || is_today(first),
        };
        if is_about_now && (said.len() < 2 || is_a_check)
            || (is_a_check && said.iter().any(|(words, _)| is_today(words)))
        {
            return None;
        }
        let together = self.times.iter().find(|time| time.marks.len() == sentence.times.len());
        if let Some(time) = together.filter(|time| time.marks.len() > 1 && time.repeat.is_none() && !is_a_check) {
            return Some(time.words.clone());
        }
        said.retain(|(words, _)| !is_now(words));
        // Of 今年過年, the festival says more than the year.
        let (words, _) = said.iter().find(|(_, shape)| *shape != Shape::Span).or(said.first())?;
        Some((*words).to_owned())
    }

    /// Whether the sentence's hour is on the clock of `place`: 西雅圖早上八點是我們幾點, "8am in Seattle is what time here".
    fn hour_is_local_to(&self, place: &Span) -> bool {
        let sentence = self.sentence;
        let Some(hour) = sentence.times.iter().find(|time| time.class() == "<hour>") else {
            return false;
        };
        let between = |from: usize, to: usize| (from <= to).then(|| sentence.folded_text(&(from..to)));
        let links = |words: Option<String>, links: &[&str]| words.is_some_and(|words| links.contains(&words.trim()));
        if sentence.is_chinese {
            return links(
                between(place.end, hour.core.start),
                &["", "的", "时间", "那边", "那边的", "当地", "当地时间"],
            );
        }
        // "What time is 3pm in Tokyo" asks for Tokyo's time, unless it also says where else.
        let says_here = sentence.has(Cue::Here) || sentence.known_places().iter().any(|mark| self.is_home(mark));
        let joint = between(hour.core.end, place.start);
        links(joint.clone(), &[""]) || (says_here && links(joint, &["in"]))
    }
}

/// The day, hour or stretch that `mark` names. In "tomorrow a workday" and 週五放假, that is only its start.
fn one_time_in(mark: &TimeMark) -> Option<(&str, Shape)> {
    match mark.class() {
        "<number>" | "<count>" | "<length>" => None,
        "<repeat>" => {
            let day = guanjia_when::prefixes(&mark.words)
                .into_iter()
                .find(|start| start.shape == Shape::Day)?;
            Some((mark.words.get(..day.len)?, Shape::Day))
        }
        _ => Some((&mark.words, mark.shape)),
    }
}
