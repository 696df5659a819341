//! Items and their times in words: 明天 12/24（週四）08:00 in a receipt, and 明天 08:00 in a list.

use guanjia_agenda::rings::ItemRings;
use guanjia_agenda::{Item, Kind, Occurrence, Priority};
use guanjia_engine::Context;
use guanjia_messages::{Error, Msg, Result, msg, msg_id};
use guanjia_when::show;
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use crate::agenda::find;
use crate::agenda::records::present;
use crate::agenda::timing::{self, Days};

/// What stands between the parts of a line.
pub(in crate::agenda) const DOT: &str = " · ";

pub(in crate::agenda) fn zoned(cx: &Context, at: Timestamp) -> ZonedDateTime {
    at.to_zoned_datetime(cx.now().time_zone().clone())
}

/// The name of a kind, or the word for an item of any kind.
pub(in crate::agenda) fn kind(kind: Option<Kind>) -> Msg {
    Msg::derived(format!("kind-{}", kind.map_or("any", Kind::name)))
}

/// A label that names `item`, if its words are outside text: written by neither the owner nor the program.
pub(in crate::agenda) fn outside_source(cx: &Context, item: &Item) -> Option<String> {
    let source = || msg!("stored-from-outside", kind = kind(Some(item.kind)), id = item.number());
    item.outside.then(|| cx.say(source()))
}

/// The title, for a view or a result. If it is outside text, this records that the call has read it, and the
/// gate is stricter from then on with a model that gets the result.
pub(in crate::agenda) fn title(cx: &Context, item: &Item) -> String {
    if let Some(source) = outside_source(cx, item) {
        cx.read_outside(source);
    }
    item.title.clone()
}

pub(in crate::agenda) fn day(cx: &Context, day: Date) -> String {
    show::near_date(day, cx.now().date(), cx.lang())
}

pub(in crate::agenda) fn days(cx: &Context, (first, last): Days) -> String {
    if first == last {
        day(cx, first)
    } else {
        let last = show::short_date(last, cx.now().date(), cx.lang());
        cx.say(msg!("days-from-to", first = day(cx, first), last = last))
    }
}

/// The heading `what`, followed by the days that it is limited to.
pub(in crate::agenda) fn heading(cx: &Context, what: Msg, limit: Option<Days>) -> String {
    match limit {
        Some(limit) => cx.say(msg!("titled-day", what = what, day = days(cx, limit))),
        None => cx.say(what),
    }
}

pub(in crate::agenda) fn moment(cx: &Context, at: Timestamp) -> String {
    let at = zoned(cx, at);
    show::with_time(&day(cx, at.date()), at.time())
}

/// The shortest clear words for a time: 明天 08:00, 週五 15:00.
pub(in crate::agenda) fn short_moment(cx: &Context, at: Timestamp) -> String {
    let at = zoned(cx, at);
    show::with_time(&show::day_name(at.date(), cx.now().date(), cx.lang()), at.time())
}

pub(in crate::agenda) fn clock(cx: &Context, at: Timestamp) -> String {
    zoned(cx, at).strftime("%H:%M").to_string()
}

/// The first and the last day that an occurrence touches.
pub(in crate::agenda) fn days_of(cx: &Context, occurrence: &Occurrence) -> Days {
    let last = occurrence.start.max(occurrence.end - SignedDuration::from_secs(1));
    (zoned(cx, occurrence.start).date(), zoned(cx, last).date())
}

/// When an occurrence is, with its date: 明天 12/24（週四）14:00–16:00.
pub(in crate::agenda) fn range(cx: &Context, occurrence: &Occurrence) -> String {
    let (first, last) = days_of(cx, occurrence);
    if occurrence.all_day {
        days(cx, (first, last))
    } else if occurrence.end == occurrence.start {
        moment(cx, occurrence.start)
    } else if first == last {
        format!("{}–{}", moment(cx, occurrence.start), clock(cx, occurrence.end))
    } else {
        format!("{} – {}", moment(cx, occurrence.start), moment(cx, occurrence.end))
    }
}

/// When an occurrence is, in the fewest words: 今天 14:00–16:00.
pub(in crate::agenda) fn short_range(cx: &Context, occurrence: &Occurrence) -> String {
    let (first, last) = days_of(cx, occurrence);
    if first != last {
        range(cx, occurrence)
    } else if occurrence.all_day {
        show::day_name(first, cx.now().date(), cx.lang())
    } else if occurrence.end == occurrence.start {
        short_moment(cx, occurrence.start)
    } else {
        format!("{}–{}", short_moment(cx, occurrence.start), clock(cx, occurrence.end))
    }
}

