-- Mends the references to rows that are gone.
DELETE FROM entries WHERE action NOT IN (SELECT id FROM actions);
UPDATE actions SET reverts = NULL WHERE reverts NOT IN (SELECT id FROM actions);
DELETE FROM erasures WHERE state = 'new' AND last_turn IS NULL AND action NOT IN (SELECT id FROM actions);
DELETE FROM turns WHERE conversation NOT IN (SELECT id FROM conversations);
UPDATE turns SET action = NULL WHERE action NOT IN (SELECT id FROM actions);
DELETE FROM messages WHERE turn NOT IN (SELECT id FROM turns) OR conversation NOT IN (SELECT id FROM conversations);
DELETE FROM summaries WHERE conversation NOT IN (SELECT id FROM conversations);
DELETE FROM questions WHERE conversation NOT IN (SELECT id FROM conversations);
DELETE FROM chats WHERE conversation NOT IN (SELECT id FROM conversations);
UPDATE model_calls SET turn = NULL WHERE turn NOT IN (SELECT id FROM turns);
DELETE FROM letters WHERE notice NOT IN (SELECT id FROM outbox);
