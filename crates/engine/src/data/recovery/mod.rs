//! Recovers the owner's data: automatically when the database is damaged, and from a backup on request.
//!
//! A damaged database is rebuilt from three sources, best first: the rows that can still be read from its pages, what
//! its journal says of each record, and the newest good backup. The damaged file is kept, and the owner is told what,
//! if anything, is missing.

mod marker;
mod rebuild;
mod report;
mod restore;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg};
use guanjia_models::Cancel;
use guanjia_store::database::{self, backups, inode_of, with_suffix};
use guanjia_store::salvage::{self, DatabaseFile};
use guanjia_store::scratch::ScratchFolder;
use guanjia_store::{Home, Store, home};

use crate::outbox::{self, Notice};
use crate::plugin::{Assistant, Dependencies};

pub use restore::{Restored, restore};

/// Rebuilds the home's database, if it is still the file with `damaged_inode`, and returns what to tell the owner.
/// That is also left in the outbox, in case nobody is there to be told now.
pub(crate) fn recover(dependencies: &Dependencies, damaged_inode: Option<u64>) -> Result<Option<Msg>> {
    let database = dependencies.home.database();
    let _lock = home::lock_folder(&dependencies.home.data)?;
    if inode_of(&database) != damaged_inode {
        return Ok(None);
    }
    let read = |suffix| match fs::read(with_suffix(&database, suffix)) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(Error::io(&database, &error)),
        bytes => Ok(bytes.unwrap_or_default()),
    };
    let file = DatabaseFile::new(read("")?, &read("-wal")?);
    let scratch = ScratchFolder::new(&dependencies.home)?;
    let rebuilt = scratch.path().join("rebuilt.db");
    let aside = backups::unused(
        &dependencies
            .home
            .data
            .join(backups::name(backups::DAMAGED, &dependencies.clock.now())),
        ".db",
    );
    let report = build(dependencies, file, &rebuilt, damaged_inode.map(|_| aside.as_path()))
        .map_err(|error| stuck(&database, error))?;
    swap_in(&dependencies.home, &rebuilt, &aside).map_err(|error| stuck(&database, Error::io(&database, &error)))?;
    Ok(Some(report))
}

/// Wraps `error` to tell the owner that the database is damaged and could not be rebuilt.
fn stuck(database: &Path, error: Error) -> Error {
    Error::new(
        ErrorKind::Storage,
        msg!("store-damaged-stuck", path = database, cause = error.message),
    )
}

/// Makes the new database at `path`. `aside` is where the damaged file will be, if there is one.
fn build(dependencies: &Dependencies, file: DatabaseFile, path: &Path, aside: Option<&Path>) -> Result<Msg> {
    let store = Store::unfinished(path, &dependencies.clock)?;
    let broken = store.write(|db| salvage::salvage(file, db, dependencies.registry.schema()))?;
    let assistant = Assistant::over(dependencies.clone(), store);
    let backup: Option<PathBuf> = backups::newest_good(&dependencies.home);
    let report = assistant.in_background(assistant.owners_lang(), &Cancel::new(), |cx| {
        cx.store().begin()?;
        let report = rebuild::fill_gaps(cx, broken, backup.as_deref())?.into_message(cx, aside)?;
        let view = View::of(cx.assistant.catalog.explain(&report, cx.lang()));
        outbox::post(cx, |_| {
            Ok(vec![Notice {
                view,
                is_recovery_report: true,
                ..Notice::default()
            }])
        })?;
        Ok(report)
    })?;
    assistant.store.db().pragma_update(None, "journal_mode", "wal")?;
    Ok(report)
}

/// Keeps the damaged file under the name `aside`, and puts `rebuilt` in its place.
fn swap_in(home: &Home, rebuilt: &Path, aside: &Path) -> std::io::Result<()> {
    let database = home.database();
    File::open(rebuilt)?.sync_all()?;
    // A copy, and not a move, so that a kill here never leaves the home with no database.
    if database.exists() {
        fs::hard_link(&database, aside).or_else(|_| fs::copy(&database, aside).map(drop))?;
    }
    for suffix in ["-wal", "-shm"] {
        if with_suffix(&database, suffix).exists() {
            fs::rename(with_suffix(&database, suffix), with_suffix(aside, suffix))?;
        }
    }
    fs::rename(rebuilt, &database)?;
    File::open(&home.data)?.sync_all()
}

impl Assistant {
    /// Rebuilds the database if `error` comes from damage to it, and returns an error that reports the recovery. Other
    /// errors are passed on. After a rebuild this assistant cannot write, so the caller must open another.
    pub fn recover_from(&self, error: Error) -> Error {
        if error.kind != ErrorKind::Damaged {
            return error;
        } else if !self.store.is_replaced() && self.check_store().is_ok() {
            return Error {
                kind: ErrorKind::Storage,
                ..error
            };
        }
        let Some(inode) = self.store.abandon() else {
            return error;
        };
        match recover(self, Some(inode)) {
            Ok(report) => Error::new(ErrorKind::Damaged, report.unwrap_or_else(|| msg!("store-replaced"))),
            Err(failure) => failure,
        }
    }

    /// Reads the whole database, and every record in it, for damage.
    pub fn check_store(&self) -> Result<()> {
        self.store.check()?;
        self.registry
            .record_tables()
            .try_for_each(|(_, table)| table.all(self.store.db()).map(drop))
    }

    /// Takes the report of a recovery out of the outbox, once the owner has been shown it some other way.
    pub fn withdraw_recovery_report(&self) -> Result<()> {
        self.store.write_unsynced(|db| {
            Ok(db
                .execute("DELETE FROM outbox WHERE body ->> 'is_recovery_report'", [])
                .map(drop)?)
        })
    }
}
impl Assistant {
    /// Opens the home's database, and first recovers it if it is damaged.
    pub fn open(dependencies: Dependencies) -> Result<Self> {
        let _span = tracing::debug_span!("open the store").entered();
        let inode = database::inode_of(&dependencies.home.database());
        let mut recovery_report = None;
        let store = match Store::open(&dependencies.home, dependencies.registry.schema(), &dependencies.clock) {
            Err(error) if error.kind == ErrorKind::Damaged => {
                recovery_report = recover(&dependencies, inode)?;
                Store::open(&dependencies.home, dependencies.registry.schema(), &dependencies.clock)?
            }
            other => other?,
        };
        let mut assistant = Self::over(dependencies, store);
        assistant.recovery_report = recovery_report;
        Ok(assistant)
    }
}
