//! Requests to the services that the owner has chosen. An address that a model chose goes through `guard` instead.

use std::time::Duration;

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::{Fetch, Response};

use crate::plugin::Context;

const FETCH_TIMEOUT: Duration = Duration::from_secs(10);

/// Fetches an address that the program or the config chose. `service` names it in errors.
pub fn get(cx: &Context, service: &str, url: &url::Url) -> Result<Response> {
    send(cx, service, &Fetch::get(url.clone(), FETCH_TIMEOUT))
}

/// Like [`get`], for any request.
pub fn send(cx: &Context, service: &str, fetch: &Fetch) -> Result<Response> {
    let _span = tracing::debug_span!("request", service).entered();
    cx.assistant
        .http
        .send(fetch, cx.caller.cancel)
        .map_err(|error| to_error(ErrorKind::Service, service, error))
}

/// Converts a failed request to the model or service `name` into an error for the owner. A model's error becomes
/// [`ErrorKind::Overflow`] or [`ErrorKind::Outage`] where that applies, so that the agent can recover.
pub fn to_error(kind: ErrorKind, name: &str, error: guanjia_models::Error) -> Error {
    use guanjia_models::Error::{
        Broken, Cancelled, LoggedOut, Malformed, OtherTool, Program, Reported, Status, Timeout, TooLarge, Unreachable,
    };
    let of = if kind == ErrorKind::Model { "model" } else { "service" };
    let kind = match kind {
        ErrorKind::Model if error.is_overflow() => {
            return Error::new(ErrorKind::Overflow, msg!("model-overflow", name = name));
        }
        ErrorKind::Model if error.is_outage() => ErrorKind::Outage,
        kind => kind,
    };
    let message = match error {
        Cancelled => return Error::cancelled(),
        Unreachable { host, cause } => msg!("net-unreachable", host = host, cause = cause),
        Timeout(seconds) => msg!("net-timeout", seconds = seconds),
        Status {
            status: 401 | 403,
            message,
        } => msg!("net-denied", said = message),
        Status {
            status: status @ (429 | 500..),
            message,
        } => msg!("net-busy", status = status, said = message),
        Status { status, message } => msg!("net-rejected", status = status, said = message),
        Reported(message) => msg!("net-reported", said = message),
        Program(message) => msg!("program-failed", said = message),
        LoggedOut => msg!("program-logged-out"),
        OtherTool(tool) => msg!("program-other-tool", tool = tool),
        Broken => msg!("net-broken"),
        Malformed => msg!("net-malformed"),
        TooLarge => msg!("net-too-large", limit = guanjia_models::MAX_BODY >> 20),
    };
    Error::new(kind, message.with("name", name).with("of", of))
}
