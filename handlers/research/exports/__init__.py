"""Exports of databases and reference managers, dropped in a run's imports/."""
