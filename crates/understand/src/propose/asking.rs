//! Questions: about the owner's own agenda and facts, the weather and the clock.

use guanjia_when::Shape;
use serde_json::{Value, json};

use super::Proposer;
use crate::dialogue::Kind;
use crate::marks::Cue;
use crate::marks::times::Time;
use crate::reading::{Intent, Reading};
use crate::titles::{self, Title};

impl Proposer<'_> {
    pub(super) fn questions(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let is_days = |time: &&Time| time.repeat.is_none() && self.dialogue.reader().days_of_plans(&time.words).is_ok();
        for time in [None].into_iter().chain(self.times.iter().filter(is_days).map(Some)) {
            let when = time.map(|time| &time.words);
            let mut ask = |intent, route, arguments: Value, merit: i32| {
                let mut reading = Reading::of(intent, route, arguments);
                self.note_time(&mut reading, time, None);
                reading.merit = merit + i32::from(time.is_some());
                readings.push(reading);
            };
            let merit_of = |cues: &[Cue]| if sentence.has_any(cues) { 4 } else { -2 };
            ask(Intent::Day, "todo.list", json!({"agenda": true, "when": when}), 0);
            ask(
                Intent::Events,
                "calendar.list",
                json!({"also": true, "when": when}),
                merit_of(&[Cue::Calendar]),
            );
            ask(
                Intent::Todos,
                "todo.list",
                json!({"when": when}),
                merit_of(&[Cue::Todo]),
            );
            if sentence.has_any(&[Cue::Remind, Cue::Alarm, Cue::Wake, Cue::Timer]) {
                ask(Intent::Reminders, "reminder.list", json!({"when": when}), 4);
            }
            if sentence.has(Cue::Free) {
                let asks_for_room = sentence.spans(Cue::Free).iter().any(|span| {
                    ["空", "free", "avail", "gap"]
                        .iter()
                        .any(|word| sentence.folded_text(span).contains(word))
                });
                ask(
                    Intent::Free,
                    "calendar.free",
                    json!({"when": when}),
                    if asks_for_room { 6 } else { -2 },
                );
            }
            let follows = |route: &str| self.dialogue.last_question.as_deref() == Some(route);
            if sentence.has(Cue::Weather) || follows("weather") {
                ask(
                    Intent::Weather,
                    "weather",
                    json!({"when": when, "place": self.place()}),
                    0,
                );
            }
            if sentence.has(Cue::Clock) || follows("clock") {
                let when = when.filter(|_| {
                    time.is_some_and(|time| {
                        sentence.times[time.marks[0]].shape != Shape::Offset || time.first != self.dialogue.now
                    })
                });
                ask(Intent::Clock, "clock", json!({"when": when, "place": self.place()}), 0);
            }
        }
        self.questions_about_lists(readings);
        self.questions_about_records(readings);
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
        known.or_else(|| named().map(|(_, name)| sentence.text(&name)).filter(is_name))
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
            reading.merit = if is_known { 8 } else { -4 };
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
                let words = if record.is_outside_text { &said } else { &record.title };
                let mut find = Reading::of(Intent::Find, "agenda.find", json!({"words": words, "last": last}));
                find.merit = if target.coverage > 1 { 10 } else { -1 };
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
                readings.push(reading);
            }
        }
    }
}
