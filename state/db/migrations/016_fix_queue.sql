-- A task stays dismissed for the files, decisions or failures that it was about, and comes back for any other.
CREATE TABLE dismissed_tasks (
    task TEXT NOT NULL,
    subject INTEGER NOT NULL,            -- the id of one of them; 0 where a task is about nothing of the kind
    dismissed_at TEXT NOT NULL,
    PRIMARY KEY (task, subject)
) WITHOUT ROWID;

-- The hash of the best passages when a question was last put to the models.
CREATE TABLE question_bases (asking TEXT PRIMARY KEY, basis TEXT NOT NULL) WITHOUT ROWID;

-- 1 once the library has gained an answer that this asking did not get.
ALTER TABLE search_history ADD COLUMN settled INTEGER NOT NULL DEFAULT 0;

-- 1 where a user said that the decision still holds, which changes no status.
ALTER TABLE decision_events ADD COLUMN confirms INTEGER NOT NULL DEFAULT 0;
