//! A search hit, with an excerpt in which the matching words are marked.

use guanjia_engine::Context;
use guanjia_engine::plugin::Document;
use guanjia_engine::search::recall;
use guanjia_messages::{Msg, Result};
use guanjia_store::{ConversationId, Id, rfc3339};
use guanjia_when::text::fold;
use guanjia_when::{Lang, show};
use schemars::JsonSchema;
use serde::Serialize;

const BEFORE_MATCH_CHARS: usize = 30;

#[derive(Serialize, JsonSchema)]
pub(super) struct Hit {
    /// The kind of text, such as `said` (by the owner), `replied`, `todo` or `memory`.
    kind: String,
    pub(super) text: String,
    at: String,
    conversation: Option<ConversationId>,
    /// The id of the turn or record that the text is from.
    id: i64,
    #[serde(skip)]
    /// A line that gives the text's date and source.
    pub(super) heading: String,
    #[serde(skip)]
    pub(super) excerpt: String,
}

/// For each character of `text`, whether it is part of one of `marks`.
fn marked(text: &str, marks: &[String]) -> Vec<bool> {
    let folded: Vec<char> = fold(text).chars().collect();
    let mut is_marked = vec![false; folded.len()];
    for mark in marks
        .iter()
        .map(|mark| mark.chars().collect::<Vec<_>>())
        .filter(|mark| !mark.is_empty())
    {
        for (at, _) in folded.windows(mark.len()).enumerate().filter(|(_, here)| *here == mark) {
            is_marked[at..at + mark.len()].fill(true);
        }
    }
    is_marked
}

impl Hit {
    /// Builds a hit whose excerpt has `chars` characters, starting just before the first match of `marks`. A model gets
    /// only the excerpt as `text`; any other caller gets the whole text.
    pub(super) fn new(cx: &Context, document: Document, marks: &[String], chars: usize) -> Result<Self> {
        let conversation = recall::around_turn(cx, &document)?;
        let text = document.text.read(cx);
        let is_marked = marked(text, marks);
        let start = is_marked
            .iter()
            .position(|is_marked| *is_marked)
            .unwrap_or(0)
            .saturating_sub(BEFORE_MATCH_CHARS);
        let shown: Vec<(char, bool)> = text.chars().zip(is_marked).skip(start).take(chars).collect();
        let excerpt = |open: &str, close: &str| {
            let runs = shown.chunk_by(|a, b| a.1 == b.1).map(|run| {
                let words: String = run
                    .iter()
                    .map(|(c, _)| if c.is_whitespace() { ' ' } else { *c })
                    .collect();
                if run[0].1 {
                    [open, &words, close].concat()
                } else {
                    words
                }
            });
            let is_cut = text.chars().nth(start + chars).is_some();
            [
                if start > 0 { "…" } else { "" },
                &runs.collect::<String>(),
                if is_cut { "…" } else { "" },
            ]
            .concat()
        };
        let at = cx.zoned(document.at);
        let source =
            Msg::derived(format!("hit-{}", document.kind)).with("id", conversation.map_or(document.source, Id::number));
        let (open, close) = if cx.lang() == Lang::ZhTw {
            ("【", "】")
        } else {
            ("[", "]")
        };
        Ok(Self {
            heading: format!("{} {}", show::date(at.date(), cx.lang()), cx.say(source)),
            excerpt: excerpt(open, close),
            text: if cx.is_for_model() {
                excerpt("", "")
            } else {
                text.clone()
            },
            kind: document.kind,
            at: rfc3339(&at),
            conversation,
            id: document.source,
        })
    }
}
