ALTER TABLE reminders ADD COLUMN delivery TEXT NOT NULL DEFAULT '{}'; -- JSON: where and how it is delivered
ALTER TABLE reminders ADD COLUMN done_at INTEGER;                     -- when the owner last acknowledged it

-- How many times in a row it had been repeated for want of that; NULL if none is awaited.
ALTER TABLE reminder_deliveries ADD COLUMN again INTEGER;
