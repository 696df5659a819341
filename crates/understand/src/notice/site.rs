//! A [`Site`]: one date of a notice, and the words and lines around it.

use super::line::{Line, Span};
use super::marks::{ClockMark, DayMark, Marked};

/// An hour or a place is looked for this many lines below its date.
const LINES_BELOW: usize = 6;

/// One date of a notice, in its surroundings.
pub(super) struct Site<'a> {
    pub(super) notice: &'a [Marked],
    /// The position of its line.
    pub(super) row: usize,
    pub(super) day: &'a DayMark,
    /// Its sentence and its clause, as far as the dates on either side of it.
    pub(super) sentence: Span,
    pub(super) clause: Span,
    /// The rest of its line, up to the next date.
    pub(super) tail: Span,
}

impl<'a> Site<'a> {
    pub(super) fn new(notice: &'a [Marked], row: usize, position: usize) -> Self {
        let Marked { line, days, .. } = &notice[row];
        let day = &days[position];
        // The dates of a list, as in 1/20、1/27, share the words around it.
        let is_listed = |next: usize| {
            let between = line.folded_text(&(days[next - 1].span.end..days[next].span.start));
            ["、", ",", "和", "跟", "及", "与", "and", "&", ", and"].contains(&between.trim())
        };
        let first = (1..=position).rfind(|next| !is_listed(*next)).unwrap_or(0);
        let end = (position + 1..days.len())
            .find(|next| !is_listed(*next))
            .unwrap_or(days.len());
        let list = days[first].span.start..days[end - 1].span.end;
        let floor = first.checked_sub(1).map_or(0, |previous| days[previous].span.end);
        let ceiling = days.get(end).map_or(line.len(), |next| next.span.start);
        let bounded = |span: Span| span.start.max(floor)..span.end.min(ceiling);
        Self {
            notice,
            row,
            day,
            sentence: bounded(line.sentence_around(&list)),
            clause: bounded(line.clause_around(&list)),
            tail: day.span.end..ceiling,
        }
    }

    pub(super) fn line(&self) -> &'a Line {
        &self.notice[self.row].line
    }

    pub(super) fn clocks(&self) -> &'a [ClockMark] {
        &self.notice[self.row].clocks
    }

    /// The words of its clause before the date, and before any hour that leads up to it.
    pub(super) fn before(&self) -> Span {
        let leads_up = |clock: &&ClockMark| {
            clock.span.end <= self.day.span.start && self.is_only_a_joint(&(clock.span.end..self.day.span.start))
        };
        let end = self
            .clocks()
            .iter()
            .find(leads_up)
            .map_or(self.day.span.start, |clock| clock.span.start);
        self.clause.start.min(end)..end
    }

    /// The words of its clause after the date, and after any hour that follows it directly.
    pub(super) fn after(&self) -> Span {
        let start = self.next_clock().map_or(self.day.span.end, |clock| clock.span.end);
        start..self.clause.end.max(start)
    }

    /// Whether `span` has nothing but what joins an hour to its day.
    fn is_only_a_joint(&self, span: &Span) -> bool {
        ["", "at", "on", "@", "的", "当天"].contains(
            &self
                .line()
                .folded_text(span)
                .trim_matches(|c: char| !c.is_alphanumeric()),
        )
    }

    /// The hour that follows the date directly.
    pub(super) fn next_clock(&self) -> Option<&'a ClockMark> {
        let end = self.day.span.end;
        self.clocks()
            .iter()
            .find(|clock| clock.span.start >= end && self.is_only_a_joint(&(end..clock.span.start)))
    }

    /// The lines under it that name no other day.
    pub(super) fn below(&self) -> impl Iterator<Item = &'a Marked> {
        let is_last_in_its_line = self.tail.end == self.line().len();
        let rest = self
            .notice
            .iter()
            .skip(self.row + 1)
            .filter(move |_| is_last_in_its_line);
        let day = self.day.first;
        rest.take_while(move |marked| {
            marked
                .days
                .iter()
                .all(|other| other.first == day && guanjia_when::is_lunar(&marked.line.text(&other.span)))
        })
        .filter(|marked| marked.line.len() > 0)
        .take(LINES_BELOW)
    }
}
