//! Times of day, and which hour of the 24 they mean.

use crate::calendar::{DAY, HOUR, MINUTE};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeOfDay {
    pub part: Option<Part>,
    pub clock: Option<Clock>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// 凌晨, which belongs to the date named.
    Dawn,
    Morning,
    Noon,
    Afternoon,
    Evening,
    AfterWork,
    Night,
    /// 半夜, which runs into the next date.
    Midnight,
    EndOfDay,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub hour: i32,
    pub minute: i32,
    pub second: i32,
    /// Minutes short of that time, as in "ten to five".
    pub short_by: i32,
    pub dial: Dial,
    /// Seconds east of UTC, if the text gave an offset.
    pub offset: Option<i32>,
}

/// What the text says about the half of the day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dial {
    Unsaid,
    Am,
    Pm,
    TwentyFour,
}

/// A time of day in seconds from the midnight that starts the day named. It may pass 24 hours.
#[derive(Clone, Copy)]
pub enum Reading {
    Exact(i32),
    /// This, or twelve hours later.
    EitherHalf(i32),
}

impl Clock {
    pub const fn new(hour: i32, minute: i32, dial: Dial) -> Self {
        Self {
            hour,
            minute,
            second: 0,
            short_by: 0,
            dial,
            offset: None,
        }
    }
}

impl TimeOfDay {
    pub fn is_unsaid(self) -> bool {
        self == Self::default()
    }

    pub fn exists(self) -> bool {
        self.clock.is_none() || self.reading().is_some()
    }

    /// The clock time in the light of the part of the day. `None` if there is no clock time, or no such time.
    pub fn reading(self) -> Option<Reading> {
        let Clock {
            hour,
            minute,
            second,
            short_by,
            dial,
            ..
        } = self.clock?;
        if minute > 59
            || second > 59
            || hour > 24
            || (hour == 24 && minute + second > 0 && self.part.is_none() && dial == Dial::Unsaid)
        {
            return None;
        }
        let seconds = |hour: i32| hour * HOUR + (minute - short_by) * MINUTE + second;
        let at_night = matches!(self.part, Some(Part::Evening | Part::Night | Part::Midnight));
        let hour = match (dial, self.part, hour) {
            (Dial::Am, _, 13..) | (Dial::Pm, _, 0 | 24) => return None,
            (Dial::Am, _, 0..=5 | 12) if at_night => hour % 12 + 24,
            (Dial::Am, None | Some(Part::Dawn | Part::Morning | Part::Noon), _) => hour % 12,
            (Dial::Am, ..) | (Dial::Pm, Some(Part::Dawn | Part::Morning), _) => return None,
            (Dial::Pm, _, 12) if at_night => 24,
            (Dial::Pm, ..) => hour % 12 + 12,
            (Dial::Unsaid, None, 1..=12) => return Some(Reading::EitherHalf(seconds(hour))),
            (_, None, _) => hour,
            (_, Some(part), _) => part.hour(hour)?,
        };
        Some(Reading::Exact(seconds(hour)))
    }
}

impl Part {
    /// Two parts said together: 今晚凌晨 is the small hours after tonight.
    pub fn narrowed(self, later: Self) -> Option<Self> {
        match (self, later) {
            (Self::Night, Self::Dawn | Self::Midnight) => Some(Self::Midnight),
            (Self::Afternoon, Self::Evening | Self::AfterWork) | (Self::AfterWork, Self::Night) => Some(later),
            _ => None,
        }
    }

    /// The hour of the day that `hour` means in this part of it.
    fn hour(self, hour: i32) -> Option<i32> {
        Some(match (self, hour) {
            (Self::Dawn, 12) => 0,
            (Self::Dawn, 0..=9) | (Self::Morning, 0..=12) | (Self::Noon, 10..=14) => hour,
            (Self::Noon, 1..=2) => hour + 12,
            (Self::Evening | Self::Night | Self::Midnight, 0 | 12 | 24) => 24,
            (Self::Night, 1..=4) | (Self::Midnight, 1..=6) => hour + 24,
            (Self::Dawn | Self::Morning | Self::Noon | Self::EndOfDay, _) | (_, 0 | 24) => return None,
            (Self::Night | Self::Midnight, 13..=16) => return None,
            (_, 1..=11) => hour + 12,
            _ => hour,
        })
    }
}

impl Reading {
    /// On a given day, a bare 1 to 6 o'clock is in the afternoon.
    pub fn by_day(self) -> i32 {
        match self {
            Self::EitherHalf(seconds) if seconds <= 6 * HOUR + 59 * MINUTE + 59 => seconds + DAY / 2,
            Self::Exact(seconds) | Self::EitherHalf(seconds) => seconds,
        }
    }

    /// The first time that the clock shows this after `seconds`.
    pub fn after(self, seconds: i32) -> i32 {
        let (time, cycle) = match self {
            Self::Exact(time) => (time, DAY),
            Self::EitherHalf(time) => (time, DAY / 2),
        };
        seconds + 1 + (time - seconds - 1).rem_euclid(cycle)
    }
}
