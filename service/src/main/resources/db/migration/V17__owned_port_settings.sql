-- The LMC that this installation may overwrite; -1 for none.
ALTER TABLE claim ADD COLUMN lmc INTEGER NOT NULL DEFAULT -1;
-- Whether links may get more VLs than another manager gave them.
ALTER TABLE claim ADD COLUMN vl_limit BOOLEAN NOT NULL DEFAULT FALSE;
