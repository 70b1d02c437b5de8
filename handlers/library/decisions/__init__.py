"""Find the decisions in a document. All but `keeping` is pure, and runs in a worker."""
