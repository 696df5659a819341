//! Changes a file in the config folder. The old and new contents are journalled, so that the change can be undone.

use std::fs;
use std::path::{Component, Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::home;
use guanjia_store::journal::Change;
use serde::{Deserialize, Serialize};

use crate::plugin::{Context, Run};

/// A change to one file, with its content before and after. `None` means that the file does not exist. A stored format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rewrite {
    /// The file's path, relative to the config folder.
    pub path: PathBuf,
    /// The content before the change.
    pub before: Option<String>,
    /// The content after the change.
    pub after: Option<String>,
    /// Whether `before` and `after` are in Base64, because the file is not text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_base64: bool,
}

fn read(path: &Path, as_base64: bool) -> Result<Option<String>> {
    let content = if as_base64 {
        fs::read(path).map(|bytes| BASE64_STANDARD.encode(bytes))
    } else {
        fs::read_to_string(path)
    };
    match content {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(|error| Error::io(path, &error)),
    }
}

impl Rewrite {
    /// Plans a change from the text that `path` currently holds to `after`.
    pub fn new(cx: &Context, path: PathBuf, after: Option<String>) -> Result<Self> {
        Ok(Self {
            before: read(&cx.home().config.join(&path), false)?,
            path,
            after,
            is_base64: false,
        })
    }

    /// Plans a new file at `path` that is a copy of `source`.
    pub(crate) fn copy_of(source: &Path, path: &Path) -> Result<Self> {
        let text = read(source, false);
        let is_base64 = text.is_err();
        Ok(Self {
            path: path.to_owned(),
            before: None,
            after: text.or_else(|_| read(source, true))?,
            is_base64,
        })
    }

    /// Makes the change, provided that the file is still as it was, and returns its whole path.
    pub fn apply(self, run: &mut Run) -> Result<PathBuf> {
        let path = run.home().config.join(&self.path);
        // An action may have changed the file twice, and the reversal of its second change is not on the disk yet.
        let current = match run
            .state::<PendingRewrites>()
            .insert(self.path.clone(), self.after.clone())
        {
            Some(pending) => pending,
            None => read(&path, self.is_base64)?,
        };
        if current != self.before {
            return Err(Error::new(ErrorKind::Conflict, msg!("rewrite-changed", path = &*path)));
        }
        let whole = path.clone();
        run.change_outside(1, serde_json::to_value(&self)?, move |cx| {
            let Some(text) = self.after else {
                fs::remove_file(&path).map_err(|error| Error::io(&path, &error))?;
                // Only empty folders can be removed.
                let folders = path
                    .ancestors()
                    .skip(1)
                    .take_while(|folder| *folder != cx.home().config);
                for folder in folders {
                    let _ = fs::remove_dir(folder);
                }
                return Ok(None);
            };
            let content = if self.is_base64 {
                BASE64_STANDARD.decode(text).unwrap_or_default()
            } else {
                text.into_bytes()
            };
            home::private_folder(path.parent().unwrap_or(&path))?;
            home::replace_file(&path, content).map(|()| None)
        })?;
        Ok(whole)
    }

    /// Takes back a change that [`Rewrite::apply`] made.
    pub fn revert(run: &mut Run, change: &Change) -> Result<()> {
        let done = Self::deserialize(&change.data).map_err(|_| change.unreadable())?;
        // A log that came with an export could name any path.
        if !done.path.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(change.unreadable());
        }
        Self {
            before: done.after,
            after: done.before,
            ..done
        }
        .apply(run)
        .map(drop)
    }
}

/// What each file will hold once the changes of this call reach the disk. `None` is no file.
type PendingRewrites = std::collections::BTreeMap<PathBuf, Option<String>>;
