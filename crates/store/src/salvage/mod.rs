//! Copies the rows that can still be read from a damaged database file into a new database. The `pages` module reads
//! the raw rows, and this one matches them to tables. A stray row is one on a page that no table or index leads to.

mod pages;

pub use pages::DatabaseFile;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use guanjia_messages::Result;
use pages::{RawRow, Tree};
use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use crate::database::{self, Schema, tables};

/// The fewest columns that a stray row needs in order to be put in a table without row ids. A shorter one cannot be
/// told from an entry of an index.
const LEAST_TELLING_COLUMNS: usize = 4;

struct Column {
    name: String,
    /// `INTEGER`, `REAL`, `TEXT` or `BLOB`.
    kind: String,
    /// Whether a row must have a value for it.
    is_required: bool,
    /// Whether it is the row id, which is stored beside the row and not in it.
    is_rowid: bool,
}

/// A table of the new database, with its columns in the order in which a file stores them.
struct Shape {
    table: String,
    has_rowid: bool,
    columns: Vec<Column>,
}

impl Shape {
    fn of(db: &Connection, table: String) -> Result<Self> {
        let has_rowid = db.query_row("SELECT NOT wr FROM pragma_table_list(?)", [&table], |row| row.get(0))?;
        // A table without row ids stores its key first.
        let mut query = db.prepare(
            "SELECT name, type, \"notnull\" AND dflt_value IS NULL,
                    ?2 AND pk = 1 AND type = 'INTEGER' AND (SELECT max(pk) FROM pragma_table_info(?1)) = 1
             FROM pragma_table_info(?1) ORDER BY iif(?2 OR pk = 0, 1000 + cid, pk)",
        )?;
        let columns = query.query_map((&table, has_rowid), |row| {
            let (name, kind, is_required, is_rowid) = row.try_into()?;
            Ok(Column {
                name,
                kind,
                is_required,
                is_rowid,
            })
        })?;
        Ok(Self {
            has_rowid,
            columns: columns.collect::<Result<_, _>>()?,
            table,
        })
    }

    /// Whether `row` could belong to this table. A row that was written before a column was added lacks that column.
    fn fits(&self, row: &RawRow) -> bool {
        let fits_column = |(index, column): (usize, &Column)| match row.cells.get(index) {
            None => !column.is_required,
            Some(Value::Null) => column.is_rowid || !column.is_required,
            Some(_) if column.is_rowid => false,
            Some(Value::Integer(_)) => column.kind == "INTEGER" || column.kind == "REAL",
            Some(Value::Real(_)) => column.kind == "REAL",
            Some(Value::Text(_)) => column.kind == "TEXT",
            Some(Value::Blob(_)) => column.kind == "BLOB",
        };
        self.has_rowid == row.rowid.is_some()
            && row.cells.len() <= self.columns.len()
            && self.columns.iter().enumerate().all(fits_column)
    }

    /// Inserts `row` if it fits this table, and returns whether it was inserted.
    fn insert(&self, db: &Connection, row: &RawRow) -> bool {
        let columns = self.columns.iter().take(row.cells.len());
        let names: Vec<String> = columns.clone().map(|column| format!("\"{}\"", column.name)).collect();
        let sql = format!(
            "INSERT INTO \"{}\" ({}) VALUES ({})",
            self.table,
            names.join(", "),
            vec!["?"; names.len()].join(", ")
        );
        let values = columns.zip(&row.cells).map(|(column, cell)| {
            if column.is_rowid {
                row.rowid.into()
            } else {
                cell.clone()
            }
        });
        self.fits(row)
            && db
                .prepare_cached(&sql)
                .and_then(|mut insert| insert.execute(params_from_iter(values)))
                .is_ok()
    }
}

/// Fills the empty `db` from `file`, brings it to the current format, and returns the tables that lost rows.
pub fn salvage(mut file: DatabaseFile, db: &Connection, schema: &Schema) -> Result<BTreeSet<String>> {
    let mut trees = read_trees(&mut file);
    database::create_as_of(db, schema, &format_versions(trees.get("schema_versions"), schema))?;
    let mut broken = Vec::new();
    for table in tables::names(db)? {
        if ["schema_versions", "documents", "unindexed"].contains(&table.as_str()) {
            continue;
        }
        let tree = trees.remove(&table);
        let shape = Shape::of(db, table)?;
        let mut is_whole = tree.as_ref().is_some_and(|tree| tree.is_whole);
        for row in tree.iter().flat_map(|tree| &tree.rows) {
            is_whole &= shape.insert(db, row);
        }
        if !is_whole {
            broken.push(shape);
        }
    }
    if !broken.is_empty() {
        adopt_strays(&file, db, &broken);
    }
    for RawRow { cells, .. } in trees
        .remove("sqlite_sequence")
        .map(|tree| tree.rows)
        .unwrap_or_default()
    {
        if let [name, last] = cells.as_slice() {
            db.execute(
                "UPDATE sqlite_sequence SET seq = max(seq, ?2) WHERE name = ?1",
                (name, last),
            )?;
        }
    }
    database::migrate(db, schema)?;
    Ok(broken.into_iter().map(|shape| shape.table).collect())
}

/// Reads every b-tree that the file's schema names. Indexes are read too, so that their pages are not taken for strays.
fn read_trees(file: &mut DatabaseFile) -> HashMap<String, Tree> {
    let mut schema = file.read_tree(1);
    if !schema.is_whole {
        schema.rows.extend(file.stray_rows());
    }
    let mut trees = HashMap::new();
    for row in schema.rows {
        if let [
            Value::Text(kind),
            Value::Text(name),
            Value::Text(_),
            Value::Integer(root),
            _,
        ] = row.cells.as_slice()
            && (kind == "table" || kind == "index")
            && let Ok(root) = usize::try_from(*root)
        {
            trees.entry(name.clone()).or_insert_with(|| file.read_tree(root));
        }
    }
    trees
}

/// Returns the schema versions that the file records, or the current ones if those cannot be read.
fn format_versions(stated: Option<&Tree>, schema: &Schema) -> BTreeMap<String, i64> {
    let Some(tree) = stated.filter(|tree| tree.is_whole && !tree.rows.is_empty()) else {
        return database::current_versions(schema);
    };
    let version_in = |row: &RawRow| match row.cells.as_slice() {
        [Value::Text(owner), Value::Integer(version)] => Some((owner.clone(), *version)),
        _ => None,
    };
    tree.rows.iter().filter_map(version_in).collect()
}

/// Gives each stray row to the one broken table that it fits, if there is only one.
fn adopt_strays(file: &DatabaseFile, db: &Connection, broken: &[Shape]) {
    for row in file.stray_rows() {
        let mut fitting = broken.iter().filter(|shape| shape.fits(&row));
        if let (Some(shape), None) = (fitting.next(), fitting.next())
            && (shape.has_rowid || row.cells.len() >= LEAST_TELLING_COLUMNS)
        {
            shape.insert(db, &row);
        }
    }
}
