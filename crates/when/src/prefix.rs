//! Finding where a time ends inside a sentence.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;

use crate::cursor::{Cursor, Source};
use crate::syntax::Expr;
use crate::text::is_han;
use crate::{MAX_CHARS, grammar};

/// The extra characters let the longest expression see what follows it.
const LOOKED_AT: usize = MAX_CHARS + 16;

/// A time expression at the start of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prefix {
    /// Its length in bytes.
    pub len: usize,
    /// What kind of time it is.
    pub shape: Shape,
}

/// What kind of time an expression is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A day with no time of day: 明天, 週五前, 三天後.
    Day,
    /// A time of day with no hour said: 明天晚上, 下午, 等一下.
    DayPart,
    /// A clock time, with or without a day.
    Hour,
    /// A time counted from now on the clock: 十分鐘後, in 2 hours, 現在.
    Offset,
    /// A stretch of time: 下週, 三點到五點, 三天內.
    Span,
    /// An amount of time: 十分鐘.
    Duration,
    /// 每天八點.
    Repeat,
    /// It looks like a time, but there is none such: 2月30日.
    Impossible,
}

/// Every length at which a time expression that starts at the very start of `text` can end, longest first.
///
/// A reading that would take the start of an ordinary word is left out: 九點半價 gives only 九點.
pub fn prefixes(text: &str) -> Vec<Prefix> {
    // The templates and the ranking each look for times at every place in the same sentence.
    const MOST_REMEMBERED: usize = 256;
    thread_local! {
        static FOUND: RefCell<HashMap<String, Vec<Prefix>>> = RefCell::default();
    }
    let start: String = text.chars().take(LOOKED_AT).collect();
    FOUND.with_borrow_mut(|found| {
        if found.len() >= MOST_REMEMBERED {
            found.clear();
        }
        found
            .entry(start)
            .or_insert_with_key(|start| find_prefixes(start))
            .clone()
    })
}

fn find_prefixes(text: &str) -> Vec<Prefix> {
    if text.starts_with(char::is_whitespace) {
        return Vec::new();
    }
    let source = Source::sentence(text, LOOKED_AT);
    let mut found: Vec<Prefix> = grammar::expressions(source.start())
        .iter()
        .filter(|(_, end)| end.position() <= MAX_CHARS && !splits_a_word(*end))
        .map(|(expr, end)| Prefix {
            len: end.bytes_in(text),
            shape: shape(expr),
        })
        .collect();
    if source.exhausted() {
        return Vec::new();
    }
    // The sort is stable, so of the readings of one length the grammar's preferred one stays.
    found.sort_by_key(|prefix| Reverse(prefix.len));
    found.dedup_by_key(|prefix| prefix.len);
    found
}

fn splits_a_word(end: Cursor<'_>) -> bool {
    let is_latin = |c: char| c.is_alphanumeric() && !is_han(c);
    let Some(last) = end.previous().filter(|&c| is_latin(c)) else {
        return false;
    };
    end.peek().is_some_and(is_latin) || (last.is_ascii_digit() && end.symbol(".:/").is_some_and(Cursor::at_digit))
}

fn shape(expr: &Expr) -> Shape {
    match expr {
        _ if !expr.exists() => Shape::Impossible,
        Expr::Moment(moment) if moment.time.clock.is_some() => Shape::Hour,
        Expr::Moment(moment) if moment.time.part.is_none() => Shape::Day,
        Expr::Moment(_) | Expr::Soon => Shape::DayPart,
        Expr::Offset(_) => Shape::Offset,
        Expr::Within(_) | Expr::Hours(_) | Expr::Period(_) | Expr::Before(_) | Expr::Range(..) => Shape::Span,
        Expr::Duration(_) => Shape::Duration,
        Expr::Repeat(_) => Shape::Repeat,
    }
}
