-- An entry that only says how the call before it turned out. Any other entry without changes cannot be undone.
ALTER TABLE entries ADD COLUMN is_outcome INTEGER NOT NULL DEFAULT 0;
UPDATE entries SET is_outcome = 1 WHERE changes = '[]' AND EXISTS (
    SELECT 1 FROM entries AS earlier
    WHERE earlier.action = entries.action AND earlier.position < entries.position
      AND earlier.tool = entries.tool AND earlier.changes <> '[]'
);

-- A call to a hosted model whose price is not known, which counts toward the cap on tokens.
ALTER TABLE model_calls ADD COLUMN is_unpriced INTEGER NOT NULL DEFAULT 0;

-- Words that the owner has asked to be forgotten.
CREATE TABLE erasures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action INTEGER NOT NULL, -- the action that forgot them, which an undo must take back
    kind TEXT NOT NULL,      -- the kind and id of the record that held them
    record INTEGER NOT NULL,
    words TEXT NOT NULL,     -- empty once they are erased
    state TEXT NOT NULL CHECK (state IN ('new', 'hidden', 'undone', 'erased')),
    last_turn INTEGER,       -- the last turn and the time at which they were hidden
    hidden_at INTEGER
) STRICT;
CREATE INDEX erasures_open ON erasures (state) WHERE state IN ('new', 'hidden');
CREATE INDEX erasures_by_action ON erasures (action);

-- The cells that those words were taken out of, until the time for undo has passed.
CREATE TABLE hidden_texts (
    id INTEGER PRIMARY KEY,
    erasure INTEGER NOT NULL,
    place TEXT NOT NULL,        -- TABLE.COLUMN
    major INTEGER NOT NULL,     -- the row's key
    minor INTEGER NOT NULL,
    conversation INTEGER,       -- the conversation that the row is part of, if any
    before TEXT NOT NULL,
    after TEXT NOT NULL
) STRICT;

-- Until this format, a forgotten fact stayed in the history.
INSERT INTO erasures (action, kind, record, words, state)
SELECT action, 'memory', value ->> '$.data.before.id', value ->> '$.data.before.text', 'new'
FROM entries, json_each(changes)
WHERE tool = 'forget' AND value ->> '$.data.before.text' IS NOT NULL;
