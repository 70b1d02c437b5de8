"""Decisions in SQLite: what files say, what users set, and the status that follows from both."""
