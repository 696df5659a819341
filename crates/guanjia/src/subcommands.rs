//! The plugins' subcommands. Each derives its arguments from its tool's schema, and stands for a call of that tool.

use clap::{Arg, ArgAction, ArgMatches, Command};
use guanjia_engine::{Arguments, Call, Registry};
use serde_json::Value;

/// The subcommands that the plugins declare.
pub(crate) fn declared(registry: &Registry) -> impl Iterator<Item = &'static guanjia_engine::Command> {
    registry.plugins().flat_map(|plugin| plugin.commands())
}

fn of_tool(registry: &Registry, command: &guanjia_engine::Command) -> Command {
    let schema = registry
        .tool(command.tool)
        .map(|(_, tool)| tool.spec().parameters)
        .unwrap_or_default();
    let argument = |(name, property): (&String, &Value)| {
        let is_required = schema["required"]
            .as_array()
            .is_some_and(|all| all.contains(&name.as_str().into()));
        let argument = Arg::new(name).required(is_required).value_name(name.to_uppercase());
        match command.positional.iter().position(|positional| positional == name) {
            None if property["type"] == "boolean" => {
                Arg::new(name).long(name.replace('_', "-")).action(ArgAction::SetTrue)
            }
            None => argument.long(name.replace('_', "-")),
            Some(index) if index + 1 < command.positional.len() => argument.index(index + 1),
            Some(index) if property["type"] == "integer" => argument.index(index + 1).value_parser(id),
            Some(index) => argument.index(index + 1).num_args(1..).allow_negative_numbers(true),
        }
    };
    Command::new(command.path.last().copied().unwrap_or_default())
        .args(schema["properties"].as_object().into_iter().flatten().map(argument))
}

fn id(text: &str) -> Result<String, &'static str> {
    guanjia_engine::plugin::lookup::id_in(text)
        .map(|_| text.to_owned())
        .ok_or("not a number")
}

/// Returns the tool call that `matches` stand for, if they name a plugin's command.
pub(crate) fn call_of(registry: &Registry, matches: &ArgMatches) -> Option<Call> {
    let levels: Vec<_> = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand()).collect();
    let names = || levels.iter().map(|(name, _)| *name);
    // A group without a subcommand, such as `todo`, means its `list` subcommand.
    let is_meant = |path: &[&str]| path.iter().copied().eq(names()) || path.iter().copied().eq(names().chain(["list"]));
    let command = declared(registry).find(|command| is_meant(command.path))?;
    let (_, given) = levels.last()?;
    let typed = given
        .ids()
        .filter(|id| given.value_source(id.as_str()) == Some(clap::parser::ValueSource::CommandLine));
    let arguments: Arguments = typed
        .filter_map(|id| Some((id.to_string(), joined(given, id.as_str())?.into())))
        .collect();
    Some(Call {
        tool: command.tool.to_owned(),
        arguments,
    })
}

/// Returns the words given for the argument `id`, joined by spaces.
pub(crate) fn joined(matches: &ArgMatches, id: &str) -> Option<String> {
    let words: Vec<_> = matches
        .try_get_raw(id)
        .ok()??
        .map(|word| word.to_string_lossy())
        .collect();
    Some(words.join(" "))
}

/// Adds to `root` the plugins' commands whose first word `is_wanted`.
pub(crate) fn add_to(mut root: Command, registry: &Registry, is_wanted: impl Fn(&str) -> bool) -> Command {
    for command in declared(registry) {
        match command.path {
            [name] if is_wanted(name) => root = root.subcommand(of_tool(registry, command)),
            [group, _] if is_wanted(group) => {
                if root.find_subcommand(group).is_none() {
                    root = root.subcommand(Command::new(*group));
                }
                root = root.mut_subcommand(group, |group| group.subcommand(of_tool(registry, command)));
            }
            _ => {}
        }
    }
    root
}

/// Parses `words` as a plugin's command and returns the tool call that they stand for.
pub(crate) fn call_in(registry: &Registry, words: &[&str]) -> Option<Call> {
    let root = add_to(Command::new("guanjia").no_binary_name(true), registry, |name| {
        words.first() == Some(&name)
    });
    call_of(registry, &root.try_get_matches_from(words).ok()?)
}
