-- A host is in one exclusive partition at most.
ALTER TABLE partition_definition ADD COLUMN is_exclusive BOOLEAN NOT NULL DEFAULT FALSE;
