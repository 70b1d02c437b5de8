-- What an assistant upserted, and so may replace or delete without the user's grant.
ALTER TABLE record_versions ADD COLUMN by_assistant INTEGER NOT NULL DEFAULT 0;
