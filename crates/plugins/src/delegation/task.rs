//! The record of a background task, its database table, and the JSON form in which it is shown.

use std::path::PathBuf;

use guanjia_engine::chats::Address;
use guanjia_engine::plugin::lookup::{self, Named};
use guanjia_engine::plugin::record::{Bookkeeping, WritePermit};
use guanjia_engine::{Context, Party, Record};
use guanjia_messages::{Msg, Result, checked_text, msg, text};
use guanjia_store::{ConversationId, Id, Json, UnixTime, rfc3339};
use rusqlite::{Connection, Params};
use serde::{Deserialize, Serialize};

const MAX_TASK_CHARS: usize = 20_000;
/// How many of the latest tasks are kept. Older tasks are deleted if they have ended.
const KEPT: i64 = 200;

pub(super) fn checked(task: &str) -> Result<String> {
    checked_text(msg!("field-task"), task, MAX_TASK_CHARS)
}

/// A background or coding task. A stored format. Its text is trusted: it was written by the owner or by a model that
/// had read no outside text, or else the owner approved all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Task {
    pub(super) id: Id<Self>,
    pub(super) text: String,
    /// Set for a coding task.
    pub(super) project: Option<Project>,
    /// The owner's files that the task's text names, which the task may therefore copy into the workspace.
    #[serde(default)]
    pub(super) files: Vec<String>,
    /// The scope (see [`Context::scope`]) in which the task was started. It gets the result, as does `chat` if that is set.
    pub(super) scope: String,
    pub(super) chat: Option<Address>,
    /// The conversation that started the task. Deleting the conversation deletes the task.
    #[serde(default)]
    pub(super) conversation: Option<ConversationId>,
    pub(super) started_at: UnixTime,
    pub(super) state: State,
    /// What the task reported, or why it failed.
    pub(super) result: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Project {
    pub(super) folder: PathBuf,
    /// `claude` or `codex`.
    pub(super) program: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum State {
    Running,
    Done,
    Failed,
    Cancelled,
    Interrupted,
}

impl State {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
            Self::Interrupted => "interrupted",
        }
    }
}

impl Bookkeeping for Task {}

impl Record for Task {
    const KIND: &'static str = "background";
    const TABLE: &'static str = "background_tasks";
    const QUOTING_FIELDS: &'static [&'static str] = &["text", "result"];

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        Ok(Self::select(db, "WHERE id = ?", [id])?.pop())
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        cx.db().execute(
            "DELETE FROM background_tasks WHERE id <= ? AND state <> 'running'",
            [self.id.number() - KEPT],
        )?;
        let untold = (self.state != State::Running).then_some(&self.scope);
        let row = (self.id, self.state.name(), untold, Json(self));
        Ok(cx
            .db()
            .execute("REPLACE INTO background_tasks VALUES (?, ?, ?, ?)", row)
            .map(drop)?)
    }

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        Ok(db
            .execute("DELETE FROM background_tasks WHERE id = ?", [id])
            .map(drop)?)
    }

    fn description(&self) -> String {
        self.text.clone()
    }

    fn identity(&self) -> String {
        format!("{} {}", self.started_at.seconds(), self.text)
    }

    fn conversation(&mut self) -> Option<&mut ConversationId> {
        self.conversation.as_mut()
    }
}

impl Named for Task {
    fn name(&self) -> &str {
        &self.text
    }

    fn is_outside_text(&self) -> bool {
        false
    }
}

impl Task {
    pub(super) fn select(db: &Connection, clauses: &'static str, values: impl Params) -> Result<Vec<Self>> {
        let mut query = db.prepare_cached(&format!("SELECT body FROM background_tasks {clauses}"))?;
        Ok(query
            .query_map(values, |row| row.get(0).map(|Json(task)| task))?
            .collect::<Result<_, _>>()?)
    }

    pub(super) fn running(cx: &Context) -> Result<Vec<Self>> {
        Self::select(cx.db(), "WHERE state = 'running'", [])
    }

    pub(super) fn latest(cx: &Context) -> Result<Vec<Self>> {
        Self::select(cx.db(), "ORDER BY state = 'running' DESC, id DESC LIMIT 20", [])
    }

    pub(super) fn find(cx: &Context, name: &str) -> Result<Self> {
        lookup::find(cx, name, || Self::latest(cx))
    }

    /// The only part of the workspace that the task `id` may write to.
    pub(super) fn folder_of(id: Id<Task>) -> PathBuf {
        format!("tasks/{id}").into()
    }

    /// Returns the party that the task's model acts as, which limits the folder, addresses and files that it may use.
    pub(super) fn party(&self) -> Party {
        let folder = Self::folder_of(self.id);
        let addresses = text::addresses_in(&self.text);
        Party::Task {
            folder,
            addresses,
            files: self.files.clone(),
        }
    }

    pub(super) fn title(&self) -> String {
        text::shorten(&self.text, 60)
    }
}

/// A task as people, models and scripts see it.
#[derive(Serialize)]
pub(super) struct TaskJson {
    pub(super) id: Id<Task>,
    task: String,
    pub(super) state: State,
    started_at: String,
    #[serde(flatten)]
    pub(super) project: Option<Project>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) result: Option<String>,
    #[serde(skip)]
    pub(super) line: String,
}

impl TaskJson {
    pub(super) fn of(cx: &Context, task: &Task) -> Self {
        let state = cx.say(Msg::derived(format!("background-{}", task.state.name())));
        Self {
            id: task.id,
            task: task.text.clone(),
            state: task.state,
            started_at: rfc3339(&cx.zoned(task.started_at)),
            project: task.project.clone(),
            result: None,
            line: format!("#{} {} · {state}", task.id, task.title()),
        }
    }

    /// Like [`TaskJson::of`], but includes the result. That counts as outside text (text that neither the owner nor the
    /// program wrote), since nobody watched what the task read.
    pub(super) fn in_full(cx: &Context, task: &Task) -> Self {
        let result = Some(task.result.clone()).filter(|result| !result.is_empty());
        if result.is_some() {
            cx.read_outside(cx.say(msg!("background-as-source", id = task.id)));
        }
        Self {
            result,
            ..Self::of(cx, task)
        }
    }
}
