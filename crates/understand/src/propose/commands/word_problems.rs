//! Sums that are told and not written out: a bill that is split, a discount, the price of several, the hours between two.

use guanjia_when::When;
use guanjia_when::text::is_han;
use serde_json::{Value, json};

use super::sums::{Amount, Sums};
use crate::marks::Keyword::{self, *};
use crate::reading::Risk;

impl Sums<'_> {
    /// A sum of two amounts in which the word for the operation stands apart from them: "divide 9 by 3", 3600四個人分.
    pub(super) fn of_two_amounts(&self) -> Option<Value> {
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
    pub(super) fn hours_between(&self) -> Option<Value> {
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
    pub(super) fn price_of_several(&self) -> Option<Value> {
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
}
