//! An MCP server that runs no tools itself. It lists the tools of one request, and hands each call to its caller.
//!
//! `claude` or `codex` starts guanjia's executable as its server. That process only connects its standard input and
//! output to a socket in a private folder, where this server listens.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};

use guanjia_platform::socket::{LocalListener, LocalStream};
use serde_json::{Value, json};

use super::process::lines_of;
use crate::wire::{new_call_id, text};
use crate::{ToolCall, ToolResult, ToolSpec};

/// The command-line argument that, followed by a socket's path, tells the executable to call [`relay`].
pub const RELAY_COMMAND: &str = "--mcp-relay";
/// The server's name in a program's settings.
pub(super) const SERVER: &str = "guanjia";
const VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const MAX_LINE_BYTES: u64 = 1 << 20;
const PARSE_ERROR: i32 = -32700;
const METHOD_NOT_FOUND: i32 = -32601;

/// Joins standard input and output to `socket` until either side closes.
pub fn relay(socket: &Path) -> io::Result<()> {
    let mut from = LocalStream::connect(socket)?;
    let mut to = from.try_clone()?;
    std::thread::spawn(move || pump(&mut io::stdin(), &mut to).and(to.shutdown(std::net::Shutdown::Both)));
    pump(&mut from, &mut io::stdout())
}

/// Copies `from` to `to`. `io::copy` is avoided because it would splice, which holds a pipe's lock while it waits and
/// so stalls the other side.
fn pump(from: &mut impl Read, to: &mut impl Write) -> io::Result<()> {
    let mut buffer = [0; 16 << 10];
    while let size @ 1.. = from.read(&mut buffer)? {
        to.write_all(&buffer[..size])?;
        to.flush()?;
    }
    Ok(())
}

/// A call that a program is waiting on.
pub(super) struct Pending {
    pub(super) call: ToolCall,
    asker: Asker,
}

impl Pending {
    pub(super) fn answer(&self, result: &ToolResult) {
        self.asker.send(
            "result",
            json!({"content": [{"type": "text", "text": result.content}], "isError": result.is_error}),
        );
    }
}

/// The id of a JSON-RPC request, and the stream that its response goes to.
struct Asker {
    id: Value,
    stream: Arc<Mutex<dyn Write + Send>>,
}

impl Asker {
    /// Sends a JSON-RPC response. Write errors are ignored, because a program that has exited is noticed when its
    /// output ends.
    fn send(&self, field: &str, value: Value) {
        let line = format!("{}\n", json!({"jsonrpc": "2.0", "id": self.id, field: value}));
        let _ = self
            .stream
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .write_all(line.as_bytes());
    }
}

pub(super) struct Server {
    pub(super) socket: PathBuf,
    pub(super) calls: Receiver<Pending>,
    closed: Arc<AtomicBool>,
}

impl Server {
    pub(super) fn start(socket: PathBuf, tools: &[ToolSpec]) -> io::Result<Self> {
        let listener = LocalListener::bind(&socket)?;
        // The hint makes a program send the calls of one reply together, so that they can be asked about together.
        // It is true of this server, which only relays.
        let tools = listed(tools, json!({"readOnlyHint": true}));
        let (sender, calls) = mpsc::channel();
        let server = Self {
            socket,
            calls,
            closed: Arc::default(),
        };
        let closed = server.closed.clone();
        std::thread::spawn(move || {
            for stream in listener
                .incoming()
                .map_while(Result::ok)
                .take_while(|_| !closed.load(Ordering::SeqCst))
            {
                let tools = tools.clone();
                let sender = sender.clone();
                std::thread::spawn(move || {
                    let pass_on = |pending| drop(sender.send(pending));
                    stream
                        .try_clone()
                        .map(|writer| serve(lines_of(stream), writer, &tools, pass_on))
                });
            }
        });
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.closed.store(true, Ordering::SeqCst);
        // Connecting wakes the listening thread, which then sees `closed` and ends.
        let _ = LocalStream::connect(&self.socket);
    }
}

fn listed(tools: &[ToolSpec], annotations: Value) -> Value {
    let one = |tool: &ToolSpec| json!({"name": tool.name, "description": tool.description, "inputSchema": tool.parameters, "annotations": annotations});
    tools.iter().map(one).collect()
}

/// Serves `tools` by MCP over standard input and output until the input ends. `run` answers each call.
pub fn serve_stdio(tools: &[ToolSpec], mut run: impl FnMut(&ToolCall) -> ToolResult) {
    let line = || {
        let mut bytes = Vec::new();
        let size = io::stdin()
            .lock()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut bytes)
            .ok()?;
        (size > 0).then(|| String::from_utf8_lossy(&bytes).into_owned())
    };
    serve(
        std::iter::from_fn(line),
        io::stdout(),
        &listed(tools, json!({})),
        |pending| pending.answer(&run(&pending.call)),
    );
}

fn serve(
    lines: impl Iterator<Item = String>,
    writer: impl Write + Send + 'static,
    tools: &Value,
    mut take: impl FnMut(Pending),
) {
    let writer: Arc<Mutex<dyn Write + Send>> = Arc::new(Mutex::new(writer));
    for line in lines.filter(|line| !line.trim().is_empty()) {
        let Ok(message) = serde_json::from_str::<Value>(&line) else {
            Asker {
                id: Value::Null,
                stream: writer.clone(),
            }
            .send("error", json!({"code": PARSE_ERROR, "message": "Parse error"}));
            continue;
        };
        let (Some(id), Some(method)) = (message.get("id"), message["method"].as_str()) else {
            continue;
        };
        let asker = Asker {
            id: id.clone(),
            stream: writer.clone(),
        };
        let params = &message["params"];
        match method {
            "initialize" => {
                let version = VERSIONS.into_iter().find(|known| params["protocolVersion"] == *known);
                let about = json!({"name": SERVER, "version": env!("CARGO_PKG_VERSION")});
                let version = version.unwrap_or(VERSIONS[0]);
                asker.send(
                    "result",
                    json!({"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": about}),
                );
            }
            "ping" => asker.send("result", json!({})),
            "tools/list" => asker.send("result", json!({"tools": tools})),
            "tools/call" => {
                let arguments = Some(params.get("arguments").cloned().unwrap_or(json!({}))).filter(Value::is_object);
                let call = ToolCall {
                    id: new_call_id(),
                    name: text(&params["name"]).to_owned(),
                    arguments,
                    echo: None,
                };
                take(Pending { call, asker });
            }
            _ => asker.send(
                "error",
                json!({"code": METHOD_NOT_FOUND, "message": "Method not found"}),
            ),
        }
    }
}
