//! Questions about how a time was put, rather than when it is.

use crate::calendar::{HOUR, YearDay, festivals};
use crate::cursor::Source;
use crate::grammar::repeat_exclusion;
use crate::reader::parse;
use crate::syntax::{Day, Expr, Moment, Reading, TimeOfDay};
use crate::{Exclusion, MAX_CHARS};

/// Whether `text` is a time of day and nothing more, such as 三點 or 晚上九點半.
pub fn is_hour_alone(text: &str) -> bool {
    matches!(parse(text), Ok(Expr::Moment(Moment { day: None, time })) if time.clock.is_some())
}

/// Whether `text` has a bare 4 to 6 o'clock on a later day, which is read as afternoon but could well be dawn.
pub fn could_be_dawn(text: &str) -> bool {
    let is_bare = |time: &TimeOfDay| matches!(time.reading(), Some(Reading::EitherHalf(early)) if (4 * HOUR..7 * HOUR).contains(&early));
    match parse(text) {
        Ok(Expr::Moment(Moment { day: Some(day), time })) => day != Day::TODAY && is_bare(&time),
        Ok(Expr::Repeat(said)) => said.part.is_none() && said.times.first().is_some_and(is_bare),
        _ => false,
    }
}

/// The weekdays and holidays that the whole of `text` names as days to leave out: 週日, 除了假日, "weekends".
pub fn exclusion(text: &str) -> Option<Exclusion> {
    text.chars().nth(MAX_CHARS).is_none().then_some(())?;
    let source = Source::whole(text);
    let start = source.start().trim();
    let mut found = repeat_exclusion::days(start);
    found.extend(repeat_exclusion::exclusions(start));
    found.into_iter().find(|(_, end)| end.at_end()).map(|(days, _)| days)
}

/// Whether `text` is a date of the lunar calendar, or a festival that follows it.
pub fn is_lunar(text: &str) -> bool {
    let is_by_moon = |day: &YearDay| matches!(day, YearDay::Lunar { .. } | YearDay::DaysBeforeLunarNewYear(_));
    matches!(parse(text), Ok(Expr::Moment(Moment { day: Some(Day::Yearly(day, _)), .. })) if is_by_moon(&day))
}

/// Whether `text` is some time before a festival, and says no more: 中秋節前, "before Christmas".
pub fn is_before_a_festival(text: &str) -> bool {
    let source = Source::sentence(text, MAX_CHARS);
    let led = source.start().word("before");
    let start = led.unwrap_or(source.start());
    festivals::all()
        .filter_map(|festival| start.word(festival.words))
        .any(|end| {
            let end = if led.is_some() {
                Some(end)
            } else {
                end.word("前|之前|以前")
            };
            end.is_some_and(|end| end.at_end())
        })
}

/// Whether `text` says when in the day, by an hour, a part of the day or an interval. 每天 and 週五 do not.
pub fn has_time_of_day(text: &str) -> bool {
    match parse(text) {
        Ok(Expr::Moment(moment) | Expr::Range(Some(moment), _)) => !moment.time.is_unsaid(),
        Ok(Expr::Repeat(said)) => {
            let at_start = said.start.as_ref().is_some_and(|start| !start.time.is_unsaid());
            at_start
                || !said.times.is_empty()
                || said.window.is_some()
                || said.part.is_some()
                || said.interval.is_some()
        }
        Ok(Expr::Soon | Expr::Offset(_) | Expr::Hours(_)) => true,
        _ => false,
    }
}

/// The seconds from the first hour to the second in a repeat such as 每週一兩點到三點.
pub fn length_of_hours(text: &str) -> Option<i64> {
    let Ok(Expr::Repeat(said)) = parse(text) else {
        return None;
    };
    let (from, to) = said.window.filter(|_| said.interval.is_none())?;
    let from = TimeOfDay {
        part: from.part.or(said.part),
        ..from
    }
    .reading()?
    .by_day();
    Some(i64::from(to.reading()?.after(from) - from))
}

/// Whether `text` has an hour that could be in either half of the day, such as the 七點 of 明天七點.
pub fn has_bare_hour(text: &str) -> bool {
    let is_bare = |time: &TimeOfDay| matches!(time.reading(), Some(Reading::EitherHalf(_)));
    match parse(text) {
        Ok(Expr::Moment(moment)) => is_bare(&moment.time),
        Ok(Expr::Repeat(said)) => said.part.is_none() && said.times.first().is_some_and(is_bare),
        _ => false,
    }
}

/// The minutes from the first hour to the second, if both could be in either half of the day: 週五七點到九點.
pub fn minutes_of_bare_range(text: &str) -> Option<i64> {
    let (from, to) = match parse(text).ok()? {
        Expr::Range(Some(from), to) if to.day.is_none() => (from.time, to.time),
        Expr::Repeat(said) if said.part.is_none() && said.interval.is_none() => said.window?,
        _ => return None,
    };
    let (from @ Reading::EitherHalf(_), to @ Reading::EitherHalf(_)) = (from.reading()?, to.reading()?) else {
        return None;
    };
    let start = from.by_day();
    Some(i64::from(to.after(start) - start) / 60)
}
