//! The steps of routing a message. It is tried as the answer to a request for a detail or a pick, then against
//! the owner's phrases, then by its readings, then with the classifier. Whatever is left goes to the agent.

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_understand::{Intent, Risk};
use serde::Serialize;

use super::classifier::pick::{self, Pick};
use super::classifier::{self, Verdict};
use super::phrases;
use super::understood::{self, Doubt, RankedReading, Understood};
use crate::config::keys;
use crate::gate;
use crate::gate::question::Answer;
use crate::plugin::Context;
use crate::plugin::roles::Claim;
use crate::protocol::{Arguments, Call, Choice, Effect, MAX_MESSAGE_BYTES, RoutingPath};
use crate::services::focus::Focus;
use crate::transcript::Transcript;

/// Calls that serve a message without the agent.
pub(crate) struct Found {
    pub(crate) path: RoutingPath,
    pub(crate) route: Option<&'static str>,
    pub(crate) calls: Vec<Call>,
    /// The arguments of the call on that route, with what they resolve to.
    pub(crate) args: Arguments,
    template: Option<String>,
}

/// The result of routing a message without a model.
pub(crate) enum Local {
    Found(Found),
    /// A phrase or a reading fits, but its tool rejects the arguments. The message goes to a model if there is one, and otherwise
    /// this error is shown.
    Doubtful(Error),
    /// No reading has a clear enough lead.
    Unsure(Doubt),
    Unknown,
}

/// The result of asking the classifier.
pub(crate) enum ModelRoute {
    /// Run these calls at once. They only read, or are one of the prepared readings.
    Run(Found, Option<Verdict>),
    /// Ask the owner which of these is meant.
    Offer(Vec<Choice>),
    Agent(Option<Verdict>),
}

pub(crate) fn check_message(text: &str) -> Result<()> {
    match text.len() {
        size if size > MAX_MESSAGE_BYTES => Err(Error::invalid(msg!(
            "message-too-long",
            limit = MAX_MESSAGE_BYTES >> 10
        ))),
        _ if text.trim().is_empty() => Err(Error::invalid(msg!("message-empty"))),
        _ => Ok(()),
    }
}

/// Routes `text` without a model: as a reply to a question, by a phrase, or by its likeliest reading.
pub(crate) fn local(cx: &Context, text: &str, focus: &Focus) -> Result<Local> {
    if let Some(found) = as_reply(cx, text, focus) {
        return Ok(Local::Found(found));
    }
    let mut doubt = match by_phrase(cx, text, focus)? {
        Local::Doubtful(error) => Some(error),
        Local::Unknown => None,
        found => return Ok(found),
    };
    let mut understanding = understood::read(cx, text, focus)?;
    if let Some((route, calls)) = understood::exact(cx, &understanding).filter(|_| doubt.is_none()) {
        match checked(cx, route, calls, None) {
            Local::Doubtful(error) => doubt = Some(error),
            found => return Ok(found),
        }
    }
    understanding.rule_out_the_exact();
    if let Some(found) = by_recognizer(cx, text)? {
        return Ok(found);
    }
    let has_model = cx.config().get(keys::MODEL_NAME).is_some();
    let is_claimed = || {
        let mut claimants = cx.registry().roles(cx.audience()).filter_map(|roles| roles.claimant);
        has_model && claimants.any(|claimant| claimant.claim(cx, text) == Claim::Sure)
    };
    let understood = match is_claimed() {
        true => Understood::Nothing,
        false => understood::decide(cx, &understanding, has_model)?,
    };
    Ok(match (understood, doubt) {
        // What the tool of a phrase or an exact command refused to show or store is not shown or stored another way.
        (Understood::Act(reading, _), Some(doubt))
            if reading.risk() <= Risk::Addition || reading.intent == Intent::Absent =>
        {
            Local::Doubtful(doubt)
        }
        (Understood::Act(reading, calls), _) => checked(cx, reading.steps[0].route, calls, None),
        (_, Some(doubt)) => Local::Doubtful(doubt),
        (Understood::Offer(doubt), None) => Local::Unsure(doubt),
        (Understood::Nothing, None) => Local::Unknown,
    })
}

