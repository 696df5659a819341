//! The grammar: text to [`Expr`], with no knowledge of the present.
//!
//! Each rule takes a cursor and returns its readings with where each ends. `chinese` and `english` hold the words
//! and the word order of each language. The modules beside them put those parts together, so languages mix freely
//! (明天3pm). Rules look one word ahead where a time could swallow the start of a title.

mod chinese;
mod clock;
mod day;
mod english;
mod length;
mod moment;
mod numeric;
mod range;
mod repeat;
mod repeat_bounds;
mod repeat_days;
pub mod repeat_exclusion;

use crate::cursor::{Cursor, Many, One};
use crate::syntax::{Day, Expr, Length, Moment, Period, Unit};

const LEADS: &str = "在|于|on|at|@|in|during";
const ROUGHLY: &str = "大约|大概|差不多|around|about|approximately|roughly|exactly|precisely";
const DEADLINE_LEADS: &str = "最晚|最迟|最晚在|赶在|by|before|due|due by|due on|no later than";
const NOW: &str =
    "现在|此刻|目前|此时|now|right now|at the moment|at present|at the present time|at this time|at the minute";
const SOON: &str = "等一下|等下|等等|等会|等会儿|等一会|等一会儿|待会|待会儿|过一会|过一会儿|一会儿|稍后|稍晚|晚点|晚一点|今天稍晚|今天晚点|\
                    later|later on|later today|soon|shortly|in a bit|in a while|in a little while|in a moment";
/// Words that add nothing after a time.
const TRAILERS: &str = "左右|前后|的时候|那天|当天|那一天|这天|sharp|or so|on the dot";

/// Joins the two ends of a range.
const TO: &str = "到|至|~|〜|-|–|—|to|till|til|until|through|thru";
/// Joins the items of a list.
const AND: &str = "、|,|和|跟|与|及|以及|还有|/|&|and|, and|n";

/// Every expression that starts at `start`. Of those that end at one place, the preferred comes first.
pub fn expressions(start: Cursor<'_>) -> Many<'_, Expr> {
    let mut found = Vec::new();
    let c = start.word(DEADLINE_LEADS).unwrap_or(start).skip(ROUGHLY);
    found.extend(c.word(NOW).map(|end| (Expr::Offset(Length::default()), end)));
    found.extend(
        c.word(SOON)
            .and_then(|end| end.unless("名|餐|心|than"))
            .map(|end| (Expr::Soon, end)),
    );
    found.extend(
        repeat::recurrences(c.skip("在|于"))
            .into_iter()
            .map(|(found, end)| (Expr::Repeat(Box::new(found)), end)),
    );
    found.extend(counted(c.skip("在|于")));

    // "in" belongs to an offset, but only introduces a month; "at" is what makes a bare number an hour.
    let led = c.word(LEADS).map(|c| c.skip(ROUGHLY));
    for c in std::iter::once(c).chain(led) {
        let moments = moment::moments(c);
        let periods = day::periods(c);
        let ranges = range::ranges(c, &moments, &periods);
        for (moment, end) in moments {
            let ends = [
                Some(end),
                end.word(TRAILERS),
                deadline_suffix(end),
                plain_day(&moment).and_then(|_| inside(end)),
            ];
            found.extend(
                ends.into_iter()
                    .flatten()
                    .map(|end| (Expr::Moment(moment.clone()), end)),
            );
        }
        for (period, end) in periods {
            found.extend(deadline_suffix(end).map(|end| (Expr::Before(period.clone()), end)));
            found.extend(inside(end).map(|end| (Expr::Period(period.clone()), end)));
            found.push((
                if start.sees("before") {
                    Expr::Before(period)
                } else {
                    whole_days_or_hours(period)
                },
                end,
            ));
        }
        found.extend(ranges);
    }
    found.extend(length::length(c.skip("for")).map(|(length, end)| (Expr::Duration(length), end)));
    found
}

/// Times counted from now on the clock, and 三天內.
fn counted(c: Cursor<'_>) -> Many<'_, Expr> {
    let mut found = Vec::new();
    if let Some((length, end)) = length::offset(c).filter(|(length, _)| !length.is_whole_days()) {
        found.extend(
            [Some(end), end.word("左右")]
                .into_iter()
                .flatten()
                .map(|end| (Expr::Offset(length), end)),
        );
    }
    found.extend(same_time(c).map(|(length, end)| (Expr::Offset(length), end)));
    let within = match c.word("within") {
        Some(c) => length::length(c.skip("the next")),
        None => length::length(c).and_then(|(length, end)| Some((length, inside(end)?))),
    };
    found.extend(within.map(|(length, end)| (Expr::Within(length), end)));
    found
}

/// 明天這個時候, "this time next week".
fn same_time(c: Cursor<'_>) -> One<'_, Length> {
    const DAYS: [(&str, i64); 4] = [
        ("昨天|yesterday", -1),
        ("明天|tomorrow", 1),
        ("后天", 2),
        ("下周|下礼拜|下星期|next week", 7),
    ];
    let (days, end) = match c.word("this time|same time|at this time|at the same time") {
        Some(rest) => rest.lookup(&DAYS)?,
        None => c.lookup(&DAYS).and_then(|(days, rest)| {
            Some((
                days,
                rest.skip("的|at")
                    .word("这个时候|这时候|这个时间|同一时间|this time|the same time")?,
            ))
        })?,
    };
    Some((Length::of(days, Unit::Day), end))
}

fn whole_days_or_hours(period: Period) -> Expr {
    match period {
        Period::Lasting(Day::TODAY, length) if !length.is_whole_days() => Expr::Hours(length),
        period => Expr::Period(period),
    }
}

/// 內 in the sense of "within".
fn inside(c: Cursor<'_>) -> Option<Cursor<'_>> {
    c.word("内|之内|以内")?.unless("容|湖|科|部|衣|裤|用|政|训|坜")
}

fn deadline_suffix(c: Cursor<'_>) -> Option<Cursor<'_>> {
    chinese::before(c).or_else(|| c.word("为止|截止"))
}

/// Adds to `found` whatever `extend` makes of each reading already there.
fn grow<'a, T, I>(found: &mut Many<'a, T>, extend: impl Fn(&T, Cursor<'a>) -> I)
where
    I: IntoIterator<Item = (T, Cursor<'a>)>,
{
    let longer: Vec<_> = found.iter().flat_map(|(value, end)| extend(value, *end)).collect();
    found.extend(longer);
}

/// A moment that is only a day.
fn plain_day(moment: &Moment) -> Option<&Day> {
    moment.day.as_ref().filter(|_| moment.time.is_unsaid())
}
