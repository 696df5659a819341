//! Ringing the alerts of subscribed calendars.

use guanjia_agenda::MAX_ALERT_MINUTES;
use guanjia_agenda::icalendar::Series;
use guanjia_agenda::rings::{Present, RingLog, Source, Timetable};
use guanjia_engine::outbox::Notice;
use guanjia_engine::{Context, Record};
use guanjia_messages::{Result, View};
use guanjia_store::{Id, Json, UnixTime};
use jiff::{SignedDuration, Timestamp};

use super::sources::{Calendar, entries};
use crate::agenda::ringing::Findings;
use crate::agenda::views::wording;

/// A calendar with alerts is looked at this often even if none is due, which notices a change of zone or clock.
const LOOK_AHEAD: SignedDuration = SignedDuration::from_mins(15);
/// How far before its last look a calendar is looked at again, for alerts that a journey has moved.
const OVERLAP: SignedDuration = SignedDuration::from_hours(27);

const AWAKE: &str = "SELECT calendar, alerts_from FROM calendar_copies WHERE next_at <= ?1 OR next_at > ?1 + ?2";

pub(in crate::agenda) fn is_awake(cx: &Context) -> Result<bool> {
    Ok(cx
        .db()
        .prepare_cached(AWAKE)?
        .exists((cx.unix_time(), LOOK_AHEAD.as_secs()))?)
}

/// Whether any calendar has an alert still to come.
pub(in crate::agenda) fn any_ahead(cx: &Context) -> Result<bool> {
    Ok(cx
        .db()
        .prepare_cached("SELECT 1 FROM calendar_copies WHERE next_at IS NOT NULL")?
        .exists([])?)
}

/// Records the alerts that are due, and adds them to `findings`.
pub(in crate::agenda) fn ring(cx: &Context, present: &Present, findings: &mut Findings) -> Result<()> {
    let db = cx.db();
    let awake: Vec<(Id<Calendar>, Option<UnixTime>)> = db
        .prepare_cached(AWAKE)?
        .query_map((cx.unix_time(), LOOK_AHEAD.as_secs()), |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    for (id, alerts_from) in awake {
        let from = cx
            .zoned(alerts_from.unwrap_or(UnixTime::MAX).min(cx.unix_time()))
            .timestamp();
        let next = match Calendar::load(db, id)?.filter(|calendar| !calendar.is_muted) {
            Some(calendar) => ring_calendar(cx, &calendar, from, present, findings)?,
            None => None,
        };
        let next_at = next.map(|next| UnixTime::from(next).min(cx.unix_time() + LOOK_AHEAD));
        let from = from.max(present.now - OVERLAP).as_second();
        db.execute(
            "UPDATE calendar_copies SET alerts_from = ?, next_at = ? WHERE calendar = ?",
            (from, next_at, id),
        )?;
    }
    Ok(())
}

/// Rings the alerts of `calendar` from `from` until now, and returns the time of its next.
fn ring_calendar(
    cx: &Context,
    calendar: &Calendar,
    from: Timestamp,
    present: &Present,
    findings: &mut Findings,
) -> Result<Option<Timestamp>> {
    let db = cx.db();
    let horizon = cx.unix_time() + SignedDuration::from_mins(MAX_ALERT_MINUTES.into());
    let sql = "SELECT body FROM calendar_series WHERE calendar = ? AND has_alerts AND last >= ? AND first <= ?";
    let later = "SELECT 1 FROM calendar_series WHERE calendar = ? AND has_alerts AND last > ?";
    let mut next = db
        .prepare(later)?
        .exists((calendar.id, horizon))?
        .then_some(Timestamp::MAX);
    for row in db
        .prepare(sql)?
        .query_map((calendar.id, from.as_second(), horizon), |row| row.get(0))?
    {
        let Json::<Series>(series) = row?;
        if entries::is_synced(cx, &series)? {
            continue;
        }
        let id = series.id();
        let source = Source::Subscribed(calendar.id.number(), &id);
        let timetable = Timetable {
            schedule: &series.schedule,
            rings_when_due: false,
            alerts: &series.alerts,
            not_before: from,
        };
        let due = timetable.due(&RingLog::load(db, source, present.now)?, present).rings;
        for ring in &due {
            source.record(db, ring, present.now)?;
        }
        if let Some((at, Some(occurrence))) = due.last().map(|ring| (ring.at, &ring.occurrence)) {
            let line = entries::entry(cx, calendar, &series, occurrence.clone())
                .words(cx, Some(wording::short_range(cx, occurrence)));
            // An invitation that is in two calendars rings once.
            let view = View::default().heading(format!("📅 {line}"));
            if present.now > occurrence.end.max(occurrence.start + SignedDuration::from_hours(1)) {
                findings.missed.push((at, line, None));
            } else if findings.subscribed.insert((id.clone(), at)) {
                findings.notices.push(Notice {
                    view,
                    due_at: Some(at.into()),
                    ..Notice::default()
                });
            }
        }
        let coming = timetable.next(&RingLog::load(db, source, present.now)?, present);
        next = next.into_iter().chain(coming.map(|ring| ring.at)).min();
    }
    Ok(next)
}
