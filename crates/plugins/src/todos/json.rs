//! A todo as people, models and scripts see it.

use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Record};
use guanjia_messages::{MessageId, Msg, View, msg, msg_id};
use guanjia_store::rfc3339;
use guanjia_when::{Note, show};
use jiff::civil::Date;
use serde::Serialize;

use super::todo::{Priority, Todo};

#[derive(Serialize)]
pub(super) struct TodoJson {
    pub(super) id: i64,
    pub(super) title: String,
    pub(super) due: Option<Date>,
    pub(super) priority: Priority,
    list: Option<String>,
    pub(super) done: bool,
    due_time: Option<String>,
    /// Negative when overdue. A model would get this wrong.
    pub(super) days_left: Option<i64>,
    repeat: Option<String>,
    note: Option<String>,
    estimate_minutes: Option<u32>,
    created_at: String,
    completed_at: Option<String>,
    #[serde(skip)]
    completed_on: Option<Date>,
    /// How its time was read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) remarks: Vec<String>,
}

impl TodoJson {
    pub(super) fn new(cx: &Context, todo: &Todo) -> Self {
        let days_until = |due: Date| due.duration_since(cx.now().date()).as_hours() / 24;
        Self {
            id: todo.id,
            title: todo.shown_name(cx),
            due: todo.due,
            priority: todo.priority,
            list: todo.list.clone(),
            done: todo.is_done(),
            due_time: todo.due_time.map(|time| time.strftime("%H:%M").to_string()),
            days_left: todo.due.filter(|_| !todo.is_done()).map(days_until),
            repeat: todo.repeat.as_ref().map(|repeat| repeat.describe_days(cx.lang())),
            note: todo.note.clone(),
            estimate_minutes: todo.minutes,
            created_at: rfc3339(&cx.zoned(todo.created_at)),
            completed_at: todo.completed_at.map(|at| rfc3339(&cx.zoned(at))),
            completed_on: todo.completed_at.map(|at| cx.zoned(at).date()),
            remarks: Vec::new(),
        }
    }

    pub(super) fn with_notes(self, cx: &Context, notes: &[Note]) -> Self {
        Self {
            remarks: schedule::time_notes(cx, notes),
            ..self
        }
    }

    /// The message `id`, which says what was done, followed by the todo in full.
    pub(super) fn receipt(&self, cx: &Context, id: MessageId) -> View {
        View::of(cx.say(msg!(id, todo = self.line(cx))))
            .notes(self.remarks.clone())
            .about([Todo::mention(self.id)])
    }

    pub(super) fn line(&self, cx: &Context) -> String {
        format!("#{} {}", self.id, self.words(cx))
    }

    /// All of it but its id.
    pub(super) fn words(&self, cx: &Context) -> String {
        let priority = (self.priority != Priority::Medium).then(|| cx.say(msg!("todo-priority", level = self.level())));
        let details: Vec<String> = priority
            .into_iter()
            .chain(self.due_words(cx))
            .chain(self.extras(cx))
            .collect();
        std::iter::once(self.title.clone())
            .chain(details)
            .collect::<Vec<_>>()
            .join(" · ")
    }

    pub(super) fn row(&self, cx: &Context) -> Vec<String> {
        let finished = self.completed_on.map(|day| cx.say(msg!("todo-finished-on", day = day)));
        let when = finished.or(self.due_words(cx)).unwrap_or_default();
        vec![
            format!("#{}", self.id),
            cx.say(self.level()),
            self.title.clone(),
            when,
            self.extras(cx).join(" · "),
        ]
    }

    fn level(&self) -> Msg {
        msg!(match self.priority {
            Priority::High => msg_id!("priority-high"),
            Priority::Medium => msg_id!("priority-medium"),
            Priority::Low => msg_id!("priority-low"),
        })
    }

    fn due_words(&self, cx: &Context) -> Option<String> {
        let day = show::date(self.due?, cx.lang());
        let due = cx
            .say(msg!(
                "todo-due",
                day = day,
                time = self.due_time.clone().unwrap_or_default()
            ))
            .trim_end()
            .to_owned();
        Some(match self.days_left {
            None => due,
            Some(0) => cx.say(msg!("todo-due-today", due = due)),
            Some(days @ 1..) => cx.say(msg!("todo-days-left", due = due, days = days)),
            Some(days) => cx.say(msg!("todo-overdue", due = due, days = -days)),
        })
    }

    fn extras(&self, cx: &Context) -> Vec<String> {
        let list = self.list.as_ref().map(|name| cx.say(msg!("todo-in-list", name = name)));
        let note = self.note.as_ref().map(|note| cx.say(msg!("todo-note", note = note)));
        let estimate = self.estimate_minutes.map(|minutes| {
            cx.say(msg!(
                "todo-estimate",
                length = show::duration(i64::from(minutes) * 60, cx.lang())
            ))
        });
        self.repeat
            .clone()
            .into_iter()
            .chain(estimate)
            .chain(list)
            .chain(note)
            .collect()
    }
}
