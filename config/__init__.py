"""Settings, the paths of a desk, errors and logging."""
