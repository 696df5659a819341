//! The ways to read a time: as it stands, for a reminder, for a todo, for a question.

use std::cell::RefCell;
use std::collections::HashMap;

use jiff::civil::Date;
use jiff::{SignedDuration, ZonedDateTime};

use crate::calendar::{DAY, HOUR, MINUTE, add_days};
use crate::cursor::Source;
use crate::repeat::{Hour, Times};
use crate::resolve::{Purpose, Resolver, possible};
use crate::syntax::{Day, Expr, Length, Moment, Period, Reading};
use crate::{Deadline, Defaults, Error, MAX_CHARS, Note, Schedule, When, grammar};

/// Reads times as of one instant, in its zone.
#[derive(Clone, Debug)]
pub struct Reader {
    now: ZonedDateTime,
    defaults: Defaults,
}

impl Reader {
    /// `now` is truncated to whole seconds.
    pub fn new(now: ZonedDateTime, defaults: Defaults) -> Self {
        let fraction = SignedDuration::from_nanos(now.subsec_nanosecond().into());
        Self {
            now: now.checked_sub(fraction).unwrap_or(now),
            defaults,
        }
    }

    /// The time that words are read from.
    pub fn now(&self) -> &ZonedDateTime {
        &self.now
    }

    /// The whole text or nothing, by the calendar.
    pub fn read(&self, text: &str) -> Result<When, Error> {
        let mut resolver = self.resolver(Purpose::Reading);
        let hours = |(start, end)| When::Range {
            start,
            end,
            whole_days: false,
        };
        let (first, last) = match parse(text)? {
            Expr::Moment(moment) if moment.time.clock.is_some() => {
                return Ok(When::DateTime(resolver.instant(&moment)?.1));
            }
            Expr::Moment(moment) => {
                let date = resolver.date_of_part(&moment)?;
                return Ok(match (moment.time.part, resolver.stretch(&moment)?) {
                    (None, _) => When::Date(date),
                    (_, Some(stretch)) => hours(stretch),
                    (part, None) => When::DateTime(resolver.at(date, resolver.default_hour(part))?),
                });
            }
            // How long 等一下 is, is a reminder's setting and not a fact.
            Expr::Soon => return Err(Error::NotATime),
            Expr::Offset(length) => return Ok(When::DateTime(resolver.later(&self.now, length)?)),
            Expr::Duration(length) => {
                return Ok(When::Duration {
                    seconds: length.nominal_seconds,
                });
            }
            Expr::Repeat(said) => {
                let (repeat, _) = resolver.repeat(&said)?;
                return Ok(When::Repeat {
                    next: repeat.upcoming(&self.now).take(3).collect(),
                    repeat,
                });
            }
            Expr::Before(period) => return Ok(When::Date(self.by(resolver.period(&period)?))),
            span => match self.extent(&mut resolver, &span)? {
                Extent::Days(first, last) => (first, last),
                Extent::Hours(start, end) => return Ok(hours((start, end))),
            },
        };
        Ok(When::Range {
            start: resolver.at(first, Hour(0))?,
            end: resolver.at(last, Hour(DAY))?,
            whole_days: true,
        })
    }

    /// A reminder's time. A missing hour takes a default, a bare duration counts from now, a range gives its
    /// start, and a span such as 下週 gives its first day still ahead. A time already past is returned as it is.
    pub fn schedule(&self, text: &str) -> Result<Schedule, Error> {
        self.schedule_of(parse(text)?)
    }

    /// Moves something now set for `current`. A time alone keeps its day, a day alone keeps its hour, and a bare
    /// duration shifts it (from now, if `current` is past). Anything fuller is as [`schedule`](Self::schedule).
    pub fn reschedule(&self, text: &str, current: &ZonedDateTime) -> Result<Schedule, Error> {
        let mut resolver = self.resolver(Purpose::Request);
        let current = current.with_time_zone(self.now.time_zone().clone());
        let hour = Hour::from(current.time());
        let at = match parse(text)? {
            Expr::Duration(length) => resolver.later((&current).max(&self.now), length)?,
            Expr::Moment(Moment { day: Some(day), time }) if time.is_unsaid() => {
                let date = resolver.date(&day)?;
                resolver.at(date, hour)?
            }
            Expr::Period(period) => {
                let date = self.first_ahead(&mut resolver, &period, hour)?;
                resolver.at(date, hour)?
            }
            Expr::Moment(Moment { day: None, time }) if current.date() >= self.now.date() && time.clock.is_some() => {
                let halves =
                    halves(possible(time.reading())?, hour).map(|seconds| resolver.on(current.date(), seconds, time));
                let [likely, other] = halves;
                let likely = likely?;
                let other = other?;
                if likely <= self.now && other > self.now {
                    other
                } else {
                    likely
                }
            }
            Expr::Moment(Moment { day: None, time }) if current.date() > self.now.date() => {
                resolver.note(Note::DefaultHour);
                resolver.at(current.date(), resolver.default_hour(time.part))?
            }
            fuller => return self.schedule_of(fuller),
        };
        Ok(Schedule {
            at,
            repeat: None,
            notes: resolver.into_notes(),
        })
    }

