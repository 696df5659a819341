//! The `open_folder` tool, by which a model asks for a folder whose path the owner did not write out.

use std::path::PathBuf;

use guanjia_engine::services::files::{Allowance, checked_folder};
use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Result, View, checked_text, msg};
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_PATH_CHARS: usize = 1000;

pub(super) struct OpenFolder;

/// Open a folder on the owner's computer for this conversation, so that the file tools and execute work in it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// e.g. ~/Downloads
    folder: String,
}

impl Tool for OpenFolder {
    const NAME: &'static str = "open_folder";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = PathBuf;
    type Output = String;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<PathBuf>> {
        let named = checked_text(msg!("field-path"), &args.folder, MAX_PATH_CHARS)?;
        let folder = checked_folder(cx, &named)?;
        let preview = cx.say(msg!("folder-will-open", path = &*folder));
        let is_open = Allowance::of(cx)?.whole_folders().any(|open| open.path == folder);
        let effect = if is_open { Effect::Read } else { Effect::Inspect(named) };
        Ok(Prepared::new(effect, folder, preview))
    }

    fn run(&self, run: &mut Run, folder: PathBuf) -> Result<String> {
        Allowance::open(run, &folder)?;
        Ok(format!(
            "Opened. Relative paths and commands now start in {}.",
            folder.display()
        ))
    }

    fn view(&self, _: &Context, _: &String) -> View {
        View::default()
    }
}
