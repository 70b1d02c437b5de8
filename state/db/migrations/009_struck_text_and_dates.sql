-- JSON: [start, end] within the content of each stretch that is struck out. It may begin or end in another chunk.
ALTER TABLE chunks ADD COLUMN struck TEXT NOT NULL DEFAULT '[]';

-- A date in the file's name comes before this one, and a renamed file is not read again.
ALTER TABLE documents ADD COLUMN metadata_date TEXT;
UPDATE documents SET metadata_date = source_date WHERE date_origin = 'metadata';
