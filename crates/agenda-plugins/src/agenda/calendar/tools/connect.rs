//! Adding a file, a feed or an account. Only the owner can, as an address may be a secret.

use guanjia_engine::services::secrets;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg, msg_id, text};
use guanjia_when::text::fold;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::add::{GOOGLE, GOOGLE_HOST, is_reserved};
use super::subscribe::{self, Listed};
use crate::agenda::calendar::sources::copy::{self, Fetched};
use crate::agenda::calendar::sources::dav::Account;
use crate::agenda::calendar::sources::{Calendar, Contents, SECRET_PREFIX, Source, web};
use crate::agenda::sync::accounts::google;
use crate::agenda::sync::{hooks, preview};

const MAX_SOURCE_CHARS: usize = 4096;
const MAX_NAME_CHARS: usize = 60;
const MAX_CALENDARS: usize = 100;

pub(in crate::agenda) struct Connect;

/// Subscribe to an iCalendar file or feed, or add a CalDAV or Google account.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    source: String,
    name: Option<String>,
    user: Option<String>,
}

/// A calendar that is at the source.
struct Found {
    /// The name that it suggests.
    name: String,
    source: Source,
    contents: Contents,
    /// Its first copy.
    fetched: Option<Fetched>,
}

impl Found {
    /// A file or a feed, which is called `otherwise` unless it names itself.
    fn read_only(fetched: Fetched, otherwise: String, source: Source) -> Vec<Self> {
        vec![Self {
            name: fetched.contents.name.clone().unwrap_or(otherwise),
            source,
            contents: Contents::default(),
            fetched: Some(fetched),
        }]
    }
}

/// What is at the source, and any secret that must be kept in the file `secret` to get at it again.
fn find(run: &mut Run, Args { source, user, .. }: &Args, secret: &str) -> Result<(Vec<Found>, Option<String>)> {
    let cx = run.context();
    match (web::address(source), user) {
        _ if fold(source) == GOOGLE => Ok((find_at_google(run, secret)?, None)),
        (None, None) if !source.contains("://") => {
            let path =
                std::fs::canonicalize(cx.owners_path(source)).map_err(|error| Error::io(source.as_ref(), &error))?;
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            Ok((
                Found::read_only(copy::from_file(cx, &path)?, stem, Source::File(path)),
                None,
            ))
        }
        (Some(url), None) => {
            let source = Source::Feed {
                host: web::host(&url),
                secret: secret.to_owned(),
            };
            Ok((
                Found::read_only(copy::from_feed(cx, &url)?, web::host(&url), source),
                Some(url.into()),
            ))
        }
        (Some(url), Some(user)) if url.password().is_none() => {
            let password = secrets::ask(cx, msg!("calendar-password", user = user))?;
            Ok((find_at_server(cx, url, user, &password, secret)?, Some(password)))
        }
        _ => Err(Error::invalid(msg!("calendar-bad-address"))),
    }
}

fn find_at_server(cx: &Context, url: url::Url, user: &str, password: &str, secret: &str) -> Result<Vec<Found>> {
    let none = Error::new(ErrorKind::Service, msg!("calendar-none-found", host = web::host(&url)));
    let mut all = Vec::new();
    for found in Account::new(url, user, password)
        .calendars(cx)?
        .into_iter()
        .take(MAX_CALENDARS + 1)
    {
        let account = Account::new(found.url.clone(), user, password);
        all.push(Found {
            name: found.name,
            source: Source::Dav {
                url: found.url.to_string(),
                user: user.to_owned(),
                secret: secret.to_owned(),
            },
            contents: found.contents,
            fetched: found
                .contents
                .has_events
                .then(|| copy::from_account(cx, &account))
                .transpose()?,
        });
    }
    if all.is_empty() { Err(none) } else { Ok(all) }
}

fn find_at_google(run: &mut Run, secret: &str) -> Result<Vec<Found>> {
    let known = Calendar::all(run)?;
    let earlier = known.iter().find(|calendar| calendar.source.is_google());
    let found = google::setup::sign_in(run, secret, earlier.and_then(|calendar| calendar.source.secret()));
    // A login that gave nothing is of no use.
    let found = found.inspect_err(|_| drop(secrets::erase(run, secret)))?;
    if let Some(error) = found.left_out {
        run.remark(msg!("sync-as-is", text = run.explain(&error).replace('\n', " ")));
    }
    let one = |(name, source, contents)| Found {
        name,
        source,
        contents,
        fetched: None,
    };
    Ok(found.calendars.into_iter().map(one).collect())
}

