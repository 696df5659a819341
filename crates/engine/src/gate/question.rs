//! Questions that ask the owner to approve calls which the gate has held. This file renders a question, stores it, lets
//! exactly one answer claim it, and decides whether a message means yes or no.

use guanjia_messages::{Result, View, msg, text};
use guanjia_store::Json;
use guanjia_when::text::fold;
use rusqlite::OptionalExtension;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::PreparedCall;
use crate::plugin::Context;
use crate::protocol::{Call, Exposure};

const LONG_BYTES: usize = 120;
const YES: &[&str] = &[
    "好", "好啊", "好的", "好喔", "可以", "對", "是", "確定", "y", "yes", "ok", "👍",
];
const NO: &[&str] = &[
    "不",
    "不好",
    "不要",
    "不用",
    "不行",
    "不可以",
    "不是",
    "不對",
    "否",
    "算了",
    "取消",
    "n",
    "no",
    "nope",
    "cancel",
    "👎",
];

/// What a message means to an open question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes,
    /// A yes to the calls at these positions, and a no to the rest.
    Only(Vec<usize>),
    No,
    /// The owner has moved on, which voids the question.
    Other,
}

impl Answer {
    /// Interprets `message`. It is a yes or a no only if the whole message is one of the listed words. An empty one is
    /// a no.
    pub(crate) fn of(message: &str) -> Self {
        let message = fold(message.trim());
        let word = message.trim_end_matches(['。', '!', '~']);
        let among = |words: &[&str]| words.iter().any(|known| fold(known) == word);
        if among(YES) {
            Self::Yes
        } else if among(NO) || word.is_empty() {
            Self::No
        } else {
            Self::Other
        }
    }
}

/// Whether `message` is a yes, by the gate's own rule.
pub fn is_yes(message: &str) -> bool {
    Answer::of(message) == Answer::Yes
}

/// Calls that wait for the owner's approval, with the state `T` from which work resumes after the answer.
#[derive(Serialize, Deserialize)]
pub(crate) struct Question<T> {
    #[serde(rename = "tickets")]
    pub(crate) prepared_calls: Vec<PreparedCall>,
    pub(crate) waiting: T,
}

impl<T: Serialize + DeserializeOwned> Question<T> {
    /// Stores the question in place of any earlier one in the conversation, and returns its id. It lapses after `lasts`
    /// seconds, if that is given.
    pub(crate) fn store(&self, cx: &Context, conversation: i64, lasts: Option<i64>) -> Result<i64> {
        let row = (conversation, lasts.map(|seconds| cx.unix_time() + seconds), Json(self));
        cx.store().write(|db| {
            db.execute(
                "REPLACE INTO questions (conversation, lapses_at, body) VALUES (?, ?, ?)",
                row,
            )?;
            Ok(db.last_insert_rowid())
        })
    }

    /// Removes and returns the conversation's open question, so that it is answered only once, along with whether it
    /// has lapsed. If `id` is given, only that question is taken.
    pub(crate) fn claim(cx: &Context, conversation: i64, id: Option<i64>) -> Result<Option<(Self, bool)>> {
        const OPEN: &str = "FROM questions WHERE conversation = ?1 AND id = coalesce(?2, id)";
        if !cx
            .db()
            .prepare(&format!("SELECT 1 {OPEN}"))?
            .exists((conversation, id))?
        {
            return Ok(None);
        }
        let claimed: Option<(Json<Self>, Option<i64>)> = cx.store().write(|db| {
            Ok(db
                .query_row(
                    &format!("DELETE {OPEN} RETURNING body, lapses_at"),
                    (conversation, id),
                    |row| row.try_into(),
                )
                .optional()?)
        })?;
        Ok(claimed.map(|(question, lapses_at)| (question.0, lapses_at.is_some_and(|at| at <= cx.unix_time()))))
    }
}

/// Renders the question for the owner. Each call has its preview, and a model's call is also shown exactly, so that no
/// plugin's preview can hide part of it. The items of a proposed plan take one line each.
pub(crate) fn draw(cx: &Context, prepared_calls: &[PreparedCall], exposure: &Exposure, by_model: bool) -> View {
    let mut view = View::default().heading(cx.say(msg!("ask-heading", count = prepared_calls.len())));
    for (
        number,
        PreparedCall {
            call,
            preview,
            is_proposal,
            ..
        },
    ) in (1_usize..).zip(prepared_calls)
    {
        if *is_proposal && prepared_calls.len() > 1 {
            view = view.text(format!("{number}. {}", preview.plain()));
            continue;
        } else if prepared_calls.len() > 1 {
            view = view.heading(format!("{number}."));
        }
        view = view
            .then(preview.clone())
            .notes(by_model.then(|| exact(call, &preview.plain())));
    }
    let why = prepared_calls
        .iter()
        .any(|prepared_call| prepared_call.asked_because_exposed);
    view.notes(why.then(|| cx.say(msg!("ask-exposed", sources = exposure.sources.join(", ")))))
        .text(cx.say(msg!("ask-how")))
}

/// Formats the call with all its arguments. A long text that `preview` already shows word for word becomes `↑`.
fn exact(call: &Call, preview: &str) -> String {
    let is_shown = |value: &Value| {
        value
            .as_str()
            .is_some_and(|text| text.len() > LONG_BYTES && preview.contains(text.trim()))
    };
    let arguments = call
        .arguments
        .iter()
        .map(|(name, value)| (name, if is_shown(value) { "↑".into() } else { value.clone() }));
    text::visible(&format!("  {} {}", call.tool, arguments.collect::<Value>()))
}
