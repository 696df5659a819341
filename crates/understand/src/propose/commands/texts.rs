//! Finding a [`Command`]'s free text, such as what to search for, between the words that it has taken.

use super::Command;
use super::slots::follows_closely;
use crate::marks::{Cue, Keyword, Span};

/// No more stretches than this are tried as a text.
const MOST_TEXTS: usize = 4;

impl Command<'_> {
    /// `span` without the spaces and the signs of a break at its edges, nor any words there of the classes `first` and `last`.
    pub(super) fn without(&self, mut span: Span, first: &[Keyword], last: &[Keyword]) -> Span {
        let sentence = self.sentence();
        let is_a_gap = |position: &usize| sentence.folded[*position] == ' ' || sentence.is_break(*position);
        loop {
            let before = span.clone();
            span = without_gaps(span, is_a_gap);
            if let Some(word) = sentence
                .keyword_from(first, span.start)
                .filter(|word| word.end <= span.end)
            {
                span.start = word.end;
            }
            // The 吧 of 酒吧 is no particle.
            let is_kept = |word: &Span| {
                sentence
                    .cue_up_to(Cue::Keep, span.end, span.start)
                    .is_some_and(|start| start < word.start)
            };
            if let Some(word) = sentence
                .keyword_up_to(last, span.end, span.start)
                .filter(|word| !is_kept(word))
            {
                span.end = word.start;
            }
            if span == before {
                return span;
            }
        }
    }

    /// `span` without the small words at its edges. Fewer go from what comes last, since that is most often all text.
    pub(super) fn trimmed(&self, span: Span) -> Span {
        use Keyword::{AfterText, BeforeKey, BeforeText, Closing, Opening, Polite};
        let (mut first, mut last) = (
            [&[BeforeText], &self.leads[..]].concat(),
            [&[AfterText, Closing], &self.edges[..]].concat(),
        );
        if self.keys.iter().any(|(_, key)| key.start >= span.end) {
            first.extend([Opening, Polite, BeforeKey].iter().chain(&self.edges));
            last.push(BeforeKey);
        }
        self.sentence().unquoted(self.without(span, &first, &last))
    }

    /// `name` without the "the" or "my" before it.
    pub(super) fn without_an_article(&self, name: Span) -> Span {
        let bare = self.without(name.clone(), &[Keyword::Article], &[]);
        if bare.is_empty() { name } else { bare }
    }

    /// The stretches between the words that it has taken and the breaks for which `is_a_break` holds, each trimmed.
    fn gaps_between(&self, is_a_break: impl Fn(usize) -> bool) -> Vec<Span> {
        let sentence = self.sentence();
        let end = sentence.len();
        // The "?" of an address ends no clause.
        let is_inside_a_word = |position: usize| {
            let around = sentence.folded.get(position.saturating_sub(1)..position + 2);
            around.is_some_and(|around| around.iter().all(char::is_ascii_graphic))
                && sentence.original[position].is_ascii()
        };
        let is_an_edge = |position: &usize| {
            (is_a_break(*position) && !is_inside_a_word(*position)) || self.has_taken(&(*position..position + 1))
        };
        let before_any_aside = |gap: Span| {
            let aside = sentence
                .keyword_spans(Keyword::Aside)
                .find(|word| gap.start < word.start && word.start < gap.end);
            gap.start..aside.map_or(gap.end, |word| word.start)
        };
        let ends: Vec<usize> = (0..end).filter(is_an_edge).chain([end]).collect();
        let starts = [0].into_iter().chain(ends.iter().map(|end| end + 1));
        let gaps = starts.zip(&ends).filter(|(start, end)| start < *end);
        let gaps = gaps.map(|(start, end)| self.trimmed(before_any_aside(self.trimmed(start..*end))));
        let filler = [
            Keyword::Filler,
            Keyword::Opening,
            Keyword::Article,
            Keyword::Deny,
            Keyword::What,
            Keyword::Particle,
        ];
        gaps.filter(|gap| !self.without(gap.clone(), &filler, &[]).is_empty())
            .collect()
    }

    /// The stretches of one clause each that it has not taken.
    pub(super) fn gaps(&self) -> Vec<Span> {
        self.gaps_between(|position| self.sentence().is_break(position))
    }

    /// The same for the words of a search, in which a space ends no clause.
    pub(super) fn gaps_with_spaces(&self) -> Vec<Span> {
        let sentence = self.sentence();
        self.gaps_between(|position| sentence.is_break(position) && sentence.folded[position] != ' ')
    }

    /// Its gaps, if there are `COUNT` of them.
    pub(super) fn only_gaps<const COUNT: usize>(&self) -> Option<[Span; COUNT]> {
        self.gaps().try_into().ok()
    }

    /// All that comes after `start`, as it was written but for a "to" before it and a courtesy after it.
    pub(super) fn rest_after(&self, start: usize) -> Option<Span> {
        let sentence = self.sentence();
        let to = sentence
            .keyword_from(&[Keyword::To], start)
            .filter(|_| !sentence.is_chinese);
        let rest = self.without(to.map_or(start, |to| to.end)..sentence.len(), &[], &[Keyword::Closing]);
        Some(sentence.unquoted(rest)).filter(|rest| !rest.is_empty())
    }

    /// Takes `span` as the free text `name`. A condition or a second request in it puts the command in doubt.
    pub(super) fn with_text(mut self, name: &str, span: Span) -> Self {
        let sentence = self.sentence();
        let is_inside = |word: Span| span.start <= word.start && word.end <= span.end;
        self.is_a_guess |= [Keyword::Then, Keyword::Second]
            .into_iter()
            .flat_map(|class| sentence.keyword_spans(class))
            .any(is_inside);
        let keys_before = self.keys.iter().filter(|(_, key)| key.end <= span.start).count();
        let touches_a_key = self.keys.iter().any(|(_, key)| follows_closely(sentence, key, &span));
        let before = sentence.tokens.iter().rfind(|token| token.span.end <= span.start);
        let before = before.map_or("", |token| token.masked());
        self.text_shape = Some(format!("{keys_before} {touches_a_key} {before}"));
        self.allows(&[Keyword::BeforeText, Keyword::BeforeKey, Keyword::AfterText])
            .with_words(name, span)
    }

    /// The command with each of `spans` in turn as the free text `name`.
    pub(super) fn with_each_text(self, name: &str, spans: Vec<Span>) -> impl Iterator<Item = Self> {
        let spans = spans.into_iter().take(MOST_TEXTS);
        spans.map(move |span| self.clone().with_text(name, span))
    }
}

/// `span` without the positions at its edges for which `is_a_gap` holds.
pub(super) fn without_gaps(span: Span, is_a_gap: impl Fn(&usize) -> bool) -> Span {
    let start = span.clone().find(|position| !is_a_gap(position)).unwrap_or(span.end);
    let last = (start..span.end).rfind(|position| !is_a_gap(position));
    start..last.map_or(start, |last| last + 1)
}
