-- The blocks of time that are set aside for a todo, by its UID.
CREATE INDEX items_blocks ON items (body ->> '$.block.todo') WHERE kind = 'event' AND body ->> '$.block.todo' IS NOT NULL;
