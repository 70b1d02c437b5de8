"""Finds the tables on a page, from where its text stands, the order in which it is drawn, and its ruling lines."""
