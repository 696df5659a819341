//! Adds items to Apple's Reminders and Calendar on a Mac, from where they sync to the owner's phone. Existing items
//! there are never changed or removed.

use guanjia_engine::services::schedule;
use guanjia_engine::{Context, Dated, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Msg, Result, View, checked_text, msg, msg_id};
use guanjia_store::UnixTime;
use guanjia_when::When;
use jiff::{SignedDuration, ToSpan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::settings;

const MAX_TITLE_CHARS: usize = 500;
const USUAL_LENGTH: SignedDuration = SignedDuration::from_hours(1);

/// Adds `item`, and returns a receipt (the line that tells the owner what was done) with the time that the app reports.
fn add(cx: &Context, item: &Dated) -> Result<String> {
    // The date is passed as numbers, because AppleScript parses a date in text according to the Mac's region.
    let start = &item.start;
    let clock = start.time().duration_since(jiff::civil::Time::MIN).as_secs();
    let [year, month, day, clock] =
        [start.year().into(), start.month().into(), start.day().into(), clock].map(|number: i64| number.to_string());
    let machine = Machine::of(cx);
    let mut data = vec![item.title.as_str(), &year, &month, &day, &clock];
    let (kind, said) = match &item.end {
        None => (
            "reminder",
            machine.tell("Reminders", include_str!("scripts/add-reminder.applescript"), &data)?,
        ),
        Some(end) => {
            // In Calendar, an all-day event ends on the last second of its last day rather than at midnight.
            let length = (end.duration_since(start).as_secs() - i64::from(item.all_day)).to_string();
            data.extend([
                length.as_str(),
                if item.all_day { "1" } else { "0" },
                cx.config().get(settings::APPLE_CALENDAR).unwrap_or_default(),
            ]);
            (
                "event",
                machine.tell("Calendar", include_str!("scripts/add-event.applescript"), &data)?,
            )
        }
    };
    let read_back = || {
        let [year, month, day, clock, list] = said.splitn(5, ' ').collect::<Vec<_>>().try_into().ok()?;
        let day = jiff::civil::Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()?;
        let at = day
            .at(0, 0, 0, 0)
            .checked_add(clock.parse::<i32>().ok()?.seconds())
            .ok()?;
        Some((at.to_zoned_datetime(start.time_zone().clone()).ok()?, list))
    };
    let (at, list) = read_back().ok_or_else(|| Error::new(ErrorKind::Service, msg!("apple-unconfirmed")))?;
    Ok(cx.say(
        Msg::derived(format!("apple-added-{kind}"))
            .with("title", &item.title)
            .with("at", &at)
            .with("list", list),
    ))
}

/// Copies to Apple's apps a reminder or event that guanjia has just stored, and returns the outcome to show the owner.
pub(super) fn copy(cx: &Context, item: &Dated) -> View {
    match add(cx, item) {
        Ok(receipt) => View::of(receipt).notes([cx.say(msg!(if item.repeats {
            msg_id!("apple-first-only")
        } else {
            msg_id!("apple-stays")
        }))]),
        Err(error) => View::of(cx.say(msg!("apple-not-copied", why = cx.explain(&error)))),
    }
}

pub(super) struct Add;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Reminder,
    Event,
}

/// Add to Apple's Reminders or Calendar, on a Mac, only when the owner names those.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    kind: Kind,
    title: String,
    /// The owner's words
    when: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    title: String,
    start: UnixTime,
    end: Option<UnixTime>,
    all_day: bool,
}

impl Tool for Add {
    const NAME: &'static str = "add_to_apple";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Plan;
    type Output = String;

    fn prepare(&self, cx: &Context, Args { kind, title, when }: Args) -> Result<Prepared<Plan>> {
        let title = checked_text(msg!("field-title"), &title, MAX_TITLE_CHARS)?;
        let schedule = cx
            .time_reader()
            .schedule(&when)
            .map_err(|error| Error::time(&when, error))?;
        let at = UnixTime::from(&schedule.at);
        let (start, end, all_day) = match cx.time_reader().read(&when) {
            _ if schedule.repeat.is_some() || at <= cx.unix_time() => {
                return Err(Error::invalid(msg!("apple-once-ahead")));
            }
            _ if kind == Kind::Reminder => (at, None, false),
            Ok(When::Date(_) | When::Range { whole_days: true, .. }) => {
                let days = schedule::days(cx, Some(&when))?.map_or(at..at, |days| schedule::range_of_days(cx, days));
                (days.start, Some(days.end), true)
            }
            Ok(When::Range { start, end, .. }) => (at, Some(at + end.duration_since(&start)), false),
            _ => (at, Some(at + USUAL_LENGTH), false),
        };
        let preview = cx.say(msg!("apple-will-add", title = &title, at = &cx.zoned(start)));
        Ok(Prepared::new(
            Effect::Act(title.clone()),
            Plan {
                title,
                start,
                end,
                all_day,
            },
            preview,
        ))
    }

    fn run(
        &self,
        run: &mut Run,
        Plan {
            title,
            start,
            end,
            all_day,
        }: Plan,
    ) -> Result<String> {
        add(
            run,
            &Dated {
                title,
                start: run.zoned(start),
                end: end.map(|end| run.zoned(end)),
                all_day,
                repeats: false,
            },
        )
    }

    fn view(&self, cx: &Context, receipt: &String) -> View {
        View::of(receipt).notes([cx.say(msg!("apple-stays"))])
    }
}
