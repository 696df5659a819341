//! The subcommands, their help and their usage errors. Those of plugins derive from their tools' schemas.

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command};
use guanjia_engine::{Arguments, Call, Registry};
use guanjia_messages::{Error, msg};
use serde_json::Value;

use super::commands::OWN;
use super::{Exit, Output, Surroundings};

fn declared(registry: &Registry) -> impl Iterator<Item = &'static guanjia_engine::Command> {
    registry.plugins().flat_map(|plugin| plugin.commands())
}

pub(super) fn is_command(registry: &Registry, word: &str) -> bool {
    word == "help"
        || OWN.iter().any(|own| own.name == word)
        || declared(registry).any(|command| command.path.first() == Some(&word))
}

/// Whether `words` start with a command and one of its own subcommands, as `todo add` does.
pub(super) fn names_subcommand(around: &Surroundings, words: &[String]) -> bool {
    let [first, second, ..] = words else { return false };
    tree(around).find_subcommand(first).is_some_and(|command| command.find_subcommand(second).is_some())
}

/// Whether `matches` are of a one-word command of a plugin, which any words could follow.
pub(super) fn takes_free_text(registry: &Registry, matches: &ArgMatches) -> bool {
    matches.subcommand_name().is_some_and(|name| declared(registry).any(|command| command.path == [name]))
}

pub(super) fn parse(around: &Surroundings, words: &[String]) -> Result<ArgMatches, clap::Error> {
    tree(around).try_get_matches_from(std::iter::once("guanjia").chain(words.iter().map(String::as_str)))
}

pub(super) fn tree(around: &Surroundings) -> Command {
    let flag = |name: &'static str, action| {
        Arg::new(name).long(name).action(action).help(around.say(msg!(format!("flag-{name}"))))
    };
    let mut root = Command::new("guanjia")
        .version(env!("CARGO_PKG_VERSION"))
        .disable_help_flag(true)
        .disable_version_flag(true)
        .override_usage(around.say(msg!("usage-forms")))
        .arg(flag("json", ArgAction::SetTrue).global(true))
        .arg(flag("continue", ArgAction::SetTrue))
        .arg(flag("help", ArgAction::Help).short('h').global(true))
        .arg(flag("version", ArgAction::Version).short('V'));
    for command in declared(&around.registry) {
        root = match command.path {
            [group, _] if root.find_subcommand(group).is_some() => root,
            [group, _] => root.subcommand(Command::new(*group)),
            _ => root,
        };
        let leaf = of_tool(&around.registry, command);
        root = match command.path {
            [group, _] => root.mut_subcommand(group, |group| group.subcommand(leaf)),
            _ => root.subcommand(leaf),
        };
    }
    let own = OWN.iter().map(|own| (own.arguments)(Command::new(own.name)));
    let root = root.subcommands(own).about(around.say(msg!("about"))).after_help(around.say(msg!("usage-examples")));
    let mut root = headed(around, root.mut_subcommands(|command| described(around, "", command)));
    // Clap's own `help` subcommand exists only once the tree is built.
    root.build();
    root.mut_subcommand("help", |help| help.about(around.say(msg!("command-help"))))
}

fn of_tool(registry: &Registry, command: &guanjia_engine::Command) -> Command {
    let schema = registry.tool(command.tool).map(|(_, tool)| tool.spec().parameters).unwrap_or_default();
    let argument = |(name, property): (&String, &Value)| {
        let is_required = schema["required"].as_array().is_some_and(|all| all.contains(&name.as_str().into()));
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
    guanjia_engine::plugin::lookup::id_in(text).map(|_| text.to_owned()).ok_or("not a number")
}

/// Gives `command` and all under it their help, from the messages `command-PATH` and `arg-FIRSTWORD-NAME`.
fn described(around: &Surroundings, group: &str, command: Command) -> Command {
    let name = command.get_name().to_owned();
    let (first, path) =
        if group.is_empty() { (name.as_str(), name.clone()) } else { (group, format!("{group}-{name}")) };
    let command =
        command.about(around.say(msg!(format!("command-{path}")))).disable_help_subcommand(true).mut_args(|argument| {
            let help = around.say(msg!(format!("arg-{first}-{}", argument.get_id())));
            argument.help(help)
        });
    headed(around, command.mut_subcommands(|inner| described(around, first, inner)))
}

fn headed(around: &Surroundings, command: Command) -> Command {
    let template =
        format!("{{about}}\n\n{} {{usage}}\n\n{{all-args}}{{after-help}}", around.say(msg!("heading-usage")));
    command.help_template(template).subcommand_help_heading(around.say(msg!("heading-commands"))).mut_args(|argument| {
        let heading = if argument.is_positional() { "heading-arguments" } else { "heading-options" };
        argument.help_heading(around.say(msg!(heading)))
    })
}

/// The tool call that `matches` stand for, if they are of a plugin's command.
pub(super) fn call_of(registry: &Registry, matches: &ArgMatches) -> Option<Call> {
    let levels: Vec<_> = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand()).collect();
    let names = || levels.iter().map(|(name, _)| *name);
    // A group by itself lists what it has.
    let is_meant = |path: &[&str]| path.iter().copied().eq(names()) || path.iter().copied().eq(names().chain(["list"]));
    let command = declared(registry).find(|command| is_meant(command.path))?;
    let (_, given) = levels.last()?;
    let typed =
        given.ids().filter(|id| given.value_source(id.as_str()) == Some(clap::parser::ValueSource::CommandLine));
    let arguments: Arguments =
        typed.filter_map(|id| Some((id.to_string(), joined(given, id.as_str())?.into()))).collect();
    Some(Call { tool: command.tool.to_owned(), arguments })
}

/// The tool call that `words` stand for, if they are a plugin's command.
pub(crate) fn call_in(around: &Surroundings, words: &[&str]) -> Option<Call> {
    call_of(&around.registry, &parse(around, &words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>()).ok()?)
}

/// The words given for the argument `id`, as one text.
pub(super) fn joined(matches: &ArgMatches, id: &str) -> Option<String> {
    let words: Vec<_> = matches.try_get_raw(id).ok()??.map(|word| word.to_string_lossy()).collect();
    Some(words.join(" "))
}

/// Prints help, or a usage error in the owner's language.
pub(super) fn explain(around: &Surroundings, out: &mut Output, error: &clap::Error) -> Exit {
    let part = |kinds: &[ContextKind]| {
        kinds.iter().find_map(|kind| error.get(*kind)).map(ToString::to_string).unwrap_or_default()
    };
    let what = guanjia_messages::text::shorten(&part(&[ContextKind::InvalidArg, ContextKind::InvalidSubcommand]), 60);
    let problem = match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            out.raw(&error.render().to_string());
            return Exit::Done;
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            out.prompt(&error.render().to_string());
            return Exit::Usage;
        }
        ErrorKind::MissingRequiredArgument | ErrorKind::MissingSubcommand => msg!("usage-missing", what = what),
        ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand => msg!("usage-unknown", what = what),
        _ => msg!("usage-wrong", what = what),
    };
    let choices = part(&[ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand, ContextKind::ValidValue]);
    let usage = part(&[ContextKind::Usage]).trim_start_matches("Usage:").trim().to_owned();
    let lines = [
        Some(around.say(problem)),
        (!choices.is_empty()).then(|| around.say(msg!("usage-choices", choices = choices))),
        (!usage.is_empty()).then(|| format!("{} {usage}", around.say(msg!("heading-usage")))),
    ];
    out.fail(&Error::invalid(msg!("usage-error", lines = lines.into_iter().flatten().collect::<Vec<_>>())));
    Exit::Usage
}
