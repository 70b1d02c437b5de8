-- The library's keyword index moves from FTS5 to ordinary tables. state/index/upgrading.py takes over what
-- `chunk_terms` and `chunk_compounds` hold, and then drops them.
DROP TRIGGER chunk_removed;
DROP TRIGGER chunk_compounds_removed;
DROP TRIGGER packed_chunk_removed;
DROP TABLE packed_postings;
DROP TABLE removed_chunks;
DELETE FROM meta WHERE key IN ('packed_up_to', 'packing_up_to');

CREATE TRIGGER chunk_removed AFTER DELETE ON chunks
BEGIN
    INSERT INTO vector_changes (chunk_id) VALUES (old.id);
END;

-- A document's chunks have consecutive ids. It has one range of them, or several if it is very long.
CREATE TABLE chunk_ranges (
    first_id INTEGER PRIMARY KEY,
    last_id INTEGER NOT NULL,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    length INTEGER NOT NULL,             -- in terms, of all its chunks
    compounded INTEGER NOT NULL,         -- how many of them have compounds,
    compound_length INTEGER NOT NULL     -- and the length of those in letters
);
CREATE INDEX chunk_ranges_by_document ON chunk_ranges (document_id, last_id);

CREATE TABLE keyword_totals (
    chunks INTEGER NOT NULL,
    length INTEGER NOT NULL,
    compounded INTEGER NOT NULL,
    compound_length INTEGER NOT NULL
);
INSERT INTO keyword_totals VALUES (0, 0, 0, 0);

-- The terms of the newest chunks, which are in no segment yet.
CREATE TABLE recent_terms (
    first_id INTEGER PRIMARY KEY REFERENCES chunk_ranges ON DELETE CASCADE,
    keys BLOB NOT NULL,                  -- int64: the term of each mention
    mentions BLOB NOT NULL,              -- for each: the chunk's id, the term's weighted count, and the chunk's length
    compounds TEXT NOT NULL              -- the different ones, with a space after each
);

-- A segment holds the postings of the chunks after the segment before it, up to `last_id`.
CREATE TABLE segments (
    number INTEGER PRIMARY KEY,
    last_id INTEGER NOT NULL,
    chunks INTEGER NOT NULL,
    compounds TEXT NOT NULL
);

CREATE TABLE postings (
    id INTEGER PRIMARY KEY,              -- the segment's number above the 52 bits of the term's key
    mentions BLOB NOT NULL
);

-- Those that have gone but are still in a segment.
CREATE TABLE removed_ranges (first_id INTEGER PRIMARY KEY, last_id INTEGER NOT NULL);

CREATE TRIGGER chunk_range_added AFTER INSERT ON chunk_ranges
BEGIN
    UPDATE keyword_totals SET
        chunks = chunks + (new.last_id - new.first_id + 1), length = length + new.length,
        compounded = compounded + new.compounded, compound_length = compound_length + new.compound_length;
END;

CREATE TRIGGER chunk_range_removed AFTER DELETE ON chunk_ranges
BEGIN
    UPDATE keyword_totals SET
        chunks = chunks - (old.last_id - old.first_id + 1), length = length - old.length,
        compounded = compounded - old.compounded, compound_length = compound_length - old.compound_length;
    INSERT INTO removed_ranges SELECT old.first_id, old.last_id
    WHERE old.first_id <= (SELECT max(last_id) FROM segments);
END;
