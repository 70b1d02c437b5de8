-- Times are ISO 8601 in UTC, except where a column's comment says epoch seconds.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Paths are BLOBs, since a file name need not be UTF-8.
CREATE TABLE roots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,                  -- desk, watched or git
    path BLOB NOT NULL,                  -- absolute, or relative to the desk (a clone: to the folder of clones)
    project TEXT,
    fingerprint TEXT,                    -- device and inode when it last held files
    offline INTEGER NOT NULL DEFAULT 0,
    skipped TEXT NOT NULL DEFAULT '{}',  -- JSON: what the last scan passed over, counted by reason
    git_url TEXT,
    git_branch TEXT,
    git_error TEXT,
    UNIQUE (kind, path)
);
INSERT INTO roots (kind, path) VALUES ('desk', X'');

CREATE TABLE index_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root_id INTEGER REFERENCES roots ON DELETE SET NULL,
    path TEXT NOT NULL,
    project TEXT,
    status TEXT NOT NULL CHECK (status IN ('running', 'completed', 'failed')),
    started_at TEXT NOT NULL,
    completed_at TEXT,
    files_total INTEGER NOT NULL DEFAULT 0,
    files_indexed INTEGER NOT NULL DEFAULT 0,
    files_failed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX index_runs_running ON index_runs (root_id) WHERE status = 'running';

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root_id INTEGER NOT NULL REFERENCES roots,
    path BLOB NOT NULL,                  -- relative to the root
    handler TEXT NOT NULL,
    project TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('new', 'queued', 'processing', 'processed', 'failed')),
    content_sha256 TEXT,                 -- NULL if the file could not be read
    size INTEGER NOT NULL,
    mtime_ns INTEGER NOT NULL,
    ctime_ns INTEGER NOT NULL,
    turn INTEGER NOT NULL DEFAULT 0,     -- rises whenever it is queued, which voids the work of earlier turns
    urgency REAL NOT NULL DEFAULT 0,     -- epoch seconds; the highest is handled first
    attempts INTEGER NOT NULL DEFAULT 0,
    crashes INTEGER NOT NULL DEFAULT 0,
    stored INTEGER NOT NULL DEFAULT 0,   -- 1 while it is processing and only its vectors are missing
    stamp TEXT NOT NULL DEFAULT '{}',
    warnings TEXT NOT NULL DEFAULT '[]',
    error_type TEXT,
    error_cause TEXT,
    error_advice TEXT,
    retry_at REAL,                       -- epoch seconds; set after a passing fault
    claimed_at REAL,                     -- epoch seconds
    UNIQUE (root_id, path)
);
CREATE INDEX files_by_state ON files (state, stored, urgency);
CREATE INDEX files_by_content ON files (content_sha256);
CREATE INDEX files_pending ON files (root_id) WHERE state IN ('new', 'queued', 'processing');
CREATE INDEX files_to_retry ON files (retry_at) WHERE retry_at IS NOT NULL;

-- A file that comes back, to its place or with its content, gets its id again, and with it what the user said of it.
CREATE TABLE departed_files (
    id INTEGER PRIMARY KEY,
    root_id INTEGER NOT NULL,
    path BLOB NOT NULL,
    content_sha256 TEXT,
    departed_at TEXT NOT NULL
);
CREATE INDEX departed_by_path ON departed_files (root_id, path);
CREATE INDEX departed_by_content ON departed_files (content_sha256);

CREATE TABLE ingestion_errors (
    id INTEGER PRIMARY KEY,
    index_run_id INTEGER REFERENCES index_runs ON DELETE SET NULL,
    file_id INTEGER,
    file_path TEXT NOT NULL,
    source_type TEXT,
    error_type TEXT NOT NULL,
    error_message TEXT NOT NULL,
    created_at TEXT NOT NULL,
    resolved_at TEXT
);
CREATE INDEX ingestion_errors_open ON ingestion_errors (file_id) WHERE resolved_at IS NULL;
CREATE INDEX ingestion_errors_by_run ON ingestion_errors (index_run_id);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    source_path TEXT NOT NULL,           -- relative for a file on the desk, so that the desk can move
    source_type TEXT NOT NULL,
    project TEXT NOT NULL,
    title TEXT NOT NULL,
    language TEXT NOT NULL,
    source_date TEXT,
    date_origin TEXT,                    -- front_matter, stated, metadata, or modified (a guess)
    tags TEXT NOT NULL,                  -- JSON list
    git_repo TEXT,
    git_commit TEXT,
    git_branch TEXT,
    content_hash TEXT NOT NULL,
    indexed_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    UNIQUE (source_path, project)
);
CREATE INDEX documents_by_file ON documents (file_id);
CREATE INDEX documents_by_project ON documents (project);
CREATE INDEX documents_by_type ON documents (source_type);
CREATE INDEX documents_by_date ON documents (source_date);
CREATE INDEX documents_by_language ON documents (language);

