//! Adding an event to whichever calendar the owner has picked.

use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::plugin::{TimeRange, mirror};
use guanjia_engine::services::schedule;
use guanjia_engine::{Arguments, Context, Effect, Offer, Prepared, Record, Run, Tool};
use guanjia_messages::{Error, MessageId, Result, View, checked_text, msg, msg_id, text};
use guanjia_store::rfc3339;
use guanjia_when::text::fold;
use guanjia_when::{Note, When};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::calendar::event::{Event, MAX_ALERT_MINUTES, Timing};
use crate::calendar::sources::put::Put;
use crate::calendar::sources::{Calendar, Source};
use crate::calendar::{ics, settings};

pub(super) const GOOGLE_HOST: &str = "calendar.google.com";
const BUILT_IN: [&str; 4] = ["built-in", "guanjia", "內建", "內建行事曆"];
const GOOGLE: &str = "google";
const MAX_TITLE_CHARS: usize = 500;
const MAX_NOTE_CHARS: usize = 10_000;
const MAX_CLASHES: usize = 5;

/// Whether `name` stands for a place to add to, so that no subscription may have it.
pub(super) fn is_reserved(name: &str) -> bool {
    BUILT_IN
        .iter()
        .chain([&GOOGLE])
        .any(|reserved| fold(reserved) == fold(name))
}

/// A sentence with no verb is an event only if it says when that starts and ends.
pub(in crate::calendar) fn has_both_ends(cx: &Context, mut arguments: Arguments) -> Option<Arguments> {
    if arguments.remove("bare").is_none() {
        return Some(arguments);
    }
    // One character is the end of a word, as in 有空, and no title.
    arguments.get("title")?.as_str()?.chars().nth(1)?;
    let words = arguments.get("when")?.as_str()?;
    let has_hour = !cx
        .time_reader()
        .schedule(words)
        .ok()?
        .notes
        .contains(&Note::DefaultHour);
    (has_hour && matches!(cx.time_reader().read(words), Ok(When::Range { whole_days: false, .. }))).then_some(arguments)
}

#[derive(Serialize, Deserialize)]
enum Target {
    BuiltIn,
    /// It takes no password, so the owner is given a link.
    Google,
    Dav(Calendar),
}

impl Target {
    fn named(cx: &Context, name: Option<&str>) -> Result<Self> {
        let Some(name) = name.or(cx.config().get(settings::DEFAULT)) else {
            return Ok(Self::BuiltIn);
        };
        if is_reserved(name) {
            return Ok(if fold(name) == GOOGLE {
                Self::Google
            } else {
                Self::BuiltIn
            });
        }
        let unknown = || Error::invalid(msg!("calendar-unknown", name = text::shorten(name, 60)));
        let [calendar] = text::named_by(name, Calendar::all(cx)?, Calendar::name)
            .try_into()
            .map_err(|_| unknown())?;
        match &calendar.source {
            Source::Dav { .. } => Ok(Self::Dav(calendar)),
            Source::Feed { host, .. } if host == GOOGLE_HOST => Ok(Self::Google),
            _ => Err(Error::invalid(msg!(
                "calendar-read-only",
                name = calendar.shown_name(cx)
            ))),
        }
    }

    fn name(&self, cx: &Context) -> String {
        match self {
            Self::BuiltIn => cx.say(msg!("calendar-built-in")),
            Self::Google => cx.say(msg!("calendar-google")),
            Self::Dav(calendar) => calendar.shown_name(cx),
        }
    }
}

/// An event as people, models and scripts see it after a change.
#[derive(Serialize)]
pub(in crate::calendar) struct EventJson {
    /// Only the built-in calendar's have one.
    id: Option<i64>,
    title: String,
    start: String,
    end: String,
    all_day: bool,
    when: String,
    calendar: String,
    /// For Google. Nothing is added until the owner opens it.
    #[serde(skip_serializing_if = "Option::is_none")]
    not_added_until_owner_opens: Option<String>,
    pub(super) remarks: Vec<String>,
}

