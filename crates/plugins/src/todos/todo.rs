//! A todo, its fields and its table.

use guanjia_engine::plugin::Task;
use guanjia_engine::plugin::lookup::{self, Named};
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::{Context, Record};
use guanjia_messages::{Error, Result, checked_text, msg, text};
use guanjia_store::Json;
use guanjia_when::text::fold;
use guanjia_when::{Note, Reader, Repeat};
use jiff::civil::{Date, Time};
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_TITLE_CHARS: usize = 500;
const MAX_NOTE_CHARS: usize = 10_000;
const MAX_LIST_CHARS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Todo {
    pub(super) id: i64,
    pub(super) title: String,
    pub(super) priority: Priority,
    pub(super) due: Option<Date>,
    pub(super) due_time: Option<Time>,
    pub(super) repeat: Option<Repeat>,
    pub(super) note: Option<String>,
    pub(super) list: Option<String>,
    pub(super) created_at: i64,
    pub(super) completed_at: Option<i64>,
    pub(super) outside: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) minutes: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Priority {
    #[serde(rename = "高", alias = "high", alias = "High", alias = "urgent")]
    High,
    #[default]
    #[serde(rename = "中", alias = "medium", alias = "Medium", alias = "normal")]
    Medium,
    #[serde(rename = "低", alias = "low", alias = "Low")]
    Low,
}

const SELECT: &str = "SELECT id, title, priority, due, due_time, repeat, note, list, created_at, completed_at, outside, minutes FROM todos";

fn from_row(row: &Row) -> rusqlite::Result<Todo> {
    fn parsed<T: std::str::FromStr<Err = jiff::Error>>(row: &Row, column: usize) -> rusqlite::Result<Option<T>> {
        let value = row
            .get::<_, Option<String>>(column)?
            .map(|text| text.parse::<T>())
            .transpose();
        value.map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
    }
    Ok(Todo {
        id: row.get(0)?,
        title: row.get(1)?,
        priority: match row.get(2)? {
            0_i64 => Priority::High,
            1 => Priority::Medium,
            _ => Priority::Low,
        },
        due: parsed(row, 3)?,
        due_time: parsed(row, 4)?,
        repeat: row.get::<_, Option<Json<Repeat>>>(5)?.map(|repeat| repeat.0),
        note: row.get(6)?,
        list: row.get(7)?,
        created_at: row.get(8)?,
        completed_at: row.get(9)?,
        outside: row.get(10)?,
        minutes: row.get(11)?,
    })
}

impl Record for Todo {
    const KIND: &'static str = "todo";
    const TABLE: &'static str = "todos";
    const PROGRESS: &'static [(&'static str, &'static str)] = &[("todo_notices", "todo")];

    fn id(&self) -> i64 {
        self.id
    }

    fn load(db: &Connection, id: i64) -> Result<Option<Self>> {
        Ok(db
            .prepare_cached(&format!("{SELECT} WHERE id = ?"))?
            .query_row([id], from_row)
            .optional()?)
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        let row = (
            self.id,
            &self.title,
            self.priority as i64,
            self.due.map(|due| due.to_string()),
            self.due_time.map(|time| time.to_string()),
            self.repeat.as_ref().map(Json),
            &self.note,
            &self.list,
            self.created_at,
            self.completed_at,
            self.outside,
            self.minutes,
        );
        Ok(cx
            .db()
            .prepare_cached("REPLACE INTO todos VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(row)
            .map(drop)?)
    }

    fn delete(db: &Connection, id: i64, _: WritePermit) -> Result<()> {
        Ok(db.execute("DELETE FROM todos WHERE id = ?", [id]).map(drop)?)
    }

    fn description(&self) -> String {
        self.title.clone()
    }

    fn identity(&self) -> String {
        format!("{} {}", self.created_at, self.title)
    }
}

impl Named for Todo {
    fn name(&self) -> &str {
        &self.title
    }

    fn is_outside_text(&self) -> bool {
        self.outside
    }
}

impl Todo {
    /// By priority, then due date.
    pub(super) fn open(cx: &Context) -> Result<Vec<Self>> {
        Self::select(
            cx,
            "WHERE completed_at IS NULL ORDER BY priority, due IS NULL, due, due_time IS NULL, due_time, id",
        )
    }

    /// The id of an open todo with the same title, list and due date.
    pub(super) fn twin(&self, cx: &Context) -> Result<Option<i64>> {
        let sql = "SELECT min(id) FROM todos WHERE completed_at IS NULL AND title = ? AND list IS ? AND due IS ?";
        Ok(cx.db().query_row(
            sql,
            (&self.title, &self.list, self.due.map(|due| due.to_string())),
            |row| row.get(0),
        )?)
    }

    /// The last finished first.
    pub(super) fn finished(cx: &Context) -> Result<Vec<Self>> {
        Self::select(cx, "WHERE completed_at IS NOT NULL ORDER BY completed_at DESC, id DESC")
    }