/// The calls to make if `text` supplies a detail that was asked for, or picks a choice.
fn as_reply(cx: &Context, text: &str, focus: &Focus) -> Option<Found> {
    let is_yes = Answer::of(text) == Answer::Yes;
    let mut calls = focus.completed_by(text).or_else(|| focus.picked_by(text, is_yes))?;
    // Drop the calls that this speaker may not make. A guest's answer is used, for example, but is not remembered.
    calls.retain(|call| gate::tools(cx).any(|(_, tool)| tool.name() == call.tool));
    let route_of = |call: &Call| {
        cx.registry()
            .routes(cx.audience())
            .find(|route| route.tool == call.tool)
    };
    let routed = calls
        .iter()
        .rev()
        .find_map(|call| Some((route_of(call)?.name, call.arguments.clone())));
    let (route, args) = routed.unzip();
    Some(Found {
        path: RoutingPath::Detail,
        route,
        calls,
        args: args.unwrap_or_default(),
        template: None,
    })
}

fn by_phrase(cx: &Context, text: &str, focus: &Focus) -> Result<Local> {
    let _span = tracing::debug_span!("match phrases").entered();
    let Some(heard) = phrases::hear(cx, text, focus)? else {
        return Ok(Local::Unknown);
    };
    let call = Call {
        tool: heard.route.tool.to_owned(),
        arguments: heard.arguments,
    };
    Ok(checked(
        cx,
        heard.route.name,
        vec![call],
        Some(heard.template.to_owned()),
    ))
}

fn by_recognizer(cx: &Context, text: &str) -> Result<Option<Local>> {
    for recognizer in cx.registry().roles(cx.audience()).filter_map(|roles| roles.recognizer) {
        if let Some(call) = recognizer.recognize(cx, text)?
            && let Some(route) = cx
                .registry()
                .routes(cx.audience())
                .find(|route| route.tool == call.tool)
            && cx.registry().open_route(cx.audience(), route.name).is_some()
        {
            return Ok(Some(checked(cx, route.name, vec![call], None)));
        }
    }
    Ok(None)
}

/// `calls`, unless a tool rejects the arguments of one of them. `route` is that of the first.
fn checked(cx: &Context, route: &'static str, calls: Vec<Call>, template: Option<String>) -> Local {
    let mut args = None;
    for call in &calls {
        args.get_or_insert(match gate::prepare(cx, call) {
            Ok(prepared) => prepared.resolved,
            Err(error) if error.kind == ErrorKind::Invalid => return Local::Doubtful(error),
            Err(_) => call.arguments.clone(),
        });
    }
    Local::Found(Found {
        path: RoutingPath::Phrase,
        route: Some(route),
        calls,
        args: args.unwrap_or_default(),
        template,
    })
}

/// Asks the classifier: to pick among the readings in `doubt`, or else to say what kind of request `text` is.
pub(crate) fn classify(cx: &Context, transcript: &Transcript, text: &str, doubt: Option<Doubt>) -> Result<ModelRoute> {
    let (Some(mut doubt), Ok(Some(model))) = (doubt, cx.assistant.classifier_model()) else {
        return classify_freely(cx, transcript, text);
    };
    Ok(match pick::pick(cx, model.as_ref(), text, &doubt)? {
        Pick::Reading(position) => {
            let reading = doubt.readings.swap_remove(position);
            match checked(cx, reading.route, reading.calls, None) {
                Local::Found(found) => {
                    let path = RoutingPath::Classifier;
                    ModelRoute::Run(Found { path, ..found }, None)
                }
                _ => ModelRoute::Agent(None),
            }
        }
        Pick::AskTheOwner => ModelRoute::Offer(doubt.into_choices()),
        Pick::NoneOfThese => return classify_freely(cx, transcript, text),
    })
}

/// The classifier's own verdict is acted on directly only if it is confident and the call only reads.
fn classify_freely(cx: &Context, transcript: &Transcript, text: &str) -> Result<ModelRoute> {
    let Some(verdict) = classifier::classify(cx, &transcript.history(i64::MAX)?, text)? else {
        return Ok(ModelRoute::Agent(None));
    };
    if let Some(route) = verdict.route.filter(|route| route.read_only && verdict.is_confident())
        && (route.is_workflow || !phrases::is_compound(text)?)
    {
        let call = Call {
            tool: route.tool.to_owned(),
            arguments: verdict.arguments.clone(),
        };
        if let Some(prepared) = gate::prepare(cx, &call)
            .ok()
            .filter(|prepared| prepared.effects == [Effect::Read])
        {
            let args = prepared.resolved;
            let found = Found {
                path: RoutingPath::Classifier,
                route: Some(route.name),
                calls: vec![call],
                args,
                template: None,
            };
            return Ok(ModelRoute::Run(found, Some(verdict)));
        }
    }
    Ok(ModelRoute::Agent(Some(verdict)))
}

