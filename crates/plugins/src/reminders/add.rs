//! Setting a reminder.

use guanjia_engine::plugin::mirror;
use guanjia_engine::{Context, Dated, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, checked_text, msg, msg_id};
use guanjia_store::rfc3339;
use guanjia_when::{Note, Repeat};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reminder::{Delivery, Reminder, ReminderJson, in_future, is_alarm};

const MAX_TITLE_CHARS: usize = 500;

pub(super) struct Add;

/// Set a reminder, alarm or timer. With no time at all, use add_todo.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Shown word for word; leave the time out
    title: String,
    /// The owner's words, once or repeating: 明天八點, 十分鐘後, 每週一九點
    when: String,
    /// An alarm or timer
    #[serde(default)]
    ring: bool,
    /// Repeat until the owner says that it is done.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    until_done: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    title: String,
    at: String,
    repeat: Option<Repeat>,
    notes: Vec<Note>,
    #[serde(default)]
    delivery: Delivery,
}

impl Tool for Add {
    const NAME: &'static str = "add_reminder";
    const OFFER: Offer = Offer::UpFront;
    type Args = Args;
    type Plan = Plan;
    type Output = ReminderJson;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Plan>> {
        let title = checked_text(msg!("field-title"), &args.title, MAX_TITLE_CHARS)?;
        let schedule = cx
            .time_reader()
            .schedule(&args.when)
            .map_err(|error| Error::time(&args.when, error))?;
        in_future(cx, &schedule.at)?;
        if schedule.notes.contains(&Note::DefaultHour) {
            cx.config().require("hours")?;
        }
        if is_alarm(&title) && guanjia_when::could_be_dawn(&args.when) {
            return Err(Error::invalid(msg!("reminder-dawn-or-dusk", text = &args.when)));
        }
        let preview = cx.say(msg!("reminder-will-add", title = &title, at = &schedule.at));
        let delivery = Delivery {
            chat: cx.chat(),
            rings: args.ring,
            until_done: args.until_done,
        };
        let plan = Plan {
            title: title.clone(),
            at: rfc3339(&schedule.at),
            repeat: schedule.repeat,
            notes: schedule.notes,
            delivery,
        };
        Ok(Prepared::new(Effect::Undoable, plan, preview).copied_out(cx, &title))
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<ReminderJson> {
        let reminder = Reminder {
            id: run.new_id::<Reminder>()?,
            title: plan.title,
            at: plan.at.parse::<Timestamp>()?.as_second(),
            repeat: plan.repeat,
            extra_at: None,
            created_at: run.unix_time(),
            outside: run.stores_outside_text(),
            delivery: plan.delivery,
            done_at: None,
        };
        run.add(&reminder)?;
        let title = reminder.title.clone();
        let start = run.zoned(reminder.at);
        let repeats = reminder.repeat.is_some();
        mirror::copy_out(
            run,
            Dated {
                title,
                start,
                end: None,
                all_day: false,
                repeats,
            },
        )?;
        ReminderJson::just_set(run, &reminder, &plan.notes)
    }

    fn view(&self, cx: &Context, reminder: &ReminderJson) -> View {
        reminder.receipt(cx, msg_id!("reminder-added"))
    }
}
