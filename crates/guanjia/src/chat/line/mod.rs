//! The LINE channel. Replying is free while the incoming message's reply token is valid. Any other message is a push,
//! which counts against a monthly quota. Incoming events arrive through `webhook`.

mod webhook;

use std::path::Path;
use std::sync::{Arc, Mutex};

use guanjia_engine::Config;
use guanjia_engine::chats::{Button, QueuedMessage, SendFailure};
use guanjia_layout::chat::{Chunk, Run, plain};
use guanjia_messages::{Error, ErrorKind, Msg, Result, msg, text};
use guanjia_models::{Cancel, Fetch};
use guanjia_plugins::chat_settings;
use serde_json::{Value, json};
use webhook::{FILES, HOOK, Tokens};

use super::api::{Api, Body, FILE_TIMEOUT, json, picture_type, words};
use super::{Channel, ChannelContext, Failure, Receiver, locked, units};

const NAME: &str = "line";
const MAX_UNITS: usize = 5000;
/// LINE allows a button 20 characters, and a shortened label ends with an ellipsis.
const MAX_LABEL_CHARS: usize = 19;
/// The id of a chat with one person starts with this. Those of groups and rooms do not.
const PERSON: char = 'U';
/// LINE's size limit for a preview image. A picture is sent as its own preview.
const MAX_PICTURE_BYTES: u64 = 1_000_000;
/// The monthly quota resets by Japanese time.
const JAPAN: jiff::tz::TimeZone = jiff::tz::TimeZone::fixed(jiff::tz::offset(9));

pub(crate) struct Line {
    api: Api,
    data_url: String,
    secret: Option<String>,
    port: u16,
    public_url: Option<url::Url>,
    quota: u64,
    tokens: Arc<Tokens>,
    warning: Mutex<Option<Msg>>,
}

impl Line {
    pub(crate) fn new(config: &Config, link: &Arc<ChannelContext>) -> Option<Self> {
        Some(Self {
            api: Api::new(NAME, config, link)?,
            data_url: config
                .get(chat_settings::LINE_DATA_URL)?
                .trim_end_matches('/')
                .to_owned(),
            secret: config.get(chat_settings::LINE_SECRET).map(str::to_owned),
            port: config.get(chat_settings::LINE_PORT).try_into().ok()?,
            public_url: config
                .get(chat_settings::LINE_PUBLIC_URL)
                .and_then(|url| url.parse().ok()),
            quota: config.get(chat_settings::LINE_MONTHLY_PUSHES),
            tokens: Arc::default(),
            warning: Mutex::default(),
        })
    }

    fn request(&self, base: &str, path: &str, body: Option<Value>) -> Result<Fetch, Failure> {
        let mut fetch = self
            .api
            .request(&format!("{base}/v2/bot/{path}"), body.map(Body::from))?;
        fetch
            .headers
            .push(("authorization", format!("Bearer {}", self.api.token)));
        Ok(fetch)
    }

    fn call(&self, path: &str, body: Option<Value>, cancel: &Cancel) -> Result<Value, Failure> {
        Ok(json(
            &self.api.call(&self.request(&self.api.base, path, body)?, cancel)?,
        ))
    }

    /// Returns the public URL of a path on the webhook's server.
    fn public(&self, segments: &[&str]) -> Option<String> {
        let mut url = self.public_url.clone()?;
        url.path_segments_mut().ok()?.pop_if_empty().extend(segments);
        Some(url.into())
    }

    /// Registers the webhook's address with LINE, asks LINE to send a test event there, and returns the address.
    pub(crate) fn prove_webhook(&self, cancel: &Cancel) -> Result<String, Failure> {
        let endpoint = self
            .public(&[HOOK])
            .ok_or_else(|| Error::new(ErrorKind::Config, msg!("line-lacks", key = "line.public_url")))?;
        let set = self.request(
            &self.api.base,
            "channel/webhook/endpoint",
            Some(json!({"endpoint": endpoint})),
        )?;
        self.api.call(&Fetch { method: "PUT", ..set }, cancel)?;
        let verdict = self.call("channel/webhook/test", Some(json!({"endpoint": endpoint})), cancel)?;
        if verdict["success"] == true {
            return Ok(endpoint);
        }
        let said = text::shorten(
            &format!("{} {}", words(&verdict["reason"]), words(&verdict["detail"])),
            200,
        );
        Err(Error::new(
            ErrorKind::Service,
            msg!("line-webhook-failed", url = endpoint, said = said, port = self.port),
        )
        .into())
    }

    /// Returns the key under which this month's pushes are counted.
    fn month(&self) -> String {
        format!(
            "line pushes {}",
            self.api.link.clock.now().with_time_zone(JAPAN).strftime("%Y-%m")
        )
    }

    /// Returns a message that says how much of this month's push quota has been used.
    pub(crate) fn usage(&self) -> Result<Msg> {
        Ok(msg!(
            "line-usage",
            used = self.api.link.store().tallied(&self.month())?,
            quota = self.quota
        ))
    }

