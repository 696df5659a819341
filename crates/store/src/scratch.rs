//! Private folders for work in progress. Each is locked while in use, so one that a killed process left can be removed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use guanjia_messages::{Error, Result};
use guanjia_platform::files::private_folder_permissions;
use tempfile::TempDir;

use crate::{Home, home};

/// A settings file is replaced within an instant, so a draft of this age has been abandoned.
const DRAFT_LIFETIME: Duration = Duration::from_secs(60);

/// A new folder in the home, which is removed when this is dropped.
pub struct ScratchFolder {
    folder: TempDir,
    _lock: File,
}

fn root(home: &Home) -> PathBuf {
    home.data.join("scratch")
}

impl ScratchFolder {
    /// Creates a scratch folder, and removes any that were abandoned.
    pub fn new(home: &Home) -> Result<Self> {
        let root = root(home);
        // Holding this keeps another process from taking the new folder for an abandoned one before it is locked.
        let _root_lock = home::lock_folder(&root)?;
        remove_unlocked(&root);
        let create = || {
            let folder = tempfile::Builder::new()
                .prefix("work-")
                .permissions(private_folder_permissions())
                .tempdir_in(&root)?;
            let lock = File::open(folder.path())?;
            lock.lock()?;
            Ok(Self { folder, _lock: lock })
        };
        create().map_err(|error| Error::io(&root, &error))
    }

    /// Returns the folder's path.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn remove_unlocked(root: &Path) {
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        if File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Removes the scratch folders, and the drafts of settings and secrets, that killed processes have left.
pub fn sweep(home: &Home) {
    if root(home).exists()
        && let Ok(_root_lock) = home::lock_folder(&root(home))
    {
        remove_unlocked(&root(home));
    }
    for folder in [home.config.clone(), home.config.join("secrets"), home.data.clone()] {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if home::is_draft(&entry.path()) && home::age_of(&entry.path()) > Some(DRAFT_LIFETIME) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
