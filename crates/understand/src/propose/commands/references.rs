//! Which things a command is about, when it gives their numbers ("todos 2 and 5"), a place in the last list, or "it".

use crate::dialogue::{Kind, Record, Shown};
use crate::marks::{Cue, Keyword, Role, Span, overlaps};
use crate::propose::Proposer;
use Keyword::{Background, Event, Fact, Job, LastOne, Mail, Reminder, Todo};

/// The class of the words for each kind of thing, with the name that a [`Shown`] has for it.
const KINDS: [(Keyword, &str); 7] = [
    (Todo, "todo"),
    (Reminder, "reminder"),
    (Event, "event"),
    (Job, "job"),
    (Background, "background"),
    (Mail, "mail"),
    (Fact, "memory"),
];
/// The kinds of [`Record`], in the order in which a bare number is looked for among them.
const RECORDS: [(Kind, Keyword); 4] = [
    (Kind::Todo, Todo),
    (Kind::Reminder, Reminder),
    (Kind::Event, Event),
    (Kind::Fact, Fact),
];

/// A greater number after a word such as "reminder" is as likely an hour: 930.
const SMALL_NUMBER: i64 = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    /// By number, with a word for the kind.
    Named,
    /// By number, and such a thing exists.
    Found,
    /// By a number that nothing has.
    Missing,
    /// By its place in a list, though none is in sight.
    Unlisted,
    /// As what was just shown.
    It,
    /// As all that were just shown.
    AllShown,
}

pub(super) struct Reference {
    pub(super) kind: Keyword,
    pub(super) ids: Vec<i64>,
    pub(super) words: Option<Span>,
    pub(super) way: Way,
}

fn kind_of(shown: &Shown) -> Option<Keyword> {
    KINDS
        .iter()
        .find(|(_, name)| *name == shown.kind)
        .map(|(kind, _)| *kind)
}

