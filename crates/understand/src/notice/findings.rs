//! Which of a notice's dates are something to come, what each is for, and at what hour.

use jiff::{ToSpan, ZonedDateTime};

use super::line::{Cue, Line, Span};
use super::marks::{ClockMark, DayMark, Marked};
use super::{Finding, Kind, titles};

/// An hour or a place is looked for this many lines below its date.
const LINES_BELOW: usize = 6;
const MOST_QUOTED: usize = 120;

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
    tail: Span,
}

pub(super) fn all(notice: &[Marked], now: &ZonedDateTime) -> Vec<Finding> {
    let mut found: Vec<Finding> = Vec::new();
    for (row, marked) in notice.iter().enumerate() {
        for position in 0..marked.days.len() {
            let site = Site::new(notice, row, position);
            if let Some(finding) = site.finding(now, found.last()) {
                add(&mut found, finding);
            }
        }
    }
    // An hour to arrive at, or something to bring, that has no day of its own is for the notice's one event.
    let mut events = found.iter_mut().filter(|finding| finding.kind == Kind::Event);
    if let (Some(only), None) = (events.next(), events.next()) {
        let undated = notice
            .iter()
            .filter(|marked| marked.days.is_empty() && marked.line.has(Cue::Arrival, &marked.line.whole()));
        only.start = only.start.or(undated
            .flat_map(|marked| marked.clocks.first())
            .map(|clock| clock.start)
            .next());
        only.to_bring = only
            .to_bring
            .take()
            .or_else(|| notice.iter().find_map(|marked| titles::to_bring(&marked.line)));
    }
    found
}

/// Adds `new`, unless it only says more about a finding that is there.
fn add(found: &mut Vec<Finding>, new: Finding) {
    let is_the_same = |old: &&mut Finding| {
        let is_at_another_time = old.start.is_some() && new.start.is_some() && old.start != new.start;
        (old.day, old.kind) == (new.day, new.kind) && !is_at_another_time
    };
    match found.iter_mut().find(is_the_same) {
        Some(old) => {
            if old.start.is_none() && new.start.is_some() {
                old.start = new.start;
                old.end = new.end;
            } else if new.kind != Kind::Event && !old.title.contains(&new.title) {
                old.title = format!("{}; {}", old.title, new.title);
            }
            old.quote = format!("{} … {}", old.quote, new.quote);
            old.place = old.place.take().or(new.place);
            old.has_wrong_weekday |= new.has_wrong_weekday;
        }
        None => found.push(new),
    }
}

