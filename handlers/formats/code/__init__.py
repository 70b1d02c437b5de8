"""Source code, data files, logs and notebooks."""
