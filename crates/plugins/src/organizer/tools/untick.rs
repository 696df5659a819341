//! The tools behind the web app's table of a plan: one gives its rows, and one takes out those that were unticked.

use std::collections::HashSet;

use guanjia_engine::{Context, Offer, Prepared, ResultSchema, Run, Tool};
use guanjia_messages::{Result, View};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Planned;
use crate::organizer::plan::Plan;

pub(in crate::organizer) struct List;

/// List the moves of a plan that waits for a yes.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(in crate::organizer) struct ListArgs {
    plan: String,
}

impl Tool for List {
    const NAME: &'static str = "list_tidying";
    const OFFER: Offer = Offer::Never;
    const RESULT: ResultSchema = ResultSchema::of::<super::Listing>();
    type Args = ListArgs;
    type Plan = ListArgs;
    type Output = Planned;

    fn prepare(&self, _: &Context, args: ListArgs) -> Result<Prepared<ListArgs>> {
        Ok(Prepared::read(args))
    }

    fn run(&self, run: &mut Run, args: ListArgs) -> Result<Planned> {
        let plan = Plan::with_fingerprint(run, &args.plan)?;
        run.read_outside(plan.root.display().to_string());
        Ok(Planned::Shown(plan))
    }

    fn view(&self, cx: &Context, planned: &Planned) -> View {
        planned.view(cx)
    }
}

pub(in crate::organizer) struct Leave;

/// Take moves out of a plan, and propose the rest.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(in crate::organizer) struct LeaveArgs {
    plan: String,
    /// Their positions in the list of its moves
    moves: HashSet<usize>,
}

impl Tool for Leave {
    const NAME: &'static str = "leave_out_of_tidying";
    const OFFER: Offer = Offer::Never;
    type Args = LeaveArgs;
    type Plan = LeaveArgs;
    type Output = Planned;

    fn prepare(&self, _: &Context, args: LeaveArgs) -> Result<Prepared<LeaveArgs>> {
        Ok(Prepared::read(args))
    }

    fn run(&self, run: &mut Run, args: LeaveArgs) -> Result<Planned> {
        let mut plan = Plan::draft(run, Some(&args.plan))?;
        let mut is_kept = (0..).map(|position| !args.moves.contains(&position));
        for group in &mut plan.groups {
            group.files.retain(|_| is_kept.next() == Some(true));
        }
        plan.groups.retain(|group| !group.files.is_empty());
        Planned::propose(run, plan, false)
    }

    fn view(&self, cx: &Context, planned: &Planned) -> View {
        planned.view(cx)
    }
}
