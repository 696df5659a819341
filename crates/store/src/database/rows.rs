//! Dumps the database as JSON Lines, one file for each table, and loads such a dump. Exports and imports use this.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use guanjia_messages::{Error, Result, msg};
use rusqlite::types::{Value as Cell, ValueRef};
use rusqlite::{Connection, ErrorCode, params_from_iter};
use serde_json::{Map, Value, json};

use super::tables::columns;
use super::{Schema, schema};
use crate::home;

/// The tables that an export leaves out. They hold forgotten text, data that can be rebuilt, messages in transit, or
/// codes that grant access.
pub const LEFT_OUT: [&str; 14] = [
    "allowances",
    "erasures",
    "hidden_texts",
    "schema_versions",
    "documents",
    "unindexed",
    "cache",
    "tallies",
    "questions",
    "echoes",
    "letters",
    "inbox",
    "buttons",
    "invitations",
];

fn tables(db: &Connection) -> Result<Vec<String>> {
    Ok(super::tables::names(db)?
        .into_iter()
        .filter(|name| !LEFT_OUT.contains(&name.as_str()))
        .collect())
}

fn to_json(cell: ValueRef) -> Value {
    match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => json!({"base64": BASE64_STANDARD.encode(bytes)}),
    }
}

fn from_json(value: &Value) -> Option<Cell> {
    match value {
        Value::Null => Some(Cell::Null),
        Value::Number(number) => number.as_i64().map(Cell::Integer).or(number.as_f64().map(Cell::Real)),
        Value::String(text) => Some(Cell::Text(text.clone())),
        other => BASE64_STANDARD.decode(other["base64"].as_str()?).ok().map(Cell::Blob),
    }
}

/// Writes the tables, all as of one moment, and returns their format versions.
pub fn dump(db: &Connection, folder: &Path) -> Result<BTreeMap<String, i64>> {
    home::private_folder(folder)?;
    let db = db.unchecked_transaction()?;
    for table in tables(&db)? {
        let path = folder.join(format!("{table}.jsonl"));
        let columns = columns(&db, &table)?;
        let failed = |error| Error::io(&path, &error);
        let mut file = BufWriter::new(home::create_private(&path).map_err(failed)?);
        let mut query = db.prepare(&format!("SELECT * FROM \"{table}\""))?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let fields = columns
                .iter()
                .enumerate()
                .map(|(at, name)| Ok((name.clone(), to_json(row.get_ref(at)?))));
            writeln!(file, "{}", Value::Object(fields.collect::<Result<_>>()?)).map_err(failed)?;
        }
        file.flush().and_then(|()| file.get_ref().sync_all()).map_err(failed)?;
    }
    schema::versions(&db)
}

/// Loads what [`dump`] wrote to `folder` at the schema `versions` into an in-memory database, and migrates it.
pub fn load(schema: &Schema, versions: &BTreeMap<String, i64>, folder: &Path) -> Result<Connection> {
    let mut connection = Connection::open_in_memory()?;
    let db = connection.transaction()?;
    schema::create_as_of(&db, schema, versions)?;
    db.pragma_update(None, "defer_foreign_keys", true)?;
    for table in tables(&db)? {
        let path = folder.join(format!("{table}.jsonl"));
        let columns = columns(&db, &table)?;
        let failed = |error| Error::io(&path, &error);
        let mut insert = db.prepare(&format!(
            "INSERT INTO \"{table}\" VALUES ({})",
            vec!["?"; columns.len()].join(", ")
        ))?;
        for (number, line) in (1_usize..).zip(BufReader::new(File::open(&path).map_err(failed)?).lines()) {
            let fields: Option<Map<String, Value>> = serde_json::from_str(&line.map_err(failed)?).ok();
            let cells = fields.and_then(|fields| {
                columns
                    .iter()
                    .map(|name| from_json(fields.get(name)?))
                    .collect::<Option<Vec<_>>>()
            });
            let unsound = || Error::invalid(msg!("import-bad-row", path = &*path, line = number));
            insert
                .execute(params_from_iter(cells.ok_or_else(unsound)?))
                .map_err(|error| match error.sqlite_error_code() {
                    Some(ErrorCode::ConstraintViolation | ErrorCode::TypeMismatch) => unsound(),
                    _ => error.into(),
                })?;
        }
    }
    super::migrate(&db, schema)?;
    db.commit()?;
    Ok(connection)
}
