//! The copy of each calendar: making it, and keeping it fresh without anyone waiting.

use std::io::Read;
use std::path::Path;

use guanjia_agenda::icalendar::{self, Contents};
use guanjia_engine::Context;
use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::services::{secrets, subprocess};
use guanjia_messages::{Error, Result, msg};
use guanjia_platform::files;
use guanjia_store::{Id, Json, UnixTime};
use guanjia_when::show;
use rusqlite::{Connection, OptionalExtension};

use super::dav::Account;
use super::{Calendar, Source, web};
use crate::agenda::calendar::settings;

const MAX_FILE_BYTES: u64 = 32 << 20;
/// Raising this has every file read again, for when the reader has learnt something.
const READER_VERSION: u32 = 3;
const MAX_PROBLEMS: usize = 20;

/// How things stand with a copy.
#[derive(Default)]
pub(in crate::agenda) struct State {
    pub(in crate::agenda) fetched_at: Option<UnixTime>,
    version: Option<String>,
    pub(in crate::agenda) failure: Option<String>,
    pub(in crate::agenda) problems: Vec<String>,
}

pub(in crate::agenda) struct Fetched {
    pub(in crate::agenda) contents: Contents,
    version: Option<String>,
}

pub(in crate::agenda) fn state(cx: &Context, calendar: Id<Calendar>) -> Result<State> {
    let sql = "SELECT fetched_at, version, failure, problems FROM calendar_copies WHERE calendar = ?";
    let row = cx.db().query_row(sql, [calendar], |row| row.try_into()).optional()?;
    Ok(row
        .map(|(fetched_at, version, failure, Json(problems))| State {
            fetched_at,
            version,
            failure,
            problems,
        })
        .unwrap_or_default())
}

fn version_of(path: &Path) -> Option<String> {
    let (size, seconds, nanoseconds) = files::version_of(&path.metadata().ok()?);
    Some(format!("{READER_VERSION} {size} {seconds} {nanoseconds}"))
}

fn parsed(cx: &Context, bytes: &[u8], place: String) -> Result<Contents> {
    let contents = icalendar::read(bytes, cx.now().time_zone());
    contents.ok_or_else(|| Error::invalid(msg!("calendar-unreadable", place = place)))
}

