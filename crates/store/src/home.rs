//! The paths of the owner's folders and files ([`Home`]), and functions that create, lock and replace private files.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use guanjia_messages::{Error, Result, msg};
use guanjia_platform::files;

/// The largest file that is read from the workspace or put there, or given as a recording or a notice.
pub const MAX_WORKSPACE_FILE_BYTES: usize = 16 << 20;

/// The folders that hold everything. They are made when something is first written.
#[derive(Clone, Debug)]
pub struct Home {
    /// Holds what the owner edits.
    pub config: PathBuf,
    /// Holds what the program writes.
    pub data: PathBuf,
}

impl Home {
    /// Returns a home that uses one folder for both settings and data.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            config: folder.clone(),
            data: folder,
        }
    }

    /// The path of the settings file.
    pub fn config_file(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    /// The path of the file of secret settings, such as API keys.
    pub fn secrets_file(&self) -> PathBuf {
        self.config.join("secrets.toml")
    }

    /// The path of the database.
    pub fn database(&self) -> PathBuf {
        self.data.join("guanjia.db")
    }

    /// The path of the workspace, which is the folder that a model's file tools work in.
    pub fn workspace(&self) -> PathBuf {
        self.data.join("workspace")
    }

    /// Earlier versions of the workspace's files.
    pub fn file_history(&self) -> PathBuf {
        self.data.join("history")
    }

    /// Copies of the files that were sent to chat apps. No tool can change them, and LINE fetches them from here.
    pub fn sent_files(&self) -> PathBuf {
        self.data.join("sent")
    }

    /// The file that the background service keeps locked, and writes its process id in.
    pub fn service_lock(&self) -> PathBuf {
        self.data.join("serve.lock")
    }

    /// The path that the service really locks: its lock file, or the backup folder if that file could not be created.
    pub fn service_lock_held(&self) -> PathBuf {
        Some(self.service_lock())
            .filter(|file| file.exists())
            .unwrap_or_else(|| self.data.join("backups"))
    }

    /// The file in which the service reports its status.
    pub fn service_report_file(&self) -> PathBuf {
        self.data.join("serve.json")
    }

    /// An empty file that is there while the service cannot write the database. Making it needs no room.
    pub fn service_trouble_marker(&self) -> PathBuf {
        self.data.join("serve.unwritable")
    }

    /// The service's log. Older ones have a number after its name.
    pub fn service_log(&self) -> PathBuf {
        self.data.join("logs").join("serve.log")
    }

    /// Whether a background service holds this home's service lock.
    pub fn service_is_running(&self) -> bool {
        File::open(self.service_lock_held())
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

/// Makes a folder that only its owner can use.
pub fn private_folder(path: &Path) -> Result<()> {
    files::create_private_folder(path).map_err(|error| Error::io(path, &error))
}

/// Creates `folder` and takes an exclusive lock on it, which lasts until the returned file is dropped.
pub fn lock_folder(folder: &Path) -> Result<File> {
    private_folder(folder)?;
    File::open(folder)
        .and_then(|lock| lock.lock().map(|()| lock))
        .map_err(|error| Error::io(folder, &error))
}

/// Creates or empties a file that only its owner can read.
pub fn create_private(path: &Path) -> io::Result<File> {
    files::private_file_options().create(true).truncate(true).open(path)
}

/// The bytes of the file at `path`, unless it has more than [`MAX_WORKSPACE_FILE_BYTES`].
pub fn read_within_limit(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| {
        io::Read::read_to_end(
            &mut io::Read::take(file, MAX_WORKSPACE_FILE_BYTES as u64 + 1),
            &mut bytes,
        )
    });
    if read.map_err(|error| Error::io(path, &error))? > MAX_WORKSPACE_FILE_BYTES {
        return Err(Error::invalid(msg!(
            "file-too-large",
            path = path,
            limit = MAX_WORKSPACE_FILE_BYTES >> 20
        )));
    }
    Ok(bytes)
}

/// Replaces a file in one step, so that a full disk or a crash leaves the old one.
pub fn replace_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    // Settings are often links into a repository of dotfiles.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = path.with_extension(format!("{}.new", std::process::id()));
    let written = create_private(&draft).and_then(|mut file| {
        file.write_all(content.as_ref())?;
        file.sync_all()?;
        fs::rename(&draft, &path)
    });
    written.map_err(|error| {
        let _ = fs::remove_file(&draft);
        Error::io(&path, &error)
    })
}

/// Whether `path` is named like one of the temporary files that [`replace_file`] writes.
pub fn is_draft(path: &Path) -> bool {
    let process = path
        .file_stem()
        .map(Path::new)
        .and_then(Path::extension)
        .and_then(|number| number.to_str());
    path.extension().is_some_and(|end| end == "new") && process.is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Returns how long ago a file was written. If the clock has been put back, a time in the future counts by its distance
/// from the present.
pub fn age_of(path: &Path) -> Option<std::time::Duration> {
    Some(
        fs::metadata(path)
            .ok()?
            .modified()
            .ok()?
            .elapsed()
            .unwrap_or_else(|ahead| ahead.duration()),
    )
}

/// Writes a file that does not exist yet, which only its owner can read.
pub fn create_file(path: &Path, content: &str) -> Result<()> {
    let mut file = match files::private_file_options().create_new(true).open(path) {
        Ok(file) => file,
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            return Err(Error::invalid(msg!("file-exists", path = path)));
        }
        Err(error) => return Err(Error::io(path, &error)),
    };
    file.write_all(content.as_bytes()).map_err(|error| {
        let _ = fs::remove_file(path);
        Error::io(path, &error)
    })
}

/// `path`, with a leading `~` as the user's `home` folder.
pub fn expand_tilde(path: &str, home: Option<&str>) -> PathBuf {
    let in_home = path.strip_prefix("~/").or((path == "~").then_some("")).zip(home);
    in_home.map_or_else(|| path.into(), |(rest, home)| Path::new(home).join(rest))
}
