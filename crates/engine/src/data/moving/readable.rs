//! The part of an export that is for people: one Markdown file for each kind of text. It is never read back.

use std::collections::HashMap;
use std::io::{BufWriter, Write};
use std::path::Path;

use guanjia_messages::{Error, Result, text};
use guanjia_store::UnixTime;

use crate::plugin::{Context, Task};
use crate::search::{self, REPLIED, SAID};
use crate::services::schedule;

/// A task's tick box, and its due date if it has one.
fn state(task: &Task) -> (&'static str, String) {
    let hour = task
        .due_time
        .map(|time| time.strftime(" %R").to_string())
        .unwrap_or_default();
    let due = task.due.map(|day| format!("📅 {day}{hour} ")).unwrap_or_default();
    (if task.done_at.is_some() { "[x] " } else { "[ ] " }, due)
}

pub(super) fn write(cx: &Context, folder: &Path) -> Result<()> {
    search::update_index(cx)?;
    let tasks: HashMap<i64, Task> = schedule::tasks(cx, UnixTime::MIN)?
        .into_iter()
        .map(|task| (task.id, task))
        .collect();
    let file_of = "iif(kind IN (?1, ?2), 'conversations', kind)";
    let mut names = cx.db().prepare(&format!("SELECT DISTINCT {file_of} FROM documents"))?;
    let sql = format!("SELECT kind, source, at, text FROM documents WHERE {file_of} = ?3 ORDER BY source, kind = ?2");
    for name in names.query_map([SAID, REPLIED], |row| row.get::<_, String>(0))? {
        let name = name?;
        let path = folder.join(text::file_name(&format!("{name}.md")));
        let failed = |error| Error::io(&path, &error);
        let mut file = BufWriter::new(guanjia_store::home::create_private(&path).map_err(failed)?);
        for row in cx
            .db()
            .prepare(&sql)?
            .query_map([SAID, REPLIED, &name], |row| row.try_into())?
        {
            let (kind, id, at, words): (String, i64, UnixTime, String) = row?;
            let at = cx.zoned(at).strftime("%F %R").to_string();
            let words = text::printable(&words).replace('\n', "\n  ");
            let (tick, due) = tasks
                .get(&id)
                .filter(|task| task.kind == kind)
                .map(state)
                .unwrap_or_default();
            writeln!(file, "- {tick}**{kind} {id}** ({at}) {due}{words}").map_err(failed)?;
        }
        file.flush().map_err(failed)?;
    }
    Ok(())
}
