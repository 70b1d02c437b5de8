-- The id of the newest event when the decision appeared in its file. A copy that is younger than what a user said of
-- its original takes that over.
ALTER TABLE decision_identities ADD COLUMN arrived_after INTEGER NOT NULL DEFAULT 0;
CREATE INDEX decision_events_by_users ON decision_events (decision_id, id) WHERE origin = 'user';

-- Read again, for the sketches by which their copies are known.
UPDATE files SET stamp = json_set(stamp, '$.decisions', '0') WHERE id IN (SELECT file_id FROM decisions);