    /// A todo's due date. A span gives its last day, a bare duration counts from today, and a repeat gives its
    /// first day, for which today counts.
    pub fn deadline(&self, text: &str) -> Result<Deadline, Error> {
        let mut resolver = self.resolver(Purpose::Request);
        let today = self.now.date();
        let timed = |at: ZonedDateTime| (at.date(), Some(at.time()));
        let mut repeat = None;
        let (date, time) = match parse(text)? {
            Expr::Moment(moment) if moment.time.clock.is_some() => timed(resolver.instant(&moment)?.1),
            Expr::Moment(moment) => (
                resolver.date_from(moment.day.as_ref().unwrap_or(&Day::TODAY), today)?,
                None,
            ),
            Expr::Soon => (today, None),
            Expr::Duration(length) | Expr::Within(length) if length.is_whole_days() => {
                (resolver.shift(today, length)?, None)
            }
            Expr::Duration(length) | Expr::Offset(length) => timed(resolver.later(&self.now, length)?),
            Expr::Before(period) => (self.by(resolver.period(&period)?), None),
            Expr::Repeat(said) if said.interval.is_some() => return Err(Error::WrongKind),
            Expr::Repeat(said) => {
                let rule = repeat.insert(resolver.repeat_by_day(&said)?);
                let hour_said = said.window.is_some() || said.times.iter().any(|time| time.clock.is_some());
                match &rule.times {
                    // A todo due on Friday at midnight stays Friday's.
                    Times::At(hours) if hour_said => (
                        rule.start,
                        hours.first().map(|&hour| hour.min(Hour(DAY - MINUTE)).time()),
                    ),
                    _ => (rule.start, None),
                }
            }
            span => match self.extent(&mut resolver, &span)? {
                Extent::Days(_, last) => (last, None),
                Extent::Hours(_, end) => timed(end),
            },
        };
        let mut notes = resolver.into_notes();
        notes.retain(|&note| note != Note::DefaultHour);
        Ok(Deadline {
            date,
            time,
            repeat,
            notes,
        })
    }

    /// The days that a question is about: the first and the last, both included. A bare weekday that is today
    /// means today.
    pub fn days(&self, text: &str) -> Result<(Date, Date), Error> {
        self.days_for(Purpose::Reading, text)
    }

    /// Like [`days`](Self::days), but 明天 before 04:00 is the day about to dawn, as it is for a reminder.
    pub fn days_of_plans(&self, text: &str) -> Result<(Date, Date), Error> {
        self.days_for(Purpose::Request, text)
    }

    fn days_for(&self, purpose: Purpose, text: &str) -> Result<(Date, Date), Error> {
        let mut resolver = self.resolver(purpose);
        let today = self.now.date();
        let day = match parse(text)? {
            Expr::Moment(Moment { day: Some(day), .. }) => resolver.date_from(&day, today)?,
            Expr::Moment(moment) if moment.time.clock.is_some() => resolver.instant(&moment)?.0,
            Expr::Moment(_) | Expr::Soon => today,
            Expr::Offset(length) => resolver.later(&self.now, length)?.date(),
            Expr::Before(period) => {
                let last = self.by(resolver.period(&period)?);
                return Ok((today.min(last), last));
            }
            Expr::Duration(length) if length.is_whole_days() => {
                return resolver.period(&Period::Lasting(Day::TODAY, length));
            }
            span => {
                return Ok(match self.extent(&mut resolver, &span)? {
                    Extent::Days(first, last) => (first, last),
                    Extent::Hours(start, end) => {
                        (start.date(), end.saturating_sub(SignedDuration::from_secs(1)).date())
                    }
                });
            }
        };
        Ok((day, day))
    }

