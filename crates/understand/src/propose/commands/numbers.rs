//! Finding the numbers of things in a sentence, and telling them from times and amounts.

use guanjia_when::numerals;

use crate::marks::{Keyword, Role, Sentence, Span, TimeMark, overlaps};
use crate::propose::Proposer;
use Keyword::{And, Background, Counter, Event, Job, Mail, NumberSign, Reminder, Todo};

/// A bare number before one of these counts things.
const COUNTED: [Keyword; 9] = [
    Counter,
    Keyword::Measure,
    Keyword::Things,
    Todo,
    Reminder,
    Event,
    Job,
    Background,
    Mail,
];
/// No range such as "2-5" is longer.
const LONGEST_RANGE: i64 = 30;

/// One number or several, as in "2, 5 and 7".
pub(super) struct Numbers {
    pub(super) values: Vec<i64>,
    /// All their words, with any "#", 第 or 號.
    pub(super) words: Span,
    /// Whether they count down a list, as 第二個 and "the second one" do.
    pub(super) is_ordinal: bool,
    /// Whether no word or sign beside them says that they are the numbers of things.
    pub(super) is_bare: bool,
}

impl Proposer<'_> {
    /// The count of things at `start`, and where it ends: 兩個, "three". Three days are no things.
    pub(super) fn count_at(&self, start: usize) -> Option<(usize, usize)> {
        let sentence = self.sentence;
        let (end, count) = number_in_words(sentence, start)?;
        let counter = sentence.keyword_from(&[Counter], end).map(|word| word.end);
        let end = if sentence.is_chinese { counter? } else { end };
        sentence
            .keyword_from(&[Keyword::Minutes], end)
            .is_none()
            .then_some((end, usize::try_from(count).ok()?))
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
            number_in_words(sentence, start)?
        } else {
            return None;
        };
        let is_counted = sign.as_ref().is_some_and(|sign| sentence.folded[sign.start] == '第');
        let counter = sentence.keyword_from(&[Counter], end);
        let counter = counter.filter(|word| is_counted || sentence.folded[word.start] == '号');
        let is_marked = sign.is_some() || kind.is_some() || counter.is_some();
        let words = sign.map_or(start, |sign| sign.start)..counter.as_ref().map_or(end, |word| word.end);
        let is_a_number = counter.is_some()
            || !self.is_part_of_more(&(start..end), is_marked && (is_in_figures || !sentence.is_chinese));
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
        let has_a_unit = unit.is_some()
            && unit == sentence.keyword_from(&[Keyword::Minutes, Keyword::Is], next)
            && !is_before_a_time;
        let is_a_time = |time: &TimeMark| {
            time.role != Role::Number && time.core.start < number.start && overlaps(&time.core, number)
        };
        let is_before_a_known_word = is_before_a_time
            || sentence.folded.get(next).is_none_or(|c| !c.is_alphabetic())
            || sentence.is_break(number.end)
            || (sentence.keywords().iter().any(|(_, word)| word.start == next)
                && sentence.keyword_from(&COUNTED, next).is_none());
        has_a_unit || (!is_marked && (sentence.times.iter().any(is_a_time) || !is_before_a_known_word))
    }
}

fn is_a_numeral(c: char) -> bool {
    "一二三四五六七八九十".contains(c)
}

/// The whole number at `start`, and where it ends.
fn number_in_words(sentence: &Sentence, start: usize) -> Option<(usize, i64)> {
    const LONGEST: usize = 16;
    let rest = sentence.folded_text(&(start..sentence.len().min(start + LONGEST)));
    let (bytes, value) = numerals::leading(&rest)?;
    Some((start + rest.get(..bytes)?.chars().count(), value.parse().ok()?))
}
