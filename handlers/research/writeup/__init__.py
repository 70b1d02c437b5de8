"""Phase 6: the quote library, the bibliography and the report on the search."""

VERSION = "7"
"""Raise it with any change that alters these files."""
