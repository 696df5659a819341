-- What the owner has said of their week.
CREATE TABLE week_rules (id INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;
