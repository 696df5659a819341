//! A position in folded text, and the few steps that every rule is built from.
//!
//! A cursor is `Copy`, so a rule backtracks by keeping the old one. Word lists are written folded (lower case,
//! Simplified) with `|` between the words. A space in a word stands for any spaces or hyphens, or none.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use crate::text::{fold_char, is_han};

/// How many words one text may try. Real expressions need a small share; this bounds the rest.
const EFFORT: u32 = 400_000;

/// A rule's one reading, with the position after it.
pub type One<'a, T> = Option<(T, Cursor<'a>)>;
/// All of a rule's readings, the preferred one first.
pub type Many<'a, T> = Vec<(T, Cursor<'a>)>;

/// Folded text to be read.
pub struct Source {
    chars: Vec<char>,
    whole: bool,
    effort: Cell<u32>,
    /// What each rule found at each position.
    memory: RefCell<BTreeMap<Attempt, Box<dyn Any>>>,
}

/// A position and a rule, known by its closure's type.
type Attempt = (usize, TypeId);

impl Source {
    /// Text that is meant as a time and nothing else.
    pub fn whole(text: &str) -> Self {
        Self {
            whole: true,
            ..Self::sentence(text, usize::MAX)
        }
    }

    /// Up to `limit` characters of a sentence, in which ordinary words may follow the time.
    pub fn sentence(text: &str, limit: usize) -> Self {
        let chars = text.chars().take(limit).map(fold_char).collect();
        Self {
            chars,
            whole: false,
            effort: Cell::new(EFFORT),
            memory: RefCell::default(),
        }
    }

    pub fn start(&self) -> Cursor<'_> {
        Cursor { source: self, at: 0 }
    }

    /// Whether reading gave up, in which case the readings found are incomplete.
    pub fn exhausted(&self) -> bool {
        self.effort.get() == 0
    }
}

/// A run of Arabic digits.
#[derive(Clone, Copy)]
pub struct Digits {
    pub value: i32,
    pub len: usize,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    source: &'a Source,
    at: usize,
}

impl<'a> Cursor<'a> {
    /// How many characters lie behind.
    pub fn position(self) -> usize {
        self.at
    }

    /// How many bytes of `text`, from which the source was made, lie behind.
    pub fn bytes_in(self, text: &str) -> usize {
        text.chars().take(self.at).map(char::len_utf8).sum()
    }

    pub fn peek(self) -> Option<char> {
        self.source.chars.get(self.at).copied()
    }

    pub fn previous(self) -> Option<char> {
        self.source.chars.get(self.at.checked_sub(1)?).copied()
    }

    pub fn advance(self) -> Self {
        Self {
            at: (self.at + 1).min(self.source.chars.len()),
            ..self
        }
    }

    fn skip_while(mut self, wanted: impl Fn(char) -> bool) -> Self {
        while self.peek().is_some_and(&wanted) {
            self.at += 1;
        }
        self
    }

    pub fn trim(self) -> Self {
        self.skip_while(char::is_whitespace)
    }

    pub fn at_end(self) -> bool {
        self.trim().peek().is_none()
    }

    /// Whether the text is known to be a time, so that "sat" or "may" cannot be an ordinary word.
    pub fn is_whole(self) -> bool {
        self.source.whole
    }

    pub fn at_digit(self) -> bool {
        self.peek().is_some_and(|c| c.is_ascii_digit())
    }

    /// Whether the next word is Chinese.
    pub fn at_han(self) -> bool {
        self.trim().peek().is_some_and(is_han)
    }

    /// Whether the next word is in Latin letters.
    pub fn at_latin(self) -> bool {
        self.trim().peek().is_some_and(|c| c.is_ascii_alphabetic())
    }

