//! Questions about how a time was put, rather than when it is.

use crate::calendar::HOUR;
use crate::reader::parse;
use crate::syntax::{Day, Expr, Moment, Reading, TimeOfDay};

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
