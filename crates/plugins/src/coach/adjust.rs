//! The `adjust_plan` tool, which changes the plan that was just shown without using a model. It handles messages such
//! as 改到下午 ("move it to the afternoon") and 第二個就好 ("just the second one").

use guanjia_engine::services::focus::ordinal;
use guanjia_engine::{Arguments, Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use guanjia_when::When;
use schemars::JsonSchema;
use serde::Deserialize;

use super::pipeline::Told;
use super::proposal::Proposal;
use super::session::Session;

/// Accepts a matched phrase only if a plan has just been shown, and its `only` argument, if any, is a position.
pub(super) fn follows_a_plan(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let is_ordinal = arguments
        .get("only")
        .is_none_or(|words| words.as_str().and_then(position).is_some());
    (is_ordinal && Session::current(cx).proposal.is_some()).then_some(arguments)
}

fn position(words: &str) -> Option<usize> {
    ordinal(words).or_else(|| guanjia_engine::plugin::lookup::id_in(words)?.try_into().ok())
}

pub(super) fn no_plan() -> Error {
    Error::new(ErrorKind::Invalid, msg!("plan-none"))
}

pub(super) struct Adjust;

/// Move the plan that the coach has just shown, or keep only one of its steps or slots.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// The owner's words: 下午, 下週三
    when: Option<String>,
    /// Its number
    only: Option<String>,
}

impl Tool for Adjust {
    const NAME: &'static str = "adjust_plan";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Proposal;
    type Output = Told;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Proposal>> {
        let mut proposal = Session::current(cx).proposal.ok_or_else(no_plan)?;
        if let Some(words) = &args.only {
            let count = proposal.candidates.len().max(proposal.jobs.len());
            let index = position(words)
                .filter(|number| (1..=count).contains(number))
                .map(|number| number - 1);
            let index = index.ok_or_else(|| Error::invalid(msg!("plan-no-such", count = count)))?;
            match (proposal.candidates.get(index), proposal.jobs.as_mut_slice()) {
                (Some((start, _)), [job]) => job.pinned = Some(*start),
                _ => proposal.jobs = proposal.jobs.drain(index..=index).collect(),
            }
        }
        if let Some(words) = &args.when {
            let current = proposal
                .jobs
                .first()
                .and_then(|job| job.pinned)
                .or(proposal.candidates.first().map(|(start, _)| *start));
            let exact = current
                .filter(|_| proposal.jobs.len() == 1 && matches!(cx.time_reader().read(words), Ok(When::DateTime(_))));
            let exact = exact.and_then(|current| cx.time_reader().reschedule(words, &cx.zoned(current)).ok());
            for job in &mut proposal.jobs {
                job.pinned = exact.as_ref().map(|moved| moved.at.timestamp().as_second());
            }
            if exact.is_none() {
                proposal.wishes.hear(cx, words)?;
            }
        }
        Ok(Prepared::read(proposal))
    }

    fn run(&self, run: &mut Run, mut proposal: Proposal) -> Result<Told> {
        let laid = proposal.lay(run)?;
        let mut session = Session::current(run);
        let mut told = Told::default();
        told.tell(run, laid.view);
        run.propose(laid.calls);
        session.hear(run.message());
        session.proposal = Some(proposal);
        session.keep(run).map(|()| told)
    }

    fn view(&self, _: &Context, _: &Told) -> View {
        View::default()
    }
}
