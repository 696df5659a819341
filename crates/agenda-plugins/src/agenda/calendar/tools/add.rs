//! Adding an event to whichever calendar the owner has picked.

use guanjia_agenda::{Item, Kind, Occurrence, tables};
use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::plugin::mirror;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Detail, Error, ErrorKind, Msg, Result, View, checked_text, msg, text};
use guanjia_when::text::fold;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agenda::adding::Addition;
use crate::agenda::calendar::sources::put::Put;
use crate::agenda::calendar::sources::{Calendar, Contents, Source};
use crate::agenda::calendar::{self, settings};
use crate::agenda::sync::hooks;
use crate::agenda::views::entry::Entry;
use crate::agenda::views::{Answer, json, wording};
use crate::agenda::{MAX_NOTE_CHARS, MAX_TITLE_CHARS, timing};

pub(super) const GOOGLE_HOST: &str = "calendar.google.com";
const BUILT_IN: [&str; 4] = ["built-in", "guanjia", "內建", "內建行事曆"];
pub(super) const GOOGLE: &str = "google";
const MAX_CLASHES: usize = 5;

/// Whether `name` stands for a place to add to, so that no subscription may have it.
pub(super) fn is_reserved(name: &str) -> bool {
    BUILT_IN
        .iter()
        .chain([&GOOGLE])
        .any(|reserved| fold(reserved) == fold(name))
}

#[derive(Serialize, Deserialize)]
enum Target {
    BuiltIn,
    /// It takes no password, so the owner is given a link.
    Google,
    /// A CalDAV calendar that is not synced, which can only be added to.
    Dav(Calendar),
    /// The event is stored here with this key, and sync sends it.
    Synced(Option<String>),
}

impl Target {
    fn named(cx: &Context, name: Option<&str>) -> Result<Self> {
        let Some(name) = name.or(cx.config().get(settings::DEFAULT)) else {
            return Ok(Self::BuiltIn);
        };
        if fold(name) == GOOGLE {
            // An account's own calendar is listed first.
            let takes_events =
                |calendar: &Calendar| calendar.source.is_google() && calendar.contents == Contents::default();
            let own = Calendar::all(cx)?
                .into_iter()
                .find(takes_events)
                .and_then(|calendar| calendar.sync_key);
            return Ok(if own.is_some() { Self::Synced(own) } else { Self::Google });
        } else if is_reserved(name) {
            return Ok(Self::BuiltIn);
        }
        let unknown = || Error::invalid(msg!("calendar-unknown", name = text::shorten(name, 60)));
        let [calendar] = text::named_by(name, Calendar::all(cx)?, Calendar::name)
            .try_into()
            .map_err(|_| unknown())?;
        let takes_events = calendar.contents.has_events && !calendar.contents.is_read_only;
        match &calendar.source {
            Source::Dav { .. } if takes_events && !hooks::has_started(cx, &calendar)? => Ok(Self::Dav(calendar)),
            _ if takes_events && calendar.sync_key.is_some() => Ok(Self::Synced(calendar.sync_key)),
            Source::Feed { host, .. } if host == GOOGLE_HOST => Ok(Self::Google),
            _ => Err(Error::invalid(msg!(
                "calendar-read-only",
                name = calendar.shown_name(cx)
            ))),
        }
    }

    fn name(&self, cx: &Context) -> String {
        match self {
            Self::BuiltIn | Self::Synced(_) => cx.say(msg!("calendar-built-in")),
            Self::Google => cx.say(msg!("calendar-google")),
            Self::Dav(calendar) => calendar.shown_name(cx),
        }
    }
}

/// The key of the synced calendar that new events go to, if `calendar.default` names one.
pub(in crate::agenda) fn usual_sync_key(cx: &Context) -> Result<Option<String>> {
    match Target::named(cx, None) {
        Ok(Target::Synced(key)) => Ok(key),
        // Only `add_event` refuses a default that cannot be used.
        Err(error) if error.kind != ErrorKind::Invalid => Err(error),
        _ => Ok(None),
    }
}

/// A warning for each event that takes up some of the same time as this occurrence of `event`.
pub(in crate::agenda) fn clashes(cx: &Context, event: &Item, occurrence: &Occurrence) -> Result<Vec<String>> {
    if !event.takes_up_time() {
        return Ok(Vec::new());
    }
    let range = occurrence.start..occurrence.end;
    let busy_times = |other: &Item| {
        let mut entries = Entry::all_of(cx, other, &range);
        entries.retain(|entry| entry.is_busy);
        entries
    };
    let is_in_the_way = |other: &Item| other.mention() != event.mention() && !busy_times(other).is_empty();
    let mut others = calendar::subscribed(cx, &range)?.all;
    others.retain(|entry| entry.is_busy);
    for own in tables::some_events_near(cx.db(), &range, is_in_the_way, MAX_CLASHES)? {
        others.extend(busy_times(&own));
    }
    others.sort_by_key(|other| (other.occurrence.start, other.occurrence.end));
    let warning = |other: &Entry| {
        let when = wording::range(cx, &other.occurrence);
        cx.say(msg!("event-clash", title = other.title.read(cx), when = when))
    };
    Ok(others.iter().take(MAX_CLASHES).map(warning).collect())
}

/// The alerts that a new event has unless the owner names others.
pub(in crate::agenda) fn usual_alerts(cx: &Context, is_all_day: bool) -> Vec<i32> {
    let minutes = cx.config().get(settings::ALERT_MINUTES) as i32;
    Vec::from_iter((minutes > 0 && !is_all_day).then_some(minutes))
}

pub(in crate::agenda) struct Add;

