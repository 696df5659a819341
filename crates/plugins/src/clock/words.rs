//! The `when` tool, which resolves a time expression to JSON. It is meant for other assistants that connect over MCP.

use guanjia_engine::services::schedule::when_as_json;
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

pub(super) struct ReadTime;

/// Resolve a date, time, range, length or repeat in Chinese or English words, lunar dates and Taiwan's holidays included.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Only the time itself: 下下週二下午三點
    text: String,
}

impl Tool for ReadTime {
    const NAME: &'static str = "when";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Value;
    type Output = Value;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Value>> {
        let when = cx
            .time_reader()
            .read(&args.text)
            .map_err(|error| Error::time(&args.text, error))?;
        Ok(Prepared::read(when_as_json(&when)))
    }

    fn run(&self, _: &mut Run, meaning: Value) -> Result<Value> {
        Ok(meaning)
    }

    fn view(&self, _: &Context, meaning: &Value) -> View {
        View::of(meaning.to_string())
    }
}
