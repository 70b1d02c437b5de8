"""Exports of databases and reference managers, dropped in a run's imports/."""

VERSION = "5"
"""Of the readers. Raising it has every export read again."""
