//! From the pieces of a repeat to a [`Repeat`] that is anchored in time.

use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, ZonedDateTime};

use super::moment::{end_of, hours};
use super::{Purpose, Resolver, possible};
use crate::calendar::{DAY, HOUR, MINUTE, MonthDay, Weekday, YearDay, add_days, add_months};
use crate::repeat::{Days, END_OF_DAY, Hour, Repeat, Times};
use crate::syntax::{Day, End, Length, Moment, On, Reading, Recurrence, TimeOfDay, Unit};
use crate::{Error, Note};

/// The most times that a count may ask for. They are counted one by one.
const MOST_TIMES: i32 = 1000;

impl Resolver<'_> {
    /// The repeat, and its first time after now.
    pub fn repeat(&mut self, said: &Recurrence) -> Result<(Repeat, ZonedDateTime), Error> {
        self.repeat_after(said, self.now)
    }

    /// The repeat as a todo has it: today counts, whatever the hour.
    pub fn repeat_by_day(&mut self, said: &Recurrence) -> Result<Repeat, Error> {
        let last_night = self.at(self.today(), Hour(-1))?;
        let (repeat, _) = self.repeat_after(said, &last_night)?;
        Ok(repeat)
    }

    fn repeat_after(&mut self, said: &Recurrence, after: &ZonedDateTime) -> Result<(Repeat, ZonedDateTime), Error> {
        if said.interval.is_some_and(|seconds| seconds < MINUTE.into()) {
            return Err(Error::TooOften);
        }
        let start_day = said.start.as_ref().and_then(|start| start.day.as_ref());
        let from = self.date_from(start_day.unwrap_or(&Day::TODAY), self.today())?;
        let days = days(said, from, self.keeps_taiwans_holidays());
        let times = self.times(said, &days, from)?;
        let mut repeat = Repeat {
            days,
            times,
            start: from,
            until: None,
            except: said.except.clone(),
        };
        repeat.start = self.anchor(said, &repeat, after)?;
        let (first_day, first) = possible(repeat.next_with_day(after))?;

        // Anchored on its first time, a repeat is the same value however it was said.
        repeat.start = first_day;
        if let Times::Interval { first: anchor, .. } = &mut repeat.times {
            *anchor = first.timestamp();
        }
        repeat.until = self.until(said, from, &repeat, &first)?;
        possible(repeat.next_after(after))?;
        for note in repeat.notes(after) {
            self.note(note);
        }
        Ok((repeat, first))
    }

    /// The day from which cycles are counted.
    fn anchor(&mut self, said: &Recurrence, repeat: &Repeat, after: &ZonedDateTime) -> Result<Date, Error> {
        let from = repeat.start;
        if let (Some(phase), Some((every, _))) = (said.phase, said.every) {
            let wait = (phase - i32::from(from.month())).rem_euclid(every);
            return possible(add_months(from.first_of_month(), wait.into())).map(|month| month.max(from));
        }
        match said.every {
            _ if said.on.is_some() && said.start.as_ref().is_some_and(|start| start.day.is_some()) => {
                possible(repeat.days.every_cycle().first_from(from, from))
            }
            // 隔週五 starts with the coming Friday, whichever week that is in.
            _ if said.on.is_some() => {
                let every_cycle = Repeat {
                    days: repeat.days.every_cycle(),
                    ..repeat.clone()
                };
                Ok(possible(every_cycle.next_with_day(after))?.0)
            }
            // A bare 每三天 is an interval, so it first comes round in three days.
            Some((count @ 2.., Unit::Day)) if is_bare(said) && after == self.now => {
                possible(add_days(from, count.into()))
            }
            _ => Ok(from),
        }
    }

    fn times(&mut self, said: &Recurrence, days: &Days, from: Date) -> Result<Times, Error> {
        let in_part = |time: TimeOfDay| TimeOfDay {
            part: time.part.or(said.part),
            ..time
        };
        let start_time = said
            .start
            .as_ref()
            .map(|start| start.time)
            .filter(|time| !time.is_unsaid());
        let Some(every_seconds) = said.interval else {
            let given = said.window.map(|(from, _)| from).or(start_time).unwrap_or_default();
            let times = if said.times.is_empty() {
                &[given][..]
            } else {
                &said.times
            };
            if is_bare(said) && *days != Days::EVERY_DAY && self.purpose == Purpose::Reading {
                return Ok(Times::At(vec![self.now.time().into()]));
            }
            return self
                .hours_of_day(times.iter().map(|&time| in_part(time)), days)
                .map(Times::At);
        };

        let part = said.times.first().and_then(|time| time.part).or(said.part);
        let on_some_days = said.on.is_some() || said.every.is_some();
        let (first, last) = match (said.window, part) {
            (Some((first, last)), _) => (in_part(first), Some(last)),
            (None, Some(part)) => return Ok(window(hours(part).0, Hour(hours(part).1.0 - 1), every_seconds)),
            (None, None) if on_some_days && start_time.is_some() => (start_time.unwrap_or_default(), daily_end(said)),
            (None, None) if *days != Days::EVERY_DAY || !said.except.is_empty() || daily_end(said).is_some() => {
                let first = Hour((i64::from(Hour::from(self.now.time()).0) % every_seconds) as i32);
                let last = daily_end(said).map_or(Ok(END_OF_DAY.into()), |last| closing(first, last))?;
                return Ok(window(first, last, every_seconds));
            }
            (None, None) => {
                return Ok(Times::Interval {
                    first: self.first_of_interval(said, from, every_seconds)?.timestamp(),
                    every_seconds,
                });
            }
        };
        let first = match first.clock {
            Some(_) => Hour(possible(first.reading())?.by_day()),
            None => self.default_hour(first.part),
        };
        Ok(window(
            first,
            last.map_or(Ok(END_OF_DAY.into()), |last| closing(first, last))?,
            every_seconds,
        ))
    }

    /// Each bare hour in a list is the first to follow the one before: 八點、三點 are 08:00 and 15:00.
    fn hours_of_day(&mut self, times: impl Iterator<Item = TimeOfDay>, days: &Days) -> Result<Vec<Hour>, Error> {
        let mut found: Vec<Hour> = Vec::new();
        for time in times {
            if time.clock.is_some_and(|clock| clock.offset.is_some()) {
                return Err(Error::WrongKind);
            }
            found.push(
                match (time.clock.map(|_| possible(time.reading())).transpose()?, found.last()) {
                    (Some(reading @ Reading::EitherHalf(_)), Some(last)) => Hour(reading.after(last.0)),
                    (Some(reading), _) => Hour(reading.by_day()),
                    (None, _) => {
                        self.note(Note::DefaultHour);
                        self.default_hour(time.part)
                    }
                },
            );
        }
        for hour in &mut found {
            // Only the small hours belong to the night before, and only when not every day is alike.
            if *days == Days::EVERY_DAY || !(0..DAY + 7 * HOUR).contains(&hour.0) {
                hour.0 = hour.0.rem_euclid(DAY);
            }
        }
        found.sort();
        found.dedup();
        Ok(found)
    }

    fn first_of_interval(&mut self, said: &Recurrence, from: Date, every_seconds: i64) -> Result<ZonedDateTime, Error> {
        match &said.start {
            Some(start) if !start.time.is_unsaid() => self.reminder(start),
            Some(_) if from > self.today() => {
                self.note(Note::DefaultHour);
                self.at(from, self.default_hour(None))
            }
            _ => possible(self.now.checked_add(SignedDuration::from_secs(every_seconds)).ok()),
        }
    }

    fn until(
        &mut self,
        said: &Recurrence,
        from: Date,
        repeat: &Repeat,
        first: &ZonedDateTime,
    ) -> Result<Option<DateTime>, Error> {
        let Some(end) = &said.end else { return Ok(None) };
        let all_of = |day: Date| day.to_datetime(END_OF_DAY);
        Ok(Some(match end {
            End::Until(_) if daily_end(said).is_some() => return Ok(None),
            End::Until(Moment { day: Some(day), time }) if time.is_unsaid() => all_of(self.date_from(day, from)?),
            End::Until(last) => {
                let just_before = possible(first.checked_sub(SignedDuration::from_secs(1)).ok())?;
                let from = if said.start.is_some() { &just_before } else { self.now };
                Resolver::new(from, self.defaults, Purpose::Reading)
                    .range(None, last)?
                    .1
                    .datetime()
            }
            &End::After(length) if length.is_whole_days() && said.interval.is_none_or(|_| said.window.is_some()) => {
                let last = self.shift(repeat.start, length.plus(Length::of(-1, Unit::Day)))?;
                all_of(last)
            }
            &End::After(length) => self
                .later(if said.start.is_some() { first } else { self.now }, length)?
                .datetime(),
            &End::Count(1) => first.datetime(),
            &End::Count(count @ 2..=MOST_TIMES) => possible(repeat.upcoming(first).nth(count as usize - 2))?.datetime(),
            End::Count(_) => return Err(Error::Impossible),
        }))
    }
}

