//! `guanjia stats`: shows how many requests took each routing path, and the tokens and money spent on models.

use clap::{Arg, ArgMatches};
use guanjia_engine::services::spending::{Per, Total, spending};
use guanjia_engine::transcript::requests_by_path;
use guanjia_messages::{Result, View, msg, msg_id, text};
use serde_json::{Value, json};

use super::{BuiltIn, Environment, Exit, Output};

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "stats",
    arguments: |command| {
        command.arg(
            Arg::new("days")
                .long("days")
                .value_name("DAYS")
                .value_parser(clap::value_parser!(u32).range(1..)),
        )
    },
    run,
};

fn run(environment: &Environment, out: &mut Output, given: &ArgMatches) -> Result<Exit> {
    let assistant = environment.peek()?;
    let days = given.get_one::<u32>("days").copied().unwrap_or(30);
    let counts = requests_by_path(&assistant, days)?;
    let requests: u32 = counts.iter().map(|(_, count)| count).sum();
    let share = |count: u32| f64::from(count) / f64::from(requests);
    let paths: Value = counts
        .iter()
        .map(|(path, count)| json!({"path": path, "count": count, "share": share(*count)}))
        .collect();
    let row = |(path, count): &(String, u32)| {
        vec![
            format!("{:>3.0}%", 100.0 * share(*count)),
            count.to_string(),
            environment.say(msg!("path", path = path)),
        ]
    };
    let heading = environment.say(msg!(
        "stats-heading",
        count = i64::from(requests),
        days = i64::from(days)
    ));
    let mut value = json!({"days": days, "requests": requests, "paths": paths});
    let mut view = View::default().heading(heading).table(counts.iter().map(row));
    for (per, field, heading) in [
        (Per::Day, "by_day", msg_id!("stats-days")),
        (Per::Model, "by_model", msg_id!("stats-models")),
        (Per::Turn, "by_turn", msg_id!("stats-turns")),
    ] {
        let totals = spending(&assistant, days, per)?;
        if !totals.is_empty() {
            view = view
                .heading(environment.say(msg!(heading)))
                .table(totals.iter().map(|total| spent(environment, total)));
        }
        value[field] = json!(totals);
    }
    out.result(&value, &view);
    Ok(Exit::Done)
}

fn spent(environment: &Environment, total: &Total) -> Vec<String> {
    let cost = total.cost_usd.map_or_else(
        || environment.say(msg!("stats-no-price")),
        |cost| format!("US${cost:.4}"),
    );
    let used = msg!(
        "stats-total",
        calls = i64::from(total.calls),
        input = total.input_tokens,
        output = total.output_tokens
    );
    vec![text::shorten(&total.name, 36), cost, environment.say(used)]
}