/// Put an event in the owner's calendar.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    title: String,
    /// The owner's words: 下週二下午兩點到四點, 每週一九點, 1/20到1/22; a day alone is all day
    when: String,
    /// If `when` has no end; default an hour
    length: Option<String>,
    place: Option<String>,
    /// How long before to alert: "1 day, 10 minutes", or "none"
    alert: Option<String>,
    /// Only if `when` is in another time zone: Asia/Tokyo
    zone: Option<String>,
    /// It leaves the time free
    #[serde(default)]
    free: bool,
    /// It takes up whole days
    #[serde(default)]
    busy: bool,
    /// Only if the owner names one
    calendar: Option<String>,
    note: Option<String>,
    /// The owner did not say what to add, and is to be asked.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    unsaid: bool,
}

#[derive(Serialize, Deserialize)]
pub(in crate::agenda) struct Plan {
    #[serde(flatten)]
    addition: Addition,
    target: Target,
}

impl Args {
    fn addition(&self, cx: &Context) -> Result<Addition> {
        let checked = |name, value: &Option<String>, limit| {
            value.as_ref().map(|value| checked_text(name, value, limit)).transpose()
        };
        let title = checked_text(msg!("field-title"), &self.title, MAX_TITLE_CHARS)?;
        let length = self
            .length
            .as_deref()
            .map(|words| timing::seconds(cx, words))
            .transpose()?;
        let zone = self.zone.as_deref().map(timing::zone).transpose()?;
        let (schedule, notes) = timing::of_event(cx, &self.when, length, zone.as_ref())?;
        let event = Item {
            place: checked(msg!("field-place"), &self.place, MAX_TITLE_CHARS)?,
            note: checked(msg!("field-note"), &self.note, MAX_NOTE_CHARS)?,
            alerts: match &self.alert {
                Some(words) => timing::alerts(cx, words, schedule.is_all_day())?,
                None => usual_alerts(cx, schedule.is_all_day()),
            },
            is_busy: (self.busy || self.free).then_some(self.busy),
            schedule: Some(schedule),
            ..Item::new(Kind::Event, title, cx.now().timestamp())
        };
        Addition::of(cx, event, notes)
    }
}

impl Tool for Add {
    const NAME: &'static str = "add_event";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Plan;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        if args.unsaid {
            return Err(Error::incomplete(msg!("event-what"), Detail::title()));
        }
        let mut addition = args.addition(cx)?;
        let target = Target::named(cx, args.calendar.as_deref())?;
        addition.item.calendar = if let Target::Synced(key) = &target {
            key.clone()
        } else {
            None
        };
        let elsewhere = cx.say(msg!(
            "event-will-add-to",
            item = addition.words(cx),
            calendar = target.name(cx)
        ));
        let (effect, preview) = match target {
            Target::Google if addition.item.repeats() => return Err(Error::invalid(msg!("event-google-repeats"))),
            Target::Google => (Effect::Read, elsewhere),
            Target::BuiltIn | Target::Synced(_) => (addition.effect(cx)?, addition.preview(cx)?),
            Target::Dav(_) => (Effect::Confirm { undoable: true }, elsewhere),
        };
        let copied_title = matches!(target, Target::BuiltIn | Target::Synced(_)).then(|| addition.item.title.clone());
        let prepared = Prepared::new(effect, Plan { addition, target }, preview);
        Ok(match copied_title {
            Some(title) => prepared.copied_out(cx, &title),
            None => prepared,
        })
    }

    fn run(&self, run: &mut Run, Plan { addition, target }: Plan) -> Result<Answer> {
        let mut remarks = addition.remarks(run)?;
        let mut data = json::of(run, &addition.item)?;
        data["id"] = Value::Null;
        data["calendar"] = target.name(run).into();
        let naming = |message: Msg| {
            run.say(
                message
                    .with("item", addition.words(run))
                    .with("calendar", target.name(run)),
            )
        };
        let view = match &target {
            Target::BuiltIn | Target::Synced(_) => {
                if let Some(dated) = addition.dated(run) {
                    mirror::copy_out(run, dated)?;
                }
                return addition.apply(run, Vec::new());
            }
            Target::Google => {
                let link = google_link(run, &addition);
                data["not_added_until_owner_opens"] = link.as_str().into();
                View::of(naming(msg!("event-link"))).text(link)
            }
            Target::Dav(calendar) => {
                let headline = naming(msg!("event-added-to"));
                let (put, last_day) = Put::of(run, calendar.clone(), &addition.item);
                remarks.extend(
                    last_day.map(|day| run.say(msg!("event-written-out", title = &addition.item.title, day = day))),
                );
                put.change_outside(run)?;
                View::of(headline)
            }
        };
        data["remarks"] = remarks.clone().into();
        Ok(Answer {
            data,
            view: view.notes(remarks),
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

fn google_link(cx: &Context, addition: &Addition) -> String {
    let event = &addition.item;
    let stamp = |at: Timestamp| match event.is_all_day() {
        true => wording::zoned(cx, at).strftime("%Y%m%d").to_string(),
        false => at.strftime("%Y%m%dT%H%M%SZ").to_string(),
    };
    let dates = addition
        .first(cx)
        .map(|first| format!("{}/{}", stamp(first.start), stamp(first.end)));
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.extend_pairs([
        ("action", "TEMPLATE"),
        ("text", &event.title),
        ("dates", &dates.unwrap_or_default()),
    ]);
    query.extend_pairs(event.note.iter().map(|note| ("details", note)));
    query.extend_pairs(event.place.iter().map(|place| ("location", place)));
    format!("https://{GOOGLE_HOST}/calendar/render?{}", query.finish())
}
