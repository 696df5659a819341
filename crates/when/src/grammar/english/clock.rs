//! "tonight", "half past seven", "six thirty a. m."

use crate::cursor::{Cursor, One};
use crate::grammar::clock::Certainty;
use crate::numerals::english::small;
use crate::syntax::{Clock, Day, Dial, Part};

const PARTS: [(&str, Part); 9] = [
    ("dawn|daybreak", Part::Dawn),
    ("morning|first thing|first thing in the morning", Part::Morning),
    ("lunch time|noon time", Part::Noon),
    ("afternoon|arvo", Part::Afternoon),
    ("evening|dusk|dinner time", Part::Evening),
    ("after work|close of business|close of play|cob", Part::AfterWork),
    ("night|bed time|before bed", Part::Night),
    ("overnight", Part::Midnight),
    ("eod|end of day|end of the day", Part::EndOfDay),
];

pub fn part(c: Cursor<'_>) -> One<'_, Part> {
    c.skip("in the|the").skip("early|late").lookup(&PARTS)
}

/// "tonight", "this morning", "end of tomorrow".
pub fn day_and_part(c: Cursor<'_>) -> One<'_, (Day, Part)> {
    if let Some((day, end)) = c.lookup(&[("tonight|tonite|later tonight", 0), ("last night", -1)]) {
        return Some(((Day::Relative(day), Part::Night), end));
    }
    if let Some(rest) = c.word("end of|the end of") {
        let (day, end) = super::days(rest.skip("the"))
            .into_iter()
            .max_by_key(|(_, end)| end.position())?;
        return Some(((day, Part::EndOfDay), end));
    }
    let (part, end) = c.word("this|later this")?.lookup(&PARTS)?;
    Some(((Day::TODAY, part), end))
}

/// am, p.m., "p. m.", and the a of 9a.
pub fn meridiem(c: Cursor<'_>) -> One<'_, Dial> {
    let touching =
        c.previous().is_some_and(|c| c.is_ascii_digit()) && c.peek().is_some_and(|c| c.is_ascii_alphabetic());
    let c = c.symbol(".").unwrap_or(c);
    if let Some(found) = c.lookup(&[("am", Dial::Am), ("pm", Dial::Pm)]) {
        return Some(found);
    }
    let (dial, rest) = c.lookup(&[("a", Dial::Am), ("p", Dial::Pm)])?;
    match rest.skip(".").word("m") {
        Some(end) => Some((dial, if rest.sees(".") { end.skip(".") } else { end })),
        None => touching.then_some((dial, rest)),
    }
}

/// Noon, midnight, and minutes past or to an hour.
pub fn spoken_clock(c: Cursor<'_>) -> One<'_, Clock> {
    if let Some((hour, end)) = named_hour(c) {
        return Some((hour, end));
    }
    // In Britain "half seven" is half past seven.
    if let Some((hour @ 1..=12, end)) = c.word("half").and_then(number)
        && (super::at_pause(end) || meridiem(end).is_some())
    {
        return Some((Clock::new(hour, 30, Dial::Unsaid), end));
    }
    let (minutes, rest) = c
        .lookup(&[("half", 30), ("quarter|a quarter", 15)])
        .or_else(|| number(c))?;
    let counted = rest.word("minutes|minute|mins|min");
    let (past, rest) = counted
        .unwrap_or(rest)
        .lookup(&[("past|after", true), ("to|till|til|before", false)])?;
    // "9 to 5" and "from ten to five" are ranges.
    let round =
        matches!(minutes, 5 | 10 | 15 | 20 | 25) && (!c.trim().at_digit() || minutes > 12) && !c.follows("from");
    if !(1..60).contains(&minutes) || !(past || round || counted.is_some()) {
        return None;
    }
    let numbered = || {
        number(rest)
            .filter(|(hour, _)| (1..=12).contains(hour))
            .map(|(hour, end)| (Clock::new(hour, 0, Dial::Unsaid), end))
    };
    let (hour, end) = named_hour(rest)
        .or_else(numbered)
        .filter(|(_, end)| end.symbol(":").is_none())?;
    Some((
        if past {
            Clock {
                minute: minutes,
                ..hour
            }
        } else {
            Clock {
                short_by: minutes,
                ..hour
            }
        },
        end,
    ))
}

fn named_hour(c: Cursor<'_>) -> One<'_, Clock> {
    let twelve = c.word("12:00|12|twelve").map_or(c, |rest| rest.skip("o'clock"));
    let (hour, end) = twelve.lookup(&[("noon|mid day|noonish|high noon", 12), ("mid night", 24)])?;
    Some((Clock::new(hour, 0, Dial::TwentyFour), end))
}

/// An hour with nothing to mark it as one, perhaps with minutes: 7, "seven thirty", 6.45, 1140.
pub fn loose_clock(c: Cursor<'_>) -> One<'_, (Clock, Certainty)> {
    let clock = |hour, minute| Clock::new(hour, minute, Dial::Unsaid);
    if let Some((digits, rest)) = c.digits() {
        let dotted = rest.symbol(".").filter(|c| c.at_digit());
        let spaced = rest.digits_of(2).filter(|&(_, end)| meridiem(end).is_some());
        let (clock, end) = match digits.len {
            3 | 4 if meridiem(rest).is_some() => (clock(digits.value / 100, digits.value % 100), rest),
            3.. => return None,
            _ if dotted.is_some() => dotted?
                .digits_of(2)
                .map(|(minute, end)| (clock(digits.value, minute), end))?,
            _ => spaced.map_or((clock(digits.value, 0), rest), |(minute, end)| {
                (clock(digits.value, minute), end)
            }),
        };
        return Some(((clock, Certainty::Bare), end));
    }
    let (hour, rest) = small(c).filter(|&(hour, _)| hour <= 24)?;
    // Dictation writes 7:30 as "seven hundred and thirty".
    let hundred = rest.word("hundred|hundred and|and");
    let (minute, end) = match (spoken_minutes(hundred.unwrap_or(rest).skip("-")), hundred) {
        (Some((minute, end)), None) => {
            let certainty = if hour <= 12 && minute % 5 == 0 {
                Certainty::Firm
            } else {
                Certainty::Bare
            };
            return Some(((clock(hour, minute), certainty), end.skip("minutes")));
        }
        (Some((minute, end)), Some(_)) if meridiem(end).is_some() && (minute > 12 || rest.sees("hundred")) => {
            (minute, end)
        }
        _ => (
            0,
            rest.word("hundred")
                .filter(|&end| meridiem(end).is_some())
                .unwrap_or(rest),
        ),
    };
    Some(((clock(hour, minute), Certainty::Bare), end))
}

fn spoken_minutes(c: Cursor<'_>) -> One<'_, i32> {
    match c.word("oh|o|zero") {
        Some(rest) => small(rest).filter(|&(minute, _)| minute < 10),
        None => small(c).filter(|(minute, _)| (10..60).contains(minute)),
    }
}

/// A number below 100, in digits or words.
pub fn number(c: Cursor<'_>) -> One<'_, i32> {
    c.digits()
        .filter(|(digits, _)| digits.len <= 2)
        .map(|(digits, end)| (digits.value, end))
        .or_else(|| small(c))
}
