-- A decision's id, which users type. It has no foreign key to `files`, so that it outlives the file's absence.
-- Neither it nor the tables that hang on it hold any of the file's text, only hashes.
CREATE TABLE decision_identities (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id INTEGER NOT NULL,
    keys TEXT NOT NULL                   -- JSON: the hashes by which it is known again in the file's next version
);
CREATE INDEX decision_identities_by_file ON decision_identities (file_id);

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY REFERENCES decision_identities,
    chunk_id INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
    file_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    decision_text TEXT NOT NULL,
    context TEXT NOT NULL,
    decision_type TEXT,
    status TEXT NOT NULL CHECK (status IN ('proposed', 'decided', 'superseded', 'obsolete')),
    superseded_by INTEGER REFERENCES decisions ON DELETE SET NULL,
    superseded_at TEXT,
    decision_date TEXT,
    confidence REAL NOT NULL,
    extracted_at TEXT NOT NULL,
    title TEXT NOT NULL,
    is_record INTEGER NOT NULL,
    has_rationale INTEGER NOT NULL,
    locator TEXT NOT NULL,               -- JSON: the type and the locator of the statement's start
    stated_status TEXT NOT NULL,         -- the `stated_` columns are what the file itself says
    stated_date TEXT,
    stated_superseded_at TEXT,
    stated_number TEXT NOT NULL,
    stated_references TEXT NOT NULL      -- JSON: [is a successor, label, target, number] for each
);
CREATE INDEX decisions_by_chunk ON decisions (chunk_id);
CREATE INDEX decisions_by_file ON decisions (file_id, position);
CREATE INDEX decisions_by_status ON decisions (status);
CREATE INDEX decisions_by_successor ON decisions (superseded_by) WHERE superseded_by IS NOT NULL;

-- Every passage of a record belongs to its decision.
CREATE TABLE decision_chunks (
    chunk_id INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
    decision_id INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
    PRIMARY KEY (chunk_id, decision_id)
) WITHOUT ROWID;
CREATE INDEX decision_chunks_by_decision ON decision_chunks (decision_id);

-- What a user set. It wins over what the file says.
CREATE TABLE decision_marks (
    decision_id INTEGER PRIMARY KEY REFERENCES decision_identities ON DELETE CASCADE,
    status TEXT NOT NULL CHECK (status IN ('proposed', 'decided', 'superseded', 'obsolete')),
    successor_id INTEGER REFERENCES decision_identities ON DELETE SET NULL,
    reason TEXT,
    overruled TEXT NOT NULL,             -- the status that the file stated at the time
    marked_at TEXT NOT NULL
);
CREATE INDEX decision_marks_by_successor ON decision_marks (successor_id);

CREATE TABLE decision_events (
    id INTEGER PRIMARY KEY,
    decision_id INTEGER NOT NULL REFERENCES decision_identities ON DELETE CASCADE,
    origin TEXT NOT NULL CHECK (origin IN ('file', 'user')),
    status TEXT NOT NULL,
    successor_id INTEGER,
    reason TEXT,
    happened_at TEXT NOT NULL
);
CREATE INDEX decision_events_by_decision ON decision_events (decision_id);

-- What a decision is called (path, number, title), and was called before a rename.
CREATE TABLE decision_names (
    name BLOB NOT NULL,
    decision_id INTEGER NOT NULL REFERENCES decision_identities ON DELETE CASCADE,
    is_former INTEGER NOT NULL,
    PRIMARY KEY (name, decision_id)
) WITHOUT ROWID;
CREATE INDEX decision_names_by_decision ON decision_names (decision_id);

-- A "superseded by" or "supersedes" in a file, with the decision that it was last found to mean.
CREATE TABLE decision_links (
    id INTEGER PRIMARY KEY,
    decision_id INTEGER NOT NULL REFERENCES decision_identities ON DELETE CASCADE,
    to_successor INTEGER NOT NULL,
    wording BLOB NOT NULL,
    target_id INTEGER REFERENCES decision_identities ON DELETE SET NULL
);
CREATE INDEX decision_links_by_decision ON decision_links (decision_id);
CREATE INDEX decision_links_by_target ON decision_links (target_id);

-- The names that a link may mean, the surest first.
CREATE TABLE decision_link_names (
    link_id INTEGER NOT NULL REFERENCES decision_links ON DELETE CASCADE,
    rank INTEGER NOT NULL,
    name BLOB NOT NULL,
    PRIMARY KEY (link_id, rank)
) WITHOUT ROWID;
CREATE INDEX decision_link_names_by_name ON decision_link_names (name);

-- The decisions that came, went or changed since their neighbours were last worked out.
CREATE TABLE decision_changes (sequence INTEGER PRIMARY KEY AUTOINCREMENT, decision_id INTEGER NOT NULL);

CREATE TRIGGER decision_removed AFTER DELETE ON decisions
BEGIN
    INSERT INTO decision_changes (decision_id) VALUES (old.id);
END;

-- What a decision record or meeting note leaves out.
CREATE TABLE document_gaps (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    gap TEXT NOT NULL,
    PRIMARY KEY (document_id, gap)
) WITHOUT ROWID;

-- Documents that were indexed before there were decisions are read again.
UPDATE files SET stamp = json_set(stamp, '$.decisions', '0') WHERE id IN (SELECT file_id FROM documents);

CREATE TABLE user_settings (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    global_mode_default TEXT NOT NULL DEFAULT 'boring' CHECK (global_mode_default IN ('boring', 'coach')),
    per_project_mode TEXT NOT NULL DEFAULT '{}',
    coach_cooldown_days INTEGER NOT NULL DEFAULT 7,
    updated_at TEXT NOT NULL
);
INSERT INTO user_settings (id, updated_at) VALUES (1, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'));

CREATE TABLE coach_suggestion_log (
    id INTEGER PRIMARY KEY,
    datetime TEXT NOT NULL,
    project TEXT NOT NULL,
    suggestion_type TEXT NOT NULL,
    suggestion_fingerprint TEXT NOT NULL,
    was_shown INTEGER NOT NULL
);
CREATE INDEX coach_suggestion_log_by_time ON coach_suggestion_log (datetime);

CREATE TABLE eval_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    golden_set TEXT NOT NULL,            -- relative for a file on the desk, so that the desk can move
    started_at TEXT NOT NULL,
    completed_at TEXT,
    status TEXT NOT NULL CHECK (status IN ('running', 'completed', 'failed')),
    config_hash TEXT NOT NULL,
    baseline INTEGER NOT NULL DEFAULT 0,
    k INTEGER NOT NULL
);
CREATE INDEX eval_runs_by_set ON eval_runs (golden_set);

-- The three measures are NULL for a question that must be declined.
CREATE TABLE eval_results (
    id INTEGER PRIMARY KEY,
    eval_run_id INTEGER NOT NULL REFERENCES eval_runs ON DELETE CASCADE,
    question_id TEXT NOT NULL,
    recall_at_k REAL,
    precision_at_k REAL,
    mrr REAL,
    answer_hash TEXT NOT NULL,
    changed_since TEXT,                  -- the run whose answer was another one
    passed INTEGER NOT NULL,
    question_hash TEXT NOT NULL          -- a question that was reworded is compared with no earlier run
);
CREATE INDEX eval_results_by_run ON eval_results (eval_run_id);