/// Whether only the interval was said, with no day, hour or start.
fn is_bare(said: &Recurrence) -> bool {
    said.on.is_none() && said.times.is_empty() && said.window.is_none() && said.part.is_none() && said.start.is_none()
}

/// In 每天每小時到晚上十點 the end closes each day, not the repeat.
fn daily_end(said: &Recurrence) -> Option<TimeOfDay> {
    match said.end {
        Some(End::Until(Moment { day: None, time }))
            if said.window.is_none() && (said.on.is_some() || said.every.is_some()) =>
        {
            Some(time)
        }
        _ => None,
    }
}

fn closing(first: Hour, last: TimeOfDay) -> Result<Hour, Error> {
    let reading = match last.clock {
        Some(_) => possible(last.reading())?,
        None => Reading::Exact(last.part.map_or(DAY, |part| end_of(part).0)),
    };
    Ok(Hour(reading.after(first.0)))
}

fn window(from: Hour, to: Hour, every_seconds: i64) -> Times {
    Times::Between {
        from: Hour(from.0.max(0)),
        to: Hour(to.0.clamp(0, 2 * DAY - 1)),
        every_seconds,
    }
}

/// With no days named, a repeat takes those of its first day.
fn days(said: &Recurrence, from: Date, keeps_holidays: bool) -> Days {
    let (every, unit) = said.every.unwrap_or((1, Unit::Day));
    let month = from.month().into();
    let day = from.day().into();
    match (said.on.clone(), unit) {
        (Some(On::Weekdays(on)), _) => Days::Weekly { every, on },
        (Some(On::MonthDays(on)), _) => Days::Monthly { every, on },
        (Some(On::YearDays(on)), _) => Days::Yearly { every, on },
        (Some(On::LunarDays(on)), _) => Days::LunarMonthly { on },
        (Some(On::Workdays), _) if keeps_holidays => Days::Workdays,
        (Some(On::DaysOff), _) if keeps_holidays => Days::Off,
        (Some(On::Workdays), _) => Days::Weekly {
            every: 1,
            on: Weekday::MONDAY_TO_FRIDAY.to_vec(),
        },
        (Some(On::DaysOff), _) => Days::Weekly {
            every: 1,
            on: Weekday::WEEKEND.to_vec(),
        },
        (None, Unit::Week) => Days::Weekly {
            every,
            on: vec![Weekday::of(from)],
        },
        (None, Unit::Month) => Days::Monthly {
            every,
            on: vec![MonthDay::Day(day)],
        },
        (None, Unit::Year) => Days::Yearly {
            every,
            on: vec![YearDay::fixed(month, day)],
        },
        (None, _) => Days::Daily { every },
    }
}