/// When an occurrence of `item` is, with what its kind adds: the days that a todo has left, or its hour in its own time zone.
pub(in crate::agenda) fn span(cx: &Context, item: &Item, occurrence: &Occurrence) -> String {
    let when = range(cx, occurrence);
    let days_left = days_of(cx, occurrence).0.duration_since(cx.now().date()).as_hours() / 24;
    let own_zone = item.schedule.as_ref().and_then(timing::zone_of);
    let elsewhere = own_zone.filter(|zone| zone.to_offset(occurrence.start) != zoned(cx, occurrence.start).offset());
    match (item.kind, elsewhere) {
        (Kind::Todo, _) if item.done_at.is_some() || occurrence.is_finished => when,
        (Kind::Todo, _) if days_left < 0 => cx.say(msg!("todo-overdue", due = when, days = -days_left)),
        (Kind::Todo, _) if days_left > 2 => cx.say(msg!("todo-days-left", due = when, days = days_left)),
        (_, Some(zone)) => {
            let there = zone.to_datetime(occurrence.start).strftime("%H:%M");
            format!("{when}{DOT}{} {there}", zone.iana_name().unwrap_or_default())
        }
        _ => when,
    }
}

/// How `item` repeats, if it does.
pub(in crate::agenda) fn repeat(cx: &Context, item: &Item) -> Option<String> {
    let schedule = item.schedule.as_ref().filter(|schedule| schedule.repeats())?;
    let Some(repeat) = schedule.repeat() else {
        return Some(cx.say(msg!("item-repeats")));
    };
    let has_hours = !schedule.is_all_day() && (item.kind == Kind::Reminder || !repeat.is_once_a_day());
    Some(repeat.describe_on(cx.now().date(), has_hours, cx.lang()))
}

pub(in crate::agenda) fn priority(cx: &Context, priority: Priority) -> String {
    cx.say(msg!(match priority {
        Priority::High => msg_id!("priority-high"),
        Priority::Medium => msg_id!("priority-medium"),
        Priority::Low => msg_id!("priority-low"),
    }))
}

/// The age or the number of years that an anniversary has on this occurrence.
pub(in crate::agenda) fn years(cx: &Context, item: &Item, occurrence: &Occurrence) -> Option<String> {
    let anniversary = item.anniversary?;
    let years = anniversary.years_on(occurrence.wall.date())?;
    Some(cx.say(if anniversary.is_birthday {
        msg!("item-age", years = years)
    } else {
        msg!("item-years", years = years)
    }))
}

/// What a line says of `item` besides its title, time and repeat.
pub(in crate::agenda) fn details(cx: &Context, item: &Item) -> Vec<String> {
    let mut details = Vec::from_iter(
        item.place
            .iter()
            .map(|place| cx.say(msg!("item-at-place", place = place))),
    );
    if item.kind == Kind::Todo {
        let length = item
            .minutes
            .map(|minutes| show::duration(i64::from(minutes) * 60, cx.lang()));
        details.extend(length.map(|length| cx.say(msg!("todo-estimate", length = length))));
        details.extend(item.list.iter().map(|name| list_label(cx, name)));
    }
    if item.kind == Kind::Event && !item.is_all_day() && !item.takes_up_time() {
        details.push(cx.say(msg!("item-free")));
    }
    details.extend(item.note.iter().map(|note| cx.say(msg!("item-note", note = note))));
    details
}

/// All that a receipt says of `item` but its number. `when` are the words for its time.
pub(in crate::agenda) fn words(cx: &Context, item: &Item, when: impl IntoIterator<Item = String>) -> String {
    let mut parts = vec![title(cx, item)];
    if item.kind == Kind::Todo && item.priority != Priority::Medium {
        parts.push(cx.say(msg!("todo-priority", level = priority(cx, item.priority))));
    }
    parts.extend(when);
    parts.extend(details(cx, item));
    parts.join(DOT)
}

