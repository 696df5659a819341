//! From a row of texts to a todo.

use std::collections::{BTreeSet, HashMap};

use guanjia_engine::Context;
use guanjia_engine::config::keys;
use guanjia_engine::services::schedule;
use guanjia_messages::{Error, Msg, Result, msg, msg_id, text};
use guanjia_store::UnixTime;
use guanjia_when::Reader;
use guanjia_when::text::{fold, is_han};
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;

use super::cell::{self, State, unreadable};
use super::columns::{Columns, Field, Program};
use super::date::{self, DateReader, Written};
use super::draft::Todo;
use super::table::{Row, Table};
use crate::agenda::todos::lists;

const DATE_FIELDS: [Field; 4] = [Field::Due, Field::CreatedAt, Field::CompletedAt, Field::ReminderDate];
/// Where other programs put a todo that is on no list, folded.
const DEFAULT_LISTS: [&str; 10] = [
    "inbox",
    "my tasks",
    "tasks",
    "reminders",
    "收件匣",
    "收件箱",
    "收集箱",
    "我的工作",
    "我的任务",
    "提醒事项",
];
const TOTALS: [&str; 6] = ["total", "totals", "sum", "合计", "总计", "小计"];
const MOST_COLUMNS_NAMED: usize = 30;

pub(super) struct Draft {
    pub(super) todo: Todo,
    pub(super) has_creation_time: bool,
    /// When the other program was to remind the owner of it, if that is still to come.
    pub(super) reminder_at: Option<UnixTime>,
}

/// The cells of one row that are used.
struct Cells<'a>(HashMap<Field, &'a str>);

impl<'a> Cells<'a> {
    fn get(&self, field: Field) -> Option<&'a str> {
        self.0.get(&field).copied()
    }
}

pub(super) struct RowReader<'a> {
    cx: &'a Context<'a>,
    table: &'a Table,
    columns: Columns,
    dates: DateReader,
    /// An x is a tick, unless the same column has other ticks, as Taiwan's O and X do.
    meaning_of_x: State,
    /// The lists that exist or are about to, by their folded names.
    lists: HashMap<String, String>,
    /// The columns with data that went unused.
    unused: BTreeSet<usize>,
    /// How many rows were no todos, or had been deleted or given up.
    skipped: usize,
    warnings: Vec<Msg>,
}

impl<'a> RowReader<'a> {
    pub(super) fn new(cx: &'a Context, table: &'a Table) -> Result<Self> {
        let mut columns = Columns::of(table.headers.iter().map(String::as_str));
        if !table.rows.is_empty() && !columns.has(Field::Title) {
            return Err(Error::invalid(msg!("import-no-header")));
        }
        let cells = || table.rows.iter().flat_map(|row| &row.cells);
        // In Notion, the column of check boxes often has no name.
        if let Some(unnamed) = table
            .headers
            .iter()
            .position(String::is_empty)
            .filter(|_| !columns.has(Field::Done))
            && cells()
                .filter(|(column, _)| *column == unnamed)
                .all(|(_, cell)| cell == "Yes" || cell == "No")
        {
            columns.fields[unnamed] = Some((Field::Done, 0));
        }
        let is_date = |column: usize| {
            columns
                .fields
                .get(column)
                .copied()
                .flatten()
                .is_some_and(|(field, _)| DATE_FIELDS.contains(&field))
        };
        let date_cells = cells()
            .filter(|(column, _)| is_date(*column))
            .map(|(_, cell)| cell.as_str());
        let is_chinese = table.headers.iter().any(|header| header.contains(is_han));
        let is_other_tick = |(column, cell): &(usize, String)| {
            matches!(columns.fields[*column], Some((Field::Done, _)))
                && cell::state(cell, columns.program).is_ok_and(|state| state == State::Done)
        };
        Ok(Self {
            cx,
            meaning_of_x: if cells().any(is_other_tick) {
                State::Open
            } else {
                State::Done
            },
            table,
            dates: DateReader::new(cx.now().date(), is_chinese, date_cells),
            columns,
            lists: guanjia_agenda::tables::list_names(cx.db())?
                .into_iter()
                .map(|name| (fold(&name), name))
                .collect(),
            unused: BTreeSet::new(),
            skipped: 0,
            warnings: table.warnings.clone(),
        })
    }

