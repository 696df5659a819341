//! The coach plugin, which encourages the owner, reviews a period from real figures and splits a goal into steps.
//!
//! A model only writes the wording and the steps. Code orders the stages (`pipeline`) and computes the figures
//! (`review`), and the planner finds the time. Nothing is created until the owner approves.

mod care;
mod pipeline;
mod planning;
mod review;
mod session;
mod steps;
mod tired;

use std::borrow::Cow;

use guanjia_engine::plugin::roles::{Drafter, Interjector, Roles};
use guanjia_engine::{AnyTool, Audience, Command, Context, Plugin, Route, Routing, routing};
use guanjia_messages::{MessageFiles, View, message_files};
use session::Session;

const NAME: &str = "coach";

/// The plugin that reviews and drafts steps.
pub const PLUGIN: &dyn Plugin = &Coach;

struct Coach;

impl Plugin for Coach {
    fn name(&self) -> &'static str {
        NAME
    }

    fn audience(&self) -> Audience {
        Audience::Owner
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&pipeline::Start, &pipeline::Reply, &review::Review, &tired::Tired]
    }

    fn routing(&self) -> Routing {
        routing![
            Route::workflow("coach", "coach"),
            Route::workflow("coach.reply", "continue_plan"),
            Route::write("coach.tired", "comfort").refined(tired::has_no_model),
            Route::read("review", "review"),
        ]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }

    fn prompt(&self, _: &Context) -> Cow<'static, str> {
        Cow::Borrowed(include_str!("prompts/agent.md"))
    }

    fn commands(&self) -> &'static [Command] {
        &[Command {
            path: &["review"],
            tool: "review",
            positional: &["period"],
        }]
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
            .plan(cx)
            .map(|_| include_str!("prompts/in-hand.md"))
    }
}
