//! The requests that only read: the owner's data through the tools that list it, and the stream that says when to read again.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use guanjia_agenda::tables;
use guanjia_engine::config::keys;
use guanjia_engine::services::schedule::each_day;
use guanjia_engine::{Assistant, Call, Conversation, Event, FrontEnd, Input, Participant, Party};
use guanjia_messages::{Result, msg};
use guanjia_when::almanac;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::App;
use super::access::Caller;
use super::devices::Devices;
use super::reply::{self, Refusal};

/// The tools that a screen may call to fill itself.
pub(super) const READING_TOOLS: &str = "daily_brief show_day list_todos list_reminders list_rung item_history next_task show_log recall \
    list_jobs list_calendars sync_status list_tidying list_conversations search_past";
const MAX_DAYS: usize = 100;
const POLL: Duration = Duration::from_millis(250);
/// How many quiet polls pass between two signs of life.
const POLLS_A_HEARTBEAT: u32 = 20;

#[derive(Serialize, JsonSchema)]
pub(super) struct ServerState {
    #[schemars(with = "String")]
    language: guanjia_when::Lang,
    now: String,
    has_model: bool,
    has_speech: bool,
    /// Whether nothing has been done in this home yet.
    is_new: bool,
}

pub(super) async fn state(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::json(app, body, |_, assistant, _: IgnoredAny| {
        let is_new = assistant.in_background(assistant.owners_lang(), &guanjia_models::Cancel::new(), |cx| {
            Ok(cx.journal().latest(1)?.is_empty())
        })?;
        Ok(ServerState {
            language: assistant.owners_lang(),
            now: guanjia_store::rfc3339(&assistant.clock.now()),
            has_model: assistant.config.get(keys::MODEL_NAME).is_some(),
            has_speech: assistant.config.get(keys::SPEECH_BASE_URL).is_some(),
            is_new,
        })
    })
    .await
}

/// Calls one of the reading tools. The answer has the change feed's cursor, by which a later edit is known to be stale.
pub(super) async fn read(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::json(app, body, |app, assistant, call: Call| {
        if !READING_TOOLS.split_whitespace().any(|name| name == call.tool) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, msg!("app-not-here")));
        }
        let cursor = tables::cursor(assistant.store().db())?.0;
        let script = Participant {
            party: Party::Owner,
            front_end: FrontEnd::Script,
        };
        let mut answer = json!({"cursor": cursor});
        Conversation::start(assistant, script)?.send(Input::Call(call), &app.stopping, &mut |event| match event {
            Event::ToolResult {
                result,
                is_error: false,
                ..
            } => answer["result"] = (*result).clone(),
            Event::Error { message, .. } => answer["problem"] = message.into(),
            _ => {}
        });
        Ok(answer)
    })
    .await
}

#[derive(Deserialize)]
struct Days {
    from: Date,
    to: Date,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Day {
    #[schemars(with = "String")]
    date: Date,
    lunar: String,
    festivals: Vec<String>,
    is_off: bool,
}

/// The lunar date and the festivals of each day, and whether Taiwan has it off. Only Chinese speakers and those in
/// Taiwan get them.
pub(super) async fn days(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::json(app, body, |_, assistant, Days { from, to }| {
        let lang = assistant.owners_lang();
        let is_in_taiwan = almanac::is_in_taiwan(&assistant.clock.now());
        let about = |day: Date| {
            let lunar = almanac::lunar(day, guanjia_when::Lang::ZhTw).unwrap_or_default();
            Day {
                date: day,
                lunar: lunar.rsplit('年').next().unwrap_or_default().to_owned(),
                festivals: almanac::festivals(day, lang),
                is_off: is_in_taiwan && almanac::is_workday(day) == Some(false),
            }
        };
        let is_wanted = is_in_taiwan || lang == guanjia_when::Lang::ZhTw;
        Ok(each_day((from, to))
            .take(if is_wanted { MAX_DAYS } else { 0 })
            .map(about)
            .collect::<Vec<_>>())
    })
    .await
}

/// What changes whenever something that a screen shows has changed: the journal, the items and the rings.
fn stamp(assistant: &Assistant) -> Result<String> {
    let db = assistant.store().db();
    let action = assistant
        .in_background(assistant.owners_lang(), &guanjia_models::Cancel::new(), |cx| {
            cx.journal().latest(1)
        })?
        .pop();
    let rung = tables::rung_since(db, jiff::Timestamp::MIN, 1)?.pop();
    Ok(json!([
        action.map(|action| action.id),
        tables::cursor(db)?.0,
        rung.map(|item| item.id)
    ])
    .to_string())
}

/// Server-sent events: `change` whenever the stamp changes. The stream ends when its device is revoked.
pub(super) async fn events(State(app): State<Arc<App>>, Extension(Caller(device)): Extension<Caller>) -> Response {
    let (sender, pieces) = tokio::sync::mpsc::unbounded_channel();
    std::thread::spawn(move || -> Result<()> {
        let assistant = (app.open_assistant)()?;
        let mut last = String::new();
        for poll in 0_u32.. {
            let is_paired = Devices::load(&app.home)?.paired.iter().any(|known| known.id == device);
            if !is_paired || sender.is_closed() || app.stopping.is_cancelled() {
                break;
            }
            let now = stamp(&assistant)?;
            if now != last {
                let _ = sender.send(format!("event: change\ndata: {now}\n\n"));
            } else if poll % POLLS_A_HEARTBEAT == 0 {
                let _ = sender.send(": alive\n\n".to_owned());
            }
            last = now;
            std::thread::sleep(POLL);
        }
        Ok(())
    });
    reply::stream("text/event-stream", pieces)
}
