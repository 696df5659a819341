//! Adding, listing, refreshing and removing calendars. Only the owner can, as an address may be a secret.

use guanjia_engine::plugin::lookup::{self, Named};
use guanjia_engine::services::secrets;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, MessageId, Result, View, checked_text, msg, msg_id, text};
use guanjia_store::journal::UNDO_HOURS;
use guanjia_store::rfc3339;
use guanjia_when::text::fold;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agenda::calendar::settings;
use crate::agenda::calendar::sources::copy::{self, Fetched};
use crate::agenda::calendar::sources::dav::Account;
use crate::agenda::calendar::sources::{Calendar, SECRET_PREFIX, Source, web};

const MAX_SOURCE_CHARS: usize = 4096;
const MAX_NAME_CHARS: usize = 60;
const MAX_CALENDARS: usize = 100;

#[derive(Serialize)]
pub(in crate::agenda) struct Listed {
    id: i64,
    name: String,
    kind: &'static str,
    place: String,
    /// Whether its alerts ring.
    alerts: bool,
    refreshed_at: Option<String>,
    /// Why it is out of date, and the events that could not be read.
    problems: Vec<String>,
}

fn listed(cx: &Context, calendar: &Calendar) -> Result<Listed> {
    let state = copy::state(cx, calendar.id)?;
    Ok(Listed {
        id: calendar.id,
        name: calendar.shown_name(cx),
        kind: calendar.source.kind(),
        place: calendar.source.place(),
        alerts: !calendar.is_muted,
        refreshed_at: state.fetched_at.map(|at| rfc3339(&cx.zoned(at))),
        problems: copy::age_note(cx, calendar, &state)
            .into_iter()
            .chain(state.problems)
            .collect(),
    })
}

fn view(cx: &Context, id: MessageId, all: &[Listed]) -> View {
    all.iter().fold(View::default(), |view, one| {
        view.text(cx.say(msg!(id, id = one.id, name = &one.name, place = &one.place)))
            .notes((!one.alerts).then(|| cx.say(msg!("calendar-alerts-off", name = &one.name))))
            .list(one.problems.clone())
    })
}

pub(in crate::agenda) struct Add;

/// Subscribe to an iCalendar file or feed, or add a CalDAV account.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(in crate::agenda) struct AddArgs {
    source: String,
    name: Option<String>,
    user: Option<String>,
}

/// A calendar, with the name that it suggests.
type Found = (String, Source, Fetched);

/// What is at the source, and any secret that must be kept in the file `secret` to get at it again.
fn find(cx: &Context, AddArgs { source, user, .. }: &AddArgs, secret: &str) -> Result<(Vec<Found>, Option<String>)> {
    let named = |fetched: Fetched, otherwise: String, source| {
        vec![(fetched.contents.name.clone().unwrap_or(otherwise), source, fetched)]
    };
    match (web::address(source), user) {
        (None, None) if !source.contains("://") => {
            let path =
                std::fs::canonicalize(cx.owners_path(source)).map_err(|error| Error::io(source.as_ref(), &error))?;
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            Ok((named(copy::from_file(cx, &path)?, stem, Source::File(path)), None))
        }
        (Some(url), None) => {
            let source = Source::Feed {
                host: web::host(&url),
                secret: secret.to_owned(),
            };
            Ok((
                named(copy::from_feed(cx, &url)?, web::host(&url), source),
                Some(url.into()),
            ))
        }
        (Some(url), Some(user)) if url.password().is_none() => {
            let host = web::host(&url);
            let password = secrets::ask(cx, msg!("calendar-password", user = user))?;
            let calendar = |(url, name): (url::Url, String)| {
                let source = Source::Dav {
                    url: url.to_string(),
                    user: user.clone(),
                    secret: secret.to_owned(),
                };
                Ok((
                    name,
                    source,
                    copy::from_account(cx, &Account::new(url, user, &password))?,
                ))
            };
            let found: Vec<_> = Account::new(url, user, &password)
                .calendars(cx)?
                .into_iter()
                .take(MAX_CALENDARS + 1)
                .map(calendar)
                .collect::<Result<_>>()?;
            let none = Error::new(ErrorKind::Service, msg!("calendar-none-found", host = host));
            if found.is_empty() {
                Err(none)
            } else {
                Ok((found, Some(password)))
            }
        }
        _ => Err(Error::invalid(msg!("calendar-bad-address"))),
    }
}

