//! The steps of routing a message. It is tried as the answer to a request for a missing detail, then against the
//! phrases, then with the classifier. Whatever is left goes to the agent.

use guanjia_messages::{Error, ErrorKind, Result, msg};
use serde::Serialize;

use super::classifier::{self, Verdict};
use super::phrases::Phrasebook;
use crate::gate;
use crate::plugin::Context;
use crate::protocol::{Arguments, Call, Effect, MAX_MESSAGE_BYTES, RoutingPath};
use crate::services::focus::Focus;
use crate::transcript::Transcript;

/// Calls that serve a message without the agent.
pub(crate) struct Found {
    pub(crate) path: RoutingPath,
    pub(crate) route: Option<&'static str>,
    pub(crate) calls: Vec<Call>,
    /// The last call's arguments, with what they resolve to.
    pub(crate) args: Arguments,
    template: Option<String>,
}

/// The result of routing a message without a model.
pub(crate) enum Local {
    Found(Found),
    /// A phrase matches, but its tool rejects the arguments. The message goes to a model if there is one, and otherwise
    /// this error is shown.
    Doubtful(Error),
    Unknown,
}

/// The result of asking the classifier: a read-only call to run at once, or a message for the agent.
pub(crate) enum ModelRoute {
    Read(Found, Verdict),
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

/// Routes `text` without a model, as a missing detail or by a phrase.
pub(crate) fn local(cx: &Context, text: &str, focus: &Focus) -> Result<Local> {
    let _span = tracing::debug_span!("match phrases").entered();
    if let Some(mut calls) = focus.completed_by(text) {
        // Drop the calls that this speaker may not make. A guest's answer is used, for example, but is not remembered.
        calls.retain(|call| gate::tools(cx).any(|(_, tool)| tool.name() == call.tool));
        let args = calls.last().map(|call| call.arguments.clone()).unwrap_or_default();
        let serves = |route: &&crate::plugin::Route| calls.last().is_some_and(|call| call.tool == route.tool);
        let route = cx.registry().routes(cx.audience()).find(serves).map(|route| route.name);
        return Ok(Local::Found(Found {
            path: RoutingPath::Detail,
            route,
            calls,
            args,
            template: None,
        }));
    }
    let Some(heard) = Phrasebook::for_sentence(cx, text)?.hear(cx, text, focus) else {
        return Ok(Local::Unknown);
    };
    let call = Call {
        tool: heard.route.tool.to_owned(),
        arguments: heard.arguments,
    };
    let args = match gate::prepare(cx, &call) {
        Ok(prepared) => prepared.resolved,
        Err(error) if error.kind == ErrorKind::Invalid => return Ok(Local::Doubtful(error)),
        Err(_) => call.arguments.clone(),
    };
    let template = Some(heard.template.to_owned());
    Ok(Local::Found(Found {
        path: RoutingPath::Phrase,
        route: Some(heard.route.name),
        calls: vec![call],
        args,
        template,
    }))
}

/// Asks the classifier. Its verdict is acted on directly only if it is confident and the call only reads.
pub(crate) fn classify(cx: &Context, transcript: &Transcript, text: &str) -> Result<ModelRoute> {
    let Some(verdict) = classifier::classify(cx, &transcript.history(i64::MAX)?, text)? else {
        return Ok(ModelRoute::Agent(None));
    };
    if let Some(route) = verdict.route.filter(|route| route.read_only && verdict.is_confident())
        && (route.is_workflow || !Phrasebook::for_sentence(cx, text)?.is_compound(text))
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
            return Ok(ModelRoute::Read(found, verdict));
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
    /// The template that matched.
    pub template: Option<String>,
    /// The classifier's reason, or why a phrase that fitted was passed over.
    pub reason: Option<String>,
    /// The classifier's confidence.
    pub confidence: Option<f64>,
    /// The specialist that the agent would be given.
    pub specialist: Option<String>,
    /// The plugins whose tools it would be offered first.
    pub plugins: Vec<&'static str>,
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
            template: found.and_then(|found| found.template),
            reason: verdict.as_ref().map(|verdict| verdict.reason.clone()),
            confidence: verdict.as_ref().map(|verdict| verdict.confidence),
            specialist: heeded.and_then(|verdict| Some(verdict.specialist.as_ref()?.name.clone())),
            plugins: heeded.map(|verdict| verdict.plugins.clone()).unwrap_or_default(),
        }
    }
}

pub(crate) fn explain(cx: &Context, transcript: &Transcript, text: &str, use_model: bool) -> Result<Explanation> {
    check_message(text)?;
    let doubt = match local(cx, text, &Focus::load(cx)?)? {
        Local::Found(found) => return Ok(Explanation::of(found.path, Some(found), None)),
        Local::Doubtful(error) => Some(cx.say(error.message)),
        Local::Unknown => None,
    };
    if !use_model || cx.assistant.model()?.is_none() {
        return Ok(Explanation {
            reason: doubt,
            ..Explanation::of(RoutingPath::None, None, None)
        });
    }
    Ok(match classify(cx, transcript, text)? {
        ModelRoute::Read(found, verdict) => Explanation::of(RoutingPath::Classifier, Some(found), Some(verdict)),
        ModelRoute::Agent(verdict) => Explanation::of(RoutingPath::Agent, None, verdict),
    })
}
