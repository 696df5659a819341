//! Which things a command is about, when it gives their numbers ("todos 2 and 5"), a place in the last list, or "it".

use guanjia_when::numerals;

use crate::dialogue::{Kind, Record, Shown};
use crate::marks::{Cue, Keyword, Role, Span, TimeMark, overlaps};
use crate::propose::Proposer;
use Keyword::{And, Background, Counter, Event, Fact, Job, LastOne, Mail, NumberSign, Reminder, Todo};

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
const RECORDS: [(Kind, Keyword); 4] = [(Kind::Todo, Todo), (Kind::Reminder, Reminder), (Kind::Event, Event), (Kind::Fact, Fact)];
/// A bare number before one of these counts things.
const COUNTED: [Keyword; 9] = [Counter, Keyword::Measure, Keyword::Things, Todo, Reminder, Event, Job, Background, Mail];
/// No range such as "2-5" is longer.
const LONGEST_RANGE: i64 = 30;

/// A greater number after a word such as "reminder" is as likely an hour: 930.
const SMALL_NUMBER: i64 = 100;

/// One number or several, as in "2, 5 and 7".
pub(super) struct Numbers {
    pub(super) values: Vec<i64>,
    /// All their words, with any "#", 第 or 號.
    pub(super) words: Span,
    /// Whether they count down a list, as 第二個 and "the second one" do.
    is_ordinal: bool,
    /// Whether no word or sign beside them says that they are the numbers of things.
    is_bare: bool,
}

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
        let kinds = KINDS.map(|(kind, _)| kind);
        let Some(numbers) = self.numbers_after(&kinds) else {
            return self.reference_to_them_all().or_else(|| self.reference_to_the_last());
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
        let Some(numbers) = self.numbers_after(&kinds).filter(|numbers| numbers.values[0] < SMALL_NUMBER) else {
            return false;
        };
        // In 提醒3號繳費 the figure is a date.
        let is_a_date = sentence.times.iter().any(|time| time.role != Role::Number && overlaps(&time.core, &numbers.words));
        let kind = sentence.keyword_up_to(&kinds, numbers.words.start, 0);
        // "Alarm 7" and "timer 5" give times.
        !is_a_date && kind.is_some_and(|word| !sentence.cues_at(&word).any(|cue| [Cue::Alarm, Cue::Timer].contains(&cue)))
    }

    /// The record whose number the sentence gives, if it gives one and no more. In a long sentence it must be marked as one.
    pub(in crate::propose) fn numbered_record(&self) -> Option<Record> {
        const SHORT: usize = 5;
        let sentence = self.sentence;
        sentence.tokens.iter().find(|token| token.masked() == "0")?;
        let numbers = self.numbers_after(&KINDS.map(|(kind, _)| kind))?;
        let is_a_time = sentence.times.iter().any(|time| overlaps(&time.core, &numbers.words));
        let is_sure = sentence.folded[numbers.words.start] == '#' || (!is_a_time && (!numbers.is_bare || sentence.tokens.len() <= SHORT));
        let reference = self.reference().filter(|_| is_sure && !numbers.is_ordinal)?;
        let [number] = reference.ids[..] else { return None };
        let mut records = self.dialogue.world.numbered(number).into_iter();
        records.find(|record| RECORDS.contains(&(record.kind, reference.kind)))
    }

    /// 兩個都 or "both", after a list of just so many things of one kind.
    fn reference_to_them_all(&self) -> Option<Reference> {
        let listed = Some(&self.dialogue.listed).filter(|_| self.dialogue.last_shown.is_none())?;
        let class = [Keyword::Both, Keyword::AllThree].get(listed.len().checked_sub(2)?).copied()?;
        let words = self.sentence.keyword_spans(class).next()?;
        let kind = kind_of(&listed[0]).filter(|_| listed.iter().all(|shown| shown.kind == listed[0].kind))?;
        Some(Reference { kind, ids: listed.iter().map(|shown| shown.number).collect(), words: Some(words), way: Way::AllShown })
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

    /// The kind of the thing that has `number`. One that is in sight comes first, and then a todo.
    fn kind_numbered(&self, number: i64) -> Option<Keyword> {
        let mut in_sight = self.dialogue.last_shown.iter().chain(&self.dialogue.listed);
        in_sight
            .find(|shown| shown.number == number)
            .and_then(kind_of)
            .or_else(|| {
                let records = self.dialogue.world.numbered(number);
                let found = RECORDS.into_iter()
                    .find(|(kind, _)| records.iter().any(|record| record.kind == *kind));
                found.map(|(_, keyword)| keyword)
            })
    }

    /// The numbers that stand beside a word of one of `kinds` or a sign such as "#", or else the first bare figures.
    pub(super) fn numbers_after(&self, kinds: &[Keyword]) -> Option<Numbers> {
        let mut all: Vec<Numbers> = Vec::new();
        for token in &self.sentence.tokens {
            if all.last().is_none_or(|last| last.words.end <= token.span.start) {
                all.extend(self.numbers_at(token.span.start, kinds));
            }
        }
        let best = all.iter().position(|numbers| !numbers.is_bare).unwrap_or(0);
        (best < all.len()).then(|| all.swap_remove(best))
    }

    /// The number at `start`, with those that are listed after it.
    fn numbers_at(&self, start: usize, kinds: &[Keyword]) -> Option<Numbers> {
        let sentence = self.sentence;
        let mut numbers = self.number_at(start, kinds, false)?;
        loop {
            let after = sentence.after_spaces(numbers.words.end);
            let is_a_range = sentence.folded.get(after).is_some_and(|sign| "-~到".contains(*sign));
            let mut next = after + usize::from(is_a_range);
            while let Some(word) = sentence.keyword_from(&[&[And, NumberSign], kinds].concat(), next) {
                next = word.end;
            }
            next += sentence.folded[next..]
                .iter()
                .take_while(|c| " ,、#".contains(**c))
                .count();
            let Some(more) = self.number_at(next, kinds, true).filter(|_| next > numbers.words.end) else {
                return Some(numbers);
            };
            let (last, value) = (numbers.values[numbers.values.len() - 1], more.values[0]);
            match is_a_range {
                true if value <= last || value - last > LONGEST_RANGE => return Some(numbers),
                true => numbers.values.extend(last + 1..=value),
                false if numbers.values.contains(&value) => {}
                false => numbers.values.push(value),
            }
            numbers.words.end = more.words.end;
            numbers.is_bare &= more.is_bare;
        }
    }

    /// The one number at `start`. One in words counts only beside a word that marks it, or if it `goes_on` from another.
    fn number_at(&self, start: usize, kinds: &[Keyword], goes_on: bool) -> Option<Numbers> {
        let sentence = self.sentence;
        let token = sentence.tokens.iter().find(|token| token.span.start == start)?;
        if let Some(ordinal) = self.english_ordinal(&token.span, kinds) {
            return Some(ordinal);
        }
        let sign = sentence.keyword_up_to(&[NumberSign], start, 0);
        let sign = sign.or((start > 0 && sentence.folded[start - 1] == '#').then(|| start - 1..start));
        let kind = sentence.keyword_up_to(kinds, sign.as_ref().map_or(start, |sign| sign.start), 0);
        let is_in_figures = token.masked() == "0";
        let (end, value) = if is_in_figures {
            (token.span.end, token.text.parse().ok()?)
        } else if sign.is_some()
            || kind.is_some()
            || goes_on
            || sentence.is_chinese && token.text.starts_with(is_a_numeral)
        {
            let rest = sentence.folded_text(&(start..sentence.len().min(start + 16)));
            let (bytes, value) = numerals::leading(&rest)?;
            (start + rest.get(..bytes)?.chars().count(), value.parse().ok()?)
        } else {
            return None;
        };
        let is_counted = sign.as_ref().is_some_and(|sign| sentence.folded[sign.start] == '第');
        let counter = sentence.keyword_from(&[Counter], end);
        let counter = counter.filter(|word| is_counted || sentence.folded[word.start] == '号');
        let is_marked = sign.is_some() || kind.is_some() || counter.is_some();
        let words = sign.map_or(start, |sign| sign.start)..counter.as_ref().map_or(end, |word| word.end);
        let is_a_number = counter.is_some() || !self.is_part_of_more(&(start..end), is_marked && (is_in_figures || !sentence.is_chinese));
        (is_a_number && (is_marked || is_in_figures || goes_on) && !sentence.is_quoted(start)).then(|| Numbers {
            values: vec![value],
            is_ordinal: is_counted && counter.is_some_and(|word| sentence.folded[word.start] != '号'),
            is_bare: !is_marked
                || (kind.is_none() && words.start == start && sentence.keyword_from(kinds, words.end).is_none()),
            words,
        })
    }

    /// "The second one", or "the second task". By itself an ordinal is more often a date.
    fn english_ordinal(&self, word: &Span, kinds: &[Keyword]) -> Option<Numbers> {
        let sentence = self.sentence;
        let length = sentence.folded[word.start..]
            .iter()
            .take_while(|c| c.is_ascii_alphanumeric())
            .count();
        let end = word.start + length;
        let noun = sentence
            .keyword_from(&[&[Counter], kinds].concat(), end)
            .filter(|_| length > 2)?;
        let position = numerals::ordinal(&sentence.folded_text(&(word.start..end)))?;
        Some(Numbers {
            values: vec![i64::try_from(position).ok()?],
            words: word.start..noun.end,
            is_ordinal: true,
            is_bare: false,
        })
    }

    /// Whether the `number` belongs to a time, an amount or another word: 3pm, 2.5, "3 reports", 一下. What follows one
    /// that `is_marked` as a thing's number can be any word but a unit of time.
    fn is_part_of_more(&self, number: &Span, is_marked: bool) -> bool {
        let sentence = self.sentence;
        let beside = |position: Option<usize>| sentence.folded.get(position?).copied();
        let is_joined = |sign: Option<char>, digit: Option<char>| {
            sign.is_some_and(|sign| ".:/".contains(sign)) && digit.is_some_and(|digit| digit.is_ascii_digit())
        };
        let is_in_a_figure = is_joined(beside(Some(number.end)), beside(Some(number.end + 1)))
            || is_joined(beside(number.start.checked_sub(1)), beside(number.start.checked_sub(2)))
            || beside(Some(number.end)).is_some_and(|c| c.is_ascii_alphabetic() || c == '%');
        let is_in_a_word = |(_, word): &(Keyword, Span)| overlaps(word, number) && word.len() > number.len();
        if is_in_a_figure || sentence.keywords().iter().any(is_in_a_word) {
            return true;
        }
        let next = sentence.after_spaces(number.end);
        let is_before_a_time = !guanjia_when::prefixes(&sentence.text(&(next..sentence.len()))).is_empty();
        // The 時 of 時間 is no unit.
        let unit = sentence.keyword_from(&[Keyword::Minutes], next);
        let has_a_unit = unit.is_some() && unit == sentence.keyword_from(&[Keyword::Minutes, Keyword::Is], next) && !is_before_a_time;
        let is_a_time = |time: &TimeMark| {
            time.role != Role::Number && time.core.start < number.start && overlaps(&time.core, number)
        };
        let is_before_a_known_word = is_before_a_time
            || sentence.folded.get(next).is_none_or(|c| !c.is_alphabetic())
            || sentence.is_break(number.end)
            || (sentence.keywords().iter().any(|(_, word)| word.start == next) && sentence.keyword_from(&COUNTED, next).is_none());
        has_a_unit || (!is_marked && (sentence.times.iter().any(is_a_time) || !is_before_a_known_word))
    }
}

fn is_a_numeral(c: char) -> bool {
    "一二三四五六七八九十".contains(c)
}
