//! `guanjia mcp`: serves the everyday tools to other assistants by MCP over standard input and output. Every call
//! passes the gate, the engine's permission check.

use guanjia_engine::{Call, Conversation, Event, FrontEnd, Input, Participant, Party};
use guanjia_models::{Cancel, ToolResult};

use super::{BuiltIn, Exit};

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "mcp",
    arguments: |command| command,
    run: |environment, _, _| {
        let assistant = environment.open()?;
        let conversation = Conversation::start(
            &assistant,
            Participant {
                party: Party::Mcp,
                front_end: FrontEnd::Script,
            },
        )?;
        guanjia_models::serve_stdio(&conversation.tools(), |call| {
            let mut result = ToolResult {
                id: call.id.clone(),
                name: call.name.clone(),
                content: String::new(),
                is_error: false,
            };
            let input = Input::Call(Call::new(&call.name, call.arguments.clone().unwrap_or_default()));
            conversation.send(input, &Cancel::new(), &mut |event| {
                if let Event::ToolResult {
                    is_error,
                    result: value,
                    ..
                } = event
                {
                    (result.content, result.is_error) = (
                        value.as_str().map_or_else(|| value.to_string(), str::to_owned),
                        is_error,
                    );
                }
            });
            result
        });
        Ok(Exit::Done)
    },
};
