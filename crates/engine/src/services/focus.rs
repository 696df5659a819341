//! The focus: the records that the last receipt or list showed, so that the next sentence can refer to them as "it" or
//! "the second one". It also holds a call that is waiting for a missing detail, and the choices on offer.

use guanjia_messages::text::named_by;
use guanjia_messages::{Detail, Mention, Result};
use guanjia_store::{Json, UnixTime};
use guanjia_when::numerals::ordinal;
use guanjia_when::text::fold;
use jiff::SignedDuration;
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::plugin::Context;
use crate::protocol::{Call, ONE_SHOT};

/// How long a one-shot command's output stays in focus.
const ONE_SHOT_LASTS: SignedDuration = SignedDuration::from_mins(10);

/// Nobody counts further down a list than this.
const MAX_LISTED: usize = 100;

/// The records of the last receipt and the last list, the receipt's first.
pub fn last_shown(cx: &Context) -> Result<Vec<Mention>> {
    let focus = Focus::load(cx)?;
    Ok(focus.it.into_iter().chain(focus.list).collect())
}

/// What the next sentence can refer to in one scope (see [`Context::scope`]). A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Focus {
    /// The record that "it" refers to.
    it: Option<Mention>,
    /// The records of the last list, in order.
    list: Vec<Mention>,
    /// A call that could not run, and the detail that the owner was asked to supply.
    awaiting: Option<(Call, Detail)>,
    /// The records of notices that appeared after a one-shot command was typed. See `after_notices`.
    unseen: Vec<Mention>,
    /// The calls of each choice that the owner was just offered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    offered: Vec<Vec<Call>>,
    /// The name of the read-only route that was called last, which a follow-up such as "and tomorrow?" asks again.
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<String>,
    /// The words for the days that it asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    asked_about: Option<String>,
}

impl Focus {
    pub(crate) fn load(cx: &Context) -> Result<Self> {
        let sql = "SELECT at, body FROM focus WHERE scope = ?";
        let row: Option<(UnixTime, Json<Self>)> = cx
            .db()
            .query_row(sql, [cx.caller.scope], |row| row.try_into())
            .optional()?;
        let fresh = |at: UnixTime| cx.caller.scope != ONE_SHOT || (cx.unix_time() - at).abs() <= ONE_SHOT_LASTS;
        Ok(row
            .filter(|(at, _)| fresh(*at))
            .map(|(_, focus)| focus.0)
            .unwrap_or_default())
    }

    pub(crate) fn save(&self, cx: &Context) -> Result<()> {
        cx.store().write_unsynced(|db| {
            if *self == Self::default() {
                db.execute("DELETE FROM focus WHERE scope = ?", [cx.caller.scope])?
            } else {
                db.execute(
                    "REPLACE INTO focus VALUES (?, ?, ?)",
                    (cx.caller.scope, cx.unix_time(), Json(self)),
                )?
            };
            Ok(())
        })
    }

    /// Returns the focus after `shown` has been shown. A receipt for a single record keeps the last list in focus.
    /// If nothing was shown, the unseen notices count as the receipt, and with none of those the focus becomes empty.
    pub(crate) fn after(&self, shown: &[Mention], is_receipt: bool) -> Self {
        let (shown, is_receipt) = if shown.is_empty() {
            (self.unseen.as_slice(), true)
        } else {
            (shown, is_receipt)
        };
        let it = if let [only] = shown { Some(only.clone()) } else { None };
        let list = if is_receipt && it.is_some() { &self.list } else { shown };
        Self {
            it,
            list: list.iter().take(MAX_LISTED).cloned().collect(),
            ..Self::default()
        }
    }

    /// The focus once notices about `due` have been shown. A one-shot command was typed before they appeared, so
    /// they come into focus only after it, and only if it shows nothing itself.
    pub(crate) fn after_notices(&self, due: Vec<Mention>, scope: &str) -> Self {
        if scope == ONE_SHOT {
            Self {
                unseen: due,
                ..self.clone()
            }
        } else {
            self.after(&due, true)
        }
    }

    pub(crate) fn awaiting(&self, awaiting: Option<(Call, Detail)>) -> Self {
        Self {
            awaiting,
            offered: Vec::new(),
            ..self.clone()
        }
    }

    /// The focus while the owner picks one of `offered`. It is that after nothing has been shown: see [`Focus::after`].
    pub(crate) fn offering(&self, offered: Vec<Vec<Call>>) -> Self {
        Self {
            offered,
            ..self.after(&[], false)
        }
    }

