"""The evidence table: a row for each paper, a column for each question, and in each cell the paper's words or none."""

VERSION = "2"
"""Raise it with any change that alters which sentences a paper has, or which of them a cell gets."""
