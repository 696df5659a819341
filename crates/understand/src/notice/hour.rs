//! Which of a notice's hours belongs to a date.

use super::line::{Cue, Line, Span};
use super::marks::{ClockMark, Marked};
use super::site::Site;

/// Whether something can start at `clock`, which it cannot at an ending, a former time or an opening hour.
fn is_a_start(line: &Line, clock: &ClockMark) -> bool {
    let clause = line.clause_around(&clock.span);
    let before = clause.start..clock.span.start;
    let just_after = clock.span.end..clause.end.min(clock.span.end + 4);
    let is_an_end = line.has(Cue::Ending, &just_after) || line.closing(Cue::Ending, &before).is_some();
    !is_an_end
        && line.closing(Cue::Former, &before).is_none()
        && !line.has(Cue::Restricted, &clause)
        && !line.has(Cue::Hours, &line.sentence_around(&clock.span))
}

fn is_for_arriving(line: &Line, clock: &ClockMark) -> bool {
    line.has(Cue::Arrival, &line.clause_around(&clock.span))
}

impl<'a> Site<'a> {
    pub(super) fn hour_of_deadline(&self) -> Option<&'a ClockMark> {
        let before = self.before();
        let leading = self
            .clocks()
            .iter()
            .find(|clock| clock.span.start == before.end && clock.span.end <= self.day.span.start);
        let line = self.line();
        let closing = self.clocks().iter().find(|clock| {
            let is_in_its_sentence = (self.day.span.end..self.sentence.end).contains(&clock.span.start);
            self.day.last.is_some() && is_in_its_sentence && line.has(Cue::Deadline, &line.clause_around(&clock.span))
        });
        self.next_clock().or(leading).or(closing)
    }

    /// The hour at which one has to be there: the nearest to the date, unless an earlier one is for arriving.
    pub(super) fn hour_of_event(&self) -> Option<&'a ClockMark> {
        let own = self.hours_in_its_line().into_iter().map(|clock| (self.line(), clock));
        let candidates: Vec<(&Line, &ClockMark)> = own.chain(self.hours_in_other_lines()).collect();
        let Some((_, nearest)) = candidates.first() else {
            return self.hour_of_all();
        };
        let arrivals = candidates
            .iter()
            .filter(|(line, clock)| is_for_arriving(line, clock) && clock.start < nearest.start);
        Some(
            arrivals
                .map(|(_, clock)| *clock)
                .min_by_key(|clock| clock.start)
                .unwrap_or(nearest),
        )
    }

    /// The likeliest comes first.
    fn hours_in_its_line(&self) -> Vec<&'a ClockMark> {
        let line = self.line();
        let within = |span: Span| {
            self.clocks()
                .iter()
                .filter(move |clock| span.contains(&clock.span.start) && is_a_start(line, clock))
        };
        let mut hours: Vec<_> = within(self.before().end..self.sentence.end).collect();
        // An hour further back belongs to the date before this one, if there is such a date.
        if self.notice[self.row].days[0].span == self.day.span {
            hours.extend(within(self.sentence.start..self.day.span.start));
        }
        let has_none_in_its_sentence = within(self.sentence.clone()).next().is_none();
        hours.extend(within(self.sentence.end..self.tail.end).filter(|clock| {
            has_none_in_its_sentence
                || is_for_arriving(line, clock)
                || line.has(Cue::Starting, &line.clause_around(&clock.span))
        }));
        hours
    }

    /// Those below it, and then those of a 時間： line just above it.
    fn hours_in_other_lines(&self) -> Vec<(&'a Line, &'a ClockMark)> {
        let above = &self.notice[..self.row];
        let has_a_date_above = above.iter().rev().take(3).any(|marked| !marked.days.is_empty());
        let labelled_above = above
            .last()
            .filter(|marked| !has_a_date_above && marked.line.value_of(Cue::TimeLabel).is_some());
        let is_the_last_day = self
            .notice
            .iter()
            .flat_map(|marked| &marked.days)
            .all(|day| day.first <= self.day.first);
        let is_a_heading = self.day.span.len() + 2 >= self.line().len();
        let mut hours = Vec::new();
        for (distance, Marked { line, clocks, .. }) in self.below().chain(labelled_above).enumerate() {
            // Two hours directly under a date are a departure and an arrival.
            let is_near_enough =
                (distance == 0 && (clocks.len() == 2 || is_a_heading)) || (distance < 2 && is_the_last_day);
            for clock in clocks.iter().filter(|clock| is_a_start(line, clock)) {
                let lead = 0..clock.span.start;
                let is_labelled = line.has(Cue::TimeLabel, &lead)
                    || is_for_arriving(line, clock)
                    || line.has(Cue::Starting, &line.whole());
                if is_near_enough || is_labelled || line.is_blank(&lead) {
                    hours.push((line, clock));
                }
            }
        }
        hours
    }

    /// The hour that a line above gives to all the dates of a list.
    fn hour_of_all(&self) -> Option<&'a ClockMark> {
        let says_so =
            |marked: &&Marked| marked.days.is_empty() && marked.line.has(Cue::EveryTime, &marked.line.whole());
        let heading = self.notice[..self.row].iter().rfind(says_so)?;
        let is_a_lesson = self.day.last.is_none() && !self.line().has(Cue::Closure, &self.clause);
        heading.clocks.first().filter(|_| is_a_lesson)
    }
}
