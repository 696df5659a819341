//! `guanjia ruler`: scores the router against a set of test sentences, compares runs, and adds new cases.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command};
use guanjia_documents::read_text_file;
use guanjia_engine::ruler::{self, Case, Ruler, Score};
use guanjia_messages::{Error, Result, View, msg, msg_id};
use guanjia_store::home;
use serde_json::json;

use super::{BuiltIn, Environment, Exit, Output, path, switch, words};
use crate::cli::interrupt::cancellable;
use crate::subcommands;

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "ruler",
    arguments: |command| {
        command
            .args_conflicts_with_subcommands(true)
            .arg(switch("local"))
            .arg(path("save").long("save").value_name("FILE"))
            .subcommands([
                Command::new("compare")
                    .arg(switch("local"))
                    .arg(path("before").required(true))
                    .arg(path("after")),
                Command::new("add")
                    .arg(Arg::new("route").value_name("ROUTE").required(true))
                    .arg(words("words")),
                Command::new("ablate").arg(switch("local")),
            ])
    },
    run: |environment, out, given| {
        let (verb, given) = given.subcommand().unwrap_or(("", given));
        if verb == "add" {
            return add(environment, out, given);
        }
        let dependencies = environment.dependencies()?;
        let cases = ruler::cases(&dependencies)?;
        let online = !given.get_flag("local") && environment.peek()?.classifier_model()?.is_some();
        let passed = cancellable(|cancel| {
            let ruler = Ruler {
                dependencies,
                online: online.then_some(cancel),
            };
            match verb {
                "compare" => compare(environment, out, given, &ruler, &cases),
                "ablate" => ablate(environment, out, &ruler, &cases),
                _ => measure(environment, out, given, &ruler, &cases),
            }
        })?;
        Ok(if passed { Exit::Done } else { Exit::Failed })
    },
};

fn describe(environment: &Environment, Score { case, got, .. }: &Score) -> String {
    let name = |route: &Option<String>| route.clone().unwrap_or_else(|| "none".to_owned());
    let id = match (case.must_not, case.route == *got) {
        (true, _) => msg_id!("ruler-mirror"),
        (false, true) => msg_id!("ruler-same-route"),
        (false, false) => msg_id!("ruler-other-route"),
    };
    environment.say(msg!(id, say = &case.say, wanted = name(&case.route), got = name(got)))
}

fn measure(
    environment: &Environment,
    out: &mut Output,
    given: &ArgMatches,
    ruler: &Ruler,
    cases: &[Case],
) -> Result<bool> {
    let scores = ruler.run(cases)?;
    if let Some(file) = given.get_one::<PathBuf>("save") {
        home::replace_file(file, &serde_json::to_string_pretty(&scores)?)?;
    }
    let failed: Vec<&Score> = scores.iter().filter(|score| !score.passed).collect();
    let total = msg!(
        "ruler-total",
        passed = scores.len() - failed.len(),
        failed = failed.len()
    );
    let offline = ruler.online.is_none().then(|| environment.say(msg!("ruler-offline")));
    let view = View::default()
        .list(failed.iter().map(|score| describe(environment, score)))
        .text(environment.say(total))
        .notes(offline);
    out.result(&json!(scores), &view);
    Ok(failed.is_empty())
}

fn compare(
    environment: &Environment,
    out: &mut Output,
    given: &ArgMatches,
    ruler: &Ruler,
    cases: &[Case],
) -> Result<bool> {
    let saved = |name: &str| match given.get_one::<PathBuf>(name) {
        None => ruler.run(cases),
        Some(file) => {
            let scores = read_text_file(file)?.and_then(|text| serde_json::from_str(&text).ok());
            scores.ok_or_else(|| Error::invalid(msg!("ruler-not-a-run", path = file.as_path())))
        }
    };
    let flips = ruler.compare(&saved("before")?, &saved("after")?)?;
    let rows = flips.iter().map(|flip| {
        vec![
            environment.say(msg!("ruler-verdict", verdict = flip.verdict)),
            describe(environment, &flip.score),
        ]
    });
    let regressions = flips.iter().filter(|flip| flip.verdict == "regression").count();
    let view = View::default().table(rows).text(environment.say(msg!(
        "ruler-flips",
        count = flips.len(),
        regressions = regressions
    )));
    out.result(&json!(flips), &view);
    Ok(regressions == 0)
}

fn ablate(environment: &Environment, out: &mut Output, ruler: &Ruler, cases: &[Case]) -> Result<bool> {
    let broken = ruler.ablate(cases)?;
    let rows = broken.iter().map(|(plugin, count)| {
        vec![
            (*plugin).to_owned(),
            environment.say(msg!("ruler-ablated", count = *count)),
        ]
    });
    out.result(&json!(broken), &View::default().table(rows));
    Ok(broken.values().all(|count| *count > 0))
}

fn add(environment: &Environment, out: &mut Output, given: &ArgMatches) -> Result<Exit> {
    let route = subcommands::joined(given, "route").filter(|route| route != "none");
    let case = ruler::capture(
        &environment.peek()?,
        &subcommands::joined(given, "words").unwrap_or_default(),
        route.as_deref(),
    )?;
    out.result(
        &json!(case),
        &View::of(environment.say(msg!(
            "ruler-added",
            say = &case.say,
            route = route.as_deref().unwrap_or("none")
        ))),
    );
    Ok(Exit::Done)
}
