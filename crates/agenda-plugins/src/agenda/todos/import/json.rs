//! JSON: an array of todos or one a line, Taskwarrior's export, and Google Takeout's Tasks.json.

use std::collections::HashSet;

use guanjia_messages::{Error, Result, msg};
use serde_json::{Map, Value};

use super::table::Table;

type Object = Map<String, Value>;

pub(super) fn read(text: &str) -> Result<Table> {
    let broken = |error: serde_json::Error| Error::invalid(msg!("import-bad-json", cause = error.to_string()));
    let mut values: Vec<Value> = serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(broken)?;
    let objects: Vec<Object> = match values.as_mut_slice() {
        [takeout]
            if takeout["kind"]
                .as_str()
                .is_some_and(|kind| kind.starts_with("tasks#task")) =>
        {
            from_google(takeout)
        }
        [only] => serde_json::from_value(list_within(only.take())).map_err(broken)?,
        _ => serde_json::from_value(values.into()).map_err(broken)?,
    };
    let is_taskwarrior = objects
        .iter()
        .any(|task| task.contains_key("description") && task.contains_key("entry"));
    let objects = if is_taskwarrior {
        from_taskwarrior(objects)
    } else {
        objects
    };
    let fields = |object: Object| object.into_iter().map(|(name, value)| (name, cell(value))).collect();
    Ok(Table::of_records((1..).zip(objects.into_iter().map(fields))))
}

/// An array as it is, the todos of a wrapper such as `{"todos": […]}`, or else a lone todo.
fn list_within(mut value: Value) -> Value {
    if value.is_array() {
        return value;
    }
    let wrapped = ["todos", "tasks", "items", "data", "results"]
        .into_iter()
        .find(|name| value[name].is_array());
    match wrapped {
        Some(name) => value[name].take(),
        None => Value::Array(vec![value]),
    }
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(items) => items.into_iter().map(cell).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

fn rename(object: &mut Object, from: &str, to: &str) {
    if let Some(value) = object.shift_remove(from) {
        object.insert(to.to_owned(), value);
    }
}

/// The tasks of every list under `node`.
fn from_google(node: &Value) -> Vec<Object> {
    let mut tasks = Vec::new();
    let mut repeating = HashSet::new();
    for item in node["items"].as_array().into_iter().flatten() {
        let Some(mut task) = item.as_object().cloned() else {
            continue;
        };
        if item["kind"] != "tasks#task" && item.get("status").is_none() {
            tasks.extend(from_google(item));
            continue;
        }
        // Google keeps the blank line that was added to a list and never typed in.
        let is_blank = ["title", "notes"]
            .iter()
            .all(|name| item[name].as_str().is_none_or(|text| text.trim().is_empty()));
        if task.shift_remove("deleted") == Some(true.into()) || is_blank {
            task.insert("status".to_owned(), "deleted".into());
        }
        // A due date is written as its midnight in UTC, whatever the owner's zone.
        let scheduled = item["scheduled_time"]
            .as_array()
            .into_iter()
            .flatten()
            .find(|time| time["current"] != false);
        if let Some(due) = item["due"]
            .as_str()
            .or(scheduled.and_then(|time| time["start"].as_str()))
        {
            let midnight = due
                .parse::<jiff::Timestamp>()
                .ok()
                .filter(|at| at.as_second() % 86_400 == 0);
            let due = midnight.map_or_else(|| due.to_owned(), |at| at.strftime("%F").to_string());
            task.insert("due".to_owned(), due.into());
        }
        // Each date of a repeating task is a task of its own. The first that is still open takes the repeat.
        if let Some(id) = task.shift_remove("task_recurrence_id")
            && item["status"] != "completed"
            && repeating.insert(id.to_string())
        {
            let recurrence = node["recurrences"]
                .as_array()
                .into_iter()
                .flatten()
                .find(|recurrence| recurrence["id"] == id);
            let rule = recurrence.and_then(|recurrence| google_rule(&recurrence["schedule"]["interval"]));
            task.insert("repeat".to_owned(), rule.map_or(id, Value::from));
        }
        rename(&mut task, "completed", "completed_at");
        task.insert("list".to_owned(), node["title"].clone());
        for name in [
            "kind",
            "etag",
            "selfLink",
            "updated",
            "position",
            "hidden",
            "task_type",
            "scheduled_time",
        ] {
            task.shift_remove(name);
        }
        tasks.push(task);
    }
    tasks
}

/// Google's `interval` as an `RRULE`. A monthly or yearly one falls on the task's own day.
fn google_rule(interval: &Value) -> Option<String> {
    let frequency = ["daily", "weekly", "monthly", "yearly"]
        .into_iter()
        .find(|name| interval[name].is_object())?;
    let mut rule = format!(
        "FREQ={frequency};INTERVAL={}",
        interval["interval_multiplier"].as_u64().unwrap_or(1)
    );
    let weekdays = interval["weekly"]["day_of_week"].as_array().into_iter().flatten();
    let weekdays: Vec<&str> = weekdays.filter_map(|day| day.as_str()?.get(..2)).collect();
    if !weekdays.is_empty() {
        rule += &format!(";BYDAY={}", weekdays.join(","));
    }
    // "The second Tuesday" is written in a way that is not known.
    (frequency == "weekly" || !interval[frequency].to_string().contains("week")).then_some(rule)
}

/// A repeating task is a template with an instance for each of its dates. Here it is one todo, with the earliest date
/// that is still open.
fn from_taskwarrior(mut tasks: Vec<Object>) -> Vec<Object> {
    let text = |task: &Object, name: &str| task.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
    let is_open = |task: &Object| matches!(text(task, "status").as_str(), "pending" | "waiting");
    let mut open_instances: Vec<&Object> = tasks
        .iter()
        .filter(|task| is_open(task) && task.contains_key("parent"))
        .collect();
    open_instances.sort_by_key(|task| text(task, "due"));
    let mut templates_in_use = HashSet::new();
    let mut later_instances = HashSet::new();
    for instance in open_instances {
        if !templates_in_use.insert(text(instance, "parent")) {
            later_instances.insert(text(instance, "uuid"));
        }
    }
    tasks.retain(|task| {
        !templates_in_use.contains(&text(task, "uuid")) && !later_instances.contains(&text(task, "uuid"))
    });
    for task in &mut tasks {
        let annotations = task.shift_remove("annotations").unwrap_or_default();
        let notes: Vec<&str> = annotations
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|note| note["description"].as_str())
            .collect();
        task.insert("note".to_owned(), notes.join("\n").into());
        for (from, to) in [
            ("description", "title"),
            ("entry", "created_at"),
            ("end", "completed_at"),
        ] {
            rename(task, from, to);
        }
        for name in ["uuid", "modified", "urgency", "parent", "mask", "imask", "rtype"] {
            task.shift_remove(name);
        }
    }
    tasks
}
