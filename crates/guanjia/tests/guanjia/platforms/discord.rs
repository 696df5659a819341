use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio_websockets::{Message, ServerBuilder};

use super::{Act, Answer, Asked, GROUP, Platform, Sender, Sent, TOKEN, units};

const ME: &str = "42";

pub(super) fn event(platform: &Platform, id: u32, from: Sender, act: &Act) -> Value {
    let user = json!({"id": from.user.to_string(), "username": "美"});
    let mut data = json!({"id": id.to_string(), "channel_id": if from.in_group { GROUP } else { from.user }.to_string(), "author": user});
    if from.in_group {
        data["guild_id"] = "7".into();
    }
    match act {
        Act::Press(key) => {
            (data["token"], data["data"]) = ("t".into(), json!({"custom_id": key}));
            if from.in_group {
                data["member"] = json!({"user": user})
            } else {
                data["user"] = user
            }
            return json!({"t": "INTERACTION_CREATE", "d": data});
        }
        Act::Say(text) if from.mentions_bot => {
            (data["content"], data["mentions"]) = (format!("<@{ME}> {text}").into(), json!([{"id": ME}]))
        }
        Act::Say(text) => data["content"] = (*text).into(),
        Act::Reply(text, to) => (data["content"], data["referenced_message"]) = ((*text).into(), (*to).clone()),
        Act::Speak(_) => {
            data["flags"] = (1 << 13).into();
            data["attachments"] = json!([{"url": format!("{}/cdn/voice-message.ogg", platform.url)}]);
        }
        Act::ForwardVoice(_) => {
            let attachments = json!([{"url": format!("{}/cdn/voice-message.ogg", platform.url)}]);
            data["message_snapshots"] = json!([{"message": {"flags": 1 << 13, "attachments": attachments}}]);
        }
        Act::SendPicture => {
            (data["content"], data["attachments"]) =
                ("".into(), json!([{"url": format!("{}/cdn/a.png", platform.url)}]))
        }
    }
    json!({"t": "MESSAGE_CREATE", "d": data})
}

impl Platform {
    /// Sends words at `time`, which the gateway delivers only to a bot that `is_there`.
    pub fn say_on_discord(&self, from: Sender, said: &str, time: &str, is_there: bool) {
        let mut state = self.state();
        state.count += 1;
        let mut update = event(self, state.count, from, &Act::Say(said));
        update["d"]["timestamp"] = format!("2026-{time}:00.000000+08:00").into();
        state.history.push(update["d"].clone());
        if is_there {
            state.queue.push(update);
        }
    }
}

pub(super) fn answer(platform: &Platform, asked: &Asked) -> Answer {
    let mut state = platform.state();
    match asked.path.split('/').skip(1).collect::<Vec<_>>()[..] {
        ["cdn", _] if asked.header("authorization").is_empty() => (200, "file".into()),
        _ if asked.header("authorization") != format!("Bot {TOKEN}") => (401, json!({"message": "401: Unauthorized"})),
        _ if !asked.header("user-agent").starts_with("DiscordBot (") => (403, json!({})),
        ["users", "@me"] => (200, json!({"username": "guanjia_bot"})),
        ["gateway", "bot"] => (200, json!({"url": format!("ws://127.0.0.1:{}", platform.other_port)})),
        ["channels", _, "typing"] => (204, {
            state.typing += 1;
            json!({})
        }),
        ["interactions", _, "t", "callback"] => (204, {
            state.acknowledged += 1;
            json!({})
        }),
        ["channels", chat, "messages"] if asked.method == "GET" => {
            let all = state
                .history
                .iter()
                .rev()
                .filter(|message| message["channel_id"] == chat);
            if state.is_down {
                (502, json!({}))
            } else {
                (200, all.take(100).cloned().collect())
            }
        }
        ["channels", chat, "messages"] => {
            let form = asked.json.is_null().then(|| asked.form());
            let body: Value = form
                .as_ref()
                .map_or(asked.json.clone(), |form| serde_json::from_str(&form.0).unwrap());
            let keys = body["components"][0]["components"].as_array().into_iter().flatten();
            let buttons: Vec<String> = keys.map(|key| key["custom_id"].as_str().unwrap().to_owned()).collect();
            let rules = [
                (
                    form.is_some() || (1..=2000).contains(&units(&body["content"])),
                    "1 to 2000 units",
                ),
                (
                    body["allowed_mentions"] == json!({"parse": []}) && body["flags"] == 4,
                    "no pings or previews",
                ),
                (
                    units(&body["nonce"]) <= 25 && buttons.iter().all(|key| key.len() <= 100),
                    "a short nonce and ids",
                ),
            ];
            let nonce = body["nonce"].as_str().filter(|_| body["enforce_nonce"] == true);
            let text = as_read(body["content"].as_str().unwrap_or_default());
            let sent = Sent {
                chat: chat.parse().unwrap(),
                text,
                buttons,
                file: form.map(|form| form.1),
                raw: body.clone(),
            };
            // The bot hears its own messages.
            state.queue.push(json!({"t": "MESSAGE_CREATE", "d": {"id": "own", "channel_id": chat, "content": "1+1", "author": {"id": chat, "bot": true}}}));
            match state.accept(vec![sent], nonce, &rules) {
                (409, answer) => (200, answer),
                other => other,
            }
        }
        _ => (404, json!({})),
    }
}

