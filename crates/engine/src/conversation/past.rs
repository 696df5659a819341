//! Reads stored conversations back for front ends: the list of the owner's conversations, a replay of one as events,
//! and its size and cost.

use std::sync::Arc;

use guanjia_messages::{Result, View, msg};
use guanjia_models::{Block, Cancel, Message, Request, ToolResult};
use guanjia_store::{ActionId, Json, TurnId};
use serde_json::Value;

use super::Conversation;
use super::agent::TurnPrompt;
use crate::gate::question::tool_in_words;
use crate::plugin::{Assistant, Context};
use crate::protocol::{Event, RoutingPath};
use crate::services::spending::prompt_tokens;
use crate::transcript::notes::{AWAITING, BROKEN_OFF, LEFT_OUT, NO_MORE, VOIDED};
use crate::transcript::{Listed, owners_words};

/// An SQL fragment that selects the turns that the owner took in a terminal.
const OWNERS_TURNS: &str = "turns JOIN conversations c ON c.id = conversation
    WHERE seat ->> 'party' = 'owner' AND seat ->> 'venue' <> 'chat_app'";

/// A piece of a stored conversation.
pub enum Past {
    /// A message from the owner.
    Said(String),
    /// Part of what followed, as far as it was kept.
    Event(Event),
}

/// The size and cost of a conversation so far.
#[derive(Clone, Copy, Default)]
pub struct Meter {
    /// An estimate of the size of its next request.
    pub context_tokens: u64,
    /// The cost of its calls whose price is known, if any is.
    pub cost_usd: Option<f64>,
}

