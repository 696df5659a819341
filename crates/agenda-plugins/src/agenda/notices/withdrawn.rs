//! A notice that moves or calls off an event which the agenda already has.

use guanjia_agenda::{Item, Kind, Moment, tables};
use guanjia_engine::Context;
use guanjia_messages::{Result, text};
use guanjia_understand::notice::Withdrawal;
use guanjia_when::text::{fold, is_han};
use jiff::civil::Date;

use super::row::Row;
use crate::agenda::views::wording;
use crate::agenda::{find, timing};

const MOST_QUOTED: usize = 120;

/// Makes `rows` carry out `withdrawal`: the row for its new day moves the stored event, or a new row removes that.
/// Nothing changes unless the notice, whose text is `source`, names exactly one event of that day.
pub(super) fn apply(cx: &Context, source: &str, withdrawal: &Withdrawal, rows: &mut Vec<Row>) -> Result<()> {
    let old = named_event_on(cx, source, withdrawal.day)?;
    let Some(new_day) = withdrawal.new_day else {
        let quote = text::shorten(&withdrawal.quote, MOST_QUOTED);
        rows.extend(old.map(|event| Row::cancelling(event, quote)));
        return Ok(());
    };
    let is_the_new_time = |row: &&mut Row| row.item.kind == Kind::Event && day_of(cx, &row.item) == Some(new_day);
    let Some(row) = rows.iter_mut().find(is_the_new_time) else {
        return Ok(());
    };
    if let Some(old) = old {
        row.item.title = old.title.clone();
        if let Some(schedule) = old
            .schedule
            .as_ref()
            .filter(|_| row.item.is_all_day() && !old.is_all_day())
        {
            // The notice gives no hour, so the event keeps its own.
            let hour = wording::zoned(cx, schedule.start.timestamp(cx.now().time_zone())).time();
            let mut moved = schedule.clone();
            moved.start = Moment::on_the_owners_clock(new_day.to_datetime(hour));
            row.item.schedule = Some(moved);
        }
        row.replaces = Some(old);
    } else if let Some(moved) = named_event_on(cx, source, new_day)? {
        // This notice has been taken in before.
        row.item = moved;
    }
    Ok(())
}

fn day_of(cx: &Context, item: &Item) -> Option<Date> {
    let first = item.schedule.as_ref()?.first(cx.now().time_zone())?;
    Some(wording::days_of(cx, &first).0)
}

/// The only event on `day` that `source` names. A repeat is left alone, and a synced calendar hears of changes itself.
fn named_event_on(cx: &Context, source: &str, day: Date) -> Result<Option<Item>> {
    let range = timing::range_of(cx, (day, day));
    let mut events = tables::near(cx.db(), &range)?;
    events.retain(|event| {
        let is_plain = event.kind == Kind::Event && !event.repeats() && event.calendar.is_none();
        is_plain && !find::starting_in(cx, event, &range).is_empty() && names(source, &event.title)
    });
    Ok(events.pop().filter(|_| events.is_empty()))
}

/// Whether `source` has over half of `title`, counted in words, or in pairs of Chinese characters.
fn names(source: &str, title: &str) -> bool {
    let title = fold(title);
    let characters: Vec<char> = title.chars().collect();
    let pairs = characters.windows(2).filter(|pair| pair.iter().all(|c| is_han(*c)));
    let mut parts: Vec<String> = pairs.map(String::from_iter).collect();
    let words = title.split(|c: char| !c.is_ascii_alphanumeric());
    parts.extend(words.filter(|word| word.len() > 2).map(str::to_owned));
    let found = parts.iter().filter(|part| text::has_words(source, part)).count();
    2 * found > parts.len()
}
