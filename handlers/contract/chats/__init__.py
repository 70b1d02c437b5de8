"""Chat histories in JSON, kept as `message` records."""
