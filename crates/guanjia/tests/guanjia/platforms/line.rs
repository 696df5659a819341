use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use guanjia_models::{Cancel, Fetch, Http};
use ring::hmac;
use serde_json::{Value, json};

use super::{Act, Answer, Asked, GROUP, Platform, Sender, Sent, TOKEN, units};

pub(super) const SECRET: &str = "channel-secret";

pub(super) fn event(platform: &Platform, id: u32, from: Sender, act: &Act) -> Value {
    let token = format!("{}-{id}", if from.in_group { GROUP } else { from.user });
    platform.state().reply_tokens.insert(token.clone());
    let mut event = json!({"type": "message", "webhookEventId": format!("E{id}"), "timestamp": 1_900_000_000_000_i64, "replyToken": token});
    event["source"] = json!({"userId": format!("U{}", from.user)});
    if from.in_group {
        event["source"]["groupId"] = format!("C{GROUP}").into();
    }
    match act {
        Act::Press(key) => (event["type"], event["postback"]) = ("postback".into(), json!({"data": key})),
        Act::Say(text) if from.mentions_bot => {
            let mention = json!({"mentionees": [{"index": 0, "length": 4, "isSelf": true}]});
            event["message"] = json!({"type": "text", "text": format!("@𠮷家 {text}"), "mention": mention});
        }
        Act::Say(text) | Act::Reply(text, _) => event["message"] = json!({"type": "text", "text": text}),
        Act::Speak(_) | Act::ForwardVoice(_) => event["message"] = json!({"type": "audio", "id": "55"}),
        Act::SendPicture => event["message"] = json!({"type": "image", "id": "55"}),
    }
    event
}

fn get(url: &str) -> Fetch {
    Fetch::get(url.parse().unwrap(), Duration::from_secs(30))
}

pub(super) fn post(url: &str, body: &Value, secret: &str) -> Option<u16> {
    let body = body.to_string().into_bytes();
    let signature = BASE64_STANDARD.encode(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), &body));
    let fetch = Fetch {
        method: "POST",
        headers: vec![("x-line-signature", signature)],
        body,
        ..get(url)
    };
    Http::default()
        .send(&fetch, &Cancel::new())
        .ok()
        .map(|response| response.status)
}

pub(super) fn answer(platform: &Platform, asked: &Asked) -> Answer {
    let body = &asked.json;
    match asked.path.as_str() {
        _ if asked.header("authorization") != format!("Bearer {TOKEN}") => {
            (401, json!({"message": "Authentication failed"}))
        }
        "/v2/bot/info" => (200, json!({"displayName": "guanjia_bot", "basicId": "@123"})),
        "/data/v2/bot/message/55/content" => (200, "file".into()),
        "/v2/bot/chat/loading/start" if body["loadingSeconds"].as_u64().unwrap().is_multiple_of(5) => (202, {
            platform.state().typing += 1;
            json!({})
        }),
        "/v2/bot/channel/webhook/endpoint" if asked.method == "PUT" => {
            platform.state().endpoint = body["endpoint"].as_str().unwrap().to_owned();
            (200, json!({}))
        }
        "/v2/bot/channel/webhook/test" => {
            let endpoint = platform.state().endpoint.clone();
            let status = post(&endpoint, &json!({"events": []}), SECRET);
            (
                200,
                json!({"success": status == Some(200), "reason": "ERROR_STATUS_CODE", "detail": format!("{status:?}")}),
            )
        }
        "/v2/bot/message/reply" => {
            let token = body["replyToken"].as_str().unwrap();
            if !platform.state().reply_tokens.remove(token) {
                return (400, json!({"message": "Invalid reply token"}));
            }
            deliver(platform, token.split('-').next().unwrap(), body, None)
        }
        "/v2/bot/message/push" => {
            let key = asked.header("x-line-retry-key");
            assert_eq!(key.split('-').map(str::len).collect::<Vec<_>>(), [8, 4, 4, 4, 12]);
            let answer = deliver(
                platform,
                body["to"].as_str().unwrap().trim_start_matches(['U', 'C']),
                body,
                Some(key),
            );
            platform.state().pushes += usize::from(answer.0 == 200);
            answer
        }
        _ => (404, json!({})),
    }
}

fn deliver(platform: &Platform, chat: &str, body: &Value, key: Option<&str>) -> Answer {
    let messages = body["messages"].as_array().unwrap();
    let actions = |message: &Value| {
        message["quickReply"]["items"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|item| item["action"].clone())
            .collect::<Vec<_>>()
    };
    let rules = [
        ((1..=5).contains(&messages.len()), "1 to 5 messages"),
        (
            messages
                .iter()
                .filter_map(|message| message.get("text"))
                .all(|text| (1..=5000).contains(&units(text))),
            "1 to 5000 units",
        ),
        (
            messages
                .iter()
                .flat_map(actions)
                .all(|action| units(&action["label"]) <= 20 && units(&action["data"]) <= 300),
            "short labels and data",
        ),
    ];
    let sent = |message: &Value| {
        let text = message["text"].as_str().unwrap_or_default();
        let link = message["originalContentUrl"]
            .as_str()
            .or(text.strip_prefix("📎 ").and_then(|text| text.lines().last()));
        Sent {
            chat: chat.parse().unwrap(),
            text: text.to_owned(),
            buttons: actions(message)
                .iter()
                .map(|action| action["data"].as_str().unwrap().to_owned())
                .collect(),
            file: link.map(|url| Http::default().send(&get(url), &Cancel::new()).unwrap().body),
            raw: message.clone(),
        }
    };
    let all = messages.iter().map(sent).collect();
    platform.state().accept(all, key, &rules)
}
