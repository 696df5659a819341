-- Times are seconds since the Unix epoch.

CREATE TABLE sequences (name TEXT PRIMARY KEY, last INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- The journal, only ever appended to. An action is all that one turn did; its entries are the tool calls.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    scope TEXT NOT NULL,
    actor TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('do', 'undo', 'redo')),
    reverts INTEGER REFERENCES actions (id)
) STRICT;
CREATE UNIQUE INDEX actions_reverted_once ON actions (reverts) WHERE reverts IS NOT NULL;

CREATE TABLE entries (
    action INTEGER NOT NULL REFERENCES actions (id),
    position INTEGER NOT NULL,
    tool TEXT NOT NULL,
    summary TEXT NOT NULL,
    outside TEXT NOT NULL, -- JSON: the sources of any outside text in the summary
    changes TEXT NOT NULL, -- JSON: what each plugin needs to revert its change
    PRIMARY KEY (action, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at INTEGER NOT NULL,
    seat TEXT NOT NULL,                  -- JSON: who is speaking, and from where
    exposure TEXT NOT NULL DEFAULT '{}'  -- JSON: the outside text that its model has read
) STRICT;

CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    conversation INTEGER NOT NULL REFERENCES conversations (id),
    at INTEGER NOT NULL,
    text TEXT NOT NULL,
    path TEXT NOT NULL,
    route TEXT,
    focus TEXT NOT NULL, -- JSON: what "it" and "the second" meant when this was said
    action INTEGER REFERENCES actions (id)
) STRICT;

CREATE TABLE messages (
    conversation INTEGER NOT NULL REFERENCES conversations (id),
    position INTEGER NOT NULL,
    turn INTEGER NOT NULL REFERENCES turns (id),
    body TEXT NOT NULL, -- JSON: as the model sees it
    PRIMARY KEY (conversation, position)
) STRICT, WITHOUT ROWID;

-- Stands for a conversation's messages up to a position, in what its model is shown.
CREATE TABLE summaries (
    conversation INTEGER PRIMARY KEY REFERENCES conversations (id),
    position INTEGER NOT NULL,
    body TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE model_calls (
    id INTEGER PRIMARY KEY,
    day TEXT NOT NULL, -- YYYY-MM-DD in the owner's zone
    model TEXT NOT NULL,
    turn INTEGER REFERENCES turns (id),
    input_tokens INTEGER NOT NULL DEFAULT 0,
    cached_tokens INTEGER NOT NULL DEFAULT 0,
    output_tokens INTEGER NOT NULL DEFAULT 0,
    cost_usd REAL -- NULL when the price is not known
) STRICT;
CREATE INDEX model_calls_by_day ON model_calls (day);

CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL UNIQUE REFERENCES conversations (id),
    lapses_at INTEGER,
    body TEXT NOT NULL -- JSON: the prepared calls and the turn that waits for them
) STRICT;

CREATE TABLE focus (scope TEXT PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    body TEXT NOT NULL,
    taken_at INTEGER -- when a process began to show it
) STRICT;

CREATE TABLE cache (key TEXT PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL) STRICT;
