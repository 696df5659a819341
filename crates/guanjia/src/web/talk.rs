//! The requests of a conversation: sending an input and streaming its events, stopping it, previewing a sentence, and
//! reading back what was said.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, Engine};
use guanjia_agenda::ItemNumber;
use guanjia_agenda::tables::{self, Cursor};
use guanjia_engine::services::{cache, secrets};
use guanjia_engine::{Assistant, Call, Conversation, FrontEnd, Input, Participant, Party, Past, Speaker};
use guanjia_messages::{Result, msg};
use guanjia_models::Cancel;
use guanjia_store::{ConversationId, QuestionId, UnixTime};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::App;
use super::reply::{self, Refusal};
use crate::chat::locked;

/// The tools behind the page's buttons and drags. Grants, commands and programs are not among them.
const CHANGING_TOOLS: &str = "add_todo edit_todo complete_todo reopen_todo delete_todo add_event edit_item finish_item \
    remove_item snooze_reminder add_block plan_todos adjust_plan undo redo forget pause_job resume_job delete_job \
    add_calendar remove_calendar sync allow_held_sync refuse_held_sync take_other_version leave_out_of_tidying";

/// An [`Input`] as the page sends it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", tag = "type")]
#[schemars(rename = "Input")]
pub(super) enum Sent {
    Say {
        text: String,
        #[schemars(skip_serializing_if = "Option::is_none")]
        attachment: Option<String>,
    },
    Speak {
        recording: String,
    },
    Call(Call),
    Answer {
        question: QuestionId,
        yes: bool,
    },
    Allow {
        question: QuestionId,
        calls: Vec<usize>,
    },
    Pick {
        calls: Vec<Call>,
    },
}

/// What the page is told of a conversation beside the engine's events.
#[derive(serde::Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", tag = "type")]
pub(super) enum PageEvent {
    Conversation { id: ConversationId },
    Said { text: String },
}

#[derive(Deserialize)]
struct Message {
    conversation: Option<ConversationId>,
    input: Sent,
    /// Unique to the message, so that sending it again after a lost reply does nothing.
    key: String,
    /// When it was written, if it has waited for a connection.
    written_at: Option<UnixTime>,
    /// The number of the item that it changes, and the cursor at which the page read that.
    seen: Option<(i64, i64)>,
}

impl Sent {
    fn into_input(self) -> Result<Input, Refusal> {
        let decoded = |encoded: String| {
            let malformed = |_| Refusal::new(StatusCode::BAD_REQUEST, msg!("app-malformed", why = "attachment"));
            BASE64_STANDARD.decode(encoded).map_err(malformed)
        };
        Ok(match self {
            Self::Say { text, attachment: None } => Input::Say(text),
            Self::Say {
                text,
                attachment: Some(encoded),
            } => Input::Attached(text, decoded(encoded)?),
            Self::Speak { recording } => Input::Spoken(decoded(recording)?, Speaker::Owner),
            Self::Call(call) if CHANGING_TOOLS.split_whitespace().any(|name| name == call.tool) => Input::Call(call),
            Self::Call(_) => return Err(Refusal::new(StatusCode::FORBIDDEN, msg!("app-not-here"))),
            Self::Answer { question, yes } => Input::Answer { question, yes },
            Self::Allow { question, calls } => Input::Allow { question, calls },
            Self::Pick { calls } => Input::Pick(calls),
        })
    }
}

/// The stored conversation `id`, or a new one if there is none such any more.
fn conversation(assistant: &Assistant, id: Option<ConversationId>) -> Result<Conversation<'_>> {
    match id
        .and_then(|id| Conversation::resume(assistant, id).ok())
        .filter(Conversation::is_owners_outside_chat)
    {
        Some(conversation) => Ok(conversation),
        None => Conversation::start(
            assistant,
            Participant {
                party: Party::Owner,
                front_end: FrontEnd::Terminal,
            },
        ),
    }
}

