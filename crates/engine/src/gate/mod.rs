//! The gate, which is the only way to run a tool. It prepares each call, judges the call's effects by the rules in
//! `policy`, and then runs and journals it, refuses it, or holds it for the owner's approval (see [`question`]).

mod naming;
mod policy;
pub mod question;
mod side_by_side;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg, text};
use guanjia_store::ActionId;
use guanjia_store::journal::{self, Entry};
use policy::{Situation, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::data::erasure;
use crate::plugin::context::{CallLog, Caller};
use crate::plugin::{AnyTool, Assistant, Context, ExternalOutcome, FollowUp, Offer, Plugin, PreparedJson, Run};
use crate::protocol::{Call, Effect, Exposure, Party, Speaker};

const MAX_ACTS_A_TURN: usize = 3;

/// A prepared call. While it waits for the owner it is stored, and what runs on a yes is exactly this.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PreparedCall {
    pub(crate) call: Call,
    plan: Value,
    /// The id of the record that it is about.
    #[serde(default)]
    target: Option<i64>,
    only_reads: bool,
    changes_workspace: bool,
    preview: View,
    /// The outside text that preparing it touched.
    outside: Exposure,
    /// Whether it is held only because the model has read outside text.
    asked_because_exposed: bool,
    /// Whether it could have run, and is asked about only as part of a plan that the owner has just been shown.
    #[serde(default)]
    is_proposal: bool,
    /// Whether it is held only because the model is a small one.
    #[serde(default)]
    asked_because_small: bool,
    /// Whether it is a command for which the owner can say yes for the whole conversation.
    #[serde(default)]
    pub(crate) can_be_granted: bool,
}

impl PreparedCall {
    /// Whether the two calls would do the same thing. Plans are compared, so rewording the arguments makes no
    /// difference.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.call.tool == other.call.tool && self.plan == other.plan
    }

    /// Whether the owner's refusal of `refused` covers this call too. The same tool on the same record counts, since a
    /// model could otherwise get a different plan by changing the record first.
    fn is_refused_by(&self, refused: &Self) -> bool {
        let same_target = self.call.tool == refused.call.tool && self.target.is_some() && self.target == refused.target;
        same_target || self.call == refused.call || self.is_same_as(refused)
    }
}

/// What the gate remembers during one turn. It is stored with the turn while a question is open.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TurnLog {
    /// The journal's action for this turn, once anything has been done.
    pub(crate) action: Option<ActionId>,
    /// The first line of each receipt.
    pub(crate) done: Vec<String>,
    /// The calls that the owner has refused in this turn.
    pub(crate) refused: Vec<PreparedCall>,
    /// How many calls with an [`Effect::Act`] have been let through or held.
    acts: usize,
    /// Whether the agent's model has turned out to be a small one.
    #[serde(default)]
    pub(crate) has_small_model: bool,
    /// Whose words began the turn.
    #[serde(default)]
    pub(crate) speaker: Speaker,
}

/// What became of a submitted call: it has ended, in success or failure, or it is held for the owner's approval.
pub(crate) enum Submission {
    Finished(Outcome),
    Held(PreparedCall),
}

/// The result of a call that has ended, with the log of what it read and spent.
pub(crate) struct Outcome {
    pub(crate) result: Result<CallResult>,
    pub(crate) call_log: CallLog,
}

impl Outcome {
    /// Takes what the call asked to have done next. A call that failed asks for nothing.
    pub(crate) fn take_follow_up(&mut self) -> FollowUp {
        match &mut self.result {
            Ok(done) => std::mem::take(&mut done.follow_up),
            Err(_) => FollowUp::Nothing,
        }
    }
}

/// The result of a call that succeeded.
pub(crate) struct CallResult {
    pub(crate) data: Arc<Value>,
    pub(crate) view: View,
    /// The id of the journal's action, if the call did more than read. `view` is then a receipt: a report of what was
    /// done.
    pub(crate) action: Option<ActionId>,
    pub(crate) partial_failure: Option<Error>,
    pub(crate) follow_up: FollowUp,
}

/// Judges and runs the calls of one caller in one turn.
pub(crate) struct Gate<'a> {
    pub(crate) assistant: &'a Assistant,
    pub(crate) caller: Caller<'a>,
    /// The outside text (written by neither the owner nor the program) that the calling model has read.
    pub(crate) exposure: &'a Exposure,
    pub(crate) turn_log: &'a mut TurnLog,
}