    /// The focus with `offered` open to a pick, and all else as it was.
    pub(crate) fn also_offering(self, offered: Vec<Vec<Call>>) -> Self {
        Self { offered, ..self }
    }

    pub(crate) fn offers(&self, calls: &[Call]) -> bool {
        self.offered.iter().any(|offered| offered == calls)
    }

    /// The calls of the choice that `text` picks by its number. If there is only one, a yes picks it too.
    pub(crate) fn picked_by(&self, text: &str, is_yes: bool) -> Option<Vec<Call>> {
        let text = fold(text.trim_matches(|c: char| c.is_whitespace() || "。.!！".contains(c)));
        let position = text
            .parse()
            .ok()
            .or(ordinal(&text))
            .or((is_yes && self.offered.len() == 1).then_some(1))?;
        self.offered.get(position.checked_sub(1)?).cloned()
    }

    /// Records that the last call asked the read-only `route` about the days `when`. `None` means that it was no question.
    pub(crate) fn asked(self, route: Option<&str>, when: Option<&str>) -> Self {
        Self {
            question: route.map(str::to_owned),
            asked_about: route.and(when).map(str::to_owned),
            ..self
        }
    }

    pub(crate) fn unseen(&self) -> &[Mention] {
        &self.unseen
    }

    pub(crate) fn last_question(&self) -> Option<&str> {
        self.question.as_deref()
    }

    pub(crate) fn last_asked_about(&self) -> Option<&str> {
        self.asked_about.as_deref()
    }

    /// The record that "it" refers to, of whatever kind.
    pub(crate) fn sole(&self) -> Option<&Mention> {
        self.it.as_ref()
    }

    pub(crate) fn it(&self, kind: &str) -> Option<i64> {
        self.it.as_ref()?.id_if(kind)
    }

    pub(crate) fn listed(&self) -> &[Mention] {
        &self.list
    }

    pub(crate) fn has_list(&self) -> bool {
        !self.list.is_empty()
    }

    /// The record at `position` of the last list, counting from 1.
    pub(crate) fn at(&self, position: usize) -> Option<&Mention> {
        self.list.get(position.checked_sub(1)?)
    }

    pub(crate) fn nth(&self, kind: &str, position: usize) -> Option<i64> {
        self.at(position)?.id_if(kind)
    }

    pub(crate) fn last(&self, kind: &str) -> Option<i64> {
        self.list.last()?.id_if(kind)
    }

    /// The call that did not say what to add, if the owner has just been asked.
    pub(crate) fn unfinished(&self) -> Option<&Call> {
        let (call, detail) = self.awaiting.as_ref()?;
        (detail.argument == Detail::TITLE).then_some(call)
    }

    /// If `text` supplies the detail that was asked for, the calls to make; the completed one is last.
    pub(crate) fn completed_by(&self, text: &str) -> Option<Vec<Call>> {
        let (mut call, detail) = self.awaiting.clone().filter(|_| self.unfinished().is_none())?;
        let answer = answer_in(&detail, text)?;
        call.arguments.insert(detail.argument, answer.clone());
        let keep = detail.keep.and_then(|(mut keep, argument)| {
            let sentence = [keep.arguments.get(&argument)?.as_str()?, answer.as_str()?].concat();
            keep.arguments.insert(argument, sentence.into());
            Some(Call {
                tool: keep.tool,
                arguments: keep.arguments,
            })
        });
        Some(keep.into_iter().chain([call]).collect())
    }
}

/// The value that `text` gives for `detail`, if it is an answer to that.
fn answer_in(detail: &Detail, text: &str) -> Option<Value> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || "。.!！".contains(c));
    if detail.is_time {
        let is_a_time = guanjia_when::prefixes(text).iter().any(|time| time.len == text.len());
        return is_a_time.then(|| text.into());
    } else if detail.choices.is_empty() {
        return crate::services::places::in_answer(text).map(Value::from);
    }
    let id = match (crate::plugin::lookup::id_in(text), ordinal(text)) {
        (Some(id), _) => detail.choices.iter().find(|choice| choice.0 == id)?.0,
        (_, Some(position)) => detail.choices.get(position.checked_sub(1)?)?.0,
        _ => match named_by(text, detail.choices.iter().collect(), |choice| &choice.1).as_slice() {
            [only] => only.0,
            _ => return None,
        },
    };
    Some(id.into())
}