    /// Runs a rule here, unless it has already run here. Many larger rules start with the same few smaller ones.
    pub fn remembered<T: Clone + 'static, Rule: Fn(Cursor<'_>) -> Many<'_, T> + 'static>(
        self,
        rule: Rule,
    ) -> Many<'a, T> {
        let attempt = (self.at, TypeId::of::<Rule>());
        if let Some(known) = self
            .source
            .memory
            .borrow()
            .get(&attempt)
            .and_then(|known| known.downcast_ref::<Vec<(T, usize)>>())
        {
            return known
                .iter()
                .map(|(value, at)| (value.clone(), Self { at: *at, ..self }))
                .collect();
        }
        let found = rule(self);
        let known: Vec<_> = found.iter().map(|(value, end)| (value.clone(), end.at)).collect();
        self.source.memory.borrow_mut().insert(attempt, Box::new(known));
        found
    }

    /// Takes the very next character if it is one of `set`.
    pub fn symbol(self, set: &str) -> Option<Self> {
        set.contains(self.peek()?).then(|| self.advance())
    }

    /// Takes the longest of the words, after any spaces.
    pub fn word(self, words: &str) -> Option<Self> {
        self.source.effort.set(self.source.effort.get().checked_sub(1)?);
        let start = self.trim();
        let first = start.peek()?;
        // Nearly every list lacks the character. Its last byte shows that fastest, as Chinese characters share the others.
        let last_byte = first.encode_utf8(&mut [0; 4]).bytes().last()?;
        if !words.as_bytes().contains(&last_byte) {
            return None;
        }
        words
            .match_indices(first)
            .filter(|&(index, _)| index == 0 || words.as_bytes()[index - 1] == b'|')
            .filter_map(|(index, _)| start.spell(words.get(index..)?))
            .max_by_key(|end| end.at)
    }

    /// Takes the first word of `words`.
    fn spell(mut self, words: &str) -> Option<Self> {
        for wanted in words.chars().take_while(|&c| c != '|') {
            if wanted == ' ' {
                self = self.skip_while(|c| c.is_whitespace() || c == '-');
                continue;
            }
            if !wanted.is_ascii() {
                self = self.trim();
            }
            self = (self.peek()? == wanted).then(|| self.advance())?;
        }
        let is_latin = |c: Option<char>| c.is_some_and(|c| c.is_alphabetic() && !is_han(c));
        (!(is_latin(self.previous()) && is_latin(self.peek()))).then_some(self)
    }

    /// Takes one of the words if it is there.
    pub fn skip(self, words: &str) -> Self {
        self.word(words).unwrap_or(self)
    }

    pub fn sees(self, words: &str) -> bool {
        self.word(words).is_some()
    }

    /// Fails if one of the words comes next. A space before Chinese is a deliberate break, and passes.
    pub fn unless(self, words: &str) -> Option<Self> {
        let broken = self.peek().is_some_and(char::is_whitespace) && self.at_han();
        (broken || !self.sees(words)).then_some(self)
    }

    /// Whether one of the words was the last thing taken.
    pub fn follows(self, words: &str) -> bool {
        let behind = self.source.chars.get(..self.at).unwrap_or_default();
        words.split('|').any(|word| {
            let mut back = behind.iter().rev().skip_while(|c| c.is_whitespace());
            word.chars().rev().all(|c| back.next() == Some(&c))
                && !(word.starts_with(|c: char| c.is_ascii_alphabetic())
                    && back.next().is_some_and(char::is_ascii_alphabetic))
        })
    }

    /// Takes the longest word of any row, and gives that row's value.
    pub fn lookup<T: Copy>(self, rows: &[(&str, T)]) -> One<'a, T> {
        rows.iter()
            .filter_map(|&(words, value)| Some((value, self.word(words)?)))
            .max_by_key(|(_, end)| end.at)
    }

    /// Like [`lookup`](Self::lookup), where a row's value is its place in the list, counted from one.
    pub fn rank(self, rows: &[&str]) -> One<'a, i32> {
        (1..)
            .zip(rows)
            .filter_map(|(rank, words)| Some((rank, self.word(words)?)))
            .max_by_key(|(_, end)| end.at)
    }

    /// Takes a whole run of at most nine digits, after any spaces.
    pub fn digits(self) -> One<'a, Digits> {
        let start = self.trim();
        let end = start.skip_while(|c| c.is_ascii_digit());
        let run = self
            .source
            .chars
            .get(start.at..end.at)
            .filter(|run| (1..=9).contains(&run.len()))?;
        let value = run
            .iter()
            .fold(0, |value, &digit| value * 10 + (digit as i32 - '0' as i32));
        Some((Digits { value, len: run.len() }, end))
    }

    /// Takes a run of exactly `len` digits.
    pub fn digits_of(self, len: usize) -> One<'a, i32> {
        self.digits()
            .filter(|(digits, _)| digits.len == len)
            .map(|(digits, end)| (digits.value, end))
    }
}
