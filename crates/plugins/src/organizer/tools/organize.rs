//! The tools that plan how to tidy a folder. `organize` serves the owner's commands and sentences, and `organize_folder`
//! is the narrower version that a model may call.

use std::io::Read;

use guanjia_engine::services::{drafts, models};
use guanjia_engine::{Arguments, Call, Context, Effect, FrontEnd, Offer, Prepared, Run, Tool};
use guanjia_messages::{Detail, Error, ErrorKind, MessageId, Result, View, checked_text, msg, msg_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Planned, apply, demo, recover};
use crate::organizer::name::{Name, folded};
use crate::organizer::plan::{Plan, Sharing};
use crate::organizer::planning::{self, Brief};
use crate::organizer::survey::Survey;
use crate::organizer::{NAME, plan_file, root, settings};

pub(super) const MAX_INSTRUCTION_CHARS: usize = 2000;
const MAX_PLAN_FILE_BYTES: u64 = 128 << 20;
/// The owner's choices for what a remote model may be shown. They are numbered from 1 in the question.
const CHOICES: [(Sharing, MessageId); 3] = [
    (Sharing::Contents, msg_id!("share-contents")),
    (Sharing::Names, msg_id!("share-names")),
    (Sharing::Nothing, msg_id!("share-nothing")),
];

/// Accepts a sentence only if its path is plausible: an existing folder, or else ASCII with no spaces and no extension.
pub(in crate::organizer) fn names_a_folder(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let is_folder = |path: &str| match std::fs::metadata(cx.owners_path(path)) {
        Ok(found) => found.is_dir(),
        Err(_) => path.chars().all(|c| c.is_ascii_graphic()) && std::path::Path::new(path).extension().is_none(),
    };
    arguments
        .get("folder")
        .is_none_or(|path| path.as_str().is_some_and(is_folder))
        .then_some(arguments)
}

pub(in crate::organizer) struct Organize;

/// Plan how to tidy a folder, and ask.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub(in crate::organizer) struct Args {
    folder: Option<String>,
    instruction: Option<String>,
    dry_run: bool,
    yes: bool,
    recursive: bool,
    no_model: bool,
    names_only: bool,
    contents: bool,
    edit: bool,
    save: Option<String>,
    apply: Option<String>,
    finish: bool,
    roll_back: bool,
    demo: bool,
    /// One of the owner's usual folders, by name.
    #[schemars(extend("hidden" = true))]
    usual: Option<String>,
    /// Their answer about what may be sent.
    #[schemars(extend("hidden" = true))]
    choice: Option<usize>,
}

impl Args {
    fn root(&self, cx: &Context) -> Result<Name> {
        let usual = self.usual.as_deref().and_then(|name| root::usual(cx, name));
        match (usual, &self.folder) {
            (Some(usual), _) => root::checked(cx, &usual),
            (None, Some(folder)) => root::named(cx, folder),
            (None, None) => Err(Error::invalid(msg!("tidy-which"))),
        }
        .map(Name)
    }

    fn instruction(&self) -> Result<Option<String>> {
        self.instruction
            .as_deref()
            .map(|words| checked_text(msg!("field-instruction"), words, MAX_INSTRUCTION_CHARS))
            .transpose()
    }

    fn plan(&self, cx: &Context) -> Result<Plan> {
        let instruction = self.instruction()?;
        let survey = Survey::of(cx, self.root(cx)?.0, self.recursive)?;
        let sharing = self.sharing(cx, &survey)?;
        if sharing == Sharing::Nothing && !instruction.as_deref().is_none_or(asks_only_for_kinds) {
            return Err(Error::new(ErrorKind::NoModel, msg!("tidy-needs-model")));
        }
        planning::make(
            cx,
            survey,
            &Brief {
                sharing,
                instruction,
                current: None,
            },
        )
    }

    /// Decides what the model may be shown. The owner is asked, or at least told, before anything leaves this computer.
    fn sharing(&self, cx: &Context, survey: &Survey) -> Result<Sharing> {
        let chosen = self
            .choice
            .and_then(|choice| CHOICES.get(choice.checked_sub(1)?))
            .map(|(sharing, _)| *sharing);
        let declines = self.no_model || chosen == Some(Sharing::Nothing);
        let Some(structured_model) = (if declines { None } else { models::structured(cx)? }) else {
            return Ok(Sharing::Nothing);
        };
        let readable = survey.files.iter().filter(|file| planning::would_be_read(file)).count();
        let can_ask = !self.yes && !cx.is_for_model() && cx.front_end() != FrontEnd::Script;
        let sharing = match (chosen, cx.config().get(settings::CONTENTS)) {
            (Some(chosen), _) => chosen,
            _ if self.names_only || readable == 0 => Sharing::Names,
            _ if self.contents => Sharing::Contents,
            (_, Some("no")) => Sharing::Names,
            (_, setting) if setting == Some("yes") || structured_model.is_local() => Sharing::Contents,
            _ if can_ask => {
                let choices: Vec<(i64, String)> = (1..).zip(CHOICES.map(|(_, id)| cx.say(msg!(id)))).collect();
                let lines: Vec<String> = choices
                    .iter()
                    .map(|(number, label)| format!("  {number}. {label}"))
                    .collect();
                let question = msg!(
                    "share-which",
                    model = structured_model.name(),
                    count = readable,
                    choices = lines
                );
                return Err(Error::incomplete(question, Detail::choice("choice", choices)));
            }
            _ => Sharing::Names,
        };
        if !structured_model.is_local() && !survey.files.is_empty() {
            let id = if sharing == Sharing::Contents {
                msg_id!("sharing-contents")
            } else {
                msg_id!("sharing-names")
            };
            cx.tell(View::default().notes([cx.say(msg!(id, model = structured_model.name()))]));
        }
        Ok(sharing)
    }
}

