//! Sums and conversions. This finds the parts of one, and the calculator's route says whether it can read them.

use guanjia_when::numerals;
use serde_json::{Value, json};

use super::texts::without_gaps;
use crate::marks::Keyword::{self, *};
use crate::marks::{Cue, Sentence, Span};
use crate::propose::Proposer;
use crate::reading::{Intent, Reading, Step};

/// With one of these, a sentence that has more than a sum in it is about something else.
const OTHER_REQUESTS: [Cue; 7] = [
    Cue::Remind,
    Cue::Note,
    Cue::Todo,
    Cue::Calendar,
    Cue::ListWord,
    Cue::ForAModel,
    Cue::Task,
];
/// No unit or operation takes more words than this, and a Chinese character counts as one.
const MOST_WORDS: usize = 4;
/// A sentence with more numbers than this is a sum only if it is nothing else.
const MOST_AMOUNTS: usize = 8;

/// A number in the sentence.
pub(super) struct Amount {
    pub(super) words: Span,
    pub(super) figures: String,
}

/// The ways to read a sentence as a sum. Each gives arguments for the calculator's route.
pub(super) struct Sums<'a> {
    pub(super) proposer: &'a Proposer<'a>,
    pub(super) sentence: &'a Sentence,
    pub(super) amounts: Vec<Amount>,
}

impl Proposer<'_> {
    /// A sum is always exact: the calculator has accounted for every number, and its answer shows what it worked out.
    pub(super) fn sum(&self) -> Option<Reading> {
        let sums = Sums {
            proposer: self,
            sentence: self.sentence,
            amounts: amounts_in(self.sentence),
        };
        if sums.amounts.is_empty() && !self.sentence.has_keyword(HowMany) && !self.sentence.folded.contains(&'半') {
            return None;
        }
        let ways: [fn(&Sums) -> Vec<Value>; 7] = [
            |sums| Vec::from_iter(sums.hours_between()),
            |sums| Vec::from_iter(sums.price_of_several()),
            |sums| sums.with_the_unit_first(),
            |sums| sums.conversions(),
            |sums| Vec::from_iter(sums.of_two_amounts()),
            |sums| sums.expressions(),
            |sums| sums.among_other_words(),
        ];
        let mut steps = ways
            .iter()
            .flat_map(|way| way(&sums))
            .map(|arguments| Step::new("calc", arguments));
        let step = steps.find_map(|step| self.dialogue.world.refined(step))?;
        Some(Reading {
            is_exact: true,
            ..Reading::new(Intent::Sum, vec![step])
        })
    }
}

fn amounts_in(sentence: &Sentence) -> Vec<Amount> {
    // The 一 of 一下 and 一共 is no amount.
    let is_in_a_keyword = |start: usize| {
        let mut keywords = sentence.keywords().iter();
        keywords.any(|(class, word)| {
            word.len() > 1
                && word.contains(&start)
                && [Filler, WorkOut, Equals, Split, Sum, WhatPercent].contains(class)
        })
    };
    // Nor is that of 一件外套三千二, which only says "a".
    let is_an_article =
        |start: usize| start == 0 && sentence.keyword_from(&[Counter], 1).is_some() && sentence.folded[0] == '一';
    let mut amounts: Vec<Amount> = Vec::new();
    for token in &sentence.tokens {
        let start = token.span.start;
        if amounts.last().is_some_and(|last| start < last.words.end)
            || numerals::leading(&token.text).is_none()
            || is_in_a_keyword(start)
            || is_an_article(start)
        {
            continue;
        }
        let rest = sentence.text(&(start..sentence.len()));
        amounts.extend(numerals::leading(&rest).and_then(|(bytes, figures)| {
            let words = start..start + rest.get(..bytes)?.chars().count();
            Some(Amount { words, figures })
        }));
    }
    amounts
}

