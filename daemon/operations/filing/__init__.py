"""Add, replace, move and remove the files that users keep on the desk, each time with an undo."""