pub(in crate::agenda) fn from_file(cx: &Context, path: &Path) -> Result<Fetched> {
    let version = version_of(path);
    let mut bytes = Vec::new();
    let size = path.metadata().map_err(|error| Error::io(path, &error))?;
    if size.len() > MAX_FILE_BYTES {
        return Err(Error::invalid(msg!(
            "file-too-large",
            path = path,
            limit = MAX_FILE_BYTES >> 20
        )));
    } else if size.is_file() {
        let read = std::fs::File::open(path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
        read.map_err(|error| Error::io(path, &error))?;
    }
    Ok(Fetched {
        contents: parsed(cx, &bytes, path.display().to_string())?,
        version,
    })
}

pub(in crate::agenda) fn from_feed(cx: &Context, url: &url::Url) -> Result<Fetched> {
    Ok(Fetched {
        contents: parsed(cx, &web::feed(cx, url)?, web::host(url))?,
        version: None,
    })
}

pub(in crate::agenda) fn from_account(cx: &Context, account: &Account) -> Result<Fetched> {
    let mut all = Contents::default();
    for text in account.events(cx)? {
        let one = parsed(cx, text.as_bytes(), web::host(&account.url));
        let one = one.unwrap_or_else(|error| Contents {
            problems: vec![error.message],
            ..Contents::default()
        });
        all.series.extend(one.series);
        all.problems.extend(one.problems);
    }
    Ok(Fetched {
        contents: all,
        version: None,
    })
}

impl Fetched {
    pub(in crate::agenda) fn problems(&self, cx: &Context) -> Vec<String> {
        let all = &self.contents.problems;
        let rest = self.contents.problems.len().saturating_sub(MAX_PROBLEMS);
        all.iter()
            .take(MAX_PROBLEMS)
            .cloned()
            .chain((rest > 0).then(|| msg!("and-more", count = rest)))
            .map(|problem| cx.say(problem))
            .collect()
    }

    /// Makes this the copy of `calendar`.
    pub(in crate::agenda) fn store(&self, cx: &Context, db: &Connection, calendar: Id<Calendar>) -> Result<()> {
        db.execute("DELETE FROM calendar_series WHERE calendar = ?", [calendar])?;
        let mut insert = db.prepare("INSERT INTO calendar_series VALUES (?, ?, ?, ?, ?, ?)")?;
        for series in &self.contents.series {
            let bounds = series.schedule.bounds();
            let [first, last] = [bounds.start, bounds.end].map(|at| at.as_second());
            insert.execute((
                calendar,
                first,
                last,
                Json(series),
                &series.title,
                !series.alerts.is_empty(),
            ))?;
        }
        let has_alerts = self.contents.series.iter().any(|series| !series.alerts.is_empty());
        let sql = "INSERT INTO calendar_copies VALUES (?1, ?2, ?2, ?3, NULL, ?4, ?2, ?5) ON CONFLICT DO UPDATE SET
            tried_at = ?2, fetched_at = ?2, version = ?3, failure = NULL, problems = ?4,
            alerts_from = iif(next_at IS NULL, ?2, alerts_from), next_at = ?5";
        db.execute(
            sql,
            (
                calendar,
                cx.unix_time(),
                &self.version,
                Json(self.problems(cx)),
                has_alerts.then_some(0),
            ),
        )?;
        Ok(())
    }
}

/// Fetches `calendar` again. On a failure the old copy stays, and the failure is kept with it.
pub(in crate::agenda) fn refresh(cx: &Context, calendar: &Calendar) -> Result<()> {
    let fetched = match &calendar.source {
        Source::File(path) => from_file(cx, path),
        Source::Feed { host, secret } => secrets::load(cx, secret).and_then(|url| {
            from_feed(
                cx,
                &web::address(&url).ok_or_else(|| Error::invalid(msg!("calendar-unreadable", place = host)))?,
            )
        }),
        source => Account::of(cx, source).and_then(|account| from_account(cx, &account)),
    };
    cx.store().write(|db| match &fetched {
        _ if !Calendar::copied(cx)?.iter().any(|copied| copied.id == calendar.id) => Ok(()),
        Ok(fetched) => fetched.store(cx, db, calendar.id),
        Err(error) => {
            let sql = "INSERT INTO calendar_copies (calendar, tried_at, failure) VALUES (?1, ?2, ?3)
                ON CONFLICT DO UPDATE SET tried_at = ?2, failure = ?3";
            Ok(db
                .execute(sql, (calendar.id, cx.unix_time(), cx.say(error.message.clone())))
                .map(drop)?)
        }
    })?;
    fetched.map(drop)
}

/// Deletes the copy of `calendar`.
pub(in crate::agenda) fn forget(db: &Connection, calendar: Id<Calendar>) -> Result<()> {
    db.execute("DELETE FROM calendar_series WHERE calendar = ?", [calendar])?;
    db.execute("DELETE FROM calendar_copies WHERE calendar = ?", [calendar])?;
    Ok(())
}

fn interval(cx: &Context) -> i64 {
    cx.config().get(settings::REFRESH_MINUTES) as i64 * 60
}

/// Has another process fetch the calendars, if it is time and none has just been started.
pub(in crate::agenda) fn keep_fresh(cx: &Context) -> Result<()> {
    // A file is read again whenever it is listed, which is not soon enough only if it has alerts to ring.
    const DUE: &str = "abs(?1 - tried_at) >= ?2 AND
        (next_at IS NOT NULL OR calendar IN (SELECT id FROM calendars WHERE body -> '$.source.file' IS NULL))";
    let times = (cx.unix_time(), interval(cx));
    let claim =
        |db: &Connection| Ok(db.execute(&format!("UPDATE calendar_copies SET tried_at = ?1 WHERE {DUE}"), times)?);
    if cx
        .db()
        .prepare(&format!("SELECT 1 FROM calendar_copies WHERE {DUE}"))?
        .exists(times)?
        && cx.store().write(claim)? > 0
    {
        subprocess::detach(cx, &["calendar", "refresh"]);
    }
    Ok(())
}

/// What the owner should know about a copy's age.
pub(in crate::agenda) fn age_note(cx: &Context, calendar: &Calendar, state: &State) -> Option<String> {
    let age = state.fetched_at.map(|at| (cx.unix_time() - at).as_mins().max(1) * 60);
    let is_old = !matches!(calendar.source, Source::File(_)) && age.is_none_or(|age| age > 2 * interval(cx));
    let why = state
        .failure
        .clone()
        .or_else(|| is_old.then(|| cx.say(msg!("calendar-refreshing"))))?;
    let name = calendar.shown_name(cx);
    Some(cx.say(match age {
        Some(age) => msg!(
            "calendar-stale",
            name = name,
            age = show::duration(age, cx.lang()),
            why = why
        ),
        None => msg!("calendar-missing", name = name, why = why),
    }))
}

/// The calendars, once any file that has changed has been read again. Adds to `notes` what the owner should know.
pub(in crate::agenda) fn up_to_date(cx: &Context, notes: &mut Vec<String>) -> Result<Vec<Calendar>> {
    let calendars = Calendar::copied(cx)?;
    if !calendars.is_empty() {
        // A database that cannot be written just now can still be read.
        let _ = keep_fresh(cx);
    }
    for calendar in &calendars {
        let mut known = state(cx, calendar.id)?;
        let must_fetch = match &calendar.source {
            Source::File(path) => version_of(path) != known.version || known.failure.is_some(),
            _ => known.fetched_at.is_none() && known.failure.is_none(),
        };
        if must_fetch {
            // A failure is kept with the copy, and becomes a note below.
            let _ = refresh(cx, calendar);
            known = state(cx, calendar.id)?;
        }
        notes.extend(age_note(cx, calendar, &known));
        if !known.problems.is_empty() {
            notes.push(cx.say(msg!("calendar-incomplete", name = calendar.shown_name(cx))));
        }
    }
    Ok(calendars)
}
