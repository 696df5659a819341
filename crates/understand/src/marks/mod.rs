//! A [`Sentence`] with its marks: cue words, times and clause breaks. Positions count characters.

mod cues;
mod false_cues;
mod keywords;
mod lexicon;
mod places;
mod shorthand;
mod stores;
mod summary;
mod times;
mod zones;

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use guanjia_when::text::{fold_char, is_han};

pub(crate) use cues::{Cue, is_common};
pub(crate) use keywords::{Keyword, Strength};
pub(crate) use places::PlaceMark;
pub(crate) use times::{Role, TimeMark};
pub(crate) use zones::ZoneMark;

pub(crate) type Span = Range<usize>;

/// The cues that ask for a change to what is stored.
pub(crate) const CHANGING: [Cue; 3] = [Cue::Cancel, Cue::Move, Cue::Done];

pub(crate) fn overlaps(a: &Span, b: &Span) -> bool {
    a.start < b.end && b.start < a.end
}

/// A Chinese character, a word in Latin letters, a number or a sign.
pub(crate) struct Token {
    pub(crate) span: Span,
    /// Its folded text. Every number is `0`.
    pub(crate) text: String,
}

pub(crate) struct Sentence {
    pub(crate) original: Vec<char>,
    pub(crate) folded: Vec<char>,
    pub(crate) tokens: Vec<Token>,
    /// By start, the longer first. They can overlap.
    cues: Vec<(Cue, Span)>,
    /// In order. They do not overlap.
    pub(crate) times: Vec<TimeMark>,
    /// Few sentences need these, so they are found on first use.
    places: OnceCell<Vec<PlaceMark>>,
    /// Only a whole message can be a command, so these are found on first use too.
    keywords: OnceCell<Vec<(Keyword, Span)>>,
    /// What stands between quotation marks. It is only text: it holds no cue, time or clause break.
    quotes: Vec<Span>,
    /// The "1." and "2." of a numbered list.
    numbering: Vec<Span>,
    /// The spaces that end an English clause though there is no comma: those before "because", or "so remind me".
    unwritten_breaks: Vec<usize>,
    pub(crate) is_chinese: bool,
    /// The words that say that something is not to be changed, such as "don't cancel". They are no cues of change.
    pub(crate) denied: Vec<Span>,
}

const QUOTATION_MARKS: [(char, char); 5] = [('「', '」'), ('『', '』'), ('《', '》'), ('“', '”'), ('"', '"')];

fn quotes_in(text: &[char]) -> Vec<Span> {
    let mut quotes = Vec::new();
    let mut position = 0;
    while let Some(first) = text.get(position) {
        position += 1;
        let closing = QUOTATION_MARKS.iter().find(|(opening, _)| opening == first);
        if let Some(length) = closing.and_then(|(_, closing)| text[position..].iter().position(|c| c == closing)) {
            quotes.push(position..position + length);
            position += length + 1;
        }
    }
    quotes
}

fn numbering_in(folded: &[char]) -> Vec<Span> {
    let mut labels: Vec<Span> = Vec::new();
    for (start, window) in folded.windows(3).enumerate() {
        let is_next = ["123456789", "一二三四五六七八九"]
            .iter()
            .any(|digits| digits.chars().nth(labels.len()) == Some(window[0]));
        let follows_a_word =
            start > 0 && folded[start - 1].is_alphanumeric() && (folded[start - 1].is_ascii() || !window[0].is_ascii());
        if is_next && !follows_a_word && ".)、".contains(window[1]) && !window[2].is_ascii_digit() {
            labels.push(start..start + 2);
        }
    }
    if labels.len() > 1 { labels } else { Vec::new() }
}

