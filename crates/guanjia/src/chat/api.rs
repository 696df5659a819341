//! The HTTP calls that all chat channels share: building requests and classifying failures. No error contains the bot's
//! token.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use guanjia_engine::Config;
use guanjia_engine::chats::SendFailure;
use guanjia_engine::services::http;
use guanjia_messages::{Error, ErrorKind, Msg, msg, msg_id, text};
use guanjia_models::{Cancel, Fetch, Form, Response};
use serde_json::Value;

use super::{ChannelContext, Failure};

pub(super) const TIMEOUT: Duration = Duration::from_secs(15);
pub(super) const FILE_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub(super) struct Api {
    /// The channel's name as it appears in settings, such as `telegram`.
    channel: &'static str,
    pub(super) base: String,
    pub(super) token: String,
    pub(super) link: Arc<ChannelContext>,
}

/// A request's content type and body.
pub(super) struct Body(String, Vec<u8>);

impl From<Value> for Body {
    fn from(value: Value) -> Self {
        Self("application/json".to_owned(), value.to_string().into())
    }
}

impl Body {
    /// Builds a multipart form with one text `field` and the file at `path`. The file's name must be free of quotes and
    /// control characters.
    pub(super) fn upload(field: (&str, &str), file_field: &str, path: &Path) -> Result<Self, Failure> {
        let content =
            std::fs::read(path).map_err(|error| Failure::new(SendFailure::Rejected, Error::io(path, &error)))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (content_type, bytes) = Form::default()
            .text(field.0, field.1)
            .file(file_field, &name, &content)
            .finish();
        Ok(Self(content_type, bytes))
    }
}

impl Api {
    pub(super) fn new(channel: &'static str, config: &Config, link: &Arc<ChannelContext>) -> Option<Self> {
        let setting = |name: &str| config.by_name(&format!("{channel}.{name}"));
        let token = setting("token")?.to_owned();
        let base = setting("api_url")?.trim_end_matches('/').to_owned();
        Some(Self {
            channel,
            base,
            token,
            link: link.clone(),
        })
    }

    /// Builds a `GET` request, or a `POST` if there is a body.
    pub(super) fn request(&self, url: &str, body: Option<Body>) -> Result<Fetch, Failure> {
        let url = url
            .parse()
            .map_err(|_| Failure::new(SendFailure::Permanent, self.network(guanjia_models::Error::Malformed)))?;
        let get = Fetch::get(url, TIMEOUT);
        let Some(Body(kind, body)) = body else { return Ok(get) };
        let timeout = if kind.starts_with("multipart") {
            FILE_TIMEOUT
        } else {
            TIMEOUT
        };
        Ok(Fetch {
            method: "POST",
            headers: vec![("content-type", kind)],
            body,
            timeout,
            ..get
        })
    }

    /// Sends the request and returns the response, whatever its status.
    pub(super) fn send(&self, fetch: &Fetch, cancel: &Cancel) -> Result<Response, Failure> {
        Ok(self
            .link
            .http
            .send(fetch, cancel)
            .map_err(|error| self.network(error))?)
    }

    /// Returns `response` if its status is a success, and otherwise the failure that the status stands for.
    pub(super) fn accepted(&self, response: Response) -> Result<Response, Failure> {
        let status = response.status;
        let reply = json(&response);
        let failure_kind = match status {
            200..300 => return Ok(response),
            401 | 403 | 404 => SendFailure::Permanent,
            400 | 413 => SendFailure::Rejected,
            _ => SendFailure::Temporary,
        };
        let said = reply["description"]
            .as_str()
            .or(reply["message"].as_str())
            .unwrap_or_default();
        let said = text::shorten(&said.replace(&self.token, "…"), 200);
        let id = if status == 429 || status >= 500 {
            msg_id!("net-busy")
        } else {
            msg_id!("channel-refused")
        };
        let message = msg!(
            id,
            name = self.name(),
            status = status,
            said = said,
            channel = self.channel
        );
        let wait = reply["retry_after"]
            .as_f64()
            .or(reply["parameters"]["retry_after"].as_f64())
            .unwrap_or(1.0);
        let wait = Duration::try_from_secs_f64(wait).ok().filter(|_| status == 429);
        Err(Failure {
            error: Error::new(ErrorKind::Service, message),
            failure_kind,
            wait,
        })
    }

    pub(super) fn call(&self, fetch: &Fetch, cancel: &Cancel) -> Result<Response, Failure> {
        self.accepted(self.send(fetch, cancel)?)
    }

    fn name(&self) -> guanjia_messages::Msg {
        Msg::derived(format!("channel-{}", self.channel))
    }

    pub(super) fn network(&self, error: guanjia_models::Error) -> Error {
        http::to_error(ErrorKind::Service, self.channel, error)
    }

    /// Builds an async runtime, for a channel that needs one to listen.
    pub(super) fn runtime(&self) -> Result<tokio::runtime::Runtime, Failure> {
        let built = tokio::runtime::Builder::new_current_thread().enable_all().build();
        Ok(built.map_err(|error| self.network(guanjia_models::Error::Reported(error.to_string())))?)
    }
}

/// Parses the body as JSON. Returns null if it is not JSON.
pub(super) fn json(response: &Response) -> Value {
    serde_json::from_slice(&response.body).unwrap_or_default()
}

/// Converts a JSON string or integer to text. Any other value gives an empty string.
pub(super) fn words(value: &Value) -> String {
    value
        .as_str()
        .map(str::to_owned)
        .or(value.as_i64().map(|number| number.to_string()))
        .unwrap_or_default()
}

pub(super) fn items(value: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Returns the file's MIME type if it is one that platforms show as a picture.
pub(super) fn picture_type(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "png" => Some("image/png"),
        "jpg" | "jpeg" => Some("image/jpeg"),
        _ => None,
    }
}
