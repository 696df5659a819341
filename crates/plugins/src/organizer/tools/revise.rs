//! The tools that change the plan that was just shown, by instruction or in the owner's editor. The changed plan is
//! checked against the folder again.

use std::path::Path;

use guanjia_engine::services::{drafts, editor, models};
use guanjia_engine::{Arguments, Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Planned;
use super::organize::MAX_INSTRUCTION_CHARS;
use crate::organizer::name::{Name, folded};
use crate::organizer::plan::{Group, Plan, Sharing, moves};
use crate::organizer::planning::{self, Board, Brief};
use crate::organizer::survey::{Found, Survey};
use crate::organizer::{NAME, plan_file, root};

/// Accepts a sentence only if a plan has just been shown, and any files that it names are in that plan.
pub(in crate::organizer) fn is_about_the_draft(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let names_some =
        |words: &str| Plan::draft(cx, None).is_ok_and(|plan| moves(&plan.groups).any(picker(&plan, words)));
    // A destination that reads as a time is not a folder: 把會議移到下週三 ("move the meeting to next Wednesday") is
    // about a meeting, even if a file has 會議 in its name.
    let is_time = arguments
        .get("folder")
        .and_then(|words| words.as_str())
        .is_some_and(|words| cx.time_reader().read(words).is_ok() && words.parse::<u16>().is_err());
    (drafts::is_open(cx, NAME)
        && !is_time
        && arguments
            .get("files")
            .is_none_or(|words| words.as_str().is_some_and(names_some)))
    .then_some(arguments)
}

/// Returns a test for the moves that `words` name. If the plan has a folder of that name, it picks every move into that
/// folder; otherwise it matches file names.
fn picker(plan: &Plan, words: &str) -> impl Fn((&Group, &Found)) -> bool {
    let wanted = folded(words.trim().trim_end_matches('/'));
    let matcher = planning::matcher(words.trim());
    let is_folder = move |group: &Group| group.folder.ancestors().any(|folder| folded(folder) == wanted);
    let by_folder = plan.groups.iter().any(&is_folder);
    move |(group, file)| {
        if by_folder {
            is_folder(group)
        } else {
            matcher.matches(&folded(file.name()))
        }
    }
}

fn survey_again(cx: &Context, plan: &Plan) -> Result<Survey> {
    Survey::of(cx, root::checked(cx, &plan.root)?, plan.is_recursive)
}

/// Finishes the plan on `board`, carrying over the sharing permission and the warnings of the `earlier` plan.
fn following(earlier: Plan, board: Board) -> Plan {
    let mut plan = Plan {
        sharing: earlier.sharing,
        model: earlier.model,
        ..board.finish()
    };
    plan.warnings.extend(earlier.warnings);
    plan
}

pub(super) fn edited(cx: &Context, plan: Plan) -> Result<Plan> {
    let saved = editor::edit(cx, &plan_file::write(cx, &plan))?;
    Ok(following(plan, plan_file::read(cx, &saved)?))
}

pub(in crate::organizer) struct Revise;

/// Change the plan to tidy a folder that the owner was just shown. They are shown the new one and asked.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(in crate::organizer) struct Args {
    /// What to change, in the owner's words
    change: Option<String>,
    /// Instead: part of a file name, a pattern such as *.pdf, or a folder of the plan
    files: Option<String>,
    /// Where those go. Without it they stay where they are
    folder: Option<String>,
}

impl Tool for Revise {
    const NAME: &'static str = "revise_tidying";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Args;
    type Output = Planned;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Args>> {
        let words = args.files.as_ref().or(args.change.as_ref()).map_or("", String::as_str);
        checked_text(msg!("field-instruction"), words, MAX_INSTRUCTION_CHARS)?;
        if drafts::is_open(cx, NAME) {
            Ok(Prepared::read(args))
        } else {
            Err(Error::new(ErrorKind::NotFound, msg!("tidy-no-draft")))
        }
    }

    fn run(&self, run: &mut Run, Args { change, files, folder }: Args) -> Result<Planned> {
        let plan = Plan::draft(run, None)?;
        run.read_outside(plan.root.display().to_string());
        let revised = match files {
            Some(words) => redirected(
                run,
                plan,
                &words,
                folder.as_deref().map(|folder| Path::new(folder.trim())),
            ),
            None if plan.sharing == Sharing::Nothing
                || models::structured(run)?.is_none_or(|now| now.name() != plan.model) =>
            {
                Err(Error::invalid(msg!("tidy-made-without-model")))
            }
            None => {
                let current = moves(&plan.groups)
                    .map(|(group, file)| (file.0.0.clone(), group.folder.0.clone()))
                    .collect();
                let brief = Brief {
                    sharing: plan.sharing,
                    instruction: change,
                    current: Some(current),
                };
                planning::make(run, survey_again(run, &plan)?, &brief)
            }
        };
        Planned::propose(run, revised?, false)
    }

    fn view(&self, cx: &Context, planned: &Planned) -> View {
        planned.view(cx)
    }
}

/// Returns `plan` with the files that `words` name sent to `folder`, or left where they are if `folder` is `None`.
fn redirected(cx: &Context, plan: Plan, words: &str, folder: Option<&Path>) -> Result<Plan> {
    let is_picked = picker(&plan, words);
    let mut board = Board::new(cx, survey_again(cx, &plan)?);
    if !moves(&plan.groups).any(&is_picked) {
        return Err(Error::invalid(msg!("tidy-no-match", words = words)));
    }
    let by_owner = cx.say(msg!("why-owner"));
    for (group, file @ Found(Name(path), stamp)) in moves(&plan.groups) {
        let placed = match (is_picked((group, file)), folder) {
            (false, _) => board.place_path(path, Some(*stamp), &group.folder, &group.why),
            (true, Some(folder)) => board.place_path(path, Some(*stamp), folder, &by_owner),
            (true, None) => Ok(()),
        };
        if let Some((why, index)) = placed.err().zip(board.survey.position(path)) {
            board.leave(index, why);
        }
    }
    drop(is_picked);
    Ok(following(plan, board))
}

pub(in crate::organizer) struct Edit;

/// Open the plan in the owner's editor.
#[derive(Deserialize, JsonSchema)]
pub(in crate::organizer) struct EditArgs {}

impl Tool for Edit {
    const NAME: &'static str = "edit_tidying";
    const OFFER: Offer = Offer::Never;
    type Args = EditArgs;
    type Plan = ();
    type Output = Planned;

    fn prepare(&self, _: &Context, _: EditArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Planned> {
        Planned::propose(run, edited(run, Plan::draft(run, None)?)?, false)
    }

    fn view(&self, cx: &Context, planned: &Planned) -> View {
        planned.view(cx)
    }
}