impl Assistant {
    /// The owner's conversations in a terminal that a model could carry on, latest first.
    pub fn conversations(&self, count: u32) -> Result<Vec<Listed>> {
        let sql = format!(
            "SELECT conversation, latest, text FROM turns JOIN (
                SELECT min(turns.id) AS first, max(turns.id) AS last, max(at) AS latest FROM {OWNERS_TURNS}
                AND path <> 'none' GROUP BY conversation ORDER BY last DESC LIMIT ?
             ) ON id = first ORDER BY last DESC"
        );
        let mut query = self.store.db().prepare(&sql)?;
        let listed = query.query_map([count], |row| {
            row.try_into().map(|(id, at, opening)| Listed { id, at, opening })
        })?;
        Ok(listed.collect::<Result<_, _>>()?)
    }

    /// What the owner last said in a terminal, latest first.
    pub fn latest_messages(&self, count: u32) -> Result<Vec<String>> {
        let mut query = self.store.db().prepare(&format!(
            "SELECT text FROM {OWNERS_TURNS} ORDER BY turns.id DESC LIMIT ?"
        ))?;
        Ok(query.query_map([count], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}

struct Row {
    turn: TurnId,
    by_agent: bool,
    action: Option<ActionId>,
    message: Message,
}

impl Conversation<'_> {
    /// Returns the whole conversation so far, including the parts that were compacted.
    pub fn past(&self) -> Result<Vec<Past>> {
        let cancel = Cancel::new();
        let cx = self.context(&cancel);
        let mut query = cx.db().prepare(
            "SELECT turn, path = ?, action, json_remove(body, '$.content.media') FROM messages m
             JOIN turns ON turns.id = turn WHERE m.conversation = ? ORDER BY position",
        )?;
        let rows = query.query_map((RoutingPath::Agent.name(), self.transcript.stored_id()), |row| {
            row.try_into().map(|(turn, by_agent, action, Json(message))| Row {
                turn,
                by_agent,
                action,
                message,
            })
        })?;
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        let mut past = Vec::new();
        for turn in rows.chunk_by(|a, b| a.turn == b.turn) {
            retell(&cx, turn, &mut past)?;
        }
        Ok(past)
    }

    /// Returns the conversation's current size and its cost so far.
    pub fn meter(&self) -> Result<Meter> {
        let cancel = Cancel::new();
        let cx = Context::new(self.assistant, self.caller(true, &cancel, &|_| {}));
        let TurnPrompt { system, tools, .. } = TurnPrompt::new(&cx, "", None, false)?;
        let request = Request {
            system,
            tools,
            messages: self.transcript.history(i64::MAX)?,
            ..Request::default()
        };
        let sql = "SELECT sum(cost_usd) FROM model_calls JOIN turns ON turns.id = turn WHERE conversation = ?";
        let cost_usd = cx
            .db()
            .query_row(sql, [self.transcript.stored_id()], |row| row.get(0))?;
        Ok(Meter {
            context_tokens: prompt_tokens(&request),
            cost_usd,
        })
    }
}

/// Converts the stored messages of one turn to the items that replay it, and adds them to `past`.
fn retell(cx: &Context, turn: &[Row], past: &mut Vec<Past>) -> Result<()> {
    let Some(&Row { by_agent, action, .. }) = turn.first() else {
        return Ok(());
    };
    for (index, Row { message, .. }) in turn.iter().enumerate() {
        match message {
            Message::User(text) => past.extend(owners_words(text).map(|words| Past::Said(words.to_owned()))),
            Message::Assistant(blocks) if by_agent => {
                let results = match turn.get(index + 1).map(|next| &next.message) {
                    Some(Message::Results(results)) => results.as_slice(),
                    _ => &[],
                };
                past.extend(reply(cx, blocks, results).into_iter().map(Past::Event));
            }
            Message::Assistant(blocks) if action.is_none() => match Block::text_of(blocks).as_str() {
                "" | NO_MORE | VOIDED => {}
                LEFT_OUT => past.push(Past::Event(Event::answer(
                    View::default().notes([cx.say(msg!("not-kept"))]),
                ))),
                text => past.push(Past::Event(Event::answer(View::of(text)))),
            },
            _ => {}
        }
    }
    let Some(action) = action else { return Ok(()) };
    let done = cx.journal().get(action)?;
    let since = (done.reverts.is_none() && cx.journal().tip(&done)?.is_undo()).then(|| cx.say(msg!("since-undone")));
    past.extend(cx.journal().entries(action)?.into_iter().map(|entry| {
        Past::Event(Event::Receipt {
            action,
            tool: entry.tool,
            view: View::of(&entry.summary).notes(since.clone()),
            text: entry.summary,
        })
    }));
    Ok(())
}

/// Converts a model's reply to events. A call that was held is skipped, since it appears again later if it was
/// approved.
fn reply(cx: &Context, blocks: &[Block], results: &[ToolResult]) -> Vec<Event> {
    let text = Block::text_of(blocks);
    let text = [BROKEN_OFF, NO_MORE, VOIDED]
        .iter()
        .find_map(|note| text.strip_suffix(note))
        .unwrap_or(&text);
    let mut events = Vec::from_iter((!text.is_empty()).then(|| Event::Text {
        text: text.to_owned(),
        view: None,
    }));
    for (call, result) in Block::calls_of(blocks)
        .zip(results)
        .filter(|(_, result)| result.content != AWAITING)
    {
        let meant = crate::protocol::unwrapped(call).ok();
        let name = meant.as_ref().map_or(&call.name, |meant| &meant.tool);
        let arguments = meant
            .as_ref()
            .map_or(Value::Null, |meant| meant.arguments.clone().into());
        let value = serde_json::from_str(&result.content).unwrap_or_else(|_| result.content.as_str().into());
        events.push(Event::ToolCall {
            id: call.id.clone(),
            name: name.clone(),
            arguments,
            by_model: true,
            label: tool_in_words(cx, name),
            by_sub_agent: false,
        });
        events.push(Event::ToolResult {
            id: call.id.clone(),
            name: name.clone(),
            is_error: result.is_error,
            result: Arc::new(value),
            problem: None,
        });
    }
    events
}
