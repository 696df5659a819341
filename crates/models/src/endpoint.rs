//! Where a model is reached over HTTP: its back end, its server and its key.

use std::time::Duration;

use url::Url;

/// The first API version that takes its key as a bearer token. Versions are dates, so they sort as text.
const BEARER_SINCE: &str = "2026-10-21";

/// An HTTP API through which a model is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Anthropic Messages.
    Anthropic,
    /// OpenAI-compatible chat completions.
    OpenAi,
    /// OpenAI Responses. Its models are named `openai:` too.
    OpenAiResponses,
    /// Ollama's own API, which unlike its compatible one can be told not to drop history.
    Ollama,
}

impl Backend {
    /// The back ends that a model's name can start with.
    pub const ALL: [Self; 3] = [Self::Anthropic, Self::OpenAi, Self::Ollama];

    /// Splits `BACKEND:MODEL`.
    pub fn split(name: &str) -> Option<(Self, &str)> {
        let (backend, model) = crate::split_name(name)?;
        Some((Self::ALL.into_iter().find(|known| known.name() == backend)?, model))
    }

    /// The part of a model's name before the colon.
    pub fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi | Self::OpenAiResponses => "openai",
            Self::Ollama => "ollama",
        }
    }

    /// The base URL to use unless the owner sets another.
    pub fn default_url(self) -> &'static str {
        match self {
            Self::Anthropic => "https://api.anthropic.com",
            Self::OpenAi | Self::OpenAiResponses => "https://api.openai.com/v1",
            Self::Ollama => "http://127.0.0.1:11434",
        }
    }

    /// The environment variable in which the provider's own tools look for an API key.
    pub fn key_variable(self) -> &'static str {
        match self {
            Self::Anthropic => "ANTHROPIC_API_KEY",
            Self::OpenAi | Self::OpenAiResponses => "OPENAI_API_KEY",
            Self::Ollama => "OLLAMA_API_KEY",
        }
    }

    /// The address of `action` on the server at `base`. The owner may give that with or without its `/v1`.
    pub(crate) fn url(self, base: &Url, action: &str) -> Url {
        let path = base.path().trim_end_matches('/');
        let root = path.strip_suffix("/v1").unwrap_or(path);
        let mut url = base.clone();
        url.set_path(&match self {
            Self::Anthropic => format!("{root}/v1/{action}"),
            Self::OpenAi | Self::OpenAiResponses => format!("{path}/{action}"),
            Self::Ollama => format!("{root}/api/{action}"),
        });
        url
    }

    pub(crate) fn chat_action(self) -> &'static str {
        match self {
            Self::Anthropic => "messages",
            Self::OpenAi => "chat/completions",
            Self::OpenAiResponses => "responses",
            Self::Ollama => "chat",
        }
    }
}

/// Where and how to reach a model. It has no `Debug`, so the key cannot be printed by accident.
#[derive(Clone)]
pub struct Endpoint {
    /// The wire format.
    pub backend: Backend,
    /// The model's name on that server.
    pub model: String,
    /// The server.
    pub base_url: Url,
    /// The key, if the server wants one.
    pub key: Option<String>,
    /// How long the server may stay silent before the request fails.
    pub timeout: Duration,
    /// The context size to ask Ollama for.
    pub context_tokens: u64,
    /// The longest reply to ask Anthropic or Ollama for. Reasoning counts toward it.
    pub output_tokens: u64,
    /// The `anthropic-version` header.
    pub anthropic_version: String,
}

impl Endpoint {
    /// Adds the key, and any other header that every request to this server needs.
    pub(crate) fn authorise(&self, request: reqwest::RequestBuilder) -> reqwest::RequestBuilder {
        let is_anthropic = self.backend == Backend::Anthropic;
        let request = if is_anthropic {
            request.header("anthropic-version", &self.anthropic_version)
        } else {
            request
        };
        match &self.key {
            Some(key) if is_anthropic && self.anthropic_version.as_str() < BEARER_SINCE => {
                request.header("x-api-key", key)
            }
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }
}
