-- StoredDocuments. A record exists while it has a version, and shows the version that wins.
CREATE TABLE records (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    version INTEGER,                     -- these three follow the winning version, by the triggers below
    type TEXT,
    content_hash TEXT,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL
);
CREATE INDEX records_by_type ON records (type);

-- What one holder says a record is. The holder is a file, a product or, with neither, whoever upserted it.
CREATE TABLE record_versions (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    position INTEGER NOT NULL,
    file_id INTEGER REFERENCES files ON DELETE CASCADE,
    product TEXT,
    rank REAL NOT NULL,
    type TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    title TEXT NOT NULL,
    source TEXT NOT NULL,                -- JSON; a file's has no `ref`, so that the file and the desk can move
    metadata TEXT NOT NULL,              -- JSON
    content TEXT NOT NULL                -- JSON
);
CREATE INDEX record_versions_by_record ON record_versions (position);
CREATE INDEX record_versions_by_file ON record_versions (file_id) WHERE file_id IS NOT NULL;
CREATE INDEX record_versions_by_product ON record_versions (product) WHERE product IS NOT NULL;

-- New after any change to a record, or to the name of a file that yields one. See `library_version`.
INSERT INTO meta VALUES ('records_version', hex(randomblob(8)));

CREATE TRIGGER record_file_moved AFTER UPDATE OF root_id, path ON files
WHEN EXISTS (SELECT 1 FROM record_versions WHERE file_id = new.id)
BEGIN
    UPDATE meta SET value = hex(randomblob(8)) WHERE key = 'records_version';
END;

-- Inserting a record's position here elects its version afresh.
CREATE VIEW record_elections AS SELECT NULL AS position;

CREATE TRIGGER record_elected INSTEAD OF INSERT ON record_elections
BEGIN
    DELETE FROM records
    WHERE position = new.position AND NOT EXISTS (SELECT 1 FROM record_versions WHERE position = new.position);
    UPDATE records SET (version, type, content_hash, updated_at) = (
        SELECT version, type, content_hash, CASE
            WHEN content_hash = coalesce(records.content_hash, content_hash) THEN records.updated_at
            ELSE strftime('%Y-%m-%dT%H:%M:%SZ') END
        FROM record_versions WHERE position = new.position
        ORDER BY file_id IS NULL AND product IS NULL DESC, rank DESC, file_id, version DESC LIMIT 1
    ) WHERE position = new.position;
    UPDATE meta SET value = hex(randomblob(8)) WHERE key = 'records_version';
END;

CREATE TRIGGER record_version_added AFTER INSERT ON record_versions
BEGIN
    INSERT INTO record_elections VALUES (new.position);
END;

CREATE TRIGGER record_version_changed AFTER UPDATE ON record_versions
BEGIN
    INSERT INTO record_elections VALUES (new.position);
END;

CREATE TRIGGER record_version_removed AFTER DELETE ON record_versions
BEGIN
    INSERT INTO record_elections VALUES (old.position);
    INSERT INTO meta SELECT 'scrub_due', '1' WHERE NOT EXISTS (SELECT 1 FROM meta WHERE key = 'scrub_due');
END;

-- No foreign key, since that would also act when a product's row is replaced.
CREATE TRIGGER product_records_removed AFTER DELETE ON products
BEGIN
    DELETE FROM record_versions WHERE product = old.key;
END;

-- Each key and value of a version's metadata, hashed. In this order a filtered page is read without a sort.
CREATE TABLE record_facets (
    facet BLOB NOT NULL,
    position INTEGER NOT NULL,
    version INTEGER NOT NULL REFERENCES record_versions ON DELETE CASCADE,
    PRIMARY KEY (facet, position, version)
) WITHOUT ROWID;
CREATE INDEX record_facets_by_version ON record_facets (version);

-- Apart from `chunks`, so that what dropdesk wrote is never evidence for an answer. They share `vectors`.
CREATE TABLE record_chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    version INTEGER NOT NULL REFERENCES record_versions ON DELETE CASCADE,
    text_hash BLOB NOT NULL,
    context TEXT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX record_chunks_by_version ON record_chunks (version);
CREATE INDEX record_chunks_by_text ON record_chunks (text_hash);

-- Whole words, unstemmed: they are here for names and reference numbers, which vectors blur.
CREATE VIRTUAL TABLE record_terms USING fts5 (
    content, content = 'record_chunks', content_rowid = 'id', tokenize = 'unicode61 remove_diacritics 2'
);

CREATE TABLE record_vector_changes (sequence INTEGER PRIMARY KEY AUTOINCREMENT, chunk_id INTEGER NOT NULL);

CREATE TRIGGER record_chunk_added AFTER INSERT ON record_chunks
BEGIN
    INSERT INTO record_terms (rowid, content) VALUES (new.id, new.content);
    INSERT INTO record_vector_changes (chunk_id) VALUES (new.id);
END;

CREATE TRIGGER record_chunk_removed AFTER DELETE ON record_chunks
BEGIN
    INSERT INTO record_terms (record_terms, rowid, content) VALUES ('delete', old.id, old.content);
    INSERT INTO record_vector_changes (chunk_id) VALUES (old.id);
END;

CREATE TRIGGER record_vector_added AFTER INSERT ON vectors
BEGIN
    INSERT INTO record_vector_changes (chunk_id) SELECT id FROM record_chunks WHERE text_hash = new.text_hash;
END;

-- The files that `dispatch_files` forwarded, by the place in which they are tracked.
CREATE TABLE forwarded (
    root_id INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE,
    path BLOB NOT NULL,
    handler TEXT NOT NULL,
    PRIMARY KEY (root_id, path)
) WITHOUT ROWID;

-- What was handed to an agent outside dropdesk, which reports the end state itself.
CREATE TABLE handoffs (
    content_sha256 TEXT PRIMARY KEY,
    state TEXT NOT NULL CHECK (state IN ('new', 'queued', 'processing', 'processed', 'failed')),
    changed_at REAL NOT NULL,            -- epoch seconds
    fields TEXT NOT NULL                 -- JSON: the rest of its tracking record, with any that the caller added
) WITHOUT ROWID;
