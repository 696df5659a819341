CREATE INDEX todos_due ON todos (due) WHERE completed_at IS NULL;

-- The due dates that the owner has been told of.
CREATE TABLE todo_notices (todo INTEGER NOT NULL, due TEXT NOT NULL, PRIMARY KEY (todo, due)) STRICT, WITHOUT ROWID;
