//! The dialogues again, in homes that hold other records. Each was written for an empty home, but an owner's next
//! sentence usually follows a receipt for something else, which it must leave alone.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::cases::Case;

const MOST_OTHER_RECORDS: usize = 5;
/// The share of homes in which one of the other reminders has rung and has not been answered.
const SHARE_RINGING: f32 = 0.2;
/// How the messages start that set a scene by storing one record.
const PLAIN_STARTS: [&str; 9] = [
    "新增",
    "把",
    "記住",
    "明天",
    "每天",
    "add ",
    "remind me to ",
    "remember that ",
    "every day",
];

/// Every other one of `cases`, with `among` set to some messages that store unrelated records first.
pub fn lived_in(cases: &[Case]) -> Vec<Case> {
    let dialogues: Vec<&Case> = cases.iter().filter(|case| case.weight == 1.0).collect();
    let scenes: BTreeSet<&str> = dialogues
        .iter()
        .flat_map(|case| case.messages().into_iter().rev().skip(1))
        .filter(|message| PLAIN_STARTS.iter().any(|start| message.starts_with(start)))
        .collect();
    let (english, chinese): (Vec<&str>, Vec<&str>) = scenes.into_iter().partition(|message| message.is_ascii());
    let mut random = fastrand::Rng::with_seed(19);
    let mut made = Vec::new();
    for case in dialogues.into_iter().step_by(2) {
        let is_chinese = case.messages().concat().contains(guanjia_when::text::is_han);
        let scenes = if is_chinese { &chinese } else { &english };
        let count = random.usize(1..=MOST_OTHER_RECORDS);
        let mut among: Vec<&str> = (0..count).filter_map(|_| random.choice(scenes).copied()).collect();
        among.retain(|scene| !is_about_the_same(case, scene));
        let mut json = case.json.clone();
        json["among"] = among.into();
        json["other_rung"] = (random.f32() < SHARE_RINGING).into();
        // The other records can make a label wrong, as for "cancel everything tomorrow". That must teach nothing.
        json["is_ours"] = Value::from(!case.is_quiet());
        made.push(Case {
            file: format!("lived-in {}", if is_chinese { "zh-TW" } else { "en" }),
            fold: None,
            json,
            weight: 0.5,
        });
    }
    made
}

/// Whether `scene` has the title of a record that `case` expects.
fn is_about_the_same(case: &Case, scene: &str) -> bool {
    let records = case.json["has"].as_array().into_iter().flatten();
    let mut titles = records.filter_map(|record| record["title"].as_str());
    titles.any(|title| !title.is_empty() && scene.to_lowercase().contains(&title.to_lowercase()))
}
