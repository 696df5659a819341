//! Writing events for other programs.

use guanjia_engine::Context;
use guanjia_engine::plugin::TimeRange;
use jiff::tz::TimeZone;

use crate::calendar::event::Event;

const LINE_BYTES: usize = 75;
/// Lunar dates and Taiwan's working days have no rule in the standard, so a repeat is written out this far.
const REPEAT_SECONDS: i64 = 2 * 366 * 86_400;

/// A calendar of `events`, each with its UID.
pub(super) fn calendar<'a>(cx: &Context, events: impl IntoIterator<Item = (String, &'a Event)>) -> String {
    let mut lines = Vec::from(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//guanjia//EN"].map(str::to_owned));
    for (uid, event) in events {
        let all_day = event.is_all_day();
        let kind = if all_day { ";VALUE=DATE" } else { "" };
        let [start, end] = stamps(cx, event.first(cx), all_day);
        lines.extend([
            "BEGIN:VEVENT".to_owned(),
            format!("UID:{uid}"),
            format!("DTSTAMP:{}", stamp(cx, cx.unix_time(), false)),
        ]);
        lines.extend([
            format!("DTSTART{kind}:{start}"),
            format!("DTEND{kind}:{end}"),
            format!("SUMMARY:{}", escaped(&event.title)),
        ]);
        let repeats = event
            .within(
                cx,
                (
                    event.first(cx).0,
                    cx.unix_time().max(event.first(cx).0) + REPEAT_SECONDS,
                ),
            )
            .skip(1);
        lines.extend(repeats.map(|(start, _)| format!("RDATE{kind}:{}", stamp(cx, start, all_day))));
        lines.extend(event.note.iter().map(|note| format!("DESCRIPTION:{}", escaped(note))));
        if let Some(minutes) = event.alert_minutes {
            lines.extend(["BEGIN:VALARM", "ACTION:DISPLAY"].map(str::to_owned));
            lines.extend([
                format!("DESCRIPTION:{}", escaped(&event.title)),
                format!("TRIGGER:-PT{minutes}M"),
                "END:VALARM".to_owned(),
            ]);
        }
        lines.push("END:VEVENT".to_owned());
    }
    lines
        .iter()
        .map(String::as_str)
        .chain(["END:VCALENDAR"])
        .map(folded)
        .collect()
}

/// A start and an end as dates, or else in UTC.
pub(super) fn stamps(cx: &Context, (start, end): TimeRange, all_day: bool) -> [String; 2] {
    [start, end].map(|second| stamp(cx, second, all_day))
}

pub(super) fn stamp(cx: &Context, second: i64, as_date: bool) -> String {
    let at = cx.zoned(second);
    if as_date {
        at.strftime("%Y%m%d").to_string()
    } else {
        at.with_time_zone(TimeZone::UTC).strftime("%Y%m%dT%H%M%SZ").to_string()
    }
}

fn escaped(text: &str) -> String {
    let text = text
        .replace('\\', "\\\\")
        .replace(',', "\\,")
        .replace(';', "\\;")
        .replace('\n', "\\n");
    text.replace(char::is_control, " ")
}

fn folded(line: &str) -> String {
    let mut folded = String::new();
    let mut used = 0;
    for c in line.chars() {
        if used + c.len_utf8() > LINE_BYTES {
            folded += "\r\n ";
            used = 1;
        }
        folded.push(c);
        used += c.len_utf8();
    }
    folded + "\r\n"
}
