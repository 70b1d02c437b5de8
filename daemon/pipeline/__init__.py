"""A file's way from queued to processed, and the scheduled work around it."""
