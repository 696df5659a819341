//! A [`Preview`]: what a sentence would do, for a front end to show while it is being typed.

use guanjia_messages::{Result, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::router::{self, Local};
use crate::gate;
use crate::gate::question::tool_in_words;
use crate::plugin::Context;
use crate::services::focus::Focus;

/// The arguments whose words are marked, each with the kind of mark.
const MARKED: [(&str, &str); 7] = [
    ("when", "time"),
    ("due", "time"),
    ("to", "time"),
    ("on", "time"),
    ("repeat", "time"),
    ("place", "place"),
    ("list", "list"),
];
const MAX_LINE_CHARS: usize = 200;

/// What a sentence would do. It has no lines if that is unclear, or is for a model to work out.
#[derive(Default, Serialize, JsonSchema)]
pub struct Preview {
    /// A line for each call that would be made.
    pub lines: Vec<String>,
    /// The times, places and lists that were found, each as its kind and its words.
    pub marks: Vec<(&'static str, String)>,
    /// Why it would be refused, if it would.
    pub problem: Option<String>,
}

impl Preview {
    pub(crate) fn of(cx: &Context, sentence: &str) -> Result<Self> {
        router::check_message(sentence)?;
        let mut preview = Self::default();
        let calls = match router::local(cx, sentence, &Focus::load(cx)?)? {
            Local::Found(found) => found.calls,
            Local::Doubtful(error) => {
                preview.problem = Some(cx.say(error.message));
                Vec::new()
            }
            Local::Unsure(_) | Local::Unknown => Vec::new(),
        };
        for call in calls {
            let shown = gate::prepare(cx, &call).map(|prepared| prepared.preview.plain().replace('\n', " "));
            let line = shown
                .ok()
                .filter(|line| !line.is_empty())
                .unwrap_or_else(|| tool_in_words(cx, &call.tool));
            // A tool that has no words of its own is better left out than named.
            preview
                .lines
                .extend((line != call.tool).then(|| text::shorten(&line, MAX_LINE_CHARS)));
            for (name, kind) in MARKED {
                preview.marks.extend(
                    call.arguments
                        .get(name)
                        .and_then(|words| Some((kind, words.as_str()?.to_owned()))),
                );
            }
        }
        Ok(preview)
    }
}