pub(crate) fn tokens_of(folded: &[char]) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = folded.get(start) {
        let length_while = |goes_on: fn(&char) -> bool| folded[start..].iter().take_while(|c| goes_on(c)).count();
        let length = match first {
            '0'..='9' => length_while(char::is_ascii_digit),
            c if c.is_alphabetic() && !is_han(*c) => length_while(|c| c.is_alphabetic() && !is_han(*c)),
            _ => 1,
        };
        let span = start..start + length;
        if !first.is_whitespace() {
            let text = folded[span.clone()].iter().collect();
            tokens.push(Token { span, text });
        }
        start += length;
    }
    tokens
}

impl Sentence {
    pub(crate) fn mark(text: &str) -> Self {
        let original: Vec<char> = text.chars().collect();
        let mut folded: Vec<char> = original.iter().map(|c| fold_char(*c)).collect();
        folded
            .split_mut(|c| !c.is_ascii_alphabetic())
            .for_each(cues::mend_a_swap);
        let mut sentence = Self {
            tokens: tokens_of(&folded),
            cues: cues::find(&folded),
            times: Vec::new(),
            places: OnceCell::new(),
            keywords: OnceCell::new(),
            quotes: quotes_in(&original),
            numbering: numbering_in(&folded),
            unwritten_breaks: Vec::new(),
            denied: Vec::new(),
            is_chinese: folded.iter().any(|c| is_han(*c)),
            original,
            folded,
        };
        sentence
            .cues
            .retain(|(_, span)| !sentence.quotes.iter().any(|quote| overlaps(quote, span)));
        // A 把 that opens the sentence takes an object, and is not the start of 把手.
        sentence
            .cues
            .retain(|(cue, span)| *cue != Cue::Keep || span.start > 0 || sentence.folded[0] != '把');
        // 提前一天 is a length, and not 前一天.
        sentence
            .cues
            .retain(|(cue, span)| *cue != Cue::DayBefore || span.start == 0 || sentence.folded[span.start - 1] != '提');
        // The "up" of "heads up" and "wake up" moves nothing earlier.
        let requests = sentence.spans_of(&[Cue::Remind, Cue::Wake]);
        sentence
            .cues
            .retain(|(cue, span)| *cue != Cue::Earlier || !requests.iter().any(|words| overlaps(words, span)));
        sentence.times = times::find(&sentence);
        // A cue word that is only part of a time, as 晚 is of 晚上, is no cue.
        let cores: Vec<Span> = sentence.times.iter().map(|time| time.core.clone()).collect();
        let is_inside = |span: &Span| {
            cores
                .iter()
                .any(|core| core.start <= span.start && span.end <= core.end && core != span)
        };
        let belongs = |cue: Cue| {
            use Cue::{Ahead, Clock, DayBefore, Once, SameDay, SameTime};
            matches!(cue, Ahead | Once | DayBefore | SameDay | SameTime | Clock)
        };
        sentence.cues.retain(|(cue, span)| belongs(*cue) || !is_inside(span));
        // The "next" of "what do I have next Monday" is the time's.
        sentence
            .cues
            .retain(|(cue, span)| *cue != Cue::NextUp || !cores.iter().any(|core| overlaps(core, span)));
        let denied = sentence.denied_changes();
        sentence
            .cues
            .retain(|(cue, span)| !CHANGING.contains(cue) || !denied.iter().any(|words| overlaps(words, span)));
        sentence.denied = denied;
        let capitals = sentence.capitals();
        sentence.cues.retain(|(cue, span)| {
            ![Cue::Lead, Cue::Tail, Cue::Common, Cue::Pointer].contains(cue) || !capitals.contains(span)
        });
        let possessives = sentence.possessives();
        sentence
            .cues
            .retain(|(cue, span)| *cue != Cue::Done || !possessives.contains(span));
        if !sentence.is_chinese {
            let in_a_title = [
                sentence.cues_in_a_title(),
                sentence.notes_in_a_title(),
                sentence.first_names(),
            ]
            .concat();
            sentence.cues.retain(|(_, span)| !in_a_title.contains(span));
            sentence.unwritten_breaks = sentence.find_unwritten_breaks();
        }
        let stores = sentence.stores_with_their_leads();
        if !stores.is_empty() {
            sentence.cues.extend(stores);
            sentence
                .cues
                .sort_by_key(|(cue, span)| (span.start, Reverse(span.end), *cue));
        }
        sentence
    }

