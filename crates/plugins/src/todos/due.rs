//! Telling the owner of each todo once, on the morning that it is due.

use guanjia_engine::config::keys;
use guanjia_engine::outbox::{self, Notice};
use guanjia_engine::services::schedule;
use guanjia_engine::{Call, Context, Record};
use guanjia_messages::{Result, View, msg};
use jiff::ToSpan;
use serde_json::json;

use super::json::TodoJson;
use super::todo::Todo;

/// After a longer absence the brief says what is overdue.
const MISSED_DAYS: i64 = 7;

pub(super) fn post(cx: &Context) -> Result<()> {
    let today = cx.now().date();
    let morning = cx.config().get(keys::HOURS_MORNING);
    let untold = "SELECT id FROM todos WHERE completed_at IS NULL AND due BETWEEN ?1 AND ?2
        AND (due < ?2 OR min(coalesce(due_time, ?3), ?3) <= ?4)
        AND NOT EXISTS (SELECT 1 FROM todo_notices told WHERE todo = id AND told.due = todos.due) ORDER BY due, priority, id";
    let values = (
        today.saturating_sub(MISSED_DAYS.days()).to_string(),
        today.to_string(),
        morning.to_string(),
        cx.now().time().to_string(),
    );
    if !cx.db().prepare_cached(untold)?.exists(values.clone())? {
        return Ok(());
    }
    outbox::post(cx, |db| {
        let ids: Vec<i64> = db
            .prepare(untold)?
            .query_map(values, |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        let mut due = Vec::new();
        for id in ids {
            let Some((day, todo)) = Todo::load(db, id)?.and_then(|todo| Some((todo.due?, todo))) else {
                continue;
            };
            db.execute("INSERT INTO todo_notices VALUES (?, ?)", (id, day.to_string()))?;
            let at = schedule::second_at(cx, day, todo.due_time.map_or(morning, |time| time.min(morning)));
            // The owner who adds one later in its day knows of it.
            if todo.created_at < at {
                due.push((at, todo));
            }
        }
        Ok(notice(cx, &due).into_iter().collect())
    })
}

/// One notice for them all.
fn notice(cx: &Context, due: &[(i64, Todo)]) -> Option<Notice> {
    let view = View::default()
        .heading(cx.say(msg!("todos-due")))
        .list(due.iter().map(|(_, todo)| TodoJson::new(cx, todo).line(cx)));
    let only = if let [(_, only)] = due { Some(only.id) } else { None };
    let finish = |id: i64| {
        (
            cx.say(msg!("todo-button-done")),
            Call::new("complete_todo", json!({"id": id})),
        )
    };
    let mention = only.map(Todo::mention);
    let actions = only.map(finish).into_iter().collect();
    Some(Notice {
        view,
        mention,
        actions,
        due_at: Some(due.first()?.0),
        ..Notice::default()
    })
}
