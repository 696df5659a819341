//! The coach plugin, which encourages the owner, reviews a period from real figures and plans work into free time.
//!
//! A model only writes the wording and splits a task into steps. Code orders the stages (`pipeline`), computes the
//! figures (`review`) and schedules the steps (`place`). Nothing is created until the owner approves.

mod adjust;
mod care;
mod fit;
mod pipeline;
mod place;
mod planning;
mod proposal;
mod review;
mod session;
mod settings;
mod wishes;

use std::borrow::Cow;

use guanjia_engine::config::Setting;
use guanjia_engine::plugin::roles::{Drafter, Interjector, Roles};
use guanjia_engine::{AnyTool, Audience, Command, Context, Plugin, Route, Routing, routing};
use guanjia_messages::{MessageFiles, View, message_files};
use session::Session;

const NAME: &str = "coach";

pub(crate) const PLUGIN: &dyn Plugin = &Coach;

struct Coach;

impl Plugin for Coach {
    fn name(&self) -> &'static str {
        NAME
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[
            &pipeline::Start,
            &pipeline::Reply,
            &adjust::Adjust,
            &review::Review,
            &fit::Fit,
        ]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::workflow("coach", "coach"),
            Route::workflow("coach.reply", "continue_plan"),
            Route::write("coach.adjust", "adjust_plan").refined(adjust::follows_a_plan),
            Route::read("review", "review"),
            Route::write("plan", "plan_todos"),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn prompt(&self, _: &Context) -> Cow<'static, str> {
        Cow::Borrowed(include_str!("prompts/agent.md"))
    }

    fn commands(&self) -> &'static [Command] {
        &[
            Command {
                path: &["review"],
                tool: "review",
                positional: &["period"],
            },
            Command {
                path: &["plan"],
                tool: "plan_todos",
                positional: &["when"],
            },
        ]
    }

    fn settings(&self) -> &'static [Setting] {
        settings::ALL
    }

    fn roles(&self) -> Roles {
        Roles {
            interjector: Some(&Self),
            drafter: Some(&Self),
            ..Roles::default()
        }
    }
}

impl Interjector for Coach {
    fn interject(&self, cx: &Context, message: &str) -> Option<View> {
        care::for_message(cx, message)
    }
}

impl Drafter for Coach {
    fn open_draft(&self, cx: &Context) -> Option<&'static str> {
        Session::current(cx)
            .proposal
            .map(|_| include_str!("prompts/in-hand.md"))
    }
}
