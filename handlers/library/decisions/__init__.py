"""Find the decisions in a document. All but `storing` is pure, and runs in a worker."""
