//! `guanjia mcp`: serves the everyday tools to other assistants by MCP over standard input and output. Every call
//! passes the gate, the engine's permission check. Its subcommands manage the servers that guanjia itself uses.

use clap::{Arg, ArgAction, ArgMatches, Command};
use guanjia_engine::{Arguments, Call, Conversation, Event, FrontEnd, Input, Participant, Party};
use guanjia_models::{Cancel, ToolResult};

use super::{BuiltIn, Exit, talk};

fn with_subcommands(command: Command) -> Command {
    let name = Arg::new("name").value_name("NAME").required(true);
    let repeated = |id: &'static str| {
        Arg::new(id)
            .long(id)
            .value_name(id.to_uppercase())
            .action(ArgAction::Append)
    };
    let target = Arg::new("target").value_name("TARGET").required(true).num_args(1..);
    command.subcommands([
        Command::new("add").args([name.clone(), target, repeated("env"), repeated("header")]),
        Command::new("list"),
        Command::new("remove").arg(name.clone()),
        Command::new("login").arg(name),
    ])
}

fn call_of(subcommand: &str, given: &ArgMatches) -> Call {
    let mut arguments = Arguments::new();
    for id in ["name", "target", "env", "header"] {
        let Ok(Some(words)) = given.try_get_many::<String>(id) else {
            continue;
        };
        arguments.insert(id.to_owned(), words.cloned().collect());
    }
    let tool = match subcommand {
        "add" => "add_mcp_server",
        "remove" => "remove_mcp_server",
        "login" => "sign_in_to_mcp_server",
        _ => "list_mcp_servers",
    };
    Call::new(tool, arguments.into())
}

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "mcp",
    arguments: with_subcommands,
    run: |environment, out, given| {
        if let Some((subcommand, given)) = given.subcommand() {
            return talk::once(environment, out, Input::Call(call_of(subcommand, given)));
        }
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
