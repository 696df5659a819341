-- The connected mail accounts. Their passwords are not here, but in private files.
CREATE TABLE mailboxes (id INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;

-- A short number for each message that has been listed. No mail is stored.
CREATE TABLE mail_numbers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    mailbox INTEGER NOT NULL,
    folder TEXT NOT NULL,
    validity INTEGER NOT NULL, -- the folder's UIDVALIDITY, without which the uid means nothing
    uid INTEGER NOT NULL,
    UNIQUE (mailbox, folder, validity, uid)
) STRICT;
