-- What a user said of an answer or a passage. It has no foreign key to `files`, so that it outlives the file's absence.
CREATE TABLE feedback (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    asking TEXT NOT NULL,                -- the hash of the question's words and projects
    question TEXT,                       -- it may quote the file, and so goes with it
    sealed_question BLOB NOT NULL,       -- the same, readable only with the sentence, for when the file comes back
    projects TEXT NOT NULL,              -- JSON list
    verdict TEXT NOT NULL CHECK (verdict IN ('right', 'wrong')),
    file_id INTEGER NOT NULL,
    chunk_id INTEGER NOT NULL,           -- where to look first
    sentence BLOB NOT NULL,              -- the hash of its words
    answered_otherwise INTEGER NOT NULL DEFAULT 0,
    marked_at TEXT NOT NULL,
    UNIQUE (asking, file_id, sentence)
);
CREATE INDEX feedback_by_file ON feedback (file_id);

CREATE TRIGGER feedback_file_removed AFTER DELETE ON files
BEGIN
    UPDATE feedback SET question = NULL WHERE file_id = old.id;
END;

ALTER TABLE search_history ADD COLUMN asked INTEGER NOT NULL DEFAULT 1; -- 0 for a plain search
ALTER TABLE search_history ADD COLUMN asking TEXT;
CREATE INDEX search_history_by_asking ON search_history (asking, asked, searched_at);

-- Searching for a question's words just before or after asking it is part of that asking.
CREATE TRIGGER asking_noted AFTER INSERT ON search_history
WHEN EXISTS (
    SELECT 1 FROM search_history WHERE asking = new.asking AND asked
    AND searched_at > strftime('%Y-%m-%dT%H:%M:%SZ', new.searched_at, '-15 minutes')
)
BEGIN
    DELETE FROM search_history WHERE asking = new.asking AND asked = 0
    AND searched_at > strftime('%Y-%m-%dT%H:%M:%SZ', new.searched_at, '-15 minutes');
END;
