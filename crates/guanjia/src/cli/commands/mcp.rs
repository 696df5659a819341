//! `guanjia mcp`: the everyday tools for other assistants, over standard input and output, through the gate.

use guanjia_engine::{Call, Conversation, Event, Input, Party, Seat, Venue};
use guanjia_models::{Cancel, ToolResult};

use super::{Exit, Own};

pub(super) const COMMAND: Own = Own {
    name: "mcp",
    arguments: |command| command,
    run: |around, _, _| {
        let assistant = around.open()?;
        let conversation = Conversation::start(&assistant, Seat { party: Party::Mcp, venue: Venue::Script })?;
        guanjia_models::serve_stdio(&conversation.tools(), |call| {
            let mut result =
                ToolResult { id: call.id.clone(), name: call.name.clone(), content: String::new(), is_error: false };
            let input = Input::Call(Call::new(&call.name, call.arguments.clone().unwrap_or_default()));
            conversation.send(input, &Cancel::new(), &mut |event| {
                if let Event::ToolResult { is_error, result: value, .. } = event {
                    (result.content, result.is_error) =
                        (value.as_str().map_or_else(|| value.to_string(), str::to_owned), is_error);
                }
            });
            result
        });
        Ok(Exit::Done)
    },
};
