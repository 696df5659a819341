//! Builds the agent's system prompt and tool list for one turn. They are kept within a size budget and do not change
//! during the turn. Tools that do not fit are reached through `find_tools` and `call_tool`.

use guanjia_documents::read_text_file;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_models::ToolSpec;
use guanjia_when::Lang;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::gate;
use crate::plugin::roles::Claim;
use crate::plugin::{Context, Offer, Plugin};
use crate::protocol::{Audience, CALL_TOOL, FrontEnd, Party};
use crate::routing::classifier::Verdict;
use crate::search::profile;
use crate::services::drafts;
use crate::services::prompts::render;

pub(super) const FIND_TOOLS: &str = "find_tools";

/// The budget for the program's own prompt and the tools. It leaves room in a first request of 5,000 bytes for framing
/// and a sentence. The profile, the persona and a specialist come on top, so that they crowd out no tool.
const BUDGET_BYTES: usize = 4650;
/// The bytes that tools always get, however many plugins have a line in the prompt.
const LEAST_FOR_TOOLS: usize = 900;
/// The bytes that a provider's wire format adds around each tool.
const TOOL_FRAMING_BYTES: usize = 32;
/// How many of each plugin's tools are named in the prompt without a schema. Fewer are named when room is short.
const MOST_NAMED: usize = 2;
/// A longer persona is refused, since cutting it would drop some of the owner's instructions unnoticed.
const MAX_PERSONA_CHARS: usize = 50_000;

/// The system prompt, tools and model that the agent uses for one turn. A stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TurnPrompt {
    pub(crate) system: String,
    pub(crate) tools: Vec<ToolSpec>,
    /// A specialist's own model, or the fallback that has taken over.
    pub(crate) model: Option<String>,
}

impl TurnPrompt {
    /// Builds the prompt. It offers the tools of the plugins that the classifier chose or that have an open draft, and
    /// then the [`Offer::UpFront`] tools, as far as they fit.
    pub(crate) fn new(cx: &Context, message: &str, verdict: Option<&Verdict>, is_sub_agent: bool) -> Result<Self> {
        let specialist = verdict.and_then(|verdict| verdict.specialist.as_ref());
        let persona = match cx.audience() {
            Audience::Owner => read_text_file(&cx.assistant.home.config.join("persona.md"))?,
            _ => None,
        };
        if persona
            .as_ref()
            .is_some_and(|persona| persona.trim().chars().nth(MAX_PERSONA_CHARS).is_some())
        {
            let path = cx.home().config.join("persona.md");
            return Err(Error::new(
                ErrorKind::Config,
                msg!("persona-too-long", path = &*path, limit = MAX_PERSONA_CHARS),
            ));
        }
        let mut values = json!({
            "profile": null,
            "persona": null,
            "specialist": null,
            "setting": match (cx.caller.party, cx.front_end()) {
                (Party::Guest | Party::Group, _) => "guest",
                _ if is_sub_agent => "sub-agent",
                (Party::Job(_), _) => "job",
                (Party::Task { .. }, _) => "task",
                (_, FrontEnd::ChatApp) => "chat",
                _ => "",
            },
            "folder": if let Party::Task { folder, .. } = cx.caller.party { folder.to_str() } else { None },
            "language": cx.config().language(),
            // A small model follows an instruction in the language that it is to write, and not one about it.
            "is_chinese": cx.lang() == Lang::ZhTw,
        });
        let mut tools = fixed_tools();
        let mut named = MOST_NAMED + 1;
        let mut room = 0;
        while named > 0 && room < LEAST_FOR_TOOLS {
            named -= 1;
            values["plugins"] = plugin_lines(cx, &[], named);
            room = BUDGET_BYTES.saturating_sub(size(&system(&values)?) + size(&tools));
        }
        room = room.max(LEAST_FOR_TOOLS);
        let is_called_for = |plugin: &&dyn Plugin| {
            verdict.is_some_and(|verdict| verdict.plugins.contains(&plugin.name()))
                || drafts::open_in(cx, *plugin).is_some()
                || plugin
                    .roles()
                    .claimant
                    .is_some_and(|claimant| claimant.claim(cx, message) != Claim::None)
        };
        let called_for: Vec<&str> = cx
            .registry()
            .open_to(cx.audience())
            .filter(is_called_for)
            .map(Plugin::name)
            .collect();
        let chosen = |plugin: &str| called_for.contains(&plugin);
        let mut wanted: Vec<_> = gate::tools(cx)
            .filter(|(plugin, tool)| chosen(plugin.name()) || tool.offer() == Offer::UpFront)
            .collect();
        wanted.sort_by_key(|(plugin, _)| !chosen(plugin.name()));
        // A tool that is offered no longer takes up its place under "More tools".
        let cost = |spec: &ToolSpec| size(spec) + TOOL_FRAMING_BYTES - signature(spec).len();
        let fits = |spec: &ToolSpec| room.checked_sub(cost(spec)).map(|left| room = left).is_some();
        tools.splice(0..0, wanted.iter().map(|(_, tool)| tool.spec()).filter(fits));
        values["plugins"] = plugin_lines(cx, &tools, named);
        values["profile"] = json!(profile::for_message(cx, message)?);
        values["persona"] = json!(persona.as_deref().map(str::trim));
        values["specialist"] = json!(specialist.map(|specialist| &specialist.prompt));
        Ok(Self {
            system: system(&values)?,
            tools,
            model: specialist.and_then(|specialist| specialist.model.clone()),
        })
    }
}

fn size(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |text| text.len())
}

/// Returns the template values for each plugin: its advice, and about `named` of its tools that are not `offered`.
fn plugin_lines(cx: &Context, offered: &[ToolSpec], named: usize) -> Value {
    let line = |plugin: &dyn Plugin| {
        let own = gate::tools(cx)
            .filter(|(owner, _)| owner.name() == plugin.name())
            .map(|(_, tool)| tool.spec());
        let mut more: Vec<String> = own
            .filter(|spec| !offered.contains(spec))
            .map(|spec| signature(&spec))
            .collect();
        if more.len() > named + 1 {
            more.splice(named.., ["…".to_owned()]);
        }
        json!({"name": plugin.name(), "advice": drafts::open_in(cx, plugin).map_or_else(|| plugin.prompt(cx), Into::into).trim(), "more": more})
    };
    cx.registry()
        .open_to(cx.audience())
        .filter(|plugin| plugin.is_set_up(cx))
        .map(line)
        .collect()
}

/// Formats a tool as `name(required, arguments)`, which is enough to call most tools without asking for their schema.
fn signature(spec: &ToolSpec) -> String {
    let required = spec.parameters["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    format!("{}({})", spec.name, required.collect::<Vec<_>>().join(","))
}

fn system(values: &Value) -> Result<String> {
    render(include_str!("system.md"), values)
}

fn fixed_tools() -> Vec<ToolSpec> {
    let tool = |name: &str, description: &str, properties: Value| ToolSpec {
        name: name.to_owned(),
        description: description.to_owned(),
        parameters: json!({"type": "object", "properties": properties, "required": ["name"]}),
    };
    vec![
        tool(
            FIND_TOOLS,
            "Get the schema of one of the more tools, or of a group.",
            json!({"name": {"type": "string"}}),
        ),
        tool(
            CALL_TOOL,
            "Call one of the more tools.",
            json!({"name": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": true}}),
        ),
    ]
}
