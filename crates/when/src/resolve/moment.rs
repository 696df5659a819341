//! Which instant a day and a time of day are.

use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, ZonedDateTime};

use super::{Purpose, Resolver, possible};
use crate::calendar::{DAY, HOUR, add_days};
use crate::repeat::{END_OF_DAY, Hour};
use crate::syntax::{Day, Moment, Part, Reading, TimeOfDay};
use crate::{Defaults, Error, Note};

impl Resolver<'_> {
    /// The instant of a moment that has a clock time, and the day that it was said to be on.
    pub fn instant(&mut self, moment: &Moment) -> Result<(Date, ZonedDateTime), Error> {
        let reading = possible(moment.time.reading())?;
        let Some(day) = &moment.day else {
            return self.next_showing(moment.time, self.now);
        };
        let mut date = self.date_from(day, self.today())?;
        let mut at = self.on(date, reading.by_day(), moment.time)?;
        if at <= *self.now && date == self.today() {
            let later_today = self.on(date, reading.by_day() + DAY / 2, moment.time)?;
            if self.notes.contains(&Note::TomorrowIsDawning) {
                // 明天凌晨一點, said at two, can only be the calendar's tomorrow.
                self.notes.retain(|&note| note != Note::TomorrowIsDawning);
                date = possible(add_days(date, 1))?;
            } else if *day == Day::TODAY
                && matches!(reading, Reading::EitherHalf(_))
                && later_today > *self.now
                && later_today.date() == date
            {
                return Ok((date, later_today));
            } else if !matches!(
                day,
                Day::Yearly(..) | Day::Checked(..) | Day::Coinciding(..) | Day::Shifted(..)
            ) {
                date = self.date_from(day, possible(add_days(date, 1))?)?;
            }
            at = self.on(date, reading.by_day(), moment.time)?;
        }
        // 今晚一點, said at half past midnight, is in half an hour.
        if *day == Day::TODAY && reading.by_day() >= DAY && self.in_small_hours() {
            let sooner = self.on(date, reading.by_day() - DAY, moment.time)?;
            at = if sooner > *self.now { sooner } else { at };
        }
        Ok((date, at))
    }

    /// The first instant after `after` at which the clock shows `time`.
    fn next_showing(&self, time: TimeOfDay, after: &ZonedDateTime) -> Result<(Date, ZonedDateTime), Error> {
        let reading = possible(time.reading())?;
        // Starting from the day before allows for a time given in another zone.
        let mut seconds = reading.after(-DAY - 1);
        loop {
            let at = self.on(after.date(), seconds, time)?;
            if at > *after {
                return Ok((at.date(), at));
            }
            seconds = reading.after(seconds);
        }
    }

    /// `seconds` into `date`, in the zone of `time` if it gave one.
    pub fn on(&self, date: Date, seconds: i32, time: TimeOfDay) -> Result<ZonedDateTime, Error> {
        let Some(offset) = time.clock.and_then(|clock| clock.offset) else {
            return self.at(date, Hour(seconds));
        };
        let zone = TimeZone::fixed(possible(Offset::from_seconds(offset).ok())?);
        let at = possible(
            Hour(seconds)
                .on(date)
                .and_then(|wall| wall.to_zoned_datetime(zone).ok()),
        )?;
        Ok(at.with_time_zone(self.now.time_zone().clone()))
    }

    /// The instant of a reminder, for which a moment with no hour takes a default.
    pub fn reminder(&mut self, moment: &Moment) -> Result<ZonedDateTime, Error> {
        if moment.time.clock.is_some() {
            return Ok(self.instant(moment)?.1);
        }
        let part = moment.time.part;
        let date = self.date_of_part(moment)?;
        let at = self.at(date, self.default_hour(part))?;
        self.note(Note::DefaultHour);
        if at > *self.now || date != self.today() {
            return Ok(at);
        }
        // Nobody calls this morning "Monday morning" once it has begun.
        if matches!(moment.day, Some(Day::Weekday(_))) {
            return self.at(possible(add_days(date, 7))?, self.default_hour(part));
        }
        self.note(Note::MovedLaterToday);
        let Defaults {
            noon,
            afternoon,
            evening,
            night,
            ..
        } = *self.defaults;
        let next_default = [noon, afternoon, evening, night]
            .into_iter()
            .filter(|&time| part.is_none() && time > self.now.time())
            .min();
        let last_minute = self.at(date, Hour::from(Time::constant(23, 59, 0, 0)))?;
        match next_default {
            Some(time) => self.at(date, time.into()),
            None if last_minute > *self.now => Ok(self.soon()?.min(last_minute)),
            None => self.soon(),
        }
    }

    pub fn soon(&self) -> Result<ZonedDateTime, Error> {
        possible(
            self.now
                .checked_add(SignedDuration::from_mins(self.defaults.soon_minutes.into()))
                .ok(),
        )
    }

    /// The date of a moment with no clock time. A part of the day is today's until it is over.
    pub fn date_of_part(&mut self, moment: &Moment) -> Result<Date, Error> {
        let Some(part) = moment.time.part else {
            return self.date(moment.day.as_ref().unwrap_or(&Day::TODAY));
        };
        let over = Hour::from(self.now.time()) >= hours(part).1.max(self.default_hour(Some(part)));
        let from = possible(add_days(self.today(), over.into()))?;
        match &moment.day {
            None => Ok(from),
            Some(day @ (Day::Weekday(_) | Day::During(_))) => self.date_from(day, from),
            Some(day) => self.date_from(day, self.today()),
        }
    }

    pub fn default_hour(&self, part: Option<Part>) -> Hour {
        match part {
            Some(Part::Dawn) => Hour(5 * HOUR),
            None | Some(Part::Morning) => self.defaults.morning.into(),
            Some(Part::Noon) => self.defaults.noon.into(),
            Some(Part::Afternoon) => self.defaults.afternoon.into(),
            Some(Part::EndOfDay) if self.purpose == Purpose::Reading => END_OF_DAY.into(),
            Some(Part::Evening | Part::AfterWork | Part::EndOfDay) => self.defaults.evening.into(),
            Some(Part::Night) => self.defaults.night.into(),
            Some(Part::Midnight) => Hour(DAY),
        }
    }

    /// The hours that a part of the day covers, or `None` for one that is a point, such as noon.
    pub fn stretch(&mut self, moment: &Moment) -> Result<Option<(ZonedDateTime, ZonedDateTime)>, Error> {
        let Some(part @ (Part::Dawn | Part::Morning | Part::Afternoon | Part::Evening | Part::Night)) =
            moment.time.part
        else {
            return Ok(None);
        };
        let date = self.date_of_part(moment)?;
        let (from, to) = hours(part);
        Ok(Some((self.at(date, from)?, self.at(date, to)?)))
    }

    /// A range with a time of day at either end. The end is the first that fits after the start.
    pub fn range(&mut self, from: Option<&Moment>, to: &Moment) -> Result<(ZonedDateTime, ZonedDateTime), Error> {
        let start = match from {
            None => self.now.clone(),
            Some(from) if from.time.clock.is_some() => self.range_start(from, to.time)?,
            Some(from) => {
                let date = self.date_of_part(from)?;
                self.at(date, from.time.part.map_or(Hour(0), |part| hours(part).0))?
            }
        };
        let end = match (&to.day, to.time.reading()) {
            (None, Some(_)) => self.next_showing(to.time, &start)?.1,
            (day, reading) => {
                let date = day
                    .as_ref()
                    .map_or(Ok(start.date()), |day| self.date_from(day, start.date()))?;
                self.on(
                    date,
                    reading.map_or(to.time.part.map_or(DAY, |part| end_of(part).0), Reading::by_day),
                    to.time,
                )?
            }
        };
        possible((start < end).then_some((start, end)))
    }

    /// 九點到六點 is a working day, whatever the time now.
    fn range_start(&mut self, from: &Moment, to: TimeOfDay) -> Result<ZonedDateTime, Error> {
        let crosses_noon = match (from.time.reading(), to.reading()) {
            (Some(Reading::EitherHalf(start)), Some(end)) => {
                (7 * HOUR..12 * HOUR).contains(&start) && (12 * HOUR..19 * HOUR).contains(&end.after(start))
            }
            _ => false,
        };
        let time = if crosses_noon {
            TimeOfDay {
                part: Some(Part::Morning),
                ..from.time
            }
        } else {
            from.time
        };
        Ok(self.instant(&Moment { time, ..from.clone() })?.1)
    }
}

/// When a part of the day starts and ends.
pub fn hours(part: Part) -> (Hour, Hour) {
    let (from, to) = match part {
        Part::Dawn => (0, 6),
        Part::Morning => (6, 12),
        Part::Noon => (12, 13),
        Part::Afternoon => (12, 18),
        Part::Evening => (17, 20),
        Part::AfterWork | Part::Night => (18, 24),
        Part::Midnight | Part::EndOfDay => (24, 24),
    };
    (Hour(from * HOUR), Hour(to * HOUR))
}

/// Where a range ends that runs until a part of the day: 到中午 stops at noon, 到晚上 takes in the evening.
pub fn end_of(part: Part) -> Hour {
    let (from, to) = hours(part);
    if matches!(part, Part::Noon | Part::AfterWork) {
        from
    } else {
        to
    }
}
