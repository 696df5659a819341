//! Converts the first format of the file history, which kept every version whole in the `file_versions` table, into
//! change sets.

use std::io::Cursor;
use std::path::PathBuf;

use guanjia_messages::{Error, Result};
use guanjia_store::Json;
use rusqlite::{Connection, OptionalExtension};
use serde::Deserialize;
use serde_json::Value;

use super::History;
use super::change_set::{ChangeSet, FileChange};
use super::contents::ContentHash;
use super::item::{Item, StoredPath};
use crate::plugin::Context;

pub(super) const JOURNAL_VERSION: u32 = 1;

/// The journal's data for a write in the first format. `before` and `after` are ids in `file_versions`.
#[derive(Deserialize)]
struct Write {
    path: PathBuf,
    before: Option<i64>,
    after: Option<i64>,
}

/// The id of the change set that the journal's `data` is converted to.
pub(super) fn id_of(data: &Value) -> Option<ContentHash> {
    ContentHash::of(&mut data.to_string().as_bytes()).ok()
}

pub(super) fn is_present(cx: &Context) -> Result<bool> {
    has_versions(cx.db())
}

fn has_versions(db: &Connection) -> Result<bool> {
    Ok(db.table_exists(None, "file_versions")? && db.prepare("SELECT 1 FROM file_versions")?.exists([])?)
}

impl History {
    /// Converts each first-format write in `db` to a change set, and empties `file_versions`. The time for which they
    /// are kept counts from the conversion.
    pub(super) fn convert_first_format(&mut self, cx: &Context, db: &Connection) -> Result<()> {
        if !has_versions(db)? {
            return Ok(());
        }
        let mut query = db.prepare(
            "SELECT value -> 'data' FROM entries, json_each(changes)
             WHERE value ->> 'plugin' = 'files' AND value ->> 'version' = 1 ORDER BY action, position",
        )?;
        let all: Vec<Json<Value>> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        for Json(data) in all {
            let (Some(id), Ok(write)) = (id_of(&data), Write::deserialize(&data)) else {
                continue;
            };
            let file = FileChange {
                before: self.item_of_version(db, write.before)?,
                after: self.item_of_version(db, write.after)?,
                path: StoredPath(write.path),
            };
            // Without its row, a version would be mistaken for no file.
            if file.before.is_some() == write.before.is_some() && file.after.is_some() == write.after.is_some() {
                self.contents.commit()?;
                ChangeSet {
                    id,
                    at: cx.unix_time(),
                    folder: None,
                    files: vec![file],
                    reaches_outside: false,
                }
                .save(&self.folder)?;
            }
        }
        db.execute("DELETE FROM file_versions", [])?;
        if db.is_autocommit() {
            db.execute("VACUUM", [])?;
        }
        Ok(())
    }

    fn item_of_version(&mut self, db: &Connection, id: Option<i64>) -> Result<Option<Item>> {
        let sql = "SELECT content FROM file_versions WHERE id = ?";
        let Some(content) = db.query_row(sql, [id], |row| row.get::<_, Vec<u8>>(0)).optional()? else {
            return Ok(None);
        };
        let hash = self
            .contents
            .add(&mut Cursor::new(content))
            .map_err(|error| Error::io(&self.folder, &error))?;
        Ok(Some(Item::new_file(hash)))
    }
}