impl<'a> Gate<'a> {
    /// Runs `call`, refuses it, or holds it for the owner.
    ///
    /// If a change to files is already `held`, later ones are held too. Otherwise the approved call would run
    /// on different files from those that the owner was asked about.
    pub(crate) fn submit(&mut self, call: &Call, held: &[PreparedCall]) -> Submission {
        let cx = Context::new(self.assistant, self.caller);
        let result = match self.judge(&cx, call) {
            Ok((prepared_call, Verdict::Run))
                if !(prepared_call.changes_workspace && held.iter().any(|earlier| earlier.changes_workspace)) =>
            {
                self.run(&cx, &prepared_call, self.situation().is_exposed(), None)
            }
            Ok((prepared_call, _)) => return Submission::Held(prepared_call),
            Err(error) => Err(error),
        };
        Submission::Finished(Outcome {
            result,
            call_log: cx.into_call_log(),
        })
    }

    /// Holds `call` for the owner even if it could run.
    pub(crate) fn hold(&mut self, call: &Call) -> Result<PreparedCall> {
        let (prepared_call, verdict) = self.judge(&Context::new(self.assistant, self.caller), call)?;
        let prepared_call = PreparedCall {
            is_proposal: verdict == Verdict::Run,
            ..prepared_call
        };
        let can_answer = *self.caller.party == Party::Owner;
        can_answer
            .then_some(prepared_call)
            .ok_or_else(|| Error::new(ErrorKind::Refused, msg!("refused-unanswerable")))
    }

    /// Runs a call that the owner has seen in full and approved.
    pub(crate) fn run_approved(&mut self, prepared_call: &PreparedCall) -> Outcome {
        let cx = Context::new(self.assistant, self.caller);
        for source in &prepared_call.outside.sources {
            cx.read_outside(source.clone());
        }
        let result = self.run(&cx, prepared_call, false, None);
        Outcome {
            result,
            call_log: cx.into_call_log(),
        }
    }

    fn situation(&self) -> Situation<'a> {
        Situation {
            party: self.caller.party,
            by_model: self.caller.by_model,
            is_small_model: self.caller.by_model && self.turn_log.has_small_model && *self.caller.party == Party::Owner,
            speaker: self.turn_log.speaker,
            exposure: self.exposure,
            message: match self.turn_log.speaker {
                Speaker::Owner => self.caller.message,
                Speaker::Unknown => "",
            },
        }
    }

    /// Prepares `call` and decides whether it may run or must be asked about. A refusal is returned as an error.
    fn judge(&mut self, cx: &Context, call: &Call) -> Result<(PreparedCall, Verdict)> {
        let PreparedJson {
            plan,
            effects,
            preview,
            target,
            ..
        } = prepare(cx, call)?;
        let only_reads = matches!(effects.as_slice(), [only] if only.only_reads());
        if !only_reads {
            cx.store().check_writable()?;
        }
        let (_, tool) = available(cx, &call.tool)?;
        let verdict = self.situation().decide(&effects, tool.offer());
        let prepared_call = PreparedCall {
            call: call.clone(),
            plan,
            target,
            only_reads,
            changes_workspace: effects.iter().any(Effect::changes_files),
            can_be_granted: effects.iter().any(Effect::can_be_granted),
            asked_because_small: verdict == Verdict::AskBecauseSmall,
            preview,
            outside: cx.outside_so_far(),
            asked_because_exposed: verdict == Verdict::AskBecauseExposed,
            is_proposal: false,
        };
        let refuse = |why: Msg| Err(Error::new(ErrorKind::Refused, why));
        let acts = effects.iter().any(|effect| matches!(effect, Effect::Act(_)));
        match verdict {
            Verdict::RefuseUnattended => refuse(msg!("refused-unattended")),
            Verdict::RefuseUnanswerable => refuse(msg!("refused-unanswerable")),
            _ if self
                .turn_log
                .refused
                .iter()
                .any(|refused| prepared_call.is_refused_by(refused)) =>
            {
                refuse(msg!("refused-already"))
            }
            _ if acts && self.turn_log.acts >= MAX_ACTS_A_TURN => refuse(msg!("refused-acts", limit = MAX_ACTS_A_TURN)),
            _ => {
                self.turn_log.acts += usize::from(acts);
                Ok((prepared_call, verdict))
            }
        }
    }

    /// Runs the tool, commits its changes together with their journal entry, and then makes its external changes.
    ///
    /// If the tool has been run on another thread, `ran` is what came of that.
    fn run(
        &mut self,
        cx: &Context,
        prepared_call: &PreparedCall,
        stores_outside_text: bool,
        ran: Option<Result<(Value, View)>>,
    ) -> Result<CallResult> {
        let _span = tracing::debug_span!("run", tool = prepared_call.call.tool).entered();
        let (plugin, tool) = available(cx, &prepared_call.call.tool)?;
        let may_write = !prepared_call.only_reads;
        if may_write {
            cx.store().check_writable()?;
        }
        let mut run = Run::new(
            cx,
            plugin.name(),
            tool.name(),
            self.turn_log.action,
            may_write,
            stores_outside_text,
        );
        let ran = ran.unwrap_or_else(|| contained(tool, || tool.run_json(&mut run, prepared_call.plan.clone())));
        let follow_up = std::mem::take(&mut run.follow_up);
        // Sync runs all day, so it is logged only when it has changed a record.
        let is_idle_sync = *cx.caller.party == Party::Sync && run.changes.is_empty();
        if prepared_call.only_reads || is_idle_sync {
            let ran = if is_idle_sync { cx.store().end(ran) } else { ran };
            return ran.map(|(data, view)| CallResult {
                data: data.into(),
                view,
                action: None,
                partial_failure: None,
                follow_up,
            });
        }
        if let Some(early) = run.early_entry {
            self.turn_log.action = Some(early.action);
        }
        let forgotten = std::mem::take(run.state::<Vec<erasure::Forgotten>>());
        let journalled = ran.and_then(|(data, view)| {
            let entry = cx.journal_entry(tool.name(), view.first_line(), run.changes);
            cx.store().begin()?;
            let id = match run.early_entry {
                Some(early) => journal::complete(&cx.journal(), early, &entry)?,
                None => journal::append(
                    &cx.journal(),
                    &cx.author(),
                    self.turn_log.action,
                    run.reverts.as_ref(),
                    &entry,
                )?,
            };
            erasure::register(cx.db(), id.action, run.reverts.as_ref(), &forgotten)?;
            let view = view.notes(run.remarks);
            Ok((
                CallResult {
                    data: data.into(),
                    view,
                    action: Some(id.action),
                    partial_failure: None,
                    follow_up,
                },
                entry.summary,
            ))
        });
        let (mut done, summary) = cx.store().end(journalled)?;
        self.turn_log.action = done.action;
        // The journal already says that the external changes were intended, so it must also say how they turned out.
        let record = |summary: String| {
            let entry = Entry {
                is_outcome: true,
                ..cx.journal_entry(tool.name(), summary, Vec::new())
            };
            cx.store()
                .write(|_| journal::append(&cx.journal(), &cx.author(), self.turn_log.action, None, &entry))
        };
        for external_change in run.external_changes {
            match external_change(cx) {
                Ok(None) => {}
                Ok(Some(ExternalOutcome {
                    data,
                    view,
                    partial_failure,
                })) => {
                    record(view.first_line())?;
                    Arc::make_mut(&mut done.data)
                        .as_object_mut()
                        .map(|fields| fields.insert("outcome".to_owned(), data));
                    (done.view, done.partial_failure) =
                        (done.view.then(view), partial_failure.or(done.partial_failure));
                }
                Err(error) => {
                    return record(cx.say(msg!("external-change-failed", why = error.message.clone()))).and(Err(error));
                }
            }
        }
        self.turn_log.done.push(summary);
        Ok(done)
    }
}

