//! The [`Model`] implementation for HTTP back ends: requests, retries and timeouts. Each wire format has a
//! module of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use url::Url;

use crate::http::{unreachable, whole_body, within};
use crate::markup::TextFilter;
use crate::media::{Senses, media_in};
use crate::quirks::Quirks;
use crate::wire::{Decoder, Stream, explanation, fit_to_show, items, retry_delay};
use crate::{
    Backend, Cancel, Endpoint, Error, Http, Model, Reply, Request, anthropic, is_loopback, ollama, openai, responses,
};

const RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// If a server asks for a longer wait than this, the error is returned instead of retrying. Quotas are by the minute.
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
/// The time limit for a whole reply, which stops one that trickles on for ever.
pub(crate) const LONGEST_REPLY: Duration = Duration::from_secs(1800);

fn decoder(backend: Backend) -> Box<dyn Decoder> {
    match backend {
        Backend::Anthropic => Box::<anthropic::Events>::default(),
        Backend::OpenAi => Box::<openai::Chunks>::default(),
        Backend::OpenAiResponses => Box::<responses::Items>::default(),
        Backend::Ollama => Box::<ollama::Lines>::default(),
    }
}

/// The names of the models on the server of `endpoint`, or `None` if it does not give them within its timeout.
pub fn list_models(endpoint: &Endpoint, http: &Http, cancel: &Cancel) -> Option<Vec<String>> {
    let (action, list, name) = match endpoint.backend {
        Backend::Ollama => ("tags", "models", "name"),
        _ => ("models", "data", "id"),
    };
    let url = endpoint.backend.url(&endpoint.base_url, action);
    let request = endpoint.authorise(http.client(&url).ok()?.get(url.clone()));
    let body = http.block_on(&url, cancel, endpoint.timeout, async {
        whole_body(request.send().await.map_err(|_| Error::Broken)?).await
    });
    let listed: Value = serde_json::from_slice(&body.ok()?).ok()?;
    let names = items(listed.get(list)?).iter().filter_map(|model| model[name].as_str());
    Some(names.map(str::to_owned).collect())
}

/// Returns a client for the model at `endpoint`. Nothing is sent until it is asked for a reply.
pub fn connect(endpoint: Endpoint, http: Arc<Http>) -> impl Model {
    let name = format!("{}:{}", endpoint.backend.name(), endpoint.model);
    let url = endpoint.backend.url(&endpoint.base_url, endpoint.backend.chat_action());
    Client {
        name,
        url,
        endpoint,
        http,
        quirks: Mutex::default(),
    }
}

/// Reads a recorded response body, given in pieces of any size.
pub fn decode<'a>(backend: Backend, pieces: impl IntoIterator<Item = &'a [u8]>) -> Result<Reply, Error> {
    let mut stream = Stream::new(decoder(backend));
    for piece in pieces {
        stream.push(piece, &mut |_| {})?;
    }
    stream.finish(&mut |_| {})
}

struct Client {
    name: String,
    url: Url,
    endpoint: Endpoint,
    http: Arc<Http>,
    quirks: Mutex<Quirks>,
}

/// A failed attempt, and whether another is worth making.
struct Failure {
    error: Error,
    retry: bool,
    wait: Option<Duration>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let retry = matches!(error, Error::Unreachable { .. } | Error::Broken | Error::Reported(_));
        Self {
            error,
            retry,
            wait: None,
        }
    }
}

impl Model for Client {
    fn name(&self) -> &str {
        &self.name
    }

    /// Ollama passes a model whose name ends in `cloud` on to its own servers.
    fn is_local(&self) -> bool {
        is_loopback(&self.url) && !self.endpoint.model.ends_with("cloud")
    }

    /// A server on this computer that takes a key is most likely a proxy for a hosted one. An Ollama on another
    /// computer is still the owner's own.
    fn is_hosted(&self) -> bool {
        let is_own_ollama = self.endpoint.backend == Backend::Ollama && !self.endpoint.model.ends_with("cloud");
        self.endpoint.key.is_some() || !(self.is_local() || is_own_ollama)
    }

    fn can_search(&self) -> bool {
        matches!(self.endpoint.backend, Backend::Anthropic | Backend::OpenAiResponses)
    }

    fn reply(&self, request: &Request, cancel: &Cancel, on_text: &mut dyn FnMut(&str)) -> Result<Reply, Error> {
        let limit = request.deadline.unwrap_or(LONGEST_REPLY);
        let key = self.endpoint.key.as_deref();
        self.http
            .block_on(&self.url, cancel, limit, self.persist(request, on_text))
            .map_err(|error| match error {
                Error::Status { status, message } => Error::Status {
                    status,
                    message: fit_to_show(&message, key),
                },
                Error::Reported(message) => Error::Reported(fit_to_show(&message, key)),
                other => other,
            })
    }
}

