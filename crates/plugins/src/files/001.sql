-- What files held before and after each change, so that it can be undone and redone.
CREATE TABLE file_versions (id INTEGER PRIMARY KEY, content BLOB NOT NULL) STRICT;
