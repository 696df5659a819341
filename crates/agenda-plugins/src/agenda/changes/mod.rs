//! Changing any item. Each module here works out a [`Revision`] from a tool's arguments, and changes nothing. The
//! tools at the end of this file are those functions under the names that models and subcommands call.

mod convert;
mod edit;
pub(super) mod finish;
mod limit;
pub(super) mod moving;
mod remove;
mod revision;
pub(super) mod synced;

use guanjia_agenda::Kind;
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View};

pub(super) use revision::{Revision, Verb};

use super::views::Answer;

/// Declares a tool that revises one item of a kind, or of any kind if that is `None`.
macro_rules! revising_tool {
    ($tool:ident, $name:literal, $offer:ident, $kind:expr, $args:ty, $revise:path) => {
        pub(super) struct $tool;

        impl Tool for $tool {
            const NAME: &'static str = $name;
            const OFFER: Offer = Offer::$offer;
            type Args = $args;
            type Plan = Revision;
            type Output = Answer;

            fn prepare(&self, cx: &Context, args: $args) -> Result<Prepared<Revision>> {
                $revise(cx, $kind, args)?.prepared(cx)
            }

            fn target(&self, revision: &Revision) -> Option<i64> {
                revision.removed_id()
            }

            fn run(&self, run: &mut Run, revision: Revision) -> Result<Answer> {
                revision.apply(run)
            }

            fn view(&self, _: &Context, answer: &Answer) -> View {
                answer.view.clone()
            }
        }
    };
}

const TODO: Option<Kind> = Some(Kind::Todo);
const REMINDER: Option<Kind> = Some(Kind::Reminder);
const EVENT: Option<Kind> = Some(Kind::Event);

revising_tool!(MoveItem, "move_item", OnRequest, None, moving::Args, moving::revise);
revising_tool!(EditItem, "edit_item", OnRequest, None, edit::Args, edit::revise);
revising_tool!(FinishItem, "finish_item", OnRequest, None, finish::Args, finish::revise);
revising_tool!(SkipItem, "skip_item", OnRequest, None, remove::SkipArgs, remove::skip);
revising_tool!(RemoveItem, "remove_item", OnRequest, None, remove::Args, remove::revise);
revising_tool!(LimitRepeat, "limit_repeat", OnRequest, None, limit::Args, limit::revise);
revising_tool!(
    ConvertItem,
    "convert_item",
    OnRequest,
    None,
    convert::Args,
    convert::revise
);

revising_tool!(
    CompleteTodo,
    "complete_todo",
    UpFront,
    TODO,
    finish::TodoArgs,
    finish::revise_todo
);
revising_tool!(
    ReopenTodo,
    "reopen_todo",
    OnRequest,
    TODO,
    finish::ReopenArgs,
    finish::reopen
);
revising_tool!(
    EditTodo,
    "edit_todo",
    OnRequest,
    TODO,
    edit::TodoArgs,
    edit::revise_todo
);
revising_tool!(
    PostponeTodo,
    "postpone_todo",
    OnRequest,
    TODO,
    moving::PostponeArgs,
    moving::postpone
);

revising_tool!(
    MoveReminder,
    "move_reminder",
    OnRequest,
    REMINDER,
    moving::Args,
    moving::revise
);
revising_tool!(
    SnoozeReminder,
    "snooze_reminder",
    OnRequest,
    REMINDER,
    moving::SnoozeArgs,
    moving::snooze
);
revising_tool!(
    SkipReminder,
    "skip_reminder",
    OnRequest,
    REMINDER,
    remove::SkipArgs,
    remove::skip
);
revising_tool!(
    CancelReminder,
    "cancel_reminder",
    OnRequest,
    REMINDER,
    remove::Args,
    remove::revise
);
revising_tool!(
    InsistOnReminder,
    "insist_on_reminder",
    OnRequest,
    REMINDER,
    edit::InsistArgs,
    edit::insist
);

revising_tool!(MoveEvent, "move_event", OnRequest, EVENT, moving::Args, moving::revise);
revising_tool!(EditEvent, "edit_event", OnRequest, EVENT, edit::Args, edit::revise);
revising_tool!(
    RemoveEvent,
    "remove_event",
    OnRequest,
    EVENT,
    remove::Args,
    remove::revise
);
