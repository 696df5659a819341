//! Copies rows between databases without knowing their types, for restores, recoveries and imports. Table and column
//! names are formatted into SQL, so they must come from the program's own schema.

use guanjia_messages::Result;
use rusqlite::types::Value;
use rusqlite::{Connection, Params, params_from_iter};

/// The ordinary tables of `db`, without SQLite's own and the full-text index.
pub fn names(db: &Connection) -> Result<Vec<String>> {
    let mut query = db.prepare(
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'",
    )?;
    Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// The names of a table's columns, in order.
pub fn columns(db: &Connection, table: &str) -> Result<Vec<String>> {
    let mut query = db.prepare_cached("SELECT name FROM pragma_table_info(?)")?;
    Ok(query.query_map([table], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// What to do with a row whose key is taken.
#[derive(Clone, Copy)]
pub enum OnConflict {
    /// The row that is there stays.
    KeepExisting,
    /// The copied row takes its place.
    Replace,
}

/// A copy of some rows of one table from one database to another in the same format.
pub struct TableCopy<'a> {
    table: &'a str,
    condition: String,
    /// The columns that get something other than their own value, each with its SQL expression.
    changed: Vec<(&'a str, String)>,
    on_conflict: OnConflict,
}

impl<'a> TableCopy<'a> {
    /// A copy of every row of `table`.
    pub fn of(table: &'a str, on_conflict: OnConflict) -> Self {
        Self {
            table,
            condition: "1".to_owned(),
            changed: Vec::new(),
            on_conflict,
        }
    }

    /// Copies only the rows that meet the SQL `condition`.
    pub fn only(mut self, condition: impl Into<String>) -> Self {
        self.condition = condition.into();
        self
    }

    /// Gives `column` the value of `expression`. `NULL` for an integer key takes the next free one.
    /// A column that the table does not have is ignored.
    pub fn with(mut self, column: &'a str, expression: impl Into<String>) -> Self {
        self.changed.push((column, expression.into()));
        self
    }

    /// Copies the rows, with `values` for the parameters of the condition and expressions.
    pub fn run(&self, from: &Connection, to: &Connection, values: impl Params) -> Result<()> {
        let mut expressions = Vec::new();
        for column in columns(from, self.table)? {
            let changed = self.changed.iter().find(|(name, _)| *name == column);
            expressions.push(changed.map_or_else(|| format!("\"{column}\""), |(_, expression)| expression.clone()));
        }
        let verb = match self.on_conflict {
            OnConflict::KeepExisting => "INSERT OR IGNORE",
            OnConflict::Replace => "REPLACE",
        };
        let table = self.table;
        let places = vec!["?"; expressions.len()].join(", ");
        let mut insert = to.prepare_cached(&format!("{verb} INTO \"{table}\" VALUES ({places})"))?;
        let mut select = from.prepare_cached(&format!(
            "SELECT {} FROM \"{table}\" WHERE {}",
            expressions.join(", "),
            self.condition
        ))?;
        let mut rows = select.query(values)?;
        while let Some(row) = rows.next()? {
            let cells: Vec<Value> = (0..expressions.len())
                .map(|index| row.get(index))
                .collect::<Result<_, _>>()?;
            insert.execute(params_from_iter(cells))?;
        }
        Ok(())
    }
}

/// Copies a record's rows in a progress table, such as when a reminder rang, from `from_id` in `from` to `to_id` in
/// `to`. They replace the rows of `to_id`, unless there are none to copy.
pub fn copy_progress(
    (table, column): (&str, &str),
    (from, from_id): (&Connection, i64),
    (to, to_id): (&Connection, i64),
) -> Result<()> {
    if !from
        .prepare_cached(&format!("SELECT 1 FROM {table} WHERE {column} = ?"))?
        .exists([from_id])?
    {
        return Ok(());
    }
    to.prepare_cached(&format!("DELETE FROM {table} WHERE {column} = ?"))?
        .execute([to_id])?;
    let copy = TableCopy::of(table, OnConflict::Replace)
        .only(format!("{column} = ?1"))
        .with(column, "?2");
    copy.with("id", "NULL").run(from, to, (from_id, to_id))
}

/// Raises each of the sequences in `to` to at least what it is in `from`, so that no id is given out twice.
pub fn raise_sequences(from: &Connection, to: &Connection) -> Result<()> {
    for row in from
        .prepare("SELECT name, last FROM sequences")?
        .query_map([], |row| row.try_into())?
    {
        let (name, last): (String, i64) = row?;
        raise_sequence(to, &name, last)?;
    }
    Ok(())
}

/// Makes sure that the next id of the kind `name` is above `last`.
pub fn raise_sequence(db: &Connection, name: &str, last: i64) -> Result<()> {
    db.execute(
        "INSERT INTO sequences VALUES (?1, ?2) ON CONFLICT DO UPDATE SET last = max(last, ?2)",
        (name, last),
    )?;
    Ok(())
}

/// Empties the search index, and has the next search build it again.
pub fn reset_search_index(db: &Connection) -> Result<()> {
    Ok(db.execute_batch("DELETE FROM documents; DELETE FROM unindexed; INSERT INTO unindexed SELECT id FROM turns")?)
}