    fn resolver(&self, purpose: Purpose) -> Resolver<'_> {
        Resolver::new(&self.now, &self.defaults, purpose)
    }

    fn schedule_of(&self, expr: Expr) -> Result<Schedule, Error> {
        let mut resolver = self.resolver(Purpose::Request);
        let mut repeat = None;
        let at = match expr {
            Expr::Within(length) if length.is_whole_days() => {
                resolver.reminder(&Moment::on(Day::TODAY.shifted(length)))?
            }
            Expr::Offset(length) | Expr::Duration(length) | Expr::Within(length) => {
                resolver.later(&self.now, length)?
            }
            Expr::Soon => {
                resolver.note(Note::DefaultHour);
                resolver.soon()?
            }
            Expr::Range(Some(from), to) if from.time.clock.is_some() => resolver.range(Some(&from), &to)?.0,
            Expr::Moment(moment) | Expr::Range(Some(moment), _) => resolver.reminder(&moment)?,
            Expr::Period(period) | Expr::Before(period) => {
                let morning = resolver.default_hour(None);
                let date = self.first_ahead(&mut resolver, &period, morning)?;
                resolver.reminder(&Moment::on(Day::date(
                    Some(date.year().into()),
                    date.month().into(),
                    date.day().into(),
                )))?
            }
            Expr::Repeat(said) => {
                let (rule, first) = resolver.repeat(&said)?;
                repeat = Some(rule);
                first
            }
            Expr::Hours(_) | Expr::Range(None, _) => return Err(Error::WrongKind),
        };
        Ok(Schedule {
            at,
            repeat,
            notes: resolver.into_notes(),
        })
    }

    /// The first day of `period` on which `hour` is still to come, or else its last.
    fn first_ahead(&self, resolver: &mut Resolver<'_>, period: &Period, hour: Hour) -> Result<Date, Error> {
        let (first, last) = resolver.period(period)?;
        let passed = Hour::from(self.now.time()) >= hour;
        Ok(possible(add_days(self.now.date(), passed.into()))?.min(last).max(first))
    }

    /// 下週前 is by the day that it starts; 這週前, which has started, is by its end.
    fn by(&self, (first, last): (Date, Date)) -> Date {
        if first > self.now.date() { first } else { last }
    }

    fn extent(&self, resolver: &mut Resolver<'_>, span: &Expr) -> Result<Extent, Error> {
        let today = self.now.date();
        let (first, last) = match span {
            Expr::Period(period) => resolver.period(period)?,
            Expr::Within(length) if length.is_whole_days() => (today, resolver.shift(today, *length)?),
            Expr::Within(length) | Expr::Hours(length) if *length != Length::default() => {
                let other = resolver.later(&self.now, *length)?;
                return Ok(Extent::Hours(
                    other.clone().min(self.now.clone()),
                    other.max(self.now.clone()),
                ));
            }
            Expr::Range(
                Some(Moment {
                    day: Some(first),
                    time: from,
                }),
                Moment {
                    day: Some(last),
                    time: to,
                },
            ) if from.is_unsaid() && to.is_unsaid() => resolver.between(first, last)?,
            Expr::Range(from, to) => {
                return resolver
                    .range(from.as_ref(), to)
                    .map(|(start, end)| Extent::Hours(start, end));
            }
            _ => return Err(Error::WrongKind),
        };
        Ok(Extent::Days(first, last))
    }
}

/// What a span covers.
enum Extent {
    /// Both included.
    Days(Date, Date),
    Hours(ZonedDateTime, ZonedDateTime),
}

/// The two hours that a reading may mean for something now set at `current`, the likelier first.
fn halves(reading: Reading, current: Hour) -> [i32; 2] {
    let Reading::EitherHalf(early) = reading else {
        return [reading.by_day(); 2];
    };
    let late = early + DAY / 2;
    // An alarm at seven moves to half past six, but a meeting at nine does not move to three at night.
    let at_night = early < 7 * HOUR && current.0 >= 8 * HOUR;
    let late_is_nearer = (late - current.0).abs() < (early - current.0).abs() && early < 12 * HOUR;
    if at_night || late_is_nearer {
        [late, early]
    } else {
        [early, late]
    }
}

pub(crate) fn parse(text: &str) -> Result<Expr, Error> {
    if text.chars().nth(MAX_CHARS).is_some() {
        return Err(Error::TooLong);
    }
    // Weighing a sentence's readings asks many things about the same few words.
    const MOST_REMEMBERED: usize = 256;
    thread_local! {
        static PARSED: RefCell<HashMap<String, Result<Expr, Error>>> = RefCell::default();
    }
    PARSED.with_borrow_mut(|parsed| {
        if parsed.len() >= MOST_REMEMBERED {
            parsed.clear();
        }
        parsed
            .entry(text.to_owned())
            .or_insert_with(|| parse_afresh(text))
            .clone()
    })
}

fn parse_afresh(text: &str) -> Result<Expr, Error> {
    let source = Source::whole(text);
    let found = grammar::expressions(source.start().trim())
        .into_iter()
        .find(|(_, end)| end.skip("。|.|,|的|'s").at_end());
    match found.filter(|_| !source.exhausted()) {
        Some((expr, _)) if expr.exists() => Ok(expr),
        Some(_) => Err(Error::Impossible),
        None => Err(Error::NotATime),
    }
}
