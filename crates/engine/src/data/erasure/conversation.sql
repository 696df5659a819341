WITH RECURSIVE its (action) AS (
    SELECT action FROM turns WHERE conversation = ?1
    UNION SELECT id FROM actions WHERE scope = 'conversation ' || ?1
    UNION SELECT id FROM actions JOIN its ON reverts = its.action
)
UPDATE entries SET summary = '…', outside = '[]', changes = '[]' WHERE action IN its;
DELETE FROM documents WHERE kind IN ('said', 'replied') AND source IN (SELECT id FROM turns WHERE conversation = ?1);
DELETE FROM unindexed WHERE turn IN (SELECT id FROM turns WHERE conversation = ?1);
UPDATE model_calls SET turn = NULL WHERE turn IN (SELECT id FROM turns WHERE conversation = ?1);
DELETE FROM messages WHERE conversation = ?1;
DELETE FROM summaries WHERE conversation = ?1;
DELETE FROM questions WHERE conversation = ?1;
DELETE FROM focus WHERE scope = 'conversation ' || ?1;
DELETE FROM cache WHERE key LIKE 'draft % conversation ' || ?1;
DELETE FROM turns WHERE conversation = ?1;
UPDATE conversations SET exposure = '{}' WHERE id = ?1;
DELETE FROM hidden_texts WHERE conversation = ?1;
