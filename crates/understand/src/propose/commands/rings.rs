//! The shortest answers to a reminder that has rung: 知道了, "snooze". The argument `shown` has the route check that one
//! has. Longer answers are read like any other change.

use guanjia_when::Shape;

use super::Command;
use super::slots::LENGTHS;
use crate::marks::Keyword::{Again, All, Done, Heard, Is, It, Later, Okay, RemindMe, Reminder, Snooze};
use crate::propose::Proposer;
use crate::reading::{Intent, Reading};

impl Proposer<'_> {
    pub(super) fn answers_to_a_ring(&self) -> Vec<Reading> {
        let readings = [self.acknowledging_all(), self.acknowledging(), self.snoozing()];
        readings.into_iter().flatten().collect()
    }

    fn last_was(&self, kind: &str) -> Option<i64> {
        let shown = self.dialogue.last_shown.as_ref().filter(|shown| shown.kind == kind);
        shown.map(|shown| shown.number)
    }

    /// `command` for the reminder that was just shown, or else for the last that rang.
    fn about_the_ring<'a>(&self, command: Command<'a>) -> Command<'a> {
        match self.last_was("reminder") {
            Some(id) => command.with("id", id).allows(&[It, Reminder]),
            None => command,
        }
        .with("shown", true)
    }

    fn acknowledging_all(&self) -> Option<Reading> {
        let is_after_several_rings = self.dialogue.rung.len() > 1
            && self.dialogue.last_shown.is_none()
            && self.dialogue.listed.iter().all(|shown| shown.kind == "reminder");
        let all_done = || self.command(&[&[All, Done]]).filter(|_| is_after_several_rings);
        let command = self.command(&[&[All, Reminder, Done]]).or_else(all_done)?.allows(&[Is]);
        command.exact_reading(Intent::Finish, "reminder.done")
    }

    fn acknowledging(&self) -> Option<Reading> {
        let command = match (self.last_was("reminder"), self.last_was("todo")) {
            (Some(_), _) => self.command(&[&[Heard], &[Done], &[Okay]]),
            (_, Some(_)) => self.command(&[&[Heard]]),
            _ => self.command(&[&[Heard], &[Done]]),
        }?;
        self.about_the_ring(command.allows(&[Is]))
            .exact_reading(Intent::Finish, "reminder.done")
    }

    fn snoozing(&self) -> Option<Reading> {
        const SOON: &[Shape] = &[Shape::Offset, Shape::Day];
        const DELAYS: &[Shape] = &[Shape::Duration, Shape::Offset, Shape::Hour, Shape::DayPart, Shape::Day];
        let is_a_reminder = self.last_was("reminder").is_some();
        let again = || Some(self.command(&[&[Snooze], &[Again]])?.with_any_time("delay", DELAYS));
        // After a receipt for a todo or an event, 延後十分鐘 is about that.
        let is_free = is_a_reminder || (self.last_was("todo").is_none() && self.last_was("event").is_none());
        let later = || {
            Some(
                self.command(&[&[Later]])
                    .filter(|_| is_free)?
                    .with_any_time("delay", LENGTHS),
            )
        };
        let remind = || {
            self.command(&[&[RemindMe]])
                .filter(|_| is_a_reminder)?
                .with_time("delay", SOON)
        };
        let command = again().or_else(later).or_else(remind)?;
        self.about_the_ring(command)
            .exact_reading(Intent::Snooze, "reminder.snooze")
    }
}
