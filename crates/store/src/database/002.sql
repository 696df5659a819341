-- The service and its chat apps. An address is JSON: a channel and a chat on it.

ALTER TABLE outbox ADD COLUMN about TEXT;                       -- JSON: notices about the same record are merged
ALTER TABLE outbox ADD COLUMN tried TEXT NOT NULL DEFAULT '[]'; -- JSON: the addresses that it has been sent towards
ALTER TABLE outbox ADD COLUMN stranded_at INTEGER;              -- when the last of them failed
CREATE INDEX outbox_by_subject ON outbox (about);

-- Notices that the desktop has just shown, for open terminals to show too.
CREATE TABLE echoes (id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, body TEXT NOT NULL) STRICT;

-- What is on its way to one address: a notice, or else a reply.
CREATE TABLE letters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL DEFAULT (lower(hex(randomblob(16)))), -- lets a platform recognise a resend
    notice INTEGER UNIQUE REFERENCES outbox (id) ON DELETE CASCADE,
    address TEXT NOT NULL,
    body TEXT NOT NULL,
    at INTEGER NOT NULL,
    sent INTEGER NOT NULL DEFAULT 0, -- how many of its parts have gone
    tries INTEGER NOT NULL DEFAULT 0,
    next_at INTEGER NOT NULL DEFAULT 0,
    is_sending INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE buttons (
    key TEXT PRIMARY KEY DEFAULT (lower(hex(randomblob(12)))),
    at INTEGER NOT NULL,
    address TEXT NOT NULL,
    about TEXT, -- JSON: the record that its notice is about
    body TEXT NOT NULL
) STRICT;

-- A message keeps its row, without its body, for as long as its platform might deliver it again.
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    address TEXT NOT NULL,
    at INTEGER NOT NULL,
    body TEXT,
    is_begun INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX inbox_waiting ON inbox (address) WHERE body IS NOT NULL;

CREATE TABLE chats (
    address TEXT PRIMARY KEY,
    conversation INTEGER NOT NULL REFERENCES conversations (id),
    at INTEGER NOT NULL -- of its last message
) STRICT;

CREATE TABLE contacts (id INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;
CREATE TABLE invitations (id INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;

CREATE TABLE tallies (key TEXT PRIMARY KEY, until INTEGER NOT NULL, count INTEGER NOT NULL) STRICT;
