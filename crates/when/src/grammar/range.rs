//! From one time to another: 明天到週六, 下週一到三, 9~10點, "between three and four pm".

use super::moment::{self, Bare};
use super::{NOW, TO, chinese, day, english, length, plain_day};
use crate::calendar::{MonthDay, YearDay};
use crate::cursor::{Cursor, Many, One};
use crate::numerals::small;
use crate::syntax::{Clock, Day, Dial, Expr, Moment, Period, TimeOfDay, Which};

/// `moments` and `periods` are the readings at `start`, which the caller already has.
pub fn ranges<'a>(start: Cursor<'a>, moments: &Many<'a, Moment>, periods: &Many<'a, Period>) -> Many<'a, Expr> {
    let introduced = start.word("从|自|from|between");
    let c = introduced.unwrap_or(start);
    let joiner = if start.sees("between") { "and" } else { TO };
    let mut found = Vec::new();

    if let Some(rest) = c.word(NOW).and_then(|rest| rest.skip("起|开始").word(joiner)) {
        found.extend(
            moment::moments(rest)
                .into_iter()
                .map(|(to, end)| (Expr::Range(None, to), end)),
        );
    }
    let moments = if introduced.is_some() {
        &moment::moments(c)
    } else {
        moments
    };
    for (from, rest) in moments {
        if let Some(rest) = rest.skip("起|开始").word(joiner) {
            found.extend(
                ends(from, rest)
                    .into_iter()
                    .map(|(to, end)| (joined(from.clone(), to, rest), end)),
            );
        }
        found.extend(lasting(from, *rest));
        if from.time.is_unsaid() && rest.sees("from|between") {
            for ((first, last), end) in hours(*rest) {
                let to = Moment { day: None, time: last };
                found.push((
                    Expr::Range(
                        Some(Moment {
                            time: first,
                            ..from.clone()
                        }),
                        to,
                    ),
                    end,
                ));
            }
        }
    }
    for (from, rest) in clipped_starts(c, moments) {
        let Some(rest) = rest.word(joiner) else { continue };
        let bare = if start.sees("from|between") {
            Bare::IsAnHour
        } else {
            Bare::NotAnHourAlone
        };
        let same_kind = |to: &Moment| match from.time.clock {
            Some(_) => to.time.clock.is_some() && !starts_with_day(rest),
            None => match plain_day(to) {
                Some(Day::Monthly(_)) => true,
                Some(Day::Yearly(YearDay::Solar { .. }, _)) => starts_with_its_number(rest),
                _ => false,
            },
        };
        let ends = moment::moments_with(rest, bare)
            .into_iter()
            .filter(|(to, _)| same_kind(to));
        found.extend(ends.map(|(to, end)| (joined(from.clone(), to, rest), end)));
    }
    let periods = if introduced.is_some() {
        &day::periods(c)
    } else {
        periods
    };
    let first_days = moments
        .iter()
        .filter_map(|(from, rest)| Some((Period::one_day(plain_day(from)?.clone()), *rest)));
    for (first, rest) in periods.iter().cloned().chain(first_days) {
        for (last, end) in rest.word(joiner).map(day::periods).unwrap_or_default() {
            found.push((
                Expr::Period(Period::Between(Box::new(first.clone()), Box::new(last))),
                end,
            ));
        }
    }
    super::grow(&mut found, |range, end| {
        Some((range.clone(), end.word("之间|为止|止|期间")?))
    });
    found
}

/// Two times of day: 九點到六點, "from 9 to 5".
pub fn hours(start: Cursor<'_>) -> Many<'_, (TimeOfDay, TimeOfDay)> {
    let c = start.skip("从|自|from|between");
    let joiner = if start.sees("between") { "and" } else { TO };
    let explicit_times = moment::times(c, Bare::NotAnHourAlone);
    let mut starts = moment::times(c, Bare::IsAnHour);
    starts.extend(clipped_hour(Moment::default(), c).map(|(moment, end)| (moment.time, end)));
    let mut found = Vec::new();
    for (from, rest) in starts {
        let Some(rest) = rest.skip("起|开始").word(joiner) else {
            continue;
        };
        let start_is_explicit = start.sees("from|between") || explicit_times.iter().any(|&(time, _)| time == from);
        let bare = if start_is_explicit {
            Bare::IsAnHour
        } else {
            Bare::NotAnHourAlone
        };
        let ends = moment::times(rest.skip("隔天|隔日|次日"), bare)
            .into_iter()
            .filter(|&(to, end)| is_an_end(to, rest, end));
        found.extend(ends.map(|(to, end)| ((with_half_of(from, to, rest), to), end.skip("之间|为止"))));
    }
    found
}

/// A bare number ends a range or a list only if it is not a quantity, as it is in "9am to 5 people".
pub fn is_an_end(time: TimeOfDay, start: Cursor<'_>, end: Cursor<'_>) -> bool {
    english::at_pause(end)
        || moment::times(start, Bare::NotAnHourAlone)
            .iter()
            .any(|&(explicit_times, _)| explicit_times == time)
}

/// The ends that may follow `from`, which can leave out what it has already said.
fn ends<'a>(from: &Moment, c: Cursor<'a>) -> Many<'a, Moment> {
    if !from.time.is_unsaid() {
        let c = c.skip("隔天|隔日|次日");
        let mut found = moment::moments(c);
        let bare = moment::times(c, Bare::IsAnHour)
            .into_iter()
            .filter(|&(_, end)| english::at_pause(end));
        found.extend(bare.map(|(time, end)| (Moment { day: None, time }, end)));
        found.retain(|(to, _)| !to.time.is_unsaid());
        return found;
    }
    let mut found = moment::moments(c);
    found.retain(|(to, _)| to.day.is_some());
    let clipped = match from.day {
        Some(Day::Weekday(_) | Day::WeekdayOf(..)) => {
            chinese::weekday_number(c).and_then(|(weekday, end)| Some((Day::Weekday(weekday?), end)))
        }
        Some(Day::Yearly(YearDay::Solar { .. }, _) | Day::Monthly(_)) => {
            small(c).map(|(day, end)| (Day::Monthly(MonthDay::Day(day)), end))
        }
        _ => None,
    };
    found.extend(clipped.and_then(|(day, end)| Some((Moment::on(day), chinese::uncounted(end)?))));
    found
}

