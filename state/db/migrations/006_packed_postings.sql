-- The keyword index's long lists once more, each in one piece. Later chunks are looked up in chunk_terms.
CREATE TABLE packed_postings (
    term TEXT NOT NULL UNIQUE,
    last_chunk_id INTEGER NOT NULL,      -- it covers the chunks up to this one
    mentions BLOB NOT NULL               -- for each chunk: its id, the term's weighted count, and the chunk's length
);

-- The chunks that have gone since they were packed.
CREATE TABLE removed_chunks (id INTEGER PRIMARY KEY);

CREATE TRIGGER packed_chunk_removed AFTER DELETE ON chunks
WHEN old.id <= (SELECT CAST(value AS INTEGER) FROM meta WHERE key = 'packing_up_to')
BEGIN
    INSERT OR IGNORE INTO removed_chunks VALUES (old.id);
END;