    /// The sentence marked again, with a sign that means nothing in place of each character of `spans`.
    pub(crate) fn without<'a>(&self, spans: impl Iterator<Item = &'a Span>) -> Self {
        let mut characters = self.original.clone();
        spans.for_each(|span| characters[span.clone()].fill('§'));
        Self::mark(&characters.into_iter().collect::<String>())
    }

    fn find_unwritten_breaks(&self) -> Vec<usize> {
        let mut starts: Vec<usize> = self.spans(Cue::Reason).iter().map(|word| word.start).collect();
        for so in self.tokens.iter().filter(|token| token.text == "so") {
            let mut requests = [Cue::Remind, Cue::Wake, Cue::Alarm, Cue::Add, Cue::Cancel].into_iter();
            if requests.any(|cue| self.cue_from(cue, so.span.end, self.len()).is_some()) {
                starts.push(so.span.start);
            }
        }
        starts.into_iter().filter_map(|start| start.checked_sub(1)).collect()
    }

    pub(crate) fn is_quoted(&self, position: usize) -> bool {
        self.quotes.iter().any(|quote| quote.contains(&position))
    }

    /// `span` without its quotation marks, if it is one quotation.
    pub(crate) fn unquoted(&self, span: Span) -> Span {
        let whole = self
            .quotes
            .iter()
            .find(|quote| (quote.start - 1..quote.end + 1) == span);
        whole
            .filter(|_| self.original[span.start] != '《')
            .cloned()
            .unwrap_or(span)
    }

    pub(crate) fn len(&self) -> usize {
        self.original.len()
    }

    /// The words of `span` as they were written.
    pub(crate) fn text(&self, span: &Span) -> String {
        self.original[span.clone()].iter().collect()
    }

    pub(crate) fn folded_text(&self, span: &Span) -> String {
        self.folded[span.clone()].iter().collect()
    }

    pub(crate) fn has(&self, cue: Cue) -> bool {
        self.cues.iter().any(|(own, _)| *own == cue)
    }

    pub(crate) fn has_any(&self, cues: &[Cue]) -> bool {
        self.cues.iter().any(|(own, _)| cues.contains(own))
    }

    /// Whether one of `words`, which are folded, is a token of it.
    pub(crate) fn has_word(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| words.contains(&token.text.as_str()))
    }

    /// Where `word`, which is folded, first starts a token.
    pub(crate) fn find_word(&self, word: &str) -> Option<Span> {
        let word: Vec<char> = word.chars().collect();
        let mut starts = self.tokens.iter().map(|token| token.span.start);
        let start = starts.find(|start| self.folded[*start..].starts_with(&word))?;
        Some(start..start + word.len())
    }

    /// The words of the class `cue`, in order, without any that lie inside another of them.
    pub(crate) fn spans(&self, cue: Cue) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for (_, span) in self.cues.iter().filter(|(own, _)| *own == cue) {
            if spans.last().is_none_or(|last| span.end > last.end) {
                spans.push(span.clone());
            }
        }
        spans
    }

    pub(crate) fn spans_of(&self, cues: &[Cue]) -> Vec<Span> {
        cues.iter().flat_map(|cue| self.spans(*cue)).collect()
    }

    /// The classes of the cue words that lie in `span`.
    pub(crate) fn cues_in(&self, span: &Span) -> impl Iterator<Item = Cue> {
        let within = self
            .cues
            .iter()
            .filter(move |(_, own)| span.start <= own.start && own.end <= span.end);
        within.map(|(cue, _)| *cue)
    }

    /// The classes of the cue words that overlap `span`.
    pub(crate) fn cues_at(&self, span: &Span) -> impl Iterator<Item = Cue> {
        let touching = self.cues.iter().filter(move |(_, own)| overlaps(own, span));
        touching.map(|(cue, _)| *cue)
    }

    /// Where the longest word of the class `cue` ends that starts at `start`, or after a space there, and ends by `limit`.
    pub(crate) fn cue_from(&self, cue: Cue, start: usize, limit: usize) -> Option<usize> {
        let start = start + usize::from(self.folded.get(start) == Some(&' '));
        let fitting = self
            .cues
            .iter()
            .filter(|(own, span)| *own == cue && span.start == start && span.end <= limit);
        fitting.map(|(_, span)| span.end).max()
    }

    /// Where the longest word of the class `cue` starts that ends at `end`, or before a space there, and starts by `limit`.
    pub(crate) fn cue_up_to(&self, cue: Cue, end: usize, limit: usize) -> Option<usize> {
        let end = end - usize::from(end > 0 && self.folded[end - 1] == ' ');
        let fitting = self
            .cues
            .iter()
            .filter(|(own, span)| *own == cue && span.end == end && span.start >= limit);
        fitting.map(|(_, span)| span.start).min()
    }

    /// Whether the character at `position` ends a clause. In Chinese a space does, unless it is beside a Latin word.
    pub(crate) fn is_break(&self, position: usize) -> bool {
        let before = position.checked_sub(1).map(|position| self.folded[position]);
        let after = self.folded.get(position + 1).copied();
        let is_latin = |c: Option<char>| c.is_some_and(|c| c.is_ascii_graphic());
        let is_digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
        match self.folded[position] {
            _ if self.is_quoted(position) => false,
            _ if self.numbering.iter().any(|span| span.contains(&position)) => true,
            '(' | ')' => self.is_an_aside_in_brackets(position),
            ' ' if self.unwritten_breaks.contains(&position) => true,
            ' ' if self.is_a_last_figure(position + 1) => false,
            ' ' => {
                let is_letter = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphabetic());
                self.is_chinese && !(is_letter(before) || is_letter(after) || is_latin(before) && is_latin(after))
            }
            ',' | ':' => !(is_digit(before) && is_digit(after)) && after != Some('/'),
            '.' => after.is_none_or(|c| !c.is_ascii_alphanumeric()) && !self.ends_an_abbreviation(position),
            '-' | '–' | '/' => before == Some(' ') && after == Some(' '),
            '。' | ';' | '!' | '?' | '\n' | '…' | '—' | '~' => true,
            c => c > '\u{2600}' && !c.is_alphanumeric() && !"、「」『』【】《》".contains(c),
        }
    }

    /// Whether the bracket at `position` is around a remark, rather than around part of a name such as "standup (Zoom)".
    fn is_an_aside_in_brackets(&self, position: usize) -> bool {
        let Some(start) = self.folded[..=position].iter().rposition(|c| *c == '(') else {
            return false;
        };
        let inside = &self.folded[start..];
        let length = inside.iter().position(|c| *c == ')');
        length.is_none_or(|length| inside[..length].iter().filter(|c| **c == ' ').count() > 1)
    }

    /// Whether the sentence ends with a figure that starts at `start`, as 繳房租 15000 does.
    fn is_a_last_figure(&self, start: usize) -> bool {
        let rest = &self.folded[start..];
        rest.first().is_some_and(char::is_ascii_digit)
            && rest.iter().all(|c| c.is_ascii_digit() || ",元块".contains(*c))
    }

    fn ends_an_abbreviation(&self, position: usize) -> bool {
        let word = self.tokens.iter().find(|token| token.span.end == position);
        // Dictation writes "p. m." with a space.
        let around = self.folded_text(&(position.saturating_sub(4)..(position + 4).min(self.len())));
        ["a. m.", "p. m."].iter().any(|half| around.contains(half))
            || word
                .is_some_and(|word| ["dr", "mr", "mrs", "ms", "st", "sto", "mt", "prof"].contains(&word.text.as_str()))
    }

    /// Whether it may be a question: it has a word that asks, or starts a clause as an English question does.
    pub(crate) fn may_ask(&self) -> bool {
        let inverts = |clause: &Span| {
            let first = self.tokens.iter().find(|token| token.span.start >= clause.start);
            first.is_some_and(|token| ["is", "are", "will", "was", "do", "shall"].contains(&token.text.as_str()))
        };
        self.has_any(&[Cue::Question, Cue::Check]) || self.clauses().iter().any(inverts)
    }

    /// Whether it counts back from something else: 前一天, 提前半小時, "an hour before".
    pub(crate) fn counts_back(&self) -> bool {
        let is_ahead = |time: &TimeMark| {
            let is_beside =
                self.cue_up_to(Cue::Ahead, time.span.start, 0)
                    .or(self.cue_from(Cue::Ahead, time.span.end, self.len()));
            time.class() == "<length>" && is_beside.is_some()
        };
        self.has(Cue::DayBefore) || self.times.iter().any(is_ahead)
    }

    /// The stretches between clause breaks.
    pub(crate) fn clauses(&self) -> Vec<Span> {
        let ends: Vec<usize> = (0..self.len())
            .filter(|position| self.is_break(*position))
            .chain([self.len()])
            .collect();
        let starts = [0].into_iter().chain(ends.iter().map(|end| end + 1));
        starts
            .zip(&ends)
            .map(|(start, end)| start..*end)
            .filter(|clause| !clause.is_empty())
            .collect()
    }

    /// Whether no clause break lies between `one` and `other`. With no `other`, that holds.
    pub(crate) fn share_a_clause(&self, one: &Span, other: Option<&Span>) -> bool {
        other.is_none_or(|other| {
            let mut between = one.end.min(other.end)..one.start.max(other.start);
            !between.any(|position| self.is_break(position))
        })
    }

    /// The stretches between clause breaks and words such as 然後, each of which could be a request of its own.
    pub(crate) fn parts(&self) -> Vec<Span> {
        let joiners = self.spans(Cue::Joiner);
        let mut parts = Vec::new();
        for clause in self.clauses() {
            let mut start = clause.start;
            for joiner in joiners.iter().filter(|joiner| clause.contains(&joiner.start)) {
                parts.push(start..joiner.start);
                start = joiner.end;
            }
            parts.push(start..clause.end);
        }
        parts.retain(|part| !part.is_empty());
        parts
    }

    /// The words that are part of no time, no cue word and none of `used`.
    pub(crate) fn unexplained(&self, used: &[Span]) -> Vec<&Token> {
        let telling = self.cues.iter().filter(|(cue, _)| {
            !matches!(
                cue,
                Cue::Foreign | Cue::Task | Cue::Keep | Cue::AboutWeather | Cue::AboutTime | Cue::Here
            )
        });
        let known = telling
            .map(|(_, span)| span)
            .chain(self.times.iter().map(|time| &time.span))
            .chain(used);
        let is_unexplained = |token: &&Token| {
            token.text.starts_with(char::is_alphanumeric) && !known.clone().any(|span| overlaps(span, &token.span))
        };
        self.tokens.iter().filter(is_unexplained).collect()
    }

    /// How many words are [unexplained](Self::unexplained). Two Chinese characters make a word.
    pub(crate) fn unexplained_words(&self, used: &[Span]) -> usize {
        self.unexplained(used).len().div_ceil(1 + usize::from(self.is_chinese))
    }
}

impl Token {
    pub(crate) fn masked(&self) -> &str {
        if self.text.starts_with(|c: char| c.is_ascii_digit()) {
            "0"
        } else {
            &self.text
        }
    }
}