/// How a sentence would be routed, and why. Its JSON is what `guanjia route --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// The route, or `None` if a model is needed.
    pub route: Option<&'static str>,
    /// Its arguments, resolved.
    pub args: Arguments,
    /// The routing step that decided.
    pub path: RoutingPath,
    /// The owner's phrase that matched.
    pub template: Option<String>,
    /// The classifier's reason, or why a phrase or a command that fitted was passed over.
    pub reason: Option<String>,
    /// The classifier's confidence.
    pub confidence: Option<f64>,
    /// The specialist that the agent would be given.
    pub specialist: Option<String>,
    /// The plugins whose tools it would be offered first.
    pub plugins: Vec<&'static str>,
    /// The class and the words of each time and cue that was found, unless a phrase matched.
    pub marks: Vec<(String, String)>,
    /// The likeliest readings, unless a phrase matched.
    pub readings: Vec<RankedReading>,
    /// Whether a phrase or the marks account for every word, so that none is a title or an unknown name.
    #[serde(skip)]
    pub has_no_other_words: bool,
    /// Whether a phrase or an exact command has found the route.
    #[serde(skip)]
    pub is_exact: bool,
}

impl Explanation {
    fn of(path: RoutingPath, found: Option<Found>, verdict: Option<Verdict>) -> Self {
        let heeded = verdict.as_ref().filter(|verdict| verdict.is_confident());
        Self {
            route: found
                .as_ref()
                .and_then(|found| found.route)
                .or(heeded.and_then(|verdict| Some(verdict.route.filter(|route| !route.read_only)?.name))),
            args: found
                .as_ref()
                .map(|found| &found.args)
                .or(heeded.map(|verdict| &verdict.arguments))
                .cloned()
                .unwrap_or_default(),
            path,
            is_exact: found.as_ref().is_some_and(|found| found.template.is_some()),
            template: found.and_then(|found| found.template),
            reason: verdict.as_ref().map(|verdict| verdict.reason.clone()),
            confidence: verdict.as_ref().map(|verdict| verdict.confidence),
            specialist: heeded.and_then(|verdict| Some(verdict.specialist.as_ref()?.name.clone())),
            plugins: heeded.map(|verdict| verdict.plugins.clone()).unwrap_or_default(),
            marks: Vec::new(),
            readings: Vec::new(),
            has_no_other_words: true,
        }
    }
}

pub(crate) fn explain(cx: &Context, transcript: &Transcript, text: &str, use_model: bool) -> Result<Explanation> {
    check_message(text)?;
    let focus = Focus::load(cx)?;
    let mut explanation = explain_route(cx, transcript, text, &focus, use_model)?;
    if explanation.template.is_none() {
        let understanding = understood::read(cx, text, &focus)?;
        explanation.readings = understood::ranked(cx, &understanding);
        explanation.is_exact = understanding
            .exact()
            .is_some_and(|exact| explanation.route == Some(exact.steps[0].route));
        explanation.has_no_other_words = understanding.is_all_marked;
        explanation.marks = understanding.marks;
    }
    Ok(explanation)
}

fn explain_route(
    cx: &Context,
    transcript: &Transcript,
    text: &str,
    focus: &Focus,
    use_model: bool,
) -> Result<Explanation> {
    let (reason, doubt) = match local(cx, text, focus)? {
        Local::Found(found) => return Ok(Explanation::of(found.path, Some(found), None)),
        Local::Doubtful(error) => (Some(cx.say(error.message)), None),
        Local::Unsure(doubt) => (None, Some(doubt)),
        Local::Unknown => (None, None),
    };
    if !use_model || cx.assistant.model()?.is_none() {
        return Ok(Explanation {
            reason,
            ..Explanation::of(RoutingPath::None, None, None)
        });
    }
    Ok(match classify(cx, transcript, text, doubt)? {
        ModelRoute::Run(found, verdict) => Explanation::of(RoutingPath::Classifier, Some(found), verdict),
        ModelRoute::Offer(_) => Explanation::of(RoutingPath::None, None, None),
        ModelRoute::Agent(verdict) => Explanation::of(RoutingPath::Agent, None, verdict),
    })
}
