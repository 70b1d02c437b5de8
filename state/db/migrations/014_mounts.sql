-- JSON: the folders within a root at which a disk was seen mounted, each with whether it still is.
ALTER TABLE roots ADD COLUMN mounts TEXT NOT NULL DEFAULT '{}';
