CREATE TABLE todos (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    priority INTEGER NOT NULL CHECK (priority IN (0, 1, 2)), -- 高, 中, 低
    due TEXT,      -- YYYY-MM-DD
    due_time TEXT, -- HH:MM:SS on the wall clock
    repeat TEXT,   -- JSON
    note TEXT,
    list TEXT,
    created_at INTEGER NOT NULL,
    completed_at INTEGER,
    outside INTEGER NOT NULL -- written by an exposed model
) STRICT;
CREATE INDEX todos_open ON todos (id) WHERE completed_at IS NULL;
