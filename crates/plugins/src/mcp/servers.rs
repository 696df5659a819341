//! Reads the list of MCP servers from the owner's `mcp.json`, which has the format that other assistants use.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use guanjia_documents::read_text_file;
use guanjia_engine::Context;
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use serde::Deserialize;

/// Shorter words are not masked, as they would turn up in answers by chance.
const SHORTEST_SECRET: usize = 12;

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
    /// The values that [`Server::expanded`] took from the environment.
    #[serde(skip)]
    filled_in: Vec<String>,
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
        let values = server
            .command
            .iter_mut()
            .chain(&mut server.args)
            .chain(server.env.values_mut());
        for value in values.chain(&mut server.url).chain(server.headers.values_mut()) {
            *value = expand(cx, value, &mut server.filled_in)?;
        }
        Ok(server)
    }

    /// Returns `words` with the likely secrets of this [expanded](Self::expanded) entry masked: whatever long word came
    /// from the environment, or stands in its variables, its headers, its URL or an argument such as `--token`.
    pub(super) fn without_secrets(&self, words: &str) -> String {
        let names_a_secret = |flag: &str| {
            ["token", "key", "secret", "password"]
                .iter()
                .any(|name| flag.to_lowercase().contains(name))
        };
        let flagged = self
            .args
            .windows(2)
            .filter(|pair| pair[0].starts_with('-') && !pair[0].contains('=') && names_a_secret(&pair[0]))
            .map(|pair| pair[1].as_str());
        let joined = self
            .args
            .iter()
            .filter_map(|arg| arg.split_once('='))
            .filter(|(flag, _)| names_a_secret(flag))
            .map(|(_, value)| value);
        let in_the_url = self
            .url
            .iter()
            .flat_map(|url| url.split(['/', '?', '&', '=', '@']).skip(3));
        let whole = self
            .env
            .values()
            .chain(self.headers.values())
            .chain(&self.url)
            .chain(&self.filled_in);
        let candidates = whole
            .flat_map(|value| value.split_whitespace())
            .chain(in_the_url)
            .chain(flagged)
            .chain(joined);
        // A variable often names a folder, which the server's answers have every reason to repeat.
        let is_a_path = |word: &str| word.starts_with('/') && Path::new(word).exists();
        candidates
            .filter(|word| word.len() >= SHORTEST_SECRET && !is_a_path(word))
            .fold(words.to_owned(), |words, secret| words.replace(secret, "…"))
    }
}

/// Returns `written` with its variables filled in, and adds their values to `filled_in`.
fn expand(cx: &Context, written: &str, filled_in: &mut Vec<String>) -> Result<String> {
    let mut expanded = String::new();
    let mut rest = written;
    while let Some((before, open)) = rest.split_once("${")
        && let Some((variable, after)) = open.split_once('}')
    {
        let (name, default) = match variable.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (variable, None),
        };
        let unset = || Error::new(ErrorKind::Config, msg!("mcp-unset", name = text::shorten(name, 60)));
        let value = cx.config().variable(name).or(default).ok_or_else(unset)?;
        filled_in.push(value.to_owned());
        expanded += before;
        expanded += value;
        rest = after;
    }
    Ok(expanded + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_masked_wherever_the_entry_gave_it_and_a_folder_is_not() {
        let folder = env!("CARGO_MANIFEST_DIR");
        let server = Server {
            args: [
                "--token",
                "after-a-flag-1",
                "--api-key=after-a-sign-2",
                "some-package-name",
            ]
            .map(String::from)
            .into(),
            url: Some("https://mcp.example.com/sse?key=in-the-query-3".to_owned()),
            env: [("ROOT".to_owned(), folder.to_owned())].into(),
            filled_in: vec!["from-a-variable-4".to_owned()],
            ..Server::default()
        };
        let said = format!("after-a-flag-1 after-a-sign-2 in-the-query-3 from-a-variable-4 some-package-name {folder}");
        assert_eq!(
            server.without_secrets(&said),
            format!("… … … … some-package-name {folder}")
        );
    }
}
