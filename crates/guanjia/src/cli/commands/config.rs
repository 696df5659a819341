//! `guanjia config`: reads and writes settings. Secret values, such as API keys, are never shown.

use std::io::IsTerminal;

use clap::{Arg, ArgMatches, Command};
use guanjia_engine::Config;
use guanjia_engine::config::{Kind, Setting};
use guanjia_messages::{Error, Result, View, msg, msg_id};
use serde_json::{Value, json};

use super::{BuiltIn, Environment, Exit, Output, words};
use crate::cli::input;
use crate::subcommands;

const HIDDEN: &str = "********";

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "config",
    arguments: |command| {
        let key = || Arg::new("key").value_name("KEY");
        command
            .subcommand_required(true)
            .arg_required_else_help(true)
            .subcommands([
                Command::new("get").arg(key()),
                Command::new("set").arg(key().required(true)).arg(words("value")),
                Command::new("unset").arg(key().required(true)),
                Command::new("path"),
            ])
    },
    run: |environment, out, given| {
        match given.subcommand() {
            Some(("get", given)) => get(environment, out, subcommands::joined(given, "key"))?,
            Some(("path", _)) => {
                let path = environment.home.clone()?.config_file().display().to_string();
                out.result(&json!(path), &View::of(&path));
            }
            Some((verb, given)) => write(environment, out, given, verb == "set")?,
            None => return Ok(Exit::Usage),
        }
        Ok(Exit::Done)
    },
};

fn get(environment: &Environment, out: &mut Output, key: Option<String>) -> Result<()> {
    let config = environment.config.clone()?;
    let shown = |setting: &Setting| {
        config
            .by_name(setting.key)
            .map(|value| if setting.kind == Kind::Secret { HIDDEN } else { value })
    };
    let typed = |setting: &Setting| match (setting.kind, shown(setting)) {
        (Kind::Switch | Kind::Number(..) | Kind::Amount, Some(value)) => value.parse().unwrap_or_default(),
        (_, value) => Value::from(value),
    };
    if let Some(key) = key {
        let setting = config.setting(&key)?;
        out.result(&typed(setting), &View::of(shown(setting).unwrap_or_default()));
        return Ok(());
    }
    let row = |setting: &Setting| {
        vec![
            setting.key.to_owned(),
            shown(setting).unwrap_or("-").to_owned(),
            environment.say(setting.description()),
        ]
    };
    let all = config.settings();
    out.result(
        &all.iter().map(|setting| (setting.key, typed(setting))).collect(),
        &View::default().table(all.iter().map(row)),
    );
    Ok(())
}

/// Sets or unsets a setting. This works even when the file has a bad value, so that it can be used to fix one.
fn write(environment: &Environment, out: &mut Output, given: &ArgMatches, is_set: bool) -> Result<()> {
    let config = Config::defaults(&environment.registry.settings());
    let key = subcommands::joined(given, "key").unwrap_or_default();
    let setting = config.setting(&key)?;
    let mut value = subcommands::joined(given, "value");
    // A secret read from standard input stays out of the shell's history and the process list.
    if is_set && value.is_none() && setting.kind == Kind::Secret {
        if std::io::stdin().is_terminal() {
            out.prompt(&environment.say(msg!("config-enter-secret", key = &key)));
        }
        value = input::secret().transpose()?;
    }
    if is_set && value.as_deref().is_none_or(|value| value.trim().is_empty()) {
        return Err(Error::invalid(msg!(
            "config-no-value",
            key = &key,
            expected = setting.kind.expected()
        )));
    }
    config.write(&environment.home.clone()?, &key, value.as_deref())?;
    let overriding = setting.variable.filter(|name| environment.variable(name).is_some());
    let view = View::of(environment.say(msg!(
        if is_set {
            msg_id!("config-saved")
        } else {
            msg_id!("config-removed")
        },
        key = &key
    )));
    out.result(
        &json!({"key": key}),
        &view.notes(overriding.map(|name| environment.say(msg!("config-overridden", variable = name)))),
    );
    Ok(())
}
