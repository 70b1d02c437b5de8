"""Read a CV."""
