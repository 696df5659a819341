//! Compaction: replaces the older turns of a long conversation with a summary in the history that is sent to the model.
//! Their full text stays stored.

use guanjia_messages::text::{json_in, shorten};
use guanjia_messages::{ErrorKind, Result, msg, msg_id};
use guanjia_models::{Block, Message, Model, Request, Stop};
use serde::Deserialize;
use serde_json::{Value, json};

use super::TurnRunner;
use crate::config::{Config, keys};
use crate::plugin::Context;
use crate::protocol::Status;
use crate::services::spending::{self, message_tokens, tokens_in};
use crate::transcript::{Stored, Summary, owners_words};

const KEPT_MESSAGES: usize = 20;
const MAX_RULES: usize = 20;
const MAX_RECORD_CHARS: usize = 3000;
/// Standing rules are never cut. Past this many characters of them, or [`MAX_RULES`], the oldest are dropped and the
/// owner is told.
const MAX_RULE_CHARS: usize = 20_000;
/// How much of each message is summarised.
const EXCERPT_CHARS: usize = 1000;

/// The summarising model's reply. `rules` holds the positions of the messages in which the owner set a standing rule.
#[derive(Deserialize)]
struct Said {
    record: String,
    #[serde(default)]
    rules: Vec<usize>,
}

pub(super) fn token_limit(config: &Config) -> u64 {
    config
        .get(keys::COMPACTION_TOKENS)
        .min(config.get(keys::MODEL_CONTEXT_TOKENS) / 2)
}

/// Counts the messages that hold words, leaving out tool calls, results and attachments.
fn spoken(messages: &[Stored]) -> usize {
    let has_words = |stored: &&Stored| match &stored.message {
        Message::User(_) => true,
        Message::Assistant(blocks) => blocks.iter().any(|block| matches!(block, Block::Text(_))),
        Message::Results(_) | Message::Shown { .. } => false,
    };
    messages.iter().filter(has_words).count()
}

fn tokens(messages: &[Stored]) -> u64 {
    messages.iter().map(|stored| message_tokens(&stored.message)).sum()
}

/// Returns how many of the first `messages` to summarise, so that the rest are whole turns within both limits.
fn cut(messages: &[Stored], token_limit: u64, message_limit: usize) -> usize {
    let mut kept = 0;
    let mut kept_tokens = 0;
    let mut kept_spoken = 0;
    for turn in messages.chunk_by(|a, b| a.turn == b.turn).rev() {
        (kept_tokens, kept_spoken) = (kept_tokens + tokens(turn), kept_spoken + spoken(turn));
        if kept_tokens > token_limit || kept_spoken > message_limit {
            break;
        }
        kept += turn.len();
    }
    messages.len() - kept
}

