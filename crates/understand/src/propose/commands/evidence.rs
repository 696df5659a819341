//! How well a [`Command`] fits its sentence: whether it is exact, whether something speaks against it, and its features.

use super::Command;
use crate::marks::{Cue, Keyword, Span, Token, overlaps};
use crate::reading::{Intent, Reading, Risk};

/// With one of these and a time left over, the sentence asks for more than the command.
const RINGS: [Cue; 3] = [Cue::Remind, Cue::Alarm, Cue::Wake];
/// A denial counts if no more words than this stand between it and a key.
const REACH_OF_A_DENIAL: usize = 3;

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

    /// Whether the sentence goes on to a second request. It is then left whole, for a model.
    pub(super) fn has_a_second_request(&self) -> bool {
        let sentence = self.sentence();
        let is_between_two = |word: Span| !self.has_taken(&word) && word.start > 0 && sentence.len() > word.end + 2;
        sentence.keyword_spans(Keyword::Then).any(is_between_two)
    }

    /// Whether the words that are left over deny it, give a detail that it lacks, or ask for something else.
    pub(super) fn is_doubtful(&self, intent: Intent) -> bool {
        let (sentence, risk) = (self.sentence(), intent.risk());
        let spare = self.spare_words(risk);
        let is_spare = |span: &Span| spare.iter().any(|word| overlaps(&word.span, span));
        let comes_before_a_key = |word: &Span| {
            let mut keys = self.keys.iter();
            let between = |key: &Span| {
                spare
                    .iter()
                    .filter(|other| (word.end..key.start).contains(&other.span.start))
                    .count()
            };
            keys.any(|(_, key)| {
                word.end <= key.start && between(key) <= REACH_OF_A_DENIAL && sentence.share_a_clause(word, Some(key))
            })
        };
        let mut denials = sentence.keyword_spans(Keyword::Deny);
        let is_denied = intent != Intent::Help && denials.any(|word| is_spare(&word) && comes_before_a_key(&word));
        let times = sentence.times.iter().map(|time| &time.core);
        let figures = spare.iter().filter(|word| word.masked() == "0").map(|word| &word.span);
        // When something was done makes no difference.
        let lacks_a_detail = times
            .clone()
            .filter(|_| intent != Intent::Finish)
            .chain(figures)
            .any(|span| is_spare(span) && self.is_beside(span));
        let has_spare = |cues: &[Cue]| sentence.spans_of(cues).iter().any(is_spare);
        let asks_for_more = (has_spare(&RINGS) && times.clone().any(is_spare))
            || (has_spare(&[Cue::Condition]) && risk >= Risk::Addition);
        self.is_a_guess
            || is_denied
            || (lacks_a_detail && risk >= Risk::Addition)
            || asks_for_more
            || (risk >= Risk::Change
                && spare
                    .iter()
                    .any(|word| word.span.start > 0 && sentence.folded[word.span.start - 1] == '#'))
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
        // What comes before the command in its clause is often a subject, and so shows a story.
        let start = self.taken().map(|span| span.start).min().unwrap_or_default();
        let (before, after) = near.into_iter().partition(|word| word.span.start < start);
        for (name, words) in [
            ("spare before it", before),
            ("spare after it", after),
            ("spare in an aside", far),
        ] {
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
