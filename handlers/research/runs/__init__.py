"""A run's folder: where its files lie, and how they are read and validated."""
