//! Deciding where a message goes: to a tool by a phrase, by its likeliest reading or by the classifier, or to the agent.

pub(crate) mod classifier;
pub(crate) mod phrases;
mod preview;
pub(crate) mod router;
pub(crate) mod understood;

use guanjia_messages::{Msg, Result};
use router::Local;

use crate::plugin::{Context, Route};
use crate::services::focus::Focus;

pub use classifier::specialist::specialists;
pub use phrases::own_phrase_faults;
pub use preview::Preview;
pub use router::Explanation;
pub use understood::RankedReading;

/// Returns example sentences that work without a model, one line for each plugin.
pub fn examples(cx: &Context) -> Vec<String> {
    let ids = cx
        .registry()
        .open_to(cx.audience())
        .filter(|plugin| plugin.is_set_up(cx))
        .map(|plugin| format!("examples-{}", plugin.name()));
    ids.filter(|id| cx.assistant.catalog.has(id, cx.lang()))
        .map(|id| cx.say(Msg::derived(id)))
        .collect()
}

/// Returns the route that `sentence` would take with no model, when nothing is in focus for "it" to refer to.
pub fn local_route(cx: &Context, sentence: &str) -> Result<Option<&'static Route>> {
    match router::local(cx, sentence, &Focus::default())? {
        Local::Found(found) => found.route.map(|name| cx.registry().route(name)).transpose(),
        Local::Doubtful(_) | Local::Unsure(_) | Local::Unknown => Ok(None),
    }
}
