//! The time that a problem has to give: what is taken, the hours that suit each todo, and the blocks that stay put.

use std::ops::Range;

use guanjia_agenda::planning::{Problem, Quarter, Span};
use guanjia_agenda::{DaySet, ItemNumber, Moment};
use guanjia_engine::Context;
use guanjia_engine::services::schedule::each_day;
use guanjia_messages::{Result, msg};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use crate::agenda::planner::draft::{Draft, Pin};
use crate::agenda::planner::week::{Hours, Week};
use crate::agenda::planner::work::{Timed, Work};
use crate::agenda::timing::{Days, range_of};
use crate::agenda::views::entry::{Entries, Entry};
use crate::agenda::views::wording;

use super::Builder;
use super::grid::{Grid, QUARTER_MINUTES, quarters};

/// Nothing is planned to start sooner than this, so that the owner has time to approve it.
const NOTICE: SignedDuration = SignedDuration::from_mins(10);

impl<'a> Builder<'a> {
    pub(super) fn new(
        cx: &'a Context<'a>,
        draft: &'a Draft,
        works: &[Work],
        (days, horizon): (Days, Days),
        calendar: &'a Entries,
    ) -> Result<Self> {
        let week = Week::load(cx, &draft.rules)?;
        let grid = Grid(range_of(cx, horizon).start);
        let (daily, is_strict) = week.daily_minutes();
        let usual_daily = (daily / QUARTER_MINUTES) as Quarter;
        let problem = Problem {
            days: each_day(horizon)
                .map(|day| grid.around(&range_of(cx, (day, day))))
                .collect(),
            gap: quarters(week.gap_minutes()),
            usual_daily,
            most_daily: if is_strict { usual_daily } else { quarters(24 * 60) },
            ..Problem::default()
        };
        let own: std::collections::HashSet<ItemNumber> = works
            .iter()
            .flat_map(|work| &work.coming)
            .map(|block| block.item.number())
            .collect();
        let is_own = |entry: &Entry| {
            entry
                .mention()
                .is_some_and(|mention| own.contains(&ItemNumber(mention.id())))
        };
        let mut builder = Self {
            busy: calendar
                .all
                .iter()
                .filter(|entry| entry.is_busy && !is_own(entry))
                .collect(),
            is_taken: vec![false; grid.ceil(range_of(cx, horizon).end)],
            sources: Vec::new(),
            parts: Vec::new(),
            pins: Vec::new(),
            notes: Vec::new(),
            cx,
            draft,
            week,
            grid,
            days,
            horizon,
            problem,
        };
        builder.mark_taken();
        Ok(builder)
    }

    fn range_on(&self, day: Date, (from, to): Hours) -> Range<Timestamp> {
        // The last instant of a day stands for midnight.
        let at = |time| Moment::on_the_owners_clock(day.to_datetime(time)).timestamp(self.cx.now().time_zone());
        at(from)..if to == jiff::civil::Time::MAX {
            range_of(self.cx, (day, day)).end
        } else {
            at(to)
        }
    }

    fn mark_taken(&mut self) {
        let gap = SignedDuration::from_mins(self.week.gap_minutes().into());
        let mut taken = Vec::new();
        for entry in &self.busy {
            let span = self.grid.around(&(entry.occurrence.start..entry.occurrence.end));
            if entry.is_block {
                self.problem.booked.push(span);
            } else {
                taken.push(
                    self.grid
                        .around(&(entry.occurrence.start - gap..entry.occurrence.end + gap)),
                );
            }
        }
        for day in each_day(self.horizon) {
            taken.extend(
                self.week
                    .taken_on(day)
                    .iter()
                    .map(|(_, hours)| self.grid.around(&self.range_on(day, *hours))),
            );
        }
        taken.push(0..self.grid.ceil(self.cx.now().timestamp() + NOTICE));
        for span in taken {
            let end = span.end.min(self.is_taken.len());
            self.is_taken[span.start.min(end)..end].fill(true);
        }
    }

    /// Whether work may be done on days off, as it may if the owner has named no other days.
    pub(super) fn uses_days_off(&self) -> bool {
        self.draft.on_days_off
            || (self.draft.days.is_some() && !each_day(self.days).any(|day| self.week.is_workday(day)))
    }

