CREATE TABLE wordings (
    id INTEGER PRIMARY KEY,
    wording TEXT NOT NULL, -- a sentence with its times and numbers masked
    meaning TEXT NOT NULL  -- the intent that the owner picked for it
) STRICT;
CREATE INDEX wordings_by_wording ON wordings (wording);
