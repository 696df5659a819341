//! Questions: about the owner's own agenda and facts, the weather and the clock.

use serde_json::{Value, json};

use super::Proposer;
use super::names::Target;
use crate::dialogue::Kind;
use crate::marks::{Cue, Span, Token, overlaps};
use crate::reading::{Intent, Reading};
use crate::times::Time;
use crate::titles::{self, Title};

impl Proposer<'_> {
    pub(super) fn questions(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let is_days = |time: &&Time| time.repeat.is_none() && self.dialogue.reader().days_of_plans(&time.words).is_ok();
        let is_question = sentence.has_any(&[Cue::Question, Cue::Free, Cue::Todo, Cue::ListWord, Cue::Calendar]);
        let next_day = self.day_after_the_last_asked();
        let said = match self.part_of_the_day_last_asked() {
            Some(part) => vec![part],
            None => self.times.clone(),
        };
        let times = [next_day.as_ref()]
            .into_iter()
            .chain(said.iter().filter(is_days).map(Some));
        for time in times {
            let mut own = self.questions_about_the_world(time);
            // 目前有哪些提醒 is about all of them, and not about this minute.
            if (is_question || time.is_some()) && time.is_none_or(|time| time.first != self.dialogue.now) {
                own.extend(self.questions_about_days(time));
            }
            for mut reading in own {
                self.note_time(&mut reading, time, None);
                reading.merit += i32::from(time.is_some());

                readings.push(reading);
            }
        }
        if sentence.has(Cue::NextUp) {
            let also = !sentence.has_any(&[Cue::Calendar, Cue::Occasion]);
            let mut next = Reading::of(Intent::Next, "calendar.list", json!({"next": true, "also": also}));
            self.note_time(&mut next, None, None);
            next.merit = 6;
            readings.push(next);
        }
        self.questions_about_lists(readings);
        self.questions_about_records(readings);
    }

    /// What "and the day after?" asks about.
    fn day_after_the_last_asked(&self) -> Option<Time> {
        let words = self
            .dialogue
            .last_asked_about
            .as_ref()
            .filter(|_| self.sentence.has(Cue::NextDay))?;
        let (_, last) = self.dialogue.reader().days_of_plans(words).ok()?;
        Time::read(last.tomorrow().ok()?.to_string(), Vec::new(), self.dialogue)
    }

    /// What 那下午呢 asks about, after a question about one day.
    fn part_of_the_day_last_asked(&self) -> Option<Time> {
        let [part] = &self.sentence.times[..] else { return None };
        let reader = self.dialogue.reader();
        let (first, last) = reader.days_of_plans(self.dialogue.last_asked_about.as_ref()?).ok()?;
        let names_no_day = [
            "早上",
            "上午",
            "中午",
            "下午",
            "傍晚",
            "晚上",
            "morning",
            "afternoon",
            "evening",
        ]
        .contains(&part.words.trim_start_matches("in ").trim_start_matches("the "));
        if first != last || !names_no_day || self.sentence.unexplained_words(&[]) > 0 {
            return None;
        }
        Time::read(format!("{first} {}", part.words), vec![0], self.dialogue)
    }

    fn questions_about_days(&self, time: Option<&Time>) -> Vec<Reading> {
        let sentence = self.sentence;
        let when = time.map(|time| &time.words);
        let mut readings = Vec::new();
        let mut ask = |intent, route, arguments: Value, merit| {
            readings.push(Reading {
                merit,
                ..Reading::of(intent, route, arguments)
            })
        };
        let merit_if = |is_named: bool| if is_named { 4 } else { -2 };
        let says = |cues: &[Cue], is_it: fn(&str) -> bool| {
            sentence
                .spans_of(cues)
                .iter()
                .any(|span| is_it(&sentence.folded_text(span)))
        };
        ask(Intent::Day, "todo.list", json!({"agenda": true, "when": when}), 0);
        ask(
            Intent::Events,
            "calendar.list",
            json!({"also": true, "when": when}),
            merit_if(sentence.has(Cue::Calendar)),
        );
        ask(
            Intent::Todos,
            "todo.list",
            json!({"when": when}),
            merit_if(sentence.has(Cue::Todo)),
        );
        if sentence.has_any(&[Cue::Remind, Cue::Alarm, Cue::Wake, Cue::Timer]) {
            // "Remind me what's on" is not about reminders.
            let is_named = says(&[Cue::Remind, Cue::Alarm, Cue::Wake, Cue::Timer], |words| {
                [
                    "reminder", "alarm", "timer", "wake", "提醒", "闹", "计时", "倒数", "起床",
                ]
                .iter()
                .any(|noun| words.contains(noun))
            });
            ask(
                Intent::Reminders,
                "reminder.list",
                json!({"when": when}),
                merit_if(is_named),
            );
        }
        if sentence.has(Cue::Free) {
            let asks_for_room = says(&[Cue::Free], |words| {
                ["空", "free", "avail", "gap"].iter().any(|room| words.contains(room))
            });
            ask(
                Intent::Free,
                "calendar.free",
                json!({"when": when}),
                merit_if(asks_for_room) + 1,
            );
        }
        readings
    }

    /// The weather, the time or date, and the public holidays.
    fn questions_about_the_world(&self, time: Option<&Time>) -> Vec<Reading> {
        let sentence = self.sentence;
        let when = time.map(|time| &time.words);
        let is_about = |cue, route| sentence.has(cue) || self.dialogue.last_question.as_deref() == Some(route);
        let mut readings = Vec::new();
        if is_about(Cue::Weather, "weather") {
            readings.push(Reading::of(
                Intent::Weather,
                "weather",
                json!({"when": when, "place": self.place()}),
            ));
        }
        if is_about(Cue::Clock, "clock") {
            let is_now = time.is_some_and(|time| time.first == self.dialogue.now);
            readings.push(Reading::of(
                Intent::Clock,
                "clock",
                json!({"when": when.filter(|_| !is_now), "place": self.place()}),
            ));
        }
        if is_about(Cue::DaysOff, "clock.days_off") {
            readings.push(Reading::of(Intent::DaysOff, "clock.days_off", json!({"when": when})));
        }
        readings
    }

    /// The place that a question about the weather or the time names.
    fn place(&self) -> Option<String> {
        let sentence = self.sentence;
        let known = self.dialogue.world.place_in(&sentence.text(&(0..sentence.len())));
        let times: Vec<_> = sentence.times.iter().map(|time| time.span.clone()).collect();
        let is_in = |lead: &str| lead.trim() == "in";
        let named = || {
            self.places(&times)
                .into_iter()
                .find(|(whole, name)| is_in(&sentence.folded_text(&(whole.start..name.start))))
        };
        let is_name = |words: &String| {
            !["the ", "my ", "this ", "here", "celsius", "fahrenheit"]
                .iter()
                .any(|word| words.to_lowercase().starts_with(word))
        };
        // An unknown name must reach the tool, or the answer would be about home.
        let is_proper = |token: &&Token| {
            let word = &sentence.original[token.span.clone()];
            let is_capitalised = word.len() > 2 && word[0].is_uppercase() && word[1].is_lowercase();
            let is_marked =
                times.iter().any(|time| overlaps(time, &token.span)) || sentence.cues_in(&token.span).next().is_some();
            is_capitalised
                && !is_marked
                && token.span.start > 1
                && !(token.span.start - 2..token.span.start).any(|at| sentence.is_break(at))
        };
        let proper = || {
            sentence
                .tokens
                .iter()
                .find(is_proper)
                .map(|token| sentence.text(&token.span))
        };
        known
            .or_else(|| named().map(|(_, name)| sentence.text(&name)).filter(is_name))
            .or_else(proper)
    }

    fn questions_about_lists(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let mut lists: Vec<(Option<String>, bool)> = self
            .list_names()
            .into_iter()
            .map(|list| (list.name, list.is_known))
            .collect();
        if lists.iter().all(|(_, is_known)| !is_known) && sentence.has_any(&[Cue::Shopping, Cue::Question]) {
            let known = self
                .dialogue
                .world
                .lists()
                .into_iter()
                .find(|name| sentence.text(&(0..sentence.len())).contains(name.as_str()));
            lists.extend(
                known
                    .or(sentence.has(Cue::Shopping).then(|| self.shopping()))
                    .map(|name| (Some(name), true)),
            );
        }
        for (list, is_known) in lists {
            let mut reading = Reading::of(Intent::Todos, "todo.list", json!({"list": list}));
            reading.note("a list", &format!("{is_known} {}", sentence.has(Cue::ListWord)));
            let has_items = list.as_ref().is_some_and(|list| {
                let in_use = self.dialogue.world.lists();
                in_use.iter().any(|other| crate::is_same_list(other, list))
            });
            reading.note("has items", &format!("{has_items} {}", sentence.has(Cue::ListWord)));
            reading.merit = if has_items || (is_known && sentence.has(Cue::ListWord)) {
                8
            } else {
                -4
            };
            readings.push(reading);
        }
        if sentence.has(Cue::Done) && sentence.has(Cue::Question) {
            let when = self.times.first().map(|time| &time.words);
            let mut reading = Reading::of(Intent::Todos, "todo.list", json!({"done": true, "when": when}));
            reading.note("finished", "");
            reading.merit = -4;
            readings.push(reading);
        }
    }

    fn questions_about_records(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let last = sentence.has(Cue::LastTime);
        for target in &self.targets {
            let record = &target.record;
            let mut own = Vec::new();
            if target.is_fact() {
                own.push(Reading::of(Intent::Recall, "memory.list", json!({"id": record.number})));
            } else {
                let said = target
                    .spans
                    .iter()
                    .map(|span| sentence.text(span))
                    .collect::<Vec<_>>()
                    .join(if sentence.is_chinese { "" } else { " " });
                // If other titles fit as well, the owner's words find them all.
                let is_one_of_several = target.rivals.0 > 0 && target.coverage > 1 && !said.is_empty();
                let words = if record.is_outside_text || is_one_of_several {
                    &said
                } else {
                    &record.title
                };
                // Saying that no other title has the words spares the tool a second look at all of them.
                let is_named = |target: &&Target| target.coverage > 1 && !target.is_fact();
                let is_alone = target.spans.iter().map(Span::len).sum::<usize>() > 1
                    && self.targets.iter().filter(is_named).count() == 1;
                let arguments = json!({"words": words, "last": last, "only": is_alone.then_some(record.number)});
                let mut find = Reading::of(Intent::Find, "agenda.find", arguments);
                find.merit = {
                    let asks_about_it = target.is_it && sentence.has(Cue::WhenQuestion) && sentence.times.is_empty();
                    if target.coverage > 1 || asks_about_it { 10 } else { -1 }
                };
                // 今天是誰要入住 is not about the one who comes tomorrow.
                find.is_a_guess = target.time_marks.is_empty()
                    && self
                        .targets
                        .iter()
                        .any(|other| other.coverage > 1 && !other.time_marks.is_empty());
                own.push(find);
            }
            if record.repeat.is_some() && record.kind != Kind::Event && sentence.has(Cue::Question) {
                let when = self.times.first().map(|time| &time.words);
                let mut history = Reading::of(
                    Intent::History,
                    "agenda.history",
                    json!({"id": record.key, "when": when}),
                );
                history.merit = -6;
                own.push(history);
            }
            for mut reading in own {
                target.note_on(&mut reading, sentence);
                readings.push(reading);
            }
        }
        if sentence.has_any(&[Cue::Note, Cue::Question]) && self.targets.iter().all(|target| target.coverage < 2) {
            readings.push(Reading::of(Intent::Recall, "memory.list", json!({})));
        }
        // What is asked about can also be over, or in a subscribed calendar.
        if sentence.has(Cue::WhenQuestion) && self.targets.iter().all(|target| target.coverage < 2) {
            let mut used =
                sentence.spans_of(&[Cue::WhenQuestion, Cue::LastTime, Cue::Once, Cue::Calendar, Cue::Remind]);
            used.extend(sentence.times.iter().map(|time| time.span.clone()));
            let pieces = titles::pieces(sentence, &used);
            for title in Title::all(sentence, &pieces)
                .into_iter()
                .filter(|title| title.taken.len() == 1)
            {
                let mut reading = Reading::of(Intent::Find, "agenda.find", json!({"words": title.text, "last": last}));
                title.note_on(&mut reading, sentence, None);
                reading.note("unknown", "");
                reading.merit += 3 * i32::from(sentence.unexplained_words(&[]) > 0 || sentence.has(Cue::Birthday));
                readings.push(reading);
            }
        }
    }
}
