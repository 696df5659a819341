//! Finishing, cancelling and skipping what is stored.

use guanjia_when::text::is_han;
use guanjia_when::{Shape, When};
use serde_json::json;

use super::Proposer;
use super::names::Target;
use crate::dialogue::{Kind, Record};
use crate::marks::{Cue, Span, TimeMark, Token, overlaps};
use crate::reading::{Intent, Reading, Step};
use crate::times::Time;

/// Records that one sentence ends together.
struct Group<'a> {
    /// What they have in common, as a feature.
    how: &'static str,
    records: Vec<Record>,
    /// The days that were named. A repeat loses only its times on those.
    on: Option<&'a str>,
}

fn finishing(record: &Record) -> Step {
    match record.kind {
        Kind::Todo => Step::new("todo.done", json!({"id": record.number})),
        _ => Step::new("reminder.done", json!({"id": record.number})),
    }
}

/// Removes `record`, or only its times on the days `on` if it repeats.
fn removing(record: &Record, on: Option<&str>) -> Step {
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
            && (is_past_tense || sentence.has(Cue::Done) || (target.has_rung && sentence.has(Cue::Heard)))
        {
            let mut reading = ending(Intent::Finish, finishing(record), None);
            reading.is_a_guess |= target.coverage == 0
                && !self.dialogue.rung.contains(record)
                && record.kind == Kind::Reminder
                && sentence.unexplained_words(&[]) > 0;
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
        // 今天不用倒垃圾 leaves the other days alone.
        let is_near = |time: &&Time| {
            ["今", "明", "today", "tonight", "tomorrow"]
                .iter()
                .any(|day| time.words.contains(day))
        };
        if record.repeat.is_none() || sentence.has(Cue::Always) || !days.iter().any(is_near) {
            readings.push(removal);
        }
        if record.repeat.is_none() {
            return;
        }
        if days.is_empty() {
            readings.push(Reading {
                is_a_toss_up,
                ..ending(Intent::Skip, removing(record, Some("next")), None)
            });
        }
        // Of "tomorrow and Wednesday", neither is meant alone.
        let is_in_a_list = |on: &Time| days.iter().any(|other| self.are_listed_together(on, other));
        for on in &days {
            let mut reading = ending(Intent::Skip, removing(record, Some(&on.words)), Some(on));
            reading.is_a_guess |= is_in_a_list(on);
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

    /// Finishing or removing all that is named, all on a list, or all on a day.
    pub(super) fn endings_of_several(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let named = self.named_apart();
        let mut groups = Vec::new();
        if named.len() > 1 {
            groups.push(Group {
                how: "named",
                records: named.iter().map(|target| target.record.clone()).collect(),
                on: None,
            });
        }
        if sentence.has_any(&[Cue::All, Cue::Except]) {
            groups.extend(self.on_a_list(&named));
            groups.extend(self.on_some_days());
        }
        let least = named.iter().map(|target| target.coverage).min().unwrap_or(0);
        for Group { how, records, on } in groups.into_iter().filter(|group| !group.records.is_empty()) {
            let mut ways = Vec::new();
            if records.iter().all(|record| record.kind == Kind::Todo) {
                ways.push(Reading::new(Intent::Finish, records.iter().map(finishing).collect()));
            }
            if sentence.has(Cue::Cancel) {
                ways.push(Reading::new(
                    Intent::Remove,
                    records.iter().map(|record| removing(record, on)).collect(),
                ));
            }
            for mut reading in ways {
                let [all, except, and, cancel] =
                    [Cue::All, Cue::Except, Cue::And, Cue::Cancel].map(|cue| sentence.has(cue));
                reading.note("several", how);
                reading.note(how, &format!("all {all} except {except} named {}", named.len().min(2)));
                reading.note(how, &format!("least {least}"));
                reading.note(how, &format!("and {and} not {cancel}"));
                readings.push(reading);
            }
        }
    }

    /// The items that the sentence names, each by words of its own. Two that the same words name are not both meant.
    fn named_apart(&self) -> Vec<&Target> {
        let named: Vec<&Target> = self
            .targets
            .iter()
            .filter(|target| target.coverage > 1 && !target.is_fact())
            .collect();
        let has_no_words_of_its_own = |target: &Target, other: &Target| {
            other.record != target.record && target.spans.iter().all(|span| other.spans.contains(span))
        };
        named
            .iter()
            .copied()
            .filter(|target| !named.iter().any(|other| has_no_words_of_its_own(target, other)))
            .collect()
    }

    /// All on the list that is named or was just used, and all of those but the ones `named`.
    fn on_a_list(&self, named: &[&Target]) -> Vec<Group<'_>> {
        let recent = self.targets.iter().find_map(|target| target.record.list.clone());
        let Some(list) = self.list_names().into_iter().find_map(|list| list.name).or(recent) else {
            return Vec::new();
        };
        let mut records = self.dialogue.world.on_list(&list);
        let mut groups = vec![Group {
            how: "list",
            records: records.clone(),
            on: None,
        }];
        records.retain(|record| named.iter().all(|target| target.record.number != record.number));
        groups.extend((!named.is_empty()).then_some(Group {
            how: "the rest",
            records,
            on: None,
        }));
        groups
    }

    /// The reminders, alarms or events on each day that is named. With no day, all the reminders or alarms.
    fn on_some_days(&self) -> Vec<Group<'_>> {
        let sentence = self.sentence;
        let reader = self.dialogue.reader();
        let is_of_reminders = sentence.has_any(&[Cue::Remind, Cue::Alarm]);
        let is_wanted = |record: &Record| match record.kind {
            Kind::Reminder => !sentence.has(Cue::Calendar) && (record.is_alarm || !sentence.has(Cue::Alarm)),
            kind => kind == Kind::Event && !is_of_reminders,
        };
        let mut groups = Vec::new();
        if sentence.times.is_empty() && is_of_reminders {
            let today = self.dialogue.now.date();
            let mut records = self
                .dialogue
                .world
                .between(today, today.saturating_add(jiff::Span::new().years(2)));
            records.retain(is_wanted);
            groups.push(Group {
                how: "every reminder",
                records,
                on: None,
            });
        }
        for time in self
            .times
            .iter()
            .filter(|time| time.marks.len() == 1 && time.repeat.is_none())
        {
            let Ok((first, last)) = reader.days_of_plans(&time.words) else {
                continue;
            };
            let mut records = self.dialogue.world.between(first, last);
            records.retain(is_wanted);
            if let Ok(When::Range {
                start,
                end,
                whole_days: false,
            }) = reader.read(&time.words)
            {
                records.retain(|record| {
                    record
                        .next
                        .is_some_and(|next| (start.time()..end.time()).contains(&next.time()))
                });
            }
            groups.push(Group {
                how: "day",
                records,
                on: Some(&time.words),
            });
        }
        groups
    }
}
