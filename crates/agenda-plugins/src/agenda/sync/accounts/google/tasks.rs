//! A Google task list. A task has a title, notes, a day and a tick, and Google chooses its id.

use std::collections::HashSet;

use guanjia_agenda::icalendar::Resource;
use guanjia_agenda::{Field, Item, Kind, Priority, Schedule};
use guanjia_engine::Context;
use guanjia_messages::{Msg, Result, msg, text};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::api::{self, Api, Request, text_in};
use crate::agenda::MAX_TITLE_CHARS;
use crate::agenda::sync::accounts::{Account, Written};
use crate::agenda::sync::inbox::Inbox;
use crate::agenda::sync::link::Version;

const MAX_NOTES_CHARS: usize = 8192;
/// Each poll reaches this far back before the last, for a change that was still on its way.
const OVERLAP: SignedDuration = SignedDuration::from_secs(60);

pub(in crate::agenda::sync::accounts) struct Tasks {
    api: Api,
    list: String,
}

/// `record` with only what a task has.
pub(in crate::agenda::sync::accounts) fn as_held(record: Item, owners: &TimeZone) -> Item {
    let due = record.schedule.as_ref().and_then(|schedule| schedule.first(owners));
    Item {
        schedule: due.map(|due| Schedule::due(owners.to_datetime(due.start).date(), None, None)),
        place: None,
        priority: Priority::default(),
        ..record
    }
}

fn version_of(task: &Value) -> Version {
    Version {
        href: text_in(task, "id").to_owned(),
        tag: text_in(task, "etag").to_owned(),
        text: task.to_string(),
    }
}

fn body_of(record: &Item, fields: &[Field]) -> Value {
    let mut body = json!({});
    for field in fields {
        match field {
            Field::Title => body["title"] = record.title.as_str().into(),
            Field::Note => {
                body["notes"] = json!(
                    record
                        .note
                        .as_ref()
                        .map(|note| note.chars().take(MAX_NOTES_CHARS).collect::<String>())
                )
            }
            Field::Time => {
                let day = record.schedule.as_ref().map(|due| due.start.wall().date());
                body["due"] = json!(day.map(|day| format!("{day}T00:00:00.000Z")));
            }
            Field::Done if record.done_at.is_some() => body["status"] = "completed".into(),
            Field::Done => {
                body["status"] = "needsAction".into();
                body["completed"] = Value::Null;
            }
            _ => {}
        }
    }
    body
}

impl Tasks {
    pub(in crate::agenda::sync::accounts) fn new(cx: &Context, list: &str, secret: &str) -> Result<Self> {
        Ok(Self {
            api: Api::new(cx, api::TASKS, secret)?,
            list: list.to_owned(),
        })
    }

    fn change(&self, cx: &Context, method: &'static str, there: &Version, body: Option<&Value>) -> Result<api::Reply> {
        let request = Request {
            body,
            if_match: Some(&there.tag),
            ..Request::new(method, &[])
        };
        self.api.send(
            cx,
            &Request {
                path: &["lists", &self.list, "tasks", &there.href],
                ..request
            },
        )
    }
}

impl Account for Tasks {
    /// The token is the day of the last whole reading, and Google's time at the last poll. The list is read whole once
    /// a day, since a change does not always show in a poll.
    fn fetch(&self, cx: &Context, token: Option<&str>, inbox: &Inbox) -> Result<String> {
        let today = cx.now().date().to_string();
        let since = token.and_then(|token| token.strip_prefix(&today)?.trim().parse::<Timestamp>().ok());
        let updated_min = since.map(|since| (since - OVERLAP).to_string());
        let mut query = vec![
            ("maxResults", "100"),
            ("showCompleted", "true"),
            ("showHidden", "true"),
            ("showDeleted", "true"),
        ];
        query.extend(updated_min.as_deref().map(|at| ("updatedMin", at)));
        let mut listed = HashSet::new();
        let mut polled_at = None;
        let last = self
            .api
            .each_page(cx, &["lists", &self.list, "tasks"], &query, |tasks, reply| {
                polled_at = polled_at.or(reply.at);
                let (deleted, present): (Vec<&Value>, Vec<&Value>) =
                    tasks.iter().partition(|task| task["deleted"] == true);
                listed.extend(present.iter().map(|task| text_in(task, "id").to_owned()));
                inbox.check_size(listed.len())?;
                let gone: Vec<String> = deleted.iter().map(|task| text_in(task, "id").to_owned()).collect();
                inbox.put(present.into_iter().map(version_of).collect(), &gone)
            })?;
        last.ok()?;
        if since.is_none() {
            inbox.keep_only(&listed)?;
        }
        Ok(polled_at.map(|at| format!("{today} {at}")).unwrap_or_default())
    }

    fn get(&self, cx: &Context, href: &str, _: Option<&Version>) -> Result<Option<Version>> {
        let reply = self
            .api
            .send(cx, &Request::new("GET", &["lists", &self.list, "tasks", href]))?;
        if matches!(reply.status, 404 | 410) {
            return Ok(None);
        }
        let task = reply.ok()?;
        Ok((task["deleted"] != true).then(|| version_of(&task)))
    }

    fn read(&self, cx: &Context, text: &str) -> Result<Resource, Msg> {
        let task: Value = serde_json::from_str(text).map_err(|_| msg!("ical-not-a-calendar"))?;
        let time = |name| text_in(&task, name).parse::<Timestamp>().ok();
        // The day is written as its midnight in UTC, whatever the owner's zone.
        let due = text_in(&task, "due").get(..10).and_then(|day| day.parse::<Date>().ok());
        let title = text::shorten(text_in(&task, "title").trim(), MAX_TITLE_CHARS - 1);
        let record = Item {
            uid: format!("google-task-{}", text_in(&task, "id")),
            note: Some(text_in(&task, "notes").trim().to_owned()).filter(|notes| !notes.is_empty()),
            schedule: due.map(|day| Schedule::due(day, None, None)),
            done_at: (task["status"] == "completed").then(|| time("completed").unwrap_or(cx.now().timestamp())),
            ..Item::new(Kind::Todo, title, Timestamp::UNIX_EPOCH)
        };
        Ok(Resource::of(record, time("updated")))
    }

    fn create(&self, cx: &Context, record: &Item, _: Option<&Version>) -> Result<Written> {
        let mut body = body_of(record, &Field::PLAIN);
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        let path = ["lists", &self.list, "tasks"];
        let reply = self.api.send(
            cx,
            &Request {
                body: Some(&body),
                ..Request::new("POST", &path)
            },
        )?;
        match reply.status {
            400 | 403 => reply.unwritten(""),
            _ => Ok(Written::Stored(version_of(&reply.ok()?))),
        }
    }

    fn update(&self, cx: &Context, there: &Version, record: &Item, fields: &[Field]) -> Result<Written> {
        let reply = self.change(cx, "PATCH", there, Some(&body_of(record, fields)))?;
        match reply.status {
            200 if reply.body["deleted"] == true => Ok(Written::Stale(there.href.clone())),
            200 => Ok(Written::Stored(version_of(&reply.ok()?))),
            _ => reply.unwritten(&there.href),
        }
    }

    fn delete(&self, cx: &Context, there: &Version) -> Result<Written> {
        let reply = self.change(cx, "DELETE", there, None)?;
        match reply.status {
            200..300 | 404 | 410 => Ok(Written::Deleted),
            _ => reply.unwritten(&there.href),
        }
    }
}
