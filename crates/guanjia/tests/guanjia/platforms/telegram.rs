use std::time::Duration;

use serde_json::{Value, json};

use super::{Act, Answer, Asked, GROUP, Platform, Sender, Sent, TOKEN, units};

pub(super) fn update(id: u32, from: Sender, act: &Act) -> Value {
    let chat = if from.in_group {
        json!({"id": -i64::from(GROUP), "type": "group"})
    } else {
        json!({"id": from.user, "type": "private"})
    };
    let user = json!({"id": from.user, "is_bot": false, "first_name": "美"});
    let mut message = json!({"chat": chat, "from": user, "date": 1_900_000_000});
    match act {
        Act::Press(key) => {
            return json!({"update_id": id, "callback_query": {"id": "q", "from": user, "data": key, "message": {"chat": chat}}});
        }
        Act::Say(text) => {
            message["text"] = format!("{}{text}", if from.mentions_bot { "@Guanjia_bot " } else { "" }).into()
        }
        Act::Reply(text, to) => (message["text"], message["reply_to_message"]) = ((*text).into(), (*to).clone()),
        Act::Speak(_) => message["voice"] = json!({"file_id": "whole", "duration": 3}),
        Act::ForwardVoice(_) => {
            message["voice"] = json!({"file_id": "whole", "duration": 3});
            message["forward_origin"] = json!({"type": "hidden_user", "sender_user_name": "?"});
        }
        Act::SendPicture => message["photo"] = json!([{"file_id": "thumbnail"}, {"file_id": "whole"}]),
    }
    json!({"update_id": id, "message": message})
}

pub(super) async fn answer(platform: &Platform, asked: &Asked) -> Answer {
    let ok = |result: Value| (200, json!({"ok": true, "result": result}));
    let body = &asked.json;
    let chat = |id: &str| id.trim_start_matches('-').parse().unwrap();
    if asked.path == format!("/file/bot{TOKEN}/photos/whole") {
        return (200, "file".into());
    }
    match asked
        .path
        .strip_prefix(&format!("/bot{TOKEN}/"))
        .unwrap_or("unauthorized")
    {
        "getMe" => ok(json!({"username": "guanjia_bot"})),
        "getFile" => ok(json!({"file_path": format!("photos/{}", body["file_id"].as_str().unwrap())})),
        "getUpdates" => {
            platform
                .state()
                .queue
                .retain(|update| update["update_id"].as_i64() >= body["offset"].as_i64());
            for _ in 0..body["timeout"].as_u64().unwrap() * 100 {
                if std::mem::take(&mut platform.state().hang_up) {
                    return (502, json!({}));
                } else if !platform.state().queue.is_empty() {
                    break;
                }
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            ok(json!(platform.state().queue))
        }
        "sendChatAction" => ok({
            platform.state().typing += 1;
            true.into()
        }),
        "answerCallbackQuery" => ok({
            platform.state().acknowledged += 1;
            true.into()
        }),
        "sendPhoto" | "sendDocument" => {
            let (to, file) = asked.form();
            platform.state().accept(
                vec![Sent {
                    chat: chat(&to),
                    file: Some(file),
                    ..Sent::default()
                }],
                None,
                &[],
            )
        }
        "sendMessage" => {
            let keys = body["reply_markup"]["inline_keyboard"][0]
                .as_array()
                .into_iter()
                .flatten();
            let buttons: Vec<String> = keys
                .map(|key| key["callback_data"].as_str().unwrap().to_owned())
                .collect();
            let entities = body["entities"].as_array().unwrap();
            let length = units(&body["text"]);
            let is_inside = |entity: &Value| {
                entity["offset"].as_u64().unwrap() + entity["length"].as_u64().unwrap() <= length as u64
            };
            let rules = [
                ((1..=4096).contains(&length), "1 to 4096 units"),
                (
                    entities.len() <= 100 && entities.iter().all(is_inside),
                    "at most 100 entities, inside the text",
                ),
                (
                    buttons.iter().all(|key| key.len() <= 64),
                    "callback data of at most 64 bytes",
                ),
                (
                    body["link_preview_options"]["is_disabled"] == true && body["parse_mode"].is_null(),
                    "no previews or markup",
                ),
            ];
            let chat = chat(body["chat_id"].as_str().unwrap());
            let text = body["text"].as_str().unwrap().to_owned();
            platform.state().accept(
                vec![Sent {
                    chat,
                    text,
                    buttons,
                    file: None,
                    raw: body.clone(),
                }],
                None,
                &rules,
            )
        }
        _ => (
            401,
            json!({"ok": false, "description": format!("Unauthorized: {}", asked.path)}),
        ),
    }
}
