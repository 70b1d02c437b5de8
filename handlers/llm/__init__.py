"""The optional language model: its endpoint, and the check of its wording against the sources."""
