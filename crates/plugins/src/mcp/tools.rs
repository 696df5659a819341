//! The two tools that list and call the tools of any MCP server. A server's own tools are not offered to the model
//! directly, so their definitions cost no tokens until they are needed.

use base64::prelude::{BASE64_STANDARD, Engine};
use guanjia_engine::{Arguments, Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::client;
use super::servers::Server;

/// A list of tools that is larger than this is returned without their schemas.
const MAX_LIST_BYTES: usize = 9000;
const MAX_NAME_CHARS: usize = 200;
const MAX_INSTRUCTION_CHARS: usize = 2000;
const MOST_PICTURES: usize = 4;

pub(super) struct List;

/// List the tools of one of the owner's MCP servers.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct ListArgs {
    server: String,
    /// Only this one, with its schema
    tool: Option<String>,
}

impl Tool for List {
    const NAME: &'static str = "list_mcp_tools";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ListArgs;
    type Plan = ListArgs;
    type Output = Value;

    fn prepare(&self, cx: &Context, args: ListArgs) -> Result<Prepared<ListArgs>> {
        if let Some(name) = &args.tool {
            checked_text(msg!("field-mcp-tool"), name, MAX_NAME_CHARS).map(drop)?;
        }
        Server::named(cx, &args.server).map(|_| Prepared::read(args))
    }

    fn run(&self, run: &mut Run, args: ListArgs) -> Result<Value> {
        let client::Listed {
            instructions,
            mut tools,
        } = client::list(run, &args.server, &Server::named(run, &args.server)?)?;
        let instructions = instructions
            .filter(|_| args.tool.is_none())
            .map(|words| text::shorten(&words, MAX_INSTRUCTION_CHARS));
        tools.retain(|tool| args.tool.as_ref().is_none_or(|name| *name == tool.name));
        let whole: Value = tools
            .iter()
            .map(|tool| json!({"name": tool.name, "description": tool.description, "schema": tool.input_schema}))
            .collect();
        if tools.len() == 1 || whole.to_string().len() <= MAX_LIST_BYTES {
            return Ok(json!({"instructions": instructions, "tools": whole}));
        }
        let lines = tools.iter().map(|tool| {
            format!(
                "{}: {}",
                tool.name,
                text::shorten(tool.description.as_deref().unwrap_or_default(), 80)
            )
        });
        Ok(
            json!({"instructions": instructions, "tools": lines.collect::<Vec<_>>(), "how": "Give `tool` for one's schema."}),
        )
    }

    fn view(&self, _: &Context, tools: &Value) -> View {
        View::of(tools.to_string())
    }
}

pub(super) struct Call;

/// Call a tool of one of the owner's MCP servers.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct CallArgs {
    server: String,
    tool: String,
    #[serde(default)]
    arguments: Arguments,
}

#[derive(Serialize)]
pub(super) struct Answered {
    #[serde(skip)]
    called: String,
    result: String,
}

impl Tool for Call {
    const NAME: &'static str = "call_mcp_tool";
    const OFFER: Offer = Offer::OnRequest;
    type Args = CallArgs;
    type Plan = CallArgs;
    type Output = Answered;

    fn prepare(&self, cx: &Context, args: CallArgs) -> Result<Prepared<CallArgs>> {
        checked_text(msg!("field-mcp-tool"), &args.tool, MAX_NAME_CHARS)?;
        if Server::named(cx, &args.server)?.only_reads(&args.tool) {
            return Ok(Prepared::read(args));
        }
        let preview = cx.say(msg!("mcp-will-call", name = &args.server, tool = &args.tool));
        Ok(Prepared::new(Effect::Confirm { undoable: false }, args, preview))
    }

    fn run(
        &self,
        run: &mut Run,
        CallArgs {
            server: name,
            tool,
            arguments,
        }: CallArgs,
    ) -> Result<Answered> {
        let server = Server::named(run, &name)?;
        let called = format!("{name} · {tool}");
        let answer = json!(client::call(run, &name, &server, tool, arguments)?);
        let mut pictures = 0;
        let part = |part: &Value| {
            let encoded = part["data"].as_str().or(part["resource"]["blob"].as_str());
            let bytes = encoded
                .filter(|_| pictures < MOST_PICTURES)
                .and_then(|data| BASE64_STANDARD.decode(data).ok());
            if let Some(media) = bytes.and_then(|bytes| guanjia_documents::media(&bytes)) {
                pictures += 1;
                run.show_model(&called, media);
                return "[A picture or recording follows these results.]".to_owned();
            }
            let words = [&part["text"], &part["resource"]["text"], &part["uri"]]
                .into_iter()
                .find_map(Value::as_str);
            words.map_or_else(
                || format!("[{} left out]", part["type"].as_str().unwrap_or_default()),
                str::to_owned,
            )
        };
        let parts: Vec<String> = answer["content"].as_array().into_iter().flatten().map(part).collect();
        let result = server.expanded(run)?.without_secrets(&if parts.is_empty() {
            answer["structuredContent"].to_string()
        } else {
            parts.join("\n")
        });
        if answer["isError"] == true {
            return Err(Error::new(
                ErrorKind::Service,
                msg!("mcp-tool-failed", called = called, why = text::shorten(&result, 2000)),
            ));
        }
        Ok(Answered { called, result })
    }

    fn view(&self, cx: &Context, answered: &Answered) -> View {
        View::of(cx.say(msg!("mcp-called", called = &answered.called)))
    }
}
