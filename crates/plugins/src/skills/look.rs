//! The `list_skills` and `load_skill` tools.

use cap_std::fs::Dir;
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::skill::{Shelf, Skill, folder, text_of};

pub(super) struct List;

/// List all the owner's skills.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ListArgs {}

impl Tool for List {
    const NAME: &'static str = "list_skills";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ListArgs;
    type Plan = ();
    type Output = Vec<Skill>;

    fn prepare(&self, _: &Context, _: ListArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Vec<Skill>> {
        let skills = Shelf::of(run).skills;
        for skill in &skills {
            skill.note_shown(run);
        }
        Ok(skills)
    }

    fn view(&self, cx: &Context, skills: &Vec<Skill>) -> View {
        let notes = skills
            .is_empty()
            .then(|| msg!("nothing-here"))
            .into_iter()
            .chain(Shelf::of(cx).faults);
        let notes = notes.chain(
            skills
                .iter()
                .any(|skill| !skill.approved)
                .then(|| msg!("skills-unapproved")),
        );
        let line = |skill: &Skill| {
            format!(
                "{}{}: {}",
                skill.name,
                if skill.approved { "" } else { " *" },
                skill.description
            )
        };
        let view = View::default().heading(cx.say(msg!("skills-heading")));
        view.list(skills.iter().map(line)).notes(notes.map(|note| cx.say(note)))
    }
}

pub(super) struct Load;

/// Read a skill's steps, to follow them. It grants no permission.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct LoadArgs {
    name: String,
    /// Another file that the skill refers to
    file: Option<String>,
    /// From 1
    page: Option<usize>,
}

impl Tool for Load {
    const NAME: &'static str = "load_skill";
    const OFFER: Offer = Offer::OnRequest;
    type Args = LoadArgs;
    type Plan = LoadArgs;
    type Output = guanjia_messages::Page;

    fn prepare(&self, _: &Context, args: LoadArgs) -> Result<Prepared<LoadArgs>> {
        Ok(Prepared::read(args))
    }

    fn run(&self, run: &mut Run, LoadArgs { name, file, page }: LoadArgs) -> Result<guanjia_messages::Page> {
        let skill = Shelf::of(run).take(&name)?;
        skill.note_shown(run);
        let own = folder(run).join(skill.path.parent().unwrap_or(&skill.path));
        let Some(file) = file else {
            let has_more = run.is_for_model() && own.read_dir().is_ok_and(|mut files| files.nth(1).is_some());
            let how = if has_more {
                "\n\n[To read a file that this names, call load_skill again with `file`.]"
            } else {
                ""
            };
            return guanjia_messages::Page::of(&(skill.body + how), page);
        };
        // The handle refuses a path or a link that leads out of the skill's own folder.
        let inside =
            Dir::open_ambient_dir(&own, cap_std::ambient_authority()).and_then(|handle| handle.canonicalize(&file));
        let missing = || {
            Error::new(
                ErrorKind::NotFound,
                msg!("skill-no-file", file = text::shorten(&file, 100)),
            )
        };
        run.read_outside(format!("{name}/{file}"));
        guanjia_messages::Page::of(
            &inside
                .ok()
                .and_then(|path| text_of(&own.join(path)))
                .ok_or_else(missing)?,
            page,
        )
    }

    fn view(&self, cx: &Context, page: &guanjia_messages::Page) -> View {
        View::of(&page.text)
            .notes((page.pages > 1).then(|| cx.say(msg!("skill-page", page = page.page, pages = page.pages))))
    }
}
