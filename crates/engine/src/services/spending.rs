//! Makes the engine's model calls and accounts for them. Each call is checked against the daily caps and recorded with
//! its tokens and cost. The limits of a single turn and the usage reports are here too.

use std::thread::ScopedJoinHandle;

use guanjia_documents::Media;
use guanjia_messages::{Error, ErrorKind, Msg, Result, msg};
use guanjia_models::{Message, Model, Reply, Request, Usage, estimate_tokens};
use guanjia_store::Id;
use schemars::JsonSchema;
use serde::Serialize;

use super::{cache, http};
use crate::config::{Price, keys};
use crate::plugin::context::Spent;
use crate::plugin::{Assistant, Check, Context};
use crate::protocol::TokenLimit;

/// What Anthropic and OpenAI charge for one search.
const SEARCH_FEE_USD: f64 = 0.01;

/// A rough count of the tokens that `value` would take.
pub(crate) fn tokens_in(value: &impl Serialize) -> u64 {
    serde_json::to_string(value).map_or(0, |text| estimate_tokens(&text))
}

pub(crate) fn message_tokens(message: &Message) -> u64 {
    match message {
        Message::Shown { text, media: Some(_) } => tokens_in(text) + Media::TOKENS,
        other => tokens_in(other),
    }
}

pub(crate) fn prompt_tokens(request: &Request) -> u64 {
    tokens_in(&(&request.system, &request.tools)) + request.messages.iter().map(message_tokens).sum::<u64>()
}

/// Fails if today's calls have reached a cap. The cap on tokens holds only for a model that `is_unpriced`.
fn check_caps(assistant: &Assistant, is_unpriced: bool) -> Result<()> {
    let sql = "SELECT count(*), total(cost_usd), total(input_tokens + output_tokens) FILTER (WHERE is_unpriced)
        FROM model_calls WHERE day = ?";
    let today = assistant.clock.now().date().to_string();
    let (calls, cost, tokens): (f64, f64, f64) = assistant.store.db().query_row(sql, [today], |row| row.try_into())?;
    let mut caps = vec![("model.daily_calls", calls), ("model.daily_usd", cost)];
    if is_unpriced {
        caps.push(("model.daily_tokens", tokens));
    }
    for (key, used) in caps {
        let cap = assistant.config.by_name(key).unwrap_or_default();
        if cap.parse().is_ok_and(|cap: f64| used >= cap) {
            return Err(Error::new(ErrorKind::Limit, msg!("daily-cap", key = key, cap = cap)));
        }
    }
    Ok(())
}

/// Reports for `guanjia doctor` which daily cap applies to `model`, and whether a cap has been reached.
pub fn check(assistant: &Assistant, model: &dyn Model) -> Option<Check> {
    let has_price = Price::for_model(&assistant.config, model.name()).is_some();
    let cap = |key| assistant.config.by_name(key).unwrap_or_default();
    if let Err(error) = check_caps(assistant, !has_price && model.is_hosted()) {
        Some(Check::Bad(error.message))
    } else if has_price {
        Some(Check::Good(msg!(
            "doctor-priced",
            name = model.name(),
            cap = cap("model.daily_usd")
        )))
    } else {
        model.is_hosted().then(|| {
            Check::Advice(msg!(
                "doctor-unpriced",
                name = model.name(),
                cap = cap("model.daily_tokens")
            ))
        })
    }
}

/// How [`spending`] groups the calls.
#[derive(Clone, Copy)]
pub enum Per {
    /// Each day, latest first.
    Day,
    /// Each model, the most used first.
    Model,
    /// Each of the last ten turns that used a model, named by its message.
    Turn,
}

/// The model calls of one day, model or turn.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Spending")]
pub struct Total {
    /// The day, the model or the message.
    pub name: String,
    /// How many calls, failed ones included.
    pub calls: u32,
    /// Tokens sent, cached ones included.
    pub input_tokens: i64,
    /// Tokens received.
    pub output_tokens: i64,
    /// The cost of the calls whose price is known, if any is.
    pub cost_usd: Option<f64>,
}

/// Returns the totals of the model calls made today and in the `days - 1` days before.
pub fn spending(assistant: &Assistant, days: u32, per: Per) -> Result<Vec<Total>> {
    let (name, rest) = match per {
        Per::Day => ("day", "GROUP BY day ORDER BY day DESC"),
        Per::Model => ("model", "GROUP BY model ORDER BY count(*) DESC"),
        Per::Turn => ("text", "AND turn IS NOT NULL GROUP BY turn ORDER BY turn DESC LIMIT 10"),
    };
    let sql = format!(
        "SELECT {name}, count(*), sum(input_tokens), sum(output_tokens), sum(cost_usd)
         FROM model_calls LEFT JOIN turns ON turns.id = turn WHERE julianday(?) - julianday(day) < ? {rest}"
    );
    let mut query = assistant.store.db().prepare(&sql)?;
    let totals = query.query_map((assistant.clock.now().date().to_string(), days), |row| {
        let (name, calls, input_tokens, output_tokens, cost_usd) = row.try_into()?;
        Ok(Total {
            name,
            calls,
            input_tokens,
            output_tokens,
            cost_usd,
        })
    })?;
    Ok(totals.collect::<Result<_, _>>()?)
}

/// Calls `model`, unless a daily cap has been reached. The usage is stored, and on success is added to the `CallLog` of
/// `cx`. It is estimated if the server does not report it.
pub(crate) fn call_model(
    cx: &Context,
    model: &dyn Model,
    request: &Request,
    on_text: &mut dyn FnMut(&str),
) -> Result<Reply> {
    let _span = tracing::debug_span!("call the model", model = model.name()).entered();
    let mut call = Admitted::new(cx, model, request)?;
    let reply = model.reply(request, cx.caller.cancel, &mut |text| {
        call.usage.output_tokens += estimate_tokens(text);
        on_text(text);
    });
    call.settle(cx, reply)
}

