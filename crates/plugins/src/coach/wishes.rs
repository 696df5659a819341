//! The days and hours in which the owner wants work planned: their usual hours from the settings, overridden by what
//! they have just said.

use guanjia_engine::Context;
use guanjia_engine::config::keys;
use guanjia_engine::plugin::TimeRange;
use guanjia_engine::services::schedule::{self, each_day, gaps, week_of};
use guanjia_messages::{Error, Result, msg};
use guanjia_when::text::fold;
use guanjia_when::{Note, Reader, Shape, When, almanac};
use jiff::ToSpan;
use jiff::civil::{Date, Time, Weekday};
use serde::{Deserialize, Serialize};

use super::settings;

const MAX_DAYS: i64 = 92;
/// The time at which a vague period such as "in the evening" ends.
const LATEST: Time = Time::constant(22, 0, 0, 0);
/// Nothing is planned to start sooner than this, so that the owner has time to approve it.
const NOTICE_SECONDS: i64 = 15 * 60;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Wishes {
    days: Option<(Date, Date)>,
    hours: Option<(Time, Time)>,
    /// The first instant that is too late.
    pub(super) deadline: Option<i64>,
    pub(super) on_days_off: bool,
}

/// Returns the first instant at which something that is due on `day`, at `time` if given, is overdue.
pub(super) fn end_of(cx: &Context, day: Date, time: Option<Time>) -> i64 {
    time.map_or(schedule::range_of_days(cx, (day, day)).1, |time| {
        schedule::second_at(cx, day, time)
    })
}

fn is_workday(cx: &Context, day: Date) -> bool {
    let is_weekday = !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday);
    match cx.config().get(settings::DAYS) {
        Some("all") => true,
        days if days == Some("taiwan") || (days == Some("auto") && almanac::is_in_taiwan(cx.now())) => {
            almanac::is_workday(day).unwrap_or(is_weekday)
        }
        _ => is_weekday,
    }
}

impl Wishes {
    /// Returns the time reader to use for `words`. It normally counts from the present, but for a bare weekday it
    /// counts from the start of the week that is being planned.
    pub(super) fn reader(&self, cx: &Context, words: &str) -> Reader {
        let as_of = |day: Date| Reader::new(cx.zoned(schedule::second_at(cx, day, Time::MIN)), cx.config().hours());
        let read_on = |day: Date| as_of(day).deadline(words).ok().map(|due| due.date);
        let monday = week_of(self.days(cx).0).0;
        let is_this_week = ["这", "this"].iter().any(|this| fold(words).contains(this));
        // Only a bare weekday gives the same date when read the day before, and a week later when read the day after.
        let is_weekday = |day: Date| {
            read_on(day.saturating_sub(1.day())) == Some(day)
                && read_on(day.saturating_add(1.day())) == Some(day.saturating_add(7.days()))
        };
        match cx.time_reader().deadline(words) {
            Ok(due) if due.date < monday && !is_this_week && is_weekday(due.date) => as_of(monday),
            _ => cx.time_reader(),
        }
    }

    /// Sets the deadline. The requested days are forgotten if they all come after it.
    pub(super) fn finish_by(&mut self, cx: &Context, end: i64) {
        self.days = self.days.filter(|days| schedule::range_of_days(cx, *days).0 < end);
        self.deadline = Some(end);
    }

    /// Returns a copy that has the same days, but the owner's usual hours.
    pub(super) fn at_any_hour(&self) -> Self {
        Self {
            hours: None,
            ..self.clone()
        }
    }

    /// Updates the wishes from `words`, which name days (下週, "next week"), hours (下午, "afternoon") or both.
    pub(super) fn hear(&mut self, cx: &Context, words: &str) -> Result<()> {
        let reader = self.reader(cx, words);
        let unread = |error| Error::time(words, error);
        let is_vague = reader
            .schedule(words)
            .map_err(unread)?
            .notes
            .contains(&Note::DefaultHour);
        let hours = match reader.read(words).map_err(unread)? {
            When::Range {
                start,
                end,
                whole_days: false,
            } => {
                let end = if end.date() > start.date() {
                    Time::MAX
                } else {
                    end.time()
                };
                Some(if is_vague {
                    (start.time().max(cx.config().get(settings::START)), end.min(LATEST))
                } else {
                    (start.time(), end)
                })
            }
            When::DateTime(at) => Some((
                at.time(),
                if at.time() < cx.config().get(settings::END) {
                    cx.config().get(settings::END)
                } else {
                    Time::MAX
                },
            )),
            _ => None,
        };
        let names_a_day = |at: usize| {
            guanjia_when::prefixes(words.get(at..).unwrap_or_default())
                .iter()
                .any(|prefix| prefix.shape == Shape::Day)
        };
        if hours.is_none() || words.char_indices().any(|(at, _)| names_a_day(at)) {
            let days = reader.days_of_plans(words).map_err(unread)?;
            if days.1 < cx.now().date() {
                return Err(Error::invalid(msg!("plan-past", day = days.1)));
            }
            self.days = Some(days);
        }
        self.hours = hours.or(self.hours);
        Ok(())
    }

    /// Returns the first and last day to plan: those asked for, or else today to the deadline, or else the next seven
    /// days.
    pub(super) fn days(&self, cx: &Context) -> (Date, Date) {
        let today = cx.now().date();
        let usual = (
            today,
            self.deadline
                .map_or(today.saturating_add(6.days()), |deadline| cx.zoned(deadline - 1).date()),
        );
        let (first, last) = self.days.unwrap_or(usual);
        let first = first.max(today);
        (first, last.clamp(first, first.saturating_add((MAX_DAYS - 1).days())))
    }

    /// Returns the allowed hours of each allowed day. Days off count only if the owner allowed them or asked for no
    /// workday.
    pub(super) fn hours(&self, cx: &Context) -> Vec<Vec<TimeRange>> {
        let config = cx.config();
        let days = self.days(cx);
        let any_day = self.on_days_off || (self.days.is_some() && !each_day(days).any(|day| is_workday(cx, day)));
        let (from, to) = self
            .hours
            .unwrap_or((config.get(settings::START), config.get(settings::END)));
        let hours_of = |day: Date| {
            let noon = schedule::second_at(cx, day, config.get(keys::HOURS_NOON));
            let lunch = (noon, noon + config.get(settings::LUNCH_MINUTES) as i64 * 60);
            gaps(
                &[(
                    schedule::second_at(cx, day, from).max(cx.unix_time() + NOTICE_SECONDS),
                    schedule::second_at(cx, day, to),
                )],
                &[lunch],
            )
        };
        each_day(days)
            .filter(|day| any_day || is_workday(cx, *day))
            .map(hours_of)
            .collect()
    }
}
