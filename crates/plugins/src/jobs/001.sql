CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    body TEXT NOT NULL, -- JSON
    next_at INTEGER     -- derived from that and its runs; NULL while it is paused, and once it has ended
) STRICT;
CREATE INDEX jobs_next ON jobs (next_at) WHERE next_at IS NOT NULL;

-- One row for each occurrence, and for each run by hand.
CREATE TABLE job_runs (
    id INTEGER PRIMARY KEY,
    job INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    by_hand INTEGER NOT NULL DEFAULT 0,
    outcome TEXT NOT NULL CHECK (outcome IN ('waiting', 'done', 'failed', 'missed')),
    starts INTEGER NOT NULL DEFAULT 0, -- how many times it has been begun since it last ended
    retries INTEGER NOT NULL DEFAULT 0,
    retry_at INTEGER NOT NULL DEFAULT 0,
    tokens INTEGER NOT NULL DEFAULT 0,
    why TEXT                           -- what went wrong
) STRICT;
CREATE UNIQUE INDEX job_runs_once ON job_runs (job, due_at) WHERE NOT by_hand;
CREATE INDEX job_runs_waiting ON job_runs (due_at) WHERE outcome = 'waiting';
