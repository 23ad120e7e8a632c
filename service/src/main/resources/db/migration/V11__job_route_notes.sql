-- The engine's entries that jobs' routes have replaced, so that the next master can put them back when a job ends.
ALTER TABLE route_note ADD COLUMN jobs_routed_up_to BIGINT NOT NULL DEFAULT 0;
ALTER TABLE route_note ADD COLUMN job_entries TEXT NOT NULL DEFAULT '';