impl Proposer<'_> {
    pub(super) fn reference(&self) -> Option<Reference> {
        if let Some(several) = self.reference_to_some_shown() {
            return Some(several);
        }
        let kinds = KINDS.map(|(kind, _)| kind);
        let Some(numbers) = self.numbers_after(&kinds) else {
            return self.reference_to_the_last();
        };
        let distance = |span: &Span| {
            span.end
                .abs_diff(numbers.words.start)
                .min(span.start.abs_diff(numbers.words.end))
        };
        let words = self
            .sentence
            .keywords()
            .iter()
            .filter(|(class, _)| kinds.contains(class));
        let named = words.min_by_key(|(_, span)| distance(span)).map(|(kind, _)| *kind);
        let named = named.or(self
            .sentence
            .keyword_up_to(&[Keyword::Unlearn], numbers.words.start, 0)
            .map(|_| Fact));
        let listed = |position: &i64| {
            let shown = self
                .dialogue
                .listed
                .get(usize::try_from(*position).ok()?.checked_sub(1)?)?;
            Some((
                kind_of(shown).filter(|kind| named.is_none_or(|named| named == *kind))?,
                shown.number,
            ))
        };
        let in_the_list: Option<Vec<(Keyword, i64)>> = numbers.values.iter().map(listed).collect();
        let (kind, ids, way) = match (in_the_list.filter(|_| numbers.is_ordinal), named) {
            (Some(found), _) if found.iter().any(|(kind, _)| *kind != found[0].0) => return None,
            (Some(found), _) => (found[0].0, found.iter().map(|(_, id)| *id).collect(), Way::Named),
            (None, Some(kind)) if numbers.is_ordinal => (kind, numbers.values, Way::Unlisted),
            (None, None) if numbers.is_ordinal => return None,
            (None, Some(kind)) if !numbers.is_bare => (kind, numbers.values, Way::Named),
            (None, _) => {
                let found = self.kind_numbered(numbers.values[0]);
                let way = if found.is_some() { Way::Found } else { Way::Missing };
                (named.or(found).unwrap_or(Todo), numbers.values, way)
            }
        };
        Some(Reference {
            kind,
            ids,
            words: Some(numbers.words),
            way,
        })
    }

    /// Whether a word for a kind stands right before a thing's number, as in "job 3", and no word asks to add something.
    pub(in crate::propose) fn names_a_thing_by_number(&self) -> bool {
        let sentence = self.sentence;
        let has_a_figure = sentence.tokens.iter().any(|token| token.masked() == "0");
        if !has_a_figure || sentence.has_any(&[Cue::Create, Cue::TodoCommand, Cue::FactCommand]) {
            return false;
        }
        let kinds = [Todo, Reminder, Event, Job, Background];
        let Some(numbers) = self
            .numbers_after(&kinds)
            .filter(|numbers| numbers.values[0] < SMALL_NUMBER)
        else {
            return false;
        };
        // In 提醒3號繳費 the figure is a date.
        let is_a_date = sentence
            .times
            .iter()
            .any(|time| time.role != Role::Number && overlaps(&time.core, &numbers.words));
        let kind = sentence.keyword_up_to(&kinds, numbers.words.start, 0);
        // "Alarm 7" and "timer 5" give times.
        let gives_a_time = |word: &Span| {
            sentence
                .cues_at(word)
                .any(|cue| [Cue::Alarm, Cue::Timer].contains(&cue))
        };
        // In "remind me about task 3" it is part of a title.
        let asking = sentence.spans_of(&[Cue::Remind, Cue::Note, Cue::Add]);
        let is_in_a_title = |word: &Span| asking.iter().any(|cue| cue.end <= word.start);
        !is_a_date && kind.is_some_and(|word| !gives_a_time(&word) && !is_in_a_title(&word))
    }

    /// The record whose number the sentence gives, if it gives one and no more. In a long sentence it must be marked as one.
    pub(in crate::propose) fn numbered_record(&self) -> Option<Record> {
        const SHORT: usize = 5;
        let sentence = self.sentence;
        sentence.tokens.iter().find(|token| token.masked() == "0")?;
        let numbers = self.numbers_after(&KINDS.map(|(kind, _)| kind))?;
        let is_a_time = sentence.times.iter().any(|time| overlaps(&time.core, &numbers.words));
        let is_sure = sentence.folded[numbers.words.start] == '#'
            || (!is_a_time && (!numbers.is_bare || sentence.tokens.len() <= SHORT));
        let is_the_only_one = sentence.folded.iter().filter(|c| **c == '#').count() < 2;
        let reference = self
            .reference()
            .filter(|_| is_sure && is_the_only_one && !numbers.is_ordinal)?;
        let [number] = reference.ids[..] else { return None };
        let mut records = self.dialogue.world.numbered(number).into_iter();
        records.find(|record| RECORDS.contains(&(record.kind, reference.kind)))
    }

    /// 前兩個 or "the last three" of the list, or else 兩個都 or "both" if just so many were shown or have rung.
    fn reference_to_some_shown(&self) -> Option<Reference> {
        let listed = &self.dialogue.listed[..];
        let as_shown = |record: &Record| Shown {
            kind: record.kind.name().to_owned(),
            number: record.number,
        };
        let rung: Vec<Shown> = self.dialogue.rung.iter().map(as_shown).collect();
        let counted = |class| {
            let lead = self.sentence.keyword_spans(class).next()?;
            let (end, count) = self.count_at(self.sentence.after_spaces(lead.end))?;
            Some((lead.start..end, count)).filter(|_| (2..=listed.len()).contains(&count))
        };
        let all_of = |shown: &[Shown]| {
            let class = [Keyword::Both, Keyword::AllThree]
                .get(shown.len().checked_sub(2)?)
                .copied()?;
            self.sentence
                .keyword_spans(class)
                .next()
                .filter(|_| self.dialogue.last_shown.is_none())
        };
        let (words, meant) = if let Some((words, count)) = counted(Keyword::FirstFew) {
            (words, &listed[..count])
        } else if let Some((words, count)) = counted(Keyword::LastFew) {
            (words, &listed[listed.len() - count..])
        } else {
            let meant = if listed.is_empty() { &rung } else { listed };
            (all_of(meant)?, meant)
        };
        Some(Reference {
            kind: kind_of(&meant[0]).filter(|_| meant.iter().all(|shown| shown.kind == meant[0].kind))?,
            ids: meant.iter().map(|shown| shown.number).collect(),
            words: Some(words),
            way: Way::AllShown,
        })
    }

    /// "The last one" of the list, or else what was just shown.
    fn reference_to_the_last(&self) -> Option<Reference> {
        let words = self
            .sentence
            .keyword_spans(LastOne)
            .next()
            .filter(|_| self.dialogue.listed.len() > 1);
        let (shown, way) = match words {
            Some(_) => (self.dialogue.listed.last()?, Way::Named),
            None => (self.dialogue.last_shown.as_ref()?, Way::It),
        };
        Some(Reference {
            kind: kind_of(shown)?,
            ids: vec![shown.number],
            words,
            way,
        })
    }

    fn has_a_verb_of_todos(&self) -> bool {
        use Keyword::{Done, High, Later, Low, Reopen, Takes};
        [Done, Reopen, Later, Takes, High, Low]
            .into_iter()
            .any(|verb| self.sentence.has_keyword(verb))
    }

    /// The kind of the thing that has `number`. One that is in sight comes first, and then a todo.
    fn kind_numbered(&self, number: i64) -> Option<Keyword> {
        let mut in_sight = self.dialogue.last_shown.iter().chain(&self.dialogue.listed);
        // "1 is done" is not about a job or a mail that has the same number.
        let can_be_meant =
            |kind: &Keyword| ![Job, Background, Mail, Fact].contains(kind) || !self.has_a_verb_of_todos();
        in_sight
            .find(|shown| shown.number == number)
            .and_then(kind_of)
            .filter(can_be_meant)
            .or_else(|| {
                let records = self.dialogue.world.numbered(number);
                let found = RECORDS
                    .into_iter()
                    .find(|(kind, _)| records.iter().any(|record| record.kind == *kind));
                found.map(|(_, keyword)| keyword)
            })
    }
}
