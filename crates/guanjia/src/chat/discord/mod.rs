//! The Discord channel. The twilight library keeps the gateway connection alive and resumes it; everything else is
//! plain HTTP calls.

mod missed;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use guanjia_engine::Config;
use guanjia_engine::chats::{Address, Button, Content, Incoming, QueuedMessage, SendFailure};
use guanjia_layout::chat::{Chunk, Run, Style};
use guanjia_messages::{Error, ErrorKind, Msg, msg};
use guanjia_models::{Cancel, Fetch, Response};
use guanjia_store::UnixTime;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use twilight_gateway::error::ReceiveMessageErrorType;
use twilight_gateway::queue::Queue;
use twilight_gateway::{ConfigBuilder, Intents, Message, Shard, ShardId, ShardState};

use super::api::{Api, Body, FILE_TIMEOUT, items, json, words};
use super::{Channel, ChannelContext, Failure, Receiver, locked, units};

const NAME: &str = "discord";
const MAX_UNITS: usize = 2000;
/// The flag of a voice message.
const IS_VOICE: u64 = 1 << 13;
const NO_PREVIEWS: u8 = 4;
/// The interaction response type that acknowledges a button press without promising a reply.
const ACKNOWLEDGED: u8 = 6;
/// After this many failures to reconnect, the gateway's address is asked for again.
const MAX_RECONNECTS: u8 = 6;

pub(super) struct Discord {
    api: Api,
    /// When the rate limit resets, if the last message used it up.
    free_at: Mutex<Option<Instant>>,
    warning: Mutex<Option<Msg>>,
}

/// Slows down gateway logins, because Discord resets the token of a bot that identifies 1,000 times in a day. Each wait
/// is a second longer than the one before, across restarts too, which allows about 400 a day.
struct Identifies(Arc<ChannelContext>);

impl Queue for Identifies {
    fn enqueue(&self, _shard: u32) -> oneshot::Receiver<()> {
        let count = self.0.store().tally("discord identifies", 86_400).unwrap_or(600);
        let (go, wait) = oneshot::channel();
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_secs(count.saturating_sub(1))).await;
            go.send(())
        });
        wait
    }
}

impl Discord {
    pub(super) fn new(config: &Config, link: &Arc<ChannelContext>) -> Option<Self> {
        Some(Self {
            api: Api::new(NAME, config, link)?,
            free_at: Mutex::default(),
            warning: Mutex::default(),
        })
    }

    fn call(&self, path: &str, body: Option<Body>, cancel: &Cancel) -> Result<Response, Failure> {
        let mut fetch = self.api.request(&format!("{}{path}", self.api.base), body)?;
        let agent = concat!("DiscordBot (guanjia, ", env!("CARGO_PKG_VERSION"), ")");
        fetch.headers.extend([
            ("authorization", format!("Bot {}", self.api.token)),
            ("user-agent", agent.to_owned()),
        ]);
        self.api.call(&fetch, cancel)
    }

    /// Handles one gateway event. The `READY` event sets `me` to the bot's user id.
    fn take(&self, event: &Value, me: &mut String, receive: &Receiver, cancel: &Cancel) -> Result<(), Failure> {
        let data = &event["d"];
        let found = match event["t"].as_str() {
            Some("READY") => {
                *me = words(&data["user"]["id"]);
                for data in &self.missed(cancel)? {
                    self.take_message(data, me, receive)?;
                }
                None
            }
            Some("RESUMED") => None,
            Some("MESSAGE_CREATE") => return self.take_message(data, me, receive),
            Some("INTERACTION_CREATE") => {
                let callback = format!(
                    "/interactions/{}/{}/callback",
                    words(&data["id"]),
                    words(&data["token"])
                );
                // Without an acknowledgement Discord shows the press as failed. The press is handled even if this call
                // fails.
                let _ = self.call(&callback, Some(json!({"type": ACKNOWLEDGED}).into()), cancel);
                let user = data.get("user").unwrap_or(&data["member"]["user"]);
                Some(incoming(data, user, Content::Press(words(&data["data"]["custom_id"]))))
            }
            _ => return Ok(()),
        };
        Ok(receive(found.into_iter().collect())?)
    }

