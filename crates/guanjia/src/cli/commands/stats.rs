//! `guanjia stats`: how many requests took each path.

use clap::Arg;
use guanjia_core::{View, msg, requests_by_path};
use serde_json::{Value, json};

use super::{Exit, Own};

pub(super) const COMMAND: Own = Own {
    name: "stats",
    arguments: |command| {
        command.arg(Arg::new("days").long("days").value_name("DAYS").value_parser(clap::value_parser!(u32).range(1..)))
    },
    run: |around, out, given| {
        let days = given.get_one::<u32>("days").copied().unwrap_or(30);
        let counts = requests_by_path(&around.peek()?, days)?;
        let total: u32 = counts.iter().map(|(_, count)| count).sum();
        let share = |count: u32| f64::from(count) / f64::from(total);
        let paths: Value =
            counts.iter().map(|(path, count)| json!({"path": path, "count": count, "share": share(*count)})).collect();
        let row = |(path, count): &(String, u32)| {
            vec![format!("{:>3.0}%", 100.0 * share(*count)), count.to_string(), around.say(msg!("path", path = path))]
        };
        let heading = around.say(msg!("stats-heading", count = i64::from(total), days = i64::from(days)));
        out.result(
            &json!({"days": days, "requests": total, "paths": paths}),
            &View::default().heading(heading).table(counts.iter().map(row)),
        );
        Ok(Exit::Done)
    },
};
