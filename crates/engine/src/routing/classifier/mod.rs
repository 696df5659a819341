//! The classifier: one cheap model call, with a structured answer, that says what kind of request a message is. The
//! router uses it for messages that have no sure reading. If it fails, the message simply goes to the agent.

pub(crate) mod pick;
pub(crate) mod specialist;

use std::time::{Duration, Instant};

use guanjia_messages::{ErrorKind, Result, text};
use guanjia_models::{Block, Message, Model, Request, Stop};
use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::{Value, json};
use specialist::Specialist;

use crate::config::keys;
use crate::plugin::{Context, Offer, Plugin, Route, Routing, Rules};
use crate::protocol::Arguments;
use crate::services::models::{array, object};
use crate::services::prompts::render;
use crate::services::{cache, drafts, spending};
use crate::transcript::owners_words;

const LEAST_CONFIDENCE: f64 = 0.7;
const EARLIER_MESSAGES: usize = 4;
const EARLIER_CHARS: usize = 300;
/// A longer message is never one simple request, and its start is enough to choose a specialist.
const MESSAGE_CHARS: usize = 1000;
const TOOLS_NAMED: usize = 2;
const NONE: &str = "none";
/// A model that has timed out is not asked to classify again for this long.
const REST: SignedDuration = SignedDuration::from_hours(1);

/// The classifier's answer, after its route, specialist and plugins have been checked to exist.
pub(crate) struct Verdict {
    pub(crate) reason: String,
    pub(crate) route: Option<&'static Route>,
    pub(crate) arguments: Arguments,
    pub(crate) confidence: f64,
    pub(crate) specialist: Option<Specialist>,
    pub(crate) plugins: Vec<&'static str>,
}

impl Verdict {
    pub(crate) fn is_confident(&self) -> bool {
        self.confidence >= LEAST_CONFIDENCE
    }
}

/// The classifier's answer as it was given, before it is checked.
#[derive(Deserialize)]
struct Said {
    reason: String,
    route: Option<String>,
    #[serde(default)]
    arguments: Value,
    confidence: f64,
    specialist: Option<String>,
    #[serde(default)]
    plugins: Vec<String>,
}

/// Classifies `message`. Returns `None` if the classifier is off, fails, times out or gives an invalid answer.
pub(crate) fn classify(cx: &Context, history: &[Message], message: &str) -> Result<Option<Verdict>> {
    let Ok(Some(model)) = cx.assistant.classifier_model() else {
        return Ok(None);
    };
    // A small model takes long over the list of routes, and then picks the wrong one.
    let slow = format!("slow classifier {}", model.name());
    if spending::is_small(cx, model.as_ref()) || cache::get::<bool>(cx, &slow).is_some_and(|(_, age)| age < REST) {
        return Ok(None);
    }
    let (specialists, _) = specialist::load(&cx.assistant.home, cx.audience());
    let shown = text::shorten(message, MESSAGE_CHARS);
    let request = Request {
        system: prompt(cx, &specialists)?,
        messages: vec![Message::User(
            json!({"earlier": earlier(history), "message": shown}).to_string(),
        )],
        schema: Some(schema(cx, &specialists)),
        ..Request::default()
    };
    let started = Instant::now();
    let reply = ask(cx, model.as_ref(), request)?;
    if reply.is_none() && started.elapsed() >= deadline(cx) {
        cache::put(cx, &slow, &true);
    }
    let said = reply
        .filter(|_| !spending::is_small(cx, model.as_ref()))
        .and_then(|reply| text::json_in(&reply));
    let verdict = said.and_then(|said| checked(cx, said, specialists));
    Ok(verdict.map(|verdict| Verdict {
        route: verdict.route.filter(|route| route.is_workflow || shown == message),
        ..verdict
    }))
}

fn deadline(cx: &Context) -> Duration {
    Duration::from_secs(cx.config().get(keys::CLASSIFIER_TIMEOUT_SECONDS))
}

/// Sends `request` with the classifier's deadline, and returns the text of a finished reply.
fn ask(cx: &Context, model: &dyn Model, mut request: Request) -> Result<Option<String>> {
    request.deadline = Some(deadline(cx));
    match spending::call_model(cx, model, &request, &mut |_| {}) {
        Err(error) if matches!(error.kind, ErrorKind::Cancelled | ErrorKind::Limit) => Err(error),
        Ok(reply) if reply.stop == Stop::Finished => Ok(Some(Block::text_of(&reply.blocks))),
        _ => Ok(None),
    }
}

