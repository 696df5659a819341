-- The built-in calendar.
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    first INTEGER NOT NULL, -- no occurrence starts before this
    last INTEGER NOT NULL,  -- or ends after this
    body TEXT NOT NULL      -- JSON
) STRICT;
CREATE INDEX events_by_time ON events (last, first);

CREATE TABLE event_alerts (event INTEGER NOT NULL, start INTEGER NOT NULL, PRIMARY KEY (event, start)) STRICT, WITHOUT ROWID;

-- Files, feeds and CalDAV calendars. Their addresses and passwords are not here, but in private files.
CREATE TABLE calendars (id INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;

-- The copy of each, which can always be fetched again.
CREATE TABLE calendar_copies (
    calendar INTEGER PRIMARY KEY,
    tried_at INTEGER NOT NULL,
    fetched_at INTEGER,
    version TEXT, -- what tells that it has changed
    failure TEXT, -- why the last try failed
    problems TEXT NOT NULL DEFAULT '[]' -- JSON: the events that could not be read
) STRICT;
CREATE TABLE calendar_series (calendar INTEGER NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL, body TEXT NOT NULL) STRICT;
CREATE INDEX calendar_series_by_time ON calendar_series (calendar, last, first);

-- What a CalDAV server made of each event that we added, so that undo removes it only if it is unchanged.
CREATE TABLE calendar_puts (uid TEXT PRIMARY KEY, etag TEXT NOT NULL) STRICT, WITHOUT ROWID;
