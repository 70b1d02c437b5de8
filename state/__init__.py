"""What is kept: the database, the tracking file and the index."""
