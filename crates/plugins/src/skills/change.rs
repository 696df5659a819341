//! The tools that save and delete a skill. A skill is previewed in full before it is saved, and both can be undone.

use std::path::{Path, PathBuf};

use guanjia_engine::config::Kind;
use guanjia_engine::services::rewrite::Rewrite;
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, checked_text, msg, msg_id, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::approval;
use super::skill::{FILE, FOLDER, Shelf, Skill};

const MAX_NAME_BYTES: usize = 64;
const MAX_DESCRIPTION_CHARS: usize = 1024;
const MAX_BODY_CHARS: usize = 20_000;
/// A run of letters and digits this long, with a digit and a capital letter in it, is taken for an API key.
const KEY_CHARS: usize = 28;

#[derive(Serialize)]
pub(super) struct Written {
    name: String,
    #[serde(skip)]
    path: PathBuf,
}

fn write(run: &mut Run, rewrite: Rewrite) -> Result<Written> {
    let text = rewrite.after.as_ref().or(rewrite.before.as_ref());
    let name = text
        .and_then(|text| Skill::parse(text, &rewrite.path))
        .map(|skill| skill.name)
        .unwrap_or_default();
    Ok(Written {
        name,
        path: rewrite.apply(run)?,
    })
}

fn holds_a_secret(cx: &Context, draft: &str) -> bool {
    let secrets = cx
        .config()
        .settings()
        .iter()
        .filter(|setting| setting.kind == Kind::Secret);
    let is_key = |word: &str| {
        word.len() >= KEY_CHARS
            && word.contains(|c: char| c.is_ascii_digit())
            && word.contains(|c: char| c.is_ascii_uppercase())
    };
    secrets
        .filter_map(|setting| cx.config().by_name(setting.key))
        .any(|secret| secret.len() >= 8 && draft.contains(secret))
        || draft.split(|c: char| !c.is_ascii_alphanumeric()).any(is_key)
}

pub(super) struct Save;

/// Save how a job was done as a skill, or replace the one of that name. The program shows the owner all of it and asks.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SaveArgs {
    /// Lower-case English words with hyphens: monthly-spending-chart
    name: String,
    /// What it does and when to use it, in the owner's language
    description: String,
    /// Markdown: the steps and tools that really worked, with placeholders for what was particular to this time
    body: String,
}

impl Tool for Save {
    const NAME: &'static str = "save_skill";
    const OFFER: Offer = Offer::OnRequest;
    type Args = SaveArgs;
    type Plan = Rewrite;
    type Output = Written;

    fn prepare(
        &self,
        cx: &Context,
        SaveArgs {
            name,
            description,
            body,
        }: SaveArgs,
    ) -> Result<Prepared<Rewrite>> {
        let is_word = |word: &str| {
            !word.is_empty()
                && word
                    .bytes()
                    .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        };
        if name.len() > MAX_NAME_BYTES || !name.split('-').all(is_word) {
            return Err(Error::invalid(msg!("skill-bad-name", limit = MAX_NAME_BYTES)));
        }
        // Some parsers take three hyphens anywhere for the end of the front matter.
        let description =
            checked_text(msg!("field-description"), &description, MAX_DESCRIPTION_CHARS)?.replace("---", "—");
        let description = serde_json::Value::from(description.split_whitespace().collect::<Vec<_>>().join(" "));
        let draft = format!(
            "---\nname: \"{name}\"\ndescription: {description}\n---\n\n{}\n",
            checked_text(msg!("field-steps-of-skill"), &body, MAX_BODY_CHARS)?
        );
        if text::printable(&draft) != draft {
            return Err(Error::invalid(msg!("skill-hidden")));
        } else if holds_a_secret(cx, &draft) {
            return Err(Error::invalid(msg!("skill-secret")));
        }
        let path = Shelf::of(cx)
            .take(&name)
            .inspect(|known| known.note_shown(cx))
            .map_or_else(|_| [&name, FILE].iter().collect(), |known| known.path);
        let rewrite = Rewrite::new(cx, Path::new(FOLDER).join::<PathBuf>(path), Some(draft.clone()))?;
        let mut preview = View::of(cx.say(msg!(
            if rewrite.before.is_some() {
                msg_id!("skill-will-change")
            } else {
                msg_id!("skill-will-save")
            },
            name = &name
        )))
        .text(&draft);
        if let Some(before) = &rewrite.before {
            let diff = similar::TextDiff::from_lines(before, &draft).unified_diff().to_string();
            preview = preview
                .heading(cx.say(msg!("skill-differences")))
                .diff(diff.lines().map(str::to_owned));
        }
        Ok(Prepared::showing(Effect::Confirm { undoable: true }, rewrite, preview))
    }

    fn run(&self, run: &mut Run, rewrite: Rewrite) -> Result<Written> {
        let saved = rewrite
            .after
            .as_deref()
            .and_then(|draft| Skill::parse(draft, &rewrite.path));
        saved.map(|skill| approval::grant(run, skill.whole())).transpose()?;
        write(run, rewrite)
    }

    fn view(&self, cx: &Context, written: &Written) -> View {
        View::of(cx.say(msg!("skill-saved", name = &written.name, path = &*written.path)))
    }
}

pub(super) struct Delete;

/// Delete a skill.
#[derive(Deserialize, JsonSchema)]
pub(super) struct DeleteArgs {
    name: String,
}

impl Tool for Delete {
    const NAME: &'static str = "delete_skill";
    const OFFER: Offer = Offer::OnRequest;
    type Args = DeleteArgs;
    type Plan = Rewrite;
    type Output = Written;

    fn prepare(&self, cx: &Context, args: DeleteArgs) -> Result<Prepared<Rewrite>> {
        let skill = Shelf::of(cx).take(&args.name)?;
        skill.note_shown(cx);
        let rewrite = Rewrite::new(cx, Path::new(FOLDER).join(skill.path), None)?;
        Ok(Prepared::new(
            Effect::Confirm { undoable: true },
            rewrite,
            cx.say(msg!(
                "skill-will-delete",
                name = skill.name,
                description = skill.description
            )),
        ))
    }

    fn run(&self, run: &mut Run, rewrite: Rewrite) -> Result<Written> {
        write(run, rewrite)
    }

    fn view(&self, cx: &Context, written: &Written) -> View {
        View::of(cx.say(msg!("skill-deleted", name = &written.name))).notes([cx.say(msg!("undo-offer"))])
    }
}
