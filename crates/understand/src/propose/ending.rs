//! Finishing, cancelling and skipping what is stored.

use guanjia_when::Shape;
use guanjia_when::text::{fold, is_han};
use serde_json::json;

use super::Proposer;
use super::names::Target;
use crate::dialogue::{Kind, Record};
use crate::marks::{Cue, Span, TimeMark, Token, overlaps};
use crate::reading::{Intent, Reading, Step};
use crate::times::Time;

pub(super) fn finishing(record: &Record) -> Step {
    match record.kind {
        Kind::Todo => Step::new("todo.done", json!({"id": record.number})),
        _ => Step::new("reminder.done", json!({"id": record.number})),
    }
}

/// Removes `record`, or only its times on the days `on` if it repeats.
pub(super) fn removing(record: &Record, on: Option<&str>) -> Step {
    let id = record.number;
    match (record.kind, on.filter(|_| record.repeat.is_some())) {
        (Kind::Fact, _) => Step::new("memory.forget", json!({"id": id})),
        (Kind::Todo, None) => Step::new("todo.delete", json!({"id": id})),
        (Kind::Reminder, None) => Step::new("reminder.cancel", json!({"id": id})),
        (Kind::Event, None) => Step::new("calendar.remove", json!({"id": id})),
        (Kind::Reminder, on) => Step::new("reminder.skip", json!({"id": id, "on": on})),
        (_, on) => Step::new("agenda.skip", json!({"id": record.key, "on": on})),
    }
}

