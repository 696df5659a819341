//! The requests of the settings screen: a few settings, spending, and the paired devices.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use guanjia_engine::Config;
use guanjia_engine::chats::PUSH;
use guanjia_engine::config::{Kind, keys};
use guanjia_engine::services::spending::{Per, Total, spending};
use guanjia_messages::msg;
use guanjia_store::Id;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::App;
use super::access::Caller;
use super::devices::{Device, Devices};
use super::push::{self, Subscription};
use super::reply::{self, Refusal};

/// The only settings that the page may see or change. None names a program or lets one run.
const KEYS: [&str; 8] = [
    "language",
    "weather.place",
    "plan.start",
    "plan.end",
    "plan.check_in",
    "model.name",
    "model.base_url",
    "model.api_key",
];
const SPENDING_DAYS: u32 = 30;

#[derive(Serialize, JsonSchema)]
pub(super) struct Settings {
    values: BTreeMap<&'static str, Option<String>>,
    devices: Vec<ListedDevice>,
    spending: Vec<Total>,
    push_key: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Device")]
struct ListedDevice {
    id: Id<Device>,
    name: String,
    paired_at: String,
    is_this: bool,
    has_push: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Invitation {
    code: String,
    url: Option<String>,
}

pub(super) async fn get(
    State(app): State<Arc<App>>,
    Extension(Caller(caller)): Extension<Caller>,
    body: Bytes,
) -> Response {
    reply::json(app, body, move |app, assistant, _: IgnoredAny| {
        // The service takes up to a second to notice a change, so the files are read afresh.
        let config = Config::load(&app.home, &assistant.registry.settings(), assistant.config.variables())?;
        let mut values = BTreeMap::new();
        for key in KEYS {
            let is_secret = config.setting(key)?.kind == Kind::Secret;
            values.insert(
                key,
                config
                    .by_name(key)
                    .map(|value| if is_secret { "********" } else { value }.to_owned()),
            );
        }
        let listed = |device: Device| ListedDevice {
            id: device.id,
            name: device.name,
            paired_at: guanjia_store::rfc3339(&assistant.clock.at(device.paired_at)),
            is_this: device.id == caller,
            has_push: device.push.is_some(),
        };
        Ok(Settings {
            values,
            devices: Devices::load(&app.home)?.paired.into_iter().map(listed).collect(),
            spending: spending(assistant, SPENDING_DAYS, Per::Model)?,
            push_key: push::public_key(&app.home)?,
        })
    })
    .await
}

#[derive(Deserialize)]
struct Change {
    key: String,
    value: String,
}

pub(super) async fn set(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::json(app, body, |app, assistant, Change { key, value }| {
        if !KEYS.contains(&key.as_str()) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, msg!("app-not-here")));
        }
        // The stored key was given for the old server, and a page must not be able to send it to another.
        if key == "model.base_url" && assistant.config.by_name(&key).unwrap_or_default() != value {
            assistant.config.write(&app.home, "model.api_key", None)?;
        }
        assistant.config.write(&app.home, &key, Some(&value))?;
        Ok(json!({}))
    })
    .await
}

pub(super) async fn invite(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::json(app, body, |app, assistant, _: IgnoredAny| {
        let code = Devices::invite(&app.home)?;
        let url = assistant
            .config
            .get(keys::APP_URL)
            .map(|address| super::devices::link(address, &code));
        Ok(Invitation { code, url })
    })
    .await
}

#[derive(Deserialize)]
struct Which {
    id: Id<Device>,
}

pub(super) async fn revoke(State(app): State<Arc<App>>, body: Bytes) -> Response {
    reply::json(app, body, |app, _, Which { id }| {
        Ok(json!({"name": Devices::revoke(&app.home, id)?.name}))
    })
    .await
}

/// Has notices pushed to the calling device. They go there first, unless the owner has chosen a chat app for them.
pub(super) async fn subscribe(
    State(app): State<Arc<App>>,
    Extension(Caller(caller)): Extension<Caller>,
    body: Bytes,
) -> Response {
    reply::json(app, body, move |app, assistant, subscription: Subscription| {
        subscription.check()?;
        Devices::change(&app.home, |devices| {
            for device in &mut devices.paired {
                // A browser that was paired twice must not get each notice twice.
                device.push = device.push.take().filter(|earlier| *earlier != subscription);
                if device.id == caller {
                    device.push = Some(subscription.clone());
                }
            }
        })?;
        if assistant.config.get(keys::NOTIFY_CHANNEL) == Some(guanjia_engine::chats::DESKTOP) {
            assistant.config.write(&app.home, "notify.channel", Some(PUSH))?;
        }
        Ok(json!({}))
    })
    .await
}