fn earlier(history: &[Message]) -> Vec<Value> {
    let words = history.iter().filter_map(|message| match message {
        Message::User(text) => Some(("owner", owners_words(text)?.to_owned())),
        Message::Assistant(blocks) => Some(("assistant", Block::text_of(blocks))).filter(|(_, text)| !text.is_empty()),
        Message::Results(_) | Message::Shown { .. } => None,
    });
    let mut last: Vec<Value> = words
        .rev()
        .take(EARLIER_MESSAGES)
        .map(|(who, text)| json!({who: text::shorten(&text, EARLIER_CHARS)}))
        .collect();
    last.reverse();
    last
}

/// The plugins whose routes the classifier is told of, and may choose.
fn described<'a>(cx: &'a Context) -> impl Iterator<Item = (&'static dyn Plugin, Rules)> + 'a {
    let all = cx.registry().rules(cx.audience());
    all.filter(|(plugin, rules)| !rules.classifier.is_empty() && plugin.is_set_up(cx))
}

fn prompt(cx: &Context, specialists: &[Specialist]) -> Result<String> {
    let plugins: Value = described(cx).map(|(plugin, rules)| json!({"name": plugin.name(), "rules": rules.classifier.trim(), "in_hand": drafts::open_in(cx, plugin)})).collect();
    let is_unrouted = |plugin: &&dyn Plugin| matches!(plugin.routing(), Routing::None(_)) && plugin.is_set_up(cx);
    let tools = |plugin: &dyn Plugin| {
        let offered = plugin.tools().iter().filter(|tool| tool.offer() != Offer::Never);
        let names: Vec<&str> = offered.map(|tool| tool.name()).take(TOOLS_NAMED).collect();
        // What a claimant tells the agent holds the names that the owner gave it.
        let about = match plugin
            .roles()
            .claimant
            .filter(|_| plugin.prompt(cx).len() < EARLIER_CHARS)
        {
            Some(_) => format!("{}. {}", names.join(", "), plugin.prompt(cx).trim()),
            None => names.join(", "),
        };
        (!names.is_empty()).then(|| format!("{} ({about})", plugin.name()))
    };
    let others: Vec<String> = cx
        .registry()
        .open_to(cx.audience())
        .filter(is_unrouted)
        .filter_map(tools)
        .collect();
    let specialists: Value = specialists
        .iter()
        .map(|one| json!({"name": one.name, "when": one.when}))
        .collect();
    render(
        include_str!("prompt.md"),
        &json!({"plugins": plugins, "others": others, "specialists": specialists}),
    )
}

/// Builds the schema of the answer. Strict structured output allows no free-form object, so arguments are a list of
/// pairs.
fn schema(cx: &Context, specialists: &[Specialist]) -> Value {
    let choice = |names: Vec<&str>| json!({"type": "string", "enum": names});
    object(json!({
        "reason": {"type": "string"},
        "route": choice(described(cx).flat_map(|(_, rules)| rules.routes).map(|route| route.name).chain([NONE]).collect()),
        "arguments": array(object(json!({"name": {"type": "string"}, "value": {"type": "string"}}))),
        "confidence": {"type": "number"},
        "specialist": choice(specialists.iter().map(|one| one.name.as_str()).chain([NONE]).collect()),
        "plugins": array(choice(cx.registry().open_to(cx.audience()).map(|plugin| plugin.name()).collect())),
    }))
}

fn checked(cx: &Context, said: Said, specialists: Vec<Specialist>) -> Option<Verdict> {
    let route = match said.route.as_deref() {
        None | Some(NONE) => None,
        Some(name) => Some(cx.registry().routes(cx.audience()).find(|route| route.name == name)?),
    };
    let arguments = match said.arguments {
        Value::Object(fields) => fields,
        Value::Null => Arguments::new(),
        pairs => {
            let pair = |pair: &Value| Some((pair["name"].as_str()?.to_owned(), pair["value"].clone()));
            pairs.as_array()?.iter().map(pair).collect::<Option<_>>()?
        }
    };
    let serving = route
        .and_then(|route| cx.registry().tool(route.tool))
        .map(|(plugin, _)| plugin.name());
    let wanted = |name: &&str| Some(*name) == serving || said.plugins.iter().any(|plugin| plugin == name);
    (0.0..=1.0).contains(&said.confidence).then(|| Verdict {
        reason: text::shorten(&said.reason, EARLIER_CHARS),
        route,
        arguments,
        confidence: said.confidence,
        // A request for a tool is not a reason to change who answers.
        specialist: specialists
            .into_iter()
            .find(|one| route.is_none() && Some(&one.name) == said.specialist.as_ref()),
        plugins: cx
            .registry()
            .open_to(cx.audience())
            .map(|plugin| plugin.name())
            .filter(wanted)
            .collect(),
    })
}
