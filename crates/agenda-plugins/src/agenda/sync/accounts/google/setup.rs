//! Signing in to Google with a client of the owner's own, and listing their calendars and task lists.

use guanjia_documents::read_text_file;
use guanjia_engine::Context;
use guanjia_engine::services::oauth::{self, Client, Redirect};
use guanjia_engine::services::secrets;
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use serde_json::Value;

use super::api::{self, Api, SERVICE, text_in};
use crate::agenda::calendar::sources::{Contents, Source};

const AUTHORIZE: &str = "https://accounts.google.com/o/oauth2/v2/auth";
const TOKEN: &str = "https://oauth2.googleapis.com/token";
const SCOPES: [&str; 3] = ["calendar.events", "calendar.calendarlist.readonly", "tasks"];

/// What a sign-in has found.
#[derive(Default)]
pub(in crate::agenda) struct Found {
    /// Each calendar and list, with its name.
    pub(in crate::agenda) calendars: Vec<(String, Source, Contents)>,
    /// Why the calendars or the lists were left out, if one of the two was.
    pub(in crate::agenda) left_out: Option<Error>,
}

/// Has the owner sign in, and keeps the login as the secret `name`. The client of an `earlier` login is used again if
/// they give no other.
pub(in crate::agenda) fn sign_in(cx: &Context, name: &str, earlier: Option<&str>) -> Result<Found> {
    let earlier = earlier.and_then(|earlier| oauth::identity(cx, earlier));
    let scopes = SCOPES.map(|scope| format!("https://www.googleapis.com/auth/{scope}"));
    let wishes = [
        ("scope", scopes.join(" ")),
        ("access_type", "offline".to_owned()),
        ("prompt", "consent".to_owned()),
    ];
    let client = Client {
        service: SERVICE.to_owned(),
        authorize_url: api::endpoint(cx, AUTHORIZE)?.into(),
        token_url: api::endpoint(cx, TOKEN)?.into(),
        identity: ask_for_the_client(cx, earlier)?,
        wishes: wishes.map(|(name, value)| (name.to_owned(), value)).into(),
    };
    oauth::sign_in(cx, name, client, &Redirect::open()?)?;

    let mut found = Found::default();
    for listed in [calendars(cx, name), task_lists(cx, name)] {
        match listed {
            Ok(calendars) => found.calendars.extend(calendars),
            // The owner can leave one API off, or untick its box.
            Err(error) if error.kind == ErrorKind::Config && found.left_out.is_none() => found.left_out = Some(error),
            Err(error) => return Err(error),
        }
    }
    Ok(found)
}

fn ask_for_the_client(cx: &Context, earlier: Option<Vec<(String, String)>>) -> Result<Vec<(String, String)>> {
    let answer = match earlier {
        Some(earlier) => match secrets::ask(cx, msg!("google-ask-client-again")) {
            Ok(answer) => answer,
            Err(_) => return Ok(earlier),
        },
        None => {
            cx.tell(View::of(cx.say(msg!("google-steps"))));
            secrets::ask(cx, msg!("google-ask-client"))?
        }
    };
    let (id, secret) = if answer.ends_with(".googleusercontent.com") {
        (answer, secrets::ask(cx, msg!("google-ask-secret"))?)
    } else {
        // A file that is dragged into a terminal arrives quoted.
        let path = shlex::split(&answer).and_then(|words| <[String; 1]>::try_from(words).ok());
        let file = read_text_file(&cx.owners_path(path.as_ref().map_or(&answer, |[path]| path)))
            .ok()
            .flatten();
        let file: Value = file
            .and_then(|text| serde_json::from_str(&text).ok())
            .unwrap_or_default();
        let client = &file["installed"];
        (
            text_in(client, "client_id").to_owned(),
            text_in(client, "client_secret").to_owned(),
        )
    };
    if id.is_empty() {
        return Err(Error::invalid(msg!("google-bad-client")));
    }
    Ok(vec![("client_id".to_owned(), id), ("client_secret".to_owned(), secret)])
}

fn calendars(cx: &Context, secret: &str) -> Result<Vec<(String, Source, Contents)>> {
    let api = Api::new(cx, api::CALENDAR, secret)?;
    let query = [("maxResults", "250"), ("minAccessRole", "reader")];
    let one = |calendar: &Value| {
        let name = calendar["summaryOverride"]
            .as_str()
            .unwrap_or(text_in(calendar, "summary"));
        let source = Source::GoogleCalendar {
            id: text_in(calendar, "id").to_owned(),
            secret: secret.to_owned(),
        };
        let contents = Contents {
            is_read_only: calendar["accessRole"] == "reader",
            ..Contents::default()
        };
        (name.to_owned(), source, contents)
    };
    Ok(api
        .all(cx, &["users", "me", "calendarList"], &query)?
        .iter()
        .map(one)
        .collect())
}

fn task_lists(cx: &Context, secret: &str) -> Result<Vec<(String, Source, Contents)>> {
    let api = Api::new(cx, api::TASKS, secret)?;
    let one = |list: &Value| {
        let source = Source::GoogleTasks {
            id: text_in(list, "id").to_owned(),
            secret: secret.to_owned(),
        };
        let contents = Contents {
            has_events: false,
            has_todos: true,
            is_read_only: false,
        };
        (text_in(list, "title").to_owned(), source, contents)
    };
    Ok(api
        .all(cx, &["users", "@me", "lists"], &[("maxResults", "100")])?
        .iter()
        .map(one)
        .collect())
}
