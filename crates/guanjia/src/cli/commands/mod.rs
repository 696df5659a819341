//! The subcommands that belong to the program rather than to a plugin.

mod alias;
mod completions;
mod config;
mod doctor;
mod listen;
mod mcp;
mod moving;
mod reference;
mod restore;
mod route;
mod ruler;
mod service;
mod setup;
mod stats;
mod web;
mod when;

use clap::{Arg, ArgMatches, Command};
use guanjia_engine::Input;
use guanjia_messages::Result;

use super::{Output, grammar, talk};
use crate::environment::Environment;
use crate::exit::Exit;
use crate::subcommands;

pub(super) use when::is_time;

/// A built-in subcommand: its name, a function that declares its arguments, and a function that runs it.
pub(super) struct BuiltIn {
    pub(super) name: &'static str,
    pub(super) arguments: fn(Command) -> Command,
    run: fn(&Environment, &mut Output, &ArgMatches) -> Result<Exit>,
}

pub(super) const BUILT_IN: &[BuiltIn] = &[
    BuiltIn {
        name: "chat",
        arguments: |command| command,
        run: |environment, out, _| talk::chat(environment, out),
    },
    web::COMMAND,
    listen::COMMAND,
    when::COMMAND,
    setup::COMMAND,
    service::SERVE,
    service::COMMAND,
    mcp::COMMAND,
    config::COMMAND,
    doctor::COMMAND,
    restore::BACKUP,
    restore::COMMAND,
    moving::EXPORT,
    moving::IMPORT,
    route::COMMAND,
    ruler::COMMAND,
    stats::COMMAND,
    completions::COMMAND,
    reference::COMMAND,
];

pub(super) fn run(environment: &Environment, out: &mut Output, matches: &ArgMatches) -> Result<Exit> {
    if let Some(call) = subcommands::call_of(&environment.registry, matches) {
        return talk::once(environment, out, Input::Call(call));
    }
    let chosen = matches
        .subcommand()
        .and_then(|(name, given)| Some((BUILT_IN.iter().find(|own| own.name == name)?, given)));
    chosen.map_or(Ok(Exit::Usage), |(own, given)| (own.run)(environment, out, given))
}

/// A positional argument that takes all the remaining words.
fn words(name: &'static str) -> Arg {
    Arg::new(name)
        .value_name(name.to_uppercase())
        .num_args(1..)
        .allow_negative_numbers(true)
}

fn switch(name: &'static str) -> Arg {
    Arg::new(name).long(name).action(clap::ArgAction::SetTrue)
}

fn path(name: &'static str) -> Arg {
    Arg::new(name)
        .value_name(name.to_uppercase())
        .value_parser(clap::value_parser!(std::path::PathBuf))
}
