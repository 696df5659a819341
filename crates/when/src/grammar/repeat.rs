//! Repeats, read as pieces in any order: how often, on which days, at what hours, from when, until when.

use super::moment::{self, Bare};
use super::{AND, chinese, clock, length, range, repeat_bounds, repeat_days, repeat_exclusion};
use crate::cursor::{Cursor, Many, One};
use crate::numerals::small;
use crate::syntax::{Clock, Dial, End, Length, On, Part, Recurrence, TimeOfDay, Unit};

const EVERY: &str = "每|每逢|逢|固定每|every|each";

pub fn recurrences(c: Cursor<'_>) -> Many<'_, Recurrence> {
    let mut found = Vec::new();
    let mut drafts = pieces(&Recurrence::default(), c.skip("on|at"));
    while !drafts.is_empty() {
        let longer = drafts
            .iter()
            .flat_map(|(draft, end)| pieces(draft, after_a_link(*end)))
            .collect();
        found.extend(
            std::mem::replace(&mut drafts, longer)
                .into_iter()
                .filter(|(draft, _)| is_complete(draft)),
        );
    }
    found
}

/// Passes over what may stand between two pieces, such as the "in" of "the third Friday in each month".
fn after_a_link(c: Cursor<'_>) -> Cursor<'_> {
    let c = c.skip(",").skip("的|都|on|at|@|of");
    c.word("in").filter(|rest| rest.sees(EVERY)).unwrap_or(c)
}

/// Every way to add one piece to `draft`.
fn pieces<'a>(draft: &Recurrence, c: Cursor<'a>) -> Many<'a, Recurrence> {
    let mut found = cycles(draft, c);
    if draft.on.is_none() {
        let every = c.word(EVERY).map(|rest| rest.skip("个|一个"));
        for ((on, plural), end) in repeat_days::days(every.unwrap_or(c), draft) {
            let marked = draft.marked || plural || every.is_some();
            // "every second Friday" may be every other one, or the second of each month.
            if !(every.is_some_and(|rest| rest.sees("second|2nd|third|3rd"))
                && draft.every.is_none()
                && !end.follows("month"))
            {
                found.push((
                    Recurrence {
                        on: Some(on),
                        marked,
                        ..draft.clone()
                    },
                    end,
                ));
            }
        }
    }
    if draft.times.is_empty() && draft.window.is_none() {
        found.extend(range::hours(c).into_iter().map(|(window, end)| {
            (
                Recurrence {
                    window: Some(window),
                    ..draft.clone()
                },
                end,
            )
        }));
        // In 每週三點名 the 三 is the weekday.
        if !(c.follows("周|期|拜") && c.peek() != Some(' ') && matches!(chinese::weekday_number(c), Some((Some(_), _))))
        {
            found.extend(
                times(c)
                    .into_iter()
                    .map(|(times, end)| (Recurrence { times, ..draft.clone() }, end)),
            );
        }
    }
    found.extend(repeat_bounds::bounds(draft, c));
    if draft.except.is_empty() {
        for (except, end) in repeat_exclusion::exclusions(c) {
            found.push((
                Recurrence {
                    except,
                    ..draft.clone()
                },
                end,
            ));
        }
    }
    found
}

fn is_complete(draft: &Recurrence) -> bool {
    let timed = !draft.times.is_empty() || draft.window.is_some();
    let several_days = match &draft.on {
        Some(On::Weekdays(days)) => days.len() > 1,
        Some(On::LunarDays(days)) => days.len() > 1,
        Some(On::Workdays | On::DaysOff) => true,
        _ => false,
    };
    let days_fit = match (draft.every, &draft.on) {
        (None, None) => draft.interval.is_some() || matches!(draft.end, Some(End::After(_))),
        (None, Some(On::Weekdays(days))) if days.len() == 1 => draft.marked,
        (None, _) | (_, None) => true,
        (Some((1, Unit::Day)), Some(On::Weekdays(_) | On::Workdays | On::DaysOff))
        | (Some((_, Unit::Week)), Some(On::Weekdays(_)))
        | (Some((_, Unit::Month)), Some(On::MonthDays(_)))
        | (Some((1, Unit::Month)), Some(On::LunarDays(_)))
        | (Some((_, Unit::Year)), Some(On::YearDays(_))) => true,
        _ => false,
    };
    let one_day = match (&draft.start, &draft.end) {
        (Some(start), Some(End::Until(end))) => start.day.is_some() && start.day == end.day,
        _ => false,
    };
    let hours_fit = if draft.interval.is_some() {
        draft.times.iter().all(|time| time.clock.is_none()) && draft.times.len() <= 1
    } else {
        !one_day
    };
    let repeats = draft.marked
        || draft.interval.is_some()
        || (timed && (several_days || matches!(draft.end, Some(End::After(_)))));
    repeats && days_fit && hours_fit
}

