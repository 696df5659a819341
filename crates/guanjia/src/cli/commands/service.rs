//! `guanjia serve` runs the background service in this process. `guanjia service` installs it with the system's service
//! manager, shows its status, stops it or removes it.

use std::time::Duration;

use clap::{Arg, ArgAction, Command};
use guanjia_engine::Check;
use guanjia_engine::chats::CHANNELS;
use guanjia_engine::config::keys;
use guanjia_engine::services::autostart::AUTOMATIC_FLAG;
use guanjia_engine::services::service_report::ServiceReport;
use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg};
use guanjia_models::Cancel;
use guanjia_platform::Os;
use guanjia_plugins::chat_settings;
use guanjia_store::Home;
use guanjia_when::Lang;
use serde_json::json;

use super::{BuiltIn, Environment, Exit, Output};
use crate::chat::{self, ChannelContext, Line};
use crate::service::unit::Unit;
use crate::service::{self, lock};

const STARTING: Duration = Duration::from_secs(10);

pub(super) const SERVE: BuiltIn = BuiltIn {
    name: "serve",
    arguments: |command| {
        command.arg(
            Arg::new(AUTOMATIC_FLAG)
                .long(AUTOMATIC_FLAG)
                .hide(true)
                .action(ArgAction::SetTrue),
        )
    },
    run: |environment, _, given| service::run(environment, given.get_flag(AUTOMATIC_FLAG)).map(|()| Exit::Done),
};

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "service",
    arguments: |command| {
        command
            .subcommand(Command::new("install").visible_alias("start"))
            .subcommands(["status", "stop", "uninstall"].map(Command::new))
    },
    run: |environment, out, given| {
        let home = environment.home.clone()?;
        let said = match given.subcommand_name() {
            Some("install") => install(environment)?,
            Some("stop") => {
                vec![if lock::stop(&home)? {
                    msg!("service-stopped")
                } else {
                    msg!("service-not-running")
                }]
            }
            Some("uninstall") => vec![if Unit::of(environment)?.remove()? {
                msg!("service-uninstalled")
            } else {
                msg!("service-not-installed")
            }],
            _ => return status(environment, out, &home),
        };
        out.result(
            &json!({"running": home.service_is_running()}),
            &lines(environment, environment.lang, said),
        );
        Ok(Exit::Done)
    },
};

pub(super) fn lines(environment: &Environment, lang: Lang, said: Vec<Msg>) -> View {
    said.iter().fold(View::default(), |view, message| {
        view.text(environment.catalog.say(message, lang))
    })
}

/// Installs and starts the service, and returns the messages to show the owner.
pub(super) fn install(environment: &Environment) -> Result<Vec<Msg>> {
    let home = environment.home.clone()?;
    let unit = Unit::of(environment)?;
    unit.install()?;
    if !lock::within(STARTING, || home.service_is_running()) {
        return Err(Error::new(
            ErrorKind::Service,
            msg!("service-did-not-start", file = unit.file()),
        ));
    }
    let has_model = environment
        .config
        .as_ref()
        .is_ok_and(|config| config.get(keys::MODEL_NAME).is_some());
    let key = ["GUANJIA_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_API_KEY"]
        .into_iter()
        .find(|name| has_model && environment.variable(name).is_some());
    let said = [
        Some(msg!("service-installed", file = unit.file())),
        Some(msg!("service-must-be-awake")),
        (Os::CURRENT == Os::Linux).then(|| msg!("service-linger")),
        key.map(|name| msg!("service-lacks-key", variable = name)),
    ];
    Ok(said.into_iter().flatten().collect())
}

fn status(environment: &Environment, out: &mut Output, home: &Home) -> Result<Exit> {
    let is_running = home.service_is_running();
    let pid = lock::holder(home);
    let mut parts = ServiceReport::of(home).unwrap_or_default().parts;
    // A service on a full disk cannot write its report.
    let assistant = environment.peek().ok();
    let of_plugins = assistant
        .as_ref()
        .and_then(|assistant| assistant.plugin_status(environment.lang).ok());
    let own_trouble = assistant.and_then(|assistant| Some(assistant.store().unwritable_cause()?.message.clone()));
    let services_trouble = (is_running && home.service_trouble_marker().exists()).then(|| msg!("store-cannot-write"));
    if let Some(why) = own_trouble.or(services_trouble) {
        parts.insert(
            "store".to_owned(),
            Some(
                environment
                    .catalog
                    .explain(&msg!("store-unsaved", why = why), environment.lang),
            ),
        );
    }
    let unit = Unit::of(environment)?;
    let installed = unit.file().exists().then_some(unit.file());
    let log = home.service_log();
    let mut said = vec![
        match pid {
            Some(pid) => msg!("service-running", pid = i64::from(pid)),
            None if is_running => msg!("service-pid-unknown"),
            None => msg!("service-not-running"),
        },
        installed.map_or_else(
            || msg!("service-not-installed"),
            |file| msg!("service-unit", file = file),
        ),
    ];
    said.extend(parts.iter().map(|(part, problem)| match problem {
        Some(problem) => msg!("log-failed", part = part, problem = problem.replace('\n', " ")),
        None => msg!("log-working", part = part),
    }));
    if let Some(config) = environment
        .config
        .as_ref()
        .ok()
        .filter(|config| config.get(chat_settings::LINE_TOKEN).is_some())
    {
        said.extend(
            Line::new(config, &ChannelContext::open(environment)?)
                .map(|line| line.usage())
                .transpose()?,
        );
    }
    said.push(msg!("service-log", file = log.as_path()));
    let value = json!({"running": is_running, "pid": pid, "unit": installed.map(|file| file.display().to_string()), "parts": parts, "log": log.display().to_string()});
    out.result(
        &value,
        &lines(environment, environment.lang, said).then(of_plugins.unwrap_or_default()),
    );
    Ok(if is_running { Exit::Done } else { Exit::Failed })
}

/// Returns the service's checks for `doctor`: tests each channel's token and lists the problems that the service
/// reports.
pub(super) fn checks(environment: &Environment, cancel: &Cancel) -> Vec<Check> {
    let (Ok(config), Ok(link)) = (&environment.config, ChannelContext::open(environment)) else {
        return Vec::new();
    };
    let tokens = CHANNELS.into_iter().filter_map(|name| {
        Some(match chat::open(name, config, &link)?.whoami(cancel) {
            Ok(bot) => Check::Good(msg!(
                "channel-works",
                name = Msg::derived(format!("channel-{name}")),
                bot = bot
            )),
            Err(failure) => Check::Bad(failure.error.message),
        })
    });
    let parts = ServiceReport::of(&link.home).unwrap_or_default().parts.into_iter();
    let problems = parts.filter_map(|(part, problem)| {
        Some(Check::Advice(msg!(
            "log-failed",
            part = part,
            problem = problem?.replace('\n', " ")
        )))
    });
    tokens.chain(problems).collect()
}