/// The words for the occurrence that is due, under way or next (or else the last), and for its snooze, years and repeat.
pub(in crate::agenda) fn current_time(cx: &Context, item: &Item) -> Result<Vec<String>> {
    let occurrence = find::current(cx, item)?;
    let mut parts = Vec::new();
    match (snoozed_until(cx, item)?, &occurrence) {
        (Some(at), Some(next)) if item.kind == Kind::Reminder && (!item.repeats() || at < next.start) => {
            parts.push(moment(cx, at));
        }
        (snooze, _) => {
            parts.extend(occurrence.iter().map(|occurrence| span(cx, item, occurrence)));
            parts.extend(snooze.map(|at| cx.say(msg!("item-snoozed-until", at = short_moment(cx, at)))));
        }
    }
    parts.extend(occurrence.and_then(|occurrence| years(cx, item, &occurrence)));
    parts.extend(repeat(cx, item));
    Ok(parts)
}

fn snoozed_until(cx: &Context, item: &Item) -> Result<Option<Timestamp>> {
    if item.snoozed_until.is_none() {
        return Ok(None);
    }
    let present = present(cx);
    Ok(ItemRings::of(cx.db(), item, &present)?.snooze().map(|ring| ring.at))
}

/// The whole item on one line, with the time that stands for it now.
pub(in crate::agenda) fn current_line(cx: &Context, item: &Item) -> Result<String> {
    Ok(format!(
        "#{} {}",
        item.number(),
        words(cx, item, current_time(cx, item)?)
    ))
}

/// One occurrence of an item on one line.
pub(in crate::agenda) fn line_of_one(cx: &Context, item: &Item, occurrence: &Occurrence) -> String {
    let when = [span(cx, item, occurrence)]
        .into_iter()
        .chain(years(cx, item, occurrence));
    format!("#{} {}", item.number(), words(cx, &item.as_on(occurrence.slot), when))
}

/// The `count` occurrences from `first` to `last` on one line.
pub(in crate::agenda) fn line_of_several(
    cx: &Context,
    item: &Item,
    first: &Occurrence,
    last: &Occurrence,
    count: usize,
) -> String {
    let when = days(cx, (days_of(cx, first).0, days_of(cx, last).0));
    let times = cx.say(msg!("item-times", count = count));
    format!("#{} {}{DOT}{when}{DOT}{times}", item.number(), title(cx, item))
}

/// The instants at which `alerts` ring for `occurrence`.
pub(in crate::agenda) fn alert_times(alerts: &[i32], occurrence: &Occurrence) -> Vec<Timestamp> {
    let before = |minutes: &i32| {
        occurrence
            .start
            .checked_sub(SignedDuration::from_mins((*minutes).into()))
            .ok()
    };
    let mut times: Vec<Timestamp> = alerts.iter().filter_map(before).collect();
    times.sort();
    times
}

/// A receipt's note on the alerts of `occurrence` that are still to come.
pub(in crate::agenda) fn alerts(cx: &Context, item: &Item, occurrence: &Occurrence) -> Option<String> {
    let coming = alert_times(&item.alerts, occurrence)
        .into_iter()
        .filter(|at| *at >= cx.now().timestamp());
    let times: Vec<String> = coming.map(|at| short_moment(cx, at)).collect();
    (!times.is_empty()).then(|| cx.say(msg!("item-alerts", times = times.join(&cx.say(msg!("list-separator"))))))
}

/// Refuses an occurrence that has passed. A whole day can be set while it lasts, and a todo's hour all that day.
pub(in crate::agenda) fn check_ahead(cx: &Context, kind: Kind, occurrence: &Occurrence) -> Result<()> {
    let now = cx.now().timestamp();
    let is_ahead = match kind {
        Kind::Todo => days_of(cx, occurrence).1 >= cx.now().date(),
        Kind::Event if occurrence.all_day => occurrence.end > now,
        Kind::Event => occurrence.start >= now,
        Kind::Reminder => occurrence.start > now,
    };
    if is_ahead {
        Ok(())
    } else {
        Err(has_passed(cx, range(cx, occurrence)))
    }
}

pub(in crate::agenda) fn check_ahead_of_now(cx: &Context, at: Timestamp) -> Result<()> {
    if at > cx.now().timestamp() {
        Ok(())
    } else {
        Err(has_passed(cx, moment(cx, at)))
    }
}

fn has_passed(cx: &Context, when: String) -> Error {
    Error::invalid(msg!("item-past", when = when, now = clock(cx, cx.now().timestamp())))
}

/// What the list `name` is called: "shopping list". A name such as 書單 or "wishlist" already says that it is a list.
pub(in crate::agenda) fn list_label(cx: &Context, name: &str) -> String {
    match name.ends_with(['單', '单']) || name.to_lowercase().ends_with("list") {
        true => name.to_owned(),
        false => cx.say(msg!("todo-in-list", name = name)),
    }
}
