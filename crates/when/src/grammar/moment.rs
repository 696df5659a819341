//! A day, a part of the day and a clock time, put together.
//!
//! Chinese says them in that order. English says them in any.

use super::clock::{self, Certainty};
use super::{ROUGHLY, chinese, day, english, length};
use crate::cursor::{Cursor, Many, One};
use crate::syntax::{Day, Moment, Part, Period, TimeOfDay};

/// The pieces read so far.
#[derive(Clone, Default)]
struct Draft {
    moment: Moment,
    /// The clock time is a bare number, and nothing yet shows that it is an hour.
    doubtful: bool,
}

/// What to make of a bare number.
#[derive(Clone, Copy, PartialEq)]
pub enum Bare {
    /// It is an hour only beside a word that makes it one, such as "at" or "tonight".
    NotAnHourAlone,
    /// At the end of a range or in a list, whose other items show what it is.
    IsAnHour,
}

pub fn moments(c: Cursor<'_>) -> Many<'_, Moment> {
    c.remembered(|c| moments_with(c, Bare::NotAnHourAlone))
}

pub fn moments_with(c: Cursor<'_>, bare: Bare) -> Many<'_, Moment> {
    let first = pieces(&Draft::default(), c, true);
    complete(first, true, bare)
}

/// A time of day with no day.
pub fn times(c: Cursor<'_>, bare: Bare) -> Many<'_, TimeOfDay> {
    let first = pieces(&Draft::default(), c, false);
    complete(first, false, bare)
        .into_iter()
        .map(|(moment, end)| (moment.time, end))
        .collect()
}

/// Adds pieces for as long as any fit. Readings with fewer pieces come first.
fn complete(mut drafts: Many<'_, Draft>, with_days: bool, bare: Bare) -> Many<'_, Moment> {
    let mut found = Vec::new();
    while !drafts.is_empty() {
        let longer = drafts
            .iter()
            .flat_map(|(draft, end)| pieces(draft, after_glue(*end), with_days))
            .collect();
        let sure = std::mem::replace(&mut drafts, longer).into_iter().filter(|(draft, _)| {
            let untimed_weekend = matches!(draft.moment.day, Some(Day::During(_))) && draft.moment.time.is_unsaid();
            (!draft.doubtful || bare == Bare::IsAnHour) && !untimed_weekend
        });
        found.extend(sure.map(|(draft, end)| (draft.moment, end)));
    }
    found
}

fn after_glue(c: Cursor<'_>) -> Cursor<'_> {
    if let Some(rest) = c.symbol("t").filter(|rest| rest.at_digit()) {
        return rest;
    }
    c.word("-")
        .filter(|_| c.follows(")"))
        .unwrap_or(c)
        .skip(",")
        .skip("的|at|on|@|for|by")
        .skip(ROUGHLY)
}

/// Every way to add one piece to `draft`.
fn pieces<'a>(draft: &Draft, c: Cursor<'a>, with_days: bool) -> Many<'a, Draft> {
    let Moment { day, time } = &draft.moment;

    let with = |day: Option<Day>, time: TimeOfDay, doubtful: bool| Draft {
        moment: Moment { day, time },
        doubtful,
    };
    let mut found = Vec::new();

    // In 八點明天的簡報 the day belongs to the title, unless a space shows that the two were joined.
    let out_of_order = c.at_han() && !time.is_unsaid() && !(c.is_whole() && c.peek() == Some(' '));
    if with_days && day.is_none() && !out_of_order {
        let doubtful = draft.doubtful && !c.is_whole();
        found.extend(
            day::days(c)
                .into_iter()
                .map(|(day, end)| (with(Some(day), *time, doubtful), end)),
        );
        if time.part.is_none() {
            let fused = chinese::day_and_part(c).or_else(|| english::day_and_part(c));
            found.extend(fused.map(|((day, part), end)| {
                (
                    with(
                        Some(day),
                        TimeOfDay {
                            part: Some(part),
                            ..*time
                        },
                        false,
                    ),
                    end,
                )
            }));
        }
        found.extend(weekend(c).map(|(day, end)| (with(Some(day), *time, doubtful), end)));
    }
    if time.part.is_none() && !out_of_order {
        let part = clock::part(c).map(|(part, end)| {
            (
                TimeOfDay {
                    part: Some(part),
                    ..*time
                },
                end,
            )
        });
        // "7 in the morning" is an hour, and "one morning" is not.
        let doubtful = draft.doubtful && !(c.sees("in the") || c.follows("at") || day.is_some());
        found.extend(part.map(|(time, end)| (with(day.clone(), time, doubtful), end)));
    } else if let Some((later, end)) = chinese::part(c).filter(|_| time.clock.is_none() && time.part.is_some()) {
        found.extend(time.part.and_then(|part| part.narrowed(later)).map(|part| {
            (
                with(
                    day.clone(),
                    TimeOfDay {
                        part: Some(part),
                        ..*time
                    },
                    false,
                ),
                end,
            )
        }));
    }
    if let Some(((clock, certainty), end)) = clock::clock(c).filter(|_| time.clock.is_none()) {
        // After a date, a bare number may be a year.
        let dated = matches!(day, Some(Day::Yearly(..)));
        let accompanied = (day.is_some() && !dated || time.part.is_some()) && clock.hour <= 12;
        let introduced = c.follows("at|@|around")
            && end
                .unless("%|percent|dollars|degrees|times|point|time|another")
                .is_some()
            || (accompanied || c.follows("by|until|till|before|about")) && english::at_pause(end);
        let counts_something = length::length(c).is_some_and(|(_, after)| after.position() > end.position());
        if certainty == Certainty::Firm || (clock.hour <= 24 && !counts_something) {
            // 跨年夜十二點 has said its part of the day.
            let part = time.part.or(c.follows("夜").then_some(Part::Night));
            let time = TimeOfDay {
                clock: Some(clock),
                part,
            };
            found.push((
                with(day.clone(), time, certainty == Certainty::Bare && !introduced),
                end,
            ));
        }
    }
    found
}

/// A weekend stands for one day when it has a time: 週末早上九點.
fn weekend(c: Cursor<'_>) -> One<'_, Day> {
    let (weekend, end) = day::periods(c)
        .into_iter()
        .find(|(period, _)| matches!(period, Period::Weekend(_)))?;
    Some((Day::During(Box::new(weekend)), end))
}
