//! Commands about things that are given by number, by their place in a list, or as "it": "3 is done", 暫停排程 2.

use guanjia_when::Shape;
use serde_json::json;

use super::Command;
use super::references::{Reference, Way};
use super::slots::{DAYS, LENGTHS, MOMENTS};
use crate::marks::Keyword::{self, *};
use crate::propose::Proposer;
use crate::reading::{Intent, Reading, Step};

/// What a command needs besides its thing and its verb.
#[derive(Clone, Copy)]
enum Detail {
    None,
    /// A time of one of these shapes, as this argument.
    Time(&'static str, &'static [Shape]),
    /// The same, if it is given.
    AnyTime(&'static str, &'static [Shape]),
    /// A length of time to move it back by.
    Back,
    /// The words after the verb, as this argument.
    Text(&'static str),
    Priority,
}

/// A kind of thing, the ways to say a verb, what else it needs, and what it means.
type Row = (Keyword, &'static [&'static [Keyword]], Detail, Intent, &'static str);

const DONE: &[&[Keyword]] = &[&[Done], &[DoneHint]];
const DELETE: &[&[Keyword]] = &[&[Delete], &[DeleteHint]];
const MOVE: &[&[Keyword]] = &[&[Move], &[Later], &[Earlier], &[MoveHint]];
const RANK: &[&[Keyword]] = &[&[High], &[Middle], &[Low]];
const DELAYS: &[Shape] = &[Shape::Duration, Shape::Offset, Shape::Hour, Shape::DayPart, Shape::Day];
const ANY_TIME: &[Shape] = &[
    Shape::Day,
    Shape::Span,
    Shape::DayPart,
    Shape::Hour,
    Shape::Offset,
    Shape::Repeat,
];

#[rustfmt::skip]
const ROWS: [Row; 30] = [
    (Todo, &[&[Reopen]], Detail::None, Intent::Reopen, "todo.reopen"),
    (Todo, DONE, Detail::None, Intent::Finish, "todo.done"),
    (Todo, DELETE, Detail::None, Intent::Remove, "todo.delete"),
    (Todo, MOVE, Detail::Time("to", MOMENTS), Intent::Move, "todo.postpone"),
    (Todo, &[&[Later]], Detail::AnyTime("to", LENGTHS), Intent::Move, "todo.postpone"),
    (Todo, &[&[Rename]], Detail::Text("title"), Intent::Edit, "todo.edit"),
    (Todo, &[&[Remark]], Detail::Text("note"), Intent::Edit, "todo.edit"),
    (Todo, &[&[Takes]], Detail::Time("estimate", LENGTHS), Intent::Edit, "todo.edit"),
    (Todo, RANK, Detail::Priority, Intent::Edit, "todo.edit"),
    (Reminder, &[&[Insist]], Detail::None, Intent::Edit, "reminder.insist"),
    (Reminder, DONE, Detail::None, Intent::Finish, "reminder.done"),
    (Reminder, &[&[Skip]], Detail::AnyTime("on", DAYS), Intent::Skip, "reminder.skip"),
    (Reminder, &[&[Delete], &[Stop], &[DeleteHint]], Detail::None, Intent::Remove, "reminder.cancel"),
    (Reminder, &[&[Snooze], &[Again]], Detail::AnyTime("delay", DELAYS), Intent::Snooze, "reminder.snooze"),
    (Reminder, MOVE, Detail::Time("when", ANY_TIME), Intent::Move, "reminder.move"),
    (Reminder, &[&[Later]], Detail::AnyTime("delay", LENGTHS), Intent::Snooze, "reminder.snooze"),
    (Reminder, &[&[Earlier]], Detail::Back, Intent::Move, "reminder.move"),
    (Event, DELETE, Detail::None, Intent::Remove, "calendar.remove"),
    (Event, MOVE, Detail::Time("when", ANY_TIME), Intent::Move, "calendar.move"),
    (Event, &[&[Later]], Detail::Time("when", LENGTHS), Intent::Move, "calendar.move"),
    (Job, &[&[Runs]], Detail::None, Intent::Jobs, "job.history"),
    (Job, &[&[Run]], Detail::None, Intent::ControlJob, "job.run"),
    (Job, &[&[Pause], &[Stop]], Detail::None, Intent::ControlJob, "job.pause"),
    (Job, &[&[Resume]], Detail::None, Intent::ControlJob, "job.resume"),
    (Job, MOVE, Detail::Time("when", ANY_TIME), Intent::Move, "job.edit"),
    (Job, DELETE, Detail::None, Intent::Remove, "job.delete"),
    (Background, &[&[Delete], &[Stop], &[DeleteHint]], Detail::None, Intent::Remove, "background.cancel"),
    (Background, &[&[Result], &[Show], &[What]], Detail::None, Intent::Background, "background.show"),
    (Mail, &[&[Show], &[Open], &[Result], &[What]], Detail::None, Intent::ReadMail, "mail.read"),
    (Fact, &[&[Forget], &[Delete], &[DeleteHint]], Detail::None, Intent::Remove, "memory.forget"),
];

/// Finishing, moving and removing "it" have proposers of their own, which also weigh what else "it" could be.
fn takes_it((kind, ways, detail, _, route): &Row, command: &Command) -> bool {
    let has_no_time = command.slots.is_empty();
    match kind {
        Job | Background => *ways != [&[Result][..], &[Show], &[What]] || command.key(Result).is_some(),
        Reminder => ["reminder.insist", "reminder.snooze"].contains(route),
        Todo => {
            ["todo.reopen", "todo.edit"].contains(route) && !matches!(detail, Detail::Text("title"))
                || (ways[0] == [Later] && has_no_time)
        }
        _ => false,
    }
}

impl Proposer<'_> {
    pub(super) fn numbered_commands(&self) -> Vec<Reading> {
        let Some(reference) = self.reference() else {
            return Vec::new();
        };
        let mut about_it = self.blank_command().allows(&[reference.kind, It, Is, To, All]);
        about_it
            .slots
            .extend(reference.words.clone().filter(|_| reference.way != Way::It));
        about_it.is_a_guess = reference.way == Way::Unlisted && reference.kind != Mail;
        let rows = ROWS.iter().filter(|(kind, ..)| *kind == reference.kind);
        rows.filter_map(|row| numbered(&about_it, &reference, row)).collect()
    }
}

