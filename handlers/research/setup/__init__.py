"""Before phase 0: a run's folder, its form, and the concept groups of its question."""