impl Proposer<'_> {
    pub(super) fn endings(&self, target: &Target, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let record = &target.record;
        let ending = |intent, step, on: Option<&Time>| {
            let mut reading = Reading::new(intent, vec![step]);
            self.note_marks(&mut reading, target, on, None);
            // An hour that is not its own is more likely its new one, and "the next two" are not the next.
            let is_new_hour =
                |(mark, time): (usize, &TimeMark)| time.shape == Shape::Hour && !target.time_marks.contains(&mark);
            let is_counted = sentence.tokens.windows(2).any(|pair| {
                pair[0].text == "next"
                    && guanjia_when::numerals::leading(&pair[1].text).is_some_and(|(_, count)| count != "1")
            });
            reading.is_a_guess = sentence.times.iter().enumerate().any(is_new_hour) || (is_counted && on.is_none());
            reading
        };
        let can_be_finished = matches!(record.kind, Kind::Todo | Kind::Reminder);
        let mut days: Vec<&Time> = self.days_of(target).collect();
        let is_past_tense = target
            .spans
            .iter()
            .any(|span| sentence.folded_text(span).ends_with("ed"));
        if can_be_finished
            && !self.is_not_done_yet(target)
            && (is_past_tense || sentence.has(Cue::Done) || (target.has_rung && sentence.has(Cue::Heard)))
        {
            let mut reading = ending(Intent::Finish, finishing(record), None);
            reading.is_a_guess |= target.coverage == 0
                && !self.dialogue.rung.contains(record)
                && record.kind == Kind::Reminder
                && sentence.unexplained_words(&[]) > 0;
            // "I finished three coffees" shares only its verb with "finish the report".
            let verbs = sentence.spans(Cue::Done);
            let is_a_verb = |word: &Span| verbs.iter().any(|verb| overlaps(verb, word));
            reading.is_a_guess |= !target.spans.is_empty()
                && target.spans.iter().all(is_a_verb)
                && !sentence.is_chinese
                && sentence.unexplained_words(&[]) > 0;
            // Nor is "done 3 sets" about what was just stored.
            let counts_something = sentence
                .unexplained(&[])
                .windows(2)
                .any(|pair| pair[0].masked() == "0" && pair[1].span.start <= pair[0].span.end + 1);
            reading.is_a_guess |=
                target.coverage == 0 && !target.has_rung && counts_something && !sentence.has(Cue::Pointer);
            // 快寫完了 is not done yet.
            let mut nearly = sentence.spans(Cue::Almost);
            nearly.retain(|word| !target.spans.iter().any(|name| overlaps(name, word)));
            reading.is_a_guess |= nearly
                .iter()
                .any(|word| sentence.share_a_clause(word, target.spans.first()));
            // 電費繳好了 finishes 繳電費, and 電費算好了 does not.
            let is_other_verb = |done: &Span| {
                let verb = done.start.checked_sub(1).map(|verb| (verb, sentence.original[verb]));
                verb.is_some_and(|(at, verb)| {
                    let follows_the_name = target.spans.iter().any(|span| span.end == at);
                    follows_the_name
                        && is_han(verb)
                        && !record.title.contains(verb)
                        && !"弄做辦搞都也我已".contains(verb)
                })
            };
            reading.note_if(
                "other verb",
                record.list.is_none() && sentence.spans(Cue::Done).iter().any(is_other_verb),
            );
            readings.push(reading);
        }
        if !sentence.has(Cue::Cancel) {
            return;
        }
        // 瑜珈課取消 may be this week's class or the whole course.
        let is_called_off =
            |span: &Span| ["取消", "cancelled", "canceled"].contains(&sentence.folded_text(span).as_str());
        let is_a_toss_up = record.kind == Kind::Event
            && record.repeat.is_some()
            && sentence.times.is_empty()
            && sentence.spans(Cue::Cancel).iter().all(is_called_off)
            && !sentence.has_any(&[Cue::Once, Cue::Always, Cue::All, Cue::Pointer]);
        let mut removal = Reading {
            is_a_toss_up,
            ..ending(Intent::Remove, removing(record, None), None)
        };
        // What rang earlier is not what "that" means once the talk has moved on.
        removal.is_a_guess |= target.coverage == 0 && target.time_marks.is_empty() && !target.is_it;
        // A fact that is given a new figure is replaced, and not only forgotten.
        let is_a_new_figure =
            |token: &Token| token.masked() == "0" && token.span.len() > 1 && !record.title.contains(&token.text);
        removal.is_a_guess |= target.is_fact() && sentence.tokens.iter().any(is_a_new_figure);

        removal.note_if("said outright", sentence.has(Cue::Delete));
        if record.kind == Kind::Event && self.only_calls_off_a_reminder() {
            removal.is_a_guess = true;
            let mut silent = Reading::of(Intent::Alert, "agenda.edit", json!({"id": record.key, "alert": "none"}));
            silent.note("alert", "none");
            readings.push(silent);
        }
        removal.is_a_guess |= self.is_named_only_in_passing(target);
        removal.is_a_guess |= self.only_forbids_something_else(target) || self.names_one_of_its_guests(target);
        // Of a repeat, "stop it after Friday" and "remove Wednesdays" take away only some.
        let is_only_some = |time: &Time| self.is_a_bound(time) || self.names_some_of_its_days(record, time);
        removal.is_a_guess |= record.repeat.is_some() && self.times.iter().any(is_only_some);
        // 今天不用倒垃圾 and 下週四不去了 leave the other days alone.
        const NEAR: &str = "今|明|這週|這禮拜|下週|下禮拜|today|tonight|tomorrow|this |next ";
        let is_near = |time: &&Time| NEAR.split('|').any(|day| time.words.contains(day));
        if record.repeat.is_none() || sentence.has(Cue::Always) || !days.iter().any(is_near) {
            readings.push(removal);
        }
        if record.repeat.is_none() {
            return;
        }
        if days.is_empty() {
            let mut next = ending(Intent::Skip, removing(record, Some("next")), None);
            next.is_a_toss_up = is_a_toss_up;
            readings.push(next);
        }
        // Of "tomorrow and Wednesday", neither is meant alone.
        let is_in_a_list = |on: &Time| days.iter().any(|other| self.are_listed_together(on, other));
        for on in &days {
            let mut reading = ending(Intent::Skip, removing(record, Some(&on.words)), Some(on));
            let is_a_length = |mark: &usize| sentence.times[*mark].shape == Shape::Span;
            let is_an_edge = (self.is_a_bound(on) && !sentence.is_chinese) || self.is_when_it_restarts(on);
            reading.is_a_guess |= is_in_a_list(on) || (is_an_edge && !on.marks.iter().any(is_a_length));
            readings.push(reading);
        }
        days.retain(|time| time.marks.len() == 1);
        if let [first, .., last] = days.as_slice() {
            let steps = days.iter().map(|time| removing(record, Some(&time.words))).collect();
            let mut reading = Reading::new(Intent::Skip, steps);
            let between = sentence.times[first.marks[0]].span.end..sentence.times[last.marks[0]].span.start;
            reading.note("several days", sentence.folded_text(&between).trim());
            readings.push(reading);
        }
    }

    /// Whether each word that cancels is right before one for a reminder, as in 那個不用提醒.
    fn only_calls_off_a_reminder(&self) -> bool {
        let sentence = self.sentence;
        let is_before_one = |word: &Span| sentence.cue_from(Cue::Remind, word.end, sentence.len()).is_some();
        sentence.spans(Cue::Cancel).iter().all(is_before_one) && !sentence.has(Cue::Delete)
    }

    /// Whether all that names `target` is a part of its title, among other words and in a clause that cancels nothing.
    fn is_named_only_in_passing(&self, target: &Target) -> bool {
        let sentence = self.sentence;
        let is_about_something_else = |clause: &Span| {
            let others = [target.spans.clone(), vec![0..clause.start, clause.end..sentence.len()]].concat();
            sentence.cues_in(clause).all(|cue| cue != Cue::Cancel) && sentence.unexplained_words(&others) > 0
        };
        let mut naming = sentence.clauses();
        naming.retain(|clause| target.spans.iter().any(|name| overlaps(name, clause)));
        !target.is_it
            && (2..4).contains(&target.coverage)
            && target.time_marks.is_empty()
            && !naming.is_empty()
            && naming.iter().all(is_about_something_else)
    }

    /// Whether the sentence names only one of the people in a title: "Alex can't make it", of "drinks with Sam and Alex".
    fn names_one_of_its_guests(&self, target: &Target) -> bool {
        let title = fold(&target.record.title);
        let guests = ["with ", "跟"].iter().find_map(|with| title.split_once(with));
        let pair = guests.and_then(|(_, guests)| [" and ", "和", "、"].iter().find_map(|and| guests.split_once(and)));
        let Some((one, other)) = pair.filter(|_| !self.sentence.has(Cue::Delete)) else {
            return false;
        };
        let is_named = |guest: &str| {
            target
                .spans
                .iter()
                .any(|word| guest.contains(&self.sentence.folded_text(word)))
        };
        is_named(one) != is_named(other)
    }

    /// Whether all that speaks for removing `target` is a "not" that belongs to another verb: "do not shorten it".
    fn only_forbids_something_else(&self, target: &Target) -> bool {
        let sentence = self.sentence;
        let forbids_a_verb = |word: &Span| {
            let is_a_not = ["not", "don't", "dont"].contains(&sentence.folded_text(word).as_str());
            let next = sentence.tokens.iter().find(|token| token.span.start >= word.end);
            let all_but = |next: &Token| {
                [
                    target.spans.clone(),
                    vec![0..next.span.start, next.span.end..sentence.len()],
                ]
                .concat()
            };
            is_a_not && next.is_some_and(|next| sentence.unexplained_words(&all_but(next)) > 0)
        };
        sentence.spans(Cue::Cancel).iter().all(forbids_a_verb)
    }

    /// Whether the words about `target` say that it is still to be done: "haven't called the bank", 牛奶沒買到.
    pub(super) fn is_not_done_yet(&self, target: &Target) -> bool {
        let sentence = self.sentence;
        let parts = sentence.parts();
        let is_about_it = |word: &Span| {
            let mut own = parts.iter().filter(|part| overlaps(part, word));
            // "Got the eggs but not the milk" says nothing against the eggs.
            let is_named = |part: &Span| {
                let but = sentence
                    .spans(Cue::Except)
                    .into_iter()
                    .find(|but| overlaps(but, part))
                    .map_or(part.start, |but| but.start);
                let reach = if word.start >= but {
                    but..part.end
                } else {
                    part.start..but
                };
                target.spans.iter().any(|name| overlaps(name, &reach))
            };
            let is_all_that_is_said = parts.len() == 1 && !sentence.has(Cue::Except);
            !target.spans.iter().any(|name| overlaps(name, word)) && (is_all_that_is_said || own.any(is_named))
        };
        sentence.spans(Cue::NotYet).iter().any(is_about_it)
    }

    /// Whether the two times are single marks with nothing but an "and" between them.
    fn are_listed_together(&self, one: &Time, other: &Time) -> bool {
        let sentence = self.sentence;
        let ([one], [other]) = (&one.marks[..], &other.marks[..]) else {
            return false;
        };
        let end = sentence.times[*one.min(other)].span.end;
        let start = sentence.times[*one.max(other)].span.start;
        let after_and = sentence.cue_from(Cue::And, end, start).unwrap_or(end);
        one != other && sentence.folded[after_and.min(start)..start].iter().all(|c| *c == ' ')
    }
}
