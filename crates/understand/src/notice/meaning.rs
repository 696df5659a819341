//! What a date stands for: an event, a deadline, a day to bring something, or nothing that the reader has to note.

use jiff::ToSpan;

use super::Kind;
use super::line::Cue;
use super::site::Site;

/// How many characters before a date can be its label.
const LABEL_CHARS: usize = 20;

impl Site<'_> {
    pub(super) fn kind(&self) -> Kind {
        let is_a_range = self.day.last.is_some();
        if is_a_range && self.is_a_window() || !is_a_range && self.is_a_deadline() {
            Kind::Deadline
        } else if !is_a_range && self.line().has(Cue::Bring, &self.clause) && self.clocks().is_empty() {
            Kind::Bring
        } else {
            Kind::Event
        }
    }

    /// Whether its range is one within which something has to be done, such as paying.
    fn is_a_window(&self) -> bool {
        let line = self.line();
        let ends_at_an_hour =
            self.next_clock().is_some() && line.folded_text(&self.after()).trim_start().starts_with('止');
        let heading = self.notice[..self.row].last().filter(|_| line.is_blank(&self.before()));
        line.has(Cue::Window, &self.clause)
            || line.has(Cue::Deadline, &self.clause)
            || ends_at_an_hour
            || heading.is_some_and(|heading| heading.line.has(Cue::Window, &heading.line.whole()))
    }

    fn is_a_deadline(&self) -> bool {
        let line = self.line();
        let before = self.before();
        let after = self.after();
        // "By Friday" is a deadline, but "moved to Friday" and "arrive by 8 on Friday" are not.
        let has_a_word_before = line.closing(Cue::DeadlineBefore, &before).is_some_and(|word| {
            let is_moved_to = line.closing(Cue::Moved, &(before.start..word.start)).is_some()
                || line.closing(Cue::Former, &before).is_some();
            !is_moved_to && !line.has(Cue::Arrival, &before)
        });
        // 週五前 is a deadline, but 週五前往 and 週五八點前報到 are not.
        let has_a_word_after = line.opening(Cue::DeadlineAfter, &after).is_some_and(|word| {
            let is_to_arrive = self.next_clock().is_some() && line.has(Cue::Arrival, &after);
            !"往来厅".contains(line.at(word.end)) && !is_to_arrive
        });
        has_a_word_before || has_a_word_after || line.has(Cue::Deadline, &self.clause)
    }

    /// Whether the notice says that nothing happens on it after all.
    pub(super) fn is_given_up(&self, kind: Kind) -> bool {
        let line = self.line();
        let before = self.before();
        // "Not" counts only directly before the date.
        let former = line
            .find(Cue::Former, &before)
            .filter(|word| line.folded_text(word) != "not" || line.closing(Cue::Former, &before).is_some());
        if let Some(former) = former {
            let is_the_new_date = line.has(Cue::Moved, &(former.end..before.end));
            return !is_the_new_date && !line.has(Cue::Unchanged, &self.sentence);
        }
        let is_called_off = kind != Kind::Deadline
            && line.has(Cue::Cancelled, &self.clause)
            && !line.has(Cue::Closure, &self.clause)
            && !line.has(Cue::Moved, &before);
        is_called_off || self.is_moved_to_the_next_date()
    }

    /// As the first date of 1/20的課改到1/27 is.
    fn is_moved_to_the_next_date(&self) -> bool {
        let line = self.line();
        let has_one_in_its_clause = self.tail.end < line.len() && self.clause.end == self.tail.end;
        let leads_up_to_it = line.closing(Cue::Through, &self.tail).is_some()
            || line.folded_text(&self.tail).ends_with(['为', '成', '在', '于']);
        has_one_in_its_clause && line.has(Cue::Moved, &self.tail) && leads_up_to_it
    }

    /// Whether it asks nothing of the reader: an offer, a guarantee, or what is said to concern other people.
    pub(super) fn is_an_aside(&self, kind: Kind) -> bool {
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
    pub(super) fn only_describes(&self, kind: Kind) -> bool {
        let line = self.line();
        let is_a_season = kind == Kind::Event
            && self
                .day
                .last
                .is_some_and(|last| last > self.day.first.saturating_add(2.months()));
        let is_a_lunar_date_alone =
            guanjia_when::is_lunar(&line.text(&self.day.span)) && self.day.span.len() == line.len();
        is_a_season || is_a_lunar_date_alone || self.is_labelled_as_a_record(kind)
    }

    fn is_labelled_as_a_record(&self, kind: Kind) -> bool {
        let line = self.line();
        let before = self.before();
        let label = before.end.saturating_sub(LABEL_CHARS).max(before.start)..before.end;
        if !line.has(Cue::Record, &label) || line.has(Cue::Deadline, &label) {
            return false;
        }
        match kind {
            Kind::Event => true,
            Kind::Deadline if self.day.last.is_some() => !line.has(Cue::Window, &label),
            _ => line.closing(Cue::Record, &label).is_some(),
        }
    }
}
