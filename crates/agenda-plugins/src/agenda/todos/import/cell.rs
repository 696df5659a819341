//! Priorities, states and repeats as people and programs write them.

use guanjia_messages::{Error, MessageId, Result, msg, msg_id, text};
use guanjia_when::text::fold;
use guanjia_when::{Reader, Repeat};
use jiff::civil::DateTime;

use super::columns::Program;
use guanjia_agenda::Priority;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Open,
    Done,
    /// Deleted or given up, which is neither.
    Dropped,
}

pub(super) fn unreadable(id: MessageId, cell: &str) -> Error {
    Error::invalid(msg!(id, text = text::shorten(cell, 60)))
}

/// Notion puts an emoji before or after its choices, and people a full stop.
fn is_one_of(cell: &str, words: &str) -> bool {
    let cell = fold(cell).replace('\u{fe0f}', "");
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let cell_letters = letters(&cell);
    words.split(',').any(|word| {
        word == cell || (!cell_letters.is_empty() && !cell.starts_with('-') && letters(word) == cell_letters)
    })
}

/// A bare number is refused, since some programs count up and others down, unless the `program` is known.
pub(super) fn priority(cell: &str, program: Program) -> Result<Priority> {
    // A spreadsheet may save the number 4 as 4.0.
    let cell = cell.strip_suffix(".0").unwrap_or(cell);
    let [high, medium, low] = match program {
        Program::Todoist => ["1,p1", "2,4,p2,p4", "3,p3"],
        Program::TickTick => ["5", "0,3", "1"],
        Program::Other => ["", "", ""],
    };
    for (priority, own_words, words) in [
        (
            Priority::High,
            high,
            "高,急,紧急,很急,重要,最高,高优先,high,h,urgent,important,highest,critical,!!!",
        ),
        (
            Priority::Medium,
            medium,
            "中,一般,普通,中等,正常,无,medium,med,m,normal,none,!!,-",
        ),
        (Priority::Low, low, "低,不急,最低,低优先,low,l,lowest,!"),
    ] {
        if is_one_of(cell, own_words) || is_one_of(cell, words) {
            return Ok(priority);
        }
    }
    Err(unreadable(msg_id!("import-bad-priority"), cell))
}

pub(super) fn is_true(cell: &str) -> bool {
    is_one_of(cell, "true,1,yes,y,on,是,真")
}

pub(super) fn state(cell: &str, program: Program) -> Result<State> {
    const DONE: &str =
        "v,o,✓,✔,✅,☑,○,ok,done,completed,complete,finished,closed,checked,完成,已完成,做完,做完了,已处理,已结案,已缴";
    const OPEN: &str = "false,0,no,n,☐,□,✗,✘,❌,-,open,todo,pending,in progress,in process,not started,doing,waiting,incomplete,\
        unchecked,needs action,deferred,waiting on someone else,recurring,active,new,next,backlog,blocked,on hold,planned,in review,\
        否,假,未完成,待办,进行中,未开始,尚未开始,未启动,处理中,待处理,未处理,等待中,等候其他人,等待其他人,延期,已延期,延后,顺延,暂停,还没,办理中,尚未办理,未办理";
    const DROPPED: &str = "-1,deleted,cancelled,canceled,abandoned,dropped,won't do,取消,已取消,已删除,放弃,已放弃";
    // TickTick calls a finished task "archived" once it has left the list.
    if is_true(cell) || is_one_of(cell, DONE) || (program == Program::TickTick && cell == "2") {
        Ok(State::Done)
    } else if is_one_of(cell, OPEN) {
        Ok(State::Open)
    } else if fold(cell) == "-1" || (cell != "1" && is_one_of(cell, DROPPED)) {
        Ok(State::Dropped)
    } else {
        Err(unreadable(msg_id!("import-bad-done"), cell))
    }
}

/// Whether the cell of a date or a repeat says that there is none.
pub(super) fn is_none(cell: &str) -> bool {
    !cell.contains(char::is_alphanumeric)
        || is_one_of(
            cell,
            "no,none,never,false,0,n/a,tbc,tbd,tba,someday,否,无,未定,待定,不限,不重复",
        )
}

/// A repeat as an `RRULE`, in Taskwarrior's or todo.txt's shorthand, or in words. `reader` is set to the first time.
pub(super) fn repeat(cell: &str, first: DateTime, reader: &Reader) -> Option<Repeat> {
    if cell.to_ascii_uppercase().contains("FREQ=") {
        return Repeat::from_rrule(cell, first, reader.now().time_zone());
    }
    let in_words = || {
        reader
            .deadline(&cell.replace("every!", "every").replace(" when done", ""))
            .ok()?
            .repeat
    };
    rule_of_shorthand(&fold(cell))
        .and_then(|rule| Repeat::from_rrule(&rule, first, reader.now().time_zone()))
        .or_else(in_words)
}

/// `weekly`, `2w`, `3months` or `P1M` as a rule.
fn rule_of_shorthand(cell: &str) -> Option<String> {
    let cell = cell.strip_prefix('p').unwrap_or(cell);
    let unit = cell.trim_start_matches(|c: char| c.is_ascii_digit());
    let count: u32 = cell
        .strip_suffix(unit)
        .filter(|digits| !digits.is_empty())
        .map_or(Some(1), |digits| digits.parse().ok())?;
    let (frequency, length) = match unit.trim() {
        "weekdays" => return Some("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR".to_owned()),
        "d" | "day" | "days" | "daily" => ("DAILY", 1),
        "w" | "wk" | "wks" | "week" | "weeks" | "weekly" => ("WEEKLY", 1),
        "biweekly" | "fortnight" => ("WEEKLY", 2),
        "m" | "mo" | "mos" | "month" | "months" | "monthly" => ("MONTHLY", 1),
        "bimonthly" => ("MONTHLY", 2),
        "q" | "quarter" | "quarters" | "quarterly" => ("MONTHLY", 3),
        "semiannual" => ("MONTHLY", 6),
        "y" | "yr" | "yrs" | "year" | "years" | "yearly" | "annual" | "annually" => ("YEARLY", 1),
        _ => return None,
    };
    Some(format!("FREQ={frequency};INTERVAL={}", count.checked_mul(length)?))
}
