//! Saving, changing and deleting a skill. Each is shown whole, needs a yes, and can be undone.

use std::path::PathBuf;

use guanjia_core::config::Kind;
use guanjia_core::journal::Change;
use guanjia_core::{Context, Effect, Error, ErrorKind, Offer, Prepared, Result, Run, Tool, View, home, msg, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::skill::{FILE, Shelf, folder};

const MAX_NAME_BYTES: usize = 64;
const MAX_DESCRIPTION_CHARS: usize = 1024;
const MAX_BODY_CHARS: usize = 20_000;
/// A run of letters and digits that is this long, and has both, is a key.
const KEY_CHARS: usize = 28;

/// A file as it is and as it will be; `None` for no file. A stored format.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Rewrite {
    path: PathBuf,
    before: Option<String>,
    after: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Written {
    name: String,
    #[serde(skip)]
    path: PathBuf,
}

fn content(path: &std::path::Path) -> Result<Option<String>> {
    match std::fs::read_to_string(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(|error| Error::io(path, &error)),
    }
}

impl Rewrite {
    fn apply(self, run: &mut Run) -> Result<Written> {
        let path = folder(run).join(&self.path);
        if content(&path)? != self.before {
            return Err(Error::new(ErrorKind::Conflict, msg!("skill-changed", path = &*path)));
        }
        let own = path.parent().unwrap_or(&path).to_owned();
        let written = Written { name: own.file_name().unwrap_or_default().display().to_string(), path: path.clone() };
        run.intend(1, serde_json::to_value(&self)?, move |_| {
            match self.after {
                Some(text) => home::private_folder(&own).and_then(|()| home::replace_file(&path, &text))?,
                // Its other files stay, and so does their folder.
                None => std::fs::remove_file(&path)
                    .map(|()| drop(std::fs::remove_dir(&own)))
                    .map_err(|error| Error::io(&path, &error))?,
            }
            Ok(None)
        })?;
        Ok(written)
    }
}

pub(super) fn revert(run: &mut Run, change: &Change) -> Result<()> {
    let Rewrite { path, before, after } = Rewrite::deserialize(&change.data).map_err(|_| change.unreadable())?;
    Rewrite { path, before: after, after: before }.apply(run).map(drop)
}

fn holds_a_secret(cx: &Context, draft: &str) -> bool {
    let secrets = cx.config().settings().iter().filter(|setting| setting.kind == Kind::Secret);
    let is_key = |word: &str| {
        word.len() >= KEY_CHARS
            && word.contains(|c: char| c.is_ascii_digit())
            && word.contains(|c: char| c.is_ascii_uppercase())
    };
    secrets
        .filter_map(|setting| cx.config().text(setting.key))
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

    fn prepare(&self, cx: &Context, SaveArgs { name, description, body }: SaveArgs) -> Result<Prepared<Rewrite>> {
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        };
        if name.len() > MAX_NAME_BYTES || !name.split('-').all(is_word) {
            return Err(Error::invalid(msg!("skill-bad-name", limit = MAX_NAME_BYTES)));
        }
        // Readers take three hyphens anywhere for the end of the front matter.
        let description =
            text::checked(msg!("field-description"), &description, MAX_DESCRIPTION_CHARS)?.replace("---", "—");
        let description = serde_json::Value::from(description.split_whitespace().collect::<Vec<_>>().join(" "));
        let draft = format!(
            "---\nname: \"{name}\"\ndescription: {description}\n---\n\n{}\n",
            text::checked(msg!("field-steps-of-skill"), &body, MAX_BODY_CHARS)?
        );
        if text::printable(&draft) != draft {
            return Err(Error::invalid(msg!("skill-hidden")));
        } else if holds_a_secret(cx, &draft) {
            return Err(Error::invalid(msg!("skill-secret")));
        }
        let path = Shelf::of(cx).take(&name).map_or_else(|_| [&name, FILE].iter().collect(), |known| known.path);
        let before = content(&folder(cx).join(&path))?;
        let mut preview = View::of(
            cx.say(msg!(if before.is_some() { "skill-will-change" } else { "skill-will-save" }, name = &name)),
        )
        .text(&draft);
        if let Some(before) = &before {
            let diff = similar::TextDiff::from_lines(before, &draft).unified_diff().to_string();
            preview = preview.heading(cx.say(msg!("skill-differences"))).diff(diff.lines().map(str::to_owned));
        }
        Ok(Prepared::showing(Effect::Confirm { undoable: true }, Rewrite { path, before, after: Some(draft) }, preview))
    }

    fn run(&self, run: &mut Run, rewrite: Rewrite) -> Result<Written> {
        rewrite.apply(run)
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
        let rewrite = Rewrite { before: content(&folder(cx).join(&skill.path))?, path: skill.path, after: None };
        Ok(Prepared::new(
            Effect::Confirm { undoable: true },
            rewrite,
            cx.say(msg!("skill-will-delete", name = skill.name, description = skill.description)),
        ))
    }

    fn run(&self, run: &mut Run, rewrite: Rewrite) -> Result<Written> {
        rewrite.apply(run)
    }

    fn view(&self, cx: &Context, written: &Written) -> View {
        View::of(cx.say(msg!("skill-deleted", name = &written.name))).notes([cx.say(msg!("undo-offer"))])
    }
}