    fn take_message(&self, data: &Value, me: &str, receive: &Receiver) -> Result<(), Failure> {
        let Some(first) = message(data, me) else { return Ok(()) };
        // Each file after the first is a message of its own.
        let more = items(&data["attachments"]).skip(1).map(|file| {
            let content = Content::File {
                caption: String::new(),
                reference: words(&file["url"]),
            };
            Incoming {
                key: words(&file["id"]),
                content,
                ..first.clone()
            }
        });
        receive([first.clone()].into_iter().chain(more).collect())?;
        self.mark_heard(&first)
    }
}

impl Channel for Discord {
    fn whoami(&self, cancel: &Cancel) -> Result<String, Failure> {
        Ok(words(&json(&self.call("/users/@me", None, cancel)?)["username"]))
    }

    fn listen(&self, receive: &Receiver, cancel: &Cancel) -> Result<(), Failure> {
        let gateway = words(&json(&self.call("/gateway/bot", None, cancel)?)["url"]);
        let runtime = self.api.runtime()?;
        let mut me = String::new();
        guanjia_models::prepare_tls();
        // Private messages and mentions carry their text without the privileged intent.
        let intents = Intents::GUILD_MESSAGES | Intents::DIRECT_MESSAGES;
        let mut failures = 0;
        let mut shard = runtime.block_on(async {
            let config = ConfigBuilder::new(self.api.token.clone(), intents).proxy_url(gateway);
            Shard::with_config(ShardId::ONE, config.queue(Identifies(self.api.link.clone())).build())
        });
        while let Some(next) = runtime.block_on(cancel.run_until_cancelled(shard.next())).flatten() {
            match next {
                Ok(Message::Text(event)) => {
                    failures = 0;
                    self.take(
                        &serde_json::from_str(&event).unwrap_or_default(),
                        &mut me,
                        receive,
                        cancel,
                    )?;
                }
                Ok(Message::Close(Some(frame))) if shard.state() == ShardState::FatallyClosed => {
                    let closed = Error::new(ErrorKind::Service, msg!("discord-closed", code = frame.code));
                    return Err(Failure::new(SendFailure::Rejected, closed));
                }
                Err(error) if matches!(error.kind(), ReceiveMessageErrorType::Reconnect) => failures += 1,
                Ok(Message::Close(_)) | Err(_) => {}
            }
            if failures >= MAX_RECONNECTS {
                break;
            }
        }
        Err(self.api.network(guanjia_models::Error::Broken).into())
    }

    fn fits(&self, text: &[Run]) -> bool {
        units(&markup(text)) <= MAX_UNITS
    }

    fn take_warning(&self) -> Option<Msg> {
        locked(&self.warning).take()
    }

    fn max_file_bytes(&self) -> u64 {
        10 << 20
    }

    fn send(
        &self,
        queued: &QueuedMessage,
        chunks: &[Chunk],
        buttons: &[Button],
        cancel: &Cancel,
    ) -> Result<(), Failure> {
        if let Some(wait) = locked(&self.free_at)
            .take()
            .and_then(|at| at.checked_duration_since(Instant::now()))
        {
            let busy = self.api.network(guanjia_models::Error::Status {
                status: 429,
                message: String::new(),
            });
            return Err(Failure {
                wait: Some(wait),
                ..busy.into()
            });
        }
        let nonce = format!("{:.20}{:05x}", queued.key, queued.sent & 0xf_ffff);
        let mut message =
            json!({"nonce": nonce, "enforce_nonce": true, "flags": NO_PREVIEWS, "allowed_mentions": {"parse": []}});
        let body = match chunks.first() {
            Some(Chunk::File(path)) => Body::upload(("payload_json", &message.to_string()), "files[0]", path)?,
            Some(Chunk::Text(text)) => {
                let keys = buttons
                    .iter()
                    .map(|one| json!({"type": 2, "style": 2, "label": one.label, "custom_id": one.key}));
                let row = Some(keys.collect::<Vec<_>>()).filter(|keys| !keys.is_empty());
                message["components"] = row.iter().map(|keys| json!({"type": 1, "components": keys})).collect();
                message["content"] = markup(text).into();
                message.into()
            }
            None => return Ok(()),
        };
        let response = self.call(&format!("/channels/{}/messages", queued.to.chat), Some(body), cancel)?;
        let reset = response
            .header("x-ratelimit-reset-after")
            .filter(|_| response.header("x-ratelimit-remaining") == Some("0"));
        *locked(&self.free_at) = reset
            .and_then(|seconds| Instant::now().checked_add(Duration::try_from_secs_f64(seconds.parse().ok()?).ok()?));
        Ok(())
    }

