"""Passages by keyword and by meaning."""
