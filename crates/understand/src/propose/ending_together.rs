//! Finishing or removing several records with one sentence.

use guanjia_when::When;

use super::Proposer;
use super::ending::{finishing, removing};
use super::names::Target;
use crate::dialogue::{Kind, Record};
use crate::marks::{Cue, Span, overlaps};
use crate::reading::{Intent, Reading};

/// Records that one sentence ends together.
struct Group<'a> {
    /// What they have in common, as a feature.
    how: &'static str,
    records: Vec<Record>,
    /// The days that were named. A repeat loses only its times on those.
    on: Option<&'a str>,
}

impl Proposer<'_> {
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
        // "Got the milk and the eggs, but they were out of bread."
        let mut done = named.clone();
        done.retain(|target| !self.is_not_done_yet(target));
        if (2..named.len()).contains(&done.len()) {
            groups.push(Group {
                how: "named and done",
                records: done.iter().map(|target| target.record.clone()).collect(),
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
            let is_still_to_do = |record: &Record| {
                named
                    .iter()
                    .any(|target| target.record == *record && self.is_not_done_yet(target))
            };
            let is_to_stay = |record: &Record| {
                named
                    .iter()
                    .any(|target| target.record == *record && self.is_to_stay(target))
            };
            if records.iter().any(is_to_stay) {
                continue;
            }
            if records
                .iter()
                .all(|record| record.kind == Kind::Todo && !is_still_to_do(record))
            {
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
                // In 電費繳了 瓦斯費條碼刷不出來, each has a clause of its own, and only one of those says that it is done.
                let says_it = |clause: &Span| {
                    sentence
                        .cues_in(clause)
                        .any(|cue| matches!(cue, Cue::Done | Cue::Cancel))
                };
                let is_about_more = |clause: &Span| {
                    let names: Vec<Span> = named.iter().flat_map(|target| target.spans.clone()).collect();
                    let others = [names.clone(), vec![0..clause.start, clause.end..sentence.len()]].concat();
                    names.iter().any(|name| overlaps(name, clause)) && sentence.unexplained_words(&others) > 0
                };
                reading.is_a_guess = how == "named"
                    && sentence.clauses().len() > 1
                    && sentence
                        .clauses()
                        .iter()
                        .any(|clause| is_about_more(clause) && !says_it(clause));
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
        let mut groups = Vec::from_iter(self.sentence.has(Cue::All).then(|| Group {
            how: "list",
            records: records.clone(),
            on: None,
        }));
        records.retain(|record| named.iter().all(|target| target.record.number != record.number));
        // What is named before an English "but" is what was done, and not the exception.
        let first_but = self.sentence.spans(Cue::Except).into_iter().next();
        let is_before_it = |span: &Span| first_but.as_ref().is_some_and(|but| span.end <= but.start);
        let names_what_was_done =
            !self.sentence.is_chinese && named.iter().any(|target| target.spans.iter().any(is_before_it));
        groups.extend((!named.is_empty() && !names_what_was_done).then_some(Group {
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
