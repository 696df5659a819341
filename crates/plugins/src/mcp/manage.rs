//! The owner's own tools for adding, listing and removing MCP servers, and for signing in to one.
//!
//! An entry of `mcp.json` can hold keys, so the journal holds only the name of a secret with a copy of it.

use std::collections::BTreeMap;

use guanjia_documents::read_text_file;
use guanjia_engine::services::secrets;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use guanjia_store::home;
use guanjia_store::journal::Change;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::servers::{self, Server};
use super::{client, login};

pub(super) const ENTRY_SECRET: &str = "mcp-entry-";
const MAX_NAME_CHARS: usize = 40;

/// An entry that was added or removed. A stored format.
#[derive(Serialize, Deserialize)]
struct Edit {
    name: String,
    /// The secret that holds the entry.
    entry: String,
    is_added: bool,
}

/// `mcp.json` as it is, with all that other programs keep in it, and the key that its servers are under.
fn document(cx: &Context) -> Result<(Value, &'static str)> {
    Server::all(cx)?;
    let written = read_text_file(&servers::file(cx))?.unwrap_or_else(|| "{}".to_owned());
    let document: Value = serde_json::from_str(&written)?;
    let key = if document.get("servers").is_some() {
        "servers"
    } else {
        "mcpServers"
    };
    Ok((document, key))
}

impl Edit {
    fn new(cx: &Context, name: &str, entry: &Value, is_added: bool) -> Result<Self> {
        let secret = format!("{ENTRY_SECRET}{}", secrets::random_name()?);
        secrets::save(cx, &secret, &entry.to_string())?;
        Ok(Self {
            name: name.to_owned(),
            entry: secret,
            is_added,
        })
    }

    fn apply(self, run: &mut Run) -> Result<()> {
        let entry: Value = serde_json::from_str(&secrets::load(run, &self.entry)?)?;
        let (mut document, key) = document(run)?;
        let path = servers::file(run);
        if document[key].get(&self.name) != (!self.is_added).then_some(&entry) {
            return Err(Error::new(ErrorKind::Conflict, msg!("rewrite-changed", path = &*path)));
        }
        if self.is_added {
            document[key][&self.name] = entry;
        } else if let Some(servers) = document[key].as_object_mut() {
            servers.shift_remove(&self.name);
        }
        run.change_outside(1, serde_json::to_value(&self)?, move |cx| {
            home::private_folder(&cx.home().config)?;
            home::replace_file(&path, format!("{document:#}\n")).map(|()| None)
        })
    }
}

pub(super) fn revert(run: &mut Run, change: &Change) -> Result<()> {
    let done = Edit::deserialize(&change.data)
        .ok()
        .filter(|done| done.entry.starts_with(ENTRY_SECRET));
    let done = done.ok_or_else(|| change.unreadable())?;
    let is_added = !done.is_added;
    Edit { is_added, ..done }.apply(run)
}

/// Signs in if the server asks for that and has no key of its own, and returns the number of its tools.
fn try_out(cx: &Context, name: &str, server: &Server) -> Result<usize> {
    let expanded = server.expanded(cx)?;
    if let Some(address) = expanded.url.as_ref().filter(|_| server.headers.is_empty())
        && let Ok(url) = Url::parse(address)
        && let Some(challenge) = login::challenge(cx, name, &url)?
    {
        login::sign_in(cx, name, address, &challenge)?;
    }
    Ok(client::list(cx, name, server)?.tools.len())
}

#[derive(Serialize)]
pub(super) struct Tried {
    name: String,
    /// The program or the host, without any key.
    target: String,
    tools: Option<usize>,
    problem: Option<String>,
}

impl Tried {
    fn new(cx: &Context, name: String, server: &Server, tools: Result<usize>) -> Self {
        let host = server
            .url
            .as_ref()
            .and_then(|url| Some(Url::parse(url).ok()?.host_str()?.to_owned()));
        Self {
            name,
            target: host.or(server.command.clone()).unwrap_or_default(),
            problem: tools.as_ref().err().map(|error| cx.say(error.message.clone())),
            tools: tools.ok(),
        }
    }
}

pub(super) struct Add;

/// Add an MCP server, once it has been tried.
#[derive(Deserialize, JsonSchema)]
pub(super) struct AddArgs {
    name: String,
    /// An address, or a program and its arguments
    target: Vec<String>,
    /// Each NAME=VALUE
    #[serde(default)]
    env: Vec<String>,
    /// Each Name: value
    #[serde(default)]
    header: Vec<String>,
}

fn pairs(given: &[String], between: char) -> Result<BTreeMap<&str, &str>> {
    let pairs = given.iter().map(|pair| {
        pair.split_once(between)
            .map(|(name, value)| (name.trim(), value.trim()))
    });
    pairs
        .collect::<Option<_>>()
        .ok_or_else(|| Error::invalid(msg!("mcp-bad-pair")))
}

impl Tool for Add {
    const NAME: &'static str = "add_mcp_server";
    const OFFER: Offer = Offer::Never;
    type Args = AddArgs;
    type Plan = (String, Value);
    type Output = Tried;

