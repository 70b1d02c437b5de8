"""Turn a file into a `Document`, one module a format. Readers fetch nothing and run nothing that a file names."""
