"""Measure search and answers against a golden set, and compare with an earlier run."""
