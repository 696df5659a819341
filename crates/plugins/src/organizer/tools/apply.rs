//! The tools that act on the drafted plan: `move_files` carries it out, and `save_tidying` writes it to a file.

use std::path::PathBuf;

use guanjia_engine::services::drafts;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, msg};
use guanjia_store::home;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::organizer::plan::Plan;
use crate::organizer::{NAME, moving, plan_file, show};

pub(in crate::organizer) struct MoveFiles;

/// Carry out a plan. organize_folder calls this itself.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(in crate::organizer) struct Args {
    plan: String,
    /// The owner's `--yes`. From a model it changes nothing: the gate asks all the same.
    #[schemars(extend("hidden" = true))]
    #[serde(default)]
    yes: bool,
}

#[derive(Serialize)]
pub(in crate::organizer) struct Begun {
    folder: String,
    planned: usize,
    /// The plan's warnings, for scripts. This is empty for a model, because they can name files that it must not see.
    warnings: Vec<String>,
}

impl Tool for MoveFiles {
    const NAME: &'static str = "move_files";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Args;
    type Output = Begun;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Args>> {
        let plan = Plan::draft(cx, Some(&args.plan))?;
        cx.read_outside(plan.root.display().to_string());
        let preview = show::plan(cx, &plan).notes([cx.say(msg!("tidy-how-to-change"))]);
        // Moving can always be undone, but it is declared undoable only with `--yes`, so that even the owner's own
        // request is otherwise confirmed first.
        Ok(Prepared::showing(Effect::Confirm { undoable: args.yes }, args, preview))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Begun> {
        let plan = Plan::draft(run, Some(&args.plan))?;
        if args.yes {
            run.tell(show::plan(run, &plan));
        }
        moving::begin(run, &plan)?;
        drafts::save(run, NAME, None::<&Plan>)?;
        let planned = plan.count();
        let warnings = if run.is_for_model() { Vec::new() } else { plan.warnings };
        Ok(Begun {
            folder: plan.root.display().to_string(),
            planned,
            warnings,
        })
    }

    fn view(&self, cx: &Context, begun: &Begun) -> View {
        View::of(cx.say(msg!("tidy-begun", root = &begun.folder, count = begun.planned)))
    }
}

pub(in crate::organizer) struct Save;

/// Save a plan in a new file.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(in crate::organizer) struct SaveArgs {
    plan: String,
    file: String,
}

#[derive(Serialize)]
pub(in crate::organizer) struct Saved {
    file: PathBuf,
}

impl Tool for Save {
    const NAME: &'static str = "save_tidying";
    const OFFER: Offer = Offer::Never;
    type Args = SaveArgs;
    type Plan = SaveArgs;
    type Output = Saved;

    fn prepare(&self, _: &Context, args: SaveArgs) -> Result<Prepared<SaveArgs>> {
        Ok(Prepared::showing(Effect::Undoable, args, View::default()))
    }

    fn run(&self, run: &mut Run, args: SaveArgs) -> Result<Saved> {
        let text = plan_file::write(run, &Plan::draft(run, Some(&args.plan))?);
        let file = run.owners_path(&args.file);
        home::create_file(&file, &text).map(|()| Saved { file })
    }

    fn view(&self, cx: &Context, saved: &Saved) -> View {
        View::of(cx.say(msg!("tidy-saved", path = &*saved.file)))
    }
}
