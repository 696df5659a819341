//! Numbers in English words.

use super::Decimal;
use crate::cursor::{Cursor, One};

#[rustfmt::skip]
const ONES: [&str; 19] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] = [
    "twenty",
    "thirty",
    "forty|fourty",
    "fifty",
    "sixty",
    "seventy",
    "eighty",
    "ninety",
];
#[rustfmt::skip]
const ORDINALS: [&str; 20] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth|twelveth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth",
    "eighteenth", "nineteenth", "twentieth",
];
const SCALES: [(&str, u128); 5] = [
    ("hundred", 100),
    ("thousand", 1_000),
    ("million", 1_000_000),
    ("billion", 1_000_000_000),
    ("trillion", 1_000_000_000_000),
];

fn at_letter(c: Cursor<'_>) -> Option<Cursor<'_>> {
    c.at_latin().then_some(c)
}

fn tens(c: Cursor<'_>) -> One<'_, i32> {
    c.rank(&TENS).map(|(rank, end)| (rank * 10 + 10, end))
}

/// One to ninety-nine.
pub fn small(c: Cursor<'_>) -> One<'_, i32> {
    let Some((tens, end)) = tens(at_letter(c)?) else {
        return c.rank(&ONES);
    };
    Some(
        end.skip("-")
            .rank(&ONES[..9])
            .map_or((tens, end), |(ones, end)| (tens + ones, end)),
    )
}

/// 21st or twenty-first.
pub fn ordinal(c: Cursor<'_>) -> One<'_, i32> {
    if let Some((digits, end)) = c.digits() {
        return Some((digits.value, end.word("st|nd|rd|th").filter(|_| digits.len <= 2)?));
    }
    match tens(at_letter(c)?) {
        Some((tens, end)) => end.skip("-").rank(&ORDINALS[..9]).map(|(ones, end)| (tens + ones, end)),
        None => c.rank(&ORDINALS).or_else(|| Some((30, c.word("thirtieth")?))),
    }
}

/// "two hundred and five", "three point five".
pub fn number(c: Cursor<'_>) -> One<'_, Decimal> {
    let (whole, mut end) = below(at_letter(c)?, u128::MAX).or_else(|| Some((0, c.word("zero")?)))?;
    let mut value = Decimal::whole(whole);
    if let Some(mut rest) = end.word("point") {
        while let Some((digit, after)) = rest.rank(&ONES[..9]).or_else(|| Some((0, rest.word("zero|oh")?))) {
            (value, rest, end) = (value.append_decimal(digit as u32)?, after, after);
        }
        if let Some((size, after)) = end.lookup(&SCALES).filter(|_| value.scale > 0) {
            (value, end) = (value.times(size)?, after);
        }
    }
    Some((value, end))
}

/// A number whose scale words are all smaller than `limit`.
fn below(c: Cursor<'_>, limit: u128) -> One<'_, u128> {
    let article = || {
        Some((
            1,
            c.word("a")
                .filter(|rest| limit == u128::MAX && rest.lookup(&SCALES).is_some())?,
        ))
    };
    let (value, mut end) = small(c).or_else(article)?;
    let mut value = value as u128;
    let mut largest = 1;
    while let Some((size, rest)) = end.lookup(&SCALES).filter(|&(size, _)| largest < size && size < limit) {
        (value, end, largest) = (value.checked_mul(size)?, rest, size);
        // In "one hundred and two hundred" the second number stands alone.
        let stands_alone = |after: Cursor<'_>| after.lookup(&SCALES).is_some_and(|(next, _)| next == size);
        if let Some((tail, rest)) = below(rest.skip("and"), size).filter(|&(_, after)| !stands_alone(after)) {
            (value, end) = (value.checked_add(tail)?, rest);
        }
    }
    Some((value, end))
}
