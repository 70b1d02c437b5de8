"""The documents in a zip archive."""
