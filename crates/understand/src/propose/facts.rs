//! Things to remember, and updates to them.

use guanjia_when::text::fold;
use serde_json::json;

use super::Proposer;
use crate::marks::{Cue, Span};
use crate::reading::{Intent, Reading};
use crate::titles::{self, Piece, Title};

/// What stands between a fact's subject and its value.
const LINKS: [&str; 5] = ["是", "在", " is ", " are ", " live in "];

impl Proposer<'_> {
    pub(super) fn facts(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let notes = sentence.spans(Cue::Note);
        let mut pieces = titles::pieces(sentence, &self.with_verbs(notes.clone()));
        if notes.is_empty() {
            pieces = titles::pieces(sentence, &[]);
        }
        let (Some(first), Some(last)) = (pieces.first(), pieces.last()) else {
            return;
        };
        // A fact is kept in the owner's words, from its first piece to its last, with the "my" that a title drops.
        let own_start = self.with_owner(first);
        let is_interrupted = notes
            .iter()
            .any(|note| own_start < note.start && note.end < last.span.end);
        let whole = Title::of(sentence, &pieces, Vec::new());
        let text = if is_interrupted {
            whole.text.clone()
        } else {
            sentence.text(&(own_start..self.with_ending(last)))
        };
        let fact = |intent, text: &str, replaces: Option<i64>| {
            let mut reading = Reading::of(intent, "memory.add", json!({"text": text, "replaces": replaces}));
            whole.note_on(&mut reading, sentence, notes.first());
            self.note_time(&mut reading, None, None);
            reading
        };
        let olds: Vec<_> = self.targets.iter().filter(|target| target.is_fact()).collect();
        let adds = self.adds_to_what_is_known();
        let same_subject = olds
            .iter()
            .find(|old| !adds && has_same_subject(&old.record.title, &text));
        readings.push(fact(Intent::AddFact, &text, same_subject.map(|old| old.record.number)));
        // A fact that the sentence does not name is replaced only by a correction.
        let corrects = sentence.has_any(&[Cue::Correct, Cue::Not, Cue::Move, Cue::Note]);
        for old in olds
            .into_iter()
            .filter(|old| old.coverage > 1 || (old.is_it && corrects))
        {
            // Words such as 改成五樓 do not say what they are about.
            let subject = LINKS
                .iter()
                .filter_map(|link| old.record.title.split_once(link))
                .map(|(subject, _)| subject)
                .min_by_key(|subject| subject.len());
            let subject = subject.map(|subject| subject.trim_end_matches(['放', '收', '停', '都']));
            let is_said_again =
                |subject: &&str| subject.is_ascii() || subject.chars().all(|c| text.contains(c) || "我的".contains(c));
            let text = if let Some(subject) = subject.filter(|subject| !is_said_again(subject)) {
                format!("{subject}：{text}")
            } else if old.coverage > 1 {
                text.clone()
            } else {
                format!("{} → {text}", old.record.title)
            };
            let mut reading = fact(Intent::ReplaceFact, &text, Some(old.record.number));
            reading.is_a_guess |= adds;
            old.note_on(&mut reading, sentence);
            readings.push(reading);
        }
    }

    /// Whether the sentence leaves older facts true: it says "too", gives the day's reading, or repays part of a debt.
    fn adds_to_what_is_known(&self) -> bool {
        let sentence = self.sentence;
        let is_a_reading = sentence.has(Cue::Measurement) && !sentence.times.is_empty() && !sentence.has(Cue::Correct);
        let repays = ["还了", "paid back", "paid me", "repaid"]
            .iter()
            .any(|words| sentence.find_word(words).is_some());
        let says_too = sentence.has_word(&["too", "also", "也"]) || sentence.find_word("as well").is_some();
        is_a_reading || repays || (says_too && sentence.clauses().len() == 1)
    }

    /// Where `piece` starts if the 我 or "my" before it is counted in.
    fn with_owner(&self, piece: &Piece) -> usize {
        let sentence = self.sentence;
        let notes = sentence.spans(Cue::Note);
        let note_end = notes
            .iter()
            .map(|note| note.end)
            .filter(|end| *end <= piece.span.start)
            .max();
        let clause_start = (0..piece.span.start)
            .rev()
            .find(|position| sentence.is_break(*position))
            .map(|position| position + 1);
        let floor = note_end.max(clause_start).unwrap_or(0);
        let lead: Span = floor..piece.span.start;
        let is_owner = |text: &str| ["我", "i", "my", "we", "our", "the", "im"].contains(&text);
        let owner = sentence
            .tokens
            .iter()
            .find(|token| lead.contains(&token.span.start) && is_owner(&token.text));
        let is_asking = |start: usize| start > 0 && "帮替给".contains(sentence.folded[start - 1]);
        owner
            .map(|token| token.span.start)
            .filter(|start| !is_asking(*start))
            .unwrap_or(piece.span.start)
    }

    /// Where `piece` ends if an English word that a title would drop is counted in.
    fn with_ending(&self, piece: &Piece) -> usize {
        let next = self
            .sentence
            .tokens
            .iter()
            .find(|token| token.span.start >= piece.span.end);
        let is_content = |text: &str| ["a", "i", "it", "in", "on", "there", "down"].contains(&text);
        let is_last = |end: usize| end == self.sentence.len() || self.sentence.is_break(end);
        next.filter(|token| is_content(&token.text) && is_last(token.span.end))
            .map_or(piece.span.end, |token| token.span.end)
    }
}

