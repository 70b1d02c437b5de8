"""Phase 4: which paper a PDF is, and fetching those that are open."""
