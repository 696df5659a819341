//! Joining the marks of a line that belong together.

use super::{ClockMark, DayMark};
use crate::notice::line::{Cue, Line};

/// Joins a weekday to the date beside it and the two ends of a range, and drops weekdays that name no one day.
pub(super) fn joined(line: &Line, marks: Vec<DayMark>, clocks: &[ClockMark]) -> Vec<DayMark> {
    let mut days: Vec<DayMark> = Vec::new();
    let mut is_in_a_list = false;
    for mark in marks {
        let Some(previous) = days.last_mut() else {
            days.push(mark);
            continue;
        };
        let between = previous.span.end..mark.span.start;
        let in_an_hour = |position: &usize| clocks.iter().any(|clock| clock.span.contains(position));
        let rest: String = between
            .clone()
            .filter(|position| !in_an_hour(position))
            .map(|position| line.at(position))
            .collect();
        let rest = Line::new(rest.trim_matches([' ', ',', '(', ')', '起']));
        let is_a_range = rest.opening(Cue::Through, &rest.whole()) == Some(rest.whole());
        let is_moved = line.closing(Cue::Former, &(0..previous.span.start)).is_some();
        let has_an_hour = between.clone().any(|position| in_an_hour(&position));
        let runs_on = rest.folded == ['、']
            && clocks.is_empty()
            && previous.last.unwrap_or(previous.first).tomorrow().ok() == Some(mark.first);
        if previous.is_a_weekday && mark.is_a_weekday && !has_an_hour && (is_a_range || line.is_blank(&between)) {
            is_in_a_list = true;
            previous.span.end = mark.span.end;
        } else if (is_a_range || runs_on) && !is_moved && mark.first >= previous.first {
            previous.last = Some(mark.last.unwrap_or(mark.first)).filter(|last| *last > previous.first);
            previous.has_wrong_weekday |= mark.has_wrong_weekday;
            previous.is_a_weekday &= !has_an_hour;
            previous.span.end = mark.span.end;
        } else if between.len() <= 3
            && line.is_blank(&between)
            && !line.folded_text(&between).contains('、')
            && (previous.is_a_weekday || mark.is_a_weekday || mark.first == previous.first)
        {
            let (date, name) = if previous.is_a_weekday {
                (mark.clone(), previous.clone())
            } else {
                (previous.clone(), mark.clone())
            };
            *previous = DayMark {
                span: previous.span.start..mark.span.end,
                has_wrong_weekday: date.has_wrong_weekday || date.first.weekday() != name.first.weekday(),
                ..date
            };
        } else {
            days.push(mark);
        }
    }
    days.retain(|mark| !mark.is_a_weekday || (!is_in_a_list && names_one_day(line, mark)));
    for mark in days
        .iter_mut()
        .filter(|mark| mark.has_wrong_weekday && line.at(mark.span.end) == '(')
    {
        let close = (mark.span.end..mark.span.end + 6).find(|position| line.at(*position) == ')');
        mark.span.end = close.map_or(mark.span.end, |close| close + 1);
    }
    days
}

/// Whether the weekday in `mark` is the coming one, and not every such day.
fn names_one_day(line: &Line, mark: &DayMark) -> bool {
    let before = line.folded_text(&(0..mark.span.start));
    let words = line.folded_text(&mark.span);
    if ["每", "every ", "last ", "上"]
        .iter()
        .any(|word| before.ends_with(word))
        || line.at(mark.span.end) == '\''
        || words.contains(['-', '至', '~'])
        || line.has(Cue::Past, &line.clause_around(&mark.span))
    {
        return false;
    }
    line.opening(Cue::ThisWeek, &mark.span).is_some()
        || line.has(Cue::Bring, &line.clause_around(&mark.span))
        || line.closing(Cue::ThisWeek, &(0..mark.span.start)).is_some()
        || line.opening(Cue::ForThatDay, &(mark.span.end..line.len())).is_some()
}
