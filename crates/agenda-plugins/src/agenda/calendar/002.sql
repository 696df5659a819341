-- A copied event keeps its times in a schedule, like the owner's own.
UPDATE calendar_series SET body = json_object(
    'title', body ->> 'title', 'is_busy', body -> 'is_busy', 'uid', body ->> 'uid', 'schedule', json(body));
ALTER TABLE calendar_series ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE calendar_series ADD COLUMN has_alerts INTEGER NOT NULL DEFAULT 0;
UPDATE calendar_series SET title = body ->> 'title';
CREATE INDEX calendar_series_with_alerts ON calendar_series (calendar, last) WHERE has_alerts;

ALTER TABLE calendar_copies ADD COLUMN alerts_from INTEGER; -- its alerts before this have been dealt with
ALTER TABLE calendar_copies ADD COLUMN next_at INTEGER;     -- when to look at its alerts; NULL if it has none to come
