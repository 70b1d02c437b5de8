"""Work that may crash or hang, kept apart from the daemon: reading, hashing and drawing pages."""
