//! One of the hours of a repeat that comes several times a day moves, or goes, for good.

use guanjia_when::{Repeat, Shape};
use jiff::{SignedDuration, civil};

use super::Proposer;
use super::names::Target;
use crate::marks::{Cue, Span, overlaps};
use crate::reading::Reading;
use crate::times::{self, Time};

/// Words for a part of the day, and the hour that they stand nearest to.
const PARTS: [(&str, i8); 5] = [
    ("早上|上午|早餐|起床|morning|breakfast", 8),
    ("中午|午餐|noon|midday|lunch", 12),
    ("下午|afternoon", 15),
    ("傍晚|晚上|晚餐|evening|dinner", 19),
    ("睡前|night|bedtime", 22),
];
/// A part of the day names no hour that is further from it than this.
const MOST_HOURS_AWAY: i64 = 4;

/// One of a repeat's hours, and the words that name it.
struct NamedHour {
    hour: civil::Time,
    words: Span,
}

impl Proposer<'_> {
    pub(super) fn new_hours(&self, target: &Target, readings: &mut Vec<Reading>) {
        let Some(repeat) = &target.record.repeat else { return };
        let hours = repeat.times_of_day();
        let names_a_day =
            |time: &Time| time.repeat.is_none() && !time.has_hour && !guanjia_when::has_time_of_day(&time.words);
        if hours.len() < 2 || self.times.iter().any(names_a_day) || self.sentence.has_word(&["tonight", "今"]) {
            return;
        }
        for named in self.hours_named(&hours) {
            let mut changed: Vec<(Repeat, &'static str, Option<&Time>)> = Vec::new();
            if self
                .sentence
                .cues_in(&self.words_around(&named.words))
                .any(|cue| cue == Cue::Cancel)
            {
                let others: Vec<civil::Time> = hours.iter().copied().filter(|hour| *hour != named.hour).collect();
                changed.push((repeat.at_each_of(&others), "without an hour", None));
            } else if self.is_the_only_one_left(&named) {
                changed.push((repeat.at(named.hour), "only one hour", None));
            }
            for time in &self.times {
                let new = self.new_hour_for(&named, time).filter(|new| !hours.contains(new));
                let retimed = new.and_then(|new| repeat.retimed(named.hour, new));
                changed.extend(retimed.map(|retimed| (retimed, "one hour moved", Some(time))));
            }
            for (repeat, how, new) in changed {
                let words = self.in_words(&repeat);
                if let Some((how, mut reading)) = words.and_then(|words| self.repeating(target, words, how)) {
                    self.note_marks(&mut reading, target, None, new);
                    reading.note("new hours", how);
                    reading.note("hour named", &format!("{how} {}", self.is_to_stay_as_it_is(&named)));
                    reading.merit += 2;
                    readings.push(reading);
                }
            }
        }
    }

    /// Those of `hours` that the sentence names: by the clock, by the part of the day, or by their order.
    fn hours_named(&self, hours: &[civil::Time]) -> Vec<NamedHour> {
        let sentence = self.sentence;
        let mut named = Vec::new();
        for time in self.times.iter().filter(|time| time.is_an_hour_alone()) {
            let halves = time.clone().in_either_half(self.dialogue);
            let hour = halves
                .iter()
                .map(|half| half.first.time())
                .find(|hour| hours.contains(hour));
            let words = sentence.times[time.marks[0]].span.clone();
            named.extend(hour.map(|hour| NamedHour { hour, words }));
        }
        let mut by_words: Vec<(&str, civil::Time)> = vec![
            ("第一次|first one", hours[0]),
            ("第二次|second one|中间|middle", hours[1]),
            ("最后一次|最后那次|last one", hours[hours.len() - 1]),
        ];
        for (words, usual) in PARTS {
            let distance = |hour: &civil::Time| hour.duration_since(civil::time(usual, 0, 0, 0)).abs();
            let nearest = hours.iter().copied().min_by_key(distance);
            let near = nearest.filter(|hour| distance(hour).as_hours() <= MOST_HOURS_AWAY);
            by_words.extend(near.map(|hour| (words, hour)));
        }
        for (words, hour) in by_words {
            let found = words.split('|').find_map(|word| sentence.find_word(word));
            let is_new = named.iter().all(|other| other.hour != hour);
            named.extend(found.filter(|_| is_new).map(|words| NamedHour { hour, words }));
        }
        named
    }

    /// Where `named` goes if `time` is its new hour, or a length to move it by.
    fn new_hour_for(&self, named: &NamedHour, time: &Time) -> Option<civil::Time> {
        let sentence = self.sentence;
        let [mark] = time.marks[..] else { return None };
        let mark = &sentence.times[mark];
        if let Some(seconds) = times::seconds_of(mark, self.dialogue) {
            let is_earlier = sentence.has(Cue::Earlier) || mark.words.ends_with("earlier");
            let shift = SignedDuration::from_secs(if is_earlier { -seconds } else { seconds });
            return Some(named.hour.wrapping_add(shift));
        }
        let halves = time.clone().in_either_half(self.dialogue).into_iter();
        let nearest = halves
            .map(|half| half.first.time())
            .min_by_key(|half| half.duration_since(named.hour).abs());
        nearest.filter(|_| time.has_hour && mark.shape != Shape::Span)
    }

    /// The words around `span`, up to a clause break or a "but".
    fn words_around(&self, span: &Span) -> Span {
        let sentence = self.sentence;
        let clause = sentence.clauses().into_iter().find(|clause| overlaps(clause, span));
        let mut words = clause.unwrap_or(span.clone());
        for but in sentence.spans(Cue::Except) {
            if words.contains(&but.start) && but.start < span.start {
                words.start = but.end.min(words.end);
            } else if words.contains(&but.start) {
                words.end = but.start;
            }
        }
        words
    }

    fn is_the_only_one_left(&self, named: &NamedHour) -> bool {
        let words = self.sentence.folded_text(&self.words_around(&named.words));
        ["only", "just", "只", "就好"].iter().any(|word| words.contains(word))
    }

    fn is_to_stay_as_it_is(&self, named: &NamedHour) -> bool {
        self.sentence
            .cues_in(&self.words_around(&named.words))
            .any(|cue| cue == Cue::Stays)
    }
}
