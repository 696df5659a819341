-- ?1 is a JSON array of the conversations' ids.
DELETE FROM documents WHERE kind IN ('said', 'replied')
    AND source IN (SELECT id FROM turns WHERE conversation IN (SELECT value FROM json_each(?1)));
DELETE FROM unindexed WHERE turn IN (SELECT id FROM turns WHERE conversation IN (SELECT value FROM json_each(?1)));
DELETE FROM model_calls WHERE turn IN (SELECT id FROM turns WHERE conversation IN (SELECT value FROM json_each(?1)));
DELETE FROM hidden_texts WHERE conversation IN (SELECT value FROM json_each(?1));
DELETE FROM messages WHERE conversation IN (SELECT value FROM json_each(?1));
DELETE FROM summaries WHERE conversation IN (SELECT value FROM json_each(?1));
DELETE FROM questions WHERE conversation IN (SELECT value FROM json_each(?1));
DELETE FROM turns WHERE conversation IN (SELECT value FROM json_each(?1));
DELETE FROM conversations WHERE id IN (SELECT value FROM json_each(?1));
