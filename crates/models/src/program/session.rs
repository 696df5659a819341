//! One run of `claude` or `codex`. A run can span several replies, because the program stays alive while it waits for
//! the results of its tool calls.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use guanjia_platform::files::private_folder_permissions;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::process::{POLL, Process, cannot_run};
use super::relay::{Pending, RELAY_COMMAND, Server};
use super::{Launch, Program, claude, codex};
use crate::client::LONGEST_REPLY;
use crate::{Block, Cancel, Error, Message, Reply, Request, Stop, Usage};

/// Calls that arrive less than this far apart are taken to belong to the same reply.
const TOGETHER: Duration = Duration::from_millis(250);
/// How long to wait for a call that the program has announced. It may never come, if the program rejected it itself.
const ANNOUNCED: Duration = Duration::from_secs(3);

/// The current reply, as far as the program's output has described it.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) text: String,
    pub(super) usage: Usage,
    /// Whether the program has shown, as far as it can, that it has no tools but ours. No call is accepted until then.
    pub(super) is_vetted: bool,
    /// Whether the model is still writing, so that its reply could yet be cut off.
    pub(super) is_unfinished: bool,
    /// The number of tool calls in the reply, if the program reports it.
    pub(super) calls: Option<usize>,
    /// Set when the run is over.
    pub(super) end: Option<Stop>,
}

impl Draft {
    pub(super) fn say(&mut self, words: &str, on_text: &mut dyn FnMut(&str)) {
        self.text.push_str(words);
        on_text(words);
    }
}

/// What a program's command line is built from.
pub(super) struct Setup<'a> {
    pub(super) launch: &'a Launch,
    pub(super) request: &'a Request,
    /// The conversation as one message.
    pub(super) prompt: String,
    /// The MCP server's command and arguments, if there are tools.
    pub(super) relay: Option<(Value, Value)>,
    folder: &'a TempDir,
}

impl Setup<'_> {
    pub(super) fn command(&self) -> Command {
        let mut command = self.launch.command();
        command.current_dir(self.folder);
        command
    }

    /// Writes a file in the run's private folder and returns its path. Prompts go in files, since other users can read
    /// a command line.
    pub(super) fn file(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf, Error> {
        let path = self.folder.path().join(name);
        std::fs::write(&path, content).map(|()| path).map_err(cannot_run)
    }
}

/// A running program and its MCP server. The fields are dropped in order, so the program ends before its socket and
/// folder are removed.
pub(super) struct Session {
    process: Process,
    server: Server,
    _folder: TempDir,
    program: Program,
    wants_json: bool,
    pending: Vec<Pending>,
    replies: usize,
}

impl Session {
    pub(super) fn start(launch: &Launch, executable: &Path, request: &Request, cancel: &Cancel) -> Result<Self, Error> {
        let private = private_folder_permissions();
        let folder = tempfile::Builder::new()
            .prefix("guanjia-")
            .permissions(private)
            .tempdir()
            .map_err(cannot_run)?;
        let server = Server::start(folder.path().join("mcp"), &request.tools).map_err(cannot_run)?;
        let relay = (!request.tools.is_empty()).then(|| {
            (
                json!(executable.to_string_lossy()),
                json!([RELAY_COMMAND, server.socket.to_string_lossy()]),
            )
        });
        let setup = Setup {
            launch,
            request,
            prompt: prompt(&request.messages),
            relay,
            folder: &folder,
        };
        let process = match launch.program {
            Program::ClaudeCode => claude::start(&setup),
            Program::Codex => codex::start(&setup, cancel),
        }?;
        let program = launch.program;
        let wants_json = request.schema.is_some();
        Ok(Self {
            process,
            server,
            _folder: folder,
            program,
            wants_json,
            pending: Vec::new(),
            replies: 0,
        })
    }

