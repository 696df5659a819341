//! How the agenda is shown: in words for people, and as JSON for models and scripts.

pub(super) mod day;
pub(super) mod entry;
pub(super) mod history;
pub(super) mod json;
pub(super) mod search;
pub(super) mod wording;

use guanjia_engine::Context;
use guanjia_messages::{Result, View};
use serde::{Serialize, Serializer};
use serde_json::Value;

/// A tool's result, with the view that goes with it.
pub(super) struct Answer {
    pub(super) data: Value,
    pub(super) view: View,
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.data.serialize(serializer)
    }
}

impl Answer {
    /// A script gets the bare array. A model must also be told the `notes`, which say when that may be incomplete.
    pub(super) fn listing(cx: &Context, items: Vec<Value>, notes: &[String], view: View) -> Self {
        let data = if cx.is_for_model() && !notes.is_empty() {
            serde_json::json!({"items": items, "notes": notes})
        } else {
            items.into()
        };
        Self { data, view }
    }
}