/// How often: 每天, 每兩小時, 隔週, "every other week", "daily".
fn cycles<'a>(draft: &Recurrence, c: Cursor<'a>) -> Many<'a, Recurrence> {
    let mut found = Vec::new();
    let marked = || Recurrence {
        marked: true,
        ..draft.clone()
    };
    if draft.interval.is_none() {
        found.extend(hourly(c).filter(|_| draft.window.is_none()).map(|(window, end)| {
            (
                Recurrence {
                    interval: Some(Unit::Hour.nominal_seconds()),
                    window: Some(window),
                    ..draft.clone()
                },
                end,
            )
        }));
    }
    if draft.every.is_none() {
        found.extend(nightly(c).map(|(part, end)| {
            (
                Recurrence {
                    every: Some((1, Unit::Day)),
                    part: Some(part),
                    ..marked()
                },
                end,
            )
        }));
        // Days said of a quarter are those of the calendar's quarters.
        if let Some(end) = c
            .word("每季|每一季|每个季度|每季度")
            .filter(|end| end.skip("的").sees("初|第|末|底|最后"))
        {
            let phase = i32::from(end.skip("的").sees("初|第"));
            found.push((
                Recurrence {
                    every: Some((3, Unit::Month)),
                    phase: Some(phase),
                    ..marked()
                },
                end,
            ));
        }
        let parity = c.skip(EVERY).skip("个").lookup(&[
            ("单月|单数月|奇数月|odd month|odd months", 1),
            ("双月|双数月|偶数月|even month|even months", 0),
        ]);
        found.extend(parity.map(|(parity, end)| {
            (
                Recurrence {
                    every: Some((2, Unit::Month)),
                    phase: Some(parity),
                    ..marked()
                },
                end,
            )
        }));
    }
    match frequency(c) {
        Some((Frequency::Clock(seconds), end)) if draft.interval.is_none() => {
            found.push((
                Recurrence {
                    interval: Some(seconds),
                    ..draft.clone()
                },
                end,
            ));
        }
        Some((Frequency::Calendar(count, unit), end)) if draft.every.is_none() => {
            found.push((
                Recurrence {
                    every: Some((count, unit)),
                    ..marked()
                },
                end,
            ));
        }
        _ => {}
    }
    if let Some(rest) = c
        .word("every other|alternate|alternating|every alternate")
        .filter(|_| draft.every.is_none() && draft.on.is_none())
    {
        let on = repeat_days::days(rest, draft)
            .into_iter()
            .filter(|((on, _), _)| matches!(on, On::Weekdays(_)));
        found.extend(on.map(|((on, _), end)| {
            (
                Recurrence {
                    every: Some((2, Unit::Week)),
                    on: Some(on),
                    ..marked()
                },
                end,
            )
        }));
    }
    super::grow(&mut found, |draft, end| {
        let (on, end) = repeat_days::after_unit(draft.every.filter(|_| draft.on.is_none())?.1, end)?;
        Some((
            Recurrence {
                on: Some(on),
                ..draft.clone()
            },
            end,
        ))
    });
    super::grow(&mut found, |draft, end| Some((draft.clone(), end.word("一次|1次")?)));
    found
}

#[derive(Clone, Copy)]
enum Frequency {
    /// Seconds apart.
    Clock(i64),
    Calendar(i32, Unit),
}