impl<'a> Site<'a> {
    fn new(notice: &'a [Marked], row: usize, position: usize) -> Self {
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
    fn before(&self) -> Span {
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
    fn after(&self) -> Span {
        let start = self.next_clock().map_or(self.day.span.end, |clock| clock.span.end);
        start..self.clause.end.max(start)
    }

    fn is_only_a_joint(&self, span: &Span) -> bool {
        ["", "at", "on", "@", "的", "當天"].contains(
            &self
                .line()
                .folded_text(span)
                .trim_matches(|c: char| !c.is_alphanumeric()),
        )
    }

    fn next_clock(&self) -> Option<&'a ClockMark> {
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

    fn finding(&self, now: &ZonedDateTime, previous: Option<&Finding>) -> Option<Finding> {
        let line = self.line();
        let kind = self.kind();
        if self.is_given_up(kind) || self.only_describes(kind) || self.is_an_aside(kind) {
            return None;
        }
        let is_same_hour = ["同一时间", "same time"]
            .iter()
            .any(|words| line.folded_text(&self.sentence).contains(words));
        let clock = if kind == Kind::Event {
            self.hour_of_event()
        } else {
            self.hour_of_deadline()
        };
        let start = clock.map(|clock| {
            if kind == Kind::Event {
                clock.start
            } else {
                clock.end.unwrap_or(clock.start)
            }
        });
        let start = start.or(previous.filter(|_| is_same_hour).and_then(|previous| previous.start));
        let day = if kind == Kind::Event {
            self.day.first
        } else {
            self.day.last.unwrap_or(self.day.first)
        };
        // A bare day that is over a year away is the end of a contract or of a document's validity.
        let is_an_expiry = start.is_none() && day > now.date().saturating_add(1.year());
        // A date with no year that is spoken of as past, and is months ahead, is last year's.
        let is_last_years = line.has(Cue::Past, &self.clause) && day > now.date().saturating_add(2.months());
        if is_an_expiry || (is_last_years && kind == Kind::Event) {
            return None;
        }
        // Today's date is mostly the notice's own.
        let is_later_today = day == now.date()
            && !line.has(Cue::Past, &self.clause)
            && (start.is_some_and(|start| start > now.time())
                || (kind == Kind::Deadline && start.is_none() && line.closing(Cue::Through, &self.before()).is_none()));
        (day > now.date() || is_later_today).then(|| Finding {
            kind,
            title: titles::of(self, kind),
            day,
            last_day: self.day.last.filter(|_| kind == Kind::Event),
            start,
            end: clock.and_then(|clock| clock.end).filter(|_| kind == Kind::Event),
            place: (kind == Kind::Event).then(|| titles::place(self)).flatten(),
            to_bring: (kind == Kind::Event)
                .then(|| self.below().find_map(|marked| titles::to_bring(&marked.line)))
                .flatten(),
            quote: self.quote(clock),
            has_wrong_weekday: self.day.has_wrong_weekday,
        })
    }

    fn kind(&self) -> Kind {
        let line = self.line();
        let before = self.before();
        let after = self.after();
        if self.day.last.is_some() {
            let heading = self
                .row
                .checked_sub(1)
                .map(|row| &self.notice[row].line)
                .filter(|_| line.is_blank(&before));
            let is_in_a_window = line.has(Cue::Window, &self.clause)
                || (self.next_clock().is_some() && line.folded_text(&after).trim_start().starts_with('止'))
                || line.has(Cue::Deadline, &self.clause)
                || heading.is_some_and(|heading| heading.has(Cue::Window, &heading.whole()));
            return if is_in_a_window { Kind::Deadline } else { Kind::Event };
        }
        let is_moved_to = line.closing(Cue::DeadlineBefore, &before).is_some_and(|word| {
            line.closing(Cue::Moved, &(before.start..word.start)).is_some()
                || line.closing(Cue::Former, &before).is_some()
        });
        let is_followed_by_one = line
            .opening(Cue::DeadlineAfter, &after)
            .is_some_and(|word| !["往", "来", "厅"].contains(&line.folded_text(&(word.end..word.end + 1)).as_str()));
        let is_to_arrive = self.next_clock().is_some() && line.has(Cue::Arrival, &after);
        if (is_followed_by_one && !is_to_arrive)
            || (line.closing(Cue::DeadlineBefore, &before).is_some()
                && !is_moved_to
                && !line.has(Cue::Arrival, &before))
            || line.has(Cue::Deadline, &self.clause)
        {
            Kind::Deadline
        } else if line.has(Cue::Bring, &self.clause) && self.clocks().is_empty() {
            Kind::Bring
        } else {
            Kind::Event
        }
    }

    /// Whether the notice says that nothing happens on it after all.
    fn is_given_up(&self, kind: Kind) -> bool {
        let line = self.line();
        let before = self.before();
        let former = line
            .find(Cue::Former, &before)
            .filter(|word| line.folded_text(word) != "not" || line.closing(Cue::Former, &before).is_some());
        if let Some(former) = former {
            let stays = ["照常", "不变", "如期", "unchanged", "still"]
                .iter()
                .any(|word| line.folded_text(&self.sentence).contains(word));
            return !line.has(Cue::Moved, &(former.end..before.end)) && !stays;
        }
        let is_replaced =
            self.tail.end < line.len() && line.has(Cue::Moved, &self.tail) && self.sentence.end == self.tail.end;
        let is_called_off = line.has(Cue::Cancelled, &self.clause)
            && !line.has(Cue::Closure, &self.clause)
            && !line.has(Cue::Moved, &before);
        let is_put_off = is_replaced
            && (line.closing(Cue::Through, &self.tail).is_some()
                || line.folded_text(&self.tail).ends_with(['为', '成', '在', '于']))
            && self.clause.end == self.tail.end;
        (kind != Kind::Deadline && is_called_off) || is_put_off
    }

    /// Whether it asks nothing of the reader: an offer, a guarantee, or what is said to concern other people.
    fn is_an_aside(&self, kind: Kind) -> bool {
        let line = self.line();
        let sentence = line.sentence_around(&self.day.span);
        let has_an_hour = self
            .clocks()
            .iter()
            .any(|clock| self.clause.contains(&clock.span.start));
        let is_asked_for = kind == Kind::Deadline && line.has(Cue::Window, &self.clause);
        let from_its_clause = self.clause.start..sentence.end;
        let is_about_a_day = !has_an_hour && !is_asked_for;
        (line.has(Cue::Promotion, &sentence) && is_about_a_day)
            || line.has(Cue::Guarantee, &self.clause)
            || (line.has(Cue::ForOthers, &from_its_clause) && !is_asked_for)
            || (line.has(Cue::Restricted, &self.clause) && kind == Kind::Event)
            || (line.has(Cue::Away, &self.clause) && is_about_a_day && kind == Kind::Event)
    }

    /// Whether it is the date of the document, of a billed period or the like.
    fn only_describes(&self, kind: Kind) -> bool {
        let line = self.line();
        let before = self.before();
        let label = before.end.saturating_sub(20).max(before.start)..before.end;
        let is_lunar_beside_solar =
            guanjia_when::is_lunar(&line.text(&self.day.span)) && self.day.span.len() == line.len();
        let is_window = self.day.last.is_some() && kind == Kind::Deadline;
        let is_a_season = kind == Kind::Event
            && self
                .day
                .last
                .is_some_and(|last| last > self.day.first.saturating_add(2.months()));
        is_a_season
            || (line.has(Cue::Record, &label)
                && !line.has(Cue::Deadline, &label)
                && (kind == Kind::Event || is_window || line.closing(Cue::Record, &label).is_some())
                && !(is_window && line.has(Cue::Window, &label)))
            || is_lunar_beside_solar
    }

    fn hour_of_deadline(&self) -> Option<&'a ClockMark> {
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
    fn hour_of_event(&self) -> Option<&'a ClockMark> {
        let is_usable = |line: &Line, clock: &ClockMark| {
            let clause = line.clause_around(&clock.span);
            let next = clock.span.end..clause.end.min(clock.span.end + 4);
            let is_an_end =
                line.has(Cue::Ending, &next) || line.closing(Cue::Ending, &(clause.start..clock.span.start)).is_some();
            let is_given_up = line.closing(Cue::Former, &(clause.start..clock.span.start)).is_some();
            !is_an_end
                && !is_given_up
                && !line.has(Cue::Restricted, &clause)
                && !line.has(Cue::Hours, &line.sentence_around(&clock.span))
        };
        let is_for_arriving = |line: &Line, clock: &ClockMark| line.has(Cue::Arrival, &line.clause_around(&clock.span));
        let line = self.line();
        let own = self.clocks().iter().filter(|clock| is_usable(line, clock));
        let within = |span: Span| own.clone().filter(move |clock| span.contains(&clock.span.start));
        let has_none_of_its_own = within(self.sentence.clone()).next().is_none();
        let in_later_sentences = within(self.sentence.end..self.tail.end).filter(|clock| {
            has_none_of_its_own
                || is_for_arriving(line, clock)
                || line.has(Cue::Starting, &line.clause_around(&clock.span))
        });
        let is_first_date = self.notice[self.row]
            .days
            .first()
            .is_some_and(|first| first.span == self.day.span);
        let earlier = if is_first_date {
            self.sentence.start
        } else {
            self.before().end
        };
        let mut candidates: Vec<(&ClockMark, bool)> = within(self.before().end..self.sentence.end)
            .chain(within(earlier..self.day.span.start))
            .chain(in_later_sentences)
            .map(|clock| (clock, is_for_arriving(line, clock)))
            .collect();
        let is_the_only_date = self
            .notice
            .iter()
            .filter(|marked| marked.days.iter().any(|day| day.first > self.day.first))
            .count()
            == 0;
        let above = self
            .row
            .checked_sub(1)
            .map(|row| &self.notice[row])
            .filter(|above| above.days.is_empty() && above.line.value_of(Cue::TimeLabel).is_some());
        let has_a_date_above = self.notice[..self.row]
            .iter()
            .rev()
            .take(3)
            .any(|marked| !marked.days.is_empty());
        let is_a_heading = self.day.span.len() + 2 >= line.len();
        for (distance, marked) in self.below().chain(above.filter(|_| !has_a_date_above)).enumerate() {
            let line = &marked.line;
            let belongs = |clock: &&ClockMark| {
                let opens_the_line = line.is_blank(&(0..clock.span.start));
                let is_labelled = line.has(Cue::TimeLabel, &(0..clock.span.start))
                    || is_for_arriving(line, clock)
                    || line.has(Cue::Starting, &line.whole());
                let is_next =
                    (is_the_only_date && distance < 2) || (distance == 0 && (marked.clocks.len() == 2 || is_a_heading));
                is_usable(line, clock) && (opens_the_line || is_labelled || is_next)
            };
            candidates.extend(
                marked
                    .clocks
                    .iter()
                    .filter(belongs)
                    .map(|clock| (clock, is_for_arriving(line, clock))),
            );
        }
        let Some((nearest, _)) = candidates.first().copied() else {
            return self.hour_of_all();
        };
        let arrivals = candidates
            .iter()
            .filter(|(clock, is_for_arriving)| *is_for_arriving && clock.start < nearest.start);
        arrivals
            .map(|(clock, _)| *clock)
            .min_by_key(|clock| clock.start)
            .or(Some(nearest))
    }

    /// The hour that a line above gives to all the dates of a list.
    fn hour_of_all(&self) -> Option<&'a ClockMark> {
        let says_so =
            |marked: &&Marked| marked.days.is_empty() && marked.line.has(Cue::EveryTime, &marked.line.whole());
        let heading = self.notice[..self.row].iter().rfind(says_so)?;
        let is_a_lesson = self.day.last.is_none() && !self.line().has(Cue::Closure, &self.clause);
        heading.clocks.first().filter(|_| is_a_lesson)
    }

    /// Its sentence, and the line that its hour is on if that is another.
    fn quote(&self, clock: Option<&ClockMark>) -> String {
        let line = self.line();
        let whole = line.sentence_around(&self.day.span);
        let mut quote = line
            .text(if whole.len() <= MOST_QUOTED / 2 {
                &whole
            } else {
                &self.clause
            })
            .trim()
            .to_owned();
        let has_it = |marked: &&Marked| {
            marked
                .clocks
                .iter()
                .any(|own| clock.is_some_and(|clock| std::ptr::eq(own, clock)))
        };
        if let Some(other) = self
            .notice
            .iter()
            .find(has_it)
            .filter(|other| !std::ptr::eq(&other.line, line))
        {
            quote = format!("{quote} … {}", other.line.text(&other.line.whole()));
        }
        quote.chars().take(MOST_QUOTED).collect()
    }
}