/// Starts that leave their unit to the end: the 9 of 明天早上9到10點, the 5 of 下個月5到8號.
fn clipped_starts<'a>(c: Cursor<'a>, moments: &Many<'a, Moment>) -> Many<'a, Moment> {
    let untimed = moments
        .iter()
        .filter(|(moment, _)| moment.time.clock.is_none())
        .cloned();
    let mut found: Many<'a, Moment> = untimed
        .chain([(Moment::default(), c)])
        .filter_map(|(moment, c)| clipped_hour(moment, c.skip("的|,|from")))
        .collect();
    found.extend(small(c).map(|(day, end)| (Moment::on(Day::Monthly(MonthDay::Day(day))), end)));
    found
}

fn clipped_hour(mut moment: Moment, c: Cursor<'_>) -> One<'_, Moment> {
    let c = match chinese::part(c).filter(|_| moment.time.part.is_none()) {
        Some((part, rest)) => {
            moment.time.part = Some(part);
            rest
        }
        None => c,
    };
    let (hour, end) = small(c).or_else(|| crate::numerals::english::small(c))?;
    moment.time.clock = Some(Clock::new(hour, 0, Dial::Unsaid));
    Some((moment, end))
}

/// Parses a start and a length, as in 明天起三天 (three days starting tomorrow).
fn lasting<'a>(from: &Moment, c: Cursor<'a>) -> One<'a, Expr> {
    let (length, end) =
        length::length(c.word("起|开始|起算")?.skip("的|连续")).filter(|(length, _)| length.is_whole_days())?;
    Some((Expr::Period(Period::Lasting(plain_day(from)?.clone(), length)), end))
}

fn starts_with_day(c: Cursor<'_>) -> bool {
    moment::moments(c)
        .iter()
        .any(|(moment, _)| moment.day.is_some() && moment.time.clock.is_none())
}

/// Whether the date at `c` gives its day before its month, as "7 November" does.
fn starts_with_its_number(c: Cursor<'_>) -> bool {
    let c = c.skip("the");
    let number = crate::numerals::english::ordinal(c).or_else(|| small(c));
    number.is_some_and(|(_, end)| end.at_latin())
}

/// Lets the start share what only the end says: the day of "3 to 5pm tomorrow", the month of "4 to 7 November", the
/// year of "May 1 to May 3, 2027".
fn joined(mut from: Moment, mut to: Moment, to_starts: Cursor<'_>) -> Expr {
    if let (Some(Day::Monthly(MonthDay::Day(day))), Some(Day::Yearly(YearDay::Solar { month, .. }, which))) =
        (&from.day, &to.day)
        && starts_with_its_number(to_starts)
    {
        from.day = Some(Day::Yearly(YearDay::fixed(*month, *day), *which));
    }
    if from.day.is_none() && to.day.is_some() && !starts_with_day(to_starts) {
        from.day = to.day.take();
    }
    if let (
        Some(Day::Yearly(YearDay::Solar { month: first, .. }, which @ Which::Upcoming)),
        Some(Day::Yearly(YearDay::Solar { month: last, .. }, dated)),
    ) = (&mut from.day, &to.day)
        && *first <= *last
    {
        *which = *dated;
    }
    from.time = with_half_of(from.time, to.time, to_starts);
    Expr::Range(Some(from), to)
}

/// "3 to 5pm" and "3 to 5 in the afternoon" start at 3pm, and "9 to 5pm" at 9am.
fn with_half_of(from: TimeOfDay, to: TimeOfDay, to_starts: Cursor<'_>) -> TimeOfDay {
    let (Some(start), Some(end), None) = (from.clock, to.clock, from.part) else {
        return from;
    };
    // A part of the day that comes before the second hour, as in Chinese, is only that hour's.
    let part_comes_last = to.part.is_some() && !to_starts.at_han() && !starts_with_day(to_starts);
    if part_comes_last && start.dial == Dial::Unsaid && start.hour < end.hour && end.hour < 12 {
        return TimeOfDay { part: to.part, ..from };
    }
    let dial = match (start.dial, end.dial, start.hour % 12 <= end.hour % 12) {
        _ if start.hour > 12 => return from,
        (Dial::Unsaid, Dial::Pm, true) | (Dial::Unsaid, Dial::Am, false) => Dial::Pm,
        (Dial::Unsaid, Dial::Pm, false) | (Dial::Unsaid, Dial::Am, true) => Dial::Am,
        _ => return from,
    };
    TimeOfDay {
        clock: Some(Clock { dial, ..start }),
        part: None,
    }
}
