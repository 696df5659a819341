//! Builds the command line that runs Codex as a model, and parses its JSON output for `session`.

use std::process::Command;

use serde_json::{Value, json};

use super::Launch;
use super::process::{Process, output_of};
use super::relay::SERVER;
use super::session::{Draft, Setup};
use crate::media::media_in;
use crate::wire::{fit_to_show, text};
use crate::{Cancel, Error, Stop, Usage};

const FLAGS: [&str; 6] = [
    "exec",
    "--json",
    "--skip-git-repo-check",
    "--ignore-user-config",
    "--ignore-rules",
    "--ephemeral",
];
/// Settings that turn off Codex's own tools, for which it has no single switch. The read-only sandbox is the backstop
/// for any that these miss.
const SETTINGS: [&str; 11] = [
    // The owner's own settings are ignored, and may be what says that their login is in the keyring.
    "cli_auth_credentials_store=\"auto\"",
    "sandbox_mode=\"read-only\"",
    "approval_policy=\"never\"",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "web_search=\"disabled\"",
    "agents.enabled=false",
    "tools.update_plan.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
];
const FEATURES_OFF: &str = "shell_tool unified_exec shell_snapshot view_image image_generation goals multi_agent sleep_tool \
    tool_suggest browser_use computer_use hooks memories plugins apps remote_plugin daemon_auto_start daemon_updates";

pub(super) fn start(setup: &Setup, cancel: &Cancel) -> Result<Process, Error> {
    let Setup { launch, request, .. } = setup;
    // Settings are TOML, and a JSON string or array of strings is also valid TOML.
    let file = |name: &str, content: &str| setup.file(name, content).map(|path| json!(path.to_string_lossy()));
    let mut settings = Vec::from(SETTINGS.map(str::to_owned));
    settings.push(format!(
        "model_catalog_json={}",
        file("models.json", &catalogue(setup, cancel)?.to_string())?
    ));
    settings.push(format!(
        "model_instructions_file={}",
        file("system.md", &request.system)?
    ));
    // Codex exits if a setting names a feature that its version lacks.
    let features = output_of(setup.command().args(["features", "list"]), cancel)?;
    let exists = |name: &&str| features.lines().any(|line| line.split(' ').next() == Some(name));
    settings.extend(
        FEATURES_OFF
            .split(' ')
            .filter(exists)
            .map(|name| format!("features.{name}=false")),
    );
    if let Some((relay, arguments)) = &setup.relay {
        settings.push(format!(
            "mcp_servers.{SERVER}={{command={relay},args={arguments},required=true,default_tools_approval_mode=\"approve\",\
             tool_timeout_sec=86400}}"
        ));
    }
    let mut command = setup.command();
    command
        .args(FLAGS)
        .args(settings.iter().flat_map(|setting| ["-c", setting]));
    command.args(launch.model_flag());
    point_at_server(&mut command, launch);
    if let Some(schema) = &request.schema {
        command
            .arg("--output-schema")
            .arg(setup.file("schema.json", schema.to_string())?);
    }
    for (number, picture) in media_in(request).enumerate() {
        command
            .arg("--image")
            .arg(setup.file(&format!("{number}.{}", picture.format()), picture.bytes())?);
    }
    Process::start(command.args(["--", "-"]), setup.prompt.clone())
}

pub(super) fn point_at_server(command: &mut Command, launch: &Launch) {
    if let Some(url) = &launch.base_url {
        command.args(["-c", "model_provider=\"own\"", "-c"]).arg(format!(
            "model_providers.own={{name=\"own\",base_url={},wire_api=\"responses\",request_max_retries=2,stream_max_retries=0}}",
            json!(url.as_str())
        ));
    }
}

/// Converts a `turn.failed` line to an error.
pub(super) fn failure(line: &Value) -> Error {
    let message = fit_to_show(text(&line["error"]["message"]), None);
    if message.contains("401 Unauthorized") {
        Error::LoggedOut
    } else {
        Error::Reported(message)
    }
}

/// Returns Codex's model catalogue, edited to remove the fields that give models a code runner, a patch tool and
/// sub-agents.
fn catalogue(setup: &Setup, cancel: &Cancel) -> Result<Value, Error> {
    let listed = output_of(setup.command().args(["debug", "models", "--bundled"]), cancel)?;
    let mut catalogue: Value = serde_json::from_str(&listed).map_err(|_| Error::Malformed)?;
    let models = catalogue
        .get_mut("models")
        .and_then(Value::as_array_mut)
        .ok_or(Error::Malformed)?;
    let name = setup.launch.model.as_str();
    // A model that is not listed would get Codex's defaults.
    let unlisted = models
        .first()
        .filter(|_| name != Launch::DEFAULT_MODEL && models.iter().all(|model| model["slug"] != name));
    if let Some(Value::Object(mut model)) = unlisted.cloned() {
        model.insert("slug".to_owned(), name.into());
        models.push(model.into());
    }
    for model in models.iter_mut().filter(|model| model.is_object()) {
        for field in ["apply_patch_tool_type", "tool_mode", "multi_agent_version"] {
            model[field] = Value::Null;
        }
        model["experimental_supported_tools"] = json!([]);
        model["supports_search_tool"] = false.into();
    }
    Ok(catalogue)
}

/// Applies one line of output to `draft`. Codex counts tokens only for a whole run, so its count is used only when the
/// run was a single reply.
pub(super) fn read(
    line: &Value,
    is_first: bool,
    draft: &mut Draft,
    on_text: &mut dyn FnMut(&str),
) -> Result<(), Error> {
    let item = &line["item"];
    match (text(&line["type"]), text(&item["type"])) {
        // Codex does not list its tools, so the only possible check is to fail when it uses one of its own.
        ("thread.started", _) => draft.is_vetted = true,
        ("item.completed", "agent_message") => {
            let gap = if draft.text.is_empty() { "" } else { "\n\n" };
            draft.say(&[gap, text(&item["text"])].concat(), on_text);
        }
        (_, "mcp_tool_call") if item["server"] == SERVER || text(&item["tool"]).contains("_mcp_resource") => {}
        ("turn.completed", _) => {
            let count = |name: &str| line["usage"][name].as_u64().filter(|_| is_first).unwrap_or(0);
            draft.usage = Usage {
                input_tokens: count("input_tokens"),
                cached_tokens: count("cached_input_tokens"),
                output_tokens: count("output_tokens"),
            };
            draft.end = Some(Stop::Finished);
        }
        ("turn.failed", _) => return Err(failure(line)),
        (_, "" | "agent_message" | "reasoning" | "error") => {}
        (_, other) => return Err(Error::OtherTool(fit_to_show(other, None))),
    }
    Ok(())
}
