//! Setting a reminder.

use guanjia_agenda::{Chat, Delivery, Item, Kind};
use guanjia_engine::plugin::mirror;
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Detail, Error, Result, View, checked_text, msg};
use schemars::JsonSchema;
use serde::Deserialize;

use super::is_for_waking;
use crate::agenda::adding::Addition;
use crate::agenda::views::Answer;
use crate::agenda::{MAX_TITLE_CHARS, timing};

pub(super) struct Add;

/// Set a reminder, alarm or timer. With no time, use add_todo.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Shown word for word; leave the time out
    title: String,
    /// The owner's words: 明天八點, 十分鐘後, 每週一九點
    when: String,
    /// The time zone that `when` is in, if not the owner's
    #[schemars(extend("hidden" = true))]
    zone: Option<String>,
    /// An alarm or timer
    #[serde(default)]
    ring: bool,
    /// Repeat until the owner says that it is done.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    until_done: bool,
    /// The owner did not say what to add, and is to be asked.
    #[serde(default)]
    #[schemars(extend("hidden" = true))]
    unsaid: bool,
}

impl Tool for Add {
    const NAME: &'static str = "add_reminder";
    const OFFER: Offer = Offer::UpFront;
    type Args = Args;
    type Plan = Addition;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Addition>> {
        if args.unsaid {
            let question = if args.ring {
                msg!("reminder-when")
            } else {
                msg!("reminder-what")
            };
            return Err(Error::incomplete(question, Detail::title()));
        }
        let title = checked_text(msg!("field-title"), &args.title, MAX_TITLE_CHARS)?;
        if args.when.trim().is_empty() {
            return Err(Error::incomplete(msg!("reminder-when"), Detail::time("when")));
        }
        let zone = args.zone.as_deref().map(timing::zone).transpose()?;
        let (schedule, notes) = timing::of_reminder(cx, &args.when, zone.as_ref())?;
        if is_for_waking(&title) && guanjia_when::could_be_dawn(&args.when) {
            return Err(Error::invalid(msg!("reminder-dawn-or-dusk", text = &args.when)));
        }
        let chat = cx.chat().map(|address| Chat {
            channel: address.channel,
            chat: address.chat,
        });
        let reminder = Item {
            schedule: Some(schedule),
            delivery: Delivery {
                chat,
                rings: args.ring,
                until_done: args.until_done,
            },
            ..Item::new(Kind::Reminder, title.clone(), cx.now().timestamp())
        };
        let addition = Addition::of(cx, reminder, notes)?;
        let preview = addition.preview(cx)?;
        Ok(Prepared::new(addition.effect(cx)?, addition, preview).copied_out(cx, &title))
    }

    fn run(&self, run: &mut Run, addition: Addition) -> Result<Answer> {
        if let Some(dated) = addition.dated(run) {
            mirror::copy_out(run, dated)?;
        }
        addition.apply(run, Vec::new())
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