/// `wanted`, numbered if a calendar has that name.
fn free_name(cx: &Context, wanted: &str) -> Result<String> {
    let wanted = Some(text::shorten(&text::visible(wanted.trim()), MAX_NAME_CHARS)).filter(|name| !name.is_empty());
    let wanted = wanted.unwrap_or_else(|| cx.say(msg!("kind-calendar")));
    let all = Calendar::all(cx)?;
    let is_free = |name: &String| !is_reserved(name) && all.iter().all(|other| fold(&other.name) != fold(name));
    let numbered = (2_u64..).map(|number| format!("{wanted} {number}"));
    Ok(std::iter::once(wanted.clone())
        .chain(numbered)
        .find(is_free)
        .unwrap_or(wanted))
}

/// Refuses a file or feed that has no event which can be read, and remarks on a file's todos.
fn check_only_one(run: &mut Run, found: &Found) -> Result<()> {
    let Some(fetched) = &found.fetched else { return Ok(()) };
    let contents = &fetched.contents;
    if contents.series.is_empty() && !contents.problems.is_empty() && !found.source.can_sync() {
        return Err(Error::invalid(msg!(
            "calendar-all-bad",
            problems = fetched.problems(run)
        )));
    }
    if let (Source::File(path), count @ 1..) = (&found.source, contents.todos.len()) {
        let todos = msg!("calendar-has-todos", count = count, path = path.as_path());
        if contents.series.is_empty() {
            return Err(Error::invalid(todos));
        }
        run.remark(todos);
    }
    Ok(())
}

impl Tool for Connect {
    const NAME: &'static str = "add_calendar";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = Args;
    type Output = Vec<Listed>;

    fn prepare(&self, _: &Context, args: Args) -> Result<Prepared<Args>> {
        let source = checked_text(msg!("field-calendar"), &args.source, MAX_SOURCE_CHARS)?;
        Ok(Prepared::showing(
            Effect::Undoable,
            Args { source, ..args },
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Vec<Listed>> {
        let file = format!("{SECRET_PREFIX}{:016x}", fastrand::u64(..));
        let (found, secret) = find(run, &args, &file)?;
        let known = Calendar::all(run)?;
        let has_this_secret = |source: &Source| {
            secret.is_some() && source.secret().and_then(|name| secrets::load(run, name).ok()) == secret
        };
        let mut new = Vec::new();
        // An account that is added again has been given a new password or login.
        let mut renewed = Vec::new();
        for found in found {
            let is_same = |other: &&Calendar| match other.source {
                Source::Feed { .. } => has_this_secret(&other.source),
                _ => other.source.place() == found.source.place(),
            };
            match known.iter().find(is_same) {
                Some(same) if same.source.can_sync() && !has_this_secret(&same.source) => renewed.push((same, found)),
                Some(_) => {}
                None => new.push(found),
            }
        }
        match new.as_slice() {
            [] if renewed.is_empty() => return Err(Error::invalid(msg!("calendar-known"))),
            _ if known.len() + new.len() > MAX_CALENDARS => {
                return Err(Error::invalid(msg!("calendar-too-many", limit = MAX_CALENDARS)));
            }
            [only] => check_only_one(run, only)?,
            _ => {}
        }
        secret.map_or(Ok(()), |secret| secrets::save(run, &file, &secret))?;

        let mut added = Vec::new();
        for (before, found) in renewed {
            let calendar = Calendar {
                source: found.source,
                contents: found.contents,
                ..before.clone()
            };
            run.replace(before, &calendar)?;
            hooks::try_again(run, &calendar)?;
            run.remark(msg!("calendar-renewed"));
            added.push(subscribe::listed(run, &calendar)?);
        }
        if new.iter().any(|found| found.source.can_sync()) {
            preview::offer_first_sync(run)?;
        }
        let given = args.name.as_ref().filter(|_| new.len() == 1);
        for found in new {
            let calendar = Calendar {
                id: run.new_id::<Calendar>()?,
                name: free_name(run, given.unwrap_or(&found.name))?,
                sync_key: found.source.can_sync().then(|| found.source.key()),
                source: found.source,
                contents: found.contents,
                is_muted: false,
            };
            run.add(&calendar)?;
            if let Some(fetched) = found.fetched {
                fetched.store(run, run.writable()?, calendar.id)?;
            }
            added.push(subscribe::listed(run, &calendar)?);
        }
        Ok(added)
    }

    fn view(&self, cx: &Context, added: &Vec<Listed>) -> View {
        let takes_links = added.iter().any(|one| one.place == GOOGLE_HOST);
        subscribe::view(cx, msg_id!("calendar-added"), added)
            .notes(takes_links.then(|| cx.say(msg!("calendar-how-default"))))
    }
}
