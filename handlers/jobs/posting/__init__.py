"""Read a job posting."""
