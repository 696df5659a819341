-- The search index. All of it can be made again from the other tables.

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,      -- said, replied, or the kind of a plugin's record
    source INTEGER NOT NULL, -- the turn, or the record
    at INTEGER NOT NULL,
    text TEXT NOT NULL,
    outside TEXT,            -- where a record's text is from, if it is outside text
    UNIQUE (source, kind)
) STRICT;
CREATE VIRTUAL TABLE document_terms USING fts5(terms, content = '', contentless_delete = 1, detail = none, tokenize = 'porter ascii');
CREATE TRIGGER document_deleted AFTER DELETE ON documents BEGIN DELETE FROM document_terms WHERE rowid = old.id; END;

-- A turn is indexed by the next search, so that saying something costs no more than this row.
CREATE TABLE unindexed (turn INTEGER PRIMARY KEY) STRICT;
INSERT INTO unindexed SELECT id FROM turns;
CREATE TRIGGER turn_added AFTER INSERT ON turns BEGIN INSERT OR IGNORE INTO unindexed VALUES (new.id); END;
CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN INSERT OR IGNORE INTO unindexed VALUES (new.turn); END;