    /// The position of the set of hours in which `work` may be done, leaving out the days in `except`.
    pub(super) fn hours_for(&mut self, work: &Work, except: Vec<Date>) -> usize {
        let mut times = self.week.times_of(&work.todo);
        let is_due_on_a_day_off = work
            .first_day(self.cx)
            .is_some_and(|day| work.todo.repeats() && !self.week.is_workday(day));
        for one in times.iter_mut().filter(|_| work.todo.wishes.times.is_empty()) {
            one.hours = self.draft.hours.or(one.hours);
            if one.days == DaySet::Work && (self.uses_days_off() || is_due_on_a_day_off) {
                one.days = DaySet::Every;
            }
        }
        let source = (times, self.week.area_of(&work.todo), except);
        if let Some(known) = self.sources.iter().position(|known| *known == source) {
            return known;
        }
        let mut spans: Vec<Span> = Vec::new();
        for (day, whole) in each_day(self.horizon)
            .zip(&self.problem.days)
            .filter(|(day, _)| !source.2.contains(day))
        {
            let allowed = self
                .week
                .hours_on(&source.0, source.1, day)
                .into_iter()
                .map(|hours| self.range_on(day, hours));
            let allowed: Vec<Span> = allowed
                .map(|range| self.grid.ceil(range.start)..self.grid.floor(range.end))
                .collect();
            for quarter in whole
                .clone()
                .filter(|at| !self.is_taken[*at] && allowed.iter().any(|span| span.contains(at)))
            {
                match spans.last_mut() {
                    Some(last) if last.end == quarter && quarter > whole.start => last.end += 1,
                    _ => spans.push(quarter..quarter + 1),
                }
            }
        }
        self.problem.hours.push(spans);
        self.sources.push(source);
        self.sources.len() - 1
    }

    fn clash(&self, range: &Range<Timestamp>) -> Option<&'a Entry> {
        self.busy
            .iter()
            .copied()
            .find(|entry| entry.occurrence.start < range.end && range.start < entry.occurrence.end)
    }

    /// Sorts the coming blocks of `work` into those that may move, which it returns, and those that stay, which it books.
    pub(super) fn settle(&mut self, position: usize, work: &Work) -> (Vec<Timed>, Vec<Range<Timestamp>>) {
        let now = self.cx.now().timestamp();
        let (mut movable, mut fixed) = (Vec::new(), Vec::new());
        for block in &work.coming {
            let clash = self
                .clash(&block.range())
                .filter(|_| block.item.block.is_some() && block.time.start > now);
            let is_elsewhere = self.draft.days.is_some() && !(self.days.0..=self.days.1).contains(&block.day(self.cx));
            let is_spared =
                self.draft.spares_today && block.item.block.is_some() && block.day(self.cx) == self.cx.now().date();
            let is_imminent = block.time.start < self.grid.instant(self.grid.ceil(now + NOTICE)) && clash.is_none();
            let gives_way = (is_spared && !self.is_due_today(work)) || (self.draft.mends && clash.is_some());
            if gives_way || !(block.is_pinned() || is_imminent || is_elsewhere) {
                movable.push(block.clone());
                continue;
            }
            if let Some(event) = clash {
                let block = wording::line_of_one(self.cx, &block.item, &block.time);
                self.notes.push(self.cx.say(msg!(
                    "plan-pinned-clash",
                    block = block,
                    title = event.title.read(self.cx)
                )));
            }
            fixed.push(block.range());
        }
        for Pin { start, minutes, .. } in self.draft.pins.iter().filter(|pin| pin.todo == work.todo.uid) {
            let range = *start..*start + SignedDuration::from_mins(minutes.unwrap_or(work.minutes_left()).into());
            let when = wording::moment(self.cx, *start);
            match self.clash(&range) {
                Some(event) => self.notes.push(self.cx.say(msg!(
                    "plan-clash",
                    when = when,
                    title = event.title.read(self.cx)
                ))),
                None if *start <= now => self.notes.push(self.cx.say(msg!("plan-taken", when = when))),
                None => {
                    fixed.push(range.clone());
                    self.pins.push((position, range));
                }
            }
        }
        let spent = work
            .worked
            .iter()
            .map(Timed::range)
            .filter(|range| range.end > self.grid.0 && range.start < now);
        self.problem
            .booked
            .extend(fixed.iter().cloned().chain(spent).map(|range| self.grid.around(&range)));
        (movable, fixed)
    }
}
