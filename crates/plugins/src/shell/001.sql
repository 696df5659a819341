CREATE TABLE grants (
    id INTEGER PRIMARY KEY,
    prefix TEXT NOT NULL, -- the first words of the commands that may run unasked
    created_at INTEGER NOT NULL
) STRICT;
