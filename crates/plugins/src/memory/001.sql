CREATE TABLE facts (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    source TEXT NOT NULL, -- who stored it, as the journal names them
    created_at INTEGER NOT NULL
) STRICT;
