//! The [`Inbox`], where an account puts what it has fetched until that is merged.

use std::collections::HashSet;

use guanjia_engine::Context;
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::Id;
use rusqlite::OptionalExtension;

use super::link::{Link, News, Version};
use super::progress::Progress;
use crate::agenda::calendar::sources::Calendar;

/// The most records that one calendar may have.
pub(super) const MAX_RECORDS: usize = 200_000;

/// The news of one calendar. Each call stores at once, so a fetch needs little memory.
pub(in crate::agenda) struct Inbox<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) calendar: Id<Calendar>,
}

impl Inbox<'_> {
    fn link(&self, href: &str) -> Result<Option<Link>> {
        let clauses = "WHERE calendar = ? AND href = ? ORDER BY tag IS NOT NULL, id";
        Ok(Link::select(self.cx.db(), clauses, (self.calendar, href))?.pop())
    }

    /// The version of `href` that was last seen.
    pub(super) fn latest(&self, href: &str) -> Result<Option<Version>> {
        Ok(self.link(href)?.and_then(|link| link.latest().cloned()))
    }

    /// Whether `href` is a record that we know to have been deleted.
    pub(super) fn was_deleted(&self, href: &str) -> Result<bool> {
        Ok(self.link(href)?.is_some_and(|link| link.latest().is_none()))
    }

    /// Notes that we have written `href`, or tried to. A server's list of changes omits a write that someone has since
    /// reverted, so the next fetch asks for this record by name.
    pub(super) fn recheck_at_next_fetch(&self, href: &str) -> Result<()> {
        let sql = "UPDATE sync_links SET is_unconfirmed = 1 WHERE calendar = ? AND href = ?";
        self.cx
            .store()
            .write_unsynced(|db| Ok(db.prepare_cached(sql)?.execute((self.calendar, href)).map(drop)?))
    }

    /// The records that we have written since the last fetch.
    pub(super) fn expected(&self) -> Result<Vec<String>> {
        let mut query = self
            .cx
            .db()
            .prepare("SELECT href FROM sync_links WHERE calendar = ? AND is_unconfirmed")?;
        Ok(query
            .query_map([self.calendar], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    /// Stores the `token` of a fetch that has ended.
    pub(super) fn finish(&self, token: String) -> Result<()> {
        self.cx.store().write_unsynced(|db| {
            db.execute(
                "UPDATE sync_links SET is_unconfirmed = 0 WHERE calendar = ? AND is_unconfirmed",
                [self.calendar],
            )?;
            Progress::change(self.cx, self.calendar, |progress| progress.token = Some(token))
        })
    }

    /// Whether `href` was last seen with this `tag`.
    pub(super) fn has(&self, href: &str, tag: &str) -> Result<bool> {
        let mut query = self
            .cx
            .db()
            .prepare_cached("SELECT 1 FROM sync_links WHERE calendar = ? AND href = ? AND tag = ?")?;
        let found = query.query_row((self.calendar, href, tag), |_| Ok(())).optional()?;
        Ok(found.is_some() && !tag.is_empty())
    }

    /// Notes that the account has these versions, and no longer has the records `gone`.
    pub(super) fn put(&self, versions: Vec<Version>, gone: &[String]) -> Result<()> {
        if versions.is_empty() && gone.is_empty() {
            return Ok(());
        }
        self.cx.store().write_unsynced(|_| {
            for version in versions {
                let mut link = self.link(&version.href)?.unwrap_or(Link {
                    calendar: self.calendar,
                    ..Link::default()
                });
                if link.latest() != Some(&version) {
                    link.news = (link.there.as_ref() != Some(&version)).then_some(News::Changed(version));
                    link.hold = None;
                    link.save(self.cx)?;
                }
            }
            for href in gone {
                if let Some(mut link) = self.link(href)?.filter(|link| link.latest().is_some()) {
                    link.news = Some(News::Gone);
                    link.hold = None;
                    link.save(self.cx)?;
                }
            }
            Ok(())
        })
    }

    /// Notes that the account has no records but those that are `listed`.
    pub(super) fn keep_only(&self, listed: &HashSet<String>) -> Result<()> {
        let mut query = self
            .cx
            .db()
            .prepare("SELECT href FROM sync_links WHERE calendar = ? AND tag IS NOT NULL")?;
        let mut gone: Vec<String> = query
            .query_map([self.calendar], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        gone.retain(|href| !listed.contains(href));
        self.put(Vec::new(), &gone)
    }

    /// Fails once a listing has `count` records or pages, if that is past all reason.
    pub(super) fn check_size(&self, count: usize) -> Result<()> {
        if count > MAX_RECORDS {
            return Err(Error::new(ErrorKind::Limit, msg!("sync-too-many", limit = MAX_RECORDS)));
        }
        Ok(())
    }
}
