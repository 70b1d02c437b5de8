-- How far each literature run has come. What must outlive this database, such as ids, lies in the run's folder.

CREATE TABLE run_states (
    run TEXT PRIMARY KEY,                -- the name of its folder
    state TEXT NOT NULL,                 -- JSON: research_state.json without its time
    updated_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE run_phases (
    run TEXT NOT NULL,
    phase INTEGER NOT NULL,              -- -1 is the set-up
    status TEXT NOT NULL CHECK (status IN ('waiting', 'running', 'done', 'supplied', 'skipped', 'failed')),
    fingerprint TEXT NOT NULL,
    attempts INTEGER NOT NULL,           -- retries by the clock, on these inputs
    retry_at REAL,                       -- epoch seconds
    errors TEXT NOT NULL,                -- JSON list
    warnings TEXT NOT NULL,              -- JSON list
    PRIMARY KEY (run, phase)
) WITHOUT ROWID;
