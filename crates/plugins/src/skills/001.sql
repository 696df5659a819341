-- Each text of a skill that the owner has read and said yes to. Any other is outside text.
CREATE TABLE skill_approvals (id INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;
