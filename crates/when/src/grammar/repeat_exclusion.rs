//! The days that a repeat leaves out: 除了週日, 假日除外, 週末不用, "except holidays".

use super::{AND, repeat_days};
use crate::calendar::Weekday;
use crate::cursor::{Cursor, Many};
use crate::repeat::Exclusion;
use crate::syntax::{On, Recurrence};

const BEFORE: &str = "除了|除|扣掉|不含|不包括|不包含|跳过|except|except for|except on|except the|apart from|but not|but not on|\
                      not on|excluding|other than|skipping|skip|but skip|but|bar|barring|save for|aside from|minus";
const AFTER: &str = "除外|不用|不必|不要|休息|跳过|不算|暂停";
const HOLIDAYS: &str = "国定假日|国定假期|连假|holiday|holidays|public holidays|national holidays|bank holidays";

/// Every reading of the days that are left out, with the words that say so.
pub fn exclusions(c: Cursor<'_>) -> Many<'_, Exclusion> {
    let lead = c.word(BEFORE);
    let mut found = Vec::new();
    for (days, end) in days(lead.unwrap_or(c.skip("但|但是|不过"))) {
        let closed = end.skip("就|都").word(AFTER);
        let end = match lead {
            Some(_) => Some(closed.unwrap_or(end.skip("以外|之外|外"))),
            None => closed,
        };
        found.extend(end.map(|end| (days, end)));
    }
    found
}

/// Every reading of a list of weekdays and holidays.
pub fn days(c: Cursor<'_>) -> Many<'_, Exclusion> {
    let mut found = one_kind(c);
    while let Some((so_far, end)) = found.iter().max_by_key(|(_, end)| end.position()).cloned() {
        let more = end.word(AND).or(end.word("or|或")).map(one_kind).unwrap_or_default();
        if more.is_empty() {
            break;
        }
        found.extend(more.into_iter().map(|(days, end)| (so_far.and(&days), end)));
    }
    found
}

fn one_kind(c: Cursor<'_>) -> Many<'_, Exclusion> {
    let of = |weekdays: &[Weekday], holidays| Exclusion {
        weekdays: weekdays.to_vec(),
        holidays,
    };
    if let Some(end) = c.word(HOLIDAYS) {
        return vec![(of(&[], true), end)];
    }
    if let Some(end) = c.word("周末|六日|weekend|weekends") {
        return vec![(of(Weekday::WEEKEND, false), end)];
    }
    let mut found = Vec::new();
    for ((on, _), end) in repeat_days::days(c, &Recurrence::default()) {
        match on {
            On::Weekdays(weekdays) if !weekdays.is_empty() => found.push((of(&weekdays, false), end)),
            On::DaysOff => found.push((of(Weekday::WEEKEND, true), end)),
            _ => {}
        }
    }
    found
}
