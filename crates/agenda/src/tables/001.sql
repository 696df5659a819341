-- Todos, reminders and events. Times are seconds since the Unix epoch. Every column but the body is derived.
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    list TEXT,
    is_done INTEGER NOT NULL,
    first INTEGER,            -- no occurrence starts before this
    last INTEGER,             -- or ends after this
    next_at INTEGER,          -- when to look at what it owes; NULL if it will never ring again
    zone TEXT NOT NULL,       -- the owner's zone when next_at was worked out
    modified_at INTEGER NOT NULL,
    change INTEGER NOT NULL,  -- its place in the change feed
    body TEXT NOT NULL        -- JSON
) STRICT;
CREATE INDEX items_open ON items (list, title) WHERE kind = 'todo' AND NOT is_done;
CREATE INDEX items_by_time ON items (last, first) WHERE last IS NOT NULL AND NOT is_done;
CREATE INDEX items_next ON items (zone, next_at) WHERE next_at IS NOT NULL;

-- The items that were deleted, for the change feed.
CREATE TABLE item_tombstones (id INTEGER PRIMARY KEY, uid TEXT NOT NULL, change INTEGER NOT NULL) STRICT;

-- The occurrences of repeating items that the owner finished.
CREATE TABLE completions (id INTEGER PRIMARY KEY, uid TEXT NOT NULL, body TEXT NOT NULL) STRICT;
CREATE INDEX completions_by_item ON completions (uid);

-- What has rung, for items, jobs and subscribed calendars. It is kept apart from them, so that a ring does not stand
-- in the way of an undo.
CREATE TABLE rings (
    item INTEGER,
    job INTEGER,
    calendar INTEGER,
    series TEXT,              -- which event of that calendar
    wall TEXT,                -- the occurrence's start on its own clock; NULL stands for all that was due by rung_at
    cause TEXT NOT NULL DEFAULT 'due',
    due_at INTEGER NOT NULL,
    rung_at INTEGER NOT NULL,
    nudges INTEGER,           -- how often it has rung again for want of an answer; NULL if none is awaited
    is_doubtful INTEGER NOT NULL DEFAULT 0 -- the clock has since been seen to show an earlier time than rung_at
) STRICT;
CREATE INDEX rings_of_items ON rings (item, due_at) WHERE item IS NOT NULL;
CREATE INDEX rings_of_jobs ON rings (job, due_at) WHERE job IS NOT NULL;
CREATE INDEX rings_of_calendars ON rings (calendar, series, due_at) WHERE calendar IS NOT NULL;
CREATE INDEX rings_by_time ON rings (rung_at) WHERE NOT is_doubtful;

-- The bodies keep the JSON that the journal has for them. item/first_format.rs reads it.
INSERT INTO items
SELECT id, 'todo', title, list, completed_at IS NOT NULL,
    unixepoch(due) - 172800,
    iif(repeat IS NULL, unixepoch(due) + 259200, 253402207200),
    iif(due IS NOT NULL AND completed_at IS NULL, 0, NULL), '', coalesce(completed_at, created_at), 0,
    json_object('id', id, 'title', title, 'priority', substr('高中低', priority + 1, 1), 'due', due, 'due_time', due_time,
        'repeat', json(repeat), 'note', note, 'list', list, 'created_at', created_at, 'completed_at', completed_at,
        'outside', json(iif(outside, 'true', 'false')), 'minutes', minutes)
FROM todos;

INSERT INTO items
SELECT -2 * id, 'reminder', title, NULL, repeat IS NULL AND done_at IS NOT NULL,
    at - 172800, iif(repeat IS NULL, at + 172800, 253402207200), next_at, '', created_at, 0,
    json_object('id', id, 'title', title, 'at', at, 'repeat', json(repeat), 'extra_at', extra_at, 'created_at', created_at,
        'outside', json(iif(outside, 'true', 'false')), 'delivery', json(delivery), 'done_at', done_at)
FROM reminders;

INSERT INTO items
SELECT -2 * id - 1, 'event', body ->> 'title', NULL, 0, first, last,
    iif(body ->> 'alert_minutes' IS NULL, NULL, 0), '', first, 0, body
FROM events;

INSERT INTO rings (item, due_at, rung_at, nudges) SELECT -2 * reminder, due_at, posted_at, again FROM reminder_deliveries;
INSERT INTO rings (item, wall, due_at, rung_at)
SELECT todo, due || 'T00:00:00', unixepoch(due), unixepoch(due) - 86400 FROM todo_notices;
INSERT INTO rings (item, due_at, rung_at)
SELECT -2 * event - 1, start - 60 * (body ->> 'alert_minutes'), start - 60 * (body ->> 'alert_minutes')
FROM event_alerts JOIN events ON id = event WHERE body ->> 'alert_minutes' IS NOT NULL;
INSERT INTO rings (job, due_at, rung_at) SELECT job, max(due_at), max(due_at) FROM job_runs WHERE NOT by_hand GROUP BY job;

INSERT INTO sequences SELECT 'item', max(last) FROM sequences WHERE name IN ('todo', 'reminder', 'event') HAVING count(*) > 0;
DELETE FROM sequences WHERE name IN ('todo', 'reminder', 'event');

DROP TABLE todos;
DROP TABLE todo_notices;
DROP TABLE reminders;
DROP TABLE reminder_deliveries;
DROP TABLE events;
DROP TABLE event_alerts;
