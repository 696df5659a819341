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
}

impl Tool for Pleasantry {
    const NAME: &'static str = "pleasantry";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = bool;
    type Output = String;

    fn prepare(&self, _: &Context, args: Args) -> Result<Prepared<bool>> {
        Ok(Prepared::read(args.greeting))
    }

    fn run(&self, run: &mut Run, is_greeting: bool) -> Result<String> {
        Ok(run.say(if is_greeting {
            msg!("pleasantry-greeting")
        } else {
            msg!("pleasantry-thanks")
        }))
    }

    fn view(&self, _: &Context, reply: &String) -> View {
        View::of(reply)
    }
}
