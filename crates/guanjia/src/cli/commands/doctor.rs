//! `guanjia doctor`: checks the settings, database, models, plugins and channels, and says how to fix what fails.

use std::time::Duration;

use guanjia_engine::services::{http, models, spending};
use guanjia_engine::{Assistant, Call, Check, Config, Input};
use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg, text};
use guanjia_models::{Block, Cancel, Message, Model, Request, ToolSpec};
use guanjia_store::database::backups;
use serde_json::{Value, json};

use super::{BuiltIn, Environment, Exit, Output, talk};
use crate::cli::interrupt::cancellable;

/// The time allowed for a model's test reply. It is long because a local model may first have to be loaded.
const PATIENCE: Duration = Duration::from_secs(90);

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "doctor",
    arguments: |command| command.arg(super::switch("desktop")),
    run: |environment, out, given| {
        if given.get_flag("desktop") {
            return talk::once(environment, out, Input::Call(Call::new("check_desktop", json!({}))));
        }
        let checks = cancellable(|cancel| examine(environment, out, cancel))?;
        let lines = checks.iter().map(|check| {
            let (status, mark, message) = match check {
                Check::Good(message) => ("good", '✓', message),
                Check::Advice(message) => ("advice", '!', message),
                Check::Bad(message) => ("bad", '✗', message),
            };
            let words = environment.catalog.explain(message, environment.lang);
            (json!({"status": status, "message": words}), format!("{mark} {words}"))
        });
        let (values, lines): (Vec<_>, Vec<_>) = lines.unzip();
        out.result(&values.into(), &lines.into_iter().fold(View::default(), View::text));
        Ok(if checks.iter().any(|check| matches!(check, Check::Bad(_))) {
            Exit::Failed
        } else {
            Exit::Done
        })
    },
};

/// Tries the two things that guanjia needs of `model`: a call of a tool, and an answer that follows a schema.
///
/// A request that the server refuses is an error. A model that answers but does not do as asked gets advice.
pub(super) fn try_model(model: &dyn Model, cancel: &Cancel) -> Result<Check> {
    let word = models::object(json!({"word": {"type": "string"}}));
    let ask = |message: &str, request: Request| {
        let request = Request {
            system: "This is a connection test.".to_owned(),
            messages: vec![Message::User(message.to_owned())],
            deadline: Some(PATIENCE),
            ..request
        };
        let reply = model.reply(&request, cancel, &mut |_| {});
        reply.map(|reply| reply.blocks).map_err(|error| match error {
            guanjia_models::Error::Status { status: 400, message } if message.contains("support tools") => {
                Error::new(ErrorKind::Model, msg!("model-has-no-tools", name = model.name()))
            }
            other => http::to_error(ErrorKind::Model, model.name(), other),
        })
    };
    let tools = vec![ToolSpec {
        name: "echo".to_owned(),
        description: "Repeat a word.".to_owned(),
        parameters: word.clone(),
    }];
    let called = ask(
        "Call the tool echo with the word OK.",
        Request {
            tools,
            ..Request::default()
        },
    )?;
    if !Block::calls_of(&called).any(|call| call.arguments_or_empty()["word"].is_string()) {
        return Ok(Check::Advice(msg!("model-made-no-call", name = model.name())));
    }
    let schema = Some(word);
    let answer = ask(
        "Reply in JSON, with OK as the word.",
        Request {
            schema,
            ..Request::default()
        },
    );
    let answer = answer
        .ok()
        .and_then(|blocks| text::json_in::<Value>(&Block::text_of(&blocks)));
    Ok(match answer {
        Some(answer) if answer["word"].is_string() => Check::Good(msg!("model-works", name = model.name())),
        _ => Check::Advice(msg!("model-gave-no-json", name = model.name())),
    })
}

fn check(outcome: Result<Msg>) -> Check {
    outcome.map_or_else(|error| Check::Bad(error.message), Check::Good)
}

fn examine(environment: &Environment, out: &mut Output, cancel: &Cancel) -> Result<Vec<Check>> {
    let parts = environment.dependencies_with(
        environment
            .config
            .clone()
            .unwrap_or_else(|_| Config::defaults(&environment.registry.settings())),
    )?;
    let home = parts.home.clone();
    let now = parts.clock.now();
    let settings = environment.config.clone().map(drop);
    let mut checks = vec![
        check(settings.map(|()| msg!("doctor-config", path = home.config_file().as_path()))),
        Check::Good(msg!("doctor-clock", at = &now, zone = now.strftime("%:Q").to_string())),
    ];
    let faults = environment.config_faults();
    if !faults.is_empty() {
        checks.splice(..1, faults.into_iter().map(|fault| Check::Bad(fault.message)));
    }
    let stored = if environment.config.is_ok() {
        super::restore::open_checked(environment, out)
    } else {
        Assistant::open(parts.clone())
    };
    checks.push(
        match stored.as_ref().map(|assistant| assistant.store().unwritable_cause()) {
            Ok(None) => Check::Good(msg!("doctor-database", path = home.database().as_path())),
            Ok(Some(error)) | Err(error) => Check::Bad(error.message.clone()),
        },
    );
    checks.extend(backups::newest_good(&home).map(|path| Check::Good(msg!("doctor-backup", path = path.as_path()))));
    for file in backups::damaged_files(&home) {
        checks.push(Check::Advice(msg!("doctor-damage", path = file.as_path())));
    }
    let paths = [home.data.clone(), home.database(), home.secrets_file()];
    let exposed = paths
        .iter()
        .filter(|path| path.exists() && !guanjia_platform::files::is_private(path));
    checks.extend(exposed.map(|path| Check::Bad(msg!("doctor-not-private", path = path.as_path()))));
    let (specialists, faults) = guanjia_engine::routing::specialists(&home);
    checks.push(Check::Good(msg!("doctor-specialists", names = specialists.join(", "))));
    checks.extend(faults.into_iter().map(|fault| Check::Advice(fault.message)));

    let assistant = stored.or_else(|_| Assistant::in_memory(parts))?;
    if !out.json {
        talk::deliver(&talk::one_shot(&assistant)?, out)?;
    }
    let has_own_classifier = ["classifier.model", "classifier.base_url"]
        .iter()
        .any(|key| assistant.config.by_name(key).is_some());
    let classifier = assistant.classifier_model().transpose().filter(|_| has_own_classifier);
    let main = assistant.model().transpose();
    if main.is_none() {
        checks.push(Check::Advice(msg!("doctor-no-model")));
    }
    for model in main.into_iter().chain(classifier) {
        checks.extend(
            model
                .as_ref()
                .ok()
                .and_then(|model| spending::check(&assistant, model.as_ref())),
        );
        let tried = model.and_then(|model| try_model(model.as_ref(), cancel));
        checks.push(tried.unwrap_or_else(|error| Check::Bad(error.message)));
    }
    checks.extend(assistant.plugin_checks(environment.lang, cancel));
    checks.extend(super::service::checks(environment, cancel));
    checks.extend(super::web::check(environment, cancel));
    Ok(checks)
}
