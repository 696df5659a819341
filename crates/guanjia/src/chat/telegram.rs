//! The Telegram channel, which receives by long polling. Styles are sent as entities beside the text, so nothing in the
//! text is ever read as markup.

use std::sync::Arc;
use std::time::Duration;

use guanjia_engine::Config;
use guanjia_engine::chats::{Address, Button, Content, Incoming, QueuedMessage, SendFailure};
use guanjia_layout::chat::{Chunk, Run, Style, plain};
use guanjia_messages::{Error, msg};
use guanjia_models::{Cancel, Fetch};
use guanjia_store::UnixTime;
use serde_json::{Value, json};

use super::api::{Api, Body, FILE_TIMEOUT, TIMEOUT, items, json, picture_type, words};
use super::{Channel, ChannelContext, Failure, Receiver, units};

const NAME: &str = "telegram";
const MAX_UNITS: usize = 4096;
const MAX_ENTITIES: usize = 90;
const POLL: Duration = Duration::from_secs(30);

pub(super) struct Telegram(Api);

impl Telegram {
    pub(super) fn new(config: &Config, link: &Arc<ChannelContext>) -> Option<Self> {
        Api::new(NAME, config, link).map(Self)
    }

    fn request(&self, method: &str, body: impl Into<Body>) -> Result<Fetch, Failure> {
        self.0.request(
            &format!("{}/bot{}/{method}", self.0.base, self.0.token),
            Some(body.into()),
        )
    }

    fn result(&self, fetch: &Fetch, cancel: &Cancel) -> Result<Value, Failure> {
        let result = json(&self.0.call(fetch, cancel)?).get_mut("result").map(Value::take);
        Ok(result.ok_or_else(|| self.0.network(guanjia_models::Error::Malformed))?)
    }

    fn call(&self, method: &str, body: impl Into<Body>, cancel: &Cancel) -> Result<Value, Failure> {
        self.result(&self.request(method, body)?, cancel)
    }
}

impl Channel for Telegram {
    fn whoami(&self, cancel: &Cancel) -> Result<String, Failure> {
        Ok(format!(
            "@{}",
            words(&self.call("getMe", json!({}), cancel)?["username"])
        ))
    }

    fn listen(&self, receive: &Receiver, cancel: &Cancel) -> Result<(), Failure> {
        let me = self.whoami(cancel)?;
        let mut offset = None;
        // The first poll returns at once, which reveals early whether another process is polling for this bot.
        let mut wait = Duration::ZERO;
        loop {
            let asked = json!({"offset": offset.unwrap_or(0), "timeout": wait.as_secs(), "allowed_updates": ["message", "callback_query"]});
            let updates = self.result(
                &Fetch {
                    timeout: POLL + TIMEOUT,
                    ..self.request("getUpdates", asked)?
                },
                cancel,
            )?;
            receive(items(&updates).filter_map(|update| incoming(update, &me)).collect())?;
            for press in items(&updates).filter_map(|update| update.get("callback_query")) {
                // This only stops the button's spinner, so a failure does not matter.
                let _ = self.call("answerCallbackQuery", json!({"callback_query_id": press["id"]}), cancel);
            }
            // Sending an offset confirms the updates before it. The offset is not stored, because after a week without
            // updates Telegram picks the next id at random.
            offset = items(&updates)
                .filter_map(|update| update["update_id"].as_i64())
                .max()
                .map(|id| id.saturating_add(1));
            wait = POLL;
        }
    }

    fn fits(&self, text: &[Run]) -> bool {
        units(&plain(text)) <= MAX_UNITS && text.iter().filter(|run| run.style != Style::Plain).count() <= MAX_ENTITIES
    }

    fn max_file_bytes(&self) -> u64 {
        50_000_000
    }

    fn send(
        &self,
        queued: &QueuedMessage,
        chunks: &[Chunk],
        buttons: &[Button],
        cancel: &Cancel,
    ) -> Result<(), Failure> {
        let chat = &queued.to.chat;
        // If Telegram rejects a photo or styled text, it is sent again as a document or as plain text.
        let or_else = |first: Result<Value, Failure>, second: &dyn Fn() -> Result<Value, Failure>| match first {
            Err(failure) if failure.failure_kind == SendFailure::Rejected => second(),
            other => other,
        };
        match chunks.first() {
            Some(Chunk::File(path)) => {
                let upload = |method: &str, field: &str| {
                    self.call(method, Body::upload(("chat_id", chat), field, path)?, cancel)
                };
                let document = || upload("sendDocument", "document");
                if picture_type(path).is_some() {
                    or_else(upload("sendPhoto", "photo"), &document)
                } else {
                    document()
                }
            }
            Some(Chunk::Text(text)) => {
                let mut message =
                    json!({"chat_id": chat, "text": plain(text), "link_preview_options": {"is_disabled": true}});
                let keys: Vec<_> = buttons
                    .iter()
                    .map(|one| json!({"text": one.label, "callback_data": one.key}))
                    .collect();
                if !keys.is_empty() {
                    message["reply_markup"] = json!({"inline_keyboard": [keys]});
                }
                let mut styled = message.clone();
                styled["entities"] = entities(text);
                or_else(self.call("sendMessage", styled, cancel), &|| {
                    self.call("sendMessage", message.clone(), cancel)
                })
            }
            None => return Ok(()),
        }
        .map(drop)
    }

