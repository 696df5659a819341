//! Listing, refreshing and removing calendars. Only the owner can, as an address may be a secret.

use guanjia_engine::plugin::lookup::{self, Named};
use guanjia_engine::services::secrets;
use guanjia_engine::{Context, Effect, Offer, Prepared, ResultSchema, Run, Tool};
use guanjia_messages::{MessageId, Result, View, msg, msg_id};
use guanjia_store::journal::UNDO_WINDOW;
use guanjia_store::{Id, rfc3339};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agenda::calendar::settings;
use crate::agenda::calendar::sources::{Calendar, copy};
use crate::agenda::sync::hooks;
use crate::agenda::sync::round::{self, Reach};

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Calendar")]
pub(in crate::agenda) struct Listed {
    id: Id<Calendar>,
    name: String,
    pub(super) kind: &'static str,
    pub(super) place: String,
    /// Whether it is kept in step both ways.
    pub(super) synced: bool,
    /// Whether its alerts ring.
    alerts: bool,
    refreshed_at: Option<String>,
    /// Why it is out of date, and the events that could not be read.
    problems: Vec<String>,
}

pub(super) fn listed(cx: &Context, calendar: &Calendar) -> Result<Listed> {
    let is_copied = Calendar::copied(cx)?.contains(calendar);
    let state = copy::state(cx, calendar.id)?;
    Ok(Listed {
        id: calendar.id,
        name: calendar.shown_name(cx),
        kind: calendar.source.kind(),
        place: calendar.source.place(),
        synced: calendar.sync_key.is_some(),
        alerts: !calendar.is_muted,
        refreshed_at: hooks::synced_at(cx, calendar)?
            .or(state.fetched_at)
            .map(|at| rfc3339(&cx.zoned(at))),
        problems: copy::age_note(cx, calendar, &state)
            .filter(|_| is_copied)
            .into_iter()
            .chain(state.problems)
            .collect(),
    })
}

pub(super) fn view(cx: &Context, id: MessageId, all: &[Listed]) -> View {
    all.iter().fold(View::default(), |view, one| {
        view.text(cx.say(msg!(id, id = one.id, name = &one.name, place = &one.place)))
            .notes((!one.alerts).then(|| cx.say(msg!("calendar-alerts-off", name = &one.name))))
            .list(one.problems.clone())
    })
}

pub(in crate::agenda) struct List;

/// List the calendars.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct NoArgs {}

impl Tool for List {
    const NAME: &'static str = "list_calendars";
    const OFFER: Offer = Offer::Never;
    const RESULT: ResultSchema = ResultSchema::of::<Self::Output>();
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
        let add_only = all.iter().filter(|one| one.kind == "caldav" && !one.synced);
        view(cx, msg_id!("calendar-listed"), all)
            .notes(add_only.map(|one| cx.say(msg!("calendar-add-only", name = &one.name, id = one.id))))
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
        let copied = Calendar::copied(run)?;
        let mut outcomes: Vec<Result<()>> = copied.iter().map(|calendar| copy::refresh(run, calendar)).collect();
        let synced = round::run(run, Reach::Started)?;
        outcomes.extend(synced.into_iter().filter_map(|outcome| outcome.error).map(Err));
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
        Some(calendar.id.number())
    }

    fn run(&self, run: &mut Run, calendar: Calendar) -> Result<Listed> {
        let was = listed(run, &calendar)?;
        if calendar.sync_key.is_some() {
            hooks::disconnect(run, &calendar)?;
        }
        run.remove(&calendar)?;
        // What lets this program change an account goes at once, with the last of that account's calendars.
        let others = Calendar::all(run)?;
        let is_unused = |secret: &&str| others.iter().all(|other| other.source.secret() != Some(secret));
        match calendar.source.secret().filter(is_unused).map(str::to_owned) {
            Some(secret) if calendar.sync_key.is_some() => {
                run.remark(msg!("calendar-secret-gone"));
                run.after_commit(move |cx| secrets::erase(cx, &secret).map(|()| None))?;
            }
            Some(_) => run.remark(msg!("calendar-secret-goes", hours = UNDO_WINDOW.as_hours())),
            None => {}
        }
        Ok(was)
    }

    fn view(&self, cx: &Context, was: &Listed) -> View {
        View::of(cx.say(msg!("calendar-removed", id = was.id, name = &was.name)))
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