fn as_read(markup: &str) -> String {
    let mut text = String::new();
    let mut chars = markup.chars();
    while let Some(c) = chars.next() {
        text.extend(if c == '\\' {
            chars.next()
        } else {
            Some(c).filter(|c| !"*_~`".contains(*c))
        });
    }
    text
}

/// One connection at a time. A resumed session gets what it missed; a new one only what has not been sent.
pub(super) async fn gateway(platform: Platform, listener: std::net::TcpListener) {
    let listener = tokio::net::TcpListener::from_std(listener).unwrap();
    let mut sent = 0;
    let frame = |value: Value| Message::text(value.to_string());
    while let Ok((stream, _)) = listener.accept().await {
        let Ok((request, mut socket)) = ServerBuilder::new().accept(stream).await else {
            continue;
        };
        assert_eq!(request.uri().query(), Some("v=10&encoding=json"));
        let mut out = vec![frame(json!({"op": 10, "d": {"heartbeat_interval": 41_250}}))];
        let mut is_ready = false;
        'connection: loop {
            for message in out.drain(..) {
                if socket.send(message).await.is_err() {
                    break 'connection;
                }
            }
            let said = match tokio::time::timeout(Duration::from_millis(10), socket.next()).await {
                Ok(Some(Ok(message))) => message
                    .as_text()
                    .map_or(Value::Null, |text| serde_json::from_str(text).unwrap()),
                Ok(_) => break,
                Err(_) => Value::Null,
            };
            let mut state = platform.state();
            match said["op"].as_u64() {
                Some(1) => out.push(frame(json!({"op": 11}))),
                Some(2) => {
                    assert!(
                        said["d"]["token"].as_str().unwrap().ends_with(TOKEN)
                            && said["d"]["intents"].as_u64().unwrap() & 32768 == 0
                    );
                    (state.identifies, is_ready) = (state.identifies + 1, true);
                    let ready = json!({"session_id": "s", "resume_gateway_url": format!("ws://127.0.0.1:{}", platform.other_port), "user": {"id": ME}});
                    out.push(frame(json!({"op": 0, "s": sent + 1, "t": "READY", "d": ready})));
                }
                Some(6) => {
                    (state.resumes, sent, is_ready) =
                        (state.resumes + 1, said["d"]["seq"].as_u64().unwrap() as usize - 1, true);
                    out.push(frame(json!({"op": 0, "s": sent + 1, "t": "RESUMED", "d": {}})));
                }
                _ => {}
            }
            if is_ready && std::mem::take(&mut state.hang_up) {
                break;
            } else if let Some(code) = state.close_code.take_if(|_| is_ready) {
                out.push(Message::close(Some(code.try_into().unwrap()), ""));
            }
            for event in state.queue.iter().skip(sent).filter(|_| is_ready) {
                sent += 1;
                out.push(frame(json!({"op": 0, "s": sent + 1, "t": event["t"], "d": event["d"]})));
            }
        }
    }
}