impl Sums<'_> {
    /// `span` without the words and signs around a sum, and whether any of those asked for the answer.
    fn unwrapped(&self, mut span: Span) -> (Span, bool) {
        let sentence = self.sentence;
        let mut is_asked = false;
        let is_a_gap = |position: &usize| {
            let sign = sentence.folded[*position];
            " ,:?。~".contains(sign) || (sign == '.' && position + 1 == sentence.len())
        };
        loop {
            let before = span.clone();
            span = without_gaps(span, is_a_gap);
            let lead = sentence.keyword_from(&[WorkOut, Opening, Polite, Article, You], span.start);
            if let Some(word) = lead.filter(|word| word.end <= span.end && sentence.folded[word.start] != '一') {
                is_asked |= sentence.keyword_from(&[WorkOut], span.start).is_some();
                span.start = word.end;
            }
            if let Some(word) = sentence.keyword_up_to(&[Equals, Closing], span.end, span.start) {
                is_asked |= sentence.keyword_up_to(&[Equals], span.end, span.start).is_some();
                span.end = word.start;
            }
            if span == before {
                return (span, is_asked);
            }
        }
    }

    fn text(&self, span: Span) -> String {
        self.sentence.text(&self.unwrapped(span).0)
    }

    fn words_of(&self, classes: [Keyword; 2]) -> impl Iterator<Item = Span> {
        classes.into_iter().flat_map(|class| self.sentence.keyword_spans(class))
    }

    /// "How many cups are in a liter".
    fn with_the_unit_first(&self) -> Vec<Value> {
        let mut leads = self.sentence.keyword_spans(HowMany);
        let Some(lead) = leads.find(|lead| self.text(0..lead.start).is_empty() && !self.sentence.is_chinese) else {
            return Vec::new();
        };
        let sum = |link: Span| {
            let (unit, amount) = (
                self.text(lead.end..link.start),
                self.text(link.end..self.sentence.len()),
            );
            let is_one = self.sentence.keyword_from(&[Article], link.end).is_some() && self.amounts.is_empty();
            json!({"expression": if is_one { format!("1 {amount}") } else { amount }, "to": unit})
        };
        self.words_of([Into, Is])
            .filter(|link| link.start > lead.end)
            .map(sum)
            .collect()
    }

    /// "5 miles in km", 三台斤是幾公斤, and 華氏86度是攝氏幾度, in which the unit stands before the question.
    fn conversions(&self) -> Vec<Value> {
        let sentence = self.sentence;
        let to_the_rest =
            |link: Span| json!({"expression": self.text(0..link.start), "to": self.text(link.end..sentence.len())});
        let to_a_scale = |scale: Span| json!({"expression": self.text(0..scale.start), "to": sentence.text(&scale)});
        let scales = sentence
            .keyword_spans(Scale)
            .filter(|word| sentence.keyword_from(&[HowMany], word.end).is_some());
        self.words_of([Into, HowMany])
            .map(to_the_rest)
            .chain(scales.map(to_a_scale))
            .collect()
    }

    /// The whole sentence as one expression. 7乘8等於54嗎 is answered by working out its left side.
    fn expressions(&self) -> Vec<Value> {
        let end = self.sentence.len();
        let (expression, is_asked) = self.unwrapped(0..end);
        let is_before_the_last_amount = |word: &Span| {
            self.amounts
                .last()
                .is_some_and(|last| self.unwrapped(word.end..end).0 == last.words)
        };
        let claim = self.sentence.keyword_spans(Equals).find(is_before_the_last_amount);
        let claim = claim.map(|word| json!({"expression": self.text(0..word.start), "asked": true}));
        [json!({"expression": self.sentence.text(&expression), "asked": is_asked})]
            .into_iter()
            .chain(claim)
            .collect()
    }

    /// Whether the sentence asks for a figure and for nothing else, so that its other words can only say what that is for.
    pub(super) fn asks_only_for_a_figure(&self) -> bool {
        let sentence = self.sentence;
        let asks = [HowMany, WhatPercent]
            .into_iter()
            .any(|class| sentence.has_keyword(class))
            || sentence.has_word(&["what", "whats", "calculate"]);
        asks && !sentence.has_any(&OTHER_REQUESTS) && self.amounts.len() <= MOST_AMOUNTS
    }

    /// Each stretch of whole words that starts at `start`, the longest first.
    fn stretches_from(&self, start: usize, least_end: usize) -> Vec<Span> {
        let after = self
            .sentence
            .tokens
            .iter()
            .filter(|token| token.span.end > least_end)
            .take(MOST_WORDS);
        let mut ends: Vec<usize> = [least_end]
            .into_iter()
            .chain(after.map(|token| token.span.end))
            .collect();
        ends.reverse();
        ends.into_iter()
            .filter(|end| *end > start)
            .map(|end| start..end)
            .collect()
    }

    /// A sum that holds all the sentence's amounts, with other words around it: "checking homework, what's 144 divided by 8".
    fn among_other_words(&self) -> Vec<Value> {
        let sentence = self.sentence;
        let (Some(first), Some(last)) = (self.amounts.first(), self.amounts.last()) else {
            return Vec::new();
        };
        // What stands before the first amount would change its meaning: 華氏, "minus", "root of".
        let is_qualified = sentence
            .keyword_up_to(&[Scale, BeforeAmount], first.words.start, 0)
            .is_some();
        // An amount that starts a clause of its own is a further fact, and no part of the sum before it.
        let starts_a_clause = |amount: &Amount| {
            (amount.words.start.saturating_sub(2)..amount.words.start)
                .any(|position| sentence.is_break(position) && sentence.folded[position] != ' ')
        };
        let has_further_facts = self.amounts[1..].iter().any(starts_a_clause) || sentence.has_keyword(Split);
        if !self.asks_only_for_a_figure() || is_qualified || has_further_facts {
            return Vec::new();
        }
        let expressions = self.stretches_from(first.words.start, last.words.end);
        let mut sums = Vec::new();
        for link in self
            .words_of([Into, HowMany])
            .filter(|link| link.start >= last.words.end)
            .take(2)
        {
            let units = self.stretches_from(sentence.after_spaces(link.end), link.end);
            for (expression, unit) in expressions
                .iter()
                .flat_map(|expression| units.iter().map(move |unit| (expression, unit)))
            {
                sums.extend(
                    (expression.end <= link.start)
                        .then(|| json!({"expression": sentence.text(expression), "to": sentence.text(unit)})),
                );
            }
        }
        // "What is 15% of the market doing" has no second amount, and "3 times 4 plus tax" goes on.
        let is_complete = |expression: &&Span| {
            self.amounts.len() > 1 && sentence.keyword_from(&[BeforeAmount], expression.end).is_none()
        };
        sums.extend(
            expressions.iter().filter(is_complete).map(
                |expression| json!({"expression": sentence.text(expression).replace('，', " ").replace(", ", " ")}),
            ),
        );
        sums
    }
}
