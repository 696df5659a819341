//! The labelled sentences, and whether a reading does what a label expects.

use guanjia_understand::{Intent, Kind, Reading};
use guanjia_when::text::fold;
use jiff::ToSpan;
use jiff::civil::DateTime;
use serde_json::{Value, json};

use crate::stand_in::{Home, Stored};

/// The arguments that a case with `routes` can give in `args`. Any other is not compared.
const CHECKED_ARGUMENTS: [&str; 18] = [
    "overdue",
    "done",
    "id",
    "query",
    "prompt",
    "task",
    "note",
    "zone",
    "following",
    "title",
    "text",
    "list",
    "change",
    "level",
    "action",
    "song",
    "words",
    "place",
];

/// A dialogue in the format that `data/dialogues/README.md` gives. One that is labelled only by route has `routes`.
pub struct Case {
    pub file: String,
    /// Which fifth of its file it is in. A case that is never held out is in none.
    pub fold: Option<usize>,
    pub json: Value,
    pub weight: f32,
}

impl Case {
    pub fn messages(&self) -> Vec<&str> {
        self.json["say"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    /// Whether the last message has a telling word of the first: five letters, or two Chinese characters that end it.
    pub fn names_its_scene(&self) -> bool {
        let messages = self.messages();
        let [first, .., last] = messages[..] else { return false };
        if first.is_ascii() {
            let is_telling = |word: &&str| word.len() > 4 && !"remind calendar tomorrow shopping every".contains(word);
            return first
                .split(' ')
                .filter(is_telling)
                .any(|word| last.contains(word) && !word.ends_with("day"));
        }
        let ending: Vec<char> = first.chars().rev().take(2).collect();
        last.contains(&ending.iter().rev().collect::<String>())
    }

    pub fn is_quiet(&self) -> bool {
        self.json["topic"] == "quiet" || self.json["routes"] == json!([])
    }

    /// Whether `reading`, in the home `before`, gives what the case expects.
    pub fn accepts(&self, before: &Home, reading: &Reading) -> bool {
        let case = &self.json;
        let route = reading.steps.first().map_or("", |step| step.route);
        // A routing case can have no route only because the tool refuses it, as for 2月30日.
        let is_refused = || case["topic"] == "routing" && before.after(&reading.steps).is_none();
        if self.is_quiet() {
            return reading.steps.is_empty() || is_refused();
        }
        if case["absent"] == true {
            return reading.intent == Intent::Absent;
        }
        if let Some(routes) = case["not_routes"].as_array() {
            return !routes.contains(&route.into()) || is_refused();
        }
        let after = before.after(&reading.steps).filter(|_| !reading.steps.is_empty());
        if let Some(routes) = case["routes"].as_array() {
            if !routes.contains(&route.into()) {
                return false;
            }
            // Such a case does not store the reminders and events that it gives the numbers of.
            let is_numbered = case["topic"] == "command" && case["args"]["id"].is_number();
            let is_as_given = |name: &str| {
                let (wanted, got) = (&case["args"][name], reading.steps[0].arguments.get(name));
                match wanted.as_str() {
                    // The clock's tool works its zone out from the place.
                    Some(_) if name == "zone" && route == "clock" => true,
                    Some(_) => options(wanted).any(|option| got.is_some_and(|got| got == option)),
                    // A routing case gives the number that its record has in the product, which the stand-in may not share.
                    None if name == "id" && case["topic"] == "routing" => true,
                    None => wanted.is_null() || got == Some(wanted),
                }
            };
            let has_spare_words = case["topic"] == "command"
                && case["args"]["words"].is_null()
                && reading.steps[0].text("words").is_some();
            return (after.is_some() || is_numbered)
                && reading.intent != Intent::Several
                && !has_spare_words
                && CHECKED_ARGUMENTS.into_iter().all(is_as_given);
        }
        let Some(after) = after else {
            return false;
        };
        let is_stored_right = match case["has"].as_array() {
            Some(wanted) => after.own_records().is_some_and(|own| holds(&after, wanted, own)),
            None => after.records == before.records,
        };
        if case["route"].is_string() {
            return is_stored_right && case["route"] == route;
        }
        if case["topic"] == "other" {
            return route == "clock.days_off" || (route == "clock" && is_about_a_date(case));
        }
        let shown = after.shown.to_lowercase();
        let appears = |words: &Value| options(words).any(|option| shown.contains(&option.to_lowercase()));
        let each = |field: &str| case[field].as_array().into_iter().flatten();
        is_stored_right && each("shows").all(appears) && !each("hides").any(appears)
    }
}

/// Sums and units are the calculator's, which has a grammar of its own.
fn is_about_a_date(case: &Value) -> bool {
    let said = fold(&case["say"].to_string());
    [
        "几点",
        "几号",
        "几月",
        "拜几",
        "期几",
        "周几",
        "历",
        "几天",
        "哪天",
        "哪一天",
        "时候",
        " time ",
        " day",
        "date",
        "when",
    ]
    .iter()
    .any(|word| said.contains(word))
}

fn options(value: &Value) -> impl Iterator<Item = &str> {
    value.as_str().unwrap_or_default().split('|')
}

fn is_subsequence(short: &str, long: &str) -> bool {
    let mut rest = long.to_lowercase().chars().collect::<Vec<char>>().into_iter();
    short
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .all(|c| rest.any(|other| other == c))
}

fn is_time(wanted: &Value, got: DateTime) -> bool {
    options(wanted).any(|option| got.to_string().starts_with(option))
}

fn fits(home: &Home, wanted: &Value, got: &Stored) -> bool {
    let kind = if got.is_done { "done" } else { got.kind.name() };
    let has = |field: &str| !wanted[field].is_null();
    let times = home.times(got, 3);
    let has_times = match &wanted["at"] {
        Value::Null => true,
        Value::Array(all) => {
            all.len() == times.len() && all.iter().zip(&times).all(|(wanted, got)| is_time(wanted, *got))
        }
        one => times.len() == 1 && is_time(one, times[0]),
    };
    let list = got.list.as_deref().unwrap_or_default().to_lowercase();
    let is_list = |name: &str| {
        list.contains(&name.to_lowercase()) || [name, &list].iter().all(|name| ["購物", "shopping"].contains(name))
    };
    options(&wanted["kind"]).any(|option| option == kind)
        && options(&wanted["title"]).any(|title| is_subsequence(title, &got.title))
        && wanted["most"]
            .as_str()
            .is_none_or(|most| is_subsequence(&got.title, most))
        && has_times
        && (!has("last")
            || home
                .times(got, 400)
                .pop()
                .is_some_and(|last| is_time(&wanted["last"], last)))
        && (!has("end") || got.kind != Kind::Event || is_time(&wanted["end"], times[0] + got.minutes.minutes()))
        && is_subsequence(
            wanted["place"].as_str().unwrap_or_default(),
            &[got.place.as_str(), &got.title].concat(),
        )
        && (!has("list") || options(&wanted["list"]).any(is_list))
}

/// Whether `records` are exactly those `wanted`. An alert may also be a reminder of its own.
fn holds(home: &Home, wanted: &[Value], records: Vec<&Stored>) -> bool {
    let Some((first, rest)) = wanted.split_first() else {
        return records.is_empty();
    };
    (0..records.len())
        .filter(|position| fits(home, first, records[*position]))
        .any(|position| {
            let mut others = records.clone();
            let got = others.remove(position);
            let alert = got
                .alert_minutes
                .or((got.kind == Kind::Event).then_some(10))
                .zip(home.times(got, 1).pop());
            let mut rest = rest.to_vec();
            if !first["alert"].is_null()
                && !alert.is_some_and(|(minutes, start)| is_time(&first["alert"], start - minutes.minutes()))
            {
                rest.push(json!({"kind": "reminder", "title": "", "at": first["alert"]}));
            }
            holds(home, &rest, others)
        })
}
