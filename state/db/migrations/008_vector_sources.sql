-- The vectors of texts that are no chunks, such as abstracts, are kept for as long as the file that they came from.
CREATE TABLE vector_sources (
    source TEXT NOT NULL,                -- relative to the desk
    text_hash BLOB NOT NULL,
    PRIMARY KEY (source, text_hash)
) WITHOUT ROWID;
