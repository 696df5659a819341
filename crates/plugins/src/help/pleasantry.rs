//! A short reply to thanks or a greeting.

use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, msg};
use schemars::JsonSchema;
use serde::Deserialize;

pub(super) struct Pleasantry;

/// Answer thanks or a greeting.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Whether it is a greeting
    #[serde(default)]
    greeting: bool,
    /// Whether the owner has dropped a request to add something
    #[serde(default)]
    dropped: bool,
}

impl Tool for Pleasantry {
    const NAME: &'static str = "pleasantry";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = String;
    type Output = String;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<String>> {
        let reply = match args {
            Args { dropped: true, .. } => msg!("pleasantry-dropped"),
            Args { greeting: true, .. } => msg!("pleasantry-greeting"),
            _ => msg!("pleasantry-thanks"),
        };
        Ok(Prepared::read(cx.say(reply)))
    }

    fn run(&self, _: &mut Run, reply: String) -> Result<String> {
        Ok(reply)
    }

    fn view(&self, _: &Context, reply: &String) -> View {
        View::of(reply)
    }
}
