//! How well a [`Command`] fits its sentence: whether it is exact, whether something speaks against it, and its features.

use super::Command;
use crate::marks::{Cue, Keyword, Span, Token, overlaps};
use crate::reading::{Reading, Risk};

/// With one of these left over, the sentence asks for more than the command.
const FURTHER_REQUESTS: [Cue; 5] = [Cue::Remind, Cue::Alarm, Cue::Wake, Cue::ForAModel, Cue::Condition];

impl Command<'_> {
    /// The words that it does not account for.
    fn spare_words(&self, risk: Risk) -> Vec<&Token> {
        let explained = self.explained(risk);
        let is_explained = |position: usize| explained.iter().any(|span| span.contains(&position));
        let is_spare =
            |token: &&Token| token.text.starts_with(char::is_alphanumeric) && !token.span.clone().all(is_explained);
        self.sentence().tokens.iter().filter(is_spare).collect()
    }

    /// Whether `span` shares a clause with one of its keys or slots.
    fn is_beside(&self, span: &Span) -> bool {
        self.taken().any(|own| self.sentence().share_a_clause(own, Some(span)))
    }

    /// Whether the sentence asks a question, and not as a polite way to give an order.
    fn is_questioned(&self) -> bool {
        let sentence = self.sentence();
        let is_last =
            |span: &Span| sentence.keyword_from(&[Keyword::Closing], span.end).is_some() || span.end == sentence.len();
        let mut marks = (0..sentence.len()).filter(|position| "?吗呢".contains(sentence.folded[*position]));
        let asks = |mark: Span| !self.has_taken(&mark) && (is_last(&mark) || self.is_beside(&mark));
        !sentence.has_keyword(Keyword::Polite) && marks.any(|position| asks(position..position + 1))
    }

    pub(super) fn is_exact(&self, risk: Risk) -> bool {
        self.can_be_exact
            && !self.is_a_guess
            && self.spare_words(risk).is_empty()
            && (risk == Risk::Question || !self.is_questioned())
    }

    /// Whether the words that are left over deny it, give a detail that it lacks, or ask for something else.
    pub(super) fn is_doubtful(&self, risk: Risk) -> bool {
        let sentence = self.sentence();
        let spare = self.spare_words(risk);
        let is_spare = |span: &Span| spare.iter().any(|word| overlaps(&word.span, span));
        let comes_before_a_key = |word: &Span| {
            let mut keys = self.keys.iter();
            keys.any(|(_, key)| word.end <= key.start && sentence.share_a_clause(word, Some(key)))
        };
        let mut denials = sentence.keyword_spans(Keyword::Deny);
        let is_denied = risk > Risk::Question && denials.any(|word| is_spare(&word) && comes_before_a_key(&word));
        let times = sentence.times.iter().map(|time| &time.core);
        let figures = spare.iter().filter(|word| word.masked() == "0").map(|word| &word.span);
        let lacks_a_detail = times.chain(figures).any(|span| is_spare(span) && self.is_beside(span));
        let asks_for_more = sentence.spans_of(&FURTHER_REQUESTS).iter().any(is_spare);
        self.is_a_guess
            || is_denied
            || (lacks_a_detail && risk >= Risk::Addition)
            || asks_for_more
            || (risk >= Risk::Change && self.is_questioned())
    }

    pub(super) fn note_evidence(&self, reading: &mut Reading) {
        let sentence = self.sentence();
        let way: Vec<&str> = self.keys.iter().map(|(keyword, _)| keyword.name()).collect();
        reading.note("command", &way.concat());
        reading.note_if("a sure way", self.can_be_exact);
        reading.note_if("questioned", self.is_questioned());
        reading.note("arguments", &self.arguments.keys().cloned().collect::<String>());
        for (keyword, key) in &self.keys {
            let before = sentence.tokens.iter().rfind(|token| token.span.end <= key.start);
            let after = sentence.tokens.iter().find(|token| token.span.start >= key.end);
            reading.note(keyword.name(), &sentence.folded_text(key));
            reading.note("before a key", before.map_or("", Token::masked));
            reading.note("after a key", after.map_or("", Token::masked));
        }
        if let Some(shape) = &self.text_shape {
            reading.note("text", shape);
        }
        let (near, far): (Vec<&Token>, Vec<&Token>) = self
            .spare_words(reading.risk())
            .into_iter()
            .partition(|word| self.is_beside(&word.span));
        for (name, words) in [("spare beside it", near), ("spare in an aside", far)] {
            reading.note_count(name, words.len().div_ceil(1 + usize::from(sentence.is_chinese)));
            let cues = words.iter().flat_map(|word| sentence.cues_at(&word.span));
            let mut cues: Vec<Cue> = cues.filter(|cue| *cue < Cue::And).collect();
            cues.sort();
            cues.dedup();
            cues.iter().for_each(|cue| reading.note_shared(name, cue.name()));
            words.iter().for_each(|word| reading.note_shared(name, word.masked()));
        }
        let mut classes: Vec<Keyword> = sentence.keywords().iter().map(|(keyword, _)| *keyword).collect();
        classes.sort();
        classes.dedup();
        classes
            .iter()
            .for_each(|class| reading.note_own("keyword", class.name()));
    }
}
