//! Schema migrations. The program's own tables have one version, stored under the name `core`, and each plugin's tables
//! have another. A version is the number of migrations that have run.

use std::collections::BTreeMap;

use guanjia_messages::{Error, ErrorKind, Result, msg};
use rusqlite::Connection;

/// The migrations of the program's own tables, oldest first. Never edit one of these: add another.
const CORE: &[&str] = &[
    include_str!("001.sql"),
    include_str!("002.sql"),
    include_str!("003.sql"),
    include_str!("004.sql"),
    include_str!("005.sql"),
];

/// The tables that the plugins add to the program's own.
#[derive(Clone)]
pub struct Schema {
    /// Each plugin's name, and its migrations from the oldest.
    pub migrations: Vec<(&'static str, &'static [&'static str])>,
    /// Each table that says what has happened to a record, such as when it rang, and its column with the record's id.
    pub progress_tables: Vec<(&'static str, &'static str)>,
}

impl Schema {
    /// The migrations of the program itself and of each plugin, each under its owner's name.
    fn by_owner(&self) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        std::iter::once(("core", CORE)).chain(self.migrations.iter().copied())
    }
}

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

/// Returns the schema versions that this build of the program uses, by owner.
pub fn current_versions(schema: &Schema) -> BTreeMap<String, i64> {
    let with_tables = schema.by_owner().filter(|(_, migrations)| !migrations.is_empty());
    with_tables
        .map(|(owner, migrations)| (owner.to_owned(), migrations.len() as i64))
        .collect()
}

/// Creates the tables in an empty `db` as they were at `versions`. A version newer than this build's is an error.
pub fn create_as_of(db: &Connection, schema: &Schema, versions: &BTreeMap<String, i64>) -> Result<()> {
    let mut steps = pending(db, schema)?;
    steps.retain(|step| versions.get(step.owner).is_some_and(|version| step.version <= *version));
    migrate(db, &steps)?;
    for (owner, version) in versions {
        db.execute("REPLACE INTO schema_versions VALUES (?, ?)", (owner, version))?;
    }
    pending(db, schema).map(drop)
}

/// Returns the migrations that would bring `db` up to date. A version newer than this build's is an error.
pub(super) fn pending(db: &Connection, schema: &Schema) -> Result<Vec<Step>> {
    let versions = versions(db)?;
    let mut steps = Vec::new();
    for (owner, migrations) in schema.by_owner() {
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
        db.execute(
            "INSERT OR REPLACE INTO schema_versions VALUES (?, ?)",
            (step.owner, step.version),
        )?;
    }
    Ok(())
}
