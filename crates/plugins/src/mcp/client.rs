//! Connections to MCP servers. Each is opened when first needed, kept for the next call, and dropped if it fails or
//! times out.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use guanjia_engine::plugin::shared_state;
use guanjia_engine::services::system::System;
use guanjia_engine::services::{oauth, secrets};
use guanjia_engine::{Arguments, Context};
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_models::Http;
use rmcp::model::{CallToolRequestParams, CallToolResult, PaginatedRequestParams, ProtocolVersion, Tool};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{RoleClient, ServiceError};
use tokio::runtime::{Builder, Runtime};

use super::servers::Server;
use super::{login, settings};

/// The only environment variables that a server inherits. It also gets those in its own `env`.
const PASSED_ON: [&str; 6] = ["PATH", "HOME", "USER", "LANG", "TZ", "TMPDIR"];
const MAX_MESSAGE_BYTES: usize = 16 << 20;
const MAX_PAGES: usize = 100;
/// How long to wait for the standard error of a server that has failed to start.
const LAST_WORDS: Duration = Duration::from_millis(100);

type Service = RunningService<RoleClient, ()>;
type Fault = Box<dyn std::error::Error>;

/// A connection to one server. Each connection has its own async runtime, which is dropped with it.
struct Connection {
    server: Server,
    /// The access token that it was opened with.
    token: Option<String>,
    service: Option<Service>,
    runtime: Runtime,
}

#[derive(Default)]
struct Connections(HashMap<String, Connection>);

/// What a server says of itself.
pub(super) struct Listed {
    pub(super) instructions: Option<String>,
    pub(super) tools: Vec<Tool>,
}

async fn connect(cx: &Context<'_>, server: &Server, token: Option<String>) -> Result<Service, Fault> {
    let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
    let Some(url) = &server.url else {
        // Older servers die or fall silent on the newer greeting, while newer ones refuse the older greeting at once.
        return match start(cx, server, ClientLifecycleMode::Initialize).await {
            Ok(service) => Ok(service),
            Err(fault) => start(cx, server, ClientLifecycleMode::Discover { preferred_versions })
                .await
                .or(Err(fault)),
        };
    };
    let headers = server
        .headers
        .iter()
        .map(|(name, value)| Ok((name.parse()?, value.parse()?)))
        .collect::<Result<_, Fault>>()?;
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str()).custom_headers(headers);
    if let Some(token) = token {
        config = config.auth_header(token);
    }
    let transport = StreamableHttpClientTransport::with_client(Http::default().client(&url.parse()?)?.clone(), config);
    let either_style = ClientLifecycleMode::Auto {
        preferred_versions,
        legacy_version: None,
    };
    Ok(().serve_with_lifecycle(transport, either_style).await?)
}

/// Starts the server's program and greets it. If that fails, the fault ends with what the program last complained of.
async fn start(cx: &Context<'_>, server: &Server, greeting: ClientLifecycleMode) -> Result<Service, Fault> {
    let system = System::of(cx);
    let mut command = tokio::process::Command::new(server.command.as_ref().ok_or("no command or url")?);
    command
        .args(&server.args)
        .env_clear()
        .envs(PASSED_ON.iter().filter_map(|name| Some((name, system.variable(name)?))))
        .envs(&server.env);
    command.kill_on_drop(true);
    let (complaints, stderr) = std::io::pipe()?;
    let (sender, last_complaint) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let lines = BufReader::new(complaints).split(b'\n').map_while(Result::ok);
        sender.send(lines.filter(|line| !line.trim_ascii().is_empty()).last())
    });
    let (transport, _) = TokioChildProcess::builder(command)
        .stderr(Stdio::from(stderr))
        .max_line_length(MAX_MESSAGE_BYTES)
        .process_tree_cleanup(true)
        .spawn()?;
    ().serve_with_lifecycle(transport, greeting)
        .await
        .map_err(|fault| match last_complaint.recv_timeout(LAST_WORDS) {
            Ok(Some(line)) => String::from_utf8_lossy(&line).into(),
            _ => fault.into(),
        })
}

/// Runs `request` on the connection to a server, connecting first if necessary, within the configured timeout.
fn ask<T>(
    cx: &Context,
    name: &str,
    server: &Server,
    request: impl AsyncFnOnce(&Service) -> Result<T, ServiceError>,
) -> Result<T> {
    let server = server.expanded(cx)?;
    let login = server
        .url
        .as_deref()
        .map(login::secret_name)
        .filter(|login| secrets::exists(cx, login));
    let token = login.map(|login| oauth::access_token(cx, &login, false)).transpose()?;
    let seconds = cx.config().get(settings::TIMEOUT_SECONDS);
    let failed = |fault: &dyn std::fmt::Display| {
        Error::new(
            ErrorKind::Service,
            msg!(
                "mcp-failed",
                name = name,
                why = text::shorten(&server.without_secrets(&fault.to_string()), 300)
            ),
        )
    };
    cx.read_outside(format!("MCP {name}"));
    // The connection is taken out of the shared map while in use, so that a slow server does not block the others.
    let kept = shared_state::with(cx, |Connections(all)| all.remove(name))
        .filter(|kept| kept.server == server && kept.token == token);
    let mut connection = match kept {
        Some(kept) => kept,
        None => Connection {
            server: server.clone(),
            token: token.clone(),
            service: None,
            runtime: Builder::new_current_thread()
                .enable_all()
                .build()
                .map_err(|error| failed(&error))?,
        },
    };
    let Connection { service, runtime, .. } = &mut connection;
    let work = async {
        let open = match service.take().filter(|open| !open.is_transport_closed()) {
            Some(open) => open,
            None => connect(cx, &server, token).await?,
        };
        Ok::<_, Fault>(request(service.insert(open)).await?)
    };
    let outcome = runtime.block_on(async {
        cx.cancel()
            .run_until_cancelled(tokio::time::timeout(Duration::from_secs(seconds), work))
            .await
    });
    let timed_out = |_| {
        Error::new(
            ErrorKind::Service,
            msg!("mcp-timed-out", name = name, seconds = seconds),
        )
    };
    let answer = outcome
        .ok_or_else(Error::cancelled)?
        .map_err(timed_out)?
        .map_err(|fault| failed(&fault))?;
    shared_state::with(cx, |Connections(all)| all.insert(name.to_owned(), connection));
    Ok(answer)
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _within = self.runtime.enter();
        self.service = None;
    }
}

pub(super) fn list(cx: &Context, name: &str, server: &Server) -> Result<Listed> {
    ask(cx, name, server, async |service| {
        let mut tools: Vec<Tool> = Vec::new();
        let mut cursor = None;
        for _ in 0..MAX_PAGES {
            let mut page = service
                .list_tools(Some(PaginatedRequestParams::default().with_cursor(cursor.clone())))
                .await?;
            page.tools.retain(|new| tools.iter().all(|tool| tool.name != new.name));
            tools.append(&mut page.tools);
            // Some servers give the same cursor for ever.
            if page.next_cursor.is_none() || page.next_cursor == cursor {
                break;
            }
            cursor = page.next_cursor;
        }
        let instructions = service.peer_info().and_then(|info| info.instructions.clone());
        Ok(Listed { instructions, tools })
    })
}

pub(super) fn call(
    cx: &Context,
    name: &str,
    server: &Server,
    tool: String,
    arguments: Arguments,
) -> Result<CallToolResult> {
    ask(cx, name, server, async |service| {
        service
            .call_tool(CallToolRequestParams::new(tool).with_arguments(arguments))
            .await
    })
}
