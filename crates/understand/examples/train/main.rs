//! Trains the ranking and writes `src/weights.bin`: `cargo run --profile train --example train`.
//!
//! It learns from `data/dialogues` and the plugins' routing cases, and from the training sets in `../shared/data`. The
//! same files give the same weights.
//!
//! With `-- --hold-out NAME`, the dialogue files whose names contain NAME are left out and scored against the stand-in
//! for the tools, and their failures are printed. No weights are written then.

mod cases;
mod learn;
mod stand_in;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use guanjia_understand::{Decision, Intent, Reading, Risk, Understanding, understand_with};
use serde_json::{Value, json};

use cases::Case;
use learn::{Example, Table};
use stand_in::Home;

const DEFAULT_NOW: &str = "2027-01-04T10:00";
/// Reading several requests in one message takes weights for each of them, so the examples are built again this often.
const PASSES: usize = 2;

fn load(root: &Path) -> Result<Vec<Case>, Box<dyn Error>> {
    let shared = root.join("../shared/data");
    let mut all = Vec::new();
    let mut add = |path: &Path, weight: f32, convert: &dyn Fn(&Value) -> Option<Value>| -> Result<(), Box<dyn Error>> {
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let rows = cases::lines(path)?;
        // A routing case's look-alike is a case of its own.
        let mirrors = rows.iter().filter(|row| row["mirror"].is_string());
        let mirrors: Vec<Value> = mirrors
            .map(|row| json!({"say": row["mirror"], "after": row["after"], "route": row["route"], "must_not": true}))
            .collect();
        all.extend(rows.iter().chain(&mirrors).filter_map(convert).map(|json| Case {
            file: file.clone(),
            json,
            weight,
        }));
        Ok(())
    };
    for entry in walkdir::WalkDir::new(root.join("data/dialogues")).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "jsonl") {
            // These few were written to teach one kind of sentence each.
            add(&path, if path.ends_with("kinds.jsonl") { 3.0 } else { 1.0 }, &|row| {
                Some(row.clone())
            })?;
        }
    }
    for name in ["zh-TW", "en"] {
        add(&shared.join(format!("dialogues/{name}.train.jsonl")), 1.0, &|row| {
            Some(row.clone())
        })?;
    }
    for name in ["zh-TW", "en-US"] {
        add(
            &shared.join(format!("requests/massive/{name}.train.jsonl")),
            0.5,
            &cases::from_massive,
        )?;
    }
    for entry in walkdir::WalkDir::new(root.join("crates/plugins/src")).sort_by_file_name() {
        let path = entry?.into_path();
        if path.ends_with("cases.jsonl") {
            add(&path, 3.0, &from_routing_case)?;
        }
    }
    Ok(all)
}

/// A plugin's routing case as a dialogue. Those of routes that only phrases reach teach what is not ours.
fn from_routing_case(row: &Value) -> Option<Value> {
    let say: Vec<&Value> = row["after"]
        .as_array()
        .into_iter()
        .flatten()
        .chain([&row["say"]])
        .collect();
    let field = if row["must_not"] == true {
        "not_routes"
    } else {
        "routes"
    };
    let routes = Vec::from_iter(row["route"].as_str());
    Some(json!({"say": say, field: routes, "topic": "routing", "now": "2026-12-23T10:00"}))
}

/// The reading that a message which only sets the scene stands for. Those are in the plainest words.
fn plain_reading<'a>(message: &str, understanding: &'a Understanding) -> Option<&'a Reading> {
    let has = |words: &[&str]| words.iter().any(|word| message.to_lowercase().contains(word));
    let starts = |words: &[&str]| words.iter().any(|word| message.to_lowercase().starts_with(word));
    let intent = match () {
        () if starts(&["記住", "remember that"]) => Intent::AddFact,
        () if starts(&["新增待辦"]) || has(&["to my todo list"]) => Intent::AddTodo,
        () if starts(&["新增行程"]) || has(&["to my calendar"]) => Intent::AddEvent,
        () if starts(&["把", "add "]) && has(&["清單", " list"]) => Intent::AddItems,
        () if has(&["提醒我", "remind me to"]) => Intent::AddReminder,
        () => return None,
    };
    let is_clean = |title: &str| {
        ![
            "提醒我",
            "新增",
            "加到",
            "清單",
            "my calendar",
            "my todo",
            " list",
            "remind me",
            "add ",
        ]
        .iter()
        .any(|word| title.contains(word))
    };
    let fullness = |reading: &&Reading| {
        let step = &reading.steps[0];
        let title = step.text("title").or(step.text("text")).unwrap_or_default();
        let when = step
            .text("when")
            .or(step.text("due"))
            .filter(|when| message.contains(when));
        let is_own = message.contains(title.split(' ').next().unwrap_or_default()) && is_clean(title);
        let list = step
            .text("list")
            .filter(|list| is_clean(list) && !list.contains("my ") && !list.starts_with('到'));
        (
            is_own,
            when.map(str::len),
            list.map(str::len),
            reading.steps.len() == 1,
            title.len(),
        )
    };
    understanding
        .readings
        .iter()
        .filter(|reading| reading.intent == intent)
        .max_by_key(fullness)
}

fn example(understanding: Understanding, mut is_right: Vec<bool>, weight: f32) -> Example {
    let mut readings = understanding.readings;
    let best = readings
        .iter()
        .zip(&is_right)
        .filter(|(_, is_right)| **is_right)
        .map(|(reading, _)| reading.merit)
        .max();
    for (reading, is_right) in readings.iter_mut().zip(&mut is_right) {
        // If no reading is right, the best that can be learnt is not to act.
        *is_right = best.map_or(reading.intent == Intent::Nothing, |best| {
            *is_right && reading.merit == best
        });
        reading.steps.clear();
    }
    Example {
        features: understanding.features,
        readings,
        is_right,
        weight: if best.is_some() { weight } else { weight / 2.0 },
    }
}