impl Client {
    /// Sends `request`, retrying temporary failures with backoff and dropping media that the server rejects.
    async fn persist(&self, request: &Request, on_text: &mut dyn FnMut(&str)) -> Result<Reply, Error> {
        let mut retries = if request.deadline.is_some() { 0 } else { RETRIES };
        let mut backoff = FIRST_BACKOFF;
        let mut senses = self.senses(request).await;
        loop {
            let request = senses.fit(request);
            if request.needs_its_media && media_in(&request).next().is_none() {
                return Err(Error::Reported("it takes no pictures".to_owned()));
            }
            let mut filter = TextFilter::new(&request);
            let failure = match self.attempt(&request, &mut |text| filter.push(text, on_text)).await {
                Ok(mut reply) => {
                    if self.endpoint.backend == Backend::OpenAi {
                        openai::settle_reasoning(&mut reply, &self.endpoint.model, &request);
                    }
                    filter.finish(&request, &mut reply.blocks, on_text);
                    return Ok(reply);
                }
                Err(failure) => failure,
            };
            if self.quirks().learn(&failure.error, &request) {
                continue;
            }
            if let Some(fewer) = Senses::after(&failure.error, &request) {
                senses = fewer;
                continue;
            }
            let wait = failure
                .wait
                .unwrap_or_else(|| backoff.mul_f32(1.0 - fastrand::f32() / 4.0));
            // Text that has been shown cannot be taken back, so an attempt that has streamed any is not retried.
            if filter.has_spoken() || !failure.retry || retries == 0 || wait > LONGEST_BACKOFF {
                return Err(failure.error);
            }
            tokio::time::sleep(wait).await;
            retries -= 1;
            backoff *= 2;
        }
    }

    fn quirks(&self) -> MutexGuard<'_, Quirks> {
        self.quirks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the kinds of media to try sending to this model.
    async fn senses(&self, request: &Request) -> Senses {
        match self.endpoint.backend {
            Backend::OpenAi => Senses::PicturesAndAudio,
            Backend::Ollama if media_in(request).next().is_some() && self.ollama_sees().await == Some(false) => {
                Senses::Text
            }
            _ => Senses::Pictures,
        }
    }

    /// Asks Ollama whether the model accepts pictures. Ollama silently drops them if it does not.
    async fn ollama_sees(&self) -> Option<bool> {
        let post = self
            .post(&self.url.join("show").ok()?, &json!({"model": self.endpoint.model}))
            .ok()?;
        let shown = within(self.endpoint.timeout, async {
            whole_body(post.send().await.ok()?).await.ok()
        })
        .await
        .ok()??;
        Some(
            serde_json::from_slice::<Value>(&shown).ok()?["capabilities"]
                .as_array()?
                .contains(&"vision".into()),
        )
    }

    async fn attempt(&self, request: &Request, on_text: &mut dyn FnMut(&str)) -> Result<Reply, Failure> {
        let timeout = self.endpoint.timeout;
        let sent = within(timeout, self.post(&self.url, &self.body(request))?.send()).await?;
        let mut response = sent.map_err(|error| unreachable(&self.url, &error.without_url()))?;
        if !response.status().is_success() {
            let status = response.status().as_u16();
            let (retry, wait) = retry_advice(status, response.headers());
            let body = within(timeout, whole_body(response)).await?.unwrap_or_default();
            return Err(Failure {
                error: Error::Status {
                    status,
                    message: explanation(&body),
                },
                retry,
                wait: wait.or_else(|| retry_delay(&body)),
            });
        }
        let mut stream = Stream::new(decoder(self.endpoint.backend));
        let mut progressed_at = Instant::now();
        while !stream.is_done() {
            // Keep-alives do not put the timeout off.
            let left = timeout.saturating_sub(progressed_at.elapsed());
            let waited = within(left, response.chunk()).await.ok().filter(|_| !left.is_zero());
            // A dropped connection just ends the stream: the decoder knows whether the reply was whole.
            let Ok(Some(chunk)) = waited.ok_or(Error::Timeout(timeout.as_secs()))? else {
                break;
            };
            let progress = stream.progress();
            stream.push(&chunk, on_text)?;
            if stream.progress() > progress {
                progressed_at = Instant::now();
            }
        }
        Ok(stream.finish(on_text)?)
    }

    fn post(&self, url: &Url, body: &Value) -> Result<reqwest::RequestBuilder, Error> {
        let post = self.endpoint.authorise(self.http.client(url)?.post(url.clone()));
        Ok(post.header("content-type", "application/json").body(body.to_string()))
    }

    fn body(&self, request: &Request) -> Value {
        let quirks = *self.quirks();
        match self.endpoint.backend {
            Backend::Anthropic => anthropic::body(&self.endpoint, request, quirks),
            Backend::OpenAiResponses => responses::body(&self.endpoint.model, request, quirks),
            Backend::Ollama => ollama::body(&self.endpoint, request, quirks),
            Backend::OpenAi => openai::body(&self.endpoint, request, quirks),
        }
    }
}

/// Returns whether a failed response is worth retrying, and how long the server asks to wait.
fn retry_advice(status: u16, headers: &HeaderMap) -> (bool, Option<Duration>) {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let retry = header("x-should-retry").map_or(matches!(status, 408 | 409 | 429 | 500..), |advice| advice == "true");
    let wait = header("retry-after").and_then(|seconds| Duration::try_from_secs_f64(seconds.parse().ok()?).ok());
    (retry, wait)
}