impl EventJson {
    pub(super) fn of(cx: &Context, event: &Event) -> Self {
        let [start, end] = written(cx, event.first(cx), event.is_all_day());
        let title = event.shown_name(cx);
        let calendar = Target::BuiltIn.name(cx);
        let id = Some(event.id);
        let all_day = event.is_all_day();
        let when = event.when(cx);
        Self {
            id,
            title,
            start,
            end,
            all_day,
            when,
            calendar,
            not_added_until_owner_opens: None,
            remarks: Vec::new(),
        }
    }

    pub(super) fn receipt(&self, cx: &Context, message: MessageId) -> View {
        let title = self.id.map_or(self.title.clone(), |id| format!("#{id} {}", self.title));
        let line = View::of(cx.say(msg!(
            message,
            title = title,
            when = &self.when,
            calendar = &self.calendar
        )));
        self.not_added_until_owner_opens
            .iter()
            .fold(line, View::text)
            .notes(self.remarks.clone())
            .about(self.id.map(Event::mention))
    }
}

/// A start and an end as JSON has them.
pub(super) fn written(cx: &Context, (start, end): TimeRange, all_day: bool) -> [String; 2] {
    [start, end].map(|second| {
        if all_day {
            cx.zoned(second).date().to_string()
        } else {
            rfc3339(&cx.zoned(second))
        }
    })
}

/// Refuses an event that has begun. A day can still be marked while it lasts.
pub(super) fn check_ahead(cx: &Context, event: &Event) -> Result<()> {
    let (start, end) = event.first(cx);
    let is_ahead = event.repeat.is_some()
        || if event.is_all_day() {
            end > cx.unix_time()
        } else {
            start >= cx.unix_time()
        };
    if is_ahead {
        Ok(())
    } else {
        Err(Error::invalid(msg!(
            "event-past",
            when = event.when(cx),
            now = cx.now()
        )))
    }
}

/// A warning for each event that takes up some of the same time.
pub(super) fn clashes(cx: &Context, event: &Event) -> Result<Vec<String>> {
    let Timing::Hours(start, end) = event.time else {
        return Ok(Vec::new());
    };
    let agenda = schedule::agenda(cx, (cx.zoned(start).date(), cx.zoned(end).date()))?;
    let own = event.appointment(cx, (start, end)).mention;
    let others = agenda
        .events
        .iter()
        .filter(|other| other.is_busy && other.time.0 < end && other.time.1 > start && other.mention != own);
    Ok(others
        .take(MAX_CLASHES)
        .map(|other| {
            cx.say(msg!(
                "event-clash",
                title = other.shown_title(cx),
                when = schedule::describe_range(cx, other.time)
            ))
        })
        .collect())
}

pub(in crate::calendar) struct Add;

/// Put an event in the owner's calendar.
#[derive(Deserialize, JsonSchema)]
pub(in crate::calendar) struct Args {
    title: String,
    /// The owner's words: 下週二下午兩點到四點, 每週一九點; a day alone is all day
    when: String,
    /// If `when` has no end; default an hour
    length: Option<String>,
    /// How long before to alert, or "none"
    alert: Option<String>,
    /// Only if the owner names one
    calendar: Option<String>,
    note: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::calendar) struct Plan {
    title: String,
    start: String,
    end: String,
    event: Event,
    target: Target,
    notes: Vec<Note>,
}

