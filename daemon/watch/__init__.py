"""Notice what changes on disk, and keep the tracked files level with it."""
