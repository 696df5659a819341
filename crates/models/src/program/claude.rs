//! Builds the command line that runs Claude Code as a model, and parses its JSON output for `session`.

use std::process::Command;

use serde_json::{Value, json};

use super::Launch;
use super::process::Process;
use super::relay::SERVER;
use super::session::{Draft, Setup};
use crate::media::media_in;
use crate::wire::{fit_to_show, items, text};
use crate::{Error, Stop, anthropic};

const FLAGS: [&str; 8] = [
    "--print",
    "--verbose",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--include-partial-messages",
    "--permission-mode=dontAsk",
    "--disable-slash-commands",
    "--no-session-persistence",
];
const VARIABLES: [(&str, &str); 7] = [
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    // Otherwise Claude Code reads any file that the prompt names with an @, bypassing the permission gate.
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    // A second attempt at a broken reply could repeat its calls.
    ("CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK", "1"),
    ("CLAUDE_CODE_MAX_RETRIES", "2"),
    ("ENABLE_TOOL_SEARCH", "false"),
    ("MCP_TOOL_TIMEOUT", "86400000"),
];
/// The tool that `--json-schema` adds. It is harmless, as it only returns its arguments.
const STRUCTURED_OUTPUT: &str = "StructuredOutput";

pub(super) fn start(setup: &Setup) -> Result<Process, Error> {
    let Setup { launch, request, .. } = setup;
    let mut command = setup.command();
    // An empty `--tools` is what turns the built-in ones off.
    command
        .envs(VARIABLES)
        .args(FLAGS)
        .args(["--tools", "", "--setting-sources", "", "--strict-mcp-config"]);
    command.args(launch.model_flag());
    command
        .arg("--system-prompt-file")
        .arg(setup.file("system.md", &request.system)?);
    if let Some((relay, arguments)) = &setup.relay {
        let servers = json!({"mcpServers": {SERVER: {"command": relay, "args": arguments}}});
        command
            .arg("--mcp-config")
            .arg(setup.file("mcp.json", servers.to_string())?);
        command.arg(format!("--allowedTools=mcp__{SERVER}"));
    }
    if let Some(schema) = &request.schema {
        command.arg(format!("--json-schema={schema}"));
    }
    point_at_server(&mut command, launch);
    let content: Value = media_in(request)
        .map(anthropic::picture)
        .chain([json!({"type": "text", "text": setup.prompt})])
        .collect();
    Process::start(&mut command, message(content))
}

pub(super) fn point_at_server(command: &mut Command, launch: &Launch) {
    if let Some(url) = &launch.base_url {
        let root = url.as_str().trim_end_matches('/').trim_end_matches("/v1");
        // A dummy API key keeps Claude Code from sending the owner's login to that server.
        command.envs([("ANTHROPIC_BASE_URL", root), ("ANTHROPIC_API_KEY", "none")]);
    }
}

/// Encodes a user message as a line of input, marked so that `/command` and `@file` in it are not interpreted.
pub(super) fn message(content: Value) -> String {
    format!(
        "{}\n",
        json!({"type": "user", "message": {"role": "user", "content": content}, "client_composed": true})
    )
}

/// Returns the failure that a line of output reports, if any.
pub(super) fn failure(line: &Value) -> Option<Error> {
    match text(&line["type"]) {
        "assistant" if line["error"] == "authentication_failed" => Some(Error::LoggedOut),
        "result" if line["is_error"] == true => {
            let said = line["result"]
                .as_str()
                .or(line["errors"][0].as_str())
                .unwrap_or(text(&line["subtype"]));
            let message = fit_to_show(said, None);
            Some(
                match line["api_error_status"]
                    .as_u64()
                    .and_then(|status| status.try_into().ok())
                {
                    Some(status) => Error::Status { status, message },
                    None => Error::Reported(message),
                },
            )
        }
        _ => None,
    }
}

pub(super) fn read(
    line: &Value,
    wants_json: bool,
    draft: &mut Draft,
    on_text: &mut dyn FnMut(&str),
) -> Result<(), Error> {
    failure(line).map_or(Ok(()), Err)?;
    match text(&line["type"]) {
        "system" if line["subtype"] == "init" => vet(line, wants_json).map(|()| draft.is_vetted = true),
        "stream_event" => stream_event(&line["event"], wants_json, draft, on_text),
        "result" if !draft.is_vetted => Err(Error::Malformed),
        "result" => {
            match line.get("structured_output").filter(|_| wants_json) {
                Some(value) => draft.say(&value.to_string(), on_text),
                None if draft.text.is_empty() => draft.say(text(&line["result"]), on_text),
                None => {}
            }
            draft.end = Some(Stop::Finished);
            Ok(())
        }
        _ => Ok(()),
    }
}

fn is_ours(tool: &str) -> bool {
    tool.starts_with(&format!("mcp__{SERVER}__"))
}

/// Checks that the `init` event lists no tools but guanjia's, and that the MCP server is connected.
fn vet(init: &Value, wants_json: bool) -> Result<(), Error> {
    let mut tools = init["tools"].as_array().ok_or(Error::Malformed)?.iter().map(text);
    if let Some(other) = tools.find(|tool| !(is_ours(tool) || wants_json && *tool == STRUCTURED_OUTPUT)) {
        return Err(Error::OtherTool(fit_to_show(other, None)));
    }
    match items(&init["mcp_servers"])
        .iter()
        .find(|server| server["status"] != "connected")
    {
        Some(server) => Err(Error::Program(fit_to_show(&format!("MCP: {server}"), None))),
        None => Ok(()),
    }
}

/// Applies one Messages API event, which Claude Code passes through, to `draft`.
fn stream_event(
    event: &Value,
    wants_json: bool,
    draft: &mut Draft,
    on_text: &mut dyn FnMut(&str),
) -> Result<(), Error> {
    match text(&event["type"]) {
        // Claude Code is restarting a reply whose tool calls may already have been received.
        "message_start" if draft.is_unfinished && draft.calls > Some(0) => return Err(Error::Broken),
        "message_start" => {
            (draft.is_unfinished, draft.calls) = (true, Some(0));
            let usage = anthropic::usage(&event["message"]["usage"]);
            draft.usage.input_tokens = draft.usage.input_tokens.saturating_add(usage.input_tokens);
            draft.usage.cached_tokens = draft.usage.cached_tokens.saturating_add(usage.cached_tokens);
        }
        "content_block_start" if is_ours(text(&event["content_block"]["name"])) => {
            draft.calls = draft.calls.map(|count| count + 1);
        }
        "content_block_delta" if event["delta"]["type"] == "text_delta" && !wants_json => {
            draft.say(text(&event["delta"]["text"]), on_text);
        }
        "message_delta" => {
            let written = anthropic::usage(&event["usage"]).output_tokens;
            draft.usage.output_tokens = draft.usage.output_tokens.saturating_add(written);
            draft.end = anthropic::stop(&event["delta"]).filter(|stop| *stop != Stop::Paused);
        }
        "message_stop" => draft.is_unfinished = false,
        _ => {}
    }
    Ok(())
}
