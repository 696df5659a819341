//! From labelled cases to examples to learn from: each message's readings, and which of them are right.

use guanjia_understand::{Intent, Reading, Step, Understanding, understand_with};
use serde_json::{Map, Value};

use crate::cases::Case;
use crate::learn::{Example, Table};
use crate::sources::LESSON;
use crate::stand_in::Home;

const DEFAULT_NOW: &str = "2027-01-04T10:00";

/// The reading that a message which only sets the scene stands for. Those are in the plainest words.
fn plain_reading<'a>(message: &str, understanding: &'a Understanding) -> Option<&'a Reading> {
    let has = |words: &[&str]| words.iter().any(|word| message.to_lowercase().contains(word));
    let starts = |words: &[&str]| words.iter().any(|word| message.to_lowercase().starts_with(word));
    let has_a_time = understanding
        .readings
        .iter()
        .any(|reading| reading.intent == Intent::AddReminder);
    let is_errand = starts(&["記一下寫", "記一下買", "記一下繳", "記一下打"]);
    let intent = match () {
        () if starts(&["記住", "remember that"]) => Intent::AddFact,
        () if starts(&["新增待辦"]) || is_errand || has(&["to my todo list"]) => Intent::AddTodo,
        () if starts(&["新增行程"]) || has(&["to my calendar"]) => Intent::AddEvent,
        () if starts(&["把", "add "]) && has(&["清單", " list"]) => Intent::AddItems,
        () if has(&["提醒我", "remind me to"]) && has_a_time => Intent::AddReminder,
        () if starts(&["提醒我", "remind me to"]) => Intent::AddTodo,
        () => return None,
    };
    let is_clean = |title: &str| {
        ![
            "提醒我",
            "新增",
            "記一下",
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
    let lists_several = intent == Intent::AddItems && has(&["、", ", "]);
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
            if lists_several {
                reading.steps.len()
            } else {
                usize::from(reading.steps.len() == 1)
            },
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
        .map(|(reading, _)| {
            if reading.is_a_command() {
                i32::MIN
            } else {
                reading.merit
            }
        })
        .max();
    for (reading, is_right) in readings.iter_mut().zip(&mut is_right) {
        // If no reading is right, the best that can be learnt is not to act.
        *is_right = best.map_or(reading.intent == Intent::Nothing, |best| {
            // A command that is right is as good as the best of the others.
            *is_right && (reading.is_a_command() || reading.merit == best)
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
pub fn set_scene(case: &Case, weights: &Table, examples: &mut Vec<Example>) -> Option<Home> {
    let now: jiff::civil::DateTime = case.json["now"].as_str().unwrap_or(DEFAULT_NOW).parse().ok()?;
    let mut home = Home::new(now.in_tz("Asia/Taipei").ok()?);
    for message in case.json["among"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
    {
        let understanding = understand_with(message, &home.dialogue(), weights);
        let after = plain_reading(message, &understanding).and_then(|reading| home.after(&reading.steps));
        home = after.unwrap_or(home);
    }
    if case.json["scene"] == "todos" {
        let todo = |number| Step {
            route: "todo.add",
            arguments: Map::from_iter([("title".to_owned(), Value::from("…".repeat(number)))]),
        };
        home = home.after(&(1..=9).map(todo).collect::<Vec<_>>())?;
        home.lose_focus();
    }
    home.has_a_plan = case.json["scene"] == "plan";
    home.set_others_aside(case.json["other_rung"] == true);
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
            // A lesson is of no use unless its scene is set as surely.
            let weight = if case.weight == LESSON {
                LESSON
            } else {
                case.weight / 2.0
            };
            examples.push(example(understanding, is_right, weight));
        }
    }
    if case.json["rung"] == true {
        home.ring()?;
    }
    Some(home)
}

fn examples_of(case: &Case, weights: &Table) -> Vec<Example> {
    let mut examples = Vec::new();
    let (Some(home), Some(message)) = (set_scene(case, weights, &mut examples), case.messages().pop()) else {
        return examples;
    };
    let mut understanding = understand_with(message, &home.dialogue(), weights);
    let longest = if message.is_ascii() { 22 } else { 7 };
    let thanks = ["thank", "Thank", "謝"].iter().any(|word| message.contains(word));
    let is_short = message.chars().count() <= if thanks { 2 * longest } else { longest };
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
    let is_right: Vec<bool> = understanding.readings.iter().map(is_right).collect();
    // A request of ours that no reading gets exactly must not teach that it is none.
    if (case.json["is_ours"] == true || case.json["topic"] == "command") && !is_right.contains(&true) {
        return examples;
    }
    // An exact command is taken whatever the weights say, so a label against it could only teach them something false.
    if understanding.exact().is_some_and(|exact| !case.accepts(&home, exact)) {
        return examples;
    }
    if case.json["not_routes"].is_array() || case.is_quiet() {
        // All that is known is what is wrong, so no other reading is preferred.
        understanding.readings.iter_mut().for_each(|reading| reading.merit = 0);
    }
    examples.push(example(understanding, is_right, case.weight));
    examples
}

pub fn all_examples(cases: &[&Case], weights: &Table) -> Vec<Example> {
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
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
