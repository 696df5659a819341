//! Changing a text file in the config folder, with an undo.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::journal::Change;
use crate::{Context, Error, ErrorKind, Result, Run, home, msg};

/// A file as it is and as it will be; `None` for no file. A stored format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rewrite {
    /// Within the config folder.
    pub path: PathBuf,
    /// What it holds.
    pub before: Option<String>,
    /// What it will hold.
    pub after: Option<String>,
}

impl Rewrite {
    /// From whatever `path` holds now to `after`.
    pub fn new(cx: &Context, path: PathBuf, after: Option<String>) -> Result<Self> {
        let whole = cx.home().config.join(&path);
        let before = match std::fs::read_to_string(&whole) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => None,
            other => Some(other.map_err(|error| Error::io(&whole, &error))?),
        };
        Ok(Self { path, before, after })
    }

    /// Makes the change, provided that the file is still as it was, and returns its whole path.
    pub fn apply(self, run: &mut Run) -> Result<PathBuf> {
        let path = run.home().config.join(&self.path);
        if Self::new(run, self.path.clone(), None)?.before != self.before {
            return Err(Error::new(ErrorKind::Conflict, msg!("rewrite-changed", path = &*path)));
        }
        let whole = path.clone();
        run.intend(1, serde_json::to_value(&self)?, move |cx| {
            let Some(text) = self.after else {
                std::fs::remove_file(&path).map_err(|error| Error::io(&path, &error))?;
                // Only empty folders can be removed.
                let folders = path.ancestors().skip(1).take_while(|folder| *folder != cx.home().config);
                folders.for_each(|folder| drop(std::fs::remove_dir(folder)));
                return Ok(None);
            };
            home::private_folder(path.parent().unwrap_or(&path))?;
            home::replace_file(&path, &text).map(|()| None)
        })?;
        Ok(whole)
    }

    /// Takes back a change that [`Rewrite::apply`] made.
    pub fn revert(run: &mut Run, change: &Change) -> Result<()> {
        let Self { path, before, after } = Self::deserialize(&change.data).map_err(|_| change.unreadable())?;
        Self { path, before: after, after: before }.apply(run).map(drop)
    }
}
