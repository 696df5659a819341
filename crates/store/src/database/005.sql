-- What the owner has allowed in one conversation. It is never exported or restored.
CREATE TABLE allowances (
    conversation INTEGER PRIMARY KEY REFERENCES conversations (id) ON DELETE CASCADE,
    body TEXT NOT NULL -- JSON: the folders that are open, and whether commands run unasked
) STRICT;
