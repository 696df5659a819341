//! The tools. Those that plan only read, and hand their plan on to one that asks or saves.

pub(super) mod apply;
pub(super) mod demo;
pub(super) mod organize;
pub(super) mod recover;
pub(super) mod revise;

use std::borrow::Cow;

use guanjia_engine::services::drafts;
use guanjia_engine::{Context, Run, Tool};
use guanjia_messages::{Result, View};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::plan::{Plan, moves};
use super::{NAME, show};

/// What a tool that plans returns.
pub(super) enum Planned {
    /// The plan is the answer.
    Shown(Plan),
    /// The next call shows it, or there is none.
    PassedOn(serde_json::Value),
}

impl Planned {
    /// Has `plan` put to the owner, unless it moves nothing.
    fn propose(run: &mut Run, plan: Plan, yes: bool) -> Result<Self> {
        run.read_outside(plan.root.display().to_string());
        if plan.groups.is_empty() {
            drafts::save(run, NAME, None::<&Plan>)?;
            // What is left alone can have names that no model is to see.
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

#[derive(Serialize)]
struct Listing<'a> {
    folder: Cow<'a, str>,
    moves: Vec<Move<'a>>,
    skipped: Vec<Skipped<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Move<'a> {
    from: Cow<'a, str>,
    to: String,
    why: &'a str,
}

#[derive(Serialize)]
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
