"""Phase 5: quotes that bear on the question, each verified against its page."""

VERSION = "6"
"""Raise it with any change that alters what a PDF yields, or which quotes are chosen."""
