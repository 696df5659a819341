//! Sums and conversions. This finds the parts of one, and the calculator's route says whether it can read them.

use guanjia_when::text::is_han;
use guanjia_when::{When, numerals};
use serde_json::{Value, json};

use crate::marks::Keyword::{self, *};
use crate::marks::{Cue, Sentence, Span};
use crate::propose::Proposer;
use crate::reading::{Intent, Reading, Risk, Step};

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
struct Amount {
    words: Span,
    figures: String,
}

/// The ways to read a sentence as a sum. Each gives arguments for the calculator's route.
struct Sums<'a> {
    proposer: &'a Proposer<'a>,
    sentence: &'a Sentence,
    amounts: Vec<Amount>,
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
            span.start = span.clone().find(|position| !is_a_gap(position)).unwrap_or(span.end);
            span.end = span
                .clone()
                .rfind(|position| !is_a_gap(position))
                .map_or(span.start, |last| last + 1);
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
    fn asks_only_for_a_figure(&self) -> bool {
        let sentence = self.sentence;
        let asks = [HowMany, WhatPercent]
            .into_iter()
            .any(|class| sentence.has_keyword(class))
            || sentence.has_word(&["what", "whats", "calculate"]);
        asks && !sentence.has_any(&OTHER_REQUESTS) && self.amounts.len() <= MOST_AMOUNTS
    }

    /// A sum of two amounts in which the word for the operation stands apart from them: "divide 9 by 3", 3600四個人分.
    fn of_two_amounts(&self) -> Option<Value> {
        let sentence = self.sentence;
        let [first, second] = &self.amounts[..] else {
            return None;
        };
        let after_percent = |amount: &Amount| Some(sentence.keyword_from(&[Percent], amount.words.end)?.end);
        let is_a_discount =
            |amount: &Amount| after_percent(amount).is_some_and(|end| sentence.keyword_from(&[Off], end).is_some());
        let counts_people = |amount: &Amount| {
            sentence.keyword_from(&[People], amount.words.end).is_some()
                || sentence.keyword_up_to(&[Among], amount.words.start, 0).is_some()
        };
        let is_the_whole = |amount: &Amount| {
            sentence.keyword_up_to(&[Measure], amount.words.start, 0).is_some() && !sentence.is_chinese
        };
        let is_a_share = sentence
            .keyword_from(&[OutOf], first.words.end)
            .is_some_and(|word| sentence.after_spaces(word.end) == second.words.start);
        let operations = [Off, WhatPercent, Remainder, Split, Quotient, Product, Sum, Subtract];
        let operation = operations.into_iter().find(|class| sentence.has_keyword(*class))?;
        let percentages = self.amounts.iter().filter_map(after_percent).count();
        let [a, b] = [&first.figures, &second.figures];
        let expression = match operation {
            Off if percentages == 1 && is_a_discount(first) => format!("{b} - {a}%"),
            Off if percentages == 1 && is_a_discount(second) => format!("{a} - {b}%"),
            _ if percentages > 0 || sentence.folded.iter().any(|c| "折成".contains(*c)) => return None,
            WhatPercent if is_a_share || is_the_whole(second) => format!("{a} / {b} * 100"),
            WhatPercent if is_the_whole(first) => format!("{b} / {a} * 100"),
            Split if self.is_for_each(first) || self.is_for_each(second) => return None,
            Split if counts_people(first) && !counts_people(second) => format!("{b} / {a}"),
            Split if counts_people(second) && !counts_people(first) => format!("{a} / {b}"),
            Remainder => format!("{a} mod {b}"),
            Quotient => format!("{a} / {b}"),
            Product => format!("{a} * {b}"),
            Sum => format!("{a} + {b}"),
            Subtract if sentence.is_chinese => format!("{a} - {b}"),
            Subtract if sentence.has_word(&["from"]) => format!("{b} - {a}"),
            _ => return None,
        };
        let mut command = self.proposer.blank_command();
        command.slots = vec![first.words.clone(), second.words.clone()];
        let command = command.allows(&[
            operation,
            Quotient,
            WorkOut,
            Equals,
            HowMany,
            Keyword::When,
            Among,
            People,
            Percent,
            OutOf,
            Money,
            And,
            By,
            Is,
            To,
        ]);
        // A price or a mark may come with what it is for.
        let may_say_more = [Off, WhatPercent, Split].contains(&operation) && self.asks_only_for_a_figure();
        (may_say_more || command.is_exact(Risk::Question)).then(|| json!({"expression": expression, "asked": true}))
    }

    /// 九點半到下午六點是幾個小時.
    fn hours_between(&self) -> Option<Value> {
        let sentence = self.sentence;
        let range = sentence.times.first().filter(|_| self.asks_only_for_a_figure())?;
        let unit = sentence.keyword_from(&[Minutes], sentence.keyword_spans(HowMany).next()?.end)?;
        let is_all_in_it = self
            .amounts
            .iter()
            .all(|amount| range.core.contains(&amount.words.start));
        let When::Range {
            start,
            end,
            whole_days: false,
        } = self
            .proposer
            .dialogue
            .reader()
            .read(&range.words)
            .ok()
            .filter(|_| is_all_in_it)?
        else {
            return None;
        };
        Some(
            json!({"expression": format!("{} minutes", end.duration_since(&start).as_mins()), "to": sentence.text(&unit)}),
        )
    }

    /// Whether `amount` is said to be for each one: 每人200, "20 dollars each".
    fn is_for_each(&self, amount: &Amount) -> bool {
        let sentence = self.sentence;
        let end = sentence
            .keyword_from(&[Money], amount.words.end)
            .map_or(amount.words.end, |word| word.end);
        match sentence.is_chinese {
            true => sentence.keyword_up_to(&[Each], amount.words.start, 0).is_some(),
            false => sentence.keyword_from(&[Each], end).is_some(),
        }
    }

    /// 三個人每人200總共多少, and 一箱2350，買6箱多少錢, in which the measure word shows what is counted.
    fn price_of_several(&self) -> Option<Value> {
        let sentence = self.sentence;
        let has_more_to_it = sentence.folded.iter().any(|c| "%折成加扣找".contains(*c))
            || sentence.has_keyword(Off)
            || sentence.has_keyword(Percent);
        if !self.asks_only_for_a_figure() || !sentence.has_keyword(Total) || has_more_to_it {
            return None;
        }
        let measure = |amount: &Amount| sentence.folded.get(amount.words.end).copied().filter(|c| is_han(*c));
        let ones = sentence.tokens.iter().filter(|token| token.text == "一");
        let measures: Vec<char> = ones
            .filter_map(|one| sentence.folded.get(one.span.end).copied())
            .filter(|c| *c != '共')
            .collect();
        let amounts: Vec<&Amount> = self
            .amounts
            .iter()
            .filter(|amount| sentence.folded[amount.words.clone()] != ['一'])
            .collect();
        let [first, second] = amounts[..] else { return None };
        let is_counted = |amount: &Amount| matches!(measures[..], [only] if measure(amount) == Some(only));
        let is_a_product =
            self.is_for_each(first) != self.is_for_each(second) || is_counted(first) != is_counted(second);
        // In 三個100，一個多少錢 the price of one is what is asked.
        let last_one = sentence
            .tokens
            .iter()
            .rfind(|token| token.text == "一" && sentence.folded.get(token.span.end) != Some(&'共'));
        let asks_for_one = last_one.is_some_and(|one| one.span.start > second.words.start);
        (is_a_product && !asks_for_one)
            .then(|| json!({"expression": format!("{} * {}", first.figures, second.figures)}))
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