/// Whether two facts give different values for one thing: 車停B3 and 車停B2, but not 我喜歡茶 and 我喜歡咖啡.
fn has_same_subject(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|fact| without_its_lead(&fold(fact)).to_owned());
    let shared: String = old
        .chars()
        .zip(new.chars())
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a)
        .collect();
    let ends_subject = LINKS.iter().filter_map(|word| shared.find(word)).min();
    let subject = shared.trim_end_matches(|c: char| c.is_ascii_digit());
    let has_number = |fact: &str| {
        // In "the flat 3 tenant is Ann" the number is part of the subject.
        let is_value = |value: &str| {
            value.starts_with(|c: char| c.is_ascii_digit()) && !LINKS.iter().any(|word| value.contains(word))
        };
        fact.get(subject.len()..).is_some_and(is_value)
    };
    let is_long_enough = |length: usize| shared.get(..length).is_some_and(|words| words.len() >= 6);
    // B3 is a number, but mp3 is part of a word.
    let is_mid_word = subject.chars().rev().take_while(char::is_ascii_alphabetic).count() > 1;
    old != new
        && (ends_subject.is_some_and(is_long_enough)
            || (is_long_enough(subject.len()) && !is_mid_word && has_number(&old) && has_number(&new)))
}

/// 我車停B3 and 今天車停B2 are about the same car.
fn without_its_lead(fact: &str) -> &str {
    let rest = ["今天", "现在", "我的", "我"]
        .iter()
        .find_map(|lead| fact.strip_prefix(lead));
    // 我住在 and 我們 would be left with no subject.
    rest.filter(|rest| !rest.starts_with(['住', '们']))
        .map_or(fact, without_its_lead)
}

#[test]
fn only_a_new_value_for_the_same_thing_replaces_a_fact() {
    for (old, new, is_same) in [
        ("我車停B3 127", "我車停B2 45", true),
        ("我車停B3 127", "今天車停B2 45", true),
        ("我住在台北", "我住在台中", true),
        ("護照放在書房", "護照放在保險箱", true),
        ("my locker is 12", "my locker is 40", true),
        ("the flat 3 tenant is Ann", "the flat 1 tenant is Bo", false),
        ("我喜歡茶", "我喜歡咖啡", false),
        ("哥哥的學號是1", "妹妹的學號是2", false),
        ("我是左撇子", "我是老師", false),
    ] {
        assert_eq!(has_same_subject(old, new), is_same, "{old} {new}");
    }
}