    fn prepare(&self, cx: &Context, args: AddArgs) -> Result<Prepared<(String, Value)>> {
        let name = args.name;
        let is_a_word = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        if !is_a_word || !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
            return Err(Error::invalid(msg!("mcp-bad-name", limit = MAX_NAME_CHARS)));
        }
        let (document, key) = document(cx)?;
        if document[key].get(&name).is_some() {
            return Err(Error::new(ErrorKind::Conflict, msg!("mcp-name-taken", name = name)));
        }
        let entry = match args.target.as_slice() {
            [] => return Err(Error::invalid(msg!("argument-missing", name = "target"))),
            [url] if url.starts_with("https://") || url.starts_with("http://") => {
                json!({"type": "http", "url": url, "headers": pairs(&args.header, ':')?})
            }
            [program, words @ ..] => {
                // The service starts in another folder.
                let program = match std::path::absolute(cx.owners_path(program)) {
                    Ok(path) if program.contains('/') => path.display().to_string(),
                    _ => program.clone(),
                };
                json!({"command": program, "args": words, "env": pairs(&args.env, '=')?})
            }
        };
        Ok(Prepared::showing(
            Effect::Confirm { undoable: true },
            (name, entry),
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, (name, entry): (String, Value)) -> Result<Tried> {
        let server = Server::deserialize(&entry)?;
        let tools = try_out(run, &name, &server)?;
        Edit::new(run, &name, &entry, true)?.apply(run)?;
        Ok(Tried::new(run, name, &server, Ok(tools)))
    }

    fn view(&self, cx: &Context, added: &Tried) -> View {
        View::of(cx.say(msg!(
            "mcp-added",
            name = &added.name,
            count = added.tools.unwrap_or_default()
        )))
    }
}

pub(super) struct ListServers;

/// List the MCP servers, and try each.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NoArgs {}

impl Tool for ListServers {
    const NAME: &'static str = "list_mcp_servers";
    const OFFER: Offer = Offer::Never;
    type Args = NoArgs;
    type Plan = ();
    type Output = Vec<Tried>;

    fn prepare(&self, _: &Context, _: NoArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<Tried>> {
        let tried = |(name, server): (String, Server)| {
            let tools = client::list(run, &name, &server).map(|listed| listed.tools.len());
            Tried::new(run, name, &server, tools)
        };
        Ok(Server::all(run)?.into_iter().map(tried).collect())
    }

    fn view(&self, cx: &Context, servers: &Vec<Tried>) -> View {
        let row = |server: &Tried| {
            let tools = || cx.say(msg!("mcp-tool-count", count = server.tools.unwrap_or_default()));
            vec![
                server.name.clone(),
                server.target.clone(),
                server.problem.clone().unwrap_or_else(tools),
            ]
        };
        View::default()
            .table(servers.iter().map(row))
            .notes(servers.is_empty().then(|| cx.say(msg!("mcp-none"))))
    }
}

/// Name one of the MCP servers.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NameArgs {
    name: String,
}

pub(super) struct Remove;

impl Tool for Remove {
    const NAME: &'static str = "remove_mcp_server";
    const OFFER: Offer = Offer::Never;
    type Args = NameArgs;
    type Plan = String;
    type Output = String;

    fn prepare(&self, cx: &Context, args: NameArgs) -> Result<Prepared<String>> {
        Server::named(cx, &args.name)?;
        Ok(Prepared::showing(
            Effect::Confirm { undoable: true },
            args.name,
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, name: String) -> Result<String> {
        let url = Server::named(run, &name)?
            .expanded(run)
            .ok()
            .and_then(|server| server.url);
        let (document, key) = document(run)?;
        Edit::new(run, &name, &document[key][&name], false)?.apply(run)?;
        if let Some(url) = url {
            run.after_commit(move |cx| secrets::erase(cx, &login::secret_name(&url)).map(|()| None))?;
        }
        Ok(name)
    }

    fn view(&self, cx: &Context, name: &String) -> View {
        View::of(cx.say(msg!("mcp-removed", name = name)))
    }
}

pub(super) struct Login;

impl Tool for Login {
    const NAME: &'static str = "sign_in_to_mcp_server";
    const OFFER: Offer = Offer::Never;
    type Args = NameArgs;
    type Plan = String;
    type Output = Tried;

    fn prepare(&self, cx: &Context, args: NameArgs) -> Result<Prepared<String>> {
        Server::named(cx, &args.name)?;
        Ok(Prepared::showing(
            Effect::Act(args.name.clone()),
            args.name,
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, name: String) -> Result<Tried> {
        let server = Server::named(run, &name)?;
        let tools = try_out(run, &name, &server)?;
        Ok(Tried::new(run, name, &server, Ok(tools)))
    }

    fn view(&self, cx: &Context, tried: &Tried) -> View {
        View::of(cx.say(msg!(
            "mcp-works",
            name = &tried.name,
            count = tried.tools.unwrap_or_default()
        )))
    }
}
