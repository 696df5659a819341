//! The organizer's tools. Those that plan (`organize`, `revise`) change no files. They pass their plan on to a tool in
//! `apply`, which asks the owner and moves the files, or saves the plan.

pub(super) mod apply;
pub(super) mod demo;
pub(super) mod organize;
pub(super) mod recover;
pub(super) mod revise;
pub(super) mod untick;

use std::borrow::Cow;

use guanjia_engine::services::drafts;
use guanjia_engine::{Context, Run, Tool};
use guanjia_messages::{Result, View};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::plan::{Plan, moves};
use super::{NAME, show};

/// The output of a tool that makes a plan.
pub(super) enum Planned {
    /// The plan itself is the result, and is shown.
    Shown(Plan),
    /// A short summary for the caller. A queued call shows the plan, or there is no plan to show.
    PassedOn(serde_json::Value),
}

impl Planned {
    /// Queues `move_files`, which asks the owner to approve `plan`. A plan that moves nothing is only shown.
    fn propose(run: &mut Run, plan: Plan, yes: bool) -> Result<Self> {
        run.read_outside(plan.root.display().to_string());
        if plan.groups.is_empty() {
            drafts::save(run, NAME, None::<&Plan>)?;
            // The entries that are left alone can have names that a model must not see, so they go directly to the
            // owner.
            if run.is_for_model() {
                run.tell(show::plan(run, &plan));
                return Ok(Self::PassedOn(json!("There is nothing to move.")));
            }
            return Ok(Self::Shown(plan));
        }
        plan.pass_to(
            run,
            apply::MoveFiles::NAME,
            if yes { json!({"yes": true}) } else { json!({}) },
        )?;
        let folders: Vec<_> = plan
            .groups
            .iter()
            .map(|group| json!([group.folder.to_string_lossy(), group.files.len()]))
            .collect();
        Ok(Self::PassedOn(
            json!({"moved": "nothing yet", "files_planned_for": folders}),
        ))
    }

    fn view(&self, cx: &Context) -> View {
        if let Self::Shown(plan) = self {
            show::plan(cx, plan)
        } else {
            View::default()
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Tidying")]
struct Listing<'a> {
    folder: Cow<'a, str>,
    moves: Vec<Move<'a>>,
    skipped: Vec<Skipped<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct Move<'a> {
    from: Cow<'a, str>,
    to: String,
    why: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct Skipped<'a> {
    path: Cow<'a, str>,
    why: &'a str,
}

impl Serialize for Planned {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let plan = match self {
            Self::Shown(plan) => plan,
            Self::PassedOn(summary) => return summary.serialize(serializer),
        };
        let moves = moves(&plan.groups).map(|(group, file)| Move {
            from: file.0.to_string_lossy(),
            to: group.destination(file).to_string_lossy().into_owned(),
            why: &group.why,
        });
        let skipped = plan.left.iter().flat_map(|(why, names)| {
            names.iter().map(move |name| Skipped {
                path: name.to_string_lossy(),
                why,
            })
        });
        let moves = moves.collect();
        let skipped = skipped.collect();
        Listing {
            folder: plan.root.to_string_lossy(),
            moves,
            skipped,
            warnings: &plan.warnings,
        }
        .serialize(serializer)
    }
}