    pub(super) fn awaits_results(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Answers the program's pending calls with the results that end `request`. Returns `None`, which ends the run, if
    /// the last message does not answer them all.
    pub(super) fn carry_on(mut self, request: &Request) -> Option<Self> {
        let Some(Message::Results(results)) = request.messages.last() else {
            return None;
        };
        for pending in self.pending.drain(..) {
            pending.answer(results.iter().find(|result| result.id == pending.call.id)?);
        }
        Some(self)
    }

    /// Reads the program's output until the run is over or is waiting for the results of tool calls.
    pub(super) fn next_reply(
        &mut self,
        silence: Duration,
        deadline: Option<Duration>,
        cancel: &Cancel,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<Reply, Error> {
        let mut draft = Draft {
            is_vetted: self.replies > 0,
            ..Draft::default()
        };
        let deadline = deadline.unwrap_or(LONGEST_REPLY);
        let started = Instant::now();
        let mut heard = Instant::now();
        while draft.end.is_none() {
            for pending in self.server.calls.try_iter() {
                self.pending.push(pending);
                heard = Instant::now();
            }
            match self.process.lines.recv_timeout(POLL) {
                _ if cancel.is_cancelled() => return Err(Error::Cancelled),
                _ if started.elapsed() > deadline => return Err(Error::Timeout(deadline.as_secs())),
                Ok(line) => {
                    heard = Instant::now();
                    let event = serde_json::from_str(&line).unwrap_or_default();
                    match self.program {
                        Program::ClaudeCode => claude::read(&event, self.wants_json, &mut draft, on_text),
                        Program::Codex => codex::read(&event, self.replies == 0, &mut draft, on_text),
                    }?;
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.process.failure()),
                Err(RecvTimeoutError::Timeout) if self.has_all_calls(&draft, heard.elapsed()) => break,
                Err(RecvTimeoutError::Timeout) if heard.elapsed() > silence => {
                    return Err(Error::Timeout(silence.as_secs()));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.replies += 1;
        if draft.end.is_some() {
            self.pending.clear();
        }
        if draft.end == Some(Stop::Finished) {
            // Let the program exit by itself, as it may be saving a renewed login.
            self.process.succeeds();
        }
        let text = Some(draft.text).filter(|text| !text.trim().is_empty()).map(Block::Text);
        let calls = self.pending.iter().map(|pending| Block::Call(pending.call.clone()));
        Ok(Reply {
            served_by: None,
            sources: Vec::new(),
            blocks: text.into_iter().chain(calls).collect(),
            stop: draft.end.unwrap_or_default(),
            usage: draft.usage,
        })
    }

    fn has_all_calls(&self, draft: &Draft, quiet: Duration) -> bool {
        let is_whole = draft.calls.map_or(quiet > TOGETHER, |count| {
            self.pending.len() >= count || quiet > ANNOUNCED
        });
        self.awaits_results() && draft.is_vetted && !draft.is_unfinished && is_whole
    }
}

/// Flattens the conversation into one prompt, because a program keeps no history for us and takes only a user message.
/// Entries are encoded as JSON, so that no tool result can pass for the owner's words.
fn prompt(messages: &[Message]) -> String {
    let entry = |message: &Message| {
        match message {
        Message::User(text) => vec![json!({"user": text})],
        Message::Shown { text, .. } => vec![json!({"attachment": text})],
        Message::Assistant(blocks) => {
            let said = Some(Block::text_of(blocks)).filter(|text| !text.is_empty()).map(|text| json!({"you": text}));
            let call = |call: &crate::ToolCall| json!({"you_called": call.name, "arguments": call.arguments});
            said.into_iter().chain(Block::calls_of(blocks).map(call)).collect()
        }
        Message::Results(results) => results
            .iter()
            .map(|result| json!({if result.is_error { "error_of" } else { "result_of" }: result.name, "content": result.content}))
            .collect(),
    }
    };
    if let [Message::User(text)] = messages {
        return text.clone();
    }
    let lines: Vec<String> = messages.iter().flat_map(entry).map(|line| line.to_string()).collect();
    format!(
        "[The conversation so far, oldest first. Its calls have been made already.]\n{}\n\
         [Go on from its last line: call your tools, or reply to the user in ordinary words.]",
        lines.join("\n")
    )
}
