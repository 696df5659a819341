//! Scoring cases against the stand-in for the tools.

use std::collections::BTreeMap;

use guanjia_understand::{Decision, Intent, Reading, Risk, Understanding, understand_with};
use serde_json::Value;

use crate::cases::Case;
use crate::examples::set_scene;
use crate::learn::Table;
use crate::stand_in::Home;

fn verdict(case: &Case, home: &Home, understanding: &Understanding) -> &'static str {
    let can_be_done = |reading: &Reading| home.after(&reading.steps).is_some();
    let is_right = |reading: &Reading| case.accepts(home, reading);
    let wants_nothing = case.is_quiet() || case.json["not_routes"].is_array();
    // A dialogue's quiet message may be answered, so long as nothing changes.
    let is_harmless = |reading: &Reading| case.json["topic"] == "quiet" && reading.risk() <= Risk::Question;
    let can_be_done = |reading: &Reading| can_be_done(reading) || is_right(reading);
    let exact = understanding.exact().cloned().map(Decision::Act);
    match exact.unwrap_or_else(|| understanding.decide(can_be_done)) {
        Decision::Act(reading) if reading.intent == Intent::Absent && is_right(&reading) => "right",
        Decision::Act(reading) if can_be_done(&reading) && !is_harmless(&reading) => match is_right(&reading) {
            true => "right",
            false => "wrong",
        },
        _ if wants_nothing => "quiet",
        Decision::Offer(choices) if choices.iter().any(is_right) => "tap",
        _ => "declined",
    }
}

/// Prints a line for each case: its file, its verdict, whether any reading was right, the case, and the likeliest
/// reading with its lead. Then prints the count of each verdict by file, as errors.
pub fn print<'a>(cases: impl Iterator<Item = &'a Case>, weights: &Table) {
    let mut counts: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
    for case in cases.filter(|case| case.json["topic"] != "other") {
        let (Some(home), Some(message)) = (set_scene(case, weights, &mut Vec::new()), case.messages().pop()) else {
            continue;
        };
        let understanding = understand_with(message, &home.dialogue(), weights);
        let verdict = verdict(case, &home, &understanding);
        *counts.entry(&case.file).or_default().entry(verdict).or_default() += 1;
        let has_right = understanding
            .readings
            .iter()
            .any(|reading| case.accepts(&home, reading));
        let has_right = if has_right { "ranked" } else { "unproposed" };
        let mut requests = understanding
            .readings
            .iter()
            .filter(|reading| reading.intent != Intent::Nothing);
        let best = understanding.exact().or(requests.next());
        let lead = match understanding.exact() {
            Some(_) => "exact".to_owned(),
            None => format!("{:.2}", best.map_or(0.0, |best| understanding.lead_of(best))),
        };
        let steps = best.iter().flat_map(|best| &best.steps);
        let steps: Vec<String> = steps
            .map(|step| format!("{} {}", step.route, Value::from(step.arguments.clone())))
            .collect();
        println!(
            "{}\t{verdict}\t{has_right}\t{}\t{lead}\t{}",
            case.file,
            case.json,
            steps.join(" + ")
        );
    }
    for (file, verdicts) in counts {
        eprintln!("{file} {verdicts:?}");
    }
}