impl TurnRunner<'_> {
    /// Compacts the turns before this one if they have outgrown the limits.
    pub(crate) fn compact_if_long(&mut self, model: &dyn Model) -> Result<()> {
        let config = &self.conversation.assistant.config;
        let earlier = self.earlier()?;
        let max_messages = config.get(keys::COMPACTION_MESSAGES) as usize;
        if tokens(&earlier) > token_limit(config) || spoken(&earlier) > max_messages {
            // Cut down to half of the limits, so that the next turn does not need another compaction.
            let count = cut(&earlier, token_limit(config) / 2, KEPT_MESSAGES.min(max_messages / 2));
            self.put_away(Some(model), earlier.get(..count).unwrap_or_default())?;
        }
        Ok(())
    }

    /// Compacts every turn before this one, and says whether there was any.
    pub(crate) fn compact_all(&mut self, model: Option<&dyn Model>) -> Result<bool> {
        let earlier = self.earlier()?;
        self.put_away(model, &earlier)?;
        Ok(!earlier.is_empty())
    }

    pub(super) fn compact_on_request(&mut self) -> Result<Status> {
        let compacted = self.compact_all(self.conversation.assistant.model()?.as_deref())?;
        self.tell(msg!(if compacted {
            msg_id!("compacted")
        } else {
            msg_id!("compacted-nothing")
        }));
        Ok(Status::Ok)
    }

    fn earlier(&self) -> Result<Vec<Stored>> {
        let (_, mut messages) = self.conversation.transcript.since_summary()?;
        messages.retain(|stored| Some(stored.turn) != self.turn.id);
        Ok(messages)
    }

    /// Folds the messages `old` into the conversation's summary.
    fn put_away(&mut self, model: Option<&dyn Model>, old: &[Stored]) -> Result<()> {
        let Some(last) = old.last() else { return Ok(()) };
        let cx = self.context();
        let transcript = &self.conversation.transcript;
        let mut summary = transcript.since_summary()?.0.unwrap_or_default();
        let said = model
            .map(|model| summarise(&cx, model, &summary, old))
            .transpose()?
            .flatten();
        let words_at = |index: usize| {
            if let Message::User(text) = &old.get(index)?.message {
                owners_words(text)
            } else {
                None
            }
        };
        if let Some(said) = said {
            summary.record = shorten(said.record.trim(), MAX_RECORD_CHARS);
            summary
                .rules
                .extend(said.rules.into_iter().filter_map(words_at).map(str::to_owned));
            summary.rules.dedup();
            let length = |rules: &[String]| rules.iter().map(|rule| rule.chars().count()).sum::<usize>();
            while summary.rules.len() > MAX_RULES || length(&summary.rules) > MAX_RULE_CHARS {
                self.tell(msg!("rule-dropped", rule = shorten(&summary.rules.remove(0), 100)));
            }
        } else {
            let said = (0..old.len())
                .filter_map(words_at)
                .map(|words| format!("\nThe owner said: {}", shorten(words, 100)));
            let whole: Vec<char> = (summary.record + &said.collect::<String>()).chars().collect();
            summary.record = whole
                .iter()
                .skip(whole.len().saturating_sub(MAX_RECORD_CHARS))
                .collect();
        }
        self.count(&cx.into_call_log().spent);
        transcript.put_away(last.position, &summary)
    }
}

/// Asks `model` to add `old` to the summary. Returns `None` if it fails or writes nothing usable, and the caller then
/// keeps excerpts of the owner's messages instead.
fn summarise(cx: &Context, model: &dyn Model, summary: &Summary, old: &[Stored]) -> Result<Option<Said>> {
    let entry = |(index, stored): (usize, &Stored)| match &stored.message {
        Message::User(text) => Some(json!({"n": index, "owner": shorten(owners_words(text)?, EXCERPT_CHARS)})),
        Message::Assistant(blocks) => Some(Block::text_of(blocks))
            .filter(|text| !text.is_empty())
            .map(|text| json!({"assistant": shorten(&text, EXCERPT_CHARS)})),
        Message::Shown { text, .. } => Some(json!({"attachment": shorten(text, EXCERPT_CHARS / 2)})),
        Message::Results(results) => {
            let results: Value = results
                .iter()
                .map(|result| json!([result.name, shorten(&result.content, EXCERPT_CHARS / 4)]))
                .collect();
            Some(json!({"tool_results": results}))
        }
    };
    let mut room = token_limit(cx.config());
    let fits = |entry: &Value| room.checked_sub(tokens_in(entry)).map(|left| room = left).is_some();
    let mut entries: Vec<Value> = old
        .iter()
        .enumerate()
        .rev()
        .filter_map(entry)
        .take_while(fits)
        .collect();
    entries.reverse();
    let fields = json!({"record": {"type": "string"}, "rules": {"type": "array", "items": {"type": "integer"}}});
    let request = Request {
        system: include_str!("summary.md").to_owned(),
        messages: vec![Message::User(
            json!({"record": summary.record, "messages": entries}).to_string(),
        )],
        schema: Some(crate::services::models::object(fields)),
        ..Request::default()
    };
    match spending::call_model(cx, model, &request, &mut |_| {}) {
        Ok(reply) if reply.stop == Stop::Finished => {
            Ok(json_in::<Said>(&Block::text_of(&reply.blocks)).filter(|said| !said.record.trim().is_empty()))
        }
        Err(error) if matches!(error.kind, ErrorKind::Cancelled | ErrorKind::Limit) => Err(error),
        _ => Ok(None),
    }
}
