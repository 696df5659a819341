CREATE TABLE background_tasks (
    id INTEGER PRIMARY KEY,
    state TEXT NOT NULL CHECK (state IN ('running', 'done', 'failed', 'cancelled', 'interrupted')),
    untold TEXT,       -- the scope whose model has yet to hear how it ended
    body TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX background_tasks_running ON background_tasks (id) WHERE state = 'running';
