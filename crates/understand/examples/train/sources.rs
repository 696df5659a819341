//! Where the cases come from: `data/dialogues`, the plugins' routing cases, and the training sets in `../shared/data`.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::cases::Case;

/// The weight of a case that was written to teach one thing.
pub const LESSON: f32 = 4.0;
/// The weight of a row of MASSIVE. They are short, and differ from their look-alikes in few words.
const MASSIVE: f32 = 2.5;
const FOLDS: usize = 5;

fn rows(path: &Path) -> Result<Vec<Value>, Box<dyn Error>> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(text
        .lines()
        .filter(|line| !line.is_empty())
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?)
}

fn files_under(folder: PathBuf) -> Result<Vec<PathBuf>, walkdir::Error> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.map(|entry| entry.map(walkdir::DirEntry::into_path)).collect()
}

pub fn load(root: &Path) -> Result<Vec<Case>, Box<dyn Error>> {
    let shared = root.join("../shared/data");
    let mut all = Vec::new();
    let mut add = |path: &Path, weight: f32, convert: fn(Value) -> Vec<Value>| -> Result<(), Box<dyn Error>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        for (position, json) in rows(path)?.into_iter().flat_map(convert).enumerate() {
            all.push(Case {
                file: name.to_string(),
                fold: (weight != LESSON).then_some(position % FOLDS),
                json,
                weight,
            });
        }
        Ok(())
    };
    let mut dialogues = files_under(root.join("data/dialogues"))?;
    dialogues.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    dialogues.extend(["zh-TW", "en"].map(|name| shared.join(format!("dialogues/{name}.train.jsonl"))));
    for path in dialogues {
        let is_lessons = path.ends_with("kinds.jsonl") || path.ends_with("rings.jsonl");
        add(&path, if is_lessons { LESSON } else { 1.0 }, |row| vec![row])?;
    }
    for name in ["zh-TW", "en-US"] {
        add(
            &shared.join(format!("requests/massive/{name}.train.jsonl")),
            MASSIVE,
            from_massive,
        )?;
    }
    for path in files_under(root.join("crates"))? {
        if path.ends_with("cases.jsonl") {
            add(&path, LESSON, from_routing_case)?;
        }
    }
    Ok(all)
}

/// A row of MASSIVE as a case. Its sentences about other things teach what is no request of ours.
fn from_massive(row: Value) -> Vec<Value> {
    let routes: &[&str] = match row["intent"].as_str().unwrap_or_default() {
        "weather_query" => &["weather"],
        "datetime_query" => &["clock"],
        "alarm_set" => &["reminder.add"],
        "alarm_query" => &["reminder.list"],
        "calendar_set" => &["reminder.add", "calendar.add", "todo.add"],
        "calendar_query" => &[
            "calendar.list",
            "todo.list",
            "reminder.list",
            "calendar.free",
            "calendar.week",
            "brief",
            "agenda.find",
        ],
        "lists_query" => &["todo.list"],
        "lists_createoradd" => &["todo.add"],
        "audio_volume_up" | "audio_volume_down" | "audio_volume_mute" | "audio_volume_other" => &["volume"],
        "play_music" => &["music"],
        "email_query" => &["mail.list"],
        // Some rows of these are requests of ours and some are not, and the label does not say which.
        "music_settings" | "general_greet" | "datetime_convert" => return Vec::new(),
        "alarm_remove" | "calendar_remove" | "lists_remove" => {
            return vec![json!({"say": [row["text"]], "absent": true, "topic": "massive", "intent": row["intent"]})];
        }
        _ => &[],
    };
    let args = match row["intent"].as_str().unwrap_or_default() {
        "play_music" => json!({"song": slots(&row, &["artist_name", "song_name", "music_genre"])}),
        "email_query" => json!({"words": slots(&row, &["person", "relation", "business_name"])}),
        _ => json!({}),
    };
    let has_slots = args.as_object().is_some_and(|args| args.values().any(Value::is_string));
    vec![
        json!({"say": [row["text"]], "routes": routes, "args": args, "is_ours": has_slots, "topic": "massive", "intent": row["intent"]}),
    ]
}

/// The words of a row of MASSIVE from the first to the last of its slots of these `kinds`.
fn slots<'a>(row: &'a Value, kinds: &[&str]) -> Option<&'a str> {
    let text = row["text"].as_str()?;
    let marked = row["annotated"]
        .as_str()?
        .split('[')
        .filter_map(|slot| slot.split_once(']')?.0.split_once(" : "));
    let values: Vec<&str> = marked
        .filter(|(kind, _)| kinds.contains(kind))
        .map(|(_, value)| value)
        .collect();
    let last = values.last()?;
    text.get(text.find(values.first()?)?..text.rfind(last)? + last.len())
}

