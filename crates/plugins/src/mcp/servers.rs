//! Reads the list of MCP servers from the owner's `mcp.json`, which has the format that other assistants use.

use std::collections::BTreeMap;
use std::path::PathBuf;

use guanjia_documents::read_text_file;
use guanjia_engine::Context;
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use serde::Deserialize;

#[derive(Deserialize)]
struct File {
    #[serde(rename = "mcpServers", alias = "servers")]
    servers: BTreeMap<String, Server>,
}

/// One server's entry in `mcp.json`. It does not implement `Debug`, because its variables and headers can be secrets.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Server {
    pub(super) command: Option<String>,
    pub(super) args: Vec<String>,
    pub(super) env: BTreeMap<String, String>,
    pub(super) url: Option<String>,
    pub(super) headers: BTreeMap<String, String>,
    disabled: bool,
    read_only: Option<ReadOnly>,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(untagged)]
enum ReadOnly {
    All(bool),
    These(Vec<String>),
}

pub(super) fn file(cx: &Context) -> PathBuf {
    cx.home().config.join("mcp.json")
}

impl Server {
    pub(super) fn all(cx: &Context) -> Result<BTreeMap<String, Self>> {
        let path = file(cx);
        let Some(written) = read_text_file(&path)? else {
            return Ok(BTreeMap::new());
        };
        // Only the line number is reported, because the parser's message can quote a secret value.
        let broken = |error: serde_json::Error| {
            Error::new(
                ErrorKind::Config,
                msg!("mcp-bad-file", path = &*path, line = error.line()),
            )
        };
        let File { mut servers } = serde_json::from_str(&written).map_err(broken)?;
        servers.retain(|_, server| !server.disabled);
        Ok(servers)
    }

    pub(super) fn named(cx: &Context, name: &str) -> Result<Self> {
        let mut all = Self::all(cx)?;
        all.remove(name).ok_or_else(|| {
            Error::new(
                ErrorKind::NotFound,
                msg!(
                    "mcp-unknown",
                    name = text::shorten(name, 60),
                    all = all.into_keys().collect::<Vec<_>>().join(", ")
                ),
            )
        })
    }

    /// Whether the owner has marked `tool` as read-only in `mcp.json`, which lets it run without confirmation.
    pub(super) fn only_reads(&self, tool: &str) -> bool {
        match &self.read_only {
            Some(ReadOnly::All(all)) => *all,
            Some(ReadOnly::These(names)) => names.iter().any(|name| name == tool),
            None => false,
        }
    }

    /// Returns a copy of this entry with each `${NAME}` or `${NAME:-default}` filled in from the environment.
    pub(super) fn expanded(&self, cx: &Context) -> Result<Self> {
        let mut server = self.clone();
        let Self {
            command,
            args,
            env,
            url,
            headers,
            ..
        } = &mut server;
        for value in command
            .iter_mut()
            .chain(args)
            .chain(env.values_mut())
            .chain(url)
            .chain(headers.values_mut())
        {
            let mut filled = String::new();
            let mut rest = value.as_str();
            while let Some((before, (name, after))) = rest
                .split_once("${")
                .and_then(|(before, open)| Some((before, open.split_once('}')?)))
            {
                let (name, default) = name
                    .split_once(":-")
                    .map_or((name, None), |(name, default)| (name, Some(default)));
                let unset = || Error::new(ErrorKind::Config, msg!("mcp-unset", name = text::shorten(name, 60)));
                (filled, rest) = (
                    [
                        &filled,
                        before,
                        cx.config().variable(name).or(default).ok_or_else(unset)?,
                    ]
                    .concat(),
                    after,
                );
            }
            *value = filled + rest;
        }
        Ok(server)
    }

    /// Returns `words` with this server's likely secrets masked: the long words of its variables, headers and URL.
    pub(super) fn without_secrets(&self, words: &str) -> String {
        let secrets = self
            .env
            .values()
            .chain(self.headers.values())
            .chain(&self.url)
            .flat_map(|value| value.split_whitespace());
        secrets
            .filter(|secret| secret.len() >= 12)
            .fold(words.to_owned(), |words, secret| words.replace(secret, "…"))
    }
}
