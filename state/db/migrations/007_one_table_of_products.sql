-- The phases of literature runs are products like any other. A run has the key runs/<name>, and each of its phases
-- runs/<name>/<number>, where -1 is the set-up.

ALTER TABLE products RENAME TO former_products;

CREATE TABLE products (
    key TEXT PRIMARY KEY,
    status TEXT NOT NULL CHECK (status IN ('waiting', 'running', 'done', 'supplied', 'skipped', 'failed')),
    fingerprint TEXT NOT NULL,
    attempts INTEGER NOT NULL,           -- retries by the clock, on these inputs
    retry_at REAL,                       -- epoch seconds
    errors TEXT NOT NULL,                -- JSON list
    warnings TEXT NOT NULL,              -- JSON list
    updated_at TEXT
) WITHOUT ROWID;
CREATE INDEX products_by_retry ON products (retry_at) WHERE retry_at IS NOT NULL;

INSERT INTO products
SELECT key, iif(error IS NULL, 'done', 'failed'), fingerprint, 0, retry_at,
    iif(error IS NULL, '[]', json_array(error)), '[]', NULL
FROM former_products;

INSERT INTO products
SELECT 'runs/' || run || '/' || phase, status, fingerprint, attempts, retry_at, errors, warnings, NULL FROM run_phases;

INSERT INTO products
SELECT 'runs/' || run, replace(json_extract(state, '$.status'), 'completed', 'done'), '', 0, NULL,
    json_extract(state, '$.errors'), coalesce(json_extract(state, '$.warnings'), '[]'), updated_at
FROM run_states;

DROP TABLE former_products;
DROP TABLE run_phases;
DROP TABLE run_states;

-- No foreign key, since that would also act when a product's row is replaced.
CREATE TRIGGER product_records_removed AFTER DELETE ON products
BEGIN
    DELETE FROM record_versions WHERE product = old.key;
END;
