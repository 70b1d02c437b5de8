"""Phase 6: the quote library, the bibliography and the report on the search."""

VERSION = "5"
"""Raise it with any change that alters these files."""