    /// What was left out of the rows so far.
    pub(super) fn into_warnings(mut self) -> Vec<Msg> {
        if self.skipped > 0 {
            self.warnings.push(msg!("import-rows-skipped", count = self.skipped));
        }
        if !self.unused.is_empty() {
            let name_of = |column: &usize| match self.table.headers[*column].as_str() {
                "" => format!("({})", column + 1),
                name => text::shorten(name, 40),
            };
            let names: Vec<String> = self.unused.iter().take(MOST_COLUMNS_NAMED).map(name_of).collect();
            self.warnings
                .push(msg!("import-columns-unused", columns = names.join(", ")));
        }
        self.warnings
    }

    /// The best cell for each field, and the columns of the others.
    fn cells_of(&self, row: &'a Row) -> (Cells<'a>, Vec<usize>) {
        let mut ranked: Vec<_> = row
            .cells
            .iter()
            .map(|(column, cell)| (self.columns.fields[*column], *column, cell.as_str()))
            .collect();
        ranked.sort_by_key(|(field, ..)| field.map(|(_, rank)| rank));
        let mut cells = HashMap::new();
        let mut unused = Vec::new();
        for (field, column, cell) in ranked {
            match field.map(|(field, _)| field) {
                Some(field) if !cells.contains_key(&field) => drop(cells.insert(field, cell)),
                Some(Field::Ignored | Field::Done) => {}
                _ => unused.push(column),
            }
        }
        (Cells(cells), unused)
    }

    /// `None` for a row that is no todo.
    pub(super) fn read(&mut self, row: &'a Row) -> Result<Option<Draft>> {
        let (cells, unused) = self.cells_of(row);
        // A sheet that was prepared for more rows has their numbers and empty boxes.
        if unused.iter().all(|column| *column == 0)
            && cells
                .0
                .keys()
                .all(|field| matches!(field, Field::Ignored | Field::Done | Field::List))
        {
            return Ok(None);
        }
        let is_total = |(_, cell): &(usize, String)| TOTALS.contains(&fold(cell).trim_end_matches(':'));
        let is_no_task = |kind: &str| ["section", "note", "meta"].contains(&fold(kind).as_str());
        // The figures of a total are missing from a sheet whose formulas were never worked out.
        let last = self.table.rows.iter().rfind(|row| !row.cells.is_empty());
        let is_last = last.is_some_and(|last| last.number == row.number);
        let may_be_total = row.cells.len() > 1 || (is_last && self.table.headers.len() > 1);
        let is_other = cells.get(Field::RowType).is_some_and(is_no_task)
            || (may_be_total && row.cells.first().is_some_and(is_total));
        let state = if is_other { State::Dropped } else { self.state(&cells)? };
        if state == State::Dropped {
            self.skipped += 1;
            return Ok(None);
        }
        let Some(title) = cells.get(Field::Title) else {
            self.warnings.push(msg!("import-row-untitled", row = row.number));
            return Ok(None);
        };
        self.unused.extend(unused);
        let created_at = self.instant_in(&cells, Field::CreatedAt)?;
        let mut todo = Todo {
            created_at: created_at.unwrap_or(self.cx.unix_time()),
            ..Todo::default()
        };
        todo.set_title(title)?;
        if state == State::Done {
            let in_its_own_column = self.instant_in(&cells, Field::CompletedAt)?;
            let in_place_of_a_tick = self.instant_in(&cells, Field::Done).ok().flatten();
            todo.completed_at = Some(in_its_own_column.or(in_place_of_a_tick).unwrap_or(todo.created_at));
        }
        if let Some(priority) = cells.get(Field::Priority) {
            todo.priority = cell::priority(priority, self.columns.program)?;
        }
        if let Some(list) = cells.get(Field::List) {
            todo.list = self.list_called(list)?;
        }
        let mut notes = Vec::from_iter(cells.get(Field::Note));
        notes.extend(self.set_schedule(&mut todo, &cells)?);
        notes.extend(self.set_estimate(&mut todo, &cells));
        if !notes.is_empty() {
            todo.set_note(&notes.join("\n"))?;
        }
        let reminder_at = self
            .reminder(&cells)?
            .filter(|at| *at > self.cx.unix_time() && !todo.is_done());
        Ok(Some(Draft {
            todo,
            has_creation_time: created_at.is_some(),
            reminder_at,
        }))
    }

