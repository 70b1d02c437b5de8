"""Roots, and the tracked files with their states."""
