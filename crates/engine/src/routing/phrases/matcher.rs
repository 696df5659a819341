//! Matches a parsed template against a sentence, by backtracking within a fixed budget of steps. Each method takes a
//! position `at` and a continuation `then`, which it calls with every position at which its part could end.

use std::collections::HashSet;

use guanjia_when::numerals::ordinal;
use guanjia_when::{Shape, numerals};
use serde_json::Value;

use super::sentence::{Sentence, is_soft};
use super::template::{Node, Slot};
use super::{Phrasebook, Shared};
use crate::services::focus::Focus;
use crate::services::places;

/// The budget of steps. It is far more than any sentence takes, and stops a template that would backtrack endlessly.
const FUEL: u32 = 400_000;
/// Bounds the stack.
const MAX_DEPTH: u32 = 400;
const MAX_ORDINAL_CHARS: usize = 16;
const QUOTES: [(char, char); 4] = [('「', '」'), ('『', '』'), ('“', '”'), ('"', '"')];

/// A continuation that matches the rest of the sentence from the given position. Returning true ends the search.
pub(super) type Then<'t, 'a> = &'t mut dyn FnMut(&mut Matcher<'a>, usize) -> bool;

pub(super) struct Matcher<'a> {
    book: &'a Phrasebook<'a>,
    pub(super) sentence: &'a Sentence<'a>,
    focus: &'a Focus,
    /// The slots filled so far; a later value for a name replaces an earlier one.
    pub(super) bound: Vec<(&'a str, Value)>,
    /// Free text may not start before this, which would split a time or a polite opening.
    pub(super) text_from: usize,
    /// Where the last free text ended.
    pub(super) text_end: Option<usize>,
    fuel: u32,
    depth: u32,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(book: &'a Phrasebook<'a>, sentence: &'a Sentence<'a>, focus: &'a Focus) -> Self {
        Self {
            book,
            sentence,
            focus,
            bound: Vec::new(),
            text_from: 0,
            text_end: None,
            fuel: FUEL,
            depth: 0,
        }
    }

    /// Whether a budget ran out. A guard may then have missed something, so no match can be trusted.
    pub(super) fn is_spent(&self) -> bool {
        self.fuel == 0
    }

    pub(super) fn walk(&mut self, node: &'a Node<'a>, at: usize, then: Then<'_, 'a>) -> bool {
        self.fuel = if self.depth < MAX_DEPTH {
            self.fuel.saturating_sub(1)
        } else {
            0
        };
        if self.is_spent() {
            return false;
        }
        self.depth += 1;
        let sentence = self.sentence;
        let matched = match node {
            Node::Never => false,
            Node::Literal(literal) => sentence.literal(at, literal).is_some_and(|end| then(self, end)),
            Node::Gap => !sentence.is_mid_word(at) && then(self, sentence.skip_soft(at)),
            Node::Pause => {
                let after_han = sentence.before(at).is_some_and(|c| !c.is_ascii());
                sentence
                    .get(at)
                    .is_some_and(|c| ",。!.".contains(c) || (c == ' ' && after_han))
                    && then(self, sentence.skip_soft(at + 1))
            }
            Node::Sequence(items) => self.sequence(items, at, then),
            Node::Choice(branches) => branches.iter().any(|branch| self.walk(branch, at, then)),
            Node::Rule(rule) => self.rule(*rule, at, then),
            Node::Not(inner) => !self.stands_at(at, &mut |this, done| this.walk(inner, at, done)) && then(self, at),
            Node::AnyOrder { keys, others } => self.any_order(keys, others, (at, 0), &mut HashSet::new(), then),
            Node::Slot(name, slot) => self.slot(name, slot, at, then),
        };
        self.depth -= 1;
        matched
    }

    pub(super) fn rule(&mut self, rule: usize, at: usize, then: Then<'_, 'a>) -> bool {
        let book = self.book;
        book.rules
            .get(rule)
            .is_some_and(|rule| rule.branches.iter().any(|branch| self.walk(branch, at, then)))
    }

    /// Whether `rule` matches whole words at `at`.
    pub(super) fn holds(&mut self, rule: usize, at: usize) -> bool {
        self.stands_at(at, &mut |this, done| this.rule(rule, at, done))
    }

    /// Looks ahead: returns whether `search` matches whole words at `at`, and discards any slots that it filled.
    fn stands_at(&mut self, at: usize, search: &mut dyn FnMut(&mut Self, Then<'_, 'a>) -> bool) -> bool {
        let saved = (self.bound.len(), self.text_from, self.text_end);
        let found = !self.sentence.is_mid_word(at) && search(self, &mut |this, end| !this.sentence.is_mid_word(end));
        self.bound.truncate(saved.0);
        (self.text_from, self.text_end) = (saved.1, saved.2);
        found
    }

    fn sequence(&mut self, items: &'a [Node<'a>], at: usize, then: Then<'_, 'a>) -> bool {
        match items {
            [] => then(self, at),
            [first, rest @ ..] => self.walk(first, at, &mut |this, end| this.sequence(rest, end, then)),
        }
    }

    /// Matches a [`Node::AnyOrder`]. `state` is a position and a bit for each key seen. Each state is tried once, which
    /// keeps this linear.
    fn any_order(
        &mut self,
        keys: &'a [Node<'a>],
        others: &'a Node<'a>,
        state @ (at, seen): (usize, u8),
        tried: &mut HashSet<(usize, u8)>,
        then: Then<'_, 'a>,
    ) -> bool {
        if self.sentence.is_mid_word(at) || !tried.insert(state) {
            return false;
        }
        let start = self.sentence.skip_soft(at);
        let mut words = keys
            .iter()
            .enumerate()
            .map(|(index, key)| (key, 1 << index))
            .chain([(others, 0)]);
        words.any(|(word, bit)| {
            self.walk(word, start, &mut |this, end| {
                end > start && this.any_order(keys, others, (end, seen | bit), tried, then)
            })
        }) || (seen.count_ones() as usize == keys.len() && then(self, at))
    }

    fn slot(&mut self, name: &'a str, slot: &'a Slot<'a>, at: usize, then: Then<'_, 'a>) -> bool {
        let sentence = self.sentence;
        let start = self.sentence.skip_soft(at);
        match slot {
            Slot::Constant(value) => self.bind(name, (*value).into(), at, then),
            Slot::It(kind) => self
                .focus
                .it(kind)
                .is_some_and(|id| self.bind(name, id.into(), at, then)),
            _ if sentence.is_mid_word(start) => false,
            Slot::Text(without) => self.text(name, start, true, *without, then),
            Slot::Raw(without) => self.text(name, start, false, *without, then),
            Slot::Time(shapes) => self.time(name, shapes, start, then),
            Slot::Number => numerals::leading(sentence.rest(start)).is_some_and(|(bytes, value)| {
                value
                    .parse::<i64>()
                    .is_ok_and(|number| self.bind(name, number.into(), sentence.advance(start, bytes), then))
            }),
            Slot::Place => places::leading(sentence.rest(start)).is_some_and(|(bytes, _)| {
                let end = sentence.advance(start, bytes);
                self.value_of(name).is_none() && self.bind(name, sentence.words(start, end).into(), end, then)
            }),
            Slot::Nth(kind) => (start + 1..=sentence.len().min(start + MAX_ORDINAL_CHARS))
                .rev()
                .any(|end| {
                    let id = self.pointed_at(kind, start, end).filter(|_| !sentence.is_mid_word(end));
                    id.is_some_and(|id| self.bind(name, id.into(), end, then))
                }),
            Slot::Words(rule) => self.rule(*rule, start, &mut |this, end| {
                this.bind(name, sentence.words(start, end).into(), end, then)
            }),
        }
    }

    /// Returns the id of the listed record that the words from `start` to `end` refer to, such as "the second one".
    fn pointed_at(&mut self, kind: &str, start: usize, end: usize) -> Option<i64> {
        let last = self.focus.last(kind);
        if last.is_some() && self.rule(self.book.shared(Shared::TheLast), start, &mut |_, at| at == end) {
            return last;
        }
        self.focus
            .has_list()
            .then(|| self.focus.nth(kind, ordinal(self.sentence.words(start, end))?))?
    }

    /// Matches a free-text slot. It takes the shortest text that lets the rest match, so that trailing particles stay
    /// out.
    fn text(&mut self, name: &'a str, start: usize, guarded: bool, without: Option<usize>, then: Then<'_, 'a>) -> bool {
        let sentence = self.sentence;
        if start < self.text_from {
            return false;
        }
        // Quotation marks say exactly where the text is, so nothing in it needs guarding against.
        if guarded
            && let Some((_, close)) = QUOTES.iter().find(|(open, _)| sentence.get(start) == Some(*open))
            && let Some(end) = (start + 2..sentence.len()).find(|at| sentence.get(*at) == Some(*close))
            && self.bind(name, sentence.words(start + 1, end).into(), end + 1, then)
        {
            return true;
        }
        if guarded && self.holds(self.book.shared(Shared::NotFirst), start) {
            return false;
        }
        let guards = [guarded.then(|| self.book.shared(Shared::NotInText)), without];
        let earlier_end = self.text_end;
        for end in start + 1..=sentence.len() {
            if (guarded && sentence.starts_clause(start, end - 1))
                || guards.into_iter().flatten().any(|guard| self.holds(guard, end - 1))
            {
                break;
            }
            self.text_end = Some(end);
            let can_end = !sentence.is_mid_word(end) && !sentence.before(end).is_some_and(is_soft);
            if can_end && self.bind(name, sentence.words(start, end).into(), end, then) {
                return true;
            }
        }
        self.text_end = earlier_end;
        false
    }

    /// Matches a time slot. A second time for the same name is joined to the first, if the two read as one expression.
    fn time(&mut self, name: &'a str, shapes: &[Shape], start: usize, then: Then<'_, 'a>) -> bool {
        let times = self.sentence.times(start);
        let Some(&(longest, longest_shape)) = times.first() else {
            return false;
        };
        let earlier = self.value_of(name).and_then(Value::as_str).map(str::to_owned);
        let earlier_from = self.text_from;
        self.text_from = earlier_from.max(longest);
        // An impossible time is passed on whole, for the tool to refuse, and never read as something shorter.
        let fits = |&&(end, shape): &&(usize, Shape)| match longest_shape {
            Shape::Impossible => end == longest,
            _ => shapes.contains(&shape),
        };
        let matched = times.iter().filter(fits).any(|&(end, _)| {
            let words = self.sentence.words(start, end);
            let joined = earlier.as_ref().map(|earlier| format!("{earlier} {words}"));
            let is_one = |joined: &String| {
                guanjia_when::prefixes(joined)
                    .first()
                    .is_some_and(|all| all.len == joined.len())
            };
            joined.as_ref().is_none_or(is_one)
                && self.bind(name, joined.unwrap_or_else(|| words.to_owned()).into(), end, then)
        });
        self.text_from = earlier_from;
        matched
    }

    fn value_of(&self, name: &str) -> Option<&Value> {
        self.bound
            .iter()
            .rev()
            .find(|(bound, _)| !name.is_empty() && *bound == name)
            .map(|(_, value)| value)
    }

    fn bind(&mut self, name: &'a str, value: Value, end: usize, then: Then<'_, 'a>) -> bool {
        self.bound.push((name, value));
        let matched = then(self, end);
        if !matched {
            self.bound.pop();
        }
        matched
    }
}
