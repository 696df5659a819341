//! Builds the clap command tree from the built-in and plugin subcommands, with help and usage errors in the owner's
//! language.

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command};
use guanjia_engine::Registry;
use guanjia_messages::{Error, Msg, msg, msg_id};

use super::commands::BUILT_IN;
use super::{Output, help};
use crate::environment::Environment;
use crate::exit::Exit;
use crate::subcommands::{self, declared};

pub(super) fn is_command(registry: &Registry, word: &str) -> bool {
    word == "help"
        || BUILT_IN.iter().any(|own| own.name == word)
        || declared(registry).any(|command| command.path.first() == Some(&word))
}

/// Whether `words` start with a command and one of its own subcommands, as `todo add` does.
pub(super) fn names_subcommand(environment: &Environment, words: &[String]) -> bool {
    let [first, second, ..] = words else { return false };
    partial_tree(environment, |name| name == first)
        .find_subcommand(first)
        .is_some_and(|command| command.find_subcommand(second).is_some())
}

/// Whether `matches` name a plugin's one-word command. Any words can follow one, so it may really be a sentence.
pub(super) fn takes_free_text(registry: &Registry, matches: &ArgMatches) -> bool {
    matches.subcommand().is_some_and(|(name, inner)| {
        inner.subcommand().is_none() && declared(registry).any(|command| command.path == [name])
    })
}

pub(super) fn parse(environment: &Environment, words: &[String]) -> Result<ArgMatches, clap::Error> {
    let root = match words.first().map(String::as_str) {
        Some("help") | None => tree(environment),
        Some("--version" | "-V") => partial_tree(environment, |_| false),
        Some(first) if is_command(&environment.registry, first) => partial_tree(environment, |name| name == first),
        Some(_) => tree(environment),
    };
    root.try_get_matches_from(std::iter::once("guanjia").chain(words.iter().map(String::as_str)))
}

/// Builds the full command tree, with its help.
pub(super) fn tree(environment: &Environment) -> Command {
    let root = partial_tree(environment, |_| true);
    let template = help::overview(environment, &root);
    root.help_template(template)
}

/// Builds a tree of only the commands whose first word `is_wanted`. Building them all takes longer than running most of
/// them.
fn partial_tree(environment: &Environment, is_wanted: impl Fn(&str) -> bool) -> Command {
    let flag = |name: &'static str, action| {
        Arg::new(name)
            .long(name)
            .action(action)
            .help(environment.say(Msg::derived(format!("flag-{name}"))))
    };
    let mut root = Command::new("guanjia")
        .version(env!("CARGO_PKG_VERSION"))
        .disable_help_flag(true)
        .disable_version_flag(true)
        .override_usage(environment.say(msg!("usage-forms")))
        .arg(flag("json", ArgAction::SetTrue).global(true))
        .arg(flag("verbose", ArgAction::SetTrue).global(true))
        .arg(flag("continue", ArgAction::SetTrue))
        .arg(flag("in", ArgAction::Set).value_name("DIR"))
        .arg(flag("allow-commands", ArgAction::SetTrue))
        .arg(flag("help", ArgAction::Help).short('h').global(true))
        .arg(flag("version", ArgAction::Version).short('V'));
    root = subcommands::add_to(root, &environment.registry, &is_wanted);
    let own = BUILT_IN
        .iter()
        .filter(|own| is_wanted(own.name))
        .map(|own| (own.arguments)(Command::new(own.name)));
    let root = root
        .subcommands(own)
        .about(environment.say(msg!("about")))
        .after_help(environment.say(msg!("usage-examples")));
    let mut root = headed(
        environment,
        root.mut_subcommands(|command| described(environment, "", command)),
    );
    // Clap's own `help` subcommand exists only once the tree is built.
    root.build();
    if root.find_subcommand("help").is_none() {
        return root;
    }
    root.mut_subcommand("help", |help| help.about(environment.say(msg!("command-help"))))
}

/// Adds help to `command` and its subcommands, from the messages `command-PATH` and `arg-FIRSTWORD-NAME`.
fn described(environment: &Environment, group: &str, command: Command) -> Command {
    let name = command.get_name().to_owned();
    let (first, path) = if group.is_empty() {
        (name.as_str(), name.clone())
    } else {
        (group, format!("{group}-{name}"))
    };
    let command = command
        .about(environment.say(Msg::derived(format!("command-{path}"))))
        .disable_help_subcommand(true)
        .mut_args(|argument| {
            let help = environment.say(Msg::derived(format!("arg-{first}-{}", argument.get_id())));
            argument.help(help)
        });
    headed(
        environment,
        command.mut_subcommands(|inner| described(environment, first, inner)),
    )
}

/// Gives the help of `command` its headings in the owner's language.
fn headed(environment: &Environment, command: Command) -> Command {
    let template = format!(
        "{{about}}\n\n{} {{usage}}\n\n{{all-args}}{{after-help}}",
        environment.say(msg!("heading-usage"))
    );
    command
        .help_template(template)
        .subcommand_help_heading(environment.say(msg!("heading-commands")))
        .mut_args(|argument| {
            let heading = if argument.is_positional() {
                msg_id!("heading-arguments")
            } else {
                msg_id!("heading-options")
            };
            argument.help_heading(environment.say(msg!(heading)))
        })
}

/// Prints help, or a usage error in the owner's language.
pub(super) fn explain(environment: &Environment, out: &mut Output, error: &clap::Error) -> Exit {
    let part = |kinds: &[ContextKind]| {
        kinds
            .iter()
            .find_map(|kind| error.get(*kind))
            .map(ToString::to_string)
            .unwrap_or_default()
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
    let choices = part(&[
        ContextKind::SuggestedArg,
        ContextKind::SuggestedSubcommand,
        ContextKind::ValidValue,
    ]);
    let usage = part(&[ContextKind::Usage])
        .trim_start_matches("Usage:")
        .trim()
        .to_owned();
    let lines = [
        Some(environment.say(problem)),
        (!choices.is_empty()).then(|| environment.say(msg!("usage-choices", choices = choices))),
        (!usage.is_empty()).then(|| format!("{} {usage}", environment.say(msg!("heading-usage")))),
    ];
    out.fail(&Error::invalid(msg!(
        "usage-error",
        lines = lines.into_iter().flatten().collect::<Vec<_>>()
    )));
    Exit::Usage
}