/// Works out what `call` would do. This changes nothing, so the router may use it too.
pub(crate) fn prepare(cx: &Context, call: &Call) -> Result<PreparedJson> {
    let (plugin, tool) = available(cx, &call.tool)?;
    let _span = tracing::debug_span!("prepare", tool = tool.name()).entered();
    cx.config().require_for_tool(plugin.settings(), tool.name())?;
    contained(tool, || tool.prepare_json(cx, &call.arguments))
}

/// Returns the tools that this caller may use. A call to any other fails as if the tool did not exist.
pub(crate) fn tools<'a>(cx: &'a Context) -> impl Iterator<Item = (&'static dyn Plugin, &'static dyn AnyTool)> + 'a {
    let in_person = !cx.caller.by_model
        && matches!(
            cx.caller.party,
            Party::Owner | Party::Guest | Party::Group | Party::Sync
        );
    let plugins = cx
        .registry()
        .open_to(cx.audience())
        .filter(|plugin| *cx.caller.party != Party::Mcp || plugin.roles().serves_mcp);
    let all = plugins.flat_map(|plugin| plugin.tools().iter().map(move |tool| (plugin, *tool)));
    all.filter(move |(_, tool)| in_person || tool.offer() != Offer::Never)
}

fn available(cx: &Context, name: &str) -> Result<(&'static dyn Plugin, &'static dyn AnyTool)> {
    tools(cx)
        .find(|(_, tool)| tool.name() == name)
        .ok_or_else(|| unknown_tool(cx, name))
}

pub(crate) fn unknown_tool(cx: &Context, name: &str) -> Error {
    let nearest = text::nearest(name, tools(cx).map(|(_, tool)| tool.name())).unwrap_or_default();
    Error::invalid(msg!("tool-unknown", name = text::shorten(name, 60), nearest = nearest))
}

/// Runs `work` and turns a panic into an error, so that a crash in a tool or its libraries fails only that call.
fn contained<T>(tool: &dyn AnyTool, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::invalid(msg!("tool-crashed", name = tool.name()))))
}
