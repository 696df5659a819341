//! The tool that creates a practice folder of sample files, on which the owner can try tidying.

use std::fs;
use std::path::{Path, PathBuf};

use guanjia_engine::{Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(in crate::organizer) struct Demo;

/// Make a practice folder.
#[derive(Deserialize, JsonSchema)]
pub(in crate::organizer) struct Args {
    /// One that does not exist yet; default a new one in the workspace
    folder: Option<String>,
}

#[derive(Serialize)]
pub(in crate::organizer) struct Made {
    folder: PathBuf,
}

impl Tool for Demo {
    const NAME: &'static str = "make_practice_folder";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = PathBuf;
    type Output = Made;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<PathBuf>> {
        let is_free = |folder: &PathBuf| folder.symlink_metadata().is_err();
        let mut numbered = (1_u64..).map(|number| cx.home().workspace().join(format!("practice-{number}")));
        let folder = args
            .folder
            .map(|folder| cx.owners_path(&folder))
            .or_else(|| numbered.find(is_free))
            .unwrap_or_default();
        if !is_free(&folder) {
            return Err(Error::invalid(msg!("file-exists", path = &*folder)));
        }
        Ok(Prepared::showing(Effect::Undoable, folder, View::default()))
    }

    fn run(&self, _: &mut Run, folder: PathBuf) -> Result<Made> {
        fill(&folder)
            .map_err(|error| Error::io(&folder, &error))
            .map(|()| Made { folder })
    }

    fn view(&self, cx: &Context, made: &Made) -> View {
        let path = made.folder.to_string_lossy();
        let quoted = shlex::try_quote(&path).unwrap_or_default();
        View::of(cx.say(msg!("tidy-demo", path = &*made.folder)))
            .notes([cx.say(msg!("tidy-demo-try", path = &*quoted))])
    }
}

fn fill(folder: &Path) -> std::io::Result<()> {
    folder.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::create_dir(folder)?;
    for (name, text) in include_str!("demo.txt")
        .lines()
        .filter_map(|line| line.split_once(" | "))
    {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Appending the name keeps the pictures from being duplicates. Image readers ignore bytes after a picture's
        // end.
        let picture = || [include_bytes!("dot.png"), name.as_bytes()].concat();
        fs::write(
            path,
            if text == "PNG" {
                picture()
            } else {
                (text.replace("\\n", "\n") + "\n").into()
            },
        )?;
    }
    Ok(())
}
