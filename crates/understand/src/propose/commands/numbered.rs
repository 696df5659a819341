//! Commands about things that are given by number, by their place in a list, or as "it": "3 is done", 暫停排程 2.

use guanjia_when::Shape;

use super::Command;
use super::references::{Reference, Way};
use super::slots::{DAYS, LENGTHS, MOMENTS};
use crate::marks::Keyword::{self, *};
use crate::marks::Sentence;
use crate::propose::Proposer;
use crate::reading::{Intent, Reading, Step};

/// What an [`Action`] needs besides its thing and its verb.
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
    /// Words such as 直到我說完成, which add nothing.
    UntilDone,
}

/// Something that can be done to one kind of thing.
struct Action {
    kind: Keyword,
    /// The ways to say its verb.
    verbs: &'static [&'static [Keyword]],
    intent: Intent,
    route: &'static str,
    detail: Detail,
    /// Whether its thing may be "it". Finishing, moving and removing "it" on the agenda have proposers of their own,
    /// which also weigh what else "it" could be.
    takes_it: bool,
}

const fn action(kind: Keyword, verbs: &'static [&'static [Keyword]], intent: Intent, route: &'static str) -> Action {
    Action {
        kind,
        verbs,
        intent,
        route,
        detail: Detail::None,
        takes_it: false,
    }
}

impl Action {
    const fn with(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    const fn or_it(self) -> Self {
        Self { takes_it: true, ..self }
    }
}

const DONE: &[&[Keyword]] = &[&[Done], &[DoneHint]];
const DELETE: &[&[Keyword]] = &[&[Delete], &[DeleteHint]];
const STOP: &[&[Keyword]] = &[&[Delete], &[Stop], &[DeleteHint]];
const MOVE: &[&[Keyword]] = &[&[Move], &[Later], &[Earlier], &[MoveHint]];
const LATER: &[&[Keyword]] = &[&[Later]];
const DELAY: Detail = Detail::AnyTime(
    "delay",
    &[Shape::Duration, Shape::Offset, Shape::Hour, Shape::DayPart, Shape::Day],
);
const NEW_TIME: Detail = Detail::Time(
    "when",
    &[
        Shape::Day,
        Shape::Span,
        Shape::DayPart,
        Shape::Hour,
        Shape::Offset,
        Shape::Repeat,
    ],
);

#[rustfmt::skip]
const ACTIONS: &[Action] = &[
    action(Todo, &[&[Reopen]], Intent::Reopen, "todo.reopen").or_it(),
    action(Todo, DONE, Intent::Finish, "todo.done"),
    action(Todo, DELETE, Intent::Remove, "todo.delete"),
    action(Todo, MOVE, Intent::Move, "todo.postpone").with(Detail::Time("to", MOMENTS)),
    action(Todo, LATER, Intent::Move, "todo.postpone").with(Detail::Time("to", LENGTHS)),
    action(Todo, LATER, Intent::Move, "todo.postpone").or_it(),
    action(Todo, &[&[Rename]], Intent::Edit, "todo.edit").with(Detail::Text("title")),
    action(Todo, &[&[Remark]], Intent::Edit, "todo.edit").with(Detail::Text("note")),
    action(Todo, &[&[Takes]], Intent::Edit, "todo.edit").with(Detail::Time("estimate", LENGTHS)).or_it(),
    action(Todo, &[&[High], &[Middle], &[Low]], Intent::Edit, "todo.edit").with(Detail::Priority).or_it(),

    action(Reminder, &[&[Insist]], Intent::Edit, "reminder.insist").with(Detail::UntilDone).or_it(),
    action(Reminder, DONE, Intent::Finish, "reminder.done"),
    action(Reminder, &[&[Skip]], Intent::Skip, "reminder.skip").with(Detail::AnyTime("on", DAYS)),
    action(Reminder, STOP, Intent::Remove, "reminder.cancel"),
    action(Reminder, &[&[Snooze], &[Again]], Intent::Snooze, "reminder.snooze").with(DELAY).or_it(),
    action(Reminder, MOVE, Intent::Move, "reminder.move").with(NEW_TIME),
    action(Reminder, LATER, Intent::Snooze, "reminder.snooze").with(Detail::AnyTime("delay", LENGTHS)).or_it(),
    action(Reminder, &[&[Earlier]], Intent::Move, "reminder.move").with(Detail::Back),

    action(Event, DELETE, Intent::Remove, "calendar.remove"),
    action(Event, MOVE, Intent::Move, "calendar.move").with(NEW_TIME),
    action(Event, LATER, Intent::Move, "calendar.move").with(Detail::Time("when", LENGTHS)),
    action(Event, &[&[Earlier]], Intent::Move, "calendar.move").with(Detail::Back),

    action(Job, &[&[Runs]], Intent::Jobs, "job.history").or_it(),
    action(Job, &[&[Run]], Intent::ControlJob, "job.run").or_it(),
    action(Job, &[&[Pause], &[Stop]], Intent::ControlJob, "job.pause").or_it(),
    action(Job, &[&[Resume]], Intent::ControlJob, "job.resume").or_it(),
    action(Job, MOVE, Intent::Move, "job.edit").with(NEW_TIME).or_it(),
    action(Job, DELETE, Intent::Remove, "job.delete").or_it(),

    action(Background, STOP, Intent::Remove, "background.cancel").or_it(),
    action(Background, &[&[Result]], Intent::Background, "background.show").or_it(),
    action(Background, &[&[Show], &[What]], Intent::Background, "background.show"),
    action(Mail, &[&[Show], &[Open], &[Result], &[What]], Intent::ReadMail, "mail.read"),
    action(Fact, &[&[Unlearn], &[Delete], &[DeleteHint]], Intent::Remove, "memory.forget"),
];

impl Proposer<'_> {
    pub(super) fn numbered_commands(&self) -> Vec<Reading> {
        let Some(reference) = self.reference() else {
            return Vec::new();
        };
        let mut readings = self.commands_about(&reference);
        if reference.way != Way::It && readings.iter().all(|reading| !reading.is_exact) {
            readings.extend(self.one_in_each_clause());
        }
        readings
    }

