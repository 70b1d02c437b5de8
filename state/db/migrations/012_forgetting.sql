-- The file with a query's best hit. The query may quote it, and so goes with it.
ALTER TABLE search_history ADD COLUMN file_id INTEGER REFERENCES files ON DELETE CASCADE;
CREATE INDEX search_history_by_file ON search_history (file_id) WHERE file_id IS NOT NULL;

-- Files that were deleted so far have left text behind, as in the copies made before migrations.
INSERT OR REPLACE INTO meta
SELECT column1, '1' FROM (VALUES ('scrub_due'), ('rebuild_due')) WHERE EXISTS (SELECT 1 FROM departed_files);
