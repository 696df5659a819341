//! What all changes to a stored record share: which record, which of its days, and the part that each time plays.

use super::Proposer;
use super::names::Target;
use crate::marks::{Cue, Span, overlaps};
use crate::reading::{Intent, Reading, Risk};
use crate::times::Time;

impl Proposer<'_> {
    pub(super) fn changes(&self, readings: &mut Vec<Reading>) {
        // "Remove bread from my shopping list" is not about a todo that is on no list or on another.
        let named_list = self
            .list_names()
            .into_iter()
            .find(|list| list.is_known)
            .and_then(|list| list.name);
        let is_within = |target: &&Target| match (&named_list, &target.record.list) {
            (None, _) => true,
            (Some(named), Some(own)) => crate::is_same_list(named, own),
            (Some(_), None) => false,
        };
        for target in self.targets.iter().filter(is_within) {
            let mut own = Vec::new();
            self.endings(target, &mut own);
            if !target.is_fact() {
                self.moves(target, &mut own);
                self.edits(target, &mut own);
                self.new_days(target, &mut own);
                self.new_hours(target, &mut own);
            }
            // Other words, and none of its own, are about something else than what rang a while ago.
            let is_unnamed = target.spans.is_empty() && target.time_marks.is_empty() && !target.is_it;
            let is_unlikely = is_unnamed && target.has_rung && !self.is_only_an_answer_to_a_ring();
            let asks_for_more = self.asks_for_more_than(target);
            let is_someone_elses = self.is_someone_elses(target);
            let is_passed_over = self.means_another_than(target);
            let calls_off_something_else = self.calls_off_something_else(target);
            let is_to_stay = self.is_to_stay(target);
            for reading in &mut own {
                // An addition that is counted back from the record names it only as a time.
                reading.is_a_guess |= is_unlikely || (asks_for_more && reading.risk() >= Risk::Change);
                let ends_it = matches!(reading.intent, Intent::Remove | Intent::Finish);
                reading.is_a_guess |= is_someone_elses || (is_to_stay && ends_it);
                reading.is_a_guess |=
                    calls_off_something_else && matches!(reading.intent, Intent::Skip | Intent::Remove);
                reading.is_a_guess |= is_passed_over && reading.risk() >= Risk::Change;
                target.note_on(reading, self.sentence);
                self.note_other_clauses(reading, target);
            }
            readings.extend(own);
        }
        self.endings_of_several(readings);
        self.moves_to_another_list(readings);
    }

    /// Whether the sentence has no words of its own, and more than a time. A time alone may be about anything.
    fn is_only_an_answer_to_a_ring(&self) -> bool {
        let sentence = self.sentence;
        let is_an_hour_alone =
            matches!(&sentence.times[..], [time] if time.span.len() == sentence.len() && time.class() == "<hour>");
        sentence.unexplained_words(&[]) == 0 && !is_an_hour_alone
    }

    /// Whether the sentence does not name `target`, and names or points at something else.
    fn means_another_than(&self, target: &Target) -> bool {
        let names_another = self.targets.iter().any(|other| other.coverage > 2 && !other.is_fact());
        target.coverage < 2 && (names_another || self.sentence.has(Cue::OtherOne))
    }

    /// Whether the sentence is one clause with a subject of its own, and nothing in it names or points at `target`:
    /// 小美這禮拜六請假.
    fn calls_off_something_else(&self, target: &Target) -> bool {
        let sentence = self.sentence;
        let words = sentence.spans_of(&[Cue::Cancel, Cue::Restart]);
        let verb = words.iter().map(|word| word.start).min().unwrap_or_default();
        let has_a_subject = sentence.unexplained(&[]).iter().any(|word| word.span.start < verb);
        target.coverage < 2
            && has_a_subject
            && sentence.clauses().len() == 1
            && !sentence.has_any(&[Cue::Pointer, Cue::Delete, Cue::Remind, Cue::Alarm])
    }

    /// Whether the name of `target` stands for another person's, as in "my husband moved his massage".
    fn is_someone_elses(&self, target: &Target) -> bool {
        let sentence = self.sentence;
        let Some(name) = target.spans.iter().map(|span| span.start).min() else {
            return false;
        };
        sentence.cue_up_to(Cue::Theirs, name, 0).is_some_and(|start| {
            let whose = sentence.text(&(start..name));
            !target.record.title.contains(whose.trim())
        })
    }

    /// Whether a clause that names `target`, or names nothing, says to leave it as it is.
    pub(super) fn is_to_stay(&self, target: &Target) -> bool {
        let sentence = self.sentence;
        let names = |target: &Target, clause: &Span| target.spans.iter().any(|span| overlaps(span, clause));
        let is_about_it = |clause: &Span| {
            names(target, clause)
                || !self
                    .targets
                    .iter()
                    .any(|other| other.coverage > 1 && names(other, clause))
        };
        let mut words = sentence.spans(Cue::Stays);
        words.retain(|word| !names(target, word));
        // "Keep the other one" is about the rest.
        let is_about_the_rest = |clause: &Span| {
            ["other", "rest", "其他", "其余"]
                .iter()
                .any(|word| sentence.folded_text(clause).contains(word))
        };
        let says_so = |clause: &Span| words.iter().any(|word| overlaps(word, clause)) && !is_about_the_rest(clause);
        sentence.parts().iter().any(|part| says_so(part) && is_about_it(part))
    }

    /// Whether a part of the sentence that does not name `target` holds another request, which acting on the target alone
    /// would drop: something to add, or a change to another record.
    fn asks_for_more_than(&self, target: &Target) -> bool {
        let sentence = self.sentence;
        let names = |target: &Target, part: &Span| target.spans.iter().any(|span| overlaps(span, part));
        let has = |part: &Span, cues: &[Cue]| sentence.cues_in(part).any(|cue| cues.contains(&cue));
        let is_a_request = |part: &Span| {
            let has_a_time = sentence.times.iter().any(|time| part.contains(&time.core.start));
            let has_a_quotation = part.clone().any(|position| sentence.is_quoted(position));
            let says_what_to_add = has(part, &[Cue::Todo, Cue::ListWord, Cue::Calendar]) || has_a_quotation;
            let is_new = has_a_time
                && !has(part, &[Cue::Pointer, Cue::Ahead, Cue::Cancel])
                && sentence.unexplained_words(&[0..part.start, part.end..sentence.len()]) > 1
                && (has(part, &[Cue::Remind]) || sentence.cue_from(Cue::Add, part.start, part.end).is_some());
            let adds = (has(part, &[Cue::Add]) && says_what_to_add) || is_new;
            let remembers = has(part, &[Cue::FactCommand]);
            let names_another = self
                .targets
                .iter()
                .any(|other| other.coverage > 2 && names(other, part));
            let changes = (has(part, &[Cue::Cancel, Cue::Done, Cue::Move]) || has_a_time) && !has(part, &[Cue::Almost]);
            ((adds || remembers) && sentence.unexplained_words(&[0..part.start, part.end..sentence.len()]) > 0)
                || (names_another && changes)
        };
        !target.spans.is_empty()
            && sentence
                .parts()
                .iter()
                .any(|part| !names(target, part) && is_a_request(part))
    }

    /// Notes what the clauses hold that do not name `target`. A request there would be lost with this reading.
    fn note_other_clauses(&self, reading: &mut Reading, target: &Target) {
        let sentence = self.sentence;
        let clauses = sentence.parts();
        let Some(own) = clauses
            .iter()
            .find(|clause| target.spans.iter().any(|span| overlaps(span, clause)))
        else {
            return;
        };
        for clause in &clauses {
            let side = if clause == own { "own clause" } else { "other clause" };
            let mut cues: Vec<Cue> = sentence.cues_in(clause).filter(|cue| *cue < Cue::And).collect();
            cues.sort();
            cues.dedup();
            cues.iter().for_each(|cue| reading.note(side, cue.name()));
        }
        let name_start = target.spans.iter().map(|span| span.start).min().unwrap_or_default();
        reading.note_count("unexplained words", sentence.unexplained_words(&target.spans));
        reading.note_if("starts with the name", name_start == 0);
    }

    /// The times that name a day or some days on which `record` happens.
    pub(super) fn days_of<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = &'a Time> {
        self.times.iter().filter(|time| {
            let is_named = time.marks.iter().any(|mark| target.time_marks.contains(mark));
            is_named && time.repeat.is_none() && !guanjia_when::is_hour_alone(&time.words)
        })
    }

    /// Notes the part that each time mark plays: the day that `target` is on, its new time, its old time, or none.
    pub(super) fn note_marks(&self, reading: &mut Reading, target: &Target, on: Option<&Time>, new: Option<&Time>) {
        let sentence = self.sentence;
        let mut parts = String::new();
        for (position, mark) in sentence.times.iter().enumerate() {
            let has = |time: Option<&Time>| time.is_some_and(|time| time.marks.contains(&position));
            let part = match (has(on), has(new), target.time_marks.contains(&position)) {
                (true, ..) => "on",
                (_, true, true) => "new and old",
                (_, true, false) => "new",
                (_, _, true) => "old",
                _ => "spare",
            };
            let before: Vec<&str> = sentence
                .tokens
                .iter()
                .rev()
                .filter(|token| token.span.end <= mark.core.start)
                .take(2)
                .map(|token| token.masked())
                .collect();
            let after = sentence.tokens.iter().find(|token| token.span.start >= mark.core.end);
            reading.note(part, mark.class());
            reading.note_shared(part, &format!("after {}", before.first().unwrap_or(&"")));
            reading.note_shared(part, &format!("after two {}", before.concat()));
            reading.note_shared(part, &format!("before {}", after.map_or("", |token| token.masked())));
            for cue in [Cue::Move, Cue::Not]
                .into_iter()
                .filter(|cue| sentence.cue_up_to(*cue, mark.core.start, 0).is_some())
            {
                reading.note(part, cue.name());
            }
            let clause_end = (mark.span.end..sentence.len())
                .find(|position| sentence.is_break(*position))
                .unwrap_or(sentence.len());
            let clause_start = (0..mark.span.start)
                .rev()
                .find(|position| sentence.is_break(*position))
                .unwrap_or(0);
            let is_cancelling = sentence
                .cues_in(&(clause_start..clause_end))
                .any(|cue| cue == Cue::Cancel);
            reading.note(part, if is_cancelling { "by a cancel" } else { "by no cancel" });
            parts += part;
        }
        reading.note("parts", &parts);
    }
}
