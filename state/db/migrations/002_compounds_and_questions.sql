-- The long words of languages that write compounds as one, so that Frist finds Kündigungsfrist.
CREATE VIRTUAL TABLE chunk_compounds USING fts5 (words, tokenize = "trigram case_sensitive 1");

CREATE TRIGGER chunk_compounds_removed AFTER DELETE ON chunks
BEGIN
    DELETE FROM chunk_compounds WHERE rowid = old.id;
END;

-- A value that is new after any change to the library, so that whatever was worked out from it is known to be stale.
-- It is random and no counter, since a restored backup would count through the same numbers again.
INSERT INTO meta VALUES ('library_version', hex(randomblob(8)));

CREATE TRIGGER document_added AFTER INSERT ON documents
BEGIN
    UPDATE meta SET value = hex(randomblob(8)) WHERE key = 'library_version';
END;

CREATE TRIGGER document_changed AFTER UPDATE ON documents
BEGIN
    UPDATE meta SET value = hex(randomblob(8)) WHERE key = 'library_version';
END;

CREATE TRIGGER document_removed AFTER DELETE ON documents
BEGIN
    UPDATE meta SET value = hex(randomblob(8)) WHERE key = 'library_version';
END;

CREATE TABLE questions (
    file_id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    question TEXT NOT NULL,
    asked_at REAL NOT NULL,              -- epoch seconds
    answered INTEGER NOT NULL DEFAULT 0, -- 1 once these words have had an answer
    wording_key TEXT,                    -- hash of what an endpoint was last given,
    wording TEXT                         -- and its reply, which is kept so that the same evidence reads the same
);
