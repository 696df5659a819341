//! Sums and conversions. This finds the parts of one, and the calculator's route says whether it can read them.

use guanjia_when::numerals;
use serde_json::{Value, json};

use crate::marks::Keyword::{self, *};
use crate::marks::{Cue, Span, overlaps};
use crate::propose::Proposer;
use crate::reading::{Intent, Reading, Step};

/// The words that can stand before a sum, and those that can stand after it.
const LEADS: [Keyword; 3] = [WorkOut, Opening, Polite];
const TAILS: [Keyword; 2] = [Equals, Closing];

impl Proposer<'_> {
    pub(super) fn sum(&self) -> Option<Reading> {
        let sentence = self.sentence;
        let has_a_number = sentence
            .tokens
            .iter()
            .any(|token| numerals::leading(&token.text).is_some());
        if !has_a_number && !sentence.has_keyword(HowMany) {
            return None;
        }
        let (words, step) = self.stretches().into_iter().find_map(|words| {
            let mut steps = self
                .sums_in(&words)
                .into_iter()
                .map(|arguments| Step::new("calc", arguments));
            Some((words, steps.find_map(|step| self.dialogue.world.refined(step))?))
        })?;
        let mut reading = Reading::new(Intent::Sum, vec![step]);
        reading.is_exact = true;
        reading.keywords = sentence
            .keywords()
            .iter()
            .filter(|(class, span)| [WorkOut, Equals].contains(class) && overlaps(span, &words))
            .cloned()
            .collect();
        Some(reading)
    }

    /// The whole sentence, and then the clauses that have its numbers, if the others are only asides.
    fn stretches(&self) -> Vec<Span> {
        let sentence = self.sentence;
        let clauses = sentence.clauses();
        let numbers = self.amounts(&(0..sentence.len()));
        let has_a_number = |clause: &&Span| numbers.iter().any(|number| overlaps(number, clause));
        let asks_for_more = sentence.has_any(&[
            Cue::Remind,
            Cue::Note,
            Cue::Todo,
            Cue::Calendar,
            Cue::ListWord,
            Cue::ForAModel,
        ]);
        let asks = sentence.has_keyword(WorkOut) || sentence.has_keyword(HowMany);
        let core = clauses
            .iter()
            .find(has_a_number)
            .zip(clauses.iter().rfind(has_a_number));
        let core = core
            .map(|(first, last)| first.start..last.end)
            .filter(|_| clauses.len() > 1 && asks && !asks_for_more);
        let is_asked = |core: &Span| {
            sentence
                .keyword_spans(WorkOut)
                .chain(sentence.keyword_spans(HowMany))
                .any(|word| overlaps(&word, core))
        };
        [0..sentence.len()].into_iter().chain(core.filter(is_asked)).collect()
    }

    /// Where the numbers in `words` are.
    fn amounts(&self, words: &Span) -> Vec<Span> {
        let sentence = self.sentence;
        let mut found: Vec<Span> = Vec::new();
        let is_in_a_keyword = |start: usize| {
            let longer = sentence
                .keywords()
                .iter()
                .filter(|(class, word)| word.len() > 1 && [Filler, WorkOut, Equals, Split, Closing].contains(class));
            longer.clone().any(|(_, word)| word.contains(&start))
        };
        for token in sentence.tokens.iter().filter(|token| words.contains(&token.span.start)) {
            let start = token.span.start;
            if found.last().is_some_and(|last| start < last.end) || is_in_a_keyword(start) {
                continue;
            }
            let rest = sentence.text(&(start..words.end));
            let length = numerals::leading(&rest).and_then(|(bytes, _)| Some(rest.get(..bytes)?.chars().count()));
            found.extend(length.map(|length| start..start + length));
        }
        found
    }

    /// `span` without the words and signs around a sum, and whether any of those asked for the answer.
    fn unwrapped(&self, mut span: Span) -> (Span, bool) {
        let sentence = self.sentence;
        let mut is_asked = false;
        let is_a_gap = |position: usize| {
            " ,:?。~".contains(sentence.folded[position])
                || (position + 1 == sentence.len() && sentence.folded[position] == '.')
        };
        loop {
            let before = span.clone();
            span.start = span.clone().find(|position| !is_a_gap(*position)).unwrap_or(span.end);
            span.end = span
                .clone()
                .rfind(|position| !is_a_gap(*position))
                .map_or(span.start, |last| last + 1);
            if let Some(word) = sentence
                .keyword_from(&LEADS, span.start)
                .filter(|word| word.end <= span.end)
            {
                is_asked |= sentence.keyword_from(&[WorkOut], span.start).is_some();
                span.start = word.end;
            }
            if let Some(word) = sentence.keyword_up_to(&TAILS, span.end, span.start) {
                is_asked |= sentence.keyword_up_to(&[Equals], span.end, span.start).is_some();
                span.end = word.start;
            }
            if span == before {
                return (span, is_asked);
            }
        }
    }

    /// The arguments of each sum that `words` could be, the likeliest first.
    fn sums_in(&self, words: &Span) -> Vec<Value> {
        let sentence = self.sentence;
        let text = |span: Span| sentence.text(&self.unwrapped(span).0);
        let within = |class| {
            sentence
                .keyword_spans(class)
                .filter(|word| words.start <= word.start && word.end <= words.end)
        };
        let mut sums = Vec::new();
        // "How many cups are in a liter" names the unit first.
        if let Some(lead) = within(HowMany).next().filter(|_| !sentence.is_chinese) {
            for link in within(Into).chain(within(Is)).filter(|link| link.start > lead.end) {
                let (unit, amount) = (text(lead.end..link.start), text(link.end..words.end));
                let is_first = self.unwrapped(words.start..lead.start).0.is_empty();
                let one = amount.strip_prefix("a ").or(amount.strip_prefix("an "));
                sums.extend(is_first.then(|| match one {
                    Some(one) => json!({"one": one, "to": unit}),
                    None => json!({"expression": amount, "to": unit}),
                }));
            }
        }
        for link in within(Into).chain(within(HowMany)) {
            let (amount, unit) = (text(words.start..link.start), text(link.end..words.end));
            sums.push(json!({"expression": amount, "to": unit}));
        }
        // In 是攝氏幾度 the unit stands before the question.
        for scale in within(Scale).filter(|word| sentence.keyword_from(&[HowMany], word.end).is_some()) {
            sums.push(json!({"expression": text(words.start..scale.start), "to": sentence.text(&scale)}));
        }
        for off in within(Off) {
            sums.push(json!({"share": text(words.start..off.start), "expression": text(off.end..words.end)}));
        }
        sums.extend(self.of_two_amounts(words));
        let (expression, is_asked) = self.unwrapped(words.clone());
        sums.push(json!({"expression": sentence.text(&expression), "asked": is_asked}));
        // 7乘8等於54嗎 is answered by working it out.
        let claim = within(Equals).find(|word| matches!(self.amounts(&(word.end..words.end))[..], [ref number] if self.unwrapped(word.end..words.end).0 == *number));
        sums.extend(claim.map(|word| json!({"expression": text(words.start..word.start), "asked": true})));
        sums
    }

    /// A sum of two amounts in which a word for the operation stands apart from them: "divide 9 by 3", 3600四個人分.
    fn of_two_amounts(&self, words: &Span) -> Option<Value> {
        let sentence = self.sentence;
        let [first, second] = <[Span; 2]>::try_from(self.amounts(words)).ok()?;
        let operations = [
            (Remainder, "mod"),
            (Split, "/"),
            (Quotient, "/"),
            (Product, "*"),
            (Sum, "+"),
            (Subtract, "-"),
        ];
        let (operation, sign) = operations.into_iter().find(|(class, _)| sentence.has_keyword(*class))?;
        let counts_people = |number: &Span| {
            sentence.keyword_from(&[People], number.end).is_some()
                || sentence
                    .keyword_up_to(&[People], number.start, 0)
                    .is_some_and(|_| !sentence.is_chinese)
        };
        let is_backwards = match operation {
            Split if counts_people(&first) == counts_people(&second) => return None,
            Split => counts_people(&first),
            Subtract => !sentence.is_chinese,
            _ => false,
        };
        let mut command = self
            .blank_command()
            .allows(&[operation, Quotient, WorkOut, Equals, HowMany, People, And, By, Is, To]);
        command.slots = vec![first.clone(), second.clone(), 0..words.start, words.end..sentence.len()];
        // A bill that is split may say what it was for.
        let is_a_bill = operation == Split
            && sentence.has_keyword(HowMany)
            && !sentence.has_any(&[Cue::Remind, Cue::Note])
            && !sentence.folded.iter().any(|c| "%折成".contains(*c));
        let (first, second) = if is_backwards { (second, first) } else { (first, second) };
        (is_a_bill || command.is_exact(crate::reading::Risk::Question))
            .then(|| json!({"expression": sentence.text(&first), "sign": sign, "other": sentence.text(&second)}))
    }
}
