-- JSON: the files that the last scan passed over, counted by ending.
ALTER TABLE roots ADD COLUMN skipped_endings TEXT NOT NULL DEFAULT '{}';
