//! Questions that ask the owner to approve calls which the gate has held. This file renders a question, stores it, lets
//! exactly one answer claim it, and decides whether a message means yes or no.

use guanjia_messages::{Msg, Part, Result, View, msg, text};
use guanjia_store::{ConversationId, Json, QuestionId, UnixTime};
use guanjia_when::text::fold;
use jiff::SignedDuration;
use rusqlite::OptionalExtension;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::PreparedCall;
use crate::plugin::Context;
use crate::protocol::{Call, Exposure, Speaker};

const YES: &[&str] = &[
    "好", "好啊", "好的", "好喔", "可以", "對", "是", "確定", "y", "yes", "ok", "👍",
];
/// A yes that also covers the conversation's later shell commands.
const YES_FOR_NOW: &[&str] = &["a", "all", "yes for this conversation", "這次都好", "這次對話都好"];
/// What may follow a yes or a no without changing it. These are folded.
const COURTESIES: &[&str] = &["谢谢", "麻烦你", "麻烦了", "please", "thanks", "thank you"];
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
    /// A yes that also covers this conversation's later shell commands, if they are sandboxed, offline and undoable.
    YesForThisConversation,
    /// A yes to the calls at these indexes, counted from 0, and a no to the rest.
    Only(Vec<usize>),
    No,
    /// The owner has changed what was proposed, so another question takes this one's place.
    Revised,
    /// The owner has moved on, which voids the question.
    Other,
}

impl Answer {
    /// Whether it would let anything run.
    pub(crate) fn is_approval(&self) -> bool {
        !matches!(self, Self::No | Self::Revised | Self::Other)
    }

    /// Interprets `message`. It is a yes or a no only if the whole message is one of the listed words, a courtesy apart. An empty one is
    /// a no.
    pub(crate) fn of(message: &str) -> Self {
        let message = fold(message.trim());
        let whole = message.trim_end_matches(['。', '!', '~']);
        let word = COURTESIES
            .iter()
            .find_map(|courtesy| whole.strip_suffix(courtesy))
            .map(|word| word.trim_end_matches([',', ' ']))
            .filter(|word| !word.is_empty())
            .unwrap_or(whole);
        let among = |words: &[&str]| words.iter().any(|known| fold(known) == word);
        if among(YES) {
            Self::Yes
        } else if among(YES_FOR_NOW) {
            Self::YesForThisConversation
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
    /// Stores the question in place of any earlier one in the conversation, and returns its id. It lapses once `lasts`
    /// has passed, if that is given.
    pub(crate) fn store(
        &self,
        cx: &Context,
        conversation: ConversationId,
        lasts: Option<SignedDuration>,
    ) -> Result<QuestionId> {
        let row = (conversation, lasts.map(|lasts| cx.unix_time() + lasts), Json(self));
        cx.store().write(|db| {
            db.execute(
                "REPLACE INTO questions (conversation, lapses_at, body) VALUES (?, ?, ?)",
                row,
            )?;
            Ok(QuestionId::new(db.last_insert_rowid()))
        })
    }

    /// The calls of the conversation's open question, which stays open.
    pub(crate) fn calls(cx: &Context, conversation: ConversationId) -> Result<Vec<Call>> {
        let query = "SELECT body FROM questions WHERE conversation = ?";
        let open: Option<Json<Self>> = cx.db().query_row(query, [conversation], |row| row.get(0)).optional()?;
        let prepared_calls = open.into_iter().flat_map(|question| question.0.prepared_calls);
        Ok(prepared_calls.map(|prepared_call| prepared_call.call).collect())
    }

    /// Removes and returns the conversation's open question, so that it is answered only once, along with whether it
    /// has lapsed. If `id` is given, only that question is taken.
    pub(crate) fn claim(
        cx: &Context,
        conversation: ConversationId,
        id: Option<QuestionId>,
    ) -> Result<Option<(Self, bool)>> {
        const OPEN: &str = "FROM questions WHERE conversation = ?1 AND id = coalesce(?2, id)";
        if !cx
            .db()
            .prepare(&format!("SELECT 1 {OPEN}"))?
            .exists((conversation, id))?
        {
            return Ok(None);
        }
        let claimed: Option<(Json<Self>, Option<UnixTime>)> = cx.store().write(|db| {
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

/// Renders the question for the owner. Each call has its preview. Any argument of a model's call that the preview does
/// not show word for word is added, so that no plugin can hide part of it. The items of a proposed plan take one line
/// each, with no arguments. Null and false values are left out, and so is text that a diff already shows.
pub(crate) fn draw(
    cx: &Context,
    prepared_calls: &[PreparedCall],
    exposure: &Exposure,
    speaker: Speaker,
    by_model: bool,
) -> View {
    let mut view = View::default().heading(cx.say(msg!("ask-heading", count = prepared_calls.len())));
    for (number, prepared_call) in (1_usize..).zip(prepared_calls) {
        let PreparedCall { call, preview, .. } = prepared_call;
        if prepared_call.is_proposal && prepared_calls.len() > 1 {
            view = view.text(format!("{number}. {}", preview.plain()));
            continue;
        } else if prepared_calls.len() > 1 {
            view = view.heading(format!("{number}."));
        }
        if preview.parts().is_empty() {
            view = view.text(tool_in_words(cx, &call.tool));
        }
        view = view.then(preview.clone());
        if by_model {
            view = view.notes(arguments_left_out(call, preview));
        }
    }
    if prepared_calls
        .iter()
        .any(|prepared_call| prepared_call.asked_because_exposed)
    {
        view = view.notes([cx.say(match speaker {
            Speaker::Owner => msg!("ask-exposed", sources = exposure.sources.join(", ")),
            Speaker::Unknown => msg!("ask-unknown-speaker"),
        })]);
    }
    if prepared_calls
        .iter()
        .any(|prepared_call| prepared_call.asked_because_small)
    {
        view = view.notes([cx.say(msg!("ask-small-model"))]);
    }
    if prepared_calls.iter().any(|prepared_call| prepared_call.can_be_granted) {
        view = view.notes([cx.say(msg!("ask-for-this-conversation"))]);
    }
    view.text(cx.say(msg!("ask-how")))
}

/// What the tool `name` does, in a few words of the owner's language.
pub(crate) fn tool_in_words(cx: &Context, name: &str) -> String {
    let id = format!("doing-{name}");
    if cx.assistant.catalog.has(&id, cx.lang()) {
        cx.say(Msg::derived(id))
    } else {
        text::visible(&text::shorten(name, 60))
    }
}

/// A line for each argument of `call` that `preview` does not show.
fn arguments_left_out(call: &Call, preview: &View) -> Vec<String> {
    let shown = preview.plain();
    // A diff marks each line, and gives only those near a change.
    let has_diff = preview.parts().iter().any(|part| matches!(part, Part::Diff(_)));
    let mut lines = Vec::new();
    for (name, value) in &call.arguments {
        let words = match value {
            Value::Null | Value::Bool(false) => continue,
            _ if has_diff && ["content", "old", "new"].contains(&name.as_str()) => continue,
            Value::String(words) => words.clone(),
            other => other.to_string(),
        };
        // A short value could be in the preview by chance.
        let is_shown = |line: &str| shown.contains(text::visible(line).trim());
        let is_short = (1..=2).contains(&words.len()) && !shown.contains(&format!("#{words}"));
        if is_short || !(shown.contains(&text::visible(&words)) || words.lines().all(is_shown)) {
            lines.push(text::visible(&format!("  {name}: {words}")));
        }
    }
    lines
}