    pub(super) fn tasks(cx: &Context, since: i64) -> Result<Vec<Task>> {
        let mut query = cx
            .db()
            .prepare(&format!("{SELECT} WHERE coalesce(completed_at >= ?, 1) ORDER BY id"))?;
        let task = |todo: Self| Task {
            kind: Self::KIND,
            outside: todo.source(cx),
            id: todo.id,
            title: todo.title,
            priority: todo.priority as u8,
            due: todo.due,
            due_time: todo.due_time,
            minutes: todo.minutes,
            done_at: todo.completed_at,
        };
        Ok(query
            .query_map([since], |row| from_row(row).map(task))?
            .collect::<Result<_, _>>()?)
    }

    fn select(cx: &Context, clauses: &'static str) -> Result<Vec<Self>> {
        Ok(cx
            .db()
            .prepare(&format!("{SELECT} {clauses}"))?
            .query_map([], from_row)?
            .collect::<Result<_, _>>()?)
    }

    /// The todo that `name` names. Words mean an open one if any matches, and else the last finished that does.
    pub(super) fn find(cx: &Context, name: &str) -> Result<Self> {
        lookup::find(cx, name, || {
            let open = text::named_by(name, Self::open(cx)?, Self::name);
            if !open.is_empty() {
                return Ok(open);
            }
            Ok(text::named_by(name, Self::finished(cx)?, Self::name)
                .into_iter()
                .take(1)
                .collect())
        })
    }

    pub(super) fn is_done(&self) -> bool {
        self.completed_at.is_some()
    }

    pub(super) fn set_title(&mut self, title: &str) -> Result<()> {
        checked_text(msg!("field-title"), title, MAX_TITLE_CHARS).map(|title| self.title = title)
    }

    pub(super) fn set_note(&mut self, note: &str) -> Result<()> {
        checked_text(msg!("field-note"), note, MAX_NOTE_CHARS).map(|note| self.note = Some(note))
    }

    /// Joins a list that exists under another spelling rather than starting its twin.
    pub(super) fn set_list(&mut self, cx: &Context, name: &str) -> Result<()> {
        let Some(name) = checked_list_name(name)? else {
            self.list = None;
            return Ok(());
        };
        self.list = Some(
            Self::list_names(cx)?
                .into_iter()
                .find(|known| fold(known) == fold(&name))
                .unwrap_or(name),
        );
        Ok(())
    }

    /// The lists that have an open todo.
    pub(super) fn list_names(cx: &Context) -> Result<Vec<String>> {
        let mut query = cx
            .db()
            .prepare("SELECT DISTINCT list FROM todos WHERE completed_at IS NULL AND list IS NOT NULL")?;
        Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Sets the due date, and the repeat too if `words` are one.
    pub(super) fn set_due(&mut self, reader: &Reader, words: &str) -> Result<Vec<Note>> {
        let deadline = reader.deadline(words).map_err(|error| Error::time(words, error))?;
        (self.due, self.due_time) = (Some(deadline.date), deadline.time);
        self.repeat = deadline.repeat.or(self.repeat.take());
        Ok(deadline.notes)
    }

    /// Sets the repeat, counting from the due date if there is one.
    pub(super) fn set_repeat(&mut self, cx: &Context, words: &str) -> Result<Vec<Note>> {
        let deadline = self
            .reader_from_due(cx)?
            .deadline(words)
            .map_err(|error| Error::time(words, error))?;
        let not_a_repeat = || Error::invalid(msg!("todo-not-a-repeat", text = text::shorten(words, 60)));
        self.repeat = Some(deadline.repeat.ok_or_else(not_a_repeat)?);
        (self.due, self.due_time) = (self.due.or(Some(deadline.date)), self.due_time.or(deadline.time));
        Ok(deadline.notes)
    }

    /// Reads times as of when it is due, or as of now if that has passed.
    pub(super) fn reader_from_due(&self, cx: &Context) -> Result<Reader> {
        let now = cx.now();
        let due = now
            .with()
            .date(self.due.unwrap_or(now.date()))
            .time(self.due_time.unwrap_or(now.time()))
            .build()?;
        Ok(Reader::new(due.max(now.clone()), cx.config().hours()))
    }
}

/// A list's name without the word "list": 購物清單 is 購物. `None` for the todos that are in no list.
pub(super) fn list_name(name: &str) -> Option<String> {
    const ENDINGS: [&str; 4] = ["清单", "列表", " list", "-list"];
    const UNNAMED: [&str; 13] = [
        "",
        "list",
        "清单",
        "列表",
        "待办",
        "代办",
        "待办事项",
        "代办事项",
        "todo",
        "todos",
        "to do",
        "to-do",
        "task",
    ];
    let name = name.trim();
    let ending = ENDINGS
        .iter()
        .find(|ending| fold(name).ends_with(**ending))
        .map_or(0, |ending| ending.chars().count());
    let bare: String = name.chars().take(name.chars().count() - ending).collect();
    (!UNNAMED.contains(&fold(bare.trim()).as_str())).then(|| bare.trim().to_owned())
}

/// [`list_name`], once `name` is neither empty nor too long.
pub(super) fn checked_list_name(name: &str) -> Result<Option<String>> {
    Ok(list_name(&checked_text(msg!("field-list"), name, MAX_LIST_CHARS)?))
}
