//! Clock times and parts of the day, in either language.

use super::{chinese, english};
use crate::calendar::{HOUR, MINUTE};
use crate::cursor::{Cursor, One};
use crate::syntax::{Clock, Dial, Part};

/// Whether a clock time could be anything else.
#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    /// 三點, 3pm, 15:00.
    Firm,
    /// A bare number, which is an hour only in the right company.
    Bare,
}

pub fn part(c: Cursor<'_>) -> One<'_, Part> {
    c.remembered(|c| chinese::part(c).or_else(|| english::part(c)).into_iter().collect())
        .pop()
}

pub fn clock(c: Cursor<'_>) -> One<'_, (Clock, Certainty)> {
    c.remembered(|c| read_clock(c).into_iter().collect()).pop()
}

fn read_clock(c: Cursor<'_>) -> One<'_, (Clock, Certainty)> {
    // In Taiwan the half of the day is often written first: PM 3:00.
    if let Some((dial, rest)) = c.lookup(&[("am", Dial::Am), ("pm", Dial::Pm)]) {
        return digital(rest).map(|(clock, end)| ((Clock { dial, ..clock }, Certainty::Firm), end));
    }
    let firm = chinese::clock(c)
        .or_else(|| english::spoken_clock(c))
        .or_else(|| digital(c));
    let ((mut clock, mut certainty), mut end) = match firm {
        Some((clock, end)) => ((clock, Certainty::Firm), end),
        None => english::loose_clock(c)?,
    };
    if let Some(rest) = end.word("o'clock|oclock|o clock|o' clock|ish|-ish") {
        (certainty, end) = (Certainty::Firm, rest);
    }
    if let Some((dial, rest)) = english::meridiem(end) {
        (clock.dial, certainty, end) = (dial, Certainty::Firm, rest);
    }
    if let Some((offset, rest)) = named_offset(end).filter(|_| certainty == Certainty::Firm) {
        (clock.offset, end) = (Some(offset), rest);
    }
    Some(((clock, certainty), end))
}

/// 9:30 and 09:30:15, with the fraction and offset that ISO 8601 allows.
fn digital(c: Cursor<'_>) -> One<'_, Clock> {
    let iso = c.previous() == Some('t') && c.at_digit();
    let (hour, rest) = c.digits()?;
    let (mut clock, mut end) = match (hour.len, iso) {
        (6, true) => (
            Clock {
                second: hour.value % 100,
                ..Clock::new(hour.value / 10_000, hour.value / 100 % 100, Dial::Unsaid)
            },
            rest,
        ),
        (..=2, _) => rest
            .word(":")?
            .digits_of(2)
            .map(|(minute, end)| (Clock::new(hour.value, minute, Dial::Unsaid), end))?,
        _ => return None,
    };
    let seconds = end.symbol(":").and_then(|rest| rest.digits_of(2));
    if let Some((second, rest)) = seconds {
        clock.second = second;
        end = rest
            .symbol(".")
            .filter(|c| c.at_digit())
            .and_then(Cursor::digits)
            .map_or(rest, |(_, end)| end);
    }
    // Elsewhere a hyphen after a time starts a range.
    let signs = if iso || seconds.is_some() { "+|-" } else { "+" };
    let zulu = || end.word("z").map(|end| (0, end));
    if let Some((offset, rest)) = signed_offset(end, signs)
        .filter(|_| !end.sees("-") || end.symbol("-").is_some())
        .or_else(zulu)
    {
        (clock.offset, end) = (Some(offset), after_zone_name(rest));
    }
    if iso || clock.offset.is_some() || (hour.len == 2 && hour.value < 10) {
        clock.dial = Dial::TwentyFour;
    }
    Some((
        clock,
        chinese::minute_suffix(end)
            .or_else(|| chinese::sharp(end))
            .unwrap_or(end),
    ))
}

/// UTC, GMT+8.
fn named_offset(c: Cursor<'_>) -> One<'_, i32> {
    let rest = c.word("utc|gmt")?;
    signed_offset(rest, "+|-").or(Some((0, rest)))
}

fn signed_offset<'a>(c: Cursor<'a>, signs: &str) -> One<'a, i32> {
    let (digits, rest) = c.word(signs)?.digits()?;
    let ((hours, minutes), end) = match (digits.len, rest.symbol(":")) {
        (4, _) => ((digits.value / 100, digits.value % 100), rest),
        (..=2, Some(rest)) => rest.digits_of(2).map(|(minutes, end)| ((digits.value, minutes), end))?,
        (..=2, None) => ((digits.value, 0), rest),
        _ => return None,
    };
    let sign = if c.sees("-") { -1 } else { 1 };
    (hours <= 14 && minutes < 60 && end.symbol(":").is_none())
        .then_some((sign * (hours * HOUR + minutes * MINUTE), end))
}

/// Passes over `[Asia/Taipei]`: the offset before it has already fixed the instant.
fn after_zone_name(c: Cursor<'_>) -> Cursor<'_> {
    let Some(mut rest) = c.symbol("[") else { return c };
    while rest
        .peek()
        .is_some_and(|c| c.is_ascii_alphanumeric() || "/_+-".contains(c))
    {
        rest = rest.advance();
    }
    rest.symbol("]").unwrap_or(c)
}
