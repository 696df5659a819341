//! When a reminder has been shown, whether that awaits an answer, and when it is next shown.

use guanjia_engine::Context;
use guanjia_messages::Result;
use rusqlite::OptionalExtension;

use super::reminder::Reminder;
use super::settings;

/// For this long after a reminder is shown, a bare "snooze" or "got it" means that showing.
pub(super) const JUST_SHOWN_SECONDS: i64 = 2 * 3600;
/// A showing that lies further ahead than this was made by a clock that has since been put right.
const AHEAD_SECONDS: i64 = 86_400;
const LONGEST_NUDGE_SECONDS: i64 = 86_400;

impl Reminder {
    /// When it was last shown, and how many nudges that made, if an answer is wanted.
    fn last_showing(&self, cx: &Context) -> Result<Option<(i64, Option<u32>)>> {
        let sql = "SELECT posted_at, again FROM reminder_deliveries WHERE reminder = ? AND posted_at <= ? ORDER BY due_at DESC";
        let mut query = cx.db().prepare_cached(sql)?;
        Ok(query
            .query_row((self.id, cx.unix_time() + AHEAD_SECONDS), |row| row.try_into())
            .optional()?)
    }

    pub(super) fn last_posted(&self, cx: &Context) -> Result<Option<i64>> {
        Ok(self.last_showing(cx)?.map(|(at, _)| at))
    }

    /// The first of its own times that has not been delivered.
    pub(super) fn next(&self, cx: &Context) -> Result<Option<i64>> {
        let is_over = self.repeat.is_none() && self.done_at.is_some();
        Ok(self
            .first_after(cx, self.last_posted(cx)?.unwrap_or(i64::MIN))
            .filter(|_| !is_over))
    }

    /// The last showing, unless it has since been acknowledged, snoozed or moved.
    fn awaited(&self, cx: &Context) -> Result<Option<(i64, u32)>> {
        let is_open = |at: i64| self.done_at < Some(at) && self.at <= at && self.extra_at <= Some(at);
        Ok(self
            .last_showing(cx)?
            .and_then(|(at, nudges)| Some((at, nudges?)))
            .filter(|(at, _)| is_open(*at)))
    }

    pub(super) fn is_awaited(&self, cx: &Context) -> Result<bool> {
        Ok(self.awaited(cx)?.is_some())
    }

    /// When it is shown again for want of an answer, and which nudge that is. Every third doubles the gap, so that a
    /// night away does not use up a month of LINE's quota.
    pub(super) fn next_nudge(&self, cx: &Context) -> Result<Option<(i64, u32)>> {
        if !self.delivery.until_done {
            return Ok(None);
        }
        let first_gap = cx.config().get(settings::INSIST_MINUTES) as i64 * 60;
        let gap = |nudges: u32| (first_gap << (nudges / 3).min(16)).min(LONGEST_NUDGE_SECONDS);
        Ok(self.awaited(cx)?.map(|(at, nudges)| (at + gap(nudges), nudges + 1)))
    }

    /// Of those that were shown a short while ago and still await an answer, the last.
    pub(super) fn just_shown(cx: &Context) -> Result<Option<Self>> {
        let recent = "JOIN reminder_deliveries ON reminder = id WHERE abs(posted_at - ?) < ? ORDER BY posted_at DESC, due_at DESC, id DESC";
        let recent = Self::select(cx, recent, [cx.unix_time(), JUST_SHOWN_SECONDS])?;
        Ok(recent.into_iter().find(|one| one.is_awaited(cx).unwrap_or_default()))
    }

    /// The one-offs that have been shown and not acknowledged, the latest first. An alarm or timer needs no answer.
    pub(super) fn unanswered(cx: &Context) -> Result<Vec<Self>> {
        let shown = "WHERE repeat IS NULL AND done_at IS NULL
            AND EXISTS (SELECT 1 FROM reminder_deliveries WHERE reminder = id AND posted_at >= at AND again IS NOT NULL)
            ORDER BY at DESC";
        Ok(Self::select(cx, shown, [])?
            .into_iter()
            .filter(|one| one.delivery.until_done || !one.is_to_ring())
            .collect())
    }

    /// Those whose next time depends on the zone, or on a showing that now lies ahead.
    pub(super) fn tied_to_the_clock(cx: &Context) -> Result<Vec<Self>> {
        let tied = "WHERE repeat IS NOT NULL OR id IN (SELECT reminder FROM reminder_deliveries WHERE posted_at > ?)";
        Self::select(cx, tied, [cx.unix_time()])
    }
}