    fn push(&self, queued: &QueuedMessage, messages: &[Value], cancel: &Cancel) -> Result<(), Failure> {
        let spent = |message: Msg| {
            Err(Failure::new(
                SendFailure::Permanent,
                Error::new(ErrorKind::Limit, message),
            ))
        };
        if !queued.to.chat.starts_with(PERSON) {
            return spent(msg!("line-no-group-push"));
        } else if self.api.link.store().tallied(&self.month())? >= self.quota {
            return spent(msg!("line-quota-spent"));
        }
        let mut fetch = self.request(
            &self.api.base,
            "message/push",
            Some(json!({"to": queued.to.chat, "messages": messages})),
        )?;
        // The retry key must look like a UUID and be the same for each attempt at one part of a message. It is made of
        // the message's random key and the number of parts that have been sent.
        let digits = |from: usize, to: usize| queued.key.get(from..to).unwrap_or_default();
        let key = format!(
            "{}-{}-4{}-8{}-{}{:08x}",
            digits(0, 8),
            digits(8, 12),
            digits(12, 15),
            digits(15, 18),
            digits(18, 22),
            queued.sent
        );
        fetch.headers.push(("x-line-retry-key", key));
        let response = self.api.send(&fetch, cancel)?;
        match response.status {
            429 if words(&json(&response)["message"]).contains("monthly limit") => {
                return spent(msg!("line-quota-spent"));
            }
            // LINE has already accepted this retry key, so an earlier attempt got through.
            409 => {}
            _ => drop(self.api.accepted(response)?),
        }
        let used = self.api.link.store().tally(&self.month(), 32 * 86_400)?;
        if used == self.quota * 4 / 5 {
            *locked(&self.warning) = Some(msg!("line-quota-low", used = used, quota = self.quota));
        }
        Ok(())
    }

    /// Builds the message for a file. LINE takes no uploads, so the message links to the webhook's server, at an
    /// address that cannot be guessed because the file's folder has a random name.
    fn file_message(&self, path: &Path) -> Value {
        let names: Vec<&str> = path.iter().rev().take(2).filter_map(|name| name.to_str()).collect();
        let url = self.public(&[FILES].into_iter().chain(names.into_iter().rev()).collect::<Vec<_>>());
        if picture_type(path).is_some() && std::fs::metadata(path).is_ok_and(|file| file.len() <= MAX_PICTURE_BYTES) {
            return json!({"type": "image", "originalContentUrl": url, "previewImageUrl": url});
        }
        json!({"type": "text", "text": format!("📎 {}\n{}", path.file_name().unwrap_or_default().display(), url.unwrap_or_default())})
    }
}

impl Channel for Line {
    fn whoami(&self, cancel: &Cancel) -> Result<String, Failure> {
        let info = self.call("info", None, cancel)?;
        Ok(format!("{} {}", words(&info["displayName"]), words(&info["basicId"])))
    }

    fn listen(&self, receive: &Receiver, cancel: &Cancel) -> Result<(), Failure> {
        let lacking = || {
            Failure::new(
                SendFailure::Rejected,
                Error::new(ErrorKind::Config, msg!("line-lacks", key = "line.secret")),
            )
        };
        webhook::serve(self, self.secret.as_ref().ok_or_else(lacking)?, receive, cancel)
    }

    fn fits(&self, text: &[Run]) -> bool {
        units(&plain(text)) <= MAX_UNITS
    }

    fn max_file_bytes(&self) -> u64 {
        if self.public_url.is_some() { u64::MAX } else { 0 }
    }

    fn chunks_per_request(&self) -> usize {
        5
    }

    fn send(
        &self,
        queued: &QueuedMessage,
        chunks: &[Chunk],
        buttons: &[Button],
        cancel: &Cancel,
    ) -> Result<(), Failure> {
        let message = |chunk: &Chunk| match chunk {
            Chunk::Text(text) => json!({"type": "text", "text": plain(text)}),
            Chunk::File(path) => self.file_message(path),
        };
        let mut messages: Vec<Value> = chunks.iter().map(message).collect();
        let keys = buttons.iter().map(|one| {
            let label = text::shorten(&one.label, MAX_LABEL_CHARS);
            json!({"type": "action", "action": {"type": "postback", "label": label, "displayText": one.label, "data": one.key}})
        });
        if let Some((last, keys)) = messages
            .last_mut()
            .zip(Some(keys.collect::<Vec<_>>()).filter(|keys| !keys.is_empty()))
        {
            last["quickReply"] = json!({"items": keys});
        }
        // A reply token is free, but if its answer is lost there is no telling whether the message arrived. Reminders
        // must arrive exactly once, so only replies to the owner's messages use one.
        while let Some(token) = queued.is_reply().then(|| self.tokens.take(&queued.to.chat)).flatten() {
            match self.call(
                "message/reply",
                Some(json!({"replyToken": token, "messages": messages})),
                cancel,
            ) {
                Err(failure) if failure.failure_kind == SendFailure::Rejected => {}
                outcome => return outcome.map(drop),
            }
        }
        self.push(queued, &messages, cancel)
    }

    fn show_typing(&self, chat: &str, cancel: &Cancel) -> Result<(), Failure> {
        if !chat.starts_with(PERSON) {
            return Ok(());
        }
        self.call(
            "chat/loading/start",
            Some(json!({"chatId": chat, "loadingSeconds": 10})),
            cancel,
        )
        .map(drop)
    }

    fn download(&self, reference: &str, cancel: &Cancel) -> Result<Vec<u8>, Failure> {
        let fetch = self.request(&self.data_url, &format!("message/{reference}/content"), None)?;
        Ok(self
            .api
            .call(
                &Fetch {
                    timeout: FILE_TIMEOUT,
                    ..fetch
                },
                cancel,
            )?
            .body)
    }

    fn take_warning(&self) -> Option<Msg> {
        locked(&self.warning).take()
    }
}
