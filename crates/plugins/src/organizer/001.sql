-- Each plan that was approved. Where a file is now is read from the disk, so no move needs a record of its own.
CREATE TABLE tidyings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root TEXT NOT NULL,                 -- JSON
    unfinished TEXT CHECK (unfinished IN ('forward', 'back')), -- the way that files are, or were last, being moved
    offered_at INTEGER,                 -- when the owner was last told that it was interrupted
    left_behind INTEGER NOT NULL DEFAULT 0, -- whether the last pass was an undo that could not bring every file back
    skipped TEXT,                       -- JSON: the positions of the moves that the first whole pass did not make
    made TEXT NOT NULL,                 -- JSON: the folders that did not exist before
    groups TEXT NOT NULL                -- JSON: the moves
) STRICT;
CREATE INDEX tidyings_unfinished ON tidyings (id) WHERE unfinished IS NOT NULL;