-- AUTOINCREMENT, because these ids key the vector index and must never be used again.
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    chunk_index INTEGER NOT NULL,
    text_hash BLOB NOT NULL,             -- of what is embedded: the context and the content
    token_count INTEGER NOT NULL,
    span_start INTEGER NOT NULL,         -- in the document's text; the content is that span,
    span_end INTEGER NOT NULL,           -- after the table header where one is repeated
    locator_type TEXT NOT NULL,
    locator_value TEXT NOT NULL,
    created_at TEXT NOT NULL,
    context TEXT NOT NULL,               -- title and headings, as far as they are embedded
    blocks TEXT NOT NULL,                -- JSON: [start, end, kind, locator range] within the content
    content TEXT NOT NULL
);
CREATE INDEX chunks_by_document ON chunks (document_id, chunk_index);
CREATE INDEX chunks_by_text ON chunks (text_hash);

-- The analyser has already made the terms; FTS5 only splits them at spaces.
CREATE VIRTUAL TABLE chunk_terms USING fts5 (content, context, tokenize = "ascii tokenchars '-_./@+#:'");

CREATE TABLE vectors (
    id INTEGER PRIMARY KEY,
    model TEXT NOT NULL,
    text_hash BLOB NOT NULL,
    embedding BLOB NOT NULL,             -- float32, unit length
    UNIQUE (model, text_hash)
);

CREATE VIEW chunk_embeddings_fallback AS
SELECT chunks.id AS chunk_id, vectors.embedding
FROM chunks CROSS JOIN vectors
WHERE vectors.model = (SELECT value FROM meta WHERE key = 'model') AND vectors.text_hash = chunks.text_hash;

CREATE VIEW chunk_embeddings AS SELECT chunk_id, embedding FROM chunk_embeddings_fallback;

-- The chunks whose vector came or went. A vector index in any process catches up from here.
CREATE TABLE vector_changes (sequence INTEGER PRIMARY KEY AUTOINCREMENT, chunk_id INTEGER NOT NULL);

CREATE TRIGGER chunk_added AFTER INSERT ON chunks
WHEN EXISTS (SELECT 1 FROM chunk_embeddings WHERE chunk_id = new.id)
BEGIN
    INSERT INTO vector_changes (chunk_id) VALUES (new.id);
END;

CREATE TRIGGER chunk_removed AFTER DELETE ON chunks
BEGIN
    DELETE FROM chunk_terms WHERE rowid = old.id;
    INSERT INTO vector_changes (chunk_id) VALUES (old.id);
END;

CREATE TRIGGER vector_added AFTER INSERT ON vectors
BEGIN
    INSERT INTO vector_changes (chunk_id) SELECT id FROM chunks WHERE text_hash = new.text_hash;
END;

CREATE TABLE search_history (
    id INTEGER PRIMARY KEY,
    query TEXT NOT NULL,
    project TEXT,
    results_count INTEGER NOT NULL,
    not_found INTEGER NOT NULL,
    searched_at TEXT NOT NULL
);

CREATE TABLE products (
    key TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    error TEXT,
    retry_at REAL                        -- epoch seconds
) WITHOUT ROWID;

-- The files that dropdesk wrote. One that has neither hash was changed by the user, and is left alone.
CREATE TABLE outputs (
    path BLOB PRIMARY KEY,               -- relative to the desk
    product TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    previous_sha256 TEXT
) WITHOUT ROWID;
CREATE INDEX outputs_by_product ON outputs (product);
