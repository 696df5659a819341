-- Times are seconds since the Unix epoch.
CREATE TABLE reminders (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    at INTEGER NOT NULL,      -- its only time, or the first that its repeat still owes
    repeat TEXT,              -- JSON
    extra_at INTEGER,         -- one more time, from a snooze
    created_at INTEGER NOT NULL,
    outside INTEGER NOT NULL, -- written by an exposed model
    next_at INTEGER           -- derived from the rest and its deliveries; NULL once it has ended
) STRICT;
CREATE INDEX reminders_next ON reminders (next_at) WHERE next_at IS NOT NULL;

-- Kept apart from the reminder, so that a delivery does not stand in the way of an undo.
CREATE TABLE reminder_deliveries (
    reminder INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    posted_at INTEGER NOT NULL, -- every time of the reminder up to this one is covered
    PRIMARY KEY (reminder, due_at)
) STRICT, WITHOUT ROWID;