/// Like [`call_model`] for several requests, which are sent at the same time.
pub(crate) fn call_models(cx: &Context, asked: &[(&dyn Model, &Request)]) -> Vec<Result<Reply>> {
    let cancel = cx.caller.cancel;
    std::thread::scope(|threads| {
        let mut running = Vec::new();
        for &(model, request) in asked {
            let start = |call| (call, threads.spawn(move || model.reply(request, cancel, &mut |_| {})));
            running.push(Admitted::new(cx, model, request).map(start));
        }
        let finish = |(call, thread): (Admitted, ScopedJoinHandle<_>)| {
            call.settle(cx, thread.join().unwrap_or(Err(guanjia_models::Error::Broken)))
        };
        running.into_iter().map(|started| started.and_then(finish)).collect()
    })
}

/// Whether `model` is a small one, by its name or by the name that its server last gave it.
pub(crate) fn is_small(cx: &Context, model: &dyn Model) -> bool {
    let served_by = cache::get::<String>(cx, &served_by_key(model));
    guanjia_models::is_small(served_by.as_ref().map_or(model.name(), |(name, _)| name))
        || guanjia_models::is_small(model.name())
}

fn served_by_key(model: &dyn Model) -> String {
    format!("served by {}", model.name())
}

/// A call that has passed the caps, and has its row in `model_calls`.
struct Admitted<'a> {
    id: Id<Spent>,
    model: &'a dyn Model,
    price: Option<Price>,
    /// What it costs besides its tokens.
    fee_usd: f64,
    usage: Usage,
}

impl<'a> Admitted<'a> {
    fn new(cx: &Context, model: &'a dyn Model, request: &Request) -> Result<Self> {
        let price = Price::for_model(cx.config(), model.name());
        let call = Self {
            id: admit(cx, model.name(), price.is_none() && model.is_hosted())?,
            model,
            price,
            fee_usd: if request.web_search.is_some() {
                SEARCH_FEE_USD
            } else {
                0.0
            },
            usage: Usage {
                input_tokens: prompt_tokens(request),
                ..Usage::default()
            },
        };
        // The prompt is charged first, since a server bills for a call that times out or whose caller is killed.
        call.charge(cx).map(|_| call)
    }

    fn settle(mut self, cx: &Context, reply: Result<Reply, guanjia_models::Error>) -> Result<Reply> {
        match &reply {
            Ok(reply) if reply.usage.total() > 0 => self.usage = reply.usage,
            Ok(reply) => self.usage.output_tokens = tokens_in(&reply.blocks),
            Err(guanjia_models::Error::Unreachable { .. }) => self.usage = Usage::default(),
            Err(_) => {}
        }
        let cost_usd = self.charge(cx)?;
        let Self { id, model, usage, .. } = self;
        let reply = reply.map_err(|error| http::to_error(ErrorKind::Model, model.name(), error))?;
        if let Some(name) = reply.served_by.as_ref().filter(|_| model.is_local()) {
            cache::put(cx, &served_by_key(model), name);
        }
        cx.spend(Spent {
            id,
            model: model.name().to_owned(),
            usage,
            cost_usd,
        });
        Ok(Reply { usage, ..reply })
    }

    /// Records the usage so far, and returns its cost.
    fn charge(&self, cx: &Context) -> Result<Option<f64>> {
        let Self { id, usage, .. } = *self;
        let cost_usd = self.price.map(|price| price.cost_of(usage) + self.fee_usd);
        let [input, cached, output] = [usage.input_tokens, usage.cached_tokens, usage.output_tokens]
            .map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        let sql =
            "UPDATE model_calls SET input_tokens = ?, cached_tokens = ?, output_tokens = ?, cost_usd = ? WHERE id = ?";
        cx.store()
            .write_unsynced(|db| Ok(db.execute(sql, (input, cached, output, cost_usd, id))?))?;
        Ok(cost_usd)
    }
}

/// Checks the caps and stores a row for the call, whose id it returns. This is done before the call is made, so that
/// failed calls and other processes' calls count too.
fn admit(cx: &Context, model: &str, is_unpriced: bool) -> Result<Id<Spent>> {
    cx.store().write_unsynced(|db| {
        check_caps(cx.assistant, is_unpriced)?;
        let sql = "INSERT INTO model_calls (day, model, is_unpriced) VALUES (?, ?, ?)";
        db.execute(sql, (cx.now().date().to_string(), model, is_unpriced))?;
        Ok(Id::new(db.last_insert_rowid()))
    })
}

/// If a turn that has used `steps` and `tokens` must stop, the limit that it has met and the setting that raises it.
pub(crate) fn limit_reached(cx: &Context, steps: u64, tokens: u64) -> Option<(Msg, &'static str)> {
    let max_steps = cx.config().get(keys::AGENT_MAX_STEPS);
    if steps >= max_steps {
        return Some((msg!("limit-steps", limit = max_steps), "agent.max_steps"));
    }
    let limit = token_limit(cx);
    (tokens > limit.tokens).then(|| (msg!("limit-tokens", limit = limit.tokens), limit.setting))
}

/// The turn's own limit, or else the agent's usual one.
pub(crate) fn token_limit(cx: &Context) -> TokenLimit {
    let usual = TokenLimit {
        tokens: cx.config().get(keys::AGENT_MAX_TOKENS),
        setting: "agent.max_tokens",
    };
    cx.caller.max_tokens.unwrap_or(usual)
}