/// Plays all but the last message of `case`, adding the plain ones to `examples`.
fn set_scene(case: &Case, weights: &Table, examples: &mut Vec<Example>) -> Option<Home> {
    let now: jiff::civil::DateTime = case.json["now"].as_str().unwrap_or(DEFAULT_NOW).parse().ok()?;
    let mut home = Home::new(now.in_tz("Asia/Taipei").ok()?);
    let messages = case.messages();
    for message in messages.get(..messages.len().checked_sub(1)?)? {
        let understanding = understand_with(message, &home.dialogue(), weights);
        let plain = plain_reading(message, &understanding)
            .filter(|reading| home.after(&reading.steps).is_some())
            .cloned();
        let chosen = plain.as_ref().or(understanding.readings.first())?;
        home = home.after(&chosen.steps)?;
        if let Some(plain) = plain {
            let is_right = understanding
                .readings
                .iter()
                .map(|reading| reading.steps == plain.steps)
                .collect();
            examples.push(example(understanding, is_right, case.weight / 2.0));
        }
    }
    Some(home)
}

fn examples_of(case: &Case, weights: &Table) -> Vec<Example> {
    let mut examples = Vec::new();
    let (Some(home), Some(message)) = (set_scene(case, weights, &mut examples), case.messages().pop()) else {
        return examples;
    };
    let mut understanding = understand_with(message, &home.dialogue(), weights);
    let is_short = message.chars().count() <= if message.is_ascii() { 22 } else { 7 };
    let is_pleasantry =
        |reading: &Reading| case.json["topic"] == "quiet" && is_short && reading.intent == Intent::Pleasantry;
    let has_pleasantry = understanding.readings.iter().any(is_pleasantry);
    let is_right = |reading: &Reading| {
        if has_pleasantry {
            is_pleasantry(reading)
        } else {
            case.accepts(&home, reading)
        }
    };
    let is_right = understanding.readings.iter().map(is_right).collect();
    if case.json["not_routes"].is_array() {
        // All that is known is what is wrong, so no other reading is preferred.
        understanding.readings.iter_mut().for_each(|reading| reading.merit = 0);
    }
    examples.push(example(understanding, is_right, case.weight));
    examples
}

fn all_examples(cases: &[&Case], weights: &Table) -> Vec<Example> {
    std::thread::scope(|scope| {
        let work = |cases: &[&Case]| {
            cases
                .iter()
                .flat_map(|case| examples_of(case, weights))
                .collect::<Vec<_>>()
        };
        let threads: Vec<_> = cases
            .chunks(cases.len().div_ceil(8).max(1))
            .map(|chunk| scope.spawn(move || work(chunk)))
            .collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_default())
            .collect()
    })
}

/// Prints each failure, and the count of each verdict by file.
fn score(cases: &[&Case], weights: &Table) {
    let mut counts: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for case in cases.iter().filter(|case| case.json["topic"] != "other") {
        let (Some(home), Some(message)) = (set_scene(case, weights, &mut Vec::new()), case.messages().pop()) else {
            continue;
        };
        let understanding = understand_with(message, &home.dialogue(), weights);
        let is_right = |reading: &Reading| case.accepts(&home, reading);
        let verdict = match understanding.decide(|reading| home.after(&reading.steps).is_some()) {
            Decision::Act(reading) if !case.is_quiet() && home.after(&reading.steps).is_none() => "declined",
            Decision::Act(reading) if case.is_quiet() && reading.risk() > Risk::Question => "wrong",
            _ if case.is_quiet() => "quiet",
            Decision::Act(reading) => {
                if is_right(&reading) {
                    "right"
                } else {
                    "wrong"
                }
            }
            Decision::Offer(choices) if choices.iter().any(is_right) => "tap",
            _ => "declined",
        };
        *counts.entry((&case.file, verdict)).or_default() += 1;
        if !["right", "quiet"].contains(&verdict) {
            let has_right = if understanding.readings.iter().any(is_right) {
                "ranked"
            } else {
                "unproposed"
            };
            let best = understanding.readings.iter().find(|reading| !reading.steps.is_empty());
            let steps: Vec<String> = best
                .iter()
                .flat_map(|best| &best.steps)
                .map(|step| format!("{} {}", step.route, Value::from(step.arguments.clone())))
                .collect();
            println!(
                "{verdict}\t{has_right}\t{}\t{:.2}\t{}",
                case.json,
                best.map_or(0.0, |best| understanding.lead_of(best)),
                steps.join(" + ")
            );
        }
    }
    for ((file, verdict), count) in counts {
        eprintln!("{file} {verdict} {count}");
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let held_out: Vec<String> = std::env::args()
        .skip_while(|word| word != "--hold-out")
        .skip(1)
        .collect();
    let all = load(&own.join("../.."))?;
    let (unseen, seen): (Vec<&Case>, Vec<&Case>) = all
        .iter()
        .partition(|case| held_out.iter().any(|name| case.file.contains(name)));
    let (by_route, dialogues): (Vec<&Case>, Vec<&Case>) = seen.iter().partition(|case| case.json["topic"] == "massive");
    let mut weights = Table::zeros();
    let mut lasting = all_examples(&by_route, &weights);
    for _ in 0..PASSES {
        let mut examples = all_examples(&dialogues, &weights);
        weights = learn::fit(&mut examples.iter_mut().chain(&mut lasting).collect::<Vec<_>>());
    }
    if unseen.is_empty() {
        std::fs::write(own.join("src/weights.bin"), weights.to_bytes())?;
    }
    score(&unseen, &weights);
    Ok(())
}