/// Whether `instruction` only asks to sort by file type, which needs no model.
fn asks_only_for_kinds(instruction: &str) -> bool {
    const WORDS: &str =
        "类型 种类 副档名 档案 格式 分类 依照 按照 依 按 照 分 来 extension types type kinds kind file by";
    WORDS
        .split(' ')
        .fold(folded(instruction), |rest, word| rest.replace(word, ""))
        .trim()
        .is_empty()
}

fn saved_plan(cx: &Context, path: &str) -> Result<Plan> {
    let path = cx.owners_path(path);
    let mut bytes = Vec::new();
    let read = std::fs::File::open(&path).and_then(|file| file.take(MAX_PLAN_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Error::io(&path, &error))? as u64 > MAX_PLAN_FILE_BYTES {
        return Err(Error::invalid(msg!(
            "file-too-large",
            path = &*path,
            limit = MAX_PLAN_FILE_BYTES >> 20
        )));
    }
    Ok(plan_file::read(
        cx,
        &guanjia_documents::plain(&bytes)
            .map(|file| file.text)
            .unwrap_or_default(),
    )?
    .finish())
}

impl Tool for Organize {
    const NAME: &'static str = "organize";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = Args;
    type Output = Planned;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Args>> {
        let others = [args.finish, args.roll_back, args.demo]
            .into_iter()
            .filter(|given| *given)
            .count();
        let plans = args.apply.is_some() || args.dry_run || args.save.is_some() || args.edit;
        let has_folder = args.folder.is_some() && !args.demo;
        if others > 1 || (others == 1 && (plans || has_folder)) || (args.apply.is_some() && has_folder) {
            return Err(Error::invalid(msg!("tidy-flags")));
        } else if has_folder {
            args.root(cx)?;
        }
        Ok(Prepared::read(args))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Planned> {
        if args.demo || args.finish || args.roll_back {
            run.follow_with(if args.demo {
                Call::new(demo::Demo::NAME, json!({"folder": args.folder}))
            } else {
                Call::new(recover::Recover::NAME, json!({"roll_back": args.roll_back}))
            });
            return Ok(Planned::PassedOn(json!({})));
        }
        let mut plan = args
            .apply
            .as_deref()
            .map_or_else(|| args.plan(run), |path| saved_plan(run, path))?;
        if args.edit && !plan.groups.is_empty() {
            plan = super::revise::edited(run, plan)?;
        }
        run.read_outside(plan.root.display().to_string());
        match &args.save {
            Some(file) => plan
                .pass_to(run, apply::Save::NAME, json!({"file": file}))
                .map(|()| Planned::Shown(plan)),
            None if args.dry_run => {
                drafts::save(run, NAME, Some(&plan).filter(|_| run.front_end() != FrontEnd::Script))
                    .map(|()| Planned::Shown(plan))
            }
            None => Planned::propose(run, plan, args.yes),
        }
    }

    fn view(&self, cx: &Context, planned: &Planned) -> View {
        planned.view(cx)
    }
}

pub(in crate::organizer) struct OrganizeFolder;

/// Plan how to sort the files of a folder on the owner's computer into subfolders. The owner is shown the plan and asked.
#[derive(Deserialize, JsonSchema)]
pub(in crate::organizer) struct FolderArgs {
    /// As the owner wrote it: ~/Downloads, 桌面
    folder: String,
    /// How they want it sorted, in their words
    instruction: Option<String>,
    /// Also the files in its subfolders; only if they said so
    recursive: Option<bool>,
}

impl Tool for OrganizeFolder {
    const NAME: &'static str = "organize_folder";
    const OFFER: Offer = Offer::OnRequest;
    type Args = FolderArgs;
    type Plan = Args;
    type Output = Planned;

    fn prepare(
        &self,
        cx: &Context,
        FolderArgs {
            folder,
            instruction,
            recursive,
        }: FolderArgs,
    ) -> Result<Prepared<Args>> {
        let root =
            root::usual(cx, &folder).map_or_else(|| root::named(cx, &folder), |usual| root::checked(cx, &usual))?;
        let preview = cx.say(msg!("tidy-will-look", root = &*root));
        let args = Args {
            folder: Some(root.display().to_string()),
            instruction,
            recursive: recursive == Some(true),
            ..Args::default()
        };
        args.instruction()
            .map(|_| Prepared::new(Effect::Inspect(folder), args, preview))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Planned> {
        // Record the folder as outside text (text that neither the owner nor the program wrote) before planning,
        // because even an error can quote a file name, or a model that has read the names.
        if let Some(folder) = &args.folder {
            run.read_outside(folder.clone());
        }
        Planned::propose(run, args.plan(run)?, false)
    }

    fn view(&self, cx: &Context, planned: &Planned) -> View {
        planned.view(cx)
    }
}