fn frequency(c: Cursor<'_>) -> One<'_, Frequency> {
    const ADVERBS: [(&str, Frequency); 8] = [
        ("hourly", Frequency::Clock(3600)),
        (
            "天天|日日|daily|everyday|a daily basis|daily basis",
            Frequency::Calendar(1, Unit::Day),
        ),
        (
            "每隔一天|每隔一日|每隔天|alternate days|alternating days|every alternate day",
            Frequency::Calendar(2, Unit::Day),
        ),
        (
            "周周|weekly|a weekly basis|weekly basis",
            Frequency::Calendar(1, Unit::Week),
        ),
        (
            "隔周|每隔周|每隔一周|每双周|双周|隔个礼拜|隔礼拜|隔星期|bi weekly|fortnightly|every fortnight|\
             once a fortnight|alternate weeks|every second week|every 2nd week",
            Frequency::Calendar(2, Unit::Week),
        ),
        (
            "月月|monthly|a monthly basis|monthly basis",
            Frequency::Calendar(1, Unit::Month),
        ),
        ("quarterly", Frequency::Calendar(3, Unit::Month)),
        ("年年|yearly|annually", Frequency::Calendar(1, Unit::Year)),
    ];
    const UNITS: [(&str, Unit); 8] = [
        ("秒|秒钟|second", Unit::Second),
        ("分钟|minute", Unit::Minute),
        ("小时|钟头|hour", Unit::Hour),
        ("天|日|day", Unit::Day),
        ("周|星期|礼拜|week|wk", Unit::Week),
        ("月|month|mo|mth", Unit::Month),
        ("季|quarter", Unit::Quarter),
        ("年|year", Unit::Year),
    ];
    if let Some((frequency, end)) = c.lookup(&ADVERBS) {
        // "the weekly report" and 今天天氣 are not repeats.
        let is_adverb = if c.at_latin() {
            super::english::at_pause(end)
                || end.trim().at_digit()
                || end.at_han()
                || !repeat_days::days(end, &Recurrence::default()).is_empty()
        } else {
            !end.sees("气")
        };
        return is_adverb.then_some((frequency, end));
    }
    let (length, end) = match c.word("每|每隔|每过|固定每|every|each|once every|once a|once an|once per") {
        Some(rest) => {
            let (count, unit) = rest.word("other").map_or((1, rest.skip("个|single")), |rest| (2, rest));
            let one = || unit.lookup(&UNITS).map(|(unit, end)| (Length::of(count, unit), end));
            let (length, end) = length::length(rest).or_else(one)?;
            let is_ordinal = rest.sees("second") && !super::english::at_pause(end) || end.sees("off");
            (!is_ordinal).then_some((length, end))?
        }
        None => length::length(c.skip("隔")).filter(|(_, end)| end.sees("一次|1次"))?,
    };
    let count = |count: i64| i32::try_from(count).ok();
    let frequency = match length {
        Length { workdays: 1.., .. }
        | Length {
            months: 1.., days: 1.., ..
        }
        | Length {
            months: 1..,
            seconds: 1..,
            ..
        } => return None,
        Length {
            months: months @ 1.., ..
        } if months % 12 == 0 => Frequency::Calendar(count(months / 12)?, Unit::Year),
        Length {
            months: months @ 1.., ..
        } => Frequency::Calendar(count(months)?, Unit::Month),
        Length {
            days: days @ 1..,
            seconds: 0,
            ..
        } if days % 7 == 0 && !end.follows("天|日|day|days") => Frequency::Calendar(count(days / 7)?, Unit::Week),
        Length {
            days: days @ 1..,
            seconds: 0,
            ..
        } => Frequency::Calendar(count(days)?, Unit::Day),
        _ => Frequency::Clock(length.nominal_seconds),
    };
    Some((frequency, end))
}

/// 每晚, "every morning".
fn nightly(c: Cursor<'_>) -> One<'_, Part> {
    let rest = c.word(EVERY).map(|rest| rest.skip("个"));
    rest.and_then(clock::part).or_else(|| {
        c.lookup(&[
            ("每早|每晨|mornings", Part::Morning),
            ("每晚|每夜|nightly", Part::Night),
            ("evenings", Part::Evening),
        ])
    })
}

/// 每個整點, 每小時的15分, "every hour on the hour": a window that lasts all day.
fn hourly(c: Cursor<'_>) -> One<'_, (TimeOfDay, TimeOfDay)> {
    let past = || {
        let (minute, rest) = small(c.word("每小时|每个小时")?.skip("的"))?;
        Some((minute, rest.word("分")?.unless("钟")?))
    };
    let (minute, end) = c
        .word("每整点|每个整点|每小时整点|每小时的整点|every hour on the hour")
        .map(|end| (0, end))
        .or_else(past)?;
    let at = |hour| TimeOfDay {
        part: None,
        clock: Some(Clock::new(hour, minute, Dial::TwentyFour)),
    };
    Some(((at(0), at(23)), end))
}

/// One or more times of day: 早上八點和晚上八點, 早晚, "at 8, 12 and 6".
fn times(c: Cursor<'_>) -> Many<'_, Vec<TimeOfDay>> {
    let parts: [(&str, &[Part]); 2] = [
        ("早晚", &[Part::Morning, Part::Night]),
        ("早中晚|早午晚", &[Part::Morning, Part::Noon, Part::Night]),
    ];
    if let Some((parts, rest)) = c.lookup(&parts) {
        let (clock, end) = chinese::clock(rest)
            .filter(|_| parts.len() == 2)
            .map_or((None, rest), |(clock, end)| (Some(clock), end));
        return vec![(
            parts
                .iter()
                .map(|&part| TimeOfDay {
                    part: Some(part),
                    clock,
                })
                .collect(),
            end.skip("各一次"),
        )];
    }
    let mut found: Many<'_, Vec<TimeOfDay>> = moment::times(c, Bare::NotAnHourAlone)
        .into_iter()
        .map(|(time, end)| (vec![time], end))
        .collect();
    while let Some((list, end)) = found.last().cloned() {
        let joined = end.word(AND).map(|rest| rest.skip("at"));
        // With nothing between them, the next time has to name its part of the day.
        let Some(start) = joined.or(Some(end).filter(|&end| chinese::part(end).is_some())) else {
            break;
        };
        let mut next = moment::times(start, Bare::IsAnHour);
        next.retain(|&(time, end)| range::is_an_end(time, start, end));
        let Some((time, end)) = next.pop() else { break };
        found.push(([list, vec![time]].concat(), end));
    }
    super::grow(&mut found, |list, end| Some((list.clone(), end.word("各一次|左右")?)));
    found
}
