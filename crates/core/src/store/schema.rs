//! Schema versions, one for core and one for each plugin.

use std::collections::BTreeMap;

use rusqlite::Connection;

use crate::{Error, ErrorKind, Registry, Result, msg};

/// Never edit one of these: add another.
const CORE: &[&str] =
    &[include_str!("001.sql"), include_str!("002.sql"), include_str!("003.sql"), include_str!("004.sql")];

/// A migration that has yet to run.
pub(super) struct Step {
    owner: &'static str,
    version: i64,
    sql: &'static str,
}

pub(super) fn exists(db: &Connection) -> Result<bool> {
    Ok(db.table_exists(None, "schema_versions")?)
}

pub(super) fn versions(db: &Connection) -> Result<BTreeMap<String, i64>> {
    if !exists(db)? {
        return Ok(BTreeMap::new());
    }
    let mut query = db.prepare("SELECT owner, version FROM schema_versions")?;
    Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

/// The formats of this version of the program.
pub(crate) fn current_versions(registry: &Registry) -> BTreeMap<String, i64> {
    let plugins = registry.plugins().map(|plugin| (plugin.name(), plugin.migrations().len()));
    let all = std::iter::once(("core", CORE.len())).chain(plugins).filter(|(_, version)| *version > 0);
    all.map(|(owner, version)| (owner.to_owned(), version as i64)).collect()
}

/// Gives an empty `db` the tables of the formats `versions`. A newer format is an error.
pub(crate) fn create_as_of(db: &Connection, registry: &Registry, versions: &BTreeMap<String, i64>) -> Result<()> {
    let mut steps = pending(db, registry)?;
    steps.retain(|step| versions.get(step.owner).is_some_and(|version| step.version <= *version));
    migrate(db, &steps)?;
    for (owner, version) in versions {
        db.execute("REPLACE INTO schema_versions VALUES (?, ?)", (owner, version))?;
    }
    pending(db, registry).map(drop)
}

/// What is needed to bring `db` up to date. A newer format is an error.
pub(super) fn pending(db: &Connection, registry: &Registry) -> Result<Vec<Step>> {
    let versions = versions(db)?;
    let owners =
        std::iter::once(("core", CORE)).chain(registry.plugins().map(|plugin| (plugin.name(), plugin.migrations())));
    let mut steps = Vec::new();
    for (owner, migrations) in owners {
        let found = versions.get(owner).copied().unwrap_or(0);
        if usize::try_from(found).is_ok_and(|found| found > migrations.len()) {
            let message = msg!("store-newer", owner = owner, found = found, known = migrations.len());
            return Err(Error::new(ErrorKind::Storage, message));
        }
        let all = (1..).zip(migrations).map(|(version, sql)| Step { owner, version, sql });
        steps.extend(all.filter(|step| step.version > found));
    }
    Ok(steps)
}

pub(super) fn migrate(db: &Connection, steps: &[Step]) -> Result<()> {
    db.execute_batch("CREATE TABLE IF NOT EXISTS schema_versions (owner TEXT PRIMARY KEY, version INTEGER NOT NULL)")?;
    for step in steps {
        db.execute_batch(step.sql)?;
        db.execute("INSERT OR REPLACE INTO schema_versions VALUES (?, ?)", (step.owner, step.version))?;
    }
    Ok(())
}
