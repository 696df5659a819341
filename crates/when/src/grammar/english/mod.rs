//! English words and word order, written or dictated.

mod clock;
mod day;
mod period;

pub use self::clock::{day_and_part, loose_clock, meridiem, part, spoken_clock};
pub use self::day::{WEEKDAYS, days, month_day, weekday};
pub use self::period::{periods, year};

use crate::cursor::Cursor;
use crate::text::is_han;

pub const WORKDAY: &str = "work day|work days|working day|working days|business day|business days";

/// Whether a phrase could end here: no noun follows that a number before it might be counting.
pub fn at_pause(c: Cursor<'_>) -> bool {
    let joins = "at|on|in|to|for|and|or|of|that|about|then|so|please|from|until|till|every|each|with|i|remind|\
                 today|tomorrow|tonight|this|next|around|starting|sharp|only|instead|not|but|pls|plz";
    c.trim()
        .peek()
        .is_none_or(|next| !next.is_alphanumeric() && !is_han(next) && !"%$/:".contains(next))
        || c.sees(joins)
}