    fn commands_about(&self, reference: &Reference) -> Vec<Reading> {
        let mut about_it = self.blank_command().allows(&[reference.kind, It, Is, To, All]);
        about_it.slots.extend(reference.words.clone());
        about_it.is_a_guess = reference.way == Way::Unlisted && reference.kind != Mail;
        // The 完成 of 一直提醒到我完成 finishes nothing.
        let can_be_meant = |action: &&Action| {
            action.kind == reference.kind
                && (action.takes_it || reference.way != Way::It)
                && (action.intent != Intent::Finish || !self.sentence.has_keyword(Insist))
        };
        let actions = ACTIONS.iter().filter(can_be_meant);
        actions
            .filter_map(|action| action.reading(&about_it, reference))
            .collect()
    }

    /// "#1 is done, delete #2", in which each clause is an exact command about another thing.
    fn one_in_each_clause(&self) -> Option<Reading> {
        let text = self.sentence.text(&(0..self.sentence.len()));
        let clauses: Vec<&str> = text
            .split([',', '，', ';', '；', '。', '\n'])
            .filter(|clause| !clause.trim().is_empty())
            .collect();
        let exact = |clause: &&str| {
            let sentence = Sentence::mark(clause.trim());
            let proposer = Proposer::new(&sentence, self.dialogue);
            let reference = proposer.reference().filter(|reference| reference.way != Way::It)?;
            proposer
                .commands_about(&reference)
                .into_iter()
                .find(|reading| reading.is_exact)
        };
        let parts: Vec<Reading> = clauses.get(1).and_then(|_| clauses.iter().map(exact).collect())?;
        Some(Reading {
            is_exact: true,
            ..Reading::new(Intent::Several, parts.into_iter().flat_map(|part| part.steps).collect())
        })
    }
}

impl Action {
    fn reading(&self, about_it: &Command, reference: &Reference) -> Option<Reading> {
        let command = self.detail.added_to(about_it.needs(self.verbs)?)?;
        let step = |id: &i64| Step::new(self.route, command.clone().with("id", *id).arguments.into());
        let steps = reference.ids.iter().map(step).collect();
        let mut reading = command.reading_of(self.intent, steps)?;
        reading.note("numbered", &format!("{} {}", self.route, reference.way as u8));
        // In a longer sentence, "it" or "both" may be anything, and so may a number that nothing has.
        let is_loose = match reference.way {
            Way::Missing | Way::AllShown => true,
            Way::It => ![Job, Background].contains(&reference.kind),
            Way::Named | Way::Found | Way::Unlisted => false,
        };
        (reading.is_exact || !is_loose).then_some(reading)
    }
}

impl Detail {
    fn added_to(self, command: Command) -> Option<Command> {
        let sentence = command.sentence();
        match self {
            Self::None => Some(command),
            Self::UntilDone => Some(command.allows(&[UntilDone])),
            Self::Time(name, shapes) => command.with_time(name, shapes),
            Self::AnyTime(name, shapes) => Some(command.with_any_time(name, shapes)),
            Self::Back => Some(command.with_time("when", LENGTHS)?.with("earlier", true)),
            Self::Text(name) => {
                let words = command.rest_after(command.taken().map(|span| span.end).max()?)?;
                let ends_a_clause = |position: usize| sentence.is_break(position) && sentence.folded[position] != ' ';
                let has_an_aside = name == "title" && words.clone().any(ends_a_clause);
                let mut command = command.allows(&[Move]).with_text(name, words);
                command.is_a_guess |= has_an_aside;
                Some(command)
            }
            Self::Priority => {
                let mut levels = vec![(High, "高"), (Middle, "中"), (Low, "低")];
                levels.retain(|(class, _)| sentence.has_keyword(*class));
                let [(_, level)] = levels[..] else { return None };
                Some(command.allows(&[Priority, Move]).with("priority", level))
            }
        }
    }
}
