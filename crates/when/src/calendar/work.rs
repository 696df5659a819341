//! Taiwan's government work calendar.
//!
//! Source: 政府資料開放平台 dataset 14718 (中華民國政府行政機關辦公日曆表), CC BY 4.0.

use jiff::civil::Date;

use super::{Weekday, walk};

/// How a year departs from Monday to Friday. A day is written as its month times 100, plus its day.
struct Year {
    year: i16,
    off: &'static [i16],
    worked: &'static [i16],
}

const YEARS: &[Year] = &[
    Year {
        year: 2025,
        off: &[
            101, 127, 128, 129, 130, 131, 228, 403, 404, 530, 929, 1006, 1010, 1024, 1225,
        ],
        worked: &[208],
    },
    Year {
        year: 2026,
        off: &[
            101, 216, 217, 218, 219, 220, 227, 403, 406, 501, 619, 925, 928, 1009, 1026, 1225,
        ],
        worked: &[],
    },
    Year {
        year: 2027,
        off: &[
            101, 204, 205, 208, 209, 210, 301, 405, 406, 430, 609, 915, 928, 1011, 1025, 1224, 1231,
        ],
        worked: &[],
    },
];

/// Whether offices open on `date`, or `None` for a year that is not in the table.
pub fn is_workday(date: Date) -> Option<bool> {
    let year = YEARS.iter().find(|row| row.year == date.year())?;
    let day = i16::from(date.month()) * 100 + i16::from(date.day());
    Some(if is_weekend(date) {
        year.worked.contains(&day)
    } else {
        !year.off.contains(&day)
    })
}

/// Like [`is_workday`], taking Monday to Friday for an unknown year.
pub fn is_likely_workday(date: Date) -> bool {
    is_workday(date).unwrap_or(!is_weekend(date))
}

/// The day `count` workdays after `date`, or before it if `count` is negative.
pub fn add_workdays(date: Date, count: i64) -> Option<Date> {
    let Some(skipped) = count.unsigned_abs().checked_sub(1) else {
        return Some(date);
    };
    walk(date, count.signum())
        .skip(1)
        .filter(|&day| is_likely_workday(day))
        .nth(skipped.try_into().ok()?)
}

pub fn is_weekend(date: Date) -> bool {
    Weekday::of(date) >= Weekday::Saturday
}