/// `wanted`, numbered if a calendar has that name.
fn free_name(cx: &Context, wanted: &str) -> Result<String> {
    let wanted = Some(text::shorten(&text::visible(wanted.trim()), MAX_NAME_CHARS)).filter(|name| !name.is_empty());
    let wanted = wanted.unwrap_or_else(|| cx.say(msg!("kind-calendar")));
    let all = Calendar::all(cx)?;
    let is_free =
        |name: &String| !super::add::is_reserved(name) && all.iter().all(|other| fold(&other.name) != fold(name));
    Ok(std::iter::once(wanted.clone())
        .chain((2_u64..).map(|number| format!("{wanted} {number}")))
        .find(is_free)
        .unwrap_or(wanted))
}

impl Tool for Add {
    const NAME: &'static str = "add_calendar";
    const OFFER: Offer = Offer::Never;
    type Args = AddArgs;
    type Plan = AddArgs;
    type Output = Vec<Listed>;

    fn prepare(&self, _: &Context, args: AddArgs) -> Result<Prepared<AddArgs>> {
        let source = checked_text(msg!("field-calendar"), &args.source, MAX_SOURCE_CHARS)?;
        Ok(Prepared::showing(
            Effect::Undoable,
            AddArgs { source, ..args },
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, args: AddArgs) -> Result<Vec<Listed>> {
        let file = format!("{SECRET_PREFIX}{:016x}", fastrand::u64(..));
        let (mut found, secret) = find(run, &args, &file)?;
        let known = Calendar::all(run)?;
        let is_same = |source: &Source, other: &Source| match other {
            Source::Feed { secret: theirs, .. } => secrets::load(run, theirs).ok() == secret && secret.is_some(),
            _ => other.place() == source.place(),
        };
        found.retain(|(_, source, _)| !known.iter().any(|other| is_same(source, &other.source)));
        match found.as_slice() {
            [] => return Err(Error::invalid(msg!("calendar-known"))),
            _ if known.len() + found.len() > MAX_CALENDARS => {
                return Err(Error::invalid(msg!("calendar-too-many", limit = MAX_CALENDARS)));
            }
            [(_, _, only)] if only.contents.series.is_empty() && !only.contents.problems.is_empty() => {
                return Err(Error::invalid(msg!("calendar-all-bad", problems = only.problems(run))));
            }
            [(_, Source::File(path), only)] if !only.contents.todos.is_empty() => {
                let todos = msg!(
                    "calendar-has-todos",
                    count = only.contents.todos.len(),
                    path = path.as_path()
                );
                if only.contents.series.is_empty() {
                    return Err(Error::invalid(todos));
                }
                run.remark(todos);
            }
            _ => secret.map_or(Ok(()), |secret| secrets::save(run, &file, &secret))?,
        }
        let mut added = Vec::new();
        let given = args.name.as_ref().filter(|_| found.len() == 1);
        for (name, source, fetched) in found {
            let calendar = Calendar {
                id: run.new_id::<Calendar>()?,
                name: free_name(run, given.unwrap_or(&name))?,
                source,
                is_muted: false,
            };
            run.add(&calendar)?;
            fetched.store(run, run.writable()?, calendar.id)?;
            added.push(listed(run, &calendar)?);
        }
        Ok(added)
    }

    fn view(&self, cx: &Context, added: &Vec<Listed>) -> View {
        let takes_events = added
            .iter()
            .any(|one| one.kind == "caldav" || one.place == super::add::GOOGLE_HOST);
        view(cx, msg_id!("calendar-added"), added).notes(takes_events.then(|| cx.say(msg!("calendar-how-default"))))
    }
}

pub(in crate::agenda) struct List;

/// List the calendars.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct NoArgs {}

impl Tool for List {
    const NAME: &'static str = "list_calendars";
    const OFFER: Offer = Offer::Never;
    type Args = NoArgs;
    type Plan = ();
    type Output = Vec<Listed>;

    fn prepare(&self, _: &Context, _: NoArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<Listed>> {
        Calendar::all(run)?
            .iter()
            .map(|calendar| listed(run, calendar))
            .collect()
    }

    fn view(&self, cx: &Context, all: &Vec<Listed>) -> View {
        let usual = cx
            .config()
            .get(settings::DEFAULT)
            .map_or_else(|| cx.say(msg!("calendar-built-in")), str::to_owned);
        view(cx, msg_id!("calendar-listed"), all)
            .text(cx.say(msg!("calendar-default", name = usual)))
            .notes([cx.say(msg!("calendar-how-default"))])
    }
}

pub(in crate::agenda) struct Refresh;

impl Tool for Refresh {
    const NAME: &'static str = "refresh_calendars";
    const OFFER: Offer = Offer::Never;
    type Args = NoArgs;
    type Plan = ();
    type Output = Vec<Listed>;

    fn prepare(&self, _: &Context, _: NoArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    /// One calendar's failure does not hold up the others.
    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<Listed>> {
        let outcomes: Vec<Result<()>> = Calendar::all(run)?
            .iter()
            .map(|calendar| copy::refresh(run, calendar))
            .collect();
        outcomes
            .into_iter()
            .collect::<Result<()>>()
            .and_then(|()| List.run(run, ()))
    }

    fn view(&self, cx: &Context, all: &Vec<Listed>) -> View {
        View::of(cx.say(msg!("calendar-refreshed", count = all.len()))).then(view(cx, msg_id!("calendar-listed"), all))
    }
}

pub(in crate::agenda) struct Remove;

/// Stop reading a calendar. Nothing in it is changed.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct RemoveArgs {
    id: String,
}

impl Tool for Remove {
    const NAME: &'static str = "remove_calendar";
    const OFFER: Offer = Offer::Never;
    type Args = RemoveArgs;
    type Plan = Calendar;
    type Output = Listed;

    fn prepare(&self, cx: &Context, args: RemoveArgs) -> Result<Prepared<Calendar>> {
        Ok(Prepared::showing(
            Effect::Undoable,
            lookup::find(cx, &args.id, || Calendar::all(cx))?,
            View::default(),
        ))
    }

    fn target(&self, calendar: &Calendar) -> Option<i64> {
        Some(calendar.id)
    }

    fn run(&self, run: &mut Run, calendar: Calendar) -> Result<Listed> {
        let was = listed(run, &calendar)?;
        run.remove(&calendar).map(|()| was)
    }

    fn view(&self, cx: &Context, was: &Listed) -> View {
        let erased = (was.kind != "file").then(|| cx.say(msg!("calendar-secret-goes", hours = UNDO_HOURS)));
        View::of(cx.say(msg!("calendar-removed", id = was.id, name = &was.name))).notes(erased)
    }
}

pub(in crate::agenda) struct SwitchAlerts;

/// Turn the alerts of a subscribed calendar on or off.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct SwitchArgs {
    id: String,
    state: Switch,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Switch {
    On,
    Off,
}

impl Tool for SwitchAlerts {
    const NAME: &'static str = "switch_calendar_alerts";
    const OFFER: Offer = Offer::Never;
    type Args = SwitchArgs;
    type Plan = (Calendar, bool);
    type Output = Listed;

    fn prepare(&self, cx: &Context, args: SwitchArgs) -> Result<Prepared<(Calendar, bool)>> {
        let calendar = lookup::find(cx, &args.id, || Calendar::all(cx))?;
        Ok(Prepared::showing(
            Effect::Undoable,
            (calendar, args.state == Switch::Off),
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, (before, is_muted): (Calendar, bool)) -> Result<Listed> {
        let after = Calendar {
            is_muted,
            ..before.clone()
        };
        run.replace(&before, &after)?;
        listed(run, &after)
    }

    fn view(&self, cx: &Context, calendar: &Listed) -> View {
        let id = if calendar.alerts {
            msg_id!("calendar-alerts-on")
        } else {
            msg_id!("calendar-alerts-off")
        };
        View::of(cx.say(msg!(id, name = &calendar.name)))
    }
}