/// Notes `key` as used, and returns whether it had been already.
fn is_repeated(assistant: &Assistant, key: &str) -> Result<bool> {
    let key = format!("web {}", secrets::name_for(key));
    assistant.in_background(assistant.owners_lang(), &Cancel::new(), |cx| {
        let is_repeated = cache::get::<bool>(cx, &key).is_some();
        cache::put(cx, &key, &true);
        Ok(is_repeated)
    })
}

/// Answers with a line of JSON for each event, after one that names the conversation. The turn goes on if the page leaves.
pub(super) async fn send(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::blocking(app, move |app, assistant| {
        let Message {
            conversation: id,
            input,
            key,
            written_at,
            seen,
        } = reply::parse(&body)?;
        let input = input.into_input()?;
        let id = conversation(assistant, id)?.id()?;
        let cancel = app.stopping.child_token();
        let mut turns = locked(&app.turns);
        if turns.contains_key(&id) {
            return Err(Refusal::new(StatusCode::LOCKED, msg!("app-busy")));
        }
        if let Some((number, cursor)) = seen
            && tables::has_changed_since(assistant.store().db(), ItemNumber(number), Cursor(cursor))?
        {
            return Err(Refusal::new(StatusCode::CONFLICT, msg!("app-stale")));
        }
        let (sender, lines) = tokio::sync::mpsc::unbounded_channel();
        let _ = sender.send(format!("{}\n", json!(PageEvent::Conversation { id })));
        if !is_repeated(assistant, &key)? {
            turns.insert(id, cancel.clone());
            let turn = Turn { app: app.clone(), id };
            std::thread::spawn(move || {
                let _ = turn.run(input, written_at, &cancel, &mut |line| drop(sender.send(line)));
                // The conversation must be free before the page sees the stream end.
                drop(turn);
            });
        }
        Ok(reply::stream("application/x-ndjson", lines))
    })
    .await
}

/// A running turn, which holds its conversation until it is dropped.
struct Turn {
    app: Arc<App>,
    id: ConversationId,
}

impl Turn {
    fn run(
        &self,
        input: Input,
        written_at: Option<UnixTime>,
        cancel: &Cancel,
        emit: &mut dyn FnMut(String),
    ) -> Result<()> {
        let assistant = (self.app.open_assistant)()?;
        let conversation = Conversation::resume(&assistant, self.id)?;
        conversation.read_times_as_of(written_at);
        conversation.send(input, cancel, &mut |event| emit(format!("{}\n", json!(event))));
        Ok(())
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        locked(&self.app.turns).remove(&self.id);
    }
}

#[derive(Deserialize)]
struct About {
    conversation: Option<ConversationId>,
    #[serde(default)]
    text: String,
}

pub(super) async fn stop(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::json(app, body, |app, _, about: About| {
        let running = about.conversation.and_then(|id| locked(&app.turns).get(&id).cloned());
        Ok(json!({"stopped": running.inspect(Cancel::cancel).is_some()}))
    })
    .await
}

/// What sending a sentence would do. Nothing is stored.
pub(super) async fn preview(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::json(app, body, |_, assistant, about: About| {
        let known = about
            .conversation
            .and_then(|id| Conversation::resume(assistant, id).ok());
        let conversation = match known.filter(Conversation::is_owners_outside_chat) {
            Some(conversation) => conversation,
            None => Conversation::start(
                assistant,
                Participant {
                    party: Party::Owner,
                    front_end: FrontEnd::Script,
                },
            )?,
        };
        Ok(json!(conversation.preview(&about.text)?))
    })
    .await
}

pub(super) async fn past(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::json(app, body, |_, assistant, about: About| {
        let known = about
            .conversation
            .and_then(|id| Conversation::resume(assistant, id).ok());
        let past = known
            .filter(Conversation::is_owners_outside_chat)
            .map(|conversation| conversation.past())
            .transpose()?;
        let retold = |piece: Past| match piece {
            Past::Said(text) => json!(PageEvent::Said { text }),
            Past::Event(event) => json!(event),
        };
        Ok(past.into_iter().flatten().map(retold).collect::<Vec<_>>())
    })
    .await
}