impl Tool for Add {
    const NAME: &'static str = "add_event";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Plan;
    type Output = EventJson;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        let title = checked_text(msg!("field-title"), &args.title, MAX_TITLE_CHARS)?;
        let note = args
            .note
            .map(|note| checked_text(msg!("field-note"), &note, MAX_NOTE_CHARS))
            .transpose()?;
        let (time, repeat, notes) = Timing::read(
            cx,
            &args.when,
            args.length.map(|words| schedule::minutes(cx, &words)).transpose()?,
        )?;
        let alert_minutes = match args.alert.as_deref().map(fold).as_deref() {
            Some("none" | "无" | "不用") => None,
            Some(words) => Some(schedule::minutes(cx, words)?),
            None => Some(cx.config().get(settings::ALERT_MINUTES) as u32)
                .filter(|minutes| *minutes > 0 && matches!(time, Timing::Hours(..))),
        };
        if alert_minutes > Some(MAX_ALERT_MINUTES) {
            return Err(Error::invalid(msg!("event-alert-too-early")));
        }
        let event = Event {
            id: 0,
            title,
            time,
            repeat,
            alert_minutes,
            note,
            outside: false,
        };
        let target = Target::named(cx, args.calendar.as_deref())?;
        check_ahead(cx, &event)?;
        let effect = match target {
            Target::Google if event.repeat.is_some() => return Err(Error::invalid(msg!("event-google-repeats"))),
            Target::Google => Effect::Read,
            Target::BuiltIn => Effect::Undoable,
            Target::Dav(_) => Effect::Confirm { undoable: true },
        };
        let preview = cx.say(msg!(
            "event-will-add",
            title = &event.title,
            when = event.when(cx),
            calendar = target.name(cx)
        ));
        let [start, end] = written(cx, event.first(cx), event.is_all_day());
        let title = event.title.clone();
        let is_built_in = matches!(target, Target::BuiltIn);
        let prepared = Prepared::new(
            effect,
            Plan {
                title: title.clone(),
                start,
                end,
                event,
                target,
                notes,
            },
            preview,
        );
        Ok(if is_built_in {
            prepared.copied_out(cx, &title)
        } else {
            prepared
        })
    }

    fn run(
        &self,
        run: &mut Run,
        Plan {
            mut event,
            target,
            notes,
            ..
        }: Plan,
    ) -> Result<EventJson> {
        let remarks = [schedule::time_notes(run, &notes), clashes(run, &event)?].concat();
        let mut shown = EventJson {
            id: None,
            calendar: target.name(run),
            remarks,
            ..EventJson::of(run, &event)
        };
        match target {
            Target::BuiltIn => {
                (event.id, event.outside) = (run.new_id::<Event>()?, run.stores_outside_text());
                shown.id = Some(event.id);
                shown.remarks.extend(event.alert_minutes.map(|minutes| {
                    run.say(msg!(
                        if run.service_is_running() {
                            msg_id!("event-alerts")
                        } else {
                            msg_id!("event-alerts-if-open")
                        },
                        minutes = u64::from(minutes)
                    ))
                }));
                run.add(&event)?;
                let (start, end) = event.first(run);
                let all_day = event.is_all_day();
                let repeats = event.repeat.is_some();
                mirror::copy_out(
                    run,
                    guanjia_engine::Dated {
                        title: event.title,
                        start: run.zoned(start),
                        end: Some(run.zoned(end)),
                        all_day,
                        repeats,
                    },
                )?;
            }
            Target::Google => shown.not_added_until_owner_opens = Some(google_link(run, &event)),
            Target::Dav(calendar) => {
                let uid = format!("guanjia-{:032x}", fastrand::u128(..));
                Put {
                    calendar,
                    text: ics::calendar(run, [(uid.clone(), &event)]),
                    uid,
                    is_removal: false,
                }
                .change_outside(run)?;
            }
        }
        Ok(shown)
    }

    fn view(&self, cx: &Context, shown: &EventJson) -> View {
        shown.receipt(
            cx,
            if shown.not_added_until_owner_opens.is_some() {
                msg_id!("event-link")
            } else {
                msg_id!("event-added")
            },
        )
    }
}

fn google_link(cx: &Context, event: &Event) -> String {
    let dates = ics::stamps(cx, event.first(cx), event.is_all_day()).join("/");
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.extend_pairs([("action", "TEMPLATE"), ("text", &event.title), ("dates", &dates)]);
    format!(
        "https://{GOOGLE_HOST}/calendar/render?{}",
        query
            .extend_pairs(event.note.iter().map(|note| ("details", note)))
            .finish()
    )
}