    fn show_typing(&self, chat: &str, cancel: &Cancel) -> Result<(), Failure> {
        self.call("sendChatAction", json!({"chat_id": chat, "action": "typing"}), cancel)
            .map(drop)
    }

    fn download(&self, reference: &str, cancel: &Cancel) -> Result<Vec<u8>, Failure> {
        let response = self
            .0
            .send(&self.request("getFile", json!({"file_id": reference}))?, cancel)?;
        // Telegram gives a bot no file of over 20 MiB.
        if words(&json(&response)["description"]).contains("too big") {
            let limit = guanjia_store::home::MAX_WORKSPACE_FILE_BYTES >> 20;
            return Err(Error::invalid(msg!("chat-file-too-large", limit = limit)).into());
        }
        let path = words(&json(&self.0.accepted(response)?)["result"]["file_path"]);
        let fetch = self
            .0
            .request(&format!("{}/file/bot{}/{path}", self.0.base, self.0.token), None)?;
        Ok(self
            .0
            .call(
                &Fetch {
                    timeout: FILE_TIMEOUT,
                    ..fetch
                },
                cancel,
            )?
            .body)
    }
}

fn entities(text: &[Run]) -> Value {
    let mut end = 0;
    let entity = |run: &Run| {
        let offset = end;
        let length = units(&run.text);
        end += length;
        let kind = match run.style {
            Style::Plain => return None,
            Style::Bold => "bold",
            Style::Italic => "italic",
            Style::Struck => "strikethrough",
            Style::Code => "code",
            Style::Block => "pre",
        };
        Some(json!({"type": kind, "offset": offset, "length": length}))
    };
    text.iter().filter_map(entity).collect()
}

/// Parses an update. Returns `None` if it has no message, comes from a bot, or is in a group and not addressed to `me`.
fn incoming(update: &Value, me: &str) -> Option<Incoming> {
    let press = update.get("callback_query");
    let message = press.unwrap_or(update).get("message")?;
    let from = press.unwrap_or(message).get("from")?;
    let in_group = message["chat"]["type"] != "private";
    let said = words(message.get("text").unwrap_or(&message["caption"]));
    let without_me = without(&said, me);
    let answers_me = format!("@{}", words(&message["reply_to_message"]["from"]["username"])) == me;
    if from["is_bot"] == true || (in_group && press.is_none() && without_me.is_none() && !answers_me) {
        return None;
    }
    let said = without_me.unwrap_or(said);
    let is_forwarded = message.get("forward_origin").is_some();
    let files = ["document", "voice", "audio"]
        .iter()
        .filter_map(|kind| message.get(kind))
        .chain(items(&message["photo"]));
    let content = match (press, files.last()) {
        (Some(press), _) => Content::Press(words(&press["data"])),
        (None, Some(file)) if message.get("voice").is_some() && !is_forwarded => {
            Content::Voice(words(&file["file_id"]))
        }
        (None, Some(file)) => Content::File {
            caption: if is_forwarded { String::new() } else { said },
            reference: words(&file["file_id"]),
        },
        (None, None) if message.get("text").is_none() => Content::Other,
        (None, None) if is_forwarded => Content::Forwarded(said),
        (None, None) => Content::Text(said),
    };
    Some(Incoming {
        key: words(&update["update_id"]),
        chat: Address::new(NAME, words(&message["chat"]["id"])),
        in_group,
        sender: words(&from["id"]),
        name: words(&from["first_name"]),
        sent_at: message["date"]
            .as_i64()
            .map(UnixTime::from_seconds)
            .filter(|_| press.is_none()),
        quoted_button: message["reply_to_message"]["reply_markup"]["inline_keyboard"][0][0]["callback_data"]
            .as_str()
            .map(str::to_owned),
        content,
    })
}

/// Removes the mention of `me` from `text`. Returns `None` if there is no such mention.
fn without(text: &str, me: &str) -> Option<String> {
    let is_whole = |at: &usize| {
        !text
            .get(at + me.len()..)
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_'))
    };
    let at = text
        .to_ascii_lowercase()
        .match_indices(&me.to_ascii_lowercase())
        .map(|(at, _)| at)
        .find(is_whole)?;
    Some([text.get(..at)?, text.get(at + me.len()..)?].concat().trim().to_owned())
}
