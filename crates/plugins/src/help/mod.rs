//! The help plugin, which lists examples of what the owner can say, gathered from every plugin, and answers thanks.

mod pleasantry;

use guanjia_engine::config::keys;
use guanjia_engine::{AnyTool, Audience, Context, Offer, Plugin, Prepared, Route, Routing, Run, Tool, routing};
use guanjia_messages::{MessageFiles, Result, View, message_files, msg, msg_id};
use schemars::JsonSchema;
use serde::Deserialize;

/// This plugin, for the registry.
pub const PLUGIN: &dyn Plugin = &Help;

struct Help;

impl Plugin for Help {
    fn name(&self) -> &'static str {
        "help"
    }

    fn audience(&self) -> Audience {
        Audience::Anyone
    }

    fn tools(&self) -> &'static [&'static dyn AnyTool] {
        &[&Examples, &pleasantry::Pleasantry]
    }

    fn routing(&self) -> Routing {
        routing![Route::read("help", "help"), Route::read("pleasantry", "pleasantry")]
    }

    fn message_files(&self) -> MessageFiles {
        message_files!()
    }
}

struct Examples;

/// Show what can be said.
#[derive(Deserialize, JsonSchema)]
struct Args {}

impl Tool for Examples {
    const NAME: &'static str = "help";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = ();
    type Output = Vec<String>;

    fn prepare(&self, _: &Context, _: Args) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<String>> {
        Ok(routing::examples(run))
    }

    fn view(&self, cx: &Context, examples: &Vec<String>) -> View {
        let others = if cx.config().get(keys::MODEL_NAME).is_some() {
            msg_id!("help-with-model")
        } else {
            msg_id!("help-without-model")
        };
        let notes = [others, msg_id!("help-commands")].map(|id| cx.say(msg!(id)));
        View::default()
            .heading(cx.say(msg!("help-heading")))
            .list(examples.clone())
            .notes(notes.into_iter().filter(|_| cx.chat().is_none()))
    }
}
