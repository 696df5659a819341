//! Where a repeat starts and ends: 從明天開始, 到月底, 連續七天, 共五次, "until Friday".

use super::{NOW, TO, day, length, moment, plain_day};
use crate::cursor::{Cursor, Many, One};
use crate::numerals;
use crate::syntax::{Day, End, Length, Moment, Period, Recurrence};

/// Every way to add a start, an end or both to `draft`.
pub fn bounds<'a>(draft: &Recurrence, c: Cursor<'a>) -> Many<'a, Recurrence> {
    let mut found = Vec::new();
    if draft.start.is_none() {
        found.extend(starts(c).into_iter().map(|(start, end)| {
            (
                Recurrence {
                    start: Some(start),
                    ..draft.clone()
                },
                end,
            )
        }));
    }
    if draft.end.is_none() {
        found.extend(ends(draft, c).into_iter().map(|(last, end)| {
            (
                Recurrence {
                    end: Some(last),
                    ..draft.clone()
                },
                end,
            )
        }));
    }
    // In Chinese the scope comes first: in 每天八點下週的報告 the week is part of the title.
    let repeats = draft.marked || draft.interval.is_some();
    if draft.start.is_none() && draft.end.is_none() && (!repeats || c.at_latin()) {
        found.extend(scopes(c).into_iter().map(|((first, last), end)| {
            (
                Recurrence {
                    start: Some(Moment::on(first)),
                    end: Some(End::Until(Moment::on(last))),
                    ..draft.clone()
                },
                end,
            )
        }));
    }
    found
}

fn starts(start: Cursor<'_>) -> Many<'_, Moment> {
    let lead = start.word("从|自|from|starting|starting from|starting on|starting at|beginning|beginning on|commencing|first one|first one on|first on");
    let c = lead.unwrap_or(start);
    let mut found = moment::moments(c);
    found.extend(
        day::periods(c)
            .into_iter()
            .map(|(period, end)| (Moment::on(Day::During(Box::new(period))), end)),
    );
    found.extend(
        c.word(NOW)
            .or_else(|| c.word("即日"))
            .map(|end| (Moment::default(), end)),
    );
    let closed = found.into_iter().filter_map(|(moment, end)| {
        // 每天八點起床 and 每天九點開始工作 give an hour and a title, not a start.
        let is_title = lead.is_none() && moment.day.is_none() && !end.skip("开始|起").skip(",").sees("每");
        let said = end
            .word("开始|起")
            .and_then(|end| end.unless("床"))
            .filter(|_| !is_title);
        let dates_follow = end.sees(TO) && plain_day(&moment).is_some_and(|day| !matches!(day, Day::Weekday(_)));
        let end = said.or((lead.is_some() || dates_follow).then_some(end))?;
        Some((moment, end))
    });
    closed.collect()
}

fn ends<'a>(draft: &Recurrence, c: Cursor<'a>) -> Many<'a, End> {
    let mut found = Vec::new();
    if let Some(rest) = c
        .word("直到|一直到|持续到|ending|ending on|up to|stop after|stopping after|last one on|last one in|last one")
        .or_else(|| c.word(TO))
    {
        let mut lasts = moment::moments(rest);
        // 八點到九點 is a pair of hours, not an end.
        lasts.retain(|(last, _)| last.day.is_some() || draft.interval.is_some());
        // In "every day until Friday at 4pm" the hour is that of each day.
        let needs_an_hour = draft.every.is_some() && draft.interval.is_none() && draft.times.is_empty();
        lasts.retain(|(last, _)| !needs_an_hour || last.time.is_unsaid());
        lasts.extend(
            day::periods(rest)
                .into_iter()
                .map(|(period, end)| (Moment::on(Day::Last(Box::new(period))), end)),
        );
        found.extend(
            lasts
                .into_iter()
                .map(|(last, end)| (End::Until(last), end.skip("为止|截止"))),
        );
    }
    let total = c.word("连续|持续|共|一共|总共|为期|重复|for|for the next");
    // In "every day at 9 for 15 minutes" the length is that of each time.
    let goes_by_days = draft.interval.is_none() && (draft.every.is_some() || draft.on.is_some());
    let can_end_it = |length: &Length| length.is_whole_days() || !goes_by_days;
    found.extend(
        total
            .and_then(length::length)
            .filter(|(length, _)| can_end_it(length))
            .map(|(length, end)| (End::After(length), end)),
    );
    let repeats = draft.marked || draft.interval.is_some();
    found.extend(total.or(repeats.then_some(c)).and_then(count));
    found
}

/// Without a word such as 共, 每天三次 is three times a day and not a total.
fn count(c: Cursor<'_>) -> One<'_, End> {
    let (count, rest) = numerals::count(c)?;
    let end = if c.follows("续|共|复") {
        rest.word("次")?
    } else {
        rest.word("times")?.unless("a|an|per|daily|each")?
    };
    Some((End::Count(count), end))
}

/// A day or a period that holds the whole repeat: 下週每天八點, "every hour tomorrow".
fn scopes(c: Cursor<'_>) -> Many<'_, (Day, Day)> {
    let periods = day::periods(c.skip("in|during|for"))
        .into_iter()
        .filter(|(period, _)| !matches!(period, Period::Lasting(_, length) if !length.is_whole_days()));
    let periods = periods.map(|(period, end)| {
        (
            (Day::During(Box::new(period.clone())), Day::Last(Box::new(period))),
            end,
        )
    });
    periods
        .chain(day::days(c).into_iter().map(|(day, end)| ((day.clone(), day), end)))
        .collect()
}
