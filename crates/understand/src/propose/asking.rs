//! Questions: about the owner's own agenda and facts.

use serde_json::{Value, json};

use super::Proposer;
use super::names::Target;
use crate::dialogue::Kind;
use crate::marks::{Cue, Span, overlaps};
use crate::reading::{Intent, Reading};
use crate::times::{self, Time};
use crate::titles::{self, Title};

/// Times that name no day.
const PARTS_OF_THE_DAY: [&str; 9] = [
    "早上",
    "上午",
    "中午",
    "下午",
    "傍晚",
    "晚上",
    "morning",
    "afternoon",
    "evening",
];

/// Whether `words` are only a part of the day.
fn is_a_part_of_any_day(words: &str) -> bool {
    PARTS_OF_THE_DAY.contains(&words.trim_start_matches("in ").trim_start_matches("the "))
}

impl Proposer<'_> {
    pub(super) fn questions(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let is_days = |time: &&Time| time.repeat.is_none() && self.dialogue.reader().days_of_plans(&time.words).is_ok();
        let is_question = sentence.has_any(&[Cue::Question, Cue::Free, Cue::Todo, Cue::ListWord, Cue::Calendar])
            || self.only_names_appointments();
        let next_day = self.day_after_the_last_asked().or_else(|| self.day_of_the_last_shown());
        let said = match self.part_of_the_day_last_asked() {
            Some(part) => vec![part],
            None => self.times.clone(),
        };
        let days: Vec<&Time> = said.iter().filter(is_days).collect();
        for time in [next_day.as_ref()].into_iter().chain(days.iter().copied().map(Some)) {
            // 目前有哪些提醒 is about all of them, and not about this minute.
            if (is_question || time.is_some()) && time.is_none_or(|time| time.first != self.dialogue.now) {
                for mut reading in self.questions_about_days(time) {
                    self.note_time(&mut reading, time, None);
                    reading.merit += i32::from(time.is_some());
                    readings.push(reading);
                }
            }
        }
        readings.extend(match &next_day {
            Some(next_day) => self.weather(&[next_day]),
            None => self.weather(&days),
        });
        if sentence.has(Cue::NextUp) {
            let also = !sentence.has_any(&[Cue::Calendar, Cue::Occasion]);
            let mut next = Reading::of(Intent::Next, "calendar.list", json!({"next": true, "also": also}));
            self.note_time(&mut next, None, None);
            next.merit = 6;
            // 下一場湖人隊的比賽 is not simply the next thing on the agenda.
            next.is_a_guess =
                sentence.has(Cue::ListWord) || sentence.unexplained_words(&[]) > usize::from(!sentence.is_chinese);
            readings.push(next);
        }
        readings.extend(self.clock(next_day.as_ref()));
        self.questions_about_lists(readings);
        self.questions_about_records(readings);
    }

    /// Whether the sentence is only a word such as "meetings", perhaps with a day: 今天的活動, "my appointments".
    pub(super) fn only_names_appointments(&self) -> bool {
        let sentence = self.sentence;
        sentence.has(Cue::Vague)
            && !sentence.has_any(&[Cue::Birthday, Cue::Cancel, Cue::Move, Cue::Done])
            && sentence.unexplained_words(&[]) == 0
            && self.times.iter().all(|time| !time.has_hour)
    }

    /// What "and the day after?" or "and the week after?" asks about.
    fn day_after_the_last_asked(&self) -> Option<Time> {
        let words = self
            .dialogue
            .last_asked_about
            .as_ref()
            .filter(|_| self.sentence.has(Cue::NextDay))?;
        let (_, last) = self.dialogue.reader().days_of_plans(words).ok()?;
        let first = last.tomorrow().ok()?;
        let mut cues = self.sentence.spans(Cue::NextDay).into_iter();
        let words = match cues.any(|cue| {
            ["week", "周", "拜"]
                .iter()
                .any(|week| self.sentence.folded_text(&cue).contains(week))
        }) {
            true => format!("{first} to {}", first.saturating_add(jiff::Span::new().days(6))),
            false => first.to_string(),
        };
        Time::read(words, Vec::new(), self.dialogue)
    }

    /// What 那天還有別的事嗎 asks about, after a record has been shown.
    fn day_of_the_last_shown(&self) -> Option<Time> {
        let (day, _) = times::day_pointed_at(self.sentence, self.dialogue).filter(|_| self.times.is_empty())?;
        Time::read(day.to_string(), Vec::new(), self.dialogue)
    }

    /// What 那下午呢 asks about, after a question about one day.
    fn part_of_the_day_last_asked(&self) -> Option<Time> {
        let [part] = &self.sentence.times[..] else { return None };
        let reader = self.dialogue.reader();
        let (first, last) = reader.days_of_plans(self.dialogue.last_asked_about.as_ref()?).ok()?;
        if first != last || !is_a_part_of_any_day(&part.words) || self.sentence.unexplained_words(&[]) > 0 {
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
        } else if let Some(when) = time.and_then(|time| self.free_time_asked_again(time)) {
            ask(Intent::Free, "calendar.free", json!({"when": when}), 3);
        }
        readings
    }

    /// What 那禮拜四呢 asks about after 明天下午有空嗎: Thursday afternoon.
    fn free_time_asked_again(&self, time: &Time) -> Option<String> {
        let sentence = self.sentence;
        let follows_up = self.dialogue.last_question.as_deref() == Some("calendar.free")
            && sentence.unexplained_words(&[]) <= 2
            && !sentence.has_any(&[Cue::Calendar, Cue::Todo, Cue::Remind, Cue::Occasion]);
        if !follows_up {
            return None;
        }
        let before = self.dialogue.last_asked_about.as_deref().unwrap_or_default();
        let part = PARTS_OF_THE_DAY.iter().find(|part| before.ends_with(*part));
        let with_its_part = part
            .filter(|_| !guanjia_when::has_time_of_day(&time.words))
            .and_then(|part| Time::read(format!("{} {part}", time.words), Vec::new(), self.dialogue));
        Some(with_its_part.map_or(time.words.clone(), |time| time.words))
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
            // "Did I get anything from my boss" is not about the todos.
            reading.is_a_guess = sentence.unexplained_words(&[]) > 1;
            readings.push(reading);
        }
    }

    /// "What time is the game" is not about the last thing stored, nor "what is Mum allergic to" about her appointment.
    fn asks_about_something_else(&self, target: &Target) -> bool {
        let sentence = self.sentence;
        let has_a_subject = sentence.has(Cue::Occasion) || sentence.unexplained_words(&[]) > 0;
        let is_of_a_fact = |word: &Span| {
            let is_in_the_name = target.spans.iter().any(|name| overlaps(name, word));
            word.len() > if sentence.is_chinese { 1 } else { 3 } && !is_in_the_name
        };
        (target.coverage < 2 && has_a_subject && !sentence.has(Cue::Pointer))
            || (target.coverage < 4
                && !sentence.has(Cue::WhenQuestion)
                && sentence.spans(Cue::State).iter().any(is_of_a_fact))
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
                // 下禮拜的鋼琴課是哪天 is not about the next lesson.
                let on = self.days_of(target).next().filter(|_| record.repeat.is_some() && !last);
                let arguments = json!({
                    "words": words,
                    "last": last,
                    "only": is_alone.then_some(record.number),
                    "on": on.map(|on| &on.words),
                });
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
                find.is_a_guess |= self.asks_about_something_else(target);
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