    fn show_typing(&self, chat: &str, cancel: &Cancel) -> Result<(), Failure> {
        self.call(&format!("/channels/{chat}/typing"), Some(json!({}).into()), cancel)
            .map(drop)
    }

    /// `reference` is a URL that Discord supplied, so the bot's token is not sent with the request.
    fn download(&self, reference: &str, cancel: &Cancel) -> Result<Vec<u8>, Failure> {
        Ok(self
            .api
            .call(
                &Fetch {
                    timeout: FILE_TIMEOUT,
                    ..self.api.request(reference, None)?
                },
                cancel,
            )?
            .body)
    }
}

fn sent_at(message: &Value) -> Option<UnixTime> {
    words(&message["timestamp"])
        .parse()
        .ok()
        .map(|at: jiff::Timestamp| at.into())
}

fn incoming(data: &Value, user: &Value, content: Content) -> Incoming {
    Incoming {
        key: words(&data["id"]),
        chat: Address::new(NAME, words(&data["channel_id"])),
        in_group: data["guild_id"].is_string(),
        sender: words(&user["id"]),
        name: words(&user["username"]),
        sent_at: sent_at(data),
        quoted_button: data["referenced_message"]["components"][0]["components"][0]["custom_id"]
            .as_str()
            .map(str::to_owned),
        content,
    }
}

/// Parses a message. Returns `None` if a bot wrote it, or if it is in a server and does not mention `me`.
fn message(data: &Value, me: &str) -> Option<Incoming> {
    let said = words(&data["content"])
        .replace(&format!("<@{me}>"), "")
        .replace(&format!("<@!{me}>"), "")
        .trim()
        .to_owned();
    let content = match (data["attachments"].get(0), data["message_snapshots"].get(0)) {
        (Some(file), None) if data["flags"].as_u64().is_some_and(|flags| flags & IS_VOICE != 0) => {
            Content::Voice(words(&file["url"]))
        }
        (Some(file), _) => Content::File {
            caption: said,
            reference: words(&file["url"]),
        },
        (None, Some(forwarded)) => match forwarded["message"]["attachments"].get(0) {
            Some(file) => Content::File {
                caption: String::new(),
                reference: words(&file["url"]),
            },
            None => Content::Forwarded(words(&forwarded["message"]["content"])),
        },
        (None, None) if data["content"] == "" => Content::Other,
        (None, None) => Content::Text(said),
    };
    let found = incoming(data, &data["author"], content);
    let mentions_me = items(&data["mentions"]).any(|user| user["id"] == me);
    (data["author"]["bot"] != true && (mentions_me || !found.in_group)).then_some(found)
}

/// Renders `text` as Discord's Markdown, escaped so that only the runs' styles act as markup.
fn markup(text: &[Run]) -> String {
    let written = |Run { style, text }: &Run| {
        // Nothing can be escaped inside code, so zero-width spaces keep backticks from forming a delimiter.
        let apart = || text.replace('`', "\u{200b}`\u{200b}");
        let mark = match style {
            Style::Block => return format!("```\n{}\n```", apart()),
            Style::Code => return format!("``{}``", apart()),
            Style::Bold => "**",
            Style::Italic => "*",
            Style::Struck => "~~",
            Style::Plain => "",
        };
        format!(
            "{mark}{}{mark}",
            text.split_inclusive(char::is_whitespace)
                .map(escaped)
                .collect::<String>()
        )
    };
    text.iter().map(written).collect()
}

/// Escapes the Markdown in `word`. A URL whose only markup is underscores is left alone, because a backslash would
/// become part of the address.
fn escaped(word: &str) -> String {
    let is_markup = |(at, c): (usize, char)| "\\*~`|[<".contains(c) || (at == 0 && "#>-".contains(c));
    if ["https://", "http://"].iter().any(|scheme| word.starts_with(scheme)) && !word.char_indices().any(is_markup) {
        return word.to_owned();
    }
    word.char_indices()
        .flat_map(|(at, c)| (c == '_' || is_markup((at, c))).then_some('\\').into_iter().chain([c]))
        .collect()
}