/// A plugin's routing case and its look-alike, as dialogues.
fn from_routing_case(row: Value) -> Vec<Value> {
    let case = |sentence: &Value, field: &str| {
        let say: Vec<&Value> = row["after"]
            .as_array()
            .into_iter()
            .flatten()
            .chain([sentence])
            .collect();
        let routes = Vec::from_iter(row["route"].as_str());
        // A reading may take another route of the agenda to the same end, and that teaches nothing.
        let is_ours = routes.iter().any(|route| {
            ["todo", "reminder", "calendar", "memory", "agenda"]
                .iter()
                .any(|own| route.starts_with(own))
        });
        json!({"say": say, field: routes, "is_ours": is_ours, "args": row["args"], "scene": row["drafts"].get("planner").map(|_| "plan"), "topic": "routing", "now": "2026-12-23T10:00"})
    };

    [case(&row["say"], "routes")]
        .into_iter()
        .chain(row["mirror"].is_string().then(|| case(&row["mirror"], "not_routes")))
        .collect()
}

/// More cases, each with the title of another of its kind and language, so that no wording is tied to one title.
/// Times need no such thing, because the features mask them.
pub fn recombined(cases: &[Case]) -> Vec<Case> {
    let mut simple: Vec<(String, &str, &Case)> = Vec::new();
    for case in cases
        .iter()
        .filter(|case| case.weight == 1.0 && case.json["has"].is_array())
    {
        let (messages, records) = (case.messages(), case.json["has"].as_array());
        let ([message], Some([record])) = (messages.as_slice(), records.map(Vec::as_slice)) else {
            continue;
        };
        let title = record["most"]
            .as_str()
            .filter(|title| message.matches(title).count() == 1 && record["place"].is_null());
        let group = format!("{} {} {}", record["kind"], message.is_ascii(), record["list"]);
        simple.extend(title.map(|title| (group, title, case)));
    }
    fastrand::Rng::with_seed(19).shuffle(&mut simple);
    simple.sort_by(|a, b| a.0.cmp(&b.0));
    let pairs = simple.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let swap = |pair: &[(String, &str, &Case)]| {
        let [(_, own, case), (_, other, donor)] = [&pair[0], &pair[1]];
        let mut json = case.json.clone();
        json["say"] = json!([case.messages()[0].replace(own, other)]);
        for field in ["title", "most"] {
            json["has"][0][field] = donor.json["has"][0][field].clone();
        }
        Case {
            file: case.file.clone(),
            fold: None,
            json,
            weight: 0.5,
        }
    };
    pairs.map(swap).collect()
}

/// The requests in `cases` that cancel or move something by name, said with nothing stored.
pub fn without_their_scenes(cases: &[Case]) -> Vec<Case> {
    const VERBS: &str = "cancel |delete |remove |move |reschedule |push |取消|刪|移除|改到|改成|移到|延到|挪到";
    let mut made = Vec::new();
    for case in cases.iter().filter(|case| case.json["topic"] == "change") {
        let Some(message) = case.messages().pop() else { continue };
        let lowered = message.to_lowercase();
        let says_it_outright = VERBS.split('|').any(|verb| lowered.contains(verb));
        if says_it_outright && case.names_its_scene() {
            made.push(Case {
                file: "absent".to_owned(),
                fold: None,
                json: json!({"topic": "change", "say": [message], "absent": true, "is_ours": true}),
                weight: 0.5,
            });
        }
    }
    made
}

/// Cases in the plainest words, with the titles and facts that set the scene in `cases`. The writers of the dialogues
/// were asked for variety, so these forms would otherwise be rare among the messages on trial.
pub fn plain(cases: &[Case]) -> Vec<Case> {
    const TOMORROW: &str = "2027-01-05T15:00";
    // What a message that sets the scene has before and after its title, and then a new message, its kind and its time.
    let forms = [
        ("新增待辦 ", "", "記一下{}", "todo", None),
        ("新增待辦 ", "", "提醒我{}", "todo", None),
        ("新增待辦 ", "", "明天下午三點提醒我{}", "reminder", Some(TOMORROW)),
        ("新增待辦 ", "", "提醒我明天下午3點{}", "reminder", Some(TOMORROW)),
        ("記住", "", "記一下 {}", "fact", None),
        ("add ", " to my todo list", "remind me to {}", "todo", None),
        (
            "add ",
            " to my todo list",
            "remind me to {} tomorrow at 3pm",
            "reminder",
            Some(TOMORROW),
        ),
        ("remember that ", "", "note that {}", "fact", None),
    ];
    let messages: BTreeSet<&str> = cases
        .iter()
        .flat_map(|case| case.messages().into_iter().rev().skip(1))
        .collect();
    let mut made = Vec::new();
    for (before, after, form, kind, at) in forms {
        let titles = messages
            .iter()
            .filter_map(|message| message.strip_prefix(before)?.strip_suffix(after));
        for title in titles.step_by(3) {
            let record = json!({"kind": kind, "title": title, "at": at.map_or(json!([]), Value::from)});
            let json = json!({"topic": kind, "say": [form.replace("{}", title)], "has": [record]});
            made.push(Case {
                file: "plain".to_owned(),
                fold: None,
                json,
                weight: 0.5,
            });
        }
    }
    made
}
