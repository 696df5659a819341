-- How far each synced calendar has got. Times are seconds since the Unix epoch.
CREATE TABLE sync_calendars (calendar INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;

-- How far the agenda's change feed has been read, and under which settings. It has one row.
CREATE TABLE sync_feed (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    cursor INTEGER,
    circumstances TEXT NOT NULL DEFAULT '',
    started_at INTEGER NOT NULL DEFAULT 0 -- when the service last started a round
) STRICT;

-- One row for each record in an account. Every column up to the body is derived from it.
CREATE TABLE sync_links (
    id INTEGER PRIMARY KEY,
    calendar INTEGER NOT NULL,
    item INTEGER,
    href TEXT,
    uid TEXT NOT NULL,
    public_uid TEXT,
    tag TEXT,                 -- the version that the account was last seen to have; NULL if it has none
    news TEXT,                -- 'changed' or 'gone', until that has been merged
    waiting TEXT,             -- 'write' or 'delete', until that has been sent
    hold TEXT,                -- why it waits for the owner
    problem TEXT,
    saved_at INTEGER NOT NULL,
    body TEXT NOT NULL,       -- JSON
    is_approved INTEGER NOT NULL DEFAULT 0,
    is_unconfirmed INTEGER NOT NULL DEFAULT 0 -- it has been written since the calendar was last fetched
) STRICT;
CREATE INDEX sync_links_by_item ON sync_links (item);
CREATE INDEX sync_links_by_href ON sync_links (calendar, href, tag);
CREATE INDEX sync_links_by_uid ON sync_links (uid);
CREATE INDEX sync_links_by_public_uid ON sync_links (public_uid) WHERE tag IS NOT NULL;
CREATE INDEX sync_links_with_news ON sync_links (calendar) WHERE news IS NOT NULL;
CREATE INDEX sync_links_waiting ON sync_links (calendar) WHERE waiting IS NOT NULL;
CREATE INDEX sync_links_unconfirmed ON sync_links (calendar) WHERE is_unconfirmed;
CREATE INDEX sync_links_in_trouble ON sync_links (calendar) WHERE hold IS NOT NULL OR problem IS NOT NULL;

-- The values that lost when both sides had changed one field.
CREATE TABLE sync_conflicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    is_told INTEGER NOT NULL DEFAULT 0,
    body TEXT NOT NULL
) STRICT;
