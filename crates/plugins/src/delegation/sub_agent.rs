//! The `delegate` tool, which hands a job to a sub-agent. The engine runs the sub-agent within the caller's turn.

use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use schemars::JsonSchema;
use serde::Deserialize;

use super::task::checked;

pub(super) struct Delegate;

/// Hand a job that takes much reading to a sub-agent, and get back only its report. It has your tools, but cannot delegate.
/// Sub-agents started together share half of your remaining steps.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Complete in itself, as it sees nothing of this conversation
    task: String,
}

impl Tool for Delegate {
    const NAME: &'static str = "delegate";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = String;
    type Output = ();

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<String>> {
        let task = checked(&args.task)?;
        cx.is_for_model()
            .then(|| Prepared::read(task))
            .ok_or_else(|| Error::invalid(msg!("delegate-not-model")))
    }

    fn run(&self, run: &mut Run, task: String) -> Result<()> {
        run.hand_off(task);
        Ok(())
    }

    fn view(&self, _: &Context, (): &()) -> View {
        View::default()
    }
}