fn numbered(about_it: &Command, reference: &Reference, row: &Row) -> Option<Reading> {
    let (_, ways, detail, intent, route) = *row;
    let command = with_detail(about_it.needs(ways)?, detail)?;
    if reference.way == Way::It && !takes_it(row, &command) {
        return None;
    }
    let step = |id: &i64| Step::new(route, command.clone().with("id", *id).arguments.into());
    let steps = reference.ids.iter().map(step).collect();
    let mut reading = command.reading_of(intent, steps)?;
    reading.note("numbered", &format!("{route} {}", reference.way as u8));
    // In a longer sentence, "it" may be anything, and so may a number that nothing has.
    let is_loose = [Way::Missing, Way::AllShown].contains(&reference.way) || (reference.way == Way::It && ![Job, Background].contains(&reference.kind));
    (reading.is_exact || !is_loose).then_some(reading)
}

fn with_detail(command: Command, detail: Detail) -> Option<Command> {
    match detail {
        Detail::None => Some(command),
        Detail::Time(name, shapes) => command.with_time(name, shapes),
        Detail::AnyTime(name, shapes) => Some(command.with_any_time(name, shapes)),
        Detail::Back => Some(command.with_time("when", LENGTHS)?.with("earlier", true)),
        Detail::Text(name) => {
            let words = command.rest_after(command.taken().map(|span| span.end).max()?)?;
            let is_one_clause = !words
                .clone()
                .any(|position| command.sentence().is_break(position) && command.sentence().folded[position] != ' ');
            let mut command = command.allows(&[Move]).with_text(name, words);
            command.is_a_guess |= !is_one_clause && name == "title";
            Some(command)
        }
        Detail::Priority => {
            let levels = [(High, "高"), (Middle, "中"), (Low, "低")];
            let said: Vec<_> = levels
                .iter()
                .filter(|(class, _)| command.sentence().has_keyword(*class))
                .collect();
            let [(_, level)] = said[..] else { return None };
            Some(command.allows(&[Priority, Move]).with("priority", json!(level)))
        }
    }
}