    fn state(&self, cells: &Cells) -> Result<State> {
        // Outlook, whose files have the column Reminder On/Off, writes 100% as 1.
        let is_whole = |percent: &str| {
            matches!(percent.trim_end_matches('%').parse(), Ok(100.0))
                || ["1", "1.000"].contains(&percent) && self.columns.has(Field::ReminderOn)
        };
        match cells.get(Field::Done) {
            // Some sheets mark a todo as done by writing the day.
            Some(day) if self.dates.read(day).is_some() => Ok(State::Done),
            Some("x" | "X") => Ok(self.meaning_of_x),
            Some(state) => cell::state(state, self.columns.program),
            None if cells.get(Field::CompletedAt).is_some_and(|cell| !cell::is_none(cell))
                || cells.get(Field::Percent).is_some_and(is_whole) =>
            {
                Ok(State::Done)
            }
            None => Ok(State::Open),
        }
    }

    /// Joins a list that exists under another spelling rather than starting its twin.
    fn list_called(&mut self, cell: &str) -> Result<Option<String>> {
        // Notion writes a linked page as its name and its address.
        let name = cell.split_once(" (http").map_or(cell, |(name, _)| name);
        let Some(name) = lists::checked_name(name)?.filter(|name| !DEFAULT_LISTS.contains(&fold(name).as_str())) else {
            return Ok(None);
        };
        Ok(Some(self.lists.entry(fold(&name)).or_insert(name).clone()))
    }

    /// The day and time in a cell, on the owner's clock. A whole day stays that day, wherever it was written.
    fn wall(&self, cells: &Cells, written: Written) -> (Date, Option<Time>) {
        match written {
            Written::Wall(day, time) => (day, time),
            Written::Instant(instant) => {
                let local = self.cx.zoned(instant);
                if !cells.get(Field::AllDay).is_some_and(cell::is_true) {
                    return (local.date(), Some(local.time()));
                }
                let zone = cells.get(Field::Zone).and_then(|name| TimeZone::get(name).ok());
                (zone.map_or(local.date(), |zone| zone.to_datetime(instant).date()), None)
            }
        }
    }

    /// The date in `field` as an instant. One with no time is at midnight.
    fn instant_in(&self, cells: &Cells, field: Field) -> Result<Option<UnixTime>> {
        let Some(cell) = cells.get(field).filter(|cell| !cell::is_none(cell)) else {
            return Ok(None);
        };
        Ok(Some(
            match self
                .dates
                .read(cell)
                .ok_or_else(|| unreadable(msg_id!("import-bad-date"), cell))?
            {
                Written::Instant(instant) => instant.into(),
                Written::Wall(day, time) => schedule::instant_at(self.cx, day, time.unwrap_or_default()),
            },
        ))
    }

    /// Sets the due date, its time and the repeat. Returns a repeat that cannot be kept, for the note.
    fn set_schedule(&mut self, todo: &mut Todo, cells: &Cells<'a>) -> Result<Option<&'a str>> {
        let mut repeat_cell = cells.get(Field::Repeat).filter(|cell| !cell::is_none(cell));
        if let Some(cell) = cells.get(Field::Due).filter(|cell| !cell::is_none(cell)) {
            if let Some(written) = self.dates.read(cell) {
                let (day, time) = self.wall(cells, written);
                // Spreadsheets give a plain date the time 00:00, and Taskwarrior gives "end of month" 23:59:59.
                let is_timed = cells.get(Field::AllDay).is_some_and(|cell| !cell::is_true(cell));
                let is_whole_day = |time: &Time| !is_timed && [Time::MIN, Time::constant(23, 59, 59, 0)].contains(time);
                (todo.due, todo.due_time) = (Some(day), time.filter(|time| !is_whole_day(time)));
            } else if date::is_numeric_date(cell) {
                return Err(unreadable(msg_id!("import-bad-date"), cell));
            } else if todo
                .set_due(&self.cx.time_reader(), &cell.replace("every!", "every"))
                .is_err()
            {
                if self.columns.program != Program::Todoist {
                    return Err(unreadable(msg_id!("import-bad-date"), cell));
                }
                repeat_cell = Some(cell);
            }
        }
        if let Some(cell) = cells.get(Field::DueTime).filter(|cell| !cell::is_none(cell)) {
            match (date::time_alone(cell), self.dates.read(cell)) {
                (Some(time), _) if todo.due.is_some() && !date::is_numeric_date(cell) => todo.due_time = Some(time),
                // 截止時間 often heads a column of whole dates.
                (_, Some(written)) if todo.due.is_none() => {
                    let (day, time) = self.wall(cells, written);
                    (todo.due, todo.due_time) = (Some(day), time.filter(|time| *time != Time::MIN));
                }
                _ if todo.due.is_none() && todo.set_due(&self.cx.time_reader(), cell).is_ok() => {}
                _ => return Err(unreadable(msg_id!("import-bad-time"), cell)),
            }
        }
        let unkept = repeat_cell.filter(|cell| !self.set_repeat(todo, cell));
        // Other programs keep the next time of a finished todo as a row of its own.
        if todo.is_done() {
            todo.repeat = None;
        }
        self.warnings.extend(unkept.map(|cell| {
            msg!(
                "import-repeat-unkept",
                title = &todo.title,
                text = text::shorten(cell, 80)
            )
        }));
        Ok(unkept)
    }

    /// Sets the repeat, and from it any missing due date. Returns false if an open todo's repeat cannot be read.
    fn set_repeat(&self, todo: &mut Todo, cell: &str) -> bool {
        let first = todo.due.unwrap_or(self.cx.now().date());
        let reader = Reader::new(
            self.cx.zoned(schedule::instant_at(self.cx, first, Time::MIN)),
            self.cx.config().hours(),
        );
        todo.repeat = cell::repeat(cell, first.to_datetime(todo.due_time.unwrap_or_default()), &reader);
        let Some(repeat) = &todo.repeat else {
            return todo.is_done();
        };
        todo.due = todo.due.or_else(|| repeat.next_day_after(first.yesterday().ok()?));
        todo.due_time = todo
            .due_time
            .or_else(|| reader.deadline(cell).ok().filter(|said| said.repeat.is_some())?.time);
        true
    }

    /// Returns an estimate that cannot be read, for the note.
    fn set_estimate(&self, todo: &mut Todo, cells: &Cells<'a>) -> Option<&'a str> {
        let cell = cells
            .get(Field::Estimate)
            .filter(|cell| !["0", "none"].contains(&fold(cell).as_str()))?;
        let says_minutes = self.table.headers.iter().any(|header| fold(header).contains("minutes"));
        let unit = cells.get(Field::EstimateUnit).or(says_minutes.then_some("minutes"));
        let words = unit.map_or_else(|| cell.to_owned(), |unit| format!("{cell} {unit}"));
        todo.minutes = schedule::minutes(self.cx, &words).ok();
        todo.minutes.is_none().then_some(cell)
    }

    fn reminder(&self, cells: &Cells) -> Result<Option<UnixTime>> {
        let Some(day) = cells
            .get(Field::ReminderDate)
            .filter(|_| cells.get(Field::ReminderOn).is_none_or(cell::is_true))
        else {
            return Ok(None);
        };
        let (day, time) = self.wall(
            cells,
            self.dates
                .read(day)
                .ok_or_else(|| unreadable(msg_id!("import-bad-date"), day))?,
        );
        let time = match cells.get(Field::ReminderTime) {
            Some(cell) => date::time_alone(cell).ok_or_else(|| unreadable(msg_id!("import-bad-time"), cell))?,
            None => time.unwrap_or(self.cx.config().get(keys::HOURS_MORNING)),
        };
        Ok(Some(schedule::instant_at(self.cx, day, time)))
    }
}
